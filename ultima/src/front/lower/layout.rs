//! Where the bases and the fields of a class lie. libclang gives no offset for a base.

use libclang::{Cursor, Kind, Type};

use super::classes::Part;
use super::{Lowerer, Question, Result, Syntax};
use crate::Diagnostic;

impl<'u> Lowerer<'u> {
    /// `members` are those of the class's template unless it `is_listed`.
    pub(super) fn lay_out(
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
}
