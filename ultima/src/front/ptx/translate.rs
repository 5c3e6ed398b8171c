//! PTX statements as C++.

use std::collections::HashMap;

use super::{Instruction, Operand, Statement, parse};

/// Modifiers that choose a cache, an approximation, or what happens anyway.
const HINTS: [&str; 17] = [
    "approx", "full", "ftz", "rn", "global", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt",
    "weak", "aligned", "uni", "volatile",
];

/// What a C++ value is, as far as moving its bits is concerned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    Pointer,
    /// A predicate or a literal, which is only ever converted.
    Plain,
}

/// An operand of the `asm` statement, which the C++ calls `__0`, `__1`, ...
pub struct Binding {
    pub name: Option<String>,
    pub class: Class,
}

#[derive(Default)]
pub struct Translated {
    pub statements: String,
    pub opcodes: Vec<String>,
}

type Outcome<T = String> = Result<T, String>;

pub fn translate(text: &str, bindings: &[Binding]) -> Outcome<Translated> {
    let mut translator = Translator { bindings, registers: HashMap::new(), opcodes: Vec::new() };
    let statements = translator.statements(&parse(text)?)?;
    Ok(Translated { statements, opcodes: translator.opcodes })
}

/// The C++ type and class of a PTX type. Halves are kept as their bits.
fn type_of(name: &str) -> Option<(&'static str, Class)> {
    Some(match name {
        "pred" => ("bool", Class::Plain),
        "s8" => ("signed char", Class::Integer),
        "u8" | "b8" => ("unsigned char", Class::Integer),
        "s16" => ("short", Class::Integer),
        "u16" | "b16" => ("unsigned short", Class::Integer),
        "s32" => ("int", Class::Integer),
        "u32" | "b32" => ("unsigned", Class::Integer),
        "s64" => ("long", Class::Integer),
        "u64" | "b64" => ("unsigned long", Class::Integer),
        "f32" => ("float", Class::Float),
        "f64" => ("double", Class::Float),
        _ => return None,
    })
}

/// A register holds bits, so moving between an integer and a float converts nothing.
fn as_class((text, class): (String, Class), wanted: Class) -> String {
    match (class, wanted) {
        (Class::Float, Class::Integer) => format!("__ultima::ptx::bits_of({text})"),
        (Class::Integer, Class::Float) => format!("__ultima::ptx::from_bits({text})"),
        (Class::Pointer, Class::Integer) => format!("(unsigned long){text}"),
        _ => text,
    }
}

struct Translator<'t> {
    bindings: &'t [Binding],
    registers: HashMap<&'t str, Class>,
    opcodes: Vec<String>,
}

impl<'t> Translator<'t> {
    fn statements(&mut self, statements: &[Statement<'t>]) -> Outcome {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &Statement<'t>) -> Outcome {
        match statement {
            Statement::Block(inner) => {
                let outer = self.registers.clone();
                let text = self.statements(inner)?;
                self.registers = outer;
                Ok(format!("{{ {text} }}"))
            }
            Statement::Registers { ty, names } => {
                let (ty, class) = type_of(if *ty == "f16" { "b16" } else { ty })
                    .ok_or(format!("PTX registers of type `{ty}` are not supported"))?;
                self.registers.extend(names.iter().map(|name| (*name, class)));
                Ok(names.iter().map(|name| format!("{ty} __ptx_{name};")).collect())
            }
            Statement::Instruction(instruction) => {
                self.opcodes.push(instruction.opcode.into());
                let text = self.instruction(instruction)?;
                match &instruction.guard {
                    Some(guard) => Ok(format!("if ({}) {{ {text} }}", self.operand(guard)?.0)),
                    None => Ok(text),
                }
            }
        }
    }

    fn instruction(&self, Instruction { opcode, operands, .. }: &Instruction) -> Outcome {
        let (mut words, mut types) = (Vec::new(), Vec::new());
        for word in opcode.split('.') {
            match type_of(word) {
                Some(ty) => types.push(ty),
                None if HINTS.contains(&word)
                    || word.contains("::")
                    || matches!(word, "v2" | "v4") => {}
                // The position of `f16` tells which way a conversion goes.
                None if word == "f16" && !types.is_empty() => words.push("from_f16"),
                None => words.push(word),
            }
        }
        let (ty, source) = types.last().copied().unwrap_or(("", Class::Plain));
        let result = match words[..] {
            ["setp" | "testp" | "popc" | "clz", ..] | ["cvt", "f16"] => Class::Integer,
            _ => types.first().map_or(Class::Plain, |(_, class)| *class),
        };
        let source = if words.contains(&"from_f16") { Class::Integer } else { source };
        let qualifier = if opcode.contains(".volatile") { "volatile " } else { "" };
        let element = |address: &Operand, index| {
            Ok::<_, String>(format!("(({qualifier}{ty} *){})[{index}]", self.operand(address)?.0))
        };
        match (&words[..], &operands[..]) {
            (["ld"] | ["ld", "shared"], [targets, address]) => {
                // The address may be in one of the registers that are loaded.
                let loads = each(targets).iter().enumerate().map(|(index, _)| {
                    Ok(format!("auto __loaded{index} = {};", element(address, index)?))
                });
                let stores = each(targets)
                    .iter()
                    .enumerate()
                    .map(|(index, target)| self.store(target, format!("__loaded{index}"), result));
                Ok(format!("{{ {} }}", loads.chain(stores).collect::<Outcome>()?))
            }
            (["st"] | ["st", "shared"], [address, values]) => (each(values).iter().enumerate())
                .map(|(index, value)| {
                    Ok(format!(
                        "{} = {};",
                        element(address, index)?,
                        as_class(self.operand(value)?, source)
                    ))
                })
                .collect(),
            (["mov"], [Operand::Vector(parts), whole]) => {
                let whole = format!("{ty} __whole = {};", as_class(self.operand(whole)?, source));
                let part = |(index, part)| {
                    self.store(
                        part,
                        format!("__ultima::ptx::part<{index}, {}>(__whole)", parts.len()),
                        result,
                    )
                };
                Ok(format!(
                    "{{ {whole} {} }}",
                    parts.iter().enumerate().map(part).collect::<Outcome>()?
                ))
            }
            (["mov"], [target, Operand::Vector(parts)]) => self.store(
                target,
                format!("__ultima::ptx::join<{ty}>({})", self.arguments(parts, source)?),
                result,
            ),
            (["mov"] | ["cvta"] | ["cvta", "to"], [target, value]) => match self.operand(value)? {
                (pointer, Class::Pointer) => self.store(target, pointer, Class::Pointer),
                value => self.store(target, format!("({ty})({})", as_class(value, source)), result),
            },
            (words, operands) => {
                let types: Vec<_> = types.iter().map(|(ty, _)| *ty).collect();
                let list = if types.is_empty() {
                    String::new()
                } else {
                    format!("<{}>", types.join(", "))
                };
                let has_target = !types.is_empty()
                    && !matches!(operands.first(), None | Some(Operand::Address(..)));
                let arguments = self.arguments(&operands[usize::from(has_target)..], source)?;
                let call = format!("__ultima::ptx::{}_{list}({arguments})", words.join("_"));
                if has_target { self.store(&operands[0], call, result) } else { Ok(call + ";") }
            }
        }
    }

    fn arguments(&self, operands: &[Operand], class: Class) -> Outcome {
        let texts = operands.iter().map(|operand| Ok(as_class(self.operand(operand)?, class)));
        Ok(texts.collect::<Outcome<Vec<_>>>()?.join(", "))
    }

    fn store(&self, target: &Operand, value: String, class: Class) -> Outcome {
        if matches!(target, Operand::Name("_")) {
            return Ok(format!("(void){value};"));
        }
        Ok(match self.operand(target)? {
            (name, Class::Pointer) => format!("{name} = (__typeof__({name})){value};"),
            (name, wanted) => format!("{name} = {};", as_class((value, class), wanted)),
        })
    }

    fn operand(&self, operand: &Operand) -> Outcome<(String, Class)> {
        Ok(match operand {
            Operand::Placeholder(name) => {
                let index = name
                    .parse()
                    .ok()
                    .or_else(|| self.bindings.iter().position(|b| b.name.as_deref() == Some(name)));
                let found = index.and_then(|index| {
                    Some((format!("__{index}"), self.bindings.get(index)?.class))
                });
                found.ok_or(format!("the `asm` statement has no operand `{name}`"))?
            }
            Operand::Name(name) => match self.registers.get(name) {
                Some(class) => (format!("__ptx_{name}"), *class),
                None => (
                    format!("__ultima::ptx::register_{}()", name.replace(['.', ':'], "_")),
                    Class::Integer,
                ),
            },
            Operand::Number(text) => match text.get(..2) {
                Some("0f" | "0F") => {
                    (format!("__ultima::ptx::from_bits(0x{}u)", &text[2..]), Class::Float)
                }
                Some("0d" | "0D") => {
                    (format!("__ultima::ptx::from_bits(0x{}ul)", &text[2..]), Class::Float)
                }
                _ => (text.to_string(), Class::Plain),
            },
            Operand::Not(inner) => (format!("!{}", self.operand(inner)?.0), Class::Plain),
            Operand::Negated(inner) => {
                self.operand(inner).map(|(text, class)| (format!("(-{text})"), class))?
            }
            Operand::Address(base, offset) => {
                let (base, class) = self.operand(base)?;
                let base = if class == Class::Pointer {
                    format!("(char *){base}")
                } else {
                    format!("__ultima::ptx::address({base})")
                };
                let offset = offset.as_ref().map_or(Ok(String::new()), |offset| {
                    self.operand(offset).map(|(text, _)| format!(" + {text}"))
                })?;
                (format!("({base}{offset})"), Class::Plain)
            }
            Operand::Vector(_) => {
                return Err("this PTX instruction is not supported with a vector operand".into());
            }
        })
    }
}

fn each<'o, 't>(operand: &'o Operand<'t>) -> &'o [Operand<'t>] {
    match operand {
        Operand::Vector(parts) => parts,
        single => std::slice::from_ref(single),
    }
}
