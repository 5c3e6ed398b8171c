//! Reaching the bases and the fields of an object.

use libclang::Type;

use super::classes::Part;
use super::{Lowerer, Result, Value};
use crate::Diagnostic;
use crate::front::syntax::same_type;
use crate::ir::{self, Expr};

impl<'u> Lowerer<'u> {
    /// A part of an object. A reference field gives its pointer.
    pub(super) fn part(&mut self, object: Value, part: &Part<'u>) -> Result<Value> {
        let Some(slot) = part.slot else {
            let ty = self.ty(part.ty)?;
            let object = self.materialize(object)?;
            return Ok(Value::Place(self.reinterpret(object, ty)));
        };
        if part.is_tucked {
            let (object, ty) = (self.materialize(object)?, self.ty(part.ty)?);
            let bytes = self.reinterpret(object, ir::Type::U8.array(part.offset + 1));
            return Ok(Value::Place(self.reinterpret(bytes.index(Expr::int(part.offset)), ty)));
        }
        Ok(match (object, part.bits) {
            (Value::Rvalue(object), None) => Value::Rvalue(self.module.field(object, slot)),
            (object, bits) => {
                let object = self.materialize(object)?;
                let field = self.module.field(object, slot);
                match bits {
                    Some((offset, width)) => {
                        Value::Bits { bytes: field, offset, width, ty: self.ty(part.ty)? }
                    }
                    None => Value::Place(field),
                }
            }
        })
    }

    /// A part that is not a bit-field.
    pub(super) fn part_place(&mut self, object: &Expr, part: &Part<'u>) -> Result<Expr> {
        let value = self.part(Value::Place(object.clone()), part)?;
        self.materialize(value)
    }

    /// The bases and anonymous members that lead from one class to another inside it.
    pub(super) fn path(&mut self, from: Type<'u>, to: Type<'u>) -> Result<Option<Vec<Part<'u>>>> {
        if same_type(from, to) {
            return Ok(Some(Vec::new()));
        }
        if !from.is_record() || !to.is_record() || from.size().is_none() {
            return Ok(None);
        }
        let mut found: Option<Vec<Part>> = None;
        for part in self.class(from)?.parts.iter().filter(|part| part.is_transparent()) {
            if let Some(rest) = self.path(part.ty, to)?
                && found.replace([vec![part.clone()], rest].concat()).is_some()
            {
                let message =
                    format!("`{}` has `{}` as a base more than once", from.name(), to.name());
                return Err(Diagnostic::error(message).into());
            }
        }
        Ok(found)
    }

    /// The part of `object` that is of class `to`.
    pub(super) fn upcast(&mut self, object: Value, from: Type<'u>, to: Type<'u>) -> Result<Value> {
        let unrelated =
            || Diagnostic::error(format!("cannot convert `{}` to `{}`", from.name(), to.name()));
        let path = self.path(from, to)?.ok_or_else(unrelated)?;
        path.iter().try_fold(object, |object, part| self.part(object, part))
    }
}
