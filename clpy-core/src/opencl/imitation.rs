//! Makes a driver refuse what a smaller device would.

use cl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES};

use super::{Result, check};

/// Each limit is `None`, and each flag false, where the driver is left to judge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Imitation {
    pub group_size: Option<usize>,
    /// For a kernel that names its group size.
    pub required_group_size: Option<usize>,
    pub local_memory: Option<usize>,
    pub argument_bytes: Option<usize>,
    pub lacks_fp64: bool,
    pub lacks_fp16: bool,
    pub lacks_int64_atomics: bool,
}

impl Imitation {
    /// Lines to put before a source, so that it does not build if it uses what the device lacks.
    pub fn preamble(&self) -> String {
        let mut lines = String::new();
        let mut withdraw = |extension: &str, stem: &str, endings: &[&str]| {
            lines += &format!("#undef {extension}\n");
            for name in endings.iter().map(|ending| format!("{stem}{ending}")) {
                lines += &format!("#undef {name}\n#define {name} {name}_needs_{extension}\n");
            }
        };
        if self.lacks_fp64 {
            withdraw("cl_khr_fp64", "double", &["", "2", "3", "4", "8", "16"]);
        }
        if self.lacks_fp16 {
            // Any device has pointers to `half` itself.
            withdraw("cl_khr_fp16", "half", &["2", "3", "4", "8", "16"]);
        }
        if self.lacks_int64_atomics {
            let base = ["add", "sub", "inc", "dec", "xchg", "cmpxchg"];
            withdraw("cl_khr_int64_base_atomics", "atom_", &base);
            withdraw("cl_khr_int64_extended_atomics", "atom_", &["min", "max", "and", "or", "xor"]);
        }
        if lines.is_empty() { lines } else { lines + "#line 1\n" }
    }

    pub(super) fn check_launch(&self, group: usize, local: usize, arguments: usize) -> Result<()> {
        let exceeds = |amount, limit: Option<usize>| limit.is_some_and(|limit| amount > limit);
        let code = if exceeds(group, self.group_size) {
            CL_INVALID_WORK_GROUP_SIZE
        } else if exceeds(local, self.local_memory) || exceeds(arguments, self.argument_bytes) {
            CL_OUT_OF_RESOURCES
        } else {
            0
        };
        check("clEnqueueNDRangeKernel", code)
    }
}
