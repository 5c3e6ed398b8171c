//! Bounds the pending graph of a program that never reads a value.
//!
//! Cutting after a fixed number of operations would cut a loop at a different place each time,
//! and every new place means new kernels. So the cut waits for an operation that it knows again.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::host::Origin;
use crate::ops::Loop;

/// From this many pending nodes, places are compared.
const WATCH: usize = 128;
/// From this many, the graph is evaluated at the chosen place.
const SOFT_LIMIT: usize = 256;
/// From this many, it is evaluated at once.
pub const HARD_LIMIT: usize = 1024;

#[derive(Default)]
pub struct Rhythm {
    /// A hash of the last eight operations.
    recent: u64,
    /// The place of the last cut.
    usual: u64,
    /// The best place so far, after its number of live results; none at the usual place.
    best: Option<(usize, u64)>,
}

impl Rhythm {
    /// Whether to evaluate before recording this operation.
    pub fn is_due(&mut self, op: &Loop, origin: Origin, pending: usize, live: usize) -> bool {
        let hash = FxBuildHasher.hash_one((op.name, origin));
        self.recent = self.recent << 8 ^ (hash ^ hash >> 29 ^ hash >> 47) & 0xffff;
        if pending < WATCH {
            self.best = None;
            return false;
        }
        // Every live result is stored at a cut, so the fewer the better.
        let place = (if self.recent == self.usual { 0 } else { live }, self.recent);
        if pending < SOFT_LIMIT && self.best.is_none_or(|best| place.0 < best.0) {
            self.best = Some(place);
        }
        let at_best = self.best.is_none_or(|best| best.1 == self.recent);
        let due = pending >= HARD_LIMIT || (pending >= SOFT_LIMIT && at_best);
        if due {
            self.usual = self.recent;
        }
        due
    }
}
