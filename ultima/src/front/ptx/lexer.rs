//! The tokens of inline PTX.

#[derive(Clone, Debug, PartialEq, logos::Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Token<'t> {
    /// The number or the name of an operand of the `asm` statement.
    #[regex(r"%[0-9]+", |lexer| &lexer.slice()[1..])]
    #[regex(r"%\[[A-Za-z0-9_]+\]", |lexer| lexer.slice().trim_matches(['%', '[', ']']))]
    Placeholder(&'t str),
    #[token(".reg")]
    Registers,
    /// An opcode with its modifiers, a type or a register.
    #[regex(r"(%%?|\.)?[A-Za-z_][A-Za-z0-9_]*((\.|::)[A-Za-z0-9_]+)*", |lexer| lexer.slice().trim_start_matches(['%', '.']))]
    Word(&'t str),
    #[regex(r"0[xX][0-9A-Fa-f]+U?|0[fF][0-9A-Fa-f]{8}|0[dD][0-9A-Fa-f]{16}|0[bB][01]+U?|[0-9]+U?|[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    Number(&'t str),
    #[regex(r"[{}\[\],;@!+-]", |lexer| lexer.slice().chars().next())]
    Sign(char),
}
