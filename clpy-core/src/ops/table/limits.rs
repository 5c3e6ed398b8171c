//! What C and the array API standard prescribe for complex functions at poles, infinities and NaN.
//! Each takes the argument and the general formula's result.

use std::f64::consts::{FRAC_PI_2, LN_2};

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
    // Beside the poles, the square of the imaginary part underflows.
    let beside_pole = z.re.fabs().eq(1) & z.im.fabs().lt(1e-15);
    let re = result.re.unless(beside_pole, (z.im.fabs().log() - LN_2) * -0.5 * z.re);
    let im = result.im.unless(z.is_nan() & !z.im.is_infinite(), f64::NAN);
    Complex::new(re.unless(z.re.eq(0), z.re), im)
}
