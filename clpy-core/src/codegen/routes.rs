//! Decides how each job runs, and remembers the kernels made for it.
//!
//! The choice depends only on the jobs seen so far in this process, never on the clock or the
//! disk cache, so a run repeats exactly.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::expression::Lowered;
use super::nest::{Form, Nest};
use super::tiling::Tiles;
use super::{Expression, Job, MAX_BUFFERS, elementwise, interpreter, reduction};
use crate::device::{Capabilities, Device, Schedule};
use crate::opencl::{Argument, Buffer, Kernel, WorkSize};
use crate::{Error, Result};

/// An expression is compiled once it has been interpreted this often, and for about as long
/// as a compile takes, counted in primitives on one element.
const HOT_RUNS: usize = 8;
const HOT_WORK: usize = 1 << 24;
/// What the interpreter spends on a launch, in elements, and on an element, in primitives.
const LAUNCH_OVERHEAD: usize = 1024;
const ELEMENT_OVERHEAD: usize = 16;

/// A kernel that is built without the graph's lock.
type Slot = Arc<OnceLock<Kernel>>;

/// Why work cannot be launched yet.
pub enum Stall {
    Unbuilt { source: String, name: String, slot: Slot },
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stall {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Stall {
    /// Builds the kernel that is missing, or gives the error. The caller must hold no lock.
    pub fn resolve(self, device: &Device) -> Result<()> {
        match self {
            Self::Failed(error) => Err(error),
            Self::Unbuilt { source, name, slot } => {
                let kernel = device.build(&source, "")?.kernel(&name)?;
                slot.get_or_init(|| kernel);
                Ok(())
            }
        }
    }
}

/// A job that is ready to enqueue, given its buffers.
pub struct Launch {
    slot: Slot,
    lowered: Arc<Lowered>,
    bytecode: Option<Arc<Buffer>>,
    words: Vec<u64>,
    pub size: WorkSize,
    /// Above one, the folds write partial results, and [`Job::second_pass`] must follow.
    pub splits: usize,
    pub outputs: usize,
}

impl Launch {
    pub fn kernel(&self) -> &Kernel {
        self.slot.get().expect("a launch is made only for a kernel that is built")
    }

    pub fn name(&self) -> &str {
        &self.lowered.name
    }

    pub fn is_interpreted(&self) -> bool {
        self.bytecode.is_some()
    }

    pub fn arguments<'a>(
        &'a self,
        buffers: impl ExactSizeIterator<Item = &'a Buffer>,
    ) -> impl Iterator<Item = Argument<'a>> {
        let unused = if self.is_interpreted() { MAX_BUFFERS - buffers.len() } else { 0 };
        std::iter::once(Argument::Words(&self.words))
            .chain(self.bytecode.as_deref().map(Argument::Buffer))
            .chain(buffers.map(Argument::Buffer))
            .chain(std::iter::repeat_n(Argument::Null, unused))
    }
}

#[derive(Clone)]
struct Bytecode {
    buffer: Arc<Buffer>,
    edition: usize,
}

struct Entry {
    lowered: Arc<Lowered>,
    interpreted_runs: usize,
    interpreted_work: usize,
    /// Without and with partial results; the inner `None` if it cannot be interpreted.
    bytecode: [Option<Option<Bytecode>>; 2],
    kernels: FxHashMap<Form, Slot>,
}

/// The kernel cache in memory.
#[derive(Default)]
pub struct Routes {
    entries: FxHashMap<Expression, Entry>,
    interpreters: [Slot; interpreter::EDITIONS],
}

impl Routes {
    /// Prepares one launch. A job that follows a compiled one passes `compiled`, so that a
    /// program of large arrays never waits for the interpreter to build.
    pub fn prepare(&mut self, job: &Job, compiled: bool, device: &Device) -> Result<Launch, Stall> {
        let entry = match self.entries.get_mut(&job.expression) {
            Some(entry) => entry,
            None => self.entries.entry(job.expression.clone()).or_insert(Entry {
                lowered: Arc::new(job.expression.lower()),
                interpreted_runs: 0,
                interpreted_work: 0,
                bytecode: [None, None],
                kernels: FxHashMap::default(),
            }),
        };
        let mut nest = Nest::new(job, &entry.lowered);
        let is_hot = entry.interpreted_runs >= HOT_RUNS && entry.interpreted_work >= HOT_WORK;
        let is_small = nest.outputs() * nest.run() <= device.capabilities().interpret_up_to;
        if is_small
            && !is_hot
            && !compiled
            && interpreter::fits(job, &nest, device.capabilities())
            && let Some(launch) = entry.interpreted(job, &nest, &self.interpreters, device)?
        {
            return Ok(launch);
        }
        entry.compiled(job, &mut nest, device.capabilities())
    }
}

impl Entry {
    fn interpreted(
        &mut self,
        job: &Job,
        nest: &Nest,
        editions: &[Slot],
        device: &Device,
    ) -> Result<Option<Launch>, Stall> {
        let limits = device.capabilities();
        let bytecode = &mut self.bytecode[usize::from(interpreter::splits(nest) > 1)];
        if bytecode.is_none() {
            let upload = |(bytes, edition): (Vec<u8>, usize)| {
                Buffer::with_contents(device.context(), &bytes)
                    .map(|buffer| Bytecode { buffer: Arc::new(buffer), edition })
            };
            *bytecode = Some(
                interpreter::assemble(&self.lowered, interpreter::splits(nest) > 1)
                    .map(upload)
                    .transpose()?,
            );
        }
        let Some(Some(Bytecode { buffer: bytecode, edition })) = bytecode.clone() else {
            return Ok(None);
        };
        let Some(slot) = editions[edition..].iter().find(|slot| slot.get().is_some()) else {
            let (source, name) =
                (interpreter::source(edition, limits), interpreter::NAME.to_owned());
            return Err(Stall::Unbuilt { source, name, slot: editions[edition].clone() });
        };
        let geometry = interpreter::geometry(
            nest,
            &self.lowered,
            limits,
            group_size(limits, slot.get()).min(64),
        );

        let (outputs, lowered) = (nest.outputs(), self.lowered.clone());
        self.interpreted_runs += 1;
        self.interpreted_work += (outputs * nest.run() + LAUNCH_OVERHEAD)
            * (lowered.body.instructions.len() + ELEMENT_OVERHEAD);
        let mut words = geometry.settings;
        nest.write_words(job, &mut words);
        words.resize(interpreter::word_count(limits), 0);
        let (size, splits) = (geometry.size, geometry.splits);
        Ok(Some(Launch {
            slot: slot.clone(),
            lowered,
            bytecode: Some(bytecode),
            words,
            size,
            splits,
            outputs,
        }))
    }

    fn compiled(
        &mut self,
        job: &Job,
        nest: &mut Nest,
        device: &Capabilities,
    ) -> Result<Launch, Stall> {
        let lowered = self.lowered.clone();
        let mut form = nest.arrange(job, &lowered, device);
        let mut most = group_size(device, None);
        loop {
            let geometry = match (form.schedule, &lowered.folding) {
                (Schedule::Cpu, _) => Tiles::geometry(nest, &form, &lowered, device),
                (Schedule::Gpu, None) => elementwise::gpu_geometry(nest, &form, most),
                (Schedule::Gpu, Some(_)) => {
                    reduction::gpu_geometry(nest, &form, &lowered, device, most)
                }
            };
            form.partial = geometry.splits > 1;
            let slot = self.kernels.entry(form.clone()).or_default().clone();
            let Some(kernel) = slot.get() else {
                let source = match &lowered.folding {
                    None => elementwise::source(&lowered, &form, device),
                    Some(folding) => reduction::source(&lowered, folding, &form, device),
                };
                return Err(Stall::Unbuilt { source, name: lowered.name.clone(), slot });
            };
            // A kernel that needs many registers allows only smaller groups than its device.
            if geometry.size.group_size[0] > group_size(device, Some(kernel)) {
                most = group_size(device, Some(kernel));
                continue;
            }
            let mut words = geometry.settings;
            nest.write_words(job, &mut words);
            let (size, splits, outputs) = (geometry.size, geometry.splits, nest.outputs());
            return Ok(Launch { slot, lowered, bytecode: None, words, size, splits, outputs });
        }
    }
}

/// The largest power of two that the device, and the kernel if it is known, allow in a group.
fn group_size(device: &Capabilities, kernel: Option<&Kernel>) -> usize {
    let limit = kernel.map_or(usize::MAX, |kernel| kernel.limits.max_group_size);
    1 << limit.min(device.max_group_size).clamp(1, reduction::MAX_GROUP_SIZE).ilog2()
}
