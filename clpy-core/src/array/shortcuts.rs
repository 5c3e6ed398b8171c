//! Cheaper operations that give the same answer when the second operand is a particular number.

use crate::Number;
use crate::ops::{self, Loop, Ufunc};

/// A ufunc that is quicker than `op`, a loop of `ufunc`, for this `number`, with its own second
/// operand if it has one.
pub(super) fn find(
    ufunc: &Ufunc,
    op: &Loop,
    number: Number,
) -> Option<(&'static Ufunc, Option<Number>)> {
    let dtype = op.outputs[0];
    match (ufunc.name, number) {
        ("power", _) => Some((power(number, dtype.is_inexact())?, None)),
        // Shifts and masks round down as Python does, and no processor divides integers in vectors.
        ("floor_divide" | "remainder", Number::Int(divisor @ 1..))
            if dtype.is_integer()
                && divisor.count_ones() == 1
                && number.to_scalar(dtype).is_ok() =>
        {
            Some(match ufunc.name {
                "remainder" => (&ops::BITWISE_AND, Some(Number::Int(divisor - 1))),
                _ => (&ops::RIGHT_SHIFT, Some(Number::Int(divisor.ilog2().into()))),
            })
        }
        _ => None,
    }
}

/// Common powers are products or roots, as in NumPy: many times faster, and as exact.
fn power(exponent: Number, is_inexact: bool) -> Option<&'static Ufunc> {
    Some(match exponent.parts() {
        (1.0, 0.0) => &ops::POSITIVE,
        (2.0, 0.0) => &ops::SQUARE,
        (3.0, 0.0) => &ops::CUBE,
        (4.0, 0.0) => &ops::FOURTH_POWER,
        (0.5, 0.0) if is_inexact => &ops::SQRT,
        (-1.0, 0.0) if is_inexact => &ops::RECIPROCAL,
        _ => return None,
    })
}
