//! Keeps C++'s order of evaluation. An operand is saved only if a later one might change it.

use std::collections::HashSet;

use super::body::Body;
use super::{Lowerer, Result};
use crate::ir::{self, Expr, ExprKind, Id, Local, Stmt, Type};

impl Body<'_> {
    /// Whether an address that was taken further down may come round a loop to such a write.
    pub fn was_too_trusting(&self) -> bool {
        let repeats = |stmt: &Stmt| matches!(stmt, Stmt::Loop(_) | Stmt::Goto(_));
        !self.out_of_reach.is_disjoint(&self.address_taken)
            && self.block.iter().any(|stmt| stmt.any(&repeats))
    }

    fn may_be_pointed_to(&self, id: Id<Local>) -> bool {
        self.address_taken.contains(&id) || self.is_wary && !self.function.locals[id].is_temporary
    }
}

impl<'u> Lowerer<'u> {
    /// Lowers operands from left to right.
    pub(super) fn in_order<T>(
        &mut self,
        operands: impl IntoIterator<Item = T>,
        mut lower: impl FnMut(&mut Self, T) -> Result<Expr>,
    ) -> Result<Vec<Expr>> {
        let mut lowered = Vec::new();
        for operand in operands {
            lowered.push((lower(self, operand)?, self.mark()));
        }
        let mut values: Vec<_> =
            lowered.into_iter().rev().map(|(value, mark)| self.as_of(mark, value)).collect();
        values.reverse();
        Ok(values)
    }

    /// The value that `value` had at `mark`, whatever the later statements do.
    pub(super) fn as_of(&mut self, mark: usize, mut value: Expr) -> Expr {
        // No variable can stand for an array inside braces.
        if let (ExprKind::Aggregate(elements), Type::Array(..)) = (&mut value.kind, &value.ty) {
            for element in elements.iter_mut().rev() {
                *element = self.as_of(mark, element.take());
            }
            return value;
        }
        let (mut assigned, mut writes_memory) = (HashSet::new(), false);
        ir::walk(&self.body.block[mark..], &mut |stmt| match stmt {
            Stmt::Assign(place, _) => {
                let local = place.root().as_local();
                writes_memory |= local.is_none_or(|id| self.body.may_be_pointed_to(id));
                assigned.extend(local);
            }
            Stmt::Call(..) => writes_memory = true,
            _ => {}
        });
        if !writes_memory && assigned.is_empty() {
            return value;
        }
        let changes = |read: &Expr| match &read.kind {
            ExprKind::Local(id) if assigned.contains(id) => true,
            ExprKind::Local(id) => writes_memory && self.body.may_be_pointed_to(*id),
            ExprKind::Call(ir::Callee::Function(id), _) => {
                writes_memory && !self.effects[id.index()].is_uniform()
            }
            ExprKind::Call(_, arguments) => {
                writes_memory && arguments.iter().any(|a| a.ty.is_pointer())
            }
            _ => writes_memory,
        };
        if reads_any(&value, &changes) {
            return self.spill_at(mark, value);
        }
        let Body { out_of_reach, address_taken, function, .. } = &mut self.body;
        let mut trust = |id: Id<Local>| {
            let is_new = !address_taken.contains(&id) && !function.locals[id].is_temporary;
            out_of_reach.extend(is_new.then_some(id));
        };
        if writes_memory {
            value.walk(&mut |expr| expr.as_local().into_iter().for_each(&mut trust));
        } else if reads_any(&value, &|read| read.as_local().is_none()) {
            assigned.into_iter().for_each(trust);
        }
        value
    }

    /// The object that `place` designated at `mark`.
    pub(super) fn place_as_of(&mut self, mark: usize, mut place: Expr) -> Expr {
        match &mut place.kind {
            ExprKind::Deref(pointer) => **pointer = self.as_of(mark, pointer.take()),
            ExprKind::Field(base, _) => **base = self.place_as_of(mark, base.take()),
            ExprKind::Index(base, index) => {
                **index = self.as_of(mark, index.take());
                **base = self.place_as_of(mark, base.take());
            }
            _ => {}
        }
        place
    }
}

/// Whether evaluating `expr` reads a variable, reads memory or makes a call that passes `test`.
fn reads_any(expr: &Expr, test: &impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    match &expr.kind {
        ExprKind::Address(place) => return place.any_locator(&|part| reads_any(part, test)),
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Call(..) => {
            found = test(expr)
        }
        _ => {}
    }
    expr.each_child(|child| found = found || reads_any(child, test));
    found
}
