//! Checks that the passes left a module that the writer can print as it stands. A failure here is
//! a fault in ultima, and is reported instead of being written out.

use std::collections::HashSet;

use crate::Diagnostic;
use crate::effects::{self, Effects};
use crate::ir::{
    BinaryOp, Block, Callee, Expr, ExprKind, Function, Id, Local, Module, Stmt, Storage, Type,
};

/// A module that passed.
#[derive(Clone, Copy)]
pub struct Valid<'m>(&'m Module);

impl<'m> Valid<'m> {
    pub fn module(self) -> &'m Module {
        self.0
    }
}

pub fn internal_error(what: &str) -> Diagnostic {
    Diagnostic::error(format!("internal error: {what}"))
        .hint("this is a fault in ultima; please report it with the source")
}

pub fn validate(module: &Module) -> Result<Valid<'_>, crate::Error> {
    let effects = effects::of_module(module);
    for (id, function) in module.functions.pairs() {
        let is_kernel = module.entry_of(id).is_some_and(|entry| module.entries[entry].is_kernel);
        let scope = function.parameters.iter().copied().collect();
        let mut validator = Validator { module, effects: &effects, function, is_kernel, scope };
        let outcome = validator.block(&function.body, Position::default());
        outcome.map_err(|fault| {
            internal_error(&format!("{fault} in `{}`", function.name)).at(function.location.clone())
        })?;
    }
    Ok(Valid(module))
}

type Check = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

#[derive(Clone, Copy, Default)]
struct Position {
    can_break: bool,
    can_continue: bool,
}

struct Validator<'m> {
    module: &'m Module,
    effects: &'m [Effects],
    function: &'m Function,
    is_kernel: bool,
    scope: HashSet<Id<Local>>,
}

impl Validator<'_> {
    fn block(&mut self, block: &Block, position: Position) -> Check {
        for stmt in block {
            self.statement(stmt, position)?;
            self.scope.extend(stmt.declared());
        }
        block.iter().filter_map(Stmt::declared).for_each(|id| _ = self.scope.remove(&id));
        Ok(())
    }

    fn statement(&mut self, stmt: &Stmt, position: Position) -> Check {
        stmt.exprs().try_for_each(|expr| self.expr(expr, matches!(stmt, Stmt::Call(..))))?;
        let mut inside = position;
        match stmt {
            Stmt::Let(id, Some(value)) | Stmt::Call(Some(id), value) => {
                require(
                    fits(&value.ty, &self.function.locals[*id].ty),
                    "an initialiser of another type",
                )?;
                require(is_writable(value), "an array as an initialiser")?;
            }
            Stmt::Assign(place, value) => {
                require(
                    place.is_place() && !place.ty.is_array(),
                    "an assignment to what is not a place",
                )?;
                require(fits(&value.ty, &place.ty), "an assignment of another type")?;
            }
            Stmt::If(condition, ..) => {
                require(condition.ty == Type::BOOL, "a condition that is not a bool")?
            }
            Stmt::Loop(repeat) => {
                require(repeat.condition.ty == Type::BOOL, "a condition that is not a bool")?;
                require(
                    repeat.step.iter().all(Stmt::fits_step),
                    "a step that does not fit a `for`",
                )?;
                (inside.can_break, inside.can_continue) = (true, true);
            }
            Stmt::Switch(..) => inside.can_break = true,
            Stmt::Break => require(position.can_break, "a stray `break`")?,
            Stmt::Continue => require(position.can_continue, "a stray `continue`")?,
            Stmt::Return(value) => {
                require(
                    fits(
                        value.as_ref().map_or(&Type::Void, |value| &value.ty),
                        &self.function.result,
                    ),
                    "a result of another type",
                )?;
            }
            Stmt::Exit => return Err("an exit that was not lowered"),
            _ => {}
        }
        stmt.blocks().into_iter().try_for_each(|inner| self.block(inner, inside))
    }

    fn expr(&self, expr: &Expr, may_have_effects: bool) -> Check {
        let mut children = Ok(());
        expr.each_child(|child| children = children.and_then(|()| self.expr(child, false)));
        children?;
        match &expr.kind {
            ExprKind::Local(id) => {
                require(self.scope.contains(id), "a variable out of scope")?;
                require(expr.ty == self.function.locals[*id].ty, "a variable of another type")
            }
            ExprKind::Global(id) => {
                let storage = self.module.globals[*id].storage;
                require(
                    storage == Storage::Literal || storage == Storage::Shared && self.is_kernel,
                    "a global that was not passed down",
                )
            }
            ExprKind::Deref(pointer) => {
                let is_direct = pointer
                    .ty
                    .as_pointer()
                    .is_some_and(|p| !p.spaces.is_generic() && fits(&p.pointee, &expr.ty));
                require(is_direct, "a load through an unsuitable pointer")
            }
            ExprKind::Address(place) => {
                let pointer = Type::from(self.module.pointer_to(self.function, place));
                require(place.is_place() && fits(&pointer, &expr.ty), "an address of another type")
            }
            ExprKind::Field(base, index) => require(
                fits(&self.module.record(&base.ty).fields[*index].ty, &expr.ty),
                "a field of another type",
            ),
            ExprKind::Aggregate(parts) => {
                require(parts.iter().all(is_writable), "an array inside braces")
            }
            ExprKind::Binary(op, left, right) => {
                let moves = left.ty.is_pointer()
                    && right.ty.is_integer()
                    && matches!(op, BinaryOp::Add | BinaryOp::Sub);
                require(
                    moves || op.is_shift() || fits(&left.ty, &right.ty),
                    "operands of different types",
                )
            }
            ExprKind::Select(condition, accept, reject) => require(
                condition.ty == Type::BOOL && fits(&accept.ty, &reject.ty),
                "a choice between different types",
            ),
            ExprKind::Cast(operand) => match (operand.ty.as_pointer(), expr.ty.as_pointer()) {
                (Some(from), Some(to)) => require(
                    from.spaces == to.spaces || from.spaces.is_generic() && to.spaces.is_generic(),
                    "a cast between address spaces",
                ),
                _ => require(
                    [&operand.ty, &expr.ty]
                        .iter()
                        .all(|ty| ty.is_pointer() || ty.as_scalar().is_some()),
                    "a cast of a record",
                ),
            },
            ExprKind::Call(Callee::Function(id), arguments) => {
                let callee = &self.module.functions[*id];
                let parameters =
                    callee.parameters.iter().map(|parameter| &callee.locals[*parameter].ty);
                let all_fit = arguments.len() == parameters.len()
                    && arguments.iter().zip(parameters).all(|(a, ty)| fits(&a.ty, ty));
                require(all_fit && fits(&callee.result, &expr.ty), "a call with other types")?;
                require(
                    may_have_effects || !self.effects[id.index()].synchronizes,
                    "a barrier inside an expression",
                )
            }
            ExprKind::Call(Callee::Builtin(builtin), _) => require(
                may_have_effects || builtin.kind.is_pure(),
                "an effect inside an expression",
            ),
            _ => Ok(()),
        }
    }
}

/// C can write the value of an array only as braces.
fn is_writable(value: &Expr) -> bool {
    !value.ty.is_array() || matches!(value.kind, ExprKind::Aggregate(_) | ExprKind::Zero)
}

/// Whether two types are the same, apart from qualifiers.
fn fits(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Pointer(a), Type::Pointer(b)) => {
            a.spaces == b.spaces && fits(&a.pointee, &b.pointee)
        }
        (Type::Array(a, m), Type::Array(b, n)) => m == n && fits(a, b),
        _ => a == b,
    }
}
