//! Gives warp-synchronous code the order that it gets from a GPU.
//!
//! Older kernels leave out the barriers of a reduction's last steps, and mark the shared memory
//! `volatile` instead. That works where a warp's threads take each step together.

use crate::ir::{self, BuiltinKind, Expr, Module, Spaces, Stmt, Type};

pub fn run(module: &mut Module) {
    let template = "barrier(CLK_LOCAL_MEM_FENCE)";
    let barrier =
        Stmt::Call(None, Expr::builtin(template, BuiltinKind::Barrier, Vec::new(), Type::Void));
    for id in module.functions.ids() {
        let mut function = module.functions[id].clone();
        let mut body = std::mem::take(&mut function.body);
        ir::walk_mut(&mut body, &mut |stmt, block| {
            let is_watched = |place: &Expr| {
                let pointer = module.pointer_to(&function, place);
                pointer.qualifiers.is_volatile && pointer.spaces.contains(Spaces::LOCAL)
            };
            match stmt {
                Stmt::Assign(place, value) if is_watched(&place) => {
                    let is_barrier = |last: &Stmt| matches!(last, Stmt::Call(_, call) if call.as_builtin().is_some_and(|b| b.kind == BuiltinKind::Barrier));
                    if value.any(is_watched) && !block.last().is_some_and(is_barrier) {
                        block.push(barrier.clone());
                    }
                    let next = function.add_temporary("next", value.ty.clone());
                    let store = Stmt::Assign(place, function.local(next));
                    block.extend([
                        Stmt::Let(next, Some(value)),
                        barrier.clone(),
                        store,
                        barrier.clone(),
                    ]);
                }
                other => block.push(other),
            }
        });
        module.functions[id] = ir::Function { body, ..function };
    }
}
