//! Rewrites the spellings that NVIDIA's compilers accept and clang does not, where clang's errors
//! point at them. No line moves.

use std::collections::HashMap;

use libclang::Unit;

use super::parse::is_built_in;

/// The start of clang's message, the text at or just before the error, and its replacement.
const RULES: [(&str, &str, &str); 2] = [
    // `%laneid` for `%%laneid`.
    ("invalid % escape in inline assembly", "%", "%%"),
    // `__shared__ alignas(16) float tile[4]`.
    ("an attribute list cannot appear here", "alignas", "__align__"),
];

/// The new contents of each file that was repaired, by path.
pub fn repair(unit: &Unit) -> HashMap<String, Vec<u8>> {
    let mut edits = Vec::new();
    for error in unit.errors() {
        let rule = RULES.iter().find(|(message, ..)| error.message.starts_with(message));
        if let (Some(&(_, old, new)), Some(at)) =
            (rule, error.position.filter(|at| !is_built_in(*at)))
        {
            let mut starts = (at.offset().saturating_sub(2)..=at.offset()).rev();
            let start = starts.find(|start| at.contents()[*start..].starts_with(old.as_bytes()));
            edits.extend(start.map(|start| (at.path(), start, at.contents(), old, new)));
        }
    }
    edits.sort_by(|a, b| (&a.0, b.1).cmp(&(&b.0, a.1)));
    edits.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
    let mut files = HashMap::new();
    for (path, start, contents, old, new) in edits {
        let file: &mut Vec<u8> = files.entry(path).or_insert_with(|| contents.to_vec());
        file.splice(start..start + old.len(), new.bytes());
    }
    files
}

pub fn probe_lacks_access(unit: &Unit) -> bool {
    unit.errors().iter().any(|error| {
        error.position.is_some_and(|at| at.presumed().0 == super::probes::FILE)
            && ["private", "protected"].iter().any(|word| error.message.contains(word))
    })
}
