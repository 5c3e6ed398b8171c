//! Reading and writing at computed positions. Both fuse with what computes the positions.

use super::ufunc::{add_inputs, copy_loop};
use super::{Array, Input};
use crate::device::Device;
use crate::error::bail;
use crate::graph::Effect;
use crate::{DType, Result};

impl Array {
    fn check_positions(&self, positions: &Self) -> Result<&'static Device> {
        let device = Device::current()?;
        self.check_on(device)?;
        positions.check_on(device)?;
        if positions.dtype != DType::Int64 {
            bail!(Type, "positions must be int64, not {}", positions.dtype);
        }
        Ok(device)
    }

    /// The elements of this array's **storage** at `positions`, which count from its start.
    /// A position outside it reads the first element.
    pub fn gather(&self, positions: &Self) -> Result<Self> {
        let device = self.check_positions(positions)?;
        let (dtype, shape) = (self.dtype, positions.shape());
        let bytes = crate::layout::checked_size(shape, dtype.size())? * dtype.size();
        if bytes == 0 {
            return Self::empty(shape, dtype);
        }
        if self.size() == 0 {
            bail!(Index, "cannot take elements from an empty array");
        }
        let mut recorder = device.recorder(copy_loop(dtype), dtype, shape)?;
        positions.add_to(&mut recorder);
        recorder.work.effect = Effect::Gather { table: self.storage.node(&recorder.graph) };
        Ok(Self::dense(recorder.create(bytes)?, dtype, shape))
    }

    /// Writes `values`, which broadcast to `positions`, into this array's **storage**. A position
    /// outside it is skipped. Of several values for one position, any may win.
    pub fn scatter(&self, positions: &Self, values: Input) -> Result<()> {
        let device = self.check_positions(positions)?;
        if let Input::Array(values) = values {
            values.check_on(device)?;
            values.broadcast_to(&positions.shape)?;
        }
        if positions.size() == 0 || self.size() == 0 {
            return Ok(());
        }
        let mut recorder = device.recorder(copy_loop(self.dtype), self.dtype, &positions.shape)?;
        add_inputs(&[values], &mut recorder)?;
        positions.add_to(&mut recorder);
        recorder.work.effect = Effect::Scatter { base: self.storage.node(&recorder.graph) };
        recorder.replace(&self.storage)
    }
}
