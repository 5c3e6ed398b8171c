//! `printf`, whose format OpenCL reads at compile time and with other length modifiers.

use libclang::Cursor;

use super::{Lowerer, Result, Syntax};
use crate::ir::{BuiltinKind, Expr, ExprKind, Scalar, Stmt, Type};

impl<'u> Lowerer<'u> {
    pub(super) fn printf(&mut self, call: Cursor<'u>, arguments: &[Cursor<'u>]) -> Result<Expr> {
        let mut values = self.in_order(arguments.iter().copied(), Self::rvalue)?.into_iter();
        let Some(Expr { kind: ExprKind::String(format), ty }) = values.next() else {
            return Err(call.refuse("the format of `printf` must be a string literal"));
        };
        let pieces = rewrite(&format, &mut values, !self.options.target.no_fp64);
        for piece in pieces.map_err(|message| call.refuse(message))? {
            match piece {
                Piece::Text(text) => _ = self.call_library("print_text", vec![text])?,
                Piece::Double(arguments) => _ = self.call_library("print_double", arguments)?,
                Piece::Formatted(format, _) if format.is_empty() => {}
                Piece::Formatted(format, mut printed) => {
                    printed.insert(0, Expr::new(ExprKind::String(format), ty.clone()));
                    let placeholders: Vec<_> =
                        (0..printed.len()).map(|index| format!("${index}")).collect();
                    let template = format!("printf({})", placeholders.join(", "));
                    self.emit(Stmt::Call(
                        None,
                        Expr::builtin(template, BuiltinKind::Effect, printed, Type::Void),
                    ));
                }
            }
        }
        // CUDA's returns the number of arguments.
        Ok(Expr::int(arguments.len() as u64 - 1))
    }
}

enum Piece {
    /// A format for OpenCL, and the values converted to what it says.
    Formatted(Vec<u8>, Vec<Expr>),
    /// OpenCL's `%s` takes only a literal, so any other string is printed on its own.
    Text(Expr),
    /// The arguments of `print_double`, for a device whose `printf` takes only floats.
    Double(Vec<Expr>),
}

/// The flags, width and precision of a conversion, as `print_double` takes them.
fn settings(text: &[u8]) -> [Expr; 3] {
    const FLAGS: &str = "-+ #0";
    let text = String::from_utf8_lossy(text);
    let numbers = text.trim_start_matches(|c| FLAGS.contains(c));
    let flags = text[..text.len() - numbers.len()].chars().filter_map(|flag| FLAGS.find(flag));
    let (width, precision) = numbers.split_once('.').unwrap_or((numbers, "6"));
    let number = |digits: &str| digits.parse::<u16>().unwrap_or(0);
    [flags.fold(0, |all, bit| all | 1 << bit), number(width), number(precision)].map(Expr::int)
}

/// The type that a length modifier gives the argument of an integer conversion.
fn integer_type(length: &[u8], conversion: u8) -> Scalar {
    let (signed, unsigned) = match length {
        b"hh" => (Scalar::I8, Scalar::U8),
        b"h" => (Scalar::I16, Scalar::U16),
        [] | [b'h', ..] => (Scalar::I32, Scalar::U32),
        _ => (Scalar::I64, Scalar::U64),
    };
    if b"dic".contains(&conversion) { signed } else { unsigned }
}

fn rewrite(
    format: &[u8],
    values: &mut impl Iterator<Item = Expr>,
    takes_doubles: bool,
) -> Result<Vec<Piece>, String> {
    let (mut pieces, mut output, mut printed) = (Vec::new(), Vec::new(), Vec::new());
    let mut bytes = format.iter().copied().take_while(|byte| *byte != 0).peekable();
    while let Some(byte) = bytes.next() {
        output.push(byte);
        if byte != b'%' {
            continue;
        }
        // Mesa prints `%%` as it stands.
        if bytes.next_if_eq(&b'%').is_some() {
            output.push(b'c');
            printed.push(Expr::int(b'%'));
            continue;
        }
        let start = output.len();
        let mut next_value =
            || values.next().ok_or("`printf` has fewer arguments than its format needs");
        while let Some(flag) = bytes.next_if(|byte| b"-+ #.*0123456789".contains(byte)) {
            if flag == b'*' {
                let width =
                    next_value()?.as_int().ok_or("a `*` in a `printf` format needs a constant")?;
                output.extend(width.to_string().bytes());
            } else {
                output.push(flag);
            }
        }
        let length: Vec<_> =
            std::iter::from_fn(|| bytes.next_if(|byte| b"hlzjtL".contains(byte))).collect();
        let conversion = bytes.next().ok_or("the `printf` format ends inside a conversion")?;
        let value = next_value()?;
        printed.push(match conversion {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'c' if value.ty.is_integer() => {
                let ty = Type::Scalar(integer_type(&length, conversion));
                output.extend([Type::I64, Type::U64].contains(&ty).then_some(b'l'));
                value.cast(ty.clone()).cast(ty.promoted())
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' if value.ty.is_float() => {
                match value.kind {
                    // OpenCL takes a float as it is, and so needs no fp64 for it.
                    ExprKind::Cast(single)
                        if single.ty.is_float() && value.ty.as_scalar() == Some(Scalar::F64) =>
                    {
                        *single
                    }
                    _ if takes_doubles || value.ty.as_scalar() != Some(Scalar::F64) => value,
                    _ if conversion.eq_ignore_ascii_case(&b'a') => {
                        return Err(
                            "`%a` of a `double` needs a device with double precision".into()
                        );
                    }
                    _ => {
                        let [flags, width, precision] = settings(&output.split_off(start - 1)[1..]);
                        pieces.extend([
                            Piece::Formatted(
                                std::mem::take(&mut output),
                                std::mem::take(&mut printed),
                            ),
                            Piece::Double(vec![
                                value,
                                flags,
                                width,
                                precision,
                                Expr::int(conversion),
                            ]),
                        ]);
                        continue;
                    }
                }
            }
            b's' if matches!(value.kind, ExprKind::String(_)) => value,
            b's' if value.ty.is_pointer() => {
                if output.pop() != Some(b'%') {
                    return Err("`%s` with a width needs a string literal".into());
                }
                pieces.extend([
                    Piece::Formatted(std::mem::take(&mut output), std::mem::take(&mut printed)),
                    Piece::Text(value),
                ]);
                continue;
            }
            b'p' if value.ty.is_pointer() => {
                output.extend(b"#lx");
                printed.push(value.cast(Type::U64));
                continue;
            }
            other => {
                return Err(format!(
                    "the argument for `%{}` in this `printf` has the wrong type",
                    char::from(other)
                ));
            }
        });
        output.push(conversion);
    }
    pieces.push(Piece::Formatted(output, printed));
    Ok(pieces)
}
