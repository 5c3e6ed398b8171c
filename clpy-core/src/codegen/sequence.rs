//! A kernel that runs several jobs, one after another, from a tape among its arguments.
//!
//! Each work-group plays the whole tape on one slab of rows, so a job finds what the one before
//! it wrote in the cache. Jobs too small to divide are a single slab, and share the cost of a launch.
//!
//! A tape is the number of its first slab, then its entries, then a zero. An entry is a header,
//! the slab's extent, a byte for each buffer, and the words that the job has when it runs alone.

use std::sync::Arc;

use super::emit::{Source, line};
use super::expression::Lowered;
use super::frame::{Frame, Role};
use super::launch::{Slot, Stall};
use super::nest::{Form, Nest};
use super::reduction::MAX_GROUP_SIZE;
use super::slabs::Slabs;
use super::tiling::Tiles;
use super::width::scalar_name;
use super::{Job, Words, arguments, kernel};
use crate::device::{Capabilities, Schedule};
use crate::opencl::{Kernel, WorkSize};

/// The kernel's buffer parameters, which all entries share.
pub const SEQUENCE_BUFFERS: usize = 24;
/// Bounds that keep its compile short.
const MOST_STAGES: usize = 16;
const MOST_INSTRUCTIONS: usize = 800;

/// One kind of job that a sequence can run.
#[derive(Clone, Debug)]
pub struct Stage {
    pub lowered: Arc<Lowered>,
    pub form: Form,
    /// The axis of the nest that slabs divide, if there are several.
    pub slab_axis: Option<usize>,
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lowered, &other.lowered)
            && (&self.form, self.slab_axis) == (&other.form, other.slab_axis)
    }
}

#[derive(Debug)]
pub struct Sequence {
    stages: Vec<Stage>,
    pub name: String,
    slot: Slot,
}

/// A job as an entry of a tape, but for its buffers.
pub struct TapeEntry {
    header: [u64; 2],
    words: Words,
}

impl TapeEntry {
    pub fn length(&self, buffers: usize) -> usize {
        self.header.len() + buffers.div_ceil(8) + self.words.len()
    }

    /// `buffers` are positions among the kernel's buffer parameters.
    pub fn write(&self, buffers: &[u8], tape: &mut Vec<u64>) {
        let pack = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        tape.extend_from_slice(&self.header);
        tape.extend(buffers.chunks(8).map(pack));
        tape.extend_from_slice(&self.words);
    }
}

/// The length of a tape, in words.
pub fn tape_length(device: &Capabilities) -> usize {
    (device.max_argument_bytes / 8).saturating_sub(SEQUENCE_BUFFERS + 2).clamp(2, 384)
}

/// Makes a tape, which has all its entries, into the kernel's argument.
pub fn close_tape(tape: &mut Vec<u64>, device: &Capabilities) {
    let used = tape.len() + 1;
    arguments::mark_used(tape, used, device);
    tape.resize(tape_length(device), 0);
}

impl Stage {
    /// Adds it to `stages`, unless it is there. False if a sequence has no room for it.
    pub fn join(&self, stages: &mut Vec<Self>) -> bool {
        if stages.contains(self) {
            return true;
        }
        let sizes = stages.iter().chain([self]).map(|stage| stage.lowered.body.instructions.len());
        let fits = sizes.sum::<usize>() <= MOST_INSTRUCTIONS && stages.len() < MOST_STAGES;
        stages.extend(fits.then(|| self.clone()));
        fits
    }

    /// Whether one work-group can run a job of this nest, from a tape.
    pub fn suits(&self, job: &Job, nest: &Nest, device: &Capabilities) -> bool {
        let group_size = kernel::group_size(device, None);
        self.form.schedule == device.schedule
            && !(device.schedule == Schedule::Gpu && self.lowered.is_bound_by_software(device.fp64))
            && self.entry(0, job, nest, group_size).is_some_and(|entry| {
                let buffers = self.lowered.buffers().count();
                buffers <= SEQUENCE_BUFFERS && entry.length(buffers) + 2 <= tape_length(device)
            })
    }

    /// `None` if the job's folds would leave partial results.
    fn entry(&self, kind: usize, job: &Job, nest: &Nest, group_size: usize) -> Option<TapeEntry> {
        let geometry = kernel::geometry(nest, &self.form, &self.lowered, 1, group_size);
        let [across, 1, down] = geometry.size.groups.map(|count| count as u64) else { return None };
        let words = nest.words(geometry.settings, job);
        let header = [(kind as u64 + 1) | across << 8 | down << 36, 0];
        (geometry.splits == 1 && across.max(down) < 1 << 28).then_some(TapeEntry { header, words })
    }
}

impl Sequence {
    pub fn new(stages: Vec<Stage>) -> Arc<Self> {
        let operations = stages.iter().flat_map(|stage| stage.lowered.name.split('_').skip(1));
        let mut words = vec!["sequence"];
        for operation in operations {
            if words.len() < 8 && !words.contains(&operation) {
                words.push(operation);
            }
        }
        Arc::new(Self { name: words.join("_"), slot: Slot::default(), stages })
    }

    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    pub fn kernel(&self, device: &Capabilities) -> Result<&Kernel, Stall> {
        self.slot.get().ok_or_else(|| Stall::Unbuilt {
            source: self.source(device),
            name: self.name.clone(),
            slot: self.slot.clone(),
            is_optional: true,
        })
    }

    /// Whether the driver would not build it, so that its jobs must run alone.
    pub fn is_refused(&self) -> bool {
        self.slot.is_refused()
    }

    /// The launch of a tape on this many slabs.
    pub fn work_size(&self, slabs: usize, device: &Capabilities) -> WorkSize {
        match device.schedule {
            Schedule::Cpu => WorkSize::linear(slabs, 1),
            Schedule::Gpu => WorkSize::linear(slabs, kernel::group_size(device, self.slot.get())),
        }
    }

    /// The entry that runs a job of stage `kind` on a slab of this many rows.
    pub fn entry(
        &self,
        kind: usize,
        (job, nest): (&Job, &mut Nest),
        (slabs, rows): (Slabs, usize),
        device: &Capabilities,
    ) -> Option<TapeEntry> {
        let (stage, group_size) = (&self.stages[kind], kernel::group_size(device, self.slot.get()));
        let Some(axis) = stage.slab_axis else { return stage.entry(kind, job, nest, group_size) };
        let whole = nest.axes[axis].extent;
        nest.axes[axis].extent = whole / slabs.rows * rows;
        let entry = stage.entry(kind, job, nest, group_size);
        nest.axes[axis].extent = whole;
        let step = (whole / slabs.rows * slabs.height) as u64;
        entry.map(|entry| TapeEntry { header: [entry.header[0], step], ..entry })
    }

    fn source(&self, device: &Capabilities) -> String {
        let list = |each: fn(usize) -> String, joint| {
            (0..SEQUENCE_BUFFERS).map(each).collect::<Vec<_>>().join(joint)
        };
        let mut source = Source::new(device);
        line!(source, "typedef struct {{ ulong word[{}]; }} Words;", tape_length(device));
        if device.schedule == Schedule::Cpu {
            source.push(Tiles::ATTRIBUTES);
        }
        let parameters = list(|k| format!("global uchar* p{k}"), ", ");
        let words = arguments::parameter(device);
        line!(source, "kernel void {}(const Words {words}, {parameters}) {{", self.name);
        if device.schedule == Schedule::Cpu {
            line!(
                source,
                "global uchar* const buffers[] = {{{}}};",
                list(|k| format!("p{k}"), ", ")
            );
            source.push("#define BUFFER(k) buffers[k]");
        } else {
            let foldings = self.stages.iter().flat_map(|stage| &stage.lowered.folding);
            let parts = foldings.map(|folding| folding.state_types().count()).max().unwrap_or(1);
            line!(source, "local ulong scratch[{}];", parts * MAX_GROUP_SIZE);
            arguments::share(&mut source, tape_length(device), ("p", SEQUENCE_BUFFERS), device);
        }
        source.push(
            "const long slab = words.word[0] + get_group_id(0);
            for (int next = 1; words.word[next] != 0;) {
            const ulong header = words.word[next];
            const int across = header >> 8 & 0xfffffff, down = header >> 36;
            switch (header & 255) {",
        );
        for (kind, stage) in (1..).zip(&self.stages) {
            line!(source, "case {kind}: {{");
            write_stage(&mut source, stage);
            source.push("break;\n}");
        }
        source.push(match device.schedule {
            Schedule::Cpu => "}\nmem_fence(CLK_GLOBAL_MEM_FENCE);\n}\n}",
            Schedule::Gpu => "}\nbarrier(CLK_GLOBAL_MEM_FENCE);\n}\n}",
        });
        source.finish()
    }
}

/// One group takes the place of each of the groups that the job would have had alone.
fn write_stage(source: &mut Source, Stage { lowered, form, slab_axis }: &Stage) {
    let mut frame = Frame::new(source, lowered, form, Role::Stage { slab_axis: *slab_axis });
    for (k, column) in frame.columns.iter().enumerate() {
        let ty = scalar_name(column.ty);
        line!(
            frame.source,
            "const int buffer{k} = words.word[next + {}] >> {} & 255;
            global {ty}* const b{k} = (global {ty}*)BUFFER(buffer{k});",
            2 + k / 8,
            k % 8 * 8
        );
    }
    let first = 2 + frame.columns.len().div_ceil(8);
    line!(frame.source, "const int first_word = next + {first};");
    frame.source.push("const long skipped = slab * words.word[next + 1];");
    frame.read_words();
    frame.source.push("for (int group2 = 0; group2 < down; group2++)");
    frame.source.push("for (int group0 = 0; group0 < across; group0++) {");
    kernel::write_loops(&mut frame);
    line!(frame.source, "}}\nnext = first_word + {};", frame.word_count());
}
