//! A header's declarations, in terms that both languages can print.

use indexmap::IndexMap;

use crate::Omission;

#[derive(Debug, Default)]
pub struct Header {
    pub types: IndexMap<String, Definition>,
    /// The name of the set of status codes.
    pub status: Option<String>,
    /// Those that belong to no set.
    pub constants: Vec<Constant>,
    pub functions: Vec<Function>,
    pub omissions: Vec<Omission>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Primitive(&'static Primitive),
    Named(String),
    Pointer {
        to: Box<Type>,
        is_const: bool,
    },
    Array(Box<Type>, u64),
    /// A pointer to a function.
    Callback {
        parameters: Vec<Type>,
        result: Box<Type>,
    },
}

/// A number type. It keeps its name, not its size, so that bindings suit other platforms too.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Primitive {
    pub c: &'static str,
    pub rust: &'static str,
    pub ctypes: &'static str,
}

macro_rules! primitives {
    ($($c:literal $rust:ident $ctypes:ident,)*) => {
        &[$(Primitive { c: $c, rust: stringify!($rust), ctypes: stringify!($ctypes) }),*]
    };
}

const PRIMITIVES: &[Primitive] = primitives![
    "_Bool" bool c_bool, "bool" bool c_bool, "char" c_char c_char,
    "signed char" i8 c_byte, "unsigned char" u8 c_ubyte,
    "short" c_short c_short, "unsigned short" c_ushort c_ushort,
    "int" c_int c_int, "unsigned int" c_uint c_uint,
    "long" c_long c_long, "unsigned long" c_ulong c_ulong,
    "long long" c_longlong c_longlong, "unsigned long long" c_ulonglong c_ulonglong,
    "float" f32 c_float, "double" f64 c_double,
    "int8_t" i8 c_int8, "uint8_t" u8 c_uint8, "int16_t" i16 c_int16, "uint16_t" u16 c_uint16,
    "int32_t" i32 c_int32, "uint32_t" u32 c_uint32, "int64_t" i64 c_int64, "uint64_t" u64 c_uint64,
    "size_t" usize c_size_t, "uintptr_t" usize c_size_t,
    "ssize_t" isize c_ssize_t, "intptr_t" isize c_ssize_t, "ptrdiff_t" isize c_ssize_t,
];

impl Primitive {
    pub fn named(c: &str) -> Option<&'static Self> {
        PRIMITIVES.iter().find(|primitive| primitive.c == c)
    }

    pub fn is_float(&self) -> bool {
        self.rust.starts_with('f')
    }

    pub fn is_integer(&self) -> bool {
        !self.is_float() && !matches!(self.rust, "bool" | "c_char")
    }

    pub fn is_unsigned(&self) -> bool {
        self.c.starts_with('u') || self.c == "size_t"
    }
}

#[derive(Debug)]
pub enum Definition {
    Alias(Type),
    /// A pointer that only the library looks behind.
    Handle,
    /// A struct that is declared but never defined.
    Incomplete,
    Record(Record),
    Set(Set),
}

#[derive(Debug)]
pub struct Record {
    pub is_union: bool,
    pub fields: Vec<Field>,
    pub layout: Layout,
    pub size: u64,
    pub alignment: u64,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: u64,
    pub size: u64,
    /// Its own members are reached as if they were the record's.
    pub is_anonymous: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Natural,
    /// Natural, but with a larger alignment.
    Aligned,
    /// No field is aligned further than the record.
    Packed,
    /// Its one field is all its bytes.
    Opaque,
}

/// An integer type with named values. A library may use others, so sets are open.
#[derive(Debug)]
pub struct Set {
    pub kind: SetKind,
    pub base: &'static Primitive,
    pub members: Vec<(String, i128)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetKind {
    Enumeration,
    Flags,
    /// Zero is success. A header has at most one such set.
    Status,
}

impl Set {
    /// Whether only negative statuses are errors, so that a positive one may be a result.
    pub fn errors_are_negative(&self) -> bool {
        self.members.iter().all(|member| member.1 <= 0)
    }
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Integer(i128, &'static Primitive),
    Float(f64, &'static Primitive),
    Text(Vec<u8>),
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub place: String,
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
    /// Whether a last parameter, which is not listed, points to where a status goes.
    pub writes_status: bool,
}

impl Header {
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.types.get(name)
    }

    /// `ty`, or what it is an alias of.
    pub fn resolved<'a>(&'a self, ty: &'a Type) -> &'a Type {
        match ty {
            Type::Named(name) if let Some(Definition::Alias(target)) = self.definition(name) => {
                self.resolved(target)
            }
            _ => ty,
        }
    }

    /// The definition behind any aliases.
    pub fn meaning(&self, ty: &Type) -> Option<&Definition> {
        if let Type::Named(name) = self.resolved(ty) { self.definition(name) } else { None }
    }

    pub fn status(&self) -> Option<(&str, &Set)> {
        let name = self.status.as_deref()?;
        if let Definition::Set(set) = self.definition(name)? { Some((name, set)) } else { None }
    }

    /// Whether `ty` is, or holds by value, a record that passes `test`.
    pub fn holds(&self, ty: &Type, test: &impl Fn(&Record) -> bool) -> bool {
        match (self.resolved(ty), self.meaning(ty)) {
            (Type::Array(element, _), _) => self.holds(element, test),
            (_, Some(Definition::Record(record))) => {
                test(record) || record.fields.iter().any(|field| self.holds(&field.ty, test))
            }
            _ => false,
        }
    }

    /// Every name at the top level.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let members = self.types.iter().flat_map(|(_, definition)| match definition {
            Definition::Set(set) => &set.members[..],
            _ => &[],
        });
        let types = self.types.keys();
        let constants = self.constants.iter().map(|constant| &constant.name);
        let functions = self.functions.iter().map(|function| &function.name);
        let members = members.map(|member| &member.0);
        types.chain(members).chain(constants).chain(functions).map(String::as_str)
    }

    /// The name and the set of the status that `function` returns or writes, if it has one.
    pub fn status_of(&self, function: &Function) -> Option<(&str, &Set)> {
        let is_returned = |name: &str| function.result == Type::Named(name.into());
        self.status().filter(|(name, _)| function.writes_status || is_returned(name))
    }
}
