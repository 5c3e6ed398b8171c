//! The special functions that are expressions of the built-in ones.

use std::f64::consts::PI;

use super::FLOATS;
use crate::ir::{Complex, Type, Value};
use crate::ops::Row;
use crate::ops::table::limits;

const INFINITY: f64 = f64::INFINITY;

/// Small integers and float16 give float32.
fn single<const N: usize>(name: &'static str, body: fn([Value; N]) -> Value) -> Row<N> {
    Row::new(name, &"TTT->T"[3 - N..]).on(|dtype| FLOATS.contains(&dtype), body)
}

/// They give float64.
fn wide<const N: usize>(name: &'static str, body: fn([Value; N]) -> Value) -> Row<N> {
    single(name, body).narrow_as_float64()
}

table! {
    SPECIAL_ERF = wide("special_erf", |[x]| x.builtin("erf", &[]));
    SPECIAL_ERFC = wide("special_erfc", |[x]| x.builtin("erfc", &[]));
    SPECIAL_GAMMASGN = wide("special_gammasgn", |[x]| {
        let left = x.literal(1).unless(is_odd(x.floor()), -1).unless(x.eq(x.floor()), f64::NAN);
        x.literal(1).copysign(x).unless(x.lt(0), left).unless(x.is_nan(), x)
    });

    SPECIAL_CBRT = wide("special_cbrt", |[x]| x.cbrt());
    SPECIAL_EXP2 = wide("special_exp2", |[x]| x.exp2());
    SPECIAL_EXP10 = wide("special_exp10", |[x]| x.builtin("exp10", &[]));
    SPECIAL_EXPM1 = wide("special_expm1", |[x]| x.expm1()).complex(|[z]| limits::expm1(z, z.expm1()));
    SPECIAL_LOG1P = wide("special_log1p", |[x]| x.log1p()).complex(|[z]| z.log1p());
    SPECIAL_EXPREL = wide("special_exprel", |[x]| {
        let root = (x * 0.5).exp();
        (x.expm1() / x).unless(x.gt(64), root / x * root).unless(x.eq(0), 1).unless(x.eq(INFINITY), x)
    });
    SPECIAL_COSM1 = wide("special_cosm1", |[x]| (x * 0.5).sin() * (x * 0.5).sin() * -2.0);
    SPECIAL_XLOGY = wide("special_xlogy", |[x, y]| (x * y.log()).unless(x.eq(0) & !y.is_nan(), 0))
        .complex(|[x, y]| product_or_zero(x, y, y.log()));
    SPECIAL_XLOG1PY = wide("special_xlog1py", |[x, y]| (x * y.log1p()).unless(x.eq(0) & !y.is_nan(), 0))
        .complex(|[x, y]| product_or_zero(x, y, y.log1p()));

    SPECIAL_RADIAN = wide("special_radian", |[d, m, s]| ((d * 60.0 + m) * 60.0 + s) * (PI / 648_000.0));
    SPECIAL_SINDG = wide("special_sindg", |[x]| sine_and_cosine(x).0);
    SPECIAL_COSDG = wide("special_cosdg", |[x]| sine_and_cosine(x).1);
    SPECIAL_TANDG = wide("special_tandg", |[x]| {
        let (sine, cosine) = sine_and_cosine(x);
        (sine / cosine).unless(cosine.eq(0), INFINITY)
    });
    SPECIAL_COTDG = wide("special_cotdg", |[x]| {
        let (sine, cosine) = sine_and_cosine(x);
        (cosine / sine).unless(sine.eq(0), INFINITY)
    });

    SPECIAL_EXPIT = wide("special_expit", |[x]| {
        let small = (-x.fabs()).exp();
        small.unless(x.ge(0), 1) / (small + 1.0)
    });
    SPECIAL_LOG_EXPIT = wide("special_log_expit", |[x]| x.min(0) - (-x.fabs()).exp().log1p());
    SPECIAL_LOGIT = wide("special_logit", |[p]| log_of_quotient(p, -p + 1.0, p * 2.0 - 1.0));
    SPECIAL_BOXCOX = single("special_boxcox", |[x, power]| box_cox(x.log(), power));
    SPECIAL_BOXCOX1P = single("special_boxcox1p", |[x, power]| box_cox(x.log1p(), power));
    SPECIAL_INV_BOXCOX = single("special_inv_boxcox", |[y, power]| box_cox_logarithm(y, power).exp());
    SPECIAL_INV_BOXCOX1P = single("special_inv_boxcox1p", |[y, power]| box_cox_logarithm(y, power).expm1());

    SPECIAL_ENTR = single("special_entr", |[x]| (-x * x.log()).unless(x.eq(0), 0).unless(x.lt(0), -INFINITY));
    SPECIAL_REL_ENTR = single("special_rel_entr", |[x, y]| divergence(x, y, x * log_of_quotient(x, y, x - y), x.literal(0)));
    SPECIAL_KL_DIV = single("special_kl_div", |[x, y]| divergence(x, y, x.fma(log_of_quotient(x, y, x - y), y - x), y));
    SPECIAL_HUBER = single("special_huber", |[delta, r]| {
        // The difference's rounding error is carried, so that the result is rounded about once.
        let (size, half) = (r.fabs(), delta * 0.5);
        let rest = size - half;
        let linear = delta.fma(rest, (delta * (size - rest - half)).unless(!(delta * rest).is_finite(), 0));
        linear.unless(size.le(delta), r * 0.5 * r).unless(delta.lt(0), INFINITY)
    });
    SPECIAL_PSEUDO_HUBER = single("special_pseudo_huber", |[delta, r]| {
        let (large, small) = (delta.max(r.fabs()), r.fabs().min(delta));
        let ratio = small / large;
        let below = ratio.fma(ratio, 1.0).sqrt() + ratio.unless(delta.ge(large), 1);
        (r.fabs() * (small / below)).unless(delta.eq(0) | r.eq(0), 0).unless(delta.lt(0), INFINITY)
    });
}

fn is_odd(whole: Value) -> Value {
    (whole * 0.5).ne((whole * 0.5).floor())
}

fn product_or_zero(x: Complex, y: Complex, logarithm: Complex) -> Complex {
    (x * logarithm).unless(x.is_zero() & !y.is_nan(), x.literal(0.0, 0.0))
}

/// Of an angle in degrees. Whole turns and quarters are removed exactly.
fn sine_and_cosine(degrees: Value) -> (Value, Value) {
    let within = degrees.fmod(360);
    let quarters = (within / 90.0).rint();
    let rest = quarters.fma(-90.0, within);
    let cosine = (rest * (PI / 180.0)).cos();
    let sine = (rest * (PI / 180.0)).sin().unless(rest.fabs().eq(45), cosine.copysign(rest));
    let (swaps, quarters) = (is_odd(quarters), quarters.cast(Type::I32));
    let signed = |value: Value, quarters: Value| value.unless((quarters & 2).ne(0), -value);
    (signed(sine.unless(swaps, cosine), quarters), signed(cosine.unless(swaps, sine), quarters + 1))
}

/// log(x / y), given x - y. It is accurate near 1, and where the quotient is out of range.
fn log_of_quotient(x: Value, y: Value, difference: Value) -> Value {
    let excess = difference.fabs() / x.min(y);
    excess
        .log1p()
        .copysign(difference)
        .unless(!(excess.is_finite() & excess.ge(0)), x.log() - y.log())
}

/// `inside` for positive arguments, `at_zero` for x = 0, and otherwise infinite.
fn divergence(x: Value, y: Value, inside: Value, at_zero: Value) -> Value {
    let value = inside.unless(x.le(0) | y.le(0), INFINITY).unless(x.eq(0) & y.ge(0), at_zero);
    value.unless(x.is_nan() | y.is_nan(), f64::NAN)
}

/// (x^power - 1) / power, from log(x).
fn box_cox(logarithm: Value, power: Value) -> Value {
    let exponent = logarithm * power;
    let root = (exponent * 0.5).exp();
    let value = (exponent.expm1() / power).unless(exponent.gt(64), root / power * root);
    value.unless(power.eq(0) | exponent.fabs().lt(1e-20), logarithm)
}

/// log(x), from its transform.
fn box_cox_logarithm(y: Value, power: Value) -> Value {
    let product = y * power;
    let logarithm =
        product.log1p().unless(product.eq(INFINITY), y.fabs().log() + power.fabs().log());
    (logarithm / power).unless(power.eq(0) | product.fabs().lt(1e-20), y)
}
