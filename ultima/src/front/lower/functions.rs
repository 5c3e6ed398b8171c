//! Function definitions and entries.

use libclang::{Cursor, Kind};

use super::types::{pointer_to, qualifiers};
use super::{Body, Lowerer, Result, Syntax, Value};
use crate::front::entries;
use crate::ir::{Entry, Expr, Function, Id, Qualifiers, Type};
use crate::{Diagnostic, effects};

/// Whether a function has a `this`.
pub fn has_object(function: Cursor) -> bool {
    function.kind() != Kind::Function && !function.is_static_method()
}

impl<'u> Lowerer<'u> {
    pub fn entry(&mut self, entry: entries::Entry<'u>, is_wanted: bool) -> Result<()> {
        let cursor = entry.function;
        let function = self.function(cursor).map_err(|error| error.at(cursor.location()))?;
        if !is_wanted {
            return Ok(());
        }
        self.compute_constants(function);

        let bounds = cursor.children().into_iter().find(|child| child.name() == "launch_bounds");
        self.module.entries.push(Entry {
            function,
            is_kernel: cursor.has(Kind::CudaGlobal),
            cuda_name: entries::cuda_name(cursor),
            mangled_name: cursor.mangled_name(),
            name_expressions: entry.name_expressions,
            max_threads: bounds
                .and_then(|bounds| bounds.operands().first()?.integer()?.try_into().ok()),
            hidden: Vec::new(),
        });
        Ok(())
    }

    pub(super) fn function(&mut self, declaration: Cursor<'u>) -> Result<Id<Function>> {
        let name = || declaration.qualified(declaration.name());
        let Some(definition) = declaration.definition() else {
            let error = Diagnostic::error(format!("`{}` is declared but not defined", name()));
            return Err(error
                .hint("device code from other files cannot be linked; include it")
                .into());
        };
        match self.functions.get(&definition) {
            Some(Some(known)) => return known.clone(),
            Some(None) => {
                let error = Diagnostic::error(format!(
                    "recursion is not supported: `{}` calls itself",
                    name()
                ));
                return Err(error.hint("use a loop with a stack of its own").into());
            }
            None => {}
        }
        self.functions.insert(definition, None);
        let define = |this: &mut Self| {
            this.define(definition)?;
            if this.body.was_too_trusting() {
                this.body = Body::new();
                this.body.is_wary = true;
                this.define(definition)?;
            }
            Ok(())
        };
        let result = self.build(define).map(|(function, ())| self.add_function(function));
        self.functions.insert(definition, Some(result.clone()));
        result
    }

    /// Runs `lower` in a new function, in the middle of the current one.
    pub(super) fn build<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Function, T)> {
        let outer = std::mem::replace(&mut self.body, Body::new());
        let result = lower(self);
        let Body { function, block, .. } = std::mem::replace(&mut self.body, outer);
        Ok((Function { body: block, ..function }, result?))
    }

    pub(super) fn add_function(&mut self, function: Function) -> Id<Function> {
        self.effects.push(effects::of_function(&self.module, &self.effects, &function));
        self.module.functions.push(function)
    }

    fn define(&mut self, definition: Cursor<'u>) -> Result<()> {
        if definition.is_variadic() {
            return Err(definition
                .refuse_with("C variadic functions are not supported", "use a parameter pack"));
        }
        let Some(body) = definition.children().pop().filter(|last| last.kind() == Kind::Compound)
        else {
            return Err(definition.refuse(format!("`{}` has no body", definition.name())));
        };
        self.body.definition = Some(definition);
        self.body.function.name = self.function_name(definition)?;
        self.body.function.location = definition.location();
        self.body.function.is_collective = !definition.annotations("collective").is_empty();
        self.signature(definition)?;
        if definition.kind() == Kind::Constructor {
            self.constructor_initializers(definition)?;
        }
        self.scoped(|this| this.statements(body))
    }

    /// The parameters are the result's address if it needs one, `this`, and then those declared.
    fn signature(&mut self, definition: Cursor<'u>) -> Result<()> {
        let result = definition.ty().result();
        self.body.result_type = Some(result);
        let result_type = self.written_type(definition, result)?;
        if self.is_pinned(result)? {
            let pointer = pointer_to(result_type, Qualifiers::NONE);
            self.body.result_place =
                Some(self.body.function.add_parameter("result", pointer).deref());
        } else {
            self.body.function.result = result_type;
        }
        if let Some(class) = definition.parent().filter(|_| has_object(definition)) {
            let ty = self.this_type(definition)?;
            let object = self.body.function.add_parameter("self", ty).deref();
            self.body.this = Some((object.clone(), class.ty()));
            self.bind_captures(class, object)?;
        }
        let is_kernel = definition.has(Kind::CudaGlobal);
        for (parameter, ty) in definition.arguments().into_iter().zip(definition.ty().parameters())
        {
            let mut lowered = self.written_type(parameter, ty)?;
            let is_pinned = !is_kernel && self.is_pinned(ty)?;
            if is_pinned {
                lowered = pointer_to(lowered, Qualifiers::NONE);
            }
            let name = Some(parameter.name()).filter(|name| !name.is_empty());
            let variable =
                self.body.function.add_parameter(name.unwrap_or("unused".into()), lowered);
            let local = &mut self.body.function.locals[variable.as_local().expect("a parameter")];
            local.is_restrict = parameter.ty().is_restrict();
            local.is_reference = !is_kernel && (is_pinned || ty.is_reference());
            if local.ty.as_scalar().is_some() {
                local.qualifiers = qualifiers(parameter.ty());
            }
            let place = if is_pinned || ty.is_reference() { variable.deref() } else { variable };
            self.body.variables.insert(parameter, Value::Place(place));
        }
        Ok(())
    }

    pub(super) fn this_type(&mut self, method: Cursor<'u>) -> Result<Type> {
        let class = method.parent().ok_or_else(|| method.refuse("this method has no class"))?;
        let qualifiers = Qualifiers { is_const: method.is_const_method(), is_volatile: false };
        Ok(pointer_to(self.ty(class.ty())?, qualifiers))
    }

    /// Binds the parameters of a probe to values of the current function.
    pub(super) fn bind(
        &mut self,
        parameters: &[Cursor<'u>],
        values: impl IntoIterator<Item = Value>,
    ) {
        self.body.variables.extend(parameters.iter().copied().zip(values));
    }

    /// Runs `lower` on the object that `this` would point to, as a default member initialiser needs.
    pub(super) fn with_this<T>(
        &mut self,
        object: &Expr,
        class: libclang::Type<'u>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.body.this.replace((object.clone(), class));
        let result = lower(self);
        self.body.this = outer;
        result
    }
}
