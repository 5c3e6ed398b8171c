//! `clpy._native`: the thin layer between Python and `clpy-core`.

mod arguments;
mod creation;
mod device;
mod dlpack;
mod dtypes;
mod errors;
mod exchange;
mod ffi;
mod fft;
mod host;
mod image;
mod kernels;
mod linalg;
mod memory;
mod ndarray;
mod products;
mod profile;
mod stream;
mod texture;
mod ufunc;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    host::install(module.py())?;
    module.add("version", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<ndarray::NdArray>()?;
    creation::register(module)?;
    device::register(module)?;
    dlpack::register(module)?;
    errors::register(module)?;
    exchange::register(module)?;
    fft::register(module)?;
    image::register(module)?;
    kernels::register(module)?;
    linalg::register(module)?;
    ndarray::primitives::register(module)?;
    memory::register(module)?;
    products::register(module)?;
    profile::register(module)?;
    stream::register(module)?;
    texture::register(module)?;
    waiting::register(module)?;
    ufunc::register(module)
}

/// Adds functions to a module.
macro_rules! add_functions {
    ($module:expr, $($function:path),+ $(,)?) => {
        $($module.add_function(pyo3::wrap_pyfunction!($function, $module)?)?;)+
    };
}
use add_functions;
