//! What to translate, and for which kind of device.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Everything but the source that decides the output.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Search this folder for included files
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub define: Vec<String>,

    /// The C++ dialect. Earlier ones are read as C++17
    #[arg(long = "std", value_enum, default_value_t)]
    pub standard: Standard,

    /// Translate this kernel template instance too, such as 'scale<float, 4>'
    #[arg(long, value_name = "EXPRESSION")]
    pub instantiate: Vec<String>,

    /// Write only this kernel, given by its mangled or its CUDA name
    #[arg(long, value_name = "KERNEL")]
    pub only: Vec<String>,

    /// Make this __device__ function callable from OpenCL C that follows the output
    #[arg(long, value_name = "FUNCTION")]
    pub export: Vec<String>,

    /// Start every file-scope name in the output with this
    #[arg(long, default_value = "", hide_default_value = true)]
    pub prefix: String,

    /// Write the kernels that translate, even if others do not
    #[arg(long)]
    pub keep_going: bool,

    /// Report errors in host code too, as NVRTC does
    #[arg(long)]
    pub strict: bool,

    /// Round a product before it is added, as nvcc's --fmad=false does
    #[arg(long)]
    pub no_fmad: bool,

    #[command(flatten)]
    pub target: Target,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
pub enum Standard {
    #[default]
    #[serde(rename = "c++17")]
    #[value(name = "c++17", aliases = ["c++03", "c++11", "c++14"])]
    Cpp17,
    #[serde(rename = "c++20")]
    #[value(name = "c++20")]
    Cpp20,
}

/// The device and the host that the output is for. The default suits any of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// Use the faster forms that these features of the device allow
    #[arg(long = "target", value_enum, value_delimiter = ',', value_name = "FEATURES")]
    pub features: Vec<Feature>,

    /// The device has no double precision: compute doubles in software, or as floats if only
    /// literals make them
    #[arg(long)]
    pub no_fp64: bool,

    /// With `no_fp64`, the host joins the output to other code and passes it all to `softfloat`.
    #[arg(skip)]
    pub keeps_doubles: bool,

    /// The device has no 64-bit atomics: refuse the kernels that need them
    #[arg(long)]
    pub no_int64_atomics: bool,

    /// Pass each pointer parameter of a kernel as a buffer and a ulong offset in bytes
    #[arg(long)]
    pub pointer_offsets: bool,

    /// Translate for this block size only, and require it of the driver
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_block_size)]
    pub block_size: Option<[u32; 3]>,

    /// Let the host run each block of --block-size as work-groups of any size
    #[arg(long, requires = "block_size")]
    pub split_blocks: bool,
}

/// Something beyond OpenCL C 1.2 that a device offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    /// NVIDIA's driver, with inline PTX
    Nvidia,
    /// Intel's sub-groups of 32. They serve as warps if --block-size is a multiple of 32 wide
    SubGroups,
    /// cl_ext_float_atomics; build with -cl-std=CL3.0
    FloatAtomics,
    /// A CPU. `#pragma unroll` is kept only where it can turn an array into registers, and the
    /// driver may not reorder a loop's sum of floats
    Cpu,
}

impl Feature {
    /// The macro that tells the built-in headers about the feature.
    pub fn macro_name(self) -> &'static str {
        match self {
            Self::Nvidia => "__ULTIMA_NVIDIA__",
            Self::SubGroups => "__ULTIMA_SUB_GROUPS__",
            Self::FloatAtomics => "__ULTIMA_FLOAT_ATOMICS__",
            Self::Cpu => "__ULTIMA_CPU__",
        }
    }
}

/// CUDA's limit.
const MAX_BLOCK_THREADS: u64 = 1024;

impl Options {
    /// Says what is wrong with options that cannot be used.
    pub fn check(&self) -> Result<(), String> {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if !self.prefix.chars().all(is_word)
            || self.prefix.starts_with(|c: char| c.is_ascii_digit())
        {
            return Err(format!("the prefix {:?} cannot start an identifier", self.prefix));
        }
        // These are written into the source, where they must stay one expression.
        for name in self.instantiate.iter().chain(&self.export) {
            let is_allowed = |c: char| is_word(c) || " \t:<>,*&()[]+-/%.'!~|^=?".contains(c);
            let mut depth = 0;
            let balanced = name.chars().all(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth >= 0
            });
            let has_comment = name.contains("//") || name.contains("/*");
            if !name.chars().all(is_allowed) || !balanced || depth != 0 || has_comment {
                return Err(format!("{name:?} is not the name of a function"));
            }
        }
        match self.target.block_size {
            None if self.target.split_blocks => Err("splitting blocks needs a block size".into()),
            None => Ok(()),
            Some(size) => {
                match size.iter().fold(1u64, |n, side| n.saturating_mul((*side).into())) {
                    1..=MAX_BLOCK_THREADS => Ok(()),
                    n => Err(format!("a block has 1 to {MAX_BLOCK_THREADS} threads, not {n}")),
                }
            }
        }
    }
}

fn parse_block_size(text: &str) -> Result<[u32; 3], String> {
    let mut size = [1; 3];
    for (axis, side) in text.split(',').enumerate() {
        let slot = size.get_mut(axis).ok_or("a block has at most three dimensions")?;
        *slot = side.trim().parse().map_err(|_| format!("{side:?} is not a whole number"))?;
    }
    Ok(size)
}
