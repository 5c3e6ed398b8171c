//! Device memory, and host memory that the device can reach at full speed.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use cl3::error_codes::CL_OUT_OF_HOST_MEMORY;
use cl3::memory as flags;
use memmap2::MmapMut;

use super::{Context, Event, Queue, Result, Status, call, create, handle};

handle!(
    /// A `cl_mem`. The driver keeps it until the commands that use it have run.
    pub Buffer,
    clReleaseMemObject
);

const HUGE_PAGE: usize = 2 << 20;

impl Buffer {
    pub fn new(context: &Context, size: usize) -> Result<Self> {
        Self::create(context, 0, size, null_mut())
    }

    /// A buffer that starts with a copy of `bytes`.
    pub fn with_contents(context: &Context, bytes: &[u8]) -> Result<Self> {
        let host = bytes.as_ptr().cast_mut().cast();
        Self::create(context, flags::CL_MEM_COPY_HOST_PTR, bytes.len(), host)
    }

    /// A buffer for a CPU device, in memory that we map ourselves. The drivers use small
    /// pages, and faulting those in takes longer than most kernels.
    ///
    /// It starts `skew` bytes into a page. Buffers that a kernel streams through together
    /// would otherwise compete for the same cache sets.
    pub fn in_huge_pages(context: &Context, size: usize, skew: usize) -> Result<Self> {
        unsafe extern "C" fn unmap(_: *mut c_void, pages: *mut c_void) {
            // SAFETY: the driver calls this once, with the box that was leaked below.
            drop(unsafe { Box::from_raw(pages.cast::<MmapMut>()) });
        }

        let no_memory = |_| Status { call: "mmap", code: CL_OUT_OF_HOST_MEMORY };
        let mut pages = MmapMut::map_anon(size + skew + HUGE_PAGE).map_err(no_memory)?;
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        let start = pages.as_ptr().align_offset(HUGE_PAGE) + skew;
        let host = pages[start..].as_mut_ptr().cast();
        let buffer = Self::create(context, flags::CL_MEM_USE_HOST_PTR, size, host)?;
        let pages = Box::into_raw(Box::new(pages)).cast();
        call!(clSetMemObjectDestructorCallback(buffer.0, Some(unmap), pages))?;
        Ok(buffer)
    }

    pub(super) fn create(
        context: &Context,
        flags: u64,
        size: usize,
        host: *mut c_void,
    ) -> Result<Self> {
        let flags = flags | flags::CL_MEM_READ_WRITE;
        create!(clCreateBuffer(context.raw.0, flags, size, host)).map(Self::own)
    }
}

/// Page-locked host memory through which large transfers to a discrete GPU pass.
#[derive(Debug)]
pub struct PinnedBuffer {
    buffer: Buffer,
    queue: Arc<Queue>,
    host: *mut u8,
    size: usize,
    /// The transfer that is using the memory.
    busy: Option<Event>,
}

// SAFETY: the mapping is not tied to a thread, and is reached only through `&mut self`.
unsafe impl Send for PinnedBuffer {}

impl PinnedBuffer {
    pub fn new(context: &Context, queue: Arc<Queue>, size: usize) -> Result<Self> {
        let buffer = Buffer::create(context, flags::CL_MEM_ALLOC_HOST_PTR, size, null_mut())?;
        let access = flags::CL_MAP_READ | flags::CL_MAP_WRITE;
        let host = create!(clEnqueueMapBuffer(
            queue.raw.0,
            buffer.0,
            1,
            access,
            0,
            size,
            0,
            null(),
            null_mut()
        ))?;
        Ok(Self { buffer, queue, host: host.cast(), size, busy: None })
    }

    pub fn is_on(&self, queue: &Arc<Queue>) -> bool {
        Arc::ptr_eq(&self.queue, queue)
    }

    /// The memory, once the last transfer has finished with it.
    pub fn bytes(&mut self) -> Result<&mut [u8]> {
        self.busy.take().map_or(Ok(()), |transfer| transfer.wait())?;
        // SAFETY: `host` maps `size` bytes until drop, and no transfer is using them.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.host, self.size) })
    }

    /// Starts copying the first `size` bytes to `target`.
    pub fn start_upload(&mut self, target: &Buffer, offset: usize, size: usize) -> Result<()> {
        let host = self.bytes()?[..size].as_ptr().cast();
        let queue = self.queue.raw.0;
        self.busy = Some(Event::from_call(|event| {
            call!(clEnqueueWriteBuffer(queue, target.0, 0, offset, size, host, 0, null(), event))
        })?);
        self.queue.flush()
    }

    /// Starts copying `size` bytes from `source`.
    pub fn start_download(&mut self, source: &Buffer, offset: usize, size: usize) -> Result<()> {
        let host = self.bytes()?[..size].as_mut_ptr().cast();
        let queue = self.queue.raw.0;
        self.busy = Some(Event::from_call(|event| {
            call!(clEnqueueReadBuffer(queue, source.0, 0, offset, size, host, 0, null(), event))
        })?);
        self.queue.flush()
    }
}

impl Drop for PinnedBuffer {
    fn drop(&mut self) {
        let (queue, buffer, host) = (self.queue.raw.0, self.buffer.0, self.host.cast());
        // The queue is in order, so this comes after any transfer that is still running.
        let _ = call!(clEnqueueUnmapMemObject(queue, buffer, host, 0, null(), null_mut()));
    }
}
