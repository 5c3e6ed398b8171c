//! Questions about clang's syntax tree.

use libclang::{Constant, Cursor, Kind, Position, Type, TypeKind};

use super::parse::is_built_in;
use crate::{Diagnostic, Location};

pub trait Syntax<'u>: Copy {
    /// The children that are expressions.
    fn operands(self) -> Vec<Cursor<'u>>;
    /// The operand of a cast or the like. Expressions inside its type come before it.
    fn last_operand(self) -> Option<Cursor<'u>>;
    /// The operand of an implicit conversion, or of a node that only marks a temporary.
    fn implicit_operand(self) -> Option<Cursor<'u>>;
    /// Skips parentheses, and implicit nodes that keep the type.
    fn stripped(self) -> Cursor<'u>;
    fn has(self, attribute: Kind) -> bool;
    /// The rest of each `annotate` attribute that starts with `key`.
    fn annotations(self, key: &str) -> Vec<String>;
    fn is_function(self) -> bool;
    fn is_record(self) -> bool;
    fn is_built_in(self) -> bool;
    /// The name with the namespaces around it.
    fn qualified(self, name: String) -> String;
    fn integer(self) -> Option<i128>;
    /// The first node, this one included, that passes `test`.
    fn find(self, test: &impl Fn(Cursor<'u>) -> bool) -> Option<Cursor<'u>>;
    /// Visits this node and all below it.
    fn walk(self, visit: &mut impl FnMut(Cursor<'u>));
    fn location(self) -> Option<Location>;
    fn refuse(self, message: impl Into<String>) -> Box<Diagnostic>;

    fn refuse_with(self, message: impl Into<String>, hint: &str) -> Box<Diagnostic> {
        self.refuse(message).hint(hint).into()
    }
}

impl<'u> Syntax<'u> for Cursor<'u> {
    fn operands(self) -> Vec<Self> {
        self.children().into_iter().filter(|child| child.is_expression()).collect()
    }

    fn last_operand(self) -> Option<Self> {
        self.children().into_iter().rfind(|child| child.is_expression())
    }

    fn implicit_operand(self) -> Option<Self> {
        if self.kind() != Kind::UnexposedExpr {
            return None;
        }
        // Other unexposed nodes, such as `decltype(x)()`, cover more text than their child.
        match self.children()[..] {
            [operand] if operand.is_expression() && operand.extent() == self.extent() => {
                Some(operand)
            }
            _ => None,
        }
    }

    fn stripped(self) -> Self {
        let inner = match self.kind() {
            Kind::Paren => self.last_operand(),
            _ => self.implicit_operand().filter(|operand| same_type(operand.ty(), self.ty())),
        };
        inner.map_or(self, Self::stripped)
    }

    fn has(self, attribute: Kind) -> bool {
        self.children().iter().any(|child| child.kind() == attribute)
    }

    fn annotations(self, key: &str) -> Vec<String> {
        let attributes = self.children().into_iter().filter(|child| child.kind() == Kind::Annotate);
        attributes
            .filter_map(|attribute| attribute.name().strip_prefix(key).map(String::from))
            .collect()
    }

    fn is_function(self) -> bool {
        use Kind::*;
        matches!(self.kind(), Function | Method | Constructor | Destructor | Conversion)
    }

    fn is_record(self) -> bool {
        matches!(self.kind(), Kind::Struct | Kind::Class | Kind::Union)
    }

    fn is_built_in(self) -> bool {
        self.position().is_some_and(is_built_in)
    }

    fn qualified(self, name: String) -> String {
        match self.parent() {
            Some(scope) if scope.kind() == Kind::Namespace && !scope.name().is_empty() => {
                scope.qualified(format!("{}::{name}", scope.name()))
            }
            Some(scope) => scope.qualified(name),
            None => name,
        }
    }

    fn integer(self) -> Option<i128> {
        match self.evaluate()? {
            Constant::Integer(value) => Some(value),
            Constant::Float(_) => None,
        }
    }

    fn find(self, test: &impl Fn(Self) -> bool) -> Option<Self> {
        if test(self) {
            Some(self)
        } else {
            self.children().into_iter().find_map(|child| child.find(test))
        }
    }

    fn walk(self, visit: &mut impl FnMut(Self)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }

    fn location(self) -> Option<Location> {
        locate(self.position()?)
    }

    fn refuse(self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::error(message).at(self.location()).into()
    }
}

/// Whether two types differ at most in their own qualifiers.
pub fn same_type(a: Type, b: Type) -> bool {
    a.kind() == b.kind()
        && match a.kind() {
            TypeKind::Record | TypeKind::Enum => a.declaration() == b.declaration(),
            TypeKind::Pointer => a.pointee().name() == b.pointee().name(),
            _ => true,
        }
}

/// A location, unless it is in text that the user cannot see.
pub fn locate(position: Position) -> Option<Location> {
    const REACH: usize = 400;
    let (file, line) = position.presumed();
    if is_built_in(position) || file == super::probes::FILE {
        return None;
    }
    let (before, after) = position.contents().split_at_checked(position.offset())?;
    let is_text = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let start = before.len() - before.iter().rev().take(REACH).take_while(is_text).count();
    let end = after.iter().take(REACH).take_while(is_text).count();
    let before = String::from_utf8_lossy(&before[start..]);
    let before = before.trim_start_matches('\u{feff}');
    let text = format!("{before}{}", String::from_utf8_lossy(&after[..end]));
    Some(Location { file, line, text, offset: before.len() })
}

/// For each `;`-separated part between the parentheses of a `for` or an `if`, whether it is there.
/// libclang lists only the parts that are, without saying which.
pub fn header_parts(statement: Cursor) -> Option<Vec<bool>> {
    let start = statement.position()?.spelled()?;
    [1 << 7, 1 << 11, 1 << 20].into_iter().find_map(|length| {
        let (mut parts, mut depth) = (vec![false], 0);
        for token in start.tokens(length).iter().skip_while(|token| *token != "(").skip(1) {
            match token.as_str() {
                ")" if depth == 0 => return Some(parts),
                ";" if depth == 0 => parts.push(false),
                other => {
                    depth += i32::from(matches!(other, "(" | "{"))
                        - i32::from(matches!(other, ")" | "}"));
                    *parts.last_mut()? = true;
                }
            }
        }
        None
    })
}

/// The declarations at namespace scope, outside the built-in headers.
pub fn user_declarations(scope: Cursor) -> Vec<Cursor> {
    let mut declarations = Vec::new();
    for child in scope.children().into_iter().filter(|child| !child.is_built_in()) {
        match child.kind() {
            Kind::Namespace | Kind::LinkageSpec => declarations.extend(user_declarations(child)),
            _ => declarations.push(child),
        }
    }
    declarations
}
