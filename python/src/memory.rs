//! Memory pools and allocators, under the classes of `clpy.cuda`.

use std::sync::atomic::{AtomicBool, Ordering};

use clpy_core::device::{Device, PoolId};
use clpy_core::{Array, DType};
use pyo3::intern;
use pyo3::prelude::*;

use crate::errors::Result;
use crate::ffi::HostRange;
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, use_pool_in_thread, consult_allocator);
    module.add_class::<HostRange>()?;
    module.add_class::<Pool>()
}

/// One of the engine's pools. Its methods are about the current device.
#[pyclass(frozen, module = "clpy._native")]
struct Pool(PoolId);

#[pymethods]
impl Pool {
    #[new]
    fn new() -> Self {
        Self(PoolId::open())
    }

    #[staticmethod]
    fn standard() -> Self {
        Self(PoolId::DEFAULT)
    }

    #[staticmethod]
    fn unpooled() -> Self {
        Self(PoolId::UNPOOLED)
    }

    fn use_in_process(&self) {
        self.0.use_in_process();
    }

    /// Bytes with undefined contents.
    fn take(&self, size: usize) -> Result<NdArray> {
        Ok(self.0.during(|| Array::empty(&[size], DType::UInt8))?.into())
    }

    /// Whether `take` would reuse a free block.
    fn has_free(&self, size: usize) -> Result<bool> {
        Ok(Device::current()?.has_free_block(self.0, size)?)
    }

    /// The used bytes, free bytes and free blocks.
    fn usage(&self) -> Result<(usize, usize, usize)> {
        let usage = Device::current()?.memory_usage(Some(self.0))?;
        Ok((usage.used_bytes, usage.free_bytes, usage.free_blocks))
    }

    fn free_unused(&self) -> Result<()> {
        Ok(Device::current()?.free_unused_memory(self.0)?)
    }

    fn get_limit(&self) -> Result<usize> {
        Ok(Device::current()?.memory_limit(self.0)?)
    }

    fn set_limit(&self, bytes: usize) -> Result<()> {
        Ok(Device::current()?.set_memory_limit(self.0, bytes)?)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// With `None`, the thread goes back to the process's pool.
#[pyfunction]
fn use_pool_in_thread(pool: Option<PyRef<Pool>>) {
    PoolId::use_in_thread(pool.map(|pool| pool.0));
}

static CONSULTS_ALLOCATOR: AtomicBool = AtomicBool::new(false);

/// Says whether any thread has an allocator or a hook that is written in Python.
#[pyfunction]
fn consult_allocator(consults: bool) {
    CONSULTS_ALLOCATOR.store(consults, Ordering::Relaxed);
}

#[inline]
pub fn consults_allocator() -> bool {
    CONSULTS_ALLOCATOR.load(Ordering::Relaxed)
}

/// The `MemoryPointer` that a new array must move to, if this thread's allocator is in Python.
pub fn custom_memory<'py>(py: Python<'py>, array: &Array) -> PyResult<Option<Bound<'py, PyAny>>> {
    if !consults_allocator() || array.size() == 0 || !array.is_sole_view() {
        return Ok(None);
    }
    let allocators = py.import(intern!(py, "clpy.cuda._allocators"))?;
    let pointer = allocators.call_method1(intern!(py, "custom_memory"), (array.nbytes(),))?;
    Ok((!pointer.is_none()).then_some(pointer))
}
