//! The pointers inside a type, in a fixed order: a pointer before those in its pointee, and fields
//! as declared.

use std::collections::{HashMap, HashSet};

use crate::ir::{self, ExprKind, Id, Module, Pointer, Record, Spaces, Type};

/// The count can double with each class that points twice to the last, so larger ones are not followed.
const MAX_POINTERS: usize = 256;

pub struct Shapes {
    /// Records whose pointers are all exposed, and so are not counted.
    opaque: HashSet<Id<Record>>,
    counts: HashMap<Id<Record>, usize>,
    clones: HashMap<(Id<Record>, Vec<Spaces>, Spaces), Id<Record>>,
}

impl Shapes {
    pub fn new(module: &Module) -> Self {
        let is_opaque = |id: &Id<Record>| module.records[*id].is_union || is_recursive(module, *id);
        let mut opaque: HashSet<_> = module.records.ids().filter(is_opaque).collect();
        // A cast can lead from a part of a record to the whole, whose type is then all we know.
        for function in module.functions.values() {
            ir::walk_exprs(&function.body, &mut |expr| {
                if let (ExprKind::Cast(operand), Some(to)) = (&expr.kind, expr.ty.as_pointer())
                    && let Type::Record(id) = to.pointee.innermost()
                    && operand.ty.as_pointer().is_none_or(|from| from.pointee != to.pointee)
                {
                    opaque.insert(*id);
                }
            });
        }
        let mut shapes = Self { opaque, counts: HashMap::new(), clones: HashMap::new() };
        module.records.ids().for_each(|id| _ = shapes.count(module, &Type::Record(id)));
        shapes
    }

    pub fn is_opaque(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(id) if self.opaque.contains(id))
    }

    pub fn count(&mut self, module: &Module, ty: &Type) -> usize {
        match ty.innermost() {
            Type::Pointer(pointer) => 1 + self.count(module, &pointer.pointee),
            Type::Record(id) if !self.opaque.contains(id) => {
                if let Some(count) = self.counts.get(id) {
                    return *count;
                }
                let count = module.records[*id]
                    .fields
                    .iter()
                    .map(|field| self.count(module, &field.ty))
                    .sum();
                if count > MAX_POINTERS {
                    self.opaque.insert(*id);
                    return 0;
                }
                self.counts.insert(*id, count);
                count
            }
            _ => 0,
        }
    }

    /// The type with the next of `spaces` in each counted pointer, and `exposed` in the others.
    pub fn specialize(
        &mut self,
        module: &mut Module,
        ty: &Type,
        exposed: Spaces,
        spaces: &mut dyn Iterator<Item = Spaces>,
    ) -> Type {
        match ty {
            Type::Pointer(pointer) => {
                let own = spaces.next().expect("one for each pointer");
                Pointer {
                    spaces: own,
                    pointee: self.specialize(module, &pointer.pointee, exposed, spaces),
                    ..**pointer
                }
                .into()
            }
            Type::Array(element, length) => {
                self.specialize(module, element, exposed, spaces).array(*length)
            }
            Type::Record(id) if module.holds_pointer(ty) => {
                let key = (*id, spaces.take(self.count(module, ty)).collect(), exposed);
                if let Some(clone) = self.clones.get(&key) {
                    return Type::Record(*clone);
                }
                let clone = module.records.push(module.records[*id].clone());
                self.clones.insert(key.clone(), clone);
                let mut inner = key.1.into_iter().chain(std::iter::repeat(exposed));
                for index in 0..module.records[*id].fields.len() {
                    let field = module.records[*id].fields[index].ty.clone();
                    module.records[clone].fields[index].ty =
                        self.specialize(module, &field, exposed, &mut inner);
                }
                Type::Record(clone)
            }
            _ => ty.clone(),
        }
    }
}

fn is_recursive(module: &Module, start: Id<Record>) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![start]);
    while let Some(id) = pending.pop() {
        let inner = module.records[id].fields.iter().filter_map(|field| field.ty.record_inside());
        pending.extend(inner.filter(|id| seen.insert(*id)));
    }
    seen.contains(&start)
}
