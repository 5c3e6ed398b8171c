//! The definition of each dtype: how it is stored, computed with, rounded and cast.

use super::builder::{argument_of, push};
use super::{Complex, Primitive, Type, Value};
use crate::{DType, Scalar};

/// The type in which one part of an element is computed.
fn computed_type(dtype: DType) -> Type {
    match dtype {
        DType::Bool => Type::Bool,
        DType::Int8 => Type::I8,
        DType::UInt8 => Type::U8,
        DType::Int16 => Type::I16,
        DType::UInt16 => Type::U16,
        DType::Int32 => Type::I32,
        DType::UInt32 => Type::U32,
        DType::Int64 => Type::I64,
        DType::UInt64 => Type::U64,
        DType::Float16 | DType::BFloat16 | DType::Float32 | DType::Complex64 => Type::F32,
        DType::Float64 | DType::Complex128 => Type::F64,
    }
}

/// The type in which one part of an element lies in memory.
pub fn stored_type(dtype: DType) -> Type {
    match dtype {
        DType::Bool => Type::U8,
        DType::Float16 | DType::BFloat16 => Type::U16,
        _ => computed_type(dtype),
    }
}

/// One element of an array, in a program under construction.
#[derive(Clone, Copy, Debug)]
pub enum Element {
    Real(Value),
    Complex(Complex),
}

impl Element {
    /// Makes an element from `part`, which is asked for each part in the computed type.
    pub fn from_parts(dtype: DType, mut part: impl FnMut(Type) -> Value) -> Self {
        let ty = computed_type(dtype);
        match dtype.is_complex() {
            true => Self::Complex(Complex::new(part(ty), part(ty))),
            false => Self::Real(part(ty)),
        }
    }

    /// Makes an element from `part`, which is asked for each part in the stored type.
    pub fn from_stored(dtype: DType, mut part: impl FnMut(Type) -> Value) -> Self {
        Self::from_parts(dtype, |_| match (dtype, part(stored_type(dtype))) {
            (DType::Bool, byte) => byte.ne(0),
            (DType::Float16, bits) => from_half(bits),
            (DType::BFloat16, bits) => (bits.cast(Type::U32) << 16).bitcast(Type::F32),
            (_, value) => value,
        })
    }

    pub fn constant(scalar: Scalar) -> Self {
        let mut words = scalar.words().iter();
        Self::from_parts(scalar.dtype(), |ty| Value::constant(ty, *words.next().unwrap_or(&0)))
    }

    pub fn parts(self) -> Vec<Value> {
        match self {
            Self::Real(value) => vec![value],
            Self::Complex(Complex { re, im }) => vec![re, im],
        }
    }

    /// The parts to store for an element that is already of `dtype`.
    pub fn to_stored(self, dtype: DType) -> Vec<Value> {
        match dtype {
            DType::Bool => vec![self.real().cast(Type::U8)],
            DType::Float16 => vec![to_half(self.real())],
            DType::BFloat16 => vec![(self.real().bitcast(Type::U32) >> 16).cast(Type::U16)],
            _ => self.parts(),
        }
    }

    pub fn real(self) -> Value {
        match self {
            Self::Real(re) | Self::Complex(Complex { re, .. }) => re,
        }
    }

    pub fn complex(self) -> Complex {
        match self {
            Self::Real(re) => Complex::new(re, re.literal(0)),
            Self::Complex(complex) => complex,
        }
    }

    /// Converts to `dtype`, which for a half includes rounding a float32 result.
    pub fn cast(self, dtype: DType) -> Self {
        let ty = computed_type(dtype);
        match (self, dtype) {
            (Self::Complex(complex), DType::Bool) => Self::Real(!complex.is_zero()),
            (_, DType::Complex64 | DType::Complex128) => {
                Self::Complex(self.complex().map(|part| part.cast(ty)))
            }
            (_, DType::Float16) => Self::Real(from_half(to_half(rounded_to_odd(self.real())))),
            (_, DType::BFloat16) => Self::Real(upper_half(rounded_to_odd(self.real()))),
            _ => Self::Real(self.real().cast(ty)),
        }
    }

    /// Converts an element that is known to be of `from`.
    pub fn convert(self, from: DType, to: DType) -> Self {
        if from == to { self } else { self.cast(to) }
    }
}

fn from_half(bits: Value) -> Value {
    push(Primitive::FromHalf, Type::F32, &[bits])
}

fn to_half(value: Value) -> Value {
    argument_of(value, Primitive::FromHalf)
        .unwrap_or_else(|| push(Primitive::ToHalf, Type::U16, &[value]))
}

/// Rounds a float32 to its upper 16 bits, with ties to even.
fn upper_half(value: Value) -> Value {
    let bits = value.bitcast(Type::U32);
    let rounded = bits + 0x7fff + (bits >> 16 & 1);
    // A NaN must not carry into the sign, nor lose all the bits that tell it from an infinity.
    let nan = bits | (bits & 0xffff).min(1) << 16;
    (rounded.unless(value.is_nan(), nan) & 0xffff_0000).bitcast(Type::F32)
}

/// Narrows to float32, marking an inexact result in the last bit so that a second, coarser
/// rounding gives what a single one would.
fn rounded_to_odd(value: Value) -> Value {
    let single = value.cast(Type::F32);
    if !matches!(value.ty, Type::F64 | Type::I32 | Type::U32 | Type::I64 | Type::U64) {
        return single;
    }
    let (widened, bits) = (single.cast(value.ty), single.bitcast(Type::U32));
    let has_grown = value.lt(0).select(widened.lt(value), widened.gt(value));
    let truncated = bits.unless(has_grown, bits - 1);
    truncated.unless(widened.ne(value), truncated | 1).bitcast(Type::F32)
}

impl From<Value> for Element {
    fn from(value: Value) -> Self {
        Self::Real(value)
    }
}

impl From<Complex> for Element {
    fn from(complex: Complex) -> Self {
        Self::Complex(complex)
    }
}
