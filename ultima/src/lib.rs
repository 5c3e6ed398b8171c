//! Translates CUDA C++ kernels to OpenCL C 1.2.
//!
//! ```text
//! libclang -> front -> ir -> passes -> validate -> write
//! ```
//!
//! A translation is either right, or refused with a location and a reason.

mod child;
mod diagnostic;
mod effects;
mod front;
mod ir;
mod options;
mod passes;
pub mod reflect;
mod validate;
mod write;

use serde::{Deserialize, Serialize};

pub use child::translate_in_child;
pub use diagnostic::{Diagnostic, Error, Location};
pub use options::{Feature, Options, Standard, Target};
pub use reflect::Reflection;

/// Clang and the passes recurse as deeply as the source nests. Only the part in use is committed.
const STACK_BYTES: usize = 1 << 30;

/// A translated source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Translation {
    /// One self-contained OpenCL C file.
    pub source: String,
    pub reflection: Reflection,
    /// Warnings, and with [`Options::keep_going`] the errors of what was left out.
    pub diagnostics: Vec<Diagnostic>,
}

/// Translates `source`. `path` names it in messages, and its folder is searched for includes.
///
/// libclang runs in this process, installs signal handlers, and can be made to run for hours. A
/// program that must survive any source calls [`translate_in_child`].
pub fn translate(path: &str, source: &[u8], options: &Options) -> Result<Translation, Error> {
    options.check().map_err(Diagnostic::error)?;
    let run = || {
        let (mut module, diagnostics) = front::lower(path, source, options)?;
        let interfaces = passes::run(&mut module, &options.target)?;
        let (source, reflection) = write::write(validate::validate(&module)?, &interfaces, options);
        Ok(Translation { source, reflection, diagnostics })
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        let thread =
            thread.map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|_| Err(validate::internal_error("a panic").into()))
    })
}
