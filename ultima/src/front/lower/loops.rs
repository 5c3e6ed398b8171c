//! Loops.

use libclang::{Cursor, Kind, TypeKind};

use super::{Lowerer, Question, Result, Syntax, Value};
use crate::Feature;
use crate::front::syntax::header_parts;
use crate::ir::{self, BinaryOp, Block, Expr, ExprKind, Loop, Stmt, Type, Unroll};

struct Parts {
    before_condition: Block,
    condition: Expr,
    body: Block,
    step: Block,
}

impl<'u> Lowerer<'u> {
    /// A statement with attributes, such as a loop after `#pragma unroll`.
    pub(super) fn attributed(&mut self, statement: Cursor<'u>) -> Result<()> {
        let inner = statement
            .children()
            .pop()
            .ok_or_else(|| statement.refuse("this statement is not supported"))?;
        match inner.kind() {
            Kind::While | Kind::Do | Kind::For | Kind::RangeFor => {
                self.loop_statement(inner, unroll(statement))
            }
            _ => self.statement(inner),
        }
    }

    pub(super) fn loop_statement(
        &mut self,
        statement: Cursor<'u>,
        unroll: Option<Unroll>,
    ) -> Result<()> {
        let outer = (self.body.break_depth, self.body.continue_depth);
        self.enclosed(|this| {
            let parts = match (statement.kind(), &statement.children()[..]) {
                (Kind::While, &[condition, body]) => {
                    this.loop_parts(None, Some(condition), body, None)?
                }
                (Kind::While, &[variable, condition, body]) => {
                    this.loop_parts(Some(variable), Some(condition), body, None)?
                }
                (Kind::Do, &[body, condition]) => {
                    this.loop_parts(None, Some(condition), body, None)?
                }
                (Kind::For, &[ref header @ .., body]) => this.for_parts(statement, header, body)?,
                // libclang leaves out C++20's statement before the variable.
                (Kind::RangeFor, &[variable, _, body])
                    if header_parts(statement).is_some_and(|parts| parts.len() == 1) =>
                {
                    this.range_parts(variable, body)?
                }
                _ => return Err(statement.refuse("this form of loop is not supported")),
            };
            this.emit_loop(parts, statement.kind() != Kind::Do, unroll);
            Ok(())
        })?;
        (self.body.break_depth, self.body.continue_depth) = outer;
        Ok(())
    }

    fn for_parts(
        &mut self,
        statement: Cursor<'u>,
        header: &[Cursor<'u>],
        body: Cursor<'u>,
    ) -> Result<Parts> {
        let variable = header.iter().copied().find(|part| part.kind() == Kind::Variable);
        let written: Vec<_> =
            header.iter().copied().filter(|part| part.kind() != Kind::Variable).collect();
        let present = match written.len() {
            0 | 3 => Some(vec![!written.is_empty(); 3]),
            count => header_parts(statement)
                .filter(|parts| parts.len() == 3 && parts.iter().filter(|p| **p).count() == count),
        };
        let present = present.ok_or_else(|| {
            statement.refuse("cannot tell which parts of this `for` are left out")
        })?;
        let mut written = written.into_iter();
        let [start, condition, step] =
            [0, 1, 2].map(|part| present[part].then(|| written.next()).flatten());
        start.map_or(Ok(()), |start| self.statement(start))?;
        self.loop_parts(variable, condition, body, step)
    }

    /// `variable` is declared by the condition.
    fn loop_parts(
        &mut self,
        variable: Option<Cursor<'u>>,
        condition: Option<Cursor<'u>>,
        body: Cursor<'u>,
        step: Option<Cursor<'u>>,
    ) -> Result<Parts> {
        self.enter_loop();
        let (before_condition, test) = self.nested(|this| {
            variable.map_or(Ok(()), |variable| this.declaration(variable))?;
            condition.map_or(Ok(Expr::bool(true)), |condition| this.condition(condition))
        })?;
        if let Some(variable) =
            variable.filter(|_| self.body.objects.len() > self.body.break_depth || step.is_some())
        {
            return Err(variable.refuse_with(
                "this declaration in a loop's condition is not supported",
                "move it into the loop",
            ));
        }
        let body = self.substatement(body)?;
        let (step, ()) =
            self.nested(|this| step.map_or(Ok(()), |step| this.expression_statement(step)))?;
        Ok(Parts { before_condition, condition: test, body, step })
    }

    fn enter_loop(&mut self) {
        (self.body.break_depth, self.body.continue_depth) =
            (self.body.objects.len(), self.body.objects.len());
    }

    /// libclang shows the hidden iterator only through the initialiser of the loop's variable,
    /// and the range only through that of the iterator.
    fn range_parts(&mut self, variable: Cursor<'u>, body: Cursor<'u>) -> Result<Parts> {
        let hidden = |user: Cursor<'u>, prefix: &str| {
            let is_hidden =
                |node: Cursor| node.kind() == Kind::DeclRef && node.name().starts_with(prefix);
            let found = user
                .initializer()
                .and_then(|initializer| initializer.find(&is_hidden)?.referenced());
            found.ok_or_else(|| variable.refuse("this range is not supported"))
        };
        let iterator = hidden(variable, "__begin")?;
        let range = hidden(iterator, "__range")?;
        let ty = range.ty().without_reference();
        let named =
            range.initializer().map(Syntax::stripped).filter(|range| range.kind() == Kind::DeclRef);
        let object = match named {
            Some(name) => self.value(name).and_then(|value| self.materialize(value))?,
            None => self.local(range, "range", range.initializer())?,
        };
        self.body.variables.insert(range, Value::Place(object.clone()));

        let mut parts = if let (TypeKind::Array, Some(length)) = (ty.kind(), ty.length()) {
            let counter = self.body.function.add_local("index", Type::I32);
            let index = self.body.function.local(counter);
            self.emit(Stmt::Let(counter, Some(Expr::int(0))));
            let element = self.module.address_of(&self.body.function, object.index(index.clone()));
            self.body.variables.insert(iterator, Value::Rvalue(element));
            Parts {
                before_condition: Block::new(),
                condition: index.clone().binary(BinaryOp::Lt, Expr::int(length)),
                body: Block::new(),
                step: vec![Stmt::Assign(index.clone(), index.binary(BinaryOp::Add, Expr::int(1)))],
            }
        } else {
            self.iterator_parts(object, ty, iterator)?
        };
        self.enter_loop();
        let lower = |this: &mut Self| {
            this.declaration(variable)?;
            this.substatement(body).map(|block| this.body.block.extend(block))
        };
        parts.body = self.nested(|this| this.scoped(lower))?.0;
        Ok(parts)
    }

    fn iterator_parts(
        &mut self,
        range: Expr,
        ty: libclang::Type<'u>,
        iterator: Cursor<'u>,
    ) -> Result<Parts> {
        let is_member = |node: Cursor| node.kind() == Kind::Member && node.name() == "begin";
        let end = if iterator.initializer().and_then(|begin| begin.find(&is_member)).is_some() {
            "__0.end()"
        } else {
            "end(__0)"
        };
        let question = Question::on_device(
            &[ty, iterator.ty()],
            &format!("auto __2 = {end}; bool __3 = __1 != __2; ++__1;"),
        );
        let answer = self.probes.ask(question, &format!("the end of `{}`", ty.name()))?;
        let [end, test, step] = answer.statements[..] else {
            return Err(iterator.refuse("this range is not supported"));
        };
        let position = self.local(iterator, "iterator", iterator.initializer())?;
        self.bind(&answer.parameters, [Value::Place(range), Value::Place(position)]);
        self.local(end, "end", end.initializer())?;
        let (before_condition, condition) =
            self.nested(|this| this.condition(test.initializer().unwrap_or(test)))?;
        let (step, ()) = self.nested(|this| this.expression_statement(step))?;
        Ok(Parts { before_condition, condition, body: Block::new(), step })
    }

    fn emit_loop(&mut self, parts: Parts, tests_first: bool, unroll: Option<Unroll>) {
        let Parts { before_condition, condition, body, step } = parts;
        let jumps = || {
            body.iter().any(|stmt| stmt.any(&|stmt| matches!(stmt, Stmt::Break | Stmt::Continue)))
        };
        // `do { ... } while (0)` usually just wraps the statements of a macro.
        if !tests_first && condition.as_int() == Some(0) && before_condition.is_empty() && !jumps()
        {
            return self.emit(Stmt::Block(body));
        }
        // A CPU's driver takes several times as long over unrolled code, and gains little.
        let is_cpu = self.options.target.features.contains(&Feature::Cpu);
        let unroll = unroll
            .filter(|how| !is_cpu || matches!(how, Unroll::By(_)) || indexes_own_array(&body));
        let mut repeat = Loop { condition, tests_first, step, body, unroll };
        if !before_condition.is_empty() {
            repeat.test_in_statements(before_condition);
        }
        self.emit(Stmt::Loop(repeat.into()));
    }
}

fn indexes_own_array(body: &Block) -> bool {
    let mut found = false;
    ir::walk_exprs(body, &mut |expr| {
        found |= matches!(expr.kind, ExprKind::Index(..)) && expr.root().as_local().is_some();
    });
    found
}

/// The pragma is only a hint, so one whose count is not a plain number is dropped.
fn unroll(statement: Cursor) -> Option<Unroll> {
    let start = statement.extent().start()?;
    let rest =
        start.contents()[start.offset()..].split(|byte| matches!(byte, b'\n' | b'\r')).next()?;
    let tokens = start.tokens(rest.len());
    let tokens: Vec<_> =
        tokens.iter().map(String::as_str).filter(|token| !matches!(*token, "(" | ")")).collect();
    match tokens[..] {
        ["#", "pragma", "unroll"] | ["#", "pragma", "unroll", "for" | "while" | "do"] => {
            Some(Unroll::Fully)
        }
        ["#", "pragma", "unroll", count, ..]
            if tokens.len() == 4 || tokens[4].starts_with(char::is_alphabetic) =>
        {
            count.parse().ok().filter(|count| *count > 0).map(Unroll::By)
        }
        ["#", "pragma", "nounroll", ..] => Some(Unroll::By(1)),
        ["_Pragma", "\"unroll\"", ..] => Some(Unroll::Fully),
        _ => None,
    }
}
