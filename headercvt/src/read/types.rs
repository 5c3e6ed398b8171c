//! Converts types, defining each named one when it is first met.

use libclang::{Cursor, Kind, SpelledType, TypeKind};

use super::{Reader, Refusal};
use crate::model::{Constant, Definition, Layout, Primitive, Set, SetKind, Type, Value};
use crate::names::{mentions, unused};

pub fn primitive(ty: libclang::Type) -> Option<&'static Primitive> {
    Primitive::named(ty.name().trim_start_matches("const ").trim_start_matches("volatile "))
}

impl<'u> Reader<'u> {
    /// `hint` names a struct, union or enum that has no name.
    pub(super) fn ty(&mut self, ty: SpelledType<'u>, hint: &str) -> Result<Type, Refusal> {
        if let Some(declaration) = ty.typedef().or(ty.canonical().declaration()) {
            return self.declared_type(declaration, hint);
        }
        Ok(match ty.canonical().kind() {
            TypeKind::Void => Type::Void,
            TypeKind::Pointer => self.pointer_to(ty.inner(), hint)?,
            TypeKind::Array | TypeKind::IncompleteArray => {
                Type::Array(self.ty(ty.inner(), hint)?.into(), ty.canonical().length().unwrap_or(0))
            }
            _ if ty.is_function() => {
                let (parameters, result) = self.signature(ty)?;
                Type::Callback { parameters, result: result.into() }
            }
            _ => match primitive(ty.canonical()) {
                Some(primitive) => Type::Primitive(primitive),
                None => return Err(format!("'{}' has no counterpart", ty.canonical().name())),
            },
        })
    }

    fn pointer_to(&mut self, target: SpelledType<'u>, hint: &str) -> Result<Type, Refusal> {
        let (to, is_const) = (self.ty(target, hint)?, target.canonical().is_const());
        Ok(if target.is_function() { to } else { Type::Pointer { to: to.into(), is_const } })
    }

    /// A function type's parameters and result.
    pub(super) fn signature(&mut self, ty: SpelledType<'u>) -> Result<(Vec<Type>, Type), Refusal> {
        if ty.is_variadic() {
            return Err("it takes a varying number of arguments".into());
        }
        let mut pass = |ty: SpelledType<'u>| {
            // This also refuses a typedef of `va_list`.
            let converted = self.ty(ty, "anonymous")?;
            if ty.canonical().is_array() {
                let is_const = ty.canonical().is_const();
                return Ok(Type::Pointer {
                    to: self.ty(ty.inner(), "anonymous")?.into(),
                    is_const,
                });
            }
            let is_incomplete =
                matches!(self.header.meaning(&converted), Some(Definition::Incomplete));
            if (is_incomplete && ty.canonical().size().is_none())
                || self.header.holds(&converted, &|record| record.layout == Layout::Opaque)
            {
                return Err(format!("it passes the opaque '{}' by value", ty.canonical().name()));
            }
            Ok(converted)
        };
        let parameters = ty.parameters().into_iter().map(&mut pass).collect::<Result<_, _>>()?;
        Ok((parameters, pass(ty.result())?))
    }

    pub(super) fn declared_type(
        &mut self,
        cursor: Cursor<'u>,
        hint: &str,
    ) -> Result<Type, Refusal> {
        let key = cursor.canonical();
        if let Some(known) = self.converted.get(&key) {
            return known.clone();
        }
        let cursor = cursor.definition().unwrap_or(cursor);
        let outcome = match cursor.kind() {
            Kind::Typedef => self.typedef(cursor),
            Kind::Enum => self.enumeration(cursor),
            _ => {
                // It is named before its fields are read, since they may point back to it.
                let name = self.tag(cursor).unwrap_or_else(|| self.fresh(hint));
                let index = self.header.types.len();
                let ty = self.define(name.clone(), Definition::Incomplete);
                self.converted.insert(key, Ok(ty.clone()));
                if let Some(record) = self.record(cursor, &name) {
                    self.header.types[index] = Definition::Record(record);
                }
                Ok(ty)
            }
        };
        self.converted.insert(key, outcome.clone());
        outcome
    }

    fn define(&mut self, name: String, definition: Definition) -> Type {
        // A typedef is met again while it is read, if its struct points back to it.
        self.header.types.entry(name.clone()).or_insert(definition);
        Type::Named(name)
    }

    fn fresh(&self, name: &str) -> String {
        let is_defined = |name: &str| self.header.definition(name).is_some();
        unused(name.into(), |name| self.identifiers.contains(name) || is_defined(name))
    }

    /// The name of a struct, union or enum: its typedef's if it has one.
    fn tag(&self, cursor: Cursor<'u>) -> Option<String> {
        let own = || (!cursor.is_unnamed()).then(|| self.fresh(&cursor.name()));
        self.typedefs.get(&cursor.canonical()).cloned().or_else(own)
    }

    fn typedef(&mut self, cursor: Cursor<'u>) -> Result<Type, Refusal> {
        let (name, target) = (cursor.name(), cursor.typedef_target());
        if name == "__builtin_va_list" {
            return Err("'va_list' has no counterpart".into());
        }
        // An old header's own `bool` is an int.
        if let Some(primitive) = Primitive::named(&name).filter(|_| name.ends_with("_t")) {
            return Ok(Type::Primitive(primitive));
        }
        let canonical = target.canonical();
        if target.typedef().is_none() && canonical.kind() == TypeKind::Pointer {
            let pointee = canonical.pointee();
            let is_hidden = pointee.kind() == TypeKind::Void
                || (pointee.is_record() && pointee.size().is_none());
            if is_hidden && target.inner().typedef().is_none() {
                return Ok(self.define(name, Definition::Handle));
            }
        }
        let target = self.ty(target, &format!("{name}_target"))?;
        Ok(self.define(name, Definition::Alias(target)))
    }

    fn enumeration(&mut self, cursor: Cursor<'u>) -> Result<Type, Refusal> {
        let base = primitive(cursor.underlying_type()).filter(|base| base.is_integer());
        let base = base.ok_or("its values are not of a plain integer type")?;
        let enumerators = cursor.children().into_iter().filter(|c| c.kind() == Kind::Enumerator);
        let members: Vec<_> =
            enumerators.map(|c| (c.name(), c.enumerator_value(base.is_unsigned()))).collect();
        let Some(name) = self.tag(cursor) else {
            let constant = |(name, value)| Constant { name, value: Value::Integer(value, base) };
            self.header.constants.extend(members.into_iter().map(constant));
            return Ok(Type::Primitive(base));
        };
        let is_flags = mentions(&name, &["flag", "bit", "mask"]) && base.is_unsigned();
        let kind = if is_flags { SetKind::Flags } else { SetKind::Enumeration };
        Ok(self.define(name, Definition::Set(Set { kind, base, members })))
    }
}
