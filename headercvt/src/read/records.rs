//! Converts structs and unions, and makes sure that a binding would lay them out as clang does.

use libclang::{Cursor, Kind};

use super::{Reader, Refusal};
use crate::model::{Field, Layout, Primitive, Record, Type};
use crate::names::unused;

impl<'u> Reader<'u> {
    /// `None` if it is never defined. One that cannot be expressed keeps its size and alignment.
    pub(super) fn record(&mut self, cursor: Cursor<'u>, name: &str) -> Option<Record> {
        let (size, alignment) = (cursor.ty().size()?, cursor.ty().alignment()?);
        let is_union = cursor.kind() == Kind::Union;
        let mut record =
            Record { is_union, fields: vec![], layout: Layout::Opaque, size, alignment };
        if let Err(reason) = self.fill(&mut record, cursor, name) {
            self.omit(cursor, format!("{reason}, so it is left as bytes"));
            let ty = Type::Array(Type::Primitive(Primitive::named("uint8_t")?).into(), size);
            let bytes = Field { name: "bytes".into(), ty, offset: 0, size, is_anonymous: false };
            record = Record { is_union: false, fields: vec![bytes], ..record };
        }
        Some(record)
    }

    fn fill(&mut self, record: &mut Record, cursor: Cursor<'u>, name: &str) -> Result<(), Refusal> {
        let (members, mut alignments) = (cursor.ty().fields(), vec![]);
        for (index, &member) in members.iter().enumerate() {
            if member.is_bit_field() {
                return Err("it has bit-fields".into());
            }
            let is_anonymous = member.ty().declaration().is_some_and(Cursor::is_anonymous_member);
            let is_taken = |name: &str| members.iter().any(|other| other.name() == name);
            let own = match is_anonymous {
                true => unused(format!("anonymous_{index}"), is_taken),
                false => member.name(),
            };
            alignments.push(member.ty().innermost().alignment().unwrap_or(1));
            record.fields.push(Field {
                ty: self.ty(member.spelled_type(), &format!("{name}_{own}"))?,
                name: own,
                offset: member.bit_offset().unwrap_or(0) / 8,
                size: member.ty().size().unwrap_or(0),
                is_anonymous,
            });
        }
        let natural = *alignments.iter().max().ok_or("it is empty")?;
        let mut end: u64 = 0;
        for (field, alignment) in record.fields.iter().zip(alignments) {
            let start = end.next_multiple_of(alignment.min(record.alignment));
            if field.offset != if record.is_union { 0 } else { start } {
                return Err(format!("'{}' has an alignment of its own", field.name));
            }
            end = end.max(field.offset + field.size);
        }
        let is_aligned = |inner: &Record| matches!(inner.layout, Layout::Aligned | Layout::Opaque);
        let holds_aligned =
            record.fields.iter().any(|field| self.header.holds(&field.ty, &is_aligned));
        record.layout = match record.alignment.cmp(&natural) {
            _ if end.next_multiple_of(record.alignment) != record.size => {
                return Err("its padding is unusual".into());
            }
            std::cmp::Ordering::Equal => Layout::Natural,
            std::cmp::Ordering::Greater => Layout::Aligned,
            std::cmp::Ordering::Less if holds_aligned => {
                return Err("it packs an aligned type".into());
            }
            std::cmp::Ordering::Less => Layout::Packed,
        };
        Ok(())
    }
}
