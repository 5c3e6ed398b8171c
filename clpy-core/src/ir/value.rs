//! Real values, with the operators that operations are written in.

use std::ops;

use super::builder::push;
use super::{Callee, Function, Id, Primitive, Type};

/// A value of the program under construction.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub(super) id: Id,
    pub ty: Type,
}

/// A value, or a literal that takes the type of the value beside it.
pub trait Like: Copy {
    fn like(self, other: Value) -> Value;
}

impl Like for Value {
    fn like(self, other: Value) -> Value {
        debug_assert_eq!(self.ty, other.ty);
        self
    }
}

impl Like for f64 {
    fn like(self, other: Value) -> Value {
        debug_assert!(other.ty.is_float());
        let bits =
            if other.ty == Type::F64 { self.to_bits() } else { (self as f32).to_bits().into() };
        Value::constant(other.ty, bits)
    }
}

impl Like for i64 {
    fn like(self, other: Value) -> Value {
        let unused = 64 - 8 * other.ty.size();
        match other.ty {
            Type::F32 | Type::F64 => (self as f64).like(other),
            Type::Bool => Value::constant(Type::Bool, u64::from(self != 0).wrapping_neg()),
            ty if ty.is_unsigned() => Value::constant(ty, (self as u64) << unused >> unused),
            ty => Value::constant(ty, (self << unused >> unused) as u64),
        }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $primitive:ident),*) => {$(
        impl<T: Like> ops::$trait<T> for Value {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                push(Primitive::$primitive, self.ty, &[self, other.like(self)])
            }
        }
    )*};
}
operators!(
    Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder,
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Shl shl ShiftLeft, Shr shr ShiftRight
);

impl ops::Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        push(Primitive::Negate, self.ty, &[self])
    }
}

impl ops::Not for Value {
    type Output = Self;

    fn not(self) -> Self {
        push(Primitive::Not, self.ty, &[self])
    }
}

macro_rules! builtins {
    ($($unary:ident)*; $($binary:ident)*) => {
        /// The float built-ins that have a method, with their numbers of arguments.
        pub const FLOAT_BUILTINS: &[(&str, usize)] =
            &[$((stringify!($unary), 1),)* $((stringify!($binary), 2),)* ("fma", 3)];

        $(pub fn $unary(self) -> Self {
            self.builtin(stringify!($unary), &[])
        })*

        $(pub fn $binary(self, other: impl Like) -> Self {
            self.builtin(stringify!($binary), &[other.like(self)])
        })*
    };
}

impl Value {
    builtins!(
        fabs floor ceil trunc rint sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p logb
        sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh;
        atan2 hypot pow fmod copysign nextafter
    );

    pub fn input(index: usize, ty: Type) -> Self {
        push(Primitive::Input(index as u16), ty, &[])
    }

    pub fn constant(ty: Type, bits: u64) -> Self {
        push(Primitive::Constant(bits), ty, &[])
    }

    /// A literal of this value's type.
    pub fn literal(self, number: impl Like) -> Self {
        number.like(self)
    }

    /// The element of a table at this position.
    pub fn gather(self, table: usize, ty: Type) -> Self {
        push(Primitive::Gather(table as u16), ty, &[self])
    }

    /// Calls an OpenCL built-in with this value first.
    pub fn builtin(self, name: &'static str, others: &[Self]) -> Self {
        push(Primitive::Builtin(name), self.ty, &[&[self], others].concat())
    }

    pub fn call(function: &'static Function, arguments: &[Self]) -> Vec<Self> {
        let call = push(Primitive::Call(Callee(function)), function.results[0], arguments);
        let later = (1..).zip(&function.results[1..]);
        let later = later.map(|(index, &ty)| push(Primitive::Result(index), ty, &[call]));
        std::iter::once(call).chain(later).collect()
    }

    /// `self * factor + addend`, rounded once.
    pub fn fma(self, factor: impl Like, addend: impl Like) -> Self {
        self.builtin("fma", &[factor.like(self), addend.like(self)])
    }

    pub fn eq(self, other: impl Like) -> Self {
        push(Primitive::Equal, Type::Bool, &[self, other.like(self)])
    }

    pub fn ne(self, other: impl Like) -> Self {
        !self.eq(other)
    }

    pub fn lt(self, other: impl Like) -> Self {
        self.compare(Primitive::Less, other.like(self))
    }

    pub fn le(self, other: impl Like) -> Self {
        self.compare(Primitive::LessEqual, other.like(self))
    }

    pub fn gt(self, other: impl Like) -> Self {
        other.like(self).lt(self)
    }

    pub fn ge(self, other: impl Like) -> Self {
        other.like(self).le(self)
    }

    fn compare(self, primitive: Primitive, other: Self) -> Self {
        // As a mask, true is -1, which reverses the order.
        let operands = if self.ty == Type::Bool { [other, self] } else { [self, other] };
        push(primitive, Type::Bool, &operands)
    }

    /// `yes` where this mask is true, and `no` elsewhere.
    pub fn select(self, yes: Self, no: impl Like) -> Self {
        debug_assert_eq!(self.ty, Type::Bool);
        push(Primitive::Select, yes.ty, &[self, yes, no.like(yes)])
    }

    /// This value, with `replacement` where `mask` is true.
    pub fn unless(self, mask: Self, replacement: impl Like) -> Self {
        mask.select(replacement.like(self), self)
    }

    /// The smaller; `self` if either is NaN.
    pub fn min(self, other: impl Like) -> Self {
        self.unless(self.gt(other), other)
    }

    /// The larger; `self` if either is NaN.
    pub fn max(self, other: impl Like) -> Self {
        self.unless(self.lt(other), other)
    }

    pub fn abs(self) -> Self {
        match self.ty {
            Type::F32 | Type::F64 => self.fabs(),
            ty if ty == Type::Bool || ty.is_unsigned() => self,
            _ => self.unless(self.lt(0), -self),
        }
    }

    pub fn is_nan(self) -> Self {
        if self.ty.is_float() { self.ne(self) } else { Self::constant(Type::Bool, 0) }
    }

    pub fn is_infinite(self) -> Self {
        if self.ty.is_float() { self.fabs().eq(f64::INFINITY) } else { self.is_nan() }
    }

    pub fn is_finite(self) -> Self {
        if self.ty.is_float() { self.fabs().lt(f64::INFINITY) } else { !self.is_nan() }
    }

    pub fn sign_bit(self) -> Self {
        self.bitcast(self.ty.signed()).lt(0)
    }

    pub fn bitcast(self, ty: Type) -> Self {
        debug_assert_eq!(self.ty.size(), ty.size());
        if ty == self.ty { self } else { push(Primitive::Bitcast, ty, &[self]) }
    }

    /// Converts as NumPy does. Where NumPy leaves the result to the processor, a float
    /// saturates at 32 or 64 bits, and NaN becomes zero, on every device.
    pub fn cast(self, ty: Type) -> Self {
        let convert = |value: Self, ty| push(Primitive::Convert, ty, &[value]);
        match (self.ty, ty) {
            (from, to) if from == to => self,
            (_, Type::Bool) => self.ne(0),
            (Type::Bool, _) => self.select(Self::constant(ty, 0).literal(1), 0),
            (Type::F32 | Type::F64, Type::U64) => {
                self.lt(0).select(self.cast(Type::I64).cast(ty), convert(self, ty))
            }
            (Type::F32 | Type::F64, Type::U32) => self.cast(Type::I64).cast(ty),
            (Type::F32 | Type::F64, _) if ty.size() < 4 => self.cast(Type::I32).cast(ty),
            _ => convert(self, ty),
        }
    }
}
