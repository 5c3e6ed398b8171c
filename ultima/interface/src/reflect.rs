//! What a host needs to know to call the output. `--reflect` writes it as JSON.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reflection {
    pub kernels: Vec<Signature>,
    /// The exported `__device__` functions.
    pub functions: Vec<Signature>,
    /// The `__device__` and `__constant__` variables. The host keeps one buffer for each.
    pub globals: Vec<Variable>,
    /// The OpenCL extensions that the output needs.
    pub extensions: Vec<String>,
}

/// A kernel or an exported function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// The name in the OpenCL C.
    pub name: String,
    /// The name in the source, with its namespaces and template arguments.
    pub cuda_name: String,
    /// The symbol that CUDA would give it.
    pub mangled_name: String,
    /// The `instantiate` or `export` options that name it.
    pub name_expressions: Vec<String>,
    pub parameters: Vec<Parameter>,
    /// The arguments that follow those of `parameters`.
    pub hidden: Vec<Hidden>,
    pub result: Option<Layout>,
    /// Bytes of shared memory, apart from the dynamic part.
    pub shared_bytes: u64,
    /// The first argument of `__launch_bounds__`.
    pub max_threads: Option<u32>,
    /// Whether threads wait for each other, in a barrier or a warp operation.
    pub synchronizes: bool,
    /// Whether it follows pointers that it finds in memory or makes from integers, and so may
    /// read or write buffers that are not among its arguments.
    pub follows_pointers: bool,
    /// Whether it touches nothing but its arguments, and does not depend on which thread runs it.
    pub is_pure: bool,
}

impl Signature {
    /// Whether a block may run as several work-groups.
    pub fn can_split_blocks(&self) -> bool {
        !self.synchronizes
            && self.shared_bytes == 0
            && !self.hidden.contains(&Hidden::DynamicShared)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub layout: Layout,
    /// Whether the memory that a pointer or a reference refers to may be read.
    pub reads: bool,
    /// Whether it may be written.
    pub writes: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub size: u64,
    pub alignment: u64,
    #[serde(flatten)]
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Scalar {
        scalar: Scalar,
    },
    /// The pointee is left out for `void` and for a pointer inside another type.
    Pointer {
        pointee: Option<Box<Layout>>,
    },
    Array {
        element: Box<Layout>,
        length: u64,
    },
    /// A struct, class or union, with its name in the OpenCL C.
    Struct {
        name: String,
        fields: Vec<Member>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub offset: u64,
    pub layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub fn opencl_name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I8 => "char",
            Self::U8 => "uchar",
            Self::I16 => "short",
            Self::U16 => "ushort",
            Self::I32 => "int",
            Self::U32 => "uint",
            Self::I64 => "long",
            Self::U64 => "ulong",
            Self::F32 => "float",
            Self::F64 => "double",
        }
    }

    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Converts an integer to this integer type.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - 8 * self.size();
        match self {
            Self::Bool => (value != 0).into(),
            _ if self.is_signed() => value << unused >> unused,
            _ => ((value as u128) << unused >> unused) as i128,
        }
    }
}

/// An argument that the source does not declare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Hidden {
    /// Local memory of the launch's dynamic shared size, which must not be 0.
    DynamicShared,
    /// The buffer of the variable at this index of [`Reflection::globals`].
    Global { index: usize },
    /// A buffer of one `uint` that starts as 0. A failed `assert` stores 1, and a trap 2.
    Status,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// The name in the source, with its namespaces.
    pub name: String,
    pub layout: Layout,
    /// The first bytes of its initial value. The rest are zero.
    pub initial_bytes: Vec<u8>,
}
