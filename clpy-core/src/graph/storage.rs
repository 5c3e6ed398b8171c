//! The memory that arrays share, as the user sees it.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Graph, NodeId};
use crate::Result;
use crate::device::Device;

/// What was learnt of some bytes, after a number of writes.
#[derive(Debug)]
struct Memory {
    about: (Range<usize>, u64),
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

    /// Whether other code may change it at any moment.
    pub fn is_exposed(&self) -> Result<bool> {
        let graph = self.device.graph()?;
        Ok(graph[self.node(&graph)].pinned || graph.is_shared(self.node(&graph)))
    }

    /// What `learn` finds out about these bytes, or last found if they cannot have changed since.
    pub fn remembered<T: Any + Clone + Send + Sync>(
        &self,
        bytes: Range<usize>,
        learn: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if self.is_exposed()? {
            return learn();
        }
        let about = (bytes, self.writes.load(Ordering::Relaxed));
        let recall =
            |known: &Memory| known.fact.downcast_ref().filter(|_| known.about == about).cloned();
        if let Some(fact) = self.memory.lock().as_deref().and_then(recall) {
            return Ok(fact);
        }
        let fact = learn()?;
        let _outdated =
            self.memory.lock().replace(Box::new(Memory { about, fact: Box::new(fact.clone()) }));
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
