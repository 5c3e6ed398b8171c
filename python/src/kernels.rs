//! Users' kernels, under the classes of `clpy._kernels`.

use std::path::PathBuf;
use std::sync::Arc;

use clpy_core::device::Device;
use clpy_core::ops::Loop;
use clpy_core::user::{CudaSource, Function, Module, Translator, Value};
use clpy_core::{Array, Casting, Options, Reduction};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use smallvec::SmallVec;

use crate::arguments::{Integers, Operand};
use crate::dtypes::{DTypeArg, numpy, scalar_of};
use crate::errors::{Result, raise};
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Source>()?;
    module.add_class::<PyProgram>()?;
    module.add_class::<PyFunction>()?;
    module.add_class::<Operation>()
}

/// CUDA source, with the command that translates it and that command's options as JSON.
#[pyclass(frozen, module = "clpy._native")]
struct Source(Translator, CudaSource);

#[pymethods]
impl Source {
    #[new]
    fn new(executable: PathBuf, name: String, text: String, options: &str) -> PyResult<Self> {
        let options = serde_json::from_str(options)
            .map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(Self(Translator { executable }, CudaSource { name, text, options }))
    }

    /// The layouts and effects of its kernels and exported functions, as JSON.
    fn reflect(&self) -> Result<String> {
        let translation = self.0.translate(&self.1, Device::current()?)?;
        Ok(serde_json::to_string(&translation.reflection).unwrap_or_default())
    }

    /// Its kernels, built for the current device.
    fn build(&self) -> Result<PyProgram> {
        Ok(PyProgram(Module::from_cuda(self.0.clone(), self.1.clone())?))
    }

    /// The function `entry` as an operation that fuses; `None` unless it is pure.
    fn operation(
        &self,
        entry: &str,
        inputs: Vec<DTypeArg>,
        outputs: Vec<DTypeArg>,
        identity: Vec<Bound<PyAny>>,
    ) -> Result<Option<Operation>> {
        let [inputs, outputs] =
            [inputs, outputs].map(|dtypes| dtypes.iter().map(|dtype| dtype.0).collect::<Vec<_>>());
        let identity = identity.iter().map(scalar_of).collect::<PyResult<_>>()?;
        Ok(self.0.operation(self.1.clone(), entry, &inputs, &outputs, identity)?.map(Operation))
    }
}

/// A user's pure function of one element.
#[pyclass(frozen, module = "clpy._native")]
struct Operation(&'static Loop);

#[pymethods]
impl Operation {
    /// Applies it to `inputs`, writing to `out` if that is not empty.
    fn __call__(
        &self,
        py: Python,
        inputs: Vec<Bound<PyAny>>,
        out: Vec<PyRef<NdArray>>,
    ) -> Result<Vec<NdArray>> {
        if inputs.len() != self.0.inputs.len() || ![0, self.0.outputs.len()].contains(&out.len()) {
            raise!(PyTypeError, "{} has the signature {}", self.0.name, self.0);
        }
        let operands =
            inputs.iter().map(Operand::required).collect::<PyResult<SmallVec<[_; 4]>>>()?;
        let inputs: SmallVec<[_; 4]> = operands.iter().map(Operand::input).collect();
        let out: SmallVec<[_; 2]> = out.iter().map(|out| Some(&out.array)).collect();
        let results =
            self.0.call(&inputs, Options { out: &out, dtype: None, casting: Casting::No })?;
        results.into_iter().map(|result| NdArray::result(py, result)).collect()
    }

    /// Folds `states` along the axes, keeping those, and gives each part of the result.
    fn fold(
        &self,
        py: Python,
        states: Vec<PyRef<NdArray>>,
        axes: Integers,
    ) -> Result<Vec<NdArray>> {
        let states: Vec<&Array> = states.iter().map(|state| &state.array).collect();
        if states.len() != self.0.identity.len()
            || states.iter().any(|state| state.shape() != states[0].shape())
        {
            raise!(
                PyTypeError,
                "{} folds {} arrays of one shape",
                self.0.name,
                self.0.identity.len()
            );
        }
        let how = Reduction { axes: Some(&axes.0), keepdims: true, dtype: None };
        let parts = self.0.outputs.iter().enumerate();
        parts
            .map(|(part, &dtype)| NdArray::result(py, self.0.fold(&states, part, dtype, how)?))
            .collect()
    }
}

/// Kernels that are built for one device.
#[pyclass(frozen, name = "Program", module = "clpy._native")]
struct PyProgram(Arc<Module>);

#[pymethods]
impl PyProgram {
    #[staticmethod]
    fn from_opencl(source: &str, options: &str) -> Result<Self> {
        Ok(Self(Module::from_opencl(source, options)?))
    }

    fn log(&self) -> String {
        self.0.log()
    }

    /// Raises if any kernel could not be translated.
    fn check(&self) -> Result<()> {
        Ok(self.0.check()?)
    }

    fn function(&self, name: &str) -> Result<Option<PyFunction>> {
        Ok(self.0.function(name)?.map(PyFunction))
    }

    /// The bytes of a `__device__` or `__constant__` variable.
    fn variable(&self, name: &str) -> Option<NdArray> {
        self.0.global(name).map(|array| array.clone().into())
    }
}

#[pyclass(frozen, name = "Function", module = "clpy._native")]
struct PyFunction(Function);

#[pymethods]
impl PyFunction {
    fn __call__(
        &self,
        grid: &Bound<PyAny>,
        block: &Bound<PyAny>,
        arguments: &Bound<PyAny>,
        shared_bytes: usize,
    ) -> Result<()> {
        if arguments.is_instance_of::<NdArray>() {
            raise!(PyTypeError, "a kernel's arguments must be a tuple, such as (array,)");
        }
        let mut values: SmallVec<[Value; 8]> = SmallVec::new();
        for argument in arguments.try_iter()? {
            values.push(value_of(&argument?)?);
        }
        Ok(self.0.launch(
            extents(grid, "grid")?,
            extents(block, "block")?,
            shared_bytes,
            &values,
        )?)
    }

    /// The largest block, the static shared bytes and the private bytes.
    fn limits(&self) -> (usize, usize, usize) {
        (self.0.max_threads(), self.0.static_shared_bytes(), self.0.limits().private_memory)
    }
}

fn extents(given: &Bound<PyAny>, name: &str) -> Result<[usize; 3]> {
    let shape = given.extract::<Integers>()?.shape()?;
    if !given.is_instance_of::<PyTuple>() && given.len().is_err() || !(1..=3).contains(&shape.len())
    {
        raise!(PyValueError, "the {name} must be a tuple of one to three sizes, not {given}");
    }
    Ok(std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(1)))
}

fn value_of(object: &Bound<PyAny>) -> Result<Value> {
    let py = object.py();
    let operand = match Operand::of(object) {
        Ok(operand) => operand,
        // An array of records refuses to be an operand, but its bytes may be pointed at.
        Err(error) => Operand::of(&object.getattr("_bytes").map_err(|_| error)?)?,
    };
    Ok(match operand {
        Some(Operand::Array(array)) => Value::Array(array.array.clone()),
        Some(Operand::Scalar(scalar)) => Value::Scalar(scalar),
        Some(Operand::Number(number)) => Value::Number(number),
        None if object.is_none() => Value::Null,
        None if object.is_instance(numpy(py)?.ndarray.bind(py))?
            || object.is_instance(numpy(py)?.generic.bind(py))? =>
        {
            if object.getattr("size")?.ne(1)?
                || object.getattr("dtype")?.getattr("hasobject")?.is_truthy()?
            {
                raise!(
                    PyTypeError,
                    "a NumPy array is passed by value and must have one element; use clpy.asarray for a pointer"
                );
            }
            let bytes = object.call_method0("tobytes")?;
            Value::Bytes(bytes.cast::<PyBytes>().map_err(PyErr::from)?.as_bytes().to_vec())
        }
        // Memory pointers and texture objects stand for an integer.
        None => match object.getattr_opt(intern!(py, "ptr"))? {
            Some(address) => Value::Number(clpy_core::Number::Int(address.extract()?)),
            None => {
                raise!(PyTypeError, "Unsupported type {} for a kernel argument", object.get_type())
            }
        },
    })
}
