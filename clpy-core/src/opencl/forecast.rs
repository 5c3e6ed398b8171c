//! Guesses whether a wait will be long. One that the host can interrupt costs about 30 µs more,
//! which short ones cannot afford. A wrong guess only delays an interruption.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustc_hash::FxHasher;

use super::Argument;

/// Passing over this much memory takes milliseconds: the host's, and a discrete GPU's.
const MANY_HOST_BYTES: usize = 256 << 20;
const MANY_DISCRETE_BYTES: usize = 2000 << 20;
const LONG: Duration = Duration::from_millis(10);

/// What a queue has been given since it was last waited for.
#[derive(Debug, Default)]
pub struct Forecast {
    is_discrete: bool,
    bytes: AtomicUsize,
    is_uncertain: AtomicBool,
}

impl Forecast {
    pub(super) fn new(is_discrete: bool) -> Self {
        Self { is_discrete, ..Self::default() }
    }

    pub fn may_be_long(&self) -> bool {
        let many = if self.is_discrete { MANY_DISCRETE_BYTES } else { MANY_HOST_BYTES };
        self.is_uncertain.load(Relaxed) || self.bytes.load(Relaxed) >= many
    }

    pub(super) fn expect_anything(&self) {
        self.is_uncertain.store(true, Relaxed);
    }

    pub(super) fn add(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Relaxed);
    }

    /// The queue is empty, after a wait of this length. Programs repeat themselves.
    pub fn reset(&self, waited: Duration) {
        self.bytes.store(0, Relaxed);
        self.is_uncertain.store(waited > LONG, Relaxed);
    }
}

/// What one launch's arguments tell of its length.
#[derive(Clone, Default)]
pub(super) struct Extent {
    pub buffer_bytes: usize,
    values: FxHasher,
}

impl Extent {
    pub fn add(&mut self, argument: Argument, is_users: bool) {
        match argument {
            Argument::Buffer(buffer) => self.buffer_bytes += buffer.size().unwrap_or(0),
            Argument::Bytes(bytes) if is_users => bytes.hash(&mut self.values),
            _ => {}
        }
    }
}

/// What a kernel has been launched with.
#[derive(Debug, Default)]
pub(super) struct Experience {
    most_bytes: usize,
    last_values: u64,
}

impl Experience {
    /// Whether earlier launches say nothing of this one. Any value may be a user's loop count.
    pub fn is_surprised_by(&mut self, extent: &Extent) -> bool {
        let (bytes, values) = (extent.buffer_bytes, extent.values.finish());
        let is_new = bytes / 2 >= self.most_bytes || values != self.last_values;
        *self = Self { most_bytes: self.most_bytes.max(bytes), last_values: values };
        is_new
    }
}
