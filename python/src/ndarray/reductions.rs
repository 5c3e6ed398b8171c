//! The methods that reduce.

use clpy_core::ops::{self, Ufunc};
use clpy_core::{Array, Reduction};
use pyo3::prelude::*;

use super::primitives::{Out, Returned, deliver};
use super::{NdArray, warn_if_imaginary_is_lost};
use crate::arguments::Integers;
use crate::dtypes::DTypeArg;
use crate::errors::raise;
use crate::ufunc::PyUfunc;

/// The parameters that reductions share.
struct Call<'py> {
    axis: Option<Integers>,
    dtype: Option<DTypeArg>,
    out: Out<'py>,
    keepdims: Bound<'py, PyAny>,
}

impl<'py> Call<'py> {
    fn new(
        py: Python<'py>,
        axis: Option<Integers>,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
        keepdims: Option<Bound<'py, PyAny>>,
    ) -> Self {
        Self { axis, dtype, out, keepdims: keepdims.unwrap_or_else(|| py.None().into_bound(py)) }
    }

    fn run(
        self,
        array: &Array,
        reduce: impl FnOnce(&Array, Reduction) -> clpy_core::Result<Array>,
    ) -> Returned<'py> {
        let (py, dtype) = (self.keepdims.py(), self.dtype.map(|dtype| dtype.0));
        warn_if_imaginary_is_lost(py, array.dtype(), dtype.unwrap_or(array.dtype()))?;
        let axes = self.axis.as_ref().map(|axes| &axes.0[..]);
        let result =
            reduce(array, Reduction { axes, keepdims: self.keepdims.is_truthy()?, dtype })?;
        deliver(py, result, self.out)
    }
}

fn deviation(array: &Array, ddof: f64, how: Reduction) -> clpy_core::Result<Array> {
    ops::SQRT.apply(&[(&array.variance(ddof, how)?).into()])
}

macro_rules! reductions {
    (
        plain { $($(#[$plain_doc:meta])* $plain:ident = $plain_ufunc:ident;)* }
        typed { $($(#[$typed_doc:meta])* $typed:ident = $typed_reduce:expr;)* }
        positions { $($(#[$position_doc:meta])* $position:ident = $position_ufunc:ident;)* }
        spreads { $($(#[$spread_doc:meta])* $spread:ident = $spread_reduce:expr;)* }
    ) => {
        #[pymethods]
        impl NdArray {
            $($(#[$plain_doc])*
            #[pyo3(signature = (axis=None, out=None, keepdims=None))]
            fn $plain<'py>(&self, py: Python<'py>, axis: Option<Integers>, out: Out<'py>, keepdims: Option<Bound<'py, PyAny>>) -> Returned<'py> {
                Call::new(py, axis, None, out, keepdims).run(&self.array, |array, how| array.reduce(&ops::$plain_ufunc, how))
            })*

            $($(#[$typed_doc])*
            #[pyo3(signature = (axis=None, dtype=None, out=None, keepdims=None))]
            fn $typed<'py>(
                &self, py: Python<'py>, axis: Option<Integers>, dtype: Option<DTypeArg>, out: Out<'py>, keepdims: Option<Bound<'py, PyAny>>,
            ) -> Returned<'py> {
                Call::new(py, axis, dtype, out, keepdims).run(&self.array, $typed_reduce)
            })*

            $($(#[$position_doc])*
            #[pyo3(signature = (axis=None, out=None, dtype=None, keepdims=None))]
            fn $position<'py>(
                &self, py: Python<'py>, axis: Option<Integers>, out: Out<'py>, dtype: Option<DTypeArg>, keepdims: Option<Bound<'py, PyAny>>,
            ) -> Returned<'py> {
                let (call, dtype) = (Call::new(py, axis, None, out, keepdims), dtype.map(|dtype| dtype.0));
                call.run(&self.array, |array, how| array.position_of(&ops::$position_ufunc, Reduction { dtype, ..how }))
            })*

            $($(#[$spread_doc])*
            #[pyo3(signature = (axis=None, dtype=None, out=None, ddof=0.0, keepdims=None))]
            fn $spread<'py>(
                &self, py: Python<'py>, axis: Option<Integers>, dtype: Option<DTypeArg>, out: Out<'py>, ddof: f64, keepdims: Option<Bound<'py, PyAny>>,
            ) -> Returned<'py> {
                let (call, dtype) = (Call::new(py, axis, None, out, keepdims), dtype.map(|dtype| dtype.0));
                call.run(&self.array, |array, how| $spread_reduce(array, ddof, Reduction { dtype, ..how }))
            })*
        }
    };
}

reductions! {
    plain {
        /// The largest element along the axes; NaN if there is one.
        max = MAXIMUM;
        /// The smallest element along the axes; NaN if there is one.
        min = MINIMUM;
        /// Whether every element along the axes is true.
        all = LOGICAL_AND;
        /// Whether some element along the axes is true.
        any = LOGICAL_OR;
    }
    typed {
        /// The sum along the axes.
        sum = Array::sum;
        /// The product along the axes.
        prod = |array, how| array.reduce(&ops::MULTIPLY, how);
        /// The arithmetic mean along the axes.
        mean = Array::mean;
    }
    positions {
        /// The position of the first largest element, or of the first NaN.
        argmax = ARGMAX;
        /// The position of the first smallest element, or of the first NaN.
        argmin = ARGMIN;
    }
    spreads {
        /// The variance along the axes, with a divisor of `n - ddof`.
        var = Array::variance;
        /// The standard deviation along the axes, with a divisor of `n - ddof`.
        std = deviation;
    }
}

#[pymethods]
impl PyUfunc {
    /// Folds `array` along the axes. The ufunc must not depend on the order of its operands.
    #[pyo3(signature = (array, axis=Some(Integers([0][..].into())), dtype=None, out=None, keepdims=None))]
    fn reduce<'py>(
        &self,
        array: PyRef<'py, NdArray>,
        axis: Option<Integers>,
        dtype: Option<DTypeArg>,
        out: Out<'py>,
        keepdims: Option<Bound<'py, PyAny>>,
    ) -> Returned<'py> {
        let ufunc: &'static Ufunc = self.row;
        if (ufunc.input_count(), ufunc.output_count()) != (2, 1) {
            raise!(
                PyValueError,
                "reduce is only supported for functions of two inputs and one output"
            );
        }
        Call::new(array.py(), axis, dtype, out, keepdims)
            .run(&array.array, |array, how| array.reduce(ufunc, how))
    }
}
