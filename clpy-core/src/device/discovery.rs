//! Lists the machine's devices and chooses among them.

use std::cmp::Reverse;
use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;

use cl3::device as query;

use super::Capabilities;
use crate::opencl::{self, DeviceId, DeviceKind};
use crate::{Error, Result, host};

/// A device as the driver describes it, whether or not it was chosen.
#[derive(Clone, Debug, serde::Serialize)]
pub struct DeviceInfo {
    #[serde(skip)]
    pub id: DeviceId,
    #[serde(skip)]
    platform_index: usize,
    pub name: String,
    pub vendor: String,
    pub kind: DeviceKind,
    pub driver: String,
    pub platform: String,
    pub platform_version: String,
    pub clock_mhz: u64,
    pub cache_bytes: u64,
    pub constant_bytes: u64,
    pub error_correction: bool,
    /// The domain, bus, device and function.
    pub pci_address: Option<[u32; 4]>,
    pub capabilities: Capabilities,
}

impl DeviceInfo {
    fn matches(&self, wanted: &str) -> bool {
        // The version is included because only there does PoCL call itself "PoCL".
        let names = [&self.name, &self.platform, &self.platform_version];
        names.iter().any(|name| name.to_lowercase().contains(wanted))
    }

    /// Smaller is better: discrete GPUs, integrated ones, then the CPU drivers by their speed.
    fn rank(&self) -> impl Ord + use<> {
        let drivers = ["intel", "portable", "", "rusticl", "clover"];
        let platform = self.platform.to_lowercase();
        let driver = drivers.iter().rposition(|name| !name.is_empty() && platform.contains(name));
        let has = &self.capabilities;
        (self.kind, has.unified_memory, driver.unwrap_or(2), Reverse(has.global_memory))
    }
}

/// Every device of every platform, the most preferred platform first.
pub fn all_devices() -> &'static [DeviceInfo] {
    static ALL: OnceLock<Vec<DeviceInfo>> = OnceLock::new();
    ALL.get_or_init(|| {
        let mut prefixes = host::environment_prefixes();
        let variables = ["VIRTUAL_ENV", "CONDA_PREFIX"];
        prefixes.extend(variables.iter().filter_map(env::var_os).map(PathBuf::from));
        let mut devices = Vec::new();
        for (platform_index, platform) in opencl::platforms(&prefixes).iter().enumerate() {
            devices.extend(platform.devices().into_iter().map(|id| DeviceInfo {
                id,
                platform_index,
                name: id.text(query::CL_DEVICE_NAME),
                vendor: id.text(query::CL_DEVICE_VENDOR),
                kind: id.kind(),
                driver: id.text(query::CL_DRIVER_VERSION),
                platform: platform.name(),
                platform_version: platform.version(),
                clock_mhz: id.number(query::CL_DEVICE_MAX_CLOCK_FREQUENCY),
                cache_bytes: id.number(query::CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                constant_bytes: id.number(query::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                error_correction: id.number(query::CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0,
                pci_address: id.pci_address(),
                capabilities: Capabilities::of(id),
            }));
        }
        devices.sort_by_key(DeviceInfo::rank);
        devices
    })
}

/// The devices that get numbers: those of the best platform that match `CLPY_DEVICE`, with
/// `CLPY_MASK` applied.
pub fn chosen_devices() -> Result<Vec<DeviceInfo>> {
    let setting = |name| env::var(name).unwrap_or_default();
    let mut chosen = choose(all_devices(), &setting("CLPY_DEVICE"))?;
    for device in &mut chosen {
        device.capabilities = device.capabilities.masked(&setting("CLPY_MASK"))?;
    }
    Ok(chosen)
}

fn choose(all: &[DeviceInfo], wanted: &str) -> Result<Vec<DeviceInfo>> {
    if all.is_empty() {
        return Err(Error::NoDevice(format!("no OpenCL device was found.\n{}", what_to_install())));
    }
    let part = wanted.trim().to_lowercase();
    let mut matching = all.iter().filter(|device| device.matches(&part)).peekable();
    let Some(platform) = matching.peek().map(|best| best.platform_index) else {
        let list: String = all.iter().map(|d| format!("\n  {} ({})", d.name, d.platform)).collect();
        return Err(Error::NoDevice(format!("CLPY_DEVICE={wanted} matches none of:{list}")));
    };
    Ok(matching.filter(|device| device.platform_index == platform).cloned().collect())
}

fn what_to_install() -> String {
    let intel = "pip install intel-opencl-rt intel-cmplr-lib-rt  (ClPy's 'cpu' extra)";
    let (gpu, cpu) = match env::consts::OS {
        "macos" => return "macOS includes OpenCL, but a virtual machine may not expose it.".into(),
        "windows" => ("the graphics driver from AMD, Intel or NVIDIA", intel),
        _ => (
            "the OpenCL loader (Debian: ocl-icd-libopencl1) and the vendor's driver: \
             intel-opencl-icd for Intel, ROCm or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi \
             for AMD, the proprietary driver for NVIDIA",
            match env::consts::ARCH {
                "x86_64" => intel,
                _ => "PoCL (Debian: pocl-opencl-icd)",
            },
        ),
    };
    format!("For a GPU, install {gpu}.\nFor the CPU: {cpu}")
}
