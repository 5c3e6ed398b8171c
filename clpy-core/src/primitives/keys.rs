//! The order of sorting, in which NaN comes last, and unsigned keys that have that order.

use std::sync::LazyLock;

use crate::ir::{Element, Value, stored_type};
use crate::ops::{Loop, Row, Ufunc};
use crate::{Array, DType, Kind, Result, Scalar};

/// The maps between a real dtype and its keys.
pub struct Keys {
    /// One key for each bit pattern, so that `decode` undoes it.
    pub encode: &'static Loop,
    pub decode: &'static Loop,
    /// One key for values that tie: both zeros, and every NaN.
    pub rank: &'static Loop,
}

/// Whether the first operand sorts before the second.
pub static PRECEDES: LazyLock<Ufunc> = LazyLock::new(|| {
    Row::new("precedes", "TT->?")
        .real(|[a, b]| a.lt(b) | (b.is_nan() & !a.is_nan()))
        .complex(|[a, b]| {
            let by_value = a.re.lt(b.re) | (!a.re.gt(b.re) & a.im.lt(b.im));
            let by_nan =
                |a: Value, b: Value, tie: Value| a.is_nan().eq(b.is_nan()).select(tie, b.is_nan());
            by_nan(a.re, b.re, by_nan(a.im, b.im, by_value))
        })
        .finish()
});

impl Keys {
    pub fn of(dtype: DType) -> &'static Self {
        static ALL: LazyLock<Vec<Keys>> =
            LazyLock::new(|| DType::all().map(|dtype| Keys::new(dtype.real())).collect());
        &ALL[dtype as usize]
    }

    pub fn dtype(&self) -> DType {
        self.encode.outputs[0]
    }

    fn new(dtype: DType) -> Self {
        let key = unsigned(dtype.size());
        let bits = move |x: Element| x.to_stored(dtype)[0].bitcast(stored_type(key));
        let constant = move |value: f64| bits(Element::constant(Scalar::cast(value.into(), dtype)));
        let last_bit = 8 * dtype.size() as i64 - 1;
        let sign = move |x: Value| x.literal(1_i64 << last_bit);
        let spread_sign = move |x: Value| (x.bitcast(x.ty.signed()) >> last_bit).bitcast(x.ty);
        // Flipping puts the negative NaNs first. Subtracting their number wraps them to the end.
        let negative_nans = move || !constant(f64::NEG_INFINITY);

        let encode = move |x: Value| match dtype.kind() {
            Kind::Float => (x ^ (spread_sign(x) | sign(x))) - negative_nans(),
            Kind::Signed => x ^ sign(x),
            _ => x,
        };
        let decode = move |key: Value| match dtype.kind() {
            Kind::Float => {
                let flipped = key + negative_nans();
                flipped ^ (!spread_sign(flipped) | sign(key))
            }
            _ => encode(key),
        };
        let rank = move |x: Value| match dtype.kind() {
            Kind::Float => {
                encode(x.unless(x.eq(sign(x)), 0)).min(encode(constant(f64::INFINITY)) + 1)
            }
            _ => encode(x),
        };
        Self {
            encode: Loop::leak("sort_key", &[dtype], &[key], move |x| {
                vec![encode(bits(x[0])).into()]
            }),
            decode: Loop::leak("from_sort_key", &[key], &[dtype], move |x| {
                vec![Element::from_stored(dtype, |ty| decode(x[0].real()).bitcast(ty))]
            }),
            rank: Loop::leak("rank_key", &[dtype], &[key], move |x| vec![rank(bits(x[0])).into()]),
        }
    }
}

/// The unsigned dtype of this many bytes.
pub fn unsigned(size: usize) -> DType {
    [DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64][size.ilog2() as usize]
}

impl Array {
    /// A new C-contiguous array from a loop of one input.
    pub(super) fn mapped(&self, op: &'static Loop) -> Result<Self> {
        op.map(&[self.into()])
    }
}
