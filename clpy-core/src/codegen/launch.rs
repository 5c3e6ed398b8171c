//! What routing gives: a job that is ready to enqueue, or the reason why it is not.

use std::sync::{Arc, OnceLock};

use super::expression::Lowered;
use super::sequence::{Sequence, TapeEntry};
use super::slabs::{Slabs, Touches};
use super::{MAX_BUFFERS, Words};
use crate::device::Device;
use crate::opencl::{Argument, Buffer, Kernel, WorkSize};
use crate::{Error, Result};

/// A kernel that is built without the graph's lock.
pub(super) type Slot = Arc<Outcome>;

/// Empty until a build has given a kernel, or the driver has refused an optional one.
#[derive(Debug, Default)]
pub struct Outcome(OnceLock<Option<Kernel>>);

impl Outcome {
    pub fn get(&self) -> Option<&Kernel> {
        self.0.get()?.as_ref()
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.0.get(), Some(None))
    }
}

/// Why work cannot be launched yet.
pub enum Stall {
    /// A kernel is optional if its jobs have a plainer route.
    Unbuilt {
        source: String,
        name: String,
        slot: Slot,
        is_optional: bool,
    },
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
            Self::Unbuilt { source, name, slot, is_optional } => {
                let room = device.capabilities().local_memory;
                let kernel = match device.build(&source, "") {
                    Err(error) if is_optional && device.can_work_round(&error) => None,
                    program => Some(program?.kernel(&name)?),
                };
                let fits = |kernel: &Kernel| !is_optional || kernel.limits.local_memory <= room;
                slot.0.get_or_init(|| kernel.filter(fits));
                Ok(())
            }
        }
    }
}

pub enum Route {
    Alone(Launch),
    Shared(Turn),
    Fixed(Arc<Fixed>),
}

/// A launch of a kernel that is not generated, ready but for its buffers. Its parameters are
/// `words`, and then those.
#[derive(Debug)]
pub struct Fixed {
    pub kernel: Arc<Kernel>,
    pub size: WorkSize,
    pub words: Vec<u64>,
}

impl Fixed {
    pub fn arguments<'a>(
        &'a self,
        buffers: impl Iterator<Item = &'a Buffer>,
    ) -> impl Iterator<Item = Argument<'a>> {
        self.words.chunks(1).map(Argument::Words).chain(buffers.map(Argument::Buffer))
    }
}

/// A job that has a launch to itself.
pub struct Launch {
    pub(super) slot: Slot,
    pub(super) lowered: Arc<Lowered>,
    pub(super) bytecode: Option<Arc<Buffer>>,
    pub(super) words: Words,
    pub size: WorkSize,
    /// Above one, the folds write partial results, and `Job::second_pass` must follow.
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

/// A kernel for several jobs, and how they are divided.
#[derive(Clone, Debug)]
pub struct Chain {
    pub sequence: Arc<Sequence>,
    pub slabs: Slabs,
}

impl PartialEq for Chain {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sequence, &other.sequence) && self.slabs == other.slabs
    }
}

/// A job that may share a launch with its neighbours. Its sequence is built.
pub struct Turn {
    pub chain: Chain,
    pub full: TapeEntry,
    /// For a last slab that is shorter.
    pub rest: Option<Box<TapeEntry>>,
    /// Empty if there is only one slab.
    pub touches: Touches,
}
