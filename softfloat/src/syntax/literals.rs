//! Numbers, and the constants that every driver defines.

use crate::expression::{Constant, Expression};
use crate::types::{Scalar, Type};

pub fn number(text: &str) -> Option<Expression> {
    let lower = text.to_ascii_lowercase();
    let hexadecimal = lower.strip_prefix("0x");
    if !lower.contains(['.', if hexadecimal.is_some() { 'p' } else { 'e' }]) {
        return integer(text, &lower);
    }
    let digits = lower.trim_end_matches(['f', 'h', 'l']);
    let value = match digits.strip_prefix("0x") {
        Some(digits) => hexadecimal_float(digits)?,
        None if lower.ends_with('f') => digits.parse::<f32>().ok()?.into(),
        None => digits.parse().ok()?,
    };
    Some(match &lower[digits.len()..] {
        "f" => single(text, value as f32),
        "h" => Expression::atom(text, Type::Number(Scalar::Half, 1)),
        _ => Expression::double(value),
    })
}

fn single(text: &str, value: f32) -> Expression {
    Expression::atom(text, Type::Number(Scalar::Float, 1)).known(Some(Constant::Real(value.into())))
}

fn integer(text: &str, lower: &str) -> Option<Expression> {
    let digits = lower.trim_end_matches(['u', 'l']);
    let (radix, bare) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    let value = i128::from_str_radix(bare, radix).ok()?;
    let [is_unsigned, is_long] = ['u', 'l'].map(|letter| lower[digits.len()..].contains(letter));
    let holds = |scalar: &Scalar| {
        let is_allowed = if scalar.is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
        is_allowed && (!is_long || scalar.bits() == 64) && scalar.wrap(value) == value
    };
    let scalar = [Scalar::Int, Scalar::UInt, Scalar::Long].into_iter().find(holds);
    let ty = Type::Number(scalar.unwrap_or(Scalar::ULong), 1);
    Some(Expression::atom(text, ty).known(Some(Constant::Integer(value))))
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let significand = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?;
    // Two steps, since the power alone may be out of range.
    let [first, second] = [exponent / 2, exponent - exponent / 2]
        .map(|half| f64::from_bits(((half.clamp(-1000, 1000) + 1023) as u64) << 52));
    Some(significand as f64 * first * second)
}

/// A name that the source does not declare. The doubles among them are in `constants.cl`.
pub fn predefined(name: &str) -> Expression {
    let limit = name.strip_suffix("_MAX").or(name.strip_suffix("_MIN"));
    let ty = match (name, limit.and_then(|stem| Type::named(&stem.to_ascii_lowercase()))) {
        ("NAN", _) => return single(name, f32::NAN),
        ("INFINITY" | "HUGE_VALF", _) => return single(name, f32::INFINITY),
        ("FLT_MAX" | "MAXFLOAT", _) => return single(name, f32::MAX),
        ("FLT_MIN", _) => return single(name, f32::MIN_POSITIVE),
        ("FLT_EPSILON", _) => return single(name, f32::EPSILON),
        (_, Some(ty)) => ty,
        ("true" | "false", _) => Type::INT,
        _ if name.starts_with("FLT_") || name.starts_with("FP_") || limit.is_some() => Type::INT,
        _ if name.starts_with("M_") => Type::Number(Scalar::Float, 1),
        _ => Type::Other,
    };
    Expression::atom(name, ty)
}
