//! Rust bindings: one module that needs only `core`.

use super::{Namer, field_name, integer, is_among, joined, line};
use crate::model::{Definition, Function, Header, Layout, Record, SetKind, Type, Value};

const RUNTIME: &str = include_str!("../../runtime/runtime.rs");

const KEYWORDS: &str = "_ Self abstract as async await become box crate dyn false final fn gen impl \
    in let loop macro match mod move mut override priv pub ref self super trait true try type \
    typeof unsafe unsized use virtual where yield";

const IN_USE: &str = "CStr Err Error Library None Ok Option Result Some _Status _f _function _name \
    _other _resolve _result _status bool c_char c_int c_long c_longlong c_short c_uint c_ulong \
    c_ulonglong c_ushort c_void f32 f64 i16 i32 i64 i8 isize load str u16 u32 u64 u8 usize";

struct Writer<'h> {
    header: &'h Header,
    namer: Namer,
    text: String,
}

pub fn write(header: &Header) -> String {
    let namer = Namer::new(header, |name| is_among(name, KEYWORDS) || is_among(name, IN_USE));
    let mut writer = Writer { header, namer, text: RUNTIME.into() };
    let status = header.status().map(|(name, _)| writer.namer.name(name));
    line!(
        writer.text,
        "\ntype _Status = {};",
        status.as_deref().unwrap_or("::core::convert::Infallible")
    );
    header.types.iter().for_each(|(name, definition)| writer.definition(name, definition));
    writer.constants();
    writer.library();
    writer.text
}

impl Writer<'_> {
    fn ty(&self, ty: &Type) -> String {
        match ty {
            Type::Void => "c_void".into(),
            Type::Primitive(primitive) => primitive.rust.into(),
            Type::Named(name) => self.namer.name(name),
            Type::Pointer { to, is_const: true } => format!("*const {}", self.ty(to)),
            Type::Pointer { to, is_const: false } => format!("*mut {}", self.ty(to)),
            Type::Array(element, length) => format!("[{}; {length}]", self.ty(element)),
            Type::Callback { parameters, result } => {
                self.function_pointer(parameters.iter().map(|ty| self.ty(ty)), result)
            }
        }
    }

    fn result(&self, ty: &Type) -> String {
        if *self.header.resolved(ty) == Type::Void { "()".into() } else { self.ty(ty) }
    }

    fn function_pointer(&self, parameters: impl Iterator<Item = String>, result: &Type) -> String {
        format!("Option<unsafe extern \"C\" fn({}) -> {}>", joined(parameters), self.result(result))
    }

    fn definition(&mut self, name: &str, definition: &Definition) {
        let name = self.namer.name(name);
        match definition {
            Definition::Alias(target) => {
                line!(self.text, "\npub type {name} = {};", self.ty(target))
            }
            Definition::Handle => line!(self.text, "\nhandle!({name});"),
            Definition::Incomplete => {
                line!(self.text, "\n#[repr(C)]\npub struct {name} {{ hidden: [u8; 0] }}")
            }
            Definition::Record(record) => self.record(&name, record),
            Definition::Set(set) => {
                let kind = if set.kind == SetKind::Flags { "flags" } else { "enumeration" };
                line!(self.text, "\n{kind}!({name}: {} {{", set.base.rust);
                for (member, value) in &set.members {
                    line!(self.text, "    {} = {},", self.namer.name(member), integer(*value));
                }
                line!(self.text, "}});");
            }
        }
    }

    fn record(&mut self, name: &str, record: &Record) {
        let layout = match record.layout {
            Layout::Natural => String::new(),
            Layout::Aligned | Layout::Opaque => format!(", align({})", record.alignment),
            Layout::Packed => format!(", packed({})", record.alignment),
        };
        let keyword = if record.is_union { "union" } else { "struct" };
        line!(self.text, "\n#[repr(C{layout})]\n#[derive(Clone, Copy)]\npub {keyword} {name} {{");
        for field in &record.fields {
            let name = field_name(field, record, KEYWORDS);
            line!(self.text, "    pub {name}: {},", self.ty(&field.ty));
        }
        line!(self.text, "}}");
    }

    fn constants(&mut self) {
        self.text.push('\n');
        for constant in &self.header.constants {
            let (ty, value) = match &constant.value {
                Value::Integer(value, ty) => (ty.rust, integer(*value)),
                Value::Float(value, ty) => (ty.rust, format!("{value:?}")),
                Value::Text(text) => ("&CStr", format!("c\"{}\"", text.escape_ascii())),
            };
            let value = match value.as_str() {
                "inf" => format!("{ty}::INFINITY"),
                "-inf" => format!("{ty}::NEG_INFINITY"),
                "NaN" => format!("{ty}::NAN"),
                _ => value,
            };
            line!(self.text, "pub const {}: {ty} = {value};", self.namer.name(&constant.name));
        }
    }

    fn library(&mut self) {
        let functions = &self.header.functions;
        line!(self.text, "\n/// The functions of a library that is loaded at run time.");
        line!(self.text, "pub struct Library {{");
        for function in functions {
            let parameters = function.parameters.iter().map(|(_, ty)| self.ty(ty));
            let status = function.writes_status.then(|| "*mut _Status".into());
            let ty = self.function_pointer(parameters.chain(status), &function.result);
            line!(self.text, "    {}: {ty},", self.namer.name(&function.name));
        }
        self.text.push_str(concat!(
            "}\n\nimpl Library {\n",
            "    /// `_resolve` must give each function's address, or null, and it must stay loaded.\n",
            "    pub unsafe fn load(_resolve: impl ::core::ops::Fn(&CStr) -> *const c_void) -> Self {\n",
            "        Self {\n",
        ));
        for Function { name, .. } in functions {
            let address = format!("unsafe {{ ::core::mem::transmute(_resolve(c\"{name}\")) }}");
            line!(self.text, "            {}: {address},", self.namer.name(name));
        }
        line!(self.text, "        }}\n    }}");
        functions.iter().for_each(|function| self.function(function));
        line!(self.text, "}}");
    }

    fn function(&mut self, function: &Function) {
        let (c_name, name) = (&function.name, self.namer.name(&function.name));
        let mut arguments = self.namer.parameters(function);
        line!(self.text, "\n    pub unsafe fn {name}(\n        &self,");
        for (name, (_, ty)) in arguments.iter().zip(&function.parameters) {
            line!(self.text, "        {name}: {},", self.ty(ty));
        }
        line!(self.text, "    ) -> Result<{}, Error> {{", self.result(&function.result));
        line!(
            self.text,
            "        let _function = self.{name}.ok_or(Error::Missing(\"{c_name}\"))?;"
        );
        if function.writes_status {
            line!(self.text, "        let mut _status = _Status::default();");
            arguments.push("&mut _status".into());
        }
        line!(self.text, "        let _result = unsafe {{ _function({}) }};", joined(arguments));
        if let Some((_, set)) = self.header.status_of(function) {
            let status = if function.writes_status { "_status" } else { "_result" };
            let test = if set.errors_are_negative() { "<" } else { "!=" };
            let error = format!("Err(Error::Failed(\"{c_name}\", {status}))");
            line!(
                self.text,
                "        if {status}.0 {test} 0 {{ {error} }} else {{ Ok(_result) }}\n    }}"
            );
        } else {
            line!(self.text, "        Ok(_result)\n    }}");
        }
    }
}
