//! From CUDA C++ to the IR. Only this module touches libclang.
//!
//! libclang leaves parts of the syntax tree out without saying so. Whatever shape is not known
//! here is therefore refused.

mod entries;
mod errors;
mod headers;
mod instantiations;
mod inventory;
mod lower;
mod parse;
mod probes;
mod ptx;
mod repairs;
mod syntax;

use libclang::Unit;

use crate::ir::Module;
use crate::{Diagnostic, Error, Options};
use errors::ClangErrors;
pub use inventory::{Definition, definitions};
use lower::Lowerer;
use probes::Probes;

type Result<T, E = Box<Diagnostic>> = std::result::Result<T, E>;

/// Each round answers at least one question, and sources seldom need more than three.
const MAX_PARSES: usize = 100;

/// Lowers the kernels and exports of a source. Those with errors are left out.
pub fn lower(
    path: &str,
    source: &[u8],
    options: &Options,
) -> Result<(Module, Vec<Diagnostic>), Error> {
    let mut source = parse::Source::new(path, source, options);
    source.ask(entries::first_probes(options));
    let mut narrows_doubles = options.target.no_fp64;
    for _ in 0..MAX_PARSES {
        let unit = source.parse()?;
        let errors = ClangErrors::new(&unit);
        let mut pointed_to = Vec::new();
        let (lowerer, diagnostics) = loop {
            let mut lowerer =
                Lowerer::new(&unit, options, Probes::new(&unit, &source.asked, &errors));
            lowerer.pointed_to.clone_from(&pointed_to);
            lowerer.narrows_doubles = narrows_doubles;
            let diagnostics = lower_entries(&unit, &mut lowerer, &errors, options);
            if lowerer.needs_doubles.get() {
                narrows_doubles = false;
                continue;
            }
            // A call through a pointer must know every function whose address is taken anywhere.
            if !lowerer.has_indirect_call || lowerer.pointed_to == pointed_to {
                break (lowerer, diagnostics);
            }
            pointed_to = lowerer.pointed_to;
        };
        let (module, unanswered) = lowerer.finish();
        if unanswered.is_empty() {
            return Ok((module, diagnostics));
        }
        source.ask(unanswered);
    }
    Err(Diagnostic::error(format!("this source needs more than {MAX_PARSES} parses to resolve"))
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
    let mut unmatched: Vec<_> = options.only.iter().collect();
    for entry in found.entries {
        let names = (!options.only.is_empty())
            .then(|| [entries::cuda_name(entry.function), entry.function.mangled_name()]);
        let is_wanted =
            names.as_ref().is_none_or(|names| names.iter().any(|name| options.only.contains(name)));
        unmatched.retain(|name| !names.iter().flatten().any(|own| own == *name));
        let mut faults = errors.reached_from(entry.function);
        // The others are lowered too, so that the module's variables keep their order.
        if faults.is_empty() {
            faults.extend(lowerer.entry(entry, is_wanted).err().map(|refusal| *refusal));
        }
        diagnostics.extend(faults.into_iter().filter(|_| is_wanted));
    }
    diagnostics.extend(
        unmatched.into_iter().map(|name| Diagnostic::error(format!("there is no kernel `{name}`"))),
    );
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
