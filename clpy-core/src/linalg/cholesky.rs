//! Cholesky's factorisation.

use super::panel::{PANEL, factorise, middle};
use super::stack::Stack;
use crate::{Array, Result};

/// A product this narrow is not cut further to spare the work above the diagonal.
const NARROW: usize = 256;

/// Matrices whose lower triangles are the factors of those of `a`. The rest is undefined. One that
/// is not positive definite gets NaN on its diagonal.
pub fn cholesky(a: &Array) -> Result<Array> {
    let factors = Stack::square(a)?.working_copy()?;
    if !factors.is_empty() {
        factorise_columns(&factors)?;
    }
    Ok(factors.array)
}

/// Factorises some columns, from the diagonal down.
fn factorise_columns(a: &Stack) -> Result<()> {
    if a.columns <= PANEL {
        return factorise("cholesky_panel", a, &[]);
    }
    let cut = middle(a.columns);
    factorise_columns(&a.block(0..a.rows, 0..cut)?)?;
    let rest = a.block(cut..a.rows, cut..a.columns)?;
    subtract_square(&rest, &a.block(cut..a.rows, 0..cut)?)?;
    factorise_columns(&rest)
}

/// Takes `l @ l*` from the columns of `c`, at least on and below the diagonal.
fn subtract_square(c: &Stack, l: &Stack) -> Result<()> {
    (0..c.columns).step_by(NARROW).try_for_each(|start| {
        let (columns, below) = (start..c.columns.min(start + NARROW), start..c.rows);
        let across = l.block(columns.clone(), 0..l.columns)?.adjoint()?;
        c.block(below.clone(), columns)?.subtract_product(&l.block(below, 0..l.columns)?, &across)
    })
}
