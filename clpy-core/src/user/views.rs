//! Passing views to an OpenCL C kernel, whose pointers have no offsets.

use smallvec::SmallVec;

use super::arguments::Passed;
use crate::device::Device;
use crate::error::bail;
use crate::opencl::{Kernel, WorkSize};
use crate::{Array, Order, Result};

/// A view that starts inside its buffer goes through a copy.
pub(super) fn launch(
    device: &'static Device,
    kernel: &Kernel,
    size: WorkSize,
    mut passed: SmallVec<[Passed; 8]>,
) -> Result<()> {
    let mut written: Vec<(Array, Option<Array>)> = vec![];
    for each in &mut passed {
        let Passed::Memory { array, offset, writes } = each else { continue };
        let own = if *offset > 0 { array.spanned()? } else { array.clone() };
        let mut copy = (*offset > 0).then(|| own.copy(Order::C)).transpose()?;
        // Writing one copy back would undo what was written to the same memory elsewhere.
        for (other, others_copy) in written.iter().filter(|_| *writes) {
            if other.is_same_view(&own) {
                copy.clone_from(others_copy);
            } else if (copy.is_some() || others_copy.is_some()) && own.overlaps(other) {
                bail!(
                    Value,
                    "{} may write two views that overlap; declare one pointer const, or pass the whole array and an offset",
                    kernel.name
                );
            }
        }
        *array = copy.clone().unwrap_or_else(|| own.clone());
        written.extend(writes.then_some((own, copy)));
    }
    let parameters: Vec<_> = passed.iter().map(Passed::parameter).collect();
    device.launch(kernel, size, &parameters)?;
    written
        .iter()
        .try_for_each(|(own, copy)| copy.iter().try_for_each(|copy| own.assign(copy.into())))
}

impl Array {
    fn bounds(&self) -> (isize, isize) {
        crate::layout::Access::new(self.shape(), self.offset(), self.strides()).bounds(self.shape())
    }

    fn overlaps(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|array| {
            let ((low, high), size) = (array.bounds(), array.dtype().size() as isize);
            low * size..(high + 1) * size
        });
        self.shares_storage(other) && own.start < others.end && others.start < own.end
    }

    /// The storage from this view's first element to its last, as one axis.
    fn spanned(&self) -> Result<Self> {
        let (low, high) = self.bounds();
        if low < self.offset() {
            bail!(Value, "an OpenCL C kernel cannot take a view with negative strides");
        }
        self.as_strided(low, &[(high - low + 1) as usize], &[1])
    }
}
