//! Interpolation by B-splines: what the kernels that evaluate one have in common.

use std::str::FromStr;

use super::Boundary;
use crate::error::bail;
use crate::template::{Define, Kernels, Template};
use crate::{Array, DType, Error, Result, Scalar};

/// What a spline is beyond the ends of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// The samples go on, and the spline passes through them.
    Grid(Boundary),
    /// SciPy's `constant`: the constant, from just past the first and the last sample.
    Cropped,
    /// SciPy's `wrap`: it repeats, with the last sample and the first in one place.
    Joined,
}

impl FromStr for Extension {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "constant" => Self::Cropped,
            "wrap" => Self::Joined,
            _ => Self::Grid(name.parse()?),
        })
    }
}

impl Extension {
    /// The `mode` of `splines.cl`.
    pub(super) fn number(self) -> usize {
        match self {
            Self::Grid(boundary) => boundary as usize,
            Self::Cropped => 5,
            Self::Joined => 6,
        }
    }
}

/// How to read an array of coefficients as a function of places between its indices.
#[derive(Clone, Copy, Debug)]
pub struct Spline {
    pub order: usize,
    pub extension: Extension,
    /// The value outside, for the extensions that have one, and at a place that is no number.
    pub fill: f64,
    /// The index, along each resampled axis, of the place 0.
    pub padding: usize,
    /// The dtype of weights and sums.
    pub work: DType,
    /// The dtype of results. Integers are rounded, and saturate.
    pub out: DType,
}

/// The place of the result at `index` along one axis: `offset + Σ (index[k] + origin) * steps[k]`.
#[derive(Clone, Debug)]
pub struct Placement {
    pub offset: f64,
    pub origin: f64,
    pub steps: Vec<f64>,
}

impl Spline {
    /// `image` as the kernels read it. The higher orders load rows of taps without converting them.
    pub(super) fn coefficients(&self, image: &Array) -> Result<Array> {
        check_order(self.order)?;
        check_float(self.work)?;
        if !(self.out.is_integer() || self.out.is_plain_float()) {
            bail!(Type, "a spline cannot be evaluated in {}", self.out);
        }
        readable(image, if self.order < 2 { image.dtype() } else { self.work }, self.work)
    }

    /// The result of `shape` where there is nothing to read.
    pub(super) fn blank(&self, shape: &[usize]) -> Result<Array> {
        Array::full(shape, Scalar::cast(self.fill.into(), self.out))
    }

    /// The kernels of a template that uses `splines.cl`.
    pub(super) fn kernels(
        &self,
        template: &'static Template,
        place: DType,
        index: DType,
        more: &[Define],
    ) -> Result<Kernels> {
        check_float(place)?;
        let defines = [
            Define::Number("ORDER", self.order),
            Define::Type("Place", place),
            Define::Type("Index", index),
            Define::Type("Real", self.work),
            Define::Type("Out", self.out),
            Define::Flag("ROUNDS", self.out.is_integer()),
        ];
        template.with(&[&defines, more].concat())
    }
}

pub(super) fn check_order(order: usize) -> Result<()> {
    if order > 5 {
        bail!(Value, "the order of a spline is 0 to 5, not {order}");
    }
    Ok(())
}

pub(super) fn check_float(dtype: DType) -> Result<()> {
    if !dtype.is_plain_float() {
        bail!(Type, "splines are computed in float32 or float64, not {dtype}");
    }
    Ok(())
}

/// A real `array` in C order, in the dtype `wanted` if OpenCL C has that, and otherwise in `work`.
pub(super) fn readable(array: &Array, wanted: DType, work: DType) -> Result<Array> {
    if array.dtype().is_complex() {
        bail!(Type, "a spline takes one real part at a time, not {}", array.dtype());
    }
    array
        .cast(if wanted.is_integer() || wanted.is_plain_float() { wanted } else { work })?
        .contiguous()
}
