//! The parts of a class, and which of its special members do more than copy bytes.

use std::rc::Rc;

use libclang::{Cursor, Kind, Type};

use super::{Lowerer, Question, Result, Syntax, Value};
use crate::Diagnostic;
use crate::front::syntax::same_type;
use crate::ir::Expr;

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

    fn has_base(&self) -> bool {
        self.parts.first().is_some_and(|part| part.field.is_none())
    }

    fn is_empty(&self) -> bool {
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
        let parts = self.parts(ty, &members, is_listed)?;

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

    fn parts(
        &mut self,
        ty: Type<'u>,
        members: &[Cursor<'u>],
        is_listed: bool,
    ) -> Result<Vec<Part<'u>>> {
        let overlap = || {
            let message = format!(
                "`{}` keeps a base, a bit-field or part of a field in the padding of its base",
                ty.name()
            );
            Box::new(Diagnostic::error(message).hint("put the base's most aligned field last"))
        };
        let (mut parts, mut slots, mut end) = (Vec::<Part>::new(), 0, 0u64);
        for base in self.bases(ty, members, is_listed)? {
            let class = self.class(base)?;
            let (mut slot, mut offset) = (None, 0);
            if !class.is_empty() {
                let alignment = base.alignment().unwrap_or(1);
                if let Some(previous) = parts.iter().rfind(|part| part.slot.is_some())
                    && previous.offset + self.data_size(previous.ty)?.next_multiple_of(alignment)
                        < end
                {
                    return Err(overlap());
                }
                (slot, offset) = (Some(slots), end.next_multiple_of(alignment));
                (slots, end) = (slots + 1, offset + class.size);
            }
            parts.push(Part {
                ty: base,
                field: None,
                slot,
                offset,
                bits: None,
                is_tucked: false,
                is_decayed: false,
            });
        }
        for field in ty.fields() {
            let bit =
                field.bit_offset().ok_or_else(|| field.refuse("this field has no known offset"))?;
            let width = field.bit_width().filter(|_| field.is_bit_field());
            if width.is_some() && field.name().is_empty() {
                continue;
            }
            let is_tucked = bit / 8 < end;
            if is_tucked && (width.is_some() || bit / 8 + field.ty().size().unwrap_or(0) > end) {
                return Err(overlap());
            }
            let run = parts.last().filter(|last| width.is_some() && last.bits.is_some());
            slots += usize::from(run.is_none() && !is_tucked);
            let (slot, offset) = (Some(slots - 1), run.map_or(bit / 8, |last| last.offset));
            let is_decayed = field.ty().is_array()
                && field.name().is_empty()
                && field.printed().matches('[').count() < field.ty().name().matches('[').count();
            let bits = width.map(|width| (bit - 8 * offset, width));
            parts.push(Part {
                ty: field.ty(),
                field: Some(field),
                slot,
                offset,
                bits,
                is_tucked,
                is_decayed,
            });
        }
        Ok(parts)
    }

    /// The size without the padding at the end, which a derived class may use.
    pub(super) fn data_size(&mut self, ty: Type<'u>) -> Result<u64> {
        let class = self.class(ty)?;
        let mut size = if ty.is_plain_old_data() && !class.has_base() { class.size } else { 0 };
        for part in class.parts.iter().filter(|part| part.slot.is_some()) {
            let own = match (part.field, part.bits) {
                (None, _) => self.data_size(part.ty)?,
                (_, Some((offset, width))) => (offset + width).div_ceil(8),
                _ if part.ty.is_reference() || part.is_decayed => 8,
                _ => part.ty.size().unwrap_or(0),
            };
            size = size.max(part.offset + own);
        }
        Ok(size)
    }

    fn bases(
        &mut self,
        ty: Type<'u>,
        members: &[Cursor<'u>],
        is_listed: bool,
    ) -> Result<Vec<Type<'u>>> {
        let bases: Vec<_> =
            members.iter().filter(|m| m.kind() == Kind::Base).map(|base| base.ty()).collect();
        if is_listed || bases.iter().all(|base| base.is_record() && base.size().is_some()) {
            return Ok(bases);
        }
        // The bases depend on template arguments, and only the printed class shows them.
        let printed = ty.declaration().map(Cursor::printed).unwrap_or_default();
        let head =
            printed.split(" {").next().unwrap_or_default().replace("(anonymous namespace)::", "");
        let list = head.split_once(" : ").map_or("", |(_, list)| list);
        let list = ["public ", "protected ", "private "]
            .iter()
            .fold(list.to_string(), |l, w| l.replace(w, ""));
        // A lambda's type cannot be named in a probe, but as a base it is a template argument.
        let arguments = ty.type_arguments();
        let argument =
            |name: &str| arguments.iter().copied().find(|argument| argument.name() == name);
        if let Some(bases) = list.split(", ").map(argument).collect() {
            return Ok(bases);
        }
        let scope =
            ty.declaration().map(|class| class.qualified(String::new())).unwrap_or_default();
        let directives: String = scope
            .match_indices("::")
            .map(|(end, _)| format!("using namespace {};", &scope[..end]))
            .collect();
        let question = Question::on_device(&[], &format!("{directives} typedef void __0({list});"));
        let answer = self.probes.ask(question, &format!("the bases of `{}`", ty.name()))?;
        Ok(answer.statements.last().map(|alias| alias.ty().parameters()).unwrap_or_default())
    }

    /// A part of an object. A reference field gives its pointer.
    pub(super) fn part(&mut self, object: Value, part: &Part<'u>) -> Result<Value> {
        let Some(slot) = part.slot else {
            let ty = self.ty(part.ty)?;
            let object = self.materialize(object)?;
            return Ok(Value::Place(self.reinterpret(object, ty)));
        };
        if part.is_tucked {
            let (object, ty) = (self.materialize(object)?, self.ty(part.ty)?);
            let bytes = self.reinterpret(object, crate::ir::Type::U8.array(part.offset + 1));
            return Ok(Value::Place(self.reinterpret(bytes.index(Expr::int(part.offset)), ty)));
        }
        Ok(match (object, part.bits) {
            (Value::Rvalue(object), None) => Value::Rvalue(self.module.field(object, slot)),
            (object, bits) => {
                let object = self.materialize(object)?;
                let field = self.module.field(object, slot);
                match bits {
                    Some((offset, width)) => {
                        Value::Bits { bytes: field, offset, width, ty: self.ty(part.ty)? }
                    }
                    None => Value::Place(field),
                }
            }
        })
    }

    /// A part that is not a bit-field.
    pub(super) fn part_place(&mut self, object: &Expr, part: &Part<'u>) -> Result<Expr> {
        let value = self.part(Value::Place(object.clone()), part)?;
        self.materialize(value)
    }

    /// The bases and anonymous members that lead from one class to another inside it.
    pub(super) fn path(&mut self, from: Type<'u>, to: Type<'u>) -> Result<Option<Vec<Part<'u>>>> {
        if same_type(from, to) {
            return Ok(Some(Vec::new()));
        }
        if !from.is_record() || !to.is_record() || from.size().is_none() {
            return Ok(None);
        }
        let mut found: Option<Vec<Part>> = None;
        for part in self.class(from)?.parts.iter().filter(|part| part.is_transparent()) {
            if let Some(rest) = self.path(part.ty, to)?
                && found.replace([vec![part.clone()], rest].concat()).is_some()
            {
                let message =
                    format!("`{}` has `{}` as a base more than once", from.name(), to.name());
                return Err(Diagnostic::error(message).into());
            }
        }
        Ok(found)
    }

    /// The part of `object` that is of class `to`.
    pub(super) fn upcast(&mut self, object: Value, from: Type<'u>, to: Type<'u>) -> Result<Value> {
        let unrelated =
            || Diagnostic::error(format!("cannot convert `{}` to `{}`", from.name(), to.name()));
        let path = self.path(from, to)?.ok_or_else(unrelated)?;
        path.iter().try_fold(object, |object, part| self.part(object, part))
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
