//! One launch of the transform kernel, and how its lines are divided into tiles.

use smallvec::SmallVec;

use super::roots::{Root, root, root_less_one, table};
use crate::device::Device;
use crate::opencl::Argument;
use crate::template::{Define, Grid, Kernels, Pass, Template, template};
use crate::{Array, DType, Result};

static FFT: Template = template!("fft" using "lanes", "butterflies");

/// The axes that a launch can step along, besides the points and the lines of a tile.
const OUTER_AXES: usize = 4;

/// In vectors. On a CPU, two such tiles lie on the stack.
const LARGEST_TILE: usize = 2049;

/// A root between stages is the product of one of this many and one from a coarser table.
const FINE_ROOTS: usize = 256;

/// The kernels for one precision, and the sizes that they are built with.
#[derive(Clone)]
pub struct Machine {
    kernels: Kernels,
    device: &'static Device,
    pub dtype: DType,
    /// The lines in a vector.
    pub lanes: usize,
    /// The vectors in a tile.
    tile: usize,
}

impl Machine {
    pub fn new(dtype: DType) -> Result<Self> {
        let device = Device::current()?;
        let capabilities = device.capabilities();
        let lanes = device.lanes(dtype).min(8);
        // There are two tiles, and some drivers keep a kernel's arguments in local memory.
        let room = capabilities.local_memory.saturating_sub(256) / (2 * dtype.size());
        let tile = if device.is_cpu() { LARGEST_TILE } else { room.clamp(16, LARGEST_TILE) };
        let (from_bits, root_of_half) = match dtype {
            DType::Complex64 => ("as_float((uint)(bits))", "M_SQRT1_2_F"),
            _ => ("as_double(bits)", "M_SQRT1_2"),
        };
        let kernels = FFT.with(&[
            Define::Type("Real", dtype.real()),
            Define::Type("Complex", dtype),
            Define::Text("REAL_FROM_BITS(bits)", from_bits),
            Define::Text("ROOT_OF_HALF", root_of_half),
            Define::Number("LANES", lanes),
            Define::Number("TILE", tile),
            Define::Number("OUTER_AXES", OUTER_AXES),
            Define::Number("FINE_ROOTS", FINE_ROOTS),
            Define::Number("UNTANGLE_RUN", untangle_run(device)),
        ])?;
        Ok(Self { kernels, device, dtype, lanes, tile })
    }

    /// The most points in a stage. Where points lie apart, a GPU needs several lines in a tile to
    /// read whole segments of memory.
    pub fn longest_stage(&self, is_strided: bool) -> usize {
        // A real line's transform has one point more than the stage.
        let points = self.tile - 1;
        if is_strided && !self.device.is_cpu() { (points / 4).max(8) } else { points }
    }

    /// Untangles C-contiguous real lines, into a `target` that starts its storage.
    pub fn untangle(&self, source: &Array, target: &Array, roots: &Array) -> Result<()> {
        let (given, made) = (super::length(source), super::length(target));
        let (lines, points) = (source.size() / given, given.min(made));
        let run = untangle_run(self.device);
        let grid = Grid::Tasks(lines * (points / 2 + 1).div_ceil(run), 2 * run.min(points));
        let arrays = [Pass::View(source), Pass::Write(target), Pass::Read(roots)];
        let sizes = [lines, points, usize::from(given > made)].map(Pass::Size);
        self.kernels.launch("fft_untangle", grid, &[arrays, sizes].concat())
    }

    /// Takes out the axis whose lines share a tile, and gives the vectors in a row of that tile.
    fn choose_lines(&self, axes: &mut Axes, points: Axis) -> (Axis, usize) {
        let is_cpu = self.device.is_cpu();
        let room = self.tile / (points.extent + 1);
        let enough = if is_cpu { self.lanes } else { room.div_ceil(4) };
        let nearest = axes.iter().position(|axis| axis.extent >= enough);
        let longest = || (0..axes.len()).max_by_key(|&index| axes[index].extent);
        let lines = nearest.or_else(longest).map_or(Axis::SINGLE, |index| axes.remove(index));

        let is_across = lines.from == 1 || lines.to == 1;
        let width = match (is_cpu, is_across) {
            // Both tiles should stay in the first cache, but long runs of memory matter more.
            (true, false) => 256 / points.extent,
            (true, true) => (1024 / points.extent).max(4),
            // With an odd width, a line is spread over all the banks of local memory.
            (false, false) => (room - 1) | 1,
            (false, true) => 1 << room.ilog2(),
        };
        (lines, width.clamp(1, room).min(lines.extent.div_ceil(self.lanes)))
    }
}

/// The pairs of points that one work-item untangles.
fn untangle_run(device: &Device) -> usize {
    if device.is_cpu() { 2048 } else { 1 }
}

/// An axis of both the source and the target, as the kernel's `Axis`.
#[derive(Clone, Copy)]
struct Axis {
    extent: usize,
    from: isize,
    to: isize,
    turn: isize,
}

type Axes = SmallVec<[Axis; 6]>;

impl Axis {
    const SINGLE: Self = Self { extent: 1, from: 0, to: 0, turn: 0 };

    fn words(self) -> [u64; 4] {
        [self.extent as u64, self.from as u64, self.to as u64, self.turn as u64]
    }

    /// From the innermost outwards, with those that continue one another joined.
    fn joined(mut axes: Axes) -> Axes {
        axes.retain(|axis| axis.extent > 1);
        axes.sort_by_key(|axis| (axis.from == 0, axis.from.unsigned_abs()));
        axes.dedup_by(|outer, inner| {
            let ends = [inner.from, inner.to, inner.turn].map(|step| step * inner.extent as isize);
            let continues = ends == [outer.from, outer.to, outer.turn];
            inner.extent *= if continues { outer.extent } else { 1 };
            continues
        });
        axes
    }
}

/// What a stage does besides its forward transform.
#[derive(Clone, Copy)]
pub struct Ends {
    pub conjugates_source: bool,
    pub conjugates_target: bool,
    pub scale: f64,
}

impl Ends {
    /// An inverse transform is a forward one between conjugates.
    pub fn new(is_inverse: bool, scale: f64) -> Self {
        Self { conjugates_source: is_inverse, conjugates_target: is_inverse, scale }
    }
}

pub struct Stage {
    pub points: usize,
    /// The length of what later stages transform.
    pub rest: usize,
    radices: u64,
    pub roots: Array,
    /// Where the kernel's `halves`, `coarse`, `fine` and `across` start in `roots`.
    starts: [u64; 4],
}

impl Stage {
    /// With `is_real`, the stage untangles its lines too.
    pub fn new(machine: &Machine, points: usize, rest: usize, is_real: bool) -> Result<Self> {
        let mut roots: Vec<_> = (0..points).map(|power| root(power, points)).collect();
        let mut add = |count: usize, root: &dyn Fn(usize) -> Root| {
            let start = roots.len() as u64;
            roots.extend((0..count).map(root));
            start
        };
        let mut starts = [0; 4];
        if is_real {
            starts[0] = add(points / 2 + 1, &|power| root(power, 2 * points));
        }
        if rest > 1 {
            let (order, lanes) = (points * rest, machine.lanes);
            starts[1] = add(order.div_ceil(FINE_ROOTS), &|k| root(k * FINE_ROOTS, order));
            starts[2] = add(FINE_ROOTS, &|k| root_less_one(k, order));
            starts[3] = add(points * lanes, &|k| root_less_one(k / lanes * (k % lanes), order));
        }
        let radices = radices(points).iter().fold(0, |word, &radix| word << 8 | radix as u64);
        let roots = table(machine.dtype, roots.len(), |index| roots[index])?;
        Ok(Self { points, rest, radices, roots, starts })
    }

    /// Transforms along the last axis. Before a later stage, the axis before that is its line.
    pub fn launch(
        &self,
        machine: &Machine,
        source: &Array,
        target: &Array,
        ends: Ends,
    ) -> Result<()> {
        let last = source.ndim() - 1;
        let axis = |index: usize| Axis {
            extent: source.shape()[index],
            from: source.strides()[index],
            to: target.strides()[index],
            turn: isize::from(self.rest > 1 && index + 1 == last),
        };
        let points = Axis { extent: self.points, ..axis(last) };
        let mut outer = Axis::joined((0..last).map(axis).collect());
        let (lines, width) = machine.choose_lines(&mut outer, points);
        if outer.len() > OUTER_AXES {
            return (0..source.shape()[0]).try_for_each(|index| {
                self.launch(machine, &row(source, index)?, &row(target, index)?, ends)
            });
        }
        outer.resize(OUTER_AXES, Axis::SINGLE);
        let strips = lines.extent.div_ceil(width * machine.lanes);
        let tiles = outer.iter().fold(strips, |tiles, axis| tiles * axis.extent);

        let mut words: SmallVec<[u64; 40]> = SmallVec::new();
        words.extend([source.offset() as u64, target.offset() as u64]);
        words.extend([points, lines].into_iter().chain(outer).flat_map(Axis::words));
        let untangles = target.shape()[last] as i64 - source.shape()[last] as i64;
        words.extend([tiles as u64, width as u64, self.radices, untangles as u64]);
        words.extend([ends.conjugates_source, ends.conjugates_target].map(u64::from));
        words.push(match machine.dtype {
            DType::Complex64 => (ends.scale as f32).to_bits().into(),
            _ => ends.scale.to_bits(),
        });
        words.extend(self.starts);

        let grid = match machine.device.is_cpu() {
            true => Grid::Tasks(tiles, self.points * width * machine.lanes),
            false => Grid::Groups(tiles),
        };
        let arrays = [Pass::Read(source), Pass::Write(target), Pass::Read(&self.roots)];
        machine.kernels.launch(
            "fft",
            grid,
            &[&arrays[..], &[Pass::Value(Argument::Words(&words))]].concat(),
        )
    }
}

fn row(array: &Array, index: usize) -> Result<Array> {
    let offset = array.offset() + index as isize * array.strides()[0];
    array.as_strided(offset, &array.shape()[1..], &array.strides()[1..])
}

/// The radices of a stage, from its last pass to its first.
fn radices(points: usize) -> Vec<usize> {
    let twos = points.trailing_zeros() as usize;
    let mut radices = super::prime_factors(points >> twos);
    // Two passes of four are quicker than one of eight and one of two.
    let (eights, others): (_, &[usize]) = match (twos / 3, twos % 3) {
        (eights, 0) => (eights, &[]),
        (0, 1) => (0, &[2]),
        (eights, 1) => (eights - 1, &[4, 4]),
        (eights, _) => (eights, &[4]),
    };
    radices.extend(others.iter().copied().chain(std::iter::repeat_n(8, eights)));
    radices
}
