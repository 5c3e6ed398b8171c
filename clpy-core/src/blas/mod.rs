//! Matrix products.
//!
//! Small and thin products are recorded as a multiplication and a sum, which fuse with the work
//! around them. Any other becomes a real [`problem::Problem`], which a [`Method`] solves.

mod check;
mod cpu;
mod gpu;
mod library;
mod method;
mod problem;
pub mod tuning;

pub use method::{Method, Tile};

use self::problem::Problem;
use crate::device::Device;
use crate::error::bail;
use crate::layout::{self, Shape, show};
use crate::primitives::binary_loop;
use crate::template::Define;
use crate::{Array, DType, Kind, Number, Order, Reduction, Result, Scalar, ops};

impl Array {
    /// NumPy's `matmul`, as a new C-contiguous array of `dtype`, or else of the promoted dtype.
    pub fn matmul(&self, other: &Self, dtype: Option<DType>) -> Result<Self> {
        if self.ndim() == 0 || other.ndim() == 0 {
            bail!(Value, "matmul needs at least one axis in each operand: use * for scalars");
        }
        let a = if self.ndim() == 1 { &self.with_axis(0)? } else { self };
        let b = if other.ndim() == 1 { &other.with_axis(1)? } else { other };
        let Some(mut shape) = product_shape(a, b) else { return Err(misfit(self, other)) };
        let product = product(a, b, &shape, dtype.unwrap_or(a.dtype().promote(b.dtype())))?;
        if self.ndim() == 1 {
            shape.remove(shape.len() - 2);
        }
        if other.ndim() == 1 {
            shape.pop();
        }
        product.shaped(&shape)
    }

    /// The numbers of rows and columns in each matrix of a stack.
    fn matrix_shape(&self) -> [usize; 2] {
        [self.shape()[self.ndim() - 2], self.shape()[self.ndim() - 1]]
    }

    fn matrix_strides(&self) -> [isize; 2] {
        [self.strides()[self.ndim() - 2], self.strides()[self.ndim() - 1]]
    }

    fn batch_shape(&self) -> &[usize] {
        &self.shape()[..self.ndim() - 2]
    }

    fn with_matrices(&self, shape: [usize; 2], strides: [isize; 2]) -> Result<Self> {
        let rank = self.ndim() - 2;
        let shape: Shape = self.batch_shape().iter().copied().chain(shape).collect();
        let strides: layout::Strides =
            self.strides()[..rank].iter().copied().chain(strides).collect();
        self.as_strided(self.offset(), &shape, &strides)
    }

    fn matrix_transpose(&self) -> Result<Self> {
        let ([rows, columns], [row, column]) = (self.matrix_shape(), self.matrix_strides());
        self.with_matrices([columns, rows], [column, row])
    }
}

/// `c = alpha * a @ b + beta * c`, in the dtype of `c`, for matrices or stacks of them.
///
/// `c` may be any view, and may overlap `a` or `b`. If `beta` is zero, it is not read.
pub fn gemm(alpha: Number, a: &Array, b: &Array, beta: Number, c: &Array) -> Result<()> {
    let apart = |x: &Array| if x.shares_storage(c) { x.copy(Order::Keep) } else { Ok(x.clone()) };
    gemm_apart(alpha, &apart(a)?, &apart(b)?, beta, c)
}

/// [`gemm`] without copies, for a `c` that has no element in common with `a` or `b`.
pub fn gemm_apart(alpha: Number, a: &Array, b: &Array, beta: Number, c: &Array) -> Result<()> {
    if a.ndim() < 2 || b.ndim() < 2 {
        bail!(Value, "gemm needs at least two axes in each operand");
    }
    let Some(shape) = product_shape(a, b) else { return Err(misfit(a, b)) };
    if c.shape() != &shape[..] {
        let (given, needed) = (show(c.shape()), show(&shape));
        bail!(Value, "the output has shape {given}, but the product has shape {needed}");
    }
    let dtype = c.dtype();
    let [alpha, beta] = [alpha, beta].map(|factor| Scalar::cast(factor, dtype));
    if fuses(a, b, &shape)? {
        return accumulate(alpha, &fused(a, b, dtype)?, beta, c);
    }
    let operand = |x: &Array| match x.dtype() == dtype {
        true => Ok(x.clone()),
        false => x.astype(dtype, Order::Keep),
    };
    Problem::new(alpha, &operand(a)?, &operand(b)?, beta, c)?.solve()
}

fn product_shape(a: &Array, b: &Array) -> Option<Shape> {
    let ([m, k], [inner, n]) = (a.matrix_shape(), b.matrix_shape());
    let mut shape = layout::copied(a.batch_shape());
    let fits = k == inner && layout::broadcast_into(&mut shape, b.batch_shape());
    shape.push(m);
    shape.push(n);
    fits.then_some(shape)
}

fn misfit(a: &Array, b: &Array) -> crate::Error {
    let (a, b) = (show(a.shape()), show(b.shape()));
    crate::Error::Value(format!("matmul: shapes {a} and {b} are not aligned"))
}

fn product(a: &Array, b: &Array, shape: &[usize], dtype: DType) -> Result<Array> {
    if fuses(a, b, shape)? {
        return fused(a, b, dtype);
    }
    let c = Array::empty(shape, dtype)?;
    let [one, zero] = [1, 0].map(|factor| Scalar::cast(factor.into(), dtype));
    Problem::new(one, &a.cast(dtype)?, &b.cast(dtype)?, zero, &c)?.solve()?;
    Ok(c)
}

/// Whether too few elements are used more than once for a kernel of ours to gain by it.
fn fuses(a: &Array, b: &Array, shape: &[usize]) -> Result<bool> {
    let ([m, k], [_, n]) = (a.matrix_shape(), b.matrix_shape());
    let results = layout::checked_size(shape, 1)?;
    if results == 0 || k <= 1 {
        return Ok(true);
    }
    // A stack that meets a single matrix is one tall matrix.
    let [rows, columns] = match [a, b].map(|x| layout::size(x.batch_shape())) {
        [_, 1] => [results / n, n],
        [1, _] if n == 1 => [m, results / m],
        _ => [m, n],
    };
    let (thinnest, work) = (rows.min(columns), results.saturating_mul(k));
    Ok(match (method::forced()?.is_some(), Device::current()?.is_cpu()) {
        (true, _) => thinnest == 1,
        // Our kernels first copy a complex operand to twice its size.
        (false, _)
            if k.max(thinnest) <= 4 && (a.dtype().is_complex() || b.dtype().is_complex()) =>
        {
            true
        }
        (false, true) if m * n > 1 && cpu::is_tiny_stack(results / (m * n), [m, n, k]) => false,
        (false, true) => thinnest == 1 || work <= 1 << 10,
        (false, false) => thinnest <= 4 || rows * columns <= 1 << 8 || work <= 1 << 20,
    })
}

/// The products are never stored, nor rounded to a half.
fn fused(a: &Array, b: &Array, dtype: DType) -> Result<Array> {
    let spread = |x: &Array, axis| match x.dtype() == dtype {
        true => x.with_axis(axis),
        false => x.cast(dtype)?.with_axis(axis),
    };
    let (a, b) = (spread(a, a.ndim())?, spread(b, b.ndim() - 2)?);
    let multiply = binary_loop(&ops::MULTIPLY, dtype.accumulator())?;
    let products = multiply.map(&[(&a).into(), (&b).into()])?;
    if let [batch @ .., m, 1, n] = products.shape() {
        return products.shaped(&[batch, &[*m, *n]].concat())?.cast(dtype);
    }
    products.sum(Reduction { axes: Some(&[-2]), keepdims: false, dtype: Some(dtype) })
}

/// `c = alpha * product + beta * c`, through the engine.
fn accumulate(alpha: Scalar, product: &Array, beta: Scalar, c: &Array) -> Result<()> {
    let scaled = |x: &Array, factor: Scalar| match factor.number().parts() {
        (1.0, 0.0) => Ok(x.clone()),
        _ => ops::MULTIPLY.apply(&[x.into(), crate::Input::Scalar(factor)]),
    };
    let mut total = scaled(product, alpha)?;
    if beta.number().parts() != (0.0, 0.0) {
        total = ops::ADD.apply(&[(&total).into(), (&scaled(c, beta)?).into()])?;
    }
    c.assign((&total).into())
}

/// Chooses how `tally.cl` keeps sums of this dtype.
fn in_software(device: &Device, sum: DType) -> Define {
    Define::Flag("IN_SOFTWARE", sum == DType::Float64 && !device.capabilities().fp64)
}

/// The dtype in which kernels keep the sums of real `dtype`. A sum of zeros and ones in float32
/// never returns to zero, and unsigned integers wrap as signed ones should.
fn sum_dtype(dtype: DType) -> DType {
    match (dtype.kind(), dtype.size()) {
        (Kind::Signed | Kind::Unsigned, 8) => DType::UInt64,
        (Kind::Signed | Kind::Unsigned, _) => DType::UInt32,
        _ => dtype.real().promote(DType::Float32),
    }
}
