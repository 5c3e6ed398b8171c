//! Truth values, bits and choice.

use crate::ir::{Element, Type, Value};
use crate::ops::Row;
use crate::{DType, Number};

table! {
    WHERE = Row::new("where", "?TT->T").any(|[mask, yes, no]| choose(mask.real(), yes, no));
    LOGICAL_AND = Row::new("logical_and", "TT->?")
        .any(|[a, b]| truth(a) & truth(b)).folds_from(|_, _| Number::Bool(true));
    LOGICAL_OR = Row::new("logical_or", "TT->?")
        .any(|[a, b]| truth(a) | truth(b)).folds_from(|_, _| Number::Bool(false));
    LOGICAL_XOR = Row::new("logical_xor", "TT->?")
        .any(|[a, b]| truth(a) ^ truth(b)).folds_from(|_, _| Number::Bool(false));
    LOGICAL_NOT = Row::new("logical_not", "T->?").any(|[x]| !truth(x));
    BITWISE_AND = Row::new("bitwise_and", "TT->T").exact(|[a, b]| a & b).folds_from(|_, _| Number::Int(-1));
    BITWISE_OR = Row::new("bitwise_or", "TT->T").exact(|[a, b]| a | b).folds_from(|_, _| Number::Int(0));
    BITWISE_XOR = Row::new("bitwise_xor", "TT->T").exact(|[a, b]| a ^ b).folds_from(|_, _| Number::Int(0));
    INVERT = Row::new("invert", "T->T").exact(|[x]| !x);
    BITWISE_COUNT = Row::new("bitwise_count", "T->B")
        .integer(|[x]| x.abs().cast(x.ty.unsigned()).builtin("popcount", &[]));
    LEFT_SHIFT = Row::new("left_shift", "TT->T")
        .integer(|[x, count]| (x << (count & last_bit(x))).unless(shifts_all_out(count), 0));
    RIGHT_SHIFT = Row::new("right_shift", "TT->T").integer(|[x, count]| {
        let sign = x.lt(0).select(x.literal(-1), 0);
        (x >> (count & last_bit(x))).unless(shifts_all_out(count), sign)
    });
}

pub(super) fn choose(mask: Value, yes: Element, no: Element) -> Element {
    match yes {
        Element::Real(yes) => mask.select(yes, no.real()).into(),
        Element::Complex(yes) => no.complex().unless(mask, yes).into(),
    }
}

fn truth(x: Element) -> Value {
    x.cast(DType::Bool).real()
}

fn last_bit(x: Value) -> i64 {
    8 * x.ty.size() as i64 - 1
}

/// OpenCL takes the count modulo the width, where NumPy shifts every bit out.
fn shifts_all_out(count: Value) -> Value {
    count.cast(Type::unsigned(count.ty)).gt(last_bit(count))
}
