//! Lambdas. A closure is a record, and its body is a method that finds its captures there.

use std::collections::HashSet;

use libclang::{Cursor, Kind, Position, TypeKind};

use super::{Lowerer, Result, Syntax, Value};
use crate::ir::{Expr, Type};

impl<'u> Lowerer<'u> {
    pub(super) fn closure(&mut self, place: &Expr, lambda: Cursor<'u>) -> Result<Option<Expr>> {
        let class = self.class(lambda.ty())?;
        // A closure's fields have no names, but each lies where its variable is first named.
        let mentions = mentions(lambda);
        let (mut captured, mut parts) = (Vec::new(), Vec::new());
        for part in &class.parts {
            let position = part.field.and_then(Cursor::position);
            // The variables of a pack share one position, and are captured in order.
            let mut candidates = mentions
                .iter()
                .filter(|(at, _)| *at == position)
                .map(|(_, variable)| Some(*variable));
            let variable = candidates.find(|variable| !captured.contains(variable)).flatten();
            let field = self.part_place(place, part)?;
            let value = match variable {
                Some(variable) if variable.position() == position => {
                    let initializer = variable
                        .initializer()
                        .ok_or_else(|| variable.refuse("this capture has no value"))?;
                    self.initialize(&field, part.ty, initializer)?
                }
                _ => {
                    let source = match variable {
                        Some(variable) => self.variable(variable)?,
                        None => Value::Place(self.this(lambda)?.0),
                    };
                    if part.ty.is_reference()
                        || variable.is_none() && part.ty.kind() == TypeKind::Pointer
                    {
                        Some(self.address_of(source)?.cast(field.ty.clone()))
                    } else {
                        self.copy(&field, part.ty, source, false)?
                            .map(|value| value.cast(field.ty.clone()))
                    }
                }
            };
            captured.push(variable);
            parts.push((Value::Place(field), value, self.mark()));
        }
        if let Type::Record(id) = place.ty {
            for (field, variable) in self.module.records[id].fields.iter_mut().zip(&captured) {
                field.name = variable.map_or("self".into(), Cursor::name);
            }
        }
        self.captures.insert(class.declaration, captured);
        self.assemble(place, parts, 0)
    }

    /// In a closure's method, makes the captured names and `this` refer to its fields.
    pub(super) fn bind_captures(&mut self, class: Cursor<'u>, closure: Expr) -> Result<()> {
        let class = self.class(class.ty())?;
        let Some(captured) = self.captures.get(&class.declaration).cloned() else { return Ok(()) };
        for (part, variable) in class.parts.iter().zip(captured) {
            let value = self.field_value(Value::Place(closure.clone()), part)?;
            match variable {
                Some(variable) => _ = self.body.variables.insert(variable, value),
                None if part.ty.is_record() => {
                    self.body.this = Some((self.materialize(value)?, part.ty))
                }
                None => self.body.this = Some((self.load(value)?.deref(), part.ty.pointee())),
            }
        }
        Ok(())
    }
}

/// Each place where a lambda names something, with what it names.
fn mentions<'u>(lambda: Cursor<'u>) -> Vec<(Option<Position<'u>>, Cursor<'u>)> {
    let (mut mentions, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![lambda]);
    let inside = lambda.extent().places();
    while let Some(code) = pending.pop() {
        code.walk(&mut |node| {
            let is_name = matches!(node.kind(), Kind::VariableRef | Kind::DeclRef);
            let Some(named) = node.referenced().filter(|_| is_name) else { return };
            mentions.push((node.position(), named));
            // The variable of `switch (...; x)` is reached only through its uses.
            let is_own = named.position().is_some_and(|at| inside.contains(&at.place()));
            if named.kind() == Kind::Variable && is_own && seen.insert(named) {
                pending.push(named);
            }
        });
    }
    mentions
}
