//! The functions that stand in for the hardware, each written once for any number of lanes.
//!
//! An item of a `.cl` file here starts in the first column, and is named `f64_something`. It may
//! use `double` and the other items, since it is rewritten too. `prelude.cl` gives its vocabulary.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use crate::expression::Expression;
use crate::preprocessor::Preprocessor;
use crate::syntax::{Meaning, Rewriter, Scope};
use crate::tokens::{Token, is_in_name};
use crate::types::suffix;
use crate::{Result, refuse};

const MARK: &str = "f64_";

const FILES: [&str; 9] = [
    include_str!("wide.cl"),
    include_str!("arithmetic.cl"),
    include_str!("conversions.cl"),
    include_str!("comparisons.cl"),
    include_str!("parts.cl"),
    include_str!("exponential.cl"),
    include_str!("trigonometric.cl"),
    include_str!("special.cl"),
    include_str!("tables.cl"),
];

/// The text of each item, by its name after `MARK`.
static ITEMS: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    let (mut items, mut name) = (HashMap::<_, String>::new(), "");
    for line in FILES.iter().flat_map(|file| file.lines()) {
        if line.starts_with(is_in_name) {
            let head = line.split(['(', '[']).next().unwrap_or(line);
            name = head.rsplit(MARK).next().unwrap_or(head).trim_end_matches(';');
        }
        if !line.trim_start().starts_with("//") {
            items.entry(name).or_default().extend([line, "\n"]);
        }
    }
    items
});

/// The items that a source has needed so far.
pub struct Library {
    pub prefix: String,
    pub text: String,
    pub scope: Scope,
    /// For each width, one that has read the prelude.
    preprocessors: HashMap<usize, Preprocessor>,
}

impl Library {
    pub fn new(prefix: String) -> Self {
        Self { prefix, text: String::new(), scope: Scope::new(), preprocessors: HashMap::new() }
    }

    fn tokens(&mut self, item: &str, lanes: usize) -> Result<Vec<Token>> {
        let preprocessor = match self.preprocessors.entry(lanes) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let preprocessor = place.insert(Preprocessor::new()?);
                preprocessor
                    .read(&format!("#define LANES {lanes}\n#define N {}", suffix(lanes)))?;
                preprocessor.read(include_str!("prelude.cl"))?;
                preprocessor
            }
        };
        preprocessor.read(&ITEMS[item])
    }

    /// Tables, which are named in capitals, serve every width.
    fn name(&self, item: &str, lanes: usize) -> String {
        match lanes > 1 && item.contains(char::is_lowercase) {
            true => format!("{}{item}_x{lanes}", self.prefix),
            false => format!("{}{item}", self.prefix),
        }
    }
}

impl Rewriter {
    /// Calls the library's form of one of OpenCL's functions.
    pub fn apply_builtin(&mut self, name: &str, arguments: Vec<Expression>) -> Result<Expression> {
        if !ITEMS.contains_key(name) {
            refuse!("`{name}` has no software form");
        }
        self.apply(name, arguments)
    }

    /// Calls an item, at the width of the widest argument.
    pub fn apply(&mut self, item: &str, arguments: Vec<Expression>) -> Result<Expression> {
        let lanes = arguments.iter().map(|argument| argument.ty.lanes()).max().unwrap_or(1);
        let name = self.include(item, lanes)?;
        match self.library.scope.get(name.as_str()).cloned() {
            Some(Meaning::Object(function)) => self.call(&name, &function, arguments),
            _ => refuse!("`{item}` is not a function"),
        }
    }

    /// Adds an item after those that it uses, and returns its name in the output.
    fn include(&mut self, item: &str, lanes: usize) -> Result<String> {
        let name = self.library.name(item, lanes);
        if self.library.scope.contains_key(name.as_str()) {
            return Ok(name);
        }
        let mut tokens = self.library.tokens(item, lanes)?;
        for token in &mut tokens {
            token.text = match token.text.strip_prefix(MARK) {
                Some(other) if other == item => name.as_str().into(),
                Some(other) => self.include(other, lanes)?.into(),
                None => continue,
            };
        }
        self.read_into_library(tokens)?;
        Ok(name)
    }
}
