//! Implements pointers whose address space is known only at run time.
//!
//! Such a pointer is a `ulong`: the address, with a tag for its space mixed into the top byte.
//! Global memory has no tag, so a pointer that the host wrote is already in this form. A pointer
//! that is cast to an integer gets the same tag, and so survives the way back.

use std::collections::HashMap;

use crate::ir::{
    BinaryOp, Block, Builtin, BuiltinKind, Callee, Expr, ExprKind, Function, Id, Module, Pointer,
    Spaces, Stmt, Type,
};
use crate::{Diagnostic, Error};

const TAG_SHIFT: u64 = 56;

fn tag(space: Spaces) -> Option<i128> {
    [(Spaces::LOCAL, 0x51), (Spaces::PRIVATE, 0x52), (Spaces::CONSTANT, 0x53)]
        .into_iter()
        .find(|(s, _)| *s == space)
        .map(|(_, tag)| tag)
}

pub fn run(module: &mut Module) -> Result<(), Error> {
    let (mut helpers, mut error) = (HashMap::new(), None);
    let has_tagged_null = has_tagged_null(module);
    module.rebuild(|module, mut function| {
        let mut pass = Pass { module, helpers: &mut helpers, has_tagged_null, has_private_atomic: false };
        pass.block(&mut function.body);
        if pass.has_private_atomic {
            let message = "an atomic operation needs global or shared memory, but gets a thread's own variable";
            error.get_or_insert(Diagnostic::error(message));
        }
        // A header's function has no location, so the next that has one is probably its caller.
        error = error.take().map(|error| error.at(function.location.clone()));
        function
    });
    error.map_or(Ok(()), |error| Err(error.into()))
}

/// What a helper does with the pointer once it knows its space.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Access {
    Load,
    Store,
    Builtin(Builtin),
}

struct Pass<'m> {
    module: &'m mut Module,
    helpers: &'m mut HashMap<(Access, Vec<Type>, Type), Id<Function>>,
    has_tagged_null: bool,
    has_private_atomic: bool,
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            if let Stmt::Assign(place, value) = stmt
                && is_generic_place(place)
            {
                self.expr(value);
                let arguments = vec![self.address(place.take()), value.take()];
                *stmt = Stmt::Call(None, self.dispatch(Access::Store, arguments, Type::Void));
                continue;
            }
            stmt.exprs_mut().for_each(|expr| self.expr(expr));
            stmt.blocks_mut().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let (ty, is_load) = (expr.ty.clone(), is_generic_place(expr));
        match &mut expr.kind {
            ExprKind::Address(place) if is_generic_place(place) => {
                return *expr = self.address(place.take()).cast(ty);
            }
            _ if is_load => {
                let address = self.address(expr.take());
                return *expr = self.dispatch(Access::Load, vec![address], ty);
            }
            _ => expr.each_child_mut(|child| self.expr(child)),
        }
        match &mut expr.kind {
            ExprKind::Cast(pointer) if pointer.ty.is_generic_pointer() && ty == Type::BOOL => {
                *expr = self.is_null(pointer.take()).not()
            }
            ExprKind::Cast(pointer)
                if ty.is_generic_pointer() || ty.is_integer() && ty != Type::BOOL =>
            {
                if let Some(space) = pointer.ty.as_pointer().map(|pointer| pointer.spaces) {
                    *expr = toggle_tag(pointer.take(), space).cast(ty);
                }
            }
            ExprKind::Binary(op, left, right) if left.ty.is_generic_pointer() => {
                *expr = self.arithmetic(left.take(), *op, right.take())
            }
            ExprKind::Call(Callee::Builtin(builtin), arguments) => {
                let is_unshared = |a: &Expr| {
                    a.ty.as_pointer().is_some_and(|p| {
                        p.spaces != Spaces::NONE && atomic_spaces(p.spaces).is_empty()
                    })
                };
                if builtin.kind == BuiltinKind::Atomic && arguments.iter().any(is_unshared) {
                    self.has_private_atomic = true;
                } else if arguments.iter().any(|argument| argument.ty.is_generic_pointer()) {
                    *expr = self.dispatch(
                        Access::Builtin((**builtin).clone()),
                        std::mem::take(arguments),
                        ty,
                    );
                }
            }
            _ => {}
        }
    }

    fn is_null(&self, pointer: Expr) -> Expr {
        let mut bits = pointer.cast(Type::U64);
        if self.has_tagged_null {
            bits = bits.binary(BinaryOp::Shl, Expr::int(64 - TAG_SHIFT));
        }
        bits.binary(BinaryOp::Eq, Expr::zero(Type::U64))
    }

    fn arithmetic(&self, pointer: Expr, op: BinaryOp, other: Expr) -> Expr {
        let ty = pointer.ty.clone();
        let size = Expr::number(self.module.size_of(&ty.pointer().pointee).into(), Type::I64);
        match op {
            BinaryOp::Eq | BinaryOp::Ne
                if [&pointer, &other].iter().any(|side| side.kind == ExprKind::Zero) =>
            {
                let is_null =
                    self.is_null(if other.kind == ExprKind::Zero { pointer } else { other });
                if op == BinaryOp::Eq { is_null } else { is_null.not() }
            }
            _ if op.is_comparison() => pointer.cast(Type::U64).binary(op, other.cast(Type::U64)),
            _ if other.ty.is_pointer() => pointer
                .cast(Type::U64)
                .binary(op, other.cast(Type::U64))
                .cast(Type::I64)
                .binary(BinaryOp::Div, size),
            _ => {
                let distance = other.cast(Type::I64).binary(BinaryOp::Mul, size).cast(Type::U64);
                pointer.cast(Type::U64).binary(op, distance).cast(ty)
            }
        }
    }

    /// The address of a place that is reached through a generic pointer.
    fn address(&mut self, place: Expr) -> Expr {
        match place.kind {
            ExprKind::Deref(mut pointer) => {
                self.expr(&mut pointer);
                *pointer
            }
            ExprKind::Index(array, mut index) => {
                let array = self.address(*array);
                self.expr(&mut index);
                let first = array.ty.retarget(place.ty);
                self.arithmetic(array.cast(first), BinaryOp::Add, *index)
            }
            ExprKind::Field(record, index) => {
                let offset = Expr::number(
                    self.module.record(&record.ty).fields[index].offset.into(),
                    Type::U64,
                );
                let record = self.address(*record);
                let field = record.ty.retarget(place.ty);
                record.cast(Type::U64).binary(BinaryOp::Add, offset).cast(field)
            }
            _ => unreachable!("a generic place starts at a pointer"),
        }
    }

    /// Calls a function that tests the tag, and then does `access` in that space.
    fn dispatch(&mut self, access: Access, arguments: Vec<Expr>, result: Type) -> Expr {
        let key = (access, arguments.iter().map(|argument| argument.ty.clone()).collect(), result);
        let id = *self.helpers.entry(key).or_insert_with_key(|(access, types, result)| {
            let name = match access {
                Access::Load => "load_any",
                Access::Store => "store_any",
                Access::Builtin(_) => "in_any_space",
            };
            let mut helper = Function::new(name, result.clone());
            let name = |ty: &Type| if ty.is_pointer() { "pointer" } else { "value" };
            let parameters: Vec<_> =
                types.iter().map(|ty| helper.add_parameter(name(ty), ty.clone())).collect();
            helper.body = by_space(&mut helper, access, parameters);
            self.module.functions.push(helper)
        });
        self.module.call(id, arguments)
    }
}

fn by_space(helper: &mut Function, access: &Access, mut arguments: Vec<Expr>) -> Block {
    let candidates = if matches!(access, Access::Builtin(_)) { arguments.len() } else { 1 };
    let Some(index) =
        arguments[..candidates].iter().position(|argument| argument.ty.is_generic_pointer())
    else {
        return match access {
            Access::Load => vec![Stmt::Return(Some(arguments[0].take().deref()))],
            Access::Store => vec![Stmt::Assign(arguments[0].take().deref(), arguments[1].take())],
            Access::Builtin(builtin) => {
                let call = Expr::new(
                    ExprKind::Call(Callee::Builtin(builtin.clone().into()), arguments),
                    helper.result.clone(),
                );
                if call.ty == Type::Void {
                    return vec![Stmt::Call(None, call)];
                }
                let result = helper.add_temporary("result", call.ty.clone());
                vec![Stmt::Call(Some(result), call), Stmt::Return(Some(helper.local(result)))]
            }
        };
    };
    let (pointer, generic) = (arguments[index].ty.pointer().clone(), arguments[index].clone());
    let mut spaces: Vec<_> = pointer.spaces.each().collect();
    match access {
        Access::Builtin(builtin) if builtin.kind == BuiltinKind::Atomic => {
            spaces = atomic_spaces(pointer.spaces)
        }
        Access::Builtin(builtin) if builtin.kind.is_pure() || pointer.qualifiers.is_const => {}
        Access::Load => {}
        _ => spaces.retain(|space| *space != Spaces::CONSTANT),
    }
    // Global memory, which has no tag to test, comes first and so ends up in the last `else`.
    spaces.into_iter().fold(Block::new(), |otherwise, space| {
        arguments[index] = toggle_tag(generic.clone(), space)
            .cast(Pointer { spaces: space, ..pointer.clone() }.into());
        let body = by_space(helper, access, arguments.clone());
        let top_byte = generic.clone().cast(Type::U64).binary(BinaryOp::Shr, Expr::int(TAG_SHIFT));
        match tag(space).filter(|_| !otherwise.is_empty()) {
            Some(tag) => vec![Stmt::If(
                top_byte.binary(BinaryOp::Eq, Expr::number(tag, Type::U64)),
                body,
                otherwise,
            )],
            None => body,
        }
    })
}

fn atomic_spaces(spaces: Spaces) -> Vec<Spaces> {
    spaces.each().filter(|space| (Spaces::GLOBAL | Spaces::LOCAL).contains(*space)).collect()
}

fn toggle_tag(pointer: Expr, space: Spaces) -> Expr {
    let address = pointer.cast(Type::U64);
    match tag(space) {
        Some(tag) => address.binary(BinaryOp::BitXor, Expr::number(tag << TAG_SHIFT, Type::U64)),
        None => address,
    }
}

/// Whether a null pointer into a tagged space is ever kept. If none is, null tests need not ignore
/// the tag, and so also work on the devices where 0 is a valid local or private address.
fn has_tagged_null(module: &Module) -> bool {
    fn keeps_null(module: &Module, expr: &Expr) -> bool {
        let is_tagged =
            |ty: &Type| ty.as_pointer().is_some_and(|pointer| tag(pointer.spaces).is_some());
        let mut found = match (&expr.kind, &expr.ty) {
            (ExprKind::Aggregate(parts), Type::Record(id))
                if parts.len() == module.records[*id].fields.len() =>
            {
                false
            }
            (ExprKind::Zero | ExprKind::Aggregate(_), ty) => module.holds(ty, &is_tagged),
            _ => false,
        };
        let is_compared = |child: &Expr| {
            expr.ty == Type::BOOL
                && matches!(expr.kind, ExprKind::Binary(..))
                && child.kind == ExprKind::Zero
        };
        expr.each_child(|child| found = found || !is_compared(child) && keeps_null(module, child));
        found
    }
    let mut statements = module.functions.values().flat_map(|function| &function.body);
    statements.any(|stmt| stmt.any(&|stmt| stmt.exprs().any(|expr| keeps_null(module, expr))))
}

fn is_generic_place(expr: &Expr) -> bool {
    matches!(&expr.root().kind, ExprKind::Deref(pointer) if pointer.ty.is_generic_pointer())
}
