//! What the core needs from the program that embeds it. Python installs a [`Host`];
//! a Rust program needs none.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use crate::{Error, Result};

/// Why the host wants a wait to end, such as Ctrl-C.
pub type Interruption = Arc<dyn std::error::Error + Send + Sync>;

/// How often the host is asked during a long wait.
const POLL: Duration = Duration::from_millis(50);
/// Drivers' compilers recurse along a chain of operators. Only the part in use is committed.
const HELPER_STACK: usize = 256 << 20;

/// The place in the user's program that asked for an operation, in the host's own encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin(pub u64);

pub struct Host {
    /// Environments in which to look for drivers that the system does not list.
    pub prefixes: Vec<PathBuf>,
    /// Runs work that may take long, letting the host's other threads go on.
    pub blocking: fn(&mut (dyn FnMut() + Send)),
    pub poll: fn() -> Result<(), Interruption>,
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

pub(crate) type Job = Box<dyn FnOnce() + Send>;

/// Like [`blocking`], but the host can end the wait. No driver call can be interrupted, so `work`
/// runs on a helper thread, which is then left to finish it alone.
pub fn interruptible<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static IDLE: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

    // A forked child has no helpers.
    crate::opencl::check_not_forked()?;
    let Some(host) = HOST.get() else { return Ok(work()) };
    blocking(|| {
        let idle = IDLE.lock().pop();
        let Some(helper) = idle.or_else(new_helper) else { return Ok(work()) };
        let (sender, outcome) = mpsc::channel();
        let _ = helper.send(Box::new(move || drop(sender.send(work()))));
        loop {
            match outcome.recv_timeout(POLL) {
                Ok(result) => {
                    IDLE.lock().push(helper);
                    return Ok(result);
                }
                Err(RecvTimeoutError::Timeout) => (host.poll)().map_err(Error::Interrupted)?,
                Err(RecvTimeoutError::Disconnected) => panic!("a helper thread panicked"),
            }
        }
    })
}

/// A thread that runs what it is sent, until its sender is dropped.
pub(crate) fn new_helper() -> Option<Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let thread = std::thread::Builder::new().name("clpy helper".into()).stack_size(HELPER_STACK);
    thread.spawn(|| jobs.into_iter().for_each(|job| job())).ok().map(|_| sender)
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
