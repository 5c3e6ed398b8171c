//! Decides how each job runs, and remembers the kernels made for it.
//!
//! The choice depends only on the jobs seen so far in this process, never on the clock or the
//! disk cache, so a run repeats exactly.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expression::Lowered;
use super::interpreter::{Bytecodes, Editions};
use super::launch::{Chain, Launch, Route, Slot, Stall, Turn};
use super::loops::{Heat, Loops};
use super::nest::{Form, Nest};
use super::sequence::{Sequence, Stage};
use super::slabs::{Slabs, Touches};
use super::{Expression, Job, interpreter, kernel, loops};
use crate::device::{Capabilities, Device};

/// A program that keeps making new expressions forgets the older half of this many.
const MOST_EXPRESSIONS: usize = 4096;
const MOST_SEQUENCES: usize = 256;

struct Entry {
    lowered: Arc<Lowered>,
    last_used: u64,
    heat: Heat,
    bytecodes: Bytecodes,
    kernels: FxHashMap<Form, Slot>,
}

/// The kernel cache in memory.
#[derive(Default)]
pub struct Routes {
    entries: FxHashMap<Expression, Entry>,
    /// Counts the jobs.
    clock: u64,
    editions: Editions,
    loops: Loops,
    /// Those that run in slabs, the latest last.
    sequences: Vec<Arc<Sequence>>,
}

/// What is known of a job beyond itself.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// It follows a compiled job, and a program of large arrays need never build the interpreter.
    pub is_compiled: bool,
    /// The plan expects it to share a launch.
    pub chain: Option<&'a Chain>,
}

/// A job as a candidate for running in slabs.
pub struct Link {
    pub stage: Stage,
    pub rows: usize,
    pub touches: Touches,
}

impl Routes {
    pub fn prepare(
        &mut self,
        job: &Job,
        context: Context,
        device: &Device,
    ) -> Result<Route, Stall> {
        let limits = device.capabilities();
        self.clock += 1;
        let entry = match self.entries.get_mut(&job.expression) {
            Some(entry) => entry,
            None => remember(&mut self.entries, &job.expression, self.clock, limits),
        };
        entry.last_used = self.clock;
        if let Some(chain) = context.chain
            && let Some(turn) = turn_in(chain, job, &entry.lowered, limits)?
        {
            return Ok(Route::Shared(turn));
        }
        let mut nest = Nest::new(job, &entry.lowered);
        if nest.size() <= limits.interpret_up_to && !context.is_compiled {
            let mut is_hot = entry.heat.is_hot();
            if entry.heat.is_warm() && loops::is_tiny(&nest, &entry.lowered, limits) {
                match self.loops.visit(job, &mut nest, &entry.lowered, limits)? {
                    loops::Visit::Runs(turn) => return Ok(Route::Shared(turn)),
                    loops::Visit::Waits => is_hot = false,
                    loops::Visit::Unsuited => {}
                }
                nest = Nest::new(job, &entry.lowered);
            }
            let Entry { lowered, bytecodes, .. } = entry;
            if !is_hot
                && let Some(launch) =
                    interpreter::launch(job, &nest, lowered, bytecodes, &self.editions, device)?
            {
                entry.heat.add(&nest, &entry.lowered);
                return Ok(Route::Alone(launch));
            }
        }
        entry.compiled(job, &mut nest, limits).map(Route::Alone)
    }

    /// `None` if the job cannot run in slabs.
    pub fn link(&mut self, job: &Job, device: &Capabilities) -> Option<Link> {
        let lowered = match self.entries.get(&job.expression) {
            Some(entry) => &entry.lowered,
            None => &remember(&mut self.entries, &job.expression, self.clock, device).lowered,
        };
        let (stage, mut nest) = slab_stage(job, lowered, device);
        let touches = nest.touches(job, lowered);
        let axis = nest.slab_axis();
        let rows = std::mem::replace(&mut nest.axes[axis].extent, 1);
        stage.suits(job, &nest, device).then_some(Link { stage, rows, touches })
    }

    /// A sequence that has these stages, and maybe more.
    pub fn sequence(&mut self, stages: Vec<Stage>) -> Arc<Sequence> {
        let serves = |known: &Arc<Sequence>| stages.iter().all(|s| known.stages().contains(s));
        let sequence = match self.sequences.iter().rposition(serves) {
            Some(position) => self.sequences.remove(position),
            None => Sequence::new(stages),
        };
        self.sequences.drain(..self.sequences.len().saturating_sub(MOST_SEQUENCES));
        self.sequences.push(sequence.clone());
        sequence
    }
}

fn remember<'a>(
    entries: &'a mut FxHashMap<Expression, Entry>,
    expression: &Expression,
    clock: u64,
    device: &Capabilities,
) -> &'a mut Entry {
    if entries.len() >= MOST_EXPRESSIONS {
        let mut times: Vec<_> = entries.values().map(|entry| entry.last_used).collect();
        let median = *times.select_nth_unstable(MOST_EXPRESSIONS / 2).1;
        entries.retain(|_, entry| entry.last_used > median);
    }
    entries.entry(expression.clone()).or_insert(Entry {
        lowered: Arc::new(expression.lower(device.fp64)),
        last_used: clock,
        heat: Heat::default(),
        bytecodes: Bytecodes::default(),
        kernels: FxHashMap::default(),
    })
}

fn slab_stage(job: &Job, lowered: &Arc<Lowered>, device: &Capabilities) -> (Stage, Nest) {
    let mut nest = Nest::new(job, lowered);
    let form = nest.arrange(job, lowered, device);
    (Stage { lowered: lowered.clone(), form, slab_axis: Some(nest.slab_axis()) }, nest)
}

/// `None` if the job turned out otherwise than the plan expected.
fn turn_in(
    chain: &Chain,
    job: &Job,
    lowered: &Arc<Lowered>,
    device: &Capabilities,
) -> Result<Option<Turn>, Stall> {
    let Chain { sequence, slabs: slabs @ Slabs { rows, height } } = chain;
    if sequence.is_refused() {
        return Ok(None);
    }
    let (stage, mut nest) = slab_stage(job, lowered, device);
    let kind = sequence.stages().iter().position(|known| *known == stage);
    let Some(kind) = kind.filter(|_| nest.axes[nest.slab_axis()].extent.is_multiple_of(*rows))
    else {
        return Ok(None);
    };
    sequence.kernel(device)?;
    let touches = nest.touches(job, lowered);
    let mut entry = |rows| sequence.entry(kind, (job, &mut nest), (*slabs, rows), device);
    let rest = match rows % height {
        0 => Some(None),
        rest => entry(rest).map(|entry| Some(Box::new(entry))),
    };
    let turn = |(full, rest)| Turn { chain: chain.clone(), full, rest, touches };
    Ok(entry(*height).zip(rest).map(turn))
}

impl Entry {
    fn compiled(
        &mut self,
        job: &Job,
        nest: &mut Nest,
        device: &Capabilities,
    ) -> Result<Launch, Stall> {
        let lowered = self.lowered.clone();
        let mut form = nest.arrange(job, &lowered, device);
        let mut most = kernel::group_size(device, None);
        loop {
            let geometry = kernel::geometry(nest, &form, &lowered, kernel::shares(device), most);
            form.partial = geometry.splits > 1;
            let slot = self.kernels.entry(form.clone()).or_default().clone();
            let Some(built) = slot.get() else {
                let source = kernel::source(&lowered, &form, device);
                return Err(Stall::Unbuilt {
                    source,
                    name: lowered.name.clone(),
                    slot,
                    is_optional: false,
                });
            };
            // A kernel that needs many registers allows only smaller groups than its device.
            if geometry.size.group_size[0] > kernel::group_size(device, Some(built)) {
                most = kernel::group_size(device, Some(built));
                continue;
            }
            let words = nest.words(geometry.settings, job);
            let (size, splits, outputs) = (geometry.size, geometry.splits, nest.outputs());
            return Ok(Launch { slot, lowered, bytecode: None, words, size, splits, outputs });
        }
    }
}
