//! Pure expressions, and constructors that keep them simple.

use super::{
    BinaryOp, Builtin, BuiltinKind, Callee, Function, Global, Id, Local, Scalar, Type, UnaryOp,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
}

/// `Local`, `Global` and `Deref` are places, and so are an `Index` and a `Field` of a place.
/// Anywhere but under `Address` or on the left of an assignment, a place stands for its value.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Int(i128),
    Float(f64),
    /// A pointer to these bytes, followed by a zero.
    String(Vec<u8>),
    /// A null pointer, or an array or a record of zeros.
    Zero,
    /// The leading elements or fields. The rest are zero.
    Aggregate(Vec<Expr>),
    Local(Id<Local>),
    Global(Id<Global>),
    Deref(Box<Expr>),
    /// An element of an array. That of a pointer is the `Deref` of a sum.
    Index(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, usize),
    Address(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Operands have one type, except in shifts and where an integer moves the pointer on the left.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// A conversion as CUDA does it: a float saturates on its way to an integer.
    Cast(Box<Expr>),
    /// Evaluates the condition, and then only the chosen operand.
    Select(Box<Expr>, Box<Expr>, Box<Expr>),
    Call(Callee, Vec<Expr>),
}

/// One list of children serves both kinds of borrow.
macro_rules! each_child {
    ($kind:expr, $visit:ident) => {
        match $kind {
            ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_) | ExprKind::Zero => {}
            ExprKind::Local(_) | ExprKind::Global(_) => {}
            ExprKind::Deref(a) | ExprKind::Field(a, _) | ExprKind::Address(a) => $visit(a),
            ExprKind::Unary(_, a) | ExprKind::Cast(a) => $visit(a),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => {
                $visit(a);
                $visit(b);
            }
            ExprKind::Select(a, b, c) => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
            ExprKind::Aggregate(parts) | ExprKind::Call(_, parts) => {
                for part in parts {
                    $visit(part);
                }
            }
        }
    };
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type) -> Self {
        Self { kind, ty }
    }

    /// The value of a `void` expression.
    pub fn nothing() -> Self {
        Self::zero(Type::Void)
    }

    pub fn zero(ty: Type) -> Self {
        if ty.as_scalar().is_some() { Self::number(0, ty) } else { Self::new(ExprKind::Zero, ty) }
    }

    /// An integer, converted to any scalar type.
    pub fn number(value: i128, ty: Type) -> Self {
        let kind = match ty.as_scalar().expect("a scalar type") {
            Scalar::F32 => ExprKind::Float((value as f32).into()),
            Scalar::F64 => ExprKind::Float(value as f64),
            integer => ExprKind::Int(integer.wrap(value)),
        };
        Self::new(kind, ty)
    }

    pub fn float(value: f64, ty: Type) -> Self {
        let is_single = ty.as_scalar() == Some(Scalar::F32);
        Self::new(ExprKind::Float(if is_single { (value as f32).into() } else { value }), ty)
    }

    pub fn int(value: impl Into<i128>) -> Self {
        Self::number(value.into(), Type::I32)
    }

    pub fn bool(value: bool) -> Self {
        Self::number(value.into(), Type::BOOL)
    }

    pub fn builtin(
        template: impl Into<String>,
        kind: BuiltinKind,
        arguments: Vec<Self>,
        ty: Type,
    ) -> Self {
        let builtin = Builtin { template: template.into(), kind, extensions: Vec::new() };
        Self::new(ExprKind::Call(Callee::Builtin(builtin.into()), arguments), ty)
    }

    pub fn deref(self) -> Self {
        let ty = self.ty.pointer().pointee.clone();
        match self.kind {
            ExprKind::Address(place) => *place,
            _ => Self::new(ExprKind::Deref(self.into()), ty),
        }
    }

    /// The address of this place, where the pointer's type is known.
    pub fn address(self, ty: Type) -> Self {
        match self.kind {
            ExprKind::Deref(pointer) => match pointer.kind {
                ExprKind::Binary(BinaryOp::Add, start, offset) if offset.as_int() == Some(0) => {
                    *start
                }
                _ => *pointer,
            },
            _ => Self::new(ExprKind::Address(self.into()), ty),
        }
    }

    /// An element of an array, or at a distance from a pointer.
    pub fn index(self, index: Self) -> Self {
        match (self.ty.clone(), self.kind) {
            (Type::Array(element, _), kind) => {
                let array = Self::new(kind, self.ty);
                Self::new(ExprKind::Index(array.into(), index.into()), (*element).clone())
            }
            (_, ExprKind::Address(place)) if place.first_of_array().is_some() => {
                place.first_of_array().expect("just tested").clone().index(index)
            }
            (ty, kind) => Self::new(kind, ty).binary(BinaryOp::Add, index).deref(),
        }
    }

    /// The array of which this is element 0.
    pub fn first_of_array(&self) -> Option<&Self> {
        match &self.kind {
            ExprKind::Index(array, index) if index.as_int() == Some(0) => Some(array),
            _ => None,
        }
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        match (op, self.kind) {
            (UnaryOp::Negate, ExprKind::Int(value)) => Self::number(-value, self.ty),
            (UnaryOp::Negate, ExprKind::Float(value)) => Self::float(-value, self.ty),
            (UnaryOp::Complement, ExprKind::Int(value)) => Self::number(!value, self.ty),
            (UnaryOp::Not, ExprKind::Int(value)) => Self::bool(value == 0),
            (UnaryOp::Not, ExprKind::Unary(UnaryOp::Not, inner)) => *inner,
            (_, kind) => {
                Self::new(ExprKind::Unary(op, Self::new(kind, self.ty.clone()).into()), self.ty)
            }
        }
    }

    pub fn not(self) -> Self {
        self.unary(UnaryOp::Not)
    }

    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        let ty = match op {
            _ if op.is_comparison() => Type::BOOL,
            BinaryOp::Sub if right.ty.is_pointer() => Type::I64,
            _ => self.ty.clone(),
        };
        match self.as_int().zip(right.as_int()).and_then(|(a, b)| op.fold(a, b)) {
            Some(value) => Self::number(value, ty),
            None => Self::new(ExprKind::Binary(op, self.into(), right.into()), ty),
        }
    }

    pub fn and(self, right: Self) -> Self {
        match (self.as_int(), right.as_int()) {
            (Some(1), _) => right,
            (_, Some(1)) => self,
            _ => self.binary(BinaryOp::And, right),
        }
    }

    pub fn select(self, accept: Self, reject: Self) -> Self {
        let ty = accept.ty.clone();
        Self::new(ExprKind::Select(self.into(), accept.into(), reject.into()), ty)
    }

    pub fn cast(self, ty: Type) -> Self {
        match self.kind {
            _ if self.ty == ty => self,
            ExprKind::Int(0) | ExprKind::Zero => Self::zero(ty),
            ExprKind::Int(value) if ty.as_scalar().is_some() => Self::number(value, ty),
            ExprKind::Float(value) if ty.is_float() => Self::float(value, ty),
            ExprKind::Cast(inner)
                if inner.ty.is_pointer() && self.ty.is_pointer() && ty.is_pointer() =>
            {
                inner.cast(ty)
            }
            _ => Self::new(ExprKind::Cast(self.into()), ty),
        }
    }

    /// Moves the expression out, for rewriting in place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::nothing())
    }

    pub fn as_int(&self) -> Option<i128> {
        match self.kind {
            ExprKind::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_local(&self) -> Option<Id<Local>> {
        match self.kind {
            ExprKind::Local(id) => Some(id),
            _ => None,
        }
    }

    /// The function that this calls.
    pub fn callee(&self) -> Option<Id<Function>> {
        match self.kind {
            ExprKind::Call(Callee::Function(id), _) => Some(id),
            _ => None,
        }
    }

    pub fn as_builtin(&self) -> Option<&Builtin> {
        match &self.kind {
            ExprKind::Call(Callee::Builtin(builtin), _) => Some(builtin),
            _ => None,
        }
    }

    /// The whole object that this is an element or a field of.
    pub fn root(&self) -> &Self {
        match &self.kind {
            ExprKind::Index(base, _) | ExprKind::Field(base, _) => base.root(),
            _ => self,
        }
    }

    pub fn is_place(&self) -> bool {
        matches!(self.root().kind, ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Deref(_))
    }

    /// Whether `test` holds for the pointer or for an index that says where this place is.
    pub fn any_locator(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match &self.kind {
            ExprKind::Deref(pointer) => test(pointer),
            ExprKind::Field(base, _) => base.any_locator(test),
            ExprKind::Index(base, index) => base.any_locator(test) || test(index),
            _ => false,
        }
    }

    pub fn each_child<'e>(&'e self, mut visit: impl FnMut(&'e Self)) {
        each_child!(&self.kind, visit);
    }

    pub fn each_child_mut(&mut self, mut visit: impl FnMut(&mut Self)) {
        each_child!(&mut self.kind, visit);
    }

    /// Visits every node, children first.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        self.each_child(|child| child.walk(visit));
        visit(self);
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.each_child_mut(|child| child.walk_mut(visit));
        visit(self);
    }

    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found = found || test(expr));
        found
    }
}
