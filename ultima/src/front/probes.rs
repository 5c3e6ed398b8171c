//! Small functions that are appended to the source, so that clang resolves what libclang hides.
//!
//! libclang shows no call of a destructor, for example, and lists no member of an instantiation.
//! Asking for a probe that is not in the source fails, and the source is then parsed again with it.

use std::collections::HashMap;

use libclang::{Cursor, Kind, Type, Unit};

use super::Result;
use super::errors::ClangErrors;
use crate::Diagnostic;

/// The file that probes claim to be in.
pub const FILE: &str = "<ultima probes>";
const NAME: &str = "__ultima_probe_";

/// The text of a probe, around its name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    before: String,
    after: String,
}

impl Question {
    /// Statements about references `__0`, `__1`, ... to objects of the given types.
    pub fn on_device(types: &[Type], statements: &str) -> Self {
        let parameters: Vec<_> = types
            .iter()
            .enumerate()
            .map(|(index, ty)| format!("{}& __{index}", spell(*ty)))
            .collect();
        let after = format!("({}) {{ {statements} }}", parameters.join(", "));
        Self { before: "__attribute__((device))".into(), after }
    }

    pub fn on_host(statements: &str) -> Self {
        Self { before: String::new(), after: format!("() {{ {statements} }}") }
    }

    pub fn including(self, header: &str) -> Self {
        Self { before: format!("#include <{header}>\n{}", self.before), ..self }
    }

    /// What to append to the source for the probe at `index`.
    pub fn text(&self, index: usize) -> String {
        let Self { before, after } = self;
        format!("\n\n{before}\n#line {} \"{FILE}\"\nvoid {NAME}{index}{after}\n", index + 1)
    }
}

/// A type as one specifier that can be written at file scope.
pub fn spell(ty: Type) -> String {
    format!("__typeof__({})", ty.name().replace("(anonymous namespace)::", ""))
}

/// What clang made of a probe.
#[derive(Clone)]
pub struct Answer<'u> {
    pub parameters: Vec<Cursor<'u>>,
    pub body: Cursor<'u>,
    /// Each statement, or the one declaration in it.
    pub statements: Vec<Cursor<'u>>,
}

pub struct Probes<'u> {
    answers: HashMap<Question, Result<Answer<'u>, String>>,
    pub unanswered: Vec<Question>,
}

impl<'u> Probes<'u> {
    pub fn new(unit: &'u Unit, asked: &[Question], errors: &ClangErrors) -> Self {
        let mut functions = HashMap::new();
        if !asked.is_empty() {
            let last =
                unit.root().children().into_iter().filter(|child| child.kind() == Kind::Function);
            functions.extend(last.map(|function| (function.name(), function)));
        }
        let answer = |index: usize| {
            errors.in_probe(index).map_or(Ok(()), Err)?;
            let function =
                functions.get(&format!("{NAME}{index}")).ok_or("the source ends too soon")?;
            let body = function.children().pop().ok_or("it has no body")?;
            let unwrap = |statement: Cursor<'u>| match statement.kind() {
                Kind::Declarations => statement.children().pop().unwrap_or(statement),
                _ => statement,
            };
            Ok(Answer {
                parameters: function.arguments(),
                body,
                statements: body.children().into_iter().map(unwrap).collect(),
            })
        };
        let answers =
            asked.iter().enumerate().map(|(index, question)| (question.clone(), answer(index)));
        Self { answers: answers.collect(), unanswered: Vec::new() }
    }

    /// `subject` says what is wanted, for the message if clang rejects the probe.
    pub fn ask(&mut self, question: Question, subject: &str) -> Result<Answer<'u>> {
        let reason = match self.answers.get(&question) {
            Some(Ok(answer)) => return Ok(answer.clone()),
            Some(Err(_)) if question.after.contains("(lambda at ") => "its type has no name",
            Some(Err(reason)) => reason,
            None => {
                if !self.unanswered.contains(&question) {
                    self.unanswered.push(question);
                }
                "another parse is needed"
            }
        };
        Err(Diagnostic::error(format!("cannot resolve {subject}: {reason}")).into())
    }
}
