//! `array[key]` and `array[key] = value`.

use clpy_core::{Array, Input, Order, Subscript};
use pyo3::exceptions::PyOverflowError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyEllipsis, PyInt, PySlice, PyTuple};
use smallvec::SmallVec;

use super::{NdArray, warn_if_imaginary_is_lost};
use crate::arguments::Operand;
use crate::dtypes::{numpy, scalar_of};
use crate::errors::{Result, raise};

/// An index, or an end of a slice. One too large for the machine is as good as the largest.
fn saturated(object: &Bound<PyAny>) -> PyResult<isize> {
    object.extract().or_else(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(object.py()) {
            true => Ok(if object.lt(0)? { -isize::MAX } else { isize::MAX }),
            false => Err(error),
        }
    })
}

fn subscript(item: &Bound<PyAny>) -> PyResult<Subscript> {
    let py = item.py();
    if let Ok(slice) = item.cast::<PySlice>() {
        let part = |name| {
            slice
                .getattr(name)
                .and_then(|part| (!part.is_none()).then(|| saturated(&part)).transpose())
        };
        let (start, stop) = (part(intern!(py, "start"))?, part(intern!(py, "stop"))?);
        return Ok(Subscript::Slice { start, stop, step: part(intern!(py, "step"))?.unwrap_or(1) });
    }
    if item.is_exact_instance_of::<PyInt>() {
        return saturated(item).map(Subscript::At);
    }
    if item.is_none() {
        return Ok(Subscript::NewAxis);
    }
    if item.is_instance_of::<PyEllipsis>() {
        return Ok(Subscript::Ellipsis);
    }
    match saturated(item) {
        Ok(index) if !item.is_instance_of::<PyBool>() && !item.is_instance_of::<NdArray>() => {
            Ok(Subscript::At(index))
        }
        _ => raise!(
            PyIndexError,
            "only integers, slices (`:`), ellipsis (`...`) and newaxis (`None`) are valid indices, not {}",
            item.get_type()
        ),
    }
}

fn select(array: &Array, key: &Bound<PyAny>) -> Result<Array> {
    let subscripts: SmallVec<[_; 4]> = match key.cast::<PyTuple>() {
        Ok(items) => items.iter().map(|item| subscript(&item)).collect::<PyResult<_>>()?,
        Err(_) => SmallVec::from_elem(subscript(key)?, 1),
    };
    Ok(array.index(&subscripts)?)
}

/// A value to assign: an operand, or a NumPy array of one element.
fn assigned<'py>(value: &Bound<'py, PyAny>, target: &Array) -> Result<Operand<'py>> {
    let py = value.py();
    let operand = match Operand::of(value)? {
        Some(operand) => operand,
        None if !value.is_instance(numpy(py)?.ndarray.bind(py))? => Operand::required(value)?,
        None if value.getattr("size")?.eq(1)? => Operand::Scalar(scalar_of(value)?),
        None => raise!(
            PyValueError,
            "a non-scalar numpy.ndarray cannot be assigned: use clpy.asarray to move it to the device"
        ),
    };
    let source = match operand.input() {
        Input::Array(array) => array.dtype(),
        Input::Scalar(scalar) => scalar.dtype(),
        Input::Number(number) => number.default_dtype(),
    };
    warn_if_imaginary_is_lost(py, source, target.dtype())?;
    Ok(operand)
}

pub(super) fn assign(target: &Array, value: &Bound<PyAny>) -> Result<()> {
    Ok(match assigned(value, target)?.input() {
        Input::Array(source) if source.device() != target.device() => {
            target.assign((&source.copy_here(Order::C)?).into())
        }
        input => target.assign(input),
    }?)
}

#[pymethods]
impl NdArray {
    fn __getitem__<'py>(
        this: &Bound<'py, Self>,
        key: &Bound<'py, PyAny>,
    ) -> Result<Bound<'py, Self>> {
        let view = select(&this.borrow().array, key)?;
        Ok(Self::derive(this, view)?)
    }

    fn __setitem__(&self, key: &Bound<PyAny>, value: &Bound<PyAny>) -> Result<()> {
        assign(&select(&self.array, key)?, value)
    }

    /// Sets every element to a scalar.
    fn fill(&self, value: &Bound<PyAny>) -> Result<()> {
        if value.cast::<Self>().is_ok_and(|array| array.borrow().array.ndim() > 0) {
            raise!(PyValueError, "a non-scalar array cannot be used for fill");
        }
        assign(&self.array, value)
    }

    /// The elements of the storage at int64 positions that count from its start.
    fn _gather(&self, positions: PyRef<Self>) -> Result<Self> {
        Ok(self.array.gather(&positions.array)?.into())
    }

    /// Writes `values` into the storage at int64 positions. A negative one is skipped.
    fn _scatter(&self, positions: PyRef<Self>, values: &Bound<PyAny>) -> Result<()> {
        Ok(self.array.scatter(&positions.array, assigned(values, &self.array)?.input())?)
    }
}
