//! Sorts the rows of a matrix of unsigned keys, with one more copy of it as scratch.
//!
//! A CPU merges in SIMD registers. A GPU sorts short rows in local memory, and long ones by radix.

use super::digits::{Destination, Digit, Pieces};
use crate::device::Device;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result};

static MERGE_SORT: Template = template!("merge_sort");
static BITONIC_SORT: Template = template!("bitonic_sort");

/// A piece and its scratch of this size each stay in a core's own cache.
const PIECE_BYTES: usize = 256 << 10;

/// Matrices that start their storage, and that nothing else shows: sorting overwrites them.
pub struct Items {
    pub keys: Array,
    /// They ascend along each row, and move with uint64 keys.
    pub indices: Option<Array>,
}

impl Items {
    /// Sorts stably. The bits of the keys below `low_bit` already ascend along each row.
    pub fn sorted(self, low_bit: usize) -> Result<Self> {
        let (device, [rows, length]) = (Device::current()?, self.keys.extents());
        let tile = device.group_size() * if self.indices.is_some() { 4 } else { 8 };
        if rows == 0 || length < 2 {
            Ok(self)
        } else if device.is_cpu() {
            self.merge_sorted(device)
        } else if length <= tile {
            self.sorted_in_tiles(tile)
        } else {
            self.radix_sorted(low_bit)
        }
    }

    fn empty_like(&self, shape: &[usize]) -> Result<Self> {
        let like = |array: &Array| Array::empty(shape, array.dtype());
        Ok(Self { keys: like(&self.keys)?, indices: self.indices.as_ref().map(like).transpose()? })
    }

    fn passed(&self) -> [Pass<'_>; 2] {
        [Pass::Write(&self.keys), self.indices.as_ref().map_or(Pass::Null, Pass::Write)]
    }

    fn defines(&self, more: &[Define]) -> Vec<Define> {
        let own = [
            Define::Type("Key", self.keys.dtype()),
            Define::Type("Index", self.indices.as_ref().map_or(DType::UInt32, Array::dtype)),
            Define::Flag("PAIRS", self.indices.is_some()),
        ];
        [&own, more].concat()
    }

    fn merge_sorted(mut self, device: &Device) -> Result<Self> {
        let ([rows, length], key_size) = (self.keys.extents(), self.keys.dtype().size());
        let lane_bits = if key_size == 8 { 3 } else { 4 };
        let vector_bits = if self.indices.is_some() { 3 } else { 4 };
        let kernels = MERGE_SORT.with(&self.defines(&[
            Define::Number("LANE_BITS", lane_bits),
            Define::Number("VECTOR_BITS", vector_bits),
        ]))?;
        let block = 1 << (lane_bits + vector_bits);
        let stage = block + (1 << lane_bits);
        let item_size = key_size * (1 + usize::from(self.indices.is_some()));
        let piece =
            device.piece_length(rows, length).next_power_of_two().min(PIECE_BYTES / item_size);

        let tasks = rows * length.div_ceil(piece);
        let grid = Grid::Tasks(tasks, piece.min(length));
        let room = (stage + piece.min(length)).next_multiple_of(64);
        let launch = |name, data: &Self, scratch: &Self, setting: usize, rest: &[Pass]| {
            let sizes = [scratch.keys.shape()[1], rows, length, setting].map(Pass::Size);
            kernels.launch(
                name,
                grid,
                &[&data.passed()[..], &scratch.passed(), &sizes, rest].concat(),
            )
        };
        let scratch = self.empty_like(&[grid.groups(device), room])?;
        if length <= block {
            let bits = length.next_power_of_two().ilog2() as usize;
            launch("sort_short_rows", &self, &scratch, bits, &[])?;
            return Ok(self);
        }
        launch("sort_pieces", &self, &scratch, piece, &[])?;
        drop(scratch);
        if length > piece {
            let stages = self.empty_like(&[grid.groups(device), stage.next_multiple_of(64)])?;
            let mut spare = self.empty_like(self.keys.shape())?;
            for run in (0..).map(|level| piece << level).take_while(|&run| run < length) {
                let rest = [&[Pass::Size(run)], &spare.passed()[..]].concat();
                launch("merge_runs", &self, &stages, piece, &rest)?;
                std::mem::swap(&mut self, &mut spare);
            }
        }
        Ok(self)
    }

    fn sorted_in_tiles(self, tile: usize) -> Result<Self> {
        let [rows, length] = self.keys.extents();
        let bits = length.next_power_of_two().ilog2() as usize;
        let kernels = BITONIC_SORT.with(&self.defines(&[Define::Number("TILE", tile)]))?;
        let arguments = [&self.passed()[..], &[rows, length, bits].map(Pass::Size)].concat();
        kernels.launch("sort_tiles", Grid::Groups(rows.div_ceil(tile >> bits)), &arguments)?;
        Ok(self)
    }

    fn radix_sorted(mut self, low_bit: usize) -> Result<Self> {
        let mut spare = self.empty_like(self.keys.shape())?;
        for shift in (low_bit..8 * self.keys.dtype().size()).step_by(8) {
            let digit = Digit::Bits { shift, bits: 8, prefixes: None };
            let to = Destination { values: Some(&spare.keys), indices: spare.indices.as_ref() };
            Pieces::of(&self.keys)?.distribute(digit, self.indices.as_ref(), to)?;
            std::mem::swap(&mut self, &mut spare);
        }
        Ok(self)
    }
}
