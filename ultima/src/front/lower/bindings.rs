//! Structured bindings.

use libclang::{Cursor, Kind};

use super::{Lowerer, Question, Result, Syntax, Value};
use crate::ir::Expr;

impl<'u> Lowerer<'u> {
    pub(super) fn structured_binding(&mut self, declaration: Cursor<'u>) -> Result<()> {
        let names: Vec<_> = declaration
            .children()
            .into_iter()
            .filter(|c| c.kind() == Kind::UnexposedDecl)
            .collect();
        let joined = names.iter().map(|name| name.name()).collect::<Vec<_>>().join("_");
        let ty = declaration.ty().without_reference();
        let mut initializer = declaration.initializer();
        if declaration.ty().is_array() {
            // Clang copies an array with a loop node, whose first operand is the array.
            initializer =
                initializer.and_then(|copy| copy.find(&|node| node.kind() != Kind::UnexposedExpr));
        }
        let object = self.local(declaration, &joined, initializer)?;
        for (index, &name) in names.iter().enumerate() {
            let value = if ty.is_array() {
                Value::Place(object.clone().index(Expr::int(index as u64)))
            } else if name.written_type().contains("tuple_element") || name.written_type() == "type"
            {
                self.tuple_element(&object, ty, index, &name.name())?
            } else {
                self.nth_field(&object, ty, index)?
                    .ok_or_else(|| name.refuse("this binding has no field"))?
            };
            self.body.variables.insert(name, value);
        }
        Ok(())
    }

    fn tuple_element(
        &mut self,
        tuple: &Expr,
        ty: libclang::Type<'u>,
        index: usize,
        name: &str,
    ) -> Result<Value> {
        let subject = format!("element {index} of `{}`", ty.name());
        let [member, free] =
            [format!("__0.get<{index}>()"), format!("get<{index}>(__0)")].map(|call| {
                self.probes
                    .ask(Question::on_device(&[ty], &format!("auto&& __1 = {call};")), &subject)
            });
        let answer = member.or(free)?;
        self.bind(&answer.parameters, [Value::Place(tuple.clone())]);
        let variable = answer.statements[0];
        self.local(variable, name, variable.initializer()).map(Value::Place)
    }

    /// The fields of a class that can be bound are all in it or all in one base.
    fn nth_field(
        &mut self,
        object: &Expr,
        ty: libclang::Type<'u>,
        index: usize,
    ) -> Result<Option<Value>> {
        let class = self.class(ty)?;
        if let Some(part) = class.parts.iter().filter(|part| part.field.is_some()).nth(index) {
            return self.field_value(Value::Place(object.clone()), part).map(Some);
        }
        let Some(base) =
            class.parts.iter().find(|part| part.field.is_none() && part.slot.is_some())
        else {
            return Ok(None);
        };
        let object = self.part_place(object, base)?;
        self.nth_field(&object, base.ty, index)
    }
}
