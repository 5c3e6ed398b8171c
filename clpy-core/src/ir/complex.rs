//! Complex arithmetic, as pairs of real values.

use std::f64::consts::{FRAC_PI_2, LN_2};
use std::ops;

use super::{Like, Type, Value};

#[derive(Clone, Copy, Debug)]
pub struct Complex {
    pub re: Value,
    pub im: Value,
}

impl ops::Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.re + other.re, self.im + other.im)
    }
}

impl ops::Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.re - other.re, self.im - other.im)
    }
}

impl ops::Neg for Complex {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.re, -self.im)
    }
}

impl ops::Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re)
    }
}

impl ops::Div for Complex {
    type Output = Self;

    /// Smith's method, which never squares the divisor and so does not overflow.
    fn div(self, divisor: Self) -> Self {
        // Turning both by a quarter makes the divisor's real part the larger.
        let turn = divisor.re.fabs().lt(divisor.im.fabs());
        let (a, b) = (self.unless(turn, self.over_i()), divisor.unless(turn, divisor.over_i()));
        let ratio = b.im / b.re;
        let length = b.re + b.im * ratio;
        let quotient = Self::new((a.re + a.im * ratio) / length, (a.im - a.re * ratio) / length);
        quotient.unless(b.is_zero(), Self::new(a.re / 0.0, a.im / 0.0))
    }
}

impl Complex {
    pub fn new(re: Value, im: Value) -> Self {
        Self { re, im }
    }

    /// A literal of this value's type.
    pub fn literal(self, re: f64, im: f64) -> Self {
        Self::new(self.re.literal(re), self.re.literal(im))
    }

    pub fn map(self, apply: impl Fn(Value) -> Value) -> Self {
        Self::new(apply(self.re), apply(self.im))
    }

    pub fn scale(self, factor: impl Like) -> Self {
        self.map(|part| part * factor)
    }

    /// This value, with `replacement` where `mask` is true.
    pub fn unless(self, mask: Value, replacement: Self) -> Self {
        Self::new(self.re.unless(mask, replacement.re), self.im.unless(mask, replacement.im))
    }

    pub fn conjugate(self) -> Self {
        Self::new(self.re, -self.im)
    }

    fn times_i(self) -> Self {
        Self::new(-self.im, self.re)
    }

    fn over_i(self) -> Self {
        Self::new(self.im, -self.re)
    }

    pub fn abs(self) -> Value {
        self.re.hypot(self.im)
    }

    pub fn angle(self) -> Value {
        self.im.atan2(self.re)
    }

    pub fn is_zero(self) -> Value {
        self.re.eq(0) & self.im.eq(0)
    }

    pub fn is_nan(self) -> Value {
        self.re.is_nan() | self.im.is_nan()
    }

    pub fn is_infinite(self) -> Value {
        self.re.is_infinite() | self.im.is_infinite()
    }

    pub fn eq(self, other: Self) -> Value {
        self.re.eq(other.re) & self.im.eq(other.im)
    }

    /// NumPy's order: by real part, then by imaginary part.
    pub fn lt(self, other: Self) -> Value {
        let ordered = !(self.im.is_nan() | other.im.is_nan());
        (self.re.lt(other.re) & ordered) | (self.re.eq(other.re) & self.im.lt(other.im))
    }

    pub fn le(self, other: Self) -> Value {
        self.lt(other) | self.eq(other)
    }

    /// Whether a part is so large that squaring it could overflow.
    fn is_huge(self) -> Value {
        let limit = if self.re.ty == Type::F64 { 1e150 } else { 1e18 };
        self.re.fabs().gt(limit) | self.im.fabs().gt(limit)
    }

    /// Whether both parts are so small that they may be subnormal, and so lack digits.
    fn is_tiny(self) -> Value {
        let limit = if self.re.ty == Type::F64 { 1e-290 } else { 1e-30 };
        self.re.fabs().lt(limit) & self.im.fabs().lt(limit)
    }

    /// The factor that brings a huge or a tiny value towards one, or `function` of that factor.
    fn rescaling(self, function: fn(f64) -> f64) -> Value {
        let plain = self.re.literal(function(1.0));
        plain.unless(self.is_huge(), function(0.25)).unless(self.is_tiny(), function(2f64.powi(64)))
    }

    /// Whether e to the size of the real part may overflow, though its product with a sine may not.
    fn is_steep(self) -> Value {
        self.re.fabs().gt(if self.re.ty == Type::F64 { 700.0 } else { 80.0 })
    }

    pub fn sqrt(self) -> Self {
        let Self { re, im } = self;
        let scaled = self.scale(self.rescaling(|factor| factor));
        let larger = ((scaled.re.fabs() + scaled.abs()) * 0.5).sqrt()
            * self.rescaling(|factor| factor.sqrt().recip());
        let smaller = (im.fabs() / (larger * 2.0)).unless(larger.eq(0), 0.0);
        let left = re.lt(0);
        let root =
            Self::new(left.select(smaller, larger), left.select(larger, smaller).copysign(im));
        root.unless(im.is_infinite(), Self::new(im.fabs(), im))
    }

    pub fn exp(self) -> Self {
        let Self { re, im } = self;
        // The length is the product of these two, and is never formed.
        let steep = self.is_steep() & re.gt(0);
        let length = re.unless(steep, re * 0.5).exp();
        let rest = length.unless(!steep, 1.0);
        let result = Self::new(im.cos(), im.sin()).scale(length).scale(rest);
        let has_no_angle = re.is_infinite() & !im.is_finite();
        let result = Self::new(result.re.unless(has_no_angle, re), result.im.unless(im.eq(0), im));
        result.unless(has_no_angle & re.lt(0), self.literal(0.0, 0.0))
    }

    pub fn expm1(self) -> Self {
        let half = (self.im * 0.5).sin();
        Self::new(self.re.expm1() * self.im.cos() - half * half * 2.0, self.exp().im)
    }

    pub fn log(self) -> Self {
        let (x, y) = (self.re.fabs(), self.im.fabs());
        let (larger, smaller) = (x.max(y), y.min(x));
        let length = self.scale(self.rescaling(|factor| factor)).abs();
        let plain = length.log() - self.rescaling(f64::ln);
        // Near the unit circle, the length has lost the digits that its logarithm needs.
        let near_one = ((larger - 1.0) * (larger + 1.0) + smaller * smaller).log1p() * 0.5;
        Self::new(plain.unless(length.gt(0.7) & length.lt(1.5), near_one), self.angle())
    }

    pub fn log1p(self) -> Self {
        let Self { re, im } = self;
        let plain = Self::new(re + 1.0, im).log();
        let near_zero = (re * (re + 2.0) + im * im).log1p() * 0.5;
        Self::new(plain.re.unless(re.fabs().lt(0.5) & im.fabs().lt(0.5), near_zero), plain.im)
    }

    pub fn pow(self, exponent: Self) -> Self {
        let (one, nan) = (self.literal(1.0, 0.0), self.literal(f64::NAN, f64::NAN));
        // Small whole powers are products, so that they are exact where they can be.
        let count = exponent.re.fabs();
        let is_whole = exponent.im.eq(0) & count.eq(count.trunc()) & count.lt(128);
        let bits = count.cast(Type::I32);
        let (mut product, mut square) = (one.unless((bits & 1).ne(0), self), self);
        for bit in 1..7 {
            square = square * square;
            product = product.unless((bits & (1_i64 << bit)).ne(0), product * square);
        }
        let whole = product.unless(exponent.re.lt(0), one / product);
        let of_zero = nan.unless(exponent.re.gt(0), self.literal(0.0, 0.0));
        let power = (exponent * self.log()).exp().unless(is_whole, whole);
        power.unless(self.is_zero(), of_zero).unless(exponent.is_zero(), one)
    }

    /// The hyperbolic sine and cosine of the real part, each divided by the third value.
    fn hyperbolic_parts(self) -> (Value, Value, Value) {
        let steep = self.is_steep();
        let x = self.re.unless(steep, self.re * 0.5);
        (x.sinh(), x.cosh(), (x.cosh() * 2.0).unless(!steep, 1.0))
    }

    pub fn sinh(self) -> Self {
        let (Self { re, im }, (sinh, cosh, rest)) = (self, self.hyperbolic_parts());
        let keeps_real = (re.eq(0) | re.is_infinite()) & !im.is_finite();
        let real = (sinh * im.cos() * rest).unless(keeps_real, re);
        Self::new(real, (cosh * im.sin() * rest).unless(im.eq(0), im))
    }

    pub fn cosh(self) -> Self {
        let (Self { re, im }, (sinh, cosh, rest)) = (self, self.hyperbolic_parts());
        let on_axis = (im.eq(0) & !(sinh * rest).is_finite()) | (re.eq(0) & !im.is_finite());
        let real = (cosh * im.cos() * rest).unless(re.is_infinite() & !im.is_finite(), cosh);
        Self::new(real, (sinh * im.sin() * rest).unless(on_axis, 0.0))
    }

    /// Kahan's form, which has no cancellation.
    pub fn tanh(self) -> Self {
        let Self { re, im } = self;
        let (tangent, sine) = (im.tan(), re.sinh());
        let beta = tangent * tangent + 1.0;
        let divisor = beta * sine * sine + 1.0;
        let near =
            Self::new(beta * (sine * sine + 1.0).sqrt() * sine, tangent).map(|x| x / divisor);
        let tail = (tangent / beta * 4.0 * (re.fabs() * -2.0).exp()).unless(!im.is_finite(), 0.0);
        let far = re.fabs().gt(if re.ty == Type::F64 { 22.0 } else { 11.0 });
        let result = near.unless(far, Self::new(re.literal(1.0).copysign(re), tail));
        Self::new(result.re, result.im.unless(im.eq(0), im))
    }

    pub fn sin(self) -> Self {
        self.times_i().sinh().over_i()
    }

    pub fn cos(self) -> Self {
        self.times_i().cosh()
    }

    pub fn tan(self) -> Self {
        self.times_i().tanh().over_i()
    }

    /// The roots of `1 - z` and `1 + z`, from which Kahan's inverse functions take their branches.
    fn roots_about_one(self) -> (Self, Self) {
        (Self::new(-self.re + 1.0, -self.im).sqrt(), Self::new(self.re + 1.0, self.im).sqrt())
    }

    pub fn asin(self) -> Self {
        let (minus, plus) = self.roots_about_one();
        let re = self.re.atan2(minus.re * plus.re - minus.im * plus.im);
        let near = Self::new(re, (minus.re * plus.im - minus.im * plus.re).asinh());
        let far =
            Self::new(self.re.atan2(self.im.fabs()), (self.log().re + LN_2).copysign(self.im));
        near.unless(self.is_huge(), far)
    }

    pub fn acos(self) -> Self {
        let (minus, plus) = self.roots_about_one();
        let re = (minus.re.atan2(plus.re) * 2.0).unless(self.is_huge(), self.angle().fabs());
        Self::new(re, -self.asin().im)
    }

    pub fn atan(self) -> Self {
        self.times_i().atanh().over_i()
    }

    pub fn asinh(self) -> Self {
        self.times_i().asin().over_i()
    }

    pub fn acosh(self) -> Self {
        let angle = self.acos();
        Self::new(angle.im.fabs(), angle.re.copysign(self.im))
    }

    pub fn atanh(self) -> Self {
        let (x, y) = (self.re.fabs(), self.im);
        let rest = -x + 1.0;
        let ratio = x * 4.0 / (rest * rest + y * y);
        // Beside the pole at one, the square of `y` underflows.
        let beside_pole = (y.fabs().log() - LN_2) * -0.5;
        let re = (ratio.log1p() * 0.25).unless(rest.eq(0) & y.fabs().lt(1e-9), beside_pole);
        let near = Self::new(re, (y * 2.0).atan2(rest * (x + 1.0) - y * y) * 0.5);
        let inverse = (x / self.abs() / self.abs()).unless(self.is_infinite(), 0.0);
        let result =
            near.unless(self.is_huge(), Self::new(inverse, y.literal(FRAC_PI_2).copysign(y)));
        Self::new(result.re.copysign(self.re), result.im)
    }
}
