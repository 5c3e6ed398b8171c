//! C++ types as IR types. A reference is a pointer, and an enum is its integer type.

use libclang::{Cursor, TypeKind};

use super::function_pointers::is_callable;
use super::{Lowerer, Result, Syntax};
use crate::Diagnostic;
use crate::ir::{Field, Id, Qualifiers, Record, Scalar, Spaces, Type};

pub fn qualifiers(ty: libclang::Type) -> Qualifiers {
    let own = Qualifiers { is_const: ty.is_const(), is_volatile: ty.is_volatile() };
    if ty.is_array() { own | qualifiers(ty.element()) } else { own }
}

pub fn pointer_to(pointee: Type, qualifiers: Qualifiers) -> Type {
    pointee.pointer_in(Spaces::NONE, qualifiers)
}

impl<'u> Lowerer<'u> {
    pub(super) fn ty(&mut self, ty: libclang::Type<'u>) -> Result<Type> {
        let unsupported =
            |what: &str| Box::new(Diagnostic::error(format!("{what} are not supported")));
        Ok(Type::Scalar(match ty.kind() {
            _ if is_callable(ty) => Scalar::U64,
            TypeKind::Void => return Ok(Type::Void),
            TypeKind::Bool => Scalar::Bool,
            TypeKind::Char | TypeKind::SChar => Scalar::I8,
            TypeKind::UChar => Scalar::U8,
            TypeKind::Short => Scalar::I16,
            TypeKind::UShort | TypeKind::Char16 => Scalar::U16,
            TypeKind::Int | TypeKind::WChar => Scalar::I32,
            TypeKind::UInt | TypeKind::Char32 => Scalar::U32,
            TypeKind::Long | TypeKind::LongLong => Scalar::I64,
            TypeKind::ULong | TypeKind::ULongLong => Scalar::U64,
            TypeKind::Float => Scalar::F32,
            TypeKind::Double | TypeKind::LongDouble if self.narrows_doubles => Scalar::F32,
            // CUDA computes with `long double` as `double`.
            TypeKind::Double | TypeKind::LongDouble => Scalar::F64,
            TypeKind::Enum => return self.ty(ty.declaration().map_or(ty, Cursor::underlying_type)),
            TypeKind::NullPointer => return Ok(pointer_to(Type::Void, Qualifiers::NONE)),
            TypeKind::Pointer => return self.pointer(ty.pointee()),
            TypeKind::LValueReference | TypeKind::RValueReference => {
                return Ok(pointer_to(self.ty(ty.pointee())?, qualifiers(ty.pointee())));
            }
            TypeKind::Array | TypeKind::IncompleteArray => {
                return Ok(self.stored_type(ty.element())?.array(ty.length().unwrap_or(0)));
            }
            TypeKind::Record => return Ok(Type::Record(self.record(ty)?)),
            TypeKind::MemberPointer => return Err(unsupported("pointers to members")),
            TypeKind::VariableArray => return Err(unsupported("arrays of variable length")),
            TypeKind::Function | TypeKind::Other => {
                return Err(unsupported(&format!("values of type `{}`", ty.name())));
            }
        }))
    }

    pub(super) fn pointer(&mut self, pointee: libclang::Type<'u>) -> Result<Type> {
        let is_opaque = pointee.is_record() && pointee.size().is_none();
        Ok(pointer_to(
            if is_opaque { Type::Void } else { self.stored_type(pointee)? },
            qualifiers(pointee),
        ))
    }

    /// The type of something in memory, whose size must be CUDA's.
    pub(super) fn stored_type(&mut self, ty: libclang::Type<'u>) -> Result<Type> {
        if ty.kind() == TypeKind::LongDouble {
            return Err(Diagnostic::error("`long double` in memory is not supported").into());
        }
        self.require_no_double(ty)?;
        self.ty(ty)
    }

    /// The type of a variable or a cast. Where the user wrote it, `double` must mean double.
    pub(super) fn written_type(&mut self, at: Cursor<'u>, ty: libclang::Type<'u>) -> Result<Type> {
        let checked = if self.narrows_doubles && !at.is_built_in() {
            self.require_no_double(ty.without_reference())
        } else {
            Ok(())
        };
        checked.and_then(|()| self.ty(ty)).map_err(|error| error.at(at.location()).into())
    }

    pub(super) fn require_no_double(&self, ty: libclang::Type) -> Result<()> {
        if self.narrows_doubles && matches!(ty.kind(), TypeKind::Double | TypeKind::LongDouble) {
            self.needs_doubles.set(true);
            return Err(Diagnostic::error("this needs double precision").into());
        }
        Ok(())
    }

    fn record(&mut self, ty: libclang::Type<'u>) -> Result<Id<Record>> {
        let class = self.class(ty)?;
        if let Some(known) = self.records.get(&class.declaration) {
            return known.clone();
        }
        // Registered before its fields, which may point back to it.
        let id = self.module.records.push(Record {
            name: class.name(),
            is_union: class.is_union,
            fields: Vec::new(),
            size: class.size,
            alignment: ty.alignment().unwrap_or(1),
        });
        self.records.insert(class.declaration, Ok(id));
        match self.fields(&class) {
            Ok(fields) => self.module.records[id].fields = fields,
            Err(error) => _ = self.records.insert(class.declaration, Err(error)),
        }
        self.records[&class.declaration].clone()
    }

    /// Makes the padding at the end of a record a field, so that copies keep what is stored there.
    fn keep_padding(&mut self, ty: &Type) {
        let Type::Record(id) = *ty else { return };
        let Some(last) = self.module.records[id].fields.last().cloned() else { return };
        self.keep_padding(&last.ty);
        let offset = last.offset + self.module.size_of(&last.ty);
        let record = &mut self.module.records[id];
        if offset < record.size && !record.is_union {
            let ty = Type::U8.array(record.size - offset);
            record.fields.push(Field {
                name: "tail".into(),
                ty,
                qualifiers: Qualifiers::NONE,
                offset,
            });
        }
    }

    fn fields(&mut self, class: &super::Class<'u>) -> Result<Vec<Field>> {
        let mut fields: Vec<Field> = Vec::new();
        for part in &class.parts {
            let Some(slot) = part.slot else { continue };
            if part.is_tucked {
                self.keep_padding(&fields[slot].ty);
                continue;
            }
            let (name, ty) = match (part.field, part.bits) {
                (_, Some((offset, width))) => {
                    ("bits".into(), Ok(Type::U8.array((offset + width).div_ceil(8))))
                }
                (Some(field), _) if part.is_decayed => {
                    (field.name(), self.pointer(part.ty.element()))
                }
                (Some(field), _) => (field.name(), self.stored_type(part.ty)),
                (None, _) => ("base".into(), self.ty(part.ty)),
            };
            let ty = ty.map_err(|error| error.at(part.field.and_then(Syntax::location)))?;
            let name = if name.is_empty() || name.contains(' ') { "member".into() } else { name };
            // Bit-fields that share a slot each make it longer.
            fields.truncate(slot);
            let end = fields.last().map_or(0, |last| last.offset + self.module.size_of(&last.ty));
            if !class.is_union && part.offset < end {
                return Err(class.declaration.refuse("fields that overlap are not supported"));
            }
            fields.push(Field {
                name,
                ty,
                qualifiers: qualifiers(part.ty).mutable(),
                offset: part.offset,
            });
        }
        Ok(fields)
    }
}
