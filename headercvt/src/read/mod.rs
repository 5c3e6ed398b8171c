//! From libclang's cursors to the model.

mod constants;
mod groups;
mod records;
mod status;
mod types;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use libclang::{Cursor, Kind, Position, Unit, VirtualFile};

use crate::model::{Function, Header, Type, Value};
use crate::{Error, Omission, Options};

/// The folder in which clang sees our headers. It is on no disk.
const BUILT_IN: &str = "/headercvt-built-in";

const FIXED_ARGUMENTS: &[&str] = &[
    "-xc",
    "-std=gnu17",
    "-nobuiltininc",
    "-isystem",
    BUILT_IN,
    "-fno-dollars-in-identifiers",
    "-fno-spell-checking",
    "-ferror-limit=0",
    // Headers then do without the compiler's vector types, and read alike on every processor.
    "-U__MMX__",
    "-U__SSE__",
    "-U__SSE2__",
    "-U__ARM_NEON",
];

/// Why something cannot be converted.
type Refusal = String;

struct Reader<'u> {
    header: Header,
    /// The value of each macro and enumerator that has one.
    values: HashMap<String, Value>,
    /// The first typedef of each struct, union and enum.
    typedefs: HashMap<Cursor<'u>, String>,
    /// The names of everything but structs, unions and enums, whose tags C keeps apart.
    identifiers: HashSet<String>,
    converted: HashMap<Cursor<'u>, Result<Type, Refusal>>,
}

fn parse(path: &str, source: &[u8], options: &Options) -> Result<Unit, Error> {
    let mut arguments: Vec<_> = FIXED_ARGUMENTS.iter().map(|&argument| argument.into()).collect();
    let folders = options.include.iter().map(|folder| ["-I".into(), folder.display().to_string()]);
    let macros = options.define.iter().map(|definition| ["-D".into(), definition.clone()]);
    arguments.extend(folders.chain(macros).flatten());
    let built_in = |name, contents| VirtualFile { path: format!("{BUILT_IN}/{name}.h"), contents };
    let standard = ["stddef", "stdint", "stdarg", "limits", "float"];
    let mut files =
        Vec::from(standard.map(|name| built_in(name, include_bytes!("../../include/standard.h"))));
    files.push(built_in("stdbool", include_bytes!("../../include/stdbool.h")));
    files.push(VirtualFile { path: path.into(), contents: source });
    Ok(Unit::parse_with_macros(path, &arguments, &files)?)
}

fn place(position: Option<Position>) -> String {
    position
        .map(Position::presumed)
        .map_or("<options>".into(), |(file, line)| format!("{file}:{line}"))
}

pub fn header(path: &str, source: &[u8], options: &Options) -> Result<Header, Error> {
    let unit = parse(path, source, options)?;
    let errors = unit.errors().into_iter().take(20);
    let errors: Vec<_> = errors.map(|e| format!("{}: {}", place(e.position), e.message)).collect();
    if !errors.is_empty() {
        return Err(Error::Invalid(errors.join("\n")));
    }
    let everything = unit.root().children();
    let chosen = choose(&everything, path, options)?;
    let mut reader = Reader::new(&everything);
    reader.values = constants::evaluate(&everything, &chosen, |probes| {
        parse(path, &[source, probes.as_bytes()].concat(), options)
    })?;

    let is_asked_for =
        |cursor: &Cursor| options.only.is_empty() || options.only.contains(&cursor.name());
    let mut seen = HashSet::new();
    for &cursor in chosen.iter().filter(|cursor| is_asked_for(cursor)) {
        if seen.insert(cursor.canonical())
            && let Err(reason) = reader.declaration(cursor)
        {
            reader.omit(cursor, reason);
        }
    }
    let groups = groups::find(&chosen, &reader.header);
    reader.constants(&groups, is_asked_for);
    status::recognize(&mut reader.header, &groups);
    Ok(reader.header)
}

/// The declarations and macros of the headers to convert, in the order written.
fn choose<'u>(
    everything: &[Cursor<'u>],
    path: &str,
    options: &Options,
) -> Result<Vec<Cursor<'u>>, Error> {
    let rank = |cursor: &Cursor| {
        let position = cursor.position()?;
        let file = position.path();
        let also = || options.also.iter().position(|end| Path::new(&file).ends_with(end));
        Some((if file == path { options.also.len() } else { also()? }, position.offset()))
    };
    let declared = everything.iter().filter(|c| c.is_declaration() || c.kind() == Kind::Macro);
    let mut ranked: Vec<_> = declared.filter_map(|cursor| Some((rank(cursor)?, *cursor))).collect();
    ranked.sort_by_key(|entry| entry.0);
    for (index, file) in options.also.iter().enumerate() {
        if !ranked.iter().any(|((rank, _), _)| *rank == index) {
            return Err(Error::Absent(format!("declarations from {}", file.display())));
        }
    }
    let is_declared = |name: &&String| ranked.iter().any(|entry| entry.1.name() == **name);
    if let Some(name) = options.only.iter().find(|name| !is_declared(name)) {
        return Err(Error::Absent(format!("declaration of {name}")));
    }
    Ok(ranked.into_iter().map(|entry| entry.1).collect())
}

impl<'u> Reader<'u> {
    fn new(everything: &[Cursor<'u>]) -> Self {
        let (mut typedefs, mut identifiers) = (HashMap::new(), HashSet::new());
        for &cursor in everything {
            match cursor.kind() {
                Kind::Typedef if let Some(tagged) = cursor.typedef_target().tagged() => {
                    typedefs.entry(tagged.canonical()).or_insert(cursor.name());
                }
                Kind::Enum => identifiers.extend(cursor.children().into_iter().map(Cursor::name)),
                _ => {}
            }
            if matches!(cursor.kind(), Kind::Typedef | Kind::Function | Kind::Macro) {
                identifiers.insert(cursor.name());
            }
        }
        let (header, values, converted) = Default::default();
        Self { header, values, typedefs, identifiers, converted }
    }

    fn omit(&mut self, cursor: Cursor, reason: Refusal) {
        let (place, name) = (place(cursor.position()), cursor.name());
        self.header.omissions.push(Omission { place, name, reason });
    }

    fn declaration(&mut self, cursor: Cursor<'u>) -> Result<(), Refusal> {
        match cursor.kind() {
            Kind::Function => self.function(cursor),
            // What a handle points to needs no name.
            Kind::Struct | Kind::Union if cursor.definition().is_none() => Ok(()),
            Kind::Typedef | Kind::Struct | Kind::Union | Kind::Enum => {
                self.declared_type(cursor, "anonymous").map(drop)
            }
            Kind::Variable => Err("it is a variable".into()),
            _ => Ok(()),
        }
    }

    fn function(&mut self, cursor: Cursor<'u>) -> Result<(), Refusal> {
        if cursor.definition().is_some() {
            return Err("its body is in the header, not in a library".into());
        }
        let (types, result) = self.signature(cursor.spelled_type())?;
        let names = cursor.arguments().into_iter().map(Cursor::name);
        let names = names.chain(std::iter::repeat(String::new()));
        self.header.functions.push(Function {
            name: cursor.name(),
            place: place(cursor.position()),
            parameters: names.zip(types).collect(),
            result,
            writes_status: false,
        });
        Ok(())
    }
}
