//! Prints programs as OpenCL C, at any vector width.

use std::collections::{BTreeMap, BTreeSet};

use super::width::{Width, scalar_name};
use crate::device::{Capabilities, Schedule};
use crate::ir::{Callee, Primitive, Program, Type};

/// Adds a formatted line to a [`Source`].
macro_rules! line {
    ($source:expr, $($text:tt)+) => {{
        let text = format!($($text)+);
        $source.push(&text)
    }};
}
pub(super) use line;

/// A program's text, with the helper functions that it turns out to need.
pub struct Source {
    helpers: BTreeSet<String>,
    /// Whether only the first `count` lanes hold real elements in the code being written.
    pub has_spare_lanes: bool,
    text: String,
    depth: usize,
    names: usize,
    fp64: bool,
    independent_lanes: bool,
    /// A GPU has vectors only to move memory. Its compilers make poor code of vectors of masks.
    computes_by_lane: bool,
}

impl Source {
    pub fn new(device: &Capabilities) -> Self {
        let (fp64, independent_lanes) = (device.fp64, device.independent_lanes);
        Self {
            helpers: BTreeSet::new(),
            has_spare_lanes: false,
            text: String::new(),
            depth: 0,
            names: 0,
            fp64,
            independent_lanes,
            computes_by_lane: device.schedule == Schedule::Gpu,
        }
    }

    /// Adds lines, indented by the braces that are open.
    pub fn push(&mut self, lines: &str) {
        for line in lines.lines().map(str::trim) {
            self.depth -= usize::from(line.starts_with('}'));
            self.text.extend(std::iter::repeat_n("    ", self.depth).chain([line, "\n"]));
            self.depth += usize::from(line.ends_with('{'));
        }
    }

    pub fn finish(self) -> String {
        let fp64 = if self.fp64 { "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" } else { "" };
        let helpers: String = self.helpers.into_iter().collect();
        // Contraction would make a fused expression round differently from separate operations.
        format!("{fp64}#pragma OPENCL FP_CONTRACT OFF\n{helpers}{}", self.text)
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// Declares a constant and returns its name.
    pub fn define(&mut self, width: Width, ty: Type, value: &str) -> String {
        let name = self.fresh();
        line!(self, "const {} {name} = {value};", width.name(ty));
        name
    }

    /// Copies a vector to an array, so that a loop can index its lanes.
    pub fn spill(&mut self, width: Width, ty: Type, value: &str) -> String {
        let name = self.fresh();
        line!(self, "{} {name}[{}];\n{}", scalar_name(ty), width.0, width.store(value, &name));
        name
    }

    /// Writes `program`, and returns the names of its results. Table `k` is the buffer `b{k}`.
    pub fn program(
        &mut self,
        program: &Program,
        width: Width,
        input: impl Fn(usize) -> String,
    ) -> Vec<String> {
        match self.computes_by_lane && !width.is_scalar() {
            true => self.each_lane(program, width, &input),
            false => self.instructions(program, width, &input),
        }
    }

    fn each_lane(
        &mut self,
        program: &Program,
        width: Width,
        input: &dyn Fn(usize) -> String,
    ) -> Vec<String> {
        let mut vectors = BTreeMap::new();
        for instruction in &program.instructions {
            if let Primitive::Input(index) = instruction.primitive {
                let index = usize::from(index);
                vectors.insert(index, self.define(width, instruction.ty, &input(index)));
            }
        }
        let repeats_first = self.has_spare_lanes && program.calls_functions();
        let one = |lane: usize| {
            self.instructions(program, Width(1), &|index| {
                let [own, first] = [lane, 0].map(|lane| width.lane(&vectors[&index], lane));
                if repeats_first { format!("{lane} < count ? {own} : {first}") } else { own }
            })
        };
        let lanes: Vec<_> = (0..width.0).map(one).collect();
        let join = |(k, &id): (usize, &_)| {
            let ty = program.type_of(id);
            self.define(width, ty, &width.vector(ty, |lane| lanes[lane][k].clone()))
        };
        program.results.iter().enumerate().map(join).collect()
    }

    fn instructions(
        &mut self,
        program: &Program,
        width: Width,
        input: &dyn Fn(usize) -> String,
    ) -> Vec<String> {
        let mut values: Vec<Vec<String>> = vec![];
        for instruction in &program.instructions {
            let (ty, ids) = (instruction.ty, &instruction.arguments);
            let arguments: Vec<_> = ids
                .iter()
                .map(|&id| (values[id as usize][0].as_str(), program.type_of(id)))
                .collect();
            let value = match instruction.primitive {
                Primitive::Input(index) => input(index.into()),
                Primitive::Result(index) => values[ids[0] as usize][usize::from(index)].clone(),
                Primitive::Call(callee) => {
                    let results = self.call(callee, width, &arguments);
                    values.push(results);
                    continue;
                }
                primitive => self.expression(primitive, ty, width, &arguments),
            };
            values.push(vec![self.define(width, ty, &value)]);
        }
        program.results.iter().map(|&id| values[id as usize][0].clone()).collect()
    }

    /// Calls a scalar function for each lane, and returns the names of its results.
    pub fn call(
        &mut self,
        Callee(function): Callee,
        width: Width,
        arguments: &[(&str, Type)],
    ) -> Vec<String> {
        let narrow = function.without_fp64.as_ref().filter(|_| !self.fp64);
        self.helpers.insert(narrow.unwrap_or(&function.source).clone());
        // A function may loop or divide, so spare lanes repeat the first and not what lay in memory.
        let used = (self.has_spare_lanes && !width.is_scalar()).then(|| width.used_lanes());
        let input = |&(name, ty): &(&str, Type)| match &used {
            Some(used) => self.spill(
                width,
                ty,
                &width.select(ty, used, name, &width.splat(ty, &width.lane(name, 0))),
            ),
            None => self.spill(width, ty, name),
        };
        let inputs: Vec<_> = arguments.iter().map(input).collect();
        let outputs: Vec<_> = function.results.iter().map(|&ty| (self.fresh(), ty)).collect();
        for (name, ty) in &outputs {
            line!(self, "{} {name}[{}];", scalar_name(*ty), width.0);
        }
        let passed = inputs.iter().map(|name| format!("{name}[lane]"));
        let passed: Vec<_> =
            passed.chain(outputs.iter().map(|(name, _)| format!("{name} + lane"))).collect();
        line!(
            self,
            "for (int lane = 0; lane < {}; lane++) {}({});",
            width.0,
            function.name,
            passed.join(", ")
        );
        outputs.iter().map(|(name, ty)| self.define(width, *ty, &width.load(name))).collect()
    }

    /// The text of one primitive whose result is of `ty`.
    pub fn expression(
        &mut self,
        primitive: Primitive,
        ty: Type,
        width: Width,
        arguments: &[(&str, Type)],
    ) -> String {
        let [a, b, c] = std::array::from_fn(|k| arguments.get(k).map_or("", |argument| argument.0));
        let infix = |operator: &str| format!("{a} {operator} {b}");
        // Signed overflow is undefined, also after a narrow scalar is promoted to int.
        let wrapping = |a: &str, operator: &str, b: &str| match (ty.is_float(), width.is_scalar()) {
            (true, _) => format!("{a} {operator} {b}"),
            (false, true) => {
                let wide = if ty.size() == 8 { "ulong" } else { "uint" };
                format!("({})(({wide}){a} {operator} ({wide}){b})", scalar_name(ty))
            }
            (false, false) => {
                let [a, b] = [a, b].map(|value| width.bitcast(ty.unsigned(), value));
                width.bitcast(ty, &format!("{a} {operator} {b}"))
            }
        };
        match primitive {
            Primitive::Constant(bits) => width.splat_word(ty, &format!("{bits:#x}UL")),
            Primitive::Gather(table) if width.is_scalar() => format!("b{table}[{a}]"),
            // Index maps such as `roll` mostly read neighbours, which one load fetches.
            Primitive::Gather(table) => {
                let together = format!("all({a} == {a}.s0 + {})", width.counting(Type::I64));
                let apart = width.vector(ty, |l| format!("b{table}[{}]", width.lane(a, l)));
                format!("{together} ? {} : {apart}", width.load(&format!("b{table} + {a}.s0")))
            }
            Primitive::Add => wrapping(a, "+", b),
            Primitive::Subtract => wrapping(a, "-", b),
            Primitive::Multiply => wrapping(a, "*", b),
            Primitive::ShiftLeft => wrapping(a, "<<", b),
            Primitive::Negate if ty.is_float() => format!("-{a}"),
            Primitive::Negate => wrapping(&width.splat(ty, "0"), "-", a),
            Primitive::Divide if !ty.is_float() => self.integer_division(true, ty, width, a, b),
            Primitive::Divide => infix("/"),
            // An index that is wrapped is nearly always in range already.
            Primitive::Remainder => {
                let in_range = format!("({a} >= {}) & ({a} < {b})", width.splat(ty, "0"));
                let all = if width.is_scalar() { "" } else { "all" };
                format!(
                    "{all}({in_range}) ? {a} : ({})",
                    self.integer_division(false, ty, width, a, b)
                )
            }
            Primitive::And => infix("&"),
            Primitive::Or => infix("|"),
            Primitive::Xor => infix("^"),
            Primitive::Not => format!("~{a}"),
            Primitive::ShiftRight => infix(">>"),
            Primitive::Equal => width.mask(&infix("==")),
            Primitive::Less => width.mask(&infix("<")),
            Primitive::LessEqual => width.mask(&infix("<=")),
            Primitive::Select => width.select(ty, a, b, c),
            Primitive::Convert if arguments[0].1.is_float() && !ty.is_float() => {
                format!("convert_{}_sat({a})", width.name(ty))
            }
            Primitive::Convert => width.convert(ty, a),
            Primitive::Bitcast => width.bitcast(ty, a),
            // These need no fp16 support: `half` appears only as the target of a pointer.
            Primitive::FromHalf => {
                let body = format!("return vload_half{}(0, (const half*)&x);", width.suffix());
                self.helper("from_half", width, Type::U16, ty, &body, a)
            }
            Primitive::ToHalf => {
                let (bits, lanes) = (width.name(ty), width.suffix());
                let body = format!("{bits} h; vstore_half{lanes}_rte(x, 0, (half*)&h); return h;");
                self.helper("to_half", width, Type::F32, ty, &body, a)
            }
            Primitive::Builtin(name @ ("sin" | "cos" | "tan"))
                if !self.independent_lanes && !width.is_scalar() =>
            {
                let (mask, zero) = (width.name(ty.signed()), width.splat(ty, "0"));
                let body = format!(
                    "{mask} large = !(fabs(x) < 100); \
                     return any(large) ? (large ? {name}(x) : {name}(large ? {zero} : x)) : {name}(x);"
                );
                self.helper(name, width, ty, ty, &body, a)
            }
            Primitive::Builtin(name @ ("pow" | "fmod"))
                if !self.independent_lanes && ty == Type::F64 =>
            {
                width.vector(ty, |l| format!("{name}({}, {})", width.lane(a, l), width.lane(b, l)))
            }
            Primitive::Builtin(name) => {
                format!("{name}({})", [a, b, c][..arguments.len()].join(", "))
            }
            Primitive::Input(_) | Primitive::Call(_) | Primitive::Result(_) => {
                unreachable!("`program` writes these itself")
            }
        }
    }

    /// Processors divide integers one lane at a time, and floats all at once. A correctly rounded
    /// float64 quotient of numbers below 2^51 truncates to the exact one.
    fn integer_division(
        &mut self,
        quotient: bool,
        ty: Type,
        width: Width,
        a: &str,
        b: &str,
    ) -> String {
        let plain = format!("{a} {} {b}", if quotient { "/" } else { "%" });
        if !self.fp64 || width.is_scalar() {
            return plain;
        }
        let by_float =
            |whole: String| if quotient { whole } else { format!("{a} - {whole} * {b}") };
        if ty.size() < 8 {
            let [x, y] = [a, b].map(|value| width.convert(Type::F64, value));
            let holder = if ty == Type::U32 { Type::I64 } else { Type::I32 };
            return by_float(width.convert(ty, &width.convert(holder, &format!("{x} / {y}"))));
        }
        // Drivers convert 64-bit integers slowly. Added to 1.5 * 2^52, one is a float's low bits.
        let (shift, bits) = ("0x1.8p52", "0x4338000000000000UL");
        let [a, b] = [a, b].map(|value| width.bitcast(Type::U64, value));
        let [x, y] = [&a, &b].map(|value| width.bitcast(Type::F64, &format!("{value} + {bits}")));
        let float = format!("trunc(({x} - {shift}) / ({y} - {shift})) + {shift}");
        let whole = width.bitcast(ty, &format!("{} - {bits}", width.bitcast(Type::U64, &float)));
        let least = if ty == Type::I64 { 1_u64 << 50 } else { 0 };
        let are_small = format!("all(({a} + {least}UL | {b} + {least}UL) < {}UL)", 1_u64 << 51);
        format!("{are_small} ? {} : {plain}", by_float(whole))
    }

    /// Calls a function of one parameter, `x`.
    fn helper(
        &mut self,
        name: &str,
        width: Width,
        from: Type,
        to: Type,
        body: &str,
        argument: &str,
    ) -> String {
        let (from, to) = (width.name(from), width.name(to));
        let name = format!("clpy_{name}_{from}");
        self.helpers.insert(format!("{to} {name}({from} x) {{ {body} }}\n"));
        format!("{name}({argument})")
    }
}
