//! The calls into CPython that PyO3 has no safe form for.

#![allow(unsafe_code)]

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PySlice;
use pyo3::{PyErr, ffi};

/// The memory of a C-contiguous host array, which stays in place until this is dropped.
pub struct HostMemory<'py> {
    view: Box<ffi::Py_buffer>,
    _attached: Python<'py>,
}

impl<'py> HostMemory<'py> {
    pub fn of(object: &Bound<'py, PyAny>) -> PyResult<Self> {
        let mut view = Box::new(ffi::Py_buffer::new());
        // SAFETY: both pointers are valid, and the thread is attached.
        match unsafe {
            ffi::PyObject_GetBuffer(object.as_ptr(), &raw mut *view, ffi::PyBUF_C_CONTIGUOUS)
        } {
            0 => Ok(Self { view, _attached: object.py() }),
            _ => Err(PyErr::fetch(object.py())),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        if self.view.len == 0 {
            return &[];
        }
        // SAFETY: the exporter keeps `len` bytes there until the view is released.
        unsafe { std::slice::from_raw_parts(self.view.buf.cast(), self.view.len as usize) }
    }

    pub fn bytes_mut(&mut self) -> PyResult<&mut [u8]> {
        match (self.view.readonly, self.view.len) {
            (0, 0) => Ok(&mut []),
            (0, len) => {
                // SAFETY: as in `bytes`, and the exporter allows writing.
                Ok(unsafe { std::slice::from_raw_parts_mut(self.view.buf.cast(), len as usize) })
            }
            _ => Err(PyValueError::new_err("the output array is read-only")),
        }
    }
}

impl Drop for HostMemory<'_> {
    fn drop(&mut self) {
        // SAFETY: the view was filled by `PyObject_GetBuffer`, and the thread is attached.
        unsafe { ffi::PyBuffer_Release(&raw mut *self.view) };
    }
}

/// Gives the buffer protocol, which Python 3.11 classes cannot define, to a subclass whose
/// `_host` is a writable array.
#[pyclass(subclass, frozen, module = "clpy._native")]
pub struct HostRange;

#[pymethods]
impl HostRange {
    #[new]
    #[pyo3(signature = (*_arguments, **_keywords))]
    fn new(_arguments: &Bound<PyAny>, _keywords: Option<&Bound<PyAny>>) -> Self {
        Self
    }

    unsafe fn __getbuffer__(
        this: Bound<Self>,
        view: *mut ffi::Py_buffer,
        flags: std::ffi::c_int,
    ) -> PyResult<()> {
        let host = this.getattr("_host")?;
        let mut memory = HostMemory::of(&host)?;
        let bytes = memory.bytes_mut()?;
        let (start, size) = (bytes.as_mut_ptr().cast(), bytes.len() as isize);
        // SAFETY: CPython passes a valid `view`, which holds `this` and so the memory.
        match unsafe { ffi::PyBuffer_FillInfo(view, this.as_ptr(), start, size, 0, flags) } {
            0 => Ok(()),
            _ => Err(PyErr::fetch(this.py())),
        }
    }
}

/// Calls `function` once the interpreter has shut down, or now if its list of those is full.
pub fn after_python(py: Python, function: extern "C" fn()) {
    // SAFETY: the thread is attached, and extension modules are never unloaded.
    if unsafe { ffi::Py_AtExit(Some(function)) } != 0 {
        py.detach(|| function());
    }
}

/// The start, stop and step of a slice. An end that is missing or too large is the machine's extreme.
pub fn slice_parts(slice: &Bound<PySlice>) -> PyResult<[isize; 3]> {
    let [mut start, mut stop, mut step] = [0; 3];
    // SAFETY: the thread is attached, and the pointers are valid.
    match unsafe {
        ffi::PySlice_Unpack(slice.as_ptr(), &raw mut start, &raw mut stop, &raw mut step)
    } {
        0 => Ok([start, stop, step]),
        _ => Err(PyErr::fetch(slice.py())),
    }
}

/// A running Python function.
pub struct Frame<'py>(pub Bound<'py, PyAny>);

impl<'py> Frame<'py> {
    pub fn innermost(py: Python<'py>) -> Option<Self> {
        // SAFETY: the thread is attached, and the result is null or a borrowed frame.
        unsafe { Bound::from_borrowed_ptr_or_opt(py, ffi::PyEval_GetFrame().cast()) }.map(Self)
    }

    pub fn caller(&self) -> Option<Self> {
        let caller = self.0.getattr(pyo3::intern!(self.0.py(), "f_back")).ok();
        caller.filter(|frame| !frame.is_none()).map(Self)
    }

    /// Unlike reading `f_code`, this raises no audit event.
    pub fn code(&self) -> Bound<'py, PyAny> {
        // SAFETY: `self.0` is a frame, for which this returns a new reference.
        unsafe {
            Bound::from_owned_ptr(self.0.py(), ffi::PyFrame_GetCode(self.0.as_ptr().cast()).cast())
        }
    }
}
