//! Prints a module as OpenCL C.

mod aliasing;
mod expressions;
mod folding;
mod literals;
mod names;
mod records;
mod reflection;
mod reserved;
mod statements;
mod types;

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::ir::{
    self, ExprKind, Function, Global, Id, Local, Module, Record, Scalar, Storage, Type,
};
use crate::passes::Interface;
use crate::validate::Valid;
use crate::{Options, Reflection};
use aliasing::Aliasing;
use expressions::Printed;
use folding::Foldable;
use names::Namer;
use records::RecordNames;

pub fn write(module: Valid, interfaces: &[Interface], options: &Options) -> (String, Reflection) {
    let mut writer = Writer::new(module.module(), options);
    let source = writer.module();
    (source, writer.reflection(interfaces))
}

/// A module in the middle of the passes, for people to read.
pub fn sketch(module: &Module) -> String {
    Writer::new(module, &Options::default()).module()
}

struct Writer<'m> {
    module: &'m Module,
    options: &'m Options,
    aliasing: Aliasing,
    namer: Namer,
    function_names: HashMap<Id<Function>, String>,
    global_names: HashMap<Id<Global>, String>,
    /// For each record that is used.
    record_names: HashMap<Id<Record>, RecordNames>,
    alias_names: HashMap<Scalar, String>,
    extensions: BTreeSet<String>,
    /// The function being written, and the text of its locals.
    function: Option<&'m Function>,
    local_names: HashMap<Id<Local>, Printed>,
    foldable: Foldable,
    text: String,
    indent: usize,
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module, options: &'m Options) -> Self {
        Self {
            module,
            options,
            aliasing: Aliasing::of(module),
            namer: Namer::default(),
            function_names: HashMap::new(),
            global_names: HashMap::new(),
            record_names: HashMap::new(),
            alias_names: HashMap::new(),
            extensions: BTreeSet::new(),
            function: None,
            local_names: HashMap::new(),
            foldable: Default::default(),
            text: String::new(),
            indent: 0,
        }
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("    ", self.indent));
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn file_scope_name(&mut self, wanted: &str) -> String {
        self.namer.name(&format!("{}{}", self.options.prefix, names::identifier(wanted)))
    }

    fn module(&mut self) -> String {
        let module = self.module;
        // A header's function, which has no location, gives way to the user's variables.
        let users = module.functions.values().filter(|function| function.location.is_some());
        let variables: HashSet<_> =
            users.flat_map(|function| function.locals.values()).map(|local| &local.name).collect();
        // Entries choose their names first.
        for id in module.entries.iter().map(|entry| entry.function).chain(module.functions.ids()) {
            if !self.function_names.contains_key(&id) {
                let Function { name, location, .. } = &module.functions[id];
                let gives_way = location.is_none() && variables.contains(name);
                let name = self.file_scope_name(&if gives_way {
                    format!("cuda {name}")
                } else {
                    name.clone()
                });
                self.function_names.insert(id, name);
            }
        }
        self.alias_definitions();
        self.record_definitions();
        let literals: BTreeSet<_> = module
            .functions
            .values()
            .flat_map(|f| self.globals_in(f, |s| s == Storage::Literal))
            .collect();
        for id in literals {
            let name = self.file_scope_name(&module.globals[id].name);
            self.text.push('\n');
            self.global(id, name);
        }
        for (id, function) in module.functions.pairs() {
            self.text.push('\n');
            self.function(id, function);
        }
        let pragmas = self
            .extensions
            .iter()
            .map(|extension| format!("#pragma OPENCL EXTENSION {extension} : enable\n"));
        let contraction =
            if self.options.no_fmad { "#pragma OPENCL FP_CONTRACT OFF\n" } else { "" };
        format!(
            "// Translated from CUDA C++ by ultima.\n{contraction}{}{}",
            pragmas.collect::<String>(),
            self.text
        )
    }

    fn globals_in(
        &self,
        function: &Function,
        is_wanted: impl Fn(Storage) -> bool,
    ) -> BTreeSet<Id<Global>> {
        let mut globals = BTreeSet::new();
        ir::walk_exprs(&function.body, &mut |expr| match expr.kind {
            ExprKind::Global(id) if is_wanted(self.module.globals[id].storage) => {
                _ = globals.insert(id)
            }
            _ => {}
        });
        globals
    }

    fn global(&mut self, id: Id<Global>, name: String) {
        let global = &self.module.globals[id];
        let mut line = self.declaration(
            &global.ty,
            global.storage.space(),
            global.qualifiers.mutable(),
            &name,
        );
        line += &self.alignment(&global.ty, global.alignment);
        if global.storage == Storage::Literal {
            let zero = ir::Expr::zero(global.ty.clone());
            line +=
                &format!(" = {}", self.initializer(global.initializer.as_ref().unwrap_or(&zero)));
        }
        self.line(line + ";");
        self.global_names.insert(id, name);
    }

    fn function(&mut self, id: Id<Function>, function: &'m Function) {
        (self.function, self.foldable) = (Some(function), Foldable::of(function));
        self.local_names.clear();
        self.namer.enter();
        let parameters: Vec<_> =
            function.parameters.iter().map(|id| self.declare(*id, true)).collect();
        let list = match parameters.iter().map(|parameter| parameter.len() + 2).sum() {
            0 => "void".into(),
            1..=72usize => parameters.join(", "),
            _ => format!("\n    {}", parameters.join(",\n    ")),
        };
        let entry = self.module.entry_of(id).map(|entry| &self.module.entries[entry]);
        let target = &self.options.target;
        let mut specifiers = String::new();
        if entry.is_some_and(|entry| entry.is_kernel) {
            specifiers += "__kernel ";
            // The functions that it calls are written by now.
            if self.extensions.contains("cl_intel_subgroups") {
                specifiers += "__attribute__((intel_reqd_sub_group_size(32))) ";
            }
            if let Some([x, y, z]) = target.block_size.filter(|_| !target.split_blocks) {
                specifiers += &format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))\n");
            }
        }
        let declarator = format!("{}({list})", self.function_names[&id]);
        let head = self.private_declaration(&function.result, &declarator);
        self.line(format!("{specifiers}{head} {{"));
        self.indent += 1;
        for global in self.globals_in(function, |storage| storage != Storage::Literal) {
            let name = self.namer.name(&names::identifier(&self.module.globals[global].name));
            self.global(global, name.clone());
            // Intel's compiler otherwise assumes that no pointer made from an integer reaches it.
            if self.aliasing.forges_shared_pointers {
                let escape = self.namer.name(&format!("{name}_escapes"));
                self.line(format!("__local void *volatile {escape} = (__local void *)&{name};"));
            }
        }
        let ends_with_return = function.result == Type::Void
            && matches!(function.body.last(), Some(ir::Stmt::Return(_)));
        self.statements(&function.body[..function.body.len() - usize::from(ends_with_return)]);
        self.indent -= 1;
        self.line("}");
        self.namer.leave();
    }
}
