//! Arithmetic.

use std::sync::LazyLock;

use crate::ir::{Complex, Element, Function, Type, Value};
use crate::ops::Row;
use crate::{DType, Number};

table! {
    /// Also the cast: operands are converted to the loop's dtype.
    COPY = Row::new("copy", "T->T").any(|[x]| x);
    ADD = Row::new("add", "TT->T")
        .bool(|[a, b]| a | b).number(|[a, b]| a + b).complex(|[a, b]| a + b)
        .folds_from(|_, _| Number::Int(0));
    SUBTRACT = Row::new("subtract", "TT->T")
        .refuses_bool("use the ^ operator or logical_xor")
        .number(|[a, b]| a - b).complex(|[a, b]| a - b);
    MULTIPLY = Row::new("multiply", "TT->T")
        .bool(|[a, b]| a & b).number(|[a, b]| a * b).complex(|[a, b]| a * b)
        .folds_from(|_, _| Number::Int(1));
    TRUE_DIVIDE = Row::new("true_divide", "TT->T")
        .integers_as_float().float(|[a, b]| a / b).complex(|[a, b]| a / b);
    /// With an infinite operand, CuPy and the array API standard give the true quotient.
    FLOOR_DIVIDE = Row::new("floor_divide", "TT->T")
        .integer(|[a, b]| floor_divmod(a, b).0)
        .float(|[a, b]| floor_divmod(a, b).0.unless(a.is_infinite() | b.is_infinite(), a / b));
    REMAINDER = Row::new("remainder", "TT->T").number(|[a, b]| floor_divmod(a, b).1);
    DIVMOD = Row::new("divmod", "TT->TT").number(|[a, b]| floor_divmod(a, b));
    FMOD = Row::new("fmod", "TT->T")
        .integer(|[a, b]| truncated_divmod(a, b).1).float(|[a, b]| a.fmod(b));
    NEGATIVE = Row::new("negative", "T->T")
        .refuses_bool("use the ~ operator or logical_not").number(|[x]| -x).complex(|[z]| -z);
    POSITIVE = Row::new("positive", "T->T")
        .refuses_bool("use copy").number(|[x]| x).complex(|[z]| z);
    ABSOLUTE = Row::new("absolute", "T->R").real(|[x]| x.abs()).complex(|[z]| z.abs());
    SIGN = Row::new("sign", "T->T").refuses_bool("cast to an integer first")
        .number(|[x]| x.unless(x.gt(0), 1).unless(x.lt(0), -1).unless(x.eq(0), 0))
        .complex(|[z]| direction(z));
    SQUARE = Row::new("square", "T->T").number(|[x]| x * x).complex(|[z]| z * z);
    SQUARED_MAGNITUDE = Row::new("squared_magnitude", "T->R")
        .number(|[x]| x * x).complex(|[z]| z.re * z.re + z.im * z.im);
    CUBE = Row::new("cube", "T->T").number(|[x]| x * x * x).complex(|[z]| z * z * z);
    FOURTH_POWER = Row::new("fourth_power", "T->T")
        .number(|[x]| (x * x) * (x * x)).complex(|[z]| (z * z) * (z * z));
    RECIPROCAL = Row::new("reciprocal", "T->T")
        .integer(|[x]| truncated_divmod(x.literal(1), x).0)
        .float(|[x]| x.literal(1) / x)
        .complex(|[z]| z.literal(1.0, 0.0) / z);
    POWER = Row::new("power", "TT->T")
        .integer(|[a, b]| integer_power(a, b)).float(|[a, b]| a.pow(b)).complex(|[a, b]| a.pow(b));
    FLOAT_POWER = Row::new("float_power", "TT->T")
        .only(DType::Float64, |[a, b]| a.pow(b))
        .each(|dtype| dtype == DType::Complex128, |_, [a, b]| a.complex().pow(b.complex()));
    GCD = Row::new("gcd", "TT->T").refuses_bool("cast to an integer first")
        .integer(|[a, b]| gcd(a, b)).folds_from(|_, _| Number::Int(0));
    LCM = Row::new("lcm", "TT->T").refuses_bool("cast to an integer first")
        .integer(|[a, b]| truncated_divmod(a.abs(), gcd(a, b)).0 * b.abs());
    CONJUGATE = Row::new("conjugate", "T->T").number(|[x]| x).complex(|[z]| z.conjugate());
    REAL = Row::new("real", "T->R").any(|[z]| z.real());
    IMAG = Row::new("imag", "T->R").any(|[z]| z.complex().im);
    COMPLEX = Row::new("complex", "RR->T")
        .each(DType::is_complex, |_, parts: [Element; 2]| Complex::new(parts[0].real(), parts[1].real()));
    ANGLE = Row::new("angle", "T->R")
        .signature("?->d").bool(|[x]| x.literal(0)).signature("T->R")
        .float(|[x]| x.literal(0).atan2(x)).complex(|[z]| z.angle());
}

/// C's quotient and remainder. Dividing by zero gives zeros, and nothing traps.
fn truncated_divmod(a: Value, b: Value) -> (Value, Value) {
    let negates = if b.ty.is_unsigned() { b.eq(0) } else { b.eq(-1) };
    let divisor = b.unless(b.eq(0) | negates, 1);
    ((a / divisor).unless(negates, -a).unless(b.eq(0), 0), a % divisor)
}

/// Python's quotient and remainder: the remainder has the divisor's sign.
fn floor_divmod(a: Value, b: Value) -> (Value, Value) {
    let (quotient, rest) = if a.ty.is_float() {
        let rest = a.fmod(b);
        ((a - rest) / b, rest)
    } else {
        truncated_divmod(a, b)
    };
    let overshot = |rest: Value| rest.ne(0) & (rest.lt(0) ^ b.lt(0));
    let floored_rest = rest.unless(overshot(rest), rest + b);
    if !a.ty.is_float() {
        // This way a quotient alone takes one division.
        let is_over = overshot(a - quotient * b) & b.ne(0);
        return (quotient.unless(is_over, quotient - 1), floored_rest);
    }
    let (quotient, rest) = (quotient.unless(overshot(rest), quotient - 1), floored_rest);
    // The quotient is a whole number but for rounding error.
    let whole = quotient.floor();
    let whole = whole.unless((quotient - whole).gt(0.5), whole + 1.0);
    let whole = whole.unless(quotient.eq(0), a.literal(0).copysign(a / b));
    (whole.unless(b.eq(0), a / b), rest.unless(rest.eq(0), a.literal(0).copysign(b)))
}

fn direction(z: Complex) -> Complex {
    let infinite = z.map(|part| part.is_infinite().cast(part.ty).copysign(part));
    let unit = z.map(|part| part / z.abs()).unless(z.is_zero(), z.literal(0.0, 0.0));
    unit.unless(z.re.is_infinite() ^ z.im.is_infinite(), infinite)
}

fn on_words(name: &str, body: &str) -> Function {
    let source = format!("void {name}(ulong a, ulong b, ulong* result) {{\n{body}\n}}\n");
    Function { name: name.to_owned(), source, without_fp64: None, results: vec![Type::U64] }
}

/// The functions above that need a loop. The interpreter has them built in.
pub static INTEGER_FUNCTIONS: LazyLock<[Function; 2]> = LazyLock::new(|| {
    let power = "    for (*result = 1; b; b >>= 1, a *= a) if (b & 1) *result *= a;";
    let gcd = "    while (b) { ulong rest = a % b; a = b; b = rest; }\n    *result = a;";
    [on_words("clpy_power", power), on_words("clpy_gcd", gcd)]
});

fn call_on_words(function: usize, a: Value, b: Value) -> Value {
    Value::call(&INTEGER_FUNCTIONS[function], &[a.cast(Type::U64), b.cast(Type::U64)])[0]
}

/// A negative power is the true one truncated, since a kernel cannot raise an error.
fn integer_power(base: Value, exponent: Value) -> Value {
    let vanishes = exponent.lt(0) & base.abs().ne(1);
    call_on_words(0, base, exponent.abs()).cast(base.ty).unless(vanishes, 0)
}

fn gcd(a: Value, b: Value) -> Value {
    let magnitude = |x: Value| x.abs().cast(x.ty.unsigned());
    call_on_words(1, magnitude(a), magnitude(b)).cast(a.ty)
}
