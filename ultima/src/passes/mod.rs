//! The steps from a CUDA program to one that OpenCL C can express.

mod convergence;
mod exits;
mod generic_pointers;
mod globals;
mod kernel_arguments;
mod limits;
mod lockstep;
mod loop_steps;
mod negations;
mod saturation;
mod spaces;

use crate::effects::{self, Effects};
use crate::ir::{Module, Type};
use crate::{Diagnostic, Error, Feature, Target};

/// An entry as the source declares it, before its parameters are adapted to OpenCL.
pub struct Interface {
    pub parameters: Vec<(String, Type)>,
    pub effects: Effects,
}

/// Runs every pass, and returns the interface of each entry. An entry that a pass refuses is left
/// out, and the reason is added to `diagnostics`.
pub fn run(
    mut module: Module,
    target: &Target,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(Module, Vec<Interface>), Error> {
    let mut whole = module.clone();
    if let Ok(interfaces) = run_all(&mut whole, target) {
        return Ok((whole, interfaces));
    }
    for entry in std::mem::take(&mut module.entries) {
        match run_all(&mut module.part_for(&entry), target) {
            Ok(_) => module.entries.push(entry),
            Err(error) => diagnostics.extend(error.diagnostics),
        }
    }
    run_all(&mut module, target).map(|interfaces| (module, interfaces))
}

fn run_all(module: &mut Module, target: &Target) -> Result<Vec<Interface>, Error> {
    dump("front", module);
    macro_rules! pass {
        ($name:ident($($argument:expr),*) $($may_fail:tt)?) => {
            $name::run(module, $($argument),*)$($may_fail)?;
            dump(stringify!($name), module);
        };
    }
    pass!(exits());
    pass!(spaces());
    // On NVIDIA's devices, barriers and warp operations are the very instructions that CUDA uses.
    let is_native = target.features.contains(&Feature::Nvidia);
    if !is_native {
        pass!(lockstep());
    }
    let interfaces = interfaces(module);
    pass!(convergence(is_native)?);
    pass!(globals(target)?);
    pass!(kernel_arguments(target));
    pass!(generic_pointers()?);
    pass!(saturation());
    pass!(loop_steps());
    if !is_native {
        pass!(negations(&interfaces));
    }
    limits::run(module)?;

    let needs_whole_block =
        |(_, interface): &(_, &Interface)| target.split_blocks && interface.effects.synchronizes;
    match module.entries.iter().zip(&interfaces).find(needs_whole_block) {
        Some((entry, _)) => {
            let message = format!(
                "the blocks of `{}` cannot be split: its threads wait for each other",
                entry.cuda_name
            );
            Err(Diagnostic::error(message)
                .at(module.functions[entry.function].location.clone())
                .into())
        }
        None => Ok(interfaces),
    }
}

fn interfaces(module: &Module) -> Vec<Interface> {
    let effects = effects::of_module(module);
    let interface = |entry: &crate::ir::Entry| {
        let function = &module.functions[entry.function];
        let parameters = function.parameters.iter().map(|id| &function.locals[*id]);
        Interface {
            parameters: parameters.map(|local| (local.name.clone(), local.ty.clone())).collect(),
            effects: effects[entry.function.index()],
        }
    };
    module.entries.iter().map(interface).collect()
}

/// `ULTIMA_DUMP=spaces` prints the module after that pass.
fn dump(pass: &str, module: &Module) {
    if std::env::var("ULTIMA_DUMP").is_ok_and(|wanted| wanted == pass) {
        eprintln!("{}", crate::write::sketch(module));
    }
}
