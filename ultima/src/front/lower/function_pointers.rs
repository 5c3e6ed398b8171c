//! Function pointers, which OpenCL C lacks. A pointer is the function's number among those whose
//! address is taken, and a call through one chooses between those of its type.

use libclang::{Cursor, Kind, TypeKind};

use super::{Lowerer, Result, Syntax, Value};
use crate::ir::{BinaryOp, Block, Expr, Stmt, Type};

/// Whether a type is a function, or a pointer to one.
pub fn is_callable(ty: libclang::Type) -> bool {
    ty.kind() == TypeKind::Function
        || ty.kind() == TypeKind::Pointer && ty.pointee().kind() == TypeKind::Function
}

/// The function type that a call through a pointer has.
pub fn called_type(call: Cursor) -> Option<libclang::Type> {
    call.operands()
        .first()
        .map(|callee| callee.ty())
        .filter(|ty| is_callable(*ty))
        .map(libclang::Type::pointee)
}

impl<'u> Lowerer<'u> {
    pub(super) fn function_pointer(&mut self, function: Cursor<'u>) -> Result<Value> {
        if function.has(Kind::CudaGlobal) || super::functions::has_object(function) {
            return Err(crate::Diagnostic::error(
                "pointers to kernels and to members are not supported",
            )
            .into());
        }
        let known = self.pointed_to.iter().position(|other| *other == function.canonical());
        let index = known.unwrap_or_else(|| {
            self.pointed_to.push(function.canonical());
            self.pointed_to.len() - 1
        });
        Ok(Value::Rvalue(number(index)))
    }

    pub(super) fn indirect_call(
        &mut self,
        call: Cursor<'u>,
        ty: libclang::Type<'u>,
        destination: Option<&Expr>,
    ) -> Result<Value> {
        let result_type = ty.result();
        let operands = call.operands().into_iter().zip([ty].into_iter().chain(ty.parameters()));
        let mut values = self.in_order(operands, |this, (operand, ty)| match ty.kind() {
            TypeKind::Function => this.rvalue(operand),
            _ => this.passed(ty, operand),
        })?;
        let pointer = values.remove(0);
        values.splice(0..0, destination.map(|place| self.address(place.clone())));

        let lowered = if destination.is_some() { Type::Void } else { self.ty(result_type)? };
        let (id, result) = self.temporary("returned", lowered.clone());
        self.body.block.extend((lowered != Type::Void).then_some(Stmt::Let(id, None)));
        let signature = |ty: libclang::Type| {
            ty.parameters()
                .into_iter()
                .chain([ty.result()])
                .map(|part| part.name())
                .collect::<Vec<_>>()
        };
        let targets = self
            .pointed_to
            .clone()
            .into_iter()
            .enumerate()
            .filter(|(_, target)| signature(target.ty()) == signature(ty));
        let mut choice = self.nested(|this| this.call_library("trap", Vec::new()))?.0;
        for (index, target) in targets.rev() {
            let (mut block, value): (Block, _) = self.nested(|this| {
                this.invoke_pointed_to(target, values.clone(), destination.is_some())
            })?;
            block.extend((lowered != Type::Void).then(|| Stmt::Assign(result.clone(), value)));
            choice =
                vec![Stmt::If(pointer.clone().binary(BinaryOp::Eq, number(index)), block, choice)];
        }
        self.body.block.extend(choice);
        self.has_indirect_call = true;
        Ok(match lowered {
            Type::Void => Value::Rvalue(Expr::nothing()),
            _ if result_type.is_reference() => Value::Place(result.deref()),
            _ => Value::Rvalue(result),
        })
    }

    /// A lambda converts to a pointer to a function without a body, which stands for its call operator.
    fn invoke_pointed_to(
        &mut self,
        function: Cursor<'u>,
        mut arguments: Vec<Expr>,
        has_destination: bool,
    ) -> Result<Expr> {
        if function.name() != "__invoke" {
            return self.invoke(function, arguments);
        }
        let members = function.parent().map(Cursor::children).unwrap_or_default();
        let operator = members
            .into_iter()
            .find(|member| member.kind() == Kind::Method && member.name() == "operator()");
        let operator = operator
            .ok_or_else(|| function.refuse("a generic lambda cannot become a function pointer"))?;
        arguments.insert(usize::from(has_destination), Expr::zero(self.this_type(operator)?));
        self.invoke(operator, arguments)
    }
}

/// Null is 0.
fn number(index: usize) -> Expr {
    Expr::number(index as i128 + 1, Type::U64)
}
