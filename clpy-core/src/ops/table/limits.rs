//! What C and the array API standard prescribe for complex functions of infinite and NaN parts.
//! Each takes the argument and the general formula's result.

use std::f64::consts::FRAC_PI_2;

use crate::ir::{Complex, Value};

/// With no angle to turn by, an infinite real part of `z` decides that of the result.
fn unturned(z: Complex, result: Complex, re: Value) -> Complex {
    Complex::new(result.re.unless(z.re.is_infinite() & !z.im.is_finite(), re), result.im)
}

pub fn exp(z: Complex, result: Complex) -> Complex {
    unturned(z, result, z.re.max(0))
}

pub fn expm1(z: Complex, result: Complex) -> Complex {
    unturned(z, result, z.re.max(-1))
}

pub fn sinh(z: Complex, result: Complex) -> Complex {
    unturned(z, result, z.re)
}

pub fn cosh(z: Complex, result: Complex) -> Complex {
    unturned(z, result, z.re.fabs())
}

pub fn tanh(z: Complex, result: Complex) -> Complex {
    let nan = z.re.literal(f64::NAN);
    let undefined = Complex::new(z.re.unless(z.re.ne(0), nan), nan);
    result.unless(z.re.is_finite() & !z.im.is_finite(), undefined)
}

pub fn acos(z: Complex, result: Complex) -> Complex {
    Complex::new(result.re.unless(z.re.eq(0), FRAC_PI_2), result.im)
}

pub fn acosh(z: Complex, result: Complex) -> Complex {
    Complex::new(result.re, result.im.unless(z.re.eq(0) & z.im.is_nan(), FRAC_PI_2))
}

pub fn asinh(z: Complex, result: Complex) -> Complex {
    Complex::new(result.re, result.im.unless(z.im.eq(0), z.im))
}

pub fn atanh(z: Complex, result: Complex) -> Complex {
    Complex::new(result.re.unless(z.re.eq(0), z.re), result.im.unless(z.im.is_nan(), z.im))
}
