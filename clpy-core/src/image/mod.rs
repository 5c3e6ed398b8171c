//! The kernels under `clpyx.scipy.ndimage`, which read the neighbours of each element.

mod boundary;
mod distance;
mod fold;
mod front;
mod label;
mod long_rank;
mod numbers;
mod prefilter;
mod rank;
mod rescale;
mod splines;
mod tiling;
mod warp;
mod window;

pub use boundary::Boundary;
pub use distance::lower_envelope;
pub use fold::Fold;
pub use front::advance_front;
pub use label::label;
pub use prefilter::spline_filter;
pub use rescale::Stretch;
pub use splines::{Extension, Placement, Spline};
pub use window::{Sweep, Window};
