//! Arrays whose memory other libraries use too.

use super::Array;
use crate::device::Device;
use crate::error::bail;
use crate::graph::{Foreign, Lease, Loan};
use crate::opencl::Queue;
use crate::{DType, Result, layout};

impl Array {
    /// Computes the array, and shares its memory until the lease is dropped. Meanwhile every
    /// operation on that memory comes after the commands of `queue`, and has ended on return.
    pub fn lease(&self, queue: Option<Queue>) -> Result<Lease> {
        self.on_own_device(|| self.device().lease(&self.storage, self.first_byte(), queue))
    }

    /// Where the first element is in the storage.
    pub fn first_byte(&self) -> usize {
        if self.size() == 0 { 0 } else { self.offset as usize * self.dtype.size() }
    }

    /// An array on the current device in other code's memory, shared as under a lease.
    ///
    /// `strides` are in elements. `find` gets the bytes that the array spans before its first
    /// element and in all, and gives that memory.
    pub fn adopt(
        dtype: DType,
        shape: &[usize],
        strides: &[isize],
        find: impl FnOnce(usize, usize) -> Result<Foreign>,
    ) -> Result<Self> {
        if layout::checked_size(shape, dtype.size())? == 0 {
            return Self::empty(shape, dtype);
        }
        let (mut before, mut all) = (0usize, 1usize);
        for (&extent, &stride) in shape.iter().zip(strides) {
            let reach = (extent - 1).saturating_mul(stride.unsigned_abs());
            before = before.saturating_add(if stride < 0 { reach } else { 0 });
            all = all.saturating_add(reach);
        }
        if all > isize::MAX as usize / dtype.size() {
            bail!(Value, "the strides {strides:?} reach further than any memory");
        }
        let size = all * dtype.size();
        let foreign = find(before * dtype.size(), size)?;
        let (storage, offset) = Device::current()?.adopt(foreign, size, dtype)?;
        let first = (offset / dtype.size() + before) as isize;
        Self::dense(storage, dtype, &[]).as_strided(first, shape, strides)
    }
}

impl Device {
    /// Computes the arrays, and lends their buffers for commands on the current stream. Each
    /// comes with whether it is written.
    pub fn lend_arrays(&'static self, arrays: &[(&Array, bool)]) -> Result<Loan> {
        arrays.iter().try_for_each(|(array, _)| array.check_on(self))?;
        let storages = arrays.iter().map(|&(array, writes)| (&array.storage, writes));
        self.lend(&storages.collect::<Vec<_>>())
    }
}
