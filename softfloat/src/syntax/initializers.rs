//! Initializers, in which each value must be converted to the member that it falls on.

use super::Rewriter;
use crate::Result;
use crate::types::Type;

/// The aggregates that the next value lies in, outermost first, each with the member's number.
type Path = Vec<(Type, usize)>;

impl Rewriter {
    pub(super) fn initializer(&mut self, ty: &Type) -> Result<()> {
        if !self.copy_if("{") {
            return self.copy_expression(|this| this.value_for(ty)).map(drop);
        }
        let mut path = vec![(ty.clone(), 0)];
        while !self.copy_if("}") {
            self.designators(&mut path)?;
            if self.peek() == "{" {
                self.initializer(&self.member(&path)?)?;
            } else {
                self.copy_expression(|this| {
                    let value = this.assignment()?;
                    loop {
                        let member = this.member(&path)?;
                        let fits = match &member {
                            Type::Record(_) => member == value.ty,
                            Type::Array(element, _) => {
                                value.text.starts_with('"') && element.scalar().is_some()
                            }
                            _ => member.lanes() == 1 || value.ty.lanes() > 1,
                        };
                        if fits {
                            return this.convert(value, &member);
                        }
                        // Its braces are left out.
                        path.push((member, 0));
                    }
                })?;
            }
            self.copy_if(",");
            if self.peek() != "}" {
                self.advance(&mut path)?;
            }
        }
        Ok(())
    }

    fn designators(&mut self, path: &mut Path) -> Result<()> {
        let mut depth = 0;
        while matches!(self.peek(), "." | "[") {
            path.truncate(depth.max(1));
            if depth > 0 {
                path.push((self.member(path)?, 0));
            }
            let index = match (&*self.copy()?, &path[depth].0) {
                (".", &Type::Record(id)) => {
                    let name = self.copy()?;
                    self.records[id].fields.iter().position(|field| field.0 == name)
                }
                _ => {
                    let index = self.copy_expression(Self::assignment)?.integer();
                    self.copy_only("]")?;
                    index.and_then(|index| index.try_into().ok())
                }
            };
            let Some(index) = index else { return self.unexpected() };
            path[depth].1 = index;
            depth += 1;
        }
        if depth > 0 { self.copy_only("=") } else { Ok(()) }
    }

    fn member(&self, path: &Path) -> Result<Type> {
        let member = path.last().and_then(|(ty, index)| match ty {
            Type::Record(id) => self.records[*id].fields.get(*index).map(|field| field.1.clone()),
            Type::Array(..) | Type::Number(_, 2..) => ty.element(),
            _ => Some(ty.clone()),
        });
        member.map_or_else(|| self.unexpected(), Ok)
    }

    fn advance(&self, path: &mut Path) -> Result<()> {
        while let [_, .., (ty, index)] = &mut path[..] {
            let count = match ty {
                Type::Record(id) if self.records[*id].is_union => 1,
                Type::Record(id) => self.records[*id].fields.len(),
                Type::Array(_, Some(length)) => *length,
                Type::Array(_, None) => return self.unexpected(),
                _ => ty.lanes(),
            };
            *index += 1;
            if *index < count {
                return Ok(());
            }
            path.pop();
        }
        path[0].1 += 1;
        Ok(())
    }
}
