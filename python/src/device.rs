//! Devices, under the classes of `clpy.cuda`.

use clpy_core::cache::DiskCache;
use clpy_core::device::{self, Device, DeviceInfo};
use pyo3::exceptions::PyKeyboardInterrupt;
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
        cache_entries,
        clear_cache,
        driver_objects,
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

#[pyfunction]
fn driver_objects() -> usize {
    clpy_core::opencl::live_objects()
}

/// For `atexit`. The wait itself comes after Python has stopped, when no thread can add work and
/// Ctrl-C ends the process at once.
#[pyfunction]
fn wait_for_devices(py: Python) -> PyResult<()> {
    let sys = py.import("sys")?;
    let uncaught = sys.getattr_opt("last_value")?;
    // After a Ctrl-C that nothing caught, Python kills itself, and no driver shuts down.
    let is_interrupted = uncaught.is_some_and(|e| e.is_exact_instance_of::<PyKeyboardInterrupt>());
    if !is_interrupted || sys.hasattr("ps1")? {
        extern "C" fn finish() {
            Device::finish_all();
        }
        crate::ffi::after_python(py, finish);
    }
    Ok(())
}

/// The size of each of the disk cache's files.
#[pyfunction]
fn cache_entries() -> Vec<u64> {
    DiskCache::global().entries().into_iter().map(|(_, size)| size).collect()
}

#[pyfunction]
fn clear_cache() {
    DiskCache::global().evict(0);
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

    fn make_default(&self) {
        self.0.make_default();
    }

    fn has_host_addresses(&self) -> Result<bool> {
        Ok(self.0.has_host_addresses()?)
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
