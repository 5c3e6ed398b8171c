//! Gives a group's launches their buffers, enqueues them, and updates the graph.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Graph;
use super::group::Group;
use super::node::{NodeId, State};
use crate::codegen::Route;
use crate::device::{Block, Device, PoolId, Stream, Ticket};
use crate::host::Origin;
use crate::opencl::{Argument, Kernel, WorkSize};
use crate::{Result, profile};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Node(NodeId),
    /// One of the buffers that are allocated for this group.
    Fresh(u32),
}

pub(super) type Places = SmallVec<[Place; 8]>;

pub(super) struct Task {
    pub route: Route,
    pub places: Places,
    /// The places from here on are written.
    pub first_written: usize,
}

/// All that running a group takes, decided before anything is changed.
pub(super) struct Dispatch {
    pub stream: Arc<Stream>,
    pub tasks: Vec<Task>,
    pub fresh: Vec<(PoolId, usize)>,
    /// Where each node's contents will be afterwards.
    pub results: Vec<(NodeId, Place)>,
    pub computed: Vec<NodeId>,
}

/// From a node that a dispatch names to the one that it stands for now.
type Renaming<'a> = &'a dyn Fn(NodeId) -> NodeId;

impl Dispatch {
    pub fn new(stream: Arc<Stream>) -> Self {
        Self { stream, tasks: vec![], fresh: vec![], results: vec![], computed: vec![] }
    }

    /// Makes it an empty one for this group, and keeps its memory.
    pub fn start(&mut self, group: &Group) {
        if self.stream.id() != group.stream.id() {
            self.stream = group.stream.clone();
        }
        self.tasks.clear();
        self.fresh.clear();
        self.results.clear();
        self.computed.clear();
        self.computed.extend(group.nodes());
    }

    pub fn launch(&self, graph: &mut Graph, device: &Device, real: Renaming) -> Result<()> {
        let Self { stream, tasks, fresh, results, computed } = self;
        profile::attribute(|| computed.iter().map(|&id| graph[real(id)].origin).collect());
        let origin = results.last().map(|&(id, _)| graph[real(id)].origin).unwrap_or_default();
        let mut blocks: SmallVec<[Option<Block>; 4]> = SmallVec::new();
        let mut outcome = fresh.iter().try_for_each(|&(pool, bytes)| {
            graph.pools.take(pool, bytes, device).map(|b| blocks.push(Some(b)))
        });
        let (mut last, mut overwrote) = (None, false);
        for task in tasks {
            outcome = outcome.and_then(|()| {
                task.enqueue(graph, (&mut blocks, real), stream, origin, device)
                    .map(|t| last = Some(t))
            });
            overwrote |= outcome.is_ok()
                && task.places[task.first_written..].iter().any(|p| matches!(p, Place::Node(_)));
        }

        match &outcome {
            Ok(()) => {
                let mut taken = std::mem::take(&mut graph.spare_blocks);
                taken.extend(results.iter().map(|&(_, place)| match place {
                    Place::Fresh(index) => (blocks[index as usize].take(), None),
                    // The donor is freed when its last reader is stored.
                    Place::Node(donor) => match graph.replace_state(real(donor), State::Donated) {
                        State::Stored { block, ticket } => (Some(block), ticket),
                        _ => (None, None),
                    },
                }));
                // Earlier nodes first: storing a later one may free an earlier one.
                for (&(id, _), (block, old_ticket)) in results.iter().zip(taken.drain(..)) {
                    let block = block.expect("each place is given to one node");
                    let ticket = last.clone().or(old_ticket);
                    graph.transition(real(id), State::Stored { block, ticket });
                }
                graph.spare_blocks = taken;
                for &id in computed {
                    if let State::Pending(work) = &mut graph[real(id)].state {
                        work.computed_before = true;
                    }
                }
            }
            // An input is gone, so the work cannot be tried again.
            Err(error) if overwrote => results
                .iter()
                .for_each(|&(id, _)| graph.transition(real(id), State::Failed(error.clone()))),
            Err(_) => {}
        }
        blocks.iter_mut().filter_map(Option::take).for_each(|block| graph.pools.give_back(block));
        graph.clock += 1;
        outcome
    }
}

impl Task {
    fn enqueue(
        &self,
        graph: &mut Graph,
        (fresh, real): (&mut [Option<Block>], Renaming),
        stream: &Arc<Stream>,
        origin: Origin,
        device: &Device,
    ) -> Result<Ticket> {
        let (Graph { nodes, batch, .. }, limits) = (&mut *graph, device.capabilities());
        let block = |place: &Place| match *place {
            Place::Node(id) => nodes[real(id).0 as usize].block(),
            Place::Fresh(index) => {
                Ok(fresh[index as usize].as_ref().expect("blocks are taken afterwards"))
            }
        };
        let mut blocks: SmallVec<[&Block; 8]> = SmallVec::new();
        self.places.iter().try_for_each(|place| block(place).map(|block| blocks.push(block)))?;
        match &self.route {
            Route::Shared(turn) if batch.has_room_for(turn, &blocks, stream, limits) => {}
            _ => batch.send(limits)?,
        }
        for (index, block) in blocks.iter().enumerate() {
            block.order(stream, index >= self.first_written)?;
        }
        let ticket = match &self.route {
            Route::Shared(turn) => batch.add(turn, &blocks, stream, origin),
            Route::Fixed(launch) => {
                let label = Label { name: &launch.kernel.name, interpreted: false, origin };
                let arguments = launch.arguments(blocks.iter().map(|block| &*block.buffer));
                enqueue(stream, &launch.kernel, launch.size, arguments, label)?
            }
            Route::Alone(launch) => {
                let (name, interpreted) = (launch.name(), launch.is_interpreted());
                let arguments = launch.arguments(blocks.iter().map(|block| &*block.buffer));
                let label = Label { name, interpreted, origin };
                enqueue(stream, launch.kernel(), launch.size, arguments, label)?
            }
        };
        drop(blocks);
        for (index, &place) in self.places.iter().enumerate() {
            let block = match place {
                Place::Node(id) => graph.block_mut(real(id)).0,
                Place::Fresh(index) => {
                    fresh[index as usize].as_mut().expect("blocks are taken afterwards")
                }
            };
            block.note(&ticket, index >= self.first_written);
        }
        Ok(ticket)
    }
}

/// How a launch appears in a profile.
pub(super) struct Label<'a> {
    pub name: &'a str,
    pub interpreted: bool,
    pub origin: Origin,
}

pub(super) fn enqueue<'a>(
    stream: &Arc<Stream>,
    kernel: &Kernel,
    size: WorkSize,
    arguments: impl IntoIterator<Item = Argument<'a>>,
    Label { name, interpreted, origin }: Label,
) -> Result<Ticket> {
    let event = kernel.launch(stream.queue(), size, arguments, profile::is_running())?;
    profile::launched(name, interpreted, Some(kernel), origin, stream, event);
    Ok(stream.issue())
}
