//! Turns a lowered expression into the interpreter's bytecode.

use smallvec::SmallVec;

use super::{Control, OPCODES, Opcode, REGISTERS};
use crate::codegen::MAX_BUFFERS;
use crate::codegen::expression::{Column, Lowered, Sink, Source};
use crate::ir::{Primitive, Program, Type};

/// A value: the position of the line that defines it.
type Virtual = usize;

struct Line {
    opcode: u8,
    /// Set when the line changes an earlier value instead of defining one.
    target: Option<Virtual>,
    arguments: SmallVec<[Virtual; 3]>,
    number: u64,
}

struct Assembler<'a> {
    lowered: &'a Lowered,
    lines: Vec<Line>,
}

/// The bytecode, the first edition that can run it, and whether it computes in float64. `None` if
/// the expression needs more registers or buffers than there are, or a function that the
/// interpreter lacks.
pub fn assemble(lowered: &Lowered, partial: bool) -> Option<(Vec<u8>, usize, bool)> {
    let mut assembler = Assembler { lowered, lines: vec![] };
    assembler.kernel(partial)?;
    let mut opcodes = assembler.lines.iter().map(|line| &OPCODES[usize::from(line.opcode)]);
    let edition = opcodes.clone().map(Opcode::edition).max()?;
    let has_float64 = opcodes.any(Opcode::has_float64);
    Some((
        assembler.encode()?.iter().flat_map(|word| word.to_ne_bytes()).collect(),
        edition,
        has_float64,
    ))
}

impl Assembler<'_> {
    fn kernel(&mut self, partial: bool) -> Option<()> {
        let lowered = self.lowered;
        let state = match &lowered.folding {
            // Equal constants are shared, and each part of the state needs its own register.
            Some(folding) => (self.program(&folding.identity, &mut |_, _, _| None)?.into_iter())
                .map(|value| self.control(Control::ZeroExtend, &[value], 0))
                .collect::<Option<_>>()?,
            None => vec![],
        };
        let start = self.control(Control::Locate, &[], 0)?;
        let mut results = self.program(&lowered.body, &mut Self::source)?.into_iter();
        for &Sink { buffer, access } in &lowered.sinks {
            let column = lowered.columns[buffer];
            let values: Vec<_> = results.by_ref().take(column.parts).collect();
            let position = match access {
                Some(access) => self.control(Control::Address, &[], access as u64)?,
                None => results.next()?,
            };
            self.store(buffer, column, position, &values)?;
        }

        if let Some(folding) = &lowered.folding {
            let both: Vec<_> = state.iter().copied().chain(results).collect();
            for (merged, &part) in
                self.program(&folding.merge, &mut |_, k, _| Some(both[k]))?.into_iter().zip(&state)
            {
                let keep = self.control(Control::Keep, &[merged], 0)?;
                self.lines[keep].target = Some(part);
            }
            // Naming the state here keeps its registers for the whole loop.
            let repeat = self.control(Control::Repeat, &[], start as u64)?;
            self.lines[repeat].arguments.extend(state.iter().copied());

            let ending = folding.ending(partial);
            let mut results =
                self.program(&ending.program, &mut |_, k, _| Some(state[k]))?.into_iter();
            let output =
                self.control(Control::Address, &[], lowered.access_sizes.len() as u64 - 1)?;
            let position = self.control(Control::Split, &[output], 0)?;
            for (buffer, &column) in (lowered.columns.len()..).zip(&ending.columns) {
                self.store(
                    buffer,
                    column,
                    position,
                    &results.by_ref().take(column.parts).collect::<Vec<_>>(),
                )?;
            }
        }
        self.control(Control::Stop, &[], 0).map(drop)
    }

    fn push(&mut self, opcode: &Opcode, arguments: &[Virtual], number: u64) -> Option<Virtual> {
        let opcode = OPCODES.iter().position(|known| known == opcode)? as u8;
        self.lines.push(Line { opcode, target: None, arguments: arguments.into(), number });
        Some(self.lines.len() - 1)
    }

    fn control(&mut self, control: Control, arguments: &[Virtual], number: u64) -> Option<Virtual> {
        self.push(&Opcode::Control(control), arguments, number)
    }

    /// Cuts a 64-bit result back to `ty`.
    fn wrap(&mut self, value: Virtual, ty: Type) -> Option<Virtual> {
        let extend = match ty {
            Type::Bool | Type::I64 | Type::U64 | Type::F64 => return Some(value),
            Type::I8 | Type::I16 | Type::I32 => Control::SignExtend,
            _ => Control::ZeroExtend,
        };
        self.control(extend, &[value], 64 - 8 * ty.size() as u64)
    }

    fn load(&mut self, ty: Type, place: u64, position: Virtual) -> Option<Virtual> {
        let value = self.control(Control::Load(ty.unsigned()), &[position], place)?;
        if ty == ty.signed() { self.wrap(value, ty) } else { Some(value) }
    }

    fn store(
        &mut self,
        buffer: usize,
        column: Column,
        position: Virtual,
        values: &[Virtual],
    ) -> Option<()> {
        for (part, &value) in values.iter().enumerate() {
            self.control(
                Control::Store(column.ty.unsigned()),
                &[position, value],
                place(buffer, column.parts, part)?,
            )?;
        }
        Some(())
    }

    fn source(&mut self, input: usize, ty: Type) -> Option<Virtual> {
        match self.lowered.sources[input] {
            Source::Word { index, .. } => self.control(Control::Word, &[], index as u64),
            Source::Position { access } => self.control(Control::Address, &[], access as u64),
            Source::Load { buffer, access, part } => {
                let position = self.control(Control::Address, &[], access as u64)?;
                self.load(ty, place(buffer, self.lowered.columns[buffer].parts, part)?, position)
            }
        }
    }

    fn program(
        &mut self,
        program: &Program,
        input: &mut dyn FnMut(&mut Self, usize, Type) -> Option<Virtual>,
    ) -> Option<Vec<Virtual>> {
        let mut values: Vec<Virtual> = vec![];
        for instruction in &program.instructions {
            let (ty, ids) = (instruction.ty, &instruction.arguments);
            let arguments: Vec<_> = ids.iter().map(|&id| values[id as usize]).collect();
            let types: Vec<_> = ids.iter().map(|&id| program.type_of(id)).collect();
            values.push(match instruction.primitive {
                Primitive::Input(index) => input(self, index.into(), ty)?,
                Primitive::Constant(bits) => self.control(Control::Constant, &[], bits)?,
                Primitive::Gather(table) => {
                    self.load(ty, place(table.into(), 1, 0)?, arguments[0])?
                }
                Primitive::Bitcast => self.wrap(arguments[0], ty)?,
                Primitive::Convert if !ty.is_float() && !types[0].is_float() => {
                    self.wrap(arguments[0], ty)?
                }
                primitive => self.compute(primitive, ty, types, &arguments)?,
            });
        }
        Some(program.results.iter().map(|&id| values[id as usize]).collect())
    }

    /// Finds the opcode that does this primitive's work at 64 bits.
    fn compute(
        &mut self,
        primitive: Primitive,
        ty: Type,
        mut types: Vec<Type>,
        arguments: &[Virtual],
    ) -> Option<Virtual> {
        use Primitive::*;
        let by_sign =
            matches!(primitive, Divide | Remainder | ShiftRight | Less | LessEqual | Convert);
        let wide = |ty: Type| match ty {
            Type::F32 | Type::F64 => ty,
            _ if by_sign && ty.is_unsigned() => Type::U64,
            _ => Type::I64,
        };
        let result = match primitive {
            FromHalf | ToHalf | Call(_) | Builtin("ldexp") => ty,
            Select => {
                types = vec![Type::Bool, Type::I64, Type::I64];
                Type::I64
            }
            _ => {
                types.iter_mut().for_each(|ty| *ty = wide(*ty));
                if matches!(primitive, Equal | Less | LessEqual | Convert) { ty } else { wide(ty) }
            }
        };
        let value = self.push(&Opcode::Compute(primitive, result, types), arguments, 0)?;
        let stays_in_range =
            result == ty || matches!(primitive, Select | And | Or | Xor | ShiftRight);
        if stays_in_range { Some(value) } else { self.wrap(value, ty) }
    }

    /// Two words for each line. Gives each value a register, which is free again after the value's last use.
    fn encode(&self) -> Option<Vec<u64>> {
        let mut last_use: Vec<_> = (0..self.lines.len()).collect();
        for (index, line) in self.lines.iter().enumerate() {
            line.arguments.iter().for_each(|&value| last_use[value] = index);
        }
        let mut busy_until = [None; REGISTERS];
        let mut registers: Vec<u64> = vec![];
        let mut code = vec![];
        for (index, line) in self.lines.iter().enumerate() {
            let free = busy_until.iter().position(|&until| until <= Some(index))?;
            busy_until[free] = Some(last_use[index]);
            registers.push(free as u64);
            let operands = line.arguments.iter().take(3).map(|&value| registers[value]);
            let fields = [line.opcode.into(), registers[line.target.unwrap_or(index)]]
                .into_iter()
                .chain(operands);
            code.extend([fields.enumerate().map(|(k, field)| field << (8 * k)).sum(), line.number]);
        }
        Some(code)
    }
}

fn place(buffer: usize, parts: usize, part: usize) -> Option<u64> {
    (buffer < MAX_BUFFERS).then_some((buffer | parts << 8 | part << 16) as u64)
}
