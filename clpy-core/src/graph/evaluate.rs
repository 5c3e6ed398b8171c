//! Everything that forces pending work to run.

use std::sync::Arc;

use parking_lot::MutexGuard;
use smallvec::SmallVec;

use super::dispatch::Dispatch;
use super::group::{Group, Wiring};
use super::node::{NodeId, State, Work};
use super::plan::RETAINED_FREELY;
use super::replay::Recall;
use super::{Graph, Storage};
use crate::codegen::Stall;
use crate::device::{Device, PoolId, Stream, checking};
use crate::host::Origin;
use crate::{Error, Result};

/// Pending work may keep this much dead memory alive, or four times the array being made.
const RETAINED_LIMIT: usize = 64 << 20;
/// A cut fails if it leaves this many more nodes than the last, since the graph would grow on.
const MOST_NEWLY_STUCK: usize = 128;

const MOST_SPARE_GROUPS: usize = 256;

type Streams = SmallVec<[Arc<Stream>; 1]>;

impl Device {
    /// Bounds the graph. An array that cannot be computed raises when it is read, and not in the
    /// unrelated operation that finds the graph full.
    pub(super) fn cut(&self) -> Result<()> {
        let Err(error) = self.relieve() else { return Ok(()) };
        let mut graph = self.graph()?;
        let pending = graph.pending;
        let before = std::mem::replace(&mut graph.stuck, pending);
        let is_about_one_array = matches!(error, Error::Deferred { .. });
        if is_about_one_array && pending < before + MOST_NEWLY_STUCK { Ok(()) } else { Err(error) }
    }

    /// Launches the work for every reachable array, or for those of one stream.
    pub fn flush(&self, stream: Option<&Arc<Stream>>) -> Result<()> {
        self.launch_held(|_, work| stream.is_none_or(|stream| stream.id() == work.stream.id()))
    }

    /// Shrinks the graph. An array that no buffer could hold is left: it may only ever be reduced.
    pub(crate) fn relieve(&self) -> Result<()> {
        self.launch_held(|bytes, _| self.fits_a_buffer(bytes))
    }

    pub(super) fn fits_a_buffer(&self, bytes: usize) -> bool {
        bytes < self.capabilities().max_buffer_size
    }

    /// Launches all that it can, and gives the first error.
    pub(super) fn launch_held(&self, wanted: impl Fn(usize, &Work) -> bool) -> Result<()> {
        // Other threads may keep recording, and their work is not waited for.
        let now = self.graph()?.clock;
        let is_wanted = |graph: &Graph, &(id, sequence): &(NodeId, u64)| {
            let work = graph[id].work().filter(|work| work.sequence == sequence && sequence < now);
            graph[id].held && work.is_some_and(|work| wanted(graph[id].bytes, work))
        };
        let launch = |only: Option<(NodeId, u64)>| {
            let (graph, streams) = self.evaluate(|graph| {
                let entries = if only.is_some() { only.as_slice() } else { &graph.queue };
                entries
                    .iter()
                    .filter(|entry| is_wanted(graph, entry))
                    .map(|entry| entry.0)
                    .collect()
            })?;
            drop(graph);
            streams.iter().try_for_each(|stream| {
                stream.queue().flush()?;
                stream.pace()
            })
        };
        let together = launch(None);
        let Err(Error::Deferred { .. }) = together else { return together };
        // One array at a time, which also needs less memory.
        self.graph()?.pools.release_all();
        self.wait()?;
        let (entries, mut outcome) = (self.graph()?.queue.clone(), Ok(()));
        for entry in entries {
            match launch(Some(entry)) {
                failure @ Err(Error::Deferred { .. }) => outcome = outcome.and(failure),
                other => other?,
            }
        }
        outcome
    }

    /// Stores the nodes that `targets` names. It returns with the graph still locked, so that
    /// they are the same nodes when the caller uses them, and with the streams that got work.
    pub(super) fn evaluate(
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
            let order = graph.order_for(&pending);
            let mut draft = match graph.recall(&order, &pending) {
                Recall::Known(script, nodes) => {
                    script.streams().for_each(|stream| include(&mut streams, stream));
                    graph.replay(&script, &nodes, self)?;
                    continue;
                }
                Recall::New(draft) => draft,
            };
            let mut groups = graph.plan(&order, &pending, self.capabilities());
            let (mut wiring, mut dispatch) =
                (Wiring::default(), Dispatch::new(self.default_stream()));
            for group in &groups {
                loop {
                    let stall = match graph.run(group, (&mut wiring, &mut dispatch), self) {
                        Ok(()) => break draft.add(&mut dispatch),
                        Err(stall) => stall,
                    };
                    // Other threads may use the graph next.
                    draft.abandon();
                    graph.batch.send(self.capabilities())?;
                    let (clock, origin) = (graph.clock, graph[group.outputs[0].node()].origin);
                    if let Stall::Failed(cause @ Error::Deferred { .. }) = &stall {
                        graph.fail(group, cause);
                        continue 'replan;
                    }
                    MutexGuard::unlocked(&mut graph, || stall.resolve(self))
                        .map_err(|e| e.at(origin))?;
                    if graph.clock != clock {
                        continue 'replan;
                    }
                }
                include(&mut streams, &group.stream);
            }
            graph.batch.send(self.capabilities())?;
            graph.scripts.keep(draft);
            groups.truncate(MOST_SPARE_GROUPS.saturating_sub(graph.spare_groups.len()));
            graph.spare_groups.append(&mut groups);
        }
    }

    /// New storage with undefined contents.
    pub(crate) fn allocate(&'static self, bytes: usize) -> Result<Arc<Storage>> {
        let origin = Origin::current();
        let take = || {
            let mut graph = self.graph()?;
            let mut block = graph.pools.take(PoolId::current(), bytes, self)?;
            if self.is_checked {
                // Only an aid, so a failure here does not cost the array.
                let _ = checking::mark_unwritten(&mut block, &self.current_stream());
            }
            let node = graph.insert(State::Stored { block, ticket: None }, bytes, origin);
            Ok(Storage::new(self, &graph, node))
        };
        let retained = self.graph()?.retained_bytes;
        if retained > RETAINED_LIMIT.max(bytes.saturating_mul(4)) {
            self.cut()?;
        } else if retained > RETAINED_FREELY.max(bytes) {
            // Writes are never fused away, so running them now costs nothing.
            self.launch_held(|_, work| work.effect.base().is_some()).or_else(Error::ignore)?;
        }
        take().or_else(|_: Error| self.reclaim().and_then(|()| take()))
    }

    /// Frees what memory can be freed, for work that found none.
    pub(super) fn reclaim(&self) -> Result<()> {
        // Pending work may be all that keeps some memory alive.
        let retained = self.graph()?.retained_bytes;
        self.launch_held(|bytes, _| bytes <= retained).or_else(Error::ignore)?;
        self.graph()?.pools.release_all();
        // The driver keeps a released buffer until the commands that use it have run.
        self.wait()
    }
}

fn include(streams: &mut Streams, stream: &Arc<Stream>) {
    if streams.iter().all(|known| known.id() != stream.id()) {
        streams.push(stream.clone());
    }
}

impl Graph {
    /// Passes the failure of a group's input on to the nodes that read it directly.
    fn fail(&mut self, group: &Group, cause: &Error) {
        for node in group.nodes() {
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
