//! Conversions. libclang does not say which kind a cast is, so the two types must tell.

use libclang::{Cursor, Kind, TypeKind};

use super::classes::Part;
use super::types::{pointer_to, qualifiers};
use super::{Lowerer, Result, Syntax, Value};
use crate::front::syntax::same_type;
use crate::ir::{BinaryOp, Expr, ExprKind, Qualifiers, Type};

impl<'u> Lowerer<'u> {
    pub(super) fn implicit_cast(&mut self, cast: Cursor<'u>, operand: Cursor<'u>) -> Result<Value> {
        let (from, to) = (operand.ty(), cast.ty());
        match () {
            () if same_type(from, to) => self.value(operand),
            () if to.is_record() && from.is_array() => self.initializer_list(cast, operand),
            () if to.is_record() => {
                self.value(operand).and_then(|object| self.upcast(object, from, to))
            }
            () => self
                .rvalue(operand)
                .and_then(|value| self.convert(value, from, to))
                .map(Value::Rvalue),
        }
    }

    /// A `std::initializer_list`, which is a pointer and a length.
    fn initializer_list(&mut self, list: Cursor<'u>, array: Cursor<'u>) -> Result<Value> {
        let ty = self.ty(list.ty())?;
        let types: Vec<_> =
            self.module.record(&ty).fields.iter().map(|field| field.ty.clone()).collect();
        let [pointer, Type::U64] = &types[..] else {
            return Err(list.refuse("this conversion is not supported"));
        };
        let length = Expr::number(array.ty().length().unwrap_or(0).into(), Type::U64);
        let fields = vec![self.rvalue(array)?.cast(pointer.clone()), length];
        Ok(Value::Rvalue(Expr::new(ExprKind::Aggregate(fields), ty)))
    }

    pub(super) fn explicit_cast(&mut self, cast: Cursor<'u>) -> Result<Value> {
        let operand = self.only_operand(cast)?;
        let (from, to) = (operand.ty(), cast.ty());
        let keeps_bits = cast.kind() == Kind::ReinterpretCast;
        if to.kind() == TypeKind::Void {
            return self.discard(operand).map(|()| Value::Rvalue(Expr::nothing()));
        }
        let ty = self.written_type(cast, to)?;
        // The type of a cast to a reference is shown without the `&`. Any other cast loads its
        // operand first, which is an unexposed node, and gives no qualified scalar.
        let is_object = to.is_record() || to.is_array() || qualifiers(to) != Qualifiers::NONE;
        let value = if is_object || operand.kind() != Kind::UnexposedExpr {
            self.value(operand)?
        } else {
            Value::Rvalue(self.rvalue(operand)?)
        };
        match value {
            Value::Rvalue(_) if to.is_record() && same_type(from, to) => Ok(value),
            Value::Place(_) if operand.kind() == Kind::InitList => {
                self.load(value).map(Value::Rvalue)
            }
            _ if matches!(value, Value::Place(_)) || to.is_record() => {
                let place = self.materialize(value)?;
                let target = pointer_to(ty, qualifiers(to));
                if place.ty == target.pointer().pointee
                    && self.module.pointer_to(&self.body.function, &place).qualifiers
                        == qualifiers(to)
                {
                    return Ok(Value::Place(place));
                }
                let address = self.address(place);
                let related =
                    if keeps_bits { None } else { self.between_classes(&address, from, to)? };
                Ok(Value::Place(related.unwrap_or(address).cast(target).deref()))
            }
            _ => {
                let value = self.load(value)?;
                Ok(Value::Rvalue(if keeps_bits {
                    value.cast(ty)
                } else {
                    self.convert(value, from, to)?
                }))
            }
        }
    }

    /// The same memory as an object of another type.
    pub(super) fn reinterpret(&mut self, place: Expr, ty: Type) -> Expr {
        let address = self.address(place);
        let target = address.ty.retarget(ty);
        address.cast(target).deref()
    }

    /// A pointer to the object that `expression` gave.
    pub(super) fn refer(&mut self, object: Value, expression: Cursor<'u>) -> Result<Expr> {
        match object {
            Value::Rvalue(first) if expression.ty().is_array() && first.ty.is_pointer() => {
                let array = first.ty.retarget(self.ty(expression.ty())?);
                Ok(first.cast(array))
            }
            other => self.address_of(other),
        }
    }

    /// Converts a scalar or a pointer.
    pub(super) fn convert(
        &mut self,
        value: Expr,
        from: libclang::Type<'u>,
        to: libclang::Type<'u>,
    ) -> Result<Expr> {
        // libclang shows the type of an array parameter as it was written, not as a pointer.
        let pointee =
            |ty: libclang::Type<'u>| if ty.is_array() { ty.element() } else { ty.pointee() };
        let ty = if to.is_array() {
            pointer_to(self.stored_type(to.element())?, qualifiers(to))
        } else {
            self.ty(to)?
        };
        if matches!(value.ty, Type::Record(_) | Type::Void)
            || matches!(ty, Type::Record(_) | Type::Void)
        {
            return Err(crate::Diagnostic::error(format!(
                "cannot convert `{}` to `{}`",
                from.name(),
                to.name()
            ))
            .into());
        }
        let is_between_pointers = value.ty.is_pointer() && ty.is_pointer();
        let related = if is_between_pointers {
            self.between_classes(&value, pointee(from), pointee(to))?
        } else {
            None
        };
        Ok(related.unwrap_or(value).cast(ty))
    }

    /// Moves a pointer from a class to its base or back, if the two are so related.
    fn between_classes(
        &mut self,
        pointer: &Expr,
        from: libclang::Type<'u>,
        to: libclang::Type<'u>,
    ) -> Result<Option<Expr>> {
        if !from.is_record() || !to.is_record() || same_type(from, to) {
            return Ok(None);
        }
        let offset = |path: Vec<Part>| path.iter().map(|part| part.offset).sum::<u64>();
        let (moved, offset) = if let Some(path) = self.path(from, to)? {
            let base = self.upcast(Value::Place(pointer.clone().deref()), from, to)?;
            (self.address_of(base)?, offset(path))
        } else if let Some(offset) = self.path(to, from)?.map(offset).filter(|offset| *offset != 0)
        {
            let bytes = pointer.clone().cast(pointer.ty.retarget(Type::U8));
            (bytes.binary(BinaryOp::Sub, Expr::int(offset)), offset)
        } else {
            return Ok(None);
        };
        let may_be_null = offset != 0 && !matches!(pointer.kind, ExprKind::Address(_));
        let null = Expr::zero(moved.ty.clone());
        Ok(Some(if may_be_null {
            pointer.clone().cast(Type::BOOL).select(moved, null)
        } else {
            moved
        }))
    }
}
