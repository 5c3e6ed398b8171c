//! The kernels under `clpyx.scipy.ndimage`.

mod filters;
mod geometry;

use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    geometry::register(module)?;
    module.add_class::<filters::Window>()
}
