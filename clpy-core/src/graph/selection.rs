//! Undoes the selection by a mask. `f(x[m], y[m])` is `f(x, y)[m]`, so where that is written back
//! through `m`, or reduced, nothing needs to be compacted.

use std::sync::Arc;

use super::node::{Effect, NodeId, Operand, Work};
use super::plan::SMALL;
use super::{Graph, Storage};
use crate::device::{Device, Stream};
use crate::host::Origin;
use crate::layout::Access;
use crate::ops::COPY;
use crate::{DType, Result};

/// Longer expressions are left alone.
const MOST_NODES: usize = 64;
/// What selecting or scattering costs for each chosen element, in additions.
const COST_OF_MOVING: usize = 24;

/// A value for every element of a mask, which equals a selection's where the mask is true.
pub(crate) struct Unselected {
    pub mask: Arc<Storage>,
    pub values: Arc<Storage>,
    pub length: usize,
}

/// The pending maps between a node and the selections, all by one mask, that it is made from.
#[derive(Default)]
struct Cone {
    /// Each after those that it reads.
    nodes: Vec<NodeId>,
    /// The mask's node, its first element there, and its length.
    mask: Option<(NodeId, isize, usize)>,
    selections: usize,
    cost: usize,
}

/// The node that an operand reads one element of for each of its own.
fn varying(operand: &Operand) -> Option<NodeId> {
    match operand {
        Operand::Read { node, access, .. } if access.strides[..] != [0] => Some(*node),
        _ => None,
    }
}

impl Cone {
    /// Adds a node that is read whole, as `count` elements of `dtype`.
    fn add(&mut self, graph: &Graph, id: NodeId, read: (usize, DType), depth: usize) -> Option<()> {
        let (work, count) = (graph[id].work()?, read.0);
        let is_whole = work.dtype == read.1 && graph[id].bytes == count * work.dtype.size();
        (is_whole && depth + self.nodes.len() < MOST_NODES).then_some(())?;
        if self.nodes.contains(&id) {
            return Some(());
        }
        match (&work.effect, &work.arguments[..], &work.shape[..]) {
            (Effect::Select(_), [Operand::Read { node, access, .. }, _, _], &[length]) => {
                let mask = (*node, access.offset, length);
                (*self.mask.get_or_insert(mask) == mask).then_some(())?;
                self.selections += 1;
            }
            // A user's code may never end on the values that the mask keeps from it.
            (Effect::Map, arguments, &[_]) if !work.op.is_users => {
                arguments.iter().try_for_each(|operand| match operand {
                    Operand::Read { node, dtype, access } if access.is_dense(&work.shape) => {
                        self.add(graph, *node, (count, *dtype), depth + 1)
                    }
                    Operand::Position(_) => None,
                    _ => varying(operand).is_none().then_some(()),
                })?;
                self.cost += work.op.cost(true) as usize;
            }
            _ => return None,
        }
        self.nodes.push(id);
        Some(())
    }

    /// Whether the work on the other elements is less than that of moving the chosen ones.
    fn pays(&self, count: usize, length: usize) -> bool {
        let moving = (self.selections + 1) * (length + COST_OF_MOVING * count);
        length <= SMALL || self.cost.saturating_mul(length - count) <= moving
    }
}

impl Graph {
    /// Adds a map over `length` elements, for `complete` to fill in.
    fn add_map(
        &mut self,
        (dtype, length): (DType, usize),
        (stream, origin): (&Arc<Stream>, Origin),
        complete: impl FnOnce(&Self, &mut Work),
    ) -> NodeId {
        let copy = &COPY.loops[dtype as usize];
        let mut work = self.new_work(copy, dtype, &[length], stream.clone());
        complete(self, &mut work);
        self.insert_pending(work, length * dtype.size(), origin)
    }
}

impl Device {
    /// `None` unless all of `storage`, as `dtype`, is still to be made from selections by one mask,
    /// and it pays to make it from all the elements. `by` is a mask's storage, first element and
    /// length, if only that one will do.
    pub(crate) fn unselect(
        &'static self,
        storage: &Storage,
        dtype: DType,
        by: Option<(&Storage, isize, usize)>,
    ) -> Result<Option<Unselected>> {
        let (count, mut cone) = (storage.bytes / dtype.size(), Cone::default());
        let mut graph = self.graph()?;
        if graph.pending_selections == 0 || count < 2 {
            return Ok(None);
        }
        let by = by.map(|(mask, first, length)| (mask.node(&graph), first, length));
        let found = cone.add(&graph, storage.node(&graph), (count, dtype), 0).and(cone.mask);
        let suits = |mask: &(_, _, _)| by.is_none_or(|by| by == *mask) && cone.pays(count, mask.2);
        let Some((node, first, length)) = found.filter(suits) else { return Ok(None) };

        let (stream, mut widened) = (self.current_stream(), Vec::<NodeId>::new());
        for &old in &cone.nodes {
            let dtype = graph[old].work().expect("the cone is pending").dtype;
            let place = (&stream, graph[old].origin);
            let new = graph.add_map((dtype, length), place, |graph, new| {
                let old = graph[old].work().expect("the cone is pending");
                if let Effect::Select(_) = old.effect {
                    return new.arguments.push(old.arguments[2].clone());
                }
                (new.op, new.output, new.arguments) = (old.op, old.output, old.arguments.clone());
                for operand in &mut new.arguments {
                    let place = cone.nodes.iter().position(|&id| Some(id) == varying(operand));
                    if let (Operand::Read { node, .. }, Some(place)) = (operand, place) {
                        *node = widened[place];
                    }
                }
            });
            widened.push(new);
        }
        let values = widened.pop().expect("the cone has its own node");
        widened.into_iter().for_each(|id| graph.let_go(id));
        let place = (&stream, graph[values].origin);
        let mask = graph.add_map((DType::Bool, length), place, |_, new| {
            let access = Access::new(&[length], first, &[1]);
            new.arguments.push(Operand::Read { node, dtype: DType::Bool, access });
        });
        let [mask, values] = [mask, values].map(|node| Storage::new(self, &graph, node));
        drop(graph);
        Ok(Some(Unselected { mask, values, length }))
    }
}
