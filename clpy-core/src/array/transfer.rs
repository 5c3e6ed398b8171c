//! Copies between the host and a device, and between devices.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::{Array, Input, Order};
use crate::device::Device;
use crate::device::checking::GUARD;
use crate::error::bail;
use crate::{DType, Result, Scalar, layout};

/// Reading one element takes as long as reading this many bytes, and a loop may want its neighbours.
const READ_AHEAD: usize = 2048;

impl Array {
    /// A new array from its elements' bytes, in C order.
    pub fn from_bytes(shape: &[usize], dtype: DType, bytes: &[u8]) -> Result<Self> {
        if layout::checked_size(shape, dtype.size())? == 1
            && bytes.len() == dtype.size()
            && dtype.is_exact_in_scalar()
        {
            // One element travels as a kernel argument, and fuses.
            return Self::full(shape, Scalar::from_bytes(dtype, bytes));
        }
        let array = Self::empty(shape, dtype)?;
        array.write_bytes(bytes)?;
        Ok(array)
    }

    fn check_length(&self, length: usize) -> Result<()> {
        if length != self.nbytes() {
            bail!(
                Value,
                "the array has {} bytes, but the host's buffer has {length}",
                self.nbytes()
            );
        }
        Ok(())
    }

    /// Replaces the elements with those in `bytes`, in C order.
    pub fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.check_length(bytes.len())?;
        if bytes.is_empty() {
            Ok(())
        } else if self.is_c_contiguous() {
            self.device().upload(&self.storage, self.first_byte(), bytes)
        } else {
            self.on_own_device(|| {
                self.assign(Input::Array(&Self::from_bytes(&self.shape, self.dtype, bytes)?))
            })
        }
    }

    /// Computes the array, and fills `bytes` with its elements in C order.
    pub fn read_bytes(&self, bytes: &mut [u8]) -> Result<()> {
        self.check_length(bytes.len())?;
        if bytes.is_empty() {
            Ok(())
        } else if self.is_c_contiguous() {
            self.device().download(&self.storage, self.first_byte(), bytes)
        } else {
            self.on_own_device(|| self.copy(Order::C))?.read_bytes(bytes)
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.nbytes()];
        self.read_bytes(&mut bytes)?;
        Ok(bytes)
    }

    /// The value of an array that has one element.
    pub fn item(&self) -> Result<Scalar> {
        if self.size() != 1 {
            bail!(Value, "can only convert an array of size 1 to a Python scalar");
        }
        let (first, size) = (self.first_byte(), self.dtype.size());
        if self.storage.bytes == size
            || self.device().is_checked
            || self.storage.version()?.is_none()
        {
            let bytes = &mut [0; 16][..size];
            self.read_bytes(bytes)?;
            return Ok(Scalar::from_bytes(self.dtype, bytes));
        }
        let start = first / READ_AHEAD * READ_AHEAD;
        let window = start..self.storage.bytes.min(start + READ_AHEAD);
        let bytes = self.storage.remembered(window.clone(), || {
            let mut bytes = vec![0; window.len()];
            self.device().download(&self.storage, start, &mut bytes)?;
            Ok(Arc::new(bytes))
        })?;
        Ok(Scalar::from_bytes(self.dtype, &bytes[first - start..][..size]))
    }

    /// What `learn` finds out about this contiguous array, which is kept until it is next written.
    pub(crate) fn remembered<T: Any + Clone + Send + Sync>(
        &self,
        learn: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.storage.remembered(self.byte_range(), learn)
    }

    pub(super) fn byte_range(&self) -> Range<usize> {
        self.first_byte()..self.first_byte() + self.nbytes()
    }

    /// A copy on the current device. Devices share no context, so one from another device
    /// passes through the host.
    pub fn copy_here(&self, order: Order) -> Result<Self> {
        if self.device() == Device::current()? {
            return self.copy(order);
        }
        let axes = self.memory_order(order);
        let source = self.permuted(&axes);
        Ok(Self::from_bytes(&source.shape, self.dtype, &source.to_bytes()?)?.unpermuted(&axes))
    }

    /// Fills the padding after the storage, for [`Self::is_guard_intact`]. Foreign memory
    /// has none.
    pub(crate) fn place_guard(&self) -> Result<()> {
        if self.storage.is_foreign() {
            return Ok(());
        }
        self.device().upload(&self.storage, self.storage.bytes, &GUARD)
    }

    pub(crate) fn is_guard_intact(&self) -> Result<bool> {
        if self.storage.is_foreign() {
            return Ok(true);
        }
        let mut found = [0; GUARD.len()];
        self.device().download(&self.storage, self.storage.bytes, &mut found)?;
        Ok(found == GUARD)
    }

    /// Runs `work` with this array's device as the current one.
    pub fn on_own_device<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let current = Device::current()?;
        self.device().make_current();
        let result = work();
        current.make_current();
        result
    }
}

impl DType {
    /// Whether every bit pattern survives being held as a scalar.
    fn is_exact_in_scalar(self) -> bool {
        self != Self::Bool && !self.is_half()
    }
}
