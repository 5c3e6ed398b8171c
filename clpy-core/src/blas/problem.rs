//! Brings any product to a form that a kernel takes.

use smallvec::{SmallVec, smallvec};

use super::{Method, accumulate, check, sum_dtype};
use crate::device::Device;
use crate::layout::{self, Shape, Strides};
use crate::opencl::Argument;
use crate::template::{Grid, Kernels, Pass};
use crate::{Array, DType, Order, Reduction, Result, Scalar, ops};

/// How many leading axes the kernels can walk.
const BATCH_AXES: usize = 3;

/// `c = alpha * a @ b + beta * c`. The arrays have the same leading axes, none is empty, and `c`
/// shares no element with the others.
#[derive(Clone)]
pub struct Problem {
    pub alpha: Scalar,
    pub a: Array,
    pub b: Array,
    pub beta: Scalar,
    pub c: Array,
}

impl Problem {
    pub fn new(alpha: Scalar, a: &Array, b: &Array, beta: Scalar, c: &Array) -> Result<Self> {
        let spread = |x: &Array| match x.batch_shape() == c.batch_shape() {
            true => Ok(x.clone()),
            false => x.broadcast_to(&[c.batch_shape(), &x.matrix_shape()].concat()),
        };
        Ok(Self { alpha, a: spread(a)?, b: spread(b)?, beta, c: c.clone() })
    }

    /// `a` is m by k, and `b` is k by n.
    pub fn sizes(&self) -> [usize; 3] {
        let ([m, k], [_, n]) = (self.a.matrix_shape(), self.b.matrix_shape());
        [m, n, k]
    }

    pub fn matrices(&self) -> usize {
        layout::size(self.c.batch_shape())
    }

    /// The `Problem` of `problem.cl`.
    fn words(&self) -> SmallVec<[u64; 24]> {
        let missing = BATCH_AXES - self.c.batch_shape().len();
        let mut words: SmallVec<_> = self.sizes().map(|size| size as u64).into_iter().collect();
        words.extend(std::iter::repeat_n(1, missing));
        words.extend(self.c.batch_shape().iter().map(|&extent| extent as u64));
        for array in [&self.a, &self.b, &self.c] {
            words.push(array.offset() as u64);
            words.extend(std::iter::repeat_n(0, missing));
            words.extend(array.strides().iter().map(|&stride| stride as u64));
        }
        words
    }

    /// Launches a kernel whose parameters start with this problem, and go on with `more`.
    pub fn run(
        &self,
        kernels: &Kernels,
        name: &'static str,
        grid: Grid,
        more: &[Pass],
    ) -> Result<()> {
        let (words, sum) = (self.words(), sum_dtype(self.c.dtype()));
        let [alpha, beta] = [self.alpha, self.beta].map(|factor| factor.astype(sum).to_bytes());
        let mut values: SmallVec<[_; 12]> = smallvec![
            Pass::Read(&self.a),
            Pass::Read(&self.b),
            Pass::Write(&self.c),
            Pass::Value(Argument::Words(&words)),
            Pass::Value(Argument::Bytes(&alpha)),
            Pass::Value(Argument::Bytes(&beta)),
        ];
        values.extend_from_slice(more);
        kernels.launch(name, grid, &values)
    }

    pub fn solve(self) -> Result<()> {
        if repeats_elements(&self.c) {
            return self.through(self.c.dtype(), Self::solve);
        }
        let problem = self.merged()?;
        if problem.c.dtype().is_complex() { problem.solve_complex() } else { problem.solve_real() }
    }

    /// Solves for a new, dense array of `dtype`, and leaves the rest to the engine.
    fn through(&self, dtype: DType, solve: impl FnOnce(Self) -> Result<()>) -> Result<()> {
        let product = Array::empty(self.c.shape(), dtype)?;
        solve(Self::plain(&self.a, &self.b, &product))?;
        accumulate(self.alpha, &product, self.beta, &self.c)
    }

    /// `c = a @ b`
    pub fn plain(a: &Array, b: &Array, c: &Array) -> Self {
        let [alpha, beta] = [1, 0].map(|factor| Scalar::cast(factor.into(), c.dtype()));
        Self { alpha, a: a.clone(), b: b.clone(), beta, c: c.clone() }
    }

    fn transposed(&self) -> Result<Self> {
        let (a, b) = (self.b.matrix_transpose()?, self.a.matrix_transpose()?);
        Ok(Self { a, b, c: self.c.matrix_transpose()?, ..*self })
    }

    /// With the rows of `c` along memory, as few leading axes as strides allow, and those along
    /// which `b` is constant as more rows.
    fn merged(self) -> Result<Self> {
        let [row, column] = self.c.matrix_strides().map(isize::unsigned_abs);
        let [m, n, _] = self.sizes();
        let problem = if n == 1 || (row < column && m > 1) { self.transposed()? } else { self };
        let Self { a, b, c, .. } = &problem;
        let rank = c.ndim() - 2;
        if rank == 0 {
            return Ok(problem);
        }
        let rows = (c.shape()[rank], [a.strides()[rank], 0, c.strides()[rank]]);
        let mut axes: SmallVec<[(usize, [isize; 3]); 4]> = smallvec![rows];
        for axis in (0..rank).rev().filter(|&axis| c.shape()[axis] > 1) {
            let (extent, strides) = (c.shape()[axis], [a, b, c].map(|x| x.strides()[axis]));
            match &mut axes[0] {
                inner @ (1, _) if strides[1] == 0 => *inner = (extent, strides),
                inner if inner.1.map(|stride| stride * inner.0 as isize) == strides => {
                    inner.0 *= extent
                }
                _ => axes.insert(0, (extent, strides)),
            }
        }
        let view = |which: usize, x: &Array| {
            let mut shape: Shape = axes.iter().map(|axis| axis.0).collect();
            let mut strides: Strides = axes.iter().map(|axis| axis.1[which]).collect();
            if which == 1 {
                (shape[axes.len() - 1], strides[axes.len() - 1]) =
                    (x.shape()[rank], x.strides()[rank]);
            }
            shape.push(x.shape()[rank + 1]);
            strides.push(x.strides()[rank + 1]);
            x.as_strided(x.offset(), &shape, &strides)
        };
        Ok(Self { a: view(0, a)?, b: view(1, b)?, c: view(2, c)?, ..problem })
    }

    /// Seen as real numbers, `a` and `c` have twice the columns. Each row of `b` then needs `i`
    /// times itself below it.
    fn solve_complex(self) -> Result<()> {
        let (alpha, beta) = (self.alpha.number().parts(), self.beta.number().parts());
        if alpha.1 != 0.0 || beta.1 != 0.0 || self.c.matrix_strides()[1] != 1 {
            return self.through(self.c.dtype(), Self::solve_complex);
        }
        let (real, [_, n, k]) = (self.c.dtype().real(), self.sizes());
        let a = match self.a.matrix_strides() {
            [_, 1] => self.a.clone(),
            _ => distinct(&self.a)?.copy(Order::C)?,
        };
        let b = distinct(&self.b)?;
        let doubled = Array::empty(&[b.batch_shape(), &[k, 2 * n]].concat(), b.dtype())?;
        let half = |start: usize| {
            let view = doubled.with_matrices([k, n], doubled.matrix_strides())?;
            view.as_strided(start as isize, view.shape(), view.strides())
        };
        half(0)?.assign((&b).into())?;
        // Multiplying by i would turn an infinity into NaN.
        let (turned, negated) = (half(n)?, ops::NEGATIVE.apply(&[(&b.complex_part(1)).into()])?);
        turned.complex_part(0).assign((&negated).into())?;
        turned.complex_part(1).assign((&b.complex_part(0)).into())?;
        let b = doubled.view_as(real)?.shaped(&[b.batch_shape(), &[2 * k, 2 * n]].concat())?;
        let (alpha, beta) = (self.alpha.astype(real), self.beta.astype(real));
        Self::new(alpha, &a.view_as(real)?, &b, beta, &self.c.view_as(real)?)?.solve_real()
    }

    fn solve_real(self) -> Result<()> {
        let (device, dtype) = (Device::current()?, self.a.dtype());
        let (method, sum) = (Method::choose(device, &self)?, sum_dtype(dtype));
        if method.reads(dtype) || (dtype.is_integer() && dtype.size() == sum.size()) {
            return self.solve_in_parts(method);
        }
        let widened = |x: &Array| distinct(x)?.astype(sum, Order::Keep)?.broadcast_to(x.shape());
        let product = Array::empty(self.c.shape(), sum)?;
        Self::plain(&widened(&self.a)?, &widened(&self.b)?, &product).solve_in_parts(method)?;
        // Integers of two signs would be added up in a float.
        let product = if dtype.is_inexact() { product } else { product.cast(dtype)? };
        accumulate(self.alpha, &product, self.beta, &self.c)
    }

    /// Cuts k into parts if the results are too few to occupy the device.
    fn solve_in_parts(self, method: Method) -> Result<()> {
        let (parts, [m, n, k]) = (method.parts(Device::current()?, &self), self.sizes());
        if parts == 1 {
            return self.launch(method);
        }
        let (length, dtype) = (k / parts, self.c.dtype());
        let sum = if dtype.is_integer() { dtype } else { sum_dtype(dtype) };
        let partials = Array::empty(&[&[parts + 1], self.c.shape()].concat(), sum)?;
        let cut = |first: usize, count: usize, length: usize| {
            let stack = |x: &Array, shape: [usize; 2], step: isize, start: isize| {
                let shape = [&[count], self.c.batch_shape(), &shape].concat();
                x.as_strided(x.offset() + start, &shape, &[&[step], x.strides()].concat())
            };
            let (start, step) = ((first * (k / parts)) as isize, length as isize);
            let (along_a, along_b) = (self.a.matrix_strides()[1], self.b.matrix_strides()[0]);
            let apart = partials.strides()[0];
            let shape = [&[count], self.c.shape()].concat();
            Self::plain(
                &stack(&self.a, [m, length], step * along_a, start * along_a)?,
                &stack(&self.b, [length, n], step * along_b, start * along_b)?,
                &partials.as_strided(first as isize * apart, &shape, partials.strides())?,
            )
            .launch(method)
        };
        cut(0, parts, length)?;
        let rest = k % parts;
        if rest > 0 {
            cut(parts, 1, rest)?;
        }
        let shape = [&[parts + usize::from(rest > 0)], self.c.shape()].concat();
        let how = Reduction { axes: Some(&[0]), keepdims: false, dtype: Some(sum) };
        let product = partials.as_strided(0, &shape, partials.strides())?.sum(how)?;
        accumulate(self.alpha, &product, self.beta, &self.c)
    }

    /// Walks the leading axes that a kernel cannot.
    fn launch(&self, method: Method) -> Result<()> {
        let batch = self.c.batch_shape();
        let walked = if method == Method::ClBlast { 0 } else { BATCH_AXES };
        let shortest = (0..batch.len()).min_by_key(|&axis| batch[axis]);
        let Some(axis) = shortest.filter(|_| batch.len() > walked) else {
            return self.launch_or_replace(method);
        };
        (0..batch[axis] as isize).try_for_each(|index| {
            let slice = |x: &Array| {
                let (mut shape, mut strides) = (Shape::from(x.shape()), Strides::from(x.strides()));
                shape.remove(axis);
                x.as_strided(x.offset() + index * strides.remove(axis), &shape, &strides)
            };
            Self { a: slice(&self.a)?, b: slice(&self.b)?, c: slice(&self.c)?, ..*self }
                .launch(method)
        })
    }

    /// A kernel that does not build has written nothing, so another method can take its place.
    fn launch_or_replace(&self, method: Method) -> Result<()> {
        let Err(error) = method.launch(self) else { return Ok(()) };
        let device = Device::current()?;
        if device.can_work_round(&error) && check::withdraw(device, method, self.a.dtype())? {
            return self.clone().solve_real();
        }
        Err(error)
    }
}

/// The stack without the matrices that broadcasting repeats.
fn distinct(x: &Array) -> Result<Array> {
    let mut shape = Shape::from(x.shape());
    (0..x.ndim() - 2).filter(|&axis| x.strides()[axis] == 0).for_each(|axis| shape[axis] = 1);
    x.as_strided(x.offset(), &shape, x.strides())
}

/// Whether strides might show an element twice, so that work-items would race to write it.
fn repeats_elements(x: &Array) -> bool {
    let mut axes = layout::runs(x.shape(), x.strides());
    axes.sort_by_key(|axis| axis.1.unsigned_abs());
    let mut reach = 0;
    axes.iter().any(|&(extent, stride)| {
        let is_within = stride.unsigned_abs() <= reach;
        reach += (extent - 1) * stride.unsigned_abs();
        is_within
    })
}
