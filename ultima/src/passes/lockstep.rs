//! Gives warp-synchronous code the order that it gets from a GPU.
//!
//! Older kernels leave out the barriers of a reduction's last steps, and mark the shared memory
//! `volatile` instead. Others let all threads read a shared value, and overwrite it with no barrier
//! between. Both work where a warp's threads take each step together.

use std::collections::HashSet;

use crate::ir::{
    self, Block, BuiltinKind, Expr, ExprKind, Function, Global, Id, Module, Spaces, Stmt, Type,
};

type Variables = HashSet<Id<Global>>;

pub fn run(module: &mut Module) {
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
                    if value.any(is_watched) && !block.last().is_some_and(Stmt::is_barrier) {
                        block.push(barrier());
                    }
                    let next = function.add_temporary("next", value.ty.clone());
                    let store = Stmt::Assign(place, function.local(next));
                    block.extend([Stmt::Let(next, Some(value)), barrier(), store, barrier()]);
                }
                other => block.push(other),
            }
        });
        finish_reads(module, &mut function, &mut body);
        module.functions[id] = Function { body, ..function };
    }
}

fn barrier() -> Stmt {
    let template = "barrier(CLK_LOCAL_MEM_FENCE)";
    Stmt::Call(None, Expr::builtin(template, BuiltinKind::Barrier, Vec::new(), Type::Void))
}

/// Puts a barrier between a read of one shared value and a statement that may overwrite it.
///
/// Only the statements that stand beside a barrier count, since all threads run those. One thread's
/// work on a variable of its own is left alone.
fn finish_reads(module: &Module, function: &mut Function, block: &mut Block) {
    let is_run_by_all = block.iter().any(Stmt::is_barrier);
    let mut read = Variables::new();
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().into_iter().for_each(|inner| finish_reads(module, function, inner));
        if stmt.is_barrier() {
            read.clear();
        } else if is_run_by_all {
            let (written, mut own) = (may_write(&stmt), Variables::new());
            if let Stmt::Let(_, Some(value)) | Stmt::Assign(_, value) | Stmt::If(value, ..) =
                &mut stmt
            {
                add_common_reads(module, value, &mut own);
                if !own.is_disjoint(&written) {
                    let seen = function.add_temporary("seen", value.ty.clone());
                    let value = std::mem::replace(value, function.local(seen));
                    block.push(Stmt::Let(seen, Some(value)));
                    read.extend(own.drain());
                }
            } else if let Stmt::Call(_, call) = &stmt {
                add_common_reads(module, call, &mut own);
            }
            if !read.is_disjoint(&written) {
                block.push(barrier());
                read.clear();
            }
            read.extend(own);
        }
        block.push(stmt);
    }
}

/// The shared variables of which `expr` reads a part that is the same for every thread.
fn add_common_reads(module: &Module, expr: &Expr, read: &mut Variables) {
    let is_fixed = |part: &Expr| match &part.kind {
        ExprKind::Index(_, index) => index.as_int().is_some(),
        _ => true,
    };
    match (&expr.kind, &expr.root().kind) {
        (ExprKind::Address(_), _) => {}
        (_, ExprKind::Global(id)) if !expr.any(|part| !is_fixed(part)) => {
            read.extend((module.globals[*id].storage.space() == Spaces::LOCAL).then_some(*id));
        }
        (ExprKind::Index(_, index), _) => add_common_reads(module, index, read),
        _ => expr.each_child(|child| add_common_reads(module, child, read)),
    }
}

/// The variables that a statement assigns to, or takes an address in.
fn may_write(stmt: &Stmt) -> Variables {
    let mut places = Vec::new();
    ir::walk(std::slice::from_ref(stmt), &mut |stmt| {
        if let Stmt::Assign(place, _) = stmt {
            places.push(place);
        }
    });
    ir::walk_exprs(std::slice::from_ref(stmt), &mut |expr| {
        if let ExprKind::Address(place) = &expr.kind {
            places.push(place);
        }
    });
    let variable = |place: &Expr| match place.root().kind {
        ExprKind::Global(id) => Some(id),
        _ => None,
    };
    places.into_iter().filter_map(variable).collect()
}
