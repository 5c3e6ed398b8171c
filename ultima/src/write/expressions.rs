//! Expressions, with no more parentheses than a reader needs.

use super::Writer;
use super::aliasing::reinterpreted_as;
use super::literals::string;
use super::types::space_name;
use crate::ir::{
    BinaryOp, Builtin, Callee, Expr, ExprKind, Qualifiers, Scalar, Spaces, Type, UnaryOp,
};

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Any,
    Or,
    And,
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

#[derive(Clone)]
pub struct Printed(pub String, pub Level);

impl Printed {
    pub fn at(self, level: Level) -> String {
        if self.1 < level { format!("({})", self.0) } else { self.0 }
    }
}

pub fn operator(op: BinaryOp) -> (&'static str, Level) {
    match op {
        BinaryOp::Add => ("+", Level::Sum),
        BinaryOp::Sub => ("-", Level::Sum),
        BinaryOp::Mul => ("*", Level::Product),
        BinaryOp::Div => ("/", Level::Product),
        BinaryOp::Rem => ("%", Level::Product),
        BinaryOp::Shl => ("<<", Level::Shift),
        BinaryOp::Shr => (">>", Level::Shift),
        BinaryOp::BitAnd => ("&", Level::Bitwise),
        BinaryOp::BitOr => ("|", Level::Bitwise),
        BinaryOp::BitXor => ("^", Level::Bitwise),
        BinaryOp::And => ("&&", Level::And),
        BinaryOp::Or => ("||", Level::Or),
        BinaryOp::Eq => ("==", Level::Comparison),
        BinaryOp::Ne => ("!=", Level::Comparison),
        BinaryOp::Lt => ("<", Level::Comparison),
        BinaryOp::Le => ("<=", Level::Comparison),
        BinaryOp::Gt => (">", Level::Comparison),
        BinaryOp::Ge => (">=", Level::Comparison),
    }
}

/// The operand of a cast that C would apply by itself where the target type is known.
pub fn without_implicit_cast(expr: &Expr) -> &Expr {
    let ExprKind::Cast(operand) = &expr.kind else { return expr };
    let is_implicit = match (&operand.ty, &expr.ty) {
        (Type::Scalar(from), Type::Scalar(to)) => {
            *to != Scalar::Bool && (to.is_float() || !from.is_float())
        }
        (Type::Pointer(from), Type::Pointer(to)) => {
            from.pointee == to.pointee
                && !to.pointee.is_array()
                && from.qualifiers | to.qualifiers == to.qualifiers
        }
        _ => false,
    };
    if is_implicit { operand } else { expr }
}

impl Writer<'_> {
    pub(super) fn text(&mut self, expr: &Expr) -> String {
        self.expr(expr).0
    }

    /// A value that is assigned, passed or returned.
    pub(super) fn converted(&mut self, expr: &Expr) -> String {
        self.text(without_implicit_cast(expr))
    }

    pub(super) fn initializer(&mut self, expr: &Expr) -> String {
        let parts = match &expr.kind {
            ExprKind::Aggregate(parts) if !parts.is_empty() => parts,
            ExprKind::Aggregate(_) | ExprKind::Zero if !expr.ty.is_pointer() => {
                return "{0}".into();
            }
            _ => return self.converted(expr),
        };
        let mut texts: Vec<_> = parts.iter().map(|part| self.initializer(part)).collect();
        if let Type::Record(id) = expr.ty
            && self.padding(&self.module.records[id]).gaps[..parts.len()].iter().any(|gap| *gap > 0)
        {
            texts
                .iter_mut()
                .zip(&self.record_names[&id].fields)
                .for_each(|(text, name)| *text = format!(".{name} = {text}"));
        }
        format!("{{{}}}", texts.join(", "))
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Printed {
        match &expr.kind {
            ExprKind::Int(value) => self.integer(*value, &expr.ty),
            ExprKind::Float(value) => self.float(*value, &expr.ty),
            ExprKind::String(bytes) => Printed(string(bytes), Level::Postfix),
            ExprKind::Zero if expr.ty.is_pointer() => {
                Printed(format!("({})0", self.type_name(&expr.ty)), Level::Prefix)
            }
            ExprKind::Zero | ExprKind::Aggregate(_) => Printed(
                format!("({}){}", self.type_name(&expr.ty), self.initializer(expr)),
                Level::Prefix,
            ),
            ExprKind::Local(id) => self
                .local_names
                .get(id)
                .cloned()
                .unwrap_or(Printed(format!("{id:?}"), Level::Postfix)),
            ExprKind::Global(id) => Printed(self.global_names[id].clone(), Level::Postfix),
            ExprKind::Deref(pointer) => match &pointer.kind {
                ExprKind::Binary(BinaryOp::Add, base, index) => self.subscript(base, index),
                _ => Printed(format!("*{}", self.expr(pointer).at(Level::Prefix)), Level::Prefix),
            },
            ExprKind::Index(array, index) => self.subscript(array, index),
            ExprKind::Field(base, index) => {
                let (object, link) = match &base.kind {
                    ExprKind::Deref(pointer)
                        if !matches!(pointer.kind, ExprKind::Binary(BinaryOp::Add, ..)) =>
                    {
                        (pointer, "->")
                    }
                    _ => (base, "."),
                };
                let object = self.expr(object).at(Level::Postfix);
                let id = base.ty.record_inside().expect("a field belongs to a record");
                Printed(
                    format!("{object}{link}{}", self.record_names[&id].fields[*index]),
                    Level::Postfix,
                )
            }
            ExprKind::Address(place) => match place.first_of_array() {
                Some(array) => self.expr(array),
                None => Printed(format!("&{}", self.expr(place).at(Level::Prefix)), Level::Prefix),
            },
            ExprKind::Unary(op, operand) => {
                let (sign, level) = match op {
                    UnaryOp::Not => ('!', Level::Prefix),
                    UnaryOp::Complement => ('~', Level::Prefix),
                    UnaryOp::Negate if matches!(operand.kind, ExprKind::Unary(..)) => {
                        ('-', Level::Postfix)
                    }
                    UnaryOp::Negate => ('-', Level::Prefix),
                };
                Printed(format!("{sign}{}", self.expr(operand).at(level)), Level::Prefix)
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right),
            ExprKind::Cast(operand) => self.cast(expr, operand),
            ExprKind::Select(condition, accept, reject) => {
                let (condition, accept) =
                    (self.expr(condition).at(Level::Or), self.expr(accept).at(Level::Or));
                Printed(format!("{condition} ? {accept} : {}", self.text(reject)), Level::Any)
            }
            ExprKind::Call(Callee::Function(id), arguments) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|argument| self.converted(argument)).collect();
                Printed(
                    format!("{}({})", self.function_names[id], arguments.join(", ")),
                    Level::Postfix,
                )
            }
            ExprKind::Call(Callee::Builtin(builtin), arguments) => {
                self.builtin(builtin, arguments, &expr.ty)
            }
        }
    }

    fn subscript(&mut self, base: &Expr, index: &Expr) -> Printed {
        Printed(
            format!("{}[{}]", self.expr(base).at(Level::Postfix), self.text(index)),
            Level::Postfix,
        )
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Printed {
        let (sign, level) = operator(op);
        // Few people know how the loosest operators rank, so their operands get parentheses.
        let tighter = match level {
            Level::Or | Level::And => Level::Comparison,
            Level::Comparison => Level::Sum,
            Level::Sum => Level::Product,
            _ => Level::Prefix,
        };
        let continues =
            matches!(left.kind, ExprKind::Binary(inner, ..) if inner == op && !op.is_comparison());
        let left =
            self.expr(left).at(if continues || level >= Level::Sum { level } else { tighter });
        Printed(format!("{left} {sign} {}", self.expr(right).at(tighter)), level)
    }

    fn cast(&mut self, cast: &Expr, operand: &Expr) -> Printed {
        let (from, to) = (&operand.ty, &cast.ty);
        let is_number = |ty: &Type| ty.is_generic_pointer() || *ty == Type::U64;
        let printed = self.expr(operand);
        match to {
            _ if is_number(from) && is_number(to) => printed,
            &Type::BOOL => Printed(format!("{} != 0", printed.at(Level::Sum)), Level::Comparison),
            _ => {
                let may_alias = reinterpreted_as(self.module, cast).is_some();
                let name = self.declare_as(to, Spaces::PRIVATE, Qualifiers::NONE, "", may_alias);
                // Where addresses have 32 bits, no other integer has their size.
                let step = if from.is_pointer() && to.is_integer() && *to != Type::U64 {
                    "(ulong)"
                } else {
                    ""
                };
                Printed(format!("({name}){step}{}", printed.at(Level::Prefix)), Level::Prefix)
            }
        }
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr], result: &Type) -> Printed {
        self.extensions.extend(builtin.extensions.iter().cloned());
        // Built-ins that only convert show no other sign of needing fp64.
        result.as_scalar().map(|scalar| self.scalar(scalar));
        let mut pieces = builtin.template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let (letter, rest) = piece.split_at(usize::from(piece.starts_with(['R', 'S', 'T'])));
            let (digits, rest) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            let stands_alone =
                text.trim_end().ends_with(['(', ',']) && rest.starts_with([')', ',']);
            text += &match (
                letter,
                digits.parse().ok().and_then(|index: usize| arguments.get(index)),
            ) {
                ("R", _) => self.type_name(result),
                ("T", Some(argument)) => self.type_name(&argument.ty),
                ("S", Some(Expr { ty: Type::Pointer(pointer), .. })) => {
                    space_name(pointer.spaces).into()
                }
                (_, Some(argument)) => {
                    self.expr(argument).at(if stands_alone { Level::Any } else { Level::Postfix })
                }
                (_, None) => format!("${letter}{digits}"),
            };
            text += rest;
        }
        Printed(text, level_of(&builtin.template))
    }
}

/// How tightly a built-in's template binds, judged by what lies outside its brackets.
fn level_of(template: &str) -> Level {
    let mut depth = 0;
    let has_operator = template.chars().any(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth == 0 && !c.is_ascii_alphanumeric() && !"_$.)]".contains(c)
    });
    match () {
        () if has_operator => Level::Any,
        () if template.starts_with('(') => Level::Prefix,
        () => Level::Postfix,
    }
}
