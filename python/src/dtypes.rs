//! NumPy's dtype and scalar objects, and Python's numbers.

use clpy_core::{DType, Number, Scalar};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::errors::raise;
use crate::ffi::HostMemory;

pub struct NumPy {
    dtype: Py<PyAny>,
    pub empty: Py<PyAny>,
    pub generic: Py<PyType>,
    pub ndarray: Py<PyType>,
    /// The dtype object and the scalar type of each of ours.
    known: Vec<(DType, Py<PyAny>, Py<PyAny>)>,
}

pub fn numpy(py: Python<'_>) -> PyResult<&NumPy> {
    static NUMPY: PyOnceLock<NumPy> = PyOnceLock::new();
    NUMPY.get_or_try_init(py, || {
        let module = py.import("numpy")?;
        let known = DType::all().map(|dtype| {
            let object = module.call_method1("dtype", (dtype.name(),))?;
            Ok((dtype, object.clone().unbind(), object.getattr("type")?.unbind()))
        });
        Ok(NumPy {
            dtype: module.getattr("dtype")?.unbind(),
            empty: module.getattr("empty")?.unbind(),
            generic: module.getattr("generic")?.cast_into()?.unbind(),
            ndarray: module.getattr("ndarray")?.cast_into()?.unbind(),
            known: known.collect::<PyResult<_>>()?,
        })
    })
}

/// The `numpy.dtype` of one of ours.
pub fn dtype_object(py: Python<'_>, dtype: DType) -> PyResult<Bound<'_, PyAny>> {
    Ok(numpy(py)?.known[dtype as usize].1.bind(py).clone())
}

/// Reads anything that `numpy.dtype` accepts.
pub fn dtype_of(object: &Bound<PyAny>) -> PyResult<DType> {
    let numpy = numpy(object.py())?;
    if let Some(known) = numpy.known.iter().find(|known| object.is(&known.1) || object.is(&known.2))
    {
        return Ok(known.0);
    }
    let described = numpy.dtype.bind(object.py()).call1((object,))?;
    for (dtype, known, _) in &numpy.known {
        if described.eq(known)? {
            return Ok(*dtype);
        }
    }
    raise!(PyValueError, "Unsupported dtype {described}")
}

/// A `dtype` parameter.
#[derive(Clone, Copy)]
pub struct DTypeArg(pub DType);

impl<'py> FromPyObject<'_, 'py> for DTypeArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        dtype_of(&object).map(Self)
    }
}

/// A Python number. NumPy's float64 and complex128 pass too, so rule those out first.
pub fn number_of(object: &Bound<PyAny>) -> PyResult<Option<Number>> {
    Ok(Some(if let Ok(float) = object.cast::<PyFloat>() {
        Number::Float(float.value())
    } else if let Ok(truth) = object.cast::<PyBool>() {
        Number::Bool(truth.is_true())
    } else if object.is_instance_of::<PyInt>() {
        let exact = object.extract::<i64>().map(i128::from).or_else(|_| object.extract());
        exact.map(Number::Int).or_else(|_| object.extract().map(Number::Float))?
    } else if let Ok(complex) = object.cast::<PyComplex>() {
        Number::Complex(complex.real(), complex.imag())
    } else {
        return Ok(None);
    }))
}

/// A NumPy scalar, or a NumPy array of one element.
pub fn scalar_of(object: &Bound<PyAny>) -> PyResult<Scalar> {
    let dtype = dtype_of(&object.getattr(intern!(object.py(), "dtype"))?)?;
    match HostMemory::of(object)?.bytes() {
        bytes if bytes.len() == dtype.size() => Ok(Scalar::from_bytes(dtype, bytes)),
        _ => raise!(PyValueError, "expected a single value"),
    }
}

pub fn number_object(py: Python<'_>, number: Number) -> PyResult<Bound<'_, PyAny>> {
    match number {
        Number::Bool(truth) => truth.into_bound_py_any(py),
        Number::Int(value) => match i64::try_from(value) {
            Ok(value) => value.into_bound_py_any(py),
            Err(_) => value.into_bound_py_any(py),
        },
        Number::Float(value) => value.into_bound_py_any(py),
        Number::Complex(re, im) => Ok(PyComplex::from_doubles(py, re, im).into_any()),
    }
}
