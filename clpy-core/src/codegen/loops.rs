//! Finds the tiny jobs that a program's loop repeats, and gives them one sequence between them.

use std::sync::Arc;

use super::Job;
use super::expression::Lowered;
use super::launch::{Chain, Stall, Turn};
use super::nest::Nest;
use super::sequence::{Sequence, Stage};
use super::slabs::Slabs;
use super::tiling::Tiles;
use crate::device::{Capabilities, Schedule};

/// Work is compiled once it has been interpreted this often, and for about as long as a compile
/// takes, counted in primitives on one element.
const HOT_RUNS: usize = 8;
const HOT_WORK: usize = 1 << 24;
/// What the interpreter spends on a launch, in elements, and on an element, in primitives.
const LAUNCH_OVERHEAD: usize = 1024;
const ELEMENT_OVERHEAD: usize = 16;

/// The kinds of tiny job that are remembered.
const MOST_KINDS: usize = 128;
/// A kind that is not among this many of the latest tiny jobs belongs to another loop.
const LOOP_LENGTH: u64 = 512;

/// How much the interpreter has spent on one kind of job.
#[derive(Clone, Copy, Default)]
pub struct Heat {
    runs: usize,
    work: usize,
}

impl Heat {
    pub fn add(&mut self, nest: &Nest, lowered: &Lowered) {
        let per_element = lowered.body.instructions.len() + ELEMENT_OVERHEAD;
        self.runs += 1;
        self.work = self.work.saturating_add((nest.size() + LAUNCH_OVERHEAD) * per_element);
    }

    pub fn is_warm(self) -> bool {
        self.runs >= HOT_RUNS / 2
    }

    pub fn is_hot(self) -> bool {
        self.runs >= HOT_RUNS && self.work >= HOT_WORK
    }
}

/// Whether one work-group runs it in about the time that a launch takes.
pub fn is_tiny(nest: &Nest, lowered: &Lowered, device: &Capabilities) -> bool {
    match device.schedule {
        Schedule::Cpu => nest.size() <= Tiles::least_elements(lowered),
        Schedule::Gpu => nest.size() <= 4096,
    }
}

struct Kind {
    stage: Stage,
    heat: Heat,
    last_seen: u64,
    /// With its position there.
    sequence: Option<(Arc<Sequence>, usize)>,
}

#[derive(Default)]
pub struct Loops {
    kinds: Vec<Kind>,
    clock: u64,
}

pub enum Visit {
    Runs(Turn),
    /// It will have a sequence if it keeps coming.
    Waits,
    Unsuited,
}

impl Loops {
    pub fn visit(
        &mut self,
        job: &Job,
        nest: &mut Nest,
        lowered: &Arc<Lowered>,
        device: &Capabilities,
    ) -> Result<Visit, Stall> {
        let form = nest.arrange_tiny(job, lowered, device);
        let stage = Stage { lowered: lowered.clone(), form, slab_axis: None };
        let known = self.kinds.iter().position(|kind| kind.stage == stage);
        let has_sequence = known.is_some_and(|known| self.kinds[known].sequence.is_some());
        if !has_sequence && !stage.suits(job, nest, device) {
            return Ok(Visit::Unsuited);
        }
        self.clock += 1;
        let position = known.unwrap_or_else(|| self.remember(stage));
        let kind = &mut self.kinds[position];
        kind.last_seen = self.clock;
        kind.heat.add(nest, lowered);
        if !has_sequence && kind.heat.is_hot() {
            self.gather(position);
        }
        let Some((sequence, number)) = &self.kinds[position].sequence else {
            return Ok(Visit::Waits);
        };
        if sequence.is_refused() {
            return Ok(Visit::Unsuited);
        }
        sequence.kernel(device)?;
        let chain = Chain { sequence: sequence.clone(), slabs: Slabs::WHOLE };
        let entry = sequence.entry(*number, (job, nest), (Slabs::WHOLE, 1), device);
        let turn = |full| Turn { chain, full, rest: None, touches: Default::default() };
        Ok(entry.map(turn).map_or(Visit::Unsuited, Visit::Runs))
    }

    fn remember(&mut self, stage: Stage) -> usize {
        if self.kinds.len() == MOST_KINDS {
            self.kinds.sort_by_key(|kind| std::cmp::Reverse(kind.last_seen));
            self.kinds.pop();
        }
        self.kinds.push(Kind { stage, heat: Heat::default(), last_seen: 0, sequence: None });
        self.kinds.len() - 1
    }

    /// Makes a sequence for a kind that is hot, and the others of its loop.
    fn gather(&mut self, hot: usize) {
        let least_runs = self.kinds[hot].heat.runs / 16;
        let mut others: Vec<_> = (self.kinds.iter())
            .filter(|kind| kind.last_seen + LOOP_LENGTH > self.clock && kind.heat.runs > least_runs)
            .collect();
        others.sort_by_key(|kind| (kind.sequence.is_some(), std::cmp::Reverse(kind.heat.runs)));
        let mut stages = vec![self.kinds[hot].stage.clone()];
        for kind in others {
            kind.stage.join(&mut stages);
        }
        let sequence = Sequence::new(stages);
        for kind in &mut self.kinds {
            if let Some(number) = sequence.stages().iter().position(|stage| *stage == kind.stage) {
                kind.sequence = Some((sequence.clone(), number));
            }
        }
    }
}
