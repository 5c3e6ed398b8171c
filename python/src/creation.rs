//! The primitives under the creation routines.

use clpy_core::device::Device;
use clpy_core::{Array, Casting, Input, Options, Order};
use pyo3::intern;
use pyo3::prelude::*;

use crate::arguments::{Integers, Operand, OrderArg, order_or};
use crate::dtypes::{AnyDType, dtype_of, for_records};
use crate::errors::{Result, raise};
use crate::ffi::HostMemory;
use crate::ndarray::{NdArray, warn_if_imaginary_is_lost};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, filled, ramp, join, upload, array_at);
    Ok(())
}

/// Makes an array in C or Fortran order from a routine that knows only C order.
pub fn in_order(
    shape: &Integers,
    order: Option<OrderArg>,
    make: impl FnOnce(&[usize]) -> clpy_core::Result<Array>,
) -> Result<Array> {
    let mut shape = shape.shape()?;
    match order_or(order, Order::C) {
        Order::C => Ok(make(&shape)?),
        Order::F => {
            shape.reverse();
            Ok(make(&shape)?.reversed_axes())
        }
        _ => raise!(PyValueError, "order must be 'C' or 'F'"),
    }
}

/// An array with one value everywhere. It takes no memory until something needs it there.
#[pyfunction]
fn filled<'py>(
    shape: Integers,
    value: &Bound<'py, PyAny>,
    dtype: AnyDType<'py>,
    order: Option<OrderArg>,
) -> Result<Bound<'py, PyAny>> {
    let py = value.py();
    let dtype = match dtype {
        AnyDType::Plain(dtype) => dtype,
        AnyDType::Records(dtype) => {
            let arguments = (&shape.0[..], value, dtype, order.map(OrderArg::letter));
            return Ok(for_records(py, "filled", arguments)?);
        }
    };
    let scalar = match Operand::required(value)?.input() {
        Input::Number(number) => number.to_scalar(dtype)?,
        Input::Scalar(scalar) => scalar.astype(dtype),
        Input::Array(_) => raise!(PyTypeError, "the value must be a scalar"),
    };
    let array = in_order(&shape, order, |shape| Array::full(shape, scalar))?;
    Ok(NdArray::wrap_like(py, array, None)?.into_any())
}

/// The int64 array whose element at `index` is `start + sum(index * steps)`.
#[pyfunction]
fn ramp(py: Python, shape: Integers, start: isize, steps: Integers) -> Result<NdArray> {
    NdArray::result(py, Array::ramp(&shape.shape()?, start, &steps.0)?)
}

/// The parts one after another along an axis, which with `stacked` is a new one.
#[pyfunction]
fn join<'py>(
    parts: &Bound<'py, PyAny>,
    axis: isize,
    stacked: bool,
    out: Option<Bound<'py, PyAny>>,
    dtype: Option<Bound<'py, PyAny>>,
    casting: &str,
) -> Result<Bound<'py, PyAny>> {
    let (py, parts) = (parts.py(), parts.try_iter()?.collect::<PyResult<Vec<_>>>()?);
    let native = |each: &Bound<PyAny>| Some(each.cast::<NdArray>().ok()?.borrow().array.clone());
    let arrays: Vec<_> = parts.iter().map_while(native).collect();
    let (target, plain) = (out.as_ref().map(native), dtype.as_ref().map(|d| dtype_of(d).ok()));
    if arrays.len() < parts.len() || matches!(target, Some(None)) || plain == Some(None) {
        return Ok(for_records(py, "join", (parts, axis, stacked, out, dtype, casting))?);
    }
    let (target, dtype, casting) = (target.flatten(), plain.flatten(), casting.parse()?);
    let options = Options { out: &[target.as_ref()], dtype, casting };
    if let (Casting::Unsafe, Some(to)) = (casting, target.as_ref().map(Array::dtype).or(dtype)) {
        arrays.iter().try_for_each(|part| warn_if_imaginary_is_lost(py, part.dtype(), to))?;
    }
    let joined = if stacked { Array::stack } else { Array::concatenate }(&arrays, axis, options)?;
    match out {
        Some(out) => Ok(out),
        None => Ok(NdArray::wrap_like(py, joined, None)?.into_any()),
    }
}

/// A copy on the device of a C-contiguous NumPy array.
#[pyfunction]
fn upload<'py>(host: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    let AnyDType::Plain(dtype) = host.getattr(intern!(host.py(), "dtype"))?.extract()? else {
        return Ok(for_records(host.py(), "upload", (host,))?);
    };
    let shape = host.getattr(intern!(host.py(), "shape"))?.extract::<Integers>()?.shape()?;
    let array = Array::from_bytes(&shape, dtype, HostMemory::of(host)?.bytes())?;
    Ok(NdArray::wrap_like(host.py(), array, None)?.into_any())
}

/// The bytes from an address to the end of their allocation, preferring the current device.
#[pyfunction]
fn array_at(address: u64) -> Result<Option<NdArray>> {
    let mut devices = std::iter::once(Device::current()?).chain(Device::opened());
    Ok(devices.find_map(|device| device.array_at(address)).map(Into::into))
}
