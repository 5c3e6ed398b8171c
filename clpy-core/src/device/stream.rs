//! A queue that numbers its commands, so that others can order themselves after one.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Device;
use crate::opencl::{Event, Queue, Status};
use crate::{Error, Result, host};

/// How far the host may run ahead of the device, in commands. Each one holds memory.
const COMMANDS_AHEAD: u64 = 256;
/// A wait that ends within this time is not worth handing to another thread.
const BRIEF: Duration = Duration::from_micros(10);
/// How many other streams one remembers having followed. Forgetting costs only a second wait.
const MOST_FOLLOWED: usize = 64;

#[derive(Debug)]
pub struct Stream {
    id: u64,
    device_number: usize,
    is_checked: bool,
    /// Other streams may use it too.
    pub(super) queue: Arc<Queue>,
    issued: AtomicU64,
    /// Commands after this one may have a number and not be in the queue yet.
    unsent_after: AtomicU64,
    /// Commands up to this one are known to have ended.
    ended: AtomicU64,
    has_failed: AtomicBool,
    checkpoint_at: AtomicU64,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// For each other stream, the last of its commands that this one waits for.
    followed: FxHashMap<u64, u64>,
    /// A driver reports a failure only at a wait, so all commands since the last wait are suspect.
    failures: Vec<(RangeInclusive<u64>, Error)>,
    checkpoint: Option<(u64, Event)>,
    /// Kept between polls, since a new marker is never complete at once.
    polled: Option<(u64, Event)>,
}

/// One command of a stream.
#[derive(Clone, Debug)]
pub(crate) struct Ticket {
    pub stream: Arc<Stream>,
    pub number: u64,
}

impl Ticket {
    pub fn shares_queue(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stream.queue, &other.stream.queue)
    }

    /// Notes the outcome of enqueuing a reserved command.
    pub fn sent(&self, outcome: &Result<()>) {
        if let Err(error) = outcome {
            self.stream.state.lock().failures.push((self.number..=self.number, error.clone()));
            self.stream.has_failed.store(true, Relaxed);
        }
        self.stream.unsent_after.store(u64::MAX, SeqCst);
    }

    /// Fails if the command is known to have failed.
    pub fn check(&self) -> Result<()> {
        if !self.stream.has_failed.load(Relaxed) {
            return Ok(());
        }
        let state = self.stream.state.lock();
        let failure = state.failures.iter().find(|(commands, _)| commands.contains(&self.number));
        failure.map_or(Ok(()), |(_, error)| Err(error.clone()))
    }
}

impl Stream {
    pub(super) fn new(queue: Arc<Queue>, device_number: usize, is_checked: bool) -> Arc<Self> {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: IDS.fetch_add(1, Relaxed),
            device_number,
            is_checked,
            queue,
            issued: AtomicU64::new(0),
            unsent_after: AtomicU64::new(u64::MAX),
            ended: AtomicU64::new(0),
            has_failed: AtomicBool::new(false),
            checkpoint_at: AtomicU64::new(0),
            state: Mutex::default(),
        })
    }

    /// Unique in the process.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn device_number(&self) -> usize {
        self.device_number
    }

    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// Numbers the command that was just enqueued.
    pub(crate) fn issue(self: &Arc<Self>) -> Ticket {
        Ticket { stream: self.clone(), number: self.issued.fetch_add(1, SeqCst) + 1 }
    }

    /// Numbers a command that is still being put together. Only the holder of the graph's lock may,
    /// and it calls [`Ticket::sent`] before it lets go.
    pub(crate) fn reserve(self: &Arc<Self>) -> Ticket {
        self.unsent_after.store(self.issued.load(SeqCst), SeqCst);
        self.issue()
    }

    /// The number up to which a marker or a wait covers the commands.
    fn enqueued(&self) -> u64 {
        self.issued.load(SeqCst).min(self.unsent_after.load(SeqCst))
    }

    /// The latest command.
    pub(super) fn last(self: &Arc<Self>) -> Ticket {
        Ticket { stream: self.clone(), number: self.enqueued() }
    }

    /// Whether the commands that have been enqueued have ended. It does not wait.
    pub(super) fn is_idle(&self) -> Result<bool> {
        crate::opencl::check_not_forked()?;
        let issued = self.enqueued();
        if issued <= self.ended.load(Relaxed) {
            return Ok(true);
        }
        let mut state = self.state.lock();
        let marker = match state.polled.take() {
            Some((last, marker)) if last == issued => marker,
            _ => self.queue.marker()?,
        };
        let ended = marker.is_complete();
        if ended == Ok(false) {
            state.polled = Some((issued, marker));
            return Ok(false);
        }
        drop(state);
        self.settle(issued, ended.map(drop)).map(|()| true)
    }

    /// Holds this stream's later commands back until `earlier` has run. The host does not wait.
    pub(crate) fn follow(&self, earlier: &Ticket) -> Result<()> {
        let other = &earlier.stream;
        if Arc::ptr_eq(&other.queue, &self.queue) || earlier.number <= other.ended.load(Relaxed) {
            return Ok(());
        }
        let mut state = self.state.lock();
        if state.followed.len() > MOST_FOLLOWED {
            state.followed.clear();
        }
        let followed = state.followed.entry(other.id).or_default();
        if earlier.number > *followed {
            let issued = other.enqueued();
            self.queue.wait_for(&other.queue.marker()?)?;
            *followed = issued;
        }
        Ok(())
    }

    /// Waits for the commands that have been enqueued.
    pub fn wait(&self) -> Result<()> {
        self.drain(|queue| Ok(queue.finish()?))
    }

    /// Runs a call that, if it succeeds, returns after the commands that have been enqueued.
    /// Those that may take long are waited for first, where the host can interrupt.
    pub(crate) fn drain(&self, call: impl FnOnce(&Queue) -> Result<()> + Send) -> Result<()> {
        crate::opencl::check_not_forked()?;
        let (issued, start) = (self.enqueued(), Instant::now());
        if self.may_take_long() {
            match self.queue.marker() {
                Ok(marker) => self.wait_until(issued, &marker)?,
                Err(status) => self.settle(issued, Err(status))?,
            }
        }
        match host::blocking(|| call(&self.queue)) {
            Ok(()) => self.settle(issued, Ok(()))?,
            Err(Error::Driver(status)) => self.settle(issued, Err(status))?,
            Err(other) => return Err(other),
        }
        self.queue.forecast.reset(start.elapsed());
        Ok(())
    }

    fn may_take_long(&self) -> bool {
        self.is_checked || self.queue.forecast.may_be_long()
    }

    /// Waits for the marker that follows the command `last`.
    pub(super) fn wait_until(&self, last: u64, marker: &Event) -> Result<()> {
        if !self.may_take_long() {
            return self.settle(last, host::blocking(|| marker.wait()));
        }
        let start = Instant::now();
        loop {
            match marker.is_complete() {
                Ok(false) if start.elapsed() < BRIEF => std::hint::spin_loop(),
                Ok(false) => break,
                ended => return self.settle(last, ended.map(drop)),
            }
        }
        let marker = marker.share()?;
        self.settle(last, host::interruptible(move || marker.wait())?)
    }

    /// Notes the outcome of a wait for the commands up to `last`.
    pub(crate) fn settle(&self, last: u64, outcome: Result<(), Status>) -> Result<()> {
        /// No thread may count a command as ended while another is noting that it failed.
        static TURN: Mutex<()> = Mutex::new(());

        let device = Device::get(self.device_number)?;
        let _turn = TURN.lock();
        // A barrier need not pass on the failure of the other queue's launch that it follows.
        let outcome = (device.queues.lock().iter().chain([&device.default_stream.queue]))
            .fold(outcome, |outcome, queue| queue.check_watched().and(outcome));
        if let Err(status) = outcome {
            // The driver does not say which command it was, and those of any stream may have
            // caused it, or used its result.
            device.streams().iter().for_each(|stream| stream.distrust_unfinished(status));
        }
        outcome?;
        self.ended.fetch_max(last, Relaxed);
        Ok(())
    }

    fn distrust_unfinished(&self, status: Status) {
        let commands = self.ended.load(Relaxed) + 1..=self.issued.load(Relaxed);
        if !commands.is_empty() {
            self.state.lock().failures.push((commands, status.into()));
            self.has_failed.store(true, Relaxed);
        }
    }

    /// Waits if the host is too far ahead. The caller must hold no lock.
    pub(crate) fn pace(&self) -> Result<()> {
        if self.is_checked {
            return self.wait();
        }
        let issued = self.enqueued();
        if issued < self.checkpoint_at.load(Relaxed).max(self.ended.load(Relaxed)) + COMMANDS_AHEAD
        {
            return Ok(());
        }
        self.checkpoint_at.store(issued, Relaxed);
        let next = (issued, self.queue.marker()?);
        let Some((last, event)) = self.state.lock().checkpoint.replace(next) else { return Ok(()) };
        self.wait_until(last, &event)
    }
}
