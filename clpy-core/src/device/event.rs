//! Points in a stream, to wait for and to time.

use std::sync::Arc;
use std::time::Duration;

use super::{Device, Stream, Ticket};
use crate::error::bail;
use crate::{Result, opencl};

/// The point that a stream had reached when it was recorded.
#[derive(Debug)]
pub struct Event {
    last: Ticket,
    marker: opencl::Event,
}

impl Event {
    pub fn is_done(&self) -> Result<bool> {
        match self.marker.is_complete() {
            Ok(false) => Ok(false),
            ended => self.last.stream.settle(self.last.number, ended.map(drop)).map(|()| true),
        }
    }

    pub fn wait(&self) -> Result<()> {
        self.last.stream.wait_until(self.last.number, &self.marker)
    }

    /// When the point was reached, on the device's clock.
    pub fn time(&self) -> Result<Duration> {
        self.wait()?;
        Ok(self.marker.ended()?)
    }

    pub fn device_number(&self) -> usize {
        self.last.stream.device_number()
    }
}

impl Stream {
    /// Launches the work for this stream's reachable arrays, and returns the streams that it
    /// stands for. As in CUDA, a device's default stream stands for all of them.
    fn launch_all(self: &Arc<Self>) -> Result<Vec<Arc<Self>>> {
        let device = Device::get(self.device_number())?;
        if Arc::ptr_eq(self, &device.default_stream) {
            device.flush(None)?;
            Ok(device.streams())
        } else {
            device.flush(Some(self))?;
            Ok(vec![self.clone()])
        }
    }

    /// Computes this stream's reachable arrays, and waits for them.
    pub fn synchronize(self: &Arc<Self>) -> Result<()> {
        // An array that cannot be computed does not excuse the others.
        let launched = self.launch_all().map(drop);
        launched.clone().or_else(crate::Error::ignore)?;
        let device = Device::get(self.device_number())?;
        let is_default = Arc::ptr_eq(self, &device.default_stream);
        launched.and(if is_default { device.wait() } else { self.wait() })
    }

    /// Starts computing this stream's reachable arrays, and marks the point at which they are done.
    pub fn record(self: &Arc<Self>) -> Result<Event> {
        self.launch_all()?.iter().try_for_each(|other| self.follow(&other.last()))?;
        Ok(Event { last: self.last(), marker: self.queue.marker()? })
    }

    /// Starts computing this stream's reachable arrays, and tells whether they are done.
    pub fn is_done(self: &Arc<Self>) -> Result<bool> {
        self.launch_all()?.iter().try_fold(true, |all, stream| Ok(stream.is_idle()? && all))
    }

    /// Holds this stream's later work back until the event.
    pub fn wait_for(self: &Arc<Self>, event: &Event) -> Result<()> {
        if event.device_number() != self.device_number() {
            // Devices share no context, so only the host can wait for both.
            return event.wait();
        }
        self.queue.wait_for(&event.marker)?;
        self.issue();
        Ok(())
    }
}

/// The seconds from `start` to `end`, waiting for both. It is negative if `end` came first.
pub fn elapsed_seconds(start: &Event, end: &Event) -> Result<f64> {
    let (first, second) = (start.device_number(), end.device_number());
    if first != second {
        bail!(Value, "the events are on devices {first} and {second}, which share no clock");
    }
    let (start, end) = (start.time()?, end.time()?);
    Ok(end.saturating_sub(start).as_secs_f64() - start.saturating_sub(end).as_secs_f64())
}
