//! Launching one kernel of a module, on CUDA's grid of blocks.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use ultima_interface::reflect::{Hidden, Signature};

use super::arguments::{Passed, Slot};
use super::{Module, Value, views};
use crate::error::bail;
use crate::opencl::{Argument, Kernel, KernelLimits, WorkSize};
use crate::{Array, DType, Error, Number, Parameter, Result};

/// CUDA's limits.
const MAX_THREADS: usize = 1024;
const MAX_GRID: [usize; 3] = [(1 << 31) - 1, 65535, 65535];

pub struct Function {
    module: Arc<Module>,
    kernel: Kernel,
    slots: Vec<Slot>,
    /// `None` for OpenCL C.
    signature: Option<Signature>,
    /// For blocks that `kernel` cannot take.
    by_block: Mutex<FxHashMap<[usize; 3], Specialised>>,
}

/// A kernel for one block size, and the size of its groups.
type Specialised = Arc<(Kernel, [usize; 3])>;

impl Function {
    pub(super) fn from_cuda(
        module: Arc<Module>,
        mut kernel: Kernel,
        signature: &Signature,
    ) -> Result<Self> {
        kernel.is_users = true;
        if signature.follows_pointers && !module.device.has_real_addresses()? {
            let name = &signature.cuda_name;
            bail!(
                Unsupported,
                "{name} follows pointers that it finds in memory, but this device's buffers have no fixed addresses"
            );
        }
        let slots = signature.parameters.iter().map(Slot::from_cuda).collect();
        Ok(Self {
            module,
            kernel,
            slots,
            signature: Some(signature.clone()),
            by_block: Mutex::default(),
        })
    }

    pub(super) fn from_opencl(module: Arc<Module>, mut kernel: Kernel) -> Result<Self> {
        kernel.is_users = true;
        let parameters = kernel.parameters()?;
        // A driver would take the bytes that we pass for the address of such an object.
        let is_object =
            |name: &str| name == "sampler_t" || name.starts_with("image") && name.ends_with("_t");
        if let Some(object) = parameters.iter().find(|parameter| is_object(&parameter.type_name)) {
            let (name, kind) = (&object.name, &object.type_name);
            bail!(
                Unsupported,
                "'{name}' of {} is a {kind}, and ClPy has none to pass",
                kernel.name
            );
        }
        let slots = parameters.into_iter().map(Slot::from_opencl).collect();
        Ok(Self { module, kernel, slots, signature: None, by_block: Mutex::default() })
    }

    pub fn limits(&self) -> KernelLimits {
        self.kernel.limits
    }

    /// The bytes of shared memory that the source declares.
    pub fn static_shared_bytes(&self) -> usize {
        self.signature.as_ref().map_or(self.kernel.limits.local_memory, |s| s.shared_bytes as usize)
    }

    /// The largest block that [`Self::launch`] accepts.
    pub fn max_threads(&self) -> usize {
        let device = self.module.device.capabilities();
        let Some(signature) = &self.signature else {
            return self.kernel.limits.max_group_size.min(device.max_group_size);
        };
        let runs =
            if signature.can_split_blocks() { MAX_THREADS } else { device.max_required_group_size };
        runs.min(signature.max_threads.map_or(MAX_THREADS, |bound| bound as usize)).min(MAX_THREADS)
    }

    /// Enqueues the kernel on the current stream. If it can fail an `assert`, this waits for it.
    pub fn launch(
        &self,
        grid: [usize; 3],
        block: [usize; 3],
        shared_bytes: usize,
        values: &[Value],
    ) -> Result<()> {
        let (device, name) = (self.module.device, self.name());
        if values.len() != self.slots.len() {
            bail!(
                Type,
                "{name} takes {} arguments, but {} were given",
                self.slots.len(),
                values.len()
            );
        }
        let mut passed: SmallVec<[Passed; 8]> = SmallVec::new();
        for (slot, value) in self.slots.iter().zip(values) {
            passed.push(slot.accept(value, device)?);
        }
        let local =
            passed.iter().map(|each| if let Passed::Local(size) = each { *size } else { 0 });
        self.check_sizes(grid, block, local.fold(shared_bytes, usize::saturating_add))?;
        let mut guarded = vec![];
        for (slot, each) in self.slots.iter().zip(&passed).filter(|_| device.is_checked) {
            if let Passed::Memory { array, writes: true, .. } = each {
                array.place_guard()?;
                guarded.push((&slot.name, array.clone()));
            }
        }
        self.run(grid, block, shared_bytes, passed)?;
        for (parameter, array) in guarded {
            if !array.is_guard_intact()? {
                bail!(Kernel, "the kernel {name} wrote past the end of '{parameter}'");
            }
        }
        Ok(())
    }

    fn run(
        &self,
        grid: [usize; 3],
        block: [usize; 3],
        shared_bytes: usize,
        passed: SmallVec<[Passed; 8]>,
    ) -> Result<()> {
        let (device, name) = (self.module.device, self.name());
        let Some(signature) = &self.signature else {
            let size = WorkSize { groups: grid, group_size: block };
            return views::launch(device, &self.kernel, size, passed);
        };

        let status = signature
            .hidden
            .contains(&Hidden::Status)
            .then(|| Array::zeros(&[], DType::UInt32))
            .transpose()?;
        let reachable = if signature.follows_pointers { device.addressed_arrays() } else { vec![] };
        let mut parameters: SmallVec<[Parameter; 16]> = SmallVec::new();
        for each in &passed {
            parameters.push(each.parameter());
            match each {
                Passed::Memory { offset, .. } => {
                    parameters.push(Parameter::Value(Argument::Words(std::slice::from_ref(offset))))
                }
                Passed::Null => parameters.push(Parameter::Value(Argument::Words(&[0]))),
                _ => {}
            }
        }
        for hidden in &signature.hidden {
            parameters.extend(match *hidden {
                Hidden::DynamicShared => {
                    Some(Parameter::Value(Argument::Local(shared_bytes.max(16))))
                }
                Hidden::Global { index } => Some(Parameter::Write(&self.module.globals[index])),
                Hidden::Status => status.as_ref().map(Parameter::Write),
            });
        }
        parameters.extend(reachable.iter().map(Parameter::Reach));
        self.dispatch(signature, grid, block, &parameters)?;

        match status.as_ref().map(Array::item).transpose()?.map(|status| status.number()) {
            None | Some(Number::Int(0)) => Ok(()),
            Some(Number::Int(1)) => bail!(Kernel, "an assertion failed in the kernel {name}"),
            Some(_) => bail!(Kernel, "the kernel {name} stopped at a trap"),
        }
    }

    fn name(&self) -> &str {
        self.signature.as_ref().map_or(&self.kernel.name, |signature| &signature.cuda_name)
    }

    fn check_sizes(&self, grid: [usize; 3], block: [usize; 3], shared_bytes: usize) -> Result<()> {
        let name = self.name();
        if block.contains(&0) || grid.iter().zip(MAX_GRID).any(|(&side, most)| side > most) {
            bail!(
                Kernel,
                "{name} cannot be launched on a grid of {grid:?} with blocks of {block:?}"
            );
        }
        let (threads, most) =
            (block.into_iter().fold(1, usize::saturating_mul), self.max_threads());
        if threads > most {
            bail!(
                Kernel,
                "{name} was launched with blocks of {threads} threads, but can run at most {most} on this device"
            );
        }
        let needed = shared_bytes
            .saturating_add(self.kernel.limits.local_memory.max(self.static_shared_bytes()));
        let available = self.module.device.capabilities().local_memory;
        if needed > available {
            bail!(
                Kernel,
                "{name} needs {needed} bytes of shared memory, but this device has {available}"
            );
        }
        Ok(())
    }

    /// Runs the blocks as work-groups: as they are if the driver will, and otherwise through a
    /// kernel that is translated for this block size.
    fn dispatch(
        &self,
        signature: &Signature,
        grid: [usize; 3],
        block: [usize; 3],
        parameters: &[Parameter],
    ) -> Result<()> {
        let device = self.module.device;
        let threads: usize = block.iter().product();
        let mut special = self.by_block.lock().get(&block).cloned();
        if special.is_none() && threads <= device.capabilities().max_group_size {
            // Drivers understate a kernel's limit, so the launch itself is the test.
            match device.launch(
                &self.kernel,
                WorkSize { groups: grid, group_size: block },
                parameters,
            ) {
                Err(Error::Driver(status)) if status.refuses_group_size() => {}
                outcome => return outcome,
            }
        }
        if special.is_none() {
            let split = signature.can_split_blocks();
            let mut kernel = self.module.specialise(&signature.mangled_name, block, split)?;
            kernel.is_users = true;
            let limit = kernel.limits.max_group_size.min(device.capabilities().max_group_size);
            let group = if split { largest_part(block, limit) } else { block };
            special = Some(
                self.by_block.lock().entry(block).or_insert(Arc::new((kernel, group))).clone(),
            );
        }
        let (kernel, group_size) = &*special.expect("it was just made");
        let groups = std::array::from_fn(|axis| grid[axis] * block[axis] / group_size[axis]);
        match device.launch(kernel, WorkSize { groups, group_size: *group_size }, parameters) {
            Err(Error::Driver(status)) if status.refuses_group_size() => {
                let (name, most) = (self.name(), kernel.limits.max_group_size);
                bail!(
                    Kernel,
                    "{name} was launched with blocks of {threads} threads, but the driver runs at most {most} ({status})"
                )
            }
            outcome => outcome,
        }
    }
}

/// The largest group of at most `limit` work-items whose sides divide the block's.
fn largest_part(block: [usize; 3], mut limit: usize) -> [usize; 3] {
    block.map(|side| {
        let part = (1..=side.min(limit)).rev().find(|&part| side.is_multiple_of(part)).unwrap_or(1);
        limit /= part;
        part
    })
}
