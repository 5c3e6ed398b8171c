//! Scans and segmented folds: `cumsum`, `cumprod`, `ufunc.accumulate` and `ufunc.reduceat`.

use super::{around, binary_loop};
use crate::device::Device;
use crate::error::bail;
use crate::graph::Effect;
use crate::ops::{self, Loop, Ufunc};
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Kind, Result, normalize_axis};

static SCAN: Template = template!("scan" using "fold", "group_scan");
static SEGMENTS: Template = template!("segments" using "fold", "group_scan");

/// No work-item adds up more terms than this in a row, which bounds the rounding error.
const LONGEST_PIECE: usize = 1 << 16;

/// On a GPU, a line of up to this many elements is left to one work-item.
const SHORT_LINE: usize = 64;

/// Whether a work-group should take each of these lines of a single column.
fn suits_groups(device: &Device, lines: usize, length: usize) -> bool {
    // Drivers count the work-items along one axis in 32 bits.
    !device.is_cpu() && length > SHORT_LINE && lines < (1 << 31) / device.group_size()
}

/// The dtype of a running result, and the loop that computes it, in float32 for float16.
fn running_loop(
    ufunc: &'static Ufunc,
    input: DType,
    dtype: Option<DType>,
) -> Result<(DType, &'static Loop)> {
    let grows = [&ops::ADD, &ops::MULTIPLY].into_iter().any(|op| std::ptr::eq(ufunc, &**op));
    let dtype = match (dtype, input.kind()) {
        (Some(dtype), _) => dtype,
        (None, Kind::Bool | Kind::Signed) if grows => DType::Int64,
        (None, Kind::Unsigned) if grows => DType::UInt64,
        (None, _) => binary_loop(ufunc, input)?.outputs[0],
    };
    let op = binary_loop(ufunc, if grows { dtype.accumulator() } else { dtype })?;
    if op.inputs.iter().any(|&input| input != op.outputs[0]) {
        bail!(Type, "{} cannot be applied repeatedly to {dtype}", ufunc.name);
    }
    Ok((dtype, op))
}

/// How many adjacent columns one work-item walks down.
fn strip_width(device: &Device, columns: usize) -> usize {
    if device.is_cpu() && columns > 1 { 512 } else { 1 }
}

impl Array {
    /// The running results of a binary ufunc along an axis, or through all elements in C order.
    pub fn accumulate(
        &self,
        ufunc: &'static Ufunc,
        axis: Option<isize>,
        dtype: Option<DType>,
    ) -> Result<Self> {
        let (dtype, op) = running_loop(ufunc, self.dtype(), dtype)?;
        let source = if axis.is_none() || self.ndim() == 0 { &self.reshape(&[-1])? } else { self };
        let axis = normalize_axis(axis.unwrap_or(0), source.ndim())?;
        let source = if dtype == op.outputs[0] { source } else { &source.cast(dtype)? };
        source.scan(op, axis)?.cast(dtype)
    }

    /// Scans by a loop whose operands and result have one dtype. One that cannot fold is applied
    /// strictly in order.
    pub(super) fn scan(&self, op: &'static Loop, axis: usize) -> Result<Self> {
        let (device, state) = (Device::current()?, op.outputs[0]);
        if self.size() == 0 {
            return Self::empty(self.shape(), state);
        }
        let [rows, length, columns] = around(self.shape(), axis);
        let strip = strip_width(device, columns);
        let lines = rows * columns.div_ceil(strip);
        let is_associative = !op.identity.is_empty();
        let together = is_associative && columns == 1 && suits_groups(device, rows, length);
        let piece = if !is_associative {
            length
        } else if together {
            device.piece_length(rows, length).min(LONGEST_PIECE)
        } else if device.is_cpu() {
            // Cutting costs a second pass, so it pays only where cores would be idle.
            let is_idle = lines < device.capabilities().compute_units;
            LONGEST_PIECE / if is_idle { columns.min(strip) } else { 1 }
        } else {
            let pieces = (device.enough_groups() * device.group_size()).div_ceil(lines);
            length.div_ceil(pieces).clamp(SHORT_LINE, LONGEST_PIECE)
        };
        let pieces = length.div_ceil(piece);

        let kernels = SCAN.with(&self.fold_defines(op, strip))?;
        let (name, grid) = match together {
            true => ("scan_together", Grid::Groups(rows * pieces)),
            false => ("scan_alone", Grid::Tasks(lines * pieces, self.size() / (lines * pieces))),
        };
        let source = self.contiguous()?;
        let first = source.offset() as usize;
        let sizes = |only_totals: bool| [only_totals.into(), first, rows, length, columns, piece];
        // One piece reads no carries, so any array serves.
        let mut carries = source.clone();
        if pieces > 1 {
            let totals = Self::empty(&[rows, pieces, columns], state)?;
            let arrays = [Pass::Read(&source), Pass::Null, Pass::Write(&totals)];
            kernels.launch(name, grid, &[&sizes(true).map(Pass::Size)[..], &arrays].concat())?;
            carries = totals.scan(op, 1)?;
        }
        // By the time that it runs, the source is often dead, and its buffer takes the result.
        let launch = kernels.prepare(name, grid, sizes(false).map(|n| n as u64).into())?;
        source.launch_later([&carries], Effect::Scan(launch), (self.shape(), state))
    }

    /// Folds the stretches along `axis` from each of `starts`, which wrap around, to the next. Where
    /// the next is not greater, the result is the one element at the start.
    pub fn reduce_at(
        &self,
        ufunc: &'static Ufunc,
        starts: &Self,
        axis: isize,
        dtype: Option<DType>,
    ) -> Result<Self> {
        let (dtype, op) = running_loop(ufunc, self.dtype(), dtype)?;
        let (device, axis) = (Device::current()?, normalize_axis(axis, self.ndim())?);
        if starts.dtype().is_inexact() {
            bail!(Type, "indices must be integers, not {}", starts.dtype());
        }
        let ([rows, length, columns], &[segments]) = (around(self.shape(), axis), starts.shape())
        else {
            bail!(Value, "indices must have one dimension, not {}", starts.ndim());
        };
        if length == 0 && segments > 0 {
            bail!(Index, "cannot reduce stretches of an empty axis");
        }
        let mut shape = self.shape().to_vec();
        shape[axis] = segments;
        let out = Self::empty(&shape, op.outputs[0])?;
        if out.size() == 0 {
            return out.cast(dtype);
        }

        let source = if dtype == op.outputs[0] { self } else { &self.cast(dtype)? };
        let source = source.contiguous()?;
        let (strip, is_associative) = (strip_width(device, columns), !op.identity.is_empty());
        let tasks = rows * segments * columns.div_ceil(strip);
        let (name, grid) = match is_associative
            && columns == 1
            && suits_groups(device, tasks, length / segments)
        {
            true => ("fold_together", Grid::Groups(tasks)),
            false => ("fold_alone", Grid::Tasks(tasks, self.size().div_ceil(tasks))),
        };
        let (starts, block) =
            (starts.wrapped(length)?, if is_associative { 1 << 10 } else { length });
        let arrays = [Pass::View(&source), Pass::View(&starts), Pass::Write(&out)];
        let sizes = [rows, length, columns, segments, block].map(Pass::Size);
        SEGMENTS.with(&source.fold_defines(op, strip))?.launch(
            name,
            grid,
            &[&arrays[..], &sizes].concat(),
        )?;
        out.cast(dtype)
    }

    fn fold_defines(&self, op: &'static Loop, strip: usize) -> [Define; 6] {
        [
            Define::Type("In", self.dtype()),
            Define::Type("State", op.outputs[0]),
            Define::Cast("load", self.dtype(), op.outputs[0]),
            Define::Function("combine", op),
            Define::Flag("ANY_ORDER", !op.identity.is_empty()),
            Define::Number("STRIP", strip),
        ]
    }
}
