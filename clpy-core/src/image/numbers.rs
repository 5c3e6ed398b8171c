//! The forms that numbers take in the image kernels: arguments, indices and vectors.

use smallvec::SmallVec;

use crate::device::Device;
use crate::{DType, Scalar};

/// Numbers as the bytes of a kernel's argument: one of `dtype`, or a struct of them.
pub(super) fn packed(numbers: impl IntoIterator<Item = f64>, dtype: DType) -> SmallVec<[u8; 64]> {
    numbers.into_iter().flat_map(|number| Scalar::cast(number.into(), dtype).to_bytes()).collect()
}

/// The dtype of indices up to `size`, with room to step a little past it.
pub(super) fn index_dtype(size: usize) -> DType {
    if size < (1 << 31) - (1 << 12) { DType::Int32 } else { DType::Int64 }
}

/// [`Device::lanes`], but at least four on a CPU.
pub(super) fn lanes(device: &Device, dtype: DType) -> usize {
    device.lanes(dtype).max(if device.is_cpu() { 4 } else { 1 })
}
