//! Work on what a mask selects, as work on all the elements.

use super::{Array, Input};
use crate::device::Device;
use crate::graph::Unselected;
use crate::{DType, Result, Scalar, ops};

impl Array {
    /// If this array is still to be made from what one mask selects: that mask, and the same work
    /// on all its elements, both of one axis. With `by`, it must be that mask.
    pub(crate) fn unselected(&self, by: Option<&Self>) -> Result<Option<[Self; 2]>> {
        let is_whole = self.ndim() == 1 && self.nbytes() == self.storage.bytes;
        if !(is_whole && self.is_c_contiguous() && by.is_none_or(Self::is_c_contiguous)) {
            return Ok(None);
        }
        by.map_or(Ok(()), |mask| mask.check_on(self.device()))?;
        let by = by.map(|mask| (&*mask.storage, mask.offset, mask.size()));
        let found = self.device().unselect(&self.storage, self.dtype, by)?;
        Ok(found.map(|Unselected { mask, values, length }| {
            [Self::dense(mask, DType::Bool, &[length]), Self::dense(values, self.dtype, &[length])]
        }))
    }

    /// The same as one array, with `filler` and its dtype where the mask is false.
    pub(super) fn among_filler(&self, filler: Scalar) -> Result<Option<Self>> {
        self.check_on(Device::current()?)?;
        let Some([mask, values]) = self.unselected(None)? else { return Ok(None) };
        let choose = &ops::WHERE.loops[filler.dtype() as usize];
        choose.map(&[(&mask).into(), (&values).into(), Input::Scalar(filler)]).map(Some)
    }
}
