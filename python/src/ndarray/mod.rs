//! `clpy.ndarray`: the class, its attributes, and how results become Python objects.

mod indexing;
mod operators;
pub mod primitives;
mod reductions;
mod shaping;
mod transfer;

use clpy_core::{Array, DType};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};

use crate::arguments::{Integers, OrderArg};
use crate::creation::in_order;
use crate::dtypes::{DTypeArg, dtype_object};
use crate::errors::{Result, raise};

/// An n-dimensional array on an OpenCL device, with the interface of `cupy.ndarray`.
#[pyclass(subclass, weakref, name = "ndarray", module = "clpy")]
pub struct NdArray {
    pub array: Array,
    /// The array that owns the memory, for a view.
    base: Option<Py<NdArray>>,
    /// The `MemoryPointer` that it was made over, whose owner must outlive it.
    memptr: Option<Py<PyAny>>,
    pub is_subclass: bool,
}

impl From<Array> for NdArray {
    #[inline]
    fn from(array: Array) -> Self {
        Self { array, base: None, memptr: None, is_subclass: false }
    }
}

/// The bytes from a `MemoryPointer` onwards.
fn bytes_at(memptr: &Bound<PyAny>) -> PyResult<Array> {
    let Some(bytes) = memptr.getattr_opt("_bytes")? else {
        raise!(PyTypeError, "expected a MemoryPointer, not {}", memptr.get_type());
    };
    Ok(bytes.cast_into::<NdArray>()?.borrow().array.clone())
}

impl NdArray {
    /// A new result. If the user's allocator is a Python function, it moves to that one's memory.
    #[inline]
    pub fn result(py: Python, array: Array) -> Result<Self> {
        if crate::memory::consults_allocator() { Self::moved(py, array) } else { Ok(array.into()) }
    }

    #[cold]
    fn moved(py: Python, array: Array) -> Result<Self> {
        let Some(placed) = Self::in_custom_memory(py, &array)? else { return Ok(array.into()) };
        placed.array.assign((&array).into())?;
        Ok(placed)
    }

    /// An array with the layout of `like` and undefined contents, if there is such an allocator.
    fn in_custom_memory(py: Python, like: &Array) -> Result<Option<Self>> {
        let Some(memptr) = crate::memory::custom_memory(py, like)? else { return Ok(None) };
        let shape = Integers(like.shape().iter().map(|&extent| extent as isize).collect());
        let unit = like.dtype().size() as isize;
        let strides = Integers(like.strides().iter().map(|stride| stride * unit).collect());
        let array =
            shaping::over_bytes(&bytes_at(&memptr)?, like.dtype(), &shape, Some(strides), None)?;
        Ok(Some(Self { memptr: Some(memptr.unbind()), ..array.into() }))
    }

    /// A result of the same class as `template`.
    #[inline]
    pub fn wrap_like<'py>(
        py: Python<'py>,
        array: Array,
        template: Option<&Bound<'py, Self>>,
    ) -> PyResult<Bound<'py, Self>> {
        match template {
            Some(template) => Self::derive(template, array),
            None => Bound::new(py, Self::result(py, array)?),
        }
    }

    /// A view or a copy of `source`, of the same class.
    #[inline]
    pub fn derive<'py>(source: &Bound<'py, Self>, array: Array) -> PyResult<Bound<'py, Self>> {
        let own = source.borrow();
        let (derived, is_subclass) = (own.derived(source, array)?, own.is_subclass);
        drop(own);
        match is_subclass {
            true => derived.into_subclass(&source.get_type(), source),
            false => Bound::new(source.py(), derived),
        }
    }

    /// A view or a copy of this array, which is `object`.
    #[inline]
    fn derived(&self, object: &Bound<Self>, array: Array) -> Result<Self> {
        let py = object.py();
        if !array.shares_storage(&self.array) {
            return Self::result(py, array);
        }
        let base = self.base.as_ref().unwrap_or(object.as_unbound()).clone_ref(py);
        Ok(Self { base: Some(base), ..array.into() })
    }

    fn into_subclass<'py>(
        self,
        subclass: &Bound<'py, PyType>,
        source: &Bound<'py, Self>,
    ) -> PyResult<Bound<'py, Self>> {
        let py = source.py();
        // As in NumPy, the subclass's own `__new__` and `__init__` do not run.
        let keywords = PyDict::new(py);
        keywords.set_item(intern!(py, "_obj"), source)?;
        let object = py.get_type::<Self>().call_method(
            intern!(py, "__new__"),
            (subclass, 0),
            Some(&keywords),
        )?;
        let object = object.cast_into::<Self>()?;
        *object.borrow_mut() = Self { is_subclass: true, ..self };
        object.call_method1(intern!(py, "__array_finalize__"), (source,))?;
        Ok(object)
    }
}

pub fn warn_if_imaginary_is_lost(py: Python, from: DType, to: DType) -> PyResult<()> {
    if from.is_complex() && !to.is_complex() && to != DType::Bool {
        let category = py.import("numpy.exceptions")?.getattr("ComplexWarning")?;
        PyErr::warn(
            py,
            &category,
            c"Casting complex values to real discards the imaginary part",
            1,
        )?;
    }
    Ok(())
}

#[pymethods]
impl NdArray {
    #[new]
    #[classmethod]
    #[pyo3(signature = (shape, dtype=None, memptr=None, strides=None, order=None, *, _obj=None))]
    #[pyo3(text_signature = "(shape, dtype=None, memptr=None, strides=None, order=None)")]
    fn new(
        class: &Bound<PyType>,
        shape: Integers,
        dtype: Option<DTypeArg>,
        memptr: Option<&Bound<PyAny>>,
        strides: Option<Integers>,
        order: Option<OrderArg>,
        _obj: Option<PyRef<Self>>,
    ) -> Result<Self> {
        let dtype = dtype.map_or(DType::Float64, |dtype| dtype.0);
        let made = match (_obj, memptr, strides) {
            (Some(source), ..) => source.array.clone().into(),
            (None, None, None) => {
                let array = in_order(&shape, order, |shape| Array::empty(shape, dtype))?;
                Self::in_custom_memory(class.py(), &array)?.unwrap_or_else(|| array.into())
            }
            (None, None, Some(strides)) => shaping::with_strides(dtype, &shape, &strides)?.into(),
            (None, Some(memptr), strides) => {
                let array = shaping::over_bytes(&bytes_at(memptr)?, dtype, &shape, strides, order)?;
                Self { memptr: Some(memptr.clone().unbind()), ..array.into() }
            }
        };
        Ok(Self { is_subclass: !class.is(class.py().get_type::<Self>()), ..made })
    }

    /// An explicitly made instance of a subclass is finalised with `None`, as in NumPy.
    #[pyo3(signature = (*_arguments, **_keywords))]
    fn __init__(
        this: &Bound<Self>,
        _arguments: &Bound<PyTuple>,
        _keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<()> {
        if this.borrow().is_subclass {
            this.call_method1(intern!(this.py(), "__array_finalize__"), (this.py().None(),))?;
        }
        Ok(())
    }

    /// Lets a subclass set up an instance that was made from `source`.
    fn __array_finalize__(&self, _source: &Bound<PyAny>) {}

    /// The type of the elements.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        dtype_object(py, self.array.dtype())
    }

    /// The extent of each axis. Setting it reshapes in place, where that needs no copy.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.array.shape())
    }

    #[setter]
    fn set_shape(&mut self, shape: Integers) -> Result<()> {
        match self.array.reshaped_view(&self.array.resolve_shape(&shape.0)?) {
            Some(view) => self.array = view,
            None => raise!(
                PyAttributeError,
                "incompatible shape for in-place modification; use reshape() to make a copy"
            ),
        }
        Ok(())
    }

    /// In bytes.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let unit = if self.array.size() == 0 { 0 } else { self.itemsize() as isize };
        PyTuple::new(py, self.array.strides().iter().map(|stride| stride.wrapping_mul(unit)))
    }

    /// The number of axes.
    #[getter]
    fn ndim(&self) -> usize {
        self.array.ndim()
    }

    /// The number of elements.
    #[getter]
    fn size(&self) -> usize {
        self.array.size()
    }

    /// The bytes of one element.
    #[getter]
    fn itemsize(&self) -> usize {
        self.array.dtype().size()
    }

    /// The bytes of all the elements.
    #[getter]
    fn nbytes(&self) -> usize {
        self.array.nbytes()
    }

    /// For a view, the array that owns the memory.
    #[getter]
    fn base(&self, py: Python) -> Option<Py<Self>> {
        self.base.as_ref().map(|base| base.clone_ref(py))
    }

    #[getter]
    fn _c_contiguous(&self) -> bool {
        self.array.is_c_contiguous()
    }

    #[getter]
    fn _f_contiguous(&self) -> bool {
        self.array.is_f_contiguous()
    }

    #[getter]
    fn _device_id(&self) -> usize {
        self.array.device().number()
    }

    /// The position of the first element in the storage, in elements.
    #[getter]
    fn _offset(&self) -> isize {
        self.array.offset()
    }

    /// The address of the first element. Asking for it computes the array.
    #[getter]
    fn _address(&self) -> Result<u64> {
        Ok(self.array.address()?)
    }

    /// All the bytes of the storage.
    #[getter]
    fn _storage(&self) -> Self {
        self.array.storage_bytes().into()
    }

    #[getter]
    fn _storage_id(&self) -> usize {
        self.array.storage_id()
    }

    #[getter]
    fn _memptr(&self) -> Option<&Py<PyAny>> {
        self.memptr.as_ref()
    }

    fn _shares_storage(&self, other: PyRef<Self>) -> bool {
        self.array.shares_storage(&other.array)
    }

    fn __len__(&self) -> PyResult<usize> {
        match self.array.shape().first() {
            Some(&extent) => Ok(extent),
            None => raise!(PyTypeError, "len() of unsized object"),
        }
    }
}
