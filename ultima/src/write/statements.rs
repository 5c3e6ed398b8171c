//! Statements.

use super::Writer;
use super::expressions::{Level, Printed, operator, without_implicit_cast};
use super::names::identifier;
use crate::Feature;
use crate::ir::{BinaryOp, Case, Expr, ExprKind, Id, Local, Loop, Spaces, Stmt, Type, Unroll};

impl Writer<'_> {
    fn local(&self, id: Id<Local>) -> &Local {
        &self.function.expect("statements are inside a function").locals[id]
    }

    /// Names a local, and returns its declaration.
    pub(super) fn declare(&mut self, id: Id<Local>, has_value: bool) -> String {
        let local = self.local(id).clone();
        let name = self.namer.name(&identifier(&local.name));
        self.local_names.insert(id, Printed(name.clone(), Level::Postfix));
        let is_restrict =
            local.is_restrict && local.ty.is_pointer() && !local.ty.is_generic_pointer();
        let declarator = if is_restrict { format!("restrict {name}") } else { name };
        let qualifiers = if has_value { local.qualifiers } else { local.qualifiers.mutable() };
        self.declaration(&local.ty, Spaces::PRIVATE, qualifiers, &declarator)
            + &self.alignment(&local.ty, local.alignment)
    }

    pub(super) fn statements(&mut self, block: &[Stmt]) {
        for (index, stmt) in block.iter().enumerate() {
            match (stmt, block.get(index + 1)) {
                (Stmt::Call(Some(id), call), Some(next))
                    if self.local(*id).is_temporary && self.foldable.allows(*id, next) =>
                {
                    let call = self.expr(call);
                    self.local_names.insert(*id, call);
                }
                _ => self.statement(stmt),
            }
        }
    }

    fn indented(&mut self, block: &[Stmt]) {
        self.indent += 1;
        self.namer.enter();
        self.statements(block);
        self.namer.leave();
        self.indent -= 1;
    }

    fn braced(&mut self, head: &str, block: &[Stmt]) {
        self.line(format!("{head} {{").trim_start());
        self.indented(block);
        self.line("}");
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::If(..) => self.branches(stmt),
            Stmt::Loop(repeat) => self.repeat(None, repeat),
            Stmt::Switch(value, cases) => self.switch(value, cases),
            Stmt::Block(block) => match &block[..] {
                [start @ Stmt::Let(_, Some(_)), Stmt::Loop(repeat)] if repeat.tests_first => {
                    self.repeat(Some(start), repeat)
                }
                _ => self.braced("", block),
            },
            _ => {
                let text = self.simple(stmt);
                self.line(text + ";");
            }
        }
    }

    /// A statement of one line, without its semicolon.
    fn simple(&mut self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Let(id, None) => self.declare(*id, false),
            Stmt::Let(id, Some(value)) | Stmt::Call(Some(id), value) => {
                let value = self.initializer(value);
                format!("{} = {value}", self.declare(*id, true))
            }
            Stmt::Call(None, call) => self.text(call),
            Stmt::Assign(place, value) => self.assignment(place, value),
            Stmt::Break => "break".into(),
            Stmt::Continue => "continue".into(),
            Stmt::Return(Some(value)) => format!("return {}", self.converted(value)),
            Stmt::Label(label) => format!("{}_label:", identifier(label)),
            Stmt::Goto(label) => format!("goto {}_label", identifier(label)),
            _ => "return".into(),
        }
    }

    fn assignment(&mut self, place: &Expr, value: &Expr) -> String {
        let target = self.expr(place);
        if let ExprKind::Binary(op, left, right) = &without_implicit_cast(value).kind
            && (without_implicit_cast(left) == place
                && (left.ty == place.ty || left.ty == place.ty.promoted()))
            && place.ty != Type::BOOL
        {
            return match (op, right.as_int()) {
                (BinaryOp::Add, Some(1)) => format!("{}++", target.at(Level::Postfix)),
                (BinaryOp::Sub, Some(1)) => format!("{}--", target.at(Level::Postfix)),
                _ if op.is_comparison() => format!("{} = {}", target.0, self.converted(value)),
                _ => format!("{} {}= {}", target.0, operator(*op).0, self.text(right)),
            };
        }
        format!("{} = {}", target.0, self.converted(value))
    }

    fn branches(&mut self, mut stmt: &Stmt) {
        let mut keyword = "if";
        while let Stmt::If(condition, accept, reject) = stmt {
            let condition = self.text(condition);
            self.line(format!("{keyword} ({condition}) {{"));
            self.indented(accept);
            match &reject[..] {
                [] => break,
                [next @ Stmt::If(..)] => (keyword, stmt) = ("} else if", next),
                _ => return self.braced("} else", reject),
            }
        }
        self.line("}");
    }

    fn repeat(&mut self, start: Option<&Stmt>, repeat: &Loop) {
        self.namer.enter();
        match repeat.unroll {
            Some(Unroll::Fully) => self.line("#pragma unroll"),
            Some(Unroll::By(count)) => self.line(format!("#pragma unroll {count}")),
            None => {}
        }
        // Intel's compiler would vectorise a running sum of floats, and so add in another order.
        let may_accumulate = |stmt: &Stmt| match stmt {
            // A struct may hold floats.
            Stmt::Assign(place, _) => place.ty.is_float() || matches!(place.ty, Type::Record(_)),
            _ => matches!(stmt, Stmt::Call(..)),
        };
        if self.options.target.features.contains(&Feature::Cpu)
            && repeat.body.iter().chain(&repeat.step).any(|stmt| stmt.any(&may_accumulate))
        {
            self.line("#pragma clang loop vectorize(disable)");
        }
        let start = start.map(|start| self.simple(start)).unwrap_or_default();
        let condition = self.text(&repeat.condition);
        let step: Vec<_> = repeat.step.iter().map(|stmt| self.simple(stmt)).collect();
        if !repeat.tests_first {
            self.line("do {");
            self.indented(&repeat.body);
            self.line(format!("}} while ({condition});"));
        } else if start.is_empty() && step.is_empty() {
            self.braced(&format!("while ({condition})"), &repeat.body);
        } else {
            self.braced(&format!("for ({start}; {condition}; {})", step.join(", ")), &repeat.body);
        }
        self.namer.leave();
    }

    fn switch(&mut self, value: &Expr, cases: &[Case]) {
        let value = self.text(value);
        self.line(format!("switch ({value}) {{"));
        for Case { labels, body } in cases {
            let mut labels: Vec<_> = labels
                .iter()
                .map(|label| {
                    label.as_ref().map_or("default:".into(), |l| format!("case {}:", self.text(l)))
                })
                .collect();
            let last = labels.pop().unwrap_or_default();
            labels.into_iter().for_each(|label| self.line(label));
            if body.is_empty() || body.iter().any(|stmt| stmt.declared().is_some()) {
                self.braced(&last, body);
            } else {
                self.line(last);
                self.indented(body);
            }
        }
        self.line("}");
    }
}
