//! Finds the types that memory is reinterpreted as. CUDA code does that freely, and OpenCL
//! compilers assume that it never happens unless the type says `may_alias`.

use std::collections::HashSet;

use crate::ir::{self, BinaryOp, Expr, ExprKind, Module, Spaces, Type};

#[derive(Default)]
pub struct Aliasing {
    /// Every type that a cast reinterprets memory as.
    pub targets: Vec<Type>,
    /// Those whose pointers are kept, so that any pointer to one may be such a pointer.
    pub kept: HashSet<Type>,
    /// Whether a pointer to shared memory may be made from an integer.
    pub forges_shared_pointers: bool,
}

impl Aliasing {
    pub fn of(module: &Module) -> Self {
        let mut aliasing = Self::default();
        for function in module.functions.values() {
            ir::walk(&function.body, &mut |stmt| {
                stmt.exprs().for_each(|expr| aliasing.visit(module, expr, false))
            });
        }
        aliasing
    }

    fn visit(&mut self, module: &Module, expr: &Expr, is_dereferenced: bool) {
        if let Some(target) = reinterpreted_as(module, expr) {
            if !self.targets.contains(target) {
                self.targets.push(target.clone());
            }
            self.kept.extend((!is_dereferenced).then(|| target.clone()));
        }
        if let (ExprKind::Cast(operand), Some(to)) = (&expr.kind, expr.ty.as_pointer()) {
            self.forges_shared_pointers |= to.spaces == Spaces::LOCAL && !operand.ty.is_pointer();
        }
        let passes_on = matches!(expr.kind, ExprKind::Deref(_))
            || is_dereferenced && matches!(expr.kind, ExprKind::Binary(BinaryOp::Add, ..));
        expr.each_child(|child| self.visit(module, child, passes_on));
    }
}

/// The type that `expr` reinterprets memory as, if it is a cast that C's rules do not allow.
pub fn reinterpreted_as<'e>(module: &Module, expr: &'e Expr) -> Option<&'e Type> {
    let ExprKind::Cast(operand) = &expr.kind else { return None };
    let (from, to) =
        (operand.ty.as_pointer()?.pointee.innermost(), expr.ty.as_pointer()?.pointee.innermost());
    // Dynamic shared memory and empty bases have no type of their own.
    let is_untyped = module.is_empty_record(from) || module.is_empty_record(to);
    let is_bytes = *to == Type::Void || to.is_integer() && module.size_of(to) == 1;
    let differs_in_sign =
        from.is_integer() && to.is_integer() && module.size_of(from) == module.size_of(to);
    (from != to && !is_bytes && !differs_in_sign && !is_untyped).then_some(to)
}
