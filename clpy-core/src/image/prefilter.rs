//! The coefficients of the spline that passes through an image's samples.

use super::Boundary;
use super::numbers::{lanes, packed};
use super::splines::{Extension, check_float, check_order, readable};
use crate::array::normalize_axis;
use crate::device::Device;
use crate::opencl::Argument;
use crate::primitives::around;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Order, Result};

static PREFILTER: Template = template!("prefilter" sharing "wide" using "boundary");

/// The elements of a line that a work-item filters at a time.
const PIECE_ON_CPU: usize = 128;
const PIECE_ON_GPU: usize = 16;

/// Beyond this length, `short_line_terms` are below the precision of float64.
const SHORT_LINE: usize = 24;

/// Filters a real image along one axis, into a new array of `dtype`.
pub fn spline_filter(
    image: &Array,
    axis: isize,
    order: usize,
    extension: Extension,
    dtype: DType,
) -> Result<Array> {
    check_order(order)?;
    check_float(dtype)?;
    let [outer, extent, inner] = around(image.shape(), normalize_axis(axis, image.ndim())?);
    if order < 2 || extent == 1 || image.size() == 0 {
        return image.astype(dtype, Order::C);
    }
    let boundary = match extension {
        Extension::Grid(Boundary::Nearest | Boundary::Reflect) => Boundary::Reflect,
        Extension::Grid(Boundary::Wrap) => Boundary::Wrap,
        _ => Boundary::Mirror,
    };
    let device = Device::current()?;
    let piece = if device.is_cpu() { PIECE_ON_CPU } else { PIECE_ON_GPU };
    let precision = if dtype == DType::Float32 { f32::EPSILON.into() } else { f64::EPSILON };
    let mut image = readable(image, image.dtype(), dtype)?;
    for z in poles(order) {
        let is_short = boundary == Boundary::Reflect && extent < SHORT_LINE;
        let terms = if is_short { short_line_terms(z, extent as i32) } else { [0.0; 4] };
        let pole = packed([z].into_iter().chain(terms), dtype);
        let reach = (precision / 2.0).log(z.abs()).ceil() as usize;
        let out = Array::empty(image.shape(), dtype)?;
        let arguments = [
            &[Pass::View(&image), Pass::Write(&out)][..],
            &[outer, extent, inner, reach, boundary as usize].map(Pass::Size),
            &[Pass::Value(Argument::Bytes(&pole))],
        ];
        let kernels = PREFILTER.with(&[
            Define::Type("T", image.dtype()),
            Define::Type("Real", dtype),
            Define::Number("LANES", lanes(device, dtype)),
            Define::Number("PIECE", piece),
        ])?;
        let grid = Grid::Tasks(outer * extent.div_ceil(piece) * inner, extent.min(piece) + reach);
        kernels.launch("prefilter", grid, &arguments.concat())?;
        image = out;
    }
    Ok(image)
}

/// The roots inside the unit circle of the z-transform of a B-spline's values at the integers.
fn poles(order: usize) -> Vec<f64> {
    // Those values are symmetric, so they make a polynomial in `w = z + 1 / z`.
    let [middle, next, last] = [0.0, 1.0, 2.0].map(|x| scaled_basis(order, x));
    let roots = if order < 4 {
        vec![-middle / next]
    } else {
        let constant = middle - 2.0 * last;
        let sum = -next - (next * next - 4.0 * last * constant).sqrt();
        vec![2.0 * constant / sum, sum / (2.0 * last)]
    };
    roots.into_iter().map(|w| 2.0 / (w - (w * w - 4.0).sqrt())).collect()
}

/// The centred B-spline at `x`, times the factorial of its order.
fn scaled_basis(order: usize, x: f64) -> f64 {
    if order == 0 {
        return f64::from((-0.5..0.5).contains(&x));
    }
    let radius = (order + 1) as f64 / 2.0;
    (radius + x) * scaled_basis(order - 1, x + 0.5)
        + (radius - x) * scaled_basis(order - 1, x - 0.5)
}

/// SciPy and CuPy start a reflected line from a sum over one period whose last term is the sum so
/// far, and not the first sample. That shows in short lines. The change to the forward state is
/// these three multiples of that state and of the end samples. The fourth takes it to the far end.
fn short_line_terms(z: f64, n: i32) -> [f64; 4] {
    let (last, period) = (z.powi(2 * n - 1), z.powi(2 * n));
    let share = last / (1.0 - period);
    [last, -share * (1.0 + last), -share * z.powi(n - 1), z.powi(n)]
}
