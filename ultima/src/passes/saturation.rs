//! Converts floats to integers as a GPU does: clamped to 32 or 64 bits, with NaN as 0.
//!
//! C leaves both cases undefined. OpenCL's `convert_*_sat` promises them, but three drivers in
//! four get NaN wrong.

use std::collections::HashMap;

use crate::ir::{self, BuiltinKind, Expr, ExprKind, Function, Module, Scalar, Stmt, Type};

pub fn run(module: &mut Module) {
    let mut helpers = HashMap::new();
    module.rebuild(|module, mut function| {
        ir::walk_exprs_mut(&mut function.body, &mut |expr| {
            let ExprKind::Cast(operand) = &mut expr.kind else { return };
            let (Type::Scalar(from), Type::Scalar(to)) = (&operand.ty, &expr.ty) else { return };
            if from.is_float() && !to.is_float() && *to != Scalar::Bool {
                let wide = if to.size() >= 4 {
                    *to
                } else if to.is_signed() {
                    Scalar::I32
                } else {
                    Scalar::U32
                };
                let helper = *helpers
                    .entry((*from, wide))
                    .or_insert_with(|| module.functions.push(helper(*from, wide)));
                *expr = module.call(helper, vec![operand.take()]).cast(expr.ty.clone());
            }
        });
        function
    });
}

fn helper(from: Scalar, to: Scalar) -> Function {
    let mut function =
        Function::new(format!("{} to {}", from.opencl_name(), to.opencl_name()), Type::Scalar(to));
    let value = function.add_parameter("x", Type::Scalar(from));
    let converted = Expr::builtin(
        "isnan($0) ? 0 : convert_$R_sat($0)",
        BuiltinKind::Pure,
        vec![value],
        Type::Scalar(to),
    );
    function.body.push(Stmt::Return(Some(converted)));
    function
}
