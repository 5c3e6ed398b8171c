//! Moving an array's values to and from the host. Reading computes the array and waits for it.

use clpy_core::layout::show;
use clpy_core::{Array, Number, Order};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyInt, PyTuple};

use super::NdArray;
use crate::arguments::{Integers, OrderArg, order_or};
use crate::dtypes::{dtype_object, dtype_of, number_object, numpy};
use crate::errors::{Result, raise};
use crate::ffi::HostMemory;
use crate::stream::OnStream;

type Object<'py> = Bound<'py, PyAny>;

fn is_c_contiguous(host: &Object) -> PyResult<bool> {
    host.getattr(intern!(host.py(), "flags"))?
        .getattr(intern!(host.py(), "c_contiguous"))?
        .is_truthy()
}

fn check_matches(host: &Object, array: &Array) -> Result<()> {
    let py = host.py();
    if !host.is_instance(numpy(py)?.ndarray.bind(py))? {
        raise!(PyTypeError, "expected a numpy.ndarray, not {}", host.get_type());
    }
    let dtype = host.getattr(intern!(py, "dtype"))?;
    if dtype_of(&dtype).ok() != Some(array.dtype()) {
        raise!(
            PyTypeError,
            "the NumPy array is {dtype}, but the device array is {}",
            array.dtype()
        );
    }
    let shape = host.getattr(intern!(py, "shape"))?.extract::<Integers>()?.shape()?;
    if shape[..] != *array.shape() {
        raise!(
            PyValueError,
            "the NumPy array has shape {}, but the device array has {}",
            show(&shape),
            show(array.shape())
        );
    }
    Ok(())
}

impl NdArray {
    fn number(&self) -> Result<Number> {
        crate::waiting::check()?;
        Ok(self.array.item()?.number())
    }

    /// The value, for conversions that take only a 0-d array.
    fn scalar<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        if self.array.size() != 1 {
            raise!(PyTypeError, "only arrays of one element can be converted to Python scalars");
        }
        self.item(py)
    }
}

#[pymethods]
impl NdArray {
    /// A copy on the host, as a NumPy array. It comes after all work on the array, and
    /// always waits, whatever `blocking` says.
    #[pyo3(signature = (stream=None, order=None, out=None, blocking=true))]
    fn get<'py>(
        &self,
        py: Python<'py>,
        stream: Option<Object<'py>>,
        order: Option<OrderArg>,
        out: Option<Object<'py>>,
        blocking: bool,
    ) -> Result<Object<'py>> {
        crate::waiting::check()?;
        let (_on_stream, _) = (OnStream::enter(stream)?, blocking);
        let (host, reversed) = match out {
            Some(out) => {
                check_matches(&out, &self.array)?;
                let reversed = !is_c_contiguous(&out)?;
                (out, reversed)
            }
            None => {
                let reversed = match order_or(order, Order::C) {
                    Order::Keep => raise!(PyValueError, "order must be 'C', 'F' or 'A'"),
                    order => !self.array.memory_order(order).is_sorted(),
                };
                let (shape, dtype) =
                    (PyTuple::new(py, self.array.shape())?, dtype_object(py, self.array.dtype())?);
                (
                    numpy(py)?.empty.bind(py).call1((
                        shape,
                        dtype,
                        if reversed { "F" } else { "C" },
                    ))?,
                    reversed,
                )
            }
        };
        if !reversed {
            self.array.read_bytes(HostMemory::of(&host)?.bytes_mut()?)?;
            return Ok(host);
        }
        let transposed = host.getattr(intern!(py, "T"))?;
        if !is_c_contiguous(&transposed)? {
            raise!(PyRuntimeError, "`out` must be C- or F-contiguous");
        }
        self.array.reversed_axes().read_bytes(HostMemory::of(&transposed)?.bytes_mut()?)?;
        Ok(host)
    }

    /// Replaces the elements with those of a NumPy array of the same shape and dtype.
    #[pyo3(signature = (arr, stream=None))]
    fn set(&self, arr: &Object, stream: Option<Object>) -> Result<()> {
        let _on_stream = OnStream::enter(stream)?;
        check_matches(arr, &self.array)?;
        let (target, source) = match self.array.memory_order(Order::Any).is_sorted() {
            true => (self.array.clone(), arr.clone()),
            false => (self.array.reversed_axes(), arr.getattr(intern!(arr.py(), "T"))?),
        };
        let source =
            if is_c_contiguous(&source)? { source } else { source.call_method0("copy")? };
        Ok(target.write_bytes(HostMemory::of(&source)?.bytes())?)
    }

    /// The one element, as a Python number.
    fn item<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(number_object(py, self.number()?)?)
    }

    fn __bool__(&self) -> Result<bool> {
        match self.array.size() {
            1 => Ok(self.number()?.parts() != (0.0, 0.0)),
            0 => raise!(
                PyValueError,
                "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that it is not empty."
            ),
            _ => raise!(
                PyValueError,
                "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()"
            ),
        }
    }

    fn __int__<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(py.get_type::<PyInt>().call1((self.scalar(py)?,))?)
    }

    fn __float__(&self, py: Python) -> Result<f64> {
        Ok(self.scalar(py)?.extract()?)
    }

    fn __complex__<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        Ok(py.get_type::<PyComplex>().call1((self.scalar(py)?,))?)
    }

    fn __index__<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        if self.array.ndim() != 0 || !self.array.dtype().is_integer() {
            raise!(PyTypeError, "only integer scalar arrays can be converted to a scalar index");
        }
        self.item(py)
    }
}
