//! What a function may read and write. Order of execution is ignored.

use crate::ir::{
    self, BuiltinKind, Callee, Expr, ExprKind, Function, Id, Local, Module, Spaces, Stmt, Storage,
    Type,
};

/// The memory that a pointer may refer to. A function's own variables are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origins(u128);

impl Origins {
    const NONE: Self = Self(0);
    const VARIABLE: Self = Self(1);
    /// Whatever a pointer refers to that was kept in memory or in an integer.
    pub const ESCAPED: Self = Self(2);

    /// What a parameter points to, or the pointers inside it do. Late parameters share a bit.
    pub fn parameter(index: usize) -> Self {
        Self(4 << index.min(125))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Restates a callee's origins for its caller.
    fn through(self, arguments: &[Self]) -> Self {
        let mut origins = Self(self.0 & (Self::VARIABLE.0 | Self::ESCAPED.0));
        for (index, argument) in arguments.iter().enumerate() {
            if self.meets(Self::parameter(index)) {
                origins.add(*argument);
            }
        }
        origins
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Origins,
    pub writes: Origins,
    /// Pointers that are stored in memory or turned into integers.
    pub escapes: Origins,
    /// The memory that pointers are loaded from. One that is made from other bits counts as escaped.
    follows: Origins,
    returns: Origins,
    /// May turn a pointer to `const` global memory into one that allows writing.
    pub drops_const: bool,
    /// Prints, ends the thread or has another effect that is not a plain store.
    pub acts: bool,
    pub synchronizes: bool,
    /// Asks which thread it is.
    pub varies: bool,
    /// Uses a variable that the module or the block shares.
    pub uses_variables: bool,
}

impl Effects {
    /// Whether a call may be an expression.
    pub fn is_pure(&self) -> bool {
        self.writes == Origins::NONE && !self.acts && !self.synchronizes
    }

    /// Whether it may touch memory that it knows of only by an address. A pointer that was merely
    /// kept in one of its own variables is no such address.
    pub fn follows_addresses(&self) -> bool {
        (self.reads.meets(Origins::ESCAPED) || self.writes.meets(Origins::ESCAPED))
            && self.follows != Origins::NONE
    }

    /// Whether threads that pass equal arguments get equal results.
    pub fn is_uniform(&self) -> bool {
        self.is_pure() && !self.varies && self.reads == Origins::NONE
    }
}

/// The effects of every function, by index.
pub fn of_module(module: &Module) -> Vec<Effects> {
    let mut all = Vec::new();
    for function in module.functions.values() {
        all.push(of_function(module, &all, function));
    }
    all
}

/// `known` holds the effects of everything that `function` calls.
pub fn of_function(module: &Module, known: &[Effects], function: &Function) -> Effects {
    let mut analysis = Analysis {
        module,
        known,
        held: vec![Origins::NONE; function.locals.len()],
        grown: Vec::new(),
        effects: Effects::default(),
    };
    for (index, id) in function.parameters.iter().enumerate() {
        if module.holds_pointer(&function.locals[*id].ty) {
            analysis.held[id.index()] = Origins::parameter(index);
        }
    }
    let mut users = vec![Vec::<&Stmt>::new(); function.locals.len()];
    ir::walk(&function.body, &mut |stmt| {
        analysis.statement(stmt);
        let mut note = |expr: &Expr| {
            if let Some(users) = expr.as_local().map(|id| &mut users[id.index()])
                && !users.last().is_some_and(|last| std::ptr::eq(*last, stmt))
            {
                users.push(stmt);
            }
        };
        stmt.exprs().for_each(|expr| expr.walk(&mut note));
    });
    while let Some(id) = analysis.grown.pop() {
        users[id.index()].iter().for_each(|stmt| analysis.statement(stmt));
    }
    analysis.effects
}

struct Analysis<'m> {
    module: &'m Module,
    known: &'m [Effects],
    /// For each local, where the pointers in it may point.
    held: Vec<Origins>,
    /// The locals that may hold more than when their uses were last looked at.
    grown: Vec<Id<Local>>,
    effects: Effects,
}

impl Analysis<'_> {
    fn hold(&mut self, id: Id<Local>, origins: Origins) {
        let held = &mut self.held[id.index()];
        self.grown.extend((origins.0 & !held.0 != 0).then_some(id));
        held.add(origins);
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(id, Some(value)) | Stmt::Call(Some(id), value) => {
                let origins = self.value(value);
                self.hold(*id, origins);
            }
            Stmt::Assign(place, value) => {
                let (target, origins) = (self.place(place), self.value(value));
                self.effects.writes.add(target);
                match place.root().as_local() {
                    Some(id) => self.hold(id, origins),
                    None => self.effects.escapes.add(origins),
                }
            }
            Stmt::Return(Some(value)) => {
                let origins = self.value(value);
                self.effects.returns.add(origins);
            }
            Stmt::Exit => self.effects.acts = true,
            _ => stmt.exprs().for_each(|expr| _ = self.value(expr)),
        }
    }

    /// The pointers in a local may be read and written as something else.
    fn lose_track_of(&mut self, object: &Expr) {
        if let Some(id) = object.as_local().filter(|_| self.module.holds_pointer(&object.ty)) {
            self.effects.escapes.add(self.held[id.index()]);
            self.hold(id, Origins::ESCAPED);
        }
    }

    /// Records that the pointers in a value of `ty`, if it has any, come from `source`.
    fn note_pointers(&mut self, ty: &Type, source: Origins) {
        if self.module.holds_pointer(ty) {
            self.effects.follows.add(source);
        }
    }

    /// Where a place lies.
    fn place(&mut self, place: &Expr) -> Origins {
        match &place.kind {
            ExprKind::Index(base, index) => {
                self.value(index);
                self.place(base)
            }
            ExprKind::Field(base, _) => {
                if self.module.record(&base.ty).is_union {
                    self.effects.drops_const |= self.module.holds_pointer(&base.ty);
                    self.lose_track_of(base.root());
                    self.note_pointers(&base.ty, Origins::ESCAPED);
                }
                self.place(base)
            }
            ExprKind::Deref(pointer) => self.value(pointer),
            ExprKind::Global(id) => match self.module.globals[*id].storage {
                Storage::Literal => Origins::NONE,
                storage => {
                    self.effects.uses_variables |= storage != Storage::Thread;
                    Origins::VARIABLE
                }
            },
            _ => Origins::NONE,
        }
    }

    /// Where the pointers in a value may point.
    fn value(&mut self, expr: &Expr) -> Origins {
        let mut origins = Origins::NONE;
        match &expr.kind {
            _ if expr.is_place() => {
                let source = self.place(expr);
                self.effects.reads.add(source);
                self.note_pointers(&expr.ty, source);
                origins =
                    expr.root().as_local().map_or(Origins::ESCAPED, |id| self.held[id.index()]);
            }
            ExprKind::Address(place) => {
                self.lose_track_of(place.root());
                origins = self.place(place);
            }
            ExprKind::Cast(operand) => {
                origins = self.value(operand);
                self.effects.drops_const |= self.drops_const(&operand.ty, &expr.ty);
                if let (Some(from), Some(to)) = (operand.ty.as_pointer(), expr.ty.as_pointer())
                    && from.pointee != to.pointee
                {
                    self.note_pointers(&from.pointee, Origins::ESCAPED);
                    self.note_pointers(&to.pointee, Origins::ESCAPED);
                }
                if !operand.ty.is_pointer() {
                    origins = Origins::ESCAPED;
                    self.note_pointers(&expr.ty, origins);
                } else if expr.ty.is_integer() && expr.ty != Type::BOOL {
                    self.effects.escapes.add(origins);
                }
            }
            ExprKind::Field(base, _) if self.module.record(&base.ty).is_union => {
                self.effects.drops_const |= self.module.holds_pointer(&base.ty);
                let inside = self.value(base);
                self.effects.escapes.add(inside);
                origins = Origins::ESCAPED;
                self.note_pointers(&base.ty, origins);
            }
            ExprKind::Call(callee, arguments) => origins = self.call(callee, arguments),
            _ => expr.each_child(|child| origins.add(self.value(child))),
        }
        if self.module.holds_pointer(&expr.ty) { origins } else { Origins::NONE }
    }

    fn drops_const(&self, from: &Type, to: &Type) -> bool {
        let Some(from) = from.as_pointer().filter(|_| *to != Type::BOOL) else { return false };
        let to = to.as_pointer();
        let is_guarded = from.qualifiers.is_const && from.spaces.contains(Spaces::GLOBAL);
        is_guarded && to.is_none_or(|to| !to.qualifiers.is_const)
            || self.module.holds_pointer(&from.pointee)
                && to.is_none_or(|to| to.pointee != from.pointee)
    }

    fn call(&mut self, callee: &Callee, arguments: &[Expr]) -> Origins {
        let origins: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        let callee = match callee {
            Callee::Function(id) => self.known[id.index()],
            Callee::Builtin(builtin) => of_builtin(builtin.kind, arguments),
        };
        let effects = &mut self.effects;
        effects.reads.add(callee.reads.through(&origins));
        effects.writes.add(callee.writes.through(&origins));
        effects.escapes.add(callee.escapes.through(&origins));
        effects.follows.add(callee.follows.through(&origins));
        effects.drops_const |= callee.drops_const;
        effects.acts |= callee.acts;
        effects.synchronizes |= callee.synchronizes;
        effects.varies |= callee.varies;
        effects.uses_variables |= callee.uses_variables;
        callee.returns.through(&origins)
    }
}

fn of_builtin(kind: BuiltinKind, arguments: &[Expr]) -> Effects {
    let mut effects = Effects {
        synchronizes: kind == BuiltinKind::Barrier,
        varies: matches!(kind, BuiltinKind::Varying | BuiltinKind::Active),
        ..Effects::default()
    };
    for (index, argument) in arguments.iter().enumerate() {
        if let Some(pointer) = argument.ty.as_pointer() {
            effects.reads.add(Origins::parameter(index));
            if !kind.is_pure() && !pointer.qualifiers.is_const {
                effects.writes.add(Origins::parameter(index));
            }
        }
    }
    effects.returns = effects.reads;
    effects.acts = match kind {
        BuiltinKind::Atomic => true,
        BuiltinKind::Effect => effects.writes == Origins::NONE,
        _ => false,
    };
    effects
}
