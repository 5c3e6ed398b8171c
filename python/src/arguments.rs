//! Reads the kinds of argument that many routines share.

use clpy_core::layout::{MAX_RANK, Shape, Strides};
use clpy_core::{Input, Number, Order, Scalar};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};

use crate::dtypes::{number_of, numpy, scalar_of};
use crate::errors::raise;
use crate::ndarray::NdArray;

/// Something that an elementwise operation accepts.
pub enum Operand<'py> {
    Array(PyRef<'py, NdArray>),
    Scalar(Scalar),
    Number(Number),
}

impl<'py> Operand<'py> {
    /// `None` for any other type: lists and NumPy arrays are never transferred unasked.
    #[inline]
    pub fn of(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        if let Ok(array) = object.cast_exact::<NdArray>() {
            Ok(Some(Self::Array(array.try_borrow()?)))
        } else if let Ok(float) = object.cast_exact::<PyFloat>() {
            Ok(Some(Self::Number(Number::Float(float.value()))))
        } else {
            Self::of_any(object)
        }
    }

    fn of_any(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        if !object.is_exact_instance_of::<PyInt>() {
            if let Ok(array) = object.cast::<NdArray>() {
                return Ok(Some(Self::Array(array.try_borrow()?)));
            }
            if object.is_instance(numpy(object.py())?.generic.bind(object.py()))? {
                return Ok(scalar_of(object).ok().map(Self::Scalar));
            }
            // CuPy's protocol for objects that wrap an array, such as `poly1d`.
            let unwrap = pyo3::intern!(object.py(), "__cupy_get_ndarray__");
            if let Some(unwrap) = object.getattr_opt(unwrap)? {
                return Ok(Some(Self::Array(unwrap.call0()?.extract()?)));
            }
        }
        Ok(number_of(object)?.map(Self::Number))
    }

    #[inline]
    pub fn required(object: &Bound<'py, PyAny>) -> PyResult<Self> {
        match Self::of(object)? {
            Some(operand) => Ok(operand),
            None => raise!(
                PyTypeError,
                "Unsupported type {}: use clpy.asarray to move it to the device",
                object.get_type()
            ),
        }
    }

    /// The array, if it is of a subclass.
    #[inline]
    pub fn subclassed(&self) -> Option<&PyRef<'py, NdArray>> {
        if let Self::Array(array) = self
            && array.is_subclass
        {
            Some(array)
        } else {
            None
        }
    }

    #[inline]
    pub fn input(&self) -> Input<'_> {
        match self {
            Self::Array(array) => Input::Array(&array.array),
            Self::Scalar(scalar) => Input::Scalar(*scalar),
            Self::Number(number) => Input::Number(*number),
        }
    }
}

/// An integer, or a sequence of them.
pub struct Integers(pub Strides);

impl<'py> FromPyObject<'_, 'py> for Integers {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let one = |item: &Bound<PyAny>| {
            item.extract::<isize>().map_err(|error| {
                match error.is_instance_of::<PyOverflowError>(item.py()) {
                    true => PyValueError::new_err(format!("{item} is too large for a dimension")),
                    false => error,
                }
            })
        };
        if object.is_none() {
            raise!(PyTypeError, "expected integers, not None. Use () for none at all");
        }
        if object.is_instance_of::<PyInt>() || object.len().is_err() {
            return Ok(Self(Strides::from_elem(one(&object)?, 1)));
        }
        // One too many is enough for the core to refuse.
        object
            .try_iter()?
            .take(MAX_RANK + 1)
            .map(|item| one(&item?))
            .collect::<PyResult<_>>()
            .map(Self)
    }
}

impl Integers {
    /// Reads `f(2, 3)` and `f((2, 3))` alike.
    pub fn spread(arguments: &Bound<PyTuple>) -> PyResult<Self> {
        if arguments.len() == 1 { arguments.get_item(0)?.extract() } else { arguments.extract() }
    }

    pub fn shape(&self) -> PyResult<Shape> {
        let extents: Result<Shape, _> =
            self.0.iter().map(|&extent| usize::try_from(extent)).collect();
        extents.map_err(|_| PyValueError::new_err("negative dimensions are not allowed"))
    }
}

/// An `order` parameter. `None` leaves the choice to the routine.
#[derive(Clone, Copy)]
pub struct OrderArg(pub Order);

impl<'py> FromPyObject<'_, 'py> for OrderArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(match object.extract::<&str>()? {
            "C" | "c" => Order::C,
            "F" | "f" => Order::F,
            "A" | "a" => Order::Any,
            "K" | "k" => Order::Keep,
            other => {
                raise!(PyValueError, "order must be one of 'C', 'F', 'A', or 'K' (got '{other}')")
            }
        }))
    }
}

impl OrderArg {
    pub fn letter(self) -> char {
        match self.0 {
            Order::C => 'C',
            Order::F => 'F',
            Order::Any => 'A',
            Order::Keep => 'K',
        }
    }
}

pub fn order_or(order: Option<OrderArg>, default: Order) -> Order {
    order.map_or(default, |order| order.0)
}
