//! How OpenCL C spells types and operations, for scalars and for vectors.

use crate::ir::Type;

pub fn scalar_name(ty: Type) -> &'static str {
    match ty {
        Type::Bool | Type::I8 => "char",
        Type::U8 => "uchar",
        Type::I16 => "short",
        Type::U16 => "ushort",
        Type::I32 => "int",
        Type::U32 => "uint",
        Type::I64 => "long",
        Type::U64 => "ulong",
        Type::F32 => "float",
        Type::F64 => "double",
    }
}

/// The number of lanes of every value: 1, 2, 4, 8 or 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Width(pub usize);

impl Width {
    pub fn is_scalar(self) -> bool {
        self.0 == 1
    }

    pub fn suffix(self) -> String {
        if self.is_scalar() { String::new() } else { self.0.to_string() }
    }

    pub fn name(self, ty: Type) -> String {
        format!("{}{}", scalar_name(ty), self.suffix())
    }

    pub fn lane(self, vector: &str, lane: usize) -> String {
        if self.is_scalar() { vector.to_owned() } else { format!("{vector}.s{lane:x}") }
    }

    pub fn vector(self, ty: Type, lane: impl Fn(usize) -> String) -> String {
        format!("({})({})", self.name(ty), (0..self.0).map(lane).collect::<Vec<_>>().join(", "))
    }

    pub fn splat(self, ty: Type, scalar: &str) -> String {
        format!("({})(({})({scalar}))", self.name(ty), scalar_name(ty))
    }

    /// Every lane holds the value that a `ulong` expression encodes.
    pub fn splat_word(self, ty: Type, word: &str) -> String {
        match ty {
            Type::F32 => self.splat(ty, &format!("as_float((uint){word})")),
            Type::F64 => self.splat(ty, &format!("as_double({word})")),
            _ => self.splat(ty, word),
        }
    }

    /// 0, 1, 2 and so on.
    pub fn counting(self, ty: Type) -> String {
        self.vector(ty, |lane| lane.to_string())
    }

    pub fn load(self, pointer: &str) -> String {
        if self.is_scalar() {
            format!("*({pointer})")
        } else {
            format!("vload{}(0, {pointer})", self.0)
        }
    }

    pub fn store(self, value: &str, pointer: &str) -> String {
        match self.0 {
            1 => format!("*({pointer}) = {value};"),
            lanes => format!("vstore{lanes}({value}, 0, {pointer});"),
        }
    }

    pub fn convert(self, ty: Type, value: &str) -> String {
        format!("convert_{}({value})", self.name(ty))
    }

    pub fn bitcast(self, ty: Type, value: &str) -> String {
        format!("as_{}({value})", self.name(ty))
    }

    /// A comparison as a mask. OpenCL's true is 1 for scalars and -1 for vectors.
    pub fn mask(self, comparison: &str) -> String {
        if self.is_scalar() {
            format!("(char)-({comparison})")
        } else {
            self.convert(Type::Bool, comparison)
        }
    }

    /// The mask of the first `count` lanes.
    pub fn used_lanes(self) -> String {
        self.mask(&format!("{} < count", self.counting(Type::I32)))
    }

    pub fn select(self, ty: Type, mask: &str, yes: &str, no: &str) -> String {
        let mask = if self.is_scalar() { mask.to_owned() } else { self.convert(ty.signed(), mask) };
        format!("{mask} ? {yes} : {no}")
    }
}
