//! Finds and loads the library.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clang_sys::SharedLibrary;

use crate::Error;

const OLDEST_VERSION: u32 = 18;

/// Where the `libclang` wheel lies, below the prefix of a Python environment.
const IN_ENVIRONMENT: [&str; 4] = [
    // Debian has `dist-packages`, and a user's folder on macOS a `python` with no version.
    "lib*/python*/*-packages/clang/native/libclang.*",
    "Lib/site-packages/clang/native/libclang.dll",
    // `pip install --user` on Windows.
    "site-packages/clang/native/libclang.dll",
    // `pip install --target`.
    "clang/native/libclang.*",
];

const ON_SYSTEM: [&str; 9] = [
    "/usr/lib/llvm-*/lib/libclang.so.1",
    "/usr/lib/*-linux-gnu/libclang-[0-9]*.so.1",
    "/usr/lib64/libclang.so*",
    "/usr/lib/libclang.so*",
    "/usr/local/lib/libclang.so*",
    "/opt/homebrew/opt/llvm*/lib/libclang.dylib",
    "/usr/local/opt/llvm*/lib/libclang.dylib",
    "/Library/Developer/CommandLineTools/usr/lib/libclang.dylib",
    "C:/Program Files/LLVM/bin/libclang.dll",
];

/// Loads libclang for this thread: from `LIBCLANG_PATH`, else from the Python environment that
/// holds this executable, else from the system.
///
/// The first call sets environment variables, so a program whose other threads run C code should
/// make it before starting them.
pub fn load() -> Result<(), Error> {
    static LIBRARY: OnceLock<Result<Arc<SharedLibrary>, Error>> = OnceLock::new();
    clang_sys::set_library(Some(LIBRARY.get_or_init(find).clone()?));
    Ok(())
}

fn find() -> Result<Arc<SharedLibrary>, Error> {
    // Otherwise libclang parses on a thread of its own, whose small stack deep sources overflow.
    set_variable("LIBCLANG_NOTHREADS", Path::new("1"));
    let mut outcome = Err(Error::NotFound);
    for path in libraries() {
        outcome = open(&path);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

/// What [`load`] tries, in order.
pub fn libraries() -> Vec<PathBuf> {
    if let Some(path) = env::var_os("LIBCLANG_PATH").filter(|path| !path.is_empty()) {
        return vec![path.into()];
    }
    let executable = env::current_exe().unwrap_or_default();
    let prefix = executable.ancestors().nth(2).unwrap_or(Path::new(""));
    let prefix = glob::Pattern::escape(&prefix.to_string_lossy());
    let patterns = IN_ENVIRONMENT.map(|pattern| format!("{prefix}/{pattern}"));
    patterns
        .into_iter()
        .chain(ON_SYSTEM.map(String::from))
        .filter_map(|pattern| glob::glob(&pattern).ok())
        .flat_map(|paths| paths.flatten().collect::<Vec<_>>().into_iter().rev())
        .collect()
}

fn open(path: &Path) -> Result<Arc<SharedLibrary>, Error> {
    let unusable = |reason| Error::Unusable { path: path.display().to_string(), reason };
    if !path.exists() {
        return Err(unusable("there is no such file or folder".into()));
    }
    // clang-sys has no other way to be told a path.
    set_variable("LIBCLANG_PATH", path);
    let library = Arc::new(clang_sys::load_manually().map_err(unusable)?);
    clang_sys::set_library(Some(library.clone()));
    let version = crate::text(clang!(clang_getClangVersion()));
    let major = version.split("version ").nth(1).and_then(|rest| rest.split('.').next());
    match major.and_then(|major| major.parse::<u32>().ok()) {
        Some(major) if major < OLDEST_VERSION => {
            Err(unusable(format!("it is version {major}, and {OLDEST_VERSION} or later is needed")))
        }
        _ => Ok(library),
    }
}

fn set_variable(name: &str, value: &Path) {
    if env::var_os(name).as_deref() != Some(value.as_os_str()) {
        // SAFETY: Rust's own accesses to the environment are locked, and `load` documents that it
        // must not race with C code.
        unsafe { env::set_var(name, value) };
    }
}
