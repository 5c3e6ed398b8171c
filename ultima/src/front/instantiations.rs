//! Explicit instantiations, such as `template void launch<int>(int *);`. libclang does not list
//! them, so they are found among the tokens, and named again in probes.

use std::collections::HashSet;

use libclang::{Cursor, Kind};

use super::syntax::Syntax;

/// Statements that each name one explicitly instantiated function or method.
pub fn explicit(declarations: &[Cursor]) -> Vec<String> {
    let is_template =
        |d: &&Cursor| matches!(d.kind(), Kind::FunctionTemplate | Kind::ClassTemplate);
    let templates: Vec<_> = declarations
        .iter()
        .filter(is_template)
        .map(|template| (template.name(), *template))
        .collect();
    let (mut statements, mut files) = (Vec::new(), HashSet::new());
    for start in templates.iter().filter_map(|(_, template)| template.position()) {
        let tokens = if files.insert(start.path()) { start.tokens(usize::MAX) } else { continue };
        for (index, window) in tokens.windows(3).enumerate() {
            if window[1] == "template"
                && window[2] != "<"
                && !matches!(&*window[0], "." | "->" | "::" | "extern")
            {
                let declaration = tokens[index + 2..].split(|token| token == ";").next();
                statements.extend(
                    naming(declaration.unwrap_or_default(), &templates).unwrap_or_default(),
                );
            }
        }
    }
    statements
}

fn naming(declaration: &[String], templates: &[(String, Cursor)]) -> Option<Vec<String>> {
    let is_class = matches!(declaration.first()?.as_str(), "class" | "struct");
    let wanted = if is_class { Kind::ClassTemplate } else { Kind::FunctionTemplate };
    let named = |token: &String| {
        templates.iter().find(|(name, template)| name == token && template.kind() == wanted)
    };
    let (at, template) =
        declaration.iter().enumerate().find_map(|(at, token)| Some((at, named(token)?.1)))?;
    if is_class {
        let class = template.qualified(declaration[at..].join(" "));
        let methods = template
            .definition()?
            .children()
            .into_iter()
            .filter(|member| member.kind() == Kind::Method);
        return Some(methods.map(|method| format!("(void)&{class}::{};", method.name())).collect());
    }
    let mut depth = 0;
    let open = declaration.iter().rposition(|token| {
        depth += i32::from(token == ")") - i32::from(token == "(");
        depth == 0
    })?;
    let mut result = &declaration[..at];
    while let [before @ .., _, separator] = result
        && separator == "::"
    {
        result = before;
    }
    let result: Vec<_> = result
        .iter()
        .filter(|token| !matches!(token.as_str(), "__global__" | "__host__"))
        .cloned()
        .collect();
    let name = template.qualified(declaration.get(at..open)?.join(" "));
    Some(vec![format!("{} (*__0){} = &{name};", result.join(" "), declaration[open..].join(" "))])
}
