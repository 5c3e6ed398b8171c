//! What the source does not define: the headers' bindings to OpenCL C, and clang's own built-ins.

use libclang::Cursor;

use super::{Lowerer, Result, Syntax, Value};
use crate::Diagnostic;
use crate::ir::{Builtin, BuiltinKind, Callee, Expr, ExprKind, Type};

impl<'u> Lowerer<'u> {
    /// A call of `function`, which is bound to `builtin`, if the device can make it.
    pub(super) fn builtin_call(
        &mut self,
        function: Cursor<'u>,
        builtin: Builtin,
        arguments: Vec<Expr>,
    ) -> Result<Expr> {
        let is_wide_atomic = builtin.extensions.iter().any(|name| name.starts_with("cl_khr_int64"));
        if is_wide_atomic && self.options.target.no_int64_atomics {
            let error = Diagnostic::error("the device has no 64-bit atomic operations");
            let hint = "use `float` or a 32-bit integer, or store partial results and combine \
                        them afterwards";
            return Err(error.hint(hint).into());
        }
        let signature = function.ty();
        // Without fp64, a built-in that is overloaded on floats works on them instead.
        if ["double", "as_", "long"].iter().any(|word| builtin.template.contains(word)) {
            let mut types = signature.parameters().into_iter().chain([signature.result()]);
            types.try_for_each(|ty| self.require_no_double(ty))?;
        }
        let call = ExprKind::Call(Callee::Builtin(builtin.into()), arguments);
        Ok(Expr::new(call, self.ty(signature.result())?))
    }

    /// `__builtin_name`, which is `__ultima::name` unless clang can fold it.
    pub(super) fn compiler_builtin(
        &mut self,
        call: Cursor<'u>,
        name: &str,
        arguments: Vec<Cursor<'u>>,
    ) -> Result<Value> {
        match (name, &arguments[..]) {
            ("assume" | "unreachable" | "prefetch", _) => {
                return Ok(Value::Rvalue(Expr::nothing()));
            }
            ("expect" | "assume_aligned" | "launder", &[value, ..]) => {
                let ty = self.ty(call.ty())?;
                return Ok(Value::Rvalue(self.rvalue(value)?.cast(ty)));
            }
            ("addressof", &[object]) => {
                return self.value(object).and_then(|o| self.address_of(o)).map(Value::Rvalue);
            }
            _ => {}
        }
        let arguments = self.in_order(arguments, Self::rvalue)?;
        match self.constant(call)? {
            Some(constant) => Ok(Value::Rvalue(constant)),
            None => self.call_library(name, arguments).map(Value::Rvalue),
        }
    }

    /// A variable such as `threadIdx`, whose fields are the built-in with `$i` as their index.
    pub(super) fn builtin_variable(&mut self, variable: Cursor<'u>) -> Result<Option<Expr>> {
        let Some(builtin) = binding(variable) else { return Ok(None) };
        let ty = self.ty(variable.ty())?;
        let read = |index: usize, ty: &Type| {
            let template = builtin.template.split('|').cycle().nth(index).unwrap_or_default();
            Expr::builtin(
                template.replace("$i", &index.to_string()),
                builtin.kind,
                Vec::new(),
                ty.clone(),
            )
        };
        let fields = self
            .module
            .record(&ty)
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| read(index, &field.ty));
        Ok(Some(Expr::new(ExprKind::Aggregate(fields.collect()), ty)))
    }
}

/// What an `__opencl` macro, or one of its kin, binds a declaration to.
pub fn binding(declaration: Cursor) -> Option<Builtin> {
    let annotation = declaration.annotations("opencl:").pop()?;
    let (kind, template) = annotation.split_once(':')?;
    let kind = match kind {
        "pure" => BuiltinKind::Pure,
        "varying" => BuiltinKind::Varying,
        "effect" => BuiltinKind::Effect,
        "atomic" => BuiltinKind::Atomic,
        "barrier" => BuiltinKind::Barrier,
        "active" => BuiltinKind::Active,
        _ => return None,
    };
    let mut template = template.to_string();
    if declaration.is_function() && template.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        let arguments: Vec<_> =
            (0..declaration.arguments().len()).map(|index| format!("${index}")).collect();
        template = format!("{template}({})", arguments.join(", "));
    }
    Some(Builtin { template, kind, extensions: declaration.annotations("extension:") })
}
