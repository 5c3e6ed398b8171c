//! Nodes of the syntax tree.

use std::hash::{Hash, Hasher};

use clang_sys::{CXChildVisitResult, CXClientData, CXCursor};

use crate::{BinaryOperator, Extent, Kind, Position, Type, UnaryOperator, Unit, text};

/// A declaration, statement, expression, reference or attribute.
#[derive(Clone, Copy)]
pub struct Cursor<'u> {
    pub(crate) raw: CXCursor,
    pub(crate) unit: &'u Unit,
}

/// The value of a constant expression.
#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Integer(i128),
    Float(f64),
}

macro_rules! predicates {
    ($($name:ident = $function:ident,)*) => {$(
        pub fn $name(self) -> bool {
            clang!($function(self.raw)) != 0
        }
    )*};
}

macro_rules! links {
    ($($(#[$doc:meta])* $name:ident = $function:ident,)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> Option<Self> {
            Self::new(clang!($function(self.raw)), self.unit)
        }
    )*};
}

impl<'u> Cursor<'u> {
    pub(crate) fn new(raw: CXCursor, unit: &'u Unit) -> Option<Self> {
        (clang!(clang_isInvalid(raw.kind)) == 0).then_some(Self { raw, unit })
    }

    predicates! {
        is_definition = clang_isCursorDefinition,
        is_bit_field = clang_Cursor_isBitField,
        is_anonymous_member = clang_Cursor_isAnonymousRecordDecl,
        is_unnamed = clang_Cursor_isAnonymous,
        is_variadic = clang_Cursor_isVariadic,
        is_defaulted = clang_CXXMethod_isDefaulted,
        is_const_method = clang_CXXMethod_isConst,
        is_static_method = clang_CXXMethod_isStatic,
        is_virtual_method = clang_CXXMethod_isVirtual,
        is_virtual_base = clang_isVirtualBase,
        is_default_constructor = clang_CXXConstructor_isDefaultConstructor,
        is_copy_constructor = clang_CXXConstructor_isCopyConstructor,
        is_copy_assignment = clang_CXXMethod_isCopyAssignmentOperator,
        is_move_assignment = clang_CXXMethod_isMoveAssignmentOperator,
        is_move_constructor = clang_CXXConstructor_isMoveConstructor,
    }

    links! {
        /// The declaration that a reference or an expression names.
        referenced = clang_getCursorReferenced,
        definition = clang_getCursorDefinition,
        /// The scope that a declaration is a member of.
        parent = clang_getCursorSemanticParent,
        /// What a specialisation, or a member of one, was made from.
        template = clang_getSpecializedCursorTemplate,
        /// A variable's initialiser or a parameter's default argument.
        initializer = clang_Cursor_getVarDeclInitializer,
    }

    pub fn kind(self) -> Kind {
        Kind::new(self.raw.kind)
    }

    /// Clang's name for the kind, also where it is [`Kind::Other`].
    pub fn kind_name(self) -> String {
        text(clang!(clang_getCursorKindSpelling(self.raw.kind)))
    }

    pub fn is_expression(self) -> bool {
        clang!(clang_isExpression(self.raw.kind)) != 0 || self.kind() == Kind::BitCast
    }

    pub fn is_declaration(self) -> bool {
        clang!(clang_isDeclaration(self.raw.kind)) != 0
    }

    /// Whether a variable lives as long as the program.
    pub fn has_static_storage(self) -> bool {
        clang!(clang_Cursor_hasVarDeclGlobalStorage(self.raw)) == 1
    }

    /// The one cursor that stands for every declaration of this entity.
    pub fn canonical(self) -> Self {
        Self { raw: clang!(clang_getCanonicalCursor(self.raw)), ..self }
    }

    pub fn name(self) -> String {
        text(clang!(clang_getCursorSpelling(self.raw)))
    }

    /// The name with its template arguments and parameter types.
    pub fn display_name(self) -> String {
        text(clang!(clang_getCursorDisplayName(self.raw)))
    }

    pub fn mangled_name(self) -> String {
        text(clang!(clang_Cursor_getMangling(self.raw)))
    }

    /// A declaration as source text, with macros expanded and template arguments substituted.
    pub fn printed(self) -> String {
        let policy = clang!(clang_getCursorPrintingPolicy(self.raw));
        let qualified = clang_sys::CXPrintingPolicy_FullyQualifiedName;
        clang!(clang_PrintingPolicy_setProperty(policy, qualified, 1));
        let printed = text(clang!(clang_getCursorPrettyPrinted(self.raw, policy)));
        clang!(clang_PrintingPolicy_dispose(policy));
        printed
    }

    /// The type, with typedefs resolved. That of an expression is never a reference.
    pub fn ty(self) -> Type<'u> {
        Type::new(clang!(clang_getCursorType(self.raw)), self.unit)
    }

    /// The type as it is written, typedefs included.
    pub fn written_type(self) -> String {
        text(clang!(clang_getTypeSpelling(clang_sys::clang_getCursorType(self.raw))))
    }

    /// The integer type that an enum is stored as.
    pub fn underlying_type(self) -> Type<'u> {
        Type::new(clang!(clang_getEnumDeclIntegerType(self.raw)), self.unit)
    }

    pub fn position(self) -> Option<Position<'u>> {
        Position::new(clang!(clang_getCursorLocation(self.raw)), self.unit)
    }

    pub fn extent(self) -> Extent<'u> {
        Extent { raw: clang!(clang_getCursorExtent(self.raw)), unit: self.unit }
    }

    /// The extent of a declaration's name.
    pub fn name_extent(self) -> Extent<'u> {
        Extent { raw: clang!(clang_Cursor_getSpellingNameRange(self.raw, 0, 0)), unit: self.unit }
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn collect(
            child: CXCursor,
            _: CXCursor,
            list: CXClientData,
        ) -> CXChildVisitResult {
            // SAFETY: `list` is the vector below, which nothing else uses during the visit.
            unsafe { &mut *list.cast::<Vec<CXCursor>>() }.push(child);
            clang_sys::CXChildVisit_Continue
        }
        let mut list = Vec::<CXCursor>::new();
        clang!(clang_visitChildren(self.raw, collect, (&raw mut list).cast()));
        list.into_iter().map(|raw| Self { raw, ..self }).collect()
    }

    /// A call's arguments or a function's parameters.
    pub fn arguments(self) -> Vec<Self> {
        (0..clang!(clang_Cursor_getNumArguments(self.raw)))
            .map(|index| Self {
                raw: clang!(clang_Cursor_getArgument(self.raw, index as _)),
                ..self
            })
            .collect()
    }

    pub fn unary_operator(self) -> UnaryOperator {
        UnaryOperator::new(clang!(clang_getCursorUnaryOperatorKind(self.raw)))
    }

    pub fn binary_operator(self) -> BinaryOperator {
        BinaryOperator::new(clang!(clang_getCursorBinaryOperatorKind(self.raw)))
    }

    /// A field's offset in its record, in bits.
    pub fn bit_offset(self) -> Option<u64> {
        clang!(clang_Cursor_getOffsetOfField(self.raw)).try_into().ok()
    }

    pub fn bit_width(self) -> Option<u64> {
        clang!(clang_getFieldDeclBitWidth(self.raw)).try_into().ok()
    }

    /// Folds an expression, or a variable's initialiser. Side effects are silently dropped.
    pub fn evaluate(self) -> Option<Constant> {
        let result = clang!(clang_Cursor_Evaluate(self.raw));
        if result.is_null() {
            return None;
        }
        let value = match clang!(clang_EvalResult_getKind(result)) {
            clang_sys::CXEval_Int if clang!(clang_EvalResult_isUnsignedInt(result)) != 0 => {
                Some(Constant::Integer(clang!(clang_EvalResult_getAsUnsigned(result)).into()))
            }
            clang_sys::CXEval_Int => {
                Some(Constant::Integer(clang!(clang_EvalResult_getAsLongLong(result)).into()))
            }
            clang_sys::CXEval_Float => {
                Some(Constant::Float(clang!(clang_EvalResult_getAsDouble(result))))
            }
            _ => None,
        };
        clang!(clang_EvalResult_dispose(result));
        value
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        clang!(clang_equalCursors(self.raw, other.raw)) != 0
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        clang!(clang_hashCursor(self.raw)).hash(state);
    }
}
