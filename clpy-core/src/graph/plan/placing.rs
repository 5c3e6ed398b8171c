//! Puts a node in the groups that the planner has chosen for it.

use smallvec::SmallVec;

use super::{Cone, Planner, Use};
use crate::device::Capabilities;
use crate::graph::group::{AccessId, Arguments, DENSE, Group, Load, Output, Term, TermId};
use crate::graph::node::{Effect, NodeId, Operand, Work};
use crate::layout::{self, Access, Shape, small};
use crate::ops;

/// An operand's access over a group's shape.
pub(super) enum Composed {
    Known(AccessId),
    New(Access),
}

impl Planner<'_> {
    /// Makes the node an output of the best group that runs no later than its first use.
    pub(super) fn store(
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
            self.groups.push(Group { unread, ..Group::new(work, self.spare_groups.pop()) });
            self.groups.len() - 1
        });
        self.facts(id).group = group;
        if work.effect.fixed().is_some() {
            work.reads().for_each(|node| self.facts(node).uses.push(Use { group, term: None }));
            return self.add_output(group, Output::Special(id, Arguments::new()));
        }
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
            _ if work.effect.takes_siblings() => None,
            _ => return None,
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
            (group.reduced, group.is_closed, &group.shape) == (reduced, false, &work.shape)
                && group.unread.is_none()
                && group.stream.id() == work.stream.id()
                && group.has_room_for(load, self.device)
        })
    }

    /// The node's operands as seen from one use, if there is room to compute it `copies` times there.
    pub(super) fn compose(
        &self,
        work: &Work,
        each: Use,
        copies: usize,
    ) -> Option<SmallVec<[Composed; 2]>> {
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

    pub(super) fn inline(
        &mut self,
        id: NodeId,
        work: &Work,
        each: Use,
        accesses: SmallVec<[Composed; 2]>,
    ) {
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
        mut accesses: impl Iterator<Item = Composed>,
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
        small(work.arguments.len(), |index| {
            let access = match accesses.next().expect("each operand has an access") {
                Composed::Known(access) => access,
                Composed::New(access) => self.groups[number].intern(access),
            };
            match work.arguments[index] {
                Operand::Scalar(scalar) => self.groups[number].push(Term::Scalar(scalar)),
                Operand::Position(_) => self.groups[number].push(Term::Position(access)),
                Operand::Read { node, dtype, .. } => self.load(number, node, dtype, access),
            }
        })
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
