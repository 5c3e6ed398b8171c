//! NumPy's dtype and scalar objects, and Python's numbers.

use clpy_core::{DType, Number, Scalar};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt, PyString, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::errors::raise;
use crate::ffi::HostMemory;

pub struct NumPy {
    dtype: Py<PyAny>,
    pub empty: Py<PyAny>,
    pub generic: Py<PyType>,
    pub ndarray: Py<PyType>,
    /// The dtype object and the scalar type of each of ours that NumPy has.
    known: Vec<(DType, Py<PyAny>, Py<PyAny>)>,
}

pub fn numpy(py: Python<'_>) -> PyResult<&NumPy> {
    static NUMPY: PyOnceLock<NumPy> = PyOnceLock::new();
    NUMPY.get_or_try_init(py, || {
        let module = py.import("numpy")?;
        let known = DType::all().filter(|&dtype| dtype != DType::BFloat16).map(|dtype| {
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
    match numpy(py)?.known.iter().find(|known| known.0 == dtype) {
        Some(known) => Ok(known.1.bind(py).clone()),
        None => bfloat16(py),
    }
}

/// `ml_dtypes` is optional, so it is imported only once a program has asked for its dtype.
fn bfloat16(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    static BFLOAT16: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let object = BFLOAT16.get_or_try_init(py, || {
        numpy(py)?.dtype.call1(py, (py.import("ml_dtypes")?.getattr("bfloat16")?,))
    });
    Ok(object?.bind(py).clone())
}

/// Reads anything that `numpy.dtype` accepts.
pub fn dtype_of(object: &Bound<PyAny>) -> PyResult<DType> {
    let numpy = numpy(object.py())?;
    if let Some(known) = numpy.known.iter().find(|known| object.is(&known.1) || object.is(&known.2))
    {
        return Ok(known.0);
    }
    let (py, name) = (object.py(), DType::BFloat16.name());
    let described = match object.cast::<PyString>().is_ok_and(|text| text == name) {
        true => bfloat16(py)?,
        false => numpy.dtype.bind(py).call1((object,))?,
    };
    for (dtype, known, _) in &numpy.known {
        if described.eq(known)? {
            return Ok(*dtype);
        }
    }
    let is_native = described.getattr("isnative")?.is_truthy()?;
    if is_native && described.getattr("type")?.getattr("__name__")?.eq(name)? {
        return Ok(DType::BFloat16);
    }
    let hint = if is_native { "" } else { ": devices take only the host's byte-order" };
    raise!(PyValueError, "Unsupported dtype {described}{hint}")
}

/// A dtype of the engine's, or one of records, whose arrays the package `clpy._records` makes.
pub enum AnyDType<'py> {
    Plain(DType),
    Records(Bound<'py, PyAny>),
}

impl<'py> FromPyObject<'_, 'py> for AnyDType<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        dtype_of(&object).map(Self::Plain).or_else(|error| {
            let described = numpy(object.py())?.dtype.bind(object.py()).call1((object,))?;
            match described.getattr("char")?.eq("V")? {
                true => Ok(Self::Records(described)),
                false => Err(error),
            }
        })
    }
}

/// Leaves a call to the function `name` of `clpy._records`.
pub fn for_records<'py>(
    py: Python<'py>,
    name: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("clpy._records")?.call_method1(name, arguments)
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
