//! The definitions of structs and unions, laid out as CUDA does.

use std::collections::{BTreeSet, HashSet};

use super::Writer;
use super::names::{Namer, identifier};
use crate::ir::{self, Id, Record, Spaces, Type};

#[derive(Clone)]
pub struct RecordNames {
    pub name: String,
    pub fields: Vec<String>,
}

/// What makes OpenCL lay a record out as CUDA does.
pub struct Padding {
    /// The bytes that must be written out before each field, and after the last.
    pub gaps: Vec<u64>,
    is_packed: bool,
}

impl Writer<'_> {
    pub(super) fn record_definitions(&mut self) {
        let records = self.used_records();
        for &id in &records {
            let record = &self.module.records[id];
            let mut fields = Namer::default();
            let fields =
                record.fields.iter().map(|field| fields.name(&identifier(&field.name))).collect();
            let name = self.file_scope_name(&record.name);
            self.record_names.insert(id, RecordNames { name, fields });
        }
        let mut declared = HashSet::new();
        for id in records {
            let pointees =
                self.module.records[id].fields.iter().filter_map(|field| field.ty.record_inside());
            for ahead in pointees.filter(|pointee| declared.insert(*pointee)).collect::<Vec<_>>() {
                let name = &self.record_names[&ahead].name;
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

    pub(super) fn padding(&self, record: &Record) -> Padding {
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
        Padding { gaps, is_packed }
    }

    fn record(&mut self, id: Id<Record>, needs_typedef: bool) {
        let record = &self.module.records[id];
        let RecordNames { name, fields: field_names } = self.record_names[&id].clone();
        let Padding { gaps, is_packed } = self.padding(record);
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
