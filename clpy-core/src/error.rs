//! Errors, in the classes that a CuPy program tells apart.

use crate::host::{Interruption, Origin};
use crate::opencl::{BuildError, Status};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A shape or value that the operation does not accept.
    #[error("{0}")]
    Value(String),
    /// A dtype that the operation does not accept.
    #[error("{0}")]
    Type(String),
    #[error("{0}")]
    Index(String),
    #[error("axis {axis} is out of bounds for array of dimension {ndim}")]
    Axis { axis: isize, ndim: usize },
    /// An integer that does not fit its dtype.
    #[error("{0}")]
    Overflow(String),
    /// Something that this device cannot do.
    #[error("{0}")]
    Unsupported(String),
    #[error("out of memory allocating {requested} bytes: {cause}")]
    OutOfMemory { requested: usize, in_use: usize, cause: String },
    #[error("{0}")]
    NoDevice(String),
    /// An environment variable with a bad value.
    #[error("{0}")]
    Setting(String),
    /// Source that did not translate or build, with the compiler's messages.
    #[error("{0}")]
    Compile(String),
    /// A launch that the device cannot make, or a kernel that stopped itself.
    #[error("{0}")]
    Kernel(String),
    #[error(transparent)]
    Driver(#[from] Status),
    /// The host ended a wait. The work that was waited for goes on.
    #[error("{0}")]
    Interrupted(Interruption),
    /// An error in work that was asked for earlier, at `origin`.
    #[error("{cause}")]
    Deferred { cause: Box<Error>, origin: Origin },
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        if error.log.is_empty() { error.status.into() } else { Self::Compile(error.to_string()) }
    }
}

/// Returns an error of the given class with a formatted message.
macro_rules! bail {
    ($class:ident, $($message:tt)+) => {
        return Err($crate::Error::$class(format!($($message)+)))
    };
}
pub(crate) use bail;

impl Error {
    /// Whether freeing memory could mend it.
    pub fn is_out_of_memory(&self) -> bool {
        match self {
            Self::OutOfMemory { .. } => true,
            Self::Driver(status) => status.is_out_of_memory(),
            Self::Deferred { cause, .. } => cause.is_out_of_memory(),
            _ => false,
        }
    }

    /// For a caller that can do without the work that failed. It still passes an interruption on.
    pub(crate) fn ignore(self) -> Result<()> {
        if matches!(self, Self::Interrupted(_)) { Err(self) } else { Ok(()) }
    }

    /// Marks an error as one of deferred work. The first origin is the one that counts.
    pub(crate) fn at(self, origin: Origin) -> Self {
        match self {
            Self::Deferred { .. } | Self::Interrupted(_) => self,
            cause => Self::Deferred { cause: Box::new(cause), origin },
        }
    }
}
