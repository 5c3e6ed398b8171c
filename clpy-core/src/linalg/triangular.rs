//! Triangular solves, and exchanges of rows.

use std::ops::Range;

use super::panel::{PANEL, middle};
use super::stack::Stack;
use crate::device::Device;
use crate::error::bail;
use crate::opencl::Argument;
use crate::template::{Define, Grid, Kernels, Pass, Template, template};
use crate::{Array, Order, Result, layout};

static ROWS: Template = template!("rows" using "teams", "columns");

/// Which elements of a square matrix count.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    pub is_lower: bool,
    /// Whether the diagonal is taken to be ones.
    pub is_unit: bool,
}

/// The solutions `x` of `t @ x = b` for stacks of matrices, by one triangle of each `t`.
pub fn solve_triangular(t: &Array, b: &Array, triangle: Triangle) -> Result<Array> {
    let t = Stack::square(t)?;
    check_sides(&t, b)?;
    let x = Stack::of(&b.copy(Order::C)?)?;
    substitute(&t, &x, triangle)?;
    Ok(x.array)
}

pub fn check_sides(a: &Stack, b: &Array) -> Result<Stack> {
    let sides = Stack::of(b)?;
    if (sides.count, sides.rows, sides.dtype()) != (a.count, a.rows, a.dtype()) {
        let [a, b] = [&a.array, b].map(|x| format!("{} of {}", layout::show(x.shape()), x.dtype()));
        bail!(Value, "right-hand sides {b} do not fit matrices {a}");
    }
    Ok(sides)
}

/// Solves in place. The rows of `b` are adjacent elements.
pub fn substitute(t: &Stack, b: &Stack, triangle: Triangle) -> Result<()> {
    if b.is_empty() {
        return Ok(());
    }
    if t.rows > PANEL {
        let mut halves = [0..middle(t.rows), middle(t.rows)..t.rows];
        if !triangle.is_lower {
            halves.reverse();
        }
        let [early, late] = halves;
        let [known, unknown] = [&early, &late].map(|rows| b.block(rows.clone(), 0..b.columns));
        let (known, unknown) = (known?, unknown?);
        substitute(&t.block(early.clone(), early.clone())?, &known, triangle)?;
        unknown.subtract_product(&t.block(late.clone(), early)?, &known)?;
        return substitute(&t.block(late.clone(), late)?, &unknown, triangle);
    }
    if !triangle.is_lower {
        let turned = t.upside_down()?.transposed()?.upside_down()?.transposed()?;
        return substitute(&turned, &b.upside_down()?, Triangle { is_lower: true, ..triangle });
    }
    let words = [t.words(), b.words()];
    let values = [
        Pass::Read(&t.array),
        Pass::Value(Argument::Words(&words[0])),
        Pass::Write(&b.array),
        Pass::Value(Argument::Words(&words[1])),
        Pass::Size(triangle.is_unit.into()),
    ];
    let grid = Grid::Tasks(b.count * b.columns.div_ceil(b.lanes()?), t.rows * t.rows);
    kernels(b)?.launch("substitute", grid, &values)
}

/// Exchanges each of `rows` with the one that `pivots` names, except in the `spared` columns from
/// `rows.start` on. The rows of `a` are adjacent elements.
pub fn exchange_rows(a: &Stack, pivots: &Array, rows: Range<usize>, spared: usize) -> Result<()> {
    let (strip, words) = (exchange_strip()?, a.words());
    let grid = Grid::Tasks(a.count * a.columns.div_ceil(strip), rows.len() * strip.min(a.columns));
    let arrays = [Pass::Write(&a.array), Pass::Value(Argument::Words(&words)), Pass::Read(pivots)];
    let sizes = [rows.start, rows.end, spared].map(Pass::Size);
    kernels(a)?.launch("exchange_rows", grid, &[arrays, sizes].concat())
}

fn exchange_strip() -> Result<usize> {
    Ok(if Device::current()?.is_cpu() { 512 } else { 1 })
}

fn kernels(stack: &Stack) -> Result<Kernels> {
    let sizes =
        [Define::Number("LEAF", PANEL), Define::Number("EXCHANGE_STRIP", exchange_strip()?)];
    stack.kernels(&ROWS, 1, &sizes)
}
