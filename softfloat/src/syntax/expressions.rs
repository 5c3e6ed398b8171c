//! The grammar of expressions. `operations.rs` says what each operator becomes.

use std::rc::Rc;

use super::{Meaning, Rewriter, literals};
use crate::Result;
use crate::expression::{Constant, Expression};
use crate::types::{Scalar, Type};

/// From the loosest to the tightest.
const LEVELS: [&str; 10] =
    ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];

/// A long sum becomes nested calls, and drivers allow only 256 brackets.
const LONGEST_CHAIN: usize = 48;

fn level_of(operator: &str) -> Option<usize> {
    LEVELS.iter().position(|level| level.split(' ').any(|each| each == operator))
}

impl Rewriter {
    pub fn expression(&mut self) -> Result<Expression> {
        let mut whole = self.assignment()?;
        while self.take_if(",") {
            let next = self.assignment()?;
            whole = whole.joined(",", &next, next.ty.clone());
        }
        Ok(whole)
    }

    pub(super) fn value_for(&mut self, ty: &Type) -> Result<Expression> {
        self.assignment().and_then(|value| self.convert(value, ty))
    }

    pub(super) fn assignment(&mut self) -> Result<Expression> {
        let left = self.chain(0)?;
        if self.take_if("?") {
            let yes = self.expression()?;
            self.take_only(":")?;
            let no = self.assignment()?;
            return self.choice(left, yes, no);
        }
        let Some(operator) = self.peek().strip_suffix('=').map(str::to_owned) else {
            return Ok(left);
        };
        self.take()?;
        let right = self.assignment()?;
        self.assign(left, &operator, right)
    }

    /// Binary operators of this level and tighter ones.
    fn chain(&mut self, loosest: usize) -> Result<Expression> {
        let (mut left, mut steps, mut length) = (self.unary()?, String::new(), 0);
        while let Some(level) = level_of(self.peek()).filter(|&level| level >= loosest) {
            let operator = self.take()?.text;
            let right = self.chain(level + 1)?;
            length += usize::from(left.ty.is_double() && left.constant.is_none());
            if length > LONGEST_CHAIN && left.ty.is_double() {
                let (name, ty) = (self.temporary(), Scalar::Double.spelled(left.ty.lanes()));
                steps += &format!("{ty} {name} = {}; ", left.text);
                (left.text, length) = (name, 0);
            }
            left = self.binary(left, &operator, right)?;
        }
        if !steps.is_empty() {
            left.text = format!("({{ {steps}{}; }})", left.text);
        }
        Ok(left)
    }

    fn is_at_parenthesised_type(&self) -> bool {
        self.peek() == "(" && self.starts_type(self.peek_at(1))
    }

    fn parenthesised_type(&mut self) -> Result<(Type, String)> {
        self.captured(|this| {
            this.copy_only("(")?;
            let ty = this.type_name()?;
            this.copy_only(")").map(|()| ty)
        })
    }

    fn unary(&mut self) -> Result<Expression> {
        match self.peek() {
            "++" | "--" => {
                let operator = self.take()?.text;
                let place = self.unary()?;
                self.step(place, &operator, false)
            }
            "+" | "-" | "!" | "~" => {
                let operator = self.take()?.text;
                let operand = self.unary()?;
                self.prefixed(&operator, operand)
            }
            "*" | "&" => {
                let operator = self.take()?.text;
                let operand = self.unary()?;
                let address =
                    (&*operator == "&").then(|| Type::Pointer(Rc::new(operand.ty.clone())));
                let ty = address.or(operand.ty.element()).unwrap_or(Type::Other);
                Ok(operand.after(&operator, ty))
            }
            "sizeof" | "vec_step" | "__alignof__" | "_Alignof" => self.measure(),
            _ if self.is_at_parenthesised_type() => self.cast(),
            _ => self.primary().and_then(|operand| self.postfix(operand)),
        }
    }

    fn measure(&mut self) -> Result<Expression> {
        let keyword = self.take()?.text;
        let (ty, text) = match self.is_at_parenthesised_type() {
            true => self.parenthesised_type()?,
            false => self.unary().map(|operand| (operand.ty, format!("({})", operand.text)))?,
        };
        let bytes = |scalar: Scalar| scalar.bits() as usize / 8 * ty.lanes().next_power_of_two();
        let size = ty.scalar().filter(|_| &*keyword == "sizeof").map(bytes);
        let measured =
            Expression::atom(&format!("{keyword}{text}"), Type::Number(Scalar::ULong, 1));
        Ok(measured.known(size.map(|size| Constant::Integer(size as i128))))
    }

    /// A cast, a compound literal or a vector literal.
    fn cast(&mut self) -> Result<Expression> {
        let (ty, name) = self.parenthesised_type()?;
        let literal = match (&ty, self.peek()) {
            (_, "{") => {
                let ((), values) = self.captured(|this| this.initializer(&ty))?;
                Expression::atom(&(name + &values), ty).impure()
            }
            (&Type::Number(scalar, 2..), "(") if !self.is_at_parenthesised_type() => {
                let parts = self.arguments()?.into_iter().map(|part| {
                    let own = Type::Number(scalar, part.ty.lanes());
                    self.convert(part, &own)
                });
                let parts = parts.collect::<Result<Vec<_>>>()?;
                Expression { is_atom: false, ..Expression::call(&name, &parts, ty) }
            }
            _ => {
                let operand = self.unary()?;
                let is_converted = operand.ty.is_double() || ty.is_double();
                let operand = self.convert(operand, &ty)?;
                if is_converted && operand.ty == ty {
                    return Ok(operand);
                }
                let constant = operand.constant.and_then(|constant| constant.to(&ty));
                return Ok(operand.after(&name, ty).known(constant));
            }
        };
        self.postfix(literal)
    }

    fn arguments(&mut self) -> Result<Vec<Expression>> {
        let mut arguments = vec![];
        self.take_only("(")?;
        while !self.take_if(")") {
            arguments.push(self.assignment()?);
            self.take_if(",");
        }
        Ok(arguments)
    }

    fn primary(&mut self) -> Result<Expression> {
        let token = self.take()?;
        let text = &*token.text;
        let found = match self.meaning(text).cloned() {
            Some(Meaning::Object(ty @ Type::Function(..))) => {
                self.arithmetic += usize::from(self.with_arithmetic.contains(text));
                let arguments = self.arguments()?;
                Some(self.call(text, &ty, arguments)?.impure())
            }
            Some(Meaning::Object(ty)) => Some(Expression::atom(text, ty)),
            Some(Meaning::Enumerator(value)) => {
                Some(Expression::atom(text, Type::INT).known(value.map(Constant::Integer)))
            }
            Some(Meaning::Type(_)) => None,
            None if token.is_name() && self.peek() == "(" => {
                let arguments = self.arguments()?;
                Some(self.builtin(text, arguments)?)
            }
            None if token.is_name() => Some(literals::predefined(text)),
            None if token.is_number() => literals::number(text),
            None if text == "(" => {
                let inner = self.expression()?;
                self.take_only(")")?;
                Some(inner.bracketed())
            }
            None if text.starts_with('\'') => Some(Expression::atom(text, Type::INT)),
            None if text.starts_with('"') => {
                let mut string =
                    Expression::atom(text, Type::Pointer(Rc::new(Type::Number(Scalar::Char, 1))));
                while self.peek().starts_with('"') {
                    string.text += &self.take()?.text;
                }
                Some(string)
            }
            None => None,
        };
        found.map(Ok).unwrap_or_else(|| {
            self.input.push(token);
            self.unexpected()
        })
    }

    fn postfix(&mut self, mut operand: Expression) -> Result<Expression> {
        while matches!(self.peek(), "[" | "." | "->" | "++" | "--") {
            let operator = self.take()?.text;
            let (ty, text) = match &*operator {
                "[" => {
                    let index = self.expression()?;
                    self.take_only("]")?;
                    operand.is_pure &= index.is_pure;
                    (operand.ty.element().or(index.ty.element()), format!("[{}]", index.text))
                }
                "." | "->" => {
                    let name = self.take()?.text;
                    let owner = if &*operator == "." {
                        Some(operand.ty.clone())
                    } else {
                        operand.ty.element()
                    };
                    (owner.and_then(|owner| self.field(&owner, &name)), format!("{operator}{name}"))
                }
                _ => {
                    operand = self.step(operand, &operator, true)?;
                    continue;
                }
            };
            let Some(ty) = ty else { return self.unexpected() };
            operand = Expression { text: operand.text + &text, ty, constant: None, ..operand };
        }
        Ok(operand)
    }
}
