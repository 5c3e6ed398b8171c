//! Stream compaction: what a mask selects. Its count is a shape, so the host waits for that.

use super::binary_loop;
use crate::device::Device;
use crate::graph::Effect;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result, ops};

static COMPACT: Template = template!("compact" sharing "bits" using "group_scan");

impl Array {
    /// The positions, counted in C order, of the elements that are not zero.
    pub fn flat_nonzero(&self) -> Result<Self> {
        self.compact(None)
    }

    /// The indices along each axis of the elements that are not zero.
    pub fn nonzero(&self) -> Result<Vec<Self>> {
        self.flat_nonzero()?.unravel(self.shape())
    }

    /// The `values`, which have this mask's shape, where it is true; by default, the positions.
    pub(super) fn compact(&self, values: Option<&Self>) -> Result<Self> {
        let (length, dtype) = (self.size(), values.map_or(DType::Int64, Self::dtype));
        if length == 0 {
            return Self::empty(&[0], dtype);
        }
        let add = binary_loop(&ops::ADD, DType::Int64)?;
        let kernels = COMPACT.with(&[
            Define::Type("T", dtype),
            Define::Flag("POSITIONS", values.is_none()),
            Define::Type("State", DType::Int64),
            Define::Function("combine", add),
        ])?;
        let mask = self.cast(DType::Bool)?.contiguous()?.shaped(&[length])?;
        let piece = Device::current()?.piece_length(1, length);
        let grid = Grid::Groups(length.div_ceil(piece));
        let (total, counts) = mask.remembered(|| {
            let counts = Self::empty(&[length.div_ceil(piece)], DType::Int64)?;
            let sizes = [length, piece].map(Pass::Size);
            let arguments = [Pass::View(&mask), Pass::Write(&counts), sizes[0], sizes[1]];
            kernels.launch("count_true", grid, &arguments)?;
            let bytes = counts.to_bytes()?;
            let total: u64 = bytes.as_chunks().0.iter().map(|&n| u64::from_ne_bytes(n)).sum();
            Ok((total as usize, counts))
        })?;
        if total == 0 {
            return Self::empty(&[0], dtype);
        }
        let values = values.map(|values| values.contiguous()?.shaped(&[length])).transpose()?;
        let offsets = [&mask, values.as_ref().unwrap_or(&mask)].map(|array| array.offset() as u64);
        let words = [length, piece, total].map(|n| n as u64).into_iter().chain(offsets).collect();
        let launch = kernels.prepare("compact", grid, words)?;
        mask.launch_later(
            [&counts].into_iter().chain(&values),
            Effect::Select(launch),
            (&[total], dtype),
        )
    }
}
