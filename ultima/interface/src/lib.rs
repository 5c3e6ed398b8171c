//! ultima's options and results, without the translator itself. A host that runs the command
//! as a child process needs only this.

mod child;
pub mod diagnostic;
pub mod library;
pub mod options;
pub mod reflect;
pub mod texture;

use serde::{Deserialize, Serialize};

pub use child::{libraries_of, translate_in_child};
pub use diagnostic::{Diagnostic, Error, Location};
pub use options::{Feature, Options, Standard, Target};
pub use reflect::Reflection;

/// A translated source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Translation {
    /// One self-contained OpenCL C file.
    pub source: String,
    pub reflection: Reflection,
    /// Warnings, and with [`Options::keep_going`] the errors of what was left out.
    pub diagnostics: Vec<Diagnostic>,
}
