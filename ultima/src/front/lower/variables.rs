//! Local variables, and what a name refers to.

use libclang::{Cursor, Kind};

use super::globals::is_dynamic_shared;
use super::types::qualifiers;
use super::{Lowerer, Result, Syntax, Value};
use crate::ir::{Expr, ExprKind, Stmt};

impl<'u> Lowerer<'u> {
    pub(super) fn declaration(&mut self, declaration: Cursor<'u>) -> Result<()> {
        match declaration.kind() {
            Kind::Variable if declaration.has_static_storage() => self.static_local(declaration),
            Kind::Variable => {
                self.local(declaration, &declaration.name(), declaration.initializer()).map(drop)
            }
            Kind::UnexposedDecl if declaration.name().starts_with('[') => {
                self.structured_binding(declaration)
            }
            // The hidden variable of an anonymous union is not listed, so its type stands for it.
            Kind::Union if declaration.is_anonymous_member() => {
                self.local(declaration, "overlay", None).map(drop)
            }
            // Types, aliases and assertions leave no code.
            _ => Ok(()),
        }
    }

    /// Declares and initialises a local, and returns the object that its name designates.
    pub(super) fn local(
        &mut self,
        variable: Cursor<'u>,
        name: &str,
        initializer: Option<Cursor<'u>>,
    ) -> Result<Expr> {
        let ty = variable.ty();
        // What `auto` deduces from an array parameter is a pointer, but libclang shows the array.
        let is_array_value = |init: Cursor| {
            matches!(init.stripped().kind(), Kind::InitList | Kind::StringLiteral | Kind::Call)
        };
        let is_decayed = ty.is_array()
            && variable.kind() == Kind::Variable
            && !initializer.is_none_or(is_array_value);
        let lowered =
            if is_decayed { self.pointer(ty.element())? } else { self.written_type(variable, ty)? };
        let id = self.body.function.add_local(name, lowered);
        let local = &mut self.body.function.locals[id];
        (local.is_restrict, local.alignment) = (ty.is_restrict(), alignment(variable));
        if !is_decayed {
            local.qualifiers = qualifiers(ty).mutable();
        }
        let storage = self.body.function.local(id);
        let object = if ty.is_reference() { storage.clone().deref() } else { storage.clone() };
        self.body.variables.insert(variable, Value::Place(object.clone()));

        let Some(initializer) = initializer else {
            self.emit(Stmt::Let(id, None));
            return Ok(object);
        };
        self.full_statement(|this| {
            let mark = this.mark();
            let value = if is_decayed {
                Some(this.rvalue(initializer)?.cast(storage.ty.clone()))
            } else if is_default_initialization(variable, initializer) {
                this.default_initialize(storage.clone(), ty).map(|()| None)?
            } else {
                this.initialize(&storage, ty, initializer)?
            };
            if ty.is_reference() || ty.is_record() {
                this.extend_temporaries(value.as_ref());
            }
            this.declare(id, mark, value);
            if matches!(this.body.block.last(), Some(Stmt::Let(_, Some(_))))
                && storage.ty.innermost().as_scalar().is_some()
            {
                this.body.function.locals[id].qualifiers = qualifiers(ty);
            }
            Ok(())
        })?;
        if self.special(ty)?.destroys {
            self.body.objects.push((storage, ty));
        }
        Ok(object)
    }

    /// A temporary that a reference is bound to lives as long as the reference.
    fn extend_temporaries(&mut self, value: Option<&Expr>) {
        match value.map(|value| &value.kind) {
            Some(ExprKind::Address(place)) => {
                let bound = self
                    .body
                    .temporaries
                    .extract_if(.., |(temporary, _)| temporary == place.root());
                self.body.objects.extend(bound);
            }
            Some(ExprKind::Cast(inner)) => self.extend_temporaries(Some(inner)),
            Some(ExprKind::Aggregate(parts)) => {
                parts.iter().for_each(|part| self.extend_temporaries(Some(part)))
            }
            _ => {}
        }
    }

    /// The variable that a name refers to.
    pub(super) fn variable(&mut self, variable: Cursor<'u>) -> Result<Value> {
        let union = variable.ty().declaration().filter(|union| union.is_anonymous_member());
        if let Some(value) = self.body.variables.get(&union.unwrap_or(variable)) {
            return Ok(value.clone());
        }
        // A lambda uses a constant of the enclosing function without capturing it.
        if variable.has_static_storage() || qualifiers(variable.ty()).is_const {
            return self.global(variable);
        }
        // Nor does it capture a reference that is bound to a fixed address.
        let is_local = |node: Cursor| {
            let named = node.referenced().filter(|_| node.kind() == Kind::DeclRef);
            named.is_some_and(|v| {
                matches!(v.kind(), Kind::Variable | Kind::Parameter) && !v.has_static_storage()
            })
        };
        if let Some(target) = variable.initializer().filter(|_| variable.ty().is_reference())
            && target.find(&is_local).is_none()
        {
            return self.value(target);
        }
        Err(crate::Diagnostic::error(format!("`{}` is not available here", variable.name())).into())
    }

    /// Gives an `extern __shared__` array a pointer of its own name.
    fn static_local(&mut self, variable: Cursor<'u>) -> Result<()> {
        if is_dynamic_shared(variable) {
            let array = self.global(variable)?;
            let pointer = self.load(array)?;
            let id = self.body.function.add_local(variable.name(), pointer.ty.clone());
            self.emit(Stmt::Let(id, Some(pointer)));
            self.body.variables.insert(variable, Value::Rvalue(self.body.function.local(id)));
        }
        Ok(())
    }
}

/// `T x;`, which unlike `T x{};` leaves the scalars in it as they are.
fn is_default_initialization(variable: Cursor, initializer: Cursor) -> bool {
    initializer.kind() == Kind::Call
        && initializer.referenced().is_some_and(|f| f.is_default_constructor() && f.is_defaulted())
        && initializer.extent() == variable.name_extent()
}

pub(super) fn alignment(variable: Cursor) -> Option<u64> {
    // Aligning more is harmless, so this stands in for a value that is not a plain number.
    const GENEROUS: u64 = 128;
    variable.has(Kind::Aligned).then(|| {
        let printed = variable.printed();
        let argument = ["aligned(", "alignas("].iter().find_map(|word| printed.split_once(word));
        argument.and_then(|(_, rest)| rest.split(')').next()?.parse().ok()).unwrap_or(GENEROUS)
    })
}
