//! Random numbers. Each row starts with an element's index, the number of the draw and the key,
//! and is a pure function of them: it fuses like any other, and no route changes its bits.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use crate::DType;
use crate::ir::{Element, Function, Type, Value, stored_type};
use crate::ops::Row;

table! {
    RANDOM_BITS = Row::<3>::new("random_bits", "qQQ->QQ").only(DType::UInt64, |x| Block::at(&x).halves());
    /// From zero to the last input, inclusive.
    RANDOM_INTEGER = Row::<4>::new("random_integer", "qQQQ->Q").only(DType::UInt64, |x| Block::at(&x).up_to(x[3]));
    RANDOM_UNIFORM = continuous("random_uniform", |block, ty| from_zero(block.low, ty));
    RANDOM_OPEN_UNIFORM = continuous("random_open_uniform", |block, ty| inside(block.low, ty));
    RANDOM_NORMAL = continuous("random_normal", |block, ty| {
        (inside(block.low, ty).log() * -2.0).sqrt() * ((from_zero(block.high, ty) - 0.5) * TAU).cos()
    });
    /// Takes the shape, and a normal value for the first trial: vector code finds that faster.
    RANDOM_GAMMA = by_rejection::<5>("random_gamma", "qQQTT->T", &GAMMA);
    RANDOM_VONMISES = by_rejection::<4>("random_vonmises", "qQQT->T", &VONMISES);
    RANDOM_POISSON = by_rejection::<4>("random_poisson", "qQQT->q", &POISSON);
    RANDOM_ZIPF = by_rejection::<4>("random_zipf", "qQQT->q", &ZIPF);
    RANDOM_BINOMIAL = by_rejection::<5>("random_binomial", "qQQqT->q", &BINOMIAL);
    /// Takes the good and bad items, the size of the sample, and any float of the precision to use.
    RANDOM_HYPERGEOMETRIC = by_rejection::<7>("random_hypergeometric", "qQQqqqT->q", &HYPERGEOMETRIC);
}

const LOW_WORD: i64 = 0xFFFF_FFFF;
const PRECISIONS: [DType; 2] = [DType::Float32, DType::Float64];

/// The 128 random bits of one element.
#[derive(Clone, Copy)]
struct Block {
    low: Value,
    high: Value,
}

impl Block {
    /// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011) of a row's first three inputs.
    fn at(inputs: &[Value]) -> Self {
        // A 32-bit word lives in the low half of a 64-bit value, whose high half is ignored.
        // Vector code then needs no shuffles around its widening multiplications.
        let words = |pair: Value| [pair, pair >> 32];
        let [[mut a, mut b], [mut c, mut d], [mut key_a, mut key_c]] =
            [inputs[0].cast(Type::U64), inputs[1], inputs[2]].map(words);
        for _ in 0..10 {
            let (first, second) = ((a & LOW_WORD) * 0xD251_1F53, (c & LOW_WORD) * 0xCD9E_8D57);
            [a, b, c, d] = [(second >> 32) ^ b ^ key_a, second, (first >> 32) ^ d ^ key_c, first];
            (key_a, key_c) = (key_a + 0x9E37_79B9, key_c + 0xBB67_AE85);
        }
        Self { low: a & LOW_WORD | b << 32, high: c & LOW_WORD | d << 32 }
    }

    fn halves(self) -> (Value, Value) {
        (self.low, self.high)
    }

    /// Scales the block as a 128-bit fraction. No value is favoured by more than one part in
    /// 2^64, so there is nothing to reject.
    fn up_to(self, greatest: Value) -> Value {
        let count = greatest + 1;
        let middle = self.high * count;
        let carry = (middle + high_product(self.low, count)).lt(middle);
        (high_product(self.high, count) + carry.cast(Type::U64)).unless(count.eq(0), self.high)
    }
}

/// The upper half of a 128-bit product. OpenCL's `mul_hi` is not vectorised at this width.
fn high_product(a: Value, b: Value) -> Value {
    let (a_low, a_high, b_low, b_high) = (a & LOW_WORD, a >> 32, b & LOW_WORD, b >> 32);
    let one = a_high * b_low + ((a_low * b_low) >> 32);
    let other = a_low * b_high + (one & LOW_WORD);
    a_high * b_high + (one >> 32) + (other >> 32)
}

fn significant_bits(ty: Type) -> i32 {
    (if ty == Type::F64 { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS }) as i32
}

/// Evenly spaced in [0, 1).
fn from_zero(bits: Value, ty: Type) -> Value {
    let kept = significant_bits(ty);
    (bits >> i64::from(64 - kept)).cast(ty.signed()).cast(ty) * 2_f64.powi(-kept)
}

/// In (0, 1), and finely spaced near zero, so that its logarithm has a long tail.
fn inside(bits: Value, ty: Type) -> Value {
    let fraction = (bits >> 1 | 1).cast(Type::I64).cast(ty) * 2_f64.powi(-63);
    fraction.min(1.0 - 2_f64.powi(-significant_bits(ty)))
}

fn continuous(name: &'static str, body: fn(Block, Type) -> Value) -> Row<3> {
    Row::new(name, "qQQ->T").each(
        |dtype| PRECISIONS.contains(&dtype),
        move |dtype, x| body(Block::at(&x.map(Element::real)), stored_type(dtype)),
    )
}

/// A function of `random.cl`, in each of `PRECISIONS`.
type Sampler = LazyLock<[Function; 2]>;

static GAMMA: Sampler = LazyLock::new(|| sampler("gamma", None));
static VONMISES: Sampler = LazyLock::new(|| sampler("vonmises", None));
static POISSON: Sampler = LazyLock::new(|| sampler("poisson", Some(Type::I64)));
static ZIPF: Sampler = LazyLock::new(|| sampler("zipf", Some(Type::I64)));
static BINOMIAL: Sampler = LazyLock::new(|| sampler("binomial", Some(Type::I64)));
static HYPERGEOMETRIC: Sampler = LazyLock::new(|| sampler("hypergeometric", Some(Type::I64)));

/// Without `result`, the function gives a float of its own precision.
fn sampler(name: &str, result: Option<Type>) -> [Function; 2] {
    [("float", Type::F32), ("double", Type::F64)].map(|(real, ty)| {
        // One kernel may hold both precisions, so each has its own names.
        let prefix = format!("clpy_random_{real}_");
        let library = include_str!("random.cl").replace("rng_", &prefix);
        Function {
            name: format!("{prefix}{name}"),
            source: format!("#define real {real}\n{library}#undef real\n"),
            without_fp64: None,
            results: vec![result.unwrap_or(ty)],
        }
    })
}

/// A row whose further inputs are the sampler's parameters.
fn by_rejection<const N: usize>(
    name: &'static str,
    signature: &'static str,
    sampler: &'static Sampler,
) -> Row<N> {
    Row::new(name, signature).each(
        |dtype| PRECISIONS.contains(&dtype),
        move |dtype, x| {
            let inputs = x.map(Element::real);
            let Block { low, high } = Block::at(&inputs);
            let function = &sampler[usize::from(dtype == DType::Float64)];
            Value::call(function, &[&[low, high], &inputs[3..]].concat())[0]
        },
    )
}
