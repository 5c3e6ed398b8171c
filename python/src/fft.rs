//! The transforms under `clpy.fft`.

use clpy_core::fft::{Plan, Request};
use pyo3::prelude::*;

use crate::dtypes::DTypeArg;
use crate::errors::Result;
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<LinePlan>()
}

/// A plan for transforms along the last axis.
#[pyclass(module = "clpy._native", frozen)]
struct LinePlan(Plan);

#[pymethods]
impl LinePlan {
    #[new]
    fn new(
        points: usize,
        dtype: DTypeArg,
        is_real: bool,
        lines: usize,
        is_strided: bool,
    ) -> Result<Self> {
        Ok(Self(Plan::new(Request { points, dtype: dtype.0, is_real, lines, is_strided })?))
    }

    #[getter]
    fn table_bytes(&self) -> usize {
        self.0.table_bytes()
    }

    fn run(
        &self,
        source: PyRef<NdArray>,
        target: PyRef<NdArray>,
        is_inverse: bool,
        scale: f64,
    ) -> Result<()> {
        Ok(self.0.run(&source.array, &target.array, is_inverse, scale)?)
    }
}
