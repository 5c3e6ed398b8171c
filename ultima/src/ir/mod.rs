//! A typed, monomorphic program: no templates, overloads, classes, references or lambdas.
//!
//! Expressions are pure. They may read memory, but can be repeated, dropped or evaluated in any
//! order. Statements carry every effect, and so fix the order of evaluation.
//!
//! There is no recursion, and a function comes after every function that it calls.

mod arena;
mod expr;
mod stmt;
mod types;

pub use arena::{Arena, Id};
pub use expr::{BinaryOp, Builtin, BuiltinKind, Callee, Expr, ExprKind, UnaryOp};
pub use stmt::{Block, Case, Loop, Stmt, Unroll, walk, walk_exprs, walk_exprs_mut, walk_mut};
pub use types::{Field, Pointer, Qualifiers, Record, Scalar, Spaces, Type};

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::Location;

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub records: Arena<Record>,
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
    pub entries: Vec<Entry>,
    /// The header function that tells every thread of a block whether any passed it `true`.
    pub vote: Option<Id<Function>>,
}

/// A function that the output offers to its user.
#[derive(Clone, Debug)]
pub struct Entry {
    pub function: Id<Function>,
    pub is_kernel: bool,
    pub cuda_name: String,
    pub mangled_name: String,
    pub name_expressions: Vec<String>,
    pub max_threads: Option<u32>,
    /// The globals that follow the function's own parameters, once they are hoisted.
    pub hidden: Vec<Id<Global>>,
}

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

    fn redirect_calls(&mut self, moved: impl Fn(Id<Function>) -> Id<Function>) {
        walk_exprs_mut(&mut self.body, &mut |expr| {
            if let ExprKind::Call(Callee::Function(callee), _) = &mut expr.kind {
                *callee = moved(*callee);
            }
        });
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

/// A variable that outlives a call.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub alignment: Option<u64>,
    /// Built from literals alone.
    pub initializer: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Read-only data inside the program.
    Literal,
    /// A buffer that the host keeps for the module: `__device__` and `__constant__` variables.
    Device,
    /// A buffer in which a thread records why it stopped.
    Status,
    Shared,
    /// The memory behind every `extern __shared__` array, sized by the launch.
    DynamicShared,
    /// One for each thread of a launch.
    Thread,
}

impl Storage {
    pub fn space(self) -> Spaces {
        match self {
            Self::Literal => Spaces::CONSTANT,
            Self::Device | Self::Status => Spaces::GLOBAL,
            Self::Shared | Self::DynamicShared => Spaces::LOCAL,
            Self::Thread => Spaces::PRIVATE,
        }
    }
}

impl Module {
    pub fn entry_of(&self, function: Id<Function>) -> Option<usize> {
        self.entries.iter().position(|entry| entry.function == function)
    }

    pub fn global(&self, id: Id<Global>) -> Expr {
        Expr::new(ExprKind::Global(id), self.globals[id].ty.clone())
    }

    pub fn call(&self, id: Id<Function>, arguments: Vec<Expr>) -> Expr {
        Expr::new(
            ExprKind::Call(Callee::Function(id), arguments),
            self.functions[id].result.clone(),
        )
    }

    /// The space and qualifiers of a pointer to `place`.
    pub fn pointer_to(&self, function: &Function, place: &Expr) -> Pointer {
        let (spaces, qualifiers) = match &place.kind {
            ExprKind::Local(id) => (Spaces::PRIVATE, function.locals[*id].qualifiers),
            ExprKind::Global(id) => {
                (self.globals[*id].storage.space(), self.globals[*id].qualifiers)
            }
            ExprKind::Deref(pointer) => {
                (pointer.ty.pointer().spaces, pointer.ty.pointer().qualifiers)
            }
            ExprKind::Index(base, _) => {
                let outer = self.pointer_to(function, base);
                (outer.spaces, outer.qualifiers)
            }
            ExprKind::Field(base, index) => {
                let outer = self.pointer_to(function, base);
                (outer.spaces, outer.qualifiers | self.record(&base.ty).fields[*index].qualifiers)
            }
            _ => (Spaces::PRIVATE, Qualifiers::NONE),
        };
        Pointer { pointee: place.ty.clone(), spaces, qualifiers }
    }

    pub fn address_of(&self, function: &Function, place: Expr) -> Expr {
        let pointer = self.pointer_to(function, &place);
        place.address(pointer.into())
    }

    pub fn field(&self, base: Expr, index: usize) -> Expr {
        let ty = self.record(&base.ty).fields[index].ty.clone();
        match base.kind {
            ExprKind::Aggregate(mut parts) if index < parts.len() => parts.swap_remove(index),
            _ => Expr::new(ExprKind::Field(base.into(), index), ty),
        }
    }

    /// A module of one entry, with only the functions that it needs.
    pub fn part_for(&self, entry: &Entry) -> Self {
        let mut pending: Vec<_> = self.vote.into_iter().chain([entry.function]).collect();
        let mut needed = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if needed.insert(id) {
                pending.extend(self.functions[id].callees());
            }
        }
        let (mut functions, mut moved) = (Arena::default(), HashMap::new());
        for id in needed {
            let mut function = self.functions[id].clone();
            function.redirect_calls(|callee| moved[&callee]);
            moved.insert(id, functions.push(function));
        }
        Self {
            records: self.records.clone(),
            globals: self.globals.clone(),
            functions,
            entries: vec![Entry { function: moved[&entry.function], ..entry.clone() }],
            vote: self.vote.map(|vote| moved[&vote]),
        }
    }

    /// Builds the functions anew, callees first. `rewrite` gets each with its calls already
    /// redirected, and may add functions before it.
    pub fn rebuild(&mut self, mut rewrite: impl FnMut(&mut Self, Function) -> Function) {
        let mut moved: Vec<Id<Function>> = Vec::new();
        for mut function in std::mem::take(&mut self.functions).into_values() {
            function.redirect_calls(|callee| moved[callee.index()]);
            let rewritten = rewrite(self, function);
            moved.push(self.functions.push(rewritten));
        }
        self.entries.iter_mut().for_each(|entry| entry.function = moved[entry.function.index()]);
        self.vote = self.vote.map(|vote| moved[vote.index()]);
    }
}
