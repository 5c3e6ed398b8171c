//! Memory and OpenCL objects that cross to other libraries, under `clpy._exchange`.
//!
//! Handles and addresses come as integers, for which the caller vouches, as in C.

#![allow(unsafe_code)]

use clpy_core::device::Device;
use clpy_core::opencl::{Argument, Buffer, Context, Queue, WorkSize};
use clpy_core::{Array, Error, Foreign};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arguments::Integers;
use crate::dtypes::DTypeArg;
use crate::errors::Result;
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, adopt_memory, adopt_context);
    module.add_class::<Lease>()?;
    module.add_class::<Loan>()
}

fn retain_queue(handle: Option<usize>, device: &Device) -> clpy_core::Result<Option<Queue>> {
    // SAFETY: the caller vouches for the handle.
    Ok(handle.map(|handle| unsafe { Queue::retain(handle, device.context()) }).transpose()?)
}

/// Shares an array's memory for as long as it lives.
#[pyclass(frozen, module = "clpy._native")]
struct Lease(clpy_core::Lease);

#[pymethods]
impl Lease {
    #[new]
    #[pyo3(signature = (array, queue=None))]
    fn new(array: PyRef<NdArray>, queue: Option<usize>) -> Result<Self> {
        crate::waiting::check()?;
        Ok(Self(array.array.lease(retain_queue(queue, array.array.device())?)?))
    }

    #[getter]
    fn buffer(&self) -> usize {
        self.0.buffer.handle()
    }

    #[getter]
    fn offset(&self) -> usize {
        self.0.offset
    }

    #[getter]
    fn host_address(&self) -> Option<u64> {
        self.0.host_address
    }
}

/// An array whose first element is `offset` bytes into a `cl_mem`, or without one, at that address
/// of the host. The strides are in elements.
#[pyfunction]
fn adopt_memory(
    buffer: Option<usize>,
    offset: usize,
    dtype: DTypeArg,
    shape: Integers,
    strides: Integers,
    queue: Option<usize>,
    owner: Py<PyAny>,
) -> Result<NdArray> {
    let find = |before: usize, size: usize| {
        let device = Device::current()?;
        let outside = || Error::Value("the array starts before its memory does".into());
        let lowest = offset.checked_sub(before).ok_or_else(outside)?;
        // SAFETY: the caller vouches for the memory, and `owner` keeps it.
        let (retained, start) = unsafe {
            match buffer {
                Some(handle) => (Buffer::retain(handle)?, lowest),
                None => Buffer::over_host(device.context(), lowest, size)?,
            }
        };
        let (host_address, owner) = (buffer.is_none().then_some(lowest as u64), Box::new(owner));
        let queue = retain_queue(queue, device)?;
        Ok(Foreign { buffer: retained, start, host_address, queue, owner })
    };
    Ok(Array::adopt(dtype.0, &shape.shape()?, &strides.0, find)?.into())
}

/// Opens a device in this `cl_context`, unless it is open, and returns its number.
#[pyfunction]
fn adopt_context(handle: usize) -> Result<usize> {
    Device::count()?;
    // SAFETY: the caller vouches for the handle.
    let context = unsafe { Context::retain(handle) }.map_err(Error::from)?;
    Ok(Device::in_context(context)?.number())
}

/// A kernel's argument: its bytes, or a size of local memory.
#[derive(FromPyObject)]
enum Value {
    Local(usize),
    Bytes(PyBackedBytes),
}

/// The buffers of some arrays, for commands on the current stream's queue.
#[pyclass(module = "clpy._native")]
struct Loan {
    loan: clpy_core::Loan,
    /// Each array's `cl_mem`, and its offset in bytes.
    #[pyo3(get)]
    places: Vec<(usize, usize)>,
}

#[pymethods]
impl Loan {
    /// Each array comes with whether it is written.
    #[new]
    fn new(arrays: Vec<(PyRef<NdArray>, bool)>) -> Result<Self> {
        let arrays: Vec<_> = arrays.iter().map(|(array, writes)| (&array.array, *writes)).collect();
        let loan = Device::current()?.lend_arrays(&arrays)?;
        let place = |index: usize| (loan.buffer(index).handle(), arrays[index].0.first_byte());
        Ok(Self { places: (0..arrays.len()).map(place).collect(), loan })
    }

    fn launch(
        &self,
        source: &str,
        name: &str,
        groups: [usize; 3],
        group_size: [usize; 3],
        values: Vec<Value>,
    ) -> Result<()> {
        let arguments = values.iter().map(|value| match value {
            Value::Local(size) => Argument::Local(*size),
            Value::Bytes(bytes) => Argument::Bytes(bytes),
        });
        Ok(self.loan.launch(source, name, WorkSize { groups, group_size }, arguments)?)
    }

    fn end(&mut self) -> Result<()> {
        Ok(self.loan.end()?)
    }
}
