//! Bounds for a command that parses. A few lines of macros or templates can keep clang busy for
//! hours and fill any memory, and a parse cannot be interrupted.

use std::io::{self, Read};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{process, thread};

/// The stack of a thread that parses, of which only the part in use is committed. It is larger than
/// the limit on memory, so runaway recursion meets that limit first.
pub const STACK_BYTES: usize = 1 << 30;
const MAX_MEMORY_MEGABYTES: usize = 1000;
const MAX_SOURCE_MEGABYTES: usize = 16;
const POLL: Duration = Duration::from_millis(10);

/// Reads a source, unless it is too long.
pub fn read_source(input: impl Read) -> io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), MAX_SOURCE_MEGABYTES * 1_000_000);
    if input.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(io::Error::other(format!("it is longer than {MAX_SOURCE_MEGABYTES} MB")));
    }
    Ok(bytes)
}

/// While this lives, the process ends with a message if it takes too much time or memory.
pub struct Watchdog {
    _stop: Sender<()>,
}

impl Watchdog {
    /// `job` is the subject of the message.
    pub fn start(job: &'static str, time: Duration) -> Self {
        let ((stop, stopped), start) = (mpsc::channel(), Instant::now());
        thread::spawn(move || {
            while stopped.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                let memory = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
                if start.elapsed() > time {
                    eprintln!("error: {job} took more than {time:?}");
                } else if memory > MAX_MEMORY_MEGABYTES * 1_000_000 {
                    eprintln!("error: {job} took more than {MAX_MEMORY_MEGABYTES} MB of memory");
                } else {
                    continue;
                }
                process::exit(1);
            }
        });
        Self { _stop: stop }
    }
}
