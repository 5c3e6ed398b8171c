//! Finds the platforms: those that the system's loader lists, and those that it misses.

use std::ffi::{c_char, c_void};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use libloading::Library;

use super::Platform;

const LOADER: &str = if cfg!(windows) { "OpenCL.dll" } else { "libOpenCL.so.1" };
const INTEL_CPU_RUNTIME: &str = if cfg!(windows) { "intelocl64.dll" } else { "libintelocl.so" };
/// Containers often hold this driver without the `.icd` file that names it.
const NVIDIA_DRIVER: &str = "libnvidia-opencl.so.1";

/// Every platform on this machine. `prefixes` are Python or conda environments, where the
/// wheel of Intel's runtime puts a driver and a loader that the system does not know.
pub fn platforms(prefixes: &[PathBuf]) -> Vec<Platform> {
    let libraries = if cfg!(windows) { r"Library\bin" } else { "lib" };
    let in_prefixes = |name| prefixes.iter().map(move |prefix| prefix.join(libraries).join(name));
    let intel = in_prefixes(INTEL_CPU_RUNTIME);
    #[cfg(target_os = "linux")]
    let intel = intel.filter_map(|path| super::relocation::without_spaces(&path));

    watch_for_fork();
    // The wheel's loader depends on libraries that come in with its driver.
    let unlisted = [{ intel }.find_map(|path| open(&path)), open(Path::new(NVIDIA_DRIVER))];
    // cl3 asks for the loader by name, and so gets the one that is already open.
    open(Path::new(LOADER)).or_else(|| in_prefixes(LOADER).find_map(|path| open(&path)));
    if !cl3::is_opencl_runtime_available() {
        return Vec::new();
    }

    // A loader with no drivers reports an error, not an empty list.
    let mut ids = cl3::platform::get_platform_ids().unwrap_or_default();
    for id in unlisted.into_iter().flatten().filter_map(driver_platforms).flatten() {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids.into_iter().map(Platform).collect()
}

/// Opens a library for the life of the process: drivers do not survive being unloaded.
pub(super) fn open(path: &Path) -> Option<&'static Library> {
    // Unless asked, Windows does not look beside a library for those that it depends on.
    #[cfg(windows)]
    if path.is_absolute() {
        use libloading::os::windows::{self, LOAD_WITH_ALTERED_SEARCH_PATH as BESIDE};
        // SAFETY: as below.
        let library = unsafe { windows::Library::load_with_flags(path, BESIDE) }.ok()?;
        return Some(Box::leak(Box::new(Library::from(library))));
    }
    // SAFETY: these are OpenCL drivers and loaders, whose initialisers any OpenCL program runs.
    let library = unsafe { Library::new(path) }.ok()?;
    Some(Box::leak(Box::new(library)))
}

/// Asks a driver for its platforms, as a loader does.
fn driver_platforms(driver: &Library) -> Option<Vec<*mut c_void>> {
    type GetIds = unsafe extern "system" fn(u32, *mut *mut c_void, *mut u32) -> i32;
    type GetAddress = unsafe extern "system" fn(*const c_char) -> Option<GetIds>;

    // SAFETY: cl_khr_icd gives both signatures, and `ids` has room for `count` entries.
    unsafe {
        let address = driver.get::<GetAddress>("clGetExtensionFunctionAddress").ok()?;
        let get_ids = address(c"clIcdGetPlatformIDsKHR".as_ptr())?;
        let mut count = 0;
        (get_ids(0, null_mut(), &raw mut count) == 0).then_some(())?;
        let mut ids = vec![null_mut(); count as usize];
        (get_ids(count, ids.as_mut_ptr(), null_mut()) == 0).then_some(ids)
    }
}

fn watch_for_fork() {
    #[cfg(unix)]
    {
        extern "C" fn in_child() {
            super::IN_FORKED_CHILD.store(true, std::sync::atomic::Ordering::Relaxed);
        }
        // SAFETY: the handler only stores to an atomic, which is allowed after a fork.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
    }
}

#[cfg(unix)]
pub(crate) fn user_id() -> u32 {
    // SAFETY: it takes nothing and cannot fail.
    unsafe { libc::geteuid() }
}
