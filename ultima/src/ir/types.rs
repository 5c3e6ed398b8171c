//! Types, laid out as on a 64-bit CUDA device.

use std::ops::BitOr;
use std::rc::Rc;

use super::{Id, Module};
pub use crate::reflect::Scalar;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Pointer(Rc<Pointer>),
    Array(Rc<Type>, u64),
    Record(Id<Record>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Type,
    pub spaces: Spaces,
    /// Those of the pointee.
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_volatile: bool,
}

impl Qualifiers {
    pub const NONE: Self = Self { is_const: false, is_volatile: false };
    pub const CONST: Self = Self { is_const: true, is_volatile: false };

    pub fn mutable(self) -> Self {
        Self { is_const: false, ..self }
    }
}

impl BitOr for Qualifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            is_const: self.is_const | other.is_const,
            is_volatile: self.is_volatile | other.is_volatile,
        }
    }
}

/// The address spaces that a pointer may point into. Meaningless until they are inferred.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spaces(u8);

impl Spaces {
    /// The pointer is null or never set.
    pub const NONE: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    pub const LOCAL: Self = Self(2);
    pub const PRIVATE: Self = Self(4);
    pub const CONSTANT: Self = Self(8);
    pub const EACH: [Self; 4] = [Self::GLOBAL, Self::LOCAL, Self::PRIVATE, Self::CONSTANT];

    /// Whether the space is known only at run time.
    pub fn is_generic(self) -> bool {
        self.0.count_ones() > 1
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn each(self) -> impl Iterator<Item = Self> {
        Self::EACH.into_iter().filter(move |space| self.contains(*space))
    }
}

impl BitOr for Spaces {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A struct or a union. A base class is a field.
#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub is_union: bool,
    pub fields: Vec<Field>,
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub offset: u64,
}

impl From<Pointer> for Type {
    fn from(pointer: Pointer) -> Self {
        Self::Pointer(pointer.into())
    }
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const U8: Self = Self::Scalar(Scalar::U8);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const I64: Self = Self::Scalar(Scalar::I64);
    pub const U64: Self = Self::Scalar(Scalar::U64);

    pub fn pointer_in(self, spaces: Spaces, qualifiers: Qualifiers) -> Self {
        Pointer { pointee: self, spaces, qualifiers }.into()
    }

    pub fn array(self, length: u64) -> Self {
        Self::Array(self.into(), length)
    }

    pub fn as_pointer(&self) -> Option<&Pointer> {
        match self {
            Self::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    /// For a type that is known to be a pointer.
    pub fn pointer(&self) -> &Pointer {
        self.as_pointer().expect("a pointer type")
    }

    /// This pointer type with another pointee.
    pub fn retarget(&self, pointee: Self) -> Self {
        Pointer { pointee, ..self.pointer().clone() }.into()
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(*scalar),
            _ => None,
        }
    }

    pub fn is_float(&self) -> bool {
        self.as_scalar().is_some_and(Scalar::is_float)
    }

    pub fn is_integer(&self) -> bool {
        self.as_scalar().is_some_and(|scalar| !scalar.is_float())
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub fn is_generic_pointer(&self) -> bool {
        self.as_pointer().is_some_and(|pointer| pointer.spaces.is_generic())
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(..))
    }

    /// The type that is left when every array dimension is taken off.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// The record that is left when every array dimension and pointer is taken off.
    pub fn record_inside(&self) -> Option<Id<Record>> {
        match self.innermost() {
            Self::Pointer(pointer) => pointer.pointee.record_inside(),
            Self::Record(id) => Some(*id),
            _ => None,
        }
    }

    /// The type that C computes with in place of this one.
    pub fn promoted(&self) -> Self {
        if self.as_scalar().is_some_and(|scalar| scalar.size() < 4) {
            Self::I32
        } else {
            self.clone()
        }
    }
}

impl Module {
    /// For a type that is known to be a record.
    pub fn record(&self, ty: &Type) -> &Record {
        match ty {
            Type::Record(id) => &self.records[*id],
            other => panic!("{other:?} is not a record"),
        }
    }

    /// Whether it is a record without fields, such as an empty base.
    pub fn is_empty_record(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(id) if self.records[*id].fields.is_empty())
    }

    /// The size in bytes. That of `void` is 1, as in pointer arithmetic.
    pub fn size_of(&self, ty: &Type) -> u64 {
        match ty {
            Type::Void => 1,
            Type::Scalar(scalar) => scalar.size(),
            Type::Pointer(_) => 8,
            Type::Array(element, length) => self.size_of(element) * length,
            Type::Record(id) => self.records[*id].size,
        }
    }

    pub fn alignment_of(&self, ty: &Type) -> u64 {
        match ty.innermost() {
            Type::Record(id) => self.records[*id].alignment,
            other => self.size_of(other),
        }
    }

    /// Whether a value of type `ty` holds a scalar or a pointer that passes `test`.
    pub fn holds(&self, ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
        match ty.innermost() {
            Type::Record(id) => self.records[*id].fields.iter().any(|f| self.holds(&f.ty, test)),
            other => test(other),
        }
    }

    pub fn holds_pointer(&self, ty: &Type) -> bool {
        self.holds(ty, &Type::is_pointer)
    }
}
