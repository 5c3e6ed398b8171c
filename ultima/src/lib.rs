//! Translates CUDA C++ kernels to OpenCL C 1.2.
//!
//! ```text
//! libclang -> front -> ir -> passes -> validate -> write
//! ```
//!
//! A translation is either right, or refused with a location and a reason.

mod effects;
mod front;
mod ir;
mod passes;
mod validate;
mod write;

pub use front::{Definition, definitions};
pub use ultima_interface::*;

/// Translates `source`. `path` names it in messages, and its folder is searched for includes.
///
/// libclang runs in this process, installs signal handlers, and can be made to run for hours. A
/// program that must survive any source calls [`translate_in_child`].
pub fn translate(path: &str, source: &[u8], options: &Options) -> Result<Translation, Error> {
    options.check().map_err(Diagnostic::error)?;
    let run = || {
        let (module, mut diagnostics) = front::lower(path, source, options)?;
        let (module, interfaces) = passes::run(module, &options.target, &mut diagnostics)?;
        let mut seen = std::collections::HashSet::new();
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        let has_failed = diagnostics.iter().any(|diagnostic| diagnostic.is_error);
        if has_failed && (!options.keep_going || module.entries.is_empty()) {
            return Err(Error { diagnostics });
        }
        let (mut source, mut reflection) =
            write::write(validate::validate(&module)?, &interfaces, options);
        if options.target.no_fp64 && !options.target.keeps_doubles {
            let rewritten = softfloat::rewrite(&source, &options.prefix)
                .map_err(|error| Diagnostic::error(error.to_string()))?;
            source = rewritten.map_or(source, |rewritten| rewritten.source);
            reflection.extensions.retain(|extension| extension != "cl_khr_fp64");
        }
        Ok(Translation { source, reflection, diagnostics })
    };
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(libclang::STACK_BYTES).spawn_scoped(scope, run);
        let thread =
            thread.map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|_| Err(validate::internal_error("a panic").into()))
    })
}
