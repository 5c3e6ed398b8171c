//! Counts what the devices do while a [`Profile`] is running, in every thread.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Result;
use crate::device::{Device, Stream};
use crate::host::Origin;
use crate::opencl::{Event, Kernel};

#[derive(Clone, Debug)]
pub struct Launch {
    pub name: String,
    /// Whether the interpreter ran it, in place of a kernel of its own.
    pub interpreted: bool,
    /// Whether it computes with float64 in software.
    pub software_float64: bool,
    /// What asked for its last result.
    pub origin: Origin,
    /// What asked for each of the operations that are fused in it.
    pub origins: Vec<Origin>,
    pub device: usize,
    pub stream: u64,
    pub start: Instant,
    /// On the device.
    pub time: Duration,
    /// Until it has been read, `start` is when the launch was enqueued.
    event: Option<Arc<Event>>,
}

impl Launch {
    /// Takes the times from the event if its command has ended.
    fn read_times(&mut self) -> Result<()> {
        if let Some(event) = &self.event
            && event.is_complete()?
        {
            let started = event.started()?;
            self.time = event.ended()?.saturating_sub(started);
            self.start += started.saturating_sub(event.enqueued()?);
            self.event = None;
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct Build {
    pub source: String,
    pub from_disk: bool,
    pub start: Instant,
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

/// No stream has this many commands under way, so the events of earlier ones can be let go.
const EVENTS_KEPT: usize = 1024;

thread_local! {
    static FUSED: RefCell<Vec<Origin>> = const { RefCell::new(Vec::new()) };
}

/// Names the operations that this thread's next launches compute.
pub(crate) fn attribute(origins: impl FnOnce() -> Vec<Origin>) {
    if is_running() {
        FUSED.set(origins());
    }
}

pub(crate) fn attributed() -> Vec<Origin> {
    if is_running() { FUSED.with_borrow(Vec::clone) } else { vec![] }
}

pub(crate) fn launched(
    name: &str,
    interpreted: bool,
    kernel: Option<&Kernel>,
    origin: Origin,
    stream: &Stream,
    event: Option<Event>,
) {
    if !is_running() {
        return;
    }
    let mut origins = FUSED.with_borrow(|fused| [fused, &[origin][..]].concat());
    origins.sort_unstable_by_key(|origin| origin.0);
    origins.dedup();
    let launch = Launch {
        name: name.to_owned(),
        interpreted,
        software_float64: kernel.is_some_and(|kernel| kernel.software_float64),
        origin,
        origins,
        device: stream.device_number(),
        stream: stream.id(),
        start: Instant::now(),
        time: Duration::ZERO,
        event: event.map(Arc::new),
    };
    record(|report| {
        report.launches.push(launch.clone());
        if let Some(earlier) = report.launches.iter_mut().nth_back(EVENTS_KEPT) {
            // A failure is reported when the profile stops.
            let _ = earlier.read_times();
        }
    });
}

pub(crate) fn built(source: &str, from_disk: bool, start: Instant) {
    let time = start.elapsed();
    record(|report| {
        report.builds.push(Build { source: source.to_owned(), from_disk, start, time })
    });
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

    pub fn started(&self) -> Instant {
        self.start
    }

    pub fn stop(self) -> Result<Report> {
        Device::opened().try_for_each(Device::synchronize)?;
        let mut report = std::mem::take(&mut *self.report.lock());
        report.wall_time = self.start.elapsed();
        for launch in &mut report.launches {
            launch.read_times()?;
            // Another thread may have launched it since the devices were synchronised.
            if let Some(event) = &launch.event {
                crate::host::blocking(|| event.wait())?;
                launch.read_times()?;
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
