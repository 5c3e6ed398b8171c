//! In-order command queues and their events.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{null, null_mut};
use std::time::Duration;

use cl3::command_queue::CL_QUEUE_PROFILING_ENABLE;
use cl3::event as query;
use parking_lot::Mutex;

use super::forecast::Forecast;
use super::{
    Buffer, Context, DeviceKind, Result, Status, call, check, courier, create, failed, handle,
};

handle!(pub(super) RawQueue, clReleaseCommandQueue);
handle!(
    /// The state of one command.
    pub Event,
    clReleaseEvent
);

/// Runs commands in the order they were given.
#[derive(Debug)]
pub struct Queue {
    pub(super) raw: RawQueue,
    /// A launch of this many work-groups fills the device.
    pub(super) full: usize,
    pub(crate) forecast: Forecast,
    /// Whether the driver keeps memory for each thread that has enqueued a transfer.
    remembers_threads: bool,
    /// The launches that may take long. Only its own event tells whether a command failed, as one
    /// does that a watchdog stops, and the others are too many to have one each.
    watched: Mutex<VecDeque<Event>>,
    /// What went wrong in a launch that the driver counts as a success.
    pub(super) failure: Mutex<Option<Status>>,
}

/// An upload that is under way. Dropping it waits until the driver has finished with the bytes.
pub struct Upload<'a>(Event, PhantomData<&'a [u8]>);

impl Upload<'_> {
    pub fn finish(self) -> Result<()> {
        self.0.wait()
    }
}

impl Drop for Upload<'_> {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

impl Queue {
    pub fn new(context: &Context) -> Result<Self> {
        let (owner, device) = (context.raw.0, context.device.0);
        let raw = create!(clCreateCommandQueue(owner, device, CL_QUEUE_PROFILING_ENABLE))?;
        Ok(Self::over(RawQueue::own(raw), context))
    }

    pub(super) fn over(raw: RawQueue, context: &Context) -> Self {
        let units = context.device.number(cl3::device::CL_DEVICE_MAX_COMPUTE_UNITS) as usize;
        let forecast = Forecast::new(context.device.is_discrete());
        let (watched, failure) = Default::default();
        let remembers_threads = context.device.kind() == DeviceKind::Cpu
            && context.device.text(cl3::device::CL_DEVICE_EXTENSIONS).contains("cl_intel_");
        Self { raw, full: 8 * units, forecast, remembers_threads, watched, failure }
    }

    fn needs_courier(&self) -> bool {
        self.remembers_threads && courier::is_needed()
    }

    /// Enqueues a transfer. `enqueue` gets the queue, the buffer, `host` and a place for the event.
    fn transfer(
        &self,
        buffer: &Buffer,
        host: *const u8,
        enqueue: impl FnOnce([*mut c_void; 3], *mut *mut c_void) -> Result<()> + Send + 'static,
    ) -> Result<Event> {
        let addresses = [self.raw.0, buffer.0, host as _].map(<*mut _>::expose_provenance);
        let run = move || {
            let pointers = addresses.map(std::ptr::with_exposed_provenance_mut);
            Event::from_call(|event| enqueue(pointers, event))
        };
        if self.needs_courier() { courier::run(run) } else { run() }
    }

    pub(super) fn watch(&self, launch: &Event) -> Result<()> {
        let launch = launch.share()?;
        self.watched.lock().push_back(launch);
        Ok(())
    }

    /// Forgets the watched launches that have ended, and fails if any of them did.
    pub fn check_watched(&self) -> Result<()> {
        let mut watched = self.watched.lock();
        let mut outcome = self.failure.lock().take().map_or(Ok(()), Err);
        while let Some(state) = watched.front().map(Event::is_complete).filter(|s| *s != Ok(false))
        {
            outcome = outcome.and(state.map(drop));
            watched.pop_front();
        }
        outcome
    }

    /// Makes a GPU's driver find the memory for a new buffer. Left alone, it would do so at the
    /// first use, and report a lack of memory as a failure of that.
    pub fn make_resident(&self, buffer: &Buffer) -> Result<()> {
        let undefined = cl3::memory::CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        let (queue, buffer) = (self.raw.0, &raw const buffer.0);
        call!(clEnqueueMigrateMemObjects(queue, 1, buffer, undefined, 0, null(), null_mut()))
    }

    /// Sets the first `size` bytes of the buffer.
    pub fn fill(&self, target: &Buffer, size: usize, byte: u8) -> Result<()> {
        let filled = self.transfer(target, &raw const byte, move |[queue, target, byte], event| {
            call!(clEnqueueFillBuffer(queue, target, byte, 1, 0, size, 0, null(), event))
        });
        filled.map(drop)
    }

    /// Waits for earlier commands, then fills `bytes` from the buffer.
    pub fn read(&self, source: &Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let (size, host) = (bytes.len(), bytes.as_mut_ptr());
        let enqueue = move |[queue, source, host]: [_; 3], waits, event| {
            call!(clEnqueueReadBuffer(queue, source, waits, offset, size, host, 0, null(), event))
        };
        if self.needs_courier() {
            return self.transfer(source, host, move |all, event| enqueue(all, 0, event))?.wait();
        }
        enqueue([self.raw.0, source.0, host.cast()], 1, null_mut())
    }

    /// Starts copying `bytes` into the buffer.
    pub(crate) fn start_upload<'a>(
        &self,
        target: &Buffer,
        offset: usize,
        bytes: &'a [u8],
    ) -> Result<Upload<'a>> {
        Ok(Upload(self.enqueue_write(target, offset, bytes)?, PhantomData))
    }

    /// The caller keeps `bytes` until the event has completed.
    fn enqueue_write(&self, target: &Buffer, offset: usize, bytes: &[u8]) -> Result<Event> {
        let size = bytes.len();
        self.transfer(target, bytes.as_ptr(), move |[queue, target, host], event| {
            call!(clEnqueueWriteBuffer(queue, target, 0, offset, size, host, 0, null(), event))
        })
    }

    /// Copies `bytes` into the buffer without waiting for earlier commands.
    pub fn write_later(&self, target: &Buffer, offset: usize, bytes: Vec<u8>) -> Result<()> {
        unsafe extern "C" fn free(_: *mut c_void, _: i32, bytes: *mut c_void) {
            // SAFETY: the driver calls this once, with the box that was leaked below.
            drop(unsafe { Box::from_raw(bytes.cast::<Vec<u8>>()) });
        }

        let done = self.enqueue_write(target, offset, &bytes)?;
        let bytes = Box::into_raw(Box::new(bytes)).cast();
        call!(clSetEventCallback(done.0, query::CL_COMPLETE, Some(free), bytes))
    }

    /// An event that completes after every command given so far.
    pub fn marker(&self) -> Result<Event> {
        let marker = Event::from_call(|event| {
            call!(clEnqueueMarkerWithWaitList(self.raw.0, 0, null(), event))
        })?;
        // Another queue may wait for an event only after its own queue was flushed.
        self.flush()?;
        Ok(marker)
    }

    /// Holds later commands back until `event` completes. The host does not wait.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        self.forecast.expect_anything();
        call!(clEnqueueBarrierWithWaitList(self.raw.0, 1, &raw const event.0, null_mut()))
    }

    /// Sends the commands given so far to the device.
    pub fn flush(&self) -> Result<()> {
        call!(clFlush(self.raw.0))
    }

    /// Waits for every command given so far.
    pub fn finish(&self) -> Result<()> {
        call!(clFinish(self.raw.0))
    }
}

impl Event {
    pub(super) fn from_call(enqueue: impl FnOnce(*mut *mut c_void) -> Result<()>) -> Result<Self> {
        let mut event = null_mut();
        enqueue(&raw mut event)?;
        Ok(Self::own(event))
    }

    /// Another handle of the same event.
    pub fn share(&self) -> Result<Self> {
        call!(clRetainEvent(self.0)).map(|()| Self::own(self.0))
    }

    pub fn wait(&self) -> Result<()> {
        call!(clWaitForEvents(1, &raw const self.0))
    }

    pub fn is_complete(&self) -> Result<bool> {
        super::check_not_forked()?;
        let state = query::get_event_info(self.0, query::CL_EVENT_COMMAND_EXECUTION_STATUS);
        let state = state.map_err(failed("clGetEventInfo"))?.to_int();
        check("a queued command", state.min(0))?;
        Ok(state == query::CL_COMPLETE)
    }

    /// When a completed command was enqueued, on the device's clock.
    pub fn enqueued(&self) -> Result<Duration> {
        self.time(query::CL_PROFILING_COMMAND_QUEUED)
    }

    /// When a completed command started, on the device's clock.
    pub fn started(&self) -> Result<Duration> {
        self.time(query::CL_PROFILING_COMMAND_START)
    }

    /// When a completed command ended, on the device's clock.
    pub fn ended(&self) -> Result<Duration> {
        self.time(query::CL_PROFILING_COMMAND_END)
    }

    fn time(&self, which: u32) -> Result<Duration> {
        super::check_not_forked()?;
        let time = query::get_event_profiling_info(self.0, which);
        Ok(Duration::from_nanos(time.map_err(failed("clGetEventProfilingInfo"))?.to_ulong()))
    }
}
