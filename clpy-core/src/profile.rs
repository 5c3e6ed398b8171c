//! Counts what the devices do while a [`Profile`] is running, in every thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Result;
use crate::device::Device;
use crate::host::Origin;
use crate::opencl::Event;

#[derive(Clone, Debug)]
pub struct Launch {
    pub name: String,
    /// Whether the interpreter ran it, in place of a kernel of its own.
    pub interpreted: bool,
    pub origin: Origin,
    /// On the device.
    pub time: Duration,
    pub(crate) event: Option<Arc<Event>>,
}

#[derive(Clone, Debug)]
pub struct Build {
    pub source: String,
    pub from_disk: bool,
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Transfers {
    pub count: usize,
    pub bytes: usize,
}

impl Transfers {
    pub(crate) fn add(&mut self, bytes: usize) {
        self.count += 1;
        self.bytes += bytes;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub launches: Vec<Launch>,
    pub builds: Vec<Build>,
    pub uploads: Transfers,
    pub downloads: Transfers,
    /// The most memory that arrays held at once on any one device.
    pub peak_memory: usize,
    pub wall_time: Duration,
}

static RUNNING: Mutex<Vec<Arc<Mutex<Report>>>> = Mutex::new(Vec::new());
static ANY_RUNNING: AtomicBool = AtomicBool::new(false);

pub(crate) fn is_running() -> bool {
    ANY_RUNNING.load(Ordering::Relaxed)
}

/// Updates the report of each running profile.
pub(crate) fn record(update: impl Fn(&mut Report)) {
    if is_running() {
        RUNNING.lock().iter().for_each(|report| update(&mut report.lock()));
    }
}

/// Both ends synchronise, so a report holds exactly the work that was asked for in between.
pub struct Profile {
    report: Arc<Mutex<Report>>,
    start: Instant,
}

impl Profile {
    pub fn start() -> Result<Self> {
        let mut report = Report::default();
        for device in Device::opened() {
            device.synchronize()?;
            report.peak_memory = report.peak_memory.max(device.memory_usage(None)?.used_bytes);
        }
        let report = Arc::new(Mutex::new(report));
        let mut running = RUNNING.lock();
        running.push(report.clone());
        ANY_RUNNING.store(true, Ordering::Relaxed);
        Ok(Self { report, start: Instant::now() })
    }

    pub fn stop(self) -> Result<Report> {
        Device::opened().try_for_each(Device::synchronize)?;
        let mut report = std::mem::take(&mut *self.report.lock());
        report.wall_time = self.start.elapsed();
        for launch in &mut report.launches {
            if let Some(event) = launch.event.take() {
                // Another thread may have launched it since the devices were synchronised.
                if !event.is_complete()? {
                    crate::host::blocking(|| event.wait())?;
                }
                launch.time = event.ended()?.saturating_sub(event.started()?);
            }
        }
        Ok(report)
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        let mut running = RUNNING.lock();
        running.retain(|report| !Arc::ptr_eq(report, &self.report));
        ANY_RUNNING.store(!running.is_empty(), Ordering::Relaxed);
    }
}
