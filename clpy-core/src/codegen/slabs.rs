//! Whether jobs can be cut into the same slabs of rows, so that no slab depends on another.

use smallvec::SmallVec;

use super::Job;
use super::expression::Lowered;
use super::nest::Nest;
use crate::device::{Capabilities, Schedule};

/// Each job is seen as this many `rows`, of which a slab takes `height`. The last takes the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slabs {
    pub rows: usize,
    pub height: usize,
}

impl Slabs {
    pub const WHOLE: Self = Self { rows: 1, height: 1 };

    /// Slabs that fit the cache, for jobs that move this many bytes, if there would be enough.
    pub fn of(rows: usize, bytes: usize, device: &Capabilities) -> Option<Self> {
        let (row_bytes, fewest) = (bytes.div_ceil(rows).max(1), 4 * device.compute_units);
        let height = (device.cache_bytes / row_bytes).min(rows / fewest).max(1);
        let height = match device.schedule {
            // A GPU's vectors must stay aligned. A CPU's are only quicker when none is ragged.
            Schedule::Gpu => (height / 4 * 4).max(4),
            Schedule::Cpu if height > 16 => height / 16 * 16,
            Schedule::Cpu => height,
        };
        let fits = height * row_bytes <= 4 * device.cache_bytes && rows / height >= fewest;
        fits.then_some(Self { rows, height })
    }
}

/// How a job uses a buffer. If each row stays within its own equal share of the first bytes,
/// `span` is the number of those.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub span: Option<usize>,
    pub writes: bool,
}

pub type Touches = Vec<Touch>;

impl Nest {
    /// The kept axis that is outermost in the job's results.
    pub fn slab_axis(&self) -> usize {
        let reach = |&axis: &usize| self.axes[axis].strides.last().map(|s| s.unsigned_abs());
        (0..self.kept).max_by_key(reach).unwrap_or(0)
    }

    /// One for each of the job's buffers.
    pub fn touches(&self, job: &Job, lowered: &Lowered) -> Touches {
        let rows = self.slab_axis();
        let span = |access: usize, item_size: usize| {
            let offset = job.accesses[access].offset;
            let others = self.axes.iter().enumerate().filter(|&(axis, _)| axis != rows);
            let reaches = others.map(|(_, axis)| (axis.extent as isize - 1) * axis.strides[access]);
            let (low, high) =
                reaches.fold((offset, offset), |(l, h), r| (l + r.min(0), h + r.max(0)));
            let (extent, stride) = (self.axes[rows].extent, self.axes[rows].strides[access]);
            (0 <= low && high < stride).then(|| extent * stride as usize * item_size)
        };
        let touches = lowered.buffers().map(|buffer| Touch {
            span: buffer.access.and_then(|access| span(access, buffer.item_size)),
            writes: buffer.is_written,
        });
        touches.collect()
    }
}

/// What some jobs have done to the memory that keys of type `K` stand for.
#[derive(Clone, Debug)]
pub struct Footprint<K>(SmallVec<[(K, Touch); 16]>);

impl<K> Default for Footprint<K> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<K: PartialEq> Footprint<K> {
    pub fn of(&self, key: &K) -> Option<Touch> {
        self.0.iter().find(|known| known.0 == *key).map(|known| known.1)
    }

    /// Whether a later job may do this while other slabs are still at the earlier jobs.
    pub fn allows(&self, key: &K, later: Touch) -> bool {
        self.of(key).is_none_or(|earlier| {
            !(earlier.writes || later.writes)
                || (later.span.is_some() && later.span == earlier.span)
        })
    }

    pub fn add(&mut self, key: K, touch: Touch) {
        match self.0.iter_mut().find(|known| known.0 == key) {
            Some((_, all)) => {
                all.span = all.span.filter(|_| all.span == touch.span);
                all.writes |= touch.writes;
            }
            None => self.0.push((key, touch)),
        }
    }

    /// The bytes that slabs divide among them.
    pub fn bytes(&self) -> usize {
        self.0.iter().filter_map(|known| known.1.span).sum()
    }
}
