//! Complex transforms whose length has only small prime factors.
//!
//! A line too long for a tile is seen as a matrix. One stage transforms its columns, turns them by
//! roots of unity and stores them as rows. What remains is a shorter transform of the new columns.

use super::stage::{Ends, Machine, Stage};
use super::{length, prime_factors};
use crate::{Array, Order, Result};

/// Above this, a pass's quadratic cost exceeds that of a convolution.
const LARGEST_RADIX: usize = 127;

/// A line this short is not worth two launches, even if most lanes stay empty.
const SHORT_LINE: usize = 512;

pub struct Staged {
    pub stages: Vec<Stage>,
}

impl Staged {
    pub fn can_transform(machine: &Machine, points: usize) -> bool {
        let largest = LARGEST_RADIX.min(machine.longest_stage(true));
        prime_factors(points).iter().all(|&prime| prime <= largest)
    }

    /// The points of each stage.
    pub fn divide(machine: &Machine, points: usize, lines: usize, is_strided: bool) -> Vec<usize> {
        let fills_lanes = 2 * lines > machine.lanes || points <= SHORT_LINE;
        if fills_lanes && points <= machine.longest_stage(is_strided) {
            return vec![points];
        }
        let longest = machine.longest_stage(true);
        let count = (points as f64).log(longest as f64).ceil().max(2.0);
        let even_share = (points as f64).powf(count.recip());
        let distance = |&divisor: &usize| (divisor as f64 / even_share).ln().abs();
        let first = (2..=longest.min(points))
            .filter(|&divisor| points.is_multiple_of(divisor))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(points);
        [vec![first], Self::divide(machine, points / first, lines * first, true)].concat()
    }

    pub fn new(machine: &Machine, division: &[usize]) -> Result<Self> {
        let stage = |index: usize| {
            Stage::new(machine, division[index], division[index + 1..].iter().product(), false)
        };
        Ok(Self { stages: (0..division.len()).map(stage).collect::<Result<_>>()? })
    }

    /// Transforms along the last axis. `target` is `source` itself, or apart from it.
    pub fn run(&self, machine: &Machine, source: &Array, target: &Array, ends: Ends) -> Result<()> {
        let (mut source, mut target, mut ends) = (source.clone(), target.clone(), ends);
        for (index, stage) in self.stages.iter().enumerate() {
            if stage.rest == 1 {
                return stage.launch(machine, &source, &target, ends);
            }
            // Only the last stage can work in place.
            let is_direct = index + 2 == self.stages.len() && !source.shares_storage(&target);
            let between = if is_direct { target.clone() } else { empty_like(&target)? };
            let early = Ends { conjugates_target: false, scale: 1.0, ..ends };
            let rows = folded(&between, stage.points, false)?;
            stage.launch(machine, &folded(&source, stage.rest, true)?, &rows, early)?;
            source = folded(&between, stage.points, true)?;
            target = folded(&target, stage.points, true)?;
            ends.conjugates_source = false;
        }
        Ok(())
    }
}

/// The last axis as a matrix with rows of `columns`, or as the transpose of that.
fn folded(array: &Array, columns: usize, is_transposed: bool) -> Result<Array> {
    let last = array.ndim() - 1;
    let step = array.strides()[last];
    let mut axes = [(length(array) / columns, step * columns as isize), (columns, step)];
    if is_transposed {
        axes.reverse();
    }
    let shape = [&array.shape()[..last], &axes.map(|axis| axis.0)].concat();
    let strides = [&array.strides()[..last], &axes.map(|axis| axis.1)].concat();
    array.as_strided(array.offset(), &shape, &strides)
}

/// A new array whose axes lie in memory in the same order.
fn empty_like(array: &Array) -> Result<Array> {
    let (mut strides, mut size) = (vec![0; array.ndim()], 1);
    for &axis in array.memory_order(Order::Keep).iter().rev() {
        strides[axis] = size as isize;
        size *= array.shape()[axis];
    }
    Array::empty(&[size], array.dtype())?.as_strided(0, array.shape(), &strides)
}
