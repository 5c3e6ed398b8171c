//! Counting and distributing by digits: the steps of radix sort, radix selection and partition.

use super::binary_loop;
use super::keys::Keys;
use crate::device::Device;
use crate::template::{Define, Grid, Kernels, Pass, Template, template};
use crate::{Array, DType, Result, ops};

static DIGITS: Template = template!("digits" using "group_scan");

/// What decides an element's group.
#[derive(Clone, Copy)]
pub enum Digit<'a> {
    /// Bits of its key. With `prefixes`, some for each row, only the keys that share one's higher
    /// bits are counted for it.
    Bits { shift: usize, bits: usize, prefixes: Option<&'a Array> },
    /// Whether its key is below, at or above the pivot of its row.
    Side { pivots: &'a Array },
}

/// Where a distribution puts the elements, their indices, or both.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub values: Option<&'a Array>,
    pub indices: Option<&'a Array>,
}

/// The rows of a C-contiguous matrix, each cut into pieces.
pub struct Pieces<'a> {
    matrix: &'a Array,
    piece: usize,
}

impl<'a> Pieces<'a> {
    pub fn of(matrix: &'a Array) -> Result<Self> {
        let [rows, length] = matrix.extents();
        Ok(Self { matrix, piece: Device::current()?.counted_piece_length(rows, length) })
    }

    /// The widest digit whose table of counts is small beside a piece, and fits fast memory.
    pub fn widest_digit(&self) -> usize {
        let piece = self.piece.min(self.matrix.shape()[1]);
        (piece.ilog2() as usize).saturating_sub(7).clamp(8, most_bits(self.matrix.device()))
    }

    /// Counts of shape (rows, pieces, prefixes, digits).
    pub fn count(&self, digit: Digit) -> Result<Array> {
        self.count_with(&self.kernels(digit, Destination { values: None, indices: None })?, digit)
    }

    /// Moves each row's elements, with their `indices`, into the order of their digits, stably.
    pub fn distribute(&self, digit: Digit, indices: Option<&Array>, to: Destination) -> Result<()> {
        let kernels = self.kernels(digit, to)?;
        let counts = self.count_with(&kernels, digit)?;
        let [rows, pieces, _, digits] = counts.extents();
        let counts = counts.transpose(&[0, 3, 2, 1])?.shaped(&[rows, digits * pieces])?;
        let ends = counts.scan(binary_loop(&ops::ADD, DType::Int64)?, 1)?;
        let starts = ops::SUBTRACT.apply(&[(&ends).into(), (&counts).into()])?;
        let rest = [
            Pass::Read(&starts),
            indices.map_or(Pass::Null, Pass::Read),
            to.values.map_or(Pass::Null, Pass::Write),
            to.indices.map_or(Pass::Null, Pass::Write),
        ];
        kernels.launch("distribute", Grid::Groups(rows * pieces), &self.arguments(digit, &rest))
    }

    fn count_with(&self, kernels: &Kernels, digit: Digit) -> Result<Array> {
        let ([rows, length], (pivots, _, bits)) = (self.matrix.extents(), digit.parts());
        let (pieces, prefixes) =
            (length.div_ceil(self.piece), pivots.map_or(1, |p| p.size() / rows));
        let counts = Array::empty(&[rows, pieces, prefixes, 1 << bits], DType::UInt32)?;
        let arguments = self.arguments(digit, &[Pass::Size(prefixes), Pass::Write(&counts)]);
        kernels.launch("count_digits", Grid::Groups(rows * pieces * prefixes), &arguments)?;
        Ok(counts)
    }

    fn arguments<'b>(&'b self, digit: Digit<'b>, rest: &[Pass<'b>]) -> Vec<Pass<'b>> {
        let (pivots, shift, bits) = digit.parts();
        let arrays = [Pass::View(self.matrix), pivots.map_or(Pass::Null, Pass::Read)];
        let sizes = [self.matrix.shape()[1], self.piece, shift, bits].map(Pass::Size);
        [&arrays[..], &sizes, rest].concat()
    }

    fn kernels(&self, digit: Digit, to: Destination) -> Result<Kernels> {
        let keys = Keys::of(self.matrix.dtype());
        DIGITS.with(&[
            Define::Type("T", self.matrix.dtype()),
            Define::Type("Key", keys.dtype()),
            Define::Function("key_of", keys.encode),
            Define::Vectorized("keys_of", keys.encode, 16),
            Define::Type("Index", to.indices.map_or(DType::Int64, Array::dtype)),
            Define::Flag("VALUES", to.values.is_some()),
            Define::Flag("INDICES", to.indices.is_some()),
            Define::Flag("SIDES", matches!(digit, Digit::Side { .. })),
            Define::Number("MOST_BITS", most_bits(self.matrix.device())),
            Define::Type("State", DType::UInt64),
            Define::Function("combine", binary_loop(&ops::ADD, DType::UInt64)?),
        ])
    }
}

fn most_bits(device: &Device) -> usize {
    if device.is_cpu() { 16 } else { 11 }
}

impl<'a> Digit<'a> {
    fn parts(self) -> (Option<&'a Array>, usize, usize) {
        match self {
            Self::Bits { shift, bits, prefixes } => (prefixes, shift, bits),
            Self::Side { pivots } => (Some(pivots), 0, 2),
        }
    }
}
