//! DLPack's capsules. `clpy._exchange` decides what goes into them.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::with_exposed_provenance_mut;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};

use crate::errors::raise;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, to_capsule, from_capsule);
    Ok(())
}

const VERSION: [u32; 2] = [1, 0];
const READ_ONLY: u64 = 1;
const COPIED: u64 = 2;

#[repr(C)]
#[derive(Clone, Copy)]
struct Tensor {
    data: *mut c_void,
    device: [i32; 2],
    ndim: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

type Deleter<M> = Option<unsafe extern "C" fn(*mut M)>;

#[repr(C)]
struct Legacy {
    tensor: Tensor,
    context: *mut c_void,
    deleter: Deleter<Self>,
}

#[repr(C)]
struct Versioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: Deleter<Self>,
    flags: u64,
    tensor: Tensor,
}

/// One of the two forms of a managed tensor.
trait Managed: Sized + 'static {
    /// A capsule's name before a consumer has taken it, and after.
    const NAMES: [&CStr; 2];

    fn new(tensor: Tensor, flags: u64) -> Self;
    fn deleter(&self) -> Deleter<Self>;
    /// The tensor and its flags, unless the version is one that we cannot read.
    fn contents(&self) -> Option<(Tensor, u64)>;
}

impl Managed for Legacy {
    const NAMES: [&CStr; 2] = [c"dltensor", c"used_dltensor"];

    fn new(tensor: Tensor, _: u64) -> Self {
        Self { tensor, context: std::ptr::null_mut(), deleter: Some(delete) }
    }

    fn deleter(&self) -> Deleter<Self> {
        self.deleter
    }

    fn contents(&self) -> Option<(Tensor, u64)> {
        Some((self.tensor, 0))
    }
}

impl Managed for Versioned {
    const NAMES: [&CStr; 2] = [c"dltensor_versioned", c"used_dltensor_versioned"];

    fn new(tensor: Tensor, flags: u64) -> Self {
        let context = std::ptr::null_mut();
        Self { version: VERSION, context, deleter: Some(delete), flags, tensor }
    }

    fn deleter(&self) -> Deleter<Self> {
        self.deleter
    }

    fn contents(&self) -> Option<(Tensor, u64)> {
        (self.version[0] == VERSION[0]).then_some((self.tensor, self.flags))
    }
}

/// A tensor of ours, with all that it points to.
#[repr(C)]
struct Exported<M> {
    managed: M,
    layout: [Vec<i64>; 2],
    owner: Py<PyAny>,
}

unsafe extern "C" fn delete<M>(managed: *mut M) {
    // SAFETY: it is the first field of a box that `export` leaked, and is deleted once.
    let exported = unsafe { Box::from_raw(managed.cast::<Exported<M>>()) };
    // Any thread may call this. Attaching lets the owner go now, and not at some later call.
    Python::try_attach(|_| drop(exported));
}

unsafe extern "C" fn delete_if_unused<M: Managed>(capsule: *mut ffi::PyObject) {
    let name = M::NAMES[0].as_ptr();
    // SAFETY: CPython passes the capsule, which owns its tensor for as long as it has this name.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, name) != 0 {
            delete::<M>(ffi::PyCapsule_GetPointer(capsule, name).cast());
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Description {
    data: usize,
    byte_offset: u64,
    device: (i32, i32),
    /// DLPack's code, bits and lanes.
    dtype: (u8, u8, u16),
    shape: Vec<i64>,
    /// In elements.
    strides: Vec<i64>,
    is_copy: bool,
}

/// A capsule that keeps `owner` until its consumer has finished.
#[pyfunction]
fn to_capsule(
    description: Description,
    owner: Bound<PyAny>,
    is_versioned: bool,
) -> PyResult<Py<PyAny>> {
    match is_versioned {
        true => export::<Versioned>(description, owner),
        false => export::<Legacy>(description, owner),
    }
}

fn export<M: Managed>(description: Description, owner: Bound<PyAny>) -> PyResult<Py<PyAny>> {
    let Description { data, byte_offset, device, dtype, shape, strides, is_copy } = description;
    let tensor = Tensor {
        data: with_exposed_provenance_mut(data),
        device: device.into(),
        ndim: shape.len().min(strides.len()) as i32,
        code: dtype.0,
        bits: dtype.1,
        lanes: dtype.2,
        shape: shape.as_ptr(),
        strides: strides.as_ptr(),
        byte_offset,
    };
    let (py, managed) = (owner.py(), M::new(tensor, if is_copy { COPIED } else { 0 }));
    let exported = Box::new(Exported { managed, layout: [shape, strides], owner: owner.unbind() });
    let (pointer, name) = (Box::into_raw(exported).cast(), M::NAMES[0].as_ptr());
    // SAFETY: the name is static, and the result is null or a new reference.
    unsafe {
        let capsule = ffi::PyCapsule_New(pointer, name, Some(delete_if_unused::<M>));
        Bound::from_owned_ptr_or_err(py, capsule).map(Bound::unbind)
    }
}

/// Another library's tensor, which it gets back when this is dropped.
#[pyclass(frozen, module = "clpy._native")]
struct Consumed {
    address: usize,
    release: unsafe fn(usize),
}

impl Drop for Consumed {
    fn drop(&mut self) {
        // SAFETY: `consume` paired the function with the tensor.
        unsafe { (self.release)(self.address) }
    }
}

unsafe fn release<M: Managed>(address: usize) {
    let managed = with_exposed_provenance_mut::<M>(address);
    // SAFETY: the caller owns the tensor, and uses it no more.
    unsafe { (*managed).deleter().into_iter().for_each(|delete| delete(managed)) }
}

/// Takes the tensor out of a capsule, and describes it. The entry `owner` keeps its memory.
#[pyfunction]
fn from_capsule<'py>(capsule: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    let taken = consume::<Versioned>(capsule).or_else(|| consume::<Legacy>(capsule));
    let Some((owner, contents)) = taken else {
        if capsule.is_instance_of::<PyCapsule>() {
            raise!(PyValueError, "a DLPack capsule cannot be consumed multiple times: {capsule}");
        }
        raise!(PyTypeError, "{} has no __dlpack__ method, and is no capsule", capsule.get_type())
    };
    let Some((tensor, flags)) = contents else {
        raise!(PyBufferError, "only version {} of DLPack can be read", VERSION[0])
    };
    let numbers = |start: *const i64| {
        let ndim = usize::try_from(tensor.ndim).ok().filter(|_| !start.is_null())?;
        // SAFETY: DLPack promises `ndim` numbers there while the owner lives.
        Some(unsafe { std::slice::from_raw_parts(start, ndim) }.to_vec())
    };
    let fields = PyDict::new(capsule.py());
    fields.set_item("data", tensor.data.expose_provenance())?;
    fields.set_item("byte_offset", tensor.byte_offset)?;
    fields.set_item("device", <(i32, i32)>::from(tensor.device))?;
    fields.set_item("dtype", (tensor.code, tensor.bits, tensor.lanes))?;
    fields.set_item("shape", numbers(tensor.shape).unwrap_or_default())?;
    fields.set_item("strides", numbers(tensor.strides))?;
    fields.set_item("is_read_only", flags & READ_ONLY != 0)?;
    fields.set_item("owner", owner)?;
    Ok(fields)
}

fn consume<M: Managed>(capsule: &Bound<PyAny>) -> Option<(Consumed, Option<(Tensor, u64)>)> {
    let (capsule, [fresh, used]) = (capsule.as_ptr(), M::NAMES.map(CStr::as_ptr));
    // SAFETY: a capsule with this name holds such a tensor, and renaming it makes that ours.
    unsafe {
        (ffi::PyCapsule_IsValid(capsule, fresh) != 0).then(|| {
            let managed = ffi::PyCapsule_GetPointer(capsule, fresh).cast::<M>();
            ffi::PyCapsule_SetName(capsule, used);
            let owner = Consumed { address: managed.expose_provenance(), release: release::<M> };
            (owner, (*managed).contents())
        })
    }
}
