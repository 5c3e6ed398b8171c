//! The factorisations under `clpy.linalg`. Each takes stacks of matrices with three axes.

use clpy_core::linalg::{self, Triangle};
use pyo3::prelude::*;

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

#[pyfunction]
fn solve(a: PyRef<NdArray>, b: Option<PyRef<NdArray>>) -> Result<(NdArray, NdArray)> {
    let solution = linalg::solve(&a.array, b.as_ref().map(|b| &b.array))?;
    Ok((solution.x.into(), solution.diagonal.into()))
}

#[pyfunction]
fn lu(a: PyRef<NdArray>) -> Result<(NdArray, NdArray)> {
    let (factors, pivots) = linalg::lu(&a.array)?;
    Ok((factors.into(), pivots.into()))
}

#[pyfunction]
fn exchanged_rows(b: PyRef<NdArray>, pivots: PyRef<NdArray>) -> Result<NdArray> {
    Ok(linalg::exchanged_rows(&b.array, &pivots.array)?.into())
}

#[pyfunction]
fn solve_triangular(
    t: PyRef<NdArray>,
    b: PyRef<NdArray>,
    is_lower: bool,
    is_unit: bool,
) -> Result<NdArray> {
    Ok(linalg::solve_triangular(&t.array, &b.array, Triangle { is_lower, is_unit })?.into())
}

#[pyfunction]
fn cholesky(a: PyRef<NdArray>) -> Result<NdArray> {
    Ok(linalg::cholesky(&a.array)?.into())
}

#[pyfunction]
fn qr(a: PyRef<NdArray>, q_columns: usize) -> Result<(NdArray, NdArray, NdArray)> {
    let qr = linalg::qr(&a.array, q_columns)?;
    Ok((qr.packed.into(), qr.tau.into(), qr.q.into()))
}

#[pyfunction]
fn spectrum(
    a: PyRef<NdArray>,
    is_hermitian: bool,
    wants_vectors: bool,
) -> Result<(NdArray, NdArray)> {
    let spectrum = linalg::spectrum(&a.array, is_hermitian, wants_vectors)?;
    Ok((spectrum.values.into(), spectrum.vectors.into()))
}
