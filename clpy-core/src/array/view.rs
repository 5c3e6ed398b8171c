//! Views: other ways to look at the same memory.

use smallvec::smallvec;

use super::Array;
use crate::error::bail;
use crate::layout::{self, MAX_RANK, Shape, Strides, per_axis, show};
use crate::{DType, Error, Result};

/// One item of a basic index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subscript {
    At(isize),
    /// As in Python, so the ends may be negative or out of range.
    Slice {
        start: Option<isize>,
        stop: Option<isize>,
        step: isize,
    },
    NewAxis,
    Ellipsis,
}

/// The order of elements in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    C,
    F,
    /// F for an array that is only F-contiguous, and otherwise C.
    Any,
    /// As near to the array's own as a dense layout can be.
    Keep,
}

#[inline]
pub fn normalize_axis(axis: isize, ndim: usize) -> Result<usize> {
    let from_start = if axis < 0 { axis.saturating_add(ndim as isize) } else { axis };
    if (from_start as usize) < ndim {
        Ok(from_start as usize)
    } else {
        Err(Error::Axis { axis, ndim })
    }
}

/// The first index and the count of a slice.
fn slice_range(
    start: Option<isize>,
    stop: Option<isize>,
    step: isize,
    extent: isize,
) -> (isize, usize) {
    let (first, last) = if step > 0 { (0, extent) } else { (-1, extent - 1) };
    let clamp = |index: isize| {
        if index < 0 { index.saturating_add(extent) } else { index }.clamp(first, last)
    };
    let (from, to) = if step > 0 { (first, last) } else { (last, first) };
    let (start, stop) = (start.map_or(from, clamp), stop.map_or(to, clamp));
    let span = ((stop - start) * step.signum()).max(0) as usize;
    (start, if step == 1 { span } else { span.div_ceil(step.unsigned_abs()) })
}

impl Array {
    #[inline]
    pub(super) fn with_layout(&self, offset: isize, shape: Shape, strides: Strides) -> Self {
        Self { storage: self.storage.clone(), dtype: self.dtype, offset, shape, strides }
    }

    /// A view with any layout, in elements, that stays within the storage.
    pub fn as_strided(&self, offset: isize, shape: &[usize], strides: &[isize]) -> Result<Self> {
        if shape.len() != strides.len() {
            bail!(
                Value,
                "{} strides were given for a shape of {} dimensions",
                strides.len(),
                shape.len()
            );
        }
        let is_empty = layout::checked_size(shape, self.dtype.size())? == 0;
        let reaches =
            shape.iter().zip(strides).map(|(&n, &stride)| (n as i128 - 1) * stride as i128);
        let (low, high) = reaches.fold((offset as i128, offset as i128), |(l, h), r| {
            (l.saturating_add(r.min(0)), h.saturating_add(r.max(0)))
        });
        if !is_empty && (low < 0 || high >= (self.storage.bytes / self.dtype.size()) as i128) {
            bail!(
                Value,
                "shape {} with these strides reaches outside the array's memory",
                show(shape)
            );
        }
        Ok(self.with_layout(offset, shape.into(), strides.into()))
    }

    pub fn index(&self, subscripts: &[Subscript]) -> Result<Self> {
        let count =
            |wanted: fn(&Subscript) -> bool| subscripts.iter().filter(|&s| wanted(s)).count();
        let indexed = count(|s| matches!(s, Subscript::At(_) | Subscript::Slice { .. }));
        if count(|s| *s == Subscript::Ellipsis) > 1 {
            bail!(Index, "an index can only have a single ellipsis ('...')");
        }
        let Some(skipped) = self.ndim().checked_sub(indexed) else {
            bail!(
                Index,
                "too many indices for array: array is {}-dimensional, but {indexed} were indexed",
                self.ndim()
            );
        };

        let (mut offset, mut axis) = (self.offset, 0);
        let (mut shape, mut strides) = (Shape::new(), Strides::new());
        for &subscript in subscripts {
            match subscript {
                Subscript::At(index) => {
                    let extent = self.shape[axis];
                    let Ok(position) = normalize_axis(index, extent) else {
                        bail!(
                            Index,
                            "index {index} is out of bounds for axis {axis} with size {extent}"
                        );
                    };
                    offset += position as isize * self.strides[axis];
                    axis += 1;
                }
                Subscript::Slice { step: 0, .. } => bail!(Value, "slice step cannot be zero"),
                Subscript::Slice { start, stop, step } => {
                    let (first, count) = slice_range(start, stop, step, self.shape[axis] as isize);
                    offset += if count > 0 { first * self.strides[axis] } else { 0 };
                    shape.push(count);
                    // A step can overflow only where at most one element is left.
                    strides.push(
                        self.strides[axis]
                            .checked_mul(step)
                            .filter(|s| s.unsigned_abs() < 1 << 56)
                            .unwrap_or(0),
                    );
                    axis += 1;
                }
                Subscript::NewAxis => {
                    shape.push(1);
                    strides.push(0);
                }
                Subscript::Ellipsis => {
                    shape.extend_from_slice(&self.shape[axis..axis + skipped]);
                    strides.extend_from_slice(&self.strides[axis..axis + skipped]);
                    axis += skipped;
                }
            }
        }
        for axis in axis..self.ndim() {
            shape.push(self.shape[axis]);
            strides.push(self.strides[axis]);
        }
        if shape.len() > MAX_RANK {
            bail!(Index, "an array has at most {MAX_RANK} dimensions, not {}", shape.len());
        }
        Ok(self.with_layout(offset, shape, strides))
    }

    pub fn transpose(&self, axes: &[isize]) -> Result<Self> {
        if axes.len() != self.ndim() {
            bail!(Value, "axes {} don't match an array of {} dimensions", show(axes), self.ndim());
        }
        let order = axes
            .iter()
            .map(|&axis| normalize_axis(axis, self.ndim()))
            .collect::<Result<Shape>>()?;
        if (1..order.len()).any(|k| order[..k].contains(&order[k])) {
            bail!(Value, "repeated axis in transpose: {}", show(axes));
        }
        Ok(self.permuted(&order))
    }

    pub fn reversed_axes(&self) -> Self {
        self.permuted(&per_axis(self.ndim(), |axis| self.ndim() - 1 - axis))
    }

    pub(super) fn permuted(&self, order: &[usize]) -> Self {
        let shape = per_axis(order.len(), |axis| self.shape[order[axis]]);
        self.with_layout(
            self.offset,
            shape,
            per_axis(order.len(), |axis| self.strides[order[axis]]),
        )
    }

    /// Undoes [`Self::permuted`].
    pub(super) fn unpermuted(&self, order: &[usize]) -> Self {
        let mut inverse: Shape = smallvec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &axis)| inverse[axis] = position);
        self.permuted(&inverse)
    }

    /// The axes from the outermost in memory to the innermost, for a copy in `order`.
    pub fn memory_order(&self, order: Order) -> Shape {
        let mut axes = per_axis(self.ndim(), |axis| axis);
        match order {
            Order::C => {}
            Order::Any | Order::Keep if self.is_c_contiguous() => {}
            Order::F => axes.reverse(),
            _ if self.is_f_contiguous() => axes.reverse(),
            Order::Any => {}
            Order::Keep => {
                axes.sort_by_key(|&axis| std::cmp::Reverse(self.strides[axis].unsigned_abs()))
            }
        }
        axes
    }

    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        layout::checked_size(shape, self.dtype.size())?;
        let mut joint: Shape = shape.into();
        if !layout::broadcast_into(&mut joint, &self.shape) || joint[..] != *shape {
            bail!(
                Value,
                "could not broadcast an array from shape {} to shape {}",
                show(&self.shape),
                show(shape)
            );
        }
        let added = shape.len() - self.ndim();
        let stride = |axis: usize| match axis.checked_sub(added) {
            Some(own) if self.shape[own] == shape[axis] => self.strides[own],
            _ => 0,
        };
        Ok(self.with_layout(self.offset, joint, (0..shape.len()).map(stride).collect()))
    }

    /// `shape` with its one negative extent, if any, worked out.
    pub fn resolve_shape(&self, shape: &[isize]) -> Result<Shape> {
        if shape.iter().filter(|&&extent| extent < 0).count() > 1 {
            bail!(Value, "can only specify one unknown dimension");
        }
        let mut resolved: Shape =
            shape.iter().map(|&extent| usize::try_from(extent).unwrap_or(1)).collect();
        let known = layout::checked_size(&resolved, 1)?;
        let unknown = shape.iter().position(|&extent| extent < 0);
        if let (Some(axis), 1..) = (unknown, known) {
            resolved[axis] = self.size() / known;
        }
        if layout::size(&resolved) != self.size() || (unknown.is_some() && known == 0) {
            bail!(Value, "cannot reshape array of size {} into shape {}", self.size(), show(shape));
        }
        Ok(resolved)
    }

    /// The same elements, in C order, under a shape of the same size, if strides can show that.
    pub fn reshaped_view(&self, shape: &[usize]) -> Option<Self> {
        if shape == &self.shape[..] {
            return Some(self.clone());
        }
        if self.is_c_contiguous() {
            return Some(Self {
                offset: self.offset,
                ..Self::dense(self.storage.clone(), self.dtype, shape)
            });
        }
        let mut runs = layout::runs(&self.shape, &self.strides);
        let mut strides: Strides = smallvec![0; shape.len()];
        let (mut left, mut stride) = (1, 1);
        for (axis, &extent) in shape.iter().enumerate().rev() {
            if left == 1
                && let Some(run) = runs.pop()
            {
                (left, stride) = run;
            }
            if !left.is_multiple_of(extent) {
                return None;
            }
            strides[axis] = stride;
            (left, stride) = (left / extent, stride * extent as isize);
        }
        Some(self.with_layout(self.offset, shape.into(), strides))
    }

    /// A view where possible, and otherwise a copy.
    pub fn reshape(&self, shape: &[isize]) -> Result<Self> {
        self.shaped(&self.resolve_shape(shape)?)
    }

    /// The elements in C order, under a shape of the same size.
    pub(crate) fn shaped(&self, shape: &[usize]) -> Result<Self> {
        if layout::checked_size(shape, 1)? != self.size() {
            bail!(Value, "cannot reshape array of size {} into shape {}", self.size(), show(shape));
        }
        match self.reshaped_view(shape) {
            Some(view) => Ok(view),
            None => Ok(Self::dense(self.copy(Order::C)?.storage, self.dtype, shape)),
        }
    }

    /// A view of `count` slices along an axis.
    pub(super) fn stretch(&self, axis: usize, start: usize, count: usize) -> Self {
        let mut view = self.clone();
        view.offset += start as isize * self.strides[axis];
        view.shape[axis] = count;
        view
    }

    /// A view with a new axis of one element.
    pub(crate) fn with_axis(&self, new: usize) -> Result<Self> {
        let old = |axis: usize| (axis != new).then(|| axis - usize::from(axis > new));
        let shape = per_axis(self.ndim() + 1, |axis| old(axis).map_or(1, |own| self.shape[own]));
        let strides = per_axis(shape.len(), |axis| old(axis).map_or(0, |own| self.strides[own]));
        layout::checked_size(&shape, 1)?;
        Ok(self.with_layout(self.offset, shape, strides))
    }

    /// The same bytes as another dtype. If its size differs, the last axis grows or shrinks.
    pub fn view_as(&self, dtype: DType) -> Result<Self> {
        let (old, new) = (self.dtype.size() as isize, dtype.size() as isize);
        let mut view = Self { dtype, ..self.clone() };
        if old == new {
            return Ok(view);
        }
        let (Some(extent), Some(stride)) = (view.shape.last_mut(), view.strides.last_mut()) else {
            bail!(
                Value,
                "changing the dtype of a 0d array is only supported if the itemsize is unchanged"
            );
        };
        if *stride != 1 && *extent != 1 && self.size() != 0 {
            bail!(
                Value,
                "to change to a dtype of a different size, the last axis must be contiguous"
            );
        }
        if *extent as isize * old % new != 0 {
            bail!(
                Value,
                "when changing to a larger dtype, its size must divide the size in bytes of the last axis"
            );
        }
        *extent = *extent * old as usize / new as usize;
        let outer = self.ndim() - 1;
        let moving =
            view.strides[..outer].iter_mut().zip(&self.shape).map(|(stride, &n)| (stride, n > 1));
        for (position, matters) in moving.chain([(&mut view.offset, true)]) {
            if *position * old % new != 0 && matters && self.size() != 0 {
                bail!(Value, "the array's memory is not aligned for {dtype}");
            }
            *position = *position * old / new;
        }
        view.strides[outer] = 1;
        Ok(view)
    }

    /// The real (0) or imaginary (1) parts of a complex array.
    pub fn complex_part(&self, part: usize) -> Self {
        debug_assert!(self.dtype.is_complex() && part < 2);
        let strides = self.strides.iter().map(|stride| 2 * stride).collect();
        Self {
            dtype: self.dtype.real(),
            ..self.with_layout(2 * self.offset + part as isize, self.shape.clone(), strides)
        }
    }

    /// All the bytes of the storage.
    pub fn storage_bytes(&self) -> Self {
        Self::dense(self.storage.clone(), DType::UInt8, &[self.storage.bytes])
    }
}
