//! Lists of numbers, and their bytes.

use anyhow::{Context, Result, bail, ensure};
use ultima::reflect::{Layout, Scalar, Shape};

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i128),
    Float(f64),
    /// `_`, which matches anything.
    Any,
}

impl Number {
    fn parse(word: &str) -> Result<Self> {
        Ok(match (word, word.strip_prefix("0x")) {
            ("_", _) => Self::Any,
            (_, Some(digits)) => Self::Integer(i128::from_str_radix(digits, 16)?),
            _ => word
                .parse()
                .map(Self::Integer)
                .or_else(|_| word.parse().map(Self::Float))
                .with_context(|| format!("in `{word}`"))?,
        })
    }

    fn as_float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
            Self::Any => f64::NAN,
        }
    }

    pub fn encode(self, scalar: Scalar) -> Result<Vec<u8>> {
        Ok(match (scalar, self) {
            (Scalar::F32, _) => (self.as_float() as f32).to_le_bytes().into(),
            (Scalar::F64, _) => self.as_float().to_le_bytes().into(),
            (_, Self::Integer(value)) => value.to_le_bytes()[..scalar.size() as usize].into(),
            _ => bail!("{self:?} is not an integer"),
        })
    }

    pub fn decode(bytes: &[u8], scalar: Scalar) -> Self {
        let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
        match scalar {
            Scalar::F32 => Self::Float(f32::from_bits(bits as u32).into()),
            Scalar::F64 => Self::Float(f64::from_bits(bits)),
            _ => Self::Integer(scalar.wrap(bits.into())),
        }
    }

    /// Whether `actual` is this number as a `scalar`, within a relative `tolerance`.
    pub fn matches(self, actual: Self, scalar: Scalar, tolerance: f64) -> Result<bool> {
        if matches!(self, Self::Any) {
            return Ok(true);
        }
        Ok(match (Self::decode(&self.encode(scalar)?, scalar), actual) {
            (Self::Integer(expected), Self::Integer(actual)) => expected == actual,
            (expected, actual) => {
                let (expected, actual) = (expected.as_float(), actual.as_float());
                let allowed = tolerance * if expected == 0.0 { 1.0 } else { expected.abs() };
                expected == actual
                    || expected.is_nan() && actual.is_nan()
                    || expected.is_finite() && (expected - actual).abs() <= allowed
            }
        })
    }
}

/// Reads numbers, ranges such as `0..8` or `8..0:-2`, and repeats such as `7*32` or `(1 2)*4`.
pub fn parse_list(text: &str) -> Result<Vec<Number>> {
    let spaced = text.replace('(', " ( ").replace(')', " )").replace([',', '{', '}'], " ");
    let mut groups = vec![Vec::new()];
    for word in spaced.split_whitespace() {
        let (item, count) = word.split_once('*').unwrap_or((word, "1"));
        let numbers = match (item, item.split_once("..")) {
            ("(", _) => {
                groups.push(Vec::new());
                continue;
            }
            (")", _) => groups.pop().unwrap_or_default(),
            (_, Some((start, rest))) => {
                let (end, step) = rest.split_once(':').unwrap_or((rest, "1"));
                let (start, end, step): (i128, i128, i128) =
                    (start.parse()?, end.parse()?, step.parse()?);
                let range = (0..)
                    .map(|index| start + index * step)
                    .take_while(|value| (end - value) * step > 0);
                range.map(Number::Integer).collect()
            }
            _ => vec![Number::parse(item)?],
        };
        groups.last_mut().context("a `)` has no `(`")?.extend(numbers.repeat(count.parse()?));
    }
    ensure!(groups.len() == 1, "a `(` has no `)`");
    Ok(groups.remove(0))
}

pub fn parse_scalar(name: &str) -> Result<Scalar> {
    use Scalar::*;
    let all = [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64];
    all.into_iter()
        .find(|scalar| scalar.opencl_name() == name)
        .with_context(|| format!("`{name}` is not a type"))
}

/// Stores the next numbers in the scalars of a layout, in order.
pub fn fill(
    bytes: &mut [u8],
    layout: &Layout,
    numbers: &mut impl Iterator<Item = Number>,
) -> Result<()> {
    let mut put = |scalar| {
        let encoded = numbers.next().context("too few numbers")?.encode(scalar)?;
        bytes[..encoded.len()].copy_from_slice(&encoded);
        Ok(())
    };
    match &layout.shape {
        Shape::Scalar { scalar } => put(*scalar),
        Shape::Pointer { .. } => put(Scalar::U64),
        Shape::Array { element, length } => (0..*length).try_for_each(|index| {
            fill(&mut bytes[(index * element.size) as usize..], element, numbers)
        }),
        Shape::Struct { fields, .. } => fields.iter().try_for_each(|field| {
            fill(&mut bytes[field.offset as usize..], &field.layout, numbers)
        }),
    }
}
