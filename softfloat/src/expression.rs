//! An expression as it will be written, with its type and, if that is known, its value.

use crate::types::{Scalar, Type};

/// Constants are folded, because a table's initializer cannot call the library.
#[derive(Clone, Copy)]
pub enum Constant {
    Integer(i128),
    Real(f64),
}

impl Constant {
    pub fn to(self, ty: &Type) -> Option<Self> {
        let Type::Number(scalar, 1) = *ty else { return None };
        Some(match (self, scalar) {
            (_, Scalar::Half) => return None,
            (Self::Integer(value), Scalar::Double) => Self::Real(value as f64),
            (Self::Integer(value), Scalar::Float) => Self::Real((value as f32).into()),
            (Self::Integer(value), _) => Self::Integer(scalar.wrap(value)),
            (Self::Real(_), Scalar::Double) => self,
            (Self::Real(value), Scalar::Float) => Self::Real((value as f32).into()),
            (Self::Real(value), Scalar::Bool) => Self::Integer((value != 0.0).into()),
            (Self::Real(value), _) => Self::Integer(scalar.wrap(value as i128)),
        })
    }

    pub fn combined(self, operator: &str, other: Self) -> Option<Self> {
        let order = match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(&b)),
            (Self::Real(a), Self::Real(b)) => a.partial_cmp(&b),
            _ => return None,
        };
        Some(match (self, operator, other) {
            (_, "<" | "<=" | ">" | ">=" | "==" | "!=", _) => {
                let sign = order.map_or('?', |order| ['<', '=', '>'][(order as i8 + 1) as usize]);
                Self::Integer((operator.contains(sign) != (operator == "!=")).into())
            }
            (Self::Real(a), _, Self::Real(b)) => Self::Real(match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                _ => return None,
            }),
            (Self::Integer(a), _, Self::Integer(b)) => Self::Integer(match operator {
                "+" => a + b,
                "-" => a - b,
                "*" => a.wrapping_mul(b),
                "/" => a.checked_div(b)?,
                "%" => a.checked_rem(b)?,
                "&" => a & b,
                "|" => a | b,
                "^" => a ^ b,
                "<<" => a << (b & 63),
                ">>" => a >> (b & 63),
                "&&" => (a != 0 && b != 0).into(),
                _ => (a != 0 || b != 0).into(),
            }),
            _ => return None,
        })
    }
}

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    /// As the source has it: the text of a `double` is that of a `ulong`.
    pub ty: Type,
    pub constant: Option<Constant>,
    /// Whether it may be evaluated twice.
    pub is_pure: bool,
    /// Whether it needs no parentheses anywhere.
    pub is_atom: bool,
}

impl Expression {
    pub fn atom(text: &str, ty: Type) -> Self {
        Self { text: text.into(), ty, constant: None, is_pure: true, is_atom: true }
    }

    pub fn double(value: f64) -> Self {
        let text = format!("{:#x}UL /* {value:?} */", value.to_bits());
        Self::atom(&text, Type::Number(Scalar::Double, 1)).known(Some(Constant::Real(value)))
    }

    pub fn int(value: i128) -> Self {
        Self::literal(Constant::Integer(value), Scalar::Int)
    }

    pub fn literal(constant: Constant, scalar: Scalar) -> Self {
        let text = match constant {
            Constant::Real(value) if scalar == Scalar::Double => return Self::double(value),
            Constant::Real(value) if value.is_nan() => "NAN".into(),
            Constant::Real(value) => format!("({:?}f)", value as f32).replace("inff", "INFINITY"),
            Constant::Integer(value) if scalar == Scalar::Int && value >= 0 => value.to_string(),
            Constant::Integer(value) => format!("(({}){:#x}UL)", scalar.spelled(1), value as u64),
        };
        Self::atom(&text, Type::Number(scalar, 1)).known(Some(constant))
    }

    pub fn call(name: &str, arguments: &[Self], ty: Type) -> Self {
        let texts: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        let is_pure = arguments.iter().all(|argument| argument.is_pure);
        Self { is_pure, ..Self::atom(&format!("{name}({})", texts.join(", ")), ty) }
    }

    pub fn known(self, constant: Option<Constant>) -> Self {
        Self { constant, ..self }
    }

    pub fn impure(self) -> Self {
        Self { is_pure: false, ..self }
    }

    pub fn integer(&self) -> Option<i128> {
        if let Some(Constant::Integer(value)) = self.constant { Some(value) } else { None }
    }

    pub fn bracketed(self) -> Self {
        if self.is_atom {
            self
        } else {
            Self { text: format!("({})", self.text), is_atom: true, ..self }
        }
    }

    /// With a prefix operator or a cast before it.
    pub fn after(self, prefix: &str, ty: Type) -> Self {
        let gap = if self.text.starts_with(['+', '-', '&']) { " " } else { "" };
        let text = format!("{prefix}{gap}{}", self.text);
        Self { text, ty, constant: None, is_atom: false, ..self }
    }

    pub fn joined(mut self, operator: &str, right: &Self, ty: Type) -> Self {
        self.text.extend([if operator == "," { "" } else { " " }, operator, " ", &right.text]);
        Self { ty, constant: None, is_pure: self.is_pure && right.is_pure, is_atom: false, ..self }
    }
}
