//! Numbers and strings.

use super::Writer;
use super::expressions::{Level, Printed};
use crate::ir::{Scalar, Type};

impl Writer<'_> {
    pub(super) fn integer(&mut self, value: i128, ty: &Type) -> Printed {
        let scalar = ty.as_scalar().unwrap_or(Scalar::U64);
        let digits = if value > 0xffff && !scalar.is_signed() && value % 1000 != 0 {
            format!("{value:#x}")
        } else {
            value.to_string()
        };
        let level = if value < 0 { Level::Prefix } else { Level::Postfix };
        match scalar {
            Scalar::Bool => Printed((value != 0).to_string(), level),
            Scalar::I32 if value == i32::MIN.into() => Printed("INT_MIN".into(), Level::Postfix),
            Scalar::I64 if value == i64::MIN.into() => Printed("LONG_MIN".into(), Level::Postfix),
            Scalar::I32 => Printed(digits, level),
            Scalar::U32 => Printed(digits + "u", level),
            Scalar::I64 => Printed(digits + "L", level),
            Scalar::U64 => Printed(digits + "UL", level),
            _ => Printed(format!("({}){digits}", self.scalar(scalar)), Level::Prefix),
        }
    }

    pub(super) fn float(&mut self, value: f64, ty: &Type) -> Printed {
        let is_double = self.scalar(ty.as_scalar().unwrap_or(Scalar::F64)) == "double";
        let sign = if value.is_sign_negative() { "-" } else { "" };
        let text = match (value.is_nan(), value.is_infinite(), is_double) {
            (true, _, true) => format!("{sign}(double)NAN"),
            (true, _, false) => format!("{sign}NAN"),
            (_, true, true) => format!("{sign}(double)INFINITY"),
            (_, true, false) => format!("{sign}INFINITY"),
            (.., true) => format!("{value:?}"),
            (.., false) => format!("{:?}f", value as f32),
        };
        let level = if text.starts_with(['-', '(']) { Level::Prefix } else { Level::Postfix };
        Printed(text, level)
    }
}

pub fn string(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\n' => text += "\\n",
            b'\t' => text += "\\t",
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            // Two of these could start a trigraph.
            b'?' if bytes[..index].ends_with(b"?") => text += "\\?",
            b' '..=b'~' => text.push(byte.into()),
            _ => text += &format!("\\{byte:03o}"),
        }
    }
    text + "\""
}
