//! Divides a product among the cores of a CPU, for `registers.cl`.

use super::problem::Problem;
use super::{Method, Tile, in_software, sum_dtype};
use crate::device::Device;
use crate::template::{Define, Grid, Pass, Template, template};
use crate::{Array, Result};

static REGISTERS: Template = template!("registers" sharing "wide" using "problem", "tally");
static UNROLLED: Template = template!("unrolled" using "problem");

/// A block of `b` takes half of a second-level cache of this many bytes for each of a vector's.
const CACHE_PER_VECTOR_BYTE: usize = 1 << 14;

/// Fewer multiplications than this are not worth waking another core for.
const WORK_PER_CORE: usize = 1 << 19;

/// Packing a panel takes as long as multiplying it by this many rows.
const PACKING_IN_ROWS: usize = 16;

pub fn candidates(device: &Device) -> Vec<Method> {
    // Processors with 32-byte vectors have 16 registers, and most others have 32.
    let shapes = match device.capabilities().vector_bytes {
        32 => [(6, 2), (4, 3), (6, 4)],
        _ => [(6, 4), (8, 3), (6, 2)],
    };
    let tiles = |(rows, columns)| [512, 256, 128].map(|depth| Tile::new(rows, columns, depth));
    shapes.into_iter().flat_map(tiles).map(Method::Registers).collect()
}

fn cores(device: &Device, problem: &Problem) -> usize {
    let work = problem.c.size().saturating_mul(problem.sizes()[2]);
    // Small matrices are bound by the moving of their elements.
    let work = work.max(32 * problem.a.size().max(problem.c.size()));
    (work / WORK_PER_CORE).clamp(1, device.capabilities().compute_units)
}

pub fn parts(device: &Device, problem: &Problem) -> usize {
    let (cores, k) = (cores(device, problem), problem.sizes()[2]);
    if problem.c.size() < cores << 12 { cores.min(k >> 11).max(1) } else { 1 }
}

/// Whether the matrices are so small and so many that a kernel for their very sizes pays.
pub fn is_tiny_stack(matrices: usize, [m, n, k]: [usize; 3]) -> bool {
    matrices >= 1 << 11 && m.max(n).max(k) <= 8 && m * n * k <= 216
}

pub fn launch(tile: Tile, problem: &Problem) -> Result<()> {
    if is_tiny_stack(problem.matrices(), problem.sizes()) {
        return launch_unrolled(problem);
    }
    let (device, dtype) = (Device::current()?, sum_dtype(problem.c.dtype()));
    let ([m, n, k], vector_bytes) = (problem.sizes(), device.capabilities().vector_bytes);
    let lanes = (vector_bytes / dtype.size()).min(n).next_power_of_two().clamp(2, 16);
    // Panels of one width, as narrow as their number allows.
    let panels = n.div_ceil(lanes * tile.columns);
    let vectors = n.div_ceil(lanes * panels);
    let rows = match (vectors < tile.columns.min(3), m) {
        (_, ..=4) => 4,
        (true, _) => 8,
        (false, _) => tile.rows,
    };
    let depth = k.div_ceil(k.div_ceil(tile.depth)).next_multiple_of(lanes);

    let (cores, all_panels) = (cores(device, problem), problem.matrices() * panels);
    let time =
        |bands: &usize| all_panels.div_ceil(cores / bands) * (m.div_ceil(*bands) + PACKING_IN_ROWS);
    let bands = (1..=cores.min(m.div_ceil(rows))).min_by_key(time).unwrap_or(1);
    let stretches = (cores / bands).min(all_panels);

    let panel_size = depth * vectors * lanes;
    let cached = vector_bytes * CACHE_PER_VECTOR_BYTE / 2 / (panel_size * dtype.size());
    let share = all_panels.div_ceil(stretches).min(panels);
    let block = share.div_ceil(share.div_ceil(cached.max(1)));
    let strip = rows * lanes;
    let room = (block * panel_size + strip * (depth + lanes)).next_multiple_of(32);
    let scratch = Array::empty(&[bands * stretches, room], dtype)?;

    let kernels = REGISTERS.with(&[
        Define::Type("T", dtype),
        in_software(device, dtype),
        Define::Number("LANES", lanes),
        Define::Number("ROWS", rows),
        Define::Number("VECTORS", vectors),
    ])?;
    let sizes = [room, bands, block, depth, strip].map(Pass::Size);
    let more = [&[Pass::Write(&scratch)], &sizes[..]].concat();
    problem.run(&kernels, "product", Grid::Groups(bands * stretches), &more)
}

fn launch_unrolled(problem: &Problem) -> Result<()> {
    let [m, n, k] = problem.sizes();
    let step = |x: &Array, unknown| if x.matrix_strides()[1] == 1 { "1" } else { unknown };
    let kernels = UNROLLED.with(&[
        Define::Type("T", sum_dtype(problem.c.dtype())),
        Define::Number("M", m),
        Define::Number("N", n),
        Define::Number("K", k),
        Define::Text("B_COLUMN", step(&problem.b, "p.b.column")),
        Define::Text("C_COLUMN", step(&problem.c, "p.c.column")),
    ])?;
    problem.run(&kernels, "tiny_products", Grid::Tasks(problem.matrices(), m * n * k), &[])
}
