//! `clpy.ufunc`.

use std::sync::LazyLock;

use clpy_core::ops::{self, OperandType, Ufunc};
use clpy_core::{Casting, DType, Options};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use smallvec::SmallVec;

use crate::arguments::Operand;
use crate::dtypes::{DTypeArg, dtype_object, dtype_of};
use crate::errors::{Result, raise};
use crate::ndarray::{NdArray, warn_if_imaginary_is_lost};

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, result_type);
    module.add_class::<PyUfunc>()
}

/// An elementwise function. Calls are deferred, and fuse with their neighbours.
#[pyclass(frozen, dict, name = "ufunc", module = "clpy")]
pub struct PyUfunc {
    pub row: &'static LazyLock<Ufunc>,
}

#[pymethods]
impl PyUfunc {
    /// The row of this name in the table of operations.
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        match ops::named(name) {
            Some(row) => Ok(Self { row }),
            None => raise!(PyValueError, "there is no operation called '{name}'"),
        }
    }

    #[pyo3(signature = (*arguments, out=None, dtype=None, casting="same_kind"))]
    fn __call__<'py>(
        &self,
        arguments: &Bound<'py, PyTuple>,
        out: Option<&Bound<'py, PyAny>>,
        dtype: Option<DTypeArg>,
        casting: &str,
    ) -> Result<Bound<'py, PyAny>> {
        let (name, inputs, outputs) = (self.row.name, self.nin(), self.nout());
        if !(inputs..=inputs + outputs).contains(&arguments.len()) {
            raise!(
                PyTypeError,
                "{name} takes {inputs} inputs and up to {outputs} outputs, but {} arguments were given",
                arguments.len()
            );
        }
        if arguments.len() == inputs && out.is_none() && dtype.is_none() && casting == "same_kind" {
            let operand = |index| Operand::required(&*arguments.get_borrowed_item(index)?);
            match inputs {
                1 => return apply(arguments.py(), self.row, &[operand(0)?]),
                2 => return apply(arguments.py(), self.row, &[operand(0)?, operand(1)?]),
                3 => {
                    return apply(
                        arguments.py(),
                        self.row,
                        &[operand(0)?, operand(1)?, operand(2)?],
                    );
                }
                _ => {}
            }
        }
        let mut given: SmallVec<[_; 2]> = arguments.iter().skip(inputs).collect();
        if let Some(out) = out {
            if !given.is_empty() {
                raise!(
                    PyValueError,
                    "cannot specify 'out' as both a positional and keyword argument"
                );
            }
            given = out
                .cast::<PyTuple>()
                .map_or_else(|_| SmallVec::from_elem(out.clone(), 1), |all| all.iter().collect());
            if given.len() != outputs {
                raise!(
                    PyValueError,
                    "'out' must be a tuple with exactly one entry per ufunc output"
                );
            }
        }
        let target = |out: Bound<'py, PyAny>| {
            (!out.is_none()).then(|| out.cast_into::<NdArray>()).transpose()
        };
        let given = given
            .into_iter()
            .map(target)
            .collect::<Result<SmallVec<[_; 2]>, _>>()
            .map_err(PyErr::from)?;
        let operands = arguments
            .iter()
            .take(inputs)
            .map(|each| Operand::required(&each))
            .collect::<PyResult<SmallVec<[_; 3]>>>()?;
        call(
            arguments.py(),
            self.row,
            &operands,
            &given,
            dtype.map(|dtype| dtype.0),
            casting.parse()?,
        )
    }

    #[getter(__name__)]
    fn short_name(&self) -> &str {
        self.row.name
    }

    /// The name that CuPy gives its kernel.
    #[getter]
    fn name(&self) -> String {
        format!("cupy_{}", self.row.name)
    }

    /// The number of inputs.
    #[getter]
    fn nin(&self) -> usize {
        self.row.input_count()
    }

    /// The number of outputs.
    #[getter]
    fn nout(&self) -> usize {
        self.row.output_count()
    }

    /// The number of inputs and outputs.
    #[getter]
    fn nargs(&self) -> usize {
        self.nin() + self.nout()
    }

    /// The dtype loops, such as `ff->f`. As in NumPy, those of bfloat16 are not listed.
    #[getter]
    fn types(&self) -> Vec<String> {
        let listed = self.row.loops.iter().filter(|each| {
            !each.inputs.iter().chain(&each.outputs).any(|&dtype| dtype == DType::BFloat16)
        });
        listed.map(ToString::to_string).collect()
    }

    fn __repr__(&self) -> String {
        format!("<ufunc '{}'>", self.name())
    }

    fn __getnewargs__(&self) -> (&str,) {
        (self.row.name,)
    }
}

/// [`call`] without options, which most calls are, in much less time.
#[inline]
pub fn apply<'py, const N: usize>(
    py: Python<'py>,
    ufunc: &'static Ufunc,
    operands: &[Operand<'py>; N],
) -> Result<Bound<'py, PyAny>> {
    if ufunc.output_count() > 1 || operands.iter().any(|each| each.subclassed().is_some()) {
        return call(py, ufunc, operands, &[], None, Casting::SameKind);
    }
    let result = ufunc.apply(&operands.each_ref().map(Operand::input))?;
    Ok(NdArray::wrap_like(py, result, None)?.into_any())
}

/// Applies a ufunc. New results are of the first subclass among the operands.
fn call<'py>(
    py: Python<'py>,
    ufunc: &'static Ufunc,
    operands: &[Operand<'py>],
    given: &[Option<Bound<'py, NdArray>>],
    dtype: Option<DType>,
    casting: Casting,
) -> Result<Bound<'py, PyAny>> {
    let inputs: SmallVec<[_; 3]> = operands.iter().map(Operand::input).collect();
    let borrowed: SmallVec<[_; 2]> =
        given.iter().map(|out| out.as_ref().map(Bound::borrow)).collect();
    let mut out: SmallVec<[_; 2]> =
        borrowed.iter().map(|out| out.as_ref().map(|out| &out.array)).collect();
    if !out.is_empty() {
        out.resize(ufunc.output_count(), None);
    }
    if let (Casting::Unsafe, Some(Some(out))) = (casting, out.first()) {
        warn_if_imaginary_is_lost(py, ufunc.resolve(&inputs, dtype)?.outputs[0], out.dtype())?;
    }
    let results = ufunc.call(&inputs, Options { out: &out, dtype, casting })?;

    let template = operands.iter().find_map(Operand::subclassed);
    let template = template.and_then(|array| array.into_pyobject(py).ok().map(Borrowed::to_owned));
    let mut results =
        results.into_iter().enumerate().map(|(index, result)| match given.get(index) {
            Some(Some(out)) => Ok(out.clone()),
            _ => NdArray::wrap_like(py, result, template.as_ref()),
        });
    Ok(match ufunc.output_count() {
        1 => results.next().expect("there is one output")?.into_any(),
        _ => PyTuple::new(py, results.collect::<PyResult<Vec<_>>>()?)?.into_any(),
    })
}

/// The dtype that holds all the given arrays, scalars and dtypes, by NumPy 2's rules.
#[pyfunction(signature = (*arrays_and_dtypes))]
fn result_type<'py>(arrays_and_dtypes: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
    if arrays_and_dtypes.is_empty() {
        raise!(PyValueError, "at least one array or dtype is required");
    }
    let type_of = |each: Bound<PyAny>| match Operand::of(&each)? {
        Some(operand) => Ok(operand.input().into()),
        None if each.is_instance(crate::dtypes::numpy(each.py())?.ndarray.bind(each.py()))? => {
            dtype_of(&each.getattr("dtype")?).map(OperandType::Strong)
        }
        None => dtype_of(&each).map(OperandType::Strong),
    };
    let types = arrays_and_dtypes.iter().map(type_of).collect::<PyResult<Vec<_>>>()?;
    dtype_object(arrays_and_dtypes.py(), OperandType::promote(&types))
}
