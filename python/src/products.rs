//! Matrix products.

use clpy_core::blas::{self, tuning};
use clpy_core::device::Device;
use clpy_core::{Array, DType, Number};
use indicatif::ProgressBar;
use pyo3::prelude::*;

use crate::arguments::Operand;
use crate::dtypes::{DTypeArg, number_of};
use crate::errors::{Result, raise};
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, matmul, gemm, tune_products, forget_tuning);
    Ok(())
}

fn product(py: Python, a: &Array, b: &Array, dtype: Option<DType>) -> Result<NdArray> {
    NdArray::result(py, a.matmul(b, dtype)?)
}

#[pyfunction]
#[pyo3(signature = (a, b, dtype=None))]
fn matmul(a: PyRef<NdArray>, b: PyRef<NdArray>, dtype: Option<DTypeArg>) -> Result<NdArray> {
    product(a.py(), &a.array, &b.array, dtype.map(|dtype| dtype.0))
}

fn factor(object: &Bound<PyAny>) -> Result<Number> {
    match number_of(object)? {
        Some(number) => Ok(number),
        None => raise!(PyTypeError, "a factor must be a number, not {}", object.get_type()),
    }
}

#[pyfunction]
fn gemm(
    alpha: &Bound<PyAny>,
    a: PyRef<NdArray>,
    b: PyRef<NdArray>,
    beta: &Bound<PyAny>,
    c: PyRef<NdArray>,
) -> Result<()> {
    Ok(blas::gemm(factor(alpha)?, &a.array, &b.array, factor(beta)?, &c.array)?)
}

/// The dtype, size, method, its seconds and the default's seconds.
type Winner = (String, usize, String, f64, f64);

/// Times the methods on the current device, and keeps the winners.
#[pyfunction]
fn tune_products(py: Python) -> Result<Vec<Winner>> {
    let bar = ProgressBar::new(0);
    let winners = tuning::tune(|done, total| -> Result<()> {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        Ok(py.check_signals()?)
    })?;
    tuning::keep(Device::current()?, &winners)?;
    let row =
        |w: tuning::Winner| (w.dtype, w.size, w.method.to_string(), w.seconds, w.default_seconds);
    Ok(winners.into_iter().map(row).collect())
}

#[pyfunction]
fn forget_tuning() -> Result<()> {
    Ok(tuning::keep(Device::current()?, &[])?)
}

impl NdArray {
    /// Leaves an operand of an unknown type to its own class.
    fn times<'py>(&self, other: &Bound<'py, PyAny>, reflected: bool) -> Result<Bound<'py, PyAny>> {
        let py = other.py();
        let other = match Operand::of(other)? {
            Some(Operand::Array(other)) => other,
            Some(_) => raise!(PyValueError, "matmul needs arrays: use * for scalars"),
            None => return Ok(py.NotImplemented().into_bound(py)),
        };
        let [a, b] = if reflected { [&*other, self] } else { [self, &*other] };
        Ok(Bound::new(py, product(py, &a.array, &b.array, None)?)?.into_any())
    }
}

#[pymethods]
impl NdArray {
    fn __matmul__<'py>(&self, other: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        self.times(other, false)
    }

    fn __rmatmul__<'py>(&self, other: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        self.times(other, true)
    }
}
