//! Expressions: the dispatch, names, members and literals.

use libclang::{BinaryOperator, Cursor, Kind, TypeKind};

use super::classes::Part;
use super::types::pointer_to;
use super::{Lowerer, Result, Syntax, Value};
use crate::ir::{Expr, ExprKind, Qualifiers, Scalar, Type};

impl<'u> Lowerer<'u> {
    pub(super) fn rvalue(&mut self, expression: Cursor<'u>) -> Result<Expr> {
        if self.body.folds
            && let Some(constant) = self.constant(expression)?
        {
            return Ok(constant);
        }
        let expression = expression.stripped();
        let value = match expression.kind() {
            Kind::Conditional if !self.is_pinned(expression.ty())? => {
                self.conditional(expression, false)?
            }
            _ => self.value(expression)?,
        };
        self.load(value)
    }

    pub(super) fn address_of(&mut self, value: Value) -> Result<Expr> {
        let place = self.materialize(value)?;
        Ok(self.address(place))
    }

    /// Evaluates an expression only for its effects.
    pub(super) fn discard(&mut self, expression: Cursor<'u>) -> Result<()> {
        let expression = expression.stripped();
        match (expression.kind(), &expression.operands()[..]) {
            (Kind::Binary, &[left, right])
                if expression.binary_operator() == BinaryOperator::Comma =>
            {
                self.discard(left).and_then(|()| self.discard(right))
            }
            (Kind::Unary | Kind::Binary | Kind::CompoundAssign, _) => {
                self.operator(expression, false).map(drop)
            }
            (Kind::Conditional, _) if !self.is_pinned(expression.ty())? => {
                self.conditional(expression, false).map(drop)
            }
            _ => {
                let mark = self.mark();
                let value = self.value(expression)?;
                self.forget_result(mark, &value);
                Ok(())
            }
        }
    }

    pub(super) fn value(&mut self, expression: Cursor<'u>) -> Result<Value> {
        if self.makes_object(expression)? {
            return self.temporary_object(expression);
        }
        let unsupported = |what: &str, hint: &str| {
            Err(expression.refuse_with(format!("{what} not supported"), hint))
        };
        match expression.kind() {
            Kind::Paren | Kind::CompoundLiteral => self.value(self.only_operand(expression)?),
            Kind::DeclRef => self.name(expression),
            Kind::Member => self.member(expression),
            Kind::Call => self.call(expression, None),
            Kind::Subscript => self.subscript(expression),
            Kind::Unary | Kind::Binary | Kind::CompoundAssign => self.operator(expression, true),
            Kind::Conditional => self.conditional(expression, true),
            Kind::CStyleCast
            | Kind::StaticCast
            | Kind::ReinterpretCast
            | Kind::ConstCast
            | Kind::FunctionalCast => self.explicit_cast(expression),
            Kind::BitCast => unsupported("`__builtin_bit_cast` is", "use `memcpy` or a union"),
            Kind::New
                if expression.operands().first().is_some_and(|at| at.ty().name() == "void *") =>
            {
                self.placement_new(expression)
            }
            Kind::UnexposedExpr => match expression.implicit_operand() {
                Some(operand) => self.implicit_cast(expression, operand),
                None => self.unexposed(expression),
            },
            Kind::IntegerLiteral
            | Kind::FloatingLiteral
            | Kind::CharacterLiteral
            | Kind::BoolLiteral => self.folded(expression),
            Kind::SizeOf | Kind::SizeOfPack => self.folded(expression),
            Kind::NullPointer | Kind::GnuNull => {
                Ok(Value::Rvalue(Expr::zero(self.ty(expression.ty())?)))
            }
            Kind::StringLiteral => {
                let ty = pointer_to(Type::Scalar(Scalar::I8), Qualifiers::CONST);
                Ok(Value::Rvalue(Expr::new(ExprKind::String(string_bytes(expression)?), ty)))
            }
            Kind::This => {
                let (object, _) = self.this(expression)?;
                Ok(Value::Rvalue(self.address(object)))
            }
            Kind::InitList => self.temporary_object(expression),
            Kind::StatementExpr => self.statement_expression(expression),
            Kind::New | Kind::Delete => unsupported(
                "`new` and `delete` in a kernel are",
                "pass a buffer that the host allocates",
            ),
            Kind::Throw => unsupported("exceptions are", "use `assert`, or return an error code"),
            _ => Err(expression
                .refuse(format!("this expression ({}) is not supported", expression.kind_name()))),
        }
    }

    pub(super) fn only_operand(&self, expression: Cursor<'u>) -> Result<Cursor<'u>> {
        expression.last_operand().ok_or_else(|| expression.refuse("this expression has no operand"))
    }

    fn folded(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let constant = self.constant(expression)?;
        constant
            .map(Value::Rvalue)
            .ok_or_else(|| expression.refuse("this expression is not supported"))
    }

    /// `int()`, `offsetof` and type traits, which evaluate no operand.
    fn unexposed(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let has_operands = !expression.operands().is_empty();
        match expression.ty().kind() {
            TypeKind::Void if !has_operands => Ok(Value::Rvalue(Expr::nothing())),
            TypeKind::Pointer | TypeKind::Array | TypeKind::Record if !has_operands => {
                Ok(Value::Rvalue(Expr::zero(self.ty(expression.ty())?)))
            }
            // GNU's `a ?: b`.
            _ if expression.operands().len() == 4 => {
                Err(expression.refuse("`?:` without its middle operand is not supported"))
            }
            _ => self.folded(expression),
        }
    }

    pub(super) fn this(&self, at: Cursor<'u>) -> Result<(Expr, libclang::Type<'u>)> {
        self.body.this.clone().ok_or_else(|| at.refuse("`this` is not available here"))
    }

    fn name(&mut self, expression: Cursor<'u>) -> Result<Value> {
        // A template's non-type parameter refers to nothing, and holds the argument.
        let Some(declaration) = expression.referenced() else {
            return self.value(self.only_operand(expression)?);
        };
        match declaration.kind() {
            Kind::Enumerator => self.folded(expression),
            Kind::Variable | Kind::Parameter | Kind::UnexposedDecl => self.variable(declaration),
            _ if declaration.is_function() => self.function_pointer(declaration),
            _ if declaration.kind_name() == "OverloadedDeclRef" => Err(expression.refuse_with(
                "a function that is overloaded or a template cannot be named inside braces",
                "cast it to the type of the pointer",
            )),
            _ => Err(expression.refuse("this name has no value")),
        }
    }

    /// The object before the `.` or `->` of a member expression, and its class.
    pub(super) fn object_of(&mut self, member: Cursor<'u>) -> Result<(Value, libclang::Type<'u>)> {
        // An implicit `this` is not among the children, but template arguments are.
        let class_of = |ty: libclang::Type<'u>| match ty.kind() {
            TypeKind::Pointer => ty.pointee(),
            _ if ty.is_array() => ty.element(),
            _ => ty,
        };
        let Some(base) =
            member.operands().into_iter().find(|operand| class_of(operand.ty()).is_record())
        else {
            return self.this(member).map(|(object, class)| (Value::Place(object), class));
        };
        let object = if base.ty().is_record() {
            self.value(base)?
        } else {
            Value::Place(self.pointer_value(base)?.deref())
        };
        Ok((object, class_of(base.ty())))
    }

    /// The object before a static member is evaluated only for its effects.
    pub(super) fn discard_object(&mut self, member: Cursor<'u>) -> Result<()> {
        member.operands().first().map_or(Ok(()), |base| self.discard(*base))
    }

    pub(super) fn pointer_value(&mut self, expression: Cursor<'u>) -> Result<Expr> {
        let pointer = self.rvalue(expression)?;
        if pointer.ty.is_pointer() {
            Ok(pointer)
        } else {
            Err(expression.refuse("a pointer was expected here"))
        }
    }

    fn member(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let unknown = || expression.refuse("this member access is not supported");
        let member = expression.referenced().ok_or_else(unknown)?;
        if member.kind() != Kind::Field {
            self.discard_object(expression)?;
            return self.name(expression);
        }
        let owner = member.parent().ok_or_else(unknown)?.ty();
        let (object, class) = self.object_of(expression)?;
        let object = self.upcast(object, class, owner)?;
        let class = self.class(owner)?;
        self.field_value(
            object,
            class.parts.iter().find(|part| part.field == Some(member)).ok_or_else(unknown)?,
        )
    }

    /// What the name of a field designates, which for a reference is the object referred to.
    pub(super) fn field_value(&mut self, object: Value, part: &Part<'u>) -> Result<Value> {
        let field = self.part(object, part)?;
        Ok(if part.ty.is_reference() { Value::Place(self.load(field)?.deref()) } else { field })
    }

    fn subscript(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let operands = expression.operands();
        // Indexing an array does not take its address, which would hinder later analyses.
        if let [base, index] = operands[..]
            && let Some(array) =
                base.implicit_operand().filter(|array| array.ty().kind() == TypeKind::Array)
        {
            let base = self.value(array)?;
            let is_array = base.ty().is_array();
            let base = if is_array { self.materialize(base)? } else { self.load(base)? };
            let mark = self.mark();
            let index = self.rvalue(index)?;
            let base = if is_array { self.place_as_of(mark, base) } else { self.as_of(mark, base) };
            return Ok(Value::Place(base.index(index)));
        }
        match self.in_order(operands, Self::rvalue)?.as_mut_slice() {
            [pointer, index] | [index, pointer] if pointer.ty.is_pointer() => {
                Ok(Value::Place(pointer.take().index(index.take())))
            }
            _ => Err(expression.refuse("this subscript is not supported")),
        }
    }

    /// GNU's `({ ... })`. Its variables stay in scope, since its value may use them.
    fn statement_expression(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let mut statements: Vec<_> =
            expression.children().into_iter().flat_map(Cursor::children).collect();
        let last = statements.pop_if(|_| expression.ty().kind() != TypeKind::Void);
        let mut value = Expr::nothing();
        self.scoped(|this| {
            statements.into_iter().try_for_each(|statement| this.statement(statement))?;
            if let Some(last) = last {
                value = this.rvalue(last).map(|value| this.spill(value))?;
            }
            Ok(())
        })?;
        Ok(Value::Rvalue(value))
    }
}

/// The bytes of a string literal, without the final zero.
pub fn string_bytes(literal: Cursor) -> Result<Vec<u8>> {
    literal.string_bytes().ok_or_else(|| literal.refuse("wide strings are not supported"))
}
