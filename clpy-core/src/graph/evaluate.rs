//! The graph's entrances: recording work, and everything that forces it to run.

use std::sync::Arc;

use parking_lot::MutexGuard;
use smallvec::SmallVec;

use super::execute::{Label, enqueue};
use super::group::Output;
use super::node::{Effect, NodeId, Operand, State, Work};
use super::{Graph, Storage};
use crate::codegen::Stall;
use crate::device::{Device, PoolId, Stream};
use crate::host::Origin;
use crate::layout::{Access, Shape};
use crate::opencl::{Argument, Buffer, Kernel, WorkSize};
use crate::ops::{COPY, Loop};
use crate::{DType, Error, Result, profile};

/// Pending work may keep this much dead memory alive, or four times the array being made.
const RETAINED_LIMIT: usize = 64 << 20;
/// An upload up to this size is copied, so that the host need not wait for the device.
const SMALL_UPLOAD: usize = 256 << 10;

type Streams = SmallVec<[Arc<Stream>; 1]>;

/// The locked graph, ready to take one operation.
pub(crate) struct Recorder {
    device: &'static Device,
    pub graph: MutexGuard<'static, Graph>,
    stream: Arc<Stream>,
    origin: Origin,
    op: &'static Loop,
}

impl Recorder {
    /// Records work whose result is new storage.
    pub fn create(
        self,
        output: usize,
        dtype: DType,
        shape: Shape,
        arguments: SmallVec<[Operand; 2]>,
        effect: Effect,
        bytes: usize,
    ) -> Arc<Storage> {
        let device = self.device;
        let (graph, node) = self.insert(output, dtype, shape, arguments, effect, bytes);
        Storage::new(device, &graph, node)
    }

    /// Records work whose result becomes the contents of `target`.
    pub fn replace(
        self,
        output: usize,
        dtype: DType,
        shape: Shape,
        arguments: SmallVec<[Operand; 2]>,
        effect: Effect,
        target: &Storage,
    ) {
        let (mut graph, node) = self.insert(output, dtype, shape, arguments, effect, target.bytes);
        target.move_to(&mut graph, node);
    }

    fn insert(
        self,
        output: usize,
        dtype: DType,
        shape: Shape,
        arguments: SmallVec<[Operand; 2]>,
        effect: Effect,
        bytes: usize,
    ) -> (MutexGuard<'static, Graph>, NodeId) {
        let Self { mut graph, stream, origin, op, .. } = self;
        let work = Work {
            op,
            output: output as u8,
            dtype,
            shape,
            arguments,
            effect,
            stream,
            sequence: 0,
            computed_before: false,
        };
        let node = graph.insert_pending(work, bytes, origin);
        (graph, node)
    }
}

/// A kernel parameter that is storage.
#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    pub storage: &'a Storage,
    pub writes: bool,
}

impl Device {
    pub(crate) fn recorder(&'static self, op: &'static Loop) -> Result<Recorder> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let mut graph = self.graph()?;
        let (pending, live) = (graph.pending, graph.pending_held);
        if graph.rhythm.is_due(op, origin, pending, live) {
            drop(graph);
            self.relieve()?;
            graph = self.graph()?;
        }
        Ok(Recorder { device: self, graph, stream, origin, op })
    }

    /// Launches the work for every reachable array, or for those of one stream.
    pub fn flush(&self, stream: Option<&Arc<Stream>>) -> Result<()> {
        self.launch_held(|_, work| stream.is_none_or(|stream| stream.id() == work.stream.id()))
    }

    /// Shrinks the graph. An array that no buffer could hold is left: it may only ever be reduced.
    pub(crate) fn relieve(&self) -> Result<()> {
        self.launch_held(|bytes, _| bytes < self.capabilities().max_buffer_size)
    }

    fn launch_held(&self, wanted: impl Fn(usize, &Work) -> bool) -> Result<()> {
        // Other threads may keep recording, and their work is not waited for.
        let now = self.graph()?.clock;
        let (graph, streams) = self.evaluate(|graph| {
            let is_wanted = |&(id, sequence): &(NodeId, u64)| {
                let work =
                    graph[id].work().filter(|work| work.sequence == sequence && sequence < now);
                graph[id].held && work.is_some_and(|work| wanted(graph[id].bytes, work))
            };
            graph.queue.iter().filter(|entry| is_wanted(entry)).map(|entry| entry.0).collect()
        })?;
        drop(graph);
        streams.iter().try_for_each(|stream| {
            stream.queue().flush()?;
            stream.pace()
        })
    }

    /// Stores the nodes that `targets` names. It returns with the graph still locked, so that
    /// they are the same nodes when the caller uses them, and with the streams that got work.
    fn evaluate(
        &self,
        targets: impl Fn(&mut Graph) -> SmallVec<[NodeId; 4]>,
    ) -> Result<(MutexGuard<'_, Graph>, Streams)> {
        let mut graph = self.graph()?;
        let mut streams = Streams::new();
        'replan: loop {
            let mut pending = targets(&mut graph);
            pending.retain(|id| graph[*id].work().is_some());
            if pending.is_empty() {
                return Ok((graph, streams));
            }
            graph.compact_queue();
            for group in graph.plan(&pending, self.capabilities()) {
                while let Err(stall) = graph.run(&group, self) {
                    let (Output::Whole(last, _) | Output::Special(last, _)) = group.outputs[0];
                    let (clock, origin) = (graph.clock, graph[last].origin);
                    if let Stall::Failed(cause @ Error::Deferred { .. }) = &stall {
                        graph.fail(&group, cause);
                        continue 'replan;
                    }
                    MutexGuard::unlocked(&mut graph, || stall.resolve(self))
                        .map_err(|e| e.at(origin))?;
                    if graph.clock != clock {
                        continue 'replan;
                    }
                }
                if !streams.iter().any(|stream| stream.id() == group.stream.id()) {
                    streams.push(group.stream);
                }
            }
        }
    }

    /// New storage with undefined contents.
    pub(crate) fn allocate(&'static self, bytes: usize) -> Result<Arc<Storage>> {
        let origin = Origin::current();
        let take = || {
            let mut graph = self.graph()?;
            let block = graph.pools.take(PoolId::current(), bytes, self)?;
            let node = graph.insert(State::Stored { block, ticket: None }, bytes, origin);
            Ok(Storage::new(self, &graph, node))
        };
        if self.graph()?.retained_bytes > RETAINED_LIMIT.max(bytes.saturating_mul(4)) {
            self.relieve()?;
        }
        take().or_else(|error: Error| {
            // Pending work may be all that keeps some memory alive.
            self.relieve().and_then(|()| self.wait()).map_err(|_| error)?;
            take()
        })
    }

    /// Stores each binding's storage, and gives a written one a buffer that nothing else reads.
    fn settle(
        &self,
        bindings: &[Binding],
        stream: &Arc<Stream>,
        origin: Origin,
    ) -> Result<MutexGuard<'_, Graph>> {
        let targets = |graph: &mut Graph| {
            for Binding { storage, .. } in bindings.iter().filter(|binding| binding.writes) {
                let base = storage.node(graph);
                if graph[base].readers > 0 {
                    let claim = Work {
                        op: &COPY.loops[0],
                        output: 0,
                        dtype: DType::Bool,
                        shape: Shape::from_slice(&[0]),
                        arguments: SmallVec::new(),
                        effect: Effect::Update { base, region: Access::dense(&[0]) },
                        stream: stream.clone(),
                        sequence: 0,
                        computed_before: false,
                    };
                    let node = graph.insert_pending(claim, storage.bytes, origin);
                    storage.move_to(graph, node);
                }
            }
            bindings.iter().map(|binding| binding.storage.node(graph)).collect()
        };
        let (graph, _) = self.evaluate(targets)?;
        for binding in bindings {
            graph[binding.storage.node(&graph)].block()?.order(stream, binding.writes)?;
        }
        Ok(graph)
    }

    /// Stores `storage`, and keeps it in that buffer for good.
    pub(super) fn pin(&self, storage: &Storage) -> Result<()> {
        let binding = Binding { storage, writes: false };
        let mut graph = self.settle(&[binding], &self.current_stream(), Origin::default())?;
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
        let mut graph = self.settle(bindings, &stream, origin)?;
        let blocks = bindings.iter().map(|binding| graph[binding.storage.node(&graph)].block());
        let mut buffers = blocks.flatten().map(|block| Argument::Buffer(&block.buffer));
        let arguments = arguments.filter_map(|argument| argument.or_else(|| buffers.next()));
        let label = Label { name: &kernel.name, interpreted: false, origin };
        let ticket = enqueue(&stream, kernel, size, arguments, label)?;
        bindings.iter().for_each(|&binding| graph.note(binding, &ticket, origin));
        drop(graph);
        stream.pace()
    }

    /// Lets a library enqueue its own kernels. It may compile them first, so no lock is held.
    pub(crate) fn call_bound<const N: usize>(
        &self,
        name: &str,
        bindings: [Binding; N],
        call: impl FnOnce(
            &crate::opencl::Queue,
            [&Buffer; N],
        ) -> crate::opencl::Result<crate::opencl::Event>
        + Send,
    ) -> Result<()> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let mut graph = self.settle(&bindings, &stream, origin)?;
        let nodes = bindings.map(|binding| binding.storage.node(&graph));
        let buffers = nodes.iter().map(|&node| Ok(graph[node].block()?.buffer.clone()));
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        nodes.iter().for_each(|&node| graph[node].readers += 1);
        let call = || call(stream.queue(), std::array::from_fn(|index| &*buffers[index]));
        let event = MutexGuard::unlocked(&mut graph, || crate::host::blocking(call));
        let ticket = stream.issue();
        bindings.iter().for_each(|&binding| graph.note(binding, &ticket, origin));
        nodes.iter().for_each(|&node| graph.drop_reader(node));
        drop(graph);
        let event = Some(std::sync::Arc::new(event?));
        profile::record(|report| {
            let (name, time, event) = (name.to_owned(), Default::default(), event.clone());
            report.launches.push(profile::Launch { name, interpreted: false, origin, time, event });
        });
        stream.pace()
    }

    /// Replaces bytes of `storage` with a copy of `bytes`, which the caller may change at once.
    pub(crate) fn upload(&self, storage: &Storage, offset: usize, bytes: &[u8]) -> Result<()> {
        let (origin, stream, binding) =
            (Origin::current(), self.current_stream(), Binding { storage, writes: true });
        let mut graph = self.settle(&[binding], &stream, origin)?;
        let node = storage.node(&graph);
        let buffer = graph[node].block()?.buffer.clone();
        if bytes.len() <= SMALL_UPLOAD {
            stream.queue().write_later(&buffer, offset, bytes.to_vec())?;
        } else {
            lend(&mut graph, node, &buffer, |buffer| self.write(&stream, buffer, offset, bytes))?;
        }
        graph.note(binding, &stream.issue(), origin);
        drop(graph);
        profile::record(|report| report.uploads.add(bytes.len()));
        stream.pace()
    }

    pub(crate) fn download(
        &self,
        storage: &Storage,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<()> {
        let stream = self.current_stream();
        let mut graph =
            self.settle(&[Binding { storage, writes: false }], &stream, Origin::default())?;
        let node = storage.node(&graph);
        let (buffer, origin) = (graph[node].block()?.buffer.clone(), graph[node].origin);
        lend(&mut graph, node, &buffer, |buffer| self.read(&stream, buffer, offset, bytes))
            .map_err(|e| e.at(origin))?;
        profile::record(|report| report.downloads.add(bytes.len()));
        Ok(())
    }
}

/// Unlocks the graph for a transfer. Counting it as a reader keeps the buffer from being
/// reused or overwritten meanwhile.
fn lend(
    graph: &mut MutexGuard<Graph>,
    node: NodeId,
    buffer: &Buffer,
    transfer: impl FnOnce(&Buffer) -> Result<()>,
) -> Result<()> {
    graph[node].readers += 1;
    let outcome = MutexGuard::unlocked(graph, || transfer(buffer));
    graph.drop_reader(node);
    outcome
}

impl Graph {
    fn note(
        &mut self,
        Binding { storage, writes }: Binding,
        ticket: &crate::device::Ticket,
        origin: Origin,
    ) {
        let node = storage.node(self);
        if let State::Stored { block, ticket: written } = &mut self[node].state {
            block.note(ticket, writes);
            if writes {
                *written = Some(ticket.clone());
                self[node].origin = origin;
            }
        }
    }

    /// Passes the failure of a group's input on to the nodes that read it directly.
    fn fail(&mut self, group: &super::group::Group, cause: &Error) {
        let computed = group.terms.iter().filter_map(|term| match *term {
            super::group::Term::Computed { node, .. } => Some(node),
            _ => None,
        });
        let outputs =
            group.outputs.iter().map(|&(Output::Whole(node, _) | Output::Special(node, _))| node);
        for node in computed.chain(outputs) {
            let failed =
                |input: NodeId| self[input].work().is_none() && self[input].block().is_err();
            if self[node].work().is_some_and(|work| work.inputs().any(failed)) {
                self.transition(node, State::Failed(cause.clone()));
            }
        }
    }

    pub(crate) fn is_pinned(&self, node: NodeId) -> bool {
        self[node].pinned
    }
}
