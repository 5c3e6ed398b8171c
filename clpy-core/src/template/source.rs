//! Prints a template as OpenCL C, with its names defined.

use std::fmt::Display;

use super::{Define, Kernels};
use crate::DType;
use crate::codegen::emit::Source;
use crate::codegen::width::Width;
use crate::ir::{Element, Program, Value, stored_type};
use crate::ops::Loop;

impl Kernels {
    pub(super) fn source(&self) -> String {
        let mut source = Source::new(self.device.capabilities());
        let mut macros = String::new();
        let mut define =
            |name: &str, value: &dyn Display| macros += &format!("#define {name} {value}\n");
        define("GROUP", &self.device.group_size());
        for &each in &self.defines {
            match each {
                Define::Number(name, value) => define(name, &value),
                Define::Flag(name, on) => define(name, &u8::from(on)),
                Define::Text(name, text) => define(name, &text),
                Define::Type(name, dtype) => define(name, &c_type(dtype, Width(1))),
                Define::Function(name, op) => print_loop(&mut source, name, op, 1),
                Define::Vectorized(name, op, lanes) => print_loop(&mut source, name, op, lanes),
                Define::Cast(name, from, to) => {
                    print(&mut source, name, Width(1), &[from], to, |x| x[0].convert(from, to));
                }
            }
        }
        let prelude = include_str!("kernels/prelude.cl");
        [&source.finish(), &macros, prelude, &self.template.sources.concat()].concat()
    }
}

/// The type of an element in memory.
fn c_type(dtype: DType, width: Width) -> String {
    if dtype.is_complex() { Width(2) } else { width }.name(stored_type(dtype))
}

fn print_loop(source: &mut Source, name: &str, op: &Loop, lanes: usize) {
    print(source, name, Width(lanes), &op.inputs, op.outputs[0], |x| op.apply(x)[0]);
}

fn print(
    source: &mut Source,
    name: &str,
    width: Width,
    inputs: &[DType],
    output: DType,
    body: impl Fn(&[Element]) -> Element,
) {
    let mut parts = vec![];
    let program = Program::build(|| {
        let element = |(index, &dtype): (usize, &DType)| {
            let mut members = if dtype.is_complex() { [".x", ".y"] } else { [""; 2] }.into_iter();
            Element::from_stored(dtype, |ty| {
                parts.push(format!("a{index}{}", members.next().unwrap_or_default()));
                Value::input(parts.len() - 1, ty)
            })
        };
        body(&inputs.iter().enumerate().map(element).collect::<Vec<_>>()).to_stored(output)
    });
    let declare = |(index, &dtype): (usize, &DType)| format!("{} a{index}", c_type(dtype, width));
    let parameters: Vec<_> = inputs.iter().enumerate().map(declare).collect();
    let result = c_type(output, width);
    source.push(&format!("{result} {name}({}) {{", parameters.join(", ")));
    let results = source.program(&program, width, |index| parts[index].clone());
    source.push(&format!("return ({result})({});\n}}", results.join(", ")));
}
