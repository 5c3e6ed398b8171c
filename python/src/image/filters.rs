//! The window under every filter.

use clpy_core::image::{self, Fold, Sweep};
use pyo3::prelude::*;

use crate::dtypes::{DTypeArg, scalar_of};
use crate::errors::Result;
use crate::ndarray::NdArray;

/// A box that moves over an image. Each filter takes `fill`, a NumPy scalar, for what lies beyond
/// a constant boundary, and works in its dtype.
#[pyclass(module = "clpy._native", frozen)]
pub struct Window(image::Window);

impl Window {
    fn fold(&self, x: &NdArray, fold: Fold, fill: &Bound<PyAny>, to: DTypeArg) -> Result<NdArray> {
        NdArray::result(fill.py(), self.0.fold(&x.array, fold, scalar_of(fill)?, to.0)?)
    }
}

#[pymethods]
impl Window {
    /// Each sweep is the window's extent, its start, the number of results and the boundary mode.
    #[new]
    fn new(sweeps: Vec<(usize, isize, usize, String)>, taps: Option<Vec<usize>>) -> Result<Self> {
        let sweeps = sweeps.into_iter().map(|(extent, start, results, mode)| {
            Ok(Sweep { extent, start, results, boundary: mode.parse()? })
        });
        Ok(Self(image::Window::new(sweeps.collect::<clpy_core::Result<_>>()?, taps)?))
    }

    /// With a `mirror` of 1 or -1, taps are paired with their mirror images times that.
    fn products(
        &self,
        image: PyRef<NdArray>,
        weights: PyRef<NdArray>,
        mirror: i8,
        fill: &Bound<PyAny>,
        dtype: DTypeArg,
    ) -> Result<NdArray> {
        let fold = match mirror {
            0 => Fold::Products(&weights.array),
            sign => Fold::PairedProducts { weights: &weights.array, is_odd: sign < 0 },
        };
        self.fold(&image, fold, fill, dtype)
    }

    fn mean(&self, image: PyRef<NdArray>, fill: &Bound<PyAny>, dtype: DTypeArg) -> Result<NdArray> {
        self.fold(&image, Fold::Mean, fill, dtype)
    }

    fn extreme(
        &self,
        image: PyRef<NdArray>,
        is_maximum: bool,
        heights: Option<PyRef<NdArray>>,
        fill: &Bound<PyAny>,
        dtype: DTypeArg,
    ) -> Result<NdArray> {
        let heights = heights.as_ref().map(|heights| &heights.array);
        let fold = if is_maximum { Fold::Maximum(heights) } else { Fold::Minimum(heights) };
        self.fold(&image, fold, fill, dtype)
    }

    fn rank(&self, image: PyRef<NdArray>, rank: usize, fill: &Bound<PyAny>) -> Result<NdArray> {
        NdArray::result(image.py(), self.0.rank(&image.array, rank, scalar_of(fill)?)?)
    }
}
