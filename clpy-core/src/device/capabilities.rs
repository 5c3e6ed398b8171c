//! The one description of what a device can do. Everything else asks this, never the driver,
//! so that masking a capability here stands in for a device that lacks it.

use cl3::device as query;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::opencl::{DeviceId, DeviceKind, Imitation};
use crate::{Error, Result};

/// PCI vendor numbers.
const AMD: u64 = 0x1002;
const NVIDIA: u64 = 0x10de;

/// NVIDIA's and AMD's drivers have refused fewer bytes of arguments than they report.
const MOST_GPU_ARGUMENT_BYTES: usize = 3520;

/// More than any GPU reports.
const MOST_MASKED_UNITS: u64 = 4096;

/// Masks that stand for a family of GPUs, each at the low end of what its devices list.
const PROFILES: [(&str, &str); 4] = [
    (
        "apple",
        "schedule=gpu,fp64=0,fp16=0,int64_atomics=0,sub_groups=0,exact_divide=0,fixed_addresses=0,\
         max_group_size=256,local_memory=32768,max_argument_bytes=1024,max_buffer_size=1073741824",
    ),
    (
        "arc",
        "schedule=gpu,unified_memory=0,fp64=0,max_group_size=1024,local_memory=65536,\
         max_argument_bytes=2048,max_buffer_size=2147483648",
    ),
    (
        "amd",
        "schedule=gpu,unified_memory=0,max_group_size=256,max_required_group_size=1024,\
         local_memory=65536,max_argument_bytes=1024,max_buffer_size=2147483648",
    ),
    (
        "nvidia",
        "schedule=gpu,unified_memory=0,fp16=0,sub_groups=0,max_group_size=1024,local_memory=49152,\
         max_argument_bytes=3520,compute_units=132",
    ),
];

/// How generated kernels divide their work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    /// Explicit vectors, a long loop per work-item, and no barriers.
    Cpu,
    /// Many work-items with coalesced loads, which cooperate through local memory.
    Gpu,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capabilities {
    pub schedule: Schedule,
    pub fp64: bool,
    pub fp16: bool,
    pub int64_atomics: bool,
    pub sub_groups: bool,
    pub images: bool,
    pub inline_ptx: bool,
    /// Whether a kernel can tell the driver to vectorise across work-items.
    pub vector_hint: bool,
    /// Whether float32 division and square root can be correctly rounded.
    pub exact_divide: bool,
    /// Whether each lane of a vector maths function is right whatever the others hold.
    pub independent_lanes: bool,
    /// Whether a loop runs for as many turns as it should. Otherwise every launch is checked.
    pub long_loops: bool,
    /// Whether the device works in the host's memory.
    pub unified_memory: bool,
    /// Whether buffers may lie at fixed addresses. That is checked before it is relied on.
    pub fixed_addresses: bool,
    pub compute_units: usize,
    /// The width of the device's SIMD registers, in bytes.
    pub vector_bytes: usize,
    pub max_group_size: usize,
    /// The largest group of a kernel that is built for one group size.
    pub max_required_group_size: usize,
    pub local_memory: usize,
    pub global_memory: usize,
    pub max_buffer_size: usize,
    pub max_argument_bytes: usize,
    /// Expressions on more elements than this are compiled at first sight.
    pub interpret_up_to: usize,
    /// The memory that one work-group can expect to stay in a cache between jobs.
    pub cache_bytes: usize,
}

impl Capabilities {
    pub fn of(device: DeviceId) -> Self {
        let extensions = device.text(query::CL_DEVICE_EXTENSIONS);
        let has = |name| extensions.split(' ').any(|extension| extension == name);
        let size = |property| device.number(property) as usize;
        let float_flags = device.number(query::CL_DEVICE_SINGLE_FP_CONFIG);
        let is_cpu = device.kind() == DeviceKind::Cpu;
        // It runs work-items in SIMD lanes as a GPU does, and cuts each one's loops short after
        // 65,535 turns. The interpreter kernel crashes its compiler.
        let is_llvmpipe = device.text(query::CL_DEVICE_NAME).starts_with("llvmpipe");
        let vendor = device.number(query::CL_DEVICE_VENDOR_ID);
        let max_group_size =
            size(query::CL_DEVICE_MAX_WORK_GROUP_SIZE).min(device.max_group_shape()[0]);
        Self {
            schedule: if is_cpu && !is_llvmpipe { Schedule::Cpu } else { Schedule::Gpu },
            fp64: has("cl_khr_fp64"),
            fp16: has("cl_khr_fp16"),
            int64_atomics: has("cl_khr_int64_base_atomics"),
            sub_groups: has("cl_khr_subgroups") || has("cl_intel_subgroups"),
            vector_hint: has("cl_intel_vec_len_hint"),
            inline_ptx: vendor == NVIDIA && has("cl_nv_compiler_options"),
            images: size(query::CL_DEVICE_IMAGE_SUPPORT) != 0,
            exact_divide: float_flags & query::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            // In PoCL, one huge argument to a sine spoils the small ones beside it, and the
            // float64 `pow` and `fmod` mix their lanes up.
            independent_lanes: !device.text(query::CL_DEVICE_VERSION).contains("PoCL"),
            long_loops: !is_llvmpipe,
            unified_memory: !device.is_discrete(),
            // Apple's driver is built on Metal, which binds only a kernel's own arguments.
            fixed_addresses: size(query::CL_DEVICE_ADDRESS_BITS) == 64
                && (is_cpu || !cfg!(target_os = "macos")),
            compute_units: size(query::CL_DEVICE_MAX_COMPUTE_UNITS).max(1),
            vector_bytes: 4 * size(query::CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT).max(1),
            max_group_size,
            // AMD's GPUs report 256, and run more when a kernel names its size.
            max_required_group_size: if vendor == AMD && !is_cpu {
                max_group_size.max(1024)
            } else {
                max_group_size
            },
            local_memory: size(query::CL_DEVICE_LOCAL_MEM_SIZE),
            global_memory: match size(query::CL_DEVICE_GLOBAL_MEM_SIZE) {
                memory if is_cpu => share_of_host_memory(memory),
                memory => memory,
            },
            max_buffer_size: size(query::CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            max_argument_bytes: match size(query::CL_DEVICE_MAX_PARAMETER_SIZE) {
                // The check of its loops takes a pointer.
                bytes if is_llvmpipe => bytes - 8,
                bytes if is_cpu => bytes,
                bytes => bytes.min(MOST_GPU_ARGUMENT_BYTES),
            },
            interpret_up_to: if is_llvmpipe {
                0
            } else if is_cpu {
                1 << 16
            } else {
                1 << 20
            },
            cache_bytes: if is_cpu { 384 << 10 } else { 32 << 10 },
        }
    }

    /// Applies a mask such as `fp64=0,max_group_size=256,schedule=gpu`. A mask can switch a
    /// feature off or lower a limit, but never claim more than the device has, except for compute
    /// units, which only decide how work is divided. The name of a profile stands for its entries.
    pub fn masked(&self, mask: &str) -> Result<Self> {
        let invalid = |cause: String| Error::Setting(format!("CLPY_MASK={mask}: {cause}"));
        let mut fields = self.fields();
        let expanded = mask.split(',').map(str::trim).flat_map(|entry| {
            let profile = PROFILES.iter().find(|(name, _)| name.eq_ignore_ascii_case(entry));
            profile.map_or(entry, |profile| profile.1).split(',')
        });
        let entries: Vec<_> = expanded.filter(|entry| !entry.is_empty()).collect();
        for entry in &entries {
            let (name, text) = entry.split_once('=').unwrap_or((entry, "0"));
            let Some(field) = fields.get_mut(name) else {
                let known = fields.keys().cloned().collect::<Vec<_>>().join(", ");
                let profiles = PROFILES.map(|profile| profile.0).join(", ");
                let advice = format!("use {known}, or one of the profiles {profiles}");
                return Err(invalid(format!("there is no capability '{name}'; {advice}")));
            };
            *field = match (&*field, text.parse::<u64>()) {
                (Value::String(_), _) => text.into(),
                (Value::Bool(has), Ok(keep)) => (*has && keep != 0).into(),
                (_, Ok(units @ 1..=MOST_MASKED_UNITS)) if name == "compute_units" => units.into(),
                (Value::Number(limit), Ok(lower)) if lower > 0 || name == "interpret_up_to" => {
                    limit.as_u64().min(Some(lower)).into()
                }
                _ => return Err(invalid(format!("'{text}' is not a value for {name}"))),
            };
        }
        let mut masked: Self =
            serde_json::from_value(fields.into()).map_err(|error| invalid(error.to_string()))?;
        // A lowered group size is a hard limit, unless the mask also says how far a kernel may go.
        let says_how_far = entries.iter().any(|entry| entry.starts_with("max_required_group_size"));
        if masked.max_group_size < self.max_group_size && !says_how_far {
            masked.max_required_group_size = masked.max_group_size;
        }
        Ok(masked)
    }

    /// What the driver must be made to refuse, for the `real` device to behave as this one.
    pub fn imitation(&self, real: &Self) -> Imitation {
        let lowered = |limit: fn(&Self) -> usize| Some(limit(self)).filter(|&n| n < limit(real));
        Imitation {
            group_size: lowered(|has| has.max_group_size),
            required_group_size: lowered(|has| has.max_required_group_size),
            local_memory: lowered(|has| has.local_memory),
            argument_bytes: lowered(|has| has.max_argument_bytes),
            lacks_fp64: real.fp64 && !self.fp64,
            lacks_fp16: real.fp16 && !self.fp16,
            lacks_int64_atomics: real.int64_atomics && !self.int64_atomics,
        }
    }

    /// Every capability by name.
    pub fn fields(&self) -> serde_json::Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("a struct of numbers serialises to an object"),
        }
    }
}

/// A CPU's driver reports all the machine's memory. The system would kill a process that used it
/// all, or more than its container has, before any allocation failed.
fn share_of_host_memory(reported: usize) -> usize {
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = files.map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok());
    limits.into_iter().flatten().fold(reported, usize::min) / 8 * 7
}
