//! Enqueues transfers on behalf of other threads.
//!
//! Intel's CPU runtime makes a kernel for each thread that enqueues one, and never frees it. A
//! server that starts a thread for each request would grow without end.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use super::{Result, check_not_forked};
use crate::host::{Job, new_helper};

/// So many threads may call the driver themselves, which is quicker.
const DIRECT_THREADS: usize = 256;

/// Whether the calling thread came too late to call the driver itself.
pub fn is_needed() -> bool {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local! {
        static IS_LATE: bool = THREADS.fetch_add(1, Ordering::Relaxed) >= DIRECT_THREADS;
    }
    IS_LATE.with(|is_late| *is_late)
}

/// Runs `enqueue`, which must not wait for the device, on one lasting thread.
pub fn run<T: Send + 'static>(enqueue: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    static COURIER: LazyLock<Option<mpsc::Sender<Job>>> = LazyLock::new(new_helper);

    check_not_forked()?;
    let Some(courier) = &*COURIER else { return enqueue() };
    let (sender, outcome) = mpsc::channel();
    let _ = courier.send(Box::new(move || drop(sender.send(enqueue()))));
    outcome.recv().expect("the courier answers")
}
