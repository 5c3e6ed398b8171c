//! Gathers the statements between barriers under one test of their mask.

use std::collections::{HashMap, HashSet};

use crate::ir::{self, Block, Expr, Function, Id, Local, Stmt};

/// A block under construction, whose latest statements wait to go under one `if`.
pub struct Guarded {
    pub block: Block,
    pub group: Block,
    pub mask: Option<Expr>,
    /// For each local, the last statement of the original block that uses it.
    last_uses: HashMap<Id<Local>, usize>,
}

impl Guarded {
    pub fn replacing(original: &Block, address_taken: &HashSet<Id<Local>>) -> Self {
        let mut last_uses = HashMap::new();
        for (index, stmt) in original.iter().enumerate() {
            ir::walk_exprs(std::slice::from_ref(stmt), &mut |expr| {
                last_uses.extend(expr.as_local().map(|id| (id, index)))
            });
        }
        // A pointer can keep a variable in use to the end of its block.
        let declared = original.iter().filter_map(Stmt::declared);
        let referred_to = declared.filter(|id| address_taken.contains(id));
        last_uses.extend(referred_to.map(|id| (id, original.len())));
        Self { block: Block::new(), group: Block::new(), mask: None, last_uses }
    }

    /// Ends the group before the original statement `next`.
    pub fn close(&mut self, function: &mut Function, next: usize) {
        let mut group = std::mem::take(&mut self.group);
        let Some(mask) = self.mask.take() else { return self.block.extend(group) };
        let outlives = |id| self.last_uses.get(&id).is_some_and(|last| *last >= next);
        self.block.extend(function.hoist_declarations(&mut group, outlives));
        self.block.extend((!group.is_empty()).then(|| Stmt::when(mask, group)));
    }
}
