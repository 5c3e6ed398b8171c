//! Calls of OpenCL's built-in functions.

use crate::Result;
use crate::expression::Expression;
use crate::operations::MODES;
use crate::syntax::Rewriter;
use crate::types::{Scalar, Type};

/// These give a second result through their last argument. The library has it as `NAME_second`.
const WITH_TWO_RESULTS: [&str; 5] = ["frexp", "modf", "fract", "sincos", "remquo"];

/// Whether the function only moves bits, so that it serves a `ulong` as it did a `double`.
fn moves_bits(name: &str) -> bool {
    let is_store = name.starts_with("vstore") && !name.contains("half");
    is_store || ["select", "shuffle", "broadcast"].iter().any(|word| name.contains(word))
}

impl Rewriter {
    pub fn builtin(&mut self, name: &str, mut arguments: Vec<Expression>) -> Result<Expression> {
        if let Some(ty @ Type::Number(scalar, lanes)) =
            name.strip_prefix("as_").and_then(Type::named)
        {
            let name = if ty.is_double() { &format!("as_{}", scalar.spelled(lanes)) } else { name };
            return Ok(Expression::call(name, &arguments, ty));
        }
        let ty = result_of(name, &arguments);
        let takes_double = arguments.iter().any(|argument| argument.ty.is_double());
        if name.starts_with("convert_")
            && (takes_double || ty.is_double())
            && let Some(to) = ty.scalar()
            && let Some(value) = arguments.pop()
        {
            let mode = MODES.iter().position(|mode| name.ends_with(mode));
            return match takes_double && ty.is_double() {
                true => Ok(value.bracketed()),
                false => self.round(value, to, mode, name.contains("_sat")),
            };
        }
        if takes_double && !moves_bits(name) {
            return match arguments.pop_if(|_| WITH_TWO_RESULTS.contains(&name)) {
                Some(pointer) => self.with_two_results(name, arguments, pointer),
                None => self.apply_builtin(name, arguments),
            };
        }
        // `nan` is the one that makes a double from something else.
        if name == "nan" && ty.is_double() {
            return self.apply_builtin(name, arguments);
        }
        let has_effect =
            arguments.iter().any(|each| matches!(each.ty, Type::Pointer(_) | Type::Array(..)));
        let call = Expression::call(name, &arguments, ty);
        Ok(if has_effect || name.contains("group_") && !name.starts_with("get_") {
            call.impure()
        } else {
            call
        })
    }

    fn with_two_results(
        &mut self,
        name: &str,
        arguments: Vec<Expression>,
        pointer: Expression,
    ) -> Result<Expression> {
        let (mut steps, mut names) = (String::new(), vec![]);
        for argument in arguments {
            let (lanes, temporary) = (argument.ty.lanes(), self.temporary());
            let ty = Type::Number(Scalar::Double, lanes);
            let value = self.convert(argument, &ty)?.text;
            steps += &format!("{} {temporary} = {value}; ", Scalar::Double.spelled(lanes));
            names.push(Expression::atom(&temporary, ty));
        }
        let second = self.apply(&format!("{name}_second"), names.clone())?.text;
        let first = self.apply(name, names)?;
        let text = format!("({{ {steps}*({}) = {second}; {}; }})", pointer.text, first.text);
        Ok(Expression::atom(&text, first.ty).impure())
    }
}

/// The type that a built-in returns. Most follow their first argument.
fn result_of(name: &str, arguments: &[Expression]) -> Type {
    let argument = |index: usize| arguments.get(index).map_or(Type::Other, |each| each.ty.clone());
    let (first, last) = (argument(0), argument(arguments.len().saturating_sub(1)));
    let like =
        |scalar: Option<Scalar>, lanes| scalar.map_or(Type::Other, |s| Type::Number(s, lanes));
    let bits = first.scalar().map_or(0, Scalar::bits);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let counted = name[stem.len()..].parse().unwrap_or(1);
    match stem {
        _ if name.starts_with("convert_") => {
            name.split('_').nth(1).and_then(Type::named).unwrap_or(Type::Other)
        }
        _ if name.starts_with("get_") => Type::Number(Scalar::ULong, 1),
        _ if name.starts_with("atom") => first.element().unwrap_or(Type::Other),
        _ if name.starts_with("is") || name == "signbit" => first.truth(),
        _ if name.starts_with("vstore") => Type::Other,
        "vload" => like(last.element().and_then(|element| element.scalar()), counted),
        "vload_half" | "vloada_half" => Type::Number(Scalar::Float, counted),
        "any" | "all" | "printf" => Type::INT,
        "ilogb" => Type::Number(Scalar::Int, first.lanes()),
        "nan" => {
            Type::Number(if bits == 64 { Scalar::Double } else { Scalar::Float }, first.lanes())
        }
        "abs" | "abs_diff" => Type::Number(Scalar::integer(bits, false), first.lanes()),
        "upsample" => {
            like(first.scalar().map(|s| Scalar::integer(2 * bits, s.is_signed())), first.lanes())
        }
        "shuffle" => like(first.scalar(), last.lanes()),
        "dot" | "length" | "distance" | "fast_length" | "fast_distance" => like(first.scalar(), 1),
        "step" | "smoothstep" => last,
        _ => {
            // An integer beside a float is converted to it, as in `pow(2, x)`.
            let float =
                arguments.iter().find(|each| each.ty.scalar().is_some_and(|s| !s.is_integer()));
            like(float.map_or(&first, |float| &float.ty).scalar(), first.lanes())
        }
    }
}
