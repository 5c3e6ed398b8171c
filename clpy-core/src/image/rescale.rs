//! Evaluating a spline on a grid that is parallel to the axes, one axis at a time.

use super::numbers::{index_dtype, lanes, packed};
use super::splines::Spline;
use crate::device::Device;
use crate::error::bail;
use crate::opencl::Argument;
use crate::primitives::around;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result};

static TAPS: Template = template!("taps" sharing "wide" using "boundary", "splines");
static RESCALE: Template = template!("rescale" sharing "wide" using "boundary", "splines");

/// The `count` results along one axis. That at index `j` lies at `offset + (j + origin) * step`.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub axis: usize,
    pub count: usize,
    pub offset: f64,
    pub origin: f64,
    pub step: f64,
}

impl Spline {
    /// Resamples `image` along the axes of `stretches`. A result outside one axis is blended
    /// along the next, so it is the constant only up to rounding, unless that is zero.
    pub fn rescale(&self, image: &Array, stretches: &[Stretch]) -> Result<Array> {
        if stretches.is_empty() || stretches.iter().any(|stretch| stretch.axis >= image.ndim()) {
            bail!(Value, "there must be axes to resample, among the image's {}", image.ndim());
        }
        let mut image = self.coefficients(image)?;
        // Axes that shrink go first. The last is the dearest, and goes where the image is smallest.
        let mut stretches = stretches.to_vec();
        stretches.sort_by_key(|stretch| match stretch.count < image.shape()[stretch.axis] {
            true => stretch.axis,
            false => 2 * image.ndim() - stretch.axis,
        });
        for (done, stretch) in stretches.iter().enumerate() {
            // Order 0 only moves values, so they can have their final dtype from the start.
            let is_final = self.order == 0 || done + 1 == stretches.len();
            let out = if is_final { self.out } else { self.work };
            image = Self { out, ..*self }.rescale_axis(&image, stretch)?;
        }
        Ok(image)
    }

    fn rescale_axis(&self, image: &Array, stretch: &Stretch) -> Result<Array> {
        let mut shape = image.shape().to_vec();
        shape[stretch.axis] = stretch.count;
        if image.size() == 0 || stretch.count == 0 {
            return self.blank(&shape);
        }
        let out = Array::empty(&shape, self.out)?;
        let [outer, extent, inner] = around(image.shape(), stretch.axis);
        let lanes = lanes(Device::current()?, self.work);
        let repeats = if inner < lanes { inner } else { 1 };
        let (taps, weights) = self.list_taps(stretch, extent, repeats)?;
        let defines = [
            Define::Type("T", image.dtype()),
            Define::Number("LANES", lanes),
            Define::Flag("GATHERS", inner < lanes),
        ];
        let fill = packed([self.fill], self.work);
        let arrays =
            [Pass::View(image), Pass::Write(&out), Pass::Read(&taps), Pass::Read(&weights)];
        let sizes = [outer, extent, stretch.count, inner].map(Pass::Size);
        let arguments = [&arrays[..], &sizes, &[Pass::Value(Argument::Bytes(&fill))]].concat();
        let kernels = self.kernels(&RESCALE, self.work, taps.dtype(), &defines)?;
        kernels.launch("rescale", Grid::Tasks(out.size(), 1), &arguments)?;
        Ok(out)
    }

    /// The tables are small, so their places are float64 on every device.
    fn list_taps(
        &self,
        stretch: &Stretch,
        extent: usize,
        repeats: usize,
    ) -> Result<(Array, Array)> {
        let (entries, index) = (stretch.count * repeats, index_dtype(extent * repeats));
        let shape = [self.order + 1, entries];
        let (taps, weights) = (Array::empty(&shape, index)?, Array::empty(&shape, self.work)?);
        let numbers = [stretch.offset, stretch.origin, stretch.step].map(f64::to_ne_bytes);
        let arguments = [
            &[Pass::Write(&taps), Pass::Write(&weights)][..],
            &[entries, repeats, extent].map(Pass::Size),
            &numbers.each_ref().map(|number| Pass::Value(Argument::Bytes(number))),
            &[self.padding, self.extension.number()].map(Pass::Size),
        ];
        let table = Self { out: self.work, ..*self };
        let kernels = table.kernels(&TAPS, DType::Float64, index, &[Define::Number("LANES", 1)])?;
        kernels.launch("list_taps", Grid::Tasks(entries, 4), &arguments.concat())?;
        Ok((taps, weights))
    }
}
