//! Statements other than loops.

use libclang::{Cursor, Kind, TypeKind};

use super::{Lowerer, Result, Syntax, Value};
use crate::front::syntax::header_parts;
use crate::ir::{Block, Case, Expr, ExprKind, Global, Stmt, Storage, Type};

impl<'u> Lowerer<'u> {
    pub(super) fn statement(&mut self, statement: Cursor<'u>) -> Result<()> {
        let depths = (self.body.objects.len(), self.body.break_depth, self.body.continue_depth);
        match self.statement_of_kind(statement) {
            // This lowering will be thrown away, and goes on only to gather more probes.
            Err(_) if !self.probes.unanswered.is_empty() => {
                self.body.objects.truncate(depths.0);
                (_, self.body.break_depth, self.body.continue_depth) = depths;
                Ok(())
            }
            outcome => outcome.map_err(|error| error.at(statement.location()).into()),
        }
    }

    fn statement_of_kind(&mut self, statement: Cursor<'u>) -> Result<()> {
        match statement.kind() {
            Kind::Null => {}
            Kind::Compound => self.enclosed(|this| this.statements(statement))?,
            Kind::Declarations => {
                statement.children().into_iter().try_for_each(|d| self.declaration(d))?
            }
            Kind::If => self.enclosed(|this| this.if_statement(statement))?,
            Kind::Switch => self.enclosed(|this| this.switch(statement))?,
            Kind::While | Kind::Do | Kind::For | Kind::RangeFor => {
                self.loop_statement(statement, None)?
            }
            Kind::UnexposedStmt => self.attributed(statement)?,
            Kind::Break => self.jump(self.body.break_depth, Stmt::Break)?,
            Kind::Continue => self.jump(self.body.continue_depth, Stmt::Continue)?,
            Kind::Return => self.return_statement(statement.last_operand())?,
            Kind::Label | Kind::Goto if !self.body.objects.is_empty() => {
                return Err(statement
                    .refuse("`goto` is not supported while an object with a destructor is alive"));
            }
            Kind::Label => {
                self.emit(Stmt::Label(statement.name()));
                self.statements(statement)?;
            }
            Kind::Goto => {
                statement.children().iter().for_each(|label| self.emit(Stmt::Goto(label.name())))
            }
            Kind::Case | Kind::Default => {
                return Err(statement
                    .refuse("a `case` inside another statement of its `switch` is not supported"));
            }
            Kind::Asm => self.assembly(statement)?,
            _ if statement.is_expression() => self.expression_statement(statement)?,
            _ => {
                return Err(statement.refuse(format!(
                    "this statement ({}) is not supported",
                    statement.kind_name()
                )));
            }
        }
        Ok(())
    }

    pub(super) fn expression_statement(&mut self, expression: Cursor<'u>) -> Result<()> {
        self.full_statement(|this| this.discard(expression))
    }

    pub(super) fn statements(&mut self, parent: Cursor<'u>) -> Result<()> {
        parent.children().into_iter().try_for_each(|statement| self.statement(statement))
    }

    /// The statement that an `if` or a loop controls, which is a scope with or without braces.
    pub(super) fn substatement(&mut self, statement: Cursor<'u>) -> Result<Block> {
        let lower = |this: &mut Self| match statement.kind() {
            Kind::Compound => this.statements(statement),
            _ => this.statement(statement),
        };
        let (mut block, ()) = self.nested(|this| this.scoped(lower))?;
        // The braces of a `for` that declares its counter are not written, but others would double.
        if let [Stmt::Block(inner)] = &mut block[..]
            && !matches!(inner[..], [_, Stmt::Loop(_)])
        {
            block = std::mem::take(inner);
        }
        Ok(block)
    }

    /// Lowers a scope, with braces around it if it declares a name.
    pub(super) fn enclosed(&mut self, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (block, ()) = self.nested(|this| this.scoped(lower))?;
        let mut declared = block.iter().filter_map(Stmt::declared);
        if declared.any(|id| !self.body.function.locals[id].is_temporary) {
            self.emit(Stmt::Block(block));
        } else {
            self.body.block.extend(block);
        }
        Ok(())
    }

    fn jump(&mut self, depth: usize, jump: Stmt) -> Result<()> {
        self.leave_scopes(depth)?;
        self.emit(jump);
        Ok(())
    }

    /// A condition, folded if it is constant.
    pub(super) fn condition(&mut self, condition: Cursor<'u>) -> Result<Expr> {
        self.full_expression(|this| {
            let mark = this.mark();
            let value = this.rvalue(condition)?;
            let folded = if this.mark() == mark { this.constant(condition)? } else { None };
            Ok(folded.unwrap_or(value))
        })
    }

    /// Lowers what precedes the condition of an `if` or a `switch`, and returns the rest.
    fn preamble(&mut self, statement: Cursor<'u>) -> Result<Vec<Cursor<'u>>> {
        let mut parts = statement.children();
        let is_condition =
            |part: Cursor| part.is_expression() && part.ty().kind() == TypeKind::Bool;
        let has_initializer = match parts[..] {
            [first, ..] if !first.is_expression() => first.kind() != Kind::Variable,
            [_, second, ..] if second.kind() == Kind::Variable => true,
            [first, second, _] if is_condition(first) && is_condition(second) => {
                header_parts(statement)
                    .ok_or_else(|| statement.refuse("cannot read this condition"))?
                    .len()
                    > 1
            }
            [_, second, _] => is_condition(second),
            _ => parts.len() > 3,
        };
        if has_initializer {
            self.statement(parts.remove(0))?;
        }
        if parts.first().is_some_and(|first| first.kind() == Kind::Variable) {
            self.declaration(parts.remove(0))?;
        }
        Ok(parts)
    }

    fn if_statement(&mut self, statement: Cursor<'u>) -> Result<()> {
        let parts = self.preamble(statement)?;
        let [condition, ref branches @ ..] = parts[..] else {
            return Err(statement.refuse("this `if` has no condition"));
        };
        let condition = self.condition(condition)?;
        if let Some(value) = condition.as_int()
            && statement.find(&|node| node.kind() == Kind::Label).is_none()
            && !branches.iter().any(|branch| holds_case(*branch))
        {
            return branches
                .get(usize::from(value == 0))
                .map_or(Ok(()), |taken| self.statement(*taken));
        }
        let mut lower = |index| {
            branches.get(index).map_or(Ok(Block::new()), |branch| self.substatement(*branch))
        };
        let (accept, reject) = (lower(0)?, lower(1)?);
        self.emit(Stmt::If(condition, accept, reject));
        Ok(())
    }

    /// libclang leaves out what precedes the `;` in `switch (...; x)`. A variable there can still be
    /// reached through its uses.
    fn switch_initializer(&mut self, statement: Cursor<'u>) -> Result<()> {
        if header_parts(statement).is_some_and(|parts| parts.len() == 1 || !parts[0]) {
            return Ok(());
        }
        let is_whole_initializer = |variable: &Cursor| {
            let offsets =
                [statement.position(), variable.extent().start(), variable.extent().end()];
            let [Some(keyword), Some(start), Some(end)] = offsets else { return false };
            let text = keyword.contents();
            let before = text.get(keyword.offset()..start.offset()).unwrap_or_default();
            statement.extent().places().contains(&start.place())
                && before.iter().filter(|byte| !byte.is_ascii_whitespace()).eq(b"switch(")
                && text[end.offset()..].trim_ascii_start().starts_with(b";")
        };
        let named = |node: Cursor<'u>| {
            node.referenced().filter(|v| v.kind() == Kind::Variable && is_whole_initializer(v))
        };
        let variable = statement.find(&|node| named(node).is_some()).and_then(named);
        let hint = "move it before the `switch`";
        self.declaration(variable.ok_or_else(|| {
            statement.refuse_with("this statement inside `switch (...)` is not supported", hint)
        })?)
    }

    fn switch(&mut self, statement: Cursor<'u>) -> Result<()> {
        self.switch_initializer(statement)?;
        let [value, body] = self.preamble(statement)?[..] else {
            return Err(statement.refuse("cannot read this `switch`"));
        };
        let value = self.full_expression(|this| this.rvalue(value))?;
        let value = value.clone().cast(value.ty.promoted());
        let depth = self.body.objects.len();
        let outer = std::mem::replace(&mut self.body.break_depth, depth);
        // The first case collects what precedes every label.
        let mut cases = vec![Case { labels: Vec::new(), body: Block::new() }];
        for mut part in if body.kind() == Kind::Compound { body.children() } else { vec![body] } {
            let mut labels = Vec::new();
            while matches!(part.kind(), Kind::Case | Kind::Default) {
                let (label, labelled) = match part.children()[..] {
                    [labelled] => (None, labelled),
                    [label, labelled] => {
                        (label.integer().map(|n| Expr::number(n, value.ty.clone())), labelled)
                    }
                    _ => return Err(part.refuse("case ranges are not supported")),
                };
                labels.push(label);
                part = labelled;
            }
            if !labels.is_empty() {
                cases.push(Case { labels, body: Block::new() });
            }
            let (block, ()) = self.nested(|this| this.statement(part))?;
            cases.last_mut().expect("never empty").body.extend(block);
        }
        let (cleanup, ()) = self.nested(|this| this.leave_scopes(depth))?;
        cases.last_mut().expect("never empty").body.extend(cleanup);
        self.body.objects.truncate(depth);
        self.body.break_depth = outer;

        // A variable without an initialiser is in scope in the later cases too.
        for case in &mut cases {
            self.body
                .block
                .extend(case.body.extract_if(.., |stmt| matches!(stmt, Stmt::Let(_, None))));
        }
        cases.remove(0);
        self.emit(Stmt::Switch(value, cases));
        Ok(())
    }

    fn return_statement(&mut self, operand: Option<Cursor<'u>>) -> Result<()> {
        let mut value = self.full_expression(|this| match (operand, this.body.result_type) {
            (Some(operand), Some(ty)) if ty.kind() != TypeKind::Void => this.result(operand, ty),
            _ => operand.map_or(Ok(()), |operand| this.discard(operand)).map(|()| Expr::nothing()),
        })?;
        if value.ty != Type::Void && !self.body.objects.is_empty() {
            value = self.spill(value);
        }
        self.jump(0, Stmt::Return((value.ty != Type::Void).then_some(value)))
    }

    fn result(&mut self, operand: Cursor<'u>, ty: libclang::Type<'u>) -> Result<Expr> {
        if let Some(place) = self.body.result_place.clone() {
            return self.initialize_in_place(&place, ty, operand).map(|()| Expr::nothing());
        }
        if !ty.is_reference() {
            return self.initial_value(ty, operand);
        }
        // A named constant was folded, and a reference to it needs an object that lasts.
        let object = match self.value(operand)? {
            Value::Rvalue(value) if matches!(value.kind, ExprKind::Int(_) | ExprKind::Float(_)) => {
                let literal =
                    Global::new("literal", value.ty.clone(), Storage::Literal, Some(value));
                let id = self.module.globals.push(literal);
                Value::Place(self.module.global(id))
            }
            other => other,
        };
        Ok(self.address_of(object)?.cast(self.body.function.result.clone()))
    }
}

/// Whether a statement holds a `case` of a `switch` that is outside it.
fn holds_case(statement: Cursor) -> bool {
    match statement.kind() {
        Kind::Case | Kind::Default => true,
        Kind::Switch => false,
        _ => !statement.is_expression() && statement.children().into_iter().any(holds_case),
    }
}
