//! The memory that arrays share, as the user sees it.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Graph, NodeId};
use crate::Result;
use crate::device::Device;

/// What was learnt of some bytes, at a version of the storage.
#[derive(Debug)]
struct Memory {
    about: (Range<usize>, Option<u64>),
    fact: Box<dyn Any + Send + Sync>,
}

/// Points to the node that holds its present contents. A write moves it to a new node, which
/// every view then sees.
#[derive(Debug)]
pub(crate) struct Storage {
    pub device: &'static Device,
    pub bytes: usize,
    /// Set once it has been asked for.
    pub(super) address: OnceLock<u64>,
    /// What keeps the memory alive, if it belongs to other code.
    pub(super) owner: OnceLock<Box<dyn Any + Send + Sync>>,
    /// Read and written only under the graph's lock.
    node: AtomicU32,
    writes: AtomicU64,
    memory: Mutex<Option<Box<Memory>>>,
}

impl Storage {
    /// Takes over a new node. It must not be dropped while the graph is locked.
    pub(super) fn new(device: &'static Device, graph: &Graph, node: NodeId) -> Arc<Self> {
        Arc::new(Self {
            device,
            bytes: graph[node].bytes,
            address: OnceLock::new(),
            owner: OnceLock::new(),
            node: AtomicU32::new(node.0),
            writes: AtomicU64::new(0),
            memory: Mutex::new(None),
        })
    }

    pub fn is_foreign(&self) -> bool {
        self.owner.get().is_some()
    }

    pub fn node(&self, _locked: &Graph) -> NodeId {
        NodeId(self.node.load(Ordering::Relaxed))
    }

    /// Differs after each write. `None` if other code may write at any moment.
    pub fn version(&self) -> Result<Option<u64>> {
        let graph = self.device.graph()?;
        let is_exposed = graph[self.node(&graph)].pinned || graph.is_shared(self.node(&graph));
        Ok((!is_exposed).then(|| self.writes.load(Ordering::Relaxed)))
    }

    /// What was last learnt, if that was about these bytes and they cannot have changed since.
    pub fn recall<T: Any + Clone>(&self, bytes: Range<usize>) -> Result<Option<T>> {
        let about = (bytes, self.version()?);
        let memory = self.memory.lock();
        let known = memory.as_ref().filter(|known| about.1.is_some() && known.about == about);
        Ok(known.and_then(|known| known.fact.downcast_ref().cloned()))
    }

    /// What [`Self::recall`] gives, or else what `learn` finds out.
    pub fn remembered<T: Any + Clone + Send + Sync>(
        &self,
        bytes: Range<usize>,
        learn: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(fact) = self.recall(bytes.clone())? {
            return Ok(fact);
        }
        let (about, fact) = ((bytes, self.version()?), learn()?);
        let memory = Box::new(Memory { about, fact: Box::new(fact.clone()) });
        let _outdated = self.memory.lock().replace(memory);
        Ok(fact)
    }

    pub(super) fn note_write(&self, _locked: &Graph) {
        self.writes.store(self.writes.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
    }

    pub(super) fn move_to(&self, graph: &mut Graph, node: NodeId) {
        let old = self.node(graph);
        self.node.store(node.0, Ordering::Relaxed);
        self.note_write(graph);
        graph[node].pool = graph[old].pool;
        if let Some(share) = graph.take_share(old) {
            graph.shares.0.insert(node.0, share);
        }
        graph.let_go(old);
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Ok(mut graph) = self.device.graph() {
            let node = self.node(&graph);
            graph.take_share(node);
            graph.let_go(node);
        }
    }
}
