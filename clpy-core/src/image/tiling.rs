//! Cuts a filter's results into tiles, whose inputs fit in a cache or in local memory.

use super::{Boundary, Sweep};
use crate::device::Device;
use crate::error::bail;
use crate::{DType, Result};

/// Kernels have at least this many axes, so that one serves lines, images and volumes.
const FEWEST_AXES: usize = 3;
/// More would not fit in the 1,024 bytes of arguments that every device takes.
const MOST_AXES: usize = 14;
/// Shorter rows leave too much of each vector or team idle.
pub const SHORTEST_ROW: usize = 32;

/// What a filter asks of its tiles.
#[derive(Clone, Copy)]
pub struct Needs {
    /// The dtype in which elements are staged.
    pub dtype: DType,
    /// The number of arrays, each as large as the staged tile, that it works in.
    pub planes: usize,
    /// The number of elements that it needs after those.
    pub extra: usize,
    /// The number of vectors that a work-item computes at once.
    pub batch: usize,
    /// Roughly the additions for one result.
    pub cost: usize,
}

#[derive(Clone, Copy)]
struct Axis {
    extent: usize,
    sweep: Sweep,
    /// How many more elements than results a tile needs.
    halo: usize,
    tile: usize,
}

impl Axis {
    fn is_unfiltered(&self) -> bool {
        (self.sweep.extent, self.sweep.start, self.sweep.results) == (1, 0, self.extent)
    }

    fn unfiltered(extent: usize) -> Self {
        let sweep = Sweep { extent: 1, start: 0, results: extent, boundary: Boundary::Nearest };
        Self { extent, sweep, halo: 0, tile: 1 }
    }

    fn staged(&self) -> usize {
        self.tile + self.halo
    }

    fn tiles(&self) -> usize {
        self.sweep.results.div_ceil(self.tile)
    }
}

#[derive(Clone)]
pub struct Tiling {
    axes: Vec<Axis>,
    /// The elements in each place of the last axis.
    depth: usize,
    group: usize,
    pub needs: Needs,
    pub lanes: usize,
    pub is_local: bool,
}

impl Tiling {
    pub fn new(device: &Device, shape: &[usize], sweeps: &[Sweep], needs: Needs) -> Result<Self> {
        let (axes, depth) = simplified(shape, sweeps);
        if axes.len() > MOST_AXES {
            bail!(Unsupported, "a window can span at most {MOST_AXES} axes");
        }
        let (lanes, group) = (device.lanes(needs.dtype), device.group_size());
        let mut smallest = Self { axes, depth, group, needs, lanes, is_local: false };
        let first_width = if device.is_cpu() { smallest.unit() } else { 32 };
        let last = smallest.axes.len() - 1;
        smallest.axes[last].tile = first_width.min(smallest.axes[last].sweep.results).max(1);

        let share = smallest.results() / device.enough_groups();
        let tiling = if device.is_cpu() {
            // Tiles are as small as it takes to share the work, if it is enough to share.
            let worthwhile = ((1 << 16) / needs.cost.max(1)).max(1);
            smallest.grown(1 << 17, 1 << 23, share.max(worthwhile))
        } else {
            // A little is left for the compiler's own use.
            let local = device.capabilities().local_memory.min(48 << 10).saturating_sub(256);
            let share = share.clamp(4 * group, 16 * group);
            let tiling = smallest.clone().grown(local.min(16 << 10), local, share);
            let is_busy = tiling.tile_size() >= (needs.batch * group / 2).min(tiling.results());
            if tiling.bytes() <= local && is_busy {
                Self { is_local: true, ..tiling }
            } else {
                smallest.grown(1 << 20, 1 << 20, share)
            }
        };
        if tiling.room() > i32::MAX as usize {
            bail!(Value, "the window is too large: its tiles would have over 2^31 elements");
        }
        Ok(tiling)
    }

    /// Doubles the tile where that saves the most, while it stays within the `usual` bytes and
    /// `share` results. If it is mostly halo, or leaves work-items idle, it may take `most` bytes.
    fn grown(mut self, usual: usize, most: usize, share: usize) -> Self {
        let last = self.axes.len() - 1;
        // Starting a row costs about as much as this many elements, mostly in waiting for memory.
        let row_cost = if self.group == 1 { 128 } else { 16 };
        loop {
            let waste = |k: usize| {
                let Axis { halo, tile, .. } = self.axes[k];
                (halo + if k == last { row_cost } else { 0 }) as f64 / tile as f64
            };
            let doubled = |k: usize| {
                let (mut next, axis) = (self.clone(), self.axes[k]);
                next.axes[k].tile = (2 * axis.tile).min(axis.sweep.results);
                let is_wasteful = axis.halo > axis.tile || self.tile_size() < 4 * self.group;
                let fits = next.bytes() <= if is_wasteful { most } else { usual };
                // For a cheap filter, staging the same halo many times costs more than imbalance.
                let is_mostly_halo =
                    self.group == 1 && 4 * self.needs.cost < axis.halo && 2 * axis.halo > axis.tile;
                let is_shared = next.tile_size() <= if is_mostly_halo { 8 * share } else { share };
                (axis.tile < axis.sweep.results && fits && is_shared).then_some((waste(k), next))
            };
            match (0..=last).filter_map(doubled).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, next)) => self = next,
                None => return self,
            }
        }
    }

    fn last(&self) -> &Axis {
        &self.axes[self.axes.len() - 1]
    }

    pub fn axis_count(&self) -> usize {
        self.axes.len()
    }

    fn results(&self) -> usize {
        self.axes.iter().map(|axis| axis.sweep.results).product()
    }

    fn tile_size(&self) -> usize {
        self.axes.iter().map(|axis| axis.tile).product()
    }

    /// The work-items that share a row.
    fn team(&self) -> usize {
        self.last().tile.div_ceil(self.needs.batch).next_power_of_two().min(self.group)
    }

    /// The results that a team computes at once.
    fn unit(&self) -> usize {
        self.needs.batch * self.team() * self.lanes
    }

    /// An odd number of steps keeps neighbouring rows in different cache sets or memory banks.
    fn pitch(&self) -> usize {
        let step = (self.team() * self.lanes).min(32);
        (self.last().staged().div_ceil(step) | 1) * step
    }

    /// The elements of a staged tile.
    pub fn plane(&self) -> usize {
        let rows = self.axes.iter().rev().skip(1).map(Axis::staged);
        rows.fold(self.pitch(), usize::saturating_mul)
    }

    /// The elements that a group works in. The last batch of a tile may read beyond the planes.
    pub fn room(&self) -> usize {
        self.plane()
            .saturating_mul(self.needs.planes)
            .saturating_add(self.needs.extra + self.unit())
    }

    fn bytes(&self) -> usize {
        self.room().saturating_mul(self.needs.dtype.size())
    }

    fn tiles(&self) -> usize {
        self.axes.iter().map(Axis::tiles).product()
    }

    pub fn groups(&self, device: &Device) -> usize {
        let units = device.capabilities().compute_units;
        let affordable = ((1 << 28) / self.bytes()).max(units.min(4));
        // A core that keeps to one large room finds it in its cache.
        let is_large = device.is_cpu() && self.bytes() > device.capabilities().cache_bytes;
        let wanted = if is_large { units } else { device.enough_groups() };
        self.tiles().min(if self.is_local { 1 << 20 } else { wanted.min(affordable) })
    }

    /// How far a position in the window lies from its corner, in the staged tile.
    pub fn distance(&self, mut position: usize) -> usize {
        let (mut distance, mut stride) = (0, self.depth);
        for (k, axis) in self.axes.iter().rev().enumerate() {
            distance += position % axis.sweep.extent * stride;
            position /= axis.sweep.extent;
            stride = if k == 0 { self.pitch() } else { stride * axis.staged() };
        }
        distance
    }

    /// The members of `Frame` in `kernels/tiles.cl`, up to `tiles`.
    pub fn frame(&self) -> Vec<u64> {
        let axes = self.axes.iter().flat_map(|axis| {
            let Sweep { results, start, boundary, .. } = axis.sweep;
            let (start, mode) = (start as usize, boundary as usize);
            [axis.extent, results, start, mode, axis.tile, axis.staged(), axis.tiles()]
        });
        let rest = [self.depth, self.pitch(), self.plane(), self.room(), self.team(), self.tiles()];
        axes.chain(rest).map(|word| word as u64).collect()
    }
}

/// The fewest axes that describe the same work, and the depth of the last.
fn simplified(shape: &[usize], sweeps: &[Sweep]) -> (Vec<Axis>, usize) {
    let mut axes: Vec<Axis> = vec![];
    for (&extent, &sweep) in shape.iter().zip(sweeps) {
        let axis = Axis { extent, sweep, halo: sweep.extent - 1, tile: 1 };
        match axes.last_mut() {
            Some(last) if last.is_unfiltered() && axis.is_unfiltered() => {
                *last = Axis::unfiltered(last.extent * extent);
            }
            _ => axes.push(axis),
        }
    }
    let mut depth = 1;
    if let [.., row, last] = &mut axes[..]
        && last.is_unfiltered()
        && last.extent < SHORTEST_ROW
    {
        depth = last.extent;
        row.sweep.results *= depth;
        row.sweep.start *= depth as isize;
        row.halo *= depth;
        axes.pop();
    }
    let missing = FEWEST_AXES.saturating_sub(axes.len());
    axes.splice(..0, vec![Axis::unfiltered(1); missing]);
    (axes, depth)
}
