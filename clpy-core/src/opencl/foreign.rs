//! Objects and memory that other code made, and our own handles for other code to use.

use std::ffi::c_void;
use std::ptr::{null, null_mut, with_exposed_provenance_mut};

use cl3::error_codes::{CL_INVALID_CONTEXT, CL_INVALID_VALUE};
use cl3::{context as context_query, memory as flags};

use super::platform::RawContext;
use super::queue::RawQueue;
use super::{Buffer, Context, DeviceId, Queue, Result, Status, call, failed};

/// CPU drivers use the host's memory in place only from a multiple of this.
const HOST_ALIGNMENT: usize = 128;

impl Buffer {
    /// # Safety
    /// `handle` must be a live `cl_mem`.
    pub unsafe fn retain(handle: usize) -> Result<Self> {
        let raw = with_exposed_provenance_mut(handle);
        call!(clRetainMemObject(raw)).map(|()| Self::own(raw))
    }

    /// A buffer over the host's memory, with the position of `address` in it.
    ///
    /// # Safety
    /// The `size` bytes from `address` must stay valid while commands use the buffer.
    pub unsafe fn over_host(
        context: &Context,
        address: usize,
        size: usize,
    ) -> Result<(Self, usize)> {
        let skipped = address % HOST_ALIGNMENT;
        let host = with_exposed_provenance_mut(address - skipped);
        Ok((Self::create(context, flags::CL_MEM_USE_HOST_PTR, skipped + size, host)?, skipped))
    }

    pub fn handle(&self) -> usize {
        self.0.expose_provenance()
    }

    pub fn size(&self) -> Result<usize> {
        Ok(self.info(flags::CL_MEM_SIZE)?.to_size())
    }

    /// Whether kernels in `context` may both read and write it.
    pub fn is_usable_in(&self, context: &Context) -> Result<bool> {
        let limits = flags::CL_MEM_READ_ONLY | flags::CL_MEM_WRITE_ONLY;
        Ok(self.info(flags::CL_MEM_CONTEXT)?.to_ptr() as usize == context.handle()
            && self.info(flags::CL_MEM_FLAGS)?.to_ulong() & limits == 0)
    }

    fn info(&self, property: u32) -> Result<cl3::info_type::InfoType> {
        flags::get_mem_object_info(self.0, property).map_err(failed("clGetMemObjectInfo"))
    }
}

impl Queue {
    /// # Safety
    /// `handle` must be a live `cl_command_queue`.
    pub unsafe fn retain(handle: usize, context: &Context) -> Result<Self> {
        use cl3::command_queue::{CL_QUEUE_CONTEXT, get_command_queue_info};

        let (raw, call) = (with_exposed_provenance_mut(handle), "clGetCommandQueueInfo");
        let owner = get_command_queue_info(raw, CL_QUEUE_CONTEXT).map_err(failed(call))?;
        if owner.to_ptr() as usize != context.handle() {
            return Err(Status { call, code: CL_INVALID_CONTEXT });
        }
        call!(clRetainCommandQueue(raw)).map(|()| Self::over(RawQueue::own(raw), context))
    }

    pub fn handle(&self) -> usize {
        self.raw.0.expose_provenance()
    }

    /// Copies `size` bytes between two buffers, each given with an offset.
    pub fn copy(&self, from: (&Buffer, usize), to: (&Buffer, usize), size: usize) -> Result<()> {
        let (source, target) = (from.0.0, to.0.0);
        call!(clEnqueueCopyBuffer(
            self.raw.0,
            source,
            target,
            from.1,
            to.1,
            size,
            0,
            null(),
            null_mut()
        ))
    }
}

impl Context {
    /// # Safety
    /// `handle` must be a live `cl_context`.
    pub unsafe fn retain(handle: usize) -> Result<Self> {
        let (raw, call) = (with_exposed_provenance_mut(handle), "clGetContextInfo");
        let devices = context_query::get_context_info(raw, context_query::CL_CONTEXT_DEVICES);
        let [device] = devices.map_err(failed(call))?.to_vec_intptr()[..] else {
            return Err(Status { call, code: CL_INVALID_VALUE });
        };
        call!(clRetainContext(raw))?;
        let (device, imitation) = (DeviceId(device as *mut c_void), Default::default());
        Ok(Self { raw: RawContext::own(raw), device, imitation })
    }

    pub fn handle(&self) -> usize {
        self.raw.0.expose_provenance()
    }

    pub fn is_of(&self, device: DeviceId) -> bool {
        self.device.0 == device.0
    }
}
