//! Decides where a call can be written in place of the temporary that holds its result.

use std::collections::{HashMap, HashSet};

use crate::ir::{self, BinaryOp, Callee, Expr, ExprKind, Function, Id, Local, Stmt};

#[derive(Default)]
pub struct Foldable {
    uses: HashMap<Id<Local>, usize>,
    address_taken: HashSet<Id<Local>>,
}

impl Foldable {
    pub fn of(function: &Function) -> Self {
        let mut uses = HashMap::new();
        ir::walk_exprs(&function.body, &mut |expr| {
            expr.as_local().into_iter().for_each(|id| *uses.entry(id).or_default() += 1)
        });
        Self { uses, address_taken: function.address_taken() }
    }

    /// Whether `next` always evaluates the only use of `result`, and reads nothing that a call can change.
    pub fn allows(&self, result: Id<Local>, next: &Stmt) -> bool {
        let (value, target) = match next {
            Stmt::Let(_, Some(value)) | Stmt::Return(Some(value)) | Stmt::If(value, ..) => {
                (value, None)
            }
            Stmt::Assign(place, value) => (value, Some(place)),
            _ => return false,
        };
        let is_fragile = |expr: &Expr| match &expr.kind {
            ExprKind::Local(id) => self.address_taken.contains(id),
            ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Select(..) => true,
            ExprKind::Binary(op, ..) => matches!(op, BinaryOp::And | BinaryOp::Or),
            ExprKind::Call(Callee::Builtin(_), arguments) => !arguments.is_empty(),
            ExprKind::Call(..) => true,
            _ => false,
        };
        let mut is_located = true;
        target
            .into_iter()
            .for_each(|place| place.each_child(|part| is_located &= !part.any(is_fragile)));
        self.uses.get(&result) == Some(&1)
            && value.any(|expr| expr.as_local() == Some(result))
            && !value.any(is_fragile)
            && is_located
    }
}
