//! How clang is run, and the CUDA headers that it is given.

use libclang::{Position, Unit, VirtualFile};

use super::headers;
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

pub fn parse(path: &str, source: &[u8], options: &Options) -> Result<Unit, Error> {
    let text = String::from_utf8_lossy(source);
    let headers = headers::files(&text, &options.define);
    let mut files = vec![VirtualFile { path: path.into(), contents: source }];
    files.extend(headers.iter().map(|(name, text)| VirtualFile {
        path: format!("{HEADER_FOLDER}/{name}"),
        contents: text.as_bytes(),
    }));
    Unit::parse(path, &arguments(&text, options), &files)
        .map_err(|error| Diagnostic::error(error.to_string()).into())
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
