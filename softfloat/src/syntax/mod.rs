//! Reads OpenCL C in one pass, and writes it out again as it goes.
//!
//! Declarations and statements are copied to `text` token by token. An expression is returned with
//! its own text, so that the operation around it can still replace it.

mod declarations;
mod expressions;
mod initializers;
mod literals;
mod statements;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::expression::Expression;
use crate::library::Library;
use crate::tokens::{Token, is_in_name};
use crate::types::{Record, Type};
use crate::{Result, refuse};

#[derive(Clone)]
pub enum Meaning {
    Type(Type),
    Object(Type),
    Enumerator(Option<i128>),
}

/// A tag is entered with `struct ` before its name.
pub type Scope = HashMap<Rc<str>, Meaning>;

pub struct Rewriter {
    /// What is still to be read, in reverse.
    input: Vec<Token>,
    pub text: String,
    scopes: Vec<Scope>,
    records: Vec<Record>,
    /// What the function being read returns.
    result: Type,
    temporaries: usize,
    /// Counts the sums, products and quotients read so far, and the calls of functions with any.
    pub arithmetic: usize,
    with_arithmetic: HashSet<Rc<str>>,
    pub library: Library,
}

impl Rewriter {
    pub fn new(mut tokens: Vec<Token>, prefix: String) -> Self {
        tokens.reverse();
        Self {
            input: tokens,
            text: String::new(),
            scopes: vec![Scope::new()],
            records: vec![],
            result: Type::Other,
            temporaries: 0,
            arithmetic: 0,
            with_arithmetic: HashSet::new(),
            library: Library::new(prefix),
        }
    }

    pub fn file(&mut self) -> Result<()> {
        while !self.input.is_empty() {
            if !self.copy_if(";") {
                self.declaration()?;
            }
        }
        Ok(())
    }

    /// Reads a part of the library, in the middle of anything else.
    pub fn read_into_library(&mut self, tokens: Vec<Token>) -> Result<()> {
        let mut inner = Self::new(tokens, String::new());
        let exchange = |outer: &mut Self, inner: &mut Self| {
            std::mem::swap(&mut outer.library, &mut inner.library);
            std::mem::swap(&mut outer.records, &mut inner.records);
        };
        exchange(self, &mut inner);
        inner.file()?;
        exchange(self, &mut inner);
        self.library.scope.extend(inner.scopes.remove(0));
        self.library.text.extend([inner.text.trim_start(), "\n\n"]);
        Ok(())
    }

    pub fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.scopes.iter().rev().chain([&self.library.scope]).find_map(|scope| scope.get(name))
    }

    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("{}{}", self.library.prefix, self.temporaries)
    }

    fn declare(&mut self, name: Rc<str>, meaning: Meaning) {
        self.scopes.last_mut().expect("the file's scope stays open").insert(name, meaning);
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(Scope::new());
        let value = read(self)?;
        self.scopes.pop();
        Ok(value)
    }

    /// Gives what `read` copies, and leaves it out of the output.
    fn captured<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, String)> {
        let start = self.text.len();
        let value = read(self)?;
        Ok((value, self.text.split_off(start).trim_start().into()))
    }

    fn peek_at(&self, distance: usize) -> &str {
        self.input.iter().rev().nth(distance).map_or("", |token| &token.text)
    }

    fn peek(&self) -> &str {
        self.peek_at(0)
    }

    fn is_at_name(&self) -> bool {
        self.input.last().is_some_and(Token::is_name)
    }

    fn unexpected<T>(&self) -> Result<T> {
        let next: Vec<_> = (0..12).map(|distance| self.peek_at(distance)).collect();
        refuse!("the kernel cannot be rewritten at `{}`", next.join(" ").trim_end())
    }

    fn take(&mut self) -> Result<Token> {
        self.input.pop().map_or_else(|| self.unexpected(), Ok)
    }

    fn take_if(&mut self, text: &str) -> bool {
        self.input.pop_if(|token| &*token.text == text).is_some()
    }

    fn take_only(&mut self, text: &str) -> Result<()> {
        if self.take_if(text) { Ok(()) } else { self.unexpected() }
    }

    /// Writes the space before `next`. Macros can bring two words together without any.
    fn separate(&mut self, space: &str, next: &str) {
        self.text += space;
        if self.text.ends_with(is_in_name) && next.starts_with(is_in_name) {
            self.text.push(' ');
        }
    }

    fn copy(&mut self) -> Result<Rc<str>> {
        let Token { text, before, .. } = self.take()?;
        self.separate(&before, &text);
        match Type::named(&text) {
            Some(Type::Number(scalar, lanes)) if text.starts_with("double") => {
                self.text += &scalar.spelled(lanes);
            }
            _ => self.text += &text,
        }
        Ok(text)
    }

    fn copy_if(&mut self, text: &str) -> bool {
        self.peek() == text && self.copy().is_ok()
    }

    fn copy_only(&mut self, text: &str) -> Result<()> {
        if self.copy_if(text) { Ok(()) } else { self.unexpected() }
    }

    /// Copies a word and the parentheses after it, which hold no arithmetic.
    fn copy_annotation(&mut self) -> Result<()> {
        self.copy()?;
        let mut depth = 0;
        loop {
            let text = self.copy()?;
            depth += i32::from(&*text == "(") - i32::from(&*text == ")");
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Writes the expression that `read` gives.
    fn copy_expression(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let before = self.input.last().map(|token| token.before.clone()).unwrap_or_default();
        let expression = read(self)?;
        self.separate(&before, &expression.text);
        self.text += &expression.text;
        Ok(expression)
    }
}
