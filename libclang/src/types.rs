//! Types, always with their typedefs resolved.

use clang_sys::{CXClientData, CXCursor, CXType, CXVisitorResult};

use crate::{Cursor, TypeKind, Unit, text};

/// A canonical type.
#[derive(Clone, Copy)]
pub struct Type<'u> {
    raw: CXType,
    unit: &'u Unit,
}

impl<'u> Type<'u> {
    pub(crate) fn new(raw: CXType, unit: &'u Unit) -> Self {
        Self { raw: clang!(clang_getCanonicalType(raw)), unit }
    }

    pub fn kind(self) -> TypeKind {
        TypeKind::new(self.raw.kind)
    }

    pub fn name(self) -> String {
        text(clang!(clang_getTypeSpelling(self.raw)))
    }

    pub fn is_const(self) -> bool {
        clang!(clang_isConstQualifiedType(self.raw)) != 0
    }

    pub fn is_volatile(self) -> bool {
        clang!(clang_isVolatileQualifiedType(self.raw)) != 0
    }

    pub fn is_restrict(self) -> bool {
        clang!(clang_isRestrictQualifiedType(self.raw)) != 0
    }

    pub fn is_plain_old_data(self) -> bool {
        clang!(clang_isPODType(self.raw)) != 0
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind(), TypeKind::LValueReference | TypeKind::RValueReference)
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind(), TypeKind::Array | TypeKind::IncompleteArray)
    }

    pub fn is_record(self) -> bool {
        self.kind() == TypeKind::Record
    }

    /// What a pointer or a reference refers to.
    pub fn pointee(self) -> Self {
        Self::new(clang!(clang_getPointeeType(self.raw)), self.unit)
    }

    pub fn without_reference(self) -> Self {
        if self.is_reference() { self.pointee() } else { self }
    }

    /// An array's element type. Its qualifiers stay on the array.
    pub fn element(self) -> Self {
        Self::new(clang!(clang_getArrayElementType(self.raw)), self.unit)
    }

    /// The type that is left when every array dimension is taken off.
    pub fn innermost(self) -> Self {
        if self.is_array() { self.element().innermost() } else { self }
    }

    pub fn length(self) -> Option<u64> {
        clang!(clang_getArraySize(self.raw)).try_into().ok()
    }

    /// A function type's return type.
    pub fn result(self) -> Self {
        Self::new(clang!(clang_getResultType(self.raw)), self.unit)
    }

    /// A function type's parameter types, with arrays adjusted to pointers.
    pub fn parameters(self) -> Vec<Self> {
        (0..clang!(clang_getNumArgTypes(self.raw)))
            .map(|index| Self::new(clang!(clang_getArgType(self.raw, index as _)), self.unit))
            .collect()
    }

    /// The template arguments of a class that are types, with packs expanded.
    pub fn type_arguments(self) -> Vec<Self> {
        (0..clang!(clang_Type_getNumTemplateArguments(self.raw)))
            .map(|index| {
                Self::new(
                    clang!(clang_Type_getTemplateArgumentAsType(self.raw, index as _)),
                    self.unit,
                )
            })
            .filter(|argument| argument.raw.kind != clang_sys::CXType_Invalid)
            .collect()
    }

    /// The size in bytes, if the type is complete.
    pub fn size(self) -> Option<u64> {
        clang!(clang_Type_getSizeOf(self.raw)).try_into().ok()
    }

    pub fn alignment(self) -> Option<u64> {
        clang!(clang_Type_getAlignOf(self.raw)).try_into().ok()
    }

    /// The declaration of a record or an enum.
    pub fn declaration(self) -> Option<Cursor<'u>> {
        Cursor::new(clang!(clang_getTypeDeclaration(self.raw)), self.unit)
    }

    /// A record's own fields. Unlike its children, these are also listed for an instantiation.
    pub fn fields(self) -> Vec<Cursor<'u>> {
        extern "C" fn collect(field: CXCursor, list: CXClientData) -> CXVisitorResult {
            // SAFETY: `list` is the vector below, which nothing else uses during the visit.
            unsafe { &mut *list.cast::<Vec<CXCursor>>() }.push(field);
            clang_sys::CXVisit_Continue
        }
        let mut list = Vec::<CXCursor>::new();
        clang!(clang_Type_visitFields(self.raw, collect, (&raw mut list).cast()));
        list.into_iter().map(|raw| Cursor { raw, unit: self.unit }).collect()
    }
}
