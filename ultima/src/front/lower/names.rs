//! Names for the functions that have none of their own, such as operators and constructors.

use libclang::{Cursor, Kind};

use super::{Lowerer, Result, Syntax};
use crate::front::entries;

const OPERATOR_NAMES: [(&str, &str); 24] = [
    ("()", "call"),
    ("[]", "at"),
    ("->", "arrow"),
    ("++", "increment"),
    ("--", "decrement"),
    ("==", "equal"),
    ("!=", "not_equal"),
    ("<=", "less_equal"),
    (">=", "greater_equal"),
    ("<<", "shift_left"),
    (">>", "shift_right"),
    ("<", "less"),
    (">", "greater"),
    ("=", "assign"),
    ("+", "add"),
    ("-", "subtract"),
    ("*", "multiply"),
    ("/", "divide"),
    ("%", "remainder"),
    ("&", "and"),
    ("|", "or"),
    ("^", "xor"),
    ("!", "not"),
    ("~", "complement"),
];

impl<'u> Lowerer<'u> {
    /// A name for people to read. The writer makes it a unique identifier.
    pub(super) fn function_name(&mut self, function: Cursor<'u>) -> Result<String> {
        let mut name = function.name();
        match function.kind() {
            Kind::Constructor => name = "init".into(),
            Kind::Destructor => name = "destroy".into(),
            Kind::Conversion => name = format!("to_{}", function.ty().result().name()),
            _ if function.has(Kind::CudaGlobal) => name = entries::instance_name(function),
            _ => {
                if let Some(symbol) =
                    name.strip_prefix("operator").filter(|s| !s.starts_with(char::is_alphanumeric))
                {
                    name = OPERATOR_NAMES.iter().fold(symbol.to_string(), |text, (sign, word)| {
                        text.replace(sign, &format!(" {word} "))
                    });
                }
            }
        }
        Ok(match function.parent().filter(|parent| parent.is_record()) {
            Some(class) => format!("{} {name}", self.class(class.ty())?.name()),
            None => name,
        })
    }
}
