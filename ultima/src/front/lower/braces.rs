//! Initialisation from a list in braces. Results are as in `initializers.rs`.

use std::collections::VecDeque;

use libclang::{Cursor, Kind};

use super::classes::Part;
use super::{CppType, Lowerer, Result, Syntax, Value};
use crate::ir::{Expr, ExprKind, Type};

/// A part of an aggregate: its place, its value unless it was built there, and the mark after it.
pub type Initialized = (Value, Option<Expr>, usize);

impl<'u> Lowerer<'u> {
    /// libclang shows a list as it is written: with braces left out, and without conversions.
    pub(super) fn list(
        &mut self,
        place: &Expr,
        ty: CppType<'u>,
        list: Cursor<'u>,
    ) -> Result<Option<Expr>> {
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

fn is_string_for(item: Cursor, ty: CppType) -> bool {
    item.stripped().kind() == Kind::StringLiteral
        && ty.is_array()
        && ty.element().size() == Some(1)
        && !ty.element().is_array()
}
