//! New arrays, on the current device.

use super::ufunc::copy_loop;
use super::{Array, Input};
use crate::codegen::BUFFER_PADDING;
use crate::device::Device;
use crate::graph::Operand;
use crate::layout::{self, Access};
use crate::{DType, Result, Scalar};

impl Array {
    pub fn empty(shape: &[usize], dtype: DType) -> Result<Self> {
        let bytes = layout::checked_size(shape, dtype.size())? * dtype.size();
        Ok(Self::dense(Device::current()?.allocate(bytes)?, dtype, shape))
    }

    pub fn full(shape: &[usize], value: Scalar) -> Result<Self> {
        Self::generate(shape, value.dtype(), Operand::Scalar(value))
    }

    pub fn zeros(shape: &[usize], dtype: DType) -> Result<Self> {
        Self::full(shape, Scalar::cast(0.into(), dtype))
    }

    /// The int64 array whose element at `index` is `start + Σ index[k] * steps[k]`.
    pub fn ramp(shape: &[usize], start: isize, steps: &[isize]) -> Result<Self> {
        if shape.len() != steps.len() {
            crate::error::bail!(
                Value,
                "{} steps were given for {} dimensions",
                steps.len(),
                shape.len()
            );
        }
        let size = layout::checked_size(shape, 8)?;
        // Positions are added up in `isize` on the host, so the plain count stands in for huge ones.
        let modest = |value: isize| {
            value.unsigned_abs().checked_mul(size.max(1)).is_some_and(|n| n < 1 << 56)
        };
        if modest(start) && steps.iter().all(|&step| modest(step)) {
            return Self::generate(
                shape,
                DType::Int64,
                Operand::Position(Access::new(shape, start, steps)),
            );
        }
        let mut total = Self::full(&[], Scalar::cast(start.into(), DType::Int64))?;
        for (axis, &step) in steps.iter().enumerate() {
            let unit: Vec<_> = (0..shape.len()).map(|k| isize::from(k == axis)).collect();
            let count = Self::generate(
                shape,
                DType::Int64,
                Operand::Position(Access::new(shape, 0, &unit)),
            )?;
            let term = crate::ops::MULTIPLY.apply(&[Input::Array(&count), step.into()])?;
            total = crate::ops::ADD.apply(&[Input::Array(&total), Input::Array(&term)])?;
        }
        Ok(total)
    }

    /// An array that takes no memory until something needs it there.
    fn generate(shape: &[usize], dtype: DType, source: Operand) -> Result<Self> {
        let device = Device::current()?;
        let bytes = layout::checked_size(shape, dtype.size())? * dtype.size();
        let too_large = matches!(source, Operand::Scalar(_))
            && bytes + BUFFER_PADDING > device.capabilities().max_buffer_size;
        if bytes == 0 || too_large {
            // Allocating reports the limit here, where the user can catch it.
            return Self::empty(shape, dtype);
        }
        let mut recorder = device.recorder(copy_loop(dtype), dtype, shape)?;
        recorder.work.arguments.push(source);
        Ok(Self::dense(recorder.create(bytes)?, dtype, shape))
    }
}
