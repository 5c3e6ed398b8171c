//! Python's operators, as ufuncs.

// PyO3's wrappers trip this lint when its attribute is expanded from our macro.
#![allow(unsafe_op_in_unsafe_fn)]

use clpy_core::ops::{self, Ufunc};
use clpy_core::{Array, DType, Number};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

use super::NdArray;
use crate::arguments::Operand;
use crate::errors::{Result, raise};
use crate::ufunc;

type This<'a, 'py> = &'a Bound<'py, NdArray>;
type Object<'py> = Bound<'py, PyAny>;

fn own<'py>(this: This<'_, 'py>) -> Operand<'py> {
    Operand::Array(this.borrow())
}

fn unary<'py>(ufunc: &'static Ufunc, this: This<'_, 'py>) -> Result<Object<'py>> {
    ufunc::apply(this.py(), ufunc, &[own(this)])
}

/// Leaves an operand of an unknown type to its own class.
fn binary<'py>(
    ufunc: &'static Ufunc,
    this: This<'_, 'py>,
    other: &Object<'py>,
    reflected: bool,
) -> Result<Object<'py>> {
    let py = this.py();
    let Some(other) = Operand::of(other)? else { return Ok(py.NotImplemented().into_bound(py)) };
    let operands = if reflected { [other, own(this)] } else { [own(this), other] };
    ufunc::apply(py, ufunc, &operands)
}

fn in_place<'py>(ufunc: &'static Ufunc, this: This<'_, 'py>, other: &Object<'py>) -> Result<()> {
    let (target, other) = (&this.borrow().array, Operand::required(other)?);
    Ok(ufunc.apply_into(&[target.into(), other.input()], target)?)
}

/// `==` or `!=`. No element equals a string, or an object such as `None` that equals only itself.
fn compare_with_object<'py>(
    this: This<'_, 'py>,
    other: &Object<'py>,
    differs: bool,
) -> Result<Object<'py>> {
    let py = this.py();
    let defines = |method| -> PyResult<bool> {
        let own = !other.get_type().getattr(method)?.is(py.get_type::<PyAny>().getattr(method)?);
        Ok(own && !other.is_none() && !other.is_instance_of::<pyo3::types::PyString>())
    };
    if defines(if differs { "__ne__" } else { "__eq__" })? {
        return Ok(py.NotImplemented().into_bound(py));
    }
    if defines("__eq__")? {
        raise!(PyTypeError, "{} defines == but not !=, which an array needs", other.get_type());
    }
    let answer = Number::Bool(differs).to_scalar(DType::Bool)?;
    Ok(Bound::new(py, NdArray::result(py, Array::full(this.borrow().array.shape(), answer)?)?)?
        .into_any())
}

fn refuse_modulus(modulus: Option<&Object>) -> Result<()> {
    match modulus {
        Some(_) => raise!(PyTypeError, "pow() with a modulus is not supported for arrays"),
        None => Ok(()),
    }
}

macro_rules! operators {
    ($($ufunc:ident: $forward:ident $reflected:ident $($in_place:ident)?,)*) => {
        #[pymethods]
        impl NdArray {$(
            fn $forward<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> Result<Object<'py>> {
                binary(&ops::$ufunc, this, other, false)
            }

            fn $reflected<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> Result<Object<'py>> {
                binary(&ops::$ufunc, this, other, true)
            }

            $(fn $in_place<'py>(this: &Bound<'py, Self>, other: &Object<'py>) -> Result<()> {
                in_place(&ops::$ufunc, this, other)
            })?
        )*}
    };
}

operators! {
    ADD: __add__ __radd__ __iadd__,
    SUBTRACT: __sub__ __rsub__ __isub__,
    MULTIPLY: __mul__ __rmul__ __imul__,
    TRUE_DIVIDE: __truediv__ __rtruediv__ __itruediv__,
    FLOOR_DIVIDE: __floordiv__ __rfloordiv__ __ifloordiv__,
    REMAINDER: __mod__ __rmod__ __imod__,
    DIVMOD: __divmod__ __rdivmod__,
    LEFT_SHIFT: __lshift__ __rlshift__ __ilshift__,
    RIGHT_SHIFT: __rshift__ __rrshift__ __irshift__,
    BITWISE_AND: __and__ __rand__ __iand__,
    BITWISE_OR: __or__ __ror__ __ior__,
    BITWISE_XOR: __xor__ __rxor__ __ixor__,
}

#[pymethods]
impl NdArray {
    fn __pow__<'py>(
        this: &Bound<'py, Self>,
        other: &Object<'py>,
        modulus: Option<&Object<'py>>,
    ) -> Result<Object<'py>> {
        refuse_modulus(modulus)?;
        binary(&ops::POWER, this, other, false)
    }

    fn __rpow__<'py>(
        this: &Bound<'py, Self>,
        other: &Object<'py>,
        modulus: Option<&Object<'py>>,
    ) -> Result<Object<'py>> {
        refuse_modulus(modulus)?;
        binary(&ops::POWER, this, other, true)
    }

    fn __ipow__<'py>(
        this: &Bound<'py, Self>,
        other: &Object<'py>,
        _modulus: Option<&Object<'py>>,
    ) -> Result<()> {
        in_place(&ops::POWER, this, other)
    }

    fn __neg__<'py>(this: &Bound<'py, Self>) -> Result<Object<'py>> {
        unary(&ops::NEGATIVE, this)
    }

    fn __pos__<'py>(this: &Bound<'py, Self>) -> Result<Object<'py>> {
        unary(&ops::POSITIVE, this)
    }

    fn __abs__<'py>(this: &Bound<'py, Self>) -> Result<Object<'py>> {
        unary(&ops::ABSOLUTE, this)
    }

    fn __invert__<'py>(this: &Bound<'py, Self>) -> Result<Object<'py>> {
        unary(&ops::INVERT, this)
    }

    fn __richcmp__<'py>(
        this: &Bound<'py, Self>,
        other: &Object<'py>,
        comparison: CompareOp,
    ) -> Result<Object<'py>> {
        let ufunc: &Ufunc = match comparison {
            CompareOp::Lt => &ops::LESS,
            CompareOp::Le => &ops::LESS_EQUAL,
            CompareOp::Eq => &ops::EQUAL,
            CompareOp::Ne => &ops::NOT_EQUAL,
            CompareOp::Gt => &ops::GREATER,
            CompareOp::Ge => &ops::GREATER_EQUAL,
        };
        // Python would fall back to comparing identities, and answer with a plain False.
        if other.is_instance_of::<pyo3::types::PyList>()
            || other.is_instance_of::<pyo3::types::PyTuple>()
        {
            Operand::required(other)?;
        }
        if matches!(comparison, CompareOp::Eq | CompareOp::Ne) && Operand::of(other)?.is_none() {
            return compare_with_object(this, other, matches!(comparison, CompareOp::Ne));
        }
        binary(ufunc, this, other, false)
    }

    #[classattr]
    const __hash__: Option<Py<PyAny>> = None;
}
