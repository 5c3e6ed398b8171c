//! The names of memory pools, and which of them serves new arrays.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::Device;

/// Names a pool, which has separate memory and a separate limit on each device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PoolId(u32);

static NEXT: AtomicU32 = AtomicU32::new(PoolId::INTERNAL.0 + 1);
static OPEN: Mutex<BTreeSet<PoolId>> = Mutex::new(BTreeSet::new());
static FOR_PROCESS: AtomicU32 = AtomicU32::new(PoolId::DEFAULT.0);

thread_local! {
    static FOR_THREAD: Cell<Option<PoolId>> = const { Cell::new(None) };
}

impl PoolId {
    pub const DEFAULT: Self = Self(0);
    /// Keeps nothing for reuse, and has no limit.
    pub const UNPOOLED: Self = Self(1);
    /// For small buffers that the user did not ask for, and should not be charged for.
    pub(crate) const INTERNAL: Self = Self(2);

    /// A new, empty pool. This loads no driver.
    pub fn open() -> Self {
        let id = Self(NEXT.fetch_add(1, Relaxed));
        OPEN.lock().insert(id);
        id
    }

    /// Releases the pool's free memory. Arrays that belong to it become unpooled.
    pub fn close(self) {
        if OPEN.lock().remove(&self) {
            let graphs = Device::opened().filter_map(|device| device.graph().ok());
            graphs.for_each(|mut graph| graph.pools.close(self));
        }
    }

    pub(super) fn is_open(self) -> bool {
        self.is_built_in() || OPEN.lock().contains(&self)
    }

    pub(crate) fn number(self) -> u32 {
        self.0
    }

    fn is_built_in(self) -> bool {
        self <= Self::INTERNAL
    }

    /// The pool that this thread's new arrays belong to.
    pub fn current() -> Self {
        FOR_THREAD.get().unwrap_or_else(|| Self(FOR_PROCESS.load(Relaxed)))
    }

    /// Makes this the pool of the threads that have chosen none.
    pub fn use_in_process(self) {
        FOR_PROCESS.store(self.0, Relaxed);
    }

    /// Changes this thread's choice, and returns the one before.
    pub fn use_in_thread(choice: Option<Self>) -> Option<Self> {
        FOR_THREAD.replace(choice)
    }

    /// Runs `work` with this as the thread's pool.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let previous = Self::use_in_thread(Some(self));
        let result = work();
        Self::use_in_thread(previous);
        result
    }
}
