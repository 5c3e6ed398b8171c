//! Factorisations and solutions for stacks of matrices, which are arrays with three axes.
//!
//! Kernels factorise narrow panels and solve small triangles. Everything larger is cut into those
//! and into matrix products. Nothing here waits for the device, so a failure shows in the values.

mod cholesky;
mod jacobi;
mod lu;
mod panel;
mod qr;
mod stack;
mod triangular;

pub use cholesky::cholesky;
pub use jacobi::{LARGEST_SPECTRUM, Spectrum, spectrum};
pub use lu::{Solution, exchanged_rows, lu, solve};
pub use qr::{Qr, qr};
pub use triangular::{Triangle, solve_triangular};
