//! The source of a kernel that runs one job, and the choice of the generator that writes its loops.

use super::emit::{Source, line};
use super::expression::Lowered;
use super::frame::{Frame, Role};
use super::nest::{Form, Nest};
use super::tiling::{Geometry, Tiles};
use super::width::scalar_name;
use super::{elementwise, reduction};
use crate::device::{Capabilities, Schedule};
use crate::opencl::Kernel;

/// Several tiles or groups for each compute unit let one that starts late take fewer.
const SHARES_PER_UNIT: usize = 8;

pub fn source(lowered: &Lowered, form: &Form, device: &Capabilities) -> String {
    let mut source = Source::new(device);
    let mut frame = Frame::new(&mut source, lowered, form, Role::Alone);
    line!(frame.source, "typedef struct {{ ulong word[{}]; }} Words;", frame.word_count());
    if form.schedule == Schedule::Cpu {
        frame.source.push(Tiles::ATTRIBUTES);
    } else if device.vector_hint && lowered.folding.is_none() && form.width.is_scalar() {
        // Left to itself, Intel's driver declines most kernels that have a loop.
        let lanes = (device.vector_bytes / 4).clamp(4, 16);
        frame.source.push("#pragma OPENCL EXTENSION cl_intel_vec_len_hint : enable");
        line!(frame.source, "__attribute__((intel_vec_len_hint({lanes})))");
    }
    let buffers = frame.columns.iter().enumerate();
    let buffers: String =
        buffers.map(|(k, column)| format!(", global {}* b{k}", scalar_name(column.ty))).collect();
    line!(frame.source, "kernel void {}(const Words words{buffers}) {{", lowered.name);
    frame.read_words();
    write_loops(&mut frame);
    source.push("}");
    source.finish()
}

/// The names of a job's first words, which say how its work is divided.
pub fn settings(lowered: &Lowered, form: &Form) -> &'static [&'static str] {
    match (form.schedule, &lowered.folding) {
        (Schedule::Cpu, _) => Tiles::SETTINGS,
        (Schedule::Gpu, None) => elementwise::GPU_SETTINGS,
        (Schedule::Gpu, Some(_)) => reduction::GPU_SETTINGS,
    }
}

/// Writes the work of one work-item.
pub fn write_loops(frame: &mut Frame) {
    match &frame.lowered.folding {
        None => elementwise::write(frame),
        Some(folding) => reduction::write(frame, folding),
    }
}

/// The number of shares that keeps a device busy.
pub fn shares(device: &Capabilities) -> usize {
    SHARES_PER_UNIT * device.compute_units
}

/// Divides a nest into about this many `shares`, for groups of up to `group_size`.
pub fn geometry(
    nest: &Nest,
    form: &Form,
    lowered: &Lowered,
    shares: usize,
    group_size: usize,
) -> Geometry {
    match (form.schedule, &lowered.folding) {
        (Schedule::Cpu, _) => Tiles::geometry(nest, form, lowered, shares),
        (Schedule::Gpu, None) => elementwise::gpu_geometry(nest, form, group_size),
        (Schedule::Gpu, Some(_)) => {
            reduction::gpu_geometry(nest, form, lowered, shares, group_size)
        }
    }
}

/// The largest power of two that the device, and the kernel if it is known, allow in a group.
pub fn group_size(device: &Capabilities, kernel: Option<&Kernel>) -> usize {
    let limit = kernel.map_or(usize::MAX, |kernel| kernel.limits.max_group_size);
    1 << limit.min(device.max_group_size).clamp(1, reduction::MAX_GROUP_SIZE).ilog2()
}
