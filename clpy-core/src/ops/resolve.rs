//! Chooses the loop for a call, by NumPy 2's rules.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::{Loop, Ufunc};
use crate::error::bail;
use crate::{Casting, DType, Kind, Number, Result};

/// What decides an operand's part in promotion.
#[derive(Clone, Copy, Debug)]
pub enum OperandType {
    /// An array or a typed scalar.
    Strong(DType),
    /// A plain number, which adapts to the others.
    Weak(Number),
}

impl OperandType {
    fn dtype(self) -> DType {
        match self {
            Self::Strong(dtype) => dtype,
            Self::Weak(number) => number.default_dtype(),
        }
    }

    fn fits(self, slot: DType) -> bool {
        match self {
            Self::Strong(dtype) => dtype.can_cast(slot, Casting::Safe),
            Self::Weak(number) => number.adapts_to(slot),
        }
    }

    /// A number stays weak only beside an operand of its own kind or a higher one. Floats
    /// and complex numbers count as one kind.
    fn beside(self, strongest: Option<DType>) -> Self {
        match (self, strongest) {
            (Self::Weak(number), Some(dtype)) if number.adapts_to(dtype) || dtype.is_inexact() => {
                self
            }
            _ => Self::Strong(self.dtype()),
        }
    }

    /// The dtype that holds all of `operands`, like `numpy.result_type`.
    pub fn promote(operands: &[Self]) -> DType {
        let strongest = strongest(operands);
        let all_fit = |&to: &DType| operands.iter().all(|each| each.beside(strongest).fits(to));
        DType::all().find(all_fit).unwrap_or(DType::Complex128)
    }
}

fn strongest(operands: &[OperandType]) -> Option<DType> {
    let strong = operands.iter().filter_map(|operand| match operand {
        OperandType::Strong(dtype) => Some(*dtype),
        OperandType::Weak(_) => None,
    });
    strong.max()
}

/// The last few choices of a loop. Each is a call's signature above a byte with the loop's position.
#[derive(Default)]
pub(super) struct Choices([AtomicU64; 8]);

/// All that decides the loop, as a number that is not zero, if it fits.
fn signature(operands: impl Iterator<Item = OperandType>, dtype: Option<DType>) -> Option<u64> {
    let code = |operand: OperandType| match operand {
        OperandType::Strong(dtype) => 1 + dtype as u64,
        OperandType::Weak(number) => 33 + number.default_dtype() as u64,
    };
    let first = 64 + dtype.map_or(0, |dtype| code(OperandType::Strong(dtype)));
    operands.map(code).try_fold(first, |all, code| (all < 1 << 50).then_some(all << 6 | code))
}

impl Ufunc {
    /// The first loop that holds every operand; with `dtype`, the first that gives that dtype.
    #[inline]
    pub fn resolve(
        &self,
        operands: &[impl Into<OperandType> + Copy],
        dtype: Option<DType>,
    ) -> Result<&Loop> {
        let types = || operands.iter().map(|&operand| operand.into());
        let search = || self.search(&types().collect::<SmallVec<[_; 4]>>(), dtype);
        // Which loop compares with an integer depends on its value.
        let by_value = self.compares
            && types().any(|each| matches!(each, OperandType::Weak(Number::Int(..0 | 128..))));
        let Some(signature) = signature(types(), dtype).filter(|_| !by_value) else {
            return search();
        };
        let choice = &self.choices.0[(signature % 61) as usize % 8];
        let known = choice.load(Relaxed);
        if known >> 8 == signature {
            return Ok(&self.loops[usize::from(known as u8)]);
        }
        let found = search()?;
        if let Some(position @ ..256) = self.loops.iter().position(|each| each == found) {
            choice.store(signature << 8 | position as u64, Relaxed);
        }
        Ok(found)
    }

    fn search(&self, operands: &[OperandType], dtype: Option<DType>) -> Result<&Loop> {
        let strongest = strongest(operands);
        let mut types: SmallVec<[_; 4]> = operands.iter().map(|o| o.beside(strongest)).collect();
        let highest = types.iter().map(|operand| operand.dtype().kind()).max();
        if let (Some(advice), Some(Kind::Bool), None | Some(DType::Bool)) =
            (self.refuses_bool, highest, dtype)
        {
            bail!(Type, "{} is not supported for booleans; {advice}", self.name);
        }
        let is_half = strongest == Some(DType::Float16) && highest == Some(Kind::Float);
        if self.integers_as_float && highest < Some(Kind::Float) || self.halves_as_float && is_half
        {
            types.fill(OperandType::Strong(DType::Float64));
        }

        let holds = |each: &&Loop| types.iter().zip(&each.inputs).all(|(t, &slot)| t.fits(slot));
        let mut found = self.loops.iter().find(holds);
        if let Some(dtype) = dtype {
            let gives = |each: &&Loop| each.outputs.iter().all(|&output| output == dtype);
            let keeps_kinds = |each: &&Loop| {
                types.iter().zip(&each.inputs).all(|(t, slot)| t.dtype().kind() <= slot.kind())
            };
            let candidates = self.loops.iter().filter(gives);
            found = found.filter(gives).or(candidates.clone().find(keeps_kinds));
            found = found.or(candidates.into_iter().next());
        }
        let Some(found) = found else {
            let given: Vec<_> = types.iter().map(|operand| operand.dtype().name()).collect();
            let result = dtype.map(|dtype| format!(" and a result of {dtype}")).unwrap_or_default();
            bail!(Type, "{} has no loop for operands of ({}){result}", self.name, given.join(", "));
        };
        match self.compares {
            true => Ok(self.widened_for_comparison(found, &mut types)),
            false => Ok(found),
        }
    }

    /// `int8_array < 1000` is simply true, where `int8_array + 1000` is an error.
    fn widened_for_comparison<'a>(
        &'a self,
        found: &'a Loop,
        types: &mut [OperandType],
    ) -> &'a Loop {
        let mut widened = false;
        for (operand, &slot) in types.iter_mut().zip(&found.inputs) {
            let number = match *operand {
                OperandType::Weak(number) if number.to_scalar(slot).is_err() => number,
                _ => continue,
            };
            let dtype = number.default_dtype();
            *operand =
                OperandType::Strong(number.to_scalar(dtype).map_or(DType::Float64, |_| dtype));
            widened = true;
        }
        if widened { self.search(types, None).unwrap_or(found) } else { found }
    }
}
