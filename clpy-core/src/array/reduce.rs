//! Reductions.

use super::{Array, Input, Options, normalize_axis};
use crate::device::Device;
use crate::error::bail;
use crate::graph::Effect;
use crate::layout::{self, Axes};
use crate::ops::{self, Loop, OperandType, Ufunc};
use crate::{DType, Kind, Result};

/// Coordinates and colour channels.
const LONGEST_UNROLLED: usize = 4;

/// Which axes to reduce, and what to give back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reduction<'a> {
    /// `None` for all.
    pub axes: Option<&'a [isize]>,
    pub keepdims: bool,
    pub dtype: Option<DType>,
}

impl Reduction<'_> {
    /// The axes, checked against `array`.
    pub fn axes_of(&self, array: &Array) -> Result<Axes> {
        let Some(axes) = self.axes else { return Ok(Axes::all(array.ndim())) };
        // NumPy lets a 0-d array be reduced along axis 0 or -1.
        if array.ndim() == 0 && matches!(axes, [0 | -1]) {
            return Ok(Axes(0));
        }
        axes.iter().try_fold(Axes(0), |set, &axis| match normalize_axis(axis, array.ndim())? {
            axis if set.contains(axis) => bail!(Value, "duplicate value in 'axis'"),
            axis => Ok(Axes(set.0 | 1 << axis)),
        })
    }

    /// The number of elements that go into each result.
    fn count(&self, array: &Array) -> Result<usize> {
        Ok(layout::size(&Axes(!self.axes_of(array)?.0).collapse(&array.shape)))
    }
}

impl Loop {
    /// Folds `states`, which have one shape, and gives part `output` of the result as `dtype`.
    pub fn fold(
        &'static self,
        states: &[&Array],
        output: usize,
        dtype: DType,
        how: Reduction,
    ) -> Result<Array> {
        let (device, first) = (Device::current()?, states[0]);
        states.iter().try_for_each(|state| state.check_on(device))?;
        let axes = how.axes_of(first)?;
        let mut kept = (0..first.ndim()).filter(|&axis| !axes.contains(axis));
        let shape = match how.keepdims {
            true => axes.collapse(&first.shape),
            false => layout::per_axis(kept.clone().count(), |_| {
                kept.next().map_or(1, |axis| first.shape[axis])
            }),
        };
        if first.size() == 0 {
            return Array::full(&shape, self.identity[output].astype(dtype));
        }
        let mut recorder = device.recorder(self, dtype, &first.shape)?;
        states.iter().for_each(|state| state.add_to(&mut recorder));
        (recorder.work.output, recorder.work.effect) = (output as u8, Effect::Reduce { axes });
        Ok(Array::dense(recorder.create(layout::size(&shape) * dtype.size())?, dtype, &shape))
    }
}

impl Array {
    /// Folds with a ufunc that has an identity, and whose order of operands does not matter.
    pub fn reduce(&self, ufunc: &'static Ufunc, how: Reduction) -> Result<Self> {
        let is = |other: &Ufunc| std::ptr::eq(ufunc, other);
        let accumulates = is(&ops::ADD) || is(&ops::MULTIPLY);
        let dtype = how.dtype.unwrap_or(match self.dtype.kind() {
            Kind::Bool | Kind::Signed if accumulates => DType::Int64,
            Kind::Unsigned if accumulates => DType::UInt64,
            _ => ufunc.resolve(&[OperandType::Strong(self.dtype); 2], None)?.outputs[0],
        });
        let state = if accumulates { dtype.accumulator() } else { dtype };
        let op = ufunc.resolve(&[OperandType::Strong(state); 2], None)?;
        if op.identity.is_empty() || op.inputs[0] != op.outputs[0] {
            bail!(Unsupported, "{} cannot be used to reduce {dtype}", ufunc.name);
        }
        if [&ops::MAXIMUM, &ops::MINIMUM, &ops::FMAX, &ops::FMIN]
            .into_iter()
            .any(|extreme| is(extreme))
        {
            self.check_not_empty(how, ufunc.name)?;
        }
        if how.axes_of(self)? == Axes(1)
            && let Some(all) = self.among_filler(op.identity[0])?
        {
            return op.fold(&[&all], 0, dtype, how);
        }
        match self.short_axis(how)? {
            Some(axis) => self.unrolled(op, axis, dtype, how),
            None => op.fold(&[self], 0, dtype, how),
        }
    }

    /// The axis, if the reduction is along just one, and that has a few elements.
    fn short_axis(&self, how: Reduction) -> Result<Option<usize>> {
        let Axes(axes) = how.axes_of(self)?;
        let axis = axes.is_power_of_two().then(|| axes.trailing_zeros() as usize);
        Ok(axis.filter(|&axis| (2..=LONGEST_UNROLLED).contains(&self.shape[axis])))
    }

    /// Combines the slices along an axis. Unlike a fold, that fuses with what follows.
    fn unrolled(
        &self,
        op: &'static Loop,
        axis: usize,
        dtype: DType,
        how: Reduction,
    ) -> Result<Self> {
        let slice = |index: usize| {
            let mut slice = self.stretch(axis, index, 1);
            if !how.keepdims {
                slice.shape.remove(axis);
                slice.strides.remove(axis);
            }
            slice
        };
        let add = |total, index| op.map(&[Input::Array(&total), Input::Array(&slice(index))]);
        let total = (1..self.shape[axis]).try_fold(slice(0), add)?;
        if total.dtype == dtype { Ok(total) } else { total.astype(dtype, Default::default()) }
    }

    fn check_not_empty(&self, how: Reduction, name: &str) -> Result<()> {
        if how.count(self)? == 0 {
            bail!(Value, "zero-size array to reduction operation {name} which has no identity");
        }
        Ok(())
    }

    pub fn sum(&self, how: Reduction) -> Result<Self> {
        self.reduce(&ops::ADD, how)
    }

    /// The position, counted through the reduced axes in C order, of the first value that
    /// [`ops::ARGMAX`] or [`ops::ARGMIN`] prefers.
    pub fn position_of(&self, best: &'static Ufunc, how: Reduction) -> Result<Self> {
        self.check_not_empty(how, best.name)?;
        let run = Axes(!how.axes_of(self)?.0).collapse(&self.shape);
        let positions =
            Self::ramp(&run, 0, &layout::dense_strides(&run))?.broadcast_to(&self.shape)?;
        let pair = [OperandType::Strong(self.dtype), OperandType::Strong(DType::Int64)];
        best.resolve(&[pair, pair].concat(), None)?.fold(
            &[self, &positions],
            1,
            how.dtype.unwrap_or(DType::Int64),
            how,
        )
    }

    pub fn mean(&self, how: Reduction) -> Result<Self> {
        let dtype =
            how.dtype.unwrap_or(if self.dtype.is_inexact() { self.dtype } else { DType::Float64 });
        self.sum_over(how.count(self)? as f64, Reduction { dtype: Some(dtype), ..how })
    }

    /// The sum divided by `divisor`, rounded to the dtype only at the end.
    fn sum_over(&self, divisor: f64, how: Reduction) -> Result<Self> {
        let sum = self.sum(Reduction { dtype: how.dtype.map(DType::accumulator), ..how })?;
        let quotient = ops::TRUE_DIVIDE.apply(&[Input::Array(&sum), divisor.into()])?;
        match how.dtype {
            Some(dtype) if dtype != quotient.dtype => quotient.astype(dtype, Default::default()),
            _ => Ok(quotient),
        }
    }

    /// In two passes, which is exact enough even when the mean dwarfs the spread.
    pub fn variance(&self, ddof: f64, how: Reduction) -> Result<Self> {
        let natural = if self.dtype.is_inexact() { self.dtype } else { DType::Float64 };
        let dtype = how.dtype.unwrap_or(natural.real());
        let working = match (dtype.is_inexact(), self.dtype.is_complex()) {
            (true, false) => dtype.accumulator(),
            (true, true) => dtype.promote(DType::Complex64),
            (false, _) => natural.accumulator(),
        };
        let mean = self.mean(Reduction { keepdims: true, dtype: Some(working), ..how })?;
        let options = Options { dtype: Some(working), ..Options::default() };
        let deviation = ops::SUBTRACT.call(&[self.into(), (&mean).into()], options)?.swap_remove(0);
        let square = ops::SQUARED_MAGNITUDE.apply(&[(&deviation).into()])?;
        let divisor = (how.count(self)? as f64 - ddof).max(0.0);
        let sum_dtype = if dtype.is_inexact() { dtype } else { working.real() };
        let variance = square.sum_over(divisor, Reduction { dtype: Some(sum_dtype), ..how })?;
        if sum_dtype == dtype { Ok(variance) } else { variance.astype(dtype, Default::default()) }
    }
}
