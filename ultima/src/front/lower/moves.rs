//! Tells whether an object may be moved from. Inside braces libclang does not show the constructor
//! that clang chose, and it never shows an expression's value category.

use libclang::{BinaryOperator, Cursor, Kind, TypeKind};

use super::Syntax;
use super::calls::callee;
use super::function_pointers::called_type;

/// Whether an expression is an rvalue, or a part of one.
pub fn is_expiring(expression: Cursor) -> bool {
    let expression = expression.stripped();
    match (expression.kind(), &expression.operands()[..]) {
        (Kind::Call, _) => {
            let signature = callee(expression).map(|(function, _)| function.ty());
            let signature = signature.or_else(|| called_type(expression));
            signature.is_some_and(|ty| ty.result().kind() != TypeKind::LValueReference)
        }
        (Kind::InitList | Kind::Lambda | Kind::FunctionalCast | Kind::CompoundLiteral, _) => true,
        (Kind::Member, &[object]) => {
            let is_part = |field: Cursor| field.kind() == Kind::Field && !field.ty().is_reference();
            object.ty().is_record()
                && expression.referenced().is_some_and(is_part)
                && is_expiring(object)
        }
        (Kind::Subscript, &[base, _]) => {
            base.implicit_operand().is_some_and(|array| array.ty().is_array() && is_expiring(array))
        }
        (Kind::Conditional, &[_, accept, reject]) => is_expiring(accept) && is_expiring(reject),
        (Kind::Binary, &[_, right]) => {
            expression.binary_operator() == BinaryOperator::Comma && is_expiring(right)
        }
        (Kind::UnexposedExpr, &[derived]) => is_expiring(derived),
        (Kind::StaticCast | Kind::CStyleCast | Kind::ConstCast, &[.., operand]) => {
            is_expiring(operand) && !ends_in(expression, "&")
                || casts_to_rvalue(expression, operand)
        }
        _ => false,
    }
}

/// The type of a cast to a reference is shown without the reference, so the text must tell.
fn casts_to_rvalue(cast: Cursor, operand: Cursor) -> bool {
    let named = Some(operand.stripped()).filter(|name| name.kind() == Kind::DeclRef);
    let variable = named.and_then(Cursor::referenced);
    let is_declared = |kind| variable.is_some_and(|variable| variable.ty().kind() == kind);
    if !ends_in(cast, "&&") {
        // `static_cast<decltype(x)>(x)`.
        return !ends_in(cast, "&") && is_declared(TypeKind::RValueReference);
    }
    // In a forwarding template, `T&&` may stand for an lvalue reference.
    let is_forwarded = |variable: Cursor| tokens(variable).iter().any(|token| token == "&&");
    !(is_declared(TypeKind::LValueReference) && variable.is_some_and(is_forwarded))
}

/// Whether this is the last token of a cast's type, which the first bracket encloses.
fn ends_in(cast: Cursor, wanted: &str) -> bool {
    let (tokens, mut depth) = (tokens(cast), 0);
    let closes = |token: &String| {
        let step = match token.as_str() {
            "(" | "<" => 1,
            ")" | ">" => -1,
            ">>" => -2,
            _ => 0,
        };
        depth += step;
        step < 0 && depth <= 0
    };
    tokens.iter().position(closes).is_some_and(|end| end > 0 && tokens[end - 1] == wanted)
}

/// The tokens of a node, or those at its start if a macro wrote it.
fn tokens(node: Cursor) -> Vec<String> {
    const IN_MACRO: usize = 256;
    let (Some(start), Some(end)) = (node.extent().start(), node.extent().end()) else {
        return Vec::new();
    };
    match start.spelled().filter(|spelled| spelled.place() != start.place()) {
        Some(spelled) => spelled.tokens(IN_MACRO),
        None => start.tokens(end.offset().saturating_sub(start.offset() + 1)),
    }
}
