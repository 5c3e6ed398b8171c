//! Lists the kernels of a source without translating them.

use libclang::{Cursor, Kind};

use super::errors::ClangErrors;
use super::probes::Probes;
use super::syntax::{Syntax, user_declarations};
use super::{MAX_PARSES, entries, parse};
use crate::{Error, Location, Options};

/// A kernel or a kernel template.
pub struct Definition {
    pub name: String,
    pub location: Option<Location>,
    /// The CUDA name of the kernel, or of each instance that the source or the options ask for.
    pub instances: Vec<String>,
}

/// libclang runs in this process and on this thread's stack.
pub fn definitions(path: &str, source: &[u8], options: &Options) -> Result<Vec<Definition>, Error> {
    let mut source = parse::Source::new(path, source, options);
    source.ask(entries::first_probes(options));
    let mut definitions = Vec::new();
    for _ in 0..MAX_PARSES {
        let unit = source.parse()?;
        let mut probes = Probes::new(&unit, &source.asked, &ClangErrors::new(&unit));
        let found = entries::find(&unit, options, &mut probes);
        let describe = |kernel: Cursor| {
            let is_instance = |function: &Cursor| {
                let origin = function.template().filter(|_| kernel.kind() != Kind::Function);
                origin.unwrap_or(*function).canonical() == kernel.canonical()
            };
            let instances = found.entries.iter().map(|entry| entry.function).filter(is_instance);
            Definition {
                name: kernel.qualified(kernel.name()),
                location: kernel.location(),
                instances: instances.map(entries::cuda_name).collect(),
            }
        };
        let is_kernel =
            |declaration: &Cursor| declaration.has(Kind::CudaGlobal) && declaration.is_definition();
        definitions =
            user_declarations(unit.root()).into_iter().filter(is_kernel).map(describe).collect();
        if probes.unanswered.is_empty() {
            break;
        }
        source.ask(probes.unanswered);
    }
    Ok(definitions)
}
