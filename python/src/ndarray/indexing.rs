//! `array[key]` and `array[key] = value`.

use clpy_core::{Array, DType, Index, Input, Order, Selection, Subscript};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyEllipsis, PyInt, PyList, PySlice, PyTuple};
use smallvec::{SmallVec, smallvec};

use super::{NdArray, warn_if_imaginary_is_lost};
use crate::arguments::Operand;
use crate::dtypes::{dtype_object, numpy, scalar_of};
use crate::errors::{Result, raise};
use crate::ffi::slice_parts;

/// An index. One too large for the machine is as good as the largest.
fn saturated(object: &Bound<PyAny>) -> PyResult<isize> {
    object.extract().or_else(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(object.py()) {
            true => Ok(if object.lt(0)? { -isize::MAX } else { isize::MAX }),
            false => Err(error),
        }
    })
}

/// `None` for anything that is no item of a basic index.
#[inline]
fn subscript(item: &Bound<PyAny>) -> PyResult<Option<Subscript>> {
    let py = item.py();
    Ok(Some(if let Ok(slice) = item.cast::<PySlice>() {
        let [start, stop, step] = slice_parts(slice)?;
        Subscript::Slice { start: Some(start), stop: Some(stop), step }
    } else if item.is_exact_instance_of::<PyInt>() {
        Subscript::At(saturated(item)?)
    } else if item.is_none() {
        Subscript::NewAxis
    } else if item.is_instance_of::<PyEllipsis>() {
        Subscript::Ellipsis
    } else if item.is_instance_of::<NdArray>()
        || item.is_instance_of::<PyBool>()
        || item.is_instance(numpy(py)?.ndarray.bind(py))?
    {
        return Ok(None);
    } else {
        return Ok(saturated(item).ok().map(Subscript::At));
    }))
}

/// `clpy.asarray(object, dtype)`.
pub fn as_array(object: &Bound<PyAny>, dtype: Option<DType>) -> PyResult<Array> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if let Ok(array) = object.cast::<NdArray>() {
        return Ok(array.borrow().array.clone());
    }
    let py = object.py();
    let dtype = dtype.map(|dtype| dtype_object(py, dtype)).transpose()?;
    let made = AS_ARRAY.import(py, "clpy", "asarray")?.call1((object, dtype))?;
    match made.cast::<NdArray>() {
        Ok(array) => Ok(array.borrow().array.clone()),
        Err(_) => {
            raise!(PyValueError, "expected numbers, not records of {}", made.getattr("dtype")?)
        }
    }
}

/// An index array. Unlike operands, those on the host are transferred.
fn index_array(item: &Bound<PyAny>) -> Result<Array> {
    let (py, is_list) =
        (item.py(), item.is_instance_of::<PyList>() || item.is_instance_of::<PyTuple>());
    match as_array(item, None) {
        // An empty list has no dtype of its own.
        Ok(empty) if is_list && empty.size() == 0 => Ok(Array::empty(empty.shape(), DType::Int64)?),
        Ok(array) => Ok(array),
        // What NumPy can convert has a dtype that is no index's. The rest is malformed.
        Err(error)
            if error.is_instance_of::<PyValueError>(py)
                && py.import("numpy")?.call_method1("asarray", (item,)).is_ok() =>
        {
            raise!(
                PyIndexError,
                "only integers, slices (`:`), ellipsis (`...`), newaxis (`None`) and arrays are \
                 valid indices, and arrays used as indices must be of integer or boolean type; \
                 this {} is none of them",
                item.get_type()
            )
        }
        Err(error) => Err(error.into()),
    }
}

/// The view for a basic index, which most are, without the machinery of the others.
#[inline]
fn view(array: &Array, key: &Bound<PyAny>) -> Result<Option<Array>> {
    let Ok(items) = key.cast::<PyTuple>() else {
        return Ok(subscript(key)?.map(|only| array.index(&[only])).transpose()?);
    };
    let mut subscripts = SmallVec::<[Subscript; 4]>::new();
    for item in items.iter_borrowed() {
        let Some(subscript) = subscript(&item)? else { return Ok(None) };
        subscripts.push(subscript);
    }
    Ok(Some(array.index(&subscripts)?))
}

pub fn select(array: &Array, key: &Bound<PyAny>) -> Result<Selection> {
    let index = |item: &Bound<PyAny>| match subscript(item)? {
        Some(subscript) => Ok(Index::Basic(subscript)),
        None => index_array(item).map(Index::Array),
    };
    let indices: SmallVec<[_; 3]> = match key.cast::<PyTuple>() {
        Ok(items) => items.iter().map(|item| index(&item)).collect::<Result<_>>()?,
        Err(_) => smallvec![index(key)?],
    };
    Ok(array.select(&indices)?)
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
        let own = this.borrow();
        let selected = match view(&own.array, key)? {
            Some(view) => view,
            None => select(&own.array, key)?.get()?,
        };
        drop(own);
        Ok(Self::derive(this, selected)?)
    }

    fn __setitem__(&self, key: &Bound<PyAny>, value: &Bound<PyAny>) -> Result<()> {
        if let Some(view) = view(&self.array, key)? {
            return assign(&view, value);
        }
        let selection = select(&self.array, key)?;
        // Beside index arrays, CuPy accepts values from the host.
        if Operand::of(value)?.is_none() {
            return Ok(selection.set((&as_array(value, Some(self.array.dtype()))?).into())?);
        }
        Ok(selection.set(assigned(value, &self.array)?.input())?)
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
        Self::result(positions.py(), self.array.gather(&positions.array)?)
    }

    /// Writes `values` into the storage at int64 positions. A negative one is skipped.
    fn _scatter(&self, positions: PyRef<Self>, values: &Bound<PyAny>) -> Result<()> {
        Ok(self.array.scatter(&positions.array, assigned(values, &self.array)?.input())?)
    }
}
