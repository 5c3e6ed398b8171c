//! Transfers. A discrete GPU reaches full speed only from page-locked memory, so large ones pass
//! through two pinned chunks: the host fills one while the device moves the other.

use std::sync::LazyLock;
use std::thread;

use parking_lot::Mutex;

use super::{Device, Stream};
use crate::Result;
use crate::opencl::{self, Buffer, PinnedBuffer};

const CHUNK: usize = 4 << 20;
/// An upload up to this size is copied, so that the host need not wait for the device.
const SMALL_UPLOAD: usize = 256 << 10;

type Chunks = [PinnedBuffer; 2];

/// Pinning is slow, so chunks are kept.
static SPARE: Mutex<Vec<Chunks>> = Mutex::new(Vec::new());
const MOST_SPARE: usize = 4;

/// Enqueues one write to the buffer that it is given, and does not wait for it.
pub(crate) type Write<'a> = &'a mut dyn FnMut(&Buffer) -> opencl::Result<()>;

impl Device {
    /// Returns when it has finished with `bytes`. `in_order` gives each write its buffer, and its
    /// place among other threads' work on that.
    pub(crate) fn write(
        &self,
        stream: &Stream,
        offset: usize,
        bytes: &[u8],
        in_order: impl Fn(Write) -> Result<()> + Sync,
    ) -> Result<()> {
        if bytes.len() <= SMALL_UPLOAD {
            return in_order(&mut |target| stream.queue.write_later(target, offset, bytes.into()));
        }
        stream.drain(|queue| {
            let Some(mut chunks) = self.chunks_for(stream, bytes.len()) else {
                let mut upload = None;
                in_order(&mut |target| {
                    queue.start_upload(target, offset, bytes).map(|started| upload = Some(started))
                })?;
                return Ok(upload.map_or(Ok(()), |upload| upload.finish())?);
            };
            for (index, piece) in bytes.chunks(CHUNK).enumerate() {
                let (chunk, offset) = (&mut chunks[index % 2], offset + index * CHUNK);
                copy(piece, &mut chunk.bytes()?[..piece.len()]);
                in_order(&mut |target| chunk.start_upload(target, offset, piece.len()))?;
            }
            keep(chunks)
        })
    }

    pub(crate) fn read(
        &self,
        stream: &Stream,
        source: &Buffer,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<()> {
        stream.drain(|queue| {
            let total = bytes.len();
            let Some(mut chunks) = self.chunks_for(stream, total) else {
                return Ok(queue.read(source, offset, bytes)?);
            };
            chunks[0].start_download(source, offset, CHUNK.min(total))?;
            for (index, piece) in bytes.chunks_mut(CHUNK).enumerate() {
                let next = (index + 1) * CHUNK;
                if next < total {
                    let size = CHUNK.min(total - next);
                    chunks[(index + 1) % 2].start_download(source, offset + next, size)?;
                }
                copy(&chunks[index % 2].bytes()?[..piece.len()], piece);
            }
            keep(chunks)
        })
    }

    /// `None` if the transfer would gain nothing, or the system will pin no more memory.
    fn chunks_for(&self, stream: &Stream, bytes: usize) -> Option<Chunks> {
        if self.capabilities().unified_memory || bytes < CHUNK / 4 {
            return None;
        }
        let kept = SPARE.lock().extract_if(.., |chunks| chunks[0].is_on(&stream.queue)).next();
        let pin = || PinnedBuffer::new(self.context(), stream.queue.clone(), CHUNK).ok();
        kept.or_else(|| Some([pin()?, pin()?]))
    }
}

/// One core moves a fraction of what the bus can, so a few share a chunk.
fn copy(from: &[u8], to: &mut [u8]) {
    const SHARE: usize = CHUNK / 4;
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

    let threads = CORES.min(from.len() / SHARE);
    let shares = Mutex::new(from.chunks(SHARE).zip(to.chunks_mut(SHARE)));
    let next = || shares.lock().next();
    let work = || std::iter::from_fn(next).for_each(|(from, to)| to.copy_from_slice(from));
    thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
}

/// Waits for the chunks' last transfers, and keeps them for the next.
fn keep(mut chunks: Chunks) -> Result<()> {
    chunks.iter_mut().try_for_each(|chunk| chunk.bytes().map(drop))?;
    let mut spare = SPARE.lock();
    spare.insert(0, chunks);
    spare.truncate(MOST_SPARE);
    Ok(())
}
