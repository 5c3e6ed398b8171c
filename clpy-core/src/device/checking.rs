//! `CLPY_CHECK=1`: nothing is deferred, each launch is waited for, and misused memory shows.

use std::sync::{Arc, LazyLock};

use super::{Block, Stream};
use crate::codegen::BUFFER_PADDING;
use crate::{Error, Result};

/// What new memory holds: NaN in every float, and -1 in every signed integer.
const UNWRITTEN: u8 = 0xff;

/// What lies just past the end of a user's array while a kernel runs.
pub(crate) const GUARD: [u8; BUFFER_PADDING] = [0xa5; BUFFER_PADDING];

pub fn is_checking() -> Result<bool> {
    static SETTING: LazyLock<Result<bool>> = LazyLock::new(|| {
        match std::env::var_os("CLPY_CHECK").unwrap_or_default().to_string_lossy().trim() {
            "" | "0" => Ok(false),
            "1" => Ok(true),
            other => Err(Error::Setting(format!("CLPY_CHECK={other}: use 0 or 1"))),
        }
    });
    SETTING.clone()
}

pub(crate) fn mark_unwritten(block: &mut Block, stream: &Arc<Stream>) -> Result<()> {
    block.order(stream, true)?;
    stream.queue().fill(&block.buffer, block.capacity, UNWRITTEN)?;
    block.note(&stream.issue(), true);
    Ok(())
}
