//! The memory pool. Drivers allocate slowly, and array programs ask for the same sizes again.

use std::collections::BTreeMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Device, Stream, Ticket};
use crate::codegen::BUFFER_PADDING;
use crate::opencl::{Buffer, DeviceKind};
use crate::{Error, Result, profile};

/// Sizes are multiples of this, as in CuPy.
const GRANULE: usize = 512;
/// From this size, a CPU device's buffers are in huge pages.
const LARGE: usize = 4 << 20;
/// The pool may hold this much beyond a quarter more than was ever in use.
const SLACK: usize = 64 << 20;

/// A buffer, and the commands that may still be using it. Those stay with it in the pool, so
/// its next owner waits for them.
#[derive(Debug)]
pub(crate) struct Block {
    pub buffer: Arc<Buffer>,
    pub capacity: usize,
    writer: Option<Ticket>,
    /// The last on each stream.
    readers: SmallVec<[Ticket; 1]>,
}

impl Block {
    /// Makes `stream` wait for the commands that its next read or write must follow.
    pub fn order(&self, stream: &Stream, writes: bool) -> Result<()> {
        let readers = if writes { &self.readers[..] } else { &[] };
        self.writer.iter().chain(readers).try_for_each(|earlier| stream.follow(earlier))
    }

    pub fn note(&mut self, ticket: &Ticket, writes: bool) {
        if writes {
            self.readers.clear();
            self.writer = Some(ticket.clone());
        } else if let Some(last) =
            self.readers.iter_mut().find(|t| Arc::ptr_eq(&t.stream, &ticket.stream))
        {
            last.number = ticket.number;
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
    /// Zero if there is none.
    pub limit: usize,
}

#[derive(Default)]
pub(crate) struct Pool {
    /// By capacity, with the time at which that capacity was last returned.
    free: BTreeMap<usize, (u64, Vec<Block>)>,
    usage: PoolUsage,
    peak: usize,
    clock: u64,
}

impl Pool {
    pub fn usage(&self) -> PoolUsage {
        self.usage
    }

    pub fn set_limit(&mut self, bytes: usize) {
        self.usage.limit = bytes;
    }

    pub fn take(&mut self, bytes: usize, device: &Device) -> Result<Block> {
        let capacity = bytes.max(1).next_multiple_of(GRANULE);
        let mut fitting = self.free.range_mut(capacity..=capacity.saturating_add(capacity / 8));
        let block = match fitting.find_map(|(_, (_, blocks))| blocks.pop()) {
            Some(block) => {
                self.usage.free_bytes -= block.capacity;
                self.usage.free_blocks -= 1;
                block
            }
            None => self.allocate(capacity, device)?,
        };
        self.usage.used_bytes += block.capacity;
        self.peak = self.peak.max(self.usage.used_bytes);
        profile::record(|report| {
            report.peak_memory = report.peak_memory.max(self.usage.used_bytes)
        });
        Ok(block)
    }

    pub fn give_back(&mut self, block: Block) {
        self.usage.used_bytes -= block.capacity;
        self.usage.free_bytes += block.capacity;
        self.usage.free_blocks += 1;
        self.clock += 1;
        let (last_used, blocks) = self.free.entry(block.capacity).or_default();
        *last_used = self.clock;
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

    fn allocate(&mut self, capacity: usize, device: &Device) -> Result<Block> {
        let in_use = self.usage.used_bytes;
        let out_of_memory = |cause| Error::OutOfMemory { requested: capacity, in_use, cause };
        let limits = device.capabilities();
        let size = capacity.saturating_add(BUFFER_PADDING);
        if size > limits.max_buffer_size {
            let limit = limits.max_buffer_size;
            return Err(out_of_memory(format!(
                "one buffer on this device holds at most {limit} bytes"
            )));
        }
        // Drivers allocate lazily, and a CPU driver would go on until the system kills the process.
        let (limit, holder) = match self.usage.limit {
            0 => (limits.global_memory, "the device has"),
            limit => (limit.min(limits.global_memory), "the pool is limited to"),
        };
        let needed = in_use + capacity;
        if needed > limit {
            return Err(out_of_memory(format!("{in_use} bytes are in use, and {holder} {limit}")));
        }
        let peak = self.peak.max(needed);
        self.trim((peak + peak / 4 + SLACK).min(limit) - needed);

        self.clock += 1;
        let skew = self.clock as usize % 16 * 4352;
        let create = || match device.info().kind == DeviceKind::Cpu && size >= LARGE {
            true => Buffer::in_huge_pages(device.context(), size, skew),
            false => Buffer::new(device.context(), size),
        };
        let buffer = create().or_else(|_| {
            self.trim(0);
            create()
        });
        match buffer {
            Ok(buffer) => Ok(Block {
                buffer: Arc::new(buffer),
                capacity,
                writer: None,
                readers: SmallVec::new(),
            }),
            Err(status) if status.is_out_of_memory() => Err(out_of_memory(status.to_string())),
            Err(status) => Err(status.into()),
        }
    }
}
