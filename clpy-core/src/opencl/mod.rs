//! The OpenCL host API as owned objects with checked statuses.
//!
//! This is the only module of the crate that contains `unsafe`.

#![allow(unsafe_code)]

mod buffer;
mod canary;
pub(crate) mod clblast;
mod courier;
mod forecast;
mod foreign;
mod imitation;
mod loader;
mod platform;
mod program;
mod queue;
#[cfg(target_os = "linux")]
mod relocation;

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use cl3::error_codes as codes;

pub use buffer::{Buffer, PinnedBuffer};
pub use canary::Canary;
pub use imitation::Imitation;
pub use loader::platforms;
#[cfg(unix)]
pub(crate) use loader::user_id;
pub use platform::{Context, DeviceId, DeviceKind, Platform};
pub use program::{
    AddressSpace, Argument, BuildError, Kernel, KernelLimits, ParameterInfo, Program, WorkSize,
};
pub use queue::{Event, Queue};

/// A failed OpenCL call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub call: &'static str,
    pub code: i32,
}

pub type Result<T, E = Status> = std::result::Result<T, E>;

/// Our own codes, outside the range that OpenCL uses.
const FORKED: i32 = -100_000;
const LOOPS_CUT_SHORT: i32 = -100_001;

impl Status {
    /// Whether a launch might succeed with smaller work-groups.
    pub fn refuses_group_size(self) -> bool {
        let causes = [
            codes::CL_INVALID_WORK_GROUP_SIZE,
            codes::CL_INVALID_WORK_ITEM_SIZE,
            codes::CL_OUT_OF_RESOURCES,
        ];
        self.call == "clEnqueueNDRangeKernel" && causes.contains(&self.code)
    }

    /// Whether freeing memory could make the call succeed.
    pub fn is_out_of_memory(self) -> bool {
        matches!(self.code, codes::CL_MEM_OBJECT_ALLOCATION_FAILURE | codes::CL_OUT_OF_HOST_MEMORY)
            || (matches!(self.call, "clCreateBuffer" | "clEnqueueMigrateMemObjects")
                && self.code == codes::CL_OUT_OF_RESOURCES)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code {
            FORKED => f.write_str(
                "OpenCL cannot be used in a process that was forked after its parent used it; \
                 start child processes with the 'spawn' or 'forkserver' method",
            ),
            LOOPS_CUT_SHORT => f.write_str(
                "this device stops a work-item's loops after 65,535 turns, and a kernel needed \
                 more; use smaller arrays, or choose another device with CLPY_DEVICE",
            ),
            code => write!(f, "{} failed with {} ({code})", self.call, codes::error_text(code)),
        }
    }
}

impl std::error::Error for Status {}

static IN_FORKED_CHILD: AtomicBool = AtomicBool::new(false);

/// Fails in a child forked after the drivers were loaded: their threads are gone, so any
/// call would hang.
pub fn check_not_forked() -> Result<()> {
    match IN_FORKED_CHILD.load(Ordering::Relaxed) {
        false => Ok(()),
        true => Err(Status { call: "fork", code: FORKED }),
    }
}

static LIVE_OBJECTS: AtomicUsize = AtomicUsize::new(0);

/// How many contexts, queues, buffers, programs, kernels and events this process holds.
pub fn live_objects() -> usize {
    LIVE_OBJECTS.load(Ordering::Relaxed)
}

fn api() -> Result<&'static cl3::OpenClRuntime> {
    check_not_forked()?;
    let code = codes::DLOPEN_RUNTIME_LOAD_FAILED;
    cl3::load_library().as_ref().map_err(|_| Status { call: "loading OpenCL", code })
}

fn check(call: &'static str, code: i32) -> Result<()> {
    if code == codes::CL_SUCCESS { Ok(()) } else { Err(Status { call, code }) }
}

fn failed(call: &'static str) -> impl Fn(i32) -> Status {
    move |code| Status { call, code }
}

/// Calls a function that returns a status.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::opencl::api().and_then(|api| {
            let code = api.$name($($argument),*);
            let missing = cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
            $crate::opencl::check(stringify!($name), code.unwrap_or(missing))
        })
    };
}

/// Calls a function that returns an object, and its status through a last argument.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::opencl::api().and_then(|api| {
            let mut code = cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
            let object = api.$name($($argument,)* &raw mut code);
            $crate::opencl::check(stringify!($name), code)?;
            Ok(object.unwrap_or(std::ptr::null_mut()))
        })
    };
}

/// Declares a handle that may cross threads, and that is released on drop.
macro_rules! handle {
    ($(#[$doc:meta])* $visibility:vis $name:ident $(, $release:ident)?) => {
        $(#[$doc])*
        #[derive(Debug)]
        $visibility struct $name(pub(super) *mut std::ffi::c_void);

        // SAFETY: every OpenCL call is thread-safe except clSetKernelArg, which `Kernel` locks.
        unsafe impl Send for $name {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $name {}

        $(impl $name {
            /// Takes over one reference to the object.
            pub(super) fn own(raw: *mut std::ffi::c_void) -> Self {
                $crate::opencl::LIVE_OBJECTS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                Self(raw)
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                $crate::opencl::LIVE_OBJECTS.fetch_sub(1, std::sync::atomic::Ordering::Relaxed);
                // Nothing can be done about a failed release.
                let _ = $crate::opencl::call!($release(self.0));
            }
        })?
    };
}

/// The `cl_device_id`, `cl_context` and `cl_command_queue`, for code that calls OpenCL itself.
pub fn raw_handles(context: &Context, queue: &Queue) -> [usize; 3] {
    [context.device.0, context.raw.0, queue.raw.0].map(<*mut _>::expose_provenance)
}

use {call, create, handle};
