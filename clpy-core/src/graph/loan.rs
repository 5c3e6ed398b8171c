//! Buffers that other code enqueues its own commands on, in order with ours.

use std::sync::Arc;

use super::bound::conclude;
use super::dispatch::{Label, enqueue};
use super::sharing::WHOLE;
use super::{Binding, NodeId, Storage};
use crate::Result;
use crate::device::{Device, Stream};
use crate::host::Origin;
use crate::opencl::{Argument, Buffer, Event, Queue, WorkSize};

/// While it lasts, commands on its queue may use its buffers. No lock is held.
pub struct Loan {
    device: &'static Device,
    stream: Arc<Stream>,
    origin: Origin,
    /// Each storage, whether it is written, and the node that the loan counts as a reader of.
    lent: Vec<(Arc<Storage>, bool, NodeId)>,
    buffers: Vec<Arc<Buffer>>,
}

impl Device {
    pub(crate) fn lend(&'static self, storages: &[(&Arc<Storage>, bool)]) -> Result<Loan> {
        let (origin, stream) = (Origin::current(), self.current_stream());
        let bindings: Vec<_> =
            storages.iter().map(|&(storage, writes)| Binding { storage, writes }).collect();
        let mut graph = self.settle(&bindings, WHOLE, &stream, origin)?;
        let buffer =
            |binding: &Binding| Ok(graph[binding.storage.node(&graph)].block()?.buffer.clone());
        let buffers = bindings.iter().map(buffer).collect::<Result<_>>()?;
        let lent = storages.iter().map(|&(storage, writes)| {
            let node = storage.node(&graph);
            graph[node].readers += 1;
            (storage.clone(), writes, node)
        });
        Ok(Loan { device: self, stream, origin, lent: lent.collect(), buffers })
    }
}

impl Loan {
    pub fn queue(&self) -> &Queue {
        self.stream.queue()
    }

    pub fn buffer(&self, index: usize) -> &Buffer {
        &self.buffers[index]
    }

    /// Enqueues a kernel of OpenCL C source, which is built at its first use.
    pub fn launch<'a>(
        &self,
        source: &str,
        name: &str,
        size: WorkSize,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<()> {
        let Ok(kernel) = self.device.build(source, "")?.kernel(name) else {
            crate::error::bail!(Value, "the source has no kernel called '{name}'");
        };
        if size.groups.contains(&0) {
            return Ok(());
        }
        let label = Label { name, interpreted: false, origin: self.origin };
        enqueue(&self.stream, &kernel, size, arguments, label).map(drop)
    }

    /// Shows a command of the borrower's in the profiles that are running.
    pub fn report(&self, name: &str, event: Event) {
        crate::profile::launched(name, false, None, self.origin, &self.stream, Some(event));
    }

    /// Puts later work on the arrays after what the borrower has enqueued.
    pub fn end(&mut self) -> Result<()> {
        let lent = std::mem::take(&mut self.lent);
        if lent.is_empty() {
            return Ok(());
        }
        let mut graph = self.device.graph()?;
        let bindings: Vec<_> =
            lent.iter().map(|(storage, writes, _)| Binding { storage, writes: *writes }).collect();
        let ticket = self.stream.issue();
        for &(ref storage, writes, node) in &lent {
            if writes {
                storage.note_write(&graph);
            }
            graph.note(node, writes, &ticket, self.origin);
            graph.drop_reader(node);
        }
        conclude(graph, &bindings, WHOLE, &self.stream)?;
        Ok(self.queue().flush()?)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // A failed command still raises when its array is read.
        let _ = self.end();
    }
}
