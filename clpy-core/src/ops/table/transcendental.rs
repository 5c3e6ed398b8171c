//! Roots, exponentials, logarithms and trigonometry.

use std::f64::consts::{LN_2, LOG2_E, LOG10_E, PI};

use super::limits;
use super::special::{Precision, call};
use crate::Kind;
use crate::ir::{Complex, Value};
use crate::ops::Row;

/// A function that has the same name for real and complex values.
macro_rules! analytic {
    ($name:literal, $method:ident) => {
        Row::new($name, "T->T").float(|[x]| x.$method()).complex(|[z]| z.$method())
    };
    ($name:literal, $method:ident, $limits:path) => {
        Row::new($name, "T->T").float(|[x]| x.$method()).complex(|[z]| $limits(z, z.$method()))
    };
}

table! {
    SQRT = analytic!("sqrt", sqrt);
    RSQRT = Row::new("rsqrt", "T->T").float(|[x]| x.rsqrt()).complex(|[z]| z.literal(1.0, 0.0) / z.sqrt());
    CBRT = Row::new("cbrt", "T->T").float(|[x]| x.cbrt());
    HYPOT = Row::new("hypot", "TT->T").float(|[a, b]| a.hypot(b));
    EXP = analytic!("exp", exp, limits::exp);
    EXP2 = Row::new("exp2", "T->T").float(|[x]| x.exp2()).complex(|[z]| z.scale(LN_2).exp());
    EXPM1 = analytic!("expm1", expm1, limits::expm1);
    LOG = analytic!("log", log);
    LOG2 = Row::new("log2", "T->T").float(|[x]| x.log2()).complex(|[z]| z.log().scale(LOG2_E));
    LOG10 = Row::new("log10", "T->T").float(|[x]| x.log10()).complex(|[z]| z.log().scale(LOG10_E));
    LOG1P = analytic!("log1p", log1p);
    LOGADDEXP = Row::new("logaddexp", "TT->T").float(|[a, b]| a.max(b) + gap(a, b).exp().log1p());
    LOGADDEXP2 = Row::new("logaddexp2", "TT->T").float(|[a, b]| a.max(b) + gap(a, b).exp2().log1p() * LOG2_E);
    SIN = analytic!("sin", sin);
    COS = analytic!("cos", cos);
    TAN = analytic!("tan", tan);
    ARCSIN = analytic!("arcsin", asin);
    ARCCOS = analytic!("arccos", acos, limits::acos);
    ARCTAN = analytic!("arctan", atan);
    ARCTAN2 = Row::new("arctan2", "TT->T").float(|[y, x]| y.atan2(x));
    SINH = analytic!("sinh", sinh, limits::sinh);
    COSH = analytic!("cosh", cosh, limits::cosh);
    TANH = analytic!("tanh", tanh, limits::tanh);
    ARCSINH = analytic!("arcsinh", asinh, limits::asinh);
    ARCCOSH = analytic!("arccosh", acosh, limits::acosh);
    ARCTANH = analytic!("arctanh", atanh, limits::atanh);
    DEG2RAD = Row::new("deg2rad", "T->T").float(|[x]| x * (PI / 180.0));
    RAD2DEG = Row::new("rad2deg", "T->T").float(|[x]| x * (180.0 / PI));
    SINC = Row::new("sinc", "T->T")
        .float(|[x]| ((x * PI).sin() / (x * PI)).unless(x.eq(0), 1).unless(x.is_finite() & (x * PI).is_infinite(), 0))
        .complex(|[z]| (z.scale(PI).sin() / z.scale(PI)).unless(z.is_zero(), Complex::literal(z, 1.0, 0.0)));
    I0 = Row::<1>::new("i0", "T->T")
        .each(|dtype| dtype.kind() == Kind::Float, |dtype, x| call("i0", Precision::Own, dtype, &x));
}

/// Minus the distance between two values, which is zero also for equal infinities.
fn gap(a: Value, b: Value) -> Value {
    (-(a - b).fabs()).unless(a.eq(b), 0)
}
