//! The values of the graph.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::codegen::Fixed;
use crate::device::{Block, PoolId, Stream, Ticket};
use crate::host::Origin;
use crate::layout::{Access, Axes, Shape};
use crate::ops::Loop;
use crate::{DType, Error, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub u32);

/// The contents of one buffer at one moment. A node never changes its value: a write makes a
/// new node, and those that read the old one still see what they saw.
#[derive(Debug)]
pub struct Node {
    pub state: State,
    pub bytes: usize,
    pub origin: Origin,
    /// Where it gets its buffer.
    pub pool: PoolId,
    /// Whether it is the present contents of an array that the user can reach.
    pub held: bool,
    /// The references from pending nodes, and from transfers that are under way.
    pub readers: u32,
    /// Whether the buffer's address is known outside, so that writes must stay in it.
    pub pinned: bool,
}

#[derive(Debug)]
pub enum State {
    Vacant,
    Pending(Box<Work>),
    /// `ticket` is the command that wrote it, which may yet turn out to have failed.
    Stored {
        block: Block,
        ticket: Option<Ticket>,
    },
    /// Its buffer has gone to the last node that reads it.
    Donated,
    Failed(Error),
}

#[derive(Clone, Debug)]
pub enum Operand {
    Scalar(Scalar),
    /// The position itself, as an int64.
    Position(Access),
    /// The buffer is read as `dtype`, whatever it was written as.
    Read {
        node: NodeId,
        dtype: DType,
        access: Access,
    },
}

/// What becomes of the values that a node computes over its shape.
#[derive(Clone, Debug)]
pub enum Effect {
    /// They are the node's elements, in C order.
    Map,
    /// They are positions, and the node's elements are those of `table` there.
    Gather { table: NodeId },
    /// The arguments are folded along these axes.
    Reduce { axes: Axes },
    /// They replace a region of `base`. An empty one just claims `base` for a kernel to write.
    Update { base: NodeId, region: Access },
    /// They are a region of the node, whose other elements are undefined.
    Begin { region: Access },
    /// The arguments are a mask, its counts by piece, and maybe values. This launch reads them, and
    /// writes the node: the values, or else the positions, where the mask is true.
    Select(Arc<Fixed>),
    /// This launch reads the arguments, and writes the node, which may be over the first.
    Scan(Arc<Fixed>),
    /// They replace the elements of `base` at the positions that one more argument gives.
    Scatter { base: NodeId },
}

#[derive(Debug)]
pub struct Work {
    pub op: &'static Loop,
    pub output: u8,
    pub dtype: DType,
    pub shape: Shape,
    pub arguments: SmallVec<[Operand; 2]>,
    pub effect: Effect,
    pub stream: Arc<Stream>,
    /// The order of recording. A node reads only earlier ones.
    pub sequence: u64,
    /// Whether a kernel has already computed it without storing it.
    pub computed_before: bool,
}

impl Effect {
    /// The node that it overwrites.
    pub fn base(&self) -> Option<NodeId> {
        match *self {
            Self::Update { base, .. } | Self::Scatter { base } => Some(base),
            _ => None,
        }
    }

    /// The launch that makes the node, unless a generated kernel does.
    pub fn fixed(&self) -> Option<&Arc<Fixed>> {
        if let Self::Select(launch) | Self::Scan(launch) = self { Some(launch) } else { None }
    }

    /// Whether unrelated work of its shape may share its kernel.
    pub fn takes_siblings(&self) -> bool {
        self.can_inline() || matches!(self, Self::Reduce { .. })
    }

    /// Whether a reader's kernel can compute any element of it on the spot.
    pub fn can_inline(&self) -> bool {
        matches!(self, Self::Map | Self::Gather { .. })
    }
}

impl Work {
    /// The nodes whose values it reads, once for each reference.
    pub fn reads(&self) -> impl Iterator<Item = NodeId> {
        let arguments = self.arguments.iter().filter_map(|argument| match argument {
            Operand::Read { node, .. } => Some(*node),
            _ => None,
        });
        arguments.chain(match self.effect {
            Effect::Gather { table } => Some(table),
            _ => None,
        })
    }

    /// Every node that it keeps alive, once for each reference.
    pub fn inputs(&self) -> impl Iterator<Item = NodeId> {
        self.reads().chain(self.effect.base())
    }
}

impl Node {
    pub fn work(&self) -> Option<&Work> {
        match &self.state {
            State::Pending(work) => Some(work),
            _ => None,
        }
    }

    /// The buffer of a node that is not pending, unless the work that made it failed.
    pub fn block(&self) -> Result<&Block, Error> {
        let cause = match &self.state {
            State::Stored { block, ticket } => {
                match ticket.as_ref().map_or(Ok(()), Ticket::check) {
                    Ok(()) => return Ok(block),
                    Err(cause) => cause,
                }
            }
            State::Failed(cause) => cause.clone(),
            State::Vacant | State::Donated | State::Pending(_) => {
                unreachable!("inputs are evaluated first")
            }
        };
        Err(cause.at(self.origin))
    }
}
