//! Turns a C header into typed Rust or Python bindings.
//!
//! `read` asks libclang for the declarations and gives them the types that C leaves to comments
//! and habit. `write` prints that model after a short runtime, so the output needs no library.

mod model;
mod names;
mod read;
mod write;

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Rust,
    Python,
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Search this folder for included headers
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub define: Vec<String>,

    /// Also convert all of the included header whose path ends like this
    #[arg(long, value_name = "FILE")]
    pub also: Vec<PathBuf>,

    /// Convert only these declarations, and the types that they need
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
}

#[derive(Debug)]
pub struct Bindings {
    pub source: String,
    pub omissions: Vec<Omission>,
}

/// A declaration that was not converted, or only in part.
#[derive(Clone, Debug)]
pub struct Omission {
    /// The file and line.
    pub place: String,
    pub name: String,
    pub reason: String,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} is not converted: {}", self.place, self.name, self.reason)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Clang(#[from] libclang::Error),
    /// Clang's messages, one on each line.
    #[error("the header is not valid C:\n{0}")]
    Invalid(String),
    #[error("the header has no {0}")]
    Absent(String),
}

/// Converts `source`, the contents of the header at `path`.
///
/// Clang recurses as deeply as the header nests, so this wants a large stack.
pub fn convert(
    path: &Path,
    source: &[u8],
    language: Language,
    options: &Options,
) -> Result<Bindings, Error> {
    let mut header = read::header(&path.to_string_lossy(), source, options)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let source = write::bindings(&mut header, &name, language);
    Ok(Bindings { source, omissions: header.omissions })
}
