//! Inline PTX. Each instruction becomes a C++ call into the header `ultima/ptx.h`, which holds
//! the meanings, and clang resolves those calls in a probe.

mod lexer;
mod translate;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/front/ptx/grammar.rs"
);

use lalrpop_util::ParseError;
use logos::Logos;

pub use translate::{Binding, Class, translate};

#[derive(Debug)]
pub enum Statement<'t> {
    Block(Vec<Statement<'t>>),
    Registers { ty: &'t str, names: Vec<&'t str> },
    Instruction(Instruction<'t>),
}

#[derive(Debug)]
pub struct Instruction<'t> {
    guard: Option<Operand<'t>>,
    opcode: &'t str,
    operands: Vec<Operand<'t>>,
}

#[derive(Debug)]
pub enum Operand<'t> {
    Placeholder(&'t str),
    Name(&'t str),
    Number(&'t str),
    Not(Box<Operand<'t>>),
    Negated(Box<Operand<'t>>),
    Vector(Vec<Operand<'t>>),
    Address(Box<Operand<'t>>, Option<Box<Operand<'t>>>),
}

fn parse(text: &str) -> Result<Vec<Statement<'_>>, String> {
    let mut lexer = lexer::Token::lexer(text);
    let tokens = std::iter::from_fn(|| {
        Some(lexer.next()?.map(|token| (lexer.span().start, token, lexer.span().end)))
    });
    grammar::StatementsParser::new().parse(tokens).map_err(|error| match error {
        ParseError::UnrecognizedEof { .. } => "this PTX ends in the middle of a statement".into(),
        _ => {
            let rest = text[lexer.span().start..].lines().next().unwrap_or_default();
            format!("this PTX is not supported from `{}` on", rest.trim())
        }
    })
}
