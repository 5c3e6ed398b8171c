//! Finds the set that says whether a call succeeded, and the functions that use it.

use super::groups::Group;
use crate::model::{Definition, Header, Set, SetKind, Type, Value};
use crate::names::{mentions, unused, words};

pub fn recognize(header: &mut Header, groups: &[Group]) {
    let found = declared(header).or_else(|| groups.iter().find_map(|group| implied(header, group)));
    let Some((written, name)) = found else { return };
    let out = Type::Pointer { to: written.clone().into(), is_const: false };
    for function in &mut header.functions {
        let is_out =
            |(name, ty): &mut (String, Type)| *ty == out && mentions(name, &["err", "status"]);
        if function.result == written {
            function.result = Type::Named(name.clone());
        } else {
            function.writes_status = function.parameters.pop_if(is_out).is_some();
        }
    }
}

fn has_success(members: &[(String, i128)]) -> bool {
    let means_success = |name: &str| match &words(name)[..] {
        [.., no, error] if no == "no" && error == "error" => true,
        [.., last] => last == "ok" || last == "success",
        [] => false,
    };
    members.len() > 1 && members.iter().any(|(name, value)| *value == 0 && means_success(name))
}

/// The type that the most functions return, of those that pass `test`.
fn commonest_result(header: &Header, test: impl Fn(&Type) -> bool) -> Option<Type> {
    let mut counts = indexmap::IndexMap::<_, usize>::new();
    let results = header.functions.iter().map(|function| &function.result);
    results.filter(|ty| test(ty)).for_each(|ty| *counts.entry(ty).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(ty, _)| ty.clone())
}

/// A set with a member for success, which functions return. Gives their type, and its name.
fn declared(header: &mut Header) -> Option<(Type, String)> {
    let written = commonest_result(
        header,
        |ty| matches!(header.meaning(ty), Some(Definition::Set(set)) if has_success(&set.members)),
    )?;
    let Type::Named(name) = header.resolved(&written).clone() else { return None };
    if let Definition::Set(set) = header.types.get_mut(&name)? {
        set.kind = SetKind::Status;
    }
    header.status = Some(name.clone());
    Some((written, name))
}

/// Success and negative codes without a typedef. They are of the signed type most often returned.
fn implied(header: &mut Header, group: &Group) -> Option<(Type, String)> {
    let names: Vec<_> = group.macros.iter().map(|cursor| cursor.name()).collect();
    let members: Vec<_> = (header.constants.iter())
        .filter_map(|constant| match constant.value {
            Value::Integer(value, _) if names.contains(&constant.name) => {
                Some((constant.name.clone(), value))
            }
            _ => None,
        })
        .collect();
    let is_code = |member: &(String, i128)| (i32::MIN.into()..=0).contains(&member.1);
    if !has_success(&members) || !members.iter().all(is_code) {
        return None;
    }
    let written = commonest_result(
        header,
        |ty| matches!(header.resolved(ty), Type::Primitive(base) if matches!(base.c, "int" | "int32_t")),
    )?;
    let &Type::Primitive(base) = header.resolved(&written) else { return None };
    let name = unused("Status".into(), |name| header.names().any(|taken| taken == name));
    header.constants.retain(|constant| members.iter().all(|member| member.0 != constant.name));
    header
        .types
        .insert(name.clone(), Definition::Set(Set { kind: SetKind::Status, base, members }));
    header.status = Some(name.clone());
    Some((written, name))
}
