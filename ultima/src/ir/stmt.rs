//! Statements, and ways to walk them.

use super::{BinaryOp, BuiltinKind, Expr, ExprKind, Id, Local, Type};

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    /// Declares a local for the rest of the block.
    Let(Id<Local>, Option<Expr>),
    /// Stores to a place that is not an array.
    Assign(Expr, Expr),
    /// Makes a call that has effects, and declares a local for its result.
    Call(Option<Id<Local>>, Expr),
    If(Expr, Block, Block),
    Loop(Box<Loop>),
    Switch(Expr, Vec<Case>),
    Block(Block),
    Break,
    Continue,
    Return(Option<Expr>),
    /// Ends the thread, from any depth of calls.
    Exit,
    Label(String),
    Goto(String),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub condition: Expr,
    /// False for `do ... while`, which has no step.
    pub tests_first: bool,
    /// Runs after the body and after `Continue`. It may `Break`.
    pub step: Block,
    pub body: Block,
    pub unroll: Option<Unroll>,
}

impl Loop {
    /// Replaces the condition by a `Break` that follows `before`.
    pub fn test_in_statements(&mut self, mut before: Block) {
        let condition = std::mem::replace(&mut self.condition, Expr::bool(true));
        before.push(Stmt::when(condition.not(), vec![Stmt::Break]));
        let block = if self.tests_first { &mut self.body } else { &mut self.step };
        block.splice(0..0, before);
        self.tests_first = true;
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Unroll {
    Fully,
    By(u32),
}

/// Part of a switch. It falls through to the next.
#[derive(Clone, Debug)]
pub struct Case {
    /// `None` is the default.
    pub labels: Vec<Option<Expr>>,
    pub body: Block,
}

macro_rules! parts {
    ($exprs:ident, $blocks:ident, $iter:ident, $($mut:tt)?) => {
        /// The expressions directly in this statement.
        pub fn $exprs(&$($mut)? self) -> impl Iterator<Item = &$($mut)? Expr> {
            let exprs = match self {
                Self::Let(_, Some(a)) | Self::Call(_, a) | Self::Return(Some(a)) => [Some(a), None],
                Self::If(a, ..) | Self::Switch(a, _) => [Some(a), None],
                Self::Assign(place, value) => [Some(place), Some(value)],
                Self::Loop(repeat) => [Some(&$($mut)? repeat.condition), None],
                _ => [None, None],
            };
            exprs.into_iter().flatten()
        }

        /// The blocks directly in this statement.
        pub fn $blocks(&$($mut)? self) -> Vec<&$($mut)? Block> {
            match self {
                Self::If(_, accept, reject) => vec![accept, reject],
                Self::Loop(repeat) => vec![&$($mut)? repeat.body, &$($mut)? repeat.step],
                Self::Switch(_, cases) => cases.$iter().map(|case| &$($mut)? case.body).collect(),
                Self::Block(block) => vec![block],
                _ => Vec::new(),
            }
        }
    };
}

impl Stmt {
    parts!(exprs, blocks, iter,);
    parts!(exprs_mut, blocks_mut, iter_mut, mut);

    pub fn when(condition: Expr, body: Block) -> Self {
        Self::If(condition, body, Block::new())
    }

    pub fn repeat(condition: Expr, step: Block, body: Block) -> Self {
        Self::Loop(Loop { condition, tests_first: true, step, body, unroll: None }.into())
    }

    /// Runs `body` with `counter` going from `start` up to `end`.
    pub fn count(counter: Id<Local>, start: u64, end: u64, body: Block) -> Self {
        let index = Expr::new(ExprKind::Local(counter), Type::I32);
        let condition = index.clone().binary(BinaryOp::Lt, Expr::int(end));
        let step = Self::Assign(index.clone(), index.binary(BinaryOp::Add, Expr::int(1)));
        Self::Block(vec![
            Self::Let(counter, Some(Expr::int(start))),
            Self::repeat(condition, vec![step], body),
        ])
    }

    /// The local that this statement declares.
    pub fn declared(&self) -> Option<Id<Local>> {
        match self {
            Self::Let(id, _) | Self::Call(Some(id), _) => Some(*id),
            _ => None,
        }
    }

    /// Whether C can write this in the last part of a `for`.
    pub fn fits_step(&self) -> bool {
        matches!(self, Self::Assign(..) | Self::Call(None, _))
    }

    /// Whether this statement or one inside it passes `test`.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.blocks().into_iter().flatten().any(|inner| inner.any(test))
    }

    /// Whether this is a barrier itself, and not a call of a function that holds one.
    pub fn is_barrier(&self) -> bool {
        let Self::Call(_, call) = self else { return false };
        call.as_builtin().is_some_and(|builtin| builtin.kind == BuiltinKind::Barrier)
    }

    /// Whether control never passes to the next statement.
    pub fn is_jump(&self) -> bool {
        matches!(self, Self::Break | Self::Continue | Self::Return(_) | Self::Exit | Self::Goto(_))
    }
}

/// Visits every statement, outer ones first.
pub fn walk<'b>(block: &'b [Stmt], visit: &mut impl FnMut(&'b Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().into_iter().for_each(|inner| walk(inner, visit));
    }
}

/// Replaces every statement, inner ones first, by what `rewrite` pushes for it.
pub fn walk_mut(block: &mut Block, rewrite: &mut impl FnMut(Stmt, &mut Block)) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().into_iter().for_each(|inner| walk_mut(inner, rewrite));
        rewrite(stmt, block);
    }
}

/// Visits every node of every expression, children first.
pub fn walk_exprs<'b>(block: &'b [Stmt], visit: &mut impl FnMut(&'b Expr)) {
    walk(block, &mut |stmt| stmt.exprs().for_each(|expr| expr.walk(visit)));
}

pub fn walk_exprs_mut(block: &mut [Stmt], visit: &mut impl FnMut(&mut Expr)) {
    for stmt in block {
        stmt.exprs_mut().for_each(|expr| expr.walk_mut(visit));
        stmt.blocks_mut().into_iter().for_each(|inner| walk_exprs_mut(inner, visit));
    }
}
