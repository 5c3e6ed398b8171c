//! Devices, their streams and their memory.

mod capabilities;
pub(crate) mod checking;
mod discovery;
mod event;
mod pool;
mod pool_id;
mod staging;
mod stream;

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, MutexGuard};

pub use capabilities::{Capabilities, Schedule};
pub use checking::is_checking;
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
use crate::opencl::{self, Context, Program, Queue};
use crate::{Error, Result, host};

/// Streams beyond this many share queues, as they share a GPU's few channels. Queues are dear to
/// make, and some drivers wait for one's work when it is released, so none ever is.
const MOST_QUEUES: usize = 32;

/// One of the chosen devices, opened. It stays open for the life of the process.
pub struct Device {
    number: usize,
    info: &'static DeviceInfo,
    context: Context,
    pub(crate) is_checked: bool,
    default_stream: Arc<Stream>,
    /// Those of the other streams.
    queues: Mutex<Vec<Arc<Queue>>>,
    streams: Mutex<Vec<Weak<Stream>>>,
    programs: ProgramCache,
    graph: Mutex<Graph>,
    pub(crate) addresses: Addresses,
}

type Slot = (DeviceInfo, OnceLock<Result<Device>>);

static SLOTS: OnceLock<Result<Vec<Slot>>> = OnceLock::new();

/// The device of the threads that have chosen none.
static DEFAULT_DEVICE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static CURRENT_DEVICE: Cell<Option<usize>> = const { Cell::new(None) };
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
        once(device, || Self::open(number, info, None))
    }

    /// The device of a context that other code made. If it is not yet open, it opens in that one.
    pub fn in_context(context: Context) -> Result<&'static Self> {
        let mut slots = slots()?.iter().enumerate();
        let Some((number, (info, slot))) = slots.find(|(_, (info, _))| context.is_of(info.id))
        else {
            bail!(Value, "the context's device is not one that ClPy uses; set CLPY_DEVICE");
        };
        let handle = context.handle();
        let device = once(slot, || Self::open(number, info, Some(context)))?;
        if device.context.handle() != handle {
            bail!(
                Value,
                "ClPy already works in another context on device {number}: take ClPy's context, \
                 or hand yours over before ClPy's first array"
            );
        }
        Ok(device)
    }

    /// The devices that have been used. This loads no driver.
    pub fn opened() -> impl Iterator<Item = &'static Self> {
        let slots = SLOTS.get().into_iter().flatten().flatten();
        slots.filter_map(|(_, device)| device.get()?.as_ref().ok())
    }

    /// The number of the device on which this thread makes new arrays.
    pub fn current_number() -> usize {
        CURRENT_DEVICE.get().unwrap_or_else(|| DEFAULT_DEVICE.load(Ordering::Relaxed))
    }

    pub fn current() -> Result<&'static Self> {
        Self::get(Self::current_number())
    }

    pub fn make_current(&self) {
        CURRENT_DEVICE.set(Some(self.number));
    }

    /// Makes this the device of every thread that has chosen none.
    pub fn make_default(&self) {
        DEFAULT_DEVICE.store(self.number, Ordering::Relaxed);
    }

    fn open(number: usize, info: &'static DeviceInfo, given: Option<Context>) -> Result<Self> {
        let mut graph = Graph::default();
        graph.pools = Pools::new(info.capabilities.global_memory)?;
        let imitation = info.capabilities.imitation(&Capabilities::of(info.id));
        let is_checked = is_checking()?;
        let mut context = given.map_or_else(|| Context::new(info.id, imitation, is_checked), Ok)?;
        context.imitation = imitation;
        let default_stream = Stream::new(Arc::new(Queue::new(&context)?), number, is_checked);
        Ok(Self {
            number,
            info,
            context,
            is_checked,
            queues: Mutex::default(),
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
        let (device, source, options) =
            (Self::get(self.number)?, source.to_owned(), options.to_owned());
        host::interruptible(move || device.programs.build(&device.context, &source, &options))?
    }

    /// Whether the error says that a source does not build, so that a plainer one is worth
    /// trying. Check mode hides nothing.
    pub(crate) fn can_work_round(&self, error: &Error) -> bool {
        let is_refusal = match error {
            Error::Compile(_) => true,
            Error::Driver(status) => status.code == cl3::error_codes::CL_BUILD_PROGRAM_FAILURE,
            _ => false,
        };
        is_refusal && !self.is_checked
    }

    pub fn default_stream(&self) -> Arc<Stream> {
        self.default_stream.clone()
    }

    pub fn new_stream(&self) -> Result<Arc<Stream>> {
        opencl::check_not_forked()?;
        let mut queues = self.queues.lock();
        if queues.len() < MOST_QUEUES && queues.iter().all(|queue| Arc::strong_count(queue) > 1) {
            queues.push(Arc::new(Queue::new(&self.context)?));
        }
        let least_used = queues.iter().min_by_key(|queue| Arc::strong_count(queue));
        let queue = least_used.expect("there is at least one").clone();
        let stream = Stream::new(queue, self.number, self.is_checked);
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
        self.default_stream.synchronize()
    }

    /// Waits for the work that has been launched, and launches no more.
    pub fn wait(&self) -> Result<()> {
        opencl::check_not_forked()?;
        self.streams().iter().try_for_each(|stream| stream.wait())?;
        // Work outlives a stream that nothing refers to any more.
        let queues = self.queues.lock().clone();
        Ok(host::blocking(|| queues.iter().try_for_each(|queue| queue.finish()))?)
    }

    /// For the end of the process, which drivers do not survive in the middle of a build or a
    /// kernel. It lets those end, allows no more builds, and does not call the host.
    pub fn finish_all() {
        if opencl::check_not_forked().is_err() {
            return;
        }
        for device in Self::opened() {
            device.programs.close();
            for queue in device.queues.lock().iter().chain([&device.default_stream.queue]) {
                // Nobody is left to read the arrays of a kernel that fails now.
                let _ = queue.finish();
            }
        }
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
