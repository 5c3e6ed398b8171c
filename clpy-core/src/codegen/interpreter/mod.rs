//! The prebuilt route: one kernel that runs any expression from bytecode, so that small or
//! one-off work costs no compile.
//!
//! Each lane takes one element, or one stretch of a reduction. Registers are 64 bits wide and
//! hold values as `Scalar`'s words do.

mod assembler;
mod machine;

use std::sync::{Arc, LazyLock};

use super::expression::Lowered;
use super::launch::{Launch, Slot, Stall};
use super::nest::Nest;
use super::tiling::Geometry;
use super::width::Width;
use super::{Job, MAX_BUFFERS, arguments, kernel};
use crate::device::{Capabilities, Device, Schedule};
use crate::ir::{Callee, Primitive, Type, Value};
use crate::opencl::{Buffer, WorkSize};
use crate::ops::INTEGER_FUNCTIONS;

const NAME: &str = "interpreter";
const REGISTERS: usize = 48;
const MAX_RANK: usize = 8;
const SETTINGS: &[&str] =
    &["rank", "outputs", "run", "span", "lanes", "vectors_per_item", "first_scalar"];

/// The instructions that are not primitives. `d`, `a` and `b` are registers, and `n` is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Control {
    Stop,
    /// Finds each lane's coordinates, and whether it is active.
    Locate,
    /// Jumps to `n` for the stretch's next element. After the last, every lane is active again.
    Repeat,
    /// `d = n`.
    Constant,
    /// `d` is scalar `n`.
    Word,
    /// `d` is the position in access `n`.
    Address,
    /// `d` is position `a` within the lane's own partial results.
    Split,
    /// `d = a` in the active lanes.
    Keep,
    /// `d` is `a` with its top `n` bits replaced by the sign.
    SignExtend,
    /// `d` is `a` with its top `n` bits cleared.
    ZeroExtend,
    /// `d` is read from position `a` of the place that `n` packs.
    Load(Type),
    /// `b` is written there by each active lane, unless `a` is negative.
    Store(Type),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Opcode {
    Control(Control),
    /// A primitive, with the types of its result and its arguments.
    Compute(Primitive, Type, Vec<Type>),
}

/// The interpreter comes in this many editions, each with all that the one before has. Most of
/// its build time goes to the maths library, of which most programs need little.
/// Where float64 is in software, it is only in a second row of them.
pub type Editions = [[Slot; 3]; 2];

#[derive(Clone)]
pub struct Bytecode {
    buffer: Arc<Buffer>,
    edition: usize,
    has_float64: bool,
}

/// An expression's, without and with partial results; the inner `None` if it cannot be interpreted.
pub type Bytecodes = [Option<Option<Bytecode>>; 2];

impl Opcode {
    fn has_float64(&self) -> bool {
        matches!(self, Self::Compute(_, ty, types) if *ty == Type::F64 || types.contains(&Type::F64))
    }

    /// The first edition that has it.
    fn edition(&self) -> usize {
        let Self::Compute(Primitive::Builtin(name), ..) = self else { return 0 };
        match *name {
            "fabs" | "copysign" | "floor" | "ceil" | "trunc" | "rint" | "sqrt" | "fma"
            | "popcount" => 0,
            "exp" | "log" | "sin" | "cos" | "tanh" | "pow" | "hypot" | "fmod" => 1,
            _ => 2,
        }
    }
}

/// The instruction set. Narrow integers are computed at 64 bits and then cut back, which keeps
/// the kernel small and quick to build.
static OPCODES: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
    use Control::*;
    use Primitive::*;
    use Type::*;

    let mut controls = vec![
        Stop,
        Locate,
        Repeat,
        Control::Constant,
        Word,
        Address,
        Split,
        Keep,
        SignExtend,
        ZeroExtend,
    ];
    controls.extend([U8, U16, U32, U64].into_iter().flat_map(|ty| [Load(ty), Store(ty)]));
    let mut all: Vec<_> = controls.into_iter().map(Opcode::Control).collect();
    let mut add = |primitives: &[Primitive], result, arguments: &[Type]| {
        all.extend(
            primitives.iter().map(|&each| Opcode::Compute(each, result, arguments.to_vec())),
        );
    };
    add(&[Add, Subtract, Multiply, And, Or, Xor, ShiftLeft], I64, &[I64, I64]);
    add(&[Negate, Not, Builtin("popcount")], I64, &[I64]);
    add(&[Equal], Bool, &[I64, I64]);
    add(&[Select], I64, &[Bool, I64, I64]);
    add(&[FromHalf], F32, &[U16]);
    add(&[ToHalf], U16, &[F32]);
    add(&INTEGER_FUNCTIONS.each_ref().map(|function| Call(Callee(function))), U64, &[U64, U64]);
    for integer in [I64, U64] {
        add(&[Divide, Remainder, ShiftRight], integer, &[integer, integer]);
        add(&[Less, LessEqual], Bool, &[integer, integer]);
    }
    for (float, other) in [(F32, F64), (F64, F32)] {
        add(&[Add, Subtract, Multiply, Divide], float, &[float, float]);
        add(&[Equal, Less, LessEqual], Bool, &[float, float]);
        add(&[Negate], float, &[float]);
        add(&[Builtin("ldexp")], float, &[float, I32]);
        [I64, U64, other].into_iter().for_each(|from| add(&[Convert], float, &[from]));
        [I32, I64, U64].into_iter().for_each(|to| add(&[Convert], to, &[float]));
        for &(name, count) in Value::FLOAT_BUILTINS {
            add(&[Builtin(name)], float, &[float; 3][..count]);
        }
    }
    all
});

fn width(device: &Capabilities) -> Width {
    Width(if device.schedule == Schedule::Cpu { 8 } else { 1 })
}

/// `None` if the interpreter cannot run the job.
pub fn launch(
    job: &Job,
    nest: &Nest,
    lowered: &Arc<Lowered>,
    bytecodes: &mut Bytecodes,
    editions: &Editions,
    device: &Device,
) -> Result<Option<Launch>, Stall> {
    let (limits, partial) = (device.capabilities(), splits(nest) > 1);
    if !fits(job, nest, limits) {
        return Ok(None);
    }
    let bytecode = &mut bytecodes[usize::from(partial)];
    if bytecode.is_none() {
        let upload = |(bytes, edition, has_float64): (Vec<u8>, usize, bool)| {
            Buffer::with_contents(device.context(), &bytes).map(|buffer| Bytecode {
                buffer: Arc::new(buffer),
                edition,
                has_float64,
            })
        };
        *bytecode = Some(assembler::assemble(lowered, partial).map(upload).transpose()?);
    }
    let Some(Some(Bytecode { buffer, edition, has_float64 })) = bytecode.clone() else {
        return Ok(None);
    };
    let is_in_software = has_float64 && !limits.fp64;
    let editions = &editions[usize::from(is_in_software)];
    let Some(slot) = editions[edition..].iter().find(|slot| slot.get().is_some()) else {
        if editions[edition].is_refused() {
            return Ok(None);
        }
        let (source, name) =
            (machine::source(edition, limits.fp64 || is_in_software, limits), NAME.to_owned());
        return Err(Stall::Unbuilt {
            source,
            name,
            slot: editions[edition].clone(),
            is_optional: true,
        });
    };
    let group_size = kernel::group_size(limits, slot.get()).min(64);
    let Geometry { settings, size, splits } = geometry(nest, lowered, limits, group_size);
    let mut words = nest.words(settings, job);
    let used = words.len();
    arguments::mark_used(&mut words, used, limits);
    words.resize(word_count(limits), 0);
    let (slot, lowered, outputs) = (slot.clone(), lowered.clone(), nest.outputs());
    Ok(Some(Launch { slot, lowered, bytecode: Some(buffer), words, size, splits, outputs }))
}

/// The number of words in the kernel's fixed parameter block.
fn word_count(device: &Capabilities) -> usize {
    (device.max_argument_bytes / 8).saturating_sub(MAX_BUFFERS + 2).clamp(1, 256)
}

/// Whether the job's numbers fit the kernel's fixed parameters.
fn fits(job: &Job, nest: &Nest, device: &Capabilities) -> bool {
    let rank = nest.axes.len();
    let words = SETTINGS.len() + rank + job.accesses.len() * (rank + 1) + job.scalars.len();
    rank <= MAX_RANK && words <= word_count(device)
}

/// The stretches of each output's run. Short ones keep the lanes busy, and float32 sums accurate.
fn splits(nest: &Nest) -> usize {
    nest.run().div_ceil(64)
}

fn geometry(nest: &Nest, lowered: &Lowered, device: &Capabilities, group_size: usize) -> Geometry {
    let (rank, outputs, run) = (nest.axes.len(), nest.outputs(), nest.run());
    let splits = splits(nest);
    let span = run.div_ceil(splits);
    let vectors = (outputs * splits).div_ceil(width(device).0);
    let (per_item, size) = match device.schedule {
        Schedule::Cpu => {
            let per_item = (8192 / (span * (lowered.cost as usize + 8))).max(1);
            (per_item, WorkSize::linear(vectors.div_ceil(per_item), 1))
        }
        Schedule::Gpu => (1, WorkSize::linear(vectors.div_ceil(group_size), group_size)),
    };
    let first_scalar = SETTINGS.len() + rank + lowered.access_sizes.len() * (rank + 1);
    let settings = [rank, outputs, run, span, outputs * splits, per_item, first_scalar];
    Geometry { settings: settings.into(), size, splits }
}
