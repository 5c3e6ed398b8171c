//! Tables of roots of unity, worked out in float64 and rounded once.

use std::f64::consts::FRAC_PI_2;

use crate::{Array, DType, Result};

pub type Root = [f64; 2];

/// `exp(-2πi power / order)`. The angle is reduced in integers, so symmetric roots agree exactly.
pub fn root(power: usize, order: usize) -> Root {
    let quarters = 4 * (power % order);
    let (quadrant, part) = (quarters / order, quarters % order);
    let angle = |part: usize| FRAC_PI_2 * (part as f64 / order as f64);
    let (sin, cos) = if 2 * part <= order {
        angle(part).sin_cos()
    } else {
        let (cos, sin) = angle(order - part).sin_cos();
        (sin, cos)
    };
    [[cos, -sin], [-sin, -cos], [-cos, sin], [sin, cos]][quadrant]
}

/// A root less one. Near one, `x + x * that` rounds far less than a product with the root does.
pub fn root_less_one(power: usize, order: usize) -> Root {
    let half_sine = root(power, 2 * order)[1];
    [-2.0 * half_sine * half_sine, root(power, order)[1]]
}

/// An array of `count` roots. The host holds only a piece of it at a time.
pub fn table(dtype: DType, count: usize, entry: impl Fn(usize) -> Root) -> Result<Array> {
    const PIECE: usize = 1 << 18;
    let table = Array::empty(&[count], dtype)?;
    for start in (0..count).step_by(PIECE) {
        let stop = count.min(start + PIECE);
        let parts = (start..stop).flat_map(&entry);
        let bytes: Vec<u8> = match dtype {
            DType::Complex64 => parts.flat_map(|part| (part as f32).to_ne_bytes()).collect(),
            _ => parts.flat_map(f64::to_ne_bytes).collect(),
        };
        super::part(&table, start, stop)?.write_bytes(&bytes)?;
    }
    Ok(table)
}
