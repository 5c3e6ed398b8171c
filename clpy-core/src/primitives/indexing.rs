//! Indexing with integer and boolean arrays. An index becomes positions in the storage, which
//! are a map like any other, so reading and writing through them fuses.

use smallvec::SmallVec;

use super::binary_loop;
use crate::error::bail;
use crate::layout::{self, Shape, Strides, show};
use crate::ops::Ufunc;
use crate::{Array, Casting, DType, Input, Result, Subscript, normalize_axis, ops};

/// One item of an index.
#[derive(Clone, Debug)]
pub enum Index {
    Basic(Subscript),
    /// Integers, which wrap around their axis, or a mask over as many axes as it has.
    Array(Array),
}

/// The elements of an array that an index names.
pub struct Selection {
    /// The basic part of the index is applied, and the other axes are whole.
    view: Array,
    /// Each index array, with its first axis in `view`.
    arrays: SmallVec<[(usize, Array); 2]>,
    /// Where the axes of the index arrays go in the result.
    place: usize,
}

const WHOLE: Subscript = Subscript::Slice { start: None, stop: None, step: 1 };

impl Index {
    /// The number of the array's axes that it stands for.
    fn axis_count(&self) -> usize {
        match self {
            Self::Basic(Subscript::NewAxis | Subscript::Ellipsis) => 0,
            Self::Array(mask) if mask.dtype() == DType::Bool => mask.ndim(),
            _ => 1,
        }
    }
}

impl Array {
    pub fn select(&self, indices: &[Index]) -> Result<Selection> {
        let skipped = self.ndim().saturating_sub(indices.iter().map(Index::axis_count).sum());
        let mut subscripts = SmallVec::<[Subscript; 4]>::new();
        let mut arrays = SmallVec::<[(usize, Array); 2]>::new();
        let mut axis = 0;
        for index in indices {
            match index {
                &Index::Basic(subscript) => {
                    subscripts.push(subscript);
                    axis += match subscript {
                        Subscript::At(_) => 0,
                        Subscript::Ellipsis => skipped,
                        _ => 1,
                    };
                }
                Index::Array(array) if array.dtype().is_inexact() => bail!(
                    Index,
                    "arrays used as indices must be of integer or boolean type, not {}",
                    array.dtype()
                ),
                // A mask without axes selects from a new axis of one element.
                Index::Array(mask) if index.axis_count() == 0 => {
                    subscripts.push(Subscript::NewAxis);
                    arrays.push((axis, mask.shaped(&[1])?));
                    axis += 1;
                }
                Index::Array(array) => {
                    subscripts.extend(std::iter::repeat_n(WHOLE, index.axis_count()));
                    arrays.push((axis, array.clone()));
                    axis += index.axis_count();
                }
            }
        }
        let view = self.index(&subscripts)?;
        for (first, mask) in arrays.iter().filter(|(_, array)| array.dtype() == DType::Bool) {
            for (axis, &given) in (*first..).zip(mask.shape()) {
                let extent = view.shape()[axis];
                if given != extent && given != 0 {
                    bail!(
                        Index,
                        "boolean index did not match indexed array along axis {axis}; size of \
                         axis is {extent} but size of corresponding boolean axis is {given}"
                    );
                }
            }
        }

        // Arrays and integers that stand together keep their place; otherwise they go first.
        let is_advanced =
            |index: &Index| matches!(index, Index::Array(_) | Index::Basic(Subscript::At(_)));
        let runs = indices.chunk_by(|a, b| is_advanced(a) == is_advanced(b));
        let stand_together = runs.filter(|run| is_advanced(&run[0])).count() == 1;
        let place = arrays.first().filter(|_| stand_together).map_or(0, |first| first.0);
        Ok(Selection { view, arrays, place })
    }

    /// The elements at `indices`, which wrap around, along an axis or in C order.
    pub fn take(&self, indices: &Self, axis: Option<isize>) -> Result<Self> {
        if indices.dtype().is_inexact() {
            bail!(Type, "indices must be integers, not {}", indices.dtype());
        }
        let view =
            if axis.is_none() || self.ndim() == 0 { self.reshape(&[-1])? } else { self.clone() };
        let place = normalize_axis(axis.unwrap_or(0), view.ndim())?;
        let indices = indices.cast(indices.dtype().max(DType::Int8))?;
        let arrays = smallvec::smallvec![(place, indices)];
        Selection { view, arrays, place }.get()
    }

    /// This value without the leading axes of one element that it has beyond `ndim` axes.
    fn trimmed_to(&self, ndim: usize) -> Result<Self> {
        let extra = &self.shape()[..self.ndim().saturating_sub(ndim)];
        self.shaped(&self.shape()[extra.iter().take_while(|&&extent| extent == 1).count()..])
    }
}

impl Selection {
    /// The array itself, if the index is basic.
    fn as_view(&self) -> Option<&Array> {
        self.arrays.is_empty().then_some(&self.view)
    }

    /// A view for a basic index, and otherwise a copy.
    pub fn get(&self) -> Result<Array> {
        match self.only_mask() {
            None if self.arrays.is_empty() => Ok(self.view.clone()),
            Some((_, mask)) if mask.ndim() == self.view.ndim() => mask.compact(Some(&self.view)),
            _ => self.view.gather(&self.positions()?),
        }
    }

    /// Assigns `value`, casting it without checks. Of several values for one element, any may win.
    pub fn set(&self, value: Input) -> Result<()> {
        if let Some(view) = self.as_view() {
            return view.assign(value);
        }
        if let Some(mask) = self.mask_for(value)? {
            return self.set_where(&mask, value);
        }
        if let (Some((_, mask)), Input::Array(values)) = (self.only_mask(), value)
            && mask.ndim() == self.view.ndim()
            && let Some([_, all]) = values.unselected(Some(mask))?
        {
            return self.set_where(mask, (&all.shaped(mask.shape())?).into());
        }
        let positions = self.positions()?;
        match value {
            Input::Array(values) => {
                self.view.scatter(&positions, (&values.trimmed_to(positions.ndim())?).into())
            }
            scalar => self.view.scatter(&positions, scalar),
        }
    }

    /// Combines `values` into the elements with a binary ufunc, once for each time that the index
    /// names an element. The values are first cast to the array's dtype.
    pub fn update(&self, ufunc: &'static Ufunc, values: &Array) -> Result<()> {
        let (op, values) =
            (binary_loop(ufunc, self.view.dtype())?, values.cast(self.view.dtype())?);
        if self.arrays.iter().any(|(_, array)| array.dtype() != DType::Bool) {
            let positions = self.positions()?;
            return self.view.update(ufunc, &positions, &values.trimmed_to(positions.ndim())?);
        }
        // Slices and masks name no element twice.
        let combined = |old: &Array, new: &Array| op.map(&[old.into(), new.into()]);
        match self.mask_for((&values).into())? {
            Some(mask) => {
                self.set_where(&mask, (&combined(&self.view, &values.trimmed_to(0)?)?).into())
            }
            None => self.set((&combined(&self.get()?, &values)?).into()),
        }
    }

    fn only_mask(&self) -> Option<(usize, &Array)> {
        match &self.arrays[..] {
            [(axis, mask)] if mask.dtype() == DType::Bool && mask.size() > 0 => Some((*axis, mask)),
            _ => None,
        }
    }

    /// The index as a mask that broadcasts to the view, if `value` is the same for everything that
    /// it selects. How much that is then does not matter, so nothing waits for the device.
    fn mask_for(&self, value: Input) -> Result<Option<Array>> {
        let Some((axis, mask)) = self.only_mask() else { return Ok(None) };
        let trailing = self.view.ndim() - axis - mask.ndim();
        if matches!(value, Input::Array(values) if values.trimmed_to(trailing)?.ndim() > trailing) {
            return Ok(None);
        }
        mask.shaped(&[mask.shape(), &vec![1; trailing]].concat()).map(Some)
    }

    fn set_where(&self, mask: &Array, value: Input) -> Result<()> {
        let spread;
        let view = &self.view;
        let value = match value {
            Input::Array(values) => {
                spread = values.trimmed_to(0)?.broadcast_to(view.shape())?;
                Input::Array(&spread)
            }
            scalar => scalar,
        };
        let choose = &ops::WHERE.loops[view.dtype() as usize];
        choose.map_into(&[mask.into(), value, view.into()], view, Casting::No)
    }

    /// The position in the storage of each selected element, in the shape of the result.
    fn positions(&self) -> Result<Array> {
        let (extents, strides) = (self.view.shape(), self.view.strides());
        let mut is_indexed: SmallVec<[bool; 8]> = smallvec::smallvec![false; extents.len()];
        // Indices that are in range, each with the stride of its axis.
        let mut terms = SmallVec::<[(Array, isize); 2]>::new();
        for (axis, array) in &self.arrays {
            let is_mask = array.dtype() == DType::Bool;
            let axes = *axis..axis + if is_mask { array.ndim() } else { 1 };
            is_indexed[axes.clone()].fill(true);
            if is_mask {
                let runs = layout::runs(&extents[axes.clone()], &strides[axes]);
                let (mut shape, mut steps): (Shape, Strides) = runs.into_iter().unzip();
                if shape.is_empty() {
                    shape.push(1);
                    steps.push(0);
                }
                terms.extend(array.flat_nonzero()?.unravel(&shape)?.into_iter().zip(steps));
            } else {
                terms.push((array.wrapped(extents[*axis])?, strides[*axis]));
            }
        }

        let mut joint = Shape::new();
        if !terms.iter().all(|(indices, _)| layout::broadcast_into(&mut joint, indices.shape())) {
            let shapes: Vec<_> = terms.iter().map(|(indices, _)| show(indices.shape())).collect();
            bail!(
                Index,
                "shape mismatch: indexing arrays could not be broadcast together with shapes {}",
                shapes.join(" ")
            );
        }
        let rest = (0..extents.len()).filter(|&axis| !is_indexed[axis]);
        let (mut shape, mut steps): (Shape, Strides) =
            rest.map(|axis| (extents[axis], strides[axis])).unzip();
        let trailing = vec![1; shape.len() - self.place];
        shape.insert_from_slice(self.place, &joint);
        steps.insert_many(self.place, joint.iter().map(|_| 0));
        if self.view.size() == 0 && layout::size(&shape) > 0 {
            bail!(Index, "cannot do a non-empty take from an empty axis");
        }

        // Indices that give the whole shape need nothing added to them.
        let is_needed = self.view.offset() != 0 || shape != joint;
        let start = is_needed.then(|| Array::ramp(&shape, self.view.offset(), &steps));
        let mut positions = start.transpose()?;
        for (indices, stride) in terms {
            let mut term = indices.shaped(&[indices.shape(), &trailing].concat())?;
            if stride != 1 {
                term = ops::MULTIPLY.apply(&[(&term).into(), stride.into()])?;
            }
            positions = Some(match positions {
                Some(positions) => ops::ADD.apply(&[(&positions).into(), (&term).into()])?,
                None => term,
            });
        }
        positions.map_or_else(|| Array::ramp(&shape, 0, &steps), Ok)
    }
}
