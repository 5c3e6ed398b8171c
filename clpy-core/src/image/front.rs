//! Growing a set by visiting only the neighbours of what it last gained.

use crate::error::bail;
use crate::template::{Grid, Pass, Template, template};
use crate::{Array, DType, Order, Result};

static FRONT: Template = template!("front");

/// In each step, the elements of `open` that lie at one of `offsets` from the front are cleared,
/// and become the front. Positions are flat. It stops early if a step would visit more than
/// `most_visits` elements. Gives what is still open, and the number of steps, for which it waits.
pub fn advance_front(
    open: &Array,
    front: &Array,
    offsets: &Array,
    steps: usize,
    most_visits: usize,
) -> Result<(Array, usize)> {
    if [open, front, offsets].map(Array::dtype) != [DType::Bool, DType::Int64, DType::Int64] {
        bail!(Type, "a front moves through booleans, by positions and offsets of int64");
    }
    if !open.device().is_cpu() {
        bail!(Unsupported, "a front is followed by one work-item, which suits only a CPU");
    }
    let (open, front, offsets) = (open.copy(Order::C)?, front.contiguous()?, offsets.contiguous()?);
    let fronts = Array::empty(&[2, most_visits], DType::Int64)?;
    let outcome = Array::empty(&[], DType::Int64)?;
    let arguments = [
        &[Pass::Write(&open), Pass::View(&front), Pass::View(&offsets)][..],
        &[&fronts, &outcome].map(Pass::Write),
        &[open.size(), front.size(), offsets.size(), most_visits, steps].map(Pass::Size),
    ];
    FRONT.with(&[])?.launch("advance_front", Grid::Groups(1), &arguments.concat())?;
    Ok((open, outcome.to_count()?))
}
