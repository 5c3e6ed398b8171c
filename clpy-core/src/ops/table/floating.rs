//! Rounding, and the parts of floating-point numbers.

use crate::DType;
use crate::ir::{Element, Type, Value};
use crate::ops::Row;

table! {
    FABS = Row::new("fabs", "T->T").float(|[x]| x.fabs());
    RINT = Row::new("rint", "T->T").float(|[x]| x.rint()).complex(|[z]| z.map(Value::rint));
    FLOOR = Row::new("floor", "T->T").exact(|[x]| x).float(|[x]| x.floor());
    CEIL = Row::new("ceil", "T->T").exact(|[x]| x).float(|[x]| x.ceil());
    TRUNC = Row::new("trunc", "T->T").exact(|[x]| x).float(|[x]| x.trunc());
    FIX = Row::new("fix", "T->T").exact(|[x]| x).float(|[x]| x.trunc());
    MODF = Row::new("modf", "T->TT")
        .float(|[x]| ((x - x.trunc()).unless(x.is_infinite(), 0).copysign(x), x.trunc()));
    FREXP = Row::new("frexp", "T->Ti").float(|[x]| fraction_and_exponent(x));
    LDEXP = Row::new("ldexp", "Ti->T")
        .on(DType::is_half, ldexp).only(DType::Float32, ldexp).signature("Tq->T").float(ldexp);
    SIGNBIT = Row::new("signbit", "T->?").number(|[x]| if x.ty.is_unsigned() { x.lt(0) } else { x.sign_bit() });
    COPYSIGN = Row::new("copysign", "TT->T").float(|[a, b]| a.copysign(b));
    NEXTAFTER = Row::new("nextafter", "TT->T")
        .each(DType::is_half, |dtype, x| next_half(dtype, x.map(Element::real)))
        .on(DType::is_plain_float, |[a, b]| a.nextafter(b));
    HEAVISIDE = Row::new("heaviside", "TT->T")
        .float(|[x, at_zero]| x.unless(x.gt(0), 1).unless(x.lt(0), 0).unless(x.eq(0), at_zero));
    ISNAN = Row::new("isnan", "T->?").real(|[x]| x.is_nan()).complex(|[z]| z.is_nan());
    ISINF = Row::new("isinf", "T->?").real(|[x]| x.is_infinite()).complex(|[z]| z.is_infinite());
    ISFINITE = Row::new("isfinite", "T->?")
        .real(|[x]| x.is_finite()).complex(|[z]| z.re.is_finite() & z.im.is_finite());
}

fn ldexp([x, exponent]: [Value; 2]) -> Value {
    // Any exponent beyond these gives the same zero or infinity.
    x.builtin("ldexp", &[exponent.min(4096).max(-4096).cast(Type::I32)])
}

fn fraction_and_exponent(x: Value) -> (Value, Value) {
    let exponent = (x.logb().cast(Type::I32) + 1).unless(x.eq(0) | !x.is_finite(), 0);
    (ldexp([x, -exponent]), exponent)
}

/// Neighbouring halves have neighbouring bit patterns.
fn next_half(dtype: DType, [from, toward]: [Value; 2]) -> Value {
    let bits = Element::Real(from).to_stored(dtype)[0];
    let away_from_zero = from.lt(toward) ^ from.lt(0);
    let next = Element::from_stored(dtype, |_| away_from_zero.select(bits + 1, bits - 1));
    let smallest = Element::from_stored(dtype, |ty| Value::constant(ty, 1)).real().copysign(toward);
    let next = next.real().unless(from.eq(0), smallest).unless(from.eq(toward), from);
    next.unless(from.is_nan() | toward.is_nan(), f64::NAN)
}
