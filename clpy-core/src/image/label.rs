//! Numbering the connected components of a mask. Their count is a result, so the host waits for it.

use super::numbers::{index_dtype, lanes};
use crate::device::Device;
use crate::error::bail;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, DType, Result, Subscript, layout, ops};

static LABEL: Template = template!("label" sharing "bits", "wide");

/// Gives each component of the elements that are not zero a number from 1, in C order, and counts
/// them. `structure` holds, in C order, which of the 3 × 3 × ... neighbours of an element are
/// linked with it. Links go both ways, so only its first half is read.
pub fn label(mask: &Array, structure: &[bool]) -> Result<(Array, usize)> {
    if mask.ndim() == 0 || 3usize.checked_pow(mask.ndim() as u32) != Some(structure.len()) {
        bail!(
            Value,
            "the structure needs 3 elements along each of the image's {} axes",
            mask.ndim()
        );
    }
    let (device, run) = (Device::current()?, index_dtype(mask.size()));
    let out = Array::empty(mask.shape(), run)?;
    if mask.size() == 0 {
        return Ok((out, 0));
    }
    if run == DType::Int64 && !device.capabilities().int64_atomics {
        bail!(Unsupported, "labelling {} elements needs 64-bit atomics", mask.size());
    }
    let word = if device.is_cpu() { DType::UInt64 } else { DType::UInt32 };
    let kernels = LABEL.with(&[
        Define::Type("Word", word),
        Define::Type("Run", run),
        Define::Flag("WIDE_RUNS", run == DType::Int64),
        Define::Number("LANES", lanes(device, run)),
    ])?;
    let (leading, width) = (&mask.shape()[..mask.ndim() - 1], mask.shape()[mask.ndim() - 1]);
    let (rows, bits) = (layout::size(leading), 8 * word.size());
    let count = rows * width.div_ceil(bits);
    let sizes = [rows, width, structure[structure.len() / 2 - 1].into()].map(Pass::Size);
    let by_words = Grid::Tasks(count, bits / 4);

    let bytes = if mask.dtype().size() == 1 { mask.dtype() } else { DType::Bool };
    let mask = mask.cast(bytes)?.contiguous()?;
    let [words, starts, counts] = [word, word, run].map(|dtype| Array::empty(&[count], dtype));
    let (words, starts, counts) = (words?, starts?, counts?);
    let arrays =
        [Pass::View(&mask), Pass::Write(&words), Pass::Write(&starts), Pass::Write(&counts)];
    kernels.launch("pack_runs", by_words, &[&arrays[..], &sizes].concat())?;
    let ends = counts.accumulate(&ops::ADD, None, Some(run))?;
    let packed = [&words, &starts, &ends].map(Pass::Read);

    let runs = last_of(&ends)? + 1;
    let numbering = || Array::ramp(&[runs], 0, &[1])?.cast(run);
    let parents = numbering()?;
    let neighbours = earlier_rows(leading, structure);
    if !neighbours.is_empty() {
        let table = leading.iter().chain(neighbours.as_flattened());
        let table: Vec<_> = table.flat_map(|&number| (number as u64).to_ne_bytes()).collect();
        let table = Array::from_bytes(&[table.len() / 8], DType::Int64, &table)?;
        let own = [
            Pass::Write(&parents),
            Pass::Read(&table),
            Pass::Size(leading.len()),
            Pass::Size(neighbours.len()),
        ];
        for is_alone in (0..=usize::from(device.is_cpu())).rev() {
            let arguments = [&packed[..], &own, &[Pass::Size(is_alone)], &sizes].concat();
            kernels.launch("join_runs", Grid::Tasks(count, bits), &arguments)?;
        }
    }

    let is_root = ops::EQUAL.apply(&[(&parents).into(), (&numbering()?).into()])?;
    let (numbers, labels) =
        (is_root.accumulate(&ops::ADD, None, Some(run))?, Array::empty(&[runs], run)?);
    let arguments =
        [Pass::Write(&parents), Pass::Read(&numbers), Pass::Write(&labels), Pass::Size(runs)];
    kernels.launch("label_runs", Grid::Tasks(runs, 2), &arguments)?;
    let arguments = [&packed[..], &[Pass::Read(&labels), Pass::Write(&out)], &sizes[..2]];
    kernels.launch("paint_runs", Grid::Tasks(out.size(), 1), &arguments.concat())?;
    Ok((out, last_of(&numbers)? - 1))
}

fn last_of(counts: &Array) -> Result<usize> {
    counts.index(&[Subscript::At(-1)])?.to_count()
}

/// The `Neighbour`s of `label.cl`, for rows that are arranged in `shape`.
fn earlier_rows(shape: &[usize], structure: &[bool]) -> Vec<[usize; 3]> {
    let rows = structure.chunks(3).take(structure.len() / 6).enumerate();
    let describe = |(mut number, links): (usize, &[bool])| {
        let (mut distance, mut sides, mut stride) = (0usize, 0, 1);
        for (axis, &extent) in shape.iter().enumerate().rev() {
            let step = 1 - (number % 3) as isize;
            distance = distance.wrapping_add_signed(step * stride as isize);
            sides |= [1, 0, 2][number % 3] << (2 * axis);
            (number, stride) = (number / 3, stride * extent);
        }
        [distance, sides, links.iter().rev().fold(0, |bits, &link| bits << 1 | usize::from(link))]
    };
    let mut rows: Vec<_> = rows.map(describe).filter(|&[_, _, links]| links != 0).collect();
    rows.sort_by_key(|&[distance, ..]| -(distance as isize));
    rows
}
