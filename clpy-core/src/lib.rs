//! Arrays on OpenCL devices.

pub mod device;
#[allow(unused)]
mod error;
pub mod host;
pub mod opencl;

pub use error::{Error, Result};
