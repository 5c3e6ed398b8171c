//! The generator of elementwise kernels, in both schedules.

use super::emit::line;
use super::expression::Lowered;
use super::frame::Frame;
use super::nest::{Form, Nest};
use super::tiling::{Geometry, Tiles};
use crate::device::{Capabilities, Schedule};
use crate::opencl::WorkSize;

pub fn source(lowered: &Lowered, form: &Form, device: &Capabilities) -> String {
    match form.schedule {
        Schedule::Cpu => tile_per_item(Frame::open(lowered, form, device, Tiles::SETTINGS)),
        Schedule::Gpu => vector_per_item(Frame::open(lowered, form, device, &["vectors"])),
    }
}

fn tile_per_item(mut frame: Frame) -> String {
    Tiles::open_rows(&mut frame);
    Tiles::open_columns(&mut frame);
    frame.element("row");
    frame.source.push("}\n}");
    frame.close()
}

fn vector_per_item(mut frame: Frame) -> String {
    let lanes = frame.form.width.0;
    frame
        .source
        .push("const index_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);");
    frame.source.push("if (at < vectors) {");
    if frame.row_axes().is_empty() {
        line!(frame.source, "const index_t column = at * {lanes};");
    } else {
        line!(frame.source, "const index_t per_row = (columns + {lanes} - 1) / {lanes};");
        line!(frame.source, "const index_t row = at / per_row, column = at % per_row * {lanes};");
    }
    frame.advance("start", "row", frame.row_axes());
    frame.count_lanes("columns");
    frame.element("row");
    frame.source.push("}");
    frame.close()
}

/// The launch of the GPU schedule, in groups of `group_size`.
pub fn gpu_geometry(nest: &Nest, form: &Form, group_size: usize) -> Geometry {
    let columns = nest.axes[form.inner].extent;
    let vectors = nest.outputs() / columns * columns.div_ceil(form.width.0);
    // Drivers count the work-items along one axis in 32 bits.
    let groups = vectors.div_ceil(group_size);
    let layers = groups.div_ceil((1 << 30) / group_size);
    let size =
        WorkSize { groups: [groups.div_ceil(layers), layers, 1], group_size: [group_size, 1, 1] };
    Geometry { settings: vec![vectors as u64], size, splits: 1 }
}
