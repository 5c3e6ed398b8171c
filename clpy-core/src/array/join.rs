//! Arrays put together from parts, each of which is computed straight into its place.

use super::ufunc::copy_loop;
use super::{Array, Options, Order, normalize_axis};
use crate::device::Device;
use crate::error::bail;
use crate::graph::Effect;
use crate::layout::{self, Access, show};
use crate::ops::OperandType;
use crate::{DType, Result};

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

    /// A larger array that begins with this one, and is undefined elsewhere. Unlike an empty one,
    /// it takes no memory yet.
    pub(super) fn at_start_of(&self, shape: &[usize], dtype: DType) -> Result<Self> {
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
