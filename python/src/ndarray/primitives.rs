//! The device primitives, and the methods that stand directly on one.

use clpy_core::ops::{self, Ufunc};
use clpy_core::{Array, DType, layout};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::indexing::{as_array, select};
use super::{NdArray, warn_if_imaginary_is_lost};
use crate::dtypes::DTypeArg;
use crate::errors::{Result, raise};
use crate::ufunc::PyUfunc;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, sort, lexsort, partition, order_statistics, search_sorted, tally);
    Ok(())
}

pub(super) type Out<'py> = Option<Bound<'py, NdArray>>;
pub(super) type Returned<'py> = Result<Bound<'py, NdArray>>;

/// Gives `result`, in `out` if there is one.
pub(super) fn deliver<'py>(py: Python<'py>, result: Array, out: Out<'py>) -> Returned<'py> {
    let Some(out) = out else { return Ok(Bound::new(py, NdArray::result(py, result)?)?) };
    let target = out.borrow().array.clone();
    if target.shape() != result.shape() {
        let (given, needed) = (layout::show(target.shape()), layout::show(result.shape()));
        raise!(PyValueError, "the output has shape {given}, but the result has shape {needed}");
    }
    warn_if_imaginary_is_lost(py, result.dtype(), target.dtype())?;
    target.assign((&result).into())?;
    Ok(out)
}

/// The dtype to compute in: the one asked for, or else that of `out`.
fn working_dtype(
    py: Python,
    input: &Array,
    dtype: Option<DTypeArg>,
    out: &Out,
) -> Result<Option<DType>> {
    let dtype = dtype.map(|dtype| dtype.0).or(out.as_ref().map(|out| out.borrow().array.dtype()));
    warn_if_imaginary_is_lost(py, input.dtype(), dtype.unwrap_or(input.dtype()))?;
    Ok(dtype)
}

impl NdArray {
    fn scan<'py>(
        &self,
        py: Python<'py>,
        ufunc: &'static Ufunc,
        axis: Option<isize>,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
    ) -> Returned<'py> {
        let dtype = working_dtype(py, &self.array, dtype, &out)?;
        deliver(py, self.array.accumulate(ufunc, axis, dtype)?, out)
    }
}

#[pymethods]
impl NdArray {
    /// The running sums along an axis, or through all elements.
    #[pyo3(signature = (axis=None, dtype=None, out=None))]
    fn cumsum<'py>(
        &self,
        py: Python<'py>,
        axis: Option<isize>,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
    ) -> Returned<'py> {
        self.scan(py, &ops::ADD, axis, dtype, out)
    }

    /// The running products along an axis, or through all elements.
    #[pyo3(signature = (axis=None, dtype=None, out=None))]
    fn cumprod<'py>(
        &self,
        py: Python<'py>,
        axis: Option<isize>,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
    ) -> Returned<'py> {
        self.scan(py, &ops::MULTIPLY, axis, dtype, out)
    }

    /// The indices along each axis of the elements that are not zero. Waits for the device.
    fn nonzero<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        if self.array.ndim() == 0 {
            raise!(
                PyValueError,
                "Calling nonzero on 0d arrays is not allowed; use atleast_1d first"
            );
        }
        let indices = self.array.nonzero()?.into_iter().map(|along| Self::result(py, along));
        Ok(PyTuple::new(py, indices.collect::<Result<Vec<_>>>()?)?)
    }

    /// The elements at `indices`, which wrap around, along an axis or among all.
    #[pyo3(signature = (indices, axis=None, out=None))]
    fn take<'py>(
        &self,
        indices: &Bound<'py, PyAny>,
        axis: Option<isize>,
        out: Out<'py>,
    ) -> Returned<'py> {
        if let Some(given) = out.as_ref().map(|out| out.borrow().array.dtype())
            && given != self.array.dtype()
        {
            raise!(
                PyTypeError,
                "the output is of {given}, but the array is of {}",
                self.array.dtype()
            );
        }
        let taken = self.array.take(&as_array(indices, Some(DType::Int64))?, axis)?;
        deliver(indices.py(), taken, out)
    }
}

#[pymethods]
impl PyUfunc {
    /// The running results along an axis.
    #[pyo3(signature = (array, axis=0, dtype=None, out=None))]
    fn accumulate<'py>(
        &self,
        array: PyRef<'py, NdArray>,
        axis: isize,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
    ) -> Returned<'py> {
        array.scan(array.py(), self.row, Some(axis), dtype, out)
    }

    /// Folds the stretches along an axis from each of `indices` to the next.
    #[pyo3(signature = (array, indices, axis=0, dtype=None, out=None))]
    fn reduceat<'py>(
        &self,
        array: PyRef<'py, NdArray>,
        indices: &Bound<'py, PyAny>,
        axis: isize,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
    ) -> Returned<'py> {
        let (py, starts) = (array.py(), as_array(indices, Some(DType::Int64))?);
        let dtype = working_dtype(py, &array.array, dtype, &out)?;
        deliver(py, array.array.reduce_at(self.row, &starts, axis, dtype)?, out)
    }

    /// Combines `b` into `a[indices]` in place, once for each time that an element is named.
    #[pyo3(signature = (a, indices, b=None))]
    fn at(
        &self,
        a: PyRef<NdArray>,
        indices: &Bound<PyAny>,
        b: Option<&Bound<PyAny>>,
    ) -> Result<()> {
        let (name, dtype) = (self.row.name, a.array.dtype());
        if (self.row.input_count(), self.row.output_count()) != (2, 1) {
            raise!(PyNotImplementedError, "{name}.at is not supported: it is not a binary ufunc");
        }
        let Some(b) = b else { raise!(PyValueError, "{name}.at needs a second operand") };
        let values = as_array(b, Some(dtype))?;
        warn_if_imaginary_is_lost(a.py(), values.dtype(), dtype)?;
        Ok(select(&a.array, indices)?.update(self.row, &values)?)
    }
}

#[pyfunction]
fn sort(a: PyRef<NdArray>, axis: isize) -> Result<NdArray> {
    NdArray::result(a.py(), a.array.sort(axis)?)
}

#[pyfunction]
fn lexsort(py: Python, keys: Vec<PyRef<NdArray>>, axis: isize) -> Result<NdArray> {
    let keys: Vec<_> = keys.iter().map(|key| key.array.clone()).collect();
    NdArray::result(py, Array::lexsort(&keys, axis)?)
}

#[pyfunction]
fn partition(a: PyRef<NdArray>, kth: Vec<isize>, axis: isize, indices: bool) -> Result<NdArray> {
    NdArray::result(a.py(), a.array.partition(&kth, axis, indices)?)
}

#[pyfunction]
fn order_statistics(a: PyRef<NdArray>, ranks: PyRef<NdArray>, axis: isize) -> Result<NdArray> {
    NdArray::result(a.py(), a.array.order_statistics(&ranks.array, axis)?)
}

#[pyfunction]
fn search_sorted(a: PyRef<NdArray>, values: PyRef<NdArray>, right: bool) -> Result<NdArray> {
    NdArray::result(a.py(), a.array.search_sorted(&values.array, right)?)
}

#[pyfunction]
fn tally(a: PyRef<NdArray>, bins: usize, weights: Option<PyRef<NdArray>>) -> Result<NdArray> {
    NdArray::result(a.py(), a.array.tally(bins, weights.as_ref().map(|weights| &weights.array))?)
}
