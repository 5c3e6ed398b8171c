//! Tries a method that rests on a vendor's instructions or on a library, before it is trusted.

use std::sync::LazyLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::problem::Problem;
use super::{Method, sum_dtype};
use crate::device::Device;
use crate::{Array, DType, Error, Order, Reduction, Result, Scalar, ops};

/// A device number, a method and a dtype.
type Subject = (usize, Method, DType);

static VERDICTS: LazyLock<Mutex<FxHashMap<Subject, bool>>> = LazyLock::new(Mutex::default);

/// The portable kernels serve all the dtypes that have the same sums.
fn subject(device: &Device, method: Method, dtype: DType) -> Subject {
    (device.number(), method, if is_portable(method) { sum_dtype(dtype) } else { dtype })
}

pub fn is_sound(device: &Device, method: Method, dtype: DType) -> Result<bool> {
    let key = subject(device, method, dtype);
    if let Some(&verdict) = VERDICTS.lock().get(&key) {
        return Ok(verdict);
    }
    if is_portable(method) {
        return Ok(true);
    }
    let verdict = match agrees(device, method, dtype) {
        // This says nothing about the method.
        Err(error) if error.is_out_of_memory() => return Err(error),
        Err(error @ Error::Interrupted(_)) => return Err(error),
        outcome => outcome.unwrap_or(false),
    };
    VERDICTS.lock().insert(key, verdict);
    Ok(verdict)
}

/// Gives up a method whose kernel did not build, unless it is the last resort.
pub fn withdraw(device: &Device, method: Method, dtype: DType) -> Result<bool> {
    let last = Method::candidates(device, dtype)?.into_iter().rfind(|&other| is_portable(other));
    let has_other = last.is_some_and(|last| last != method);
    if has_other {
        VERDICTS.lock().insert(subject(device, method, dtype), false);
    }
    Ok(has_other)
}

fn is_portable(method: Method) -> bool {
    matches!(method, Method::Registers(_) | Method::LocalMemory(_))
}

/// Small integers with no short period, so that every order of summation gives the same bits.
pub fn pattern([rows, columns]: [usize; 2], dtype: DType, order: Order) -> Result<Array> {
    let count = Array::ramp(&[rows, columns], 0, &[columns as isize, 1])?;
    let mut values = ops::SQUARE.apply(&[(&count).into()])?;
    for (ufunc, operand) in [(&ops::REMAINDER, 8191), (&ops::REMAINDER, 5), (&ops::SUBTRACT, 2)] {
        values = ufunc.apply(&[(&values).into(), operand.into()])?;
    }
    values.astype(dtype, order)
}

/// Compares with a portable kernel: in both layouts, with ragged edges, with and without `beta`.
fn agrees(device: &Device, method: Method, dtype: DType) -> Result<bool> {
    let portable = Method::candidates(device, dtype)?.into_iter().find(|&other| is_portable(other));
    let Some(portable) = portable else { return Ok(false) };
    let ragged = [67, 93, 45];
    let mut cases = vec![(ragged, Order::F, 3)];
    if method == Method::ClBlast {
        // It has other kernels for large matrices.
        let large = if device.is_cpu() { [1031, 1040, 1024] } else { [2055, 2064, 2048] };
        cases.extend([(ragged, Order::C, 0), (large, Order::C, 0), (large, Order::F, 3)]);
    } else {
        // Enough tiles for the largest kind to be used.
        let side = 128 * (device.capabilities().compute_units.isqrt() + 1);
        cases.push(([side, side, 80], Order::C, 0));
    }
    for ([m, n, k], order, beta) in cases {
        let solve = |method: Method, dtype: DType| {
            let c = match beta {
                0 => Array::full(&[m, n], Scalar::cast(f64::NAN.into(), dtype))?,
                _ => pattern([m, n], dtype, Order::C)?,
            };
            let (a, b) = (pattern([m, k], dtype, order)?, pattern([k, n], dtype, order)?);
            let [alpha, beta] = [-2, beta].map(|factor| Scalar::cast(factor.into(), dtype));
            method.launch(&Problem::new(alpha, &a, &b, beta, &c)?).map(|()| c)
        };
        let (got, expected) = (solve(method, dtype)?, solve(portable, sum_dtype(dtype))?);
        let wrong = ops::NOT_EQUAL.apply(&[(&got).into(), (&expected.cast(dtype)?).into()])?;
        if wrong.sum(Reduction::default())?.item()?.number() != 0.into() {
            return Ok(false);
        }
    }
    Ok(true)
}
