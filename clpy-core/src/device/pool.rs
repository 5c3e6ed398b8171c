//! Memory pools. Drivers allocate slowly, and array programs ask for the same sizes again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Device, PoolId, Stream, Ticket};
use crate::codegen::BUFFER_PADDING;
use crate::opencl::{Buffer, DeviceKind};
use crate::{Error, Result, profile};

/// Sizes are multiples of this, as in CuPy.
const GRANULE: usize = 512;
/// From this size, a CPU device's buffers are in huge pages.
const LARGE: usize = 4 << 20;
/// A pool may hold this much beyond a quarter more than was ever in use.
const SLACK: usize = 64 << 20;

/// A buffer, and the commands that may still be using it. Those stay with it in the pool, so
/// its next owner waits for them.
#[derive(Debug)]
pub(crate) struct Block {
    pub buffer: Arc<Buffer>,
    pub capacity: usize,
    pub pool: PoolId,
    writer: Option<Ticket>,
    /// The last on each queue.
    readers: SmallVec<[Ticket; 1]>,
}

impl Block {
    pub fn new(buffer: Arc<Buffer>, capacity: usize, pool: PoolId) -> Self {
        Self { buffer, capacity, pool, writer: None, readers: SmallVec::new() }
    }

    /// Makes `stream` wait for the commands that its next read or write must follow.
    pub fn order(&self, stream: &Stream, writes: bool) -> Result<()> {
        let readers = if writes { &self.readers[..] } else { &[] };
        self.writer.iter().chain(readers).try_for_each(|earlier| stream.follow(earlier))
    }

    pub fn note(&mut self, ticket: &Ticket, writes: bool) {
        if writes {
            self.readers.clear();
            self.writer = Some(ticket.clone());
        } else if let Some(last) = self.readers.iter_mut().find(|last| last.shares_queue(ticket)) {
            last.clone_from(ticket);
        } else {
            self.readers.push(ticket.clone());
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoolUsage {
    pub used_bytes: usize,
    pub free_bytes: usize,
    pub free_blocks: usize,
}

/// One pool's part of one device.
#[derive(Default)]
pub(crate) struct Pool {
    /// By capacity, with the time at which that capacity was last returned.
    free: BTreeMap<usize, (u64, Vec<Block>)>,
    pub usage: PoolUsage,
    /// Zero if there is none.
    pub limit: usize,
    peak: usize,
}

fn capacity_for(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of(GRANULE)
}

/// The blocks that are worth reusing for `capacity`.
fn fitting(capacity: usize) -> RangeInclusive<usize> {
    capacity..=capacity.saturating_add(capacity / 8)
}

impl Pool {
    pub fn has_free(&self, bytes: usize) -> bool {
        self.free.range(fitting(capacity_for(bytes))).any(|(_, (_, blocks))| !blocks.is_empty())
    }

    fn reuse(&mut self, capacity: usize) -> Option<Block> {
        let block = self.free.range_mut(fitting(capacity)).find_map(|(_, (_, free))| free.pop())?;
        self.usage.free_bytes -= block.capacity;
        self.usage.free_blocks -= 1;
        Some(block)
    }

    fn keep(&mut self, block: Block, now: u64) {
        self.usage.free_bytes += block.capacity;
        self.usage.free_blocks += 1;
        let (last_used, blocks) = self.free.entry(block.capacity).or_default();
        *last_used = now;
        blocks.push(block);
    }

    /// Releases free blocks, the least recently used first, until at most `keep` bytes are left.
    pub fn trim(&mut self, keep: usize) {
        if self.usage.free_bytes <= keep {
            return;
        }
        let mut sizes: Vec<_> = self.free.values_mut().collect();
        sizes.sort_by_key(|(last_used, _)| *last_used);
        for (_, blocks) in sizes {
            while let Some(block) = blocks.pop_if(|_| self.usage.free_bytes > keep) {
                self.usage.free_bytes -= block.capacity;
                self.usage.free_blocks -= 1;
            }
        }
        self.free.retain(|_, (_, blocks)| !blocks.is_empty());
    }
}

/// All the memory of one device.
#[derive(Default)]
pub(crate) struct Pools {
    pools: Vec<(PoolId, Pool)>,
    /// The limit with which a user's pool starts.
    first_limit: usize,
    clock: u64,
}

impl Pools {
    /// Reads `CUPY_GPU_MEMORY_LIMIT`: bytes, or a percentage of the device's `memory`.
    pub fn new(memory: usize) -> Result<Self> {
        const NAME: &str = "CUPY_GPU_MEMORY_LIMIT";
        let setting = std::env::var(NAME).unwrap_or_default();
        let limit = match setting.trim().strip_suffix('%') {
            Some(percent) => (percent.parse().ok())
                .filter(|percent| (0.0..=100.0).contains(percent))
                .map(|percent: f64| (memory as f64 * percent / 100.0) as usize),
            None if setting.is_empty() => Some(0),
            None => setting.trim().parse().ok(),
        };
        let invalid = || format!("{NAME}={setting}: give a number of bytes, or 0% to 100%");
        let first_limit = limit.ok_or_else(|| Error::Setting(invalid()))?;
        Ok(Self { first_limit, ..Self::default() })
    }

    /// A pool that has been closed leaves its arrays to `UNPOOLED`.
    fn position(&mut self, id: PoolId) -> usize {
        match self.pools.iter().position(|(known, _)| *known == id) {
            Some(position) => position,
            None if id.is_open() => {
                let is_limited = !matches!(id, PoolId::UNPOOLED | PoolId::INTERNAL);
                let limit = if is_limited { self.first_limit } else { 0 };
                self.pools.push((id, Pool { limit, ..Pool::default() }));
                self.pools.len() - 1
            }
            None => self.position(PoolId::UNPOOLED),
        }
    }

    pub fn get(&mut self, id: PoolId) -> &mut Pool {
        let position = self.position(id);
        &mut self.pools[position].1
    }

    pub fn close(&mut self, id: PoolId) {
        if let Some(position) = self.pools.iter().position(|(known, _)| *known == id) {
            let (_, closed) = self.pools.remove(position);
            self.get(PoolId::UNPOOLED).usage.used_bytes += closed.usage.used_bytes;
        }
    }

    pub fn total(&self) -> PoolUsage {
        self.pools.iter().fold(PoolUsage::default(), |sum, (_, Pool { usage, .. })| PoolUsage {
            used_bytes: sum.used_bytes + usage.used_bytes,
            free_bytes: sum.free_bytes + usage.free_bytes,
            free_blocks: sum.free_blocks + usage.free_blocks,
        })
    }

    pub fn take(&mut self, id: PoolId, bytes: usize, device: &Device) -> Result<Block> {
        let capacity = capacity_for(bytes);
        let block = match self.get(id).reuse(capacity) {
            Some(block) => block,
            None => self.allocate(id, capacity, device)?,
        };
        let pool = self.get(id);
        pool.usage.used_bytes += block.capacity;
        pool.peak = pool.peak.max(pool.usage.used_bytes);
        profile::record(|report| {
            report.peak_memory = report.peak_memory.max(self.total().used_bytes)
        });
        Ok(block)
    }

    pub fn give_back(&mut self, block: Block) {
        self.clock += 1;
        let position = self.position(block.pool);
        let (id, pool) = &mut self.pools[position];
        pool.usage.used_bytes -= block.capacity;
        if *id != PoolId::UNPOOLED {
            pool.keep(block, self.clock);
        }
    }

    pub fn release_all(&mut self) {
        self.pools.iter_mut().for_each(|(_, pool)| pool.trim(0));
    }

    /// Checks the limits, and releases free blocks until a new one is within them.
    fn make_room(&mut self, id: PoolId, capacity: usize, device: &Device) -> Result<(), String> {
        let limits = device.capabilities();
        if capacity.saturating_add(BUFFER_PADDING) > limits.max_buffer_size {
            let limit = limits.max_buffer_size;
            return Err(format!("one buffer on this device holds at most {limit} bytes"));
        }
        // Drivers allocate lazily, and a CPU driver would go on until the system kills the process.
        let (in_use, memory) = (self.total().used_bytes, limits.global_memory);
        if in_use + capacity > memory {
            return Err(format!("{in_use} bytes are in use, and the device has {memory}"));
        }
        let pool = self.get(id);
        let (used, limit) =
            (pool.usage.used_bytes, if pool.limit == 0 { memory } else { pool.limit });
        let needed = used + capacity;
        if needed > limit {
            return Err(format!("{used} bytes are in use, and the pool is limited to {limit}"));
        }
        let peak = pool.peak.max(needed);
        pool.trim(((peak + peak / 4 + SLACK).min(limit) - needed).min(memory - in_use - capacity));
        if in_use + self.total().free_bytes + capacity > memory {
            self.release_all();
        }
        Ok(())
    }

    fn allocate(&mut self, pool: PoolId, capacity: usize, device: &Device) -> Result<Block> {
        let in_use = self.total().used_bytes;
        let out_of_memory = |cause| Error::OutOfMemory { requested: capacity, in_use, cause };
        self.make_room(pool, capacity, device).map_err(out_of_memory)?;

        self.clock += 1;
        let (size, skew) = (capacity + BUFFER_PADDING, self.clock as usize % 16 * 4352);
        let create = || {
            let buffer = match device.info().kind == DeviceKind::Cpu && size >= LARGE {
                true => Buffer::in_huge_pages(device.context(), size, skew),
                false => Buffer::new(device.context(), size),
            }?;
            if device.capabilities().unified_memory {
                return Ok((buffer, None));
            }
            let stream = device.current_stream();
            stream.queue().make_resident(&buffer).map(|()| (buffer, Some(stream.issue())))
        };
        let buffer = create().or_else(|_| {
            self.release_all();
            create()
        });
        match buffer {
            Ok((buffer, writer)) => {
                Ok(Block { writer, ..Block::new(Arc::new(buffer), capacity, pool) })
            }
            Err(status) if status.is_out_of_memory() => Err(out_of_memory(status.to_string())),
            Err(status) => Err(status.into()),
        }
    }
}

impl Device {
    /// Gives reachable arrays their memory, so that what is measured next includes them.
    /// Work that fails stays pending, and raises when it is read.
    fn realize_memory(&self) -> Result<()> {
        self.relieve().or_else(Error::ignore)
    }

    /// What one pool holds on this device, or all of them.
    pub fn memory_usage(&self, pool: Option<PoolId>) -> Result<PoolUsage> {
        self.realize_memory()?;
        let pools = &mut self.graph()?.pools;
        Ok(match pool {
            Some(pool) => pools.get(pool).usage,
            None => pools.total(),
        })
    }

    pub fn has_free_block(&self, pool: PoolId, bytes: usize) -> Result<bool> {
        Ok(self.graph()?.pools.get(pool).has_free(bytes))
    }

    /// Returns to the driver the pool's memory that no reachable array needs.
    pub fn free_unused_memory(&self, pool: PoolId) -> Result<()> {
        self.realize_memory()?;
        self.graph()?.pools.get(pool).trim(0);
        Ok(())
    }

    /// The most memory that the pool may hold; zero if there is no limit.
    pub fn memory_limit(&self, pool: PoolId) -> Result<usize> {
        Ok(self.graph()?.pools.get(pool).limit)
    }

    /// Arrays that were made earlier get their memory under the old limit.
    pub fn set_memory_limit(&self, pool: PoolId, bytes: usize) -> Result<()> {
        self.realize_memory()?;
        self.graph()?.pools.get(pool).limit = bytes;
        Ok(())
    }
}
