//! The operations that are not maps or reductions, and the indexing that stands on them.
//!
//! Each kernel is a file in `kernels/`, which [`template`] specialises. Whatever can be said as
//! a map is left to the engine, so that it fuses with the work before and after.

mod compact;
mod indexing;
mod scan;
mod template;

pub use indexing::{Index, Selection};

use crate::ops::{Loop, OperandType, Ufunc};
use crate::{Array, DType, Number, Result, layout};

/// The loop of a binary ufunc for two operands of `dtype`.
fn binary_loop(ufunc: &'static Ufunc, dtype: DType) -> Result<&'static Loop> {
    ufunc.resolve(&[OperandType::Strong(dtype); 2], None)
}

/// `shape` as three axes: those before `axis`, itself, and those after it.
fn around(shape: &[usize], axis: usize) -> [usize; 3] {
    [layout::size(&shape[..axis]), shape[axis], layout::size(&shape[axis + 1..])]
}

impl Array {
    /// This array if it is of `dtype`, and otherwise a converted copy.
    fn cast(&self, dtype: DType) -> Result<Self> {
        if self.dtype() == dtype {
            Ok(self.clone())
        } else {
            self.astype(dtype, Default::default())
        }
    }

    /// The elements in C order, under a shape of the same size.
    fn shaped(&self, shape: &[usize]) -> Result<Self> {
        self.reshape(&shape.iter().map(|&extent| extent as isize).collect::<layout::Strides>())
    }

    /// The value of an integer array of one element. This waits for the device.
    fn to_count(&self) -> Result<usize> {
        match self.item()?.number() {
            Number::Int(count) => Ok(count as usize),
            _ => unreachable!("counts are integers"),
        }
    }
}
