//! Functions and their variables.

use std::collections::HashSet;

use super::{
    Arena, Block, Callee, Expr, ExprKind, Id, Qualifiers, Stmt, Type, walk_exprs, walk_exprs_mut,
};
use crate::Location;

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub location: Option<Location>,
    pub parameters: Vec<Id<Local>>,
    pub result: Type,
    pub locals: Arena<Local>,
    pub body: Block,
    /// Every thread of the block runs the body, also those that did not make the call.
    pub is_collective: bool,
}

impl Function {
    pub fn new(name: impl Into<String>, result: Type) -> Self {
        Self {
            name: name.into(),
            location: None,
            parameters: Vec::new(),
            result,
            locals: Arena::default(),
            body: Block::new(),
            is_collective: false,
        }
    }

    /// Adds a variable, which a statement must still declare.
    pub fn add_local(&mut self, name: impl Into<String>, ty: Type) -> Id<Local> {
        self.locals.push(Local {
            name: name.into(),
            ty,
            qualifiers: Qualifiers::NONE,
            is_restrict: false,
            is_reference: false,
            is_temporary: false,
            alignment: None,
        })
    }

    pub fn add_temporary(&mut self, name: impl Into<String>, ty: Type) -> Id<Local> {
        let id = self.add_local(name, ty);
        self.locals[id].is_temporary = true;
        id
    }

    pub fn add_parameter(&mut self, name: impl Into<String>, ty: Type) -> Expr {
        let id = self.add_local(name, ty);
        self.parameters.push(id);
        self.local(id)
    }

    pub fn local(&self, id: Id<Local>) -> Expr {
        Expr::new(ExprKind::Local(id), self.locals[id].ty.clone())
    }

    /// The locals that a pointer may refer to.
    pub fn address_taken(&self) -> HashSet<Id<Local>> {
        let mut locals = HashSet::new();
        walk_exprs(&self.body, &mut |expr| {
            if let ExprKind::Address(place) = &expr.kind {
                locals.extend(place.root().as_local());
            }
        });
        locals
    }

    /// Every function that the body calls, once for each call.
    pub fn callees(&self) -> Vec<Id<Function>> {
        let mut callees = Vec::new();
        walk_exprs(&self.body, &mut |expr| {
            callees.extend(expr.callee());
        });
        callees
    }

    pub(super) fn redirect_calls(&mut self, moved: impl Fn(Id<Function>) -> Id<Function>) {
        walk_exprs_mut(&mut self.body, &mut |expr| {
            if let ExprKind::Call(Callee::Function(callee), _) = &mut expr.kind {
                *callee = moved(*callee);
            }
        });
    }

    /// Statements that store `value` in `place`, which may be an array.
    pub fn assignment(&mut self, place: Expr, value: Expr) -> Block {
        let Type::Array(element, length) = place.ty.clone() else {
            return vec![Stmt::Assign(place, value)];
        };
        let (parts, rest) = match value.kind {
            ExprKind::Aggregate(parts) => (parts, None),
            ExprKind::Zero => (Vec::new(), None),
            _ => (Vec::new(), Some(value)),
        };
        let listed = parts.len() as u64;
        let mut block = Block::new();
        for (index, part) in (0..).zip(parts) {
            block.extend(self.assignment(place.clone().index(Expr::int(index)), part));
        }
        if listed < length {
            let counter = self.add_local("i", Type::I32);
            let index = self.local(counter);
            let value =
                rest.map_or(Expr::zero((*element).clone()), |rest| rest.index(index.clone()));
            block.push(Stmt::count(
                counter,
                listed,
                length,
                self.assignment(place.index(index), value),
            ));
        }
        block
    }

    /// Takes the declarations of the `chosen` locals out of `block`, leaving their initialisation.
    pub fn hoist_declarations(
        &mut self,
        block: &mut Block,
        chosen: impl Fn(Id<Local>) -> bool,
    ) -> Block {
        let mut declarations = Block::new();
        for stmt in std::mem::take(block) {
            let Some(id) = stmt.declared().filter(|id| chosen(*id)) else {
                block.push(stmt);
                continue;
            };
            self.locals[id].qualifiers.is_const = false;
            declarations.push(Stmt::Let(id, None));
            match stmt {
                Stmt::Let(_, Some(value)) => block.extend(self.assignment(self.local(id), value)),
                Stmt::Call(_, call) => {
                    let result = self.add_temporary("result", call.ty.clone());
                    block.extend([
                        Stmt::Call(Some(result), call),
                        Stmt::Assign(self.local(id), self.local(result)),
                    ]);
                }
                _ => {}
            }
        }
        declarations
    }

    /// A return with a value that nobody will use.
    pub fn bail_out(&self) -> Stmt {
        Stmt::Return((self.result != Type::Void).then(|| Expr::zero(self.result.clone())))
    }
}

/// A parameter or a variable of one function.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub is_restrict: bool,
    /// A reference parameter of a `__device__` function. That of a kernel is a pointer like any other.
    pub is_reference: bool,
    /// The source does not name it, so the writer may fold it into its only use.
    pub is_temporary: bool,
    pub alignment: Option<u64>,
}
