//! The tokens of OpenCL C.

use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Token {
    /// A directive is one token, from its `#` to the end of its line.
    pub text: Rc<str>,
    /// The space, comments and pragmas that come before it.
    pub before: Rc<str>,
    /// The macros that it came out of, which it cannot call again.
    pub hidden: Rc<[Rc<str>]>,
}

impl Token {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), before: " ".into(), hidden: Rc::default() }
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| is_in_name(c) && !c.is_ascii_digit())
    }

    pub fn is_number(&self) -> bool {
        starts_number(&self.text)
    }
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

const LONG_SIGNS: &str = "<<= >>= ... -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##";

/// With `has_directives`, a `#` starts one.
pub fn split(source: &str, has_directives: bool) -> Vec<Token> {
    let (mut tokens, mut rest, hidden) = (vec![], source, Rc::<[_]>::default());
    loop {
        let (before, after) = rest.split_at(space_length(rest));
        let length = match after.chars().next() {
            None => return tokens,
            Some('#') if has_directives => directive_length(after),
            Some(first) => token_length(first, after),
        };
        let text = after[..length].into();
        tokens.push(Token { text, before: before.into(), hidden: hidden.clone() });
        rest = &after[length..];
    }
}

fn space_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    while let Some(&(_, end)) = [("//", "\n"), ("/*", "*/")].iter().find(|c| rest.starts_with(c.0))
    {
        rest = rest[2..].split_once(end).map_or("", |parts| parts.1).trim_start();
    }
    text.len() - rest.len()
}

/// A comment may carry a directive over the end of a line.
fn directive_length(text: &str) -> usize {
    let mut rest = text;
    while let Some(first) = rest.chars().next().filter(|&c| c != '\n' && !rest.starts_with("//")) {
        rest = match rest.strip_prefix("/*") {
            Some(comment) => comment.split_once("*/").map_or("", |parts| parts.1),
            None => &rest[token_length(first, rest)..],
        };
    }
    text.len() - rest.len()
}

fn token_length(first: char, text: &str) -> usize {
    let mut previous = ' ';
    let end = if starts_number(text) {
        text.find(|c: char| {
            let is_exponents_sign = "eEpP".contains(previous) && "+-".contains(c);
            previous = c;
            !(is_in_name(c) || c == '.' || is_exponents_sign)
        })
    } else if is_in_name(first) {
        text.find(|c| !is_in_name(c))
    } else if first == '"' || first == '\'' {
        let is_close = |c: char| {
            let is_escaped = previous == '\\';
            previous = if is_escaped { ' ' } else { c };
            (c == first && !is_escaped) || c == '\n'
        };
        text[1..].find(is_close).map(|inside| inside + 2)
    } else {
        let sign = LONG_SIGNS.split(' ').find(|sign| text.starts_with(sign));
        Some(sign.map_or(first.len_utf8(), str::len))
    };
    end.unwrap_or(text.len())
}
