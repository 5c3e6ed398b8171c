//! How a template's work is divided among work-groups, work-items and the lanes of vectors.

use crate::DType;
use crate::device::{Device, Schedule};

/// How many work-items a launch gets.
#[derive(Clone, Copy)]
pub enum Grid {
    /// For a kernel that loops with `FOR_EACH`: the number of tasks, and of elements in each.
    Tasks(usize, usize),
    Groups(usize),
}

/// Less work than this is not worth waking another core for.
const ELEMENTS_PER_CORE: usize = 1 << 14;
const GROUPS_PER_UNIT: usize = 8;

impl Device {
    pub(crate) fn is_cpu(&self) -> bool {
        self.capabilities().schedule == Schedule::Cpu || self.capabilities().max_group_size == 1
    }

    /// The size of every work-group: `GROUP` in a template.
    pub(crate) fn group_size(&self) -> usize {
        if self.is_cpu() { 1 } else { 1 << self.capabilities().max_group_size.min(256).ilog2() }
    }

    /// The elements of `dtype` that a work-item takes at once: `LANES` in `kernels/wide.cl`.
    pub(crate) fn lanes(&self, dtype: DType) -> usize {
        let fitting = self.capabilities().vector_bytes / dtype.size();
        if self.is_cpu() { 1 << fitting.clamp(1, 16).ilog2() } else { 1 }
    }

    /// Enough work-groups to keep the device busy and balanced.
    pub(crate) fn enough_groups(&self) -> usize {
        GROUPS_PER_UNIT * self.capabilities().compute_units
    }

    /// The length of the pieces, one for a work-group, into which to cut each of `rows` rows.
    pub(crate) fn piece_length(&self, rows: usize, length: usize) -> usize {
        let pieces = self.enough_groups().div_ceil(rows);
        length.div_ceil(pieces).next_multiple_of(ELEMENTS_PER_CORE)
    }

    /// The same for pieces that each fill a table of 32-bit counts. A CPU takes one for each core.
    pub(crate) fn counted_piece_length(&self, rows: usize, length: usize) -> usize {
        let rows = if self.is_cpu() { rows * GROUPS_PER_UNIT } else { rows };
        self.piece_length(rows, length).min(1 << 30)
    }
}

impl Grid {
    pub fn groups(self, device: &Device) -> usize {
        match self {
            Self::Groups(groups) => groups,
            Self::Tasks(tasks, elements) if device.is_cpu() => {
                let worthwhile = tasks.saturating_mul(elements).div_ceil(ELEMENTS_PER_CORE);
                worthwhile.min(tasks).min(device.enough_groups())
            }
            Self::Tasks(tasks, _) => tasks.div_ceil(device.group_size()).min(1 << 20),
        }
    }
}
