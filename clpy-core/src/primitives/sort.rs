//! Sorting along an axis, stably and with NaN last, and searching what is sorted.

use super::binary_loop;
use super::keys::{Keys, PRECEDES, unsigned};
use super::sort_keys::Items;
use crate::error::bail;
use crate::layout::{self, Shape, Strides, show};
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Input, Result, Scalar, normalize_axis, ops};

static SEARCH: Template = template!("search" sharing "wide");

impl Array {
    /// A sorted copy.
    pub fn sort(&self, axis: isize) -> Result<Self> {
        self.by_rows(axis, |rows| rows.sort_rows())
    }

    /// The indices that sort each line. Those of equal elements ascend.
    pub fn argsort(&self, axis: isize) -> Result<Self> {
        self.by_rows(axis, |rows| rows.argsort_rows())
    }

    /// The indices that sort by the last of `keys`, with ties decided by the ones before it.
    pub fn lexsort(keys: &[Self], axis: isize) -> Result<Self> {
        let Some((first, later)) = keys.split_first() else {
            bail!(Type, "lexsort needs at least one key");
        };
        if let Some(other) = later.iter().find(|key| key.shape() != first.shape()) {
            let (first, other) = (show(first.shape()), show(other.shape()));
            bail!(Value, "all keys need to be the same shape, not {first} and {other}");
        }
        first.by_rows(axis, |first| {
            later.iter().try_fold(first.argsort_rows()?, |order, key| {
                order.take_in_rows(&key.as_rows(axis)?.take_in_rows(&order)?.argsort_rows()?)
            })
        })
    }

    /// For each of `values`, the first place in this sorted vector where it could be inserted,
    /// or with `right` the last.
    pub fn search_sorted(&self, values: &Self, right: bool) -> Result<Self> {
        if self.ndim() != 1 {
            bail!(Value, "the array to search must have one dimension, not {}", self.ndim());
        }
        if self.size() == 0 {
            return Self::zeros(values.shape(), DType::Int64);
        }
        let dtype = self.dtype().promote(values.dtype());
        let lanes = if self.device().is_cpu() && !dtype.is_complex() { 16 } else { 1 };
        let kernels = SEARCH.with(&[
            Define::Type("T", dtype),
            Define::Vectorized("precedes", binary_loop(&PRECEDES, dtype)?, lanes),
            Define::Number("LANES", lanes),
            Define::Flag("RIGHT", right),
        ])?;
        let (table, values) = (self.cast(dtype)?.contiguous()?, values.cast(dtype)?.contiguous()?);
        let out = Self::empty(values.shape(), DType::Int64)?;
        let arrays = [Pass::View(&table), Pass::View(&values), Pass::Write(&out)];
        let sizes = [table.size(), values.size()].map(Pass::Size);
        let steps = table.size().ilog2() as usize + 1;
        kernels.launch(
            "search",
            Grid::Tasks(values.size(), steps),
            &[&arrays[..], &sizes].concat(),
        )?;
        Ok(out)
    }

    pub(super) fn sort_rows(&self) -> Result<Self> {
        if self.dtype().is_complex() {
            return self.take_in_rows(&self.argsort_rows()?);
        }
        let keys = Keys::of(self.dtype());
        Items { keys: self.mapped(keys.encode)?, indices: None }.sorted(0)?.keys.mapped(keys.decode)
    }

    pub(super) fn argsort_rows(&self) -> Result<Self> {
        if self.dtype().is_complex() {
            return self.argsort_complex_rows();
        }
        let keys = self.mapped(Keys::of(self.dtype()).rank)?;
        let places = Self::ramp(self.shape(), 0, &[0, 1])?;
        let index_size = if self.shape()[1] <= 1 << 32 { 4 } else { 8 };
        if keys.dtype().size() + index_size > 8 {
            let items = Items {
                keys: keys.cast(DType::UInt64)?,
                indices: Some(places.cast(unsigned(index_size))?),
            };
            drop(keys);
            let indices = items.sorted(0)?.indices.expect("the indices come back");
            return indices.cast(DType::Int64);
        }
        // A key with its index in the low bits is one key, and one that cannot tie.
        let packed_size =
            if self.shape()[1] <= 1 << 16 && keys.dtype().size() <= 2 { 4 } else { 8 };
        let low_bit = 8 * (packed_size - keys.dtype().size());
        let number =
            |value: usize| Input::Scalar(Scalar::cast(value.into(), unsigned(packed_size)));
        let packed = {
            let (keys, places) = (keys, places.cast(unsigned(packed_size))?);
            let high = ops::LEFT_SHIFT.apply(&[(&keys).into(), number(low_bit)])?;
            ops::BITWISE_OR.apply(&[(&high).into(), (&places).into()])?
        };
        let sorted = Items { keys: packed, indices: None }.sorted(low_bit)?.keys;
        ops::BITWISE_AND.apply(&[(&sorted).into(), number((1 << low_bit) - 1)])?.cast(DType::Int64)
    }

    /// Numbers come first, then those with NaN in the imaginary part, the real part, and both.
    fn argsort_complex_rows(&self) -> Result<Self> {
        let (real, imaginary) = (self.complex_part(0), self.complex_part(1));
        // A real NaN already sorts last, so only an imaginary one beside a number must be moved.
        let has_nan = ops::ISNAN.apply(&[self.into()])?;
        Self::lexsort(&[imaginary, real, has_nan], 1)
    }

    /// From each row, the elements at the same row of `indices`, which are in range.
    pub(super) fn take_in_rows(&self, indices: &Self) -> Result<Self> {
        let firsts = Self::ramp(&[self.shape()[0], 1], self.offset(), &[self.strides()[0], 0])?;
        let steps = ops::MULTIPLY.apply(&[indices.into(), self.strides()[1].into()])?;
        self.gather(&ops::ADD.apply(&[(&firsts).into(), (&steps).into()])?)
    }

    /// The axes, with `axis` moved to the end.
    fn with_last(&self, axis: isize) -> Result<Strides> {
        let axis = normalize_axis(axis, self.ndim())? as isize;
        Ok((0..self.ndim() as isize).filter(|&other| other != axis).chain([axis]).collect())
    }

    /// A matrix with a row for each line along `axis`.
    pub(super) fn as_rows(&self, axis: isize) -> Result<Self> {
        let moved = self.transpose(&self.with_last(axis)?)?;
        let (&length, outer) = moved.shape().split_last().expect("the axis exists");
        moved.shaped(&[layout::size(outer), length])
    }

    /// Replaces each line along `axis` with the same row of what `work` makes of all of them.
    pub(super) fn by_rows(
        &self,
        axis: isize,
        work: impl FnOnce(Self) -> Result<Self>,
    ) -> Result<Self> {
        let order = self.with_last(axis)?;
        let result = work(self.as_rows(axis)?)?;
        let mut shape: Shape = order.iter().map(|&axis| self.shape()[axis as usize]).collect();
        shape[order.len() - 1] = result.shape()[1];
        let mut inverse = order.clone();
        order.iter().zip(0..).for_each(|(&axis, place)| inverse[axis as usize] = place);
        result.shaped(&shape)?.transpose(&inverse)?.contiguous()
    }
}
