//! Types and declarators.

use super::Writer;
use crate::ir::{Qualifiers, Scalar, Spaces, Type};

pub fn space_name(spaces: Spaces) -> &'static str {
    match spaces {
        Spaces::LOCAL => "__local",
        Spaces::PRIVATE => "__private",
        Spaces::CONSTANT => "__constant",
        _ => "__global",
    }
}

impl Writer<'_> {
    pub(super) fn scalar(&mut self, scalar: Scalar) -> &'static str {
        if scalar == Scalar::F64 {
            self.extensions.insert("cl_khr_fp64".into());
        }
        scalar.opencl_name()
    }

    pub(super) fn type_name(&mut self, ty: &Type) -> String {
        self.private_declaration(ty, "")
    }

    pub(super) fn private_declaration(&mut self, ty: &Type, declarator: &str) -> String {
        self.declaration(ty, Spaces::PRIVATE, Qualifiers::NONE, declarator)
    }

    /// Declares an object that lies in `space`.
    pub(super) fn declaration(
        &mut self,
        ty: &Type,
        space: Spaces,
        qualifiers: Qualifiers,
        declarator: &str,
    ) -> String {
        self.declare_as(ty, space, qualifiers, declarator, false)
    }

    pub(super) fn declare_as(
        &mut self,
        ty: &Type,
        space: Spaces,
        qualifiers: Qualifiers,
        declarator: &str,
        may_alias: bool,
    ) -> String {
        let words = [
            (space != Spaces::PRIVATE).then(|| space_name(space)),
            (qualifiers.is_const && space != Spaces::CONSTANT).then_some("const"),
            qualifiers.is_volatile.then_some("volatile"),
        ];
        let words: String = words.into_iter().flatten().flat_map(|word| [word, " "]).collect();
        let base = match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => self
                .alias_names
                .get(scalar)
                .filter(|_| may_alias)
                .cloned()
                .unwrap_or_else(|| self.scalar(*scalar).into()),
            Type::Record(id) => self.record_names[id].name.clone(),
            Type::Pointer(pointer) if pointer.spaces.is_generic() => "ulong".into(),
            Type::Pointer(pointer) => {
                let may_alias =
                    may_alias || self.aliasing.kept.contains(pointer.pointee.innermost());
                return self.declare_as(
                    &pointer.pointee,
                    pointer.spaces,
                    pointer.qualifiers,
                    format!("*{words}{declarator}").trim_end(),
                    may_alias,
                );
            }
            Type::Array(element, length) => {
                let inner = if declarator.starts_with('*') {
                    format!("({declarator})[{length}]")
                } else {
                    format!("{declarator}[{length}]")
                };
                return self.declare_as(element, space, qualifiers, &inner, may_alias);
            }
        };
        format!("{words}{base} {declarator}").trim_end().into()
    }

    /// A variable's attribute. CUDA's arrays happen to be aligned for any type, and code that
    /// reinterprets them relies on it.
    pub(super) fn alignment(&self, ty: &Type, asked: Option<u64>) -> String {
        let widest =
            self.aliasing.targets.iter().map(|target| self.module.alignment_of(target)).max();
        let needed = asked
            .max(widest.filter(|_| ty.is_array()))
            .filter(|needed| *needed > self.module.alignment_of(ty));
        needed.map_or(String::new(), |needed| format!(" __attribute__((aligned({needed})))"))
    }

    /// A typedef for each scalar that memory is reinterpreted as.
    pub(super) fn alias_definitions(&mut self) {
        for scalar in self.aliasing.targets.clone().iter().filter_map(Type::as_scalar) {
            let base = self.scalar(scalar);
            let name = self.file_scope_name(&format!("aliasing_{base}"));
            self.line(format!("\ntypedef {base} __attribute__((may_alias)) {name};"));
            self.alias_names.insert(scalar, name);
        }
    }
}
