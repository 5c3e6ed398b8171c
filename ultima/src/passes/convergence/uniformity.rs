//! Which values are the same for every thread of a block.
//!
//! A uniform variable is kept up to date by inactive threads too, so that all agree on the
//! conditions that use it. What they compute for it must therefore be harmless: under a mask,
//! nothing that loads, divides or calls counts as uniform.

use std::collections::HashSet;

use super::Context;
use crate::ir::{BinaryOp, BuiltinKind, Callee, Expr, ExprKind, Function, Id, Local, Spaces, Stmt};

pub struct Uniformity<'c> {
    context: &'c Context<'c>,
    pub address_taken: HashSet<Id<Local>>,
    pub varying: HashSet<Id<Local>>,
}

impl<'c> Uniformity<'c> {
    pub fn new(context: &'c Context, function: &Function, varying_parameters: &[bool]) -> Self {
        let address_taken = function.address_taken();
        let mut varying = address_taken.clone();
        varying.extend(
            function.locals.pairs().filter(|(_, local)| local.ty.is_array()).map(|(id, _)| id),
        );
        let parameters = function.parameters.iter().zip(varying_parameters);
        varying.extend(parameters.filter(|(_, varies)| **varies).map(|(id, _)| id));
        Self { context, address_taken, varying }
    }

    pub fn varies(&self, expr: &Expr, is_masked: bool) -> bool {
        // Another block may be writing any memory that is not read-only.
        let is_steady = |spaces: Spaces, qualifiers: crate::ir::Qualifiers| {
            !is_masked
                && !qualifiers.is_volatile
                && (spaces == Spaces::CONSTANT || spaces == Spaces::GLOBAL && qualifiers.is_const)
        };
        let mut varies = match &expr.kind {
            ExprKind::Address(place) => {
                return place.any_locator(&|part| self.varies(part, is_masked));
            }
            ExprKind::Local(id) => self.varying.contains(id),
            ExprKind::Global(id) => {
                let global = &self.context.module.globals[*id];
                !is_steady(global.storage.space(), global.qualifiers)
            }
            ExprKind::Deref(pointer) => {
                !is_steady(pointer.ty.pointer().spaces, pointer.ty.pointer().qualifiers)
            }
            ExprKind::Index(_, index) => is_masked && index.as_int().is_none(),
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
                is_masked && divisor.ty.is_integer() && divisor.as_int().is_none()
            }
            ExprKind::Call(Callee::Function(id), _) => {
                is_masked || !self.context.effects[id.index()].is_uniform()
            }
            ExprKind::Call(Callee::Builtin(builtin), arguments) => {
                builtin.kind != BuiltinKind::Pure
                    || arguments.iter().any(|argument| argument.ty.is_pointer())
            }
            _ => false,
        };
        expr.each_child(|child| varies = varies || self.varies(child, is_masked));
        varies
    }

    /// Marks the variables that a statement without barriers makes vary. `is_divergent` says that
    /// only some threads run it. Returns whether only some threads may take a jump in it.
    pub fn scan(&mut self, stmt: &Stmt, is_divergent: bool) -> bool {
        let varies = is_divergent || stmt.exprs().any(|expr| self.varies(expr, false));
        match stmt {
            Stmt::Let(id, _) | Stmt::Call(Some(id), _) => {
                self.varying.extend(varies.then_some(*id))
            }
            Stmt::Assign(place, _) => {
                self.varying.extend(place.root().as_local().filter(|_| varies))
            }
            Stmt::Goto(_) => return true,
            Stmt::Break | Stmt::Continue | Stmt::Return(_) => return is_divergent,
            _ => {}
        }
        let mut scan_inside = |is_divergent| {
            stmt.blocks()
                .into_iter()
                .flatten()
                .fold(false, |jumps, inner| self.scan(inner, is_divergent) | jumps)
        };
        // After such a jump the rest is divergent too, and in a loop so is what comes before it.
        scan_inside(varies) && (varies || scan_inside(true))
    }
}

/// Whether a block is a `for` whose passes depend on nothing but its own counter and the launch.
pub fn is_counted(block: &[Stmt]) -> bool {
    let [start @ Stmt::Let(counter, _), Stmt::Loop(repeat)] = block else { return false };
    let is_closed =
        |expr: &Expr| !expr.any(|part| part.is_place() && part.as_local() != Some(*counter));
    let sets_counter = |stmt: &Stmt| match stmt {
        Stmt::Assign(place, _) => place.root().as_local() == Some(*counter),
        _ => false,
    };
    repeat
        .step
        .iter()
        .chain([start])
        .all(|stmt| stmt.blocks().is_empty() && stmt.exprs().all(is_closed))
        && !repeat.step.is_empty()
        && is_closed(&repeat.condition)
        && !repeat.body.iter().any(|stmt| stmt.any(&sets_counter))
}
