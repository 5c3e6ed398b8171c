//! The primitives under the creation routines.

use clpy_core::device::Device;
use clpy_core::{Array, DType, Input, Order, Scalar};
use pyo3::intern;
use pyo3::prelude::*;

use crate::arguments::{Integers, Operand, OrderArg, order_or};
use crate::dtypes::{DTypeArg, dtype_of};
use crate::errors::{Result, raise};
use crate::ffi::HostMemory;
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, filled, ramp, upload, array_at);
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
fn filled(
    shape: Integers,
    value: &Bound<PyAny>,
    dtype: DTypeArg,
    order: Option<OrderArg>,
) -> Result<NdArray> {
    let scalar = |dtype: DType| -> Result<Scalar> {
        match Operand::required(value)?.input() {
            Input::Number(number) => Ok(number.to_scalar(dtype)?),
            Input::Scalar(scalar) => Ok(scalar.astype(dtype)),
            Input::Array(_) => raise!(PyTypeError, "the value must be a scalar"),
        }
    };
    let scalar = scalar(dtype.0)?;
    NdArray::result(value.py(), in_order(&shape, order, |shape| Array::full(shape, scalar))?)
}

/// The int64 array whose element at `index` is `start + sum(index * steps)`.
#[pyfunction]
fn ramp(py: Python, shape: Integers, start: isize, steps: Integers) -> Result<NdArray> {
    NdArray::result(py, Array::ramp(&shape.shape()?, start, &steps.0)?)
}

/// A copy on the device of a C-contiguous NumPy array.
#[pyfunction]
fn upload(host: &Bound<PyAny>) -> Result<NdArray> {
    let dtype = dtype_of(&host.getattr(intern!(host.py(), "dtype"))?)?;
    let shape = host.getattr(intern!(host.py(), "shape"))?.extract::<Integers>()?.shape()?;
    NdArray::result(host.py(), Array::from_bytes(&shape, dtype, HostMemory::of(host)?.bytes())?)
}

/// The bytes from an address to the end of their allocation, preferring the current device.
#[pyfunction]
fn array_at(address: u64) -> Result<Option<NdArray>> {
    let mut devices = std::iter::once(Device::current()?).chain(Device::opened());
    Ok(devices.find_map(|device| device.array_at(address)).map(Into::into))
}
