//! Turns fused work into launches.
//!
//! A [`Job`] is an [`Expression`] with the sizes and values of one run. [`Routes`] sends it to
//! the interpreter, to a kernel generated for it, or to one that it shares with its neighbours.

mod arguments;
mod elementwise;
pub(crate) mod emit;
mod expression;
mod frame;
mod interpreter;
mod kernel;
mod launch;
mod loops;
mod nest;
mod reduction;
mod routes;
mod sequence;
mod slabs;
mod tiling;
pub(crate) mod width;

pub use expression::{Expression, Fold, Step, StepId, Store};
pub use launch::{Chain, Fixed, Launch, Route, Stall, Turn};
pub use routes::{Context, Link, Routes};
pub use sequence::{SEQUENCE_BUFFERS, Stage, close_tape, tape_length};
pub use slabs::{Footprint, Slabs, Touch};

use crate::layout::{Access, Axes, Shape};

/// The most buffers that one kernel takes.
pub const MAX_BUFFERS: usize = 32;

/// The words that a schedule may need for itself.
pub const MAX_SETTINGS: usize = 8;

/// A vector load may read this many bytes past the end of an array.
pub const BUFFER_PADDING: usize = 256;

/// The numbers that a kernel takes: its schedule's settings, then extents, accesses and scalars.
type Words = Vec<u64>;

#[derive(Clone, Debug, Default)]
pub struct Job {
    pub expression: Expression,
    /// It is not empty.
    pub shape: Shape,
    pub reduced: Axes,
    pub accesses: Vec<Access>,
    pub scalars: Vec<u64>,
}

impl Job {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        let Expression { steps, stores, folds } = &mut self.expression;
        steps.clear();
        stores.clear();
        folds.clear();
        self.accesses.clear();
        self.scalars.clear();
    }

    /// Moves elements of this size from one buffer to another.
    pub fn copy(item_size: usize, shape: Shape, from: Access, to: Access) -> Self {
        Self {
            expression: Expression::copy(item_size),
            shape,
            accesses: vec![from, to],
            ..Self::default()
        }
    }

    /// This elementwise job on all of its shape but a region, as a few smaller jobs.
    pub fn around(&self, shape: &[usize], region: &Access) -> Option<Vec<Self>> {
        let piece = |(shape, piece): (Shape, Access)| {
            let accesses =
                self.accesses.iter().map(|access| piece.through(&shape, &self.shape, access));
            Some(Self { accesses: accesses.collect::<Option<_>>()?, shape, ..self.clone() })
        };
        region.complement(shape, crate::layout::size(&self.shape))?.into_iter().map(piece).collect()
    }

    /// Folds the partial results that a launch of this job left.
    pub fn second_pass(&self, splits: usize, outputs: usize) -> Self {
        let shape = Shape::from_slice(&[splits, outputs]);
        let mut accesses = vec![Access::dense(&shape); self.expression.states().count()];
        accesses.push(Access::dense(&[1, outputs]));
        Self {
            expression: self.expression.second_pass(),
            shape,
            reduced: Axes(1),
            accesses,
            scalars: vec![],
        }
    }
}
