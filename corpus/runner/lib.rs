//! Runs ultima's output on a device. `docs/ultima-internals.md` describes the form of a case.

mod script;
mod session;
mod values;

pub use script::{Script, Step};
pub use session::{Session, build, is_beyond, options_for};
