//! Repeats the launches of a small graph when a loop records the same one again.
//!
//! Planning is a pure function of what [`Graph::describe`] writes down, so equal descriptions
//! have the same launches, but for the names of their nodes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Graph;
use super::dispatch::Dispatch;
use super::node::{Effect, Node, NodeId, Operand, Work};
use crate::Result;
use crate::codegen::{Fixed, Route};
use crate::device::{Device, Stream};
use crate::layout::Access;

/// With a larger array than this, planning is a small part of the time.
const MOST_BYTES: usize = 1 << 20;
const MOST_SCRIPTS: usize = 8;
/// A program that does not repeat itself is described only this often in each `PATIENCE` plans.
const TRIES: usize = 32;
const PATIENCE: usize = 256;

/// A graph as numbers, in which a node is its position among `nodes`.
#[derive(Default)]
struct Description {
    words: Vec<u64>,
    nodes: Vec<NodeId>,
}

pub(super) struct Script {
    words: Vec<u64>,
    /// The position of each node that the dispatches name.
    positions: FxHashMap<u32, usize>,
    dispatches: Vec<Dispatch>,
}

#[derive(Default)]
pub(super) struct Scripts {
    /// The latest last.
    known: Vec<Arc<Script>>,
    misses: usize,
}

/// A script while its plan runs. It is empty once it is not worth keeping.
pub(super) struct Draft(Option<Script>);

pub(super) enum Recall {
    /// With the nodes that now have its positions.
    Known(Arc<Script>, Vec<NodeId>),
    New(Draft),
}

impl Script {
    pub fn streams(&self) -> impl Iterator<Item = &Arc<Stream>> {
        self.dispatches.iter().map(|dispatch| &dispatch.stream)
    }
}

impl Draft {
    pub fn add(&mut self, dispatch: &mut Dispatch) {
        // The interpreter's work must go on being counted, so that it comes to be compiled.
        let mut routes = dispatch.tasks.iter().map(|task| &task.route);
        if routes.any(|route| matches!(route, Route::Alone(launch) if launch.is_interpreted())) {
            self.abandon();
        } else if let Some(script) = &mut self.0 {
            let empty = Dispatch::new(dispatch.stream.clone());
            script.dispatches.push(std::mem::replace(dispatch, empty));
        }
    }

    pub fn abandon(&mut self) {
        self.0 = None;
    }
}

impl Scripts {
    pub fn keep(&mut self, Draft(script): Draft) {
        self.known.extend(script.map(Arc::new));
        self.known.drain(..self.known.len().saturating_sub(MOST_SCRIPTS));
    }
}

impl Graph {
    pub(super) fn recall(&mut self, order: &[NodeId], targets: &[NodeId]) -> Recall {
        self.scripts.misses += 1;
        let is_tried = self.scripts.misses % PATIENCE < TRIES;
        let Some(Description { words, nodes }) =
            is_tried.then(|| self.describe(order, targets)).flatten()
        else {
            return Recall::New(Draft(None));
        };
        if let Some(script) = self.scripts.known.iter().rfind(|script| script.words == words) {
            self.scripts.misses = 0;
            return Recall::Known(script.clone(), nodes);
        }
        let positions = nodes.iter().map(|node| node.0).zip(0..).collect();
        Recall::New(Draft(Some(Script { words, positions, dispatches: vec![] })))
    }

    pub(super) fn replay(
        &mut self,
        script: &Script,
        nodes: &[NodeId],
        device: &Device,
    ) -> Result<()> {
        let real = |old: NodeId| nodes[script.positions[&old.0]];
        let outcome = script.dispatches.iter().try_for_each(|dispatch| {
            let origin = self[real(dispatch.results[0].0)].origin;
            dispatch.launch(self, device, &real).map_err(|error| error.at(origin))
        });
        self.batch.send(device.capabilities()).and(outcome)
    }

    /// `None` if an array is large, or has failed. The patterns name every field, so that a new
    /// one cannot be forgotten here.
    fn describe(&mut self, order: &[NodeId], targets: &[NodeId]) -> Option<Description> {
        let mut index = self.take_index();
        let mut found = Description::default();
        found.words.reserve(16 * order.len());
        found.words.push(self.is_frugal().into());
        let outcome = order.iter().try_for_each(|&id| {
            found.node(self, id, &mut index)?;
            let Work {
                op,
                output,
                dtype,
                shape,
                arguments,
                effect,
                stream,
                computed_before,
                sequence: _,
            } = self[id].work()?;
            let counts = [shape.len(), arguments.len(), *dtype as usize, usize::from(*output)];
            let counts =
                counts.iter().fold(u64::from(*computed_before), |all, &n| all << 8 | n as u64);
            found.words.extend([std::ptr::from_ref(*op).addr() as u64, stream.id(), counts]);
            found.words.extend(shape.iter().map(|&extent| extent as u64));
            arguments.iter().try_for_each(|operand| found.operand(self, operand, &mut index))?;
            found.effect(self, effect, &mut index)
        });
        let outcome = outcome.and_then(|()| {
            found.words.push(u64::MAX);
            targets.iter().try_for_each(|&id| found.node(self, id, &mut index))
        });
        self.node_index = index;
        outcome.map(|()| found)
    }
}

impl Description {
    /// Names a node, and describes it if it is new.
    fn node(&mut self, graph: &Graph, id: NodeId, index: &mut [u32]) -> Option<()> {
        let position = &mut index[id.0 as usize];
        if self.nodes.get(*position as usize) == Some(&id) {
            self.words.push((*position).into());
            return Some(());
        }
        *position = self.nodes.len() as u32;
        self.nodes.push(id);
        let node @ &Node { bytes, pool, held, readers, pinned, state: _, origin: _ } = &graph[id];
        let flags = u64::from(readers) << 2 | u64::from(held) << 1 | u64::from(pinned);
        self.words.extend([(*position).into(), bytes as u64, pool.number().into(), flags]);
        (bytes <= MOST_BYTES && (node.work().is_some() || node.block().is_ok())).then_some(())
    }

    fn access(&mut self, kind: u64, Access { offset, strides }: &Access) {
        self.words.extend([kind, *offset as u64]);
        self.words.extend(strides.iter().map(|&stride| stride as u64));
    }

    fn operand(&mut self, graph: &Graph, operand: &Operand, index: &mut [u32]) -> Option<()> {
        match operand {
            Operand::Scalar(scalar) => {
                self.words.push((scalar.dtype() as u64) << 8);
                self.words.extend(scalar.words());
            }
            Operand::Position(access) => self.access(1, access),
            Operand::Read { node, dtype, access } => {
                self.access((*dtype as u64) << 8 | 2, access);
                self.node(graph, *node, index)?;
            }
        }
        Some(())
    }

    fn effect(&mut self, graph: &Graph, effect: &Effect, index: &mut [u32]) -> Option<()> {
        match effect {
            Effect::Map => self.words.push(0),
            Effect::Reduce { axes } => self.words.extend([1, axes.0]),
            Effect::Gather { .. } => self.words.push(2),
            Effect::Scatter { .. } => self.words.push(3),
            Effect::Update { region, .. } => self.access(4, region),
            Effect::Begin { region } => self.access(5, region),
            Effect::Select(launch) | Effect::Scan(launch) => {
                let Fixed { kernel, size, words } = &**launch;
                self.words.extend([6, Arc::as_ptr(kernel).addr() as u64, size.groups[0] as u64]);
                self.words.extend(words);
            }
        }
        match *effect {
            Effect::Gather { table } => self.node(graph, table, index),
            _ => effect.base().map_or(Some(()), |base| self.node(graph, base, index)),
        }
    }
}
