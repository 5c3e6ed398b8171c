//! The generator of elementwise kernels, in both schedules.

use super::emit::line;
use super::frame::{Frame, Role};
use super::nest::{Form, Nest, SQUARE};
use super::tiling::{Geometry, Tiles};
use crate::device::Schedule;
use crate::opencl::WorkSize;

pub const GPU_SETTINGS: &[&str] = &["vectors", "rows"];

pub fn write(frame: &mut Frame) {
    match frame.form.schedule {
        Schedule::Cpu => tile_per_item(frame),
        Schedule::Gpu if frame.form.strands > 1 => vectors_per_item(frame),
        Schedule::Gpu => vector_per_item(frame),
    }
}

fn tile_per_item(frame: &mut Frame) {
    Tiles::open_rows(frame);
    Tiles::open_columns(frame);
    frame.element("row");
    frame.source.push("}\n}");
}

fn vector_per_item(frame: &mut Frame) {
    frame.source.push(match frame.role {
        Role::Alone => {
            "const index_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);"
        }
        Role::Stage { .. } => "const index_t at = group0 * get_local_size(0) + get_local_id(0);",
    });
    open_vector(frame, true);
    frame.element("row");
    frame.source.push("}");
}

/// A work-item takes vectors that are a group's size apart, and stores none until it has loaded
/// all, so that the loads wait for memory together.
fn vectors_per_item(frame: &mut Frame) {
    let Form { strands, width, squares, .. } = *frame.form;
    let group = match frame.role {
        Role::Alone => "get_group_id(1) * get_num_groups(0) + get_group_id(0)",
        Role::Stage { .. } => "group0",
    };
    line!(
        frame.source,
        "const index_t apart = get_local_size(0);
        const index_t first = ({group}) * {strands} * apart + get_local_id(0);
        if (first < vectors) {{"
    );
    // A branch would hold the next loads back, so a vector past the end repeats the first.
    let open_strand = |frame: &mut Frame, strand: usize| {
        let own = format!("first + {strand} * apart");
        line!(frame.source, "const index_t at = {own} < vectors ? {own} : first;");
        open_vector(frame, squares);
    };
    let body = &frame.lowered.body;
    let mut held = vec![vec![]; strands];
    for (strand, names) in held.iter_mut().enumerate() {
        for (k, &id) in body.results.iter().enumerate() {
            line!(frame.source, "{} held{strand}_{k};", width.name(body.type_of(id)));
            names.push(format!("held{strand}_{k}"));
        }
        frame.source.push("{");
        open_strand(frame, strand);
        for (name, result) in names.iter().zip(frame.compute("row")) {
            line!(frame.source, "{name} = {result};");
        }
        frame.source.push("}\n}");
    }
    for (strand, names) in held.into_iter().enumerate() {
        line!(frame.source, "if (first + {strand} * apart < vectors) {{");
        open_strand(frame, strand);
        frame.store_results("row", names);
        frame.source.push("}\n}");
    }
    frame.source.push("}");
}

/// Finds the vector numbered `at`, and opens a block for it, which `if_inside` skips past the end.
fn open_vector(frame: &mut Frame, if_inside: bool) {
    let lanes = frame.form.width.0;
    if frame.form.squares {
        // A warp takes 4 rows of 8, so that both its loads and its stores use whole sectors, or
        // leave the other half in the cache for the next warp.
        const { assert!(SQUARE == 16) };
        frame.source.push(
            "const index_t square = at / 256, per_band = (columns + 15) / 16;
            const index_t row = square / per_band * 16 + at / 64 % 4 * 4 + at / 8 % 4;
            const index_t column = square % per_band * 16 + at / 32 % 2 * 8 + at % 8;",
        );
    } else if frame.row_axes().is_empty() {
        line!(frame.source, "const index_t column = at * {lanes};");
    } else {
        line!(frame.source, "const index_t per_row = (columns + {lanes} - 1) / {lanes};");
        line!(frame.source, "const index_t row = at / per_row, column = at % per_row * {lanes};");
    }
    frame.source.push(match (if_inside, frame.form.squares) {
        (true, true) => "if (row < rows && column < columns) {",
        (true, false) => "if (at < vectors) {",
        (false, _) => "{",
    });
    frame.advance("start", "row", frame.row_axes());
    frame.count_lanes("columns");
}

/// The launch of the GPU schedule, in groups of `group_size`.
pub fn gpu_geometry(nest: &Nest, form: &Form, group_size: usize) -> Geometry {
    let columns = nest.axes[form.inner].extent;
    let rows = nest.outputs() / columns;
    let vectors = match form.squares {
        true => rows.next_multiple_of(SQUARE) * columns.next_multiple_of(SQUARE),
        false => rows * columns.div_ceil(form.width.0),
    };
    // Drivers count the work-items along one axis in 32 bits.
    let groups = vectors.div_ceil(group_size * form.strands);
    let layers = groups.div_ceil((1 << 30) / group_size);
    let size =
        WorkSize { groups: [groups.div_ceil(layers), layers, 1], group_size: [group_size, 1, 1] };
    Geometry { settings: [vectors, rows].into(), size, splits: 1 }
}
