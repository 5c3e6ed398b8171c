//! The memory that arrays share, as the user sees it.

use std::any::Any;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Graph, NodeId};
use crate::Result;
use crate::device::Device;

/// The true elements of a mask.
#[derive(Clone, Debug)]
pub(crate) struct Census {
    pub total: usize,
    /// The count in each piece.
    pub pieces: Arc<Storage>,
}

/// A first element and a length, as they were after a number of writes.
type Counted = ((isize, usize), u64);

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
    census: Mutex<Option<Box<(Counted, Census)>>>,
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
            census: Mutex::new(None),
        })
    }

    pub fn is_foreign(&self) -> bool {
        self.owner.get().is_some()
    }

    pub fn node(&self, _locked: &Graph) -> NodeId {
        NodeId(self.node.load(Ordering::Relaxed))
    }

    /// What `count` gives for these elements, or last gave if they cannot have changed since.
    pub fn census(
        &self,
        elements: (isize, usize),
        count: impl FnOnce() -> Result<Census>,
    ) -> Result<Census> {
        let graph = self.device.graph()?;
        let (node, counted) = (self.node(&graph), (elements, self.writes.load(Ordering::Relaxed)));
        let is_exposed = graph[node].pinned || graph.is_shared(node);
        drop(graph);
        if let Some(known) = self.census.lock().as_ref().filter(|k| k.0 == counted && !is_exposed) {
            return Ok(known.1.clone());
        }
        let census = count()?;
        let _outdated = self.census.lock().replace(Box::new((counted, census.clone())));
        Ok(census)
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
