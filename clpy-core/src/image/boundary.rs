//! What lies beyond the ends of an axis.

use std::str::FromStr;

use crate::error::bail;
use crate::{Error, Result};

/// How the elements `a b c d` go on. `kernels/boundary.cl` has the same numbers, and takes one as
/// an argument, so a new mode compiles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boundary {
    /// `k k | a b c d | k k`
    Constant = 0,
    /// `a a | a b c d | d d`
    Nearest = 1,
    /// `b a | a b c d | d c`
    Reflect = 2,
    /// `c b | a b c d | c b`
    Mirror = 3,
    /// `c d | a b c d | a b`
    Wrap = 4,
}

impl FromStr for Boundary {
    type Err = Error;

    /// SciPy's names, as its filters read them.
    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "constant" | "grid-constant" => Self::Constant,
            "nearest" => Self::Nearest,
            "reflect" | "grid-mirror" => Self::Reflect,
            "mirror" => Self::Mirror,
            "wrap" | "grid-wrap" => Self::Wrap,
            _ => bail!(Value, "there is no boundary mode '{name}'"),
        })
    }
}
