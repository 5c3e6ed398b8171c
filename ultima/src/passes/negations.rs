//! Negates floats by their sign bit, in kernels with barriers.
//!
//! Intel's CPU runtime takes the result of LLVM's `fneg` to be the same in every thread, and so
//! keeps only one thread's across a barrier. LLVM also makes that instruction of a product with -1.

use std::collections::HashSet;

use super::Interface;
use crate::ir::{self, BinaryOp, BuiltinKind, Expr, ExprKind, Module, Scalar, UnaryOp};

pub fn run(module: &mut Module, interfaces: &[Interface]) {
    let entries = module.entries.iter().zip(interfaces);
    let waiting = entries.filter(|(_, interface)| interface.effects.synchronizes);
    let mut reached: HashSet<_> = waiting.map(|(entry, _)| entry.function).collect();
    for id in module.functions.ids().rev() {
        if reached.contains(&id) {
            reached.extend(module.functions[id].callees());
            ir::walk_exprs_mut(&mut module.functions[id].body, &mut rewrite);
        }
    }
}

fn rewrite(expr: &mut Expr) {
    // A plain mask would become `fneg` again. No compiler knows that the shifted count is 0.
    let template = match expr.ty.as_scalar() {
        Some(Scalar::F32) => {
            "as_float(as_uint($0) ^ (0x80000000u | (uint)(get_num_groups(2) >> 30)))"
        }
        Some(Scalar::F64) => {
            "as_double(as_ulong($0) ^ (0x8000000000000000UL | get_num_groups(2) >> 30))"
        }
        _ => return,
    };
    let is = |operand: &Expr, number: f64| match operand.kind {
        ExprKind::Float(value) => value.to_bits() == number.to_bits(),
        _ => false,
    };
    let negated = match &mut expr.kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => operand,
        ExprKind::Binary(op, left, right) => match op {
            BinaryOp::Mul | BinaryOp::Div if is(right, -1.0) => left,
            BinaryOp::Mul if is(left, -1.0) => right,
            BinaryOp::Sub if is(left, -0.0) => right,
            _ => return,
        },
        _ => return,
    };
    *expr = Expr::builtin(template, BuiltinKind::Pure, vec![negated.take()], expr.ty.clone());
}
