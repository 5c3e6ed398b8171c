//! What a host writes to device memory for a texture or a surface object.
//!
//! A kernel's `cudaTextureObject_t` or `cudaSurfaceObject_t` is the device address of these bytes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Descriptor {
    /// The device address of the first texel.
    pub data: u64,
    /// The distance between rows, or 0 if they are packed. Planes and layers follow without a gap.
    pub row_bytes: u64,
    /// Width, height, and depth or the number of layers, in texels. 0 counts as 1.
    pub size: [u32; 3],
    pub kind: ChannelKind,
    /// 1, 2 or 4.
    pub channel_bytes: u32,
    /// 1, 2 or 4.
    pub channels: u32,
    pub address_modes: [AddressMode; 3],
    /// `cudaFilterModeLinear`.
    pub is_linear: bool,
    pub has_normalized_coordinates: bool,
    /// `cudaReadModeNormalizedFloat`.
    pub reads_normalized: bool,
    pub border_color: [f32; 4],
}

/// In the order of `cudaChannelFormatKind`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChannelKind {
    Signed,
    Unsigned,
    #[default]
    Float,
}

/// In the order of `cudaTextureAddressMode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AddressMode {
    #[default]
    Wrap,
    Clamp,
    Mirror,
    Border,
}

impl Descriptor {
    /// The layout of `Texture` in the header `ultima/texture.h`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let size = self.size.map(|side| side.max(1));
        let packed = u64::from(size[0]) * u64::from(self.channels) * u64::from(self.channel_bytes);
        let wide = [self.data, self.row_bytes.max(packed)];
        let words = (size.into_iter())
            .chain([self.kind as u32, self.channel_bytes, self.channels])
            .chain(self.address_modes.map(|mode| mode as u32))
            .chain(
                [self.is_linear, self.has_normalized_coordinates, self.reads_normalized]
                    .map(u32::from),
            )
            .chain(self.border_color.map(f32::to_bits));
        wide.into_iter()
            .flat_map(u64::to_le_bytes)
            .chain(words.flat_map(u32::to_le_bytes))
            .collect()
    }
}
