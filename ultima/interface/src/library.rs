//! The special functions that CUDA kernels and array routines share.
//!
//! `library/` holds them once, for a float type `real`, in what C++ and OpenCL C have in common.
//! A declaration is a paragraph, and [`write`] gives only those that some functions need.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

const FILES: &[&str] = &[
    include_str!("../library/basics.cl"),
    include_str!("../library/bessel.cl"),
    include_str!("../library/complex_gamma.cl"),
    include_str!("../library/distributions.cl"),
    include_str!("../library/elliptic.cl"),
    include_str!("../library/error.cl"),
    include_str!("../library/exponential.cl"),
    include_str!("../library/fits.cl"),
    include_str!("../library/gamma.cl"),
    include_str!("../library/incomplete.cl"),
    include_str!("../library/legendre.cl"),
];

/// A way to spell the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// OpenCL C that never names `double`.
    Float,
    Double,
    /// C++ templates over `real`.
    Template,
}

impl Edition {
    pub fn real(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Double => "double",
            Self::Template => "real",
        }
    }

    /// How code refers to one of the library's functions or structs.
    pub fn name(self, name: &str) -> String {
        let is_struct = matches!(DECLARATIONS.get(name), Some(Declaration::Struct(_)));
        match self {
            Self::Template => format!("{name}<real>"),
            _ if is_struct => format!("struct special_{}_{name}", self.real()),
            _ => format!("special_{}_{name}", self.real()),
        }
    }

    fn literal(self, number: &str) -> String {
        match (self, number) {
            (Self::Template, "NAN") => "real(__builtin_nanf(\"\"))".into(),
            (Self::Template, "INFINITY") => "real(__builtin_inff())".into(),
            (Self::Template, _) => format!("real({number})"),
            (_, "NAN" | "INFINITY") => format!("({}){number}", self.real()),
            (Self::Double, _) => number.into(),
            // Those that do not fit are in branches for the other precision.
            (Self::Float, _) => {
                let value: f32 = number.parse().expect("the library's numbers are decimal");
                format!("{:e}f", value.min(f32::MAX))
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Declaration {
    /// `#define NAME value`, which is written out wherever it is used.
    Constant(&'static str),
    Struct(&'static str),
    Function(&'static str),
}

static DECLARATIONS: LazyLock<HashMap<&str, Declaration>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    let paragraphs =
        FILES.iter().flat_map(|file| file.split("\n\n").flat_map(|p| p.split("\n\r\n")));
    for mut text in paragraphs {
        while text.starts_with("//") {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        }
        match tokens(text).filter(|token| !token.trim().is_empty()).take(2).collect::<Vec<_>>()[..]
        {
            ["#", _] => all.extend(text.lines().filter_map(|line| {
                let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
                Some((name, Declaration::Constant(value.trim_end())))
            })),
            ["struct", name] => all.extend([(name, Declaration::Struct(text))]),
            [_, name] => all.extend([(name, Declaration::Function(text))]),
            _ => {}
        }
    }
    all
});

/// Words, numbers and single characters. A comment is one token.
fn tokens(mut text: &'static str) -> impl Iterator<Item = &'static str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let is_number = bytes.first()?.is_ascii_digit();
        let continues = |at: usize| match bytes[at] {
            b'.' => is_number,
            b'-' | b'+' => is_number && bytes[at - 1] == b'e',
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        let length = match text.starts_with("//") {
            true => text.find('\n'),
            false => (0..text.len()).find(|&at| !continues(at)),
        };
        let token;
        (token, text) = text.split_at(length.unwrap_or(text.len()).max(1));
        Some(token)
    })
}

/// The source of these functions and of all that they use. Each declaration has a guard, so that
/// one program may hold several such texts.
///
/// # Panics
/// If the library has no function of one of the names.
pub fn write(functions: &[&str], edition: Edition) -> String {
    let mut writer = Writer { edition, written: HashSet::new(), source: String::new() };
    functions.iter().for_each(|name| writer.declare(name));
    writer.source
}

/// The type that a function returns: `real`, or a struct's name.
pub fn result_type(function: &str) -> Option<&'static str> {
    match DECLARATIONS.get(function)? {
        Declaration::Function(text) => tokens(text).next(),
        _ => None,
    }
}

struct Writer {
    edition: Edition,
    written: HashSet<&'static str>,
    source: String,
}

impl Writer {
    fn declare(&mut self, name: &str) {
        let (name, declaration) = DECLARATIONS.get_key_value(name).expect("the library has it");
        let (Declaration::Struct(text) | Declaration::Function(text)) = *declaration else {
            return;
        };
        if !self.written.insert(name) {
            return;
        }
        let (first, rest) = text.split_at(text.find(' ').unwrap_or(0));
        let (edition, rest) = (self.edition, &rest[1 + name.len()..]);
        let (result, rest) = (self.spell(first), self.spell(rest));
        let head = match (edition, declaration) {
            (Edition::Template, _) => format!("template <class real> {result} {name}"),
            (_, Declaration::Struct(_)) => edition.name(name),
            _ => format!("static {result} {}", edition.name(name)),
        };
        let guard = format!("__special_{}_{name}", edition.real());
        self.source += &format!("#ifndef {guard}\n#define {guard}\n{head}{rest}\n#endif\n");
    }

    /// `text` in this edition. What it refers to is declared first.
    fn spell(&mut self, text: &'static str) -> String {
        let (mut tokens, mut spelled) = (tokens(text).peekable(), String::new());
        while let Some(token) = tokens.next() {
            let is_called = tokens.peek() == Some(&"(");
            let is_number = token.starts_with(|c: char| c.is_ascii_digit());
            match (token, DECLARATIONS.get(token)) {
                ("real", _) => spelled += self.edition.real(),
                ("horner", _) => {
                    let inside = tokens.by_ref().take_while(|&token| token != ")");
                    spelled += &self.horner(&inside.skip(1).collect::<String>());
                }
                (_, Some(Declaration::Constant(value))) => spelled += &self.spell(value),
                (_, Some(declaration))
                    if is_called || matches!(declaration, Declaration::Struct(_)) =>
                {
                    self.declare(token);
                    spelled += &self.edition.name(token);
                }
                _ if matches!(token, "NAN" | "INFINITY")
                    || is_number && token.contains(['.', 'e']) =>
                {
                    spelled += &self.edition.literal(token);
                }
                _ if token.starts_with("//") => {}
                _ => spelled += token,
            }
        }
        spelled
    }

    /// The polynomial of `t, c0, c1, ...`.
    fn horner(&self, arguments: &str) -> String {
        let (variable, coefficients) = arguments.split_once(',').expect("there are coefficients");
        let numbers = coefficients.rsplit(',').map(|number| self.edition.literal(number.trim()));
        // Drivers without a fused float operation emulate `fma`, at great length.
        let step = if self.edition == Edition::Float { "mad" } else { "fma" };
        numbers.reduce(|sum, next| format!("{step}({sum}, {variable}, {next})")).unwrap_or_default()
    }
}
