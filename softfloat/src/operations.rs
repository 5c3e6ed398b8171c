//! What C's operators and conversions become when they meet a `double`.

use crate::expression::{Constant, Expression};
use crate::syntax::Rewriter;
use crate::types::{Scalar, Type};
use crate::{Result, refuse};

/// The library's rounding modes, by the endings of `convert_`.
pub const MODES: [&str; 4] = ["rte", "rtz", "rtp", "rtn"];

impl Rewriter {
    /// Makes a conversion to or from `double` explicit. A scalar stays one, whatever `to` is.
    pub fn convert(&mut self, value: Expression, to: &Type) -> Result<Expression> {
        match to.scalar() {
            Some(to) if (to == Scalar::Double) != value.ty.is_double() => {
                match value.constant.and_then(|constant| constant.to(&Type::Number(to, 1))) {
                    Some(constant) => Ok(Expression::literal(constant, to)),
                    None => self.round(value, to, None, false),
                }
            }
            _ => Ok(value),
        }
    }

    /// Converts to or from `double`, in one of `MODES` or else as C does.
    pub fn round(
        &mut self,
        mut value: Expression,
        to: Scalar,
        mode: Option<usize>,
        saturates: bool,
    ) -> Result<Expression> {
        let lanes = value.ty.lanes();
        if !value.is_atom && value.text.contains(',') {
            value = value.bracketed();
        }
        let mode = Expression::int(mode.unwrap_or(to.is_integer().into()) as i128);
        let cast = |value, to: Scalar, ending: &str| {
            let name = format!("convert_{}{ending}", to.spelled(lanes));
            Expression::call(&name, &[value], Type::Number(to, lanes))
        };
        match (value.ty.scalar(), to) {
            (Some(Scalar::Double), Scalar::Bool) => self.truth(value),
            (Some(Scalar::Double), Scalar::Float) => self.apply("to_float", vec![value, mode]),
            (Some(Scalar::Double), Scalar::ULong) => self.apply("to_ulong", vec![value, mode]),
            (Some(Scalar::Double), _) if to.is_integer() => {
                let wide = self.apply("to_long", vec![value, mode])?;
                Ok(cast(wide, to, if saturates { "_sat" } else { "" }))
            }
            (Some(Scalar::Float), _) => self.apply("from_float", vec![value]),
            (Some(Scalar::ULong), _) => self.apply("from_ulong", vec![value, mode]),
            (Some(from), _) if from.is_integer() => {
                let wide = if lanes == 1 { value } else { cast(value, Scalar::Long, "") };
                self.apply("from_long", vec![wide, mode])
            }
            _ => refuse!("the conversion of `{}` has no software form", value.text),
        }
    }

    /// A value that is used as a condition.
    pub fn truth(&mut self, value: Expression) -> Result<Expression> {
        match value.ty.is_double() {
            true => self.binary(value.bracketed(), "!=", Expression::double(0.0)),
            false => Ok(value),
        }
    }

    pub fn prefixed(&mut self, operator: &str, operand: Expression) -> Result<Expression> {
        let operand = if operator == "!" { self.truth(operand)? } else { operand };
        let ty = if operator == "!" { operand.ty.truth() } else { operand.ty.common(&Type::INT) };
        let constant = operand.constant.and_then(|constant| match (operator, constant) {
            ("+", _) => Some(constant),
            ("-", Constant::Real(value)) => Some(Constant::Real(-value)),
            ("-", Constant::Integer(value)) => Constant::Integer(-value).to(&ty),
            ("~", Constant::Integer(value)) => Constant::Integer(!value).to(&ty),
            ("!", Constant::Integer(value)) => Some(Constant::Integer((value == 0).into())),
            _ => None,
        });
        match (constant, operator) {
            (Some(constant), _) if ty.is_double() => {
                Ok(Expression::literal(constant, Scalar::Double))
            }
            (_, "-") if ty.is_double() => self.apply("negate", vec![operand]),
            _ => Ok(operand.after(operator, ty).known(constant)),
        }
    }

    pub fn binary(
        &mut self,
        left: Expression,
        operator: &str,
        right: Expression,
    ) -> Result<Expression> {
        let (left, right) = match operator {
            "&&" | "||" => (self.truth(left)?, self.truth(right)?),
            _ => (left, right),
        };
        let common =
            left.ty.common(if matches!(operator, "<<" | ">>") { &Type::INT } else { &right.ty });
        let ty = match operator {
            "<" | "<=" | ">" | ">=" | "==" | "!=" | "&&" | "||" => common.truth(),
            "-" if matches!(right.ty, Type::Pointer(_) | Type::Array(..)) => {
                Type::Number(Scalar::Long, 1)
            }
            _ => common.clone(),
        };
        let [a, b] = [&left, &right].map(|operand| operand.constant?.to(&common));
        let constant = a.zip(b).and_then(|(a, b)| a.combined(operator, b)?.to(&ty));
        if !left.ty.is_double() && !right.ty.is_double() {
            return Ok(left.joined(operator, &right, ty).known(constant));
        }
        if let Some((constant, scalar)) = constant.zip(ty.scalar()) {
            return Ok(Expression::literal(constant, scalar));
        }
        let name = match operator {
            "+" => "add",
            "-" => "subtract",
            "*" => "multiply",
            "/" => "divide",
            "<" => "isless",
            "<=" => "islessequal",
            ">" => "isgreater",
            ">=" => "isgreaterequal",
            "==" => "isequal",
            "!=" => "isnotequal",
            _ => refuse!("`{operator}` does not take a `double`"),
        };
        self.arithmetic += usize::from(ty.is_double());
        self.apply(name, vec![left, right])
    }

    pub fn choice(
        &mut self,
        test: Expression,
        yes: Expression,
        no: Expression,
    ) -> Result<Expression> {
        let ty = match yes.ty.common(&no.ty) {
            Type::Number(scalar, lanes) => Type::Number(scalar, lanes.max(test.ty.lanes())),
            other => other,
        };
        let (test, yes, no) = (self.truth(test)?, self.convert(yes, &ty)?, self.convert(no, &ty)?);
        let chosen = test.integer().map(|test| if test != 0 { &yes } else { &no });
        let constant = chosen.and_then(|chosen| chosen.constant?.to(&ty));
        Ok(test.joined("?", &yes, Type::Other).joined(":", &no, ty).known(constant))
    }

    /// `operator` is what comes before the `=`.
    pub fn assign(
        &mut self,
        place: Expression,
        operator: &str,
        value: Expression,
    ) -> Result<Expression> {
        let ty = place.ty.clone();
        if operator.is_empty() || !(ty.is_double() || value.ty.is_double()) {
            let value = self.convert(value, &ty)?;
            return Ok(place.joined(&format!("{operator}="), &value, ty).impure());
        }
        self.evaluating_once(place, |this, place| {
            let result = this.binary(place.clone(), operator, value)?;
            this.assign(place, "", result)
        })
    }

    /// `++` or `--`.
    pub fn step(
        &mut self,
        place: Expression,
        operator: &str,
        is_postfix: bool,
    ) -> Result<Expression> {
        let (ty, sign) = (place.ty.clone(), &operator[..1]);
        match (ty.is_double(), is_postfix) {
            (false, false) => Ok(place.after(operator, ty).impure()),
            (false, true) => Ok(Expression { text: place.text + operator, ..place }.impure()),
            (true, false) => Ok(self.assign(place, sign, Expression::int(1))?.bracketed()),
            (true, true) => self.evaluating_once(place, |this, place| {
                let (old, name) = (this.temporary(), Scalar::Double.spelled(ty.lanes()));
                let stepped = this.assign(place.clone(), sign, Expression::int(1))?.text;
                let text = format!("({{ {name} {old} = {}; {stepped}; {old}; }})", place.text);
                Ok(Expression::atom(&text, ty).impure())
            }),
        }
    }

    /// Lets `write` name a place twice.
    fn evaluating_once(
        &mut self,
        place: Expression,
        write: impl FnOnce(&mut Self, Expression) -> Result<Expression>,
    ) -> Result<Expression> {
        if place.is_pure {
            return write(self, place);
        }
        // A vector's lanes have no address, so the pointer is to what the last member is part of.
        let is_selector = |name: &str| name.chars().all(crate::tokens::is_in_name);
        let split = place
            .text
            .rfind('.')
            .filter(|&dot| place.is_atom && is_selector(&place.text[dot + 1..]));
        let (whole, member) = place.text.split_at(split.unwrap_or(place.text.len()));
        let pointer = self.temporary();
        let result =
            write(self, Expression::atom(&format!("(*{pointer}){member}"), place.ty.clone()))?;
        let text = format!("({{ __typeof__({whole})* {pointer} = &{whole}; {}; }})", result.text);
        Ok(Expression::atom(&text, result.ty).impure())
    }

    pub fn call(
        &mut self,
        name: &str,
        function: &Type,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let (result, parameters) = match function {
            Type::Function(result, parameters) if arguments.len() <= parameters.len() => {
                (result, parameters)
            }
            _ => refuse!("`{name}` is called with too many arguments"),
        };
        let pairs = arguments.into_iter().zip(parameters.iter());
        let arguments =
            pairs.map(|(value, ty)| self.convert(value, ty)).collect::<Result<Vec<_>>>()?;
        Ok(Expression::call(name, &arguments, (**result).clone()))
    }
}
