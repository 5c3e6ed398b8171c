//! The nodes that one kernel computes.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Graph;
use super::node::{Effect, NodeId, Work};
use crate::codegen::{Chain, Fold, Job, MAX_BUFFERS, MAX_SETTINGS, Step, StepId, Store};
use crate::device::{Capabilities, Stream};
use crate::layout::{self, Access, Axes, Shape, small};
use crate::ops::Loop;
use crate::{DType, Scalar};

/// Bounds on one kernel, which keep its compile short.
const MAX_OPERATIONS: usize = 96;
const MAX_COST: u32 = 1500;

/// The position of a term in its group.
pub type TermId = u16;
/// The position of an access in its group.
pub type AccessId = u16;
/// The access that visits the group's shape in C order.
pub const DENSE: AccessId = 0;

pub type Arguments = SmallVec<[TermId; 4]>;

/// One value of the kernel, for each element of the group's shape.
#[derive(Debug)]
pub enum Term {
    Scalar(Scalar),
    Position(AccessId),
    /// Read from memory, until the planner decides to compute it here.
    Load {
        node: NodeId,
        dtype: DType,
        access: AccessId,
    },
    Computed {
        node: NodeId,
        arguments: Arguments,
    },
    /// The real or imaginary part, by its loop, of a complex term.
    Part(&'static Loop, TermId),
}

/// A node that the kernel makes.
#[derive(Debug)]
pub enum Output {
    /// All of a map's elements.
    Whole(NodeId, TermId),
    /// An update, a scatter or a reduction, from these arguments.
    Special(NodeId, Arguments),
}

impl Output {
    pub fn node(&self) -> NodeId {
        let (Self::Whole(node, _) | Self::Special(node, _)) = *self;
        node
    }
}

#[derive(Debug)]
pub struct Group {
    pub stream: Arc<Stream>,
    pub shape: Shape,
    pub size: usize,
    /// `Some` if its outputs include reductions.
    pub reduced: Option<Axes>,
    /// Whether its first output must be its only one that is not computed on the way.
    pub is_closed: bool,
    /// A region of its first output that need not be computed.
    pub unread: Option<(Shape, Access)>,
    pub accesses: Vec<Access>,
    pub terms: Vec<Term>,
    /// The latest node first.
    pub outputs: Vec<Output>,
    pub load: Load,
    /// Set if it is to share a launch with its neighbours.
    pub chain: Option<Chain>,
}

/// What a kernel uses of the things that are limited.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub operations: usize,
    pub cost: u32,
    /// Loads, positions, tables and outputs.
    pub streams: usize,
    pub scalar_words: usize,
}

impl Load {
    pub fn times(self, count: usize) -> Self {
        let cost = self.cost.saturating_mul(count as u32);
        Self {
            operations: self.operations * count,
            cost,
            streams: self.streams * count,
            scalar_words: self.scalar_words * count,
        }
    }
}

/// A group as a job, with the node behind each buffer that the job reads. It is filled again for
/// each group, to spare allocations.
#[derive(Default)]
pub struct Wiring {
    pub job: Job,
    /// The access is `None` for a table.
    pub inputs: Vec<(NodeId, DType, Option<AccessId>)>,
    /// Those of the stores, then those of the folds.
    pub outputs: Vec<NodeId>,
    /// Of each term that has one.
    steps: Vec<Option<StepId>>,
}

impl Group {
    /// It takes over the memory of a `spare` one.
    pub fn new(work: &Work, spare: Option<Self>) -> Self {
        let (mut accesses, mut terms, mut outputs) =
            spare.map(|spare| (spare.accesses, spare.terms, spare.outputs)).unwrap_or_default();
        accesses.clear();
        terms.clear();
        outputs.clear();
        accesses.push(Access::dense(&work.shape));
        Self {
            stream: work.stream.clone(),
            shape: layout::copied(&work.shape),
            size: layout::size(&work.shape),
            reduced: if let Effect::Reduce { axes } = work.effect { Some(axes) } else { None },
            is_closed: !work.effect.takes_siblings(),
            unread: None,
            accesses,
            terms,
            outputs,
            load: Load::default(),
            chain: None,
        }
    }

    /// The nodes that it computes.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        let computed = self.terms.iter().filter_map(|term| match *term {
            Term::Computed { node, .. } => Some(node),
            _ => None,
        });
        computed.chain(self.outputs.iter().map(Output::node))
    }

    pub fn has_room_for(&self, more: Load, device: &Capabilities) -> bool {
        let rank = self.shape.iter().filter(|&&extent| extent > 1).count() + 1;
        // A fold's partial results take up to twice the buffers.
        let streams =
            self.load.streams + more.streams + self.reduced.map_or(0, |_| self.outputs.len() + 1);
        let words =
            MAX_SETTINGS + rank + streams * (rank + 2) + self.load.scalar_words + more.scalar_words;
        self.load.operations + more.operations <= MAX_OPERATIONS
            && self.load.cost.saturating_add(more.cost) <= MAX_COST
            && streams <= MAX_BUFFERS
            && 8 * words <= device.max_argument_bytes
    }

    pub fn intern(&mut self, access: Access) -> AccessId {
        let known = self.accesses.iter().position(|known| *known == access);
        known.unwrap_or_else(|| {
            self.accesses.push(access);
            self.accesses.len() - 1
        }) as AccessId
    }

    pub fn push(&mut self, term: Term) -> TermId {
        match term {
            Term::Scalar(scalar) => self.load.scalar_words += scalar.words().len(),
            Term::Position(_) | Term::Load { .. } => self.load.streams += 1,
            Term::Part(..) => self.load.operations += 1,
            Term::Computed { .. } => {}
        }
        self.terms.push(term);
        self.terms.len() as TermId - 1
    }

    /// Numbers the terms from the outputs down, so that the same expression gives the same key
    /// in whatever order it was recorded.
    pub fn wire(&self, graph: &Graph, wiring: &mut Wiring) {
        let Wiring { job, inputs, outputs, steps } = wiring;
        job.clear();
        (job.shape, job.reduced) = (layout::copied(&self.shape), self.reduced.unwrap_or_default());
        inputs.clear();
        outputs.clear();
        steps.clear();
        steps.resize(self.terms.len(), None);

        let mut wirer = Wirer { graph, group: self, wiring };
        for output in self.outputs.iter().rev() {
            let store = match *output {
                Output::Whole(_, term) => Store { value: wirer.step(term), position: None },
                Output::Special(node, ref terms) => {
                    let &Work { op, output, dtype, ref effect, .. } = wirer.work(node);
                    let mut arguments = small(terms.len(), |k| wirer.step(terms[k]));
                    if let Effect::Reduce { .. } = effect {
                        let fold = Fold { op, output, dtype, arguments };
                        wirer.wiring.job.expression.folds.push(fold);
                        wirer.wiring.outputs.push(node);
                        continue;
                    }
                    let position = arguments.get(op.inputs.len()).copied();
                    arguments.truncate(op.inputs.len());
                    let value = wirer.push(Step::Apply { op, output, dtype, arguments });
                    Store { value, position }
                }
            };
            let Wiring { job: Job { expression, .. }, outputs, .. } = &mut *wirer.wiring;
            outputs.insert(expression.stores.len(), output.node());
            expression.stores.push(store);
        }

        let Wiring { job, outputs, .. } = wiring;
        for &node in &outputs[..job.expression.stores.len()] {
            let work = graph[node].work().expect("outputs are pending");
            match &work.effect {
                Effect::Update { region, .. } | Effect::Begin { region } => {
                    job.accesses.push(region.clone())
                }
                Effect::Scatter { .. } => {
                    job.scalars.push((graph[node].bytes / work.dtype.size()) as u64)
                }
                _ => job.accesses.push(self.accesses[usize::from(DENSE)].clone()),
            }
        }
        job.accesses.extend(self.reduced.map(|axes| Access::dense(&axes.collapse(&self.shape))));
    }
}

struct Wirer<'a> {
    graph: &'a Graph,
    group: &'a Group,
    wiring: &'a mut Wiring,
}

impl<'a> Wirer<'a> {
    fn work(&self, node: NodeId) -> &'a Work {
        self.graph[node].work().expect("computed nodes are pending")
    }

    fn push(&mut self, step: Step) -> StepId {
        let steps = &mut self.wiring.job.expression.steps;
        steps.push(step);
        steps.len() as StepId - 1
    }

    /// The recursion is no deeper than a group's operations.
    fn step(&mut self, term: TermId) -> StepId {
        if let Some(step) = self.wiring.steps[usize::from(term)] {
            return step;
        }
        let group = self.group;
        let job = &mut self.wiring.job;
        let step = match group.terms[usize::from(term)] {
            Term::Scalar(scalar) => {
                job.scalars.extend(scalar.words());
                Step::Scalar(scalar.dtype())
            }
            Term::Position(access) => {
                job.accesses.push(group.accesses[usize::from(access)].clone());
                Step::Position
            }
            Term::Load { node, dtype, access } => {
                job.accesses.push(group.accesses[usize::from(access)].clone());
                self.wiring.inputs.push((node, dtype, Some(access)));
                Step::Load(dtype)
            }
            Term::Part(op, whole) => {
                let arguments = smallvec::smallvec![self.step(whole)];
                Step::Apply { op, output: 0, dtype: op.outputs[0], arguments }
            }
            Term::Computed { node, ref arguments } => {
                let arguments = small(arguments.len(), |k| self.step(arguments[k]));
                let &Work { op, output, dtype, ref effect, .. } = self.work(node);
                match *effect {
                    Effect::Gather { table } => {
                        self.wiring
                            .job
                            .scalars
                            .push((self.graph[table].bytes / dtype.size()) as u64);
                        self.wiring.inputs.push((table, dtype, None));
                        Step::Gather { dtype, position: arguments[0] }
                    }
                    _ => Step::Apply { op, output, dtype, arguments },
                }
            }
        };
        let id = self.push(step);
        self.wiring.steps[usize::from(term)] = Some(id);
        id
    }
}
