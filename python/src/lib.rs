//! `clpy._native`: the thin layer between Python and `clpy-core`.

mod arguments;
mod creation;
mod device;
mod dtypes;
mod errors;
mod ffi;
mod host;
mod ndarray;
mod profile;
mod ufunc;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    host::install(module.py())?;
    module.add("version", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<ndarray::NdArray>()?;
    creation::register(module)?;
    device::register(module)?;
    errors::register(module)?;
    profile::register(module)?;
    ufunc::register(module)
}

/// Adds functions to a module.
macro_rules! add_functions {
    ($module:expr, $($function:path),+ $(,)?) => {
        $($module.add_function(pyo3::wrap_pyfunction!($function, $module)?)?;)+
    };
}
use add_functions;
