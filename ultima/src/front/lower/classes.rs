//! What a class is made of, and which of its special members do more than copy bytes.

use std::rc::Rc;

use libclang::{Cursor, Kind, Type};

use super::{Lowerer, Result, Syntax};
use crate::Diagnostic;

pub struct Class<'u> {
    pub ty: Type<'u>,
    pub declaration: Cursor<'u>,
    pub is_union: bool,
    pub size: u64,
    /// The bases and then the fields.
    pub parts: Vec<Part<'u>>,
    pub is_aggregate: bool,
    /// The special members that the class itself defines.
    pub own: Special,
    /// Those that it or any of its parts defines.
    pub any: Special,
    /// These two, if libclang lists them. It does not for an instantiation.
    pub default_constructor: Option<Cursor<'u>>,
    pub destructor: Option<Cursor<'u>>,
}

#[derive(Clone, Copy, Default)]
pub struct Special {
    pub constructs: bool,
    pub copies: bool,
    pub assigns: bool,
    pub destroys: bool,
}

/// A base or a field.
#[derive(Clone)]
pub struct Part<'u> {
    pub ty: Type<'u>,
    pub field: Option<Cursor<'u>>,
    /// Its field in the IR record. An empty base has none.
    pub slot: Option<usize>,
    pub offset: u64,
    /// A bit-field's first bit in its slot, and its width.
    pub bits: Option<(u64, u64)>,
    /// A field that lies in the padding at the end of a base, whose slot it shares.
    pub is_tucked: bool,
    /// A captured array parameter is a pointer, but libclang gives it the array's type.
    pub is_decayed: bool,
}

impl<'u> Part<'u> {
    pub fn default_initializer(&self) -> Option<Cursor<'u>> {
        default_initializer(self.field?)
    }

    /// Whether the names inside it are members of the enclosing class.
    pub fn is_transparent(&self) -> bool {
        self.field.is_none() || self.ty.declaration().is_some_and(Cursor::is_anonymous_member)
    }
}

fn default_initializer(field: Cursor) -> Option<Cursor> {
    // Array bounds and template arguments are children too, and only the text tells them apart.
    let last = field.last_operand()?;
    let printed = field.printed();
    let has_one = printed.contains(" = ") || printed.contains('{');
    has_one.then_some(last)
}

impl Class<'_> {
    pub fn name(&self) -> String {
        let name = self.declaration.display_name();
        match () {
            () if name.starts_with("(lambda") => "closure".into(),
            () if name.is_empty() || self.declaration.is_unnamed() => "unnamed".into(),
            () => name.split("(lambda").next().unwrap_or_default().into(),
        }
    }

    /// Whether an object must stay where it was built, and so is passed and returned by address.
    pub fn is_pinned(&self) -> bool {
        self.any.copies || self.any.destroys
    }

    pub fn has_base(&self) -> bool {
        self.parts.first().is_some_and(|part| part.field.is_none())
    }

    pub fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.slot.is_none())
    }
}

impl<'u> Lowerer<'u> {
    pub(super) fn class(&mut self, ty: Type<'u>) -> Result<Rc<Class<'u>>> {
        let (Some(declaration), Some(size)) = (ty.declaration(), ty.size()) else {
            return Err(Diagnostic::error(format!("the type `{}` is incomplete", ty.name())).into());
        };
        if let Some(class) = self.classes.get(&declaration) {
            return Ok(class.clone());
        }
        if let Some(reason) = declaration.annotations("refuse:").pop() {
            return Err(Diagnostic::error(reason).into());
        }
        let (members, is_listed) = members(declaration);
        if let Some(member) = members.iter().find(|m| m.is_virtual_method() || m.is_virtual_base())
        {
            let hint = "use a template or a `switch` to choose the function";
            return Err(
                member.refuse_with("virtual functions and virtual bases are not supported", hint)
            );
        }
        let ty = declaration.ty();
        let parts = self.lay_out(ty, &members, is_listed)?;

        let defined = || members.iter().copied().filter(|member| !member.is_defaulted());
        let is_constructor = |member: Cursor| {
            let is_template = member.kind() == Kind::FunctionTemplate;
            member.kind() == Kind::Constructor || is_template && member.name() == declaration.name()
        };
        let has_constructor = defined().any(is_constructor);
        let own = Special {
            constructs: has_constructor
                && !members.iter().any(|m| m.is_default_constructor() && m.is_defaulted()),
            copies: defined()
                .any(|member| member.is_copy_constructor() || member.is_move_constructor()),
            assigns: defined()
                .any(|member| member.is_copy_assignment() || member.is_move_assignment()),
            destroys: defined().any(|member| member.kind() == Kind::Destructor),
        };
        let mut any = own;
        for part in &parts {
            let inner = self.special(part.ty)?;
            any.constructs |= inner.constructs || part.default_initializer().is_some();
            any.copies |= inner.copies;
            any.assigns |= inner.assigns;
            any.destroys |= inner.destroys;
        }
        let class = Rc::new(Class {
            ty,
            declaration,
            is_union: declaration.kind() == Kind::Union,
            size,
            parts,
            is_aggregate: !has_constructor,
            own,
            any,
            default_constructor: defined()
                .find(|m| is_listed && m.is_default_constructor() && m.arguments().is_empty()),
            destructor: defined().find(|member| is_listed && member.kind() == Kind::Destructor),
        });
        self.classes.insert(declaration, class.clone());
        Ok(class)
    }

    /// The special members that matter for an object of any type.
    pub(super) fn special(&mut self, ty: Type<'u>) -> Result<Special> {
        let ty = ty.innermost();
        Ok(if ty.is_record() { self.class(ty)?.any } else { Special::default() })
    }

    pub(super) fn is_pinned(&mut self, ty: Type<'u>) -> Result<bool> {
        Ok(ty.is_record() && self.class(ty)?.is_pinned())
    }
}

/// The member declarations of a class, and whether they are its own. For an instantiation they
/// are those of its template.
fn members(declaration: Cursor) -> (Vec<Cursor>, bool) {
    fn listed(class: Cursor) -> Vec<Cursor> {
        let is_member = |child: &Cursor| child.is_declaration() || child.kind() == Kind::Base;
        class.definition().unwrap_or(class).children().into_iter().filter(is_member).collect()
    }
    let own = listed(declaration);
    let Some(mut pattern) = declaration.template().filter(|_| own.is_empty()) else {
        return (own, true);
    };
    // A member template of an instantiation is defined only in the outer template.
    while let (None, Some(outer)) = (pattern.definition(), pattern.template()) {
        pattern = outer;
    }
    let is_written_out = declaration.position()
        != pattern.definition().unwrap_or(pattern).position()
        && declaration
            .extent()
            .end()
            .is_some_and(|end| end.contents()[..end.offset()].ends_with(b"}"));
    if is_written_out { (own, true) } else { (listed(pattern), false) }
}
