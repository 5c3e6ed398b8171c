//! Adds an operation to the graph.

use std::sync::Arc;

use parking_lot::MutexGuard;
use smallvec::SmallVec;

use super::node::{Effect, NodeId, Work};
use super::{Graph, Storage};
use crate::device::{Device, Stream};
use crate::host::Origin;
use crate::ops::Loop;
use crate::{DType, Result, layout};

/// The locked graph, and one operation for its caller to complete.
pub(crate) struct Recorder {
    device: &'static Device,
    pub graph: MutexGuard<'static, Graph>,
    pub work: Box<Work>,
    origin: Origin,
}

impl Recorder {
    /// Records work whose result is new storage.
    pub fn create(self, bytes: usize) -> Result<Arc<Storage>> {
        let device = self.device;
        let (graph, node) = self.insert(bytes)?;
        let storage = Storage::new(device, &graph, node);
        device.recorded(graph, &storage).map(|()| storage)
    }

    /// Records work whose result becomes the contents of `target`.
    pub fn replace(self, target: &Storage) -> Result<()> {
        let (mut graph, node) = self.insert(target.bytes)?;
        target.move_to(&mut graph, node);
        target.device.recorded(graph, target)
    }

    #[inline]
    fn insert(self, bytes: usize) -> Result<(MutexGuard<'static, Graph>, NodeId)> {
        let Self { mut graph, work, origin, .. } = self;
        if graph.touches_shared(&work) {
            work.touches()
                .try_for_each(|(input, bytes)| graph.take_in(input, bytes, &work.stream))?;
        }
        let node = graph.insert_pending(work, bytes, origin);
        Ok((graph, node))
    }
}

impl Graph {
    /// A map that has no arguments yet. It is filled in where it lies, since moving it would take
    /// much of the time of recording.
    pub(super) fn new_work(
        &mut self,
        op: &'static Loop,
        dtype: DType,
        shape: &[usize],
        stream: Arc<Stream>,
    ) -> Box<Work> {
        let (shape, effect) = (layout::copied(shape), Effect::Map);
        let Some(mut work) = self.spare_works.pop() else {
            return Box::new(Work {
                op,
                output: 0,
                dtype,
                shape,
                arguments: SmallVec::new(),
                effect,
                stream,
                sequence: 0,
                computed_before: false,
            });
        };
        work.arguments.clear();
        (work.op, work.output, work.dtype, work.shape) = (op, 0, dtype, shape);
        (work.effect, work.stream, work.computed_before) = (effect, stream, false);
        work
    }
}

impl Device {
    /// Starts a map that applies `op` over `shape`, and gives `dtype`.
    pub(crate) fn recorder(
        &'static self,
        op: &'static Loop,
        dtype: DType,
        shape: &[usize],
    ) -> Result<Recorder> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let mut graph = self.graph()?;
        graph.stuck = graph.stuck.min(graph.pending);
        let (pending, live) = (graph.pending - graph.stuck, graph.pending_held);
        if graph.rhythm.is_due(op, origin, pending, live) {
            drop(graph);
            self.cut()?;
            graph = self.graph()?;
        }
        let work = graph.new_work(op, dtype, shape, stream);
        Ok(Recorder { device: self, graph, work, origin })
    }

    /// Runs what was just recorded for `storage`, in check mode or if it touches shared memory.
    #[inline]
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
