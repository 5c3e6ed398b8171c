//! Comparisons and extremes.

use super::logic::choose;
use crate::ir::{Element, Type, Value};
use crate::ops::Row;
use crate::{DType, Number};

table! {
    EQUAL = comparison("equal", equal);
    NOT_EQUAL = comparison("not_equal", |a, b| !equal(a, b));
    LESS = comparison("less", less);
    LESS_EQUAL = comparison("less_equal", less_equal);
    GREATER = comparison("greater", |a, b| less(b, a));
    GREATER_EQUAL = comparison("greater_equal", |a, b| less_equal(b, a));
    MAXIMUM = Row::new("maximum", "TT->T").any(|[a, b]| maximum(a, b)).folds_from(|_, dtype| lowest(dtype));
    MINIMUM = Row::new("minimum", "TT->T").any(|[a, b]| minimum(a, b)).folds_from(|_, dtype| highest(dtype));
    FMAX = Row::new("fmax", "TT->T")
        .any(|[a, b]| choose(less_equal(b, a) | is_nan(b), a, b))
        .folds_from(|_, dtype| nan_or(dtype, lowest(dtype)));
    FMIN = Row::new("fmin", "TT->T")
        .any(|[a, b]| choose(less_equal(a, b) | is_nan(b), a, b))
        .folds_from(|_, dtype| nan_or(dtype, highest(dtype)));
    /// As in NumPy and CuPy, it gives float32 for bfloat16.
    CLIP = Row::new("clip", "TTT->T")
        .each(|dtype| dtype != DType::BFloat16, |_, [x, low, high]| minimum(maximum(x, low), high));
    /// Merges two pairs of a value and its position.
    ARGMAX = Row::new("argmax", "TqTq->Tq")
        .any(|pairs| first_best(pairs, less))
        .folds_from(|part, dtype| [lowest(dtype), highest(dtype)][part]);
    ARGMIN = Row::new("argmin", "TqTq->Tq")
        .any(|pairs| first_best(pairs, |a, b| less(b, a)))
        .folds_from(|_, dtype| highest(dtype));
}

fn comparison(name: &'static str, holds: fn(Element, Element) -> Value) -> Row<2> {
    let body = move |_, [a, b]: [Element; 2]| holds(a, b);
    // No dtype holds both int64 and uint64, so a negative operand decides by itself.
    let mixed = move |_, operands: [Element; 2]| {
        let values = operands.map(Element::real);
        let [a, b] = values.map(|x| Element::Real(x.cast(Type::U64)));
        let [a_sign, b_sign] = values.map(|x| x.lt(0));
        let by_sign = holds((!a_sign).into(), (!b_sign).into());
        (a_sign | b_sign).select(by_sign, holds(a, b))
    };
    Row::new(name, "TT->?")
        .compares()
        .each(|dtype| !dtype.is_inexact(), body)
        .signature("qQ->?")
        .each(|dtype| dtype == DType::Int64, mixed)
        .signature("Qq->?")
        .each(|dtype| dtype == DType::Int64, mixed)
        .signature("TT->?")
        .each(DType::is_inexact, body)
}

macro_rules! on_both_forms {
    ($($name:ident = $method:ident),*) => {$(
        fn $name(a: Element, b: Element) -> Value {
            match a {
                Element::Real(a) => a.$method(b.real()),
                Element::Complex(a) => a.$method(b.complex()),
            }
        }
    )*};
}
on_both_forms!(equal = eq, less = lt, less_equal = le);

fn is_nan(x: Element) -> Value {
    match x {
        Element::Real(x) => x.is_nan(),
        Element::Complex(z) => z.is_nan(),
    }
}

fn maximum(a: Element, b: Element) -> Element {
    choose(less_equal(b, a) | is_nan(a), a, b)
}

fn minimum(a: Element, b: Element) -> Element {
    choose(less_equal(a, b) | is_nan(a), a, b)
}

/// NaN beats every number, and the earlier position wins a tie, whatever the order of merging.
fn first_best(
    [a, i, b, j]: [Element; 4],
    worse: fn(Element, Element) -> Value,
) -> (Element, Element) {
    let tie = equal(a, b) | (is_nan(a) & is_nan(b));
    let takes_b = tie.select(less(j, i), worse(a, b) | is_nan(b));
    (choose(takes_b, b, a), choose(takes_b, j, i))
}

fn lowest(dtype: DType) -> Number {
    match dtype.is_inexact() {
        true => Number::Complex(f64::NEG_INFINITY, f64::NEG_INFINITY),
        false => Number::Int(dtype.integer_range().0),
    }
}

fn highest(dtype: DType) -> Number {
    match dtype.is_inexact() {
        true => Number::Complex(f64::INFINITY, f64::INFINITY),
        false => Number::Int(dtype.integer_range().1),
    }
}

fn nan_or(dtype: DType, other: Number) -> Number {
    if dtype.is_inexact() { Number::Float(f64::NAN) } else { other }
}
