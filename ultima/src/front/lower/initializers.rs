//! Initialisation of an object from an expression. `braces.rs` does it from a list.
//!
//! Each function here either builds the object in its place and returns `None`, or leaves the
//! place alone and returns the value. The second gives the plainer output.

use libclang::{BinaryOperator, Cursor, Kind};

use super::calls::callee;
use super::expressions::string_bytes;
use super::function_pointers::called_type;
use super::moves::is_expiring;
use super::{CppType, Lowerer, Question, Result, Syntax, Value};
use crate::front::probes::spell;
use crate::front::syntax::same_type;
use crate::ir::{Expr, ExprKind, Stmt, Type};

impl<'u> Lowerer<'u> {
    /// Whether an expression creates a class object that needs a place before it can be built.
    pub(super) fn makes_object(&mut self, expression: Cursor<'u>) -> Result<bool> {
        let ty = expression.ty();
        Ok(ty.is_record()
            && match expression.kind() {
                Kind::Lambda | Kind::InitList => true,
                Kind::Call => match callee(expression) {
                    Some((function, _)) => {
                        function.kind() == Kind::Constructor
                            || self.is_pinned(function.ty().result())?
                    }
                    None => called_type(expression)
                        .map_or(Ok(false), |ty| self.is_pinned(ty.result()))?,
                },
                Kind::Conditional => {
                    self.is_pinned(ty)?
                        && self.makes_object(peeled(self.only_operand(expression)?))?
                }
                _ => false,
            })
    }

    pub(super) fn temporary_object(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let (ty, mark) = (expression.ty(), self.mark());
        let lowered = self.ty(ty)?;
        let (id, temporary) = self.temporary("object", lowered);
        let value = self.initialize(&temporary, ty, expression)?;
        let special = self.special(ty)?;
        match value {
            Some(value)
                if !special.copies && !special.destroys && !self.is_used_since(id, mark) =>
            {
                return Ok(Value::Rvalue(value));
            }
            value => self.declare(id, mark, value),
        }
        if special.destroys {
            self.body.temporaries.push((temporary.clone(), ty));
        }
        Ok(Value::Place(temporary))
    }

    /// The value of a parameter or a result of type `ty`, which can be copied bytewise.
    pub(super) fn initial_value(
        &mut self,
        ty: CppType<'u>,
        initializer: Cursor<'u>,
    ) -> Result<Expr> {
        let lowered = self.ty(ty)?;
        let inner = initializer.stripped();
        if inner.kind() == Kind::InitList && !ty.is_record() {
            match inner.operands()[..] {
                [only] if !ty.is_reference() || same_type(only.ty(), ty.pointee()) => {
                    return self.initial_value(ty, only);
                }
                [] if !ty.is_reference() => return Ok(Expr::zero(lowered)),
                _ => {}
            }
        }
        if ty.is_reference() {
            let mut object = self.value(initializer)?;
            // Inside braces, libclang leaves conversions out.
            if ty.pointee().is_record() {
                object = self.upcast(object, initializer.ty(), ty.pointee())?;
            } else if object.ty().as_scalar().is_some() && *object.ty() != lowered.pointer().pointee
            {
                object = Value::Rvalue(self.load(object)?.cast(lowered.pointer().pointee.clone()));
            }
            return Ok(if ty.pointee().is_array() {
                self.refer(object, initializer)?
            } else {
                self.address_of(object)?
            }
            .cast(lowered));
        }
        if initializer.ty().is_record() && !same_type(initializer.ty(), ty) {
            let (id, temporary) = self.temporary("converted", lowered);
            let mark = self.mark();
            let value = self.initialize_by_probe(&temporary, ty, &[initializer], false)?;
            self.declare(id, mark, value);
            return Ok(temporary);
        }
        let value = self.rvalue(initializer)?;
        if ty.is_record() { Ok(value) } else { self.convert(value, initializer.ty(), ty) }
    }

    pub(super) fn initialize_in_place(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        initializer: Cursor<'u>,
    ) -> Result<()> {
        if let Some(value) = self.initialize(place, ty, initializer)? {
            self.assign(place.clone(), value);
        }
        Ok(())
    }

    pub(super) fn initialize(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        initializer: Cursor<'u>,
    ) -> Result<Option<Expr>> {
        if !ty.is_record() && !ty.is_array() {
            return self.initial_value(ty, initializer).map(Some);
        }
        let inner = peeled(initializer);
        match (inner.kind(), &inner.operands()[..]) {
            (Kind::InitList, _) => self.list(place, ty, inner),
            (Kind::StringLiteral, _) if ty.is_array() => {
                let Type::Array(element, length) = &place.ty else {
                    return Err(inner.refuse("an array was expected"));
                };
                let bytes = string_bytes(inner)?.into_iter().take(*length as usize);
                let characters = bytes.map(|byte| Expr::number(byte.into(), (**element).clone()));
                Ok(Some(Expr::new(ExprKind::Aggregate(characters.collect()), place.ty.clone())))
            }
            _ if !same_type(inner.ty(), ty) => self.initialize_by_probe(place, ty, &[inner], false),
            (Kind::Binary, &[left, right]) if inner.binary_operator() == BinaryOperator::Comma => {
                self.discard(left).and_then(|()| self.initialize(place, ty, right))
            }
            (Kind::Call, _)
                if ty.is_array()
                    && callee(inner).is_some_and(|(f, _)| f.kind() == Kind::Constructor) =>
            {
                let element = ty.innermost();
                self.each_element(place.clone(), false, &mut |this, place| {
                    this.construct(&place, element, inner)
                        .map(|value| value.map_or((), |value| this.assign(place, value)))
                })?;
                Ok(None)
            }
            (_, operands) if self.makes_object(inner)? => match (inner.kind(), operands) {
                (Kind::Lambda, _) => self.closure(place, inner),
                (Kind::Conditional, &[condition, accept, reject]) => {
                    let condition = self.rvalue(condition)?;
                    let (accept, ()) =
                        self.branch(|this| this.initialize_in_place(place, ty, accept))?;
                    let (reject, ()) =
                        self.branch(|this| this.initialize_in_place(place, ty, reject))?;
                    self.emit(Stmt::If(condition, accept, reject));
                    Ok(None)
                }
                _ if callee(inner).is_some_and(|(f, _)| f.kind() == Kind::Constructor) => {
                    self.construct(place, ty, inner)
                }
                _ => self.call(inner, Some(place)).map(|_| None),
            },
            (Kind::Conditional, _) if !self.is_pinned(ty)? => self.rvalue(inner).map(Some),
            _ => {
                let moves = is_expiring(initializer) && !initializer.ty().is_const();
                self.value(inner).and_then(|source| self.copy(place, ty, source, moves))
            }
        }
    }

    /// Lets clang choose the constructor or the conversion function that libclang does not show.
    pub(super) fn initialize_by_probe(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        arguments: &[Cursor<'u>],
        is_list: bool,
    ) -> Result<Option<Expr>> {
        let mut values = Vec::new();
        for &argument in arguments {
            if argument.kind() == Kind::InitList {
                return Err(argument.refuse_with(
                    "these nested braces are not supported",
                    "name the type before them",
                ));
            }
            let value = self.value(argument)?;
            let is_rvalue =
                !matches!(value, Value::Place(_)) || self.makes_object(peeled(argument))?;
            let value = match value {
                Value::Place(place) if is_rvalue || place.ty.as_scalar().is_none() => {
                    Value::Place(place)
                }
                Value::Rvalue(literal) if !literal.any(Expr::is_place) => Value::Rvalue(literal),
                other if arguments.len() == 1 => other,
                other => Value::Rvalue(self.load(other).map(|value| self.spill(value))?),
            };
            values.push((value, argument.ty(), is_rvalue || is_expiring(argument)));
        }
        self.construct_by_probe(place, ty, values, if is_list { "= {$}" } else { "= $" })
    }

    /// Initialises by `form`, in which `$` stands for the arguments. Each says if it is an rvalue.
    pub(super) fn construct_by_probe(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        arguments: Vec<(Value, CppType<'u>, bool)>,
        form: &str,
    ) -> Result<Option<Expr>> {
        let types: Vec<_> = arguments.iter().map(|(_, ty, _)| *ty).collect();
        let pass = |(index, (_, ty, is_rvalue)): (usize, &(_, CppType, bool))| match is_rvalue {
            true => format!("static_cast<{}&&>(__{index})", spell(*ty)),
            false => format!("__{index}"),
        };
        let list: Vec<_> = arguments.iter().enumerate().map(pass).collect();
        let declaration =
            format!("{} __object {};", spell(ty), form.replace('$', &list.join(", ")));
        let answer = self.probes.ask(
            Question::on_device(&types, &declaration),
            &format!("how to initialise `{}`", ty.name()),
        )?;
        self.bind(&answer.parameters, arguments.into_iter().map(|(value, ..)| value));
        let Some(&variable) = answer.statements.first() else { return Ok(None) };
        let Some(initializer) = variable.initializer() else { return Ok(None) };
        // For a class with an error in it, clang chooses no constructor, and the answer is the question.
        if !self.body.probed.insert(variable) {
            return Err(variable.refuse(format!("cannot tell how to initialise `{}`", ty.name())));
        }
        let value = self.initialize(place, ty, initializer);
        self.body.probed.remove(&variable);
        value
    }
}

/// Skips what only passes a class object on, such as the cast in `T(x)`.
fn peeled(expression: Cursor) -> Cursor {
    let inner = expression.stripped();
    let is_cast = matches!(
        inner.kind(),
        Kind::FunctionalCast | Kind::CStyleCast | Kind::StaticCast | Kind::CompoundLiteral
    );
    match inner.last_operand().filter(|operand| is_cast && same_type(operand.ty(), inner.ty())) {
        Some(operand) => peeled(operand),
        None => inner,
    }
}
