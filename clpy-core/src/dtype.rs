//! The element types, and NumPy 2's rules for casting and promoting them.

use std::fmt;

/// In NumPy's order: a dtype can be cast safely only to later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DType {
    Bool,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float16,
    /// The upper half of a float32, which NumPy has from the `ml_dtypes` package.
    BFloat16,
    Float32,
    Float64,
    Complex64,
    Complex128,
}

/// In the order in which `same_kind` casting may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
    Complex,
}

/// How much a cast may lose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Casting {
    No,
    Safe,
    #[default]
    SameKind,
    Unsafe,
}

use DType::*;

/// Each dtype's name, NumPy character, kind and size, in the enum's order.
const TRAITS: [(DType, &str, char, Kind, usize); 15] = [
    (Bool, "bool", '?', Kind::Bool, 1),
    (Int8, "int8", 'b', Kind::Signed, 1),
    (UInt8, "uint8", 'B', Kind::Unsigned, 1),
    (Int16, "int16", 'h', Kind::Signed, 2),
    (UInt16, "uint16", 'H', Kind::Unsigned, 2),
    (Int32, "int32", 'i', Kind::Signed, 4),
    (UInt32, "uint32", 'I', Kind::Unsigned, 4),
    (Int64, "int64", 'q', Kind::Signed, 8),
    (UInt64, "uint64", 'Q', Kind::Unsigned, 8),
    (Float16, "float16", 'e', Kind::Float, 2),
    (BFloat16, "bfloat16", 'E', Kind::Float, 2),
    (Float32, "float32", 'f', Kind::Float, 4),
    (Float64, "float64", 'd', Kind::Float, 8),
    (Complex64, "complex64", 'F', Kind::Complex, 8),
    (Complex128, "complex128", 'D', Kind::Complex, 16),
];

/// Looked up for every loop of every call, so it is worked out once.
const SAFE_CASTS: [[bool; DType::COUNT]; DType::COUNT] = {
    const fn part_size(dtype: usize) -> usize {
        TRAITS[dtype].4 / if matches!(TRAITS[dtype].3, Kind::Complex) { 2 } else { 1 }
    }
    let mut table = [[false; DType::COUNT]; DType::COUNT];
    let mut cell = 0;
    while cell < DType::COUNT * DType::COUNT {
        let (from, to) = (cell / DType::COUNT, cell % DType::COUNT);
        let (size, room) = (part_size(from), part_size(to));
        table[from][to] = match (TRAITS[from].3, TRAITS[to].3) {
            (from, to) if from as u8 > to as u8 => false,
            (Kind::Bool, _) => true,
            (Kind::Unsigned, Kind::Signed) => size < room,
            // NumPy counts float64 as holding every integer.
            (Kind::Unsigned | Kind::Signed, Kind::Float | Kind::Complex) => {
                size < room || room == 8
            }
            // Neither half float holds the other.
            (Kind::Float, Kind::Float) => size < room || from == to,
            _ => size <= room,
        };
        cell += 1;
    }
    table
};

impl DType {
    pub const COUNT: usize = TRAITS.len();

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TRAITS.iter().map(|traits| traits.0)
    }

    pub fn from_char(code: char) -> Option<Self> {
        Self::all().find(|dtype| dtype.char() == code)
    }

    pub fn name(self) -> &'static str {
        TRAITS[self as usize].1
    }

    pub fn char(self) -> char {
        TRAITS[self as usize].2
    }

    pub fn kind(self) -> Kind {
        TRAITS[self as usize].3
    }

    /// Bytes per element.
    pub fn size(self) -> usize {
        TRAITS[self as usize].4
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::Unsigned)
    }

    pub fn is_inexact(self) -> bool {
        self.kind() >= Kind::Float
    }

    pub fn is_complex(self) -> bool {
        self.kind() == Kind::Complex
    }

    /// Whether it is a 16-bit float, which is computed with as a float32 and then rounded.
    pub fn is_half(self) -> bool {
        matches!(self, Float16 | BFloat16)
    }

    /// Whether it is float32 or float64, which OpenCL C and BLAS compute with as they are.
    pub fn is_plain_float(self) -> bool {
        matches!(self, Float32 | Float64)
    }

    /// The dtype for its sums and products, since a half has too few digits to accumulate in.
    pub fn accumulator(self) -> Self {
        if self.is_half() { Float32 } else { self }
    }

    pub fn needs_fp64(self) -> bool {
        self.real() == Float64
    }

    /// The dtype of the real part.
    pub fn real(self) -> Self {
        match self {
            Complex64 => Float32,
            Complex128 => Float64,
            real => real,
        }
    }

    /// The least and greatest values of an integer dtype.
    pub fn integer_range(self) -> (i128, i128) {
        let bits = 8 * self.size().min(8);
        match self.kind() {
            Kind::Bool => (0, 1),
            Kind::Unsigned => (0, (1 << bits) - 1),
            _ => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        }
    }

    pub fn can_cast(self, to: Self, casting: Casting) -> bool {
        match casting {
            Casting::No => self == to,
            Casting::Safe => self.fits(to),
            Casting::SameKind => self.kind() <= to.kind(),
            Casting::Unsafe => true,
        }
    }

    fn fits(self, to: Self) -> bool {
        SAFE_CASTS[self as usize][to as usize]
    }

    /// The smallest dtype that holds both.
    pub fn promote(self, other: Self) -> Self {
        Self::all().find(|&to| self.fits(to) && other.fits(to)).unwrap_or(Complex128)
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Casting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::No => "no",
            Self::Safe => "safe",
            Self::SameKind => "same_kind",
            Self::Unsafe => "unsafe",
        })
    }
}

impl std::str::FromStr for Casting {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        Ok(match name {
            "no" | "equiv" => Self::No,
            "safe" => Self::Safe,
            "same_kind" => Self::SameKind,
            "unsafe" => Self::Unsafe,
            _ => crate::error::bail!(
                Value,
                "casting must be one of 'no', 'equiv', 'safe', 'same_kind', or 'unsafe' (got '{name}')"
            ),
        })
    }
}
