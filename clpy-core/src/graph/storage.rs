//! The memory that arrays share, as the user sees it.

use std::any::Any;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use super::{Graph, NodeId};
use crate::device::Device;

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
        })
    }

    pub fn is_foreign(&self) -> bool {
        self.owner.get().is_some()
    }

    pub fn node(&self, _locked: &Graph) -> NodeId {
        NodeId(self.node.load(Ordering::Relaxed))
    }

    pub(super) fn move_to(&self, graph: &mut Graph, node: NodeId) {
        let old = NodeId(self.node.swap(node.0, Ordering::Relaxed));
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
