//! Translates and builds one file, and prints an event for each step.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clpy_core::device::Device;
use corpus::{Script, build, is_beyond, options_for};
use serde::{Deserialize, Serialize};
use ultima::{Diagnostic, Options, Translation};

/// A definition is the same kernel in every file that includes it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kernel {
    pub file: PathBuf,
    pub line: u32,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub enum Event {
    Defined {
        kernel: Kernel,
        instances: Vec<String>,
    },
    /// The first error anywhere in the file.
    Error(String),
    Built {
        instance: String,
    },
    Failed {
        instance: String,
        cause: String,
    },
}

fn emit(event: Event) -> Result<()> {
    println!("{}", serde_json::to_string(&event)?);
    Ok(())
}

pub fn examine(path: &Path, common: Options) -> Result<()> {
    let (source, name) = (fs::read(path)?, path.to_string_lossy());
    let device = Device::get(0)?;
    let own = Script::parse(&String::from_utf8_lossy(&source)).unwrap_or_default().options;
    let mut options = options_for(device, &Options { keep_going: true, ..common });
    options.include.extend(own.include);
    options.define.extend(own.define);
    options.instantiate.extend(own.instantiate);

    let mut pending = Vec::new();
    for definition in ultima::definitions(&name, &source, &options)? {
        let (file, line) =
            definition.location.map_or((path.into(), 0), |at| (at.file.into(), at.line));
        let file = fs::canonicalize(&file).unwrap_or(file);
        pending.extend(definition.instances.iter().cloned());
        let kernel = Kernel { file, line, name: definition.name };
        emit(Event::Defined { kernel, instances: definition.instances })?;
    }

    let whole = ultima::translate(&name, &source, &options);
    if let Some(message) = first_error(&whole) {
        emit(Event::Error(message))?;
    }
    let built = whole.ok().and_then(|whole| build_all(device, &whole).ok()).unwrap_or_default();
    for instance in pending {
        // One that failed in company is tried alone, which also gives its own cause.
        let alone = || {
            let options = Options { only: vec![instance.clone()], ..options.clone() };
            match ultima::translate(&name, &source, &options) {
                Ok(one) if !one.reflection.kernels.is_empty() => build_all(device, &one).err(),
                failed => first_error(&failed).or(Some("it was left out".into())),
            }
        };
        match if built.contains(&instance) { None } else { alone() } {
            None => emit(Event::Built { instance })?,
            Some(cause) => emit(Event::Failed { instance, cause })?,
        }
    }
    Ok(())
}

fn first_error(outcome: &Result<Translation, ultima::Error>) -> Option<String> {
    let (Ok(Translation { diagnostics, .. }) | Err(ultima::Error { diagnostics })) = outcome;
    diagnostics
        .iter()
        .find(|found| found.is_error)
        .map(|Diagnostic { message, .. }| message.clone())
}

/// The CUDA names of the kernels, or why the driver cannot have them.
fn build_all(device: &Device, translation: &Translation) -> Result<Vec<String>, String> {
    if is_beyond(device, translation) {
        return Err("the device lacks an extension".into());
    }
    let create = || -> Result<Vec<String>> {
        let program = build(device, &translation.source)?;
        let kernels = translation.reflection.kernels.iter();
        kernels
            .map(|kernel| Ok(program.kernel(&kernel.name).map(|_| kernel.cuda_name.clone())?))
            .collect()
    };
    create().map_err(|error| {
        let log = error.to_string();
        let message = log.split_once("error: ").map_or(log.trim(), |(_, rest)| rest);
        format!("the driver says: {}", message.lines().next().unwrap_or_default())
    })
}
