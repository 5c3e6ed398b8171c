//! Turns `Exit` into returns: a function sets a flag, and its callers return when they see it.

use std::collections::HashSet;

use crate::ir::{self, Expr, Global, Module, Stmt, Storage, Type};

pub fn run(module: &mut Module) {
    let flag = Global::new("has_exited", Type::BOOL, Storage::Thread, Some(Expr::bool(false)));
    let id = module.globals.push(flag);
    let flag = module.global(id);
    let kernels: HashSet<_> =
        module.entries.iter().filter(|e| e.is_kernel).map(|e| e.function).collect();
    let mut exiting = HashSet::new();
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        let leave = function.bail_out();
        ir::walk_mut(&mut function.body, &mut |stmt, block| {
            let replacement = match &stmt {
                Stmt::Exit if kernels.contains(&id) => vec![leave.clone()],
                Stmt::Exit => vec![Stmt::Assign(flag.clone(), Expr::bool(true)), leave.clone()],
                Stmt::Call(_, call)
                    if call.callee().is_some_and(|callee| exiting.contains(&callee)) =>
                {
                    vec![stmt, Stmt::when(flag.clone(), vec![leave.clone()])]
                }
                _ => return block.push(stmt),
            };
            exiting.insert(id);
            block.extend(replacement);
        });
    }
}
