//! Local variables, the names of a structured binding, and what a name refers to.

use libclang::{Cursor, Kind};

use super::globals::is_dynamic_shared;
use super::types::qualifiers;
use super::{Lowerer, Question, Result, Syntax, Value};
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
        self.full_expression(|this| {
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
            Ok(Expr::nothing())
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

    fn structured_binding(&mut self, declaration: Cursor<'u>) -> Result<()> {
        let names: Vec<_> = declaration
            .children()
            .into_iter()
            .filter(|c| c.kind() == Kind::UnexposedDecl)
            .collect();
        let joined = names.iter().map(|name| name.name()).collect::<Vec<_>>().join("_");
        let ty = declaration.ty().without_reference();
        let mut initializer = declaration.initializer();
        if declaration.ty().is_array() {
            // Clang copies an array with a loop node, whose first operand is the array.
            initializer =
                initializer.and_then(|copy| copy.find(&|node| node.kind() != Kind::UnexposedExpr));
        }
        let object = self.local(declaration, &joined, initializer)?;
        for (index, &name) in names.iter().enumerate() {
            let value = if ty.is_array() {
                Value::Place(object.clone().index(Expr::int(index as u64)))
            } else if name.written_type().contains("tuple_element") || name.written_type() == "type"
            {
                self.tuple_element(&object, ty, index, &name.name())?
            } else {
                self.nth_field(&object, ty, index)?
                    .ok_or_else(|| name.refuse("this binding has no field"))?
            };
            self.body.variables.insert(name, value);
        }
        Ok(())
    }

    fn tuple_element(
        &mut self,
        tuple: &Expr,
        ty: libclang::Type<'u>,
        index: usize,
        name: &str,
    ) -> Result<Value> {
        let subject = format!("element {index} of `{}`", ty.name());
        let [member, free] =
            [format!("__0.get<{index}>()"), format!("get<{index}>(__0)")].map(|call| {
                self.probes
                    .ask(Question::on_device(&[ty], &format!("auto&& __1 = {call};")), &subject)
            });
        let answer = member.or(free)?;
        self.bind(&answer.parameters, [Value::Place(tuple.clone())]);
        let variable = answer.statements[0];
        self.local(variable, name, variable.initializer()).map(Value::Place)
    }

    /// The fields of a class that can be bound are all in it or all in one base.
    fn nth_field(
        &mut self,
        object: &Expr,
        ty: libclang::Type<'u>,
        index: usize,
    ) -> Result<Option<Value>> {
        let class = self.class(ty)?;
        if let Some(part) = class.parts.iter().filter(|part| part.field.is_some()).nth(index) {
            return self.field_value(Value::Place(object.clone()), part).map(Some);
        }
        let Some(base) =
            class.parts.iter().find(|part| part.field.is_none() && part.slot.is_some())
        else {
            return Ok(None);
        };
        let object = self.part_place(object, base)?;
        self.nth_field(&object, base.ty, index)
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
