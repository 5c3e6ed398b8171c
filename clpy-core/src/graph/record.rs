//! Adds an operation to the graph.

use std::sync::Arc;

use parking_lot::MutexGuard;
use smallvec::SmallVec;

use super::node::{Effect, NodeId, Operand, Work};
use super::{Graph, Storage};
use crate::device::{Device, Stream};
use crate::host::Origin;
use crate::layout::Shape;
use crate::ops::Loop;
use crate::{DType, Result};

/// The locked graph, ready to take one operation.
pub(crate) struct Recorder {
    device: &'static Device,
    pub graph: MutexGuard<'static, Graph>,
    stream: Arc<Stream>,
    origin: Origin,
    op: &'static Loop,
}

/// What the recorder's loop is applied to, and what becomes of which of its outputs.
pub(crate) struct Call {
    pub output: usize,
    pub dtype: DType,
    pub shape: Shape,
    pub arguments: SmallVec<[Operand; 2]>,
    pub effect: Effect,
}

impl Recorder {
    /// Records work whose result is new storage.
    pub fn create(self, call: Call, bytes: usize) -> Result<Arc<Storage>> {
        let device = self.device;
        let (graph, node) = self.insert(call, bytes)?;
        let storage = Storage::new(device, &graph, node);
        device.recorded(graph, &storage).map(|()| storage)
    }

    /// Records work whose result becomes the contents of `target`.
    pub fn replace(self, call: Call, target: &Storage) -> Result<()> {
        let (mut graph, node) = self.insert(call, target.bytes)?;
        target.move_to(&mut graph, node);
        target.device.recorded(graph, target)
    }

    fn insert(self, call: Call, bytes: usize) -> Result<(MutexGuard<'static, Graph>, NodeId)> {
        let Self { mut graph, stream, origin, op, .. } = self;
        let work = Work::new(op, call, stream);
        if graph.touches_shared(&work) {
            work.touches()
                .try_for_each(|(input, bytes)| graph.take_in(input, bytes, &work.stream))?;
        }
        let node = graph.insert_pending(work, bytes, origin);
        Ok((graph, node))
    }
}

impl Work {
    pub(super) fn new(op: &'static Loop, call: Call, stream: Arc<Stream>) -> Self {
        let Call { output, dtype, shape, arguments, effect } = call;
        let output = output as u8;
        Self {
            op,
            output,
            dtype,
            shape,
            arguments,
            effect,
            stream,
            sequence: 0,
            computed_before: false,
        }
    }
}

impl Device {
    pub(crate) fn recorder(&'static self, op: &'static Loop) -> Result<Recorder> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let mut graph = self.graph()?;
        graph.stuck = graph.stuck.min(graph.pending);
        let (pending, live) = (graph.pending - graph.stuck, graph.pending_held);
        if graph.rhythm.is_due(op, origin, pending, live) {
            drop(graph);
            self.cut()?;
            graph = self.graph()?;
        }
        Ok(Recorder { device: self, graph, stream, origin, op })
    }

    /// Runs what was just recorded for `storage`, in check mode or if it touches shared memory.
    fn recorded(&self, graph: MutexGuard<Graph>, storage: &Storage) -> Result<()> {
        let node = storage.node(&graph);
        if graph.is_shared(node) || graph[node].work().is_some_and(|w| graph.touches_shared(w)) {
            return self.run_now(graph, storage);
        }
        let now = graph.clock;
        drop(graph);
        if !self.is_checked {
            return Ok(());
        }
        // Recording a write takes two ticks of the clock.
        self.launch_held(|bytes, work| work.sequence + 2 >= now && self.fits_a_buffer(bytes))
    }
}
