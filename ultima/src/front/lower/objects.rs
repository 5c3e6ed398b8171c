//! Constructors, copies and destructors, with the memberwise work that libclang does not show.

use libclang::{Cursor, Kind};

use super::calls::called_from;
use super::classes::Part;
use super::{CppType, Lowerer, Question, Result, Syntax, Value};
use crate::front::probes::spell;
use crate::front::syntax::same_type;
use crate::ir::{BinaryOp, Expr, Stmt, Type};

impl<'u> Lowerer<'u> {
    /// Lowers a call of a constructor. Like an initialiser, it returns the value or builds in place.
    pub(super) fn construct(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        call: Cursor<'u>,
    ) -> Result<Option<Expr>> {
        let constructor =
            call.referenced().ok_or_else(|| call.refuse("this constructor is not known"))?;
        let arguments = call.arguments();
        if constructor.definition().unwrap_or(constructor).is_defaulted() {
            return match arguments[..] {
                [source] if !self.special(ty)?.copies => self.rvalue(source).map(Some),
                [source] => {
                    let source = self.value(source)?;
                    self.copy_parts(place, ty, source, constructor.is_move_constructor())
                }
                _ if !self.special(ty)?.constructs => Ok(Some(Expr::zero(place.ty.clone()))),
                _ => {
                    self.assign(place.clone(), Expr::zero(place.ty.clone()));
                    self.initialize_parts(place, ty, &[], None).map(|()| None)
                }
            };
        }
        let mut lowered = self
            .in_order(arguments.into_iter().enumerate(), |this, (index, argument)| {
                this.argument(constructor, index, Some(argument))
            })?;
        lowered.insert(0, self.address(place.clone()).cast(self.this_type(constructor)?));
        self.invoke(constructor, lowered).map_err(|error| called_from(error, call))?;
        Ok(None)
    }

    /// `new (address) T(...)`.
    pub(super) fn placement_new(&mut self, expression: Cursor<'u>) -> Result<Value> {
        let (operands, ty) = (expression.operands(), expression.ty().pointee());
        let is_array = expression.position().and_then(|at| at.spelled()).is_none_or(|start| {
            let tokens = start.tokens(512);
            let after_address = tokens.iter().skip_while(|token| *token != ")").skip(1);
            after_address
                .take_while(|token| !matches!(token.as_str(), "(" | "{" | ";"))
                .any(|token| token == "[")
        });
        if is_array || operands.len() > 2 {
            return Err(expression.refuse("this form of `new` is not supported"));
        }
        let address = self.rvalue(operands[0])?.cast(self.ty(expression.ty())?);
        let address = self.spill(address);
        if let Some(initializer) = operands.get(1) {
            self.initialize_in_place(&address.clone().deref(), ty, *initializer)?;
        }
        Ok(Value::Rvalue(address))
    }

    /// `T object;`
    pub(super) fn default_initialize(&mut self, place: Expr, ty: CppType<'u>) -> Result<()> {
        if !self.special(ty)?.constructs {
            return Ok(());
        }
        let class = self.class(ty.innermost())?;
        self.each_element(place, false, &mut |this, place| {
            if !class.own.constructs {
                return this.initialize_parts(&place, class.ty, &[], None);
            }
            if let Some(constructor) = class.default_constructor {
                let address = this.address(place).cast(this.this_type(constructor)?);
                return this.invoke(constructor, vec![address]).map(drop);
            }
            let value = this.construct_by_probe(&place, class.ty, Vec::new(), "")?;
            value.into_iter().for_each(|value| this.assign(place.clone(), value));
            Ok(())
        })
    }

    /// What a constructor does before its body.
    pub(super) fn constructor_initializers(&mut self, constructor: Cursor<'u>) -> Result<()> {
        let (object, ty) = self.this(constructor)?;
        // A field's initialiser follows a reference to it. That of a base is known by its type.
        let mut written = Vec::new();
        let mut field = None;
        for child in constructor.children() {
            if child.kind() == Kind::MemberRef {
                field = child.referenced();
            } else if child.is_expression() && (field.is_some() || child.ty().is_record()) {
                written.push((field.take(), child));
            }
        }
        if let Some((_, target)) =
            written.iter().find(|(field, call)| field.is_none() && same_type(call.ty(), ty))
        {
            return self.full_statement(|this| this.initialize_in_place(&object, ty, *target));
        }
        let class = self.class(ty)?;
        let inherited_from = |part: &&Part| {
            let name = part.ty.declaration().map(Cursor::name);
            part.field.is_none()
                && name == Some(constructor.name())
                && name != Some(class.declaration.name())
        };
        let Some(base) = class.parts.iter().find(inherited_from) else {
            return self.initialize_parts(&object, ty, &written, None);
        };

        // An inherited constructor bears the name of its base, and passes its parameters on.
        let parameters = constructor.arguments().into_iter().zip(constructor.ty().parameters());
        let arguments = parameters.map(|(parameter, ty)| {
            (
                self.body.variables[&parameter].clone(),
                ty.without_reference(),
                ty.kind() != libclang::TypeKind::LValueReference,
            )
        });
        let arguments = arguments.collect();
        let place = self.part_place(&object, base)?;
        self.construct_by_probe(&place, base.ty, arguments, "($)")?;
        self.initialize_parts(&object, ty, &[], Some(base.ty))
    }

    /// Initialises each part as `written` says, or else by default. The base `done` is skipped.
    fn initialize_parts(
        &mut self,
        object: &Expr,
        ty: CppType<'u>,
        written: &[(Option<Cursor<'u>>, Cursor<'u>)],
        done: Option<CppType<'u>>,
    ) -> Result<()> {
        let class = self.class(ty)?;
        let written_for = |part: &Part<'u>| {
            let is_for = |(field, value): &&(_, Cursor)| {
                *field == part.field && (part.field.is_some() || same_type(value.ty(), part.ty))
            };
            written.iter().rfind(is_for).map(|(_, value)| *value)
        };
        let has_active_member =
            class.is_union && class.parts.iter().any(|part| written_for(part).is_some());
        for part in class.parts.iter().filter(|part| {
            part.field.is_some() || !done.is_some_and(|done| same_type(done, part.ty))
        }) {
            let default = part.default_initializer().filter(|_| !has_active_member);
            let is_anonymous = part.field.is_some() && part.is_transparent();
            let initializer = written_for(part).or(default);
            if initializer.is_none()
                && !is_anonymous
                && (class.is_union || !self.special(part.ty)?.constructs)
            {
                continue;
            }
            let target = self.part(Value::Place(object.clone()), part)?;
            let place = target.storage().clone();
            let Some(initializer) = initializer else {
                if is_anonymous {
                    self.initialize_parts(&place, part.ty, written, None)?
                } else {
                    self.default_initialize(place, part.ty)?
                };
                continue;
            };
            self.full_statement(|this| {
                let lower = |this: &mut Self| this.initialize(&place, part.ty, initializer);
                let is_own = written_for(part).is_some() || class.declaration.is_anonymous_member();
                let value = if is_own { lower(this)? } else { this.with_this(object, ty, lower)? };
                value.map_or(Ok(()), |value| this.store(target, value))
            })?;
        }
        Ok(())
    }

    /// Initialises an object of any type from another of the same type.
    pub(super) fn copy(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        source: Value,
        moves: bool,
    ) -> Result<Option<Expr>> {
        if !self.special(ty)?.copies {
            return Ok(match source {
                Value::Place(value) | Value::Rvalue(value) if place.ty.is_array() => {
                    self.settle_array(place, value)
                }
                other => Some(self.load(other)?),
            });
        }
        if let Type::Array(_, length) = place.ty {
            let source = self.materialize(source)?;
            let counter = self.body.function.add_local("i", Type::I32);
            let index = self.body.function.local(counter);
            let (element, source) = (place.clone().index(index.clone()), source.index(index));
            let (body, _) =
                self.nested(|this| this.copy(&element, ty.element(), Value::Place(source), moves))?;
            self.emit(Stmt::count(counter, 0, length, body));
            return Ok(None);
        }
        if !self.class(ty)?.own.copies {
            return self.copy_parts(place, ty, source, moves);
        }
        self.construct_by_probe(place, ty, vec![(source, ty, moves)], "($)")
    }

    fn copy_parts(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        source: Value,
        moves: bool,
    ) -> Result<Option<Expr>> {
        let source = self.materialize(source)?;
        for part in &self.class(ty)?.parts {
            let (target, from) = (
                self.part(Value::Place(place.clone()), part)?,
                self.part(Value::Place(source.clone()), part)?,
            );
            let inner = target.storage();
            let value = if part.bits.is_some() {
                Some(self.load(from)?)
            } else {
                self.copy(inner, part.ty, from, moves)?
            };
            value.map_or(Ok(()), |value| self.store(target, value))?;
        }
        Ok(None)
    }

    /// An assignment that copies bytes. The target may be a base, with a field of the derived
    /// class in its padding.
    pub(super) fn assign_object(
        &mut self,
        target: Value,
        value: Expr,
        ty: CppType<'u>,
    ) -> Result<Value> {
        let class = self.class(ty)?;
        if self.data_size(ty)? == class.size || class.is_union {
            return self.assignment(target, value, true);
        }
        let (source, address) = (self.spill(value), self.address_of(target)?);
        let target = Value::Place(self.spill(address).deref());
        for part in &class.parts {
            let (to, from) =
                (self.part(target.clone(), part)?, self.part(Value::Place(source.clone()), part)?);
            match from {
                Value::Place(base) if part.field.is_none() => {
                    _ = self.assign_object(to, base, part.ty)?
                }
                Value::Place(field) => self.store(to, field)?,
                bits => self.load(bits).and_then(|bits| self.store(to, bits))?,
            }
        }
        Ok(target)
    }

    /// Runs the body of an object's destructor, and then destroys its parts.
    pub(super) fn destroy(&mut self, place: Expr, ty: CppType<'u>) -> Result<()> {
        if !self.special(ty)?.destroys {
            return Ok(());
        }
        let class = self.class(ty.innermost())?;
        let mut destructor = class.destructor;
        if class.own.destroys && destructor.is_none() {
            let question = Question::on_device(
                &[class.ty],
                &format!("using __1 = {}; __0.~__1();", spell(class.ty)),
            );
            let answer =
                self.probes.ask(question, &format!("the destructor of `{}`", ty.name()))?;
            destructor = answer.statements.last().and_then(|call| call.referenced());
        }
        self.each_element(place, true, &mut |this, place| {
            if let Some(destructor) = destructor {
                let address = this.address(place.clone()).cast(this.this_type(destructor)?);
                this.invoke(destructor, vec![address])?;
            }
            for part in
                class.parts.iter().rev().filter(|part| !class.is_union && part.bits.is_none())
            {
                let inner = this.part_place(&place, part)?;
                this.destroy(inner, part.ty)?;
            }
            Ok(())
        })
    }

    /// Runs `lower` on each innermost element of an array, or once on anything else.
    pub(super) fn each_element(
        &mut self,
        place: Expr,
        backwards: bool,
        lower: &mut dyn FnMut(&mut Self, Expr) -> Result<()>,
    ) -> Result<()> {
        let Type::Array(_, length) = place.ty else { return lower(self, place) };
        let counter = self.body.function.add_local("i", Type::I32);
        let mut index = self.body.function.local(counter);
        if backwards {
            index = Expr::int(i128::from(length) - 1).binary(BinaryOp::Sub, index);
        }
        let (body, ()) =
            self.nested(|this| this.each_element(place.index(index), backwards, lower))?;
        self.body.block.extend((!body.is_empty()).then(|| Stmt::count(counter, 0, length, body)));
        Ok(())
    }
}
