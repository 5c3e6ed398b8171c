//! The core's errors as the exceptions that CuPy raises.

use clpy_core::Error;
use pyo3::exceptions::{
    PyException, PyIndexError, PyMemoryError, PyNotImplementedError, PyOverflowError,
    PyRuntimeError, PyTypeError, PyValueError,
};
use pyo3::prelude::*;
use pyo3::{create_exception, import_exception};

import_exception!(numpy.exceptions, AxisError);
create_exception!(clpy, OutOfMemoryError, PyMemoryError, "The device has no room for an array.");
create_exception!(
    clpy,
    CUDARuntimeError,
    PyRuntimeError,
    "There is no device, or its driver failed."
);
create_exception!(
    clpy,
    CompileException,
    PyException,
    "A kernel could not be translated or built."
);

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    let py = module.py();
    let classes = [
        (py.get_type::<OutOfMemoryError>(), "clpy.cuda.memory"),
        (py.get_type::<CUDARuntimeError>(), "clpy.cuda.runtime"),
        (py.get_type::<CompileException>(), "clpy.cuda.compiler"),
    ];
    classes.into_iter().try_for_each(|(class, home)| {
        class.setattr("__module__", home)?;
        module.add(class.name()?, class)
    })
}

/// An error from either side, so that `?` works on both.
pub struct Raised(PyErr);

pub type Result<T, E = Raised> = std::result::Result<T, E>;

impl From<Raised> for PyErr {
    fn from(Raised(error): Raised) -> Self {
        error
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        Self(match error {
            Error::Value(_) | Error::Setting(_) => PyValueError::new_err(message),
            Error::Type(_) => PyTypeError::new_err(message),
            Error::Index(_) => PyIndexError::new_err(message),
            Error::Axis { axis, ndim } => AxisError::new_err((axis, ndim)),
            Error::Overflow(_) => PyOverflowError::new_err(message),
            Error::Unsupported(_) => PyNotImplementedError::new_err(message),
            Error::OutOfMemory { .. } => OutOfMemoryError::new_err(message),
            Error::Driver(status) if status.is_out_of_memory() => {
                OutOfMemoryError::new_err(message)
            }
            Error::Interrupted(cause) => match cause.downcast_ref::<PyErr>() {
                Some(raised) => Python::attach(|py| raised.clone_ref(py)),
                None => PyRuntimeError::new_err(message),
            },
            Error::Compile(_) => CompileException::new_err(message),
            Error::NoDevice(_) | Error::Kernel(_) | Error::Driver(_) => {
                CUDARuntimeError::new_err(message)
            }
            Error::Deferred { cause, origin } => {
                let Self(error) = (*cause).into();
                if let Some(line) = origin.describe() {
                    let note = format!("while computing the array that was made at {line}");
                    let _ = Python::attach(|py| error.add_note(py, note));
                }
                error
            }
        })
    }
}

/// Returns an exception of the given class with a formatted message.
macro_rules! raise {
    ($class:ident, $($message:tt)+) => {
        return Err(pyo3::exceptions::$class::new_err(format!($($message)+)).into())
    };
}
pub(crate) use raise;
