//! The values of macros, which clang works out, and the sets that they fall into.

use std::collections::{HashMap, HashSet};

use libclang::{Cursor, Kind, Unit};

use super::Reader;
use super::groups::Group;
use super::types::primitive;
use crate::Error;
use crate::model::{Constant, Definition, Header, Primitive, Set, SetKind, Type, Value};
use crate::names::mentions;

const PROBE: &str = "__headercvt_value_of_";

/// The tokens after a macro's name.
fn body(cursor: Cursor) -> Vec<String> {
    let (Some(start), Some(end)) = (cursor.extent().start(), cursor.extent().end()) else {
        return vec![];
    };
    start.tokens(end.offset() - start.offset()).into_iter().skip(1).collect()
}

/// Whether a macro's body stays within one declaration, so that it cannot spoil the next.
fn is_contained(tokens: &[String]) -> bool {
    let count = |wanted: &str| tokens.iter().filter(|token| *token == wanted).count();
    (count("("), count("["), count("{") + count("}") + count(";")) == (count(")"), count("]"), 0)
}

/// Those of the macros that `names` reach which are not contained, or use one that is not.
fn spoilers(names: &[String], macros: &HashMap<String, Cursor>) -> HashSet<String> {
    let (mut users, mut spoiling) = (HashMap::<String, Vec<String>>::new(), Vec::new());
    let (mut pending, mut seen) = (names.to_vec(), HashSet::new());
    while let Some(name) = pending.pop() {
        if let Some(&cursor) = macros.get(&name).filter(|_| seen.insert(name.clone())) {
            let tokens = body(cursor);
            spoiling.extend((!is_contained(&tokens)).then(|| name.clone()));
            for token in tokens.into_iter().filter(|token| macros.contains_key(token)) {
                users.entry(token.clone()).or_default().push(name.clone());
                pending.push(token);
            }
        }
    }
    let mut spoilers = HashSet::new();
    while let Some(name) = spoiling.pop() {
        spoiling.extend(users.remove(&name).unwrap_or_default());
        spoilers.insert(name);
    }
    spoilers
}

/// Parses the header again, with a variable for each macro after it.
pub fn evaluate(
    everything: &[Cursor],
    chosen: &[Cursor],
    parse: impl FnOnce(&str) -> Result<Unit, Error>,
) -> Result<HashMap<String, Value>, Error> {
    let is_macro = |cursor: &&Cursor| cursor.kind() == Kind::Macro;
    let macros =
        everything.iter().filter(is_macro).map(|&cursor| (cursor.name(), cursor)).collect();
    let mut names: Vec<_> = chosen.iter().filter(is_macro).map(|cursor| cursor.name()).collect();
    let mut passed_over = spoilers(&names, &macros);
    names.retain(|name| passed_over.insert(name.clone()));
    let probe = |name: &String| format!("static const __auto_type {PROBE}{name} = {name};\n");
    let probes: String = names.iter().map(probe).collect();
    let unit = parse(&format!("\n\n#if __INCLUDE_LEVEL__ == 0\n{probes}#endif\n"))?;

    let errors = unit.errors().into_iter().filter_map(|error| error.position);
    let faulty: HashSet<_> = errors.map(|position| position.presumed()).collect();
    let value = |variable: Cursor| {
        let name = variable.name().strip_prefix(PROBE)?.to_owned();
        (!faulty.contains(&variable.position()?.presumed())).then_some((name, value_of(variable)?))
    };
    Ok(unit.root().children().into_iter().filter_map(value).collect())
}

fn value_of(variable: Cursor) -> Option<Value> {
    let mut inner = variable.initializer()?;
    while let (Kind::Paren | Kind::UnexposedExpr, &[only]) = (inner.kind(), &inner.children()[..]) {
        inner = only;
    }
    if inner.kind() == Kind::StringLiteral {
        return inner.string_bytes().filter(|text| !text.contains(&0)).map(Value::Text);
    }
    let ty = variable.ty().declaration().map_or(variable.ty(), Cursor::underlying_type);
    let ty = primitive(ty)?;
    Some(match variable.evaluate()? {
        libclang::Constant::Float(value) => Value::Float(value, ty),
        libclang::Constant::Integer(value) if ty.is_integer() => Value::Integer(value, ty),
        libclang::Constant::Integer(value) => Value::Integer(value, Primitive::named("int")?),
    })
}

impl Reader<'_> {
    /// Adds each macro to the set of its group, or else to the loose constants.
    pub(super) fn constants(&mut self, groups: &[Group], is_asked_for: impl Fn(&Cursor) -> bool) {
        let mut seen: HashSet<_> = self.header.names().map(str::to_owned).collect();
        for group in groups {
            for &cursor in group.macros.iter().filter(|cursor| seen.insert(cursor.name())) {
                let name = cursor.name();
                match self.values.remove(&name) {
                    Some(Value::Integer(value, _))
                        if let Some(set) = set_for(&mut self.header, group, value) =>
                    {
                        set.members.push((name, value))
                    }
                    _ if !is_asked_for(&cursor) => {}
                    Some(value) => self.header.constants.push(Constant { name, value }),
                    None if cursor.is_function_like_macro() => {
                        self.omit(cursor, "it is a macro with parameters".into())
                    }
                    None if body(cursor).is_empty() => {}
                    None => self.omit(cursor, "it is not a number or a string".into()),
                }
            }
        }
    }
}

/// The set that takes `value` for the group, which is made of its typedefs if need be.
fn set_for<'h>(header: &'h mut Header, group: &Group, value: i128) -> Option<&'h mut Set> {
    let (first, size) = group.typedefs.first()?;
    let named = Type::Named(first.clone());
    let base = match (header.resolved(&named), header.meaning(&named)) {
        (&Type::Primitive(base), _) | (_, Some(&Definition::Set(Set { base, .. }))) => base,
        _ => return None,
    };
    let least = if base.is_unsigned() { 0 } else { -1 << (8 * size - 1) };
    if !(least..least + (1 << (8 * size))).contains(&value) {
        return None;
    }
    if let Some(Definition::Alias(target)) = header.definition(first) {
        let parent = if let Type::Named(parent) = target { parent.as_str() } else { "" };
        let description = format!("{first} {parent} {}", group.heading);
        let is_flags = mentions(&description, &["flag", "bitfield", "mask"]) && base.is_unsigned();
        let kind = if is_flags { SetKind::Flags } else { SetKind::Enumeration };
        header.types[first] = Definition::Set(Set { kind, base, members: vec![] });
        for (name, _) in group.typedefs.iter().filter(|(_, own)| own == size) {
            if let Some(Definition::Alias(target)) = header.types.get_mut(name) {
                *target = named.clone();
            }
        }
    }
    match header.types.get_mut(first)? {
        Definition::Set(set) => Some(set),
        _ => None,
    }
}
