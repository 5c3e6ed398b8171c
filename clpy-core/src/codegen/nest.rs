//! The loop nest of a launch: the job's axes, merged and ordered for the device.

use smallvec::SmallVec;

use super::expression::Lowered;
use super::tiling::Settings;
use super::width::Width;
use super::{Job, Words};
use crate::device::{Capabilities, Schedule};
use crate::layout::{per_axis, small};

/// The side of the squares in which a GPU transposes.
pub const SQUARE: usize = 16;
/// The work-items that a GPU's compute unit holds at once.
const RESIDENT: usize = 2048;

#[derive(Clone, Debug)]
pub struct Axis {
    pub extent: usize,
    pub reduced: bool,
    /// One for each access.
    pub strides: SmallVec<[isize; 8]>,
}

/// The kept axes, then the reduced ones. There is always a kept axis.
#[derive(Clone, Debug)]
pub struct Nest {
    pub axes: SmallVec<[Axis; 3]>,
    pub kept: usize,
}

/// How an access moves along the inner axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Motion {
    #[default]
    Contiguous,
    Uniform,
    /// By a step that [`is_spaced`].
    Spaced(i8),
    Strided,
}

/// Backwards, or along coordinates or colours: a CPU loads those whole and shuffles.
fn is_spaced(stride: isize) -> bool {
    matches!(stride, -1 | 2..=4)
}

/// The part of a nest that the kernel's source depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub schedule: Schedule,
    pub rank: usize,
    pub kept: usize,
    /// The axis that vectors and neighbouring work-items run along: the last kept axis, or
    /// the last of all.
    pub inner: usize,
    pub width: Width,
    pub motions: SmallVec<[Motion; 16]>,
    /// The parts of a fold's run that a CPU work-item takes side by side. One alone would wait
    /// for its own last result, and leave most of the memory's bandwidth unused. On a GPU, the
    /// vectors of any job that a work-item loads together, to have 16 bytes on their way.
    pub strands: usize,
    /// Whether a CPU's strands are in different rows, which then share an operand in the cache.
    pub abreast: bool,
    /// Whether a GPU's work-items take squares, since an access is contiguous across the rows.
    pub squares: bool,
    /// Whether every position fits 32 bits.
    pub narrow: bool,
    /// Whether the folds leave partial results for another pass.
    pub partial: bool,
}

impl Form {
    /// Whether the inner axis is reduced.
    pub fn folds_lanes(&self) -> bool {
        self.inner >= self.kept
    }
}

impl Nest {
    pub fn new(job: &Job, lowered: &Lowered) -> Self {
        let mut all = per_axis(job.shape.len(), |index| index);
        all.retain(|index| job.shape[*index] != 1);
        // Follow memory: the axis that steps furthest goes outermost.
        all.sort_by_key(|&index| {
            let strides = job.accesses.iter().map(|access| access.strides[index]);
            let moving = strides.zip(&lowered.access_sizes).filter(|&(s, &n)| s != 0 && n != 0);
            let (bytes, count) =
                moving.fold((0, 0), |(b, c), (s, n)| (b + s.unsigned_abs() * n, c + 1));
            let step = bytes.checked_div(count).unwrap_or(usize::MAX);
            (job.reduced.contains(index), std::cmp::Reverse(step))
        });

        let (mut axes, count) = (SmallVec::<[Axis; 3]>::new(), job.accesses.len());
        if all.first().is_none_or(|&index| job.reduced.contains(index)) {
            axes.push(Axis { extent: 1, reduced: false, strides: small(count, |_| 1) });
        }
        for &index in &all {
            let axis = Axis {
                extent: job.shape[index],
                reduced: job.reduced.contains(index),
                strides: small(count, |access| job.accesses[access].strides[index]),
            };
            let steps_as_one = |outer: &Axis| {
                outer.reduced == axis.reduced
                    && outer
                        .strides
                        .iter()
                        .zip(&axis.strides)
                        .all(|(&a, &b)| a == b * axis.extent as isize)
            };
            match axes.last_mut() {
                Some(outer) if steps_as_one(outer) => {
                    *outer = Axis { extent: outer.extent * axis.extent, ..axis }
                }
                _ => axes.push(axis),
            }
        }
        Self { kept: axes.iter().filter(|axis| !axis.reduced).count(), axes }
    }

    /// The number of elements that are kept.
    pub fn outputs(&self) -> usize {
        self.axes[..self.kept].iter().map(|axis| axis.extent).product()
    }

    /// The number of elements that are folded into each output.
    pub fn run(&self) -> usize {
        self.axes[self.kept..].iter().map(|axis| axis.extent).product()
    }

    pub fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.extent).product()
    }

    /// Chooses the inner axis and the vector width, and moves that axis into place.
    pub fn arrange(&mut self, job: &Job, lowered: &Lowered, device: &Capabilities) -> Form {
        // A scalar function is vectorised only by the driver, and only across work-items.
        if lowered.folding.is_none() && lowered.body.calls_functions() {
            let choice = (self.best_for_coalescing(job, lowered, device).0, Width(1));
            return self.arrange_as(Schedule::Gpu, choice, job, lowered, device);
        }
        self.arrange_as(device.schedule, self.best(job, lowered, device), job, lowered, device)
    }

    /// The same for a job whose speed matters less than the size of its code.
    pub fn arrange_tiny(&mut self, job: &Job, lowered: &Lowered, device: &Capabilities) -> Form {
        let choice = self.best(job, lowered, device);
        let mut form = self.arrange_as(device.schedule, choice, job, lowered, device);
        for motion in form.motions.iter_mut().filter(|motion| matches!(motion, Motion::Spaced(_))) {
            *motion = Motion::Strided;
        }
        Form { strands: 1, abreast: false, ..form }
    }

    fn best(&self, job: &Job, lowered: &Lowered, device: &Capabilities) -> (usize, Width) {
        match device.schedule {
            Schedule::Cpu => self.best_for_vectors(lowered, device),
            Schedule::Gpu => self.best_for_coalescing(job, lowered, device),
        }
    }

    fn arrange_as(
        &mut self,
        schedule: Schedule,
        (chosen, width): (usize, Width),
        job: &Job,
        lowered: &Lowered,
        device: &Capabilities,
    ) -> Form {
        let inner = if chosen < self.kept { self.kept - 1 } else { self.axes.len() - 1 };
        self.axes[chosen..=inner].rotate_left(1);
        let is_map_on_gpu = device.schedule == Schedule::Gpu && lowered.folding.is_none();
        let across = is_map_on_gpu.then(|| self.transposed_axis(lowered)).flatten();
        if let Some(across) = across {
            self.axes[across..inner].rotate_left(1);
        }

        let strides = &self.axes[inner].strides;
        let motion = |access: usize| match (strides[access], lowered.access_sizes[access]) {
            (1, _) => Motion::Contiguous,
            (0, _) => Motion::Uniform,
            (stride, 1..) if is_spaced(stride) && schedule == Schedule::Cpu => {
                Motion::Spaced(stride as i8)
            }
            _ => Motion::Strided,
        };
        // Half the range is spare, for complex parts and for counters that step past the end.
        let fits = |value: usize| value < 1 << 29;
        let narrow = device.schedule == Schedule::Gpu
            && fits(self.size())
            && job.accesses.iter().all(|access| {
                let (low, high) = access.bounds(&job.shape);
                fits(low.unsigned_abs()) && fits(high.unsigned_abs())
            });
        let Axis { extent, reduced, .. } = self.axes[inner];
        let rows = &self.axes[self.kept - 1];
        let mut moves = rows.strides.iter().zip(strides).zip(&lowered.access_sizes);
        // A tile's last row may be computed several times, so the work must be cheap and store nothing.
        let abreast = (schedule, reduced, lowered.sinks.len()) == (Schedule::Cpu, true, 0)
            && rows.extent >= 64
            && lowered.cost <= 4
            && moves.any(|((&down, &along), &size)| (down, along) == (0, 1) && size > 0);
        let is_long = if reduced { extent >= 16 * width.0 } else { self.run() >= 16 };
        let is_light = lowered.cost <= 32 && !(is_map_on_gpu && lowered.body.calls_functions());
        let strands = match (device.schedule, lowered.folding.is_some()) {
            _ if !is_light => 1,
            (Schedule::Cpu, _) if abreast => 8,
            (Schedule::Cpu, true) if is_long => 4,
            (Schedule::Cpu, _) => 1,
            (Schedule::Gpu, true) if self.run() < 16 => 1,
            (Schedule::Gpu, false) if self.size() < 4 * RESIDENT * device.compute_units => 1,
            (Schedule::Gpu, _) => {
                let widest = lowered.access_sizes.iter().max().map_or(1, |&size| size.max(1));
                (16 / (widest * width.0)).clamp(1, 4)
            }
        };
        Form {
            schedule,
            strands,
            abreast,
            rank: self.axes.len(),
            kept: self.kept,
            inner,
            width,
            motions: small(strides.len(), motion),
            squares: across.is_some(),
            narrow,
            partial: false,
        }
    }

    /// An earlier axis along which an access is contiguous, if it leaps along the last.
    fn transposed_axis(&self, lowered: &Lowered) -> Option<usize> {
        let (last, earlier) = self.axes.split_last().filter(|(last, _)| last.extent >= SQUARE)?;
        earlier.iter().rposition(|axis| {
            let mut accesses = axis.strides.iter().zip(&last.strides).zip(&lowered.access_sizes);
            axis.extent >= SQUARE
                && accesses.any(|((own, last), &size)| size > 0 && own.abs() == 1 && last.abs() > 1)
        })
    }

    /// The axis and width that take the least estimated time for each element.
    fn best_for_vectors(&self, lowered: &Lowered, device: &Capabilities) -> (usize, Width) {
        // Software float64 waits on long chains of instructions, so it takes two registers at once.
        let registers = if lowered.has_float64 && !device.fp64 { 2 } else { 1 };
        let full = (registers * device.vector_bytes / lowered.widest).clamp(4, 16);
        let merge =
            lowered.folding.as_ref().map_or(0, |each| each.merge.cost(device.fp64) as usize);
        let time = |&(axis, Width(lanes)): &(usize, Width)| {
            let Axis { extent, reduced, ref strides } = self.axes[axis];
            let touch = |(stride, size): (&isize, &usize)| match stride.unsigned_abs() * size {
                bytes if bytes == 0 || *stride == 1 => 1,
                _ if is_spaced(*stride) => lanes / 2,
                ..64 => 4 * lanes,
                _ => 5 * lanes,
            };
            let vector = strides.iter().zip(&lowered.access_sizes).map(touch).sum::<usize>()
                + lowered.cost as usize;
            let ragged = if extent % lanes == 0 { 0 } else { lanes * lowered.sinks.len() };
            let merging = if reduced { (2 + 2 * merge) * lanes.ilog2() as usize } else { 0 };
            let row = extent.div_ceil(lanes) * vector + ragged + merging + 2 * strides.len() + 8;
            row as f64 / extent as f64
        };
        let widths = [full, full / 2, full / 4].into_iter().filter(|&lanes| lanes > 1).map(Width);
        // Later axes come first, and so win ties.
        let choices = (0..self.axes.len())
            .rev()
            .flat_map(|axis| widths.clone().map(move |width| (axis, width)));
        let best = choices.map(|choice| (time(&choice), choice)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or((0, Width(full)), |best| best.1)
    }

    /// The axis along which most bytes are adjacent, with 16-byte vectors if all are aligned.
    fn best_for_coalescing(
        &self,
        job: &Job,
        lowered: &Lowered,
        device: &Capabilities,
    ) -> (usize, Width) {
        let (sizes, is_gpu) = (&lowered.access_sizes, device.schedule == Schedule::Gpu);
        // What is broadcast stays in a cache, so a matrix outweighs the vector that it meets.
        let bytes = |access: usize| {
            let moves = self.axes.iter().filter(|axis| is_gpu && axis.strides[access] != 0);
            moves.fold(sizes[access] as u128, |bytes, axis| bytes * axis.extent as u128)
        };
        let adjacent = |&axis: &usize| {
            let Axis { extent, ref strides, .. } = self.axes[axis];
            let near = (0..sizes.len()).filter(|&k| extent > 1 && strides[k].abs() == 1);
            let near: u128 = near.map(bytes).sum();
            // A transpose too thin for squares passes over memory once if its short axis is inside.
            (near, is_gpu && near > 0 && extent < SQUARE)
        };
        let inner = (0..self.axes.len()).max_by_key(adjacent).unwrap_or(0);
        let lanes = (16 / sizes.iter().max().map_or(1, |&size| size.max(4))).max(1);
        let aligned = |access: usize| match self.axes[inner].strides[access] {
            stride if stride == 0 || sizes[access] == 0 => true,
            1 => {
                let outer =
                    self.axes.iter().enumerate().filter(|&(k, axis)| k != inner && axis.extent > 1);
                let starts = outer
                    .map(|(_, axis)| axis.strides[access])
                    .chain([job.accesses[access].offset]);
                starts.into_iter().all(|start| start % lanes as isize == 0)
            }
            _ => false,
        };
        let helps = (lowered.folding.is_none() || self.axes[inner].reduced)
            && !lowered.is_bound_by_software(device.fp64);
        let extent = self.axes[inner].extent;
        let fills = extent >= 32 || extent.is_multiple_of(lanes);
        let wide = helps && fills && (0..sizes.len()).all(aligned);
        (inner, Width(if wide { lanes } else { 1 }))
    }

    /// The kernel's words: its schedule's settings, then extents, accesses and scalars.
    pub fn words(&self, settings: Settings, job: &Job) -> Words {
        let (settings, axes) = (settings.values(), &self.axes[..]);
        let count =
            settings.len() + (axes.len() + 1) * (job.accesses.len() + 1) + job.scalars.len();
        let mut words = Words::with_capacity(count);
        words.extend(settings.iter().map(|&value| value as u64));
        words.extend(axes.iter().map(|axis| axis.extent as u64));
        for (index, access) in job.accesses.iter().enumerate() {
            words.push(access.offset as u64);
            words.extend(axes.iter().map(|axis| axis.strides[index] as u64));
        }
        words.extend(&job.scalars);
        words
    }
}
