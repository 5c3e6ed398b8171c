//! Keeps memory true while other code can read and write it at any moment.
//!
//! Nothing is deferred over shared storage. An operation that touches it first follows the other
//! side's queues, then runs at once, and has ended when its call returns.

use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::MutexGuard;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::node::{Effect, NodeId, Operand, State, Work};
use super::{Graph, Storage};
use crate::Result;
use crate::device::{Block, Device, Stream};
use crate::layout::Access;
use crate::opencl::{Buffer, Queue};

/// A range of bytes that stands for all of a storage.
pub(super) const WHOLE: Range<usize> = 0..usize::MAX;

/// The shares of one device, by the node that holds each storage's present contents.
#[derive(Default)]
pub(super) struct Shares(pub FxHashMap<u32, Share>);

pub(super) struct Share {
    pub storage: Weak<Storage>,
    /// The leases on it. Memory that belongs to other code has one more, for good.
    pub holders: usize,
    /// Those on which other code works with it.
    pub queues: Vec<Queue>,
    /// What other code sees. The storage starts `skipped` bytes into it.
    pub buffer: Arc<Buffer>,
    pub skipped: usize,
    /// That of the buffer, unless the device has no real addresses and the buffer is not ours.
    pub address: Option<u64>,
    /// The bytes of the buffer that are known to be alive.
    pub live: Range<usize>,
    /// Whether the storage has a buffer of its own, which each operation brings up to date.
    pub is_mirrored: bool,
}

impl Share {
    pub fn add_queue(&mut self, queue: Option<Queue>) {
        let is_new = |new: &Queue| self.queues.iter().all(|old| old.handle() != new.handle());
        let queue = queue.filter(is_new);
        self.queues.extend(queue);
    }
}

impl Work {
    /// The bytes of each input that it may read or write, with the one that it overwrites last.
    pub(super) fn touches(&self) -> impl Iterator<Item = (NodeId, Range<usize>)> {
        let span = |access: &Access, size: usize| {
            let (low, high) = access.bounds(&self.shape);
            low as usize * size..(high + 1) as usize * size
        };
        let reads = self.arguments.iter().filter_map(move |argument| match argument {
            Operand::Read { node, dtype, access } => Some((*node, span(access, dtype.size()))),
            _ => None,
        });
        reads.chain(match &self.effect {
            Effect::Update { base, region } => Some((*base, span(region, self.dtype.size()))),
            Effect::Gather { table: node } | Effect::Scatter { base: node } => Some((*node, WHOLE)),
            Effect::Map | Effect::Reduce { .. } | Effect::Begin { .. } => None,
            Effect::Select(_) | Effect::Scan(_) => None,
        })
    }
}

impl Graph {
    pub(super) fn is_shared(&self, node: NodeId) -> bool {
        !self.shares.0.is_empty() && self.shares.0.contains_key(&node.0)
    }

    pub(super) fn take_share(&mut self, node: NodeId) -> Option<Share> {
        if self.shares.0.is_empty() { None } else { self.shares.0.remove(&node.0) }
    }

    /// Whether `work` must run at once.
    pub(super) fn touches_shared(&self, work: &Work) -> bool {
        !self.shares.0.is_empty() && work.inputs().any(|input| self.is_shared(input))
    }

    /// Makes `stream` see what other code has done to these bytes, if they are shared.
    pub(super) fn take_in(
        &mut self,
        node: NodeId,
        bytes: Range<usize>,
        stream: &Arc<Stream>,
    ) -> Result<()> {
        let Some(share) = self.shares.0.get(&node.0) else { return Ok(()) };
        for queue in share.queues.iter().filter(|queue| queue.handle() != stream.queue().handle()) {
            stream.queue().wait_for(&queue.marker()?)?;
        }
        self.sync_mirror(node, bytes, stream, true)
    }

    /// Copies bytes into a node's mirror or out of it, if it has one.
    fn sync_mirror(
        &mut self,
        node: NodeId,
        bytes: Range<usize>,
        stream: &Arc<Stream>,
        inwards: bool,
    ) -> Result<()> {
        let Some(share) = self.shares.0.get(&node.0).filter(|share| share.is_mirrored) else {
            return Ok(());
        };
        let (original, skipped) = (share.buffer.clone(), share.skipped);
        let size = bytes.end.min(self[node].bytes).saturating_sub(bytes.start);
        let Some(block) = self.pinned_block(node).filter(|_| size > 0) else { return Ok(()) };
        let (theirs, ours) = ((&*original, skipped + bytes.start), (&*block.buffer, bytes.start));
        block.order(stream, inwards)?;
        let (from, to) = if inwards { (theirs, ours) } else { (ours, theirs) };
        stream.queue().copy(from, to, size)?;
        block.note(&stream.issue(), inwards);
        Ok(())
    }

    /// The buffer that a pinned node is in, or will be once another thread's write has run.
    pub(super) fn pinned_block(&mut self, mut node: NodeId) -> Option<&mut Block> {
        while let Some(work) = self[node].work() {
            node = work.effect.base()?;
        }
        match &mut self[node].state {
            State::Stored { block, .. } => Some(block),
            _ => None,
        }
    }

    /// Withdraws the pending work of `storage`, which must not run once shared memory has changed.
    fn withdraw(&mut self, storage: &Storage, cause: &crate::Error) {
        let node = storage.node(self);
        let Some(work) = self[node].work() else { return };
        let Some(base) = work.effect.base() else {
            return self.transition(node, State::Failed(cause.clone()));
        };
        self[base].held = true;
        match self[base].state {
            State::Pending(_) => self.pending_held += 1,
            State::Stored { .. } => self.retained_bytes -= self[base].bytes,
            _ => {}
        }
        storage.move_to(self, base);
    }
}

impl Device {
    /// Runs the work that was just recorded for `storage`, and waits for it.
    pub(super) fn run_now(&self, graph: MutexGuard<Graph>, storage: &Storage) -> Result<()> {
        let Some(work) = graph[storage.node(&graph)].work() else { return Ok(()) };
        let written = work.effect.base().and(work.touches().last()).map(|(_, bytes)| bytes);
        let stream = work.stream.clone();
        drop(graph);
        match self.evaluate(|graph| smallvec![storage.node(graph)]) {
            Ok((graph, _)) => {
                let node = storage.node(&graph);
                graph[node].block()?;
                hand_back(graph, written.map(|bytes| (node, bytes)), &stream)
            }
            Err(cause) => {
                self.graph()?.withdraw(storage, &cause);
                Err(cause)
            }
        }
    }
}

/// Ends an operation on shared memory, so that other code finds the `written` bytes there, and
/// may change those that were read.
pub(super) fn hand_back(
    mut graph: MutexGuard<Graph>,
    written: impl IntoIterator<Item = (NodeId, Range<usize>)>,
    stream: &Arc<Stream>,
) -> Result<()> {
    for (node, bytes) in written {
        graph.sync_mirror(node, bytes, stream, false)?;
    }
    drop(graph);
    // Even after an interruption, the memory's owner must be free to release it.
    stream.wait().inspect_err(|_| {
        let _ = crate::host::blocking(|| stream.queue().finish());
    })
}
