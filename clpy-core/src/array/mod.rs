//! Arrays: strided views of shared storage, and the operations on them.
//!
//! Operations check shapes and dtypes at once, and record their work in the device's graph.

mod create;
mod exchange;
mod indexed;
mod join;
mod launch;
mod reduce;
mod roll;
mod selected;
mod shortcuts;
mod transfer;
mod ufunc;
mod view;

use std::sync::Arc;

pub use launch::Parameter;
pub use reduce::Reduction;
pub use ufunc::{Input, Options};
pub use view::{Order, Subscript, normalize_axis};

use crate::device::Device;
use crate::error::bail;
use crate::graph::{Operand, Recorder, Storage};
use crate::layout::{self, Access, Shape, Strides};
use crate::{DType, Result};

/// Cloning gives another view of the same memory.
#[derive(Debug)]
pub struct Array {
    storage: Arc<Storage>,
    dtype: DType,
    /// In elements, like the strides.
    offset: isize,
    shape: Shape,
    strides: Strides,
}

impl Clone for Array {
    #[inline]
    fn clone(&self) -> Self {
        self.with_layout(self.offset, layout::copied(&self.shape), layout::copied(&self.strides))
    }
}

impl Array {
    #[inline]
    fn dense(storage: Arc<Storage>, dtype: DType, shape: &[usize]) -> Self {
        let (shape, strides) = (layout::copied(shape), layout::dense_strides(shape));
        Self { storage, dtype, offset: 0, shape, strides }
    }

    pub fn dtype(&self) -> DType {
        self.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// In elements.
    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    /// The position of the first element in the storage, in elements.
    pub fn offset(&self) -> isize {
        self.offset
    }

    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    pub fn size(&self) -> usize {
        layout::size(&self.shape)
    }

    pub fn nbytes(&self) -> usize {
        self.size() * self.dtype.size()
    }

    pub fn device(&self) -> &'static Device {
        self.storage.device
    }

    pub fn is_c_contiguous(&self) -> bool {
        layout::is_dense(&self.shape, &self.strides) || self.size() == 0
    }

    pub fn is_f_contiguous(&self) -> bool {
        self.reversed_axes().is_c_contiguous()
    }

    pub fn shares_storage(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage)
    }

    /// Whether both show the same elements in the same way.
    pub fn is_same_view(&self, other: &Self) -> bool {
        self.shares_storage(other)
            && (self.dtype, &self.shape) == (other.dtype, &other.shape)
            && self.access() == other.access()
    }

    fn access(&self) -> Access {
        Access::new(&self.shape, self.offset, &self.strides)
    }

    /// Makes this array the next operand of work over a shape to which it broadcasts.
    #[inline]
    fn add_to(&self, Recorder { graph, work, .. }: &mut Recorder) {
        let access = Access::broadcast(work.shape.len(), &self.shape, self.offset, &self.strides);
        work.arguments.push(Operand::Read {
            node: self.storage.node(graph),
            dtype: self.dtype,
            access,
        });
    }

    /// Work runs on the current device, and nothing moves between devices unasked.
    #[inline]
    fn check_on(&self, device: &Device) -> Result<()> {
        let (own, current) = (self.device().number(), device.number());
        if own != current {
            bail!(Value, "the array is on device {own}, but the current device is {current}");
        }
        Ok(())
    }
}
