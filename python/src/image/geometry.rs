//! Interpolation, labelling and distances.

use clpy_core::image::{self, Placement, Stretch};
use pyo3::prelude::*;

use crate::dtypes::DTypeArg;
use crate::errors::Result;
use crate::ndarray::NdArray;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, spline_filter, label, advance_front, lower_envelope);
    module.add_class::<Spline>()
}

/// How to read an array of coefficients between its indices.
#[pyclass(module = "clpy._native", frozen)]
struct Spline(image::Spline);

#[pymethods]
impl Spline {
    #[new]
    fn new(
        order: usize,
        mode: &str,
        fill: f64,
        padding: usize,
        work: DTypeArg,
        out: DTypeArg,
    ) -> Result<Self> {
        Ok(Self(image::Spline {
            order,
            extension: mode.parse()?,
            fill,
            padding,
            work: work.0,
            out: out.0,
        }))
    }

    fn warp(
        &self,
        images: PyRef<NdArray>,
        placements: Vec<(f64, f64, Vec<f64>)>,
        shape: Vec<usize>,
        place: DTypeArg,
    ) -> Result<NdArray> {
        let placement = |(offset, origin, steps)| Placement { offset, origin, steps };
        let placements: Vec<_> = placements.into_iter().map(placement).collect();
        NdArray::result(images.py(), self.0.warp(&images.array, &placements, &shape, place.0)?)
    }

    fn sample(
        &self,
        image: PyRef<NdArray>,
        places: PyRef<NdArray>,
        place: DTypeArg,
    ) -> Result<NdArray> {
        NdArray::result(image.py(), self.0.sample(&image.array, &places.array, place.0)?)
    }

    fn rescale(
        &self,
        image: PyRef<NdArray>,
        stretches: Vec<(usize, usize, f64, f64, f64)>,
    ) -> Result<NdArray> {
        let stretch =
            |(axis, count, offset, origin, step)| Stretch { axis, count, offset, origin, step };
        let stretches: Vec<_> = stretches.into_iter().map(stretch).collect();
        NdArray::result(image.py(), self.0.rescale(&image.array, &stretches)?)
    }
}

#[pyfunction]
fn spline_filter(
    image: PyRef<NdArray>,
    axis: isize,
    order: usize,
    mode: &str,
    dtype: DTypeArg,
) -> Result<NdArray> {
    NdArray::result(
        image.py(),
        image::spline_filter(&image.array, axis, order, mode.parse()?, dtype.0)?,
    )
}

#[pyfunction]
fn label(mask: PyRef<NdArray>, structure: Vec<bool>) -> Result<(NdArray, usize)> {
    let (labels, count) = image::label(&mask.array, &structure)?;
    Ok((NdArray::result(mask.py(), labels)?, count))
}

#[pyfunction]
fn advance_front(
    open: PyRef<NdArray>,
    front: PyRef<NdArray>,
    offsets: PyRef<NdArray>,
    steps: usize,
    most_visits: usize,
) -> Result<(NdArray, usize)> {
    let (left, taken) =
        image::advance_front(&open.array, &front.array, &offsets.array, steps, most_visits)?;
    Ok((NdArray::result(open.py(), left)?, taken))
}

#[pyfunction]
fn lower_envelope(
    squares: PyRef<NdArray>,
    axis: isize,
    spacing: f64,
    wants_nearest: bool,
) -> Result<(NdArray, Option<NdArray>)> {
    let (least, nearest) = image::lower_envelope(&squares.array, axis, spacing, wants_nearest)?;
    let result = |array| NdArray::result(squares.py(), array);
    Ok((result(least)?, nearest.map(result).transpose()?))
}
