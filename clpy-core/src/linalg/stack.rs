//! A stack of matrices, its blocks, and the kernels that work on it.

use std::ops::Range;

use crate::device::Device;
use crate::error::bail;
use crate::ops::{self, OperandType, Ufunc};
use crate::template::{Define, Grid, Kernels, Template};
use crate::{Array, DType, Order, Result, blas, layout};

/// On a GPU, a matrix of up to this many elements is left to one work-item.
const SMALL_MATRIX: usize = 64;

/// A view with three axes, of float32, float64 or a complex dtype.
#[derive(Clone)]
pub struct Stack {
    pub array: Array,
    pub count: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Stack {
    pub fn of(array: &Array) -> Result<Self> {
        let &[count, rows, columns] = array.shape() else {
            bail!(Value, "a stack of matrices has three axes, not {}", array.ndim());
        };
        if !array.dtype().is_inexact() || array.dtype().is_half() {
            bail!(Type, "{} is unsupported in linalg", array.dtype());
        }
        Ok(Self { array: array.clone(), count, rows, columns })
    }

    pub fn square(array: &Array) -> Result<Self> {
        let stack = Self::of(array)?;
        if stack.rows != stack.columns {
            bail!(Value, "the matrices must be square, not {}", layout::show(array.shape()));
        }
        Ok(stack)
    }

    /// A new stack of as many matrices, in the same dtype.
    pub fn empty(&self, rows: usize, columns: usize) -> Result<Self> {
        Self::of(&Array::empty(&[self.count, rows, columns], self.dtype())?)
    }

    /// Like [`Self::empty`], with ones on the diagonals and zeros elsewhere.
    pub fn identity(&self, rows: usize, columns: usize) -> Result<Self> {
        let offsets = Array::ramp(&[self.count, rows, columns], 0, &[0, 1, -1])?;
        let is_diagonal = ops::EQUAL.apply(&[(&offsets).into(), 0.into()])?;
        Self::of(&is_diagonal.astype(self.dtype(), Order::C)?)
    }

    /// A copy whose rows are adjacent elements, and do not crowd into the same sets of a cache.
    pub fn working_copy(&self) -> Result<Self> {
        let room = self.empty(self.rows, pitch(self.columns))?;
        let copy = room.block(0..self.rows, 0..self.columns)?;
        copy.array.assign((&self.array).into())?;
        Ok(copy)
    }

    pub fn dtype(&self) -> DType {
        self.array.dtype()
    }

    pub fn is_empty(&self) -> bool {
        self.array.size() == 0
    }

    fn view(&self, first: [usize; 2], shape: [usize; 2], steps: [isize; 2]) -> Result<Self> {
        let strides = self.array.strides();
        let moved = first[0] as isize * strides[1] + first[1] as isize * strides[2];
        Self::of(&self.array.as_strided(
            self.array.offset() + moved,
            &[self.count, shape[0], shape[1]],
            &[strides[0], steps[0] * strides[1], steps[1] * strides[2]],
        )?)
    }

    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Self> {
        self.view([rows.start, columns.start], [rows.len(), columns.len()], [1, 1])
    }

    /// With the rows of each matrix in the opposite order.
    pub fn upside_down(&self) -> Result<Self> {
        self.view([self.rows - 1, 0], [self.rows, self.columns], [-1, 1])
    }

    pub fn transposed(&self) -> Result<Self> {
        Self::of(&self.array.transpose(&[0, 2, 1])?)
    }

    /// The conjugate transposes: a view if they are real, and otherwise a copy.
    pub fn adjoint(&self) -> Result<Self> {
        let transposed = self.transposed()?;
        if !self.dtype().is_complex() {
            return Ok(transposed);
        }
        Self::of(&ops::CONJUGATE.apply(&[(&transposed.array).into()])?)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        Self::of(&self.array.matmul(&other.array, None)?)
    }

    /// Neither factor may overlap this block, though they may be blocks of the same matrices.
    pub fn subtract_product(&self, a: &Self, b: &Self) -> Result<()> {
        blas::gemm_apart((-1).into(), &a.array, &b.array, 1.into(), &self.array)
    }

    /// The `Stack` of `teams.cl`.
    pub fn words(&self) -> [u64; 7] {
        let (start, strides) = (self.array.offset(), self.array.strides());
        let [start, next, row, column] =
            [start, strides[0], strides[1], strides[2]].map(|word| word as u64);
        [start, next, row, column, self.count as u64, self.rows as u64, self.columns as u64]
    }

    /// A template's kernels for this dtype, with `team` work-items to a matrix.
    pub fn kernels(
        &self,
        template: &'static Template,
        team: usize,
        more: &[Define],
    ) -> Result<Kernels> {
        let dtype = self.dtype();
        let function = |name, ufunc: &'static Ufunc| -> Result<Define> {
            let operands = &[OperandType::Strong(dtype); 2][..ufunc.input_count()];
            Ok(Define::Function(name, ufunc.resolve(operands, None)?))
        };
        let is_single = dtype.real() == DType::Float32;
        let defines = [
            Define::Type("T", dtype),
            Define::Type("Real", dtype.real()),
            Define::Flag("IS_COMPLEX", dtype.is_complex()),
            Define::Text("EPSILON", if is_single { "FLT_EPSILON" } else { "DBL_EPSILON" }),
            Define::Text("MAX_EXPONENT", if is_single { "FLT_MAX_EXP" } else { "DBL_MAX_EXP" }),
            Define::Number("PARTS", self.vector_parts()?),
            Define::Number("TEAM", team),
            function("times", &ops::MULTIPLY)?,
            function("over", &ops::TRUE_DIVIDE)?,
            function("conjugate", &ops::CONJUGATE)?,
            function("squared_magnitude", &ops::SQUARED_MAGNITUDE)?,
        ];
        template.with(&[&defines, more].concat())
    }

    /// The real numbers in a `Vector`. Two or fewer stand for a single element.
    fn vector_parts(&self) -> Result<usize> {
        Ok(Device::current()?.lanes(self.dtype().real()))
    }

    /// The elements in a `Vector`.
    pub fn lanes(&self) -> Result<usize> {
        let parts = self.vector_parts()?;
        Ok(if parts <= 2 { 1 } else { parts * self.dtype().real().size() / self.dtype().size() })
    }

    /// Shares the matrices, each of which takes `work` operations, among teams.
    pub fn teams(&self, work: usize) -> Result<Teams> {
        let device = Device::current()?;
        let is_alone = device.is_cpu() || self.rows * self.columns <= SMALL_MATRIX;
        let groups =
            if is_alone { Grid::Tasks(self.count, work).groups(device) } else { self.count };
        let groups = groups.min(device.enough_groups());
        let size = if is_alone { 1 } else { device.group_size() };
        let count = (groups * device.group_size() / size).min(self.count);
        Ok(Teams { size, count, grid: Grid::Groups(groups) })
    }
}

pub struct Teams {
    /// The work-items in each.
    pub size: usize,
    /// Those that get a matrix, and so need scratch memory.
    count: usize,
    pub grid: Grid,
}

impl Teams {
    /// A row of at least `elements` for each team. No two share a cache line.
    pub fn scratch(&self, elements: usize, dtype: DType) -> Result<Array> {
        Array::empty(&[self.count, elements.next_multiple_of(128 / dtype.size())], dtype)
    }
}

/// A distance between lines of `length` elements that is not a multiple of a large power of two.
pub fn pitch(length: usize) -> usize {
    if length <= 64 { length } else { length.next_multiple_of(16) | 16 }
}
