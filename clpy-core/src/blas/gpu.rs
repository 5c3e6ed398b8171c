//! Divides a product among the work-groups of a GPU, for `tiles.cl`.

use super::method::{Forced, forced};
use super::problem::Problem;
use super::{Method, Tile, in_software, sum_dtype};
use crate::device::Device;
use crate::template::{Define, Grid, Template, template};
use crate::{Array, DType, Result};

static SCALAR_UNITS: Template =
    template!("tiles" sharing "wide" using "problem", "tally", "scalar_units");
static MATRIX_UNITS: Template = Template {
    name: "matrix_units",
    ..template!("tiles" sharing "wide" using "problem", "tally", "matrix_units")
};

/// The sums of a work-item when larger tiles would be mostly empty, or too few.
const SMALL: usize = 4;

/// The rows and columns of a work-group's tile.
fn group_tile(device: &Device, tile: Tile) -> [usize; 2] {
    let across = device.group_size().min(16);
    [tile.rows * device.group_size() / across, tile.columns * across]
}

fn groups(device: &Device, tile: Tile, problem: &Problem) -> usize {
    let ([m, n, _], [rows, columns]) = (problem.sizes(), group_tile(device, tile));
    problem.matrices() * m.div_ceil(rows) * n.div_ceil(columns)
}

/// Elements after each row of a tile, which spread its columns over the banks of local memory.
fn padding(dtype: DType) -> usize {
    if dtype == DType::Float16 { 8 } else { 4 }
}

pub fn candidates(device: &Device, dtype: DType) -> Result<Vec<Method>> {
    let capabilities = device.capabilities();
    let fits = |tile: Tile, dtype: DType, keeps_order: bool| {
        let (lines, pad) = (group_tile(device, tile).iter().sum::<usize>(), padding(dtype));
        let spare = if keeps_order { lines * pad } else { 2 * pad * tile.depth };
        2 * (lines * tile.depth + spare) * dtype.size() < capabilities.local_memory
    };
    let sum = sum_dtype(dtype);
    let scalar: &[_] = match sum.size() {
        4 if capabilities.inline_ptx => &[(8, 8, 16), (8, 8, 8), (8, 4, 16), (4, 4, 16), (4, 4, 8)],
        // The deeper tile spills on Intel's GPUs.
        4 => &[(8, 8, 8), (8, 8, 16), (8, 4, 16), (4, 4, 16), (4, 4, 8)],
        // Software float64 has no registers for more sums.
        _ if !capabilities.fp64 => &[(4, 4, 4)],
        _ => &[(8, 4, 8), (8, 8, 8), (4, 4, 16), (4, 4, 8), (4, 4, 4)],
    };
    let scalar = scalar.iter().map(|&(rows, columns, depth)| Tile::new(rows, columns, depth));
    let scalar = scalar.filter(|&tile| fits(tile, sum, false)).map(Method::LocalMemory);

    let has_units = capabilities.inline_ptx || forced()? == Some(Forced::MatrixUnits);
    let units: &[_] = match dtype {
        _ if !has_units || device.group_size() != 256 => &[],
        DType::Float16 => &[(8, 8, 32), (8, 4, 32), (8, 8, 16)],
        DType::Float64 if capabilities.fp64 => &[(8, 4, 8), (4, 8, 8), (4, 4, 16)],
        _ => &[],
    };
    let units = units.iter().map(|&(rows, columns, depth)| Tile::new(rows, columns, depth));
    let mut methods: Vec<_> = units
        .filter(|&tile| fits(tile, dtype, true))
        .flat_map(|tile| [false, true].map(|split| Method::MatrixUnits { tile, split }))
        .collect();
    // If neither form of the first tile works, no other will.
    let others = methods.split_off(methods.len().min(2));
    methods.extend(scalar.chain(others));
    Ok(methods)
}

pub fn parts(device: &Device, problem: &Problem) -> usize {
    let groups = groups(device, Tile::new(SMALL, SMALL, 0), problem);
    let wanted = 4 * device.capabilities().compute_units / groups;
    if wanted < 4 { 1 } else { wanted.min(problem.sizes()[2] >> 9).max(1) }
}

/// Whether `lines` is read along k, which is its last axis, and whether in whole 16-byte chunks.
fn reading(lines: &Array) -> (bool, bool) {
    let [line, step] = lines.matrix_strides().map(isize::unsigned_abs);
    let along_k = step <= line;
    let inner = lines.ndim() - if along_k { 1 } else { 2 };
    let others = (0..lines.ndim()).filter(|&axis| axis != inner).map(|axis| lines.strides()[axis]);
    let mut distances = others.chain([lines.offset(), lines.shape()[inner] as isize]);
    let width = (16 / lines.dtype().size()) as isize;
    (along_k, lines.strides()[inner] == 1 && distances.all(|distance| distance % width == 0))
}

/// `split` is for the matrix units.
pub fn launch(mut tile: Tile, split: Option<bool>, problem: &Problem) -> Result<()> {
    let (device, sum) = (Device::current()?, sum_dtype(problem.a.dtype()));
    let small = Tile::new(SMALL, SMALL, tile.depth);
    let (count, small_count) = (groups(device, tile, problem), groups(device, small, problem));
    let is_mostly_empty = 3 * small_count * SMALL * SMALL < 2 * count * tile.rows * tile.columns;
    if count < device.capabilities().compute_units || is_mostly_empty {
        tile = small;
    }
    let [input, output] = match split {
        Some(_) => [problem.a.dtype(), problem.c.dtype()],
        None => [sum; 2],
    };
    let (a, b) = (reading(&problem.a), reading(&problem.b.matrix_transpose()?));
    let [tile_rows, tile_columns] = group_tile(device, tile);
    let name = if split.is_some() { "on_matrix_units" } else { "product" };
    let kernels = if split.is_some() { &MATRIX_UNITS } else { &SCALAR_UNITS }.with(&[
        Define::Text("NAME", name),
        Define::Type("T", sum),
        in_software(device, sum),
        Define::Number("LANES", 1),
        Define::Type("In", input),
        Define::Type("Out", output),
        Define::Cast("widen", input, sum),
        Define::Cast("from_out", output, sum),
        Define::Cast("to_out", sum, output),
        Define::Number("ROWS", tile.rows),
        Define::Number("COLUMNS", tile.columns),
        Define::Number("DEPTH", tile.depth),
        Define::Number("TILE_ROWS", tile_rows),
        Define::Number("TILE_COLUMNS", tile_columns),
        Define::Number("PAD", padding(input)),
        Define::Flag("A_ALONG_K", a.0),
        Define::Flag("B_ALONG_K", b.0),
        Define::Flag("ALIGNED", a.1 && b.1),
        Define::Flag("HALVES", input == DType::Float16),
        Define::Flag("SPLIT", split == Some(true)),
        Define::Flag("PTX", device.capabilities().inline_ptx),
    ])?;
    problem.run(&kernels, name, Grid::Groups(groups(device, tile, problem)), &[])
}
