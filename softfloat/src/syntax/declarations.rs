//! Types, declarators and declarations.

use std::rc::Rc;

use super::{Meaning, Rewriter};
use crate::Result;
use crate::types::{Record, Scalar, Type};

const QUALIFIERS: &str = "const volatile restrict static extern inline register kernel global \
                          local constant private generic read_only write_only read_write";

fn is_qualifier(word: &str) -> bool {
    let bare = word.strip_prefix("__").map_or(word, |rest| rest.trim_end_matches('_'));
    // `generic` is an ordinary name before OpenCL 2.
    word != "generic" && QUALIFIERS.split(' ').any(|qualifier| qualifier == bare)
}

/// One step from the type of a declaration's specifiers towards that of its name.
enum Step {
    Pointer,
    Array(Option<usize>),
    Function(Vec<Declared>),
}

pub struct Declared {
    /// Empty if there is none.
    name: Rc<str>,
    ty: Type,
    parameters: Vec<Declared>,
}

impl Rewriter {
    pub(super) fn starts_type(&self, word: &str) -> bool {
        match self.meaning(word) {
            Some(meaning) => matches!(meaning, Meaning::Type(_)),
            None => {
                matches!(word, "typedef" | "struct" | "union" | "enum" | "signed" | "unsigned")
                    || word == "__attribute__"
                    || is_qualifier(word)
                    || Type::named(word).is_some()
            }
        }
    }

    /// Reads a declaration up to its semicolon, or a whole function.
    pub(super) fn declaration(&mut self) -> Result<()> {
        let (base, is_typedef) = self.specifiers()?;
        while self.peek() != ";" {
            let Declared { name, ty, parameters } = self.declarator(&base)?;
            self.declare(
                name.clone(),
                if is_typedef { Meaning::Type } else { Meaning::Object }(ty.clone()),
            );
            if let (Type::Function(result, _), "{") = (&ty, self.peek()) {
                self.result = (**result).clone();
                let before = self.arithmetic;
                self.scoped(|this| {
                    for Declared { name, ty, .. } in parameters {
                        this.declare(name, Meaning::Object(ty));
                    }
                    this.statement()
                })?;
                self.with_arithmetic.extend((self.arithmetic > before).then_some(name));
                return Ok(());
            }
            if self.copy_if("=") {
                self.initializer(&ty)?;
            }
            if !self.copy_if(",") {
                break;
            }
        }
        self.copy_only(";")
    }

    pub(super) fn type_name(&mut self) -> Result<Type> {
        let (base, _) = self.specifiers()?;
        Ok(self.declarator(&base)?.ty)
    }

    fn qualifiers(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                "__attribute__" | "_Pragma" => self.copy_annotation()?,
                word if is_qualifier(word) => _ = self.copy()?,
                _ => return Ok(()),
            }
        }
    }

    /// The type that they name, and whether `typedef` is among them.
    fn specifiers(&mut self) -> Result<(Type, bool)> {
        let (mut ty, mut is_signed, mut is_typedef) = (None, None, false);
        loop {
            self.qualifiers()?;
            match (self.peek(), self.meaning(self.peek())) {
                ("struct" | "union" | "enum", _) => {
                    ty = Some(self.tagged()?);
                    continue;
                }
                ("typedef", _) => is_typedef = true,
                (word @ ("signed" | "unsigned"), _) => is_signed = Some(word == "signed"),
                ("int", _) if ty.is_some() => {}
                (_, Some(Meaning::Type(named))) if ty.is_none() && is_signed.is_none() => {
                    ty = Some(named.clone());
                }
                (word, _) => match Type::named(word) {
                    None => break,
                    named => ty = named,
                },
            }
            self.copy()?;
        }
        let ty = match (ty, is_signed) {
            (Some(ty), None) => ty,
            (None, None) => return self.unexpected(),
            (ty, Some(is_signed)) => {
                let bits = ty.and_then(|ty| ty.scalar()).map_or(32, Scalar::bits);
                Type::Number(Scalar::integer(bits, is_signed), 1)
            }
        };
        Ok((ty, is_typedef))
    }

    /// A struct, a union or an enumeration.
    fn tagged(&mut self) -> Result<Type> {
        let keyword = self.copy()?;
        self.qualifiers()?;
        let tag = if self.is_at_name() { Some(format!("struct {}", self.copy()?)) } else { None };
        if &*keyword == "enum" {
            return self.enumerators().map(|()| Type::INT);
        }
        let id = match tag.as_ref().and_then(|tag| self.meaning(tag)) {
            Some(&Meaning::Type(Type::Record(id)))
                if self.peek() != "{" || self.records[id].fields.is_empty() =>
            {
                id
            }
            _ => {
                self.records.push(Record { is_union: &*keyword == "union", fields: vec![] });
                self.records.len() - 1
            }
        };
        if let Some(tag) = tag {
            self.declare(tag.into(), Meaning::Type(Type::Record(id)));
        }
        if self.copy_if("{") {
            while !self.copy_if("}") {
                self.fields(id)?;
            }
        }
        Ok(Type::Record(id))
    }

    fn fields(&mut self, record: usize) -> Result<()> {
        let (base, _) = self.specifiers()?;
        loop {
            let Declared { name, ty, .. } = self.declarator(&base)?;
            let is_bit_field = self.copy_if(":");
            if is_bit_field {
                self.copy_expression(Self::assignment)?;
            }
            if !(is_bit_field && name.is_empty()) {
                self.records[record].fields.push((name, ty));
            }
            if !self.copy_if(",") {
                return self.copy_only(";");
            }
        }
    }

    fn enumerators(&mut self) -> Result<()> {
        let (has_list, mut value) = (self.copy_if("{"), Some(0));
        while has_list && !self.copy_if("}") {
            let name = self.copy()?;
            if self.copy_if("=") {
                value = self.copy_expression(Self::assignment)?.integer();
            }
            self.declare(name, Meaning::Enumerator(value));
            value = value.map(|value| value + 1);
            self.copy_if(",");
        }
        Ok(())
    }

    fn declarator(&mut self, base: &Type) -> Result<Declared> {
        let (name, steps) = self.steps()?;
        let mut declared = Declared { name, ty: base.clone(), parameters: vec![] };
        for step in steps {
            let inner = Rc::new(declared.ty);
            declared.ty = match step {
                Step::Pointer => Type::Pointer(inner),
                Step::Array(length) => Type::Array(inner, length),
                Step::Function(parameters) => {
                    declared.parameters = parameters;
                    Type::Function(
                        inner,
                        declared.parameters.iter().map(|p| p.ty.clone()).collect(),
                    )
                }
            };
        }
        Ok(declared)
    }

    fn steps(&mut self) -> Result<(Rc<str>, Vec<Step>)> {
        let mut steps = vec![];
        self.qualifiers()?;
        while self.copy_if("*") {
            steps.push(Step::Pointer);
            self.qualifiers()?;
        }
        let (name, mut inner) = if self.copy_if("(") {
            let nested = self.steps()?;
            self.copy_only(")")?;
            nested
        } else {
            (if self.is_at_name() { self.copy()? } else { Rc::default() }, vec![])
        };
        loop {
            let step = if self.copy_if("[") {
                let has_length = self.peek() != "]";
                let length =
                    has_length.then(|| self.copy_expression(Self::assignment)).transpose()?;
                self.copy_only("]")?;
                Step::Array(length.and_then(|length| length.integer()?.try_into().ok()))
            } else if self.copy_if("(") {
                Step::Function(self.parameters()?)
            } else {
                break;
            };
            inner.insert(0, step);
        }
        self.qualifiers()?;
        steps.extend(inner);
        Ok((name, steps))
    }

    fn parameters(&mut self) -> Result<Vec<Declared>> {
        let mut parameters = vec![];
        while !self.copy_if(")") {
            let (base, _) = self.specifiers()?;
            parameters.push(self.declarator(&base)?);
            self.copy_if(",");
        }
        Ok(parameters)
    }

    pub(super) fn field(&self, ty: &Type, name: &str) -> Option<Type> {
        let Type::Record(id) = ty else { return ty.swizzled(name) };
        self.records[*id].fields.iter().find_map(|(own, ty)| match &**own {
            "" => self.field(ty, name),
            own => (own == name).then(|| ty.clone()),
        })
    }
}
