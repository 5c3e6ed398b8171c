//! How storage comes to be shared: we lease ours to other code, or adopt a buffer of theirs.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::node::State;
use super::sharing::Share;
use super::{Binding, Graph, Storage};
use crate::codegen::BUFFER_PADDING;
use crate::device::{Block, Device, PoolId};
use crate::error::bail;
use crate::host::Origin;
use crate::opencl::{Buffer, Queue};
use crate::{DType, Result};

/// No device maps memory in smaller pieces.
const PAGE: u64 = 4096;

/// Memory that other code owns.
pub struct Foreign {
    pub buffer: Buffer,
    /// Where an array's lowest byte is in it.
    pub start: usize,
    /// Where that byte is for the host, if the buffer was made over the host's memory.
    pub host_address: Option<u64>,
    /// The queue on which the owner works with it.
    pub queue: Option<Queue>,
    /// Keeps the memory alive. It is dropped with no lock held.
    pub owner: Box<dyn Any + Send + Sync>,
}

/// Other code's right to use an array's memory, which ends when this is dropped.
pub struct Lease {
    storage: Arc<Storage>,
    pub buffer: Arc<Buffer>,
    /// Where the array's first element is in the buffer, in bytes.
    pub offset: usize,
    /// Where that element is for the host, on a device that shares the host's addresses.
    pub host_address: Option<u64>,
}

impl Device {
    /// Computes `storage` and waits for it. `offset` is in bytes.
    pub(crate) fn lease(
        &'static self,
        storage: &Arc<Storage>,
        offset: usize,
        queue: Option<Queue>,
    ) -> Result<Lease> {
        let (stream, on_host) = (self.current_stream(), self.has_host_addresses()?);
        let is_shared = |graph: &Graph| graph.is_shared(storage.node(graph));
        let was_shared = is_shared(&*self.graph()?);
        let address = (!was_shared).then(|| self.address_of(storage)).transpose()?;
        // As for a write, work that was recorded earlier is parted from the buffer.
        let binding = Binding { storage, writes: true };
        let mut graph = self.settle(&[binding], 0..0, &stream, Origin::current())?;
        let node = storage.node(&graph);
        let buffer = graph[node].block()?.buffer.clone();
        let share = graph.shares.0.entry(node.0).or_insert_with(|| Share {
            storage: Arc::downgrade(storage),
            holders: 0,
            queues: vec![],
            buffer,
            skipped: 0,
            address: address.or(storage.address.get().copied()),
            live: 0..storage.bytes,
            is_mirrored: false,
        });
        share.holders += 1;
        share.add_queue(queue);
        let (buffer, offset) = (share.buffer.clone(), share.skipped + offset);
        let host_address = share.address.filter(|_| on_host).map(|start| start + offset as u64);
        drop(graph);
        let lease = Lease { storage: storage.clone(), buffer, offset, host_address };
        stream.wait().map(|()| lease)
    }

    /// Storage for `size` bytes of foreign memory, and their offset in it, which suits `dtype`.
    pub(crate) fn adopt(
        &'static self,
        foreign: Foreign,
        size: usize,
        dtype: DType,
    ) -> Result<(Arc<Storage>, usize)> {
        let Foreign { buffer, start, host_address, queue, owner } = foreign;
        if !buffer.is_usable_in(self.context())? {
            bail!(Value, "the buffer is not a read-write buffer of ClPy's OpenCL context");
        }
        let (live, capacity) = (start..start.saturating_add(size), buffer.size()?);
        if live.end > capacity {
            bail!(Value, "the array ends at byte {}, but its buffer has {capacity}", live.end);
        }
        let buffer = Arc::new(buffer);
        let direct = self.storage_over(buffer.clone(), live.end)?;
        let address = self.has_real_addresses()?.then(|| self.ask_address(&direct)).transpose()?;
        if host_address.is_some_and(|host| address != Some(host - start as u64)) {
            bail!(Unsupported, "this device cannot work in the host's memory");
        }
        // Kernels read a little past an array's end. That is harmless within the same page.
        let end = address.map(|address| address + live.end as u64);
        let has_room = capacity - live.end >= BUFFER_PADDING
            || end.is_some_and(|end| end.next_multiple_of(PAGE) - end >= BUFFER_PADDING as u64);
        let mut share = Share {
            storage: Arc::downgrade(&direct),
            holders: 1,
            queues: vec![],
            buffer,
            skipped: 0,
            address,
            live,
            is_mirrored: false,
        };

        let mut graph = self.graph()?;
        for known in graph.shares.0.values_mut() {
            if let Some(offset) = known.position_of(&share).filter(|at| at % dtype.size() == 0)
                && let Some(storage) = known.storage.upgrade()
            {
                known.add_queue(queue);
                drop(graph);
                return Ok((storage, offset));
            }
        }
        share.add_queue(queue);
        // The planner takes different storages to be different memory, as a mirror is.
        let overlaps = graph.shares.0.values().any(|known| known.may_alias(&share));
        let storage = if has_room && !overlaps && start.is_multiple_of(dtype.size()) {
            direct
        } else {
            drop(graph);
            let mirror = self.allocate(size)?;
            (share.storage, share.skipped) = (Arc::downgrade(&mirror), start);
            share.is_mirrored = true;
            graph = self.graph()?;
            mirror
        };
        let (node, offset) = (storage.node(&graph), start - share.skipped);
        graph[node].pinned = true;
        graph.shares.0.insert(node.0, share);
        drop(graph);
        storage.owner.get_or_init(|| owner);
        Ok((storage, offset))
    }

    fn storage_over(&'static self, buffer: Arc<Buffer>, bytes: usize) -> Result<Arc<Storage>> {
        let (origin, mut graph) = (Origin::current(), self.graph()?);
        let block = Block::new(buffer, 0, PoolId::UNPOOLED);
        let node = graph.insert(State::Stored { block, ticket: None }, bytes, origin);
        Ok(Storage::new(self, &graph, node))
    }
}

impl Share {
    /// Where the live bytes of `other` start in this storage, if it holds them all.
    fn position_of(&self, other: &Self) -> Option<usize> {
        let start = match self.buffer.handle() == other.buffer.handle() {
            true => other.live.start,
            false => {
                (other.address? + other.live.start as u64).checked_sub(self.address?)? as usize
            }
        };
        (self.live.start <= start && start + other.live.len() <= self.live.end)
            .then(|| start - self.skipped)
    }

    fn may_alias(&self, other: &Self) -> bool {
        let span = |share: &Self| -> Option<Range<u64>> {
            share.address.map(|start| start..start + share.live.end as u64)
        };
        // Without addresses, nothing shows that the other is no sub-buffer of this one.
        let spans = span(self).zip(span(other));
        !self.is_mirrored && spans.is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let device = self.storage.device;
        let (stream, Ok(mut graph)) = (device.default_stream(), device.graph()) else { return };
        let node = self.storage.node(&graph);
        let Some(share) = graph.shares.0.get_mut(&node.0) else { return };
        share.holders -= 1;
        if share.holders > 0 {
            return;
        }
        // What the other side has enqueued comes before the buffer's next use, even from the pool.
        if !share.queues.is_empty()
            && graph.take_in(node, 0..0, &stream).is_ok()
            && let Some(block) = graph.pinned_block(node)
            && block.order(&stream, true).is_ok()
        {
            block.note(&stream.issue(), true);
        }
        graph.shares.0.remove(&node.0);
    }
}
