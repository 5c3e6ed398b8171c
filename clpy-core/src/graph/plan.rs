//! Fusion: divides the pending nodes that some targets need among kernels.
//!
//! Nodes are visited once, from the latest to the earliest, so all of a node's uses are known
//! when its turn comes. It is then computed inside each kernel that uses it, or stored: by one
//! of those kernels, or by an earlier one. Groups are made in the reverse of their running
//! order, so **a group with a higher number runs earlier**.

use smallvec::SmallVec;

use super::Graph;
use super::execute::COPY_AROUND;
use super::group::{AccessId, Arguments, DENSE, Group, Load, Output, Term, TermId};
use super::node::{Effect, NodeId, Operand, Work};
use crate::device::Capabilities;
use crate::layout::{self, Access, Shape};
use crate::ops;

/// A node this cheap is computed again rather than stored and read back.
const CHEAP: u32 = 4;
/// The same, for a node that reads much less memory than it would fill.
const CHEAP_TO_GENERATE: u32 = 24;
/// A node this dear that is needed later is stored the first time it is computed.
const DEAR: u32 = 200;
/// Below this many elements a launch costs more than repeated arithmetic.
const SMALL: usize = 1 << 13;

/// Pending work may keep this many bytes of dead arrays alive before plans take notice.
const RETAINED_FREELY: usize = 8 << 20;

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
    /// Whether to store, needed or not, each result that keeps as much dead memory alive.
    is_frugal: bool,
}

/// An operand's access over a group's shape.
enum Composed {
    Known(AccessId),
    New(Access),
}

impl Graph {
    /// The kernels that store `targets`, in running order. The queue must be compact.
    pub(super) fn plan(&mut self, targets: &[NodeId], device: &Capabilities) -> Vec<Group> {
        let mut index = std::mem::take(&mut self.plan_index);
        index.resize(self.nodes.len(), 0);
        let mut planner = Planner {
            graph: self,
            device,
            index,
            facts: vec![],
            groups: vec![],
            is_frugal: self.retained_bytes > RETAINED_FREELY,
        };
        // Writes run all together or not at all, so that each has one place in the order.
        let order = self
            .needed_by(targets)
            .filter(|_| !planner.is_frugal)
            .unwrap_or_else(|| self.queue.iter().map(|entry| entry.0).collect());
        let pending = || order.iter().filter_map(|&id| Some((id, self[id].work()?)));
        planner.facts.reserve(2 * order.len());
        targets.iter().for_each(|&id| planner.facts(id).is_target = true);
        for (id, base) in pending().filter_map(|(id, work)| Some((id, work.effect.base()?))) {
            planner.facts(id).is_target = true;
            planner.facts(base).overwritten_by = Some(id);
        }
        pending().for_each(|(id, work)| planner.survey(id, work));
        pending().rev().for_each(|(id, work)| planner.decide(id, work));
        let Planner { mut groups, index, .. } = planner;
        self.plan_index = index;
        groups.reverse();
        self.find_chains(&mut groups, device);
        groups
    }

    /// The pending nodes that `targets` need, in the order of recording, unless one is a write.
    fn needed_by(&self, targets: &[NodeId]) -> Option<Vec<NodeId>> {
        let mut needed: Vec<(u64, NodeId)> = vec![];
        let mut seen: rustc_hash::FxHashSet<u32> = Default::default();
        let mut stack = targets.to_vec();
        while let Some(id) = stack.pop() {
            match self[id].work() {
                Some(work) if work.effect.base().is_some() => return None,
                Some(work) if seen.insert(id.0) => {
                    needed.push((work.sequence, id));
                    stack.extend(work.reads());
                }
                _ => {}
            }
        }
        needed.sort_unstable_by_key(|entry| entry.0);
        Some(needed.into_iter().map(|entry| entry.1).collect())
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
            is_wanted || (self.is_frugal && node.held && cone.bytes_retained >= node.bytes);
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

    /// Makes the node an output of the best group that runs no later than its first use.
    fn store(
        &mut self,
        id: NodeId,
        work: &Work,
        uses: &[Use],
        last_chance: Option<usize>,
        cone: Cone,
        unread: Option<(Shape, Access)>,
    ) {
        let first = uses.iter().map(|each| each.group).max();
        let mut first_uses = uses.iter().filter(|each| Some(each.group) == first);
        if let (Some(&only), None) = (first_uses.next(), first_uses.next())
            && work.effect.can_inline()
            && last_chance <= first
            && let Some(term) = only.term
            && let Term::Load { access: DENSE, .. } =
                self.groups[only.group].terms[usize::from(term)]
            && self.groups[only.group].size == layout::size(&work.shape)
            && let Some(accesses) = self.compose(work, only, 1)
        {
            // The kernel that first reads it visits each element once, so it can store it too.
            self.inline(id, work, only, accesses);
            return self.add_output(only.group, Output::Whole(id, term));
        }

        let earliest_allowed = first.max(last_chance).map_or(0, |group| group + 1);
        let group = self.sibling(work, earliest_allowed, cone).filter(|_| unread.is_none());
        let group = group.unwrap_or_else(|| {
            self.groups.push(Group { unread, ..Group::new(work) });
            self.groups.len() - 1
        });
        self.facts(id).group = group;
        let accesses = work.arguments.iter().map(|operand| match operand {
            Operand::Read { access, .. } | Operand::Position(access)
                if !access.is_dense(&work.shape) =>
            {
                Composed::New(access.clone())
            }
            _ => Composed::Known(DENSE),
        });
        let arguments = self.add_operation(group, work, accesses);
        let output = match work.effect.can_inline() {
            true => {
                Output::Whole(id, self.groups[group].push(Term::Computed { node: id, arguments }))
            }
            false => Output::Special(id, arguments),
        };
        self.add_output(group, output);
    }

    /// A recent group with the same loops, and room for most of the node's cone.
    fn sibling(&self, work: &Work, earliest_allowed: usize, cone: Cone) -> Option<usize> {
        let reduced = match work.effect {
            Effect::Reduce { axes } => Some(axes),
            Effect::Map | Effect::Gather { .. } => None,
            Effect::Update { .. } | Effect::Scatter { .. } => return None,
        };
        let own = load_of(work, self.device);
        let load = Load {
            operations: cone.operations.min(32) as usize,
            cost: cone.cost.min(400).max(own.cost),
            streams: own.streams + cone.loads.min(6) as usize + 1,
            ..own
        };
        (earliest_allowed..self.groups.len()).rev().take(4).find(|&number| {
            let group = &self.groups[number];
            (group.reduced, group.updates, &group.shape) == (reduced, false, &work.shape)
                && group.unread.is_none()
                && group.stream.id() == work.stream.id()
                && group.has_room_for(load, self.device)
        })
    }

    /// The node's operands as seen from one use, if there is room to compute it `copies` times there.
    fn compose(&self, work: &Work, each: Use, copies: usize) -> Option<SmallVec<[Composed; 2]>> {
        let group = &self.groups[each.group];
        let Term::Load { dtype, access: outer, .. } = group.terms[usize::from(each.term?)] else {
            return None;
        };
        if dtype != work.dtype
            || group.stream.id() != work.stream.id()
            || !group.has_room_for(load_of(work, self.device).times(copies), self.device)
        {
            return None;
        }
        let mut composed = SmallVec::new();
        for operand in &work.arguments {
            composed.push(match operand {
                Operand::Read { access, .. } | Operand::Position(access)
                    if !access.is_dense(&work.shape) =>
                {
                    let outer = &group.accesses[usize::from(outer)];
                    Composed::New(outer.through(&group.shape, &work.shape, access)?)
                }
                _ => Composed::Known(outer),
            });
        }
        Some(composed)
    }

    fn inline(&mut self, id: NodeId, work: &Work, each: Use, accesses: SmallVec<[Composed; 2]>) {
        let arguments = self.add_operation(each.group, work, accesses.into_iter());
        let group = &mut self.groups[each.group];
        group.load.streams -= 1;
        group.terms[usize::from(each.term.expect("only loads are inlined"))] =
            Term::Computed { node: id, arguments };
    }

    /// Adds a node's operands to a group, as loads for now.
    fn add_operation(
        &mut self,
        number: usize,
        work: &Work,
        accesses: impl Iterator<Item = Composed>,
    ) -> Arguments {
        let group = &mut self.groups[number];
        group.load.operations += 1;
        group.load.cost += work.op.cost(self.device.fp64);
        if let Effect::Gather { table: node }
        | Effect::Update { base: node, .. }
        | Effect::Scatter { base: node } = work.effect
        {
            group.load.streams += 1;
            group.load.scalar_words += 1;
            self.facts(node).uses.push(Use { group: number, term: None });
        }
        let term = |(operand, composed): (&Operand, Composed)| {
            let access = match composed {
                Composed::Known(access) => access,
                Composed::New(access) => self.groups[number].intern(access),
            };
            match *operand {
                Operand::Scalar(scalar) => self.groups[number].push(Term::Scalar(scalar)),
                Operand::Position(_) => self.groups[number].push(Term::Position(access)),
                Operand::Read { node, dtype, .. } => self.load(number, node, dtype, access),
            }
        };
        work.arguments.iter().zip(accesses).map(term).collect()
    }

    fn load(
        &mut self,
        group: usize,
        node: NodeId,
        dtype: crate::DType,
        access: AccessId,
    ) -> TermId {
        // A view of one part of a pending complex result is read as the whole, which can fuse.
        if let Some(work) = self.graph[node].work()
            && work.effect.can_inline()
            && work.dtype.is_complex()
            && work.dtype.real() == dtype
            && self.facts(node).overwritten_by.is_none()
            && let Some((part, whole)) = self.groups[group].accesses[usize::from(access)].in_pairs()
        {
            let (whole, ufunc) = (self.groups[group].intern(whole), [&ops::REAL, &ops::IMAG][part]);
            let whole = self.load(group, node, work.dtype, whole);
            return self.groups[group].push(Term::Part(&ufunc.loops[work.dtype as usize], whole));
        }
        let mut uses = std::mem::take(&mut self.facts(node).uses);
        let same = |&term: &TermId| matches!(self.groups[group].terms[usize::from(term)], Term::Load { dtype: d, access: a, .. } if (d, a) == (dtype, access));
        let known =
            uses.iter().filter(|each| each.group == group).filter_map(|each| each.term).find(same);
        let term = known.unwrap_or_else(|| {
            let term = self.groups[group].push(Term::Load { node, dtype, access });
            uses.push(Use { group, term: Some(term) });
            term
        });
        self.facts(node).uses = uses;
        term
    }

    fn add_output(&mut self, group: usize, output: Output) {
        self.groups[group].load.streams += 1;
        self.groups[group].outputs.push(output);
    }
}

/// At most what one node adds to a kernel.
fn load_of(work: &Work, device: &Capabilities) -> Load {
    let scalar_words = work.arguments.iter().map(|operand| match operand {
        Operand::Scalar(scalar) => scalar.words().len(),
        _ => 0,
    });
    let scalars = scalar_words.clone().filter(|&words| words > 0).count();
    Load {
        operations: 1,
        cost: work.op.cost(device.fp64),
        streams: work.arguments.len() - scalars + 1,
        scalar_words: scalar_words.sum::<usize>() + 1,
    }
}
