//! Filters that pick the element of a given rank: medians and percentiles.

use std::sync::LazyLock;

use super::Window;
use super::tiling::Needs;
use super::window::Filter;
use crate::error::bail;
use crate::primitives::keys::Keys;
use crate::template::{Define, Template, template};
use crate::{Array, Result, Scalar};

static RANK: Template = template!("rank" sharing "wide" using "boundary", "tiles");

/// Networks for the medians of 3 x 3, of 5 x 5 and 3 x 3 x 3, and of 7 x 7. Smaller windows and
/// other ranks use the next that they fit in, so there are few kernels.
static NETWORKS: LazyLock<[(usize, String); 3]> =
    LazyLock::new(|| [9, 27, 49].map(|wires| (wires, sorting_network(wires))));

impl Window {
    /// The element of each window that has `rank` others before it when sorted, with NaN last.
    pub fn rank(&self, image: &Array, rank: usize, fill: Scalar) -> Result<Array> {
        self.on_long_rows(image, |window, image| window.rank_rows(image, rank, fill))
    }

    fn rank_rows(&self, image: &Array, rank: usize, fill: Scalar) -> Result<Array> {
        let count = self.taps.len();
        if rank >= count {
            bail!(Value, "a window of {count} elements has none of rank {rank}");
        }
        if let Some(axis) = self.long_axis(image) {
            return self.rank_by_sorting(image, axis, rank, fill);
        }
        let keys = Keys::of(image.dtype());
        let reach = rank.max(count - 1 - rank);
        let network = NETWORKS.iter().find(|(wires, _)| reach <= wires / 2);
        let (wires, steps) = network.map_or((0, ""), |(wires, steps)| (*wires, steps));
        let is_row = self.line_axis().is_some_and(|axis| axis + 1 == self.sweeps.len());
        let is_line = is_row && network.is_none() && image.device().is_cpu();
        let needs = Needs {
            dtype: keys.dtype(),
            planes: 1,
            // Two sorted lists, each with up to three vectors to spare.
            extra: if is_line { 2 * (count + 3 * 16) } else { 0 },
            batch: if is_line || network.is_some() { 1 } else { 4 },
            cost: if is_line { count } else { 16 * count },
        };
        let tiling = self.tiling(image, needs)?;
        let filter = Filter {
            template: &RANK,
            defines: &[
                Define::Flag("IS_LINE", is_line),
                Define::Number("WIRES", wires),
                Define::Text("NETWORK", steps),
                Define::Text("FILL", "one_entered(fill)"),
            ],
            enter: keys.encode,
            leave: keys.decode,
            fill: fill.astype(image.dtype()),
            weights: None,
            taps: self.taps.iter().map(|&tap| tiling.distance(tap)).collect(),
            settings: [rank as isize, 0, 0],
        };
        self.run(image, &tiling, filter)
    }
}

/// Batcher's odd-even merge sort, as the pairs of wires to put in order.
fn sorting_network(wires: usize) -> String {
    let mut steps = String::new();
    for run in (0..wires.next_power_of_two().ilog2()).map(|power| 1_usize << power) {
        for gap in (0..=run.ilog2()).rev().map(|power| 1 << power) {
            for low in 0..wires - gap {
                let high = low + gap;
                let is_one_merge = low / (2 * run) == high / (2 * run);
                if is_one_merge && (low / gap % 2 == 1) == (gap < run) {
                    steps += &format!("ORDER({low}, {high}) ");
                }
            }
        }
    }
    steps
}
