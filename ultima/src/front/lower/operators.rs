//! The built-in operators.

use libclang::{BinaryOperator, Cursor, Kind, UnaryOperator};

use super::function_pointers::is_callable;
use super::{Lowerer, Result, Syntax, Value};
use crate::ir::{BinaryOp, Expr, ExprKind, Stmt, Type, UnaryOp};

impl<'u> Lowerer<'u> {
    /// Unless `is_used`, the result may be anything.
    pub(super) fn operator(&mut self, expression: Cursor<'u>, is_used: bool) -> Result<Value> {
        match (expression.kind(), &expression.operands()[..]) {
            (Kind::Unary, &[operand]) => self.unary(expression, operand, is_used),
            (_, &[left, right]) => self.binary(expression, left, right, is_used),
            _ => Err(expression.refuse("this operator is not supported")),
        }
    }

    fn unary(
        &mut self,
        expression: Cursor<'u>,
        operand: Cursor<'u>,
        is_used: bool,
    ) -> Result<Value> {
        use UnaryOperator::*;
        let operator = expression.unary_operator();
        Ok(Value::Rvalue(match operator {
            Deref | AddressOf if is_callable(operand.ty()) && is_callable(expression.ty()) => {
                self.rvalue(operand)?
            }
            Plus => self.rvalue(operand)?,
            Minus => self.rvalue(operand)?.unary(UnaryOp::Negate),
            Complement => self.rvalue(operand)?.unary(UnaryOp::Complement),
            Not => self.rvalue(operand)?.cast(Type::BOOL).not(),
            Deref => return Ok(Value::Place(self.pointer_value(operand)?.deref())),
            AddressOf => self.value(operand).and_then(|object| self.refer(object, operand))?,
            Extension => return self.value(operand),
            PreInc | PreDec | PostInc | PostDec => {
                let op = if matches!(operator, PreInc | PostInc) {
                    BinaryOp::Add
                } else {
                    BinaryOp::Sub
                };
                let target = self.value(operand)?;
                let mut old = self.load(target.clone())?;
                let returns_old = is_used && matches!(operator, PostInc | PostDec);
                if returns_old && (old.as_local().is_none() || old.ty.is_float()) {
                    old = self.spill(old);
                }
                let mark = self.mark();
                let one = Expr::number(
                    1,
                    if old.ty.is_pointer() { Type::I32 } else { old.ty.promoted() },
                );
                let new = self.combine(old.clone(), op, one)?;
                let target = self.assignment(target, new, is_used && !returns_old)?;
                if !returns_old {
                    return Ok(target);
                }
                self.as_of(mark, old)
            }
            Other => return Err(expression.refuse("this operator is not supported")),
        }))
    }

    fn binary(
        &mut self,
        expression: Cursor<'u>,
        left: Cursor<'u>,
        right: Cursor<'u>,
        is_used: bool,
    ) -> Result<Value> {
        let operator = expression.binary_operator();
        if operator == BinaryOperator::Comma {
            return self.discard(left).and_then(|()| self.value(right));
        }
        let op = binary_op(operator);
        if operator == BinaryOperator::Assign || expression.kind() == Kind::CompoundAssign {
            // The right side is evaluated first.
            let (value, mark) = (self.rvalue(right)?, self.mark());
            let target = self.value(left)?;
            let mut value = self.as_of(mark, value);
            if let Some(op) = op {
                let old = self.load(target.clone())?;
                value = self.combine(old, op, value)?;
            }
            return self.assignment(target, value, is_used);
        }
        Ok(Value::Rvalue(match op {
            Some(op @ (BinaryOp::And | BinaryOp::Or)) => self.short_circuit(op, left, right)?,
            Some(op) => {
                let mut operands = self.in_order([left, right], Self::rvalue)?;
                self.arithmetic(operands[0].take(), op, operands[1].take())?
            }
            None => return Err(expression.refuse("this operator is not supported")),
        }))
    }

    /// Stores `value`, and returns the object stored to.
    pub(super) fn assignment(
        &mut self,
        target: Value,
        value: Expr,
        is_used: bool,
    ) -> Result<Value> {
        let mark = self.mark();
        self.store(target.clone(), value.cast(target.ty().clone()))?;
        Ok(match target {
            Value::Place(place) if is_used => Value::Place(self.place_as_of(mark, place)),
            other => other,
        })
    }

    /// The value that `old op= right` stores. Clang converts only the right side.
    fn combine(&mut self, old: Expr, op: BinaryOp, right: Expr) -> Result<Expr> {
        let ty =
            if old.ty.is_pointer() || op.is_shift() { old.ty.promoted() } else { right.ty.clone() };
        self.arithmetic(old.cast(ty), op, right)
    }

    pub(super) fn arithmetic(&mut self, left: Expr, op: BinaryOp, right: Expr) -> Result<Expr> {
        if op.is_shift() && !is_below(&right, 8 * self.module.size_of(&left.ty) as i128) {
            // A GPU shifts everything out, where OpenCL takes the count modulo the width.
            let name = if op == BinaryOp::Shl { "shift_left" } else { "shift_right" };
            return self.call_library(name, vec![left, right]);
        }
        Ok(match (left.ty.is_pointer(), right.ty.is_pointer()) {
            (false, true) => right.binary(op, left),
            // A scoped enum is compared without being promoted.
            (false, false) if op.is_comparison() => {
                let ty = left.ty.promoted();
                left.cast(ty.clone()).binary(op, right.cast(ty))
            }
            _ => left.binary(op, right),
        })
    }

    fn short_circuit(&mut self, op: BinaryOp, left: Cursor<'u>, right: Cursor<'u>) -> Result<Expr> {
        let left = self.rvalue(left)?;
        if let Some(known) = left.as_int() {
            return if (known != 0) == (op == BinaryOp::Or) {
                Ok(left)
            } else {
                self.rvalue(right)
            };
        }
        let (mut block, right) = self.branch(|this| this.rvalue(right))?;
        if block.is_empty() {
            return Ok(left.binary(op, right));
        }
        let result = self.spill(left);
        block.push(Stmt::Assign(result.clone(), right));
        self.emit(Stmt::when(
            if op == BinaryOp::And { result.clone() } else { result.clone().not() },
            block,
        ));
        Ok(result)
    }

    /// Unless `may_be_place`, both operands are loaded, which needs no pointer to either.
    pub(super) fn conditional(
        &mut self,
        expression: Cursor<'u>,
        may_be_place: bool,
    ) -> Result<Value> {
        let [condition, accept, reject] = expression.operands()[..] else {
            return Err(expression.refuse("this conditional expression is not supported"));
        };
        let condition = self.rvalue(condition)?;
        let lower = |this: &mut Self, operand| {
            if may_be_place { this.value(operand) } else { this.rvalue(operand).map(Value::Rvalue) }
        };
        if let Some(known) = condition.as_int() {
            return lower(self, if known != 0 { accept } else { reject });
        }
        let accept = self.branch(|this| lower(this, accept))?;
        let reject = self.branch(|this| lower(this, reject))?;
        let is_place = matches!((&accept.1, &reject.1), (Value::Place(_), Value::Place(_)));
        let mut finish = |(mut block, value): (Vec<Stmt>, Value)| -> Result<_> {
            let (rest, value) = self
                .branch(|this| if is_place { this.address_of(value) } else { this.load(value) })?;
            block.extend(rest);
            Ok((block, value))
        };
        let ((mut accept_block, accept), (mut reject_block, reject)) =
            (finish(accept)?, finish(reject)?);
        let ty = match (accept.ty.as_pointer(), reject.ty.as_pointer()) {
            (Some(a), Some(b)) => {
                a.pointee.clone().pointer_in(a.spaces, a.qualifiers | b.qualifiers)
            }
            _ => accept.ty.clone(),
        };
        let (accept, reject) = (accept.cast(ty.clone()), reject.cast(ty.clone()));
        let result = if ty == Type::Void {
            self.emit(Stmt::If(condition, accept_block, reject_block));
            Expr::nothing()
        } else if accept_block.is_empty() && reject_block.is_empty() {
            condition.select(accept, reject)
        } else {
            let (id, result) = self.temporary("chosen", ty);
            accept_block.push(Stmt::Assign(result.clone(), accept));
            reject_block.push(Stmt::Assign(result.clone(), reject));
            self.body
                .block
                .extend([Stmt::Let(id, None), Stmt::If(condition, accept_block, reject_block)]);
            result
        };
        Ok(if is_place { Value::Place(result.deref()) } else { Value::Rvalue(result) })
    }
}

/// Whether an integer is evidently in `0..limit`, or has no defined meaning as a shift count.
fn is_below(value: &Expr, limit: i128) -> bool {
    match &value.kind {
        ExprKind::Int(count) => (0..limit).contains(count),
        ExprKind::Binary(BinaryOp::BitAnd, a, b) => is_below(a, limit) || is_below(b, limit),
        ExprKind::Binary(BinaryOp::Rem, _, divisor) => is_below(divisor, limit + 1),
        _ => false,
    }
}

fn binary_op(operator: BinaryOperator) -> Option<BinaryOp> {
    use BinaryOperator::*;
    Some(match operator {
        Add | AddAssign => BinaryOp::Add,
        Sub | SubAssign => BinaryOp::Sub,
        Mul | MulAssign => BinaryOp::Mul,
        Div | DivAssign => BinaryOp::Div,
        Rem | RemAssign => BinaryOp::Rem,
        Shl | ShlAssign => BinaryOp::Shl,
        Shr | ShrAssign => BinaryOp::Shr,
        BitAnd | AndAssign => BinaryOp::BitAnd,
        BitOr | OrAssign => BinaryOp::BitOr,
        BitXor | XorAssign => BinaryOp::BitXor,
        And => BinaryOp::And,
        Or => BinaryOp::Or,
        Eq => BinaryOp::Eq,
        Ne => BinaryOp::Ne,
        Lt => BinaryOp::Lt,
        Le => BinaryOp::Le,
        Gt => BinaryOp::Gt,
        Ge => BinaryOp::Ge,
        Assign | Comma | Other => return None,
    })
}
