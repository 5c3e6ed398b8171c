//! Built programs, kept in memory and on disk.

mod disk;
mod recent;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::{Mutex, RwLock};

pub use disk::{DiskCache, Key};
pub(crate) use recent::Recent;

use crate::device::DeviceInfo;
use crate::opencl::{Canary, Context, DeviceKind, Program};
use crate::{Error, Result, profile};

/// The build option that keeps the names and types of kernel parameters.
pub(crate) const DESCRIBE_PARAMETERS: &str = "-cl-kernel-arg-info";

/// Threads that want the same program wait for one build.
type Build = Arc<OnceLock<Result<Arc<Program>>>>;

pub(crate) struct ProgramCache {
    device: &'static DeviceInfo,
    /// A program that is forgotten here lives on in its kernels.
    built: Mutex<Recent<Key, Build, 64>>,
    /// Shared by the builds that are under way.
    open: RwLock<()>,
}

impl ProgramCache {
    pub fn new(device: &'static DeviceInfo) -> Self {
        Self { device, built: Mutex::default(), open: RwLock::default() }
    }

    /// Waits for the builds that are under way. Any later one never starts.
    pub fn close(&self) {
        std::mem::forget(self.open.write());
    }

    pub fn build(&self, context: &Context, source: &str, options: &str) -> Result<Arc<Program>> {
        let DeviceInfo { name, vendor, driver, platform, platform_version, capabilities, .. } =
            self.device;
        // A user's OpenCL C, which alone comes with options, is built as it is written.
        let rewritten = match capabilities.fp64 || !options.is_empty() {
            true => None,
            false => {
                softfloat::rewrite(source, "").map_err(|e| Error::Unsupported(e.to_string()))?
            }
        };
        let source = rewritten.as_ref().map_or(source, |rewritten| &rewritten.source);
        let planted =
            (!capabilities.long_loops && options.is_empty()).then(|| Canary::plant(source));
        let source = planted.as_deref().unwrap_or(source);
        let exact =
            if capabilities.exact_divide { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" };
        // Oclgrind cannot run all that its optimiser makes, and reports better lines without it.
        let is_simulated = self.device.kind == DeviceKind::Simulator;
        let plain = if is_simulated { "-cl-opt-disable -Dalways_inline= " } else { "" };
        // Some drivers print a count of warnings on the program's own standard error.
        let options = format!("-w {plain}{exact} {options}");
        let device = [name, vendor, driver, platform, platform_version].map(String::as_str);
        let (processor, preamble) = (processor(), context.imitation.preamble());
        let key = Key::new(device.into_iter().chain([&*processor, &options, &preamble, source]));
        let _open = self.open.read();

        let build = self.built.lock().entry(key, Build::default).clone();
        // A binary need not describe its parameters or its lines, and the key does not cover
        // included files.
        let uses_disk =
            !(is_simulated || options.contains(DESCRIBE_PARAMETERS) || source.contains("#include"));
        let load = || {
            let mut program = load_or_compile(context, key, source, &options, uses_disk)?;
            program.software_float64 = rewritten.as_ref().is_some_and(|each| each.computes);
            if planted.is_some() {
                program.canary = Some(Arc::new(Canary::new(context)?));
            }
            Ok(Arc::new(program))
        };
        let outcome = build.get_or_init(load).clone();
        if outcome.is_err() {
            // The cause may pass, as a lack of memory does.
            self.built.lock().remove(&key);
        }
        outcome
    }
}

fn load_or_compile(
    context: &Context,
    key: Key,
    source: &str,
    options: &str,
    uses_disk: bool,
) -> Result<Program> {
    dump(key, source)?;
    let (disk, start) = (DiskCache::global(), Instant::now());
    let binary = uses_disk.then(|| disk.read(key)).flatten();
    let loaded = binary.and_then(|binary| Program::from_binary(context, &binary, options).ok());
    let from_disk = loaded.is_some();
    let program = match loaded {
        Some(program) => program,
        None => Program::from_source(context, &(context.imitation.preamble() + source), options)?,
    };
    if uses_disk
        && !from_disk
        && let Ok(binary) = program.binary()
    {
        disk.write(key, &binary);
    }
    profile::built(source, from_disk, start);
    Ok(program)
}

/// Saves the source in `CLPY_DUMP_DIR`, under the name of its first kernel.
fn dump(key: Key, source: &str) -> Result<()> {
    let Some(folder) = std::env::var_os("CLPY_DUMP_DIR").filter(|folder| !folder.is_empty()) else {
        return Ok(());
    };
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let code = source.lines().filter(|line| !line.trim_start().starts_with(['#', '/']));
    let words = code.flat_map(|line| line.split(|c| !is_in_name(c))).filter(|w| !w.is_empty());
    let mut header = words.skip_while(|word| !matches!(*word, "kernel" | "__kernel" | "KERNEL"));
    let name = match header.next() {
        Some("KERNEL") => header.next(),
        _ => header.skip_while(|word| *word != "void").nth(1),
    };
    let file = format!("{:.100}-{:.12}.cl", name.unwrap_or("program"), key.to_string());
    let folder = std::path::Path::new(&folder);
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(folder.join(file), source))
        .map_err(|error| Error::Setting(format!("CLPY_DUMP_DIR={}: {error}", folder.display())))
}

/// A CPU driver compiles for the processor that it runs on, which its device's name need not
/// identify, and machines may share a home folder.
fn processor() -> String {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::__cpuid_count;
        let (model, extended) = (__cpuid_count(1, 0), __cpuid_count(7, 0));
        format!("{:x?}", [model.eax, model.ecx, extended.ebx, extended.ecx])
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::env::consts::ARCH.to_owned()
}
