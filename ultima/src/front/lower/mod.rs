//! Lowers the functions that the entries reach, each when it is first called.

mod assembly;
mod bindings;
mod body;
mod braces;
mod builtins;
mod calls;
mod casts;
mod classes;
mod expressions;
mod function_pointers;
mod functions;
mod globals;
mod initializers;
mod lambdas;
mod layout;
mod loops;
mod moves;
mod names;
mod objects;
mod operators;
mod order;
mod parts;
mod printf;
mod statements;
mod types;
mod variables;

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use libclang::{Cursor, Kind, Unit};

use super::Result;
use super::probes::{Probes, Question};
use super::syntax::Syntax;
use crate::effects::Effects;
use crate::ir::{Expr, Function, Global, Id, Module, Record, Type};
use crate::{Diagnostic, Options};
use body::Body;
use classes::Class;

type CppType<'u> = libclang::Type<'u>;

/// What an expression designates.
#[derive(Clone)]
pub enum Value {
    /// An object, which can be assigned to and referred to.
    Place(Expr),
    /// A value. A string literal and an `extern __shared__` array are pointers from the start.
    Rvalue(Expr),
    /// A bit-field: the array of bytes that holds it, its first bit and its width.
    Bits { bytes: Expr, offset: u64, width: u64, ty: Type },
}

impl Value {
    /// The object, or the bytes that hold a bit-field.
    fn storage(&self) -> &Expr {
        let (Self::Place(expr) | Self::Rvalue(expr) | Self::Bits { bytes: expr, .. }) = self;
        expr
    }

    fn ty(&self) -> &Type {
        match self {
            Self::Place(expr) | Self::Rvalue(expr) => &expr.ty,
            Self::Bits { ty, .. } => ty,
        }
    }
}

pub struct Lowerer<'u> {
    options: Options,
    pub probes: Probes<'u>,
    module: Module,
    /// Those of each function of the module.
    effects: Vec<Effects>,
    /// The functions in the headers' namespace `__ultima`, which the lowering calls by name.
    library: HashMap<String, Vec<Cursor<'u>>>,
    classes: HashMap<Cursor<'u>, Rc<Class<'u>>>,
    records: HashMap<Cursor<'u>, Result<Id<Record>>>,
    /// `None` while the function is being lowered.
    functions: HashMap<Cursor<'u>, Option<Result<Id<Function>>>>,
    globals: HashMap<Cursor<'u>, Value>,
    dynamic_shared: Option<Id<Global>>,
    /// The constants that each thread computes for itself, with the functions that do so.
    computed: Vec<(Id<Global>, Id<Function>)>,
    /// For each closure type, the variable behind each field. `None` is `this`.
    captures: HashMap<Cursor<'u>, Vec<Option<Cursor<'u>>>>,
    /// The functions whose address is taken. A call through a pointer sees those found so far.
    pub pointed_to: Vec<Cursor<'u>>,
    pub has_indirect_call: bool,
    /// Whether `double` is taken as `float`, which is right only while literals alone make it.
    pub narrows_doubles: bool,
    /// Whether that has turned out wrong, so that the source must be lowered again.
    pub needs_doubles: Cell<bool>,
    body: Body<'u>,
}

impl<'u> Lowerer<'u> {
    pub fn new(unit: &'u Unit, options: &Options, probes: Probes<'u>) -> Self {
        let mut library = HashMap::<_, Vec<_>>::new();
        let namespaces =
            unit.root().children().into_iter().filter(|child| child.kind() == Kind::Namespace);
        for namespace in namespaces.filter(|namespace| namespace.name() == "__ultima") {
            for function in namespace.children().into_iter().filter(|child| child.is_function()) {
                library.entry(function.name()).or_default().push(function);
            }
        }
        Self {
            options: options.clone(),
            probes,
            module: Module::default(),
            effects: Vec::new(),
            library,
            classes: HashMap::new(),
            records: HashMap::new(),
            functions: HashMap::new(),
            globals: HashMap::new(),
            dynamic_shared: None,
            computed: Vec::new(),
            captures: HashMap::new(),
            pointed_to: Vec::new(),
            has_indirect_call: false,
            narrows_doubles: false,
            needs_doubles: Cell::new(false),
            body: Body::new(),
        }
    }

    /// The module, which is incomplete if there are probes still to be answered.
    pub fn finish(mut self) -> (Module, Vec<Question>) {
        let vote = self.library_function("any_in_block", None);
        self.module.vote = vote.and_then(|vote| self.function(vote)).ok();
        (self.module, self.probes.unanswered)
    }

    /// A function of the namespace `__ultima`. Overloads are told apart by their first parameter.
    fn library_function(&mut self, name: &str, first: Option<&Type>) -> Result<Cursor<'u>> {
        let overloads = self.library.get(name).cloned().unwrap_or_default();
        let is_only = overloads.len() == 1;
        let mut fits = |function: &Cursor<'u>| {
            let parameter = function.ty().parameters().first().and_then(|ty| self.ty(*ty).ok());
            is_only || parameter.as_ref() == first
        };
        let found = overloads.iter().find(|function| fits(function));
        found.copied().ok_or_else(|| Diagnostic::error(format!("`{name}` is not supported")).into())
    }

    /// Calls a function of the namespace `__ultima`, converting the arguments as needed.
    fn call_library(&mut self, name: &str, arguments: Vec<Expr>) -> Result<Expr> {
        let function =
            self.library_function(name, arguments.first().map(|argument| &argument.ty))?;
        let mut converted = Vec::new();
        for (argument, ty) in arguments.into_iter().zip(function.ty().parameters()) {
            converted.push(argument.cast(self.ty(ty)?));
        }
        self.invoke(function, converted)
    }
}
