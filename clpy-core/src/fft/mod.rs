//! Fourier transforms along the last axis of strided views.
//!
//! One kernel for each precision serves every length and layout ([`stage`]). Long lines take
//! several launches of it ([`staged`]), and lengths with a large prime factor become convolutions
//! ([`chirp`]).

mod chirp;
mod roots;
mod stage;
mod staged;

use chirp::Chirp;
use stage::{Ends, Machine, Stage};
use staged::Staged;

use crate::error::bail;
use crate::layout::{self, Shape};
use crate::{Array, DType, Order, Result, ops};

/// The transforms that a plan is made for.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub points: usize,
    /// complex64 or complex128.
    pub dtype: DType,
    /// Whether the lines are real, and their transforms hold only `points / 2 + 1` values.
    pub is_real: bool,
    /// How many lines there will be. Like `is_strided`, this affects only the speed.
    pub lines: usize,
    /// Whether the points of a line will lie apart in memory.
    pub is_strided: bool,
}

/// The route and the tables for transforms of one length, on the device that was current.
pub struct Plan {
    request: Request,
    machine: Machine,
    route: Route,
}

enum Route {
    /// Complex lines, and real ones of odd length.
    Whole(Complex),
    /// Real lines, as complex ones of half the length that one stage transforms and untangles.
    ShortHalves(Stage),
    /// The same with a launch, and roots, of its own to untangle.
    LongHalves(Complex, Array),
}

enum Complex {
    Staged(Staged),
    Chirp(Box<Chirp>),
}

impl Complex {
    fn new(machine: &Machine, Request { points, lines, is_strided, .. }: Request) -> Result<Self> {
        Ok(if Staged::can_transform(machine, points) {
            Self::Staged(Staged::new(machine, &Staged::divide(machine, points, lines, is_strided))?)
        } else {
            Self::Chirp(Chirp::new(machine, points, lines)?.into())
        })
    }

    fn run(&self, machine: &Machine, source: &Array, target: &Array, ends: Ends) -> Result<()> {
        match self {
            Self::Staged(staged) => staged.run(machine, source, target, ends),
            Self::Chirp(chirp) => chirp.run(machine, source, target, ends),
        }
    }

    fn table_bytes(&self) -> usize {
        let (staged, own) = match self {
            Self::Staged(staged) => (staged, 0),
            Self::Chirp(it) => (&it.longer, it.chirp.nbytes() + it.spectrum.nbytes()),
        };
        staged.stages.iter().fold(own, |bytes, stage| bytes + stage.roots.nbytes())
    }
}

impl Plan {
    pub fn new(request: Request) -> Result<Self> {
        let Request { points, dtype, lines, .. } = request;
        if points == 0 || !dtype.is_complex() {
            bail!(Value, "there is no Fourier transform of {points} points in {dtype}");
        }
        let machine = Machine::new(dtype)?;
        // Tables grow with the length, so one that no array could have is refused first.
        Array::zeros(&[points], dtype.real())?;
        let half = points / 2;
        let route = if !request.is_real || points % 2 == 1 {
            Route::Whole(Complex::new(&machine, request)?)
        } else if Staged::can_transform(&machine, half)
            && Staged::divide(&machine, half, lines, false).len() == 1
        {
            Route::ShortHalves(Stage::new(&machine, half, 1, true)?)
        } else {
            let roots = roots::table(dtype, half / 2 + 1, |power| roots::root(power, points))?;
            let halves = Request { points: half, is_strided: false, ..request };
            Route::LongHalves(Complex::new(&machine, halves)?, roots)
        };
        Ok(Self { request, machine, route })
    }

    /// The device memory that the plan holds.
    pub fn table_bytes(&self) -> usize {
        match &self.route {
            Route::Whole(complex) => complex.table_bytes(),
            Route::ShortHalves(stage) => stage.roots.nbytes(),
            Route::LongHalves(complex, roots) => complex.table_bytes() + roots.nbytes(),
        }
    }

    /// Writes the transforms of `source`, times `scale`, to `target`, which may be the same view.
    /// Real lines are the source of a forward transform, and the target of an inverse one.
    pub fn run(&self, source: &Array, target: &Array, is_inverse: bool, scale: f64) -> Result<()> {
        let (signal, spectrum) = if is_inverse { (target, source) } else { (source, target) };
        self.check(signal, spectrum)?;
        if source.size() == 0 {
            return Ok(());
        }
        if source.shares_storage(target) && !source.is_same_view(target) {
            return self.run(&source.copy(Order::Keep)?, target, is_inverse, scale);
        }
        let ends = Ends::new(is_inverse, scale);
        match &self.route {
            Route::Whole(complex) if !self.request.is_real => {
                complex.run(&self.machine, source, target, ends)
            }
            _ if is_inverse => self.to_real(source, target, ends),
            _ => self.to_complex(source, target, ends),
        }
    }

    fn check(&self, signal: &Array, spectrum: &Array) -> Result<()> {
        let Request { points, dtype, is_real, .. } = self.request;
        let (signal_dtype, kept) =
            if is_real { (dtype.real(), points / 2 + 1) } else { (dtype, points) };
        if (signal.dtype(), spectrum.dtype()) != (signal_dtype, dtype)
            || signal.shape().last() != Some(&points)
            || *spectrum.shape() != *with_length(signal, kept)
        {
            let [a, b] = [signal, spectrum].map(|it| (layout::show(it.shape()), it.dtype()));
            bail!(Value, "the plan does not transform {} of {} to {} of {}", a.0, a.1, b.0, b.1);
        }
        Ok(())
    }

    fn to_complex(&self, source: &Array, target: &Array, ends: Ends) -> Result<()> {
        let (machine, dtype) = (&self.machine, self.request.dtype);
        let pairs = || source.view_as(dtype).or_else(|_| source.copy(Order::C)?.view_as(dtype));
        let halved = Ends { scale: ends.scale / 2.0, ..ends };
        match &self.route {
            Route::Whole(complex) => {
                let whole = source.astype(dtype, Order::C)?;
                complex.run(machine, &whole, &whole, ends)?;
                target.assign((&part(&whole, 0, length(target))?).into())
            }
            Route::ShortHalves(stage) => stage.launch(machine, &pairs()?, target, halved),
            Route::LongHalves(complex, roots) => {
                let pairs = pairs()?;
                let tangled = Array::empty(pairs.shape(), dtype)?;
                complex.run(machine, &pairs, &tangled, halved)?;
                through_dense(target, |dense| machine.untangle(&tangled, dense, roots))
            }
        }
    }

    fn to_real(&self, source: &Array, target: &Array, ends: Ends) -> Result<()> {
        let (machine, dtype) = (&self.machine, self.request.dtype);
        match &self.route {
            Route::Whole(complex) => {
                let (kept, points) = (length(source), length(target));
                let whole = Array::empty(target.shape(), dtype)?;
                let positive = part(source, 1, kept)?;
                let mirrored = ops::CONJUGATE.apply(&[(&positive).into()])?;
                part(&whole, 0, 1)?.assign((&part(source, 0, 1)?.complex_part(0)).into())?;
                part(&whole, 1, kept)?.assign((&positive).into())?;
                part(&whole, points - 1, kept - 1)?.assign((&mirrored).into())?;
                drop(mirrored);
                complex.run(machine, &whole, &whole, ends)?;
                target.assign((&whole.complex_part(0)).into())
            }
            Route::ShortHalves(stage) => through_dense(target, |dense| {
                stage.launch(machine, source, &dense.view_as(dtype)?, ends)
            }),
            Route::LongHalves(complex, roots) => {
                let tangled = Array::empty(&with_length(source, length(source) - 1), dtype)?;
                machine.untangle(&source.contiguous()?, &tangled, roots)?;
                through_dense(target, |dense| {
                    complex.run(machine, &tangled, &dense.view_as(dtype)?, ends)
                })
            }
        }
    }
}

/// Fills `target` by a function that can write only a C-contiguous array at the start of storage.
fn through_dense(target: &Array, fill: impl FnOnce(&Array) -> Result<()>) -> Result<()> {
    if target.is_c_contiguous() && target.offset() == 0 {
        return fill(target);
    }
    let dense = Array::empty(target.shape(), target.dtype())?;
    fill(&dense)?;
    target.assign((&dense).into())
}

/// The extent of the last axis.
fn length(array: &Array) -> usize {
    array.shape()[array.ndim() - 1]
}

fn with_length(array: &Array, length: usize) -> Shape {
    array.shape()[..array.ndim() - 1].iter().copied().chain([length]).collect()
}

/// The last axis from `start` towards `stop`, in either direction.
fn part(array: &Array, start: usize, stop: usize) -> Result<Array> {
    let (mut strides, last) = (array.strides().to_vec(), array.ndim() - 1);
    let offset = array.offset() + start as isize * strides[last];
    strides[last] *= if stop < start { -1 } else { 1 };
    array.as_strided(offset, &with_length(array, start.abs_diff(stop)), &strides)
}

/// In increasing order, with repeats.
fn prime_factors(mut number: usize) -> Vec<usize> {
    let (mut factors, mut trial) = (vec![], 2);
    while trial * trial <= number {
        if number.is_multiple_of(trial) {
            factors.push(trial);
            number /= trial;
        } else {
            trial += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
