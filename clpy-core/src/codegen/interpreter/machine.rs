//! Generates the interpreter kernel from the instruction set.

use super::{Control, MAX_RANK, NAME, OPCODES, Opcode, REGISTERS, SETTINGS, width, word_count};
use crate::codegen::emit::{Source, line};
use crate::codegen::tiling::Tiles;
use crate::codegen::width::{Width, scalar_name};
use crate::codegen::{MAX_BUFFERS, arguments};
use crate::device::{Capabilities, Schedule};
use crate::ir::{Primitive, Type};

pub fn source(edition: usize, has_float64: bool, device: &Capabilities) -> String {
    let width = width(device);
    let (word, lanes) = (width.name(Type::I64), width.0);
    let buffers = |prefix: &str| {
        (0..MAX_BUFFERS).map(|k| format!("{prefix}b{k}")).collect::<Vec<_>>().join(", ")
    };

    let mut source = Source::new(device);
    line!(source, "typedef struct {{ long word[{}]; }} Words;", word_count(device));
    if device.schedule == Schedule::Cpu {
        source.push(Tiles::ATTRIBUTES);
    }
    line!(
        source,
        "kernel void {NAME}(const Words {}, global const ulong* code, {}) {{",
        arguments::parameter(device),
        buffers("global uchar* ")
    );
    if device.schedule == Schedule::Gpu {
        arguments::share(&mut source, word_count(device), ("b", MAX_BUFFERS), device);
    }
    for (index, name) in SETTINGS.iter().enumerate() {
        line!(source, "const long {name} = words.word[{index}];");
    }
    if device.schedule == Schedule::Cpu {
        line!(source, "global uchar* const buffers[] = {{{}}};", buffers(""));
        source.push("#define BUFFER(k) buffers[k]");
    }
    line!(
        source,
        "{word} r[{REGISTERS}], coordinates[{MAX_RANK}];
        const long first = get_global_id(0) * vectors_per_item * {lanes};
        for (long at = first; at < min(lanes, first + vectors_per_item * {lanes}); at += {lanes}) {{
        const {word} lane = min(at + {}, lanes - 1), used = {};
        const {word} split = span == run ? {} : lane / outputs;
        {word} active = used;
        long step = 0;
        for (int next = 0; next >= 0;) {{
        const ulong packed = code[2 * next], n = code[2 * next + 1];
        const int d = packed >> 8 & 255, a = packed >> 16 & 255, b = packed >> 24 & 255, c = packed >> 32 & 255;
        next++;
        switch (packed & 255) {{",
        width.counting(Type::I64),
        wide_mask(width, &format!("at + {} < lanes", width.counting(Type::I64))),
        width.splat(Type::I64, "0"),
    );
    for (number, opcode) in OPCODES.iter().enumerate().filter(|(_, op)| op.edition() <= edition) {
        if opcode.has_float64() && !has_float64 {
            continue;
        }
        line!(source, "case {number}: {{");
        match opcode {
            Opcode::Control(control) => write_control(&mut source, *control, width),
            Opcode::Compute(primitive, ty, types) => {
                write_compute(&mut source, *primitive, *ty, types, width)
            }
        }
        source.push("break;\n}");
    }
    source.push("}\n}\n}\n}");
    source.finish()
}

fn wide_mask(width: Width, comparison: &str) -> String {
    width.convert(Type::I64, &width.mask(comparison))
}

fn write_control(source: &mut Source, control: Control, width: Width) {
    let (word, extents) = (width.name(Type::I64), SETTINGS.len());
    // A place packs the buffer, the number of parts and the part, a byte each.
    let place = |ty: Type, positions: &str| {
        let buffer = format!("(global {}*)BUFFER(n & 255)", scalar_name(ty));
        format!("({buffer})[{positions} * (long)(n >> 8 & 255) + (long)(n >> 16)]")
    };
    match control {
        Control::Stop => source.push("next = -1;"),
        Control::Locate => line!(
            source,
            "const {word} within = split * span + step;
            active = used & {};
            {word} flat = (lane - split * outputs) * run + min(within, run - 1);
            for (int axis = rank - 1; axis > 0; axis--) {{
            const {word} outer = flat / words.word[{extents} + axis];
            coordinates[axis] = flat - outer * words.word[{extents} + axis];
            flat = outer;
            }}
            coordinates[0] = flat;",
            wide_mask(width, "within < run"),
        ),
        Control::Repeat => source.push("if (++step < span) next = n; else active = used;"),
        Control::Constant => line!(source, "r[d] = {};", width.splat(Type::I64, "n")),
        Control::Word => line!(source, "r[d] = {};", width.splat(Type::I64, "words.word[first_scalar + n]")),
        Control::Address => line!(
            source,
            "const int start = {extents} + rank + n * (rank + 1);
            {word} position = {};
            for (int axis = 0; axis < rank; axis++) position += coordinates[axis] * words.word[start + 1 + axis];
            r[d] = position;",
            width.splat(Type::I64, "words.word[start]"),
        ),
        Control::Split => source.push("r[d] = r[a] + split * outputs;"),
        Control::Keep => source.push("r[d] = active ? r[a] : r[d];"),
        Control::SignExtend | Control::ZeroExtend => {
            let raised = format!("{} << n", width.bitcast(Type::U64, "r[a]"));
            let ty = if control == Control::SignExtend { Type::I64 } else { Type::U64 };
            let lowered = format!("{} >> (int)n", width.bitcast(ty, &raised));
            line!(source, "r[d] = {};", width.bitcast(Type::I64, &lowered));
        }
        Control::Load(ty) => {
            let value = width.vector(Type::I64, |lane| format!("(long){}", place(ty, &width.lane("r[a]", lane))));
            line!(source, "r[d] = {value};");
        }
        Control::Store(ty) => {
            let positions = source.spill(width, Type::I64, "r[a] | ~active");
            let values = source.spill(width, Type::I64, "r[b]");
            let (position, lanes) = (format!("{positions}[k]"), width.0);
            line!(source, "for (int k = 0; k < {lanes}; k++) if ({position} >= 0) {} = {values}[k];", place(ty, &position));
        }
    }
}

fn write_compute(
    source: &mut Source,
    primitive: Primitive,
    ty: Type,
    types: &[Type],
    width: Width,
) {
    let read = |(register, &ty): (&str, &Type)| {
        source.define(width, ty, &width.bitcast(ty, &width.convert(ty.signed(), register)))
    };
    let names: Vec<_> = ["r[a]", "r[b]", "r[c]"].into_iter().zip(types).map(read).collect();
    let arguments: Vec<_> = names.iter().map(String::as_str).zip(types.iter().copied()).collect();
    let value = match primitive {
        Primitive::Call(callee) => source.call(callee, width, &arguments).remove(0),
        _ => source.expression(primitive, ty, width, &arguments),
    };
    let value = source.define(width, ty, &value);
    let bits = match ty {
        Type::F32 => Type::U32,
        Type::F64 | Type::U64 => Type::I64,
        _ => ty,
    };
    line!(source, "r[d] = {};", width.convert(Type::I64, &width.bitcast(bits, &value)));
}
