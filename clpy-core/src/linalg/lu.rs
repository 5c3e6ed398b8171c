//! LU with row exchanges, and the solutions and inverses that come from it.

use std::ops::Range;

use super::panel::{PANEL, factorise, middle};
use super::stack::Stack;
use super::triangular::{Triangle, check_sides, exchange_rows, substitute};
use crate::error::bail;
use crate::opencl::Argument;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Order, Result, layout, ops};

static TINY: Template = template!("tiny" using "teams");

/// Matrices up to this order get a kernel built for it, if there are at least [`MANY`].
const TINY_ORDER: usize = 6;
const MANY: usize = 256;

const LOWER: Triangle = Triangle { is_lower: true, is_unit: true };
const UPPER: Triangle = Triangle { is_lower: false, is_unit: false };

pub struct Solution {
    /// C-contiguous. It is not finite where a matrix is singular.
    pub x: Array,
    /// For each matrix, its pivots with signs that make their product the determinant.
    pub diagonal: Array,
}

/// Solves `a @ x = b` for stacks of matrices. Without `b`, `x` is the inverse.
pub fn solve(a: &Array, b: Option<&Array>) -> Result<Solution> {
    let a = Stack::square(a)?;
    let b = b.map(|b| check_sides(&a, b)).transpose()?;
    let diagonal = Array::empty(&[a.count, a.rows], a.dtype())?;
    if (1..=TINY_ORDER).contains(&a.rows) && a.count >= MANY {
        return Ok(Solution { x: solve_tiny(&a, b.as_ref(), &diagonal)?, diagonal });
    }
    let x = match b {
        Some(b) => Stack::of(&b.array.copy(Order::C)?)?,
        None => a.identity(a.rows, a.rows)?,
    };
    if !a.is_empty() {
        let pivots = Array::empty(diagonal.shape(), DType::Int64)?;
        let lu = Lu { factors: a.working_copy()?, pivots, diagonal: &diagonal };
        lu.eliminate(0..a.rows)?;
        exchange_rows(&x, &lu.pivots, 0..a.rows, 0)?;
        substitute(&lu.factors, &x, LOWER)?;
        substitute(&lu.factors, &x, UPPER)?;
    }
    Ok(Solution { x: x.array, diagonal })
}

/// LU of matrices of any shape: both factors in one matrix, and the row that each was exchanged
/// with in its turn. The unit diagonal of L is not stored.
pub fn lu(a: &Array) -> Result<(Array, Array)> {
    let a = Stack::of(a)?;
    let (shape, steps) = ([a.count, a.rows], a.rows.min(a.columns));
    let pivots = Array::ramp(&shape, 0, &[0, 1])?.copy(Order::C)?;
    if a.is_empty() {
        return Ok((a.array, pivots));
    }
    let diagonal = Array::empty(&shape, a.dtype())?;
    let lu = Lu { factors: a.working_copy()?, pivots, diagonal: &diagonal };
    lu.eliminate(0..steps)?;
    if steps < a.columns {
        let beside = lu.factors.block(0..steps, steps..a.columns)?;
        substitute(&lu.factors.block(0..steps, 0..steps)?, &beside, LOWER)?;
    }
    Ok((lu.factors.array, lu.pivots))
}

/// A copy of `b` after the exchanges that [`lu`] lists. Pivots wrap, as any index does.
pub fn exchanged_rows(b: &Array, pivots: &Array) -> Result<Array> {
    let b = Stack::of(&b.copy(Order::C)?)?;
    if pivots.shape() != [b.count, b.rows] {
        bail!(Value, "pivots {} do not fit {} rows", layout::show(pivots.shape()), b.rows);
    }
    if !b.is_empty() {
        let wide = pivots.astype(DType::Int64, Order::C)?;
        let wrapped = ops::REMAINDER.apply(&[(&wide).into(), (b.rows as i64).into()])?;
        exchange_rows(&b, &wrapped, 0..b.rows, 0)?;
    }
    Ok(b.array)
}

struct Lu<'a> {
    factors: Stack,
    pivots: Array,
    diagonal: &'a Array,
}

impl Lu<'_> {
    /// Halves the columns again and again, which leaves nearly all the work to large products.
    fn eliminate(&self, columns: Range<usize>) -> Result<()> {
        let (a, order) = (&self.factors, self.factors.rows);
        if columns.len() <= PANEL {
            let outputs = [Pass::Write(&self.pivots), Pass::Write(self.diagonal)];
            let sizes = [order, columns.start].map(Pass::Size);
            let panel = a.block(columns.start..order, columns.clone())?;
            factorise("lu_panel", &panel, &[outputs, sizes].concat())?;
            if columns.len() == a.columns {
                return Ok(());
            }
            return exchange_rows(a, &self.pivots, columns.clone(), columns.len());
        }
        let cut = columns.start + middle(columns.len());
        let (left, right) = (columns.start..cut, cut..columns.end);
        self.eliminate(left.clone())?;
        let beside = a.block(left.clone(), right.clone())?;
        substitute(&a.block(left.clone(), left.clone())?, &beside, LOWER)?;
        a.block(cut..order, right.clone())?
            .subtract_product(&a.block(cut..order, left)?, &beside)?;
        self.eliminate(right)
    }
}

fn solve_tiny(a: &Stack, b: Option<&Stack>, diagonal: &Array) -> Result<Array> {
    let sides = b.unwrap_or(a);
    let (x, words) = (a.empty(a.rows, sides.columns)?.array, [a.words(), sides.words()]);
    let values = [
        Pass::Read(&a.array),
        Pass::Value(Argument::Words(&words[0])),
        if x.size() == 0 { Pass::Null } else { Pass::Read(&sides.array) },
        Pass::Value(Argument::Words(&words[1])),
        Pass::Size(b.is_none().into()),
        if x.size() == 0 { Pass::Null } else { Pass::Write(&x) },
        Pass::Write(diagonal),
    ];
    let grid = Grid::Tasks(a.count, a.rows * a.rows * (a.rows + sides.columns));
    a.kernels(&TINY, 1, &[Define::Number("N", a.rows)])?.launch("solve_tiny", grid, &values)?;
    Ok(x)
}
