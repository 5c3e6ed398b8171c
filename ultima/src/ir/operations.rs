//! What an expression applies to its operands: an operator, a function or a built-in.

use std::rc::Rc;

use super::{Function, Id};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    /// Short-circuits, like `Or`.
    And,
    Or,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    /// The result on integers, before it is wrapped to their type.
    pub(super) fn fold(self, a: i128, b: i128) -> Option<i128> {
        Some(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::Shl => a.checked_shl(b.try_into().ok()?)?,
            Self::Shr => a.checked_shr(b.try_into().ok()?)?,
            Self::BitAnd | Self::And => a & b,
            Self::BitOr | Self::Or => a | b,
            Self::BitXor => a ^ b,
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Gt => (a > b).into(),
            Self::Ge => (a >= b).into(),
        })
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    Function(Id<Function>),
    Builtin(Rc<Builtin>),
}

/// An OpenCL C expression, with `$0`, `$1`, ... for its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Builtin {
    pub template: String,
    pub kind: BuiltinKind,
    pub extensions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinKind {
    /// The result depends only on the arguments, what they point to, and the block.
    Pure,
    /// Pure, but threads get different results.
    Varying,
    /// May write through its arguments that do not point to `const`, or print.
    Effect,
    /// An effect that OpenCL offers only in global and local memory.
    Atomic,
    /// Every thread of the block must reach it.
    Barrier,
    /// In a collective function: whether this thread made the call.
    Active,
}

impl BuiltinKind {
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Pure | Self::Varying | Self::Active)
    }
}
