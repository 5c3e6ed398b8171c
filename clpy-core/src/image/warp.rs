//! Evaluating a spline at places that are listed, or that an affine map gives.

use super::numbers::{index_dtype, lanes, packed};
use super::splines::{Placement, Spline, readable};
use crate::device::Device;
use crate::error::bail;
use crate::opencl::Argument;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result, layout};

static WARP: Template = template!("warp" sharing "wide" using "boundary", "splines", "blend");

const MOST_CHANNELS: usize = 4;

/// Where the results lie.
#[derive(Clone, Copy)]
enum Places<'a> {
    Affine(&'a [u8]),
    Listed(&'a Array),
}

impl Spline {
    /// Resamples a stack of images to `shape`. Their last axis holds up to four channels, and each
    /// of those before it has a placement. Places are computed in the dtype `place`.
    pub fn warp(
        &self,
        images: &Array,
        placements: &[Placement],
        shape: &[usize],
        place: DType,
    ) -> Result<Array> {
        let fits = |placement: &Placement| placement.steps.len() == shape.len();
        if shape.is_empty()
            || !(1..images.ndim()).contains(&placements.len())
            || !placements.iter().all(fits)
        {
            bail!(
                Value,
                "the map does not lead from {} to {}",
                layout::show(shape),
                layout::show(images.shape())
            );
        }
        let numbers =
            placements.iter().flat_map(|p| [p.offset, p.origin].into_iter().chain(p.steps.clone()));
        let affine = packed(numbers, place);
        self.evaluate(images, placements.len(), Places::Affine(&affine), shape, place)
    }

    /// The values at `places`, whose first axis runs over the axes of `image`.
    pub fn sample(&self, image: &Array, places: &Array, place: DType) -> Result<Array> {
        let Some((_, shape)) =
            places.shape().split_first().filter(|(rank, _)| **rank == image.ndim() && **rank > 0)
        else {
            bail!(
                Value,
                "places of shape {} do not suit an image of {} axes",
                layout::show(places.shape()),
                image.ndim()
            );
        };
        let wanted = if places.dtype().is_inexact() { places.dtype() } else { place };
        let listed = readable(places, wanted, place)?;
        let images = image.shaped(&[image.shape(), &[1]].concat())?;
        self.evaluate(
            &images,
            image.ndim(),
            Places::Listed(&listed),
            &[layout::size(shape)],
            place,
        )?
        .shaped(shape)
    }

    fn evaluate(
        &self,
        images: &Array,
        rank: usize,
        places: Places,
        shape: &[usize],
        place: DType,
    ) -> Result<Array> {
        let (device, images) = (Device::current()?, self.coefficients(images)?);
        let (batch, image) = images.shape().split_at(images.ndim() - rank - 1);
        let (extents, channels) = (&image[..rank], image[rank]);
        if channels > MOST_CHANNELS {
            bail!(Value, "an image has at most {MOST_CHANNELS} channels, not {channels}");
        }
        let out_shape = [batch, shape, &[channels]].concat();
        if images.size() == 0 {
            return self.blank(&out_shape);
        }
        let out = Array::empty(&out_shape, self.out)?;
        let sizes = [&[layout::size(batch)], extents, shape].concat();
        let sizes: Vec<_> = sizes.into_iter().map(|size| size as u64).collect();
        let (listed, places) = match places {
            Places::Listed(listed) => (Some(listed.dtype()), Pass::View(listed)),
            Places::Affine(bytes) => (None, Pass::Value(Argument::Bytes(bytes))),
        };
        let taps = (self.order + 1).checked_pow(rank as u32).filter(|&taps| taps < 1 << 24);
        let bytes = 8 * (sizes.len() + 8)
            + if listed.is_some() { 0 } else { rank * (shape.len() + 2) * place.size() };
        let (Some(taps), true) = (taps, bytes <= device.capabilities().max_argument_bytes) else {
            bail!(Unsupported, "{rank} axes are too many to interpolate along at once");
        };
        let defines = [
            Define::Type("T", images.dtype()),
            Define::Type("Listed", listed.unwrap_or(place)),
            Define::Flag("IS_LISTED", listed.is_some()),
            Define::Number("LANES", lanes(device, place)),
            Define::Number("RANK", rank),
            Define::Number("CHANNELS", channels),
            Define::Number("OUT_RANK", shape.len()),
            Define::Number("ROWS", taps / (self.order + 1)),
        ];
        let (fill, padding) =
            (packed([self.fill], self.work), packed([self.padding as f64], place));
        let arguments = [
            Pass::View(&images),
            Pass::Write(&out),
            Pass::Value(Argument::Words(&sizes)),
            places,
            Pass::Value(Argument::Bytes(&padding)),
            Pass::Size(self.extension.number()),
            Pass::Value(Argument::Bytes(&fill)),
        ];
        let index = index_dtype(shape.iter().copied().fold(layout::size(image), usize::max));
        let kernels = self.kernels(&WARP, place, index, &defines)?;
        kernels.launch("warp", Grid::Tasks(out.size(), taps), &arguments)?;
        Ok(out)
    }
}
