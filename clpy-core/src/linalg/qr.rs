//! Householder's QR, a panel at a time.

use super::panel::{PANEL, factorise};
use super::stack::Stack;
use crate::error::bail;
use crate::template::Pass;
use crate::{Array, Result};

pub struct Qr {
    /// R on and above the diagonal, and the reflectors below it, as LAPACK leaves them.
    pub packed: Array,
    /// The reflectors' factors.
    pub tau: Array,
    pub q: Array,
}

/// The product `I - V W V*` of a panel's reflectors, which act on the rows from `start` on.
struct Reflectors {
    start: usize,
    vectors: Stack,
    weights: Stack,
}

impl Reflectors {
    fn apply(&self, c: &Stack, is_adjoint: bool) -> Result<()> {
        if c.is_empty() {
            return Ok(());
        }
        let weights = if is_adjoint { &self.weights.adjoint()? } else { &self.weights };
        // Everything here is stored by columns, so the transposed products run along memory.
        let overlaps = c.transposed()?.times(&self.vectors.adjoint()?.transposed()?)?;
        c.subtract_product(&self.vectors, &overlaps.times(&weights.transposed()?)?.transposed()?)
    }
}

/// Factorises a stack of matrices, and forms the first `q_columns` columns of each Q.
/// Results are stored by columns.
pub fn qr(a: &Array, q_columns: usize) -> Result<Qr> {
    let a = Stack::of(a)?;
    if q_columns > a.rows {
        bail!(Value, "Q has {} columns, not {q_columns}", a.rows);
    }
    let (rows, steps) = (a.rows, a.rows.min(a.columns));
    let packed = a.transposed()?.working_copy()?.transposed()?;
    let tau = a.empty(1, steps)?;
    let mut panels = vec![];
    for start in (0..if a.is_empty() { 0 } else { steps }).step_by(PANEL) {
        let width = PANEL.min(steps - start);
        let end = start + width;
        let (vectors, weights) = (a.empty(width, rows - start)?, a.empty(width, width)?);
        let outputs = [Pass::Write(&vectors.array), Pass::Write(&weights.array)];
        factorise("qr_panel", &packed.block(start..rows, start..end)?, &outputs)?;
        let strides = [width * width, 0, width + 1].map(|stride| stride as isize);
        let diagonal = weights.array.as_strided(0, &[a.count, 1, width], &strides)?;
        tau.block(0..1, start..end)?.array.assign((&diagonal).into())?;

        let reflectors = Reflectors { start, vectors: vectors.transposed()?, weights };
        reflectors.apply(&packed.block(start..rows, end..a.columns)?, true)?;
        panels.extend((start < q_columns).then_some(reflectors));
    }
    let q = a.identity(q_columns, rows)?.transposed()?;
    for panel in panels.into_iter().rev() {
        panel.apply(&q.block(panel.start..rows, panel.start..q_columns)?, false)?;
    }
    let tau = tau.array.reshape(&[a.count as isize, steps as isize])?;
    Ok(Qr { packed: packed.array, tau, q: q.array })
}
