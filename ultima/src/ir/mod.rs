//! A typed, monomorphic program: no templates, overloads, classes, references or lambdas.
//!
//! Expressions are pure. They may read memory, but can be repeated, dropped or evaluated in any
//! order. Statements carry every effect, and so fix the order of evaluation.
//!
//! There is no recursion, and a function comes after every function that it calls.

mod arena;
mod expr;
mod function;
mod operations;
mod stmt;
mod types;

pub use arena::{Arena, Id};
pub use expr::{Expr, ExprKind};
pub use function::{Function, Local};
pub use operations::{BinaryOp, Builtin, BuiltinKind, Callee, UnaryOp};
pub use stmt::{Block, Case, Loop, Stmt, Unroll, walk, walk_exprs, walk_exprs_mut, walk_mut};
pub use types::{Field, Pointer, Qualifiers, Record, Scalar, Spaces, Type};

use std::collections::{BTreeSet, HashMap};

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

impl Global {
    /// One that the source does not declare.
    pub fn new(name: &str, ty: Type, storage: Storage, initializer: Option<Expr>) -> Self {
        Self {
            name: name.into(),
            ty,
            storage,
            qualifiers: Qualifiers::NONE,
            alignment: None,
            initializer,
        }
    }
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
