//! The factorisations under `clpy.linalg`. Each takes stacks of matrices with three axes.

use clpy_core::Array;
use clpy_core::linalg::{self, Triangle};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::Result;
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(
        module,
        solve,
        lu,
        exchanged_rows,
        solve_triangular,
        cholesky,
        qr,
        spectrum
    );
    module.add("LARGEST_SPECTRUM", linalg::LARGEST_SPECTRUM)
}

type Results<'py> = Result<Bound<'py, PyTuple>>;

fn results<const N: usize>(py: Python<'_>, arrays: [Array; N]) -> Results<'_> {
    let placed = arrays.into_iter().map(|array| NdArray::result(py, array));
    Ok(PyTuple::new(py, placed.collect::<Result<Vec<_>>>()?)?)
}

#[pyfunction]
fn solve<'py>(a: PyRef<'py, NdArray>, b: Option<PyRef<NdArray>>) -> Results<'py> {
    let solution = linalg::solve(&a.array, b.as_ref().map(|b| &b.array))?;
    results(a.py(), [solution.x, solution.diagonal])
}

#[pyfunction]
fn lu<'py>(a: PyRef<'py, NdArray>) -> Results<'py> {
    let (factors, pivots) = linalg::lu(&a.array)?;
    results(a.py(), [factors, pivots])
}

#[pyfunction]
fn exchanged_rows(b: PyRef<NdArray>, pivots: PyRef<NdArray>) -> Result<NdArray> {
    NdArray::result(b.py(), linalg::exchanged_rows(&b.array, &pivots.array)?)
}

#[pyfunction]
fn solve_triangular(
    t: PyRef<NdArray>,
    b: PyRef<NdArray>,
    is_lower: bool,
    is_unit: bool,
) -> Result<NdArray> {
    NdArray::result(
        t.py(),
        linalg::solve_triangular(&t.array, &b.array, Triangle { is_lower, is_unit })?,
    )
}

#[pyfunction]
fn cholesky(a: PyRef<NdArray>) -> Result<NdArray> {
    NdArray::result(a.py(), linalg::cholesky(&a.array)?)
}

#[pyfunction]
fn qr<'py>(a: PyRef<'py, NdArray>, q_columns: usize) -> Results<'py> {
    let qr = linalg::qr(&a.array, q_columns)?;
    results(a.py(), [qr.packed, qr.tau, qr.q])
}

#[pyfunction]
fn spectrum<'py>(a: PyRef<'py, NdArray>, is_hermitian: bool, wants_vectors: bool) -> Results<'py> {
    let spectrum = linalg::spectrum(&a.array, is_hermitian, wants_vectors)?;
    results(a.py(), [spectrum.values, spectrum.vectors])
}
