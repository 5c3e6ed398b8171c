//! libclang's numeric codes, as enums.

macro_rules! kinds {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant,)*
            Other,
        }

        impl $name {
            pub(crate) fn new(code: i32) -> Self {
                match code {
                    $(clang_sys::$code => Self::$variant,)*
                    _ => Self::Other,
                }
            }
        }
    };
}

kinds! {
    /// What a cursor is.
    Kind {
        TranslationUnit = CXCursor_TranslationUnit,
        UnexposedDecl = CXCursor_UnexposedDecl,
        Struct = CXCursor_StructDecl,
        Union = CXCursor_UnionDecl,
        Class = CXCursor_ClassDecl,
        Enum = CXCursor_EnumDecl,
        Field = CXCursor_FieldDecl,
        Enumerator = CXCursor_EnumConstantDecl,
        Function = CXCursor_FunctionDecl,
        Variable = CXCursor_VarDecl,
        Parameter = CXCursor_ParmDecl,
        Typedef = CXCursor_TypedefDecl,
        Method = CXCursor_CXXMethod,
        Namespace = CXCursor_Namespace,
        LinkageSpec = CXCursor_LinkageSpec,
        Constructor = CXCursor_Constructor,
        Destructor = CXCursor_Destructor,
        Conversion = CXCursor_ConversionFunction,
        FunctionTemplate = CXCursor_FunctionTemplate,
        ClassTemplate = CXCursor_ClassTemplate,
        PartialSpecialization = CXCursor_ClassTemplatePartialSpecialization,
        Base = CXCursor_CXXBaseSpecifier,
        MemberRef = CXCursor_MemberRef,
        VariableRef = CXCursor_VariableRef,
        UnexposedExpr = CXCursor_UnexposedExpr,
        DeclRef = CXCursor_DeclRefExpr,
        Member = CXCursor_MemberRefExpr,
        Call = CXCursor_CallExpr,
        IntegerLiteral = CXCursor_IntegerLiteral,
        FloatingLiteral = CXCursor_FloatingLiteral,
        StringLiteral = CXCursor_StringLiteral,
        CharacterLiteral = CXCursor_CharacterLiteral,
        BoolLiteral = CXCursor_CXXBoolLiteralExpr,
        NullPointer = CXCursor_CXXNullPtrLiteralExpr,
        GnuNull = CXCursor_GNUNullExpr,
        Paren = CXCursor_ParenExpr,
        Unary = CXCursor_UnaryOperator,
        Subscript = CXCursor_ArraySubscriptExpr,
        Binary = CXCursor_BinaryOperator,
        CompoundAssign = CXCursor_CompoundAssignOperator,
        Conditional = CXCursor_ConditionalOperator,
        CStyleCast = CXCursor_CStyleCastExpr,
        StaticCast = CXCursor_CXXStaticCastExpr,
        ReinterpretCast = CXCursor_CXXReinterpretCastExpr,
        ConstCast = CXCursor_CXXConstCastExpr,
        FunctionalCast = CXCursor_CXXFunctionalCastExpr,
        BitCast = CXCursor_BuiltinBitCastExpr,
        CompoundLiteral = CXCursor_CompoundLiteralExpr,
        InitList = CXCursor_InitListExpr,
        StatementExpr = CXCursor_StmtExpr,
        This = CXCursor_CXXThisExpr,
        Throw = CXCursor_CXXThrowExpr,
        New = CXCursor_CXXNewExpr,
        Delete = CXCursor_CXXDeleteExpr,
        SizeOf = CXCursor_UnaryExpr,
        SizeOfPack = CXCursor_SizeOfPackExpr,
        Lambda = CXCursor_LambdaExpr,
        UnexposedStmt = CXCursor_UnexposedStmt,
        Label = CXCursor_LabelStmt,
        Compound = CXCursor_CompoundStmt,
        Case = CXCursor_CaseStmt,
        Default = CXCursor_DefaultStmt,
        If = CXCursor_IfStmt,
        Switch = CXCursor_SwitchStmt,
        While = CXCursor_WhileStmt,
        Do = CXCursor_DoStmt,
        For = CXCursor_ForStmt,
        RangeFor = CXCursor_CXXForRangeStmt,
        Goto = CXCursor_GotoStmt,
        Continue = CXCursor_ContinueStmt,
        Break = CXCursor_BreakStmt,
        Return = CXCursor_ReturnStmt,
        Asm = CXCursor_AsmStmt,
        Null = CXCursor_NullStmt,
        Declarations = CXCursor_DeclStmt,
        Macro = CXCursor_MacroDefinition,
        Annotate = CXCursor_AnnotateAttr,
        Aligned = CXCursor_AlignedAttr,
        CudaConstant = CXCursor_CUDAConstantAttr,
        CudaDevice = CXCursor_CUDADeviceAttr,
        CudaGlobal = CXCursor_CUDAGlobalAttr,
        CudaShared = CXCursor_CUDASharedAttr,
    }
}

kinds! {
    /// What a type is.
    TypeKind {
        Void = CXType_Void,
        Bool = CXType_Bool,
        Char = CXType_Char_S,
        SChar = CXType_SChar,
        UChar = CXType_UChar,
        WChar = CXType_WChar,
        Char16 = CXType_Char16,
        Char32 = CXType_Char32,
        Short = CXType_Short,
        UShort = CXType_UShort,
        Int = CXType_Int,
        UInt = CXType_UInt,
        Long = CXType_Long,
        ULong = CXType_ULong,
        LongLong = CXType_LongLong,
        ULongLong = CXType_ULongLong,
        Float = CXType_Float,
        Double = CXType_Double,
        LongDouble = CXType_LongDouble,
        NullPointer = CXType_NullPtr,
        Pointer = CXType_Pointer,
        LValueReference = CXType_LValueReference,
        RValueReference = CXType_RValueReference,
        Record = CXType_Record,
        Enum = CXType_Enum,
        Function = CXType_FunctionProto,
        Array = CXType_ConstantArray,
        IncompleteArray = CXType_IncompleteArray,
        VariableArray = CXType_VariableArray,
        MemberPointer = CXType_MemberPointer,
    }
}

kinds! {
    /// The operator of a [`Kind::Unary`].
    UnaryOperator {
        PostInc = CXUnaryOperator_PostInc,
        PostDec = CXUnaryOperator_PostDec,
        PreInc = CXUnaryOperator_PreInc,
        PreDec = CXUnaryOperator_PreDec,
        AddressOf = CXUnaryOperator_AddrOf,
        Deref = CXUnaryOperator_Deref,
        Plus = CXUnaryOperator_Plus,
        Minus = CXUnaryOperator_Minus,
        Complement = CXUnaryOperator_Not,
        Not = CXUnaryOperator_LNot,
        Extension = CXUnaryOperator_Extension,
    }
}

kinds! {
    /// The operator of a [`Kind::Binary`] or a [`Kind::CompoundAssign`].
    BinaryOperator {
        Mul = CXBinaryOperator_Mul,
        Div = CXBinaryOperator_Div,
        Rem = CXBinaryOperator_Rem,
        Add = CXBinaryOperator_Add,
        Sub = CXBinaryOperator_Sub,
        Shl = CXBinaryOperator_Shl,
        Shr = CXBinaryOperator_Shr,
        Lt = CXBinaryOperator_LT,
        Gt = CXBinaryOperator_GT,
        Le = CXBinaryOperator_LE,
        Ge = CXBinaryOperator_GE,
        Eq = CXBinaryOperator_EQ,
        Ne = CXBinaryOperator_NE,
        BitAnd = CXBinaryOperator_And,
        BitXor = CXBinaryOperator_Xor,
        BitOr = CXBinaryOperator_Or,
        And = CXBinaryOperator_LAnd,
        Or = CXBinaryOperator_LOr,
        Assign = CXBinaryOperator_Assign,
        MulAssign = CXBinaryOperator_MulAssign,
        DivAssign = CXBinaryOperator_DivAssign,
        RemAssign = CXBinaryOperator_RemAssign,
        AddAssign = CXBinaryOperator_AddAssign,
        SubAssign = CXBinaryOperator_SubAssign,
        ShlAssign = CXBinaryOperator_ShlAssign,
        ShrAssign = CXBinaryOperator_ShrAssign,
        AndAssign = CXBinaryOperator_AndAssign,
        XorAssign = CXBinaryOperator_XorAssign,
        OrAssign = CXBinaryOperator_OrAssign,
        Comma = CXBinaryOperator_Comma,
    }
}
