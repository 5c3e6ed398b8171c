//! Devices, their streams and their memory.

mod capabilities;
mod discovery;
mod event;
mod pool;
mod pool_id;
mod staging;
mod stream;

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, MutexGuard};

pub use capabilities::{Capabilities, Schedule};
pub use discovery::{DeviceInfo, all_devices, chosen_devices};
pub use event::{Event, elapsed_seconds};
pub use pool::PoolUsage;
pub(crate) use pool::{Block, Pools};
pub use pool_id::PoolId;
pub use stream::Stream;
pub(crate) use stream::Ticket;

use crate::cache::ProgramCache;
use crate::error::bail;
use crate::graph::{Addresses, Graph};
use crate::opencl::{self, Context, Program};
use crate::{Result, host};

/// One of the chosen devices, opened. It stays open for the life of the process.
pub struct Device {
    number: usize,
    info: &'static DeviceInfo,
    context: Context,
    default_stream: Arc<Stream>,
    streams: Mutex<Vec<Weak<Stream>>>,
    programs: ProgramCache,
    graph: Mutex<Graph>,
    pub(crate) addresses: Addresses,
}

type Slot = (DeviceInfo, OnceLock<Result<Device>>);

static SLOTS: OnceLock<Result<Vec<Slot>>> = OnceLock::new();

thread_local! {
    static CURRENT_DEVICE: Cell<usize> = const { Cell::new(0) };
    /// By device number.
    static CURRENT_STREAMS: RefCell<Vec<Option<Arc<Stream>>>> = const { RefCell::new(Vec::new()) };
}

/// Initialises `cell` while the host's other threads go on.
fn once<T: Send + Sync>(
    cell: &'static OnceLock<Result<T>>,
    make: impl FnOnce() -> Result<T> + Send,
) -> Result<&'static T> {
    let made = cell.get().unwrap_or_else(|| host::blocking(|| cell.get_or_init(make)));
    made.as_ref().map_err(Clone::clone)
}

fn slots() -> Result<&'static Vec<Slot>> {
    once(&SLOTS, || Ok(chosen_devices()?.into_iter().map(|info| (info, OnceLock::new())).collect()))
}

impl Device {
    pub fn count() -> Result<usize> {
        slots().map(Vec::len)
    }

    pub fn get(number: usize) -> Result<&'static Self> {
        opencl::check_not_forked()?;
        let Some((info, device)) = slots()?.get(number) else {
            bail!(
                NoDevice,
                "there is no device {number}: the devices are numbered from 0 to {}",
                Self::count()? - 1
            );
        };
        once(device, || Self::open(number, info))
    }

    /// The devices that have been used. This loads no driver.
    pub fn opened() -> impl Iterator<Item = &'static Self> {
        let slots = SLOTS.get().into_iter().flatten().flatten();
        slots.filter_map(|(_, device)| device.get()?.as_ref().ok())
    }

    /// The number of the device on which this thread makes new arrays.
    pub fn current_number() -> usize {
        CURRENT_DEVICE.get()
    }

    pub fn current() -> Result<&'static Self> {
        Self::get(Self::current_number())
    }

    pub fn make_current(&self) {
        CURRENT_DEVICE.set(self.number);
    }

    fn open(number: usize, info: &'static DeviceInfo) -> Result<Self> {
        let mut graph = Graph::default();
        graph.pools = Pools::new(info.capabilities.global_memory)?;
        let context = Context::new(info.id)?;
        let default_stream = Arc::new(Stream::new(&context, number)?);
        Ok(Self {
            number,
            info,
            context,
            streams: Mutex::new(vec![Arc::downgrade(&default_stream)]),
            default_stream,
            programs: ProgramCache::new(info),
            graph: Mutex::new(graph),
            addresses: Addresses::default(),
        })
    }

    pub fn number(&self) -> usize {
        self.number
    }

    pub fn info(&self) -> &'static DeviceInfo {
        self.info
    }

    pub fn capabilities(&self) -> &'static Capabilities {
        &self.info.capabilities
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Builds OpenCL C source, or loads it from the cache.
    pub fn build(&self, source: &str, options: &str) -> Result<Arc<Program>> {
        host::blocking(|| self.programs.build(&self.context, source, options))
    }

    pub fn default_stream(&self) -> Arc<Stream> {
        self.default_stream.clone()
    }

    pub fn new_stream(&self) -> Result<Arc<Stream>> {
        let stream = Arc::new(Stream::new(&self.context, self.number)?);
        let mut streams = self.streams.lock();
        streams.retain(|stream| stream.strong_count() > 0);
        streams.push(Arc::downgrade(&stream));
        Ok(stream)
    }

    /// The stream on which this thread's new work on this device runs.
    pub fn current_stream(&self) -> Arc<Stream> {
        let chosen = CURRENT_STREAMS.with_borrow(|streams| streams.get(self.number).cloned());
        chosen.flatten().unwrap_or_else(|| self.default_stream())
    }

    /// Computes every array that is still reachable, and waits for all streams.
    pub fn synchronize(&self) -> Result<()> {
        self.flush(None)?;
        self.wait()
    }

    /// Waits for the work that has been launched, and launches no more.
    pub fn wait(&self) -> Result<()> {
        self.streams().iter().try_for_each(|stream| stream.wait())
    }

    fn streams(&self) -> Vec<Arc<Stream>> {
        self.streams.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// In a forked child the lock may be held by a thread that no longer exists.
    pub(crate) fn graph(&self) -> Result<MutexGuard<'_, Graph>> {
        opencl::check_not_forked()?;
        Ok(self.graph.lock())
    }
}

impl Stream {
    /// Makes this the thread's stream for its device.
    pub fn make_current(self: &Arc<Self>) {
        let number = self.device_number();
        CURRENT_STREAMS.with_borrow_mut(|streams| {
            streams.resize(streams.len().max(number + 1), None);
            streams[number] = Some(self.clone());
        });
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Device({})", self.number)
    }
}
