//! The pass along one axis that the Euclidean distance transform is made of.

use super::numbers::{index_dtype, packed};
use crate::array::normalize_axis;
use crate::device::Device;
use crate::error::bail;
use crate::opencl::Argument;
use crate::primitives::around;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result};

static DISTANCE: Template = template!("distance" sharing "wide");

/// The neighbouring lines that a GPU needs in order to read them together.
const COALESCED: usize = 16;

/// For each element, the least of `squares[k] + ((its index - k) * spacing)²` along `axis`, and if
/// `wants_nearest` the first `k` that gives it. A negative square stands for infinity.
pub fn lower_envelope(
    squares: &Array,
    axis: isize,
    spacing: f64,
    wants_nearest: bool,
) -> Result<(Array, Option<Array>)> {
    let (device, dtype) = (Device::current()?, squares.dtype());
    if !matches!(dtype, DType::Int64 | DType::Float32 | DType::Float64) {
        bail!(Type, "squared distances are int64, float32 or float64, not {dtype}");
    }
    let [outer, extent, inner] = around(squares.shape(), normalize_axis(axis, squares.ndim())?);
    if !device.is_cpu() && inner < COALESCED && outer >= COALESCED && extent > 0 {
        let turned = squares.shaped(&[outer, extent, inner])?.transpose(&[1, 0, 2])?;
        let (least, nearest) = lower_envelope(&turned, 0, spacing, wants_nearest)?;
        let back = |array: Array| array.transpose(&[1, 0, 2])?.shaped(squares.shape());
        return Ok((back(least)?, nearest.map(back).transpose()?));
    }
    let (squares, index) = (squares.contiguous()?, index_dtype(extent));
    let out = Array::empty(squares.shape(), dtype)?;
    let nearest = wants_nearest.then(|| Array::empty(squares.shape(), index)).transpose()?;
    let groups = Grid::Tasks(outer * inner, 8 * extent).groups(device).min(device.enough_groups());
    let stacks = Array::empty(&[(groups * device.group_size()).min(outer * inner), extent], index)?;
    let spacing = packed([spacing], dtype);
    let arguments = [
        &[
            Pass::View(&squares),
            Pass::Write(&out),
            nearest.as_ref().map_or(Pass::Null, Pass::Write),
            Pass::Write(&stacks),
        ][..],
        &[outer, extent, inner].map(Pass::Size),
        &[Pass::Value(Argument::Bytes(&spacing))],
    ];
    let defines =
        [Define::Type("Square", dtype), Define::Type("Index", index), Define::Number("LANES", 1)];
    DISTANCE.with(&defines)?.launch("lower_envelope", Grid::Groups(groups), &arguments.concat())?;
    Ok((out, nearest))
}
