//! OpenCL C's types, as far as they decide what is a `double` and how a value becomes one.

use std::rc::Rc;

/// In the order of C's arithmetic conversions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

use Scalar::*;

const SCALARS: [(Scalar, &str, u32); 12] = [
    (Bool, "bool", 8),
    (Char, "char", 8),
    (UChar, "uchar", 8),
    (Short, "short", 16),
    (UShort, "ushort", 16),
    (Int, "int", 32),
    (UInt, "uint", 32),
    (Long, "long", 64),
    (ULong, "ulong", 64),
    (Half, "half", 16),
    (Float, "float", 32),
    (Double, "double", 64),
];

impl Scalar {
    pub fn bits(self) -> u32 {
        SCALARS[self as usize].2
    }

    pub fn is_integer(self) -> bool {
        self <= ULong
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Char | Short | Int | Long)
    }

    pub fn integer(bits: u32, is_signed: bool) -> Self {
        SCALARS[2 * (bits / 8).clamp(1, 8).ilog2() as usize + 2 - usize::from(is_signed)].0
    }

    /// An integer, cut to this type.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        match self {
            Bool => (value != 0).into(),
            _ if self.is_signed() => value << unused >> unused,
            _ => ((value as u128) << unused >> unused) as i128,
        }
    }

    /// The name in the output of a vector of these.
    pub fn spelled(self, lanes: usize) -> String {
        let name = SCALARS[if self == Double { ULong } else { self } as usize].1;
        format!("{name}{}", suffix(lanes))
    }
}

pub fn suffix(lanes: usize) -> String {
    if lanes == 1 { String::new() } else { lanes.to_string() }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// With its lanes.
    Number(Scalar, usize),
    Pointer(Rc<Type>),
    Array(Rc<Type>, Option<usize>),
    /// A struct or a union, by its place among the rewriter's records.
    Record(usize),
    /// The result and the parameters.
    Function(Rc<Type>, Rc<[Type]>),
    /// Anything else that is certainly no `double`.
    Other,
}

#[derive(Default)]
pub struct Record {
    pub is_union: bool,
    /// An anonymous member has an empty name.
    pub fields: Vec<(Rc<str>, Type)>,
}

impl Type {
    pub const INT: Self = Self::Number(Int, 1);

    /// The built-in type that one word names.
    pub fn named(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &name[stem.len()..] {
            "" => 1,
            digits @ ("2" | "3" | "4" | "8" | "16") => digits.parse().ok()?,
            _ => return None,
        };
        match name {
            "size_t" | "uintptr_t" => Some(Self::Number(ULong, 1)),
            "ptrdiff_t" | "intptr_t" => Some(Self::Number(Long, 1)),
            "void" | "event_t" | "sampler_t" | "image2d_t" | "image3d_t" => Some(Self::Other),
            "atomic_int" | "atomic_uint" | "atomic_long" | "atomic_ulong" | "atomic_float" => {
                Self::named(&name["atomic_".len()..])
            }
            _ => SCALARS.iter().find(|row| row.1 == stem).map(|row| Self::Number(row.0, lanes)),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Self::Number(scalar, _) = self { Some(*scalar) } else { None }
    }

    pub fn lanes(&self) -> usize {
        if let Self::Number(_, lanes) = self { *lanes } else { 1 }
    }

    pub fn is_double(&self) -> bool {
        self.scalar() == Some(Double)
    }

    /// What `*` and `[]` give.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::Pointer(element) | Self::Array(element, _) => Some((**element).clone()),
            Self::Number(scalar, 2..) => Some(Self::Number(*scalar, 1)),
            _ => None,
        }
    }

    /// The type of arithmetic on this and `other`.
    pub fn common(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Number(a, 1), Self::Number(b, 1)) => Self::Number(*a.max(b).max(&Int), 1),
            (
                Self::Number(_, 1),
                wider @ (Self::Number(..) | Self::Pointer(_) | Self::Array(..)),
            ) => wider.clone(),
            (Self::Number(..), Self::Other) if !self.is_double() => Self::Other,
            (Self::Other, _) if other.is_double() => other.clone(),
            _ => self.clone(),
        }
    }

    /// The type of a comparison of these.
    pub fn truth(&self) -> Self {
        match self {
            Self::Number(scalar, lanes @ 2..) => {
                Self::Number(Scalar::integer(scalar.bits(), true), *lanes)
            }
            _ => Self::INT,
        }
    }

    /// The type of some lanes of a vector.
    pub fn swizzled(&self, selector: &str) -> Option<Self> {
        let lanes = match selector {
            "lo" | "hi" | "even" | "odd" => self.lanes().div_ceil(2),
            _ => selector.trim_start_matches(['s', 'S']).len(),
        };
        self.scalar().map(|scalar| Self::Number(scalar, lanes))
    }
}

/// Whether a word is a type of doubles, or a conversion to one.
pub fn names_double(word: &str) -> bool {
    let stem = word.strip_prefix("as_").or(word.strip_prefix("convert_")).unwrap_or(word);
    let name = stem.split_once("_rt").map_or(stem, |parts| parts.0);
    name.starts_with("double") && Type::named(name).is_some()
}
