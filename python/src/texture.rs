//! The record through which kernels reach a texture, under `clpy.cuda.texture`.

use clpy_core::user::texture::{AddressMode, ChannelKind, Descriptor};
use pyo3::prelude::*;

use crate::errors::raise;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, texture_record);
    Ok(())
}

/// Address modes are CUDA's numbers.
#[derive(Default, FromPyObject)]
struct Sampling {
    address_modes: [usize; 3],
    is_linear: bool,
    has_normalized_coordinates: bool,
    reads_normalized: bool,
    border_color: [f32; 4],
}

/// `texel` is CUDA's number for the kind of channel, the bytes of one, and how many there are.
#[pyfunction]
fn texture_record(
    data: u64,
    row_bytes: u64,
    size: [u32; 3],
    texel: (usize, u32, u32),
    sampling: Option<Sampling>,
) -> PyResult<Vec<u8>> {
    use AddressMode::{Border, Clamp, Mirror, Wrap};
    use ChannelKind::{Float, Signed, Unsigned};

    let (sampling, (kind, channel_bytes, channels)) = (sampling.unwrap_or_default(), texel);
    if size.iter().any(|&side| i32::try_from(side).is_err()) {
        raise!(PyValueError, "a side of a texture must be below 2**31, but its size is {size:?}");
    }
    if kind > 2 || sampling.address_modes.iter().any(|&mode| mode > 3) {
        raise!(PyValueError, "the channel kind or an address mode is not one of CUDA's");
    }
    let descriptor = Descriptor {
        data,
        row_bytes,
        size,
        kind: [Signed, Unsigned, Float][kind],
        channel_bytes,
        channels,
        address_modes: sampling.address_modes.map(|mode| [Wrap, Clamp, Mirror, Border][mode]),
        is_linear: sampling.is_linear,
        has_normalized_coordinates: sampling.has_normalized_coordinates,
        reads_normalized: sampling.reads_normalized,
        border_color: sampling.border_color,
    };
    Ok(descriptor.to_bytes())
}
