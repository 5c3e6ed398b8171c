//! How the CPU schedule cuts a nest into one tile for each work-item.
//!
//! A nest is seen as `rows` of kept outer axes, `layers` of reduced outer axes, and `columns`
//! along the inner axis.

use super::MAX_SETTINGS;
use super::emit::line;
use super::expression::Lowered;
use super::frame::Frame;
use super::nest::{Form, Nest};
use crate::ir::Type;
use crate::opencl::WorkSize;

/// The values of a schedule's settings, and their number.
#[derive(Clone, Copy)]
pub struct Settings([usize; MAX_SETTINGS], usize);

impl Settings {
    pub fn values(&self) -> &[usize] {
        &self.0[..self.1]
    }
}

impl<const N: usize> From<[usize; N]> for Settings {
    fn from(values: [usize; N]) -> Self {
        const { assert!(N <= MAX_SETTINGS) };
        Self(std::array::from_fn(|k| values.get(k).copied().unwrap_or(0)), N)
    }
}

/// One launch's division of work.
pub struct Geometry {
    pub settings: Settings,
    pub size: WorkSize,
    /// The number of partial results for each output.
    pub splits: usize,
}

/// The vectors of state that a work-item keeps when it folds whole rows together.
pub const STATE_VECTORS: usize = 256;

/// The columns of a tile that folds each of several interleaved rows.
const SHARED_COLUMNS: usize = 2048;

/// The work, in additions, below which handing a tile to another core does not pay.
const LEAST_WORK: usize = 1 << 18;

/// How many values one accumulator may take. Error grows with the length of a sum, which
/// matters only in float32.
pub fn longest_run(lowered: &Lowered) -> usize {
    let single =
        lowered.folding.iter().any(|folding| folding.state_types().any(|ty| ty == Type::F32));
    if single { 2048 } else { usize::MAX }
}

pub struct Tiles;

impl Tiles {
    pub const SETTINGS: &[&str] =
        &["rows", "layers", "tile_rows", "tile_layers", "tile_columns", "outputs"];

    /// The hint stops a driver from vectorising across work-items as well.
    pub const ATTRIBUTES: &str =
        "__attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16)))";

    /// The elements of the smallest tile.
    pub fn least_elements(lowered: &Lowered) -> usize {
        LEAST_WORK / (lowered.cost as usize + 2 * lowered.access_sizes.len()).max(1)
    }

    pub fn geometry(nest: &Nest, form: &Form, lowered: &Lowered, shares: usize) -> Geometry {
        let (inner, lanes) = (&nest.axes[form.inner], form.width.0);
        let (outputs, run, columns) = (nest.outputs(), nest.run(), inner.extent);
        let (rows, layers) =
            if inner.reduced { (outputs, run / columns) } else { (outputs / columns, run) };
        let elements = (outputs * run / shares).max(Self::least_elements(lowered)) + lanes;

        let strides = inner.strides.iter().zip(&lowered.access_sizes);
        let crosses_lines = rows * layers > 1
            && strides.into_iter().any(|(&s, &size)| s != 1 && s != 0 && size != 0);
        let mut most_columns = if crosses_lines { 128 } else { elements };
        let mut most_layers = longest_run(lowered);
        if inner.reduced {
            // The rows of a tile then find in the cache the lines that they share.
            let shares_lines = crosses_lines && rows > 1;
            most_columns = if shares_lines { SHARED_COLUMNS } else { elements };
            most_columns = most_columns.min(most_layers.saturating_mul(lanes));
        } else if lowered.folding.is_some() {
            most_columns = most_columns.min(STATE_VECTORS * lanes);
        }
        let tile_columns = even_share(columns.div_ceil(lanes), most_columns / lanes) * lanes;
        if inner.reduced {
            most_layers /= tile_columns / lanes;
        }
        let room = elements / tile_columns.min(columns);
        // Splitting an output costs another launch, so it waits until other tiles are too few.
        let few_tiles = rows * columns.div_ceil(tile_columns) < shares / 4;
        let tile_layers =
            even_share(layers, if few_tiles { most_layers.min(room) } else { most_layers });
        let tile_rows = even_share(rows, room / tile_layers);

        let groups = [
            columns.div_ceil(tile_columns),
            layers.div_ceil(tile_layers),
            rows.div_ceil(tile_rows),
        ];
        Geometry {
            settings: [rows, layers, tile_rows, tile_layers, tile_columns, outputs].into(),
            size: WorkSize { groups, group_size: [1; 3] },
            splits: groups[1] * if inner.reduced { groups[0] } else { 1 },
        }
    }

    /// Defines the ends of the work-item's tile.
    pub fn find(frame: &mut Frame) {
        for (axis, name) in ["column", "layer", "row"].into_iter().enumerate() {
            let group = frame.group(axis);
            line!(frame.source, "const index_t first_{name} = {group} * tile_{name}s;");
            line!(
                frame.source,
                "const index_t end_{name} = min(first_{name} + tile_{name}s, {name}s);"
            );
        }
    }

    /// Opens a loop. Unrolling these gains nothing, and takes up to a third of the compile.
    pub fn open(frame: &mut Frame, counter: &str, (first, end): (&str, &str), step: usize) {
        frame.source.push("#pragma unroll 1");
        line!(
            frame.source,
            "for (index_t {counter} = {first}; {counter} < {end}; {counter} += {step}) {{"
        );
    }

    /// Finds the work-item's tile, and opens the loop over its rows.
    pub fn open_rows(frame: &mut Frame) {
        Self::find(frame);
        Self::open(frame, "row", ("first_row", "end_row"), 1);
        frame.advance("start", "row", frame.row_axes());
    }

    pub fn open_layers(frame: &mut Frame) {
        Self::open(frame, "layer", ("first_layer", "end_layer"), 1);
        frame.advance("row", "layer", frame.layer_axes());
    }

    pub fn open_columns(frame: &mut Frame) {
        Self::open_columns_from(frame, "first_column");
    }

    pub fn open_columns_from(frame: &mut Frame, first: &str) {
        Self::open(frame, "column", (first, "end_column"), frame.form.width.0);
        frame.count_lanes("end_column");
    }
}

/// The size of the equal shares of `total` that are as few as `most` allows.
fn even_share(total: usize, most: usize) -> usize {
    total.div_ceil(total.div_ceil(most.max(1)))
}
