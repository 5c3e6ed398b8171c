//! The kernels under `clpyx.scipy.ndimage`.

mod filters;

use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<filters::Window>()
}
