//! Arrays put together from parts, each of which is computed straight into its place.

use std::sync::LazyLock;

use super::ufunc::copy_loop;
use super::{Array, Options, Order, normalize_axis};
use crate::device::Device;
use crate::error::bail;
use crate::graph::Effect;
use crate::layout::{self, Access, per_axis, show};
use crate::ops::{OperandType, Row, Ufunc};
use crate::{DType, Result};

/// From this many elements of one or two bytes, copying beats working out an 8-byte position each.
const MANY_NARROW: usize = 1 << 16;

/// Moves a position on by one turn where its index is before the start.
static TURN: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("roll", "TTT->T")
        .only(DType::Int64, |[position, index, turn]| position + (turn & (index >> 63)))
        .finish()
});

impl Array {
    /// The parts one after another along an axis, in `options.out` if there is one.
    pub fn concatenate(parts: &[Self], axis: isize, options: Options) -> Result<Self> {
        let Some(first) = parts.first() else { bail!(Value, "at least one array is needed") };
        if first.ndim() == 0 {
            bail!(Value, "0-d arrays have no axis to be joined along");
        }
        let axis = normalize_axis(axis, first.ndim())?;
        let shape = joined_shape(parts, axis)?;
        let out = options.out.first().copied().flatten();
        let dtype = match (out, options.dtype) {
            (Some(_), Some(_)) => bail!(Type, "out and dtype cannot both be given"),
            (Some(out), None) if out.shape != shape => {
                let (given, needed) = (show(&out.shape), show(&shape));
                bail!(Value, "the output has shape {given}, but the result has {needed}")
            }
            (Some(out), None) => out.dtype,
            (None, Some(dtype)) => dtype,
            (None, None) if parts.iter().all(|part| part.dtype == first.dtype) => first.dtype,
            (None, None) => OperandType::promote(
                &parts.iter().map(|part| OperandType::Strong(part.dtype)).collect::<Vec<_>>(),
            ),
        };
        if let Some(part) = parts.iter().find(|part| !part.dtype.can_cast(dtype, options.casting)) {
            bail!(Type, "cannot cast {} to {dtype} by the rule '{}'", part.dtype, options.casting);
        }

        let device = Device::current()?;
        let apart = |part: &Self| match part.device() != device
            || out.is_some_and(|out| out.shares_storage(part))
        {
            true => part.copy_here(Order::C),
            false => Ok(part.clone()),
        };
        let parts = parts.iter().filter(|part| part.size() > 0).map(apart);
        let (mut joined, mut start) = (out.cloned(), 0);
        for part in &parts.collect::<Result<Vec<_>>>()? {
            match &joined {
                Some(joined) => {
                    joined.stretch(axis, start, part.shape[axis]).assign(part.into())?
                }
                None => joined = Some(part.at_start_of(&shape, dtype)?),
            }
            start += part.shape[axis];
        }
        joined.map_or_else(|| Self::empty(&shape, dtype), Ok)
    }

    /// Arrays of one shape, joined along a new axis.
    pub fn stack(parts: &[Self], axis: isize, options: Options) -> Result<Self> {
        let widened = |part: &Self| part.with_axis(normalize_axis(axis, part.ndim() + 1)?);
        Self::concatenate(&parts.iter().map(widened).collect::<Result<Vec<_>>>()?, axis, options)
    }

    /// The elements moved along each of some axes by a shift that is less than its extent. Those
    /// that leave at one end enter at the other.
    pub fn roll(&self, shifts: &[(usize, usize)]) -> Result<Self> {
        let is_valid = |&(axis, shift): &(_, _)| self.shape.get(axis).is_some_and(|&n| shift < n);
        if self.size() > 0 && !shifts.iter().all(is_valid) {
            bail!(Value, "the shifts {shifts:?} do not fit shape {}", show(&self.shape));
        }
        let mut shifts = shifts.iter().copied().filter(|&(_, shift)| shift > 0);
        if self.size() == 0 || shifts.clone().next().is_none() {
            return self.copy(Order::C);
        }
        if self.dtype.size() <= 2 && self.size() > MANY_NARROW {
            return shifts.try_fold(self.clone(), |all, (axis, shift)| {
                let split = all.shape[axis] - shift;
                let parts = [all.stretch(axis, split, shift), all.stretch(axis, 0, split)];
                Self::concatenate(&parts, axis as isize, Options::default())
            });
        }
        let back: isize = shifts.clone().map(|(k, shift)| shift as isize * self.strides[k]).sum();
        let straight = Self::ramp(&self.shape, self.offset - back, &self.strides)?;
        self.gather(&shifts.try_fold(straight, |positions, (axis, shift)| {
            let along = per_axis(self.ndim(), |k| isize::from(k == axis));
            let index = Self::ramp(&self.shape, -(shift as isize), &along)?;
            let turn = self.shape[axis] as isize * self.strides[axis];
            TURN.apply(&[(&positions).into(), (&index).into(), turn.into()])
        })?)
    }

    /// A view of `count` slices along an axis.
    fn stretch(&self, axis: usize, start: usize, count: usize) -> Self {
        let mut view = self.clone();
        view.offset += start as isize * self.strides[axis];
        view.shape[axis] = count;
        view
    }

    /// A larger array that begins with this one, and is undefined elsewhere. Unlike an empty one,
    /// it takes no memory yet.
    fn at_start_of(&self, shape: &[usize], dtype: DType) -> Result<Self> {
        let size = layout::checked_size(shape, dtype.size())?;
        let mut recorder = self.device().recorder(copy_loop(dtype), dtype, &self.shape)?;
        self.add_to(&mut recorder);
        if size > self.size() {
            let region = Access::new(&self.shape, 0, &layout::dense_strides(shape));
            recorder.work.effect = Effect::Begin { region };
        }
        Ok(Self::dense(recorder.create(size * dtype.size())?, dtype, shape))
    }
}

fn joined_shape(parts: &[Array], axis: usize) -> Result<layout::Shape> {
    let mut shape = layout::copied(&parts[0].shape);
    for part in &parts[1..] {
        let fits = |k: usize| k == axis || part.shape[k] == shape[k];
        if part.ndim() != shape.len() || !(0..shape.len()).all(fits) {
            let (first, other) = (show(&parts[0].shape), show(&part.shape));
            bail!(Value, "shapes {first} and {other} cannot be joined along axis {axis}");
        }
        shape[axis] = shape[axis].saturating_add(part.shape[axis]);
    }
    Ok(shape)
}
