//! Hands out every identifier. The user's own survive unless OpenCL C reserves them.

use std::collections::{HashMap, HashSet};

use super::reserved::is_reserved;

/// Names that are in use, in nested scopes. An inner name never hides an outer one.
#[derive(Default)]
pub struct Namer {
    taken: HashSet<String>,
    /// For each wanted name, how many variants of it are known to be taken.
    counts: HashMap<String, usize>,
    /// For each open scope: its names, each with the wanted name and that one's count before.
    scopes: Vec<Vec<(String, String, usize)>>,
}

impl Namer {
    pub fn enter(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn leave(&mut self) {
        for (name, wanted, count) in self.scopes.pop().into_iter().flatten().rev() {
            self.taken.remove(&name);
            self.counts.insert(wanted, count);
        }
    }

    /// `wanted`, which is an identifier, or a variant of it.
    pub fn name(&mut self, wanted: &str) -> String {
        let count = self.counts.entry(wanted.into()).or_default();
        let before = *count;
        let name = loop {
            *count += 1;
            let mut name = if *count == 1 {
                wanted.into()
            } else {
                format!("{}_{count}", wanted.trim_end_matches('_'))
            };
            if is_reserved(&name) {
                name.push('_');
            }
            if self.taken.insert(name.clone()) {
                break name;
            }
        };
        if let Some(scope) = self.scopes.last_mut() {
            scope.push((name.clone(), wanted.into(), before));
        }
        name
    }
}

/// Makes an identifier of any name, such as `Vec<float, 3>`. The compiler's own start with
/// underscores, so those are dropped.
pub fn identifier(name: &str) -> String {
    const MAX_LENGTH: usize = 64;
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let words: Vec<_> = words
        .map(|word| if word.starts_with("__") { word.trim_start_matches('_') } else { word })
        .collect();
    let mut identifier = words.join("_");
    if identifier.starts_with("_cl")
        || identifier.starts_with('_') && identifier[1..].starts_with(char::is_uppercase)
    {
        identifier.remove(0);
    }
    if words.len() > 1 {
        identifier.truncate(MAX_LENGTH);
    }
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        identifier.insert(0, 'v');
    }
    identifier
}
