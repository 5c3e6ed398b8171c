//! Commands that do not fuse: kernels of their own, and transfers. Each is
//! bound to the storage that it touches, and takes its place among the deferred work on that.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::MutexGuard;

use super::dispatch::{Label, enqueue};
use super::node::{Effect, NodeId, State};
use super::sharing::{WHOLE, hand_back};
use super::{Graph, Storage};
use crate::device::{Device, Stream, Ticket};
use crate::host::Origin;
use crate::layout::Access;
use crate::opencl::{Argument, Kernel, WorkSize};
use crate::ops::COPY;
use crate::{DType, Result, profile};

/// A kernel parameter that is storage.
#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    pub storage: &'a Storage,
    pub writes: bool,
}

impl Device {
    /// Stores each binding's storage, and gives a written one a buffer that nothing else reads.
    /// The caller will read no more than `bytes` of each.
    pub(super) fn settle(
        &self,
        bindings: &[Binding],
        bytes: Range<usize>,
        stream: &Arc<Stream>,
        origin: Origin,
    ) -> Result<MutexGuard<'_, Graph>> {
        let targets = |graph: &mut Graph| {
            for Binding { storage, .. } in bindings.iter().filter(|binding| binding.writes) {
                let base = storage.node(graph);
                if graph[base].readers > 0 {
                    let mut claim =
                        graph.new_work(&COPY.loops[0], DType::Bool, &[0], stream.clone());
                    claim.effect = Effect::Update { base, region: Access::dense(&[0]) };
                    let node = graph.insert_pending(claim, storage.bytes, origin);
                    storage.move_to(graph, node);
                }
            }
            bindings.iter().map(|binding| binding.storage.node(graph)).collect()
        };
        let (mut graph, _) = match self.evaluate(targets) {
            Err(error) if error.is_out_of_memory() => {
                self.reclaim()?;
                self.evaluate(targets)
            }
            evaluated => evaluated,
        }?;
        for binding in bindings {
            let node = binding.storage.node(&graph);
            if binding.writes {
                binding.storage.note_write(&graph);
            }
            graph.take_in(node, bytes.clone(), stream)?;
            graph[node].block()?.order(stream, binding.writes)?;
        }
        profile::attribute(Vec::new);
        Ok(graph)
    }

    /// Stores `storage`, and keeps it in that buffer for good.
    pub(super) fn pin(&self, storage: &Storage) -> Result<()> {
        let binding = Binding { storage, writes: false };
        let mut graph = self.settle(&[binding], 0..0, &self.current_stream(), Origin::default())?;
        let node = storage.node(&graph);
        graph[node].pinned = true;
        Ok(())
    }

    /// Runs a kernel that cannot fuse. `arguments` gets the buffer of each binding.
    pub(crate) fn launch_bound<'a>(
        &self,
        kernel: &Kernel,
        size: WorkSize,
        bindings: &[Binding],
        arguments: impl Iterator<Item = Option<Argument<'a>>>,
    ) -> Result<()> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let mut graph = self.settle(bindings, WHOLE, &stream, origin)?;
        let blocks = bindings.iter().map(|binding| graph[binding.storage.node(&graph)].block());
        let mut buffers = blocks.flatten().map(|block| Argument::Buffer(&block.buffer));
        let arguments = arguments.filter_map(|argument| argument.or_else(|| buffers.next()));
        let label = Label { name: &kernel.name, interpreted: false, origin };
        let ticket = enqueue(&stream, kernel, size, arguments, label)?;
        for Binding { storage, writes } in bindings {
            let node = storage.node(&graph);
            graph.note(node, *writes, &ticket, origin);
        }
        conclude(graph, bindings, WHOLE, &stream)
    }

    /// Replaces bytes of `storage` with a copy of `bytes`, which the caller may change at once.
    pub(crate) fn upload(&self, storage: &Storage, offset: usize, bytes: &[u8]) -> Result<()> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let binding = Binding { storage, writes: true };
        // Each write is enqueued under the lock, or another thread that wrote elsewhere in the
        // storage could move it to a new buffer meanwhile.
        self.write(&stream, offset, bytes, |write| {
            let mut graph = self.settle(&[binding], 0..0, &stream, origin)?;
            let node = storage.node(&graph);
            let outcome = write(&graph[node].block()?.buffer);
            // Even one that failed may have been enqueued.
            graph.note(node, true, &stream.issue(), origin);
            Ok(outcome?)
        })?;
        profile::record(|report| report.uploads.add(bytes.len()));
        conclude(self.graph()?, &[binding], offset..offset + bytes.len(), &stream)
    }

    pub(crate) fn download(
        &self,
        storage: &Storage,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<()> {
        let (stream, binding) = (self.current_stream(), Binding { storage, writes: false });
        let mut graph =
            self.settle(&[binding], offset..offset + bytes.len(), &stream, Origin::default())?;
        let node = storage.node(&graph);
        let (buffer, origin) = (graph[node].block()?.buffer.clone(), graph[node].origin);
        // Counting as a reader keeps the buffer from being reused or overwritten meanwhile.
        graph[node].readers += 1;
        let read = MutexGuard::unlocked(&mut graph, || self.read(&stream, &buffer, offset, bytes));
        // Another thread's wait may have been the one that was told of a failure.
        let outcome = read.and_then(|()| graph[node].block().map(drop));
        graph.drop_reader(node);
        drop(graph);
        outcome.map_err(|error| error.at(origin))?;
        profile::record(|report| report.downloads.add(bytes.len()));
        Ok(())
    }
}

/// Unlocks the graph after a command that wrote no more than `bytes` of each binding.
pub(super) fn conclude(
    graph: MutexGuard<Graph>,
    bindings: &[Binding],
    bytes: Range<usize>,
    stream: &Arc<Stream>,
) -> Result<()> {
    if !bindings.iter().any(|binding| graph.is_shared(binding.storage.node(&graph))) {
        drop(graph);
        return stream.pace();
    }
    let written = bindings.iter().filter(|binding| binding.writes);
    let written: Vec<_> = written.map(|b| (b.storage.node(&graph), bytes.clone())).collect();
    hand_back(graph, written, stream)
}

impl Graph {
    pub(super) fn note(&mut self, node: NodeId, writes: bool, ticket: &Ticket, origin: Origin) {
        if let State::Stored { block, ticket: written } = &mut self[node].state {
            block.note(ticket, writes);
            if writes {
                *written = Some(ticket.clone());
                self[node].origin = origin;
            }
        }
    }
}
