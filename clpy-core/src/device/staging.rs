//! Blocking transfers. A discrete GPU reaches full speed only from page-locked memory, so
//! large ones pass through two pinned chunks: the host fills one while the device moves the other.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Device, Stream};
use crate::Result;
use crate::opencl::{self, Buffer, PinnedBuffer};

const CHUNK: usize = 4 << 20;

/// Pinning is slow, so chunks are kept, each pair with the stream that it is mapped on.
static SPARE: Mutex<Vec<(u64, [PinnedBuffer; 2])>> = Mutex::new(Vec::new());
const MOST_SPARE: usize = 4;

impl Device {
    pub(crate) fn write(
        &self,
        stream: &Arc<Stream>,
        target: &Buffer,
        offset: usize,
        bytes: &[u8],
    ) -> Result<()> {
        if !self.stages(bytes.len()) {
            // Such a write may return before the commands ahead of it have run.
            return Ok(crate::host::blocking(|| stream.queue.write(target, offset, bytes))?);
        }
        self.with_chunks(stream, |chunks| {
            for (index, piece) in bytes.chunks(CHUNK).enumerate() {
                let chunk = &mut chunks[index % 2];
                chunk.bytes()?[..piece.len()].copy_from_slice(piece);
                chunk.start_upload(target, offset + index * CHUNK, piece.len())?;
            }
            chunks.iter_mut().try_for_each(|chunk| chunk.bytes().map(drop))
        })
    }

    pub(crate) fn read(
        &self,
        stream: &Arc<Stream>,
        source: &Buffer,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<()> {
        if !self.stages(bytes.len()) {
            return stream.drain(|queue| queue.read(source, offset, bytes));
        }
        self.with_chunks(stream, |chunks| {
            let total = bytes.len();
            chunks[0].start_download(source, offset, CHUNK.min(total))?;
            for (index, piece) in bytes.chunks_mut(CHUNK).enumerate() {
                let next = (index + 1) * CHUNK;
                if next < total {
                    chunks[(index + 1) % 2].start_download(
                        source,
                        offset + next,
                        CHUNK.min(total - next),
                    )?;
                }
                piece.copy_from_slice(&chunks[index % 2].bytes()?[..piece.len()]);
            }
            Ok(())
        })
    }

    fn stages(&self, bytes: usize) -> bool {
        !self.capabilities().unified_memory && bytes >= CHUNK / 4
    }

    fn with_chunks(
        &self,
        stream: &Arc<Stream>,
        transfer: impl FnOnce(&mut [PinnedBuffer; 2]) -> opencl::Result<()> + Send,
    ) -> Result<()> {
        stream.drain(|_| {
            let kept = SPARE.lock().extract_if(.., |(owner, _)| *owner == stream.id()).next();
            let pin = || PinnedBuffer::new(self.context(), stream.queue.clone(), CHUNK);
            let mut chunks = match kept {
                Some((_, chunks)) => chunks,
                None => [pin()?, pin()?],
            };
            transfer(&mut chunks)?;
            let mut spare = SPARE.lock();
            spare.insert(0, (stream.id(), chunks));
            spare.truncate(MOST_SPARE);
            Ok(())
        })
    }
}
