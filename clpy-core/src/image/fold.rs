//! Filters that merge the taps of a window: weighted sums, means, minima and maxima.

use super::Window;
use super::tiling::{Needs, SHORTEST_ROW};
use super::window::{Filter, conversion};
use crate::error::bail;
use crate::ops::{self, Ufunc};
use crate::primitives::binary_loop;
use crate::template::{Define, Template, template};
use crate::{Array, DType, Result, Scalar, layout};

static FOLD: Template = template!("fold" sharing "wide" using "boundary", "tiles");

/// The runs on each plane are this many times as long as those on the one before.
const RADIX: usize = 4;
/// Making a plane costs about as much as this many taps.
const PLANE_COST: usize = 8;

/// How the taps of a window become one result.
#[derive(Clone, Copy)]
pub enum Fold<'a> {
    /// The sum of each tap times its weight, in the order of the taps.
    Products(&'a Array),
    /// The same for floats, where the first tap is the window's centre, and every other also
    /// stands for its mirror image, with the same weight or, if `is_odd`, the negative.
    PairedProducts {
        weights: &'a Array,
        is_odd: bool,
    },
    /// In float32, an integer result is exact if the taps are integers whose sum is under 2^20.
    Mean,
    /// The least, after adding a height to each tap. NaN is passed over.
    Minimum(Option<&'a Array>),
    Maximum(Option<&'a Array>),
}

impl Window {
    /// Works in the dtype of `fill`, which lies beyond a constant boundary, and converts the
    /// results to `dtype`.
    pub fn fold(&self, image: &Array, fold: Fold, fill: Scalar, dtype: DType) -> Result<Array> {
        self.on_long_rows(image, |window, image| window.fold_rows(image, fold, fill, dtype))
    }

    fn fold_rows(&self, image: &Array, fold: Fold, fill: Scalar, dtype: DType) -> Result<Array> {
        let work = fill.dtype();
        let (merge, weigh, weights): (&Ufunc, &Ufunc, _) = match fold {
            Fold::Products(weights) | Fold::PairedProducts { weights, .. } => {
                (&ops::ADD, &ops::MULTIPLY, Some(weights))
            }
            Fold::Mean => (&ops::ADD, &ops::MULTIPLY, None),
            Fold::Minimum(heights) => (&ops::FMIN, &ops::ADD, heights),
            Fold::Maximum(heights) => (&ops::FMAX, &ops::ADD, heights),
        };
        self.check(fold, weights, work)?;
        if dtype.is_complex() {
            bail!(Type, "Complex output type not supported");
        }
        let is_mean = matches!(fold, Fold::Mean);
        // Blocks add one tap after another, which float32 is too coarse for.
        let is_in_blocks =
            weights.is_none() && self.is_long_column(image) && (!is_mean || work == DType::Float64);
        let (levels, taps) = match weights {
            None if is_in_blocks => (1, vec![(1, 0)]),
            Some(_) => (0, self.taps.iter().map(|&tap| (0, tap)).collect()),
            None => self.cheapest_cover(!is_mean),
        };
        let cost = taps.len() + PLANE_COST * levels;
        let tiling = self
            .tiling(image, Needs { dtype: work, planes: levels + 1, extra: 0, batch: 4, cost })?;

        let is_sum = std::ptr::eq(merge, &*ops::ADD);
        let defines = [
            Define::Vectorized("merged", binary_loop(merge, work)?, tiling.lanes),
            Define::Vectorized("weighted", binary_loop(weigh, work)?, tiling.lanes),
            Define::Text("FILL", "fill"),
            Define::Flag("IS_WEIGHTED", weights.is_some()),
            Define::Flag("MAY_PAIR", is_sum && !is_mean && work.is_plain_float()),
            Define::Flag("IS_MEAN", is_mean),
            Define::Flag("IS_WHOLE", work == DType::Float32 && !dtype.is_inexact()),
        ];
        let count = self.taps.len() as isize;
        let settings = match fold {
            Fold::PairedProducts { is_odd, .. } => [count - 1, if is_odd { -1 } else { 1 }, 0],
            _ if is_in_blocks => [-1, tiling.distance(1) as isize, count],
            _ => [levels as isize, tiling.distance(1) as isize, count],
        };
        let distance = |(level, tap)| level * tiling.plane() + tiling.distance(tap);
        let filter = Filter {
            template: &FOLD,
            defines: &defines,
            enter: conversion(image.dtype(), work),
            leave: conversion(work, dtype),
            fill,
            weights,
            taps: taps.into_iter().map(distance).collect(),
            settings,
        };
        self.run(image, &tiling, filter)
    }

    fn check(&self, fold: Fold, weights: Option<&Array>, work: DType) -> Result<()> {
        if weights.is_some_and(|each| (each.size(), each.dtype()) != (self.taps.len(), work)) {
            bail!(Value, "there must be one {work} weight for each tap");
        }
        let is_paired = matches!(fold, Fold::PairedProducts { .. });
        if (is_paired || matches!(fold, Fold::Mean)) && !work.is_plain_float() {
            bail!(Type, "this filter works in float32 or float64, not {work}");
        }
        if is_paired && 2 * self.taps[0] + 1 != self.size() {
            bail!(Value, "the first of paired taps must be the window's centre");
        }
        Ok(())
    }

    /// Whether a CPU has a long line of taps, each in another row of the tile.
    fn is_long_column(&self, image: &Array) -> bool {
        let has_rows = |axis| layout::size(&image.shape()[axis + 1..]) >= SHORTEST_ROW;
        let is_long = self.taps.len() >= 4 * PLANE_COST;
        image.device().is_cpu() && is_long && self.line_axis().is_some_and(has_rows)
    }

    /// The number of planes above the first, and the taps on them, as `(level, position)`, that
    /// stand for the window's own at the least cost.
    fn cheapest_cover(&self, may_overlap: bool) -> (usize, Vec<(usize, usize)>) {
        let row = self.sweeps.iter().map(|sweep| sweep.extent).rfind(|&extent| extent > 1);
        let row = row.unwrap_or(1);
        let mut taps = self.taps.clone();
        taps.sort_unstable();
        let runs: Vec<_> = taps.chunk_by(|&a, &b| a + 1 == b && b % row != 0).collect();
        let cover = |levels| {
            let taps = runs.iter().flat_map(|run| cover(run[0], run.len(), levels, may_overlap));
            (levels, taps.collect::<Vec<_>>())
        };
        // Three planes short of the longest run, one more always saves more taps than it costs.
        let most = runs.iter().map(|run| run.len()).max().unwrap_or(1).ilog(RADIX) as usize;
        let covers = (most.saturating_sub(2)..=most).map(cover);
        covers.min_by_key(|(levels, taps)| taps.len() + PLANE_COST * levels).unwrap_or_default()
    }
}

/// Covers a run of positions with the longest blocks that fit.
fn cover(first: usize, length: usize, levels: usize, may_overlap: bool) -> Vec<(usize, usize)> {
    let (mut taps, mut done) = (vec![], 0);
    while done < length {
        let space = if may_overlap { length } else { length - done };
        let level = levels.min(space.ilog(RADIX) as usize);
        let block = RADIX.pow(level as u32);
        taps.push((level, first + done.min(length - block)));
        done += block;
    }
    taps
}
