//! Finds the functions to translate: kernels, the instances that are asked for, and exports.

use std::collections::{HashMap, HashSet};

use libclang::{Cursor, Kind, Unit};

use super::instantiations;
use super::probes::{Probes, Question};
use super::syntax::{Syntax, user_declarations};
use crate::{Diagnostic, Options};

pub struct Entry<'u> {
    pub function: Cursor<'u>,
    pub name_expressions: Vec<String>,
}

#[derive(Default)]
pub struct Found<'u> {
    pub entries: Vec<Entry<'u>>,
    /// The `__device__` and `__constant__` variables at namespace scope.
    pub variables: Vec<Cursor<'u>>,
    pub diagnostics: Vec<Diagnostic>,
    positions: HashMap<Cursor<'u>, usize>,
    searched: HashSet<Cursor<'u>>,
}

/// The probes that the options call for, which can go into the first parse.
pub fn first_probes(options: &Options) -> Vec<Question> {
    requests(options).map(|(name, is_kernel)| naming(name, is_kernel)).collect()
}

fn requests(options: &Options) -> impl Iterator<Item = (&String, bool)> {
    let kernels = options.instantiate.iter().map(|name| (name, true));
    kernels.chain(options.export.iter().map(|name| (name, false)))
}

fn naming(expression: &str, is_kernel: bool) -> Question {
    let statement = format!("(void)&{};", expression.trim().trim_start_matches('&'));
    if is_kernel { Question::on_host(&statement) } else { Question::on_device(&[], &statement) }
}

pub fn find<'u>(unit: &'u Unit, options: &Options, probes: &mut Probes<'u>) -> Found<'u> {
    let declarations = user_declarations(unit.root());
    let is_template = |d: &&Cursor| d.kind() == Kind::FunctionTemplate && d.has(Kind::CudaGlobal);
    let templates: Vec<_> = declarations.iter().filter(is_template).copied().collect();
    let mut found = Found::default();
    for &declaration in &declarations {
        match declaration.kind() {
            Kind::Function if declaration.has(Kind::CudaGlobal) => _ = found.add(declaration),
            Kind::Variable
                if declaration.has(Kind::CudaDevice) || declaration.has(Kind::CudaConstant) =>
            {
                found.variables.extend((!declaration.ty().is_const()).then_some(declaration));
            }
            _ if !templates.is_empty() => found.search_for_launches(declaration),
            _ => {}
        }
    }
    for (name, is_kernel) in requests(options) {
        found.add_named(name, is_kernel, probes);
    }
    for statement in
        instantiations::explicit(if templates.is_empty() { &[] } else { &declarations })
    {
        if let Ok(answer) = probes.ask(Question::on_host(&statement), "an instantiation") {
            answer
                .statements
                .into_iter()
                .for_each(|statement| found.search_for_launches(statement));
        }
    }

    let used: HashSet<_> =
        found.entries.iter().filter_map(|e| Some(e.function.template()?.canonical())).collect();
    let is_asked_for = !found.diagnostics.is_empty();
    for template in templates
        .iter()
        .filter(|t| !is_asked_for && t.is_definition() && !used.contains(&t.canonical()))
    {
        let name = template.qualified(template.name());
        let warning =
            Diagnostic::warning(format!("no instance of the kernel template `{name}` is used"));
        let hint = format!("name one with --instantiate '{name}<...>'");
        found.diagnostics.push(warning.at(template.location()).hint(hint));
    }
    if found.entries.is_empty() && found.diagnostics.is_empty() {
        found.diagnostics.push(Diagnostic::warning("the source defines no kernel"));
    }
    found
}

impl<'u> Found<'u> {
    fn add(&mut self, function: Cursor<'u>) -> Option<&mut Entry<'u>> {
        let function = function.definition()?;
        let position = *self.positions.entry(function).or_insert_with(|| {
            self.entries.push(Entry { function, name_expressions: Vec::new() });
            self.entries.len() - 1
        });
        Some(&mut self.entries[position])
    }

    fn add_named(&mut self, name: &str, is_kernel: bool, probes: &mut Probes<'u>) {
        let answer = match probes.ask(naming(name, is_kernel), &format!("`{name}`")) {
            Ok(answer) => answer,
            Err(error) => return self.diagnostics.push(*error),
        };
        let named =
            answer.statements.first().and_then(|s| s.find(&|node| node.kind() == Kind::DeclRef));
        let function = named.and_then(Cursor::referenced);
        let function = function.filter(|f| f.is_function() && f.has(Kind::CudaGlobal) == is_kernel);
        match function.and_then(|function| self.add(function)) {
            Some(entry) => entry.name_expressions.push(name.into()),
            None => {
                let wanted = if is_kernel { "__global__" } else { "__device__" };
                self.diagnostics.push(Diagnostic::error(format!(
                    "`{name}` is not a defined {wanted} function"
                )));
            }
        }
    }

    /// Adds the kernels that host code names, also inside the templates that it instantiates.
    fn search_for_launches(&mut self, code: Cursor<'u>) {
        code.walk(&mut |node| {
            let named = matches!(node.kind(), Kind::DeclRef | Kind::Call)
                .then(|| node.referenced())
                .flatten();
            let Some(function) = named.filter(|f| {
                f.is_function() && (f.template().is_some() || f.name() == "operator()")
            }) else {
                return;
            };
            if function.has(Kind::CudaGlobal) {
                self.add(function);
            } else if let Some(definition) = function.definition()
                && !definition.is_built_in()
                && self.searched.insert(definition)
            {
                self.search_for_launches(definition);
            }
        });
    }
}

pub fn cuda_name(function: Cursor) -> String {
    function.qualified(instance_name(function))
}

/// A function's name with its template arguments, which only the printed declaration shows.
pub fn instance_name(function: Cursor) -> String {
    let (name, printed) =
        (function.name(), function.template().map(|_| function.printed()).unwrap_or_default());
    let arguments = [" ", ":"]
        .iter()
        .find_map(|before| printed.lines().next()?.split_once(&format!("{before}{name}<")))
        .and_then(|(_, rest)| rest.split_once(">("));
    arguments.map_or(name.clone(), |(arguments, _)| format!("{name}<{arguments}>"))
}
