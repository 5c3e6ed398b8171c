//! Replaces the parameters that OpenCL does not let a kernel have, keeping their bytes.

use crate::Target;
use crate::ir::{
    BuiltinKind, Expr, Field, Function, Id, Local, Module, Qualifiers, Record, Scalar, Spaces,
    Stmt, Type,
};

pub fn run(module: &mut Module, target: &Target) {
    for entry in module.entries.clone().iter().filter(|entry| entry.is_kernel) {
        let mut kernel = module.functions[entry.function].clone();
        let parameters = std::mem::take(&mut kernel.parameters);
        let (declared, hidden) = parameters.split_at(parameters.len() - entry.hidden.len());
        let mut prologue = Vec::new();
        for &parameter in declared {
            match receive(module, &mut kernel, parameter, target) {
                Some(value) => prologue.push(Stmt::Let(parameter, Some(value))),
                None => kernel.parameters.push(parameter),
            }
        }
        kernel.parameters.extend(hidden);
        kernel.body.splice(0..0, prologue);
        module.functions[entry.function] = kernel;
    }
}

/// Adds the parameters that stand for `parameter`, if it needs any, and returns its value.
fn receive(
    module: &mut Module,
    kernel: &mut Function,
    parameter: Id<Local>,
    target: &Target,
) -> Option<Expr> {
    let Local { name, ty, is_restrict, .. } = kernel.locals[parameter].clone();
    let is_forbidden = |ty: &Type| ty.is_pointer() || *ty == Type::BOOL;
    match &ty {
        Type::Pointer(pointer) => {
            let wanted = pointer.pointee.clone().pointer_in(Spaces::GLOBAL, pointer.qualifiers);
            let is_plain = !pointer.pointee.innermost().is_pointer();
            if !target.pointer_offsets && is_plain && wanted == ty {
                return None;
            }
            let mut arguments =
                vec![kernel.add_parameter(format!("{name}_buffer"), wanted.retarget(Type::U8))];
            kernel.locals[arguments[0].as_local()?].is_restrict = is_restrict;
            kernel.locals[parameter].is_restrict = false;
            arguments.extend(
                target
                    .pointer_offsets
                    .then(|| kernel.add_parameter(format!("{name}_offset"), Type::U64)),
            );
            // Not a cast, which the writer would take for a reuse of memory as another type.
            let template = if target.pointer_offsets { "($R)($0 + $1)" } else { "($R)$0" };
            Some(Expr::builtin(template, BuiltinKind::Pure, arguments, wanted).cast(ty))
        }
        Type::Scalar(Scalar::Bool) => {
            Some(kernel.add_parameter(format!("{name}_byte"), Type::U8).cast(ty))
        }
        Type::Record(_) if module.holds(&ty, &is_forbidden) => {
            let Record { name: record, size, alignment, .. } = module.record(&ty).clone();
            let words = [Scalar::U64, Scalar::U32, Scalar::U16]
                .into_iter()
                .find(|word| word.size() <= alignment);
            let word = words.unwrap_or(Scalar::U8);
            let words = Type::Scalar(word).array(size / word.size());
            let fields = vec![Field {
                name: "words".into(),
                ty: words,
                qualifiers: Qualifiers::NONE,
                offset: 0,
            }];
            let raw = module.records.push(Record {
                name: format!("{record} bytes"),
                is_union: false,
                fields,
                size,
                alignment,
            });
            let bytes = kernel.add_parameter(format!("{name}_bytes"), Type::Record(raw));
            let address = module.address_of(kernel, bytes);
            let target = address.ty.retarget(ty);
            Some(address.cast(target).deref())
        }
        _ => None,
    }
}
