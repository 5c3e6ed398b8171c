//! The launch that consecutive jobs share, while it is being filled.
//!
//! Its nodes already count as stored, so it is sent before the graph is unlocked, and before any
//! other command.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::codegen::{Chain, Footprint, SEQUENCE_BUFFERS, Slabs, Turn, close_tape, tape_length};
use crate::device::{Block, Capabilities, Stream, Ticket};
use crate::host::Origin;
use crate::layout::small;
use crate::opencl::{Argument, Buffer};
use crate::{Result, profile};

#[derive(Default)]
pub(super) struct Batch {
    /// The chain, the command that it will be, and what asked for its last result.
    open: Option<(Chain, Ticket, Origin)>,
    buffers: SmallVec<[Arc<Buffer>; SEQUENCE_BUFFERS]>,
    /// By position in `buffers`.
    footprint: Footprint<u8>,
    /// For the full slabs, and for a shorter last one.
    tapes: [Vec<u64>; 2],
    /// Kept only for a profile.
    origins: Vec<Origin>,
}

impl Batch {
    fn position(&self, buffer: &Arc<Buffer>) -> Option<u8> {
        self.buffers.iter().position(|known| Arc::ptr_eq(known, buffer)).map(|at| at as u8)
    }

    /// The plan only expects jobs to be independent from slab to slab. This checks it, on the
    /// buffers that they were really given.
    pub fn has_room_for(
        &self,
        turn: &Turn,
        blocks: &[&Block],
        stream: &Stream,
        device: &Capabilities,
    ) -> bool {
        let Some((chain, ticket, _)) = &self.open else { return true };
        let positions = || blocks.iter().map(|block| self.position(&block.buffer));
        let mut touches = positions().zip(&turn.touches);
        (chain, ticket.stream.id()) == (&turn.chain, stream.id())
            && self.tapes[0].len() + turn.full.length(blocks.len()) < tape_length(device)
            && self.buffers.len() + positions().filter(Option::is_none).count() <= SEQUENCE_BUFFERS
            && touches.all(|(at, &touch)| at.is_none_or(|at| self.footprint.allows(&at, touch)))
    }

    pub fn add(
        &mut self,
        turn: &Turn,
        blocks: &[&Block],
        stream: &Arc<Stream>,
        origin: Origin,
    ) -> Ticket {
        let (_, ticket, last) = self.open.get_or_insert_with(|| {
            let Slabs { rows, height } = turn.chain.slabs;
            self.tapes[0].push(0);
            self.tapes[1].push((rows / height) as u64);
            (turn.chain.clone(), stream.reserve(), origin)
        });
        *last = origin;
        let ticket = ticket.clone();
        let positions = small::<u8, SEQUENCE_BUFFERS>(blocks.len(), |index| {
            let buffer = &blocks[index].buffer;
            self.position(buffer).unwrap_or_else(|| {
                self.buffers.push(buffer.clone());
                self.buffers.len() as u8 - 1
            })
        });
        positions.iter().zip(&turn.touches).for_each(|(&at, &touch)| self.footprint.add(at, touch));
        turn.full.write(&positions, &mut self.tapes[0]);
        turn.rest.iter().for_each(|rest| rest.write(&positions, &mut self.tapes[1]));
        self.origins.extend(profile::attributed());
        ticket
    }

    /// If the driver refuses it, whatever it was to write raises when it is read.
    pub fn send(&mut self, device: &Capabilities) -> Result<()> {
        let Some((chain, ticket, origin)) = self.open.take() else { return Ok(()) };
        let (later, own) = (profile::attributed(), std::mem::take(&mut self.origins));
        profile::attribute(|| own);
        let outcome = self.launch(&chain, &ticket.stream, origin, device);
        profile::attribute(|| later);
        ticket.sent(&outcome);
        self.buffers.clear();
        self.footprint = Footprint::default();
        self.tapes.iter_mut().for_each(Vec::clear);
        outcome
    }

    fn launch(
        &mut self,
        Chain { sequence, slabs: Slabs { rows, height } }: &Chain,
        stream: &Stream,
        origin: Origin,
        device: &Capabilities,
    ) -> Result<()> {
        let Ok(kernel) = sequence.kernel(device) else { unreachable!("a turn's kernel is built") };
        let counts = [rows / height, usize::from(rows % height > 0)];
        for (tape, slabs) in self.tapes.iter_mut().zip(counts).filter(|each| each.1 > 0) {
            close_tape(tape, device);
            let buffers = self.buffers.iter().map(|buffer| Argument::Buffer(buffer));
            let buffers = buffers.chain(std::iter::repeat(Argument::Null)).take(SEQUENCE_BUFFERS);
            let arguments = std::iter::once(Argument::Words(tape)).chain(buffers);
            let size = sequence.work_size(slabs, device);
            let event = kernel.launch(stream.queue(), size, arguments, profile::is_running())?;
            profile::launched(&sequence.name, false, Some(kernel), origin, stream, event);
        }
        Ok(())
    }
}
