//! Passes variables down from the kernel. OpenCL C 1.2 has only constants at file scope, and
//! local memory only in a kernel.

use std::collections::{BTreeSet, HashMap};

use crate::ir::{
    self, Callee, Expr, ExprKind, Function, Global, Id, Module, Pointer, Stmt, Storage, Type,
};
use crate::{Diagnostic, Error, Target};

pub fn run(module: &mut Module, target: &Target) -> Result<(), Error> {
    let mut needs: Vec<BTreeSet<Id<Global>>> = Vec::new();
    for id in module.functions.ids() {
        let mut function = module.functions[id].clone();
        let mut needed = BTreeSet::new();
        ir::walk_exprs(&function.body, &mut |expr| match expr.kind {
            ExprKind::Global(global) if module.globals[global].storage != Storage::Literal => {
                _ = needed.insert(global)
            }
            _ => needed.extend(expr.callee().iter().flat_map(|callee| &needs[callee.index()])),
        });
        let entry = module.entry_of(id);
        let mut places = HashMap::new();
        for &global in &needed {
            let Global { name, ty, storage, initializer, .. } = module.globals[global].clone();
            let is_shared = matches!(storage, Storage::Shared | Storage::DynamicShared);
            if is_shared
                && entry
                    .is_some_and(|entry| target.split_blocks || !module.entries[entry].is_kernel)
            {
                let reason = if target.split_blocks {
                    "its blocks cannot be split"
                } else {
                    "it cannot be exported"
                };
                let message = format!("`{}` uses shared memory, so {reason}", function.name);
                return Err(Diagnostic::error(message).at(function.location).into());
            }
            places.insert(
                global,
                match (entry, storage) {
                    // The writer declares these.
                    (Some(_), Storage::Shared) => module.global(global),
                    (Some(_), Storage::Thread) => {
                        let local = function.add_local(name, ty);
                        function.body.insert(0, Stmt::Let(local, initializer));
                        function.local(local)
                    }
                    _ => {
                        entry
                            .into_iter()
                            .for_each(|entry| module.entries[entry].hidden.push(global));
                        let whole = module.pointer_to(&function, &module.global(global));
                        let first = Pointer {
                            pointee: first_element(module.global(global)).ty,
                            ..whole.clone()
                        };
                        function.add_parameter(name, first.into()).cast(whole.into()).deref()
                    }
                },
            );
        }
        rewrite(module, &mut function, &places, &needs);
        module.functions[id] = function;
        needs.push(needed);
    }
    Ok(())
}

fn rewrite(
    module: &Module,
    function: &mut Function,
    places: &HashMap<Id<Global>, Expr>,
    needs: &[BTreeSet<Id<Global>>],
) {
    let mut body = std::mem::take(&mut function.body);
    ir::walk_exprs_mut(&mut body, &mut |expr| match &mut expr.kind {
        ExprKind::Global(global) => {
            *expr = places.get(global).cloned().unwrap_or_else(|| expr.take())
        }
        ExprKind::Address(place) => *expr = place.take().address(expr.ty.clone()),
        ExprKind::Index(array, index) => *expr = element(array.take(), index.take()),
        ExprKind::Call(Callee::Function(callee), arguments) => {
            let needed = needs[callee.index()].iter();
            arguments.extend(
                needed.map(|global| {
                    module.address_of(function, first_element(places[global].clone()))
                }),
            );
        }
        _ => {}
    });
    function.body = body;
}

/// An array is passed as a pointer to its first element, which reads better than one to the whole.
fn first_element(place: Expr) -> Expr {
    if place.ty.is_array() { element(place, Expr::int(0)) } else { place }
}

fn element(array: Expr, index: Expr) -> Expr {
    if let (ExprKind::Deref(pointer), Type::Array(element, _)) = (&array.kind, &array.ty)
        && let ExprKind::Cast(first) = &pointer.kind
        && first
            .ty
            .as_pointer()
            .is_some_and(|_| first.ty == pointer.ty.retarget((**element).clone()))
    {
        return first.clone().index(index);
    }
    array.index(index)
}
