//! Expands macros and conditionals, since a type can hide in either.

use std::collections::HashMap;
use std::rc::Rc;

use crate::syntax::Rewriter;
use crate::tokens::{Token, split};
use crate::{Result, refuse};

pub const EXTENSION: &str = "cl_khr_fp64";

struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

/// Where reading stands in one `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    Awaited,
    Passed,
}

#[derive(Default)]
pub struct Preprocessor {
    macros: HashMap<Rc<str>, Rc<Macro>>,
    branches: Vec<Branch>,
    /// Whether a source has asked for the extension.
    pub enables_fp64: bool,
}

impl Preprocessor {
    /// One that knows the macros of a driver with double precision.
    pub fn new() -> Result<Self> {
        let mut preprocessor = Self::default();
        preprocessor.read(include_str!("library/constants.cl"))?;
        Ok(preprocessor)
    }

    /// The tokens of `source`. Its macros stay defined.
    pub fn read(&mut self, source: &str) -> Result<Vec<Token>> {
        self.expand(split(&source.replace("\\\r\n", "").replace("\\\n", ""), true))
    }

    fn is_skipping(&self) -> bool {
        self.branches.iter().any(|&branch| branch != Branch::Taken)
    }

    fn expand(&mut self, mut input: Vec<Token>) -> Result<Vec<Token>> {
        input.reverse();
        // `carried` is what came before tokens that have gone.
        let (mut output, mut carried) = (vec![], String::new());
        while let Some(mut token) = input.pop() {
            if let Some(line) = token.text.strip_prefix('#') {
                carried += &self.directive(split(line, false))?;
                continue;
            }
            if self.is_skipping() {
                continue;
            }
            let is_called = input.last().is_some_and(|next| &*next.text == "(");
            let found = self.macros.get(&token.text).filter(|found| {
                (is_called || found.parameters.is_none()) && !token.hidden.contains(&token.text)
            });
            let Some(found) = found.cloned() else {
                if !carried.is_empty() {
                    token.before = (std::mem::take(&mut carried) + &token.before).into();
                }
                output.push(token);
                continue;
            };
            carried += &token.before;
            for mut each in self.replacement(&found, &mut input)?.into_iter().rev() {
                let hidden = each.hidden.iter().filter(|name| !token.hidden.contains(name));
                each.hidden = hidden.chain(&*token.hidden).chain([&token.text]).cloned().collect();
                input.push(each);
            }
        }
        Ok(output)
    }

    /// Takes the arguments of a call from `input`, which is in reverse.
    fn replacement(&mut self, called: &Macro, input: &mut Vec<Token>) -> Result<Vec<Token>> {
        let parameters = called.parameters.as_deref().unwrap_or_default();
        let (mut arguments, mut depth) = (vec![vec![]; parameters.len().max(1)], 0);
        let mut at = 0;
        while called.parameters.is_some() {
            let Some(token) = input.pop() else { refuse!("a macro's arguments do not end") };
            depth += i32::from(&*token.text == "(") - i32::from(&*token.text == ")");
            match (&*token.text, depth) {
                (")", 0) => break,
                ("(", 1) => {}
                (",", 1) if at + 1 < parameters.len() => at += 1,
                _ => arguments[at].push(token),
            }
        }

        let mut output: Vec<Token> = vec![];
        // Whether the last operand gave any token, for `##` to join to.
        let mut has_left = false;
        for (index, token) in called.body.iter().enumerate() {
            let beside = |index: usize| called.body.get(index).map_or("", |token| &token.text);
            let (previous, next) = (beside(index.wrapping_sub(1)), beside(index + 1));
            let argument = parameters.iter().position(|name| *name == token.text);
            let mut tokens = match argument.map(|index| arguments[index].clone()) {
                None if token.text.starts_with('#') => continue,
                None => vec![token.clone()],
                Some(tokens) if previous == "#" => {
                    vec![Token::new(&format!("{:?}", spelled(&tokens)))]
                }
                Some(tokens) if previous == "##" || next == "##" => tokens,
                Some(tokens) => self.expand(tokens)?,
            };
            if let Some(first) = tokens.first_mut() {
                first.before = if index == 0 { Rc::default() } else { token.before.clone() };
                if let Some(left) = output.pop_if(|_| previous == "##" && has_left) {
                    *first = Token {
                        before: left.before,
                        ..Token::new(&[&*left.text, &first.text].concat())
                    };
                }
            }
            has_left = !tokens.is_empty() || (has_left && previous == "##");
            output.extend(tokens);
        }
        Ok(output)
    }

    /// Returns what the driver must still see.
    fn directive(&mut self, line: Vec<Token>) -> Result<String> {
        let Some((keyword, rest)) = line.split_first() else { return Ok(String::new()) };
        let name = rest.first().map(|token| token.text.clone()).unwrap_or_default();
        match &*keyword.text {
            "if" | "ifdef" | "ifndef" if self.is_skipping() => self.branches.push(Branch::Passed),
            "if" => self.open_if(rest)?,
            "ifdef" => self.open(self.macros.contains_key(&name)),
            "ifndef" => self.open(!self.macros.contains_key(&name)),
            "elif" | "else" => match (self.branches.pop(), rest) {
                (Some(Branch::Awaited), []) => self.open(true),
                (Some(Branch::Awaited), _) => self.open_if(rest)?,
                _ => self.branches.push(Branch::Passed),
            },
            "endif" => _ = self.branches.pop(),
            _ if self.is_skipping() => {}
            "define" => self.define(name, rest.get(1..).unwrap_or_default()),
            "undef" => _ = self.macros.remove(&name),
            "pragma" if rest.iter().any(|token| &*token.text == EXTENSION) => {
                self.enables_fp64 = true
            }
            "pragma" if &*name == "OPENCL" => return Ok(format!("\n#pragma {}\n", spelled(rest))),
            "pragma" => return Ok(format!("\n#pragma {}\n", spelled(&self.expand(rest.into())?))),
            "line" => {}
            _ => refuse!("the kernel has `#{}`", spelled(&line)),
        }
        Ok(String::new())
    }

    fn open(&mut self, holds: bool) {
        self.branches.push(if holds { Branch::Taken } else { Branch::Awaited });
    }

    fn open_if(&mut self, condition: &[Token]) -> Result<()> {
        let (mut tokens, mut is_asked) = (vec![], false);
        for token in condition {
            match &*token.text {
                "defined" => is_asked = true,
                name if token.is_name() && std::mem::take(&mut is_asked) => {
                    tokens.push(Token::new(if self.macros.contains_key(name) { "1" } else { "0" }));
                }
                _ => tokens.push(token.clone()),
            }
        }
        let zeroed = |token: Token| if token.is_name() { Token::new("0") } else { token };
        let tokens = self.expand(tokens)?.into_iter().map(zeroed).collect();
        match Rewriter::new(tokens, String::new()).expression()?.integer() {
            Some(value) => self.open(value != 0),
            None => refuse!("`#if {}` is not constant", spelled(condition)),
        }
        Ok(())
    }

    fn define(&mut self, name: Rc<str>, rest: &[Token]) {
        let is_function = rest.first().is_some_and(|t| &*t.text == "(" && t.before.is_empty());
        let close = rest.iter().position(|token| &*token.text == ")").filter(|_| is_function);
        let parameter = |token: &Token| match &*token.text {
            "..." => Some("__VA_ARGS__".into()),
            _ => token.is_name().then(|| token.text.clone()),
        };
        let parameters = close.map(|close| rest[..close].iter().filter_map(parameter).collect());
        let body = rest[close.map_or(0, |close| close + 1)..].into();
        self.macros.insert(name, Rc::new(Macro { parameters, body }));
    }
}

fn spelled(tokens: &[Token]) -> String {
    let pieces = tokens.iter().flat_map(|t| [if t.before.is_empty() { "" } else { " " }, &t.text]);
    pieces.collect::<String>().trim_start().into()
}
