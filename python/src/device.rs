//! Devices, under the classes of `clpy.cuda`.

use clpy_core::cache::DiskCache;
use clpy_core::device::{self, Device, DeviceInfo};
use pyo3::prelude::*;

use crate::errors::Result;
use crate::stream::PyStream;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(
        module,
        list_devices,
        device_count,
        current_device,
        cache_folder,
        opencl_handles,
        wait_for_devices
    );
    module.add_class::<PyDevice>()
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

/// The current device's, its context's and the current stream's.
#[pyfunction]
fn opencl_handles() -> Result<[usize; 3]> {
    let device = Device::current()?;
    Ok(clpy_core::opencl::raw_handles(device.context(), device.current_stream().queue()))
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
        crate::waiting::check()?;
        Ok(self.0.synchronize()?)
    }

    fn default_stream(&self) -> PyStream {
        PyStream(self.0.default_stream())
    }

    fn new_stream(&self) -> Result<PyStream> {
        Ok(PyStream(self.0.new_stream()?))
    }

    /// The bytes that all pools hold, used or not.
    fn held_bytes(&self) -> Result<usize> {
        let usage = self.0.memory_usage(None)?;
        Ok(usage.used_bytes + usage.free_bytes)
    }
}
