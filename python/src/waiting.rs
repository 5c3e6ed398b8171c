//! `clpyx.allow_synchronize`: a thread can forbid itself to wait for a device.

use std::cell::Cell;

use pyo3::create_exception;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

create_exception!(
    clpyx,
    DeviceSynchronized,
    PyRuntimeError,
    "The host would wait for a device where that is not allowed."
);

thread_local! {
    static IS_ALLOWED: Cell<bool> = const { Cell::new(true) };
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, allow_waiting);
    module.add("DeviceSynchronized", module.py().get_type::<DeviceSynchronized>())
}

/// Changes this thread's setting, and returns the old one.
#[pyfunction]
fn allow_waiting(allow: bool) -> bool {
    IS_ALLOWED.replace(allow)
}

/// Comes before each wait.
pub fn check() -> PyResult<()> {
    match IS_ALLOWED.get() {
        true => Ok(()),
        false => Err(DeviceSynchronized::new_err(
            "this would wait for the device, which allow_synchronize(False) forbids",
        )),
    }
}
