//! The one way in which a `.cl` file becomes kernels for given dtypes, operations and a device.

use std::fmt::Display;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::codegen::emit::Source;
use crate::codegen::width::Width;
use crate::device::{Device, Schedule};
use crate::ir::{Element, Program, Value, stored_type};
use crate::opencl::{Argument, Kernel, WorkSize};
use crate::ops::Loop;
use crate::{Array, DType, Parameter, Result};

/// OpenCL C that uses names which each [`Define`] supplies, and those in `kernels/prelude.cl`.
pub struct Template {
    pub name: &'static str,
    pub sources: &'static [&'static str],
}

/// Declares a [`Template`] from files in `kernels/`. Those it is `using` come first.
macro_rules! template {
    ($name:literal $(using $($part:literal),+)?) => {
        $crate::primitives::template::Template {
            name: $name,
            sources: &[
                $($(include_str!(concat!("kernels/", $part, ".cl")),)+)?
                include_str!(concat!("kernels/", $name, ".cl")),
            ],
        }
    };
}
pub(crate) use template;

/// A name that a template uses. Functions take and return elements as they lie in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Define {
    Number(&'static str, usize),
    Flag(&'static str, bool),
    Text(&'static str, &'static str),
    Type(&'static str, DType),
    Function(&'static str, &'static Loop),
    /// A function of vectors of this many real elements.
    Vectorized(&'static str, &'static Loop, usize),
    Cast(&'static str, DType, DType),
}

/// The value of a kernel's parameter.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// A C-contiguous array, for a parameter that is declared with `VIEW`.
    View(&'a Array),
    /// The start of an array's storage.
    Read(&'a Array),
    Write(&'a Array),
    /// A pointer that the kernel will not use.
    Null,
    /// A `long`.
    Size(usize),
    Value(Argument<'a>),
}

/// How many work-items a launch gets.
#[derive(Clone, Copy)]
pub enum Grid {
    /// For a kernel that loops with `FOR_EACH`: the number of tasks, and of elements in each.
    Tasks(usize, usize),
    Groups(usize),
}

/// A template with its names defined.
#[derive(Clone)]
pub struct Kernels {
    device: &'static Device,
    template: &'static Template,
    defines: SmallVec<[Define; 12]>,
}

type Key = (usize, &'static str, &'static str, SmallVec<[Define; 12]>);

static BUILT: LazyLock<Mutex<FxHashMap<Key, Arc<Kernel>>>> = LazyLock::new(Mutex::default);

/// Less work than this is not worth waking another core for.
const ELEMENTS_PER_CORE: usize = 1 << 14;
const GROUPS_PER_UNIT: usize = 8;

impl Device {
    pub(crate) fn is_cpu(&self) -> bool {
        self.capabilities().schedule == Schedule::Cpu || self.capabilities().max_group_size == 1
    }

    /// The size of every work-group: `GROUP` in a template.
    pub(crate) fn group_size(&self) -> usize {
        if self.is_cpu() { 1 } else { 1 << self.capabilities().max_group_size.min(256).ilog2() }
    }

    /// Enough work-groups to keep the device busy and balanced.
    pub(crate) fn enough_groups(&self) -> usize {
        GROUPS_PER_UNIT * self.capabilities().compute_units
    }

    /// The length of the pieces, one for a work-group, into which to cut each of `rows` rows.
    pub(super) fn piece_length(&self, rows: usize, length: usize) -> usize {
        let pieces = self.enough_groups().div_ceil(rows);
        length.div_ceil(pieces).next_multiple_of(ELEMENTS_PER_CORE)
    }

    /// The same for pieces that each fill a table of 32-bit counts. A CPU takes one for each core.
    pub(super) fn counted_piece_length(&self, rows: usize, length: usize) -> usize {
        let rows = if self.is_cpu() { rows * GROUPS_PER_UNIT } else { rows };
        self.piece_length(rows, length).min(1 << 30)
    }
}

impl Grid {
    pub fn groups(self, device: &Device) -> usize {
        match self {
            Self::Groups(groups) => groups,
            Self::Tasks(tasks, elements) if device.is_cpu() => {
                let worthwhile = tasks.saturating_mul(elements).div_ceil(ELEMENTS_PER_CORE);
                worthwhile.min(tasks).min(device.enough_groups())
            }
            Self::Tasks(tasks, _) => tasks.div_ceil(device.group_size()).min(1 << 20),
        }
    }
}

impl Template {
    pub fn with(&'static self, defines: &[Define]) -> Result<Kernels> {
        Ok(Kernels { device: Device::current()?, template: self, defines: defines.into() })
    }
}

impl Kernels {
    pub fn launch(&self, name: &'static str, grid: Grid, values: &[Pass]) -> Result<()> {
        let device = self.device;
        let groups = grid.groups(device);
        if groups == 0 {
            return Ok(());
        }
        let word = |value: &Pass| match *value {
            Pass::View(array) => [array.offset() as u64],
            Pass::Size(size) => [size as u64],
            _ => [0],
        };
        let words: SmallVec<[_; 12]> = values.iter().map(word).collect();
        let parameters = values.iter().zip(&words).flat_map(|(value, word)| -> SmallVec<[_; 2]> {
            let word = Parameter::Value(Argument::Words(word));
            match *value {
                Pass::View(array) => smallvec![Parameter::Read(array), word],
                Pass::Read(array) => smallvec![Parameter::Read(array)],
                Pass::Write(array) => smallvec![Parameter::Write(array)],
                Pass::Null => smallvec![Parameter::Value(Argument::Null)],
                Pass::Size(_) => smallvec![word],
                Pass::Value(value) => smallvec![Parameter::Value(value)],
            }
        });
        let parameters: SmallVec<[_; 16]> = parameters.collect();
        let size = WorkSize::linear(groups, device.group_size());
        let kernel = self.kernel(name)?;
        device.launch(&kernel, size, &parameters).map_err(|error| match error {
            // Most drivers fit a kernel to the group size that it names. Mobile ones may not.
            crate::Error::Driver(status)
                if status.refuses_group_size()
                    && kernel.limits.max_group_size < device.group_size() =>
            {
                let most = kernel.limits.max_group_size;
                crate::Error::Kernel(format!(
                    "{error}: this driver runs {name} in groups of {most} at most; \
                     set CLPY_MASK=max_group_size={most}"
                ))
            }
            other => other,
        })
    }

    fn kernel(&self, name: &'static str) -> Result<Arc<Kernel>> {
        let key = (self.device.number(), self.template.name, name, self.defines.clone());
        if let Some(kernel) = BUILT.lock().get(&key) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(self.device.build(&self.source()?, "")?.kernel(name)?);
        Ok(BUILT.lock().entry(key).or_insert(kernel).clone())
    }

    fn source(&self) -> Result<String> {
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
        Ok([&source.finish(), &macros, prelude, &self.template.sources.concat()].concat())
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
