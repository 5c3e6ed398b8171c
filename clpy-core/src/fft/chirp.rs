//! Bluestein's method: a transform of any length, as a convolution of a length that is easy.

use super::roots::{root, table};
use super::stage::{Ends, Machine};
use super::staged::Staged;
use super::{length, part, with_length};
use crate::{Array, Result, ops};

pub struct Chirp {
    /// `exp(-πi k² / n)` for each of the n points.
    pub chirp: Array,
    /// The transform of its conjugate, wrapped around the longer length, and divided by that.
    pub spectrum: Array,
    pub longer: Staged,
}

impl Chirp {
    pub fn new(machine: &Machine, points: usize, lines: usize) -> Result<Self> {
        let padded = easy_length(2 * points - 1);
        let longer = Staged::new(machine, &Staged::divide(machine, padded, lines, false))?;
        let power = |k: usize| (k as u128 * k as u128 % (2 * points as u128)) as usize;
        let chirp = table(machine.dtype, points, |k| root(power(k), 2 * points))?;
        let spectrum = Array::zeros(&[padded], machine.dtype)?;
        part(&spectrum, 0, points)?.assign((&chirp).into())?;
        part(&spectrum, padded - 1, padded - points)?.assign((&part(&chirp, 1, points)?).into())?;
        let scale = (padded as f64).recip();
        let ends = Ends { conjugates_source: true, conjugates_target: false, scale };
        longer.run(machine, &spectrum, &spectrum, ends)?;
        Ok(Self { chirp, spectrum, longer })
    }

    pub fn run(&self, machine: &Machine, source: &Array, target: &Array, ends: Ends) -> Result<()> {
        let times = |a: &Array, b: &Array| ops::MULTIPLY.apply(&[a.into(), b.into()]);
        let conjugate_if = |wanted: bool, array: &Array| match wanted {
            true => ops::CONJUGATE.apply(&[array.into()]),
            false => Ok(array.clone()),
        };
        let (points, padded) = (length(source), self.spectrum.size());
        let signal = Array::empty(&with_length(source, padded), machine.dtype)?;
        let chirped = times(&conjugate_if(ends.conjugates_source, source)?, &self.chirp)?;
        part(&signal, 0, points)?.assign((&chirped).into())?;
        part(&signal, points, padded)?.assign(0.into())?;
        drop(chirped);

        let transformed = Array::empty(signal.shape(), machine.dtype)?;
        self.longer.run(machine, &signal, &transformed, Ends::new(false, 1.0))?;
        let filtered = times(&transformed, &self.spectrum)?;
        drop(transformed);
        self.longer.run(machine, &filtered, &signal, Ends::new(true, ends.scale))?;
        let result = times(&part(&signal, 0, points)?, &self.chirp)?;
        target.assign((&conjugate_if(ends.conjugates_target, &result)?).into())
    }
}

/// The first length from `least` on that is a power of two times a small odd number.
fn easy_length(least: usize) -> usize {
    let lengths = [1, 3, 5, 7, 9, 15, 25].map(|odd| odd * least.div_ceil(odd).next_power_of_two());
    lengths.into_iter().fold(usize::MAX, usize::min)
}
