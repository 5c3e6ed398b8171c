//! Variables with static storage: constants, and those in the device's or in shared memory.

use std::collections::HashSet;

use libclang::{Constant, Cursor, Kind};

use super::types::{pointer_to, qualifiers};
use super::variables::alignment;
use super::{Lowerer, Result, Syntax, Value};
use crate::ir::{
    self, Expr, ExprKind, Function, Global, Id, Qualifiers, Record, Stmt, Storage, Type,
};

/// A device may have only 64 KB for all of a program's constants, so a larger one gets a buffer.
const MAX_LITERAL_BYTES: u64 = 32 << 10;

impl<'u> Lowerer<'u> {
    pub fn global(&mut self, declaration: Cursor<'u>) -> Result<Value> {
        // `extern __shared__` arrays of one name may differ in type, so each is its own.
        let variable = if is_dynamic_shared(declaration) {
            declaration
        } else {
            declaration.definition().unwrap_or(declaration)
        };
        if let Some(value) = self.globals.get(&variable) {
            return Ok(value.clone());
        }
        let value = self.define_global(variable).map_err(|error| error.at(variable.location()))?;
        self.globals.insert(variable, value.clone());
        Ok(value)
    }

    fn define_global(&mut self, variable: Cursor<'u>) -> Result<Value> {
        let ty = variable.ty();
        if let Some(builtin) = self.builtin_variable(variable)? {
            return Ok(Value::Rvalue(builtin));
        }
        if is_dynamic_shared(variable) {
            return self.dynamic_shared(ty);
        }
        let is_const = qualifiers(ty.without_reference()).is_const && !qualifiers(ty).is_volatile;
        // The host may overwrite even a `const` one, if it was given no value.
        let is_constant =
            is_const && variable.initializer().is_some() && !variable.has(Kind::CudaShared);
        if is_constant
            && !ty.is_array()
            && let Some(value) = self.constant(variable)?
        {
            return Ok(Value::Rvalue(value));
        }
        if !is_constant && !variable.is_definition() {
            return Err(
                variable.refuse(format!("`{}` is declared but not defined", variable.name()))
            );
        }
        let storage = match () {
            () if variable.has(Kind::CudaShared) => Storage::Shared,
            () if is_constant => Storage::Literal,
            () if !variable.annotations("status").is_empty() => Storage::Status,
            () if !variable.annotations("thread").is_empty() => Storage::Thread,
            () => Storage::Device,
        };
        let is_static_local = variable.parent().is_some_and(|parent| parent.is_function());
        let global = Global {
            name: if is_static_local {
                variable.name()
            } else {
                variable.qualified(variable.name())
            },
            ty: self.stored_type(ty)?,
            storage,
            qualifiers: Qualifiers {
                is_const: variable.has(Kind::CudaConstant) && !is_constant,
                ..qualifiers(ty)
            },
            alignment: alignment(variable),
            initializer: None,
        };
        let id = self.module.globals.push(global);
        let place = self.module.global(id);
        if let Some(initializer) = variable.initializer().filter(|_| storage != Storage::Shared) {
            let (mut function, value) = self.build(|this| {
                this.body.folds = true;
                this.initialize(&place, ty, initializer)
            })?;
            if function.body.is_empty() && value.as_ref().is_none_or(is_literal) {
                let global = &mut self.module.globals[id];
                global.initializer = value;
                if is_constant && ty.size() > Some(MAX_LITERAL_BYTES) {
                    global.storage = Storage::Device;
                }
            } else if is_constant {
                function.name = format!("compute {}", variable.name());
                let store = value.map(|value| function.assignment(place.clone(), value));
                function.body.extend(store.unwrap_or_default());
                self.module.globals[id].storage = Storage::Thread;
                let function = self.add_function(function);
                self.computed.push((id, function));
            } else if initializer.kind() != Kind::Call
                || !initializer.arguments().is_empty()
                || self.has_field_initializers(ty)?
            {
                self.module.globals[id].storage = Storage::Thread;
                let message =
                    format!("the initial value of `{}` must be made of literals", variable.name());
                return Err(
                    variable.refuse_with(message, "set it from the host, or make it `constexpr`")
                );
            }
        }
        Ok(Value::Place(if ty.is_reference() { place.deref() } else { place }))
    }

    /// Starts an entry by computing the constants that it reaches.
    pub(super) fn compute_constants(&mut self, entry: Id<Function>) {
        if self.computed.is_empty() {
            return;
        }
        let (mut reached, mut pending) = (HashSet::new(), vec![entry]);
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                let function = &self.module.functions[id];
                pending.extend(function.callees());
                ir::walk_exprs(&function.body, &mut |expr| {
                    let is_used = |(global, _): &&(_, _)| expr.kind == ExprKind::Global(*global);
                    pending
                        .extend(self.computed.iter().find(is_used).map(|(_, function)| function));
                });
            }
        }
        let needed = self.computed.iter().filter(|(_, function)| reached.contains(function));
        let calls: Vec<_> =
            needed.map(|(_, id)| Stmt::Call(None, self.module.call(*id, Vec::new()))).collect();
        self.module.functions[entry].body.splice(0..0, calls);
    }

    /// Whether default construction may store something. Constructors for the device's variables
    /// are otherwise empty.
    fn has_field_initializers(&mut self, ty: libclang::Type<'u>) -> Result<bool> {
        if !ty.innermost().is_record() {
            return Ok(false);
        }
        let class = self.class(ty.innermost())?;
        let mut found = class.declaration.printed().contains("constexpr") && class.own.constructs;
        for part in &class.parts {
            found |=
                part.default_initializer().is_some() || self.has_field_initializers(part.ty)?;
        }
        Ok(found)
    }

    /// A pointer to the launch's dynamic shared memory, which stands for the array.
    fn dynamic_shared(&mut self, array: libclang::Type<'u>) -> Result<Value> {
        let id = *self.dynamic_shared.get_or_insert_with(|| {
            // A driver aligns the memory only as its parameter's type asks.
            let name = "aligned_bytes".into();
            let unit =
                Record { name, is_union: false, fields: Vec::new(), size: 16, alignment: 16 };
            let ty = Type::Record(self.module.records.push(unit));
            self.module.globals.push(Global::new(
                "dynamic_shared",
                ty,
                Storage::DynamicShared,
                None,
            ))
        });
        let ty = pointer_to(self.stored_type(array.element())?, qualifiers(array));
        Ok(Value::Rvalue(self.address(self.module.global(id)).cast(ty)))
    }

    /// The value of a scalar that clang can fold. The caller knows that it has no side effects.
    pub(super) fn constant(&mut self, cursor: Cursor<'u>) -> Result<Option<Expr>> {
        let Some(constant) = cursor.evaluate() else { return Ok(None) };
        let ty = self.ty(cursor.ty())?;
        Ok(match constant {
            Constant::Integer(value) if ty.as_scalar().is_some() => Some(Expr::number(value, ty)),
            Constant::Float(value) if ty.is_float() => {
                if value.is_normal() && !(value as f32).is_normal() {
                    self.require_no_double(cursor.ty())
                        .map_err(|error| error.at(cursor.location()))?;
                }
                Some(Expr::float(value, ty))
            }
            _ => None,
        })
    }
}

fn is_literal(value: &Expr) -> bool {
    use ExprKind::{Aggregate, Float, Int, Zero};
    !value.any(|part| !matches!(part.kind, Int(_) | Float(_) | Zero | Aggregate(_)))
}

pub(super) fn is_dynamic_shared(variable: Cursor) -> bool {
    variable.ty().kind() == libclang::TypeKind::IncompleteArray && variable.has(Kind::CudaShared)
}
