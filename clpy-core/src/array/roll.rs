//! Rolls. One is a gather, so it fuses with what reads it, and a roll of a roll is one gather too.

use std::sync::{Arc, LazyLock, Weak};

use super::Array;
use crate::error::bail;
use crate::graph::Storage;
use crate::layout::{self, Shape, Strides, per_axis, show};
use crate::ops::{Row, Ufunc};
use crate::{DType, Result};

/// From this many elements of one or two bytes, a CPU copies them sooner than it works out an
/// 8-byte position for each.
const MANY_NARROW: usize = 1 << 16;

/// Moves a position on by one turn where its index is before the start.
static TURN: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("roll", "TTT->T")
        .only(DType::Int64, |[position, index, turn]| position + (turn & (index >> 63)))
        .finish()
});

/// How a result was made. It holds while neither that nor the source has been written.
#[derive(Clone)]
struct Rolled {
    source: Weak<Storage>,
    version: u64,
    layout: (DType, isize, Shape, Strides),
    shifts: Shape,
}

impl Array {
    /// The elements moved along each axis by its shift. Those that leave at one end enter at the
    /// other.
    pub fn roll(&self, shifts: &[isize]) -> Result<Self> {
        if shifts.len() != self.ndim() {
            bail!(Value, "shape {} needs a shift for each axis", show(&self.shape));
        }
        let within = |axis: usize, shift: isize| shift.rem_euclid(self.shape[axis].max(1) as isize);
        let shifts = per_axis(self.ndim(), |axis| within(axis, shifts[axis]) as usize);
        if let Some((source, earlier)) = self.unrolled_source()? {
            let both = |axis: usize| (shifts[axis] + earlier.shifts[axis]) % self.shape[axis];
            let result = source.roll_noting(per_axis(self.ndim(), both))?;
            // This comes last, since another thread may write the source at any time.
            if source.storage.version()? == Some(earlier.version) {
                return Ok(result);
            }
        }
        self.roll_noting(shifts)
    }

    /// The array that this one is all of a roll of, if that still exists.
    fn unrolled_source(&self) -> Result<Option<(Self, Rolled)>> {
        let is_whole = self.is_c_contiguous() && self.size() > 0;
        let known = if is_whole { self.storage.recall::<Rolled>(self.byte_range())? } else { None };
        Ok(known.and_then(|rolled| {
            let (dtype, offset, shape, strides) = rolled.layout.clone();
            let source = Self { storage: rolled.source.upgrade()?, dtype, offset, shape, strides };
            ((dtype, &source.shape) == (self.dtype, &self.shape)).then_some((source, rolled))
        }))
    }

    fn roll_noting(&self, shifts: Shape) -> Result<Self> {
        let version = self.storage.version()?;
        let is_narrow = self.dtype.size() <= 2 && self.size() > MANY_NARROW;
        let result = if self.size() == 0 || shifts.iter().all(|&shift| shift == 0) {
            self.copy(Default::default())?
        } else if is_narrow && self.ndim() <= 4 && self.device().is_cpu() {
            self.roll_in_pieces(&shifts)?
        } else {
            self.gather(&self.rolled_positions(&shifts)?)?
        };
        // An array of one axis is seldom rolled twice.
        if let Some(version) = version.filter(|_| self.ndim() > 1) {
            let layout = (self.dtype, self.offset, self.shape.clone(), self.strides.clone());
            let source = Arc::downgrade(&self.storage);
            result.remembered(|| Ok(Rolled { source, version, layout, shifts }))?;
        }
        Ok(result)
    }

    fn rolled_positions(&self, shifts: &[usize]) -> Result<Self> {
        let back: isize = shifts.iter().zip(&self.strides).map(|(&n, s)| n as isize * s).sum();
        let mut positions = Self::ramp(&self.shape, self.offset - back, &self.strides)?;
        for (axis, &shift) in shifts.iter().enumerate().filter(|each| *each.1 > 0) {
            let along = per_axis(self.ndim(), |k| isize::from(k == axis));
            let index = Self::ramp(&self.shape, -(shift as isize), &along)?;
            let turn = self.shape[axis] as isize * self.strides[axis];
            positions = TURN.apply(&[(&positions).into(), (&index).into(), turn.into()])?;
        }
        Ok(positions)
    }

    /// Copies the blocks on either side of each seam.
    fn roll_in_pieces(&self, shifts: &[usize]) -> Result<Self> {
        let steps = layout::dense_strides(&self.shape);
        let mut pieces = vec![(self.clone(), 0)];
        for (axis, &shift) in shifts.iter().enumerate().filter(|each| *each.1 > 0) {
            let split = self.shape[axis] - shift;
            let halves = |(piece, place): &(Self, isize)| {
                let later = place + shift as isize * steps[axis];
                [
                    (piece.stretch(axis, split, shift), *place),
                    (piece.stretch(axis, 0, split), later),
                ]
            };
            pieces = pieces.iter().flat_map(halves).collect();
        }
        let result = pieces[0].0.at_start_of(&self.shape, self.dtype)?;
        for (piece, place) in &pieces[1..] {
            result.as_strided(*place, &piece.shape, &steps)?.assign(piece.into())?;
        }
        Ok(result)
    }
}
