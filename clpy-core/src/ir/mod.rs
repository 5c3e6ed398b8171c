//! The small typed language that every operation is lowered to.
//!
//! A [`Program`] is a straight line of primitives on real numbers. It says nothing of loops or
//! vector widths, so one program becomes scalar code, vector code or interpreter bytecode.

mod builder;
mod complex;
mod element;
mod value;

use smallvec::SmallVec;

pub use complex::Complex;
pub use element::{Element, stored_type};
pub use value::{Like, Value};

/// The types that kernels compute with. Each dtype is defined on these in `element.rs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A mask: true is all ones.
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

impl Type {
    pub fn size(self) -> usize {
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

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// The signed integer of the same size.
    pub fn signed(self) -> Self {
        [Self::I8, Self::I16, Self::I32, Self::I64][self.size().ilog2() as usize]
    }

    /// The unsigned integer of the same size.
    pub fn unsigned(self) -> Self {
        [Self::U8, Self::U16, Self::U32, Self::U64][self.size().ilog2() as usize]
    }
}

/// A scalar OpenCL C function, for what a straight line cannot say. It is declared as
/// `void name(A a, B b, R0* r0, R1* r1)`, and is called once for each lane.
#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub source: String,
    /// Replaces `source` on a device without fp64, for a float32 function that computes in float64.
    pub without_fp64: Option<String>,
    pub results: Vec<Type>,
}

/// Functions live for the whole process, so their address identifies them.
#[derive(Clone, Copy, Debug)]
pub struct Callee(pub &'static Function);

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Callee {}

impl std::hash::Hash for Callee {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// The program's n-th input.
    Input(u16),
    /// Bits in the form of `Scalar`'s words.
    Constant(u64),
    /// Reads a table at an `I64` position, which must be in range.
    Gather(u16),
    /// Integer arithmetic wraps.
    Add,
    Subtract,
    Multiply,
    /// Integer division truncates, and must not trap.
    Divide,
    Remainder,
    Negate,
    And,
    Or,
    Xor,
    Not,
    /// The count must be less than the width.
    ShiftLeft,
    ShiftRight,
    Equal,
    Less,
    LessEqual,
    Select,
    /// Integers wrap. Floats saturate, and become only `I32`, `I64` or `U64`.
    Convert,
    Bitcast,
    /// From the `U16` bits of a float16 to `F32`.
    FromHalf,
    /// From `F32` to the `U16` bits of the nearest float16.
    ToHalf,
    /// An OpenCL built-in that takes vectors, and returns its first argument's type.
    Builtin(&'static str),
    /// Its value is the function's first result.
    Call(Callee),
    /// A later result of the call that is its argument.
    Result(u8),
}

impl Primitive {
    fn cost_in_software(self) -> u32 {
        match self {
            Self::Negate | Self::Select | Self::Result(_) | Self::Builtin("fabs" | "copysign") => 1,
            Self::Equal | Self::Less | Self::LessEqual => 3,
            Self::Convert | Self::Builtin("floor" | "ceil" | "trunc" | "rint") => 5,
            Self::Divide | Self::Builtin("sqrt" | "fma") => 30,
            Self::Builtin(_) => 90,
            Self::Call(_) => 300,
            _ => 12,
        }
    }
}

/// The position of an instruction in its program.
pub type Id = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub primitive: Primitive,
    pub ty: Type,
    /// Earlier instructions.
    pub arguments: SmallVec<[Id; 3]>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    pub results: Vec<Id>,
}

impl Program {
    pub fn type_of(&self, id: Id) -> Type {
        self.instructions[id as usize].ty
    }

    pub fn calls_functions(&self) -> bool {
        self.instructions.iter().any(|each| matches!(each.primitive, Primitive::Call(_)))
    }

    /// Roughly the time to run it, in additions, on a device that has float64 or lacks it.
    pub fn cost(&self, has_fp64: bool) -> u32 {
        let in_software = |instruction: &Instruction| {
            let mut types = instruction.arguments.iter().map(|&id| self.type_of(id));
            !has_fp64 && (instruction.ty == Type::F64 || types.any(|ty| ty == Type::F64))
        };
        let cost = |instruction: &Instruction| match instruction.primitive {
            Primitive::Input(_) | Primitive::Constant(_) | Primitive::Bitcast => 0,
            primitive if in_software(instruction) => primitive.cost_in_software(),
            Primitive::Builtin(
                "fabs" | "copysign" | "floor" | "ceil" | "trunc" | "rint" | "fma",
            ) => 1,
            Primitive::Builtin("sqrt" | "rsqrt") => 6,
            Primitive::Divide if instruction.ty.is_float() => 4,
            Primitive::Gather(_) => 8,
            Primitive::Divide | Primitive::Remainder | Primitive::Builtin(_) => 20,
            Primitive::Call(_) => 60,
            _ => 1,
        };
        self.instructions.iter().map(cost).sum()
    }
}
