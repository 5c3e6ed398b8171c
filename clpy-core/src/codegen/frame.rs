//! The parts that the code of every job shares: its words, its addressing, and the
//! work on one vector of elements.
//!
//! Buffer `k` is `b{k}`, axis `k` has `n{k}` elements, and the inner axis has `columns`.

use std::ops::Range;

use super::emit::{Source, line};
use super::expression::{Column, Lowered, Sink, Source as Input};
use super::kernel;
use super::nest::{Form, Motion};
use super::width::Width;
use crate::device::Schedule;
use crate::ir::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The job has the kernel to itself.
    Alone,
    /// It is a stage of a sequence, which defines `first_word`, `skipped` and `group{axis}`.
    Stage { slab_axis: Option<usize> },
}

/// One job's code while it is being written.
pub struct Frame<'a> {
    pub source: &'a mut Source,
    pub lowered: &'a Lowered,
    pub form: &'a Form,
    pub role: Role,
    /// The buffers of the steps, the stores and then the folds.
    pub columns: Vec<Column>,
    /// The names of the words before the scalars.
    names: Vec<String>,
}

impl<'a> Frame<'a> {
    pub fn new(source: &'a mut Source, lowered: &'a Lowered, form: &'a Form, role: Role) -> Self {
        let mut columns = lowered.columns.clone();
        columns.extend(
            lowered.folding.iter().flat_map(|folding| &folding.ending(form.partial).columns),
        );
        let settings = kernel::settings(lowered, form);
        let mut names: Vec<String> = settings.iter().map(ToString::to_string).collect();
        names.extend((0..form.rank).map(|axis| format!("n{axis}")));
        for access in 0..lowered.access_sizes.len() {
            names.push(format!("offset{access}"));
            names.extend((0..form.rank).map(|axis| format!("s{access}_{axis}")));
        }
        Self { source, lowered, form, role, columns, names }
    }

    pub fn word_count(&self) -> usize {
        self.names.len() + self.lowered.words
    }

    fn word(&self, index: usize) -> String {
        match self.role {
            Role::Alone => format!("words.word[{index}]"),
            Role::Stage { .. } => format!("words.word[first_word + {index}]"),
        }
    }

    /// Defines the settings, extents and strides, and where each access starts.
    pub fn read_words(&mut self) {
        line!(self.source, "typedef {} index_t;", if self.form.narrow { "int" } else { "long" });
        for (index, name) in self.names.iter().enumerate() {
            line!(self.source, "const index_t {name} = (index_t){};", self.word(index));
        }
        for access in 0..self.lowered.access_sizes.len() {
            let skip = match self.role {
                Role::Stage { slab_axis: Some(axis) } => format!(" + skipped * s{access}_{axis}"),
                _ => String::new(),
            };
            line!(self.source, "const index_t start{access} = offset{access}{skip};");
        }
        line!(self.source, "const index_t columns = n{};", self.form.inner);
    }

    /// The position of the work-item's group along an axis of the job's launch.
    pub fn group(&self, axis: usize) -> String {
        match (self.role, axis) {
            (Role::Alone, _) => format!("get_group_id({axis})"),
            (Role::Stage { .. }, 1) => "0".to_owned(),
            (Role::Stage { .. }, _) => format!("group{axis}"),
        }
    }

    /// The kept axes other than the inner one.
    pub fn row_axes(&self) -> Range<usize> {
        0..self.form.kept.min(self.form.inner)
    }

    /// The reduced axes other than the inner one.
    pub fn layer_axes(&self) -> Range<usize> {
        self.form.kept..self.form.rank - usize::from(self.form.folds_lanes())
    }

    /// Defines `{to}{access}` as `{from}{access}` moved to the element of `axes` whose flat
    /// index is the variable `to`.
    pub fn advance(&mut self, from: &str, to: &str, axes: Range<usize>) {
        let mut rest = to.to_owned();
        for axis in axes.clone().rev() {
            let within = if axis == axes.start { String::new() } else { format!(" % n{axis}") };
            line!(self.source, "const index_t c{axis} = {rest}{within};");
            rest = format!("{rest} / n{axis}");
        }
        for access in 0..self.lowered.access_sizes.len() {
            let steps: String =
                axes.clone().map(|axis| format!(" + c{axis} * s{access}_{axis}")).collect();
            line!(self.source, "const index_t {to}{access} = {from}{access}{steps};");
        }
    }

    /// Defines `count`, the number of lanes from `column` that are before `end`.
    pub fn count_lanes(&mut self, end: &str) {
        match self.form.width.0 {
            1 => self.source.push("const int count = 1;"),
            lanes => {
                line!(self.source, "const int count = (int)min((index_t){lanes}, {end} - column);")
            }
        }
    }

    /// Computes and stores the `count` elements from `column`, in the row at `{base}{access}`.
    /// Returns the state that they add to the folds.
    pub fn element(&mut self, base: &str) -> Vec<String> {
        // Every load is before every store, so an output may reuse an input's buffer.
        let results = self.compute(base);
        self.store_results(base, results)
    }

    /// The first half of [`Self::element`], which gives the results of the job's body.
    pub fn compute(&mut self, base: &str) -> Vec<String> {
        let (lowered, width) = (self.lowered, self.form.width);
        let input = |&input: &Input| match input {
            Input::Load { buffer, access, part } => self.load(buffer, access, part, base),
            Input::Position { access } if self.form.narrow => {
                let (lanes, axis) = (width.counting(Type::I32), self.form.inner);
                let position = format!("{base}{access} + (column + {lanes}) * s{access}_{axis}");
                width.convert(Type::I64, &position)
            }
            Input::Position { access } => {
                let stride = format!("(long)s{access}_{}", self.form.inner);
                format!("{base}{access} + (column + {}) * {stride}", width.counting(Type::I64))
            }
            Input::Word { index, ty } => width.splat_word(ty, &self.word(self.names.len() + index)),
        };
        let inputs: Vec<_> = lowered.sources.iter().map(input).collect();
        self.source.has_spare_lanes = true;
        self.source.program(&lowered.body, width, |k| inputs[k].clone())
    }

    /// The second half, which gives back the results that are for the folds.
    pub fn store_results(&mut self, base: &str, results: Vec<String>) -> Vec<String> {
        let (lowered, width, mut results) = (self.lowered, self.form.width, results.into_iter());
        for &Sink { buffer, access } in &lowered.sinks {
            let parts: Vec<_> = results.by_ref().take(self.columns[buffer].parts).collect();
            match access {
                Some(access) => self.store(buffer, access, &format!("{base}{access}"), &parts),
                None => {
                    let positions =
                        self.source.spill(width, Type::I64, &results.next().unwrap_or_default());
                    let position = format!("{positions}[lane]");
                    self.store_lanes(buffer, &parts, &position, &format!("if ({position} >= 0) "));
                }
            }
        }
        results.collect()
    }

    /// Reads one part of a vector of elements. A contiguous read may pass the end of its row:
    /// every buffer is padded, and the spare lanes are never stored.
    fn load(&self, buffer: usize, access: usize, part: usize, base: &str) -> String {
        let (width, Column { ty, parts }) = (self.form.width, self.columns[buffer]);
        let at = |step: &str| format!("b{buffer} + {parts} * ({base}{access} + {step})");
        let stride = format!("s{access}_{}", self.form.inner);
        match self.form.motions[access] {
            Motion::Uniform => width.splat(ty, &format!("({})[{part}]", at("0"))),
            Motion::Contiguous if width.is_scalar() => format!("({})[{part}]", at("column")),
            Motion::Contiguous if parts == 1 => self.read(ty, &at("column")),
            Motion::Contiguous => {
                let [low, high] =
                    [0, width.0].map(|k| self.read(ty, &format!("{} + {k}", at("column"))));
                let half = ["even", "odd"][part];
                format!("({})({low}.{half}, {high}.{half})", width.name(ty))
            }
            Motion::Strided if width.is_scalar() => {
                format!("({})[{part}]", at(&format!("column * {stride}")))
            }
            motion @ (Motion::Spaced(_) | Motion::Strided) => {
                let lanes = |last: &dyn Fn(usize) -> String| {
                    let first = at(&format!("column * {stride}"));
                    width.vector(ty, |l| {
                        format!("({first})[{parts} * {} * {stride} + {part}]", last(l))
                    })
                };
                let whole = match motion {
                    Motion::Spaced(step) => self.shuffled(
                        ty,
                        &at(&format!("column * {step}")),
                        isize::from(step) * parts as isize,
                        part,
                    ),
                    _ => lanes(&|lane| lane.to_string()),
                };
                let ragged = lanes(&|lane| format!("min({lane}, count - 1)"));
                format!("count == {} ? {whole} : {ragged}", width.0)
            }
        }
    }

    /// A whole vector of the values that are `step` apart from `pointer[first]`, by wide loads.
    fn shuffled(&self, ty: Type, pointer: &str, step: isize, first: usize) -> String {
        let (width, lanes) = (self.form.width, self.form.width.0 as isize);
        let lowest = (step * (lanes - 1)).min(0);
        width.vector(ty, |lane| {
            let index = lane as isize * step + first as isize - lowest;
            let vector = width.load(&format!("{pointer} + {}", lowest + index / lanes * lanes));
            width.lane(&vector, (index % lanes) as usize)
        })
    }

    /// The GPU schedule has vectors only where they are aligned, and a GPU moves one in a
    /// single transaction only if the pointer's type says so.
    fn read(&self, ty: Type, pointer: &str) -> String {
        match self.form.schedule {
            Schedule::Cpu => self.form.width.load(pointer),
            Schedule::Gpu => format!("(*(global {}*)({pointer}))", self.form.width.name(ty)),
        }
    }

    fn write(&mut self, ty: Type, pointer: &str, value: &str) {
        match self.form.schedule {
            Schedule::Cpu => self.source.push(&self.form.width.store(value, pointer)),
            Schedule::Gpu => line!(self.source, "{} = {value};", self.read(ty, pointer)),
        }
    }

    /// Stores `count` elements from `column`, in the row that starts at `start`.
    fn store(&mut self, buffer: usize, access: usize, start: &str, values: &[String]) {
        let (width, Column { ty, parts }) = (self.form.width, self.columns[buffer]);
        let stride = match self.form.motions[access] {
            Motion::Contiguous => "1".to_owned(),
            Motion::Spaced(step) => step.to_string(),
            Motion::Uniform | Motion::Strided => format!("s{access}_{}", self.form.inner),
        };
        let position = |lane: &str| format!("{start} + (column + {lane}) * {stride}");
        if width.is_scalar() {
            return self.store_lanes(buffer, values, &position("0"), "");
        }
        line!(self.source, "if (count == {}) {{", width.0);
        let pointer = format!("b{buffer} + {parts} * ({})", position("0"));
        for (part, value) in values.iter().enumerate() {
            if self.form.motions[access] == Motion::Contiguous {
                let first = part * width.0;
                let lane = |l: usize| width.lane(&values[(first + l) % parts], (first + l) / parts);
                let interleaved = width.vector(ty, lane);
                let value = if parts == 1 { value } else { &interleaved };
                self.write(ty, &format!("{pointer} + {first}"), value);
                continue;
            }
            for lane in 0..width.0 {
                let (step, value) = (parts * lane, width.lane(value, lane));
                line!(self.source, "({pointer})[{step} * {stride} + {part}] = {value};");
            }
        }
        self.source.push("} else {");
        self.store_lanes(buffer, values, &position("lane"), "");
        self.source.push("}");
    }

    /// Stores each of `count` lanes at a position that depends on `lane`.
    fn store_lanes(&mut self, buffer: usize, values: &[String], position: &str, guard: &str) {
        let (width, Column { ty, parts }) = (self.form.width, self.columns[buffer]);
        for (part, value) in values.iter().enumerate() {
            let lanes = self.source.spill(width, ty, value);
            line!(
                self.source,
                "for (int lane = 0; lane < {}; lane++) if (lane < count) \
                 {guard}b{buffer}[{parts} * ({position}) + {part}] = {lanes}[lane];",
                width.0
            );
        }
    }

    /// Writes the folds' results for this `split`. With a `width` above one, those are the
    /// `count` outputs from `column`.
    pub fn write_folds(&mut self, width: Width, state: &[String], base: &str) {
        let Some(folding) = &self.lowered.folding else { return };
        let program = &folding.ending(self.form.partial).program;
        let mut results = self.source.program(program, width, |k| state[k].clone()).into_iter();
        let access = self.lowered.access_sizes.len() - 1;
        let start = format!("{base}{access} + split * outputs");
        for buffer in self.lowered.columns.len()..self.columns.len() {
            let parts = self.columns[buffer].parts;
            let values: Vec<_> = results.by_ref().take(parts).collect();
            if self.form.folds_lanes() {
                for (part, value) in values.iter().enumerate() {
                    line!(self.source, "b{buffer}[{parts} * ({start}) + {part}] = {value};");
                }
            } else {
                self.store(buffer, access, &start, &values);
            }
        }
    }
}
