//! Programs, kernels and launches.

use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use cl3::error_codes::{CL_INVALID_BUILD_OPTIONS, CL_INVALID_KERNEL_NAME};
use cl3::{kernel as kernel_query, program as program_query};
use parking_lot::Mutex;

use super::forecast::{Experience, Extent};
use super::{
    Buffer, Canary, Context, DeviceId, Event, Imitation, Queue, Result, Status, call, create,
    failed, handle,
};

handle!(RawProgram, clReleaseProgram);
handle!(RawKernel, clReleaseKernel);

/// A program that the driver would not build.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{status}\n{log}")]
pub struct BuildError {
    pub status: Status,
    pub log: String,
}

impl From<Status> for BuildError {
    fn from(status: Status) -> Self {
        Self { status, log: String::new() }
    }
}

/// A program that is built for one device.
#[derive(Debug)]
pub struct Program {
    raw: RawProgram,
    device: DeviceId,
    imitation: Imitation,
    /// Whether its source computes with float64 in software.
    pub software_float64: bool,
    /// Set if one was planted in its source.
    pub canary: Option<Arc<Canary>>,
}

impl Program {
    pub fn from_source(context: &Context, source: &str, options: &str) -> Result<Self, BuildError> {
        // A length of zero would tell the driver to look for a terminating NUL.
        let source = if source.is_empty() { "\n" } else { source };
        let (text, length) = (source.as_ptr().cast(), source.len());
        let raw = create!(clCreateProgramWithSource(
            context.raw.0,
            1,
            &raw const text,
            &raw const length
        ))?;
        Self::built(RawProgram::own(raw), context, options)
    }

    /// Loads what [`Program::binary`] gave for the same device and driver.
    pub fn from_binary(
        context: &Context,
        binary: &[u8],
        options: &str,
    ) -> Result<Self, BuildError> {
        let (bytes, length) = (binary.as_ptr(), binary.len());
        let raw = create!(clCreateProgramWithBinary(
            context.raw.0,
            1,
            &raw const context.device.0,
            &raw const length,
            &raw const bytes,
            null_mut(),
        ))?;
        Self::built(RawProgram::own(raw), context, options)
    }

    fn built(raw: RawProgram, context: &Context, options: &str) -> Result<Self, BuildError> {
        let Context { device, imitation, .. } = *context;
        Self { raw, device, imitation, software_float64: false, canary: None }.build(options)
    }

    fn build(self, options: &str) -> Result<Self, BuildError> {
        let invalid = Status { call: "clBuildProgram", code: CL_INVALID_BUILD_OPTIONS };
        let options = CString::new(options).map_err(|_| invalid)?;
        let (program, device) = (self.raw.0, self.device.0);
        let built = call!(clBuildProgram(
            program,
            1,
            &raw const device,
            options.as_ptr(),
            None,
            null_mut()
        ));
        let Err(status) = built else { return Ok(self) };
        let log = program_query::CL_PROGRAM_BUILD_LOG;
        let log = program_query::get_program_build_info(program, device, log);
        Err(BuildError { status, log: log.map(String::from).unwrap_or_default() })
    }

    pub fn binary(&self) -> Result<Vec<u8>> {
        let info = program_query::get_program_info(self.raw.0, program_query::CL_PROGRAM_BINARIES);
        let mut binaries = info.map_err(failed("clGetProgramInfo"))?.to_vec_vec_uchar();
        Ok(binaries.pop().unwrap_or_default())
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let invalid = Status { call: "clCreateKernel", code: CL_INVALID_KERNEL_NAME };
        let c_name = CString::new(name).map_err(|_| invalid)?;
        let raw = RawKernel::own(create!(clCreateKernel(self.raw.0, c_name.as_ptr()))?);
        let query = |property| {
            kernel_query::get_kernel_work_group_info(raw.0, self.device.0, property)
                .map_err(failed("clGetKernelWorkGroupInfo"))
        };
        let mut imitation = self.imitation;
        if query(kernel_query::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?
            .to_vec_size()
            .iter()
            .any(|&n| n > 0)
        {
            imitation.group_size = imitation.required_group_size;
        }
        let max_group_size = query(kernel_query::CL_KERNEL_WORK_GROUP_SIZE)?.to_size();
        let limits = KernelLimits {
            max_group_size: max_group_size.min(imitation.group_size.unwrap_or(usize::MAX)),
            local_memory: query(kernel_query::CL_KERNEL_LOCAL_MEM_SIZE)?.to_ulong() as usize,
            private_memory: query(kernel_query::CL_KERNEL_PRIVATE_MEM_SIZE)?.to_ulong() as usize,
        };
        Ok(Kernel {
            name: name.to_owned(),
            limits,
            software_float64: self.software_float64,
            is_users: false,
            canary: self.canary.clone(),
            imitation,
            raw: Mutex::new((raw, Experience::default(), 0)),
        })
    }
}

/// What the driver says one kernel allows and needs.
#[derive(Clone, Copy, Debug)]
pub struct KernelLimits {
    pub max_group_size: usize,
    pub local_memory: usize,
    pub private_memory: usize,
}

/// The value of one kernel parameter.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    Buffer(&'a Buffer),
    /// A null buffer pointer.
    Null,
    /// A scalar or a struct, by value.
    Bytes(&'a [u8]),
    /// A struct of 64-bit words, by value.
    Words(&'a [u64]),
    /// This many bytes of local memory.
    Local(usize),
}

/// Where a kernel parameter's value lies.
#[derive(Clone, Copy, Debug)]
pub enum AddressSpace {
    /// Constant memory counts as global memory that is not writable.
    Global {
        writable: bool,
    },
    Local,
    Private,
}

#[derive(Clone, Debug)]
pub struct ParameterInfo {
    pub name: String,
    pub type_name: String,
    pub space: AddressSpace,
}

/// The work-items of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkSize {
    pub groups: [usize; 3],
    pub group_size: [usize; 3],
}

impl WorkSize {
    pub fn linear(groups: usize, group_size: usize) -> Self {
        Self { groups: [groups, 1, 1], group_size: [group_size, 1, 1] }
    }
}

#[derive(Debug)]
pub struct Kernel {
    pub name: String,
    pub limits: KernelLimits,
    /// As its program has it.
    pub software_float64: bool,
    /// Even a small launch of a user's kernel may take long, or fail.
    pub is_users: bool,
    canary: Option<Arc<Canary>>,
    imitation: Imitation,
    /// Arguments are state of the kernel object, so setting them and launching is one step.
    /// The bits are the first parameters that are null now.
    raw: Mutex<(RawKernel, Experience, u64)>,
}

impl Kernel {
    /// The program must have been built from source with `-cl-kernel-arg-info`.
    pub fn parameters(&self) -> Result<Vec<ParameterInfo>> {
        use kernel_query::*;
        let (kernel, ..) = &*self.raw.lock();
        let count =
            get_kernel_info(kernel.0, CL_KERNEL_NUM_ARGS).map_err(failed("clGetKernelInfo"))?;
        let describe = |index| {
            let ask = |what| {
                get_kernel_arg_info(kernel.0, index, what).map_err(failed("clGetKernelArgInfo"))
            };
            let is_const = ask(CL_KERNEL_ARG_TYPE_QUALIFIER)?.to_ulong()
                & u64::from(CL_KERNEL_ARG_TYPE_CONST)
                != 0;
            let space = match ask(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?.to_uint() {
                CL_KERNEL_ARG_ADDRESS_PRIVATE => AddressSpace::Private,
                CL_KERNEL_ARG_ADDRESS_LOCAL => AddressSpace::Local,
                space => AddressSpace::Global {
                    writable: space == CL_KERNEL_ARG_ADDRESS_GLOBAL && !is_const,
                },
            };
            Ok(ParameterInfo {
                name: ask(CL_KERNEL_ARG_NAME)?.into(),
                type_name: ask(CL_KERNEL_ARG_TYPE_NAME)?.into(),
                space,
            })
        };
        (0..count.to_uint()).map(describe).collect()
    }

    /// Enqueues the kernel. With `timed`, it returns the launch's event.
    pub fn launch<'a>(
        &self,
        queue: &Queue,
        size: WorkSize,
        arguments: impl IntoIterator<Item = Argument<'a>>,
        timed: bool,
    ) -> Result<Option<Event>> {
        let (kernel, experience, nulls) = &mut *self.raw.lock();
        let fills_device = size.groups.into_iter().fold(1, usize::saturating_mul) >= queue.full;
        let (is_watched, mut extent) = (fills_device || self.is_users, Extent::default());
        let (mut argument_bytes, mut local_memory) = (0, self.limits.local_memory);
        let flag = self.canary.as_ref().map(|canary| canary.0.lock());
        let (mut given, mut last) =
            (arguments.into_iter().fuse(), flag.as_deref().map(Argument::Buffer));
        let arguments = std::iter::from_fn(|| given.next().or_else(|| last.take()));
        for (index, argument) in (0..).zip(arguments) {
            let (size, value): (usize, *const c_void) = match argument {
                Argument::Buffer(buffer) => (size_of::<usize>(), (&raw const buffer.0).cast()),
                Argument::Null => (size_of::<usize>(), std::ptr::from_ref(&0_usize).cast()),
                Argument::Bytes(bytes) => (bytes.len(), bytes.as_ptr().cast()),
                Argument::Words(words) => (size_of_val(words), words.as_ptr().cast()),
                Argument::Local(size) => (size, null()),
            };
            // A sequence or the interpreter leaves most of its buffers unused, launch after launch.
            let bit = 1_u64.checked_shl(index).unwrap_or(0);
            let null = if matches!(argument, Argument::Null) { bit } else { 0 };
            if *nulls & null == 0 {
                *nulls &= !bit;
                call!(clSetKernelArg(kernel.0, index, size, value))?;
                *nulls |= null;
            }
            if is_watched {
                extent.add(argument, self.is_users);
            }
            if value.is_null() {
                local_memory += size;
            }
            argument_bytes += if value.is_null() { size_of::<usize>() } else { size };
        }
        let items = size.group_size.iter().product();
        self.imitation.check_launch(items, local_memory, argument_bytes)?;
        let local = size.group_size;
        let global: [usize; 3] = std::array::from_fn(|axis| size.groups[axis] * local[axis]);
        let rank = global.iter().rposition(|&extent| extent != 1).unwrap_or(0) as u32 + 1;
        let enqueue = |event| {
            let (global, local) = (global.as_ptr(), local.as_ptr());
            call!(clEnqueueNDRangeKernel(
                queue.raw.0,
                kernel.0,
                rank,
                null(),
                global,
                local,
                0,
                null(),
                event
            ))
        };
        if !(timed || is_watched || flag.is_some()) {
            return enqueue(null_mut()).map(|()| None);
        }
        let event = Event::from_call(enqueue)?;
        // The kernel will run, so from here on a failure is left for the next wait to report.
        if let Some(Err(status)) = flag.map(|flag| Canary::check(&flag, queue)) {
            *queue.failure.lock() = Some(status);
        }
        if is_watched {
            let _ = queue.watch(&event);
            queue.forecast.add(extent.buffer_bytes);
            if experience.is_surprised_by(&extent) {
                queue.forecast.expect_anything();
            }
        }
        if fills_device {
            // A GPU's driver may hold commands back, while the host goes on to other things.
            let _ = queue.flush();
        }
        Ok(timed.then_some(event))
    }
}
