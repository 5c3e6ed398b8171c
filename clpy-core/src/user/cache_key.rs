//! The key under which a translation is kept on disk.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use parking_lot::Mutex;

use super::Options;
use crate::cache::Key;

/// Clang searches the folders in these too.
const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A hash of everything that decides a translation, or `None` if that cannot be known.
pub(super) fn key(executable: &Path, name: &str, text: &str, options: &Options) -> Option<Key> {
    let tools = [stamp(executable)?, libclang_stamps(executable)?];
    let (settings, headers) = (format!("{options:?}"), headers(name, text, options)?);
    Some(Key::new(["translation", &tools[0], &tools[1], &settings, name, text, &headers]))
}

/// Changes when the file is replaced. Hashing a compiler would take longer than running it.
fn stamp(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    Some(format!("{:?}", (path.canonicalize().ok()?, metadata.len(), metadata.modified().ok()?)))
}

fn libclang_stamps(executable: &Path) -> Option<String> {
    static LIBRARIES: Mutex<BTreeMap<String, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
    let question = format!("{:?}", (executable, env::var_os("LIBCLANG_PATH")));
    let known = LIBRARIES.lock().get(&question).cloned();
    let libraries = known.or_else(|| ultima_interface::libraries_of(executable).ok())?;
    let stamps = libraries.iter().filter_map(|path| stamp(path)).collect();
    LIBRARIES.lock().insert(question, libraries);
    Some(stamps)
}

/// The path and hash of each file that an `#include` could mean, in any branch and any folder.
/// So a new header that hides an old one changes this too.
fn headers(name: &str, text: &str, options: &Options) -> Option<String> {
    let from_environment = SEARCH_VARIABLES.into_iter().filter_map(env::var_os);
    let mut folders = options.include.clone();
    folders.extend(from_environment.flat_map(|list| Vec::from_iter(env::split_paths(&list))));

    let folder_of = |file: &Path| Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    let with_macros = format!("{}\n{text}", options.define.join("\n"));
    let mut pending = vec![(folder_of(name.as_ref()), with_macros)];
    let (mut seen, mut listing) = (HashSet::new(), String::new());
    while let Some((own_folder, text)) = pending.pop() {
        for included in included_names(&text)? {
            let paths = [&own_folder].into_iter().chain(&folders).map(|at| at.join(&included));
            for path in paths.filter(|path| path.is_file()) {
                let (folder, contents) =
                    (folder_of(&path).canonicalize().ok()?, fs::read(&path).ok()?);
                let hash = blake3::hash(&contents);
                listing += &format!("{path:?} {hash}\n");
                if seen.insert((folder.clone(), hash)) {
                    pending.push((folder, String::from_utf8_lossy(&contents).into_owned()));
                }
            }
        }
    }
    Some(listing)
}

/// What follows each `include`, `__has_include` and their kin; `None` if a macro names a file.
fn included_names(text: &str) -> Option<Vec<String>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace("\\\n", "");
    let mut names = Vec::new();
    for word in ["include", "import", "embed"] {
        for (at, _) in text.match_indices(word) {
            let after = text[at + word.len()..].trim_start_matches("_next");
            let operand = after.trim_start_matches([' ', '\t', '(']);
            let before = text[..at].trim_end_matches([' ', '\t']);
            if let Some(rest) = operand.strip_prefix(['"', '<']) {
                let close = if operand.starts_with('"') { '"' } else { '>' };
                names.extend(rest.split([close, '\n']).next().map(String::from));
            } else if ["#", "%:", "*/", "__has_"].iter().any(|start| before.ends_with(start)) {
                return None;
            }
        }
    }
    // Bytes that are not UTF-8 were replaced, so such a name would miss its file.
    names.iter().all(|name| !name.contains(char::REPLACEMENT_CHARACTER)).then_some(names)
}

#[cfg(test)]
mod tests {
    use super::included_names;

    #[test]
    fn every_spelling_of_an_include_is_found() {
        let text = "#include \"a b.h\"\r\n # include_next<c>\n#inc\\\r\nlude \"d\"\n\
                    #if __has_include( <e/f.h> )\n// These include nothing.\nint import_count;";
        assert_eq!(included_names(text).unwrap(), ["a b.h", "c", "d", "e/f.h"]);
    }

    #[test]
    fn a_name_from_a_macro_is_unknown() {
        for text in ["#include NAME", "#if __has_include(NAME)", "#include /* a */ \"b\""] {
            assert_eq!(included_names(text), None, "{text}");
        }
    }
}
