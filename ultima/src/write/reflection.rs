//! Describes what was written, for hosts.

use super::Writer;
use crate::effects::Origins;
use crate::ir::{Entry, Expr, ExprKind, Global, Id, Scalar, Storage, Type};
use crate::passes::Interface;
use crate::reflect::{Hidden, Layout, Member, Parameter, Reflection, Shape, Signature, Variable};

impl Writer<'_> {
    pub(super) fn reflection(&self, interfaces: &[Interface]) -> Reflection {
        let on_device =
            self.module.globals.pairs().filter(|(_, global)| global.storage == Storage::Device);
        let (ids, globals): (Vec<_>, _) =
            on_device.map(|(id, global)| (id, self.variable(global))).unzip();
        let mut reflection = Reflection {
            globals,
            extensions: self.extensions.iter().cloned().collect(),
            ..Default::default()
        };
        for (entry, interface) in self.module.entries.iter().zip(interfaces) {
            let list =
                if entry.is_kernel { &mut reflection.kernels } else { &mut reflection.functions };
            list.push(self.signature(entry, interface, &ids));
        }
        reflection
    }

    fn signature(
        &self,
        entry: &Entry,
        Interface { parameters, effects }: &Interface,
        globals: &[Id<Global>],
    ) -> Signature {
        let function = &self.module.functions[entry.function];
        let is_to_const =
            |ty: &Type| ty.as_pointer().is_some_and(|pointer| pointer.qualifiers.is_const);
        let parameter = |(index, (name, ty)): (usize, &(String, Type))| {
            let origin = Origins::parameter(index);
            let includes = |touched: Origins| {
                touched.meets(origin)
                    || effects.escapes.meets(origin) && touched.meets(Origins::ESCAPED)
            };
            Parameter {
                name: name.clone(),
                layout: self.layout(ty, true),
                reads: includes(effects.reads),
                writes: includes(effects.writes)
                    && (effects.writes.meets(origin) || effects.drops_const || !is_to_const(ty)),
            }
        };
        let is_struct_of_addresses = |each @ (_, (_, ty)): (usize, &(String, Type))| {
            let Parameter { reads, writes, .. } = parameter(each);
            (reads || writes) && !ty.is_pointer()
        };
        let hidden = |id: &Id<Global>| match self.module.globals[*id].storage {
            Storage::DynamicShared => Hidden::DynamicShared,
            Storage::Status => Hidden::Status,
            _ => Hidden::Global { index: globals.partition_point(|other| other < id) },
        };
        let shared = self.globals_in(function, |storage| storage == Storage::Shared);
        Signature {
            name: self.function_names[&entry.function].clone(),
            cuda_name: entry.cuda_name.clone(),
            mangled_name: entry.mangled_name.clone(),
            name_expressions: entry.name_expressions.clone(),
            parameters: parameters.iter().enumerate().map(parameter).collect(),
            hidden: entry.hidden.iter().map(hidden).collect(),
            result: (function.result != Type::Void).then(|| self.layout(&function.result, true)),
            shared_bytes: shared
                .iter()
                .map(|id| self.module.size_of(&self.module.globals[*id].ty))
                .sum(),
            max_threads: entry.max_threads,
            synchronizes: effects.synchronizes,
            follows_pointers: effects.follows_addresses()
                || parameters.iter().enumerate().any(is_struct_of_addresses),
            is_pure: !(effects.acts
                || effects.synchronizes
                || effects.varies
                || effects.uses_variables),
        }
    }

    fn layout(&self, ty: &Type, follows_pointer: bool) -> Layout {
        let shape = match ty {
            Type::Void => Shape::Scalar { scalar: Scalar::U8 },
            Type::Scalar(scalar) => Shape::Scalar { scalar: *scalar },
            Type::Pointer(pointer) => {
                let is_shown = follows_pointer && pointer.pointee != Type::Void;
                Shape::Pointer {
                    pointee: is_shown.then(|| self.layout(&pointer.pointee, false).into()),
                }
            }
            Type::Array(element, length) => {
                Shape::Array { element: self.layout(element, false).into(), length: *length }
            }
            Type::Record(id) => {
                let record = &self.module.records[*id];
                let fields = record.fields.iter().map(|f| Member {
                    name: f.name.clone(),
                    offset: f.offset,
                    layout: self.layout(&f.ty, false),
                });
                let name =
                    self.record_names.get(id).map_or(&record.name, |names| &names.name).clone();
                Shape::Struct { name, fields: fields.collect() }
            }
        };
        Layout { size: self.module.size_of(ty), alignment: self.module.alignment_of(ty), shape }
    }

    fn variable(&self, global: &Global) -> Variable {
        let mut initial_bytes = Vec::new();
        global.initializer.iter().for_each(|value| self.encode(value, 0, &mut initial_bytes));
        Variable {
            name: global.name.clone(),
            layout: self.layout(&global.ty, false),
            initial_bytes,
        }
    }

    fn encode(&self, value: &Expr, offset: u64, bytes: &mut Vec<u8>) {
        let bits = match &value.kind {
            ExprKind::Int(integer) => *integer as u64,
            ExprKind::Float(float) if value.ty == Type::Scalar(Scalar::F32) => {
                (*float as f32).to_bits().into()
            }
            ExprKind::Float(float) => float.to_bits(),
            ExprKind::Aggregate(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let inner = match value.ty {
                        Type::Record(id) => self.module.records[id].fields[index].offset,
                        _ => index as u64 * self.module.size_of(&part.ty),
                    };
                    self.encode(part, offset + inner, bytes);
                }
                return;
            }
            _ => return,
        };
        bytes.resize(offset as usize, 0);
        bytes.extend(&bits.to_le_bytes()[..self.module.size_of(&value.ty) as usize]);
    }
}
