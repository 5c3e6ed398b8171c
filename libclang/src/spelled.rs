//! Types with their typedefs kept, and the other things that bindings to a C header need.

use clang_sys::CXType;

use crate::{Cursor, Type, Unit};

/// A type as the source writes it.
#[derive(Clone, Copy)]
pub struct SpelledType<'u> {
    raw: CXType,
    unit: &'u Unit,
}

impl<'u> Cursor<'u> {
    pub fn spelled_type(self) -> SpelledType<'u> {
        SpelledType::new(clang!(clang_getCursorType(self.raw)), self.unit)
    }

    /// What a typedef stands for.
    pub fn typedef_target(self) -> SpelledType<'u> {
        SpelledType::new(clang!(clang_getTypedefDeclUnderlyingType(self.raw)), self.unit)
    }

    pub fn is_function_like_macro(self) -> bool {
        clang!(clang_Cursor_isMacroFunctionLike(self.raw)) != 0
    }

    pub fn enumerator_value(self, is_unsigned: bool) -> i128 {
        match is_unsigned {
            true => clang!(clang_getEnumConstantDeclUnsignedValue(self.raw)).into(),
            false => clang!(clang_getEnumConstantDeclValue(self.raw)).into(),
        }
    }
}

impl<'u> SpelledType<'u> {
    fn new(raw: CXType, unit: &'u Unit) -> Self {
        match raw.kind {
            clang_sys::CXType_Unexposed => Self { raw: clang!(clang_getCanonicalType(raw)), unit },
            _ => Self { raw, unit },
        }
    }

    pub fn canonical(self) -> Type<'u> {
        Type::new(self.raw, self.unit)
    }

    /// The typedef that it is the name of.
    pub fn typedef(self) -> Option<Cursor<'u>> {
        let declaration = Cursor::new(clang!(clang_getTypeDeclaration(self.raw)), self.unit)?;
        (declaration.kind() == crate::Kind::Typedef).then_some(declaration)
    }

    /// The struct, union or enum that it names without a typedef.
    pub fn tagged(self) -> Option<Cursor<'u>> {
        self.canonical().declaration().filter(|_| self.typedef().is_none())
    }

    /// What a pointer points to, or an array's element.
    pub fn inner(self) -> Self {
        match self.typedef() {
            Some(typedef) => typedef.typedef_target().inner(),
            None if self.canonical().is_array() => {
                Self::new(clang!(clang_getArrayElementType(self.raw)), self.unit)
            }
            None => Self::new(clang!(clang_getPointeeType(self.raw)), self.unit),
        }
    }

    /// With or without a prototype.
    pub fn is_function(self) -> bool {
        let kind = clang!(clang_getCanonicalType(self.raw)).kind;
        matches!(kind, clang_sys::CXType_FunctionProto | clang_sys::CXType_FunctionNoProto)
    }

    /// Whether its parameters end in `...`.
    pub fn is_variadic(self) -> bool {
        self.canonical().kind() == crate::TypeKind::Function
            && clang!(clang_isFunctionTypeVariadic(self.raw)) != 0
    }

    pub fn result(self) -> Self {
        Self::new(clang!(clang_getResultType(self.raw)), self.unit)
    }

    /// Arrays and functions among them are not adjusted to pointers.
    pub fn parameters(self) -> Vec<Self> {
        (0..clang!(clang_getNumArgTypes(self.raw)))
            .map(|index| Self::new(clang!(clang_getArgType(self.raw, index as _)), self.unit))
            .collect()
    }
}
