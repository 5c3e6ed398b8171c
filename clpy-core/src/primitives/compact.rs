//! Stream compaction: what a mask selects. Its count is a shape, so the host waits for it.

use super::binary_loop;
use crate::device::Device;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result, Subscript, ops};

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
        let mask = self.cast(DType::Bool)?.contiguous()?;
        let piece = Device::current()?.piece_length(1, length);
        let pieces = length.div_ceil(piece);
        let (grid, length, piece) = (Grid::Groups(pieces), Pass::Size(length), Pass::Size(piece));

        let counts = Self::empty(&[pieces], DType::Int64)?;
        kernels.launch(
            "count_true",
            grid,
            &[Pass::View(&mask), Pass::Write(&counts), length, piece],
        )?;
        let ends = if pieces == 1 { counts } else { counts.scan(add, 0)? };
        let out = Self::empty(&[ends.index(&[Subscript::At(-1)])?.to_count()?], dtype)?;
        if out.size() > 0 {
            let values = values.unwrap_or(&mask).contiguous()?;
            let (mask, values) = (Pass::View(&mask), Pass::View(&values));
            let arguments = [mask, values, Pass::Read(&ends), Pass::Write(&out), length, piece];
            kernels.launch("compact", grid, &arguments)?;
        }
        Ok(out)
    }
}
