//! Initialisation of an object from an expression or from braces.
//!
//! Each function here either builds the object in its place and returns `None`, or leaves the
//! place alone and returns the value. The second gives the plainer output.

use std::collections::VecDeque;

use libclang::{BinaryOperator, Cursor, Kind};

use super::calls::callee;
use super::classes::Part;
use super::expressions::string_bytes;
use super::function_pointers::called_type;
use super::moves::is_expiring;
use super::{Lowerer, Question, Result, Syntax, Value};
use crate::front::probes::spell;
use crate::front::syntax::same_type;
use crate::ir::{Expr, ExprKind, Stmt, Type};

type CppType<'u> = libclang::Type<'u>;

/// A part of an aggregate: its place, its value unless it was built there, and the mark after it.
pub type Initialized = (Value, Option<Expr>, usize);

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

    /// libclang shows a list as it is written: with braces left out, and without conversions.
    fn list(&mut self, place: &Expr, ty: CppType<'u>, list: Cursor<'u>) -> Result<Option<Expr>> {
        let mut items = VecDeque::from(list.operands());
        if let [only] = *items.make_contiguous()
            && only.kind() != Kind::InitList
            && (is_string_for(only, ty)
                || ty.is_record() && only.ty().is_record() && self.path(only.ty(), ty)?.is_some())
        {
            return self.initialize(place, ty, only);
        }
        if ty.is_record() && !self.class(ty)?.is_aggregate {
            return self.initialize_by_probe(place, ty, items.make_contiguous(), true);
        }
        let value = self.aggregate(place, ty, &mut items)?;
        items
            .front()
            .map_or(Ok(value), |extra| Err(extra.refuse("cannot tell what this initialises")))
    }

    /// Initialises an array or an aggregate class from the front of `items`.
    fn aggregate(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        items: &mut VecDeque<Cursor<'u>>,
    ) -> Result<Option<Expr>> {
        let mut parts = Vec::new();
        if let Type::Array(_, length) = place.ty {
            let constructs = self.special(ty)?.constructs;
            while (parts.len() as u64) < length && (constructs || !items.is_empty()) {
                let element = place.clone().index(Expr::int(parts.len() as u64));
                let value = self.element(&element, ty.element(), items)?;
                parts.push((Value::Place(element), value, self.mark()));
            }
            return self.assemble(place, parts, length as usize);
        }
        let class = self.class(ty)?;
        let designated = |item: &Cursor<'u>| match item.children()[..] {
            [field, value]
                if item.kind() == Kind::UnexposedExpr && field.kind() == Kind::MemberRef =>
            {
                Some((field.name(), value))
            }
            _ => None,
        };
        let is_named =
            |part: &Part, name: &str| part.field.is_some_and(|field| field.name() == name);
        let mut chosen: Vec<_> = class.parts.iter().collect();
        if class.is_union {
            let named = items
                .front()
                .and_then(designated)
                .and_then(|(name, _)| chosen.iter().find(|p| is_named(p, &name)));
            let with_default =
                chosen.iter().find(|part| items.is_empty() && part.default_initializer().is_some());
            chosen = named.or(with_default).or(chosen.first()).copied().into_iter().collect();
        }
        for part in chosen {
            let target = match part.slot {
                Some(_) => self.part(Value::Place(place.clone()), part)?,
                None if items.is_empty() && !self.special(part.ty)?.constructs => continue,
                None => Value::Place(self.part_place(place, part)?),
            };
            let inner = target.storage();
            let value = match items.front().map(designated) {
                Some(None) => self.element(inner, part.ty, items)?,
                Some(Some((name, value))) if is_named(part, &name) => {
                    items.pop_front();
                    self.initialize(inner, part.ty, value)?
                }
                _ => match part.default_initializer() {
                    Some(default) => {
                        // It may use the parts before it.
                        if default
                            .find(&|node| matches!(node.kind(), Kind::Member | Kind::This))
                            .is_some()
                        {
                            parts = self.store_parts(parts)?;
                        }
                        self.with_this(place, ty, |this| this.initialize(inner, part.ty, default))?
                    }
                    None => self.element(inner, part.ty, &mut VecDeque::new())?,
                },
            };
            if part.slot.is_some() {
                parts.push((target, value, self.mark()));
            }
        }
        self.assemble(place, parts, 0)
    }

    fn element(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        items: &mut VecDeque<Cursor<'u>>,
    ) -> Result<Option<Expr>> {
        let is_aggregate = ty.is_array() || ty.is_record() && self.class(ty)?.is_aggregate;
        let Some(&item) = items.front() else {
            return match () {
                () if !self.special(ty)?.constructs => Ok(Some(Expr::zero(self.ty(ty)?))),
                () if is_aggregate => self.aggregate(place, ty, items),
                () => self.construct_by_probe(place, ty, Vec::new(), "= {}"),
            };
        };
        let is_whole = item.kind() == Kind::InitList
            || is_string_for(item, ty)
            || ty.is_record() && item.ty().is_record() && self.path(item.ty(), ty)?.is_some();
        if is_aggregate && !is_whole {
            return self.aggregate(place, ty, items);
        }
        items.pop_front();
        self.initialize(place, ty, item)
    }

    /// Joins the values of an object's parts, or stores them if some were built in place.
    /// `length` is that of an array, whose remaining elements are zero.
    pub(super) fn assemble(
        &mut self,
        place: &Expr,
        parts: Vec<Initialized>,
        length: usize,
    ) -> Result<Option<Expr>> {
        let is_in_order = |(index, (target, value, _)): (usize, &Initialized)| match target {
            Value::Place(Expr { kind: ExprKind::Field(_, slot), .. }) => {
                value.is_some() && *slot == index
            }
            Value::Place(Expr { kind: ExprKind::Index(..), .. }) => value.is_some(),
            _ => false,
        };
        if !parts.iter().enumerate().all(is_in_order) {
            let listed = self.store_parts(parts)?.len();
            for index in listed..length {
                let element = place.clone().index(Expr::int(index as u64));
                self.assign(element.clone(), Expr::zero(element.ty));
            }
            return Ok(None);
        }
        let mut values: Vec<_> = parts
            .into_iter()
            .rev()
            .filter_map(|(_, value, mark)| Some(self.as_of(mark, value?)))
            .collect();
        values.reverse();
        let is_zero = values.iter().all(|value| {
            *value == Expr::zero(value.ty.clone())
                && !matches!(value.kind, ExprKind::Float(zero) if zero.is_sign_negative())
        });
        Ok(Some(Expr::new(
            if is_zero { ExprKind::Zero } else { ExprKind::Aggregate(values) },
            place.ty.clone(),
        )))
    }

    /// Stores each value at its mark.
    fn store_parts(&mut self, mut parts: Vec<Initialized>) -> Result<Vec<Initialized>> {
        for (target, value, mark) in parts.iter_mut().rev() {
            if let Some(value) = value.take() {
                let (store, ()) = self.nested(|this| this.store(target.clone(), value))?;
                self.body.block.splice(*mark..*mark, store);
            }
        }
        Ok(parts)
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

fn is_string_for(item: Cursor, ty: CppType) -> bool {
    item.stripped().kind() == Kind::StringLiteral
        && ty.is_array()
        && ty.element().size() == Some(1)
        && !ty.element().is_array()
}
