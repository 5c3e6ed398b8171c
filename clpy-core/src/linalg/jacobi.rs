//! Eigenvalues and singular values of small matrices.

use super::stack::Stack;
use crate::error::bail;
use crate::opencl::Argument;
use crate::template::{Define, Pass, Template, template};
use crate::{Array, Result};

static JACOBI: Template = template!("jacobi" using "teams", "columns");

/// The most rows or columns that [`spectrum`] takes.
pub const LARGEST_SPECTRUM: usize = 32;

pub struct Spectrum {
    /// Eigenvalues in increasing order, or singular values in decreasing order.
    pub values: Array,
    /// Eigenvectors or right singular vectors, as columns. Empty unless they were asked for.
    pub vectors: Array,
}

/// Of a stack of small square matrices. Hermitian ones are read from their lower triangles.
/// A matrix that is not finite gives NaN.
pub fn spectrum(a: &Array, is_hermitian: bool, wants_vectors: bool) -> Result<Spectrum> {
    let a = Stack::square(a)?;
    let order = a.rows;
    if order > LARGEST_SPECTRUM {
        bail!(Value, "Jacobi's method takes at most {LARGEST_SPECTRUM} rows, not {order}");
    }
    let values = Array::empty(&[a.count, order], a.dtype().real())?;
    let vectors = a.empty(if wants_vectors { order } else { 0 }, order)?;
    if !a.is_empty() {
        let (teams, words) = (a.teams(16 * order.pow(3))?, a.words());
        let scratch = teams.scratch(2 * order * order, a.dtype())?;
        let arguments = [
            Pass::Read(&a.array),
            Pass::Value(Argument::Words(&words)),
            Pass::Write(&scratch),
            Pass::Size(scratch.shape()[1]),
            Pass::Size(is_hermitian.into()),
            Pass::Write(&values),
            Pass::Size(wants_vectors.into()),
            if wants_vectors { Pass::Write(&vectors.array) } else { Pass::Null },
        ];
        let kernels =
            a.kernels(&JACOBI, teams.size, &[Define::Number("LARGEST", LARGEST_SPECTRUM)])?;
        kernels.launch("jacobi", teams.grid, &arguments)?;
    }
    Ok(Spectrum { values, vectors: vectors.transposed()?.array })
}
