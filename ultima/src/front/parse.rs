//! How clang is run, and the CUDA headers that it is given.

use std::collections::HashMap;

use libclang::{Position, Unit, VirtualFile};

use super::probes::Question;
use super::{headers, repairs};
use crate::{Diagnostic, Error, Options, Standard};

/// The folder in which clang sees the headers. It is on no disk.
const HEADER_FOLDER: &str = "/ultima-built-in";

const FIXED_ARGUMENTS: &[&str] = &[
    "-xcuda",
    "--cuda-device-only",
    "-nocudainc",
    "-nocudalib",
    "-nostdinc",
    "--cuda-path=/ultima-no-toolkit",
    // The defaults of these two depend on clang's version and on the host.
    "--cuda-gpu-arch=sm_70",
    "--target=x86_64-unknown-linux-gnu",
    "-ferror-limit=0",
    "-fbracket-depth=256",
    // Guessed corrections would be translated, and are slow.
    "-fno-spell-checking",
    // Otherwise `std::move` and its kin get no body.
    "-fno-builtin",
    "-Xclang",
    "-fcuda-allow-variadic-functions",
    // Errors to clang, which NVIDIA's compilers accept.
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-w",
];

/// A source with its repairs and probes, which grow from one parse to the next.
pub struct Source<'s> {
    path: &'s str,
    options: &'s Options,
    /// The file at `path`, and any others that are not to be read from disk.
    files: HashMap<String, Vec<u8>>,
    /// Set once a probe needs a private or protected member.
    ignores_access: bool,
    pub asked: Vec<Question>,
}

impl<'s> Source<'s> {
    pub fn new(path: &'s str, text: &[u8], options: &'s Options) -> Self {
        Self {
            path,
            options,
            files: HashMap::from([(path.into(), text.into())]),
            ignores_access: false,
            asked: Vec::new(),
        }
    }

    pub fn ask(&mut self, questions: Vec<Question>) {
        for question in questions {
            self.files
                .entry(self.path.into())
                .or_default()
                .extend(question.text(self.asked.len()).bytes());
            self.asked.push(question);
        }
    }

    pub fn parse(&mut self) -> Result<Unit, Error> {
        // Clang reports one fault in each statement, so a repair can uncover another.
        const MAX_REPAIRS: usize = 16;
        for _ in 0..MAX_REPAIRS {
            let unit = self.parse_as_it_is()?;
            let repaired = repairs::repair(&unit);
            if !self.ignores_access && repairs::probe_lacks_access(&unit) {
                self.ignores_access = true;
            } else if repaired.is_empty() {
                return Ok(unit);
            }
            self.files.extend(repaired);
        }
        self.parse_as_it_is()
    }

    fn parse_as_it_is(&self) -> Result<Unit, Error> {
        let text = String::from_utf8_lossy(&self.files[self.path]);
        let headers = headers::files(&text, &self.options.define);
        let headers =
            headers.iter().map(|(name, text)| (format!("{HEADER_FOLDER}/{name}"), text.as_bytes()));
        let own = self.files.iter().map(|(path, contents)| (path.clone(), &contents[..]));
        let files: Vec<_> =
            own.chain(headers).map(|(path, contents)| VirtualFile { path, contents }).collect();
        let mut arguments = arguments(&text, self.options);
        arguments.extend(self.ignores_access.then(|| "-fno-access-control".into()));
        Unit::parse(self.path, &arguments, &files)
            .map_err(|error| Diagnostic::error(error.to_string()).into())
    }
}

pub fn is_built_in(position: Position) -> bool {
    position.path().starts_with(HEADER_FOLDER)
}

fn arguments(source: &str, options: &Options) -> Vec<String> {
    let mut arguments: Vec<_> =
        FIXED_ARGUMENTS.iter().map(|argument| argument.to_string()).collect();
    arguments.push(match options.standard {
        Standard::Cpp17 => "-std=c++17".into(),
        Standard::Cpp20 => "-std=c++20".into(),
    });
    for name in headers::prelude(source, &options.define) {
        arguments.extend(["-include".into(), format!("{HEADER_FOLDER}/{name}")]);
    }
    // Ours come first, so that an installed toolkit's headers are never read.
    arguments.extend(["-I".into(), HEADER_FOLDER.into()]);
    for folder in &options.include {
        arguments.extend(["-I".into(), folder.display().to_string()]);
    }

    let target = &options.target;
    let mut macros: Vec<_> =
        target.features.iter().map(|feature| feature.macro_name().to_string()).collect();
    macros.extend(target.no_fp64.then(|| "__ULTIMA_NO_FP64__".into()));
    macros.extend(target.split_blocks.then(|| "__ULTIMA_SPLIT_BLOCKS__".into()));
    for (axis, side) in ["X", "Y", "Z"].iter().zip(target.block_size.iter().flatten()) {
        macros.push(format!("__ULTIMA_BLOCK_{axis}__={side}u"));
    }
    for definition in macros.iter().chain(&options.define) {
        arguments.extend(["-D".into(), definition.clone()]);
    }
    arguments
}
