//! Built programs, kept in memory and on disk.

mod disk;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use disk::{DiskCache, Key};

use crate::device::DeviceInfo;
use crate::opencl::{Context, Program};
use crate::{Result, profile};

/// The build option that keeps the names and types of kernel parameters.
pub(crate) const DESCRIBE_PARAMETERS: &str = "-cl-kernel-arg-info";

/// Threads that want the same program wait for one build.
type Build = Arc<OnceLock<Result<Arc<Program>>>>;

pub(crate) struct ProgramCache {
    device: &'static DeviceInfo,
    built: Mutex<FxHashMap<Key, Build>>,
}

impl ProgramCache {
    pub fn new(device: &'static DeviceInfo) -> Self {
        Self { device, built: Mutex::default() }
    }

    pub fn build(&self, context: &Context, source: &str, options: &str) -> Result<Arc<Program>> {
        let DeviceInfo { name, vendor, driver, platform, platform_version, capabilities, .. } =
            self.device;
        let exact =
            if capabilities.exact_divide { "-cl-fp32-correctly-rounded-divide-sqrt" } else { "" };
        // Some drivers print a count of warnings on the program's own standard error.
        let options = format!("-w {exact} {options}");
        let device = [name, vendor, driver, platform, platform_version].map(String::as_str);
        let key = Key::new(device.into_iter().chain([processor().as_str(), &options, source]));

        let build = self.built.lock().entry(key).or_default().clone();
        let outcome = build.get_or_init(|| load_or_compile(context, key, source, &options)).clone();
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
) -> Result<Arc<Program>> {
    let (disk, start) = (DiskCache::global(), Instant::now());
    // A binary need not describe its parameters, and the key does not cover included files.
    let uses_disk = !options.contains(DESCRIBE_PARAMETERS) && !source.contains("#include");
    let binary = uses_disk.then(|| disk.read(key)).flatten();
    let loaded = binary.and_then(|binary| Program::from_binary(context, &binary, options).ok());
    let from_disk = loaded.is_some();
    let program = match loaded {
        Some(program) => program,
        None => Program::from_source(context, source, options)?,
    };
    if uses_disk
        && !from_disk
        && let Ok(binary) = program.binary()
    {
        disk.write(key, &binary);
    }
    let time = start.elapsed();
    profile::record(|report| {
        report.builds.push(profile::Build { source: source.to_owned(), from_disk, time })
    });
    Ok(Arc::new(program))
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
