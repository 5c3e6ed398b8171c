//! Numbers on the host, with and without a dtype.

use std::cmp::Ordering;

use half::{bf16, f16};
use smallvec::SmallVec;

use crate::error::bail;
use crate::{DType, Kind, Result};

/// A number with no dtype, like Python's: it takes that of the arrays it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Bool(bool),
    Int(i128),
    Float(f64),
    Complex(f64, f64),
}

/// A number that has been rounded or wrapped to a dtype.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    dtype: DType,
    /// Each part as kernels compute with it: integers extended to 64 bits, true as all ones,
    /// and a half as the float32 of the same value.
    words: [u64; 2],
}

impl Number {
    /// The dtype it has when no array decides.
    pub fn default_dtype(self) -> DType {
        match self {
            Self::Bool(_) => DType::Bool,
            Self::Int(value) if value > i64::MAX.into() => DType::UInt64,
            Self::Int(_) => DType::Int64,
            Self::Float(_) => DType::Float64,
            Self::Complex(..) => DType::Complex128,
        }
    }

    /// Whether a dtype can take this number without a change of kind.
    pub fn adapts_to(self, dtype: DType) -> bool {
        match self {
            Self::Int(_) => dtype.kind() > Kind::Bool,
            _ => dtype.kind() >= self.default_dtype().kind(),
        }
    }

    pub fn parts(self) -> (f64, f64) {
        match self {
            Self::Bool(value) => (f64::from(u8::from(value)), 0.0),
            // The same, but by one instruction.
            Self::Int(value) if value as i64 as i128 == value => (value as i64 as f64, 0.0),
            Self::Int(value) => (value as f64, 0.0),
            Self::Float(value) => (value, 0.0),
            Self::Complex(re, im) => (re, im),
        }
    }

    /// Converts as NumPy converts a Python number: an integer that does not fit is an error.
    pub fn to_scalar(self, dtype: DType) -> Result<Scalar> {
        let fits = |value, (least, greatest)| (least..=greatest).contains(&value);
        match self {
            Self::Int(value) if dtype.is_integer() && !fits(value, dtype.integer_range()) => {
                bail!(Overflow, "Python integer {value} out of bounds for {dtype}")
            }
            _ => Ok(Scalar::cast(self, dtype)),
        }
    }
}

impl Scalar {
    /// Converts as a cast on the device does.
    pub fn cast(number: Number, dtype: DType) -> Self {
        let (re, im) = number.parts();
        let single = |value: f32| u64::from(value.to_bits());
        let words = match (dtype, number) {
            (DType::Bool, _) => [if re != 0.0 || im != 0.0 { u64::MAX } else { 0 }, 0],
            (DType::Float16, _) => [single(f16::from_f32(rounded_to_odd(number)).to_f32()), 0],
            (DType::BFloat16, _) => [single(bf16::from_f32(rounded_to_odd(number)).to_f32()), 0],
            // Going through float64 would round twice.
            (DType::Float32 | DType::Complex64, Number::Int(value)) => [single(value as f32), 0],
            (DType::Float32 | DType::Complex64, _) => [single(re as f32), single(im as f32)],
            (DType::Float64 | DType::Complex128, _) => [re.to_bits(), im.to_bits()],
            (_, Number::Int(value)) => [wrap(value as u64, dtype), 0],
            (DType::UInt64, _) if re >= 0.0 => [re as u64, 0],
            (DType::UInt32 | DType::Int64 | DType::UInt64, _) => [wrap(re as i64 as u64, dtype), 0],
            _ => [wrap(re as i32 as u64, dtype), 0],
        };
        Self { dtype, words: if dtype.is_complex() { words } else { [words[0], 0] } }
    }

    /// Reads one element as it is stored. `bytes` has the dtype's size.
    pub fn from_bytes(dtype: DType, bytes: &[u8]) -> Self {
        let mut words = [0; 2];
        for (word, part) in words.iter_mut().zip(bytes.chunks(dtype.real().size())) {
            let mut padded = [0; 8];
            padded[..part.len()].copy_from_slice(part);
            let bits = u64::from_le_bytes(padded);
            *word = match dtype {
                DType::Bool => u64::from(bits != 0).wrapping_neg(),
                DType::Float16 => f16::from_bits(bits as u16).to_f32().to_bits().into(),
                DType::BFloat16 => bits << 16,
                _ if dtype.is_integer() => wrap(bits, dtype),
                _ => bits,
            };
        }
        Self { dtype, words }
    }

    /// The element as it is stored.
    pub fn to_bytes(self) -> SmallVec<[u8; 16]> {
        let stored = |&word: &u64| match self.dtype {
            DType::Bool => word & 1,
            DType::Float16 => f16::from_f32(f32::from_bits(word as u32)).to_bits().into(),
            DType::BFloat16 => word >> 16,
            _ => word,
        };
        let size = self.dtype.real().size();
        self.words()
            .iter()
            .flat_map(|word| stored(word).to_le_bytes().into_iter().take(size))
            .collect()
    }

    pub fn dtype(self) -> DType {
        self.dtype
    }

    pub fn number(self) -> Number {
        let float = |word: u64| match self.dtype.needs_fp64() {
            true => f64::from_bits(word),
            false => f32::from_bits(word as u32).into(),
        };
        let [first, second] = self.words;
        match self.dtype.kind() {
            Kind::Bool => Number::Bool(first != 0),
            Kind::Unsigned => Number::Int(first.into()),
            Kind::Signed => Number::Int((first as i64).into()),
            Kind::Float => Number::Float(float(first)),
            Kind::Complex => Number::Complex(float(first), float(second)),
        }
    }

    pub fn astype(self, dtype: DType) -> Self {
        if dtype == self.dtype { self } else { Self::cast(self.number(), dtype) }
    }

    /// One word for each part.
    pub(crate) fn words(&self) -> &[u64] {
        &self.words[..1 + usize::from(self.dtype.is_complex())]
    }
}

/// Narrows so that a second, coarser rounding gives what a single one would.
fn rounded_to_odd(number: Number) -> f32 {
    let (single, order) = match (number, number.parts().0) {
        (Number::Int(value), _) => {
            (value as f32, (value as f32 as i128).unsigned_abs().partial_cmp(&value.unsigned_abs()))
        }
        (_, value) => (value as f32, f64::from(value as f32).abs().partial_cmp(&value.abs())),
    };
    let truncated = single.to_bits() - u32::from(order == Some(Ordering::Greater));
    f32::from_bits(truncated | u32::from(order != Some(Ordering::Equal)))
}

/// Keeps the bits that an integer dtype holds, extended to 64.
fn wrap(bits: u64, dtype: DType) -> u64 {
    let unused = 64 - 8 * dtype.size();
    match dtype.kind() {
        Kind::Signed => ((bits << unused) as i64 >> unused) as u64,
        _ => bits << unused >> unused,
    }
}

macro_rules! numbers_from {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for Number {
            fn from(value: $rust) -> Self {
                Self::$variant(value as _)
            }
        }
    )*};
}
numbers_from!(bool => Bool, i32 => Int, i64 => Int, isize => Int, usize => Int, f64 => Float);
