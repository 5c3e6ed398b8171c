//! The built-in CUDA headers. Comments at the top of one can give it other names (`// Also:`),
//! or add it to the prelude of the sources that hold certain words (`// On demand:`).
//! A line `// Shared: names` stands for those functions of the library that array routines use too.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};
use ultima_interface::library::{self, Edition};

static INCLUDE: Dir = include_dir!("$CARGO_MANIFEST_DIR/include");

struct Header {
    name: String,
    text: &'static str,
}

impl Header {
    fn listed(&self, label: &'static str) -> impl Iterator<Item = &'static str> {
        let comments = self.text.lines().take_while(|line| line.starts_with("//"));
        comments.filter_map(move |line| line.strip_prefix(label)).flat_map(str::split_whitespace)
    }

    fn aliases(&self) -> impl Iterator<Item = &'static str> {
        self.listed("// Also:")
    }
}

static HEADERS: LazyLock<Vec<Header>> = LazyLock::new(|| {
    let (mut headers, mut pending) = (Vec::new(), Vec::from_iter(INCLUDE.entries()));
    while let Some(entry) = pending.pop() {
        match entry {
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) => headers.push(Header {
                name: file.path().to_string_lossy().replace('\\', "/"),
                text: with_shared(file.contents_utf8().expect("the headers are UTF-8")),
            }),
        }
    }
    headers
});

fn with_shared(text: &'static str) -> &'static str {
    let Some((before, rest)) = text.split_once("// Shared:") else { return text };
    let (names, after) = rest.split_once('\n').unwrap_or((rest, ""));
    let functions = library::write(&Vec::from_iter(names.split_whitespace()), Edition::Template);
    [before, &functions, after].concat().leak()
}

/// The name and text of every header, shielded from the macros of a source and of `-D`.
pub fn files(source: &str, definitions: &[String]) -> Vec<(String, String)> {
    static OWN_MACROS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        HEADERS.iter().flat_map(|header| directives(header.text, "define")).map(word).collect()
    });
    // The source's own headers are not read here, so it is assumed that they define these.
    let likely = "A B C F I N T U min max real".split(' ').filter(|_| has_own_includes(source));
    let macros: BTreeSet<_> = directives(source, "define")
        .chain(definitions.iter().map(String::as_str))
        .map(word)
        .chain(likely)
        .filter(|name| !is_setting(name) && !OWN_MACROS.contains(name))
        .collect();

    let (mut before, mut after) = (String::new(), String::new());
    for name in macros.iter().filter(|name| HEADERS.iter().any(|h| h.text.contains(**name))) {
        before += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        after += &format!("#pragma pop_macro(\"{name}\")\n");
    }

    let mut files = Vec::new();
    for header in HEADERS.iter() {
        files.push((header.name.clone(), [&before, header.text, &after].concat()));
        let include = format!("#include <{}>\n", header.name);
        files.extend(header.aliases().map(|alias| (alias.to_string(), include.clone())));
    }
    files
}

/// The headers to read before a source. Leaving one out only saves time, so doubt includes it.
pub fn prelude(source: &str, definitions: &[String]) -> Vec<&'static str> {
    let hides_words = source.contains("##") || has_own_includes(source);
    let is_used = |word: &str| {
        hides_words || source.contains(word) || definitions.iter().any(|text| text.contains(word))
    };
    let wanted = HEADERS.iter().filter(|header| header.listed("// On demand:").any(is_used));
    ["ultima/prelude.h"].into_iter().chain(wanted.map(|header| header.name.as_str())).collect()
}

fn has_own_includes(source: &str) -> bool {
    directives(source, "include").any(|operand| {
        let name = operand.split(['<', '>', '"']).nth(1).unwrap_or_default();
        !HEADERS.iter().any(|header| header.name == name || header.aliases().any(|a| a == name))
    })
}

/// Whether a macro is meant for the headers to see.
fn is_setting(name: &str) -> bool {
    name.is_empty() || name.starts_with("__") || name == "NDEBUG"
}

/// What follows each `#directive`.
fn directives<'t>(text: &'t str, directive: &'static str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| {
        let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
        Some(line.strip_prefix('#')?.trim_start().strip_prefix(directive)?.trim_start())
    })
}

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}
