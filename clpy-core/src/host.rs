//! What the core needs from the program that embeds it. Python installs a [`Host`];
//! a Rust program needs none.

use std::path::PathBuf;
use std::sync::OnceLock;

/// The place in the user's program that asked for an operation, in the host's own encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(pub u64);

pub struct Host {
    /// Environments in which to look for drivers that the system does not list.
    pub prefixes: Vec<PathBuf>,
    /// Runs work that may take long, letting the host's other threads go on.
    pub blocking: fn(&mut (dyn FnMut() + Send)),
    pub origin: fn() -> Origin,
    pub describe: fn(Origin) -> Option<String>,
}

static HOST: OnceLock<Host> = OnceLock::new();

/// Installs the host. Only the first call counts.
pub fn install(host: Host) {
    let _ = HOST.set(host);
}

pub(crate) fn environment_prefixes() -> Vec<PathBuf> {
    HOST.get().map(|host| host.prefixes.clone()).unwrap_or_default()
}

/// Runs `work`, which waits or compiles. The caller must hold no lock.
pub fn blocking<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let Some(host) = HOST.get() else { return work() };
    let (mut work, mut result) = (Some(work), None);
    (host.blocking)(&mut || result = work.take().map(|work| work()));
    result.expect("the host runs the work it is given")
}

impl Origin {
    /// Where the user's program is now. The caller must hold no lock.
    pub fn current() -> Self {
        HOST.get().map_or_else(Self::default, |host| (host.origin)())
    }

    /// The file and line. The caller must hold no lock.
    pub fn describe(self) -> Option<String> {
        HOST.get().and_then(|host| (host.describe)(self))
    }
}
