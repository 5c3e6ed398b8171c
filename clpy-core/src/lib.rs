//! Arrays on any OpenCL device, with NumPy's meaning and fused kernels.
//!
//! ```
//! use clpy_core::{Array, DType, Number, Reduction, ops};
//!
//! let x = Array::ramp(&[1000], 0, &[1])?.astype(DType::Float32, Default::default())?;
//! let squares = ops::MULTIPLY.apply(&[(&x).into(), (&x).into()])?;
//! let largest = squares.reduce(&ops::MAXIMUM, Reduction::default())?;
//! // Nothing has run so far. Reading the value launches the fused kernel.
//! assert_eq!(largest.item()?.number(), Number::Float(998_001.0));
//! # Ok::<(), clpy_core::Error>(())
//! ```
//!
//! From the top down: [`Array`] records operations from the table in [`ops`] in a deferred
//! graph, which is planned into fused jobs. Those are lowered to [`ir`], printed as OpenCL C or
//! interpreted, and launched on a [`device`] through [`opencl`].

mod array;
pub mod blas;
pub mod cache;
mod codegen;
pub mod device;
mod dtype;
mod error;
pub mod fft;
mod graph;
pub mod host;
pub mod image;
pub mod ir;
pub mod layout;
pub mod linalg;
pub mod opencl;
pub mod ops;
mod primitives;
pub mod profile;
mod scalar;
mod template;
pub mod user;

pub use array::{Array, Input, Options, Order, Parameter, Reduction, Subscript, normalize_axis};
pub use dtype::{Casting, DType, Kind};
pub use error::{Error, Result};
pub use graph::{Foreign, Lease, Loan};
pub use primitives::{Index, Selection};
pub use scalar::{Number, Scalar};
