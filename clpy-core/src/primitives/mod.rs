//! The operations that are not maps or reductions, and the indexing that stands on them.
//!
//! Each kernel is a file in `kernels/`, which `template` specialises. Whatever can be said as
//! a map is left to the engine, so that it fuses with the work before and after.

mod compact;
mod digits;
mod divide;
mod indexing;
pub(crate) mod keys;
mod order_statistics;
mod scan;
mod sort;
mod sort_keys;
mod update;

pub use indexing::{Index, Selection};

use crate::error::bail;
use crate::ops::{Loop, OperandType, Ufunc};
use crate::{Array, DType, Number, Result, layout};

/// The loop of a binary ufunc for two operands of `dtype`.
pub(crate) fn binary_loop(ufunc: &'static Ufunc, dtype: DType) -> Result<&'static Loop> {
    if (ufunc.input_count(), ufunc.output_count()) != (2, 1) {
        bail!(Value, "{} does not have two inputs and one output", ufunc.name);
    }
    ufunc.resolve(&[OperandType::Strong(dtype); 2], None)
}

/// `shape` as three axes: those before `axis`, itself, and those after it.
pub(crate) fn around(shape: &[usize], axis: usize) -> [usize; 3] {
    [layout::size(&shape[..axis]), shape[axis], layout::size(&shape[axis + 1..])]
}

impl Array {
    /// The shape of an array whose number of axes is known.
    fn extents<const N: usize>(&self) -> [usize; N] {
        std::array::from_fn(|axis| self.shape()[axis])
    }

    /// The value of an integer array of one element. This waits for the device.
    pub(crate) fn to_count(&self) -> Result<usize> {
        match self.item()?.number() {
            Number::Int(count) => Ok(count as usize),
            _ => unreachable!("counts are integers"),
        }
    }
}
