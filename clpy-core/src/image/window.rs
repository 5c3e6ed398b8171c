//! A window that moves over an image, and the launch that all filters share.

use std::sync::LazyLock;

use super::Boundary;
use super::tiling::{Needs, SHORTEST_ROW, Tiling};
use crate::error::bail;
use crate::opencl::Argument;
use crate::ops::Loop;
use crate::template::{Define, Grid, Pass, Template};
use crate::{Array, DType, Result, Scalar, layout};

/// How a window moves along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// The window's extent.
    pub extent: usize,
    /// Where in the image the first window begins.
    pub start: isize,
    /// The number of windows, each one element on from the last.
    pub results: usize,
    pub boundary: Boundary,
}

/// A box that moves over an image, and the places in it that a filter reads.
#[derive(Clone, Debug)]
pub struct Window {
    pub(super) sweeps: Vec<Sweep>,
    /// Positions in the box, in C order.
    pub(super) taps: Vec<usize>,
}

/// One of the filters that `kernels/tiles.cl` runs.
pub(super) struct Filter<'a> {
    pub template: &'static Template,
    pub defines: &'a [Define],
    /// From an element of the image to the dtype in which the filter works.
    pub enter: &'static Loop,
    /// From that dtype to the result's.
    pub leave: &'static Loop,
    /// What lies beyond a constant boundary. `FILL` in `defines` gives it in the working dtype.
    pub fill: Scalar,
    pub weights: Option<&'a Array>,
    /// Distances in the staged tile.
    pub taps: Vec<usize>,
    pub settings: [isize; 3],
}

impl Window {
    /// `taps` are positions in the window's box, in C order. `None` stands for all of them.
    pub fn new(sweeps: Vec<Sweep>, taps: Option<Vec<usize>>) -> Result<Self> {
        let extents: Vec<_> = sweeps.iter().map(|sweep| sweep.extent).collect();
        let size = layout::checked_size(&extents, 1)?;
        if size > 1 << 26 {
            bail!(Value, "a window of shape {} is too large", layout::show(&extents));
        }
        let taps = taps.unwrap_or_else(|| (0..size).collect());
        if taps.is_empty() || taps.iter().any(|&tap| tap >= size) {
            bail!(Value, "a window needs at least one tap, and all must lie inside it");
        }
        if sweeps.iter().any(|sweep| sweep.start.unsigned_abs() > 1 << 48) {
            bail!(Value, "a window starts too far from the image");
        }
        Ok(Self { sweeps, taps })
    }

    /// Divides the work on `image` into tiles.
    pub(super) fn tiling(&self, image: &Array, needs: Needs) -> Result<Tiling> {
        if image.dtype().is_complex() || needs.dtype.is_complex() {
            bail!(Type, "Complex type not supported");
        }
        layout::checked_size(&self.shape(), 8)?;
        if image.size() == 0 && !self.shape().contains(&0) {
            bail!(Value, "an empty image has no elements for the windows");
        }
        Tiling::new(image.device(), image.shape(), &self.sweeps, needs)
    }

    /// Calls `filter` with the longest axis moved last, if the rows would otherwise be short.
    pub(super) fn on_long_rows(
        &self,
        image: &Array,
        filter: impl FnOnce(&Self, &Array) -> Result<Array>,
    ) -> Result<Array> {
        let (shape, ndim) = (image.shape(), image.ndim());
        if ndim != self.sweeps.len() {
            bail!(Value, "the window has {} axes, and the image {ndim}", self.sweeps.len());
        }
        let filtered = self.sweeps.iter().rposition(|sweep| sweep.extent > 1).unwrap_or(0);
        let row = layout::size(&shape[filtered..]);
        let longest = (0..filtered).max_by_key(|&axis| shape[axis]);
        let Some(axis) = longest.filter(|&axis| row < SHORTEST_ROW && shape[axis] >= 8 * row)
        else {
            return filter(self, image);
        };
        let mut turned = self.clone();
        turned.sweeps[axis..].rotate_left(1);
        let extent = self.sweeps[axis].extent;
        let inner: usize = self.sweeps[axis + 1..].iter().map(|sweep| sweep.extent).product();
        for tap in &mut turned.taps {
            let within = *tap % (extent * inner);
            *tap = *tap - within + within % inner * extent + within / inner;
        }
        let [mut there, mut back] = [(); 2].map(|()| (0..ndim as isize).collect::<Vec<_>>());
        there[axis..].rotate_left(1);
        back[axis..].rotate_right(1);
        filter(&turned, &image.transpose(&there)?)?.transpose(&back)?.contiguous()
    }

    /// The axis along which all the taps lie, if they leave no gap.
    pub(super) fn line_axis(&self) -> Option<usize> {
        let count = self.taps.len();
        self.sweeps.iter().rposition(|sweep| sweep.extent == count).filter(|_| self.size() == count)
    }

    /// The number of positions in the box.
    pub(super) fn size(&self) -> usize {
        self.sweeps.iter().map(|sweep| sweep.extent).product()
    }

    fn shape(&self) -> Vec<usize> {
        self.sweeps.iter().map(|sweep| sweep.results).collect()
    }

    pub(super) fn run(&self, image: &Array, tiling: &Tiling, filter: Filter) -> Result<Array> {
        let Filter { enter, leave, .. } = filter;
        let (work, lanes) = (tiling.needs.dtype, tiling.lanes);
        let out = Array::empty(&self.shape(), leave.outputs[0])?;
        if out.size() == 0 {
            return Ok(out);
        }
        let shared = [
            Define::Type("In", image.dtype()),
            Define::Type("Work", work),
            Define::Type("Fill", filter.fill.dtype()),
            Define::Type("Out", out.dtype()),
            Define::Vectorized("entered", enter, lanes),
            Define::Function("one_entered", enter),
            Define::Vectorized("left", leave, lanes),
            Define::Number("AXES", tiling.axis_count()),
            Define::Number("LANES", lanes),
            Define::Number("BATCH", tiling.needs.batch),
            Define::Flag("IS_LOCAL", tiling.is_local),
        ];
        let kernels = filter.template.with(&[&shared, filter.defines].concat())?;

        let mut frame = tiling.frame();
        frame.push(filter.taps.len() as u64);
        frame.extend(filter.settings.map(|setting| setting as u64));
        let taps = table(&filter.taps)?;
        let (image, fill) = (image.contiguous()?, filter.fill.to_bytes());
        let weights = filter.weights.map(Array::contiguous).transpose()?;
        let groups = tiling.groups(image.device());
        let room = (!tiling.is_local).then(|| Array::empty(&[groups, tiling.room()], work));
        let room = room.transpose()?;
        let local = Pass::Value(Argument::Local(tiling.room() * work.size()));
        let values = [
            Pass::Value(Argument::Words(&frame)),
            Pass::View(&image),
            Pass::Value(Argument::Bytes(&fill)),
            Pass::View(&taps),
            Pass::View(weights.as_ref().unwrap_or(&taps)),
            room.as_ref().map_or(local, Pass::Write),
            Pass::Write(&out),
        ];
        kernels.launch("slide", Grid::Groups(groups), &values)?;
        Ok(out)
    }
}

fn table(distances: &[usize]) -> Result<Array> {
    let bytes: Vec<_> = distances.iter().flat_map(|&each| (each as i32).to_ne_bytes()).collect();
    Array::from_bytes(&[distances.len()], DType::Int32, &bytes)
}

/// The loop that converts as `astype` does.
pub(super) fn conversion(from: DType, to: DType) -> &'static Loop {
    static ALL: LazyLock<Vec<Vec<&Loop>>> = LazyLock::new(|| {
        let make = |from, to| &*Loop::leak("astype", &[from], &[to], |x| vec![x[0]]);
        DType::all().map(|from| DType::all().map(|to| make(from, to)).collect()).collect()
    });
    ALL[from as usize][to as usize]
}
