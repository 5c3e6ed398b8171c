//! Division of indices by an extent. No device divides 64-bit integers quickly, and the host
//! knows the divisor, so these multiply by its reciprocal.

use std::sync::LazyLock;

use crate::ir::{Type, Value};
use crate::ops::{self, Row, Ufunc};
use crate::{Array, DType, Input, Result, Scalar};

static WRAP: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("wrap", "TQQ->q")
        .only(DType::Int64, |[index, extent, reciprocal]| {
            // The complement of a negative index counts from the end.
            let sign = (index >> 63).cast(Type::U64);
            let rest = divide(index.cast(Type::U64) ^ sign, extent, reciprocal).1;
            (rest ^ sign) + (extent & sign)
        })
        .only(DType::UInt64, |[index, extent, reciprocal]| divide(index, extent, reciprocal).1)
        .finish()
});

static QUOTIENT: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("quotient", "qQQ->q")
        .only(DType::Int64, |[x, extent, reciprocal]| {
            divide(x.cast(Type::U64), extent, reciprocal).0
        })
        .finish()
});

/// The quotient and the remainder. With `reciprocal = (2^64 - 1) / divisor`, the upper half of
/// the product, without its carries, falls short of the quotient by at most three.
fn divide(dividend: Value, divisor: Value, reciprocal: Value) -> (Value, Value) {
    let [(a1, a0), (b1, b0)] = [dividend, reciprocal].map(|x| (x >> 32, x & 0xffff_ffff_i64));
    let guess = a1 * b1 + ((a1 * b0) >> 32) + ((a0 * b1) >> 32);
    [2, 1].into_iter().fold((guess, dividend - guess * divisor), |(quotient, rest), times| {
        let is_short = rest.ge(divisor * times);
        (quotient.unless(is_short, quotient + times), rest.unless(is_short, rest - divisor * times))
    })
}

impl Array {
    /// These indices as int64, wrapped into `0..extent`.
    pub(super) fn wrapped(&self, extent: usize) -> Result<Self> {
        self.by_extent(&WRAP, extent)
    }

    /// The indices along each axis of `shape` for these positions in it.
    pub(super) fn unravel(&self, shape: &[usize]) -> Result<Vec<Self>> {
        let mut indices = vec![self.clone(); shape.len()];
        for (axis, &extent) in shape.iter().enumerate().skip(1).rev() {
            let outer = indices[axis].by_extent(&QUOTIENT, extent)?;
            let whole = ops::MULTIPLY.apply(&[(&outer).into(), extent.into()])?;
            indices[axis] = ops::SUBTRACT.apply(&[(&indices[axis]).into(), (&whole).into()])?;
            indices[axis - 1] = outer;
        }
        Ok(indices)
    }

    fn by_extent(&self, ufunc: &'static Ufunc, extent: usize) -> Result<Self> {
        let word =
            |value: u64| Input::Scalar(Scalar::from_bytes(DType::UInt64, &value.to_le_bytes()));
        let extent = extent.max(1) as u64;
        ufunc.apply(&[self.into(), word(extent), word(u64::MAX / extent)])
    }
}
