//! From CUDA C++ to the IR. Only this module touches libclang.
//!
//! libclang leaves parts of the syntax tree out without saying so. Whatever shape is not known
//! here is therefore refused.

mod entries;
mod errors;
mod lower;
mod parse;
mod probes;
mod syntax;

use libclang::Unit;

use crate::ir::Module;
use crate::{Diagnostic, Error, Options};
use errors::ClangErrors;
use lower::Lowerer;
use probes::Probes;

type Result<T, E = Box<Diagnostic>> = std::result::Result<T, E>;

/// Each round answers at least one question, and sources seldom need more than three.
const MAX_PARSES: usize = 100;

/// Lowers the kernels and exports of a source. The diagnostics are those that did not stop it.
pub fn lower(
    path: &str,
    source: &[u8],
    options: &Options,
) -> Result<(Module, Vec<Diagnostic>), Error> {
    let mut asked = entries::first_probes(options);
    for _ in 0..MAX_PARSES {
        let unit = parse::parse(path, &probes::append(source, &asked), options)?;
        let errors = ClangErrors::new(&unit);
        let mut lowerer = Lowerer::new(&unit, options, Probes::new(&unit, &asked, &errors));
        let mut diagnostics = lower_entries(&unit, &mut lowerer, &errors, options);
        let (module, unanswered) = lowerer.finish();
        if !unanswered.is_empty() {
            asked.extend(unanswered);
            continue;
        }
        let mut seen = std::collections::HashSet::new();
        diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        let failed = diagnostics.iter().any(|diagnostic| diagnostic.is_error);
        if failed && (!options.keep_going || module.entries.is_empty()) {
            return Err(Error { diagnostics });
        }
        return Ok((module, diagnostics));
    }
    Err(Diagnostic::error(format!(
        "the classes here need more than {MAX_PARSES} parses to resolve"
    ))
    .into())
}

fn lower_entries<'u>(
    unit: &'u Unit,
    lowerer: &mut Lowerer<'u>,
    errors: &ClangErrors<'u>,
    options: &Options,
) -> Vec<Diagnostic> {
    let found = entries::find(unit, options, &mut lowerer.probes);
    let mut diagnostics = errors.outside_host_code(options.strict || found.entries.is_empty());
    diagnostics.extend(found.diagnostics);
    for entry in found.entries {
        let reached = errors.reached_from(entry.function);
        if reached.is_empty() {
            diagnostics.extend(lowerer.entry(entry).err().map(|refusal| *refusal));
        }
        diagnostics.extend(reached);
    }
    for variable in found.variables {
        // The host may ask for a variable that no kernel uses, but a faulty one is no loss.
        if errors.reached_from(variable).is_empty() {
            lowerer.global(variable).ok();
        }
    }
    if diagnostics.iter().any(|diagnostic| diagnostic.is_error) {
        diagnostics.extend(errors.missing_headers());
    }
    diagnostics
}
