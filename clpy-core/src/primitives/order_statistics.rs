//! Selection: the elements of given ranks, and partitions around them, without a full sort.

use super::digits::{Destination, Digit, Pieces};
use super::keys::Keys;
use crate::error::bail;
use crate::ops::{self, Ufunc};
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Reduction, Result, Scalar, Subscript, normalize_axis};

static QUICKSELECT: Template = template!("quickselect");

/// Each rank costs a few passes over the data, so sorting is quicker for more than these.
const MOST_RANKS: usize = 4;

impl Array {
    /// Replaces each line along `axis` with its elements of the `ranks`, where 0 is the least and
    /// NaN is greatest. The ranks, along the same axis, broadcast along the others and wrap around.
    pub fn order_statistics(&self, ranks: &Self, axis: isize) -> Result<Self> {
        let along = normalize_axis(axis, self.ndim())?;
        if ranks.ndim() != self.ndim() || ranks.dtype().is_inexact() {
            bail!(Value, "ranks must be integers with as many dimensions as the array");
        }
        let mut shape = self.shape().to_vec();
        let length = std::mem::replace(&mut shape[along], ranks.shape()[along]);
        let ranks = ranks.wrapped(length)?.broadcast_to(&shape)?.as_rows(axis)?;
        self.by_rows(axis, |rows| match rows.is_worth_selecting(ranks.shape()[1]) {
            true => rows.contiguous()?.select_keys(&ranks)?.mapped(Keys::of(self.dtype()).decode),
            false => rows.sort_rows()?.take_in_rows(&ranks),
        })
    }

    /// A copy in which the elements of ranks `kth` are where sorting would put them, with nothing
    /// greater before them and nothing less after; or, with `indices`, the indices that make one.
    pub fn partition(&self, kth: &[isize], axis: isize, indices: bool) -> Result<Self> {
        self.by_rows(axis, |rows| {
            let length = rows.shape()[1];
            let rank = |&k: &isize| match normalize_axis(k, length) {
                Err(_) if self.size() > 0 => bail!(Value, "kth(={k}) out of bounds ({length})"),
                rank => Ok(rank.unwrap_or(0)),
            };
            match kth.iter().map(rank).collect::<Result<Vec<_>>>()?[..] {
                ref ranks if rows.suits_quickselect(ranks.len(), indices) => {
                    rows.quickselect(ranks.to_vec(), indices)
                }
                [rank] if rows.is_worth_selecting(1) => rows.contiguous()?.split_at(rank, indices),
                _ if indices => rows.argsort_rows(),
                _ => rows.sort_rows(),
            }
        })
    }

    /// Selecting takes many launches, and a table of counts for each row.
    fn is_worth_selecting(&self, ranks: usize) -> bool {
        let is_large = self.shape()[1] >= 1 << 13 && self.size() >= 1 << 17;
        is_large && (1..=MOST_RANKS).contains(&ranks) && !self.dtype().is_complex()
    }

    /// A CPU's core takes whole rows, if there are enough and sorting in vectors is no quicker.
    fn suits_quickselect(&self, ranks: usize, indices: bool) -> bool {
        let (device, rows, length) = (self.device(), self.shape()[0], self.shape()[1]);
        let shortest = if indices { 128 } else { 1024 };
        device.is_cpu()
            && (1..=MOST_RANKS).contains(&ranks)
            && (shortest..1 << 31).contains(&length)
            && (rows >= 2 * device.capabilities().compute_units || self.size() < 1 << 17)
            && !self.dtype().is_complex()
    }

    fn quickselect(&self, mut ranks: Vec<usize>, indices: bool) -> Result<Self> {
        let (maps, rows, length) = (Keys::of(self.dtype()), self.shape()[0], self.shape()[1]);
        let kernels = QUICKSELECT
            .with(&[Define::Type("Key", maps.dtype()), Define::Flag("INDICES", indices)])?;
        let keys = self.mapped(maps.encode)?;
        let order = indices.then(|| Self::empty(self.shape(), DType::Int64)).transpose()?;
        let arrays = [Pass::Write(&keys), order.as_ref().map_or(Pass::Null, Pass::Write)];
        ranks.sort_unstable();
        let mut first = 0;
        for rank in ranks {
            let sizes = [rows, length, first, rank].map(Pass::Size);
            kernels.launch(
                "quickselect",
                Grid::Tasks(rows, length),
                &[&arrays[..], &sizes].concat(),
            )?;
            first = rank + 1;
        }
        order.map_or_else(|| keys.mapped(maps.decode), Ok)
    }

    fn split_at(&self, rank: usize, indices: bool) -> Result<Self> {
        let ranks = Self::full(&[self.shape()[0], 1], Scalar::cast(rank.into(), DType::Int64))?;
        let pivots = self.select_keys(&ranks)?;
        let out = Self::empty(self.shape(), if indices { DType::Int64 } else { self.dtype() })?;
        let to =
            Destination { values: (!indices).then_some(&out), indices: indices.then_some(&out) };
        Pieces::of(self)?.distribute(Digit::Side { pivots: &pivots }, None, to)?;
        Ok(out)
    }

    /// Radix selection. Each pass counts the keys that begin like the wanted one by their next
    /// digit, and the running counts show which digit the wanted one has.
    fn select_keys(&self, ranks: &Self) -> Result<Self> {
        let (key, pieces) = (Keys::of(self.dtype()).dtype(), Pieces::of(self)?);
        let apply = |ufunc: &'static Ufunc, a: &Self, b: &Self| ufunc.apply(&[a.into(), b.into()]);
        let sum = |array: &Self, axis, keepdims| {
            array.sum(Reduction { axes: Some(&[axis]), keepdims, dtype: Some(DType::Int64) })
        };
        let mut ranks = ranks.index(&[Subscript::Ellipsis, Subscript::NewAxis])?;
        let mut prefixes: Option<Self> = None;
        let mut shift = 8 * key.size();
        loop {
            let bits = shift.div_ceil(shift.div_ceil(pieces.widest_digit()));
            shift -= bits;
            let counts = pieces.count(Digit::Bits { shift, bits, prefixes: prefixes.as_ref() })?;
            let counts = sum(&counts, 1, false)?;
            let is_lower =
                apply(&ops::LESS_EQUAL, &counts.accumulate(&ops::ADD, Some(2), None)?, &ranks)?;
            let digits = sum(&is_lower, 2, false)?.cast(key)?;
            let mut found = ops::LEFT_SHIFT.apply(&[(&digits).into(), shift.into()])?;
            if let Some(prefixes) = &prefixes {
                found = apply(&ops::BITWISE_OR, prefixes, &found)?;
            }
            if shift == 0 {
                return Ok(found);
            }
            let passed = sum(&apply(&ops::MULTIPLY, &counts, &is_lower)?, 2, true)?;
            (prefixes, ranks) = (Some(found), apply(&ops::SUBTRACT, &ranks, &passed)?);
        }
    }
}
