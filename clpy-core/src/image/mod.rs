//! The kernels under `clpyx.scipy.ndimage`, which read the neighbours of each element.

mod boundary;
mod fold;
mod rank;
mod tiling;
mod window;

pub use boundary::Boundary;
pub use fold::Fold;
pub use window::{Sweep, Window};
