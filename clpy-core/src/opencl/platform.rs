//! Platforms, devices and contexts.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use cl3::device as query;
use cl3::info_type::InfoType;

use super::{Imitation, Result, create, handle};

handle!(
    /// One vendor's driver.
    pub Platform
);
handle!(
    /// A device of a platform.
    #[derive(Clone, Copy)]
    pub DeviceId
);
handle!(pub(super) RawContext, clReleaseContext);

/// The kinds of device, from most to least preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Gpu,
    Accelerator,
    Cpu,
    /// A simulator, which claims to be of every kind.
    Simulator,
}

fn text(info: Result<InfoType, i32>) -> String {
    info.map(|info| String::from(info).trim().to_owned()).unwrap_or_default()
}

impl Platform {
    pub fn name(&self) -> String {
        text(cl3::platform::get_platform_info(self.0, cl3::platform::CL_PLATFORM_NAME))
    }

    pub fn version(&self) -> String {
        text(cl3::platform::get_platform_info(self.0, cl3::platform::CL_PLATFORM_VERSION))
    }

    /// The devices that are switched on, can compile source, and have OpenCL 1.2.
    pub fn devices(&self) -> Vec<DeviceId> {
        let ids = query::get_device_ids(self.0, query::CL_DEVICE_TYPE_ALL).unwrap_or_default();
        let needs = [query::CL_DEVICE_AVAILABLE, query::CL_DEVICE_COMPILER_AVAILABLE];
        let usable = |device: &DeviceId| needs.iter().all(|&need| device.number(need) != 0);
        // A loader would call an older driver's missing functions through null pointers.
        let is_recent = |device: &DeviceId| {
            let version = device.text(query::CL_DEVICE_VERSION);
            !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1")
        };
        ids.into_iter().map(DeviceId).filter(usable).filter(is_recent).collect()
    }
}

impl DeviceId {
    /// A string property; empty if the driver does not know it.
    pub fn text(self, property: u32) -> String {
        text(query::get_device_info(self.0, property))
    }

    /// A numeric, flag or boolean property; zero if the driver does not know it.
    pub fn number(self, property: u32) -> u64 {
        match query::get_device_info(self.0, property) {
            Ok(InfoType::Uint(value)) => value.into(),
            Ok(InfoType::Ulong(value)) => value,
            Ok(InfoType::Size(value)) => value as u64,
            _ => 0,
        }
    }

    /// The largest extent of a work-group along each of the first three axes.
    pub fn max_group_shape(self) -> [usize; 3] {
        let sizes = query::get_device_info(self.0, query::CL_DEVICE_MAX_WORK_ITEM_SIZES);
        let sizes = sizes.map(InfoType::to_vec_size).unwrap_or_default();
        std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1))
    }

    /// The domain, bus, device and function, if the driver has `cl_khr_pci_bus_info`.
    pub fn pci_address(self) -> Option<[u32; 4]> {
        let bytes = query::get_device_data(self.0, query::CL_DEVICE_PCI_BUS_INFO_KHR).ok()?;
        let words: [[u8; 4]; 4] = bytes.as_chunks().0.try_into().ok()?;
        Some(words.map(u32::from_ne_bytes))
    }

    /// Whether it has memory of its own.
    pub fn is_discrete(self) -> bool {
        self.kind() != DeviceKind::Cpu && self.number(query::CL_DEVICE_HOST_UNIFIED_MEMORY) == 0
    }

    pub fn kind(self) -> DeviceKind {
        let flags = self.number(query::CL_DEVICE_TYPE);
        match (flags & query::CL_DEVICE_TYPE_GPU != 0, flags & query::CL_DEVICE_TYPE_CPU != 0) {
            (true, true) => DeviceKind::Simulator,
            (true, false) => DeviceKind::Gpu,
            (false, true) => DeviceKind::Cpu,
            (false, false) => DeviceKind::Accelerator,
        }
    }
}

/// A context that holds one device.
#[derive(Debug)]
pub struct Context {
    pub(super) raw: RawContext,
    pub(super) device: DeviceId,
    pub imitation: Imitation,
}

impl Context {
    /// With `is_verbose`, what the driver has to say about errors goes to standard error.
    pub fn new(device: DeviceId, imitation: Imitation, is_verbose: bool) -> Result<Self> {
        unsafe extern "C" fn show(text: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {
            // SAFETY: the driver passes a NUL-terminated string.
            let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
            let line = format!("OpenCL: {text}\n");
            let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
        }

        let notify = is_verbose.then_some(show as _);
        let raw = create!(clCreateContext(null(), 1, &raw const device.0, notify, null_mut()))?;
        Ok(Self { raw: RawContext::own(raw), device, imitation })
    }
}
