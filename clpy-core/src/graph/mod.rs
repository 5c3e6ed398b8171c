//! The deferred graph: operations are recorded as nodes, and run as fused kernels when needed.
//!
//! Each device has one graph behind one lock, which is never held while compiling or waiting.
//! `record` adds nodes, `plan` divides pending ones among kernels, `execute` finds those their
//! memory, `dispatch` launches them, and `evaluate` drives it all. `bound` runs the commands that
//! do not fuse, and `selection` spares those that compact by a mask.

mod addresses;
mod batch;
mod bound;
mod chains;
mod dispatch;
mod evaluate;
mod exchange;
mod execute;
mod group;
mod loan;
mod node;
mod plan;
mod record;
mod replay;
mod rhythm;
mod selection;
mod sharing;
mod storage;

use std::ops::{Index, IndexMut};

pub(crate) use addresses::Addresses;
pub(crate) use bound::Binding;
pub use exchange::{Foreign, Lease};
pub use loan::Loan;
pub(crate) use node::{Effect, NodeId, Operand};
use node::{Node, State, Work};
pub(crate) use record::Recorder;
pub(crate) use selection::Unselected;
pub(crate) use storage::Storage;

use crate::codegen::Routes;
use crate::device::{Block, PoolId, Pools, Ticket};
use crate::host::Origin;

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    vacant: Vec<NodeId>,
    #[expect(clippy::vec_box, reason = "they are kept to be used again")]
    spare_works: Vec<Box<Work>>,
    spare_groups: Vec<group::Group>,
    spare_blocks: Vec<(Option<Block>, Option<Ticket>)>,
    /// Pending nodes in the order of recording, among entries that are out of date.
    queue: Vec<(NodeId, u64)>,
    pending: usize,
    /// The pending nodes that are held.
    pending_held: usize,
    pending_selections: usize,
    /// The pending nodes that could not be computed at the last cut.
    stuck: usize,
    /// Memory that only pending nodes keep alive.
    retained_bytes: usize,
    /// Advances at every change, so that a plan can tell that it is out of date.
    clock: u64,
    rhythm: rhythm::Rhythm,
    /// See [`Self::take_index`].
    node_index: Vec<u32>,
    scripts: replay::Scripts,
    routes: Routes,
    batch: batch::Batch,
    shares: sharing::Shares,
    pub pools: Pools,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}

impl Graph {
    /// Adds a node that is held.
    #[inline]
    fn insert(&mut self, state: State, bytes: usize, origin: Origin) -> NodeId {
        self.clock += 1;
        let pool = PoolId::current();
        let node = Node { state, bytes, origin, pool, held: true, readers: 0, pinned: false };
        match self.vacant.pop() {
            Some(id) => {
                self[id] = node;
                id
            }
            None => {
                self.nodes.push(node);
                NodeId(self.nodes.len() as u32 - 1)
            }
        }
    }

    fn insert_pending(&mut self, mut work: Box<Work>, bytes: usize, origin: Origin) -> NodeId {
        work.inputs().for_each(|input| self[input].readers += 1);
        work.sequence = self.clock;
        self.pending_selections += usize::from(matches!(work.effect, Effect::Select(_)));
        let (sequence, pinned) =
            (work.sequence, work.effect.base().is_some_and(|base| self[base].pinned));
        let id = self.insert(State::Pending(work), bytes, origin);
        self[id].pinned = pinned;
        if self.queue.len() > 2 * self.pending + 64 {
            self.compact_queue();
        }
        self.queue.push((id, sequence));
        self.pending += 1;
        self.pending_held += 1;
        id
    }

    /// A number for each node, left over from its last use. A walk keeps there each node's position
    /// in a list of its own, and checks it against the list, so that nothing needs clearing.
    fn take_index(&mut self) -> Vec<u32> {
        self.node_index.resize(self.nodes.len(), 0);
        std::mem::take(&mut self.node_index)
    }

    fn compact_queue(&mut self) {
        let nodes = &self.nodes;
        self.queue.retain(|&(id, sequence)| {
            nodes[id.0 as usize].work().is_some_and(|w| w.sequence == sequence)
        });
    }

    /// Notes that no array shows this node any more.
    fn let_go(&mut self, id: NodeId) {
        self.clock += 1;
        self[id].held = false;
        match self[id].state {
            State::Pending(_) => self.pending_held -= 1,
            State::Stored { .. } => self.retained_bytes += self[id].bytes,
            _ => {}
        }
        if self[id].readers == 0 {
            self.transition(id, State::Vacant);
        }
    }

    fn drop_reader(&mut self, id: NodeId) {
        self.clock += 1;
        self[id].readers -= 1;
        if self[id].readers == 0 && !self[id].held {
            self.transition(id, State::Vacant);
        }
    }

    /// Changes a node's state, and frees whatever only its old state kept alive. It loops,
    /// since a chain of nodes can be deeper than the stack.
    fn transition(&mut self, id: NodeId, state: State) {
        let mut orphans = smallvec::SmallVec::<[NodeId; 8]>::new();
        let mut next = Some((id, state));
        while let Some((id, state)) = next {
            match self.replace_state(id, state) {
                State::Stored { block, .. } => self.pools.give_back(block),
                State::Pending(work) => {
                    for input in work.inputs() {
                        self[input].readers -= 1;
                        if self[input].readers == 0 && !self[input].held {
                            orphans.push(input);
                        }
                    }
                    if self.spare_works.len() < rhythm::HARD_LIMIT {
                        self.spare_works.push(work);
                    }
                }
                State::Vacant | State::Donated | State::Failed(_) => {}
            }
            next = orphans.pop().map(|id| (id, State::Vacant));
        }
    }

    /// Swaps a node's state, keeping the graph's totals true.
    #[inline]
    fn replace_state(&mut self, id: NodeId, state: State) -> State {
        let (held, bytes) = (self[id].held, self[id].bytes);
        match state {
            State::Vacant => self.vacant.push(id),
            State::Stored { .. } if !held => self.retained_bytes += bytes,
            _ => {}
        }
        let old = std::mem::replace(&mut self[id].state, state);
        match &old {
            State::Pending(work) => {
                self.pending_selections -= usize::from(matches!(work.effect, Effect::Select(_)));
                self.pending -= 1;
                self.pending_held -= usize::from(held);
            }
            State::Stored { .. } if !held => self.retained_bytes -= bytes,
            _ => {}
        }
        old
    }

    /// The buffer of a node that is known to be stored.
    fn block_mut(&mut self, id: NodeId) -> (&mut Block, &mut Option<Ticket>) {
        match &mut self[id].state {
            State::Stored { block, ticket } => (block, ticket),
            _ => unreachable!("the node was checked to be stored"),
        }
    }
}
