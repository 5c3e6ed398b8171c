//! Calls, and their arguments.

use libclang::{Cursor, Kind};

use super::builtins::binding;
use super::function_pointers::called_type;
use super::functions::has_object;
use super::types::pointer_to;
use super::{Lowerer, Result, Syntax, Value};
use crate::Diagnostic;
use crate::ir::{Expr, Qualifiers, Stmt, Type};

/// The function that a call names, and the member expression that names it, if one does.
pub fn callee(call: Cursor) -> Option<(Cursor, Option<Cursor>)> {
    fn named(expression: Cursor) -> Option<Cursor> {
        let is_name = matches!(expression.kind(), Kind::DeclRef | Kind::Member);
        match expression.referenced().filter(|_| is_name) {
            Some(function) => function.is_function().then_some(expression),
            // A function as a template argument may be behind `&` or `*`.
            None if matches!(
                expression.kind(),
                Kind::DeclRef | Kind::UnexposedExpr | Kind::Paren | Kind::Unary
            ) =>
            {
                named(expression.last_operand()?)
            }
            None => None,
        }
    }
    if let Some(constructor) = call.referenced().filter(|function| {
        function.kind() == Kind::Constructor
            && function.parent() == call.ty().innermost().declaration()
    }) {
        return Some((constructor, None));
    }
    // An operator's name comes after its first operand.
    let operands = call.operands();
    let is_operator =
        |name: &Cursor| name.referenced().is_some_and(|f| Some(f) == call.referenced());
    let name =
        named(*operands.first()?).or_else(|| named(*operands.get(1)?).filter(is_operator))?;
    Some((name.referenced()?, (name.kind() == Kind::Member).then_some(name)))
}

enum Operand<'u> {
    /// The object of a method of this class.
    Object(libclang::Type<'u>),
    Argument(usize, Cursor<'u>),
}

impl<'u> Lowerer<'u> {
    /// `destination` is where to build a result that is passed by address.
    pub(super) fn call(&mut self, call: Cursor<'u>, destination: Option<&Expr>) -> Result<Value> {
        let Some((function, member)) = callee(call) else {
            return match called_type(call) {
                Some(ty) => self
                    .indirect_call(call, ty, destination)
                    .map_err(|error| called_from(error, call)),
                // `x.~T()` for a scalar `T`.
                None if call
                    .operands()
                    .first()
                    .is_some_and(|callee| callee.kind() == Kind::Member) =>
                {
                    Ok(Value::Rvalue(Expr::nothing()))
                }
                None => Err(call.refuse("calls through pointers to members are not supported")),
            };
        };
        let mut arguments = call.arguments();

        if let Some(name) = function.name().strip_prefix("__builtin_") {
            return self.compiler_builtin(call, name, arguments);
        }
        if !function.annotations("printf").is_empty() {
            return self.printf(call, &arguments).map(Value::Rvalue);
        }

        // A member operator's object is its first argument.
        let owner = function.parent().map(Cursor::ty).filter(|_| has_object(function));
        let first = (owner.is_some() && member.is_none() && !arguments.is_empty())
            .then(|| arguments.remove(0));
        let object = |this: &mut Self, owner| {
            let (object, class) = match first {
                Some(first) => (this.value(first)?, first.ty()),
                None => this.object_of(member.unwrap_or(call))?,
            };
            this.upcast(object, class, owner)
        };
        match owner {
            Some(owner) if function.kind() == Kind::Destructor => {
                let object = object(self, owner).and_then(|object| self.materialize(object))?;
                return self.destroy(object, owner).map(|()| Value::Rvalue(Expr::nothing()));
            }
            Some(owner)
                if function.is_defaulted()
                    && function.name() == "operator="
                    && !self.class(owner)?.any.assigns =>
            {
                let (value, mark) = (self.rvalue(arguments[0])?, self.mark());
                let target = object(self, owner)?;
                let value = self.as_of(mark, value);
                return self.assign_object(target, value, owner);
            }
            Some(_) => {}
            None => member.map_or(Ok(()), |member| self.discard_object(member))?,
        }

        let parameters = arguments.into_iter().enumerate();
        let parameters = parameters.map(|(index, argument)| Operand::Argument(index, argument));
        let mut operands: Vec<_> =
            owner.map(Operand::Object).into_iter().chain(parameters).collect();
        let is_backwards = member.is_none() && is_assignment_operator(&function.name());
        if is_backwards {
            operands.reverse();
        }
        let mut lowered = self.in_order(operands, |this, operand| match operand {
            Operand::Argument(index, argument) => this.argument(function, index, Some(argument)),
            Operand::Object(owner) => {
                let object = object(this, owner)?;
                Ok(this.address_of(object)?.cast(this.this_type(function)?))
            }
        })?;
        if is_backwards {
            lowered.reverse();
        }
        if let Some(destination) = destination {
            let ty = pointer_to(destination.ty.clone(), Qualifiers::NONE);
            lowered.insert(0, self.address(destination.clone()).cast(ty));
        }
        let is_constant = lowered.iter().all(|argument| !argument.ty.is_pointer());
        let result = match self.invoke(function, lowered) {
            Ok(result) => result,
            // A recursive `constexpr` function is fine where clang can fold it.
            Err(error) => match self.constant(call)?.filter(|_| is_constant) {
                Some(constant) => return Ok(Value::Rvalue(constant)),
                None => return Err(called_from(error, call)),
            },
        };
        Ok(if function.ty().result().is_reference() {
            Value::Place(result.deref())
        } else {
            Value::Rvalue(result)
        })
    }

    /// A default argument is missing, or is an empty node.
    pub(super) fn argument(
        &mut self,
        function: Cursor<'u>,
        index: usize,
        argument: Option<Cursor<'u>>,
    ) -> Result<Expr> {
        let is_default = |a: &Cursor| {
            a.kind() == Kind::UnexposedExpr && a.position().is_none() && a.children().is_empty()
        };
        let default = || function.arguments().get(index)?.initializer();
        let argument = argument.filter(|argument| !is_default(argument)).or_else(default);
        let (Some(argument), Some(&ty)) = (argument, function.ty().parameters().get(index)) else {
            return Err(Diagnostic::error(format!(
                "cannot pass argument {} of `{}`",
                index + 1,
                function.name()
            ))
            .into());
        };
        self.passed(ty, argument)
    }

    /// What is passed for a parameter of type `ty`.
    pub(super) fn passed(&mut self, ty: libclang::Type<'u>, argument: Cursor<'u>) -> Result<Expr> {
        if self.is_pinned(ty)? {
            let object = self.value(argument)?;
            return self.address_of(object);
        }
        self.initial_value(ty, argument)
    }

    /// Calls a function with lowered arguments. A call with effects becomes a statement.
    pub(super) fn invoke(&mut self, function: Cursor<'u>, arguments: Vec<Expr>) -> Result<Expr> {
        if let Some(reason) = function.annotations("refuse:").pop() {
            let (message, hint) = reason.split_once('|').unwrap_or((&reason, ""));
            return Err(Diagnostic {
                hint: (!hint.is_empty()).then(|| hint.into()),
                ..Diagnostic::error(message)
            }
            .into());
        }
        if !function.annotations("exit").is_empty() {
            self.emit(Stmt::Exit);
            return Ok(Expr::nothing());
        }
        let (call, is_pure) = match binding(function).filter(|_| function.definition().is_none()) {
            Some(builtin) => {
                let is_pure = builtin.kind.is_pure();
                (self.builtin_call(function, builtin, arguments)?, is_pure)
            }
            None => {
                let id = self.function(function)?;
                (self.module.call(id, arguments), self.effects[id.index()].is_pure())
            }
        };
        if call.ty == Type::Void {
            self.body.block.extend((!is_pure).then_some(Stmt::Call(None, call)));
            return Ok(Expr::nothing());
        }
        if is_pure {
            return Ok(call);
        }
        let (id, result) = self.temporary("result", call.ty.clone());
        self.emit(Stmt::Call(Some(id), call));
        Ok(result)
    }

    /// Drops the local that holds a discarded result, if the last statement declares it.
    pub(super) fn forget_result(&mut self, mark: usize, value: &Value) {
        let (Value::Rvalue(value) | Value::Place(value)) = value else { return };
        if let Some(Stmt::Call(result, _)) = self.body.block[mark..].last_mut()
            && value.any(|expr| expr.as_local() == *result)
        {
            *result = None;
        }
    }
}

/// These evaluate their right operand first.
fn is_assignment_operator(name: &str) -> bool {
    name.strip_prefix("operator")
        .is_some_and(|op| op.ends_with('=') && !matches!(op, "==" | "!=" | "<=" | ">="))
}

pub fn called_from(mut error: Box<Diagnostic>, call: Cursor) -> Box<Diagnostic> {
    const MAX_NOTES: usize = 3;
    match call.location() {
        Some(location) if error.location.is_none() => error.location = Some(location),
        Some(location) if error.notes.len() < MAX_NOTES => {
            error.notes.push(("called from here".into(), location))
        }
        _ => {}
    }
    error
}
