//! Makes every thread of a block reach every barrier, as OpenCL demands.
//!
//! CUDA lets a thread return before a barrier, and lets one warp shuffle while the others do
//! something else. Where threads may part ways before a *collective* statement (one that holds a
//! barrier), they all go on together instead, and flags say which of them really run each other
//! statement. A function that only some threads call gets a *masked* variant, with that flag as
//! its last parameter.
//!
//! Control flow that is the same for the whole block is left as it is.

mod guarded;
mod jumps;
mod predication;
mod regions;
mod uniformity;

use std::collections::HashMap;

use crate::effects::{self, Effects};
use crate::ir::{self, Arena, BuiltinKind, Callee, Expr, ExprKind, Function, Id, Module, Type};
use crate::{Diagnostic, Error};

/// A function, and whether it is the masked variant.
type Variant = (Id<Function>, bool);

/// What the functions of a module have in common during this pass.
struct Context<'m> {
    module: &'m Module,
    effects: Vec<Effects>,
}

/// Where barriers are `is_native` to CUDA's rules, this only drops the functions that are not called.
pub fn run(module: &mut Module, is_native: bool) -> Result<(), Error> {
    let context = Context { module, effects: effects::of_module(module) };
    // For each variant that is called: which arguments differ between threads in some call.
    let mut wanted: HashMap<Variant, Vec<bool>> = HashMap::new();
    for entry in &module.entries {
        wanted.insert(
            (entry.function, false),
            vec![!entry.is_kernel; module.functions[entry.function].parameters.len()],
        );
    }
    // Any function may come to need the vote, so it is treated last and placed first.
    let mut order: Vec<_> = module.functions.ids().collect();
    if let Some(vote) = module.vote {
        let mut needed = vec![vote];
        needed.extend(module.functions[vote].callees());
        order.sort_by_key(|id| !needed.contains(id));
    }
    let mut variants = Vec::new();
    for (id, is_masked) in order.into_iter().rev().flat_map(|id| [(id, true), (id, false)]) {
        let Some(varying) = wanted.remove(&(id, is_masked)) else { continue };
        let original = &module.functions[id];
        let (function, uniform_calls) = if original.is_collective {
            (collective(module, original.clone(), is_masked), HashMap::new())
        } else if !is_native && context.effects[id.index()].synchronizes {
            let refuse = |message| Diagnostic::error(message).at(original.location.clone());
            predication::predicate(&context, original, is_masked, &varying).map_err(refuse)?
        } else {
            (original.clone(), HashMap::new())
        };
        ir::walk_exprs(&function.body, &mut |expr| {
            let Some(variant) = called_variant(module, expr) else { return };
            let count = module.functions[variant.0].parameters.len();
            let known = wanted.entry(variant).or_insert(vec![false; count]);
            for (index, varies) in known.iter_mut().enumerate() {
                *varies |= uniform_calls.get(&variant).is_none_or(|here: &Vec<bool>| here[index]);
            }
        });
        variants.push(((id, is_masked), function));
    }

    let (mut functions, mut moved) = (Arena::default(), HashMap::new());
    for (variant, mut function) in variants.into_iter().rev() {
        ir::walk_exprs_mut(&mut function.body, &mut |expr| {
            if let (Some(called), ExprKind::Call(callee, _)) =
                (called_variant(module, expr), &mut expr.kind)
            {
                *callee = Callee::Function(moved[&called]);
            }
        });
        moved.insert(variant, functions.push(function));
    }
    module.entries.iter_mut().for_each(|entry| entry.function = moved[&(entry.function, false)]);
    (module.functions, module.vote) = (functions, None);
    Ok(())
}

/// Until the variants are linked, only the extra argument tells a call of a masked one.
fn called_variant(module: &Module, expr: &Expr) -> Option<Variant> {
    let ExprKind::Call(Callee::Function(id), arguments) = &expr.kind else { return None };
    Some((*id, arguments.len() > module.functions[*id].parameters.len()))
}

/// A header's collective function looks after inactive threads itself, and only needs the flag.
fn collective(module: &Module, mut function: Function, is_masked: bool) -> Function {
    let active =
        if is_masked { function.add_parameter("active", Type::BOOL) } else { Expr::bool(true) };
    ir::walk_exprs_mut(&mut function.body, &mut |expr| match &mut expr.kind {
        ExprKind::Call(Callee::Builtin(builtin), _) if builtin.kind == BuiltinKind::Active => {
            *expr = active.clone()
        }
        ExprKind::Call(Callee::Function(id), arguments)
            if is_masked && module.functions[*id].is_collective =>
        {
            arguments.push(active.clone());
        }
        _ => {}
    });
    function
}
