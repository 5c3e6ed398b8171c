//! The kernels under `clpyx.scipy.ndimage`, which read the neighbours of each element.

mod boundary;

pub use boundary::Boundary;
