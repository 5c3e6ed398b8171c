//! Fusion: divides the pending nodes that some targets need among kernels.
//!
//! Nodes are visited once, from the latest to the earliest, so all of a node's uses are known
//! when its turn comes. It is then computed inside each kernel that uses it, or stored: by one
//! of those kernels, or by an earlier one. Groups are made in the reverse of their running
//! order, so **a group with a higher number runs earlier**.

mod placing;

use smallvec::SmallVec;

use super::Graph;
use super::execute::COPY_AROUND;
use super::group::{Group, TermId};
use super::node::{Effect, NodeId, Work};
use crate::device::Capabilities;
use crate::layout::{self, Access, Shape};

/// A node this cheap is computed again rather than stored and read back.
const CHEAP: u32 = 4;
/// The same, for a node that reads much less memory than it would fill.
const CHEAP_TO_GENERATE: u32 = 24;
/// A node this dear that is needed later is stored the first time it is computed.
const DEAR: u32 = 200;
/// Below this many elements a launch costs more than repeated arithmetic.
pub(super) const SMALL: usize = 1 << 13;

/// Pending work may keep this many bytes of dead arrays alive before plans take notice.
pub(super) const RETAINED_FREELY: usize = 8 << 20;

/// Estimates for computing a node on the spot, with all the pending maps below it.
#[derive(Clone, Copy, Default)]
struct Cone {
    operations: u32,
    cost: u32,
    loads: u32,
    bytes_read: usize,
    /// Memory that storing the node would let go.
    bytes_retained: usize,
}

#[derive(Clone, Copy)]
struct Use {
    group: usize,
    /// `None` if the node must be in memory: a table, or the base of a write.
    term: Option<TermId>,
}

#[derive(Clone, Default)]
struct Facts {
    cone: Cone,
    is_target: bool,
    /// The write that replaces this node.
    overwritten_by: Option<NodeId>,
    /// The first later write to memory that the node's cone reads. It must run before that.
    deadline: Option<NodeId>,
    uses: SmallVec<[Use; 2]>,
    /// The references to it from nodes in the plan.
    planned_readers: u32,
    /// The group that stores it.
    group: usize,
}

struct Planner<'a> {
    graph: &'a Graph,
    device: &'a Capabilities,
    /// By node, a position in `facts`. It is left over from other plans unless those name the node.
    index: Vec<u32>,
    facts: Vec<(NodeId, Facts)>,
    groups: Vec<Group>,
    spare_groups: Vec<Group>,
}

impl Graph {
    /// The pending nodes that a plan for `targets` considers, in the order of recording.
    pub(super) fn order_for(&mut self, targets: &[NodeId]) -> Vec<NodeId> {
        self.compact_queue();
        // Writes run all together or not at all, so that each has one place in the order.
        let needed = self.needed_by(targets).filter(|_| !self.is_frugal());
        needed.unwrap_or_else(|| self.queue.iter().map(|entry| entry.0).collect())
    }

    /// Whether to store, needed or not, each result that keeps as much dead memory alive.
    pub(super) fn is_frugal(&self) -> bool {
        self.retained_bytes > RETAINED_FREELY
    }

    /// The kernels that store `targets`, in running order.
    pub(super) fn plan(
        &mut self,
        order: &[NodeId],
        targets: &[NodeId],
        device: &Capabilities,
    ) -> Vec<Group> {
        let index = self.take_index();
        let spare_groups = std::mem::take(&mut self.spare_groups);
        let (facts, groups) =
            (Vec::with_capacity(2 * order.len()), Vec::with_capacity(order.len()));
        let mut planner = Planner { graph: self, device, index, facts, groups, spare_groups };
        let pending = || order.iter().filter_map(|&id| Some((id, self[id].work()?)));
        targets.iter().for_each(|&id| planner.facts(id).is_target = true);
        for (id, base) in pending().filter_map(|(id, work)| Some((id, work.effect.base()?))) {
            planner.facts(id).is_target = true;
            planner.facts(base).overwritten_by = Some(id);
        }
        pending().for_each(|(id, work)| planner.survey(id, work));
        pending().rev().for_each(|(id, work)| planner.decide(id, work));
        let Planner { mut groups, index, spare_groups, .. } = planner;
        (self.node_index, self.spare_groups) = (index, spare_groups);
        groups.reverse();
        self.find_chains(&mut groups, device);
        groups
    }

    /// The pending nodes that `targets` need, in the order of recording, unless one is a write.
    fn needed_by(&mut self, targets: &[NodeId]) -> Option<Vec<NodeId>> {
        let (mut index, mut needed) = (self.take_index(), Vec::with_capacity(self.pending));
        let mut add = |needed: &mut Vec<NodeId>, id: NodeId| {
            let position = &mut index[id.0 as usize];
            if self[id].work().is_some() && needed.get(*position as usize) != Some(&id) {
                *position = needed.len() as u32;
                needed.push(id);
            }
        };
        targets.iter().for_each(|&id| add(&mut needed, id));
        let mut visited = 0;
        while let Some(work) = needed.get(visited).and_then(|&id| self[id].work())
            && work.effect.base().is_none()
        {
            work.reads().for_each(|id| add(&mut needed, id));
            visited += 1;
        }
        let is_needed = |id: &NodeId| needed.get(index[id.0 as usize] as usize) == Some(id);
        let in_order = self.queue.iter().map(|entry| entry.0).filter(is_needed);
        let in_order = (visited == needed.len()).then(|| in_order.collect());
        self.node_index = index;
        in_order
    }
}

impl Planner<'_> {
    fn facts(&mut self, id: NodeId) -> &mut Facts {
        let index = &mut self.index[id.0 as usize];
        if self.facts.get(*index as usize).is_none_or(|known| known.0 != id) {
            *index = self.facts.len() as u32;
            self.facts.push((id, Facts::default()));
        }
        &mut self.facts[*index as usize].1
    }

    /// Finds the node's cone and deadline from those of its inputs.
    fn survey(&mut self, id: NodeId, work: &Work) {
        let graph = self.graph;
        let sequence = |id: NodeId| graph[id].work().map_or(0, |work| work.sequence);
        let own_cost = if let Effect::Gather { .. } = work.effect {
            8
        } else {
            work.op.cost(self.device.fp64)
        };
        let mut cone = Cone { operations: 1, cost: own_cost, ..Cone::default() };
        let mut deadline: Option<NodeId> = None;
        for input in work.reads() {
            let (node, facts) = (&graph[input], self.facts(input));
            let inlines = node.work().is_some_and(|work| work.effect.can_inline());
            let bytes = node.bytes.min(graph[id].bytes);
            let below = match inlines {
                true => facts.cone,
                false => Cone {
                    loads: 1,
                    bytes_read: bytes,
                    bytes_retained: if node.held { 0 } else { node.bytes },
                    ..Cone::default()
                },
            };
            cone.operations = cone.operations.saturating_add(below.operations);
            cone.cost = cone.cost.saturating_add(below.cost);
            cone.loads = cone.loads.saturating_add(below.loads);
            cone.bytes_read = cone.bytes_read.saturating_add(below.bytes_read);
            cone.bytes_retained = cone.bytes_retained.max(below.bytes_retained);
            let writes = [deadline, facts.overwritten_by, facts.deadline.filter(|_| inlines)];
            deadline = writes
                .into_iter()
                .flatten()
                .filter(|&w| sequence(w) > work.sequence)
                .min_by_key(|&w| sequence(w));
        }
        let facts = self.facts(id);
        (facts.cone, facts.deadline) = (cone, deadline);
    }

    fn decide(&mut self, id: NodeId, work: &Work) {
        let node = &self.graph[id];
        let facts = self.facts(id);
        let uses = std::mem::take(&mut facts.uses);
        let needed_later = node.held || node.readers > facts.planned_readers;
        let (cone, deadline) = (facts.cone, facts.deadline);
        let is_wanted = facts.is_target || (needed_later && deadline.is_some());
        let must_store =
            is_wanted || (self.graph.is_frugal() && node.held && cone.bytes_retained >= node.bytes);
        if uses.is_empty() && !must_store {
            return;
        }
        work.inputs().for_each(|input| self.facts(input).planned_readers += 1);

        // The latest group that can still read the node's inputs.
        let last_chance = deadline.map(|write| self.facts(write).group);
        let inlines_in_time = |each: &Use| last_chance.is_none_or(|last| each.group >= last);
        let generated = cone.cost <= CHEAP_TO_GENERATE && cone.bytes_read <= node.bytes / 4;
        let cheap = generated || (cone.cost <= CHEAP && cone.loads <= 2);
        let worth_keeping = needed_later
            && !generated
            && (work.computed_before || cone.cost >= DEAR || cone.bytes_retained >= node.bytes / 2);
        // Slices that share no element repeat nothing, however many there are.
        let (size, computed) =
            (layout::size(&work.shape), uses.iter().map(|each| self.groups[each.group].size));
        let repeats = match (uses.len(), computed.fold(0, usize::saturating_add)) {
            (1, computed) => computed > SMALL && computed / 2 > size && cone.cost > CHEAP,
            (_, computed) => computed > size + size / 2,
        };
        let inlines =
            work.effect.can_inline() && !must_store && !worth_keeping && (cheap || !repeats);
        if let (true, &[only]) = (inlines, &uses[..]) {
            if let Some(accesses) = self.compose(work, only, 1).filter(|_| inlines_in_time(&only)) {
                return self.inline(id, work, only, accesses);
            }
        } else if inlines && uses.iter().all(inlines_in_time) {
            let composed: Option<SmallVec<[_; 2]>> = uses
                .iter()
                .map(|&each| {
                    self.compose(
                        work,
                        each,
                        uses.iter().filter(|other| other.group == each.group).count(),
                    )
                })
                .collect();
            if let Some(composed) = composed {
                return uses
                    .iter()
                    .zip(composed)
                    .for_each(|(&each, accesses)| self.inline(id, work, each, accesses));
            }
        }
        let unread =
            self.overwritten_unread(id, work, &uses).filter(|_| !needed_later && !must_store);
        self.store(id, work, &uses, last_chance, cone, unread);
    }

    /// The large region of a map that a write replaces before anything reads it, as in
    /// `new = old.copy(); new[1:-1] = ...`.
    fn overwritten_unread(
        &mut self,
        id: NodeId,
        work: &Work,
        uses: &[Use],
    ) -> Option<(Shape, Access)> {
        let write = self.graph[self.facts(id).overwritten_by?].work()?;
        let Effect::Update { region, .. } = &write.effect else { return None };
        let pays = layout::size(&write.shape) >= COPY_AROUND.max(layout::size(&work.shape) / 2);
        (pays
            && uses.len() == 1
            && work.effect.can_inline()
            && write.dtype.size() == work.dtype.size())
        .then(|| (write.shape.clone(), region.clone()))
    }
}
