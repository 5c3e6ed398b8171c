//! Python bindings: one module on `ctypes`.

use std::collections::HashSet;

use super::{Namer, field_name, integer, is_among, joined, line};
use crate::Omission;
use crate::model::{Definition, Function, Header, Layout, Record, Set, SetKind, Type, Value};
use crate::names::{unused, words};

const RUNTIME: &str = include_str!("../../runtime/runtime.py");

const KEYWORDS: &str = "False None True and as assert async await class def del elif except \
    finally from global import in is lambda nonlocal not or pass raise try with yield";

/// The runtime's other names all start with an underscore.
const IN_USE: &str = "StatusError bool bytes ctype load mro str";

struct Writer<'h> {
    header: &'h Header,
    namer: Namer,
    text: String,
    /// Aliases that are defined, and records that have their fields.
    written: HashSet<&'h str>,
}

pub fn write(header: &mut Header) -> String {
    leave_out_what_ctypes_cannot_call(header);
    let is_reserved =
        |name: &str| name.starts_with('_') || is_among(name, KEYWORDS) || is_among(name, IN_USE);
    let text = format!("# fmt: off\n# ruff: noqa\n{RUNTIME}");
    let namer = Namer::new(header, is_reserved);
    let mut writer = Writer { header, namer, text, written: HashSet::new() };
    header.types.iter().for_each(|(name, definition)| writer.class(name, definition));
    writer.text.push_str("\n\n");
    header.types.iter().for_each(|(name, _)| writer.complete(name, true));
    writer.constants();
    header.functions.iter().for_each(|function| writer.function(function));
    writer.text
}

fn is_irregular(record: &Record) -> bool {
    record.layout != Layout::Natural
}

/// ctypes passes a union, or a struct with an unusual layout, in the wrong registers.
fn is_passed_wrongly(header: &Header, ty: &Type) -> bool {
    match header.resolved(ty) {
        Type::Callback { parameters, result } => {
            parameters.iter().chain([&**result]).any(|ty| is_passed_wrongly(header, ty))
        }
        _ => header.holds(ty, &|record| record.is_union || is_irregular(record)),
    }
}

fn leave_out_what_ctypes_cannot_call(header: &mut Header) {
    for function in std::mem::take(&mut header.functions) {
        let is_wrong = |ty| is_passed_wrongly(header, ty);
        if is_wrong(&function.result) || function.parameters.iter().any(|(_, ty)| is_wrong(ty)) {
            let reason =
                "ctypes cannot pass a union, or a packed or aligned struct, by value".into();
            header.omissions.push(Omission { place: function.place, name: function.name, reason });
        } else {
            header.functions.push(function);
        }
    }
}

impl<'h> Writer<'h> {
    /// As a call takes it, which knows about sets.
    fn passed(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "None".into(),
            Type::Primitive(primitive) => format!("_c.{}", primitive.ctypes),
            Type::Named(name) => self.namer.name(name),
            Type::Pointer { to, is_const } => match self.header.resolved(to) {
                Type::Void => "_c.c_void_p".into(),
                Type::Primitive(to) if to.c == "char" && *is_const => "_c.c_char_p".into(),
                _ => format!("_c.POINTER({})", self.stored(to)),
            },
            Type::Array(element, length) => format!("{} * {length}", self.stored(element)),
            Type::Callback { parameters, result } => {
                let types = [&**result].into_iter().chain(parameters).map(|ty| self.stored(ty));
                format!("_c.CFUNCTYPE({})", joined(types))
            }
        }
    }

    /// As it lies in memory.
    fn stored(&self, ty: &Type) -> String {
        let is_set = matches!(self.header.meaning(ty), Some(Definition::Set(_)));
        self.passed(ty) + if is_set { ".ctype" } else { "" }
    }

    fn annotation(&self, ty: &Type, is_parameter: bool) -> String {
        let resolved = self.header.resolved(ty);
        let (plain, also) = match (resolved, self.header.meaning(ty)) {
            (Type::Void, _) => ("None".into(), ""),
            (Type::Primitive(ty), _) if ty.is_float() => ("float".into(), ""),
            (Type::Primitive(ty), _) if ty.is_integer() => ("int".into(), ""),
            (Type::Primitive(ty), _) => (if ty.c == "char" { "bytes" } else { "bool" }.into(), ""),
            (Type::Callback { .. }, _) => ("_t.Callable[..., _t.Any]".into(), " | None"),
            (_, Some(Definition::Handle)) => (self.passed(resolved), " | None"),
            (_, Some(Definition::Set(_))) => (self.passed(resolved), " | int"),
            (_, Some(_)) => (self.passed(resolved), ""),
            (_, None) => ("_Address".into(), ""),
        };
        plain + if is_parameter { also } else { "" }
    }

    /// A record's fields come later, since records may point to each other.
    fn class(&mut self, name: &str, definition: &Definition) {
        let name = self.namer.name(name);
        let parent = match definition {
            Definition::Alias(_) => return,
            Definition::Set(set) => return self.set(&name, set),
            Definition::Handle => "_Handle",
            Definition::Record(Record { is_union: true, .. }) => "_c.Union",
            Definition::Record(_) | Definition::Incomplete => "_c.Structure",
        };
        line!(self.text, "\n\nclass {name}({parent}):\n    pass");
    }

    fn set(&mut self, name: &str, set: &Set) {
        let parent = if set.kind == SetKind::Flags { "_Flags" } else { "_Enumeration" };
        line!(self.text, "\n\nclass {name}({parent}):");
        for (member, value) in &set.members {
            line!(self.text, "    {} = {}", self.namer.name(member), integer(*value));
        }
        line!(self.text, "\n\n{name}.ctype = _c.{}", set.base.ctypes);
        for (member, _) in &set.members {
            line!(self.text, "{0} = {name}.{0}", self.namer.name(member));
        }
        if set.kind == SetKind::Status {
            self.errors(set);
        }
    }

    /// `CL_INVALID_VALUE` raises `InvalidValueError`.
    fn errors(&mut self, set: &Set) {
        let names: Vec<_> = set.members.iter().map(|member| words(&member.0)).collect();
        let is_shared =
            |&at: &usize| names.iter().all(|n| n.len() > at + 1 && n[at] == names[0][at]);
        let prefix = (0..).take_while(is_shared).count();
        let mut codes = HashSet::from([0]);
        for ((member, code), words) in set.members.iter().zip(&names) {
            if !codes.insert(*code) {
                continue;
            }
            let capitalized = |word: &String| {
                let mut letters = word.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            };
            let words =
                words[prefix..].iter().filter(|word| !["err", "error"].contains(&word.as_str()));
            let mut name = words.map(capitalized).collect::<Vec<String>>().concat() + "Error";
            if name.starts_with(char::is_numeric) {
                name.insert_str(0, "Status");
            }
            let declared = &mut self.namer.declared;
            let name = unused(name, |name| name == "StatusError" || declared.contains(name));
            declared.insert(name.clone());
            line!(
                self.text,
                "\n\nclass {name}(StatusError):\n    code = {}",
                self.namer.name(member)
            );
        }
    }

    /// Defines an alias, and with `needs_size` a record's fields, after all that they need.
    fn complete(&mut self, name: &'h str, needs_size: bool) {
        match self.header.definition(name) {
            Some(Definition::Alias(target)) if needs_size || !self.written.contains(name) => {
                self.complete_parts(target, needs_size);
                if self.written.insert(name) {
                    line!(self.text, "{} = {}", self.namer.name(name), self.passed(target));
                }
            }
            Some(Definition::Record(record)) if needs_size && self.written.insert(name) => {
                record.fields.iter().for_each(|field| self.complete_parts(&field.ty, true));
                self.fields(name, record);
            }
            _ => {}
        }
    }

    fn complete_parts(&mut self, ty: &'h Type, needs_size: bool) {
        match ty {
            Type::Void | Type::Primitive(_) => {}
            Type::Named(name) => self.complete(name, needs_size),
            Type::Pointer { to, .. } => self.complete_parts(to, false),
            Type::Array(element, _) => self.complete_parts(element, true),
            Type::Callback { parameters, result } => {
                parameters.iter().chain([&**result]).for_each(|ty| self.complete_parts(ty, false))
            }
        }
    }

    /// ctypes cannot raise an alignment, so an unusual layout is spelled out byte by byte.
    fn fields(&mut self, c_name: &str, record: &Record) {
        let name = self.namer.name(c_name);
        let is_padded = self.header.holds(&Type::Named(c_name.into()), &is_irregular);
        if is_padded {
            line!(self.text, "{name}._layout_, {name}._pack_ = \"ms\", 1");
        }
        let anonymous = record.fields.iter().filter(|field| field.is_anonymous);
        let anonymous = joined(anonymous.map(|field| format!("\"{}\"", field.name)));
        if !anonymous.is_empty() {
            line!(self.text, "{name}._anonymous_ = [{anonymous}]");
        }
        line!(self.text, "{name}._fields_ = [");
        let pad = |text: &mut String, from: u64, to: u64| {
            if is_padded && from < to {
                line!(text, "    (\"padding at {from}\", _c.c_ubyte * {}),", to - from);
            }
        };
        let mut end = 0;
        for field in &record.fields {
            pad(&mut self.text, end, field.offset);
            let own = field_name(field, record, KEYWORDS);
            line!(self.text, "    (\"{own}\", {}),", self.stored(&field.ty));
            end = if record.is_union { 0 } else { field.offset + field.size };
        }
        pad(&mut self.text, end, record.size);
        line!(self.text, "]");
    }

    fn constants(&mut self) {
        self.text.push('\n');
        for constant in &self.header.constants {
            let value = match &constant.value {
                Value::Integer(value, _) => integer(*value),
                Value::Float(value, _) if value.is_finite() => format!("{value:?}"),
                Value::Float(value, _) => format!("float(\"{value}\")"),
                Value::Text(text) => format!("b\"{}\"", text.escape_ascii()),
            };
            line!(self.text, "{} = {value}", self.namer.name(&constant.name));
        }
    }

    fn function(&mut self, function: &Function) {
        let names = self.namer.parameters(function);
        let parameters = || names.iter().zip(function.parameters.iter().map(|(_, ty)| ty));
        line!(self.text, "\n\ndef {}(", self.namer.name(&function.name));
        for (name, ty) in parameters() {
            line!(self.text, "    {name}: {},", self.annotation(ty, true));
        }
        line!(self.text, ") -> {}:", self.annotation(&function.result, false));
        line!(self.text, "    return _call(");
        line!(self.text, "        \"{}\", {},", function.name, self.passed(&function.result));
        for (name, ty) in parameters() {
            line!(self.text, "        ({}, {name}),", self.passed(ty));
        }
        if let Some((status, _)) = self.header.status_of(function) {
            line!(self.text, "        status={},", self.namer.name(status));
        }
        line!(self.text, "    )");
    }
}
