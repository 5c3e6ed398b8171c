//! Division of indices by an extent. No device divides 64-bit integers quickly, and the host
//! knows the divisor, so a quotient is a product with its reciprocal.

use std::sync::LazyLock;

use crate::ir::{Type, Value};
use crate::ops::{self, Row, Ufunc};
use crate::{Array, DType, Input, Result, Scalar};

static WRAP: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("wrap", "TT->q")
        .only(DType::Int64, |[index, extent]| {
            let from_start = |index: Value| index + (extent & (index >> 63));
            from_start(from_start(index) % extent)
        })
        .only(DType::UInt64, |[index, extent]| index % extent)
        .finish()
});

static QUOTIENT: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("quotient", "qQQ->q")
        .only(DType::Int64, |[x, extent, reciprocal]| divide(x.cast(Type::U64), extent, reciprocal))
        .finish()
});

/// With `reciprocal = (2^64 - 1) / divisor`, the upper half of
/// the product, without its carries, falls short of the quotient by at most three.
fn divide(dividend: Value, divisor: Value, reciprocal: Value) -> Value {
    let [(a1, a0), (b1, b0)] = [dividend, reciprocal].map(|x| (x >> 32, x & 0xffff_ffff_i64));
    let guess = a1 * b1 + ((a1 * b0) >> 32) + ((a0 * b1) >> 32);
    let rest = dividend - guess * divisor;
    (1..=3).fold(guess, |quotient, times| quotient.unless(rest.ge(divisor * times), guess + times))
}

impl Array {
    /// These indices as int64, wrapped into `0..extent`.
    pub(super) fn wrapped(&self, extent: usize) -> Result<Self> {
        let dtype = if self.dtype() == DType::UInt64 { DType::UInt64 } else { DType::Int64 };
        WRAP.apply(&[self.into(), Input::Scalar(Scalar::cast(extent.max(1).into(), dtype))])
    }

    /// The indices along each axis of `shape` for these positions in it.
    pub(super) fn unravel(&self, shape: &[usize]) -> Result<Vec<Self>> {
        let mut indices = vec![self.clone(); shape.len()];
        for (axis, &extent) in shape.iter().enumerate().skip(1).rev() {
            let outer = indices[axis].divided_by(extent)?;
            let whole = ops::MULTIPLY.apply(&[(&outer).into(), extent.into()])?;
            indices[axis] = ops::SUBTRACT.apply(&[(&indices[axis]).into(), (&whole).into()])?;
            indices[axis - 1] = outer;
        }
        Ok(indices)
    }

    fn divided_by(&self, extent: usize) -> Result<Self> {
        let word =
            |value: u64| Input::Scalar(Scalar::from_bytes(DType::UInt64, &value.to_le_bytes()));
        let extent = extent.max(1) as u64;
        QUOTIENT.apply(&[self.into(), word(extent), word(u64::MAX / extent)])
    }
}
