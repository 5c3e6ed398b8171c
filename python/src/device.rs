//! Devices, streams and memory, under the classes of `clpy.cuda`.

use std::sync::Arc;

use clpy_core::cache::DiskCache;
use clpy_core::device::{self, Device, DeviceInfo, Stream};
use pyo3::prelude::*;

use crate::errors::Result;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(
        module,
        list_devices,
        device_count,
        current_device,
        cache_folder,
        wait_for_devices
    );
    module.add_class::<PyDevice>()?;
    module.add_class::<PyStream>()
}

fn to_json(info: &DeviceInfo) -> String {
    serde_json::to_string(info).unwrap_or_default()
}

/// Every device of every platform, chosen or not, each as JSON.
#[pyfunction]
fn list_devices(py: Python) -> Vec<String> {
    py.detach(device::all_devices).iter().map(to_json).collect()
}

#[pyfunction]
fn device_count() -> Result<usize> {
    Ok(Device::count()?)
}

#[pyfunction]
fn current_device() -> usize {
    Device::current_number()
}

#[pyfunction]
fn cache_folder() -> Option<&'static std::path::Path> {
    DiskCache::global().folder()
}

/// Lets running kernels end, since drivers do not survive an exit in the middle of one.
#[pyfunction]
fn wait_for_devices() {
    // Nobody is left to read the arrays of a kernel that fails now.
    Device::opened().for_each(|device| drop(device.wait()));
}

/// An opened device.
#[pyclass(frozen, name = "Device", module = "clpy._native")]
pub struct PyDevice(pub &'static Device);

#[pymethods]
impl PyDevice {
    #[new]
    fn new(number: usize) -> Result<Self> {
        Ok(Self(Device::get(number)?))
    }

    /// The device's names and capabilities, as JSON.
    fn describe(&self) -> String {
        to_json(self.0.info())
    }

    fn make_current(&self) {
        self.0.make_current();
    }

    fn synchronize(&self) -> Result<()> {
        Ok(self.0.synchronize()?)
    }

    fn default_stream(&self) -> PyStream {
        PyStream(self.0.default_stream())
    }

    fn new_stream(&self) -> Result<PyStream> {
        Ok(PyStream(self.0.new_stream()?))
    }

    /// The pool's used bytes, free bytes, free blocks and limit.
    fn memory_usage(&self) -> Result<(usize, usize, usize, usize)> {
        let usage = self.0.memory_usage()?;
        Ok((usage.used_bytes, usage.free_bytes, usage.free_blocks, usage.limit))
    }

    fn free_unused_memory(&self) -> Result<()> {
        Ok(self.0.free_unused_memory()?)
    }

    fn set_memory_limit(&self, bytes: usize) -> Result<()> {
        Ok(self.0.set_memory_limit(bytes)?)
    }
}

/// A queue of a device.
#[pyclass(frozen, name = "Stream", module = "clpy._native")]
pub struct PyStream(pub Arc<Stream>);

#[pymethods]
impl PyStream {
    #[getter]
    fn id(&self) -> u64 {
        self.0.id()
    }

    fn make_current(&self) {
        self.0.make_current();
    }

    fn synchronize(&self) -> Result<()> {
        Ok(self.0.synchronize()?)
    }
}
