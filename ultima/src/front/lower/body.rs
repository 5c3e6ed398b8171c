//! The function being built: its statements, scopes and temporaries.

use std::collections::{HashMap, HashSet};

use libclang::Cursor;

use super::{Lowerer, Result, Value};
use crate::ir::{self, Block, Expr, ExprKind, Function, Id, Local, Stmt, Type};

/// An object whose destructor is still to run.
pub type Cleanup<'u> = (Expr, libclang::Type<'u>);

pub struct Body<'u> {
    pub function: Function,
    pub definition: Option<Cursor<'u>>,
    /// The innermost open block.
    pub block: Block,
    pub variables: HashMap<Cursor<'u>, Value>,
    /// The object that `this` points to, and its class.
    pub this: Option<(Expr, libclang::Type<'u>)>,
    pub result_type: Option<libclang::Type<'u>>,
    /// Where the result is built, if it cannot be returned by copying its bytes.
    pub result_place: Option<Expr>,
    /// The objects in scope, oldest first.
    pub objects: Vec<Cleanup<'u>>,
    /// How many of `objects` survive a `break`, and a `continue`.
    pub break_depth: usize,
    pub continue_depth: usize,
    /// The temporaries of the full expression being lowered.
    pub temporaries: Vec<Cleanup<'u>>,
    /// Whether clang should fold what it can, as in the initialiser of a global.
    pub folds: bool,
    /// Where each `asm` statement is, and how clang prints it.
    pub assembly: Vec<(Option<libclang::Position<'u>>, String)>,
    /// The initialisations whose probes are being lowered.
    pub probed: HashSet<Cursor<'u>>,
    pub address_taken: HashSet<Id<Local>>,
    /// The variables whose reads were put off past a write through a pointer, because none pointed
    /// to them so far.
    pub out_of_reach: HashSet<Id<Local>>,
    /// Whether to put off no such read.
    pub is_wary: bool,
}

impl Body<'_> {
    pub fn new() -> Self {
        Self {
            function: Function::new("", Type::Void),
            definition: None,
            block: Block::new(),
            variables: HashMap::new(),
            this: None,
            result_type: None,
            result_place: None,
            objects: Vec::new(),
            break_depth: 0,
            continue_depth: 0,
            temporaries: Vec::new(),
            folds: false,
            assembly: Vec::new(),
            probed: HashSet::new(),
            address_taken: HashSet::new(),
            out_of_reach: HashSet::new(),
            is_wary: false,
        }
    }
}

impl<'u> Lowerer<'u> {
    pub(super) fn emit(&mut self, stmt: Stmt) {
        self.body.block.push(stmt);
    }

    /// The position of the next statement.
    pub(super) fn mark(&self) -> usize {
        self.body.block.len()
    }

    /// Collects what `lower` emits, instead of adding it to the open block.
    pub(super) fn nested<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Block, T)> {
        let outer = std::mem::take(&mut self.body.block);
        let result = lower(self);
        Ok((std::mem::replace(&mut self.body.block, outer), result?))
    }

    /// Lowers an operand that may not be evaluated. A reference to one of its temporaries can
    /// outlive it, so those are declared outside.
    pub(super) fn branch<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Block, T)> {
        let before = self.body.temporaries.len();
        let (mut block, result) = self.nested(lower)?;
        if self.body.temporaries.len() > before {
            let message = "a temporary with a destructor cannot be made inside `?:`, `&&` or `||`";
            return Err(crate::Diagnostic::error(message)
                .hint("write the condition as an `if`")
                .into());
        }
        let Body { function, block: outer, address_taken, .. } = &mut self.body;
        outer.extend(function.hoist_declarations(&mut block, |id| address_taken.contains(&id)));
        Ok((block, result))
    }

    /// Runs `lower`, and then the destructors of the objects that it declared.
    pub(super) fn scoped(&mut self, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let depth = self.body.objects.len();
        lower(self)?;
        if !self.body.block.last().is_some_and(Stmt::is_jump) {
            self.leave_scopes(depth)?;
        }
        self.body.objects.truncate(depth);
        Ok(())
    }

    /// Destroys all but the oldest `depth` objects, as a jump out of their scopes must.
    pub(super) fn leave_scopes(&mut self, depth: usize) -> Result<()> {
        let objects = self.body.objects[depth..].to_vec();
        self.destroy_all(objects)
    }

    fn destroy_all(&mut self, objects: Vec<Cleanup<'u>>) -> Result<()> {
        // Going on after a failure gathers the probes of all of them.
        let outcomes: Vec<_> =
            objects.into_iter().rev().map(|(place, ty)| self.destroy(place, ty)).collect();
        outcomes.into_iter().collect()
    }

    /// Runs `lower`, and then the destructors of the temporaries that it made.
    pub(super) fn full_expression(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let outer = std::mem::take(&mut self.body.temporaries);
        let value = lower(self)?;
        let mark = self.mark();
        let temporaries = std::mem::replace(&mut self.body.temporaries, outer);
        if temporaries.is_empty() {
            return Ok(value);
        }
        self.destroy_all(temporaries)?;
        Ok(if value.ty == Type::Void { value } else { self.spill_at(mark, value) })
    }

    /// A full expression that has no value.
    pub(super) fn full_statement(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.full_expression(|this| lower(this).map(|()| Expr::nothing())).map(drop)
    }

    /// A temporary that is not yet declared.
    pub(super) fn temporary(&mut self, name: &str, ty: Type) -> (Id<Local>, Expr) {
        let id = self.body.function.add_temporary(name, ty);
        (id, self.body.function.local(id))
    }

    pub(super) fn spill(&mut self, value: Expr) -> Expr {
        self.spill_at(self.mark(), value)
    }

    pub(super) fn spill_at(&mut self, mark: usize, value: Expr) -> Expr {
        let (id, temporary) = self.temporary("tmp", value.ty.clone());
        self.body.block.insert(mark, Stmt::Let(id, Some(value)));
        temporary
    }

    /// Declares a local whose initialiser emitted the statements since `mark`, and gave `value`
    /// unless it built the local in place.
    pub(super) fn declare(&mut self, id: Id<Local>, mark: usize, value: Option<Expr>) {
        if value.is_some() && !self.is_used_since(id, mark) {
            return self.emit(Stmt::Let(id, value));
        }
        self.body.block.insert(mark, Stmt::Let(id, None));
        if let Some(value) = value {
            self.assign(self.body.function.local(id), value);
        }
    }

    pub(super) fn is_used_since(&self, id: Id<Local>, mark: usize) -> bool {
        let mut is_used = self.body.address_taken.contains(&id);
        ir::walk_exprs(&self.body.block[mark..], &mut |expr| {
            is_used |= expr.as_local() == Some(id)
        });
        is_used
    }

    pub(super) fn assign(&mut self, mut place: Expr, value: Expr) {
        // An empty base shares its byte with a field.
        if self.module.is_empty_record(&place.ty) {
            return;
        }
        // A `mutable` field is written through a pointer to `const`.
        if self.module.pointer_to(&self.body.function, &place).qualifiers.is_const {
            let address = self.address(place);
            let pointer = address.ty.pointer().clone();
            place = address
                .cast(pointer.pointee.pointer_in(pointer.spaces, pointer.qualifiers.mutable()))
                .deref();
        }
        let statements = self.body.function.assignment(place, value);
        self.body.block.extend(statements);
    }

    pub(super) fn address(&mut self, place: Expr) -> Expr {
        self.body.address_taken.extend(place.root().as_local());
        self.module.address_of(&self.body.function, place)
    }

    /// The value of an object. That of an array is a pointer to its first element.
    pub(super) fn load(&mut self, value: Value) -> Result<Expr> {
        match value {
            _ if value.ty().is_array() => {
                let first = self.materialize(value)?.index(Expr::int(0));
                Ok(self.address(first))
            }
            Value::Place(expr) | Value::Rvalue(expr) => Ok(expr),
            Value::Bits { bytes, offset, width, ty } => {
                let is_signed = ty.as_scalar().is_some_and(|scalar| scalar.is_signed());
                let bytes = self.load(Value::Place(bytes))?;
                let arguments =
                    vec![bytes, Expr::int(offset), Expr::int(width), Expr::bool(is_signed)];
                Ok(self.call_library("load_bits", arguments)?.cast(ty))
            }
        }
    }

    pub(super) fn store(&mut self, target: Value, value: Expr) -> Result<()> {
        if let Value::Bits { bytes, offset, width, .. } = target {
            let bytes = self.load(Value::Place(bytes))?;
            self.call_library(
                "store_bits",
                vec![bytes, Expr::int(offset), Expr::int(width), value],
            )?;
        } else if matches!(&target, Value::Rvalue(value) if !matches!(value.ty, Type::Record(_))) {
            return Err(crate::Diagnostic::error("cannot tell which object this assigns to").into());
        } else {
            let place = self.materialize(target)?;
            self.assign(place, value);
        }
        Ok(())
    }

    /// The object itself, or a temporary that holds the value.
    pub(super) fn materialize(&mut self, value: Value) -> Result<Expr> {
        let is_temporary = |expr: &Expr| {
            expr.root().as_local().is_some_and(|id| self.body.function.locals[id].is_temporary)
        };
        Ok(match value {
            Value::Place(place) => place,
            Value::Rvalue(expr) if is_temporary(&expr) => expr,
            Value::Rvalue(expr) => {
                let (id, temporary) = self.temporary("tmp", expr.ty.clone());
                let mark = self.mark();
                let value = self.settle_array(&temporary, expr);
                self.declare(id, mark, value);
                temporary
            }
            Value::Bits { .. } => {
                let loaded = self.load(value)?;
                self.spill(loaded)
            }
        })
    }

    /// C initialises an array only from braces, so any other is copied into `place` at once.
    /// Returns the value if it is still to be stored.
    pub(super) fn settle_array(&mut self, place: &Expr, value: Expr) -> Option<Expr> {
        if !value.ty.is_array() || matches!(value.kind, ExprKind::Aggregate(_) | ExprKind::Zero) {
            return Some(value);
        }
        self.assign(place.clone(), value);
        None
    }
}
