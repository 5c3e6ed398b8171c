//! Cheaper operations that give the same answer when the second operand is a particular number.

use smallvec::SmallVec;

use super::{Array, Input, Options};
use crate::ops::{self, Loop, OperandType, Ufunc};
use crate::{Number, Result};

/// Calls `op`, a loop of `ufunc`, or whatever is quicker for this `number`.
pub(super) fn call(
    ufunc: &Ufunc,
    op: &'static Loop,
    (first, number): (Input, Number),
    options: Options,
) -> Result<SmallVec<[Array; 1]>> {
    let (is, dtype) = (|other: &Ufunc| std::ptr::eq(ufunc, other), op.outputs[0]);
    let of = |shortcut: &'static Ufunc| {
        shortcut.resolve(&[OperandType::Strong(dtype); 2][..shortcut.input_count()], None)
    };
    if is(&ops::POWER)
        && let Some(shortcut) = power(number, dtype.is_inexact())
    {
        return of(shortcut)?.call(&[first], options);
    }
    // Shifts and masks round down as Python does, and no processor divides integers in vectors.
    if let Number::Int(divisor @ 1..) = number
        && dtype.is_integer()
        && divisor.count_ones() == 1
        && number.to_scalar(dtype).is_ok()
    {
        let with = |value| [first, Input::Number(Number::Int(value))];
        if is(&ops::FLOOR_DIVIDE) {
            return of(&ops::RIGHT_SHIFT)?.call(&with(divisor.ilog2().into()), options);
        } else if is(&ops::REMAINDER) {
            return of(&ops::BITWISE_AND)?.call(&with(divisor - 1), options);
        }
    }
    op.call(&[first, Input::Number(number)], options)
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
