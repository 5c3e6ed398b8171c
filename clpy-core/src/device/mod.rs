//! Devices.

mod capabilities;
mod discovery;

pub use capabilities::{Capabilities, Schedule};
pub use discovery::{DeviceInfo, all_devices, chosen_devices};
