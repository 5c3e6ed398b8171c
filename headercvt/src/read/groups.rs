//! Finds which typedef a run of macros belongs to. C says that only in the layout of the text.

use std::collections::HashMap;

use libclang::{Cursor, Kind};

use crate::model::{Header, Type};

#[derive(Default)]
pub struct Group<'u> {
    /// The comment above it.
    pub heading: String,
    /// With their sizes. Those after the first are other names for the same set.
    pub typedefs: Vec<(String, u64)>,
    pub macros: Vec<Cursor<'u>>,
}

/// A group starts at a comment that opens with an integer typedef's name, at any other comment
/// after a blank line, and after any declaration. Directly below such a typedef, it is that one's.
pub fn find<'u>(chosen: &[Cursor<'u>], header: &Header) -> Vec<Group<'u>> {
    let is_integer = |name: &String| {
        let named = Type::Named(name.clone());
        matches!(header.resolved(&named), Type::Primitive(ty) if ty.is_integer())
    };
    let typedefs = chosen.iter().filter(|cursor| cursor.kind() == Kind::Typedef);
    let sizes: HashMap<_, _> = typedefs
        .filter_map(|cursor| Some((cursor.name(), cursor.ty().size()?)))
        .filter(|entry| is_integer(&entry.0))
        .collect();
    let sized = |name: &str| sizes.get(name).map(|&size| (name.to_owned(), size));

    let mut groups = vec![Group::default()];
    let (mut file, mut comments) = (String::new(), vec![].into_iter().peekable());
    for &cursor in chosen {
        let Some(position) = cursor.position() else { continue };
        let text = position.contents();
        if file != position.path() {
            (file, comments) = (position.path(), position.comments().into_iter().peekable());
            groups.push(Group::default());
        }
        while let Some((start, heading)) = comments.next_if(|next| next.0 < position.offset()) {
            let words = heading.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let words = words.filter(|word| !["", "and", "or"].contains(word));
            let typedefs: Vec<_> = words.map_while(sized).collect();
            let breaks = line_breaks_before(text, start);
            if breaks > 1 || (breaks == 1 && !typedefs.is_empty()) {
                groups.push(Group { heading, typedefs, macros: vec![] });
            }
        }
        if cursor.kind() != Kind::Macro {
            groups.push(Group {
                typedefs: Vec::from_iter(sized(&cursor.name())),
                ..Group::default()
            });
        } else if let Some(group) = groups.last_mut() {
            let hash = text[..position.offset()].iter().rposition(|&byte| byte == b'#');
            let is_apart = line_breaks_before(text, hash.unwrap_or(0)) > 1;
            if is_apart && group.heading.is_empty() && !group.typedefs.is_empty() {
                groups.push(Group { macros: vec![cursor], ..Group::default() });
            } else {
                group.macros.push(cursor);
            }
        }
    }
    groups
}

fn line_breaks_before(text: &[u8], offset: usize) -> usize {
    let spaces = text[..offset].iter().rev().take_while(|byte| byte.is_ascii_whitespace());
    let count = |end: u8| spaces.clone().filter(|&&byte| byte == end).count();
    count(b'\n').max(count(b'\r'))
}
