//! `asm` statements.

use libclang::{Cursor, Kind, Position, unescape};

use super::{Lowerer, Question, Result, Syntax, Value};
use crate::front::ptx::{self, Binding, Class};
use crate::ir::{Expr, Stmt};

/// The parts of an `asm` statement that libclang shows only in print.
struct Printed {
    template: String,
    /// The name and the constraint of each operand.
    operands: Vec<(Option<String>, String)>,
}

impl<'u> Lowerer<'u> {
    pub(super) fn assembly(&mut self, statement: Cursor<'u>) -> Result<()> {
        let operands = statement.operands();
        if self.body.assembly.is_empty() {
            self.body.assembly = self.body.definition.map(printed_lines).unwrap_or_default();
        }
        let position = statement.position();
        let line = self.body.assembly.iter().find(|(at, _)| *at == position);
        let printed = line.and_then(|(_, line)| printed(line));
        let printed = printed.filter(|printed| printed.operands.len() == operands.len());
        let Printed { template, operands: constraints } =
            printed.ok_or_else(|| statement.refuse("cannot read this `asm` statement"))?;

        // Each operand gets a register, so that no output changes an input.
        let (mut registers, mut outputs, mut bindings) = (Vec::new(), Vec::new(), Vec::new());
        for (&operand, (name, constraint)) in operands.iter().zip(constraints) {
            let is_output = constraint.starts_with(['=', '+']);
            let register = if let Some(tied) =
                constraint.parse().ok().and_then(|index: usize| registers.get(index))
            {
                let (tied, value): (Expr, _) = (Clone::clone(tied), self.rvalue(operand)?);
                self.assign(tied.clone(), value.cast(tied.ty.clone()));
                tied
            } else if is_output {
                let target = self.value(operand)?;
                let start = if constraint.starts_with('+') {
                    Some(self.load(target.clone())?)
                } else {
                    None
                };
                let (id, register) = self.temporary("output", target.ty().clone());
                self.emit(Stmt::Let(id, start));
                outputs.push((target, register.clone()));
                register
            } else {
                let value = self.rvalue(operand)?;
                if value.as_int().is_some() || value.as_local().is_some() {
                    value
                } else {
                    self.spill(value)
                }
            };
            let class = match &register.ty {
                ty if ty.is_float() => Class::Float,
                ty if ty.is_pointer() => Class::Pointer,
                ty if ty.is_integer() => Class::Integer,
                _ => {
                    return Err(operand.refuse("an operand of `asm` must be a number or a pointer"));
                }
            };
            bindings.push(Binding { name, class });
            registers.push(register);
        }

        let translated =
            ptx::translate(&template, &bindings).map_err(|message| statement.refuse(message))?;
        let types: Vec<_> = operands.iter().map(|operand| operand.ty()).collect();
        let question =
            Question::on_device(&types, &translated.statements).including("ultima/ptx.h");
        let answer = self.probes.ask(question, "PTX").map_err(|_| {
            let hint = "only instructions with a portable meaning are translated";
            statement.refuse_with(
                format!("this PTX is not supported: `{}`", translated.opcodes.join("`, `")),
                hint,
            )
        })?;
        self.bind(
            &answer.parameters,
            registers
                .into_iter()
                .map(|r| if r.is_place() { Value::Place(r) } else { Value::Rvalue(r) }),
        );
        self.statement(answer.body)?;
        outputs.into_iter().try_for_each(|(target, register)| self.store(target, register))
    }
}

/// Finds the statements in their printed function, where each `asm` starts a line.
fn printed_lines<'u>(function: Cursor<'u>) -> Vec<(Option<Position<'u>>, String)> {
    let mut positions = Vec::new();
    function
        .walk(&mut |node| positions.extend((node.kind() == Kind::Asm).then(|| node.position())));
    let text = function.printed();
    let lines: Vec<_> = text.lines().filter(|line| line.trim_start().starts_with("asm ")).collect();
    if lines.len() != positions.len() {
        return Vec::new();
    }
    positions.into_iter().zip(lines.into_iter().map(String::from)).collect()
}

fn printed(line: &str) -> Option<Printed> {
    let mut rest = line.split_once('(')?.1;
    let template = String::from_utf8_lossy(&unescape(take_string(&mut rest)?)).into_owned();
    let mut operands = Vec::new();
    while let Some(start) = rest.find('"') {
        let name =
            rest[..start].trim_end().strip_suffix(']').and_then(|before| before.rsplit_once('['));
        let name = name.map(|(_, name)| name.to_string());
        rest = &rest[start..];
        let constraint = take_string(&mut rest)?;
        // The clobbers that follow the operands have no expression.
        if rest.starts_with(" (") {
            operands.push((name, constraint.into()));
        }
    }
    Some(Printed { template, operands })
}

/// Takes a string literal off the front, and returns what is between its quotes.
fn take_string<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let text = rest.strip_prefix('"')?;
    let mut is_escaped = false;
    let end = text.find(|c| {
        let is_end = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })?;
    *rest = &text[end + 1..];
    Some(&text[..end])
}
