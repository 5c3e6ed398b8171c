//! Types and declarators.

use std::collections::{BTreeSet, HashSet};

use super::Writer;
use super::names::{Namer, identifier};
use crate::ir::{self, Id, Qualifiers, Record, Scalar, Spaces, Type};

pub fn space_name(spaces: Spaces) -> &'static str {
    match spaces {
        Spaces::LOCAL => "__local",
        Spaces::PRIVATE => "__private",
        Spaces::CONSTANT => "__constant",
        _ => "__global",
    }
}

impl Writer<'_> {
    pub(super) fn scalar(&mut self, scalar: Scalar) -> &'static str {
        if scalar == Scalar::F64 {
            self.extensions.insert("cl_khr_fp64".into());
        }
        scalar.opencl_name()
    }

    pub(super) fn type_name(&mut self, ty: &Type) -> String {
        self.private_declaration(ty, "")
    }

    pub(super) fn private_declaration(&mut self, ty: &Type, declarator: &str) -> String {
        self.declaration(ty, Spaces::PRIVATE, Qualifiers::NONE, declarator)
    }

    /// Declares an object that lies in `space`.
    pub(super) fn declaration(
        &mut self,
        ty: &Type,
        space: Spaces,
        qualifiers: Qualifiers,
        declarator: &str,
    ) -> String {
        self.declare_as(ty, space, qualifiers, declarator, false)
    }

    pub(super) fn declare_as(
        &mut self,
        ty: &Type,
        space: Spaces,
        qualifiers: Qualifiers,
        declarator: &str,
        may_alias: bool,
    ) -> String {
        let words = [
            (space != Spaces::PRIVATE).then(|| space_name(space)),
            (qualifiers.is_const && space != Spaces::CONSTANT).then_some("const"),
            qualifiers.is_volatile.then_some("volatile"),
        ];
        let words: String = words.into_iter().flatten().flat_map(|word| [word, " "]).collect();
        let base = match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => self
                .alias_names
                .get(scalar)
                .filter(|_| may_alias)
                .cloned()
                .unwrap_or_else(|| self.scalar(*scalar).into()),
            Type::Record(id) => self.record_names[id].0.clone(),
            Type::Pointer(pointer) if pointer.spaces.is_generic() => "ulong".into(),
            Type::Pointer(pointer) => {
                let may_alias =
                    may_alias || self.aliasing.kept.contains(pointer.pointee.innermost());
                return self.declare_as(
                    &pointer.pointee,
                    pointer.spaces,
                    pointer.qualifiers,
                    format!("*{words}{declarator}").trim_end(),
                    may_alias,
                );
            }
            Type::Array(element, length) => {
                let inner = if declarator.starts_with('*') {
                    format!("({declarator})[{length}]")
                } else {
                    format!("{declarator}[{length}]")
                };
                return self.declare_as(element, space, qualifiers, &inner, may_alias);
            }
        };
        format!("{words}{base} {declarator}").trim_end().into()
    }

    /// A variable's attribute. CUDA's arrays happen to be aligned for any type, and code that
    /// reinterprets them relies on it.
    pub(super) fn alignment(&self, ty: &Type, asked: Option<u64>) -> String {
        let widest =
            self.aliasing.targets.iter().map(|target| self.module.alignment_of(target)).max();
        let needed = asked
            .max(widest.filter(|_| ty.is_array()))
            .filter(|needed| *needed > self.module.alignment_of(ty));
        needed.map_or(String::new(), |needed| format!(" __attribute__((aligned({needed})))"))
    }

    pub(super) fn type_definitions(&mut self) {
        for scalar in self.aliasing.targets.clone().iter().filter_map(Type::as_scalar) {
            let base = self.scalar(scalar);
            let name = self.file_scope_name(&format!("aliasing_{base}"));
            self.line(format!("\ntypedef {base} __attribute__((may_alias)) {name};"));
            self.alias_names.insert(scalar, name);
        }
        let records = self.used_records();
        for &id in &records {
            let record = &self.module.records[id];
            let mut fields = Namer::default();
            let fields =
                record.fields.iter().map(|field| fields.name(&identifier(&field.name))).collect();
            let name = self.file_scope_name(&record.name);
            self.record_names.insert(id, (name, fields));
        }
        let mut declared = HashSet::new();
        for id in records {
            let pointees =
                self.module.records[id].fields.iter().filter_map(|field| field.ty.record_inside());
            for ahead in pointees.filter(|pointee| declared.insert(*pointee)).collect::<Vec<_>>() {
                let name = &self.record_names[&ahead].0;
                self.line(format!(
                    "\ntypedef {} {name} {name};",
                    keyword(&self.module.records[ahead])
                ));
            }
            self.record(id, declared.insert(id));
        }
    }

    /// The records that the functions use, each after those that it holds by value.
    fn used_records(&self) -> Vec<Id<Record>> {
        fn add(
            module: &ir::Module,
            id: Id<Record>,
            seen: &mut HashSet<Id<Record>>,
            order: &mut Vec<Id<Record>>,
        ) {
            if seen.insert(id) {
                for field in &module.records[id].fields {
                    // An array's elements must be complete, even behind a pointer.
                    let is_held =
                        field.ty.innermost().as_pointer().is_none_or(|p| p.pointee.is_array());
                    field
                        .ty
                        .record_inside()
                        .filter(|_| is_held)
                        .into_iter()
                        .for_each(|held| add(module, held, seen, order));
                }
                order.push(id);
            }
        }
        let mut used = BTreeSet::new();
        for function in self.module.functions.values() {
            let mut locals = function.parameters.clone();
            ir::walk(&function.body, &mut |stmt| locals.extend(stmt.declared()));
            used.extend(
                locals
                    .iter()
                    .map(|id| &function.locals[*id].ty)
                    .chain([&function.result])
                    .filter_map(Type::record_inside),
            );
            ir::walk_exprs(&function.body, &mut |expr| used.extend(expr.ty.record_inside()));
        }
        let (mut seen, mut order) = (HashSet::new(), Vec::new());
        used.into_iter().for_each(|id| add(self.module, id, &mut seen, &mut order));
        let mut next = 0;
        while let Some(&id) = order.get(next) {
            let pointees =
                self.module.records[id].fields.iter().filter_map(|field| field.ty.record_inside());
            pointees.for_each(|pointee| add(self.module, pointee, &mut seen, &mut order));
            next += 1;
        }
        order
    }

    /// The bytes that must be written out before each field and after the last, and whether the
    /// record must be packed, for OpenCL to lay it out as CUDA does.
    pub(super) fn padding(&self, record: &Record) -> (Vec<u64>, bool) {
        let alignment = |field: &ir::Field| self.module.alignment_of(&field.ty);
        let is_packed = record.fields.iter().any(|field| {
            field.offset % alignment(field) != 0 || alignment(field) > record.alignment
        });
        let (mut gaps, mut end) = (Vec::new(), 0u64);
        for field in &record.fields {
            let natural = if is_packed { end } else { end.next_multiple_of(alignment(field)) };
            gaps.push(if field.offset > natural { field.offset - end } else { 0 });
            end = end.max(field.offset + self.module.size_of(&field.ty));
        }
        let start = if record.is_union { 0 } else { end };
        gaps.push(if record.size > end.next_multiple_of(record.alignment) {
            record.size - start
        } else {
            0
        });
        (gaps, is_packed)
    }

    fn record(&mut self, id: Id<Record>, needs_typedef: bool) {
        let record = &self.module.records[id];
        let (name, field_names) = self.record_names[&id].clone();
        let (gaps, is_packed) = self.padding(record);
        let natural = record
            .fields
            .iter()
            .map(|field| self.module.alignment_of(&field.ty))
            .max()
            .filter(|_| !is_packed);
        let attributes = [
            is_packed.then(|| "packed".into()),
            (record.alignment > natural.unwrap_or(1))
                .then(|| format!("aligned({})", record.alignment)),
            self.aliasing.targets.contains(&Type::Record(id)).then(|| "may_alias".into()),
        ];
        let attributes: Vec<String> = attributes.into_iter().flatten().collect();
        let attributes = if attributes.is_empty() {
            String::new()
        } else {
            format!("__attribute__(({})) ", attributes.join(", "))
        };
        let (start, end) =
            if needs_typedef { ("typedef ", format!("}} {name};")) } else { ("", "};".into()) };
        self.line(format!("\n{start}{} {attributes}{name} {{", keyword(record)));
        for (index, gap) in gaps.into_iter().enumerate() {
            if gap > 0 {
                self.line(format!("    uchar __padding_{index}[{gap}];"));
            }
            if let Some(field) = record.fields.get(index) {
                let declaration = self.declaration(
                    &field.ty,
                    Spaces::PRIVATE,
                    field.qualifiers,
                    &field_names[index],
                );
                self.line(format!("    {declaration};"));
            }
        }
        self.line(end);
    }
}

fn keyword(record: &Record) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}
