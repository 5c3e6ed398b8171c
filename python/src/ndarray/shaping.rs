//! Views and copies of an array.

use clpy_core::layout::{self, Shape, Strides};
use clpy_core::{Array, Casting, DType, Order, normalize_axis, ops};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use super::indexing::assign;
use super::{NdArray, warn_if_imaginary_is_lost};
use crate::arguments::{Integers, OrderArg, order_or};
use crate::dtypes::{AnyDType, for_records};
use crate::errors::{Result, raise};

type Derived<'py> = Result<Bound<'py, NdArray>>;

/// Wraps what `make` gives for this array in its own class.
fn derived<'py>(
    this: &Bound<'py, NdArray>,
    make: impl FnOnce(&Array) -> Result<Array>,
) -> Derived<'py> {
    let array = make(&this.borrow().array)?;
    Ok(NdArray::derive(this, array)?)
}

/// Byte strides in elements.
fn in_elements(strides: &[isize], dtype: DType) -> Result<Strides> {
    let size = dtype.size() as isize;
    if strides.iter().any(|stride| stride % size != 0) {
        raise!(
            PyValueError,
            "offsets and strides must be multiples of the {size} bytes of a {dtype}"
        );
    }
    Ok(strides.iter().map(|stride| stride / size).collect())
}

/// An array over the memory that starts where `bytes` does.
pub(super) fn over_bytes(
    bytes: &Array,
    dtype: DType,
    shape: &Integers,
    strides: Option<Integers>,
    order: Option<OrderArg>,
) -> Result<Array> {
    let offset = in_elements(&[bytes.offset()], dtype)?[0];
    let typed = bytes.as_strided(0, &[0], &[1])?.view_as(dtype)?;
    match strides {
        Some(strides) => {
            Ok(typed.as_strided(offset, &shape.shape()?, &in_elements(&strides.0, dtype)?)?)
        }
        None => crate::creation::in_order(shape, order, |shape| {
            layout::checked_size(shape, dtype.size())?;
            typed.as_strided(offset, shape, &layout::dense_strides(shape))
        }),
    }
}

/// A new array whose strides must stay inside the memory that a dense one would take.
pub(super) fn with_strides(dtype: DType, shape: &Integers, strides: &Integers) -> Result<Array> {
    let (shape, strides) = (shape.shape()?, in_elements(&strides.0, dtype)?);
    match Array::empty(&shape, dtype)?.as_strided(0, &shape, &strides) {
        Ok(array) => Ok(array),
        Err(error) => raise!(PyValueError, "ndarray() with strides and no memptr: {error}"),
    }
}

fn flattened(array: &Array, order: Option<OrderArg>) -> Result<Array> {
    let axes = match order_or(order, Order::C) {
        Order::Keep => visiting_order(array),
        order => array.memory_order(order),
    };
    Ok(array.transpose(&axes.iter().map(|&axis| axis as isize).collect::<Strides>())?)
}

/// The axes by falling stride. One that is broadcast has no place in memory, so it keeps its own.
fn visiting_order(array: &Array) -> Shape {
    let step =
        |axis: usize| array.strides()[axis].unsigned_abs() * (array.shape()[axis] > 1) as usize;
    let mut axes = Shape::new();
    for axis in (0..array.ndim()).rev() {
        let placed = axes.iter().enumerate().filter(|&(_, &other)| step(other) != 0);
        let outer = placed.take_while(|&(_, &other)| step(axis) != 0 && step(other) > step(axis));
        axes.insert(outer.last().map_or(0, |(place, _)| place + 1), axis);
    }
    axes
}

#[pymethods]
impl NdArray {
    /// The same elements in another shape: a view where the strides allow one.
    #[pyo3(signature = (*shape, order=None, copy=None))]
    fn reshape<'py>(
        this: &Bound<'py, Self>,
        shape: &Bound<'py, PyTuple>,
        order: Option<OrderArg>,
        copy: Option<bool>,
    ) -> Derived<'py> {
        if shape.is_empty() {
            raise!(PyTypeError, "reshape() needs a shape");
        }
        let Integers(mut shape) = Integers::spread(shape)?;
        derived(this, |array| {
            let reversed = match order_or(order, Order::C) {
                Order::Keep => raise!(PyValueError, "order 'K' is not permitted for reshaping"),
                order => order == Order::F || !array.memory_order(order).is_sorted(),
            };
            let flip = |array: Array| if reversed { array.reversed_axes() } else { array };
            if reversed {
                shape.reverse();
            }
            let source = flip(array.clone());
            let result =
                if copy == Some(true) { source.copy(Order::C)? } else { source }.reshape(&shape)?;
            if copy == Some(false) && !result.shares_storage(array) {
                raise!(PyValueError, "Unable to avoid creating a copy: no view has that shape");
            }
            Ok(flip(result))
        })
    }

    /// The elements along one axis: a view where possible.
    #[pyo3(signature = (order=None))]
    fn ravel<'py>(this: &Bound<'py, Self>, order: Option<OrderArg>) -> Derived<'py> {
        derived(this, |array| Ok(flattened(array, order)?.contiguous()?.reshape(&[-1])?))
    }

    /// A copy of the elements along one axis.
    #[pyo3(signature = (order=None))]
    fn flatten<'py>(this: &Bound<'py, Self>, order: Option<OrderArg>) -> Derived<'py> {
        derived(this, |array| Ok(flattened(array, order)?.copy(Order::C)?.reshape(&[-1])?))
    }

    /// A view with the axes in another order; by default, reversed.
    #[pyo3(signature = (*axes))]
    fn transpose<'py>(this: &Bound<'py, Self>, axes: &Bound<'py, PyTuple>) -> Derived<'py> {
        if axes.is_empty() || (axes.len() == 1 && axes.get_item(0)?.is_none()) {
            return Self::reversed_axes(this);
        }
        let Integers(axes) = Integers::spread(axes)?;
        derived(this, |array| Ok(array.transpose(&axes)?))
    }

    /// A view with the axes in reverse order.
    #[getter(T)]
    fn reversed_axes<'py>(this: &Bound<'py, Self>) -> Derived<'py> {
        derived(this, |array| Ok(array.reversed_axes()))
    }

    /// A view with the last two axes exchanged.
    #[getter(mT)]
    fn matrix_transpose<'py>(this: &Bound<'py, Self>) -> Derived<'py> {
        if this.borrow().array.ndim() < 2 {
            raise!(PyValueError, "matrix transpose with ndim < 2 is undefined");
        }
        Self::swapaxes(this, -1, -2)
    }

    /// A view with two axes exchanged.
    fn swapaxes<'py>(this: &Bound<'py, Self>, axis1: isize, axis2: isize) -> Derived<'py> {
        derived(this, |array| {
            let mut axes: Strides = (0..array.ndim() as isize).collect();
            axes.swap(normalize_axis(axis1, array.ndim())?, normalize_axis(axis2, array.ndim())?);
            Ok(array.transpose(&axes)?)
        })
    }

    /// A view without the given axes of one element; by default, without all of them.
    #[pyo3(signature = (axis=None))]
    fn squeeze<'py>(this: &Bound<'py, Self>, axis: Option<Integers>) -> Derived<'py> {
        derived(this, |array| {
            let named = clpy_core::Reduction {
                axes: axis.as_ref().map(|axes| &axes.0[..]),
                ..Default::default()
            }
            .axes_of(array)?;
            if axis.is_some()
                && (0..array.ndim()).any(|k| named.contains(k) && array.shape()[k] != 1)
            {
                raise!(
                    PyValueError,
                    "cannot select an axis to squeeze out which has size not equal to one"
                );
            }
            let kept = (0..array.ndim()).filter(|&k| !named.contains(k) || array.shape()[k] != 1);
            let (shape, strides): (Shape, Strides) =
                kept.map(|k| (array.shape()[k], array.strides()[k])).unzip();
            Ok(array.as_strided(array.offset(), &shape, &strides)?)
        })
    }

    /// The same memory as another dtype, or as another subclass.
    #[pyo3(signature = (dtype=None, r#type=None))]
    fn view<'py>(
        this: &Bound<'py, Self>,
        dtype: Option<Bound<'py, PyAny>>,
        r#type: Option<Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyAny>> {
        let as_class = |object: &Bound<'py, PyAny>| {
            object
                .cast::<PyType>()
                .ok()
                .filter(|class| class.is_subclass_of::<Self>().unwrap_or(false))
                .cloned()
        };
        let (dtype, class) = match (dtype.as_ref().and_then(as_class), r#type) {
            (Some(_), Some(_)) => raise!(PyValueError, "cannot specify the output type twice"),
            (Some(class), None) => (None, class),
            (None, None) => (dtype, this.get_type()),
            (None, Some(class)) => match as_class(&class) {
                Some(class) => (dtype, class),
                None => raise!(PyValueError, "type must be a subclass of ndarray"),
            },
        };
        let array = this.borrow().array.clone();
        let view = match dtype.map_or(Ok(AnyDType::Plain(array.dtype())), |d| d.extract())? {
            AnyDType::Plain(dtype) => array.view_as(dtype)?,
            AnyDType::Records(dtype) => return Ok(for_records(this.py(), "view", (this, dtype))?),
        };
        let view = this.borrow().derived(this, view)?;
        Ok(match class.is(this.py().get_type::<Self>()) {
            true => Bound::new(this.py(), view)?.into_any(),
            false => view.into_subclass(&class, this)?.into_any(),
        })
    }

    /// A copy, on the current device.
    #[pyo3(signature = (order=None))]
    fn copy<'py>(this: &Bound<'py, Self>, order: Option<OrderArg>) -> Derived<'py> {
        derived(this, |array| Ok(array.copy_here(order_or(order, Order::C))?))
    }

    /// The elements cast to `dtype`. Without `copy`, it may be this array itself.
    #[pyo3(signature = (dtype, order=None, casting=None, subok=None, copy=true))]
    fn astype<'py>(
        this: &Bound<'py, Self>,
        dtype: AnyDType<'py>,
        order: Option<OrderArg>,
        casting: Option<&str>,
        subok: Option<bool>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        let dtype = match dtype {
            AnyDType::Plain(dtype) => dtype,
            AnyDType::Records(dtype) => {
                let arguments = (this, dtype, order.map(OrderArg::letter), casting);
                return Ok(for_records(this.py(), "cast", arguments)?);
            }
        };
        let (array, order) = (this.borrow().array.clone(), order_or(order, Order::Keep));
        let casting = casting.map_or(Ok(Casting::Unsafe), str::parse)?;
        if !array.dtype().can_cast(dtype, casting) {
            raise!(
                PyTypeError,
                "cannot cast an array from {} to {} by the rule '{casting}'",
                array.dtype(),
                dtype
            );
        }
        let (is_c, is_f) = (array.is_c_contiguous(), array.is_f_contiguous());
        let in_order = matches!(
            (order, is_c, is_f),
            (Order::Keep, ..) | (Order::C | Order::Any, true, _) | (Order::F | Order::Any, _, true)
        );
        if copy != Some(true) && in_order && array.dtype() == dtype {
            return Ok(this.clone().into_any());
        }
        warn_if_imaginary_is_lost(this.py(), array.dtype(), dtype)?;
        Ok(Self::wrap_like(
            this.py(),
            array.astype(dtype, order)?,
            Some(this).filter(|_| subok != Some(false)),
        )?
        .into_any())
    }

    /// A view of the real parts; a real array itself.
    #[getter]
    fn real<'py>(this: &Bound<'py, Self>) -> Derived<'py> {
        if !this.borrow().array.dtype().is_complex() {
            return Ok(this.clone());
        }
        derived(this, |array| Ok(array.complex_part(0)))
    }

    #[setter]
    fn set_real(this: &Bound<Self>, value: &Bound<PyAny>) -> Result<()> {
        assign(&Self::real(this)?.borrow().array, value)
    }

    /// A view of the imaginary parts; new zeros for a real array.
    #[getter]
    fn imag<'py>(this: &Bound<'py, Self>) -> Derived<'py> {
        derived(this, |array| match array.dtype().is_complex() {
            true => Ok(array.complex_part(1)),
            false => Ok(ops::IMAG.apply(&[array.into()])?),
        })
    }

    #[setter]
    fn set_imag(&self, value: &Bound<PyAny>) -> Result<()> {
        if !self.array.dtype().is_complex() {
            raise!(PyTypeError, "a real array has no imaginary part to set");
        }
        assign(&self.array.complex_part(1), value)
    }

    /// The elements rolled along each axis by its shift.
    fn _roll(&self, py: Python, shifts: Integers) -> Result<Self> {
        Self::result(py, self.array.roll(&shifts.0)?)
    }

    fn _broadcast_to<'py>(this: &Bound<'py, Self>, shape: Integers) -> Derived<'py> {
        derived(this, |array| Ok(array.broadcast_to(&shape.shape()?)?))
    }

    /// A view with these strides in bytes, from the same first element.
    fn _as_strided<'py>(
        this: &Bound<'py, Self>,
        shape: Integers,
        strides: Integers,
    ) -> Derived<'py> {
        derived(this, |array| {
            let strides = in_elements(&strides.0, array.dtype())?;
            Ok(array.as_strided(array.offset(), &shape.shape()?, &strides)?)
        })
    }

    /// The axes from the outermost in memory to the innermost, for a copy in `order`.
    fn _memory_order(&self, order: OrderArg) -> Vec<usize> {
        self.array.memory_order(order.0).to_vec()
    }
}
