//! In-order command queues and their events.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::time::Duration;

use cl3::command_queue::CL_QUEUE_PROFILING_ENABLE;
use cl3::event as query;

use super::{Buffer, Context, Result, call, check, create, failed, handle};

handle!(
    /// Runs commands in the order they were given.
    pub Queue,
    clReleaseCommandQueue
);
handle!(
    /// The state of one command.
    pub Event,
    clReleaseEvent
);

impl Queue {
    pub fn new(context: &Context) -> Result<Self> {
        let (context, device) = (context.raw.0, context.device.0);
        create!(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE)).map(Self)
    }

    /// Waits for earlier commands, then fills `bytes` from the buffer.
    pub fn read(&self, source: &Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let (size, host) = (bytes.len(), bytes.as_mut_ptr().cast());
        call!(clEnqueueReadBuffer(self.0, source.0, 1, offset, size, host, 0, null(), null_mut()))
    }

    /// Copies `bytes` into the buffer, and returns when the driver has finished with them.
    pub fn write(&self, target: &Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
        let (size, host) = (bytes.len(), bytes.as_ptr().cast());
        call!(clEnqueueWriteBuffer(self.0, target.0, 1, offset, size, host, 0, null(), null_mut()))
    }

    /// Copies `bytes` into the buffer without waiting for earlier commands.
    pub fn write_later(&self, target: &Buffer, offset: usize, bytes: Vec<u8>) -> Result<()> {
        unsafe extern "C" fn free(_: *mut c_void, _: i32, bytes: *mut c_void) {
            // SAFETY: the driver calls this once, with the box that was leaked below.
            drop(unsafe { Box::from_raw(bytes.cast::<Vec<u8>>()) });
        }

        let (size, host) = (bytes.len(), bytes.as_ptr().cast());
        let done = Event::from_call(|event| {
            call!(clEnqueueWriteBuffer(self.0, target.0, 0, offset, size, host, 0, null(), event))
        })?;
        let bytes = Box::into_raw(Box::new(bytes)).cast();
        call!(clSetEventCallback(done.0, query::CL_COMPLETE, Some(free), bytes))
    }

    /// An event that completes after every command given so far.
    pub fn marker(&self) -> Result<Event> {
        let marker =
            Event::from_call(|event| call!(clEnqueueMarkerWithWaitList(self.0, 0, null(), event)))?;
        // Another queue may wait for an event only after its own queue was flushed.
        self.flush()?;
        Ok(marker)
    }

    /// Holds later commands back until `event` completes. The host does not wait.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        call!(clEnqueueBarrierWithWaitList(self.0, 1, &raw const event.0, null_mut()))
    }

    /// Sends the commands given so far to the device.
    pub fn flush(&self) -> Result<()> {
        call!(clFlush(self.0))
    }

    /// Waits for every command given so far.
    pub fn finish(&self) -> Result<()> {
        call!(clFinish(self.0))
    }
}

impl Event {
    pub(super) fn from_call(enqueue: impl FnOnce(*mut *mut c_void) -> Result<()>) -> Result<Self> {
        let mut event = null_mut();
        enqueue(&raw mut event)?;
        Ok(Self(event))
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

    /// When a completed command started, on the device's clock.
    pub fn started(&self) -> Result<Duration> {
        self.time(query::CL_PROFILING_COMMAND_START)
    }

    /// When a completed command ended, on the device's clock.
    pub fn ended(&self) -> Result<Duration> {
        self.time(query::CL_PROFILING_COMMAND_END)
    }

    fn time(&self, which: u32) -> Result<Duration> {
        let time = query::get_event_profiling_info(self.0, which);
        Ok(Duration::from_nanos(time.map_err(failed("clGetEventProfilingInfo"))?.to_ulong()))
    }
}
