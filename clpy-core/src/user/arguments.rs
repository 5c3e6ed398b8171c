//! Checks a launch's values against a kernel's parameters.

use smallvec::SmallVec;
use ultima_interface::reflect::{self, Shape};

use crate::device::Device;
use crate::error::bail;
use crate::opencl::{self, AddressSpace, Argument};
use crate::{Array, DType, Kind, Number, Parameter, Result, Scalar};

/// What a caller gives for one parameter.
#[derive(Clone, Debug)]
pub enum Value {
    Array(Array),
    Null,
    /// An int64, a float64, a complex128 or a bool, as CuPy passes Python's numbers.
    Number(Number),
    Scalar(Scalar),
    /// A struct.
    Bytes(Vec<u8>),
}

/// One declared parameter.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub name: String,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SlotKind {
    Pointer {
        writes: bool,
        alignment: usize,
    },
    Scalar(DType),
    /// The size is unknown for OpenCL C, where the driver checks it.
    Struct(Option<usize>),
    /// Local memory, whose value is its size.
    Local,
}

/// A value as the kernel takes it.
pub(super) enum Passed {
    Memory { array: Array, offset: u64, writes: bool },
    Null,
    Bytes(SmallVec<[u8; 16]>),
    Local(usize),
}

impl Passed {
    pub fn parameter(&self) -> Parameter<'_> {
        match self {
            Self::Memory { array, writes: true, .. } => Parameter::Write(array),
            Self::Memory { array, .. } => Parameter::Read(array),
            Self::Null => Parameter::Value(Argument::Null),
            Self::Bytes(bytes) => Parameter::Value(Argument::Bytes(bytes)),
            Self::Local(size) => Parameter::Value(Argument::Local(*size)),
        }
    }
}

const SCALARS: [(reflect::Scalar, DType); 11] = {
    use reflect::Scalar::*;
    [
        (Bool, DType::Bool),
        (I8, DType::Int8),
        (U8, DType::UInt8),
        (I16, DType::Int16),
        (U16, DType::UInt16),
        (I32, DType::Int32),
        (U32, DType::UInt32),
        (I64, DType::Int64),
        (U64, DType::UInt64),
        (F32, DType::Float32),
        (F64, DType::Float64),
    ]
};

impl Slot {
    pub fn from_cuda(parameter: &reflect::Parameter) -> Self {
        let size = parameter.layout.size as usize;
        let kind = match &parameter.layout.shape {
            Shape::Pointer { pointee } => {
                let alignment = pointee.as_ref().map_or(1, |pointee| pointee.alignment as usize);
                SlotKind::Pointer { writes: parameter.writes, alignment }
            }
            Shape::Scalar { scalar } => SCALARS
                .iter()
                .find(|known| known.0 == *scalar)
                .map_or(SlotKind::Struct(Some(size)), |known| SlotKind::Scalar(known.1)),
            _ => SlotKind::Struct(Some(size)),
        };
        Self { name: parameter.name.clone(), kind }
    }

    pub fn from_opencl(parameter: opencl::ParameterInfo) -> Self {
        let scalar = SCALARS.iter().find(|known| known.0.opencl_name() == parameter.type_name);
        let kind = match parameter.space {
            AddressSpace::Global { writable } => {
                SlotKind::Pointer { writes: writable, alignment: 1 }
            }
            AddressSpace::Local => SlotKind::Local,
            AddressSpace::Private => {
                scalar.map_or(SlotKind::Struct(None), |known| SlotKind::Scalar(known.1))
            }
        };
        Self { name: parameter.name, kind }
    }

    pub fn accept(&self, value: &Value, device: &Device) -> Result<Passed> {
        let integer = match *value {
            Value::Number(Number::Int(value)) => Some(value),
            Value::Scalar(scalar) => match scalar.number() {
                Number::Int(value) => Some(value),
                _ => None,
            },
            _ => None,
        };
        match (self.kind, value, integer) {
            (SlotKind::Pointer { .. }, Value::Null, _) | (SlotKind::Pointer { .. }, _, Some(0)) => {
                Ok(Passed::Null)
            }
            (SlotKind::Pointer { writes, alignment }, Value::Array(array), _) => {
                self.memory(array.clone(), writes, alignment)
            }
            (SlotKind::Pointer { writes, alignment }, _, Some(address)) => {
                match u64::try_from(address).ok().and_then(|address| device.array_at(address)) {
                    Some(array) => self.memory(array, writes, alignment),
                    None => bail!(
                        Value,
                        "'{}' is a pointer, and {address:#x} is not in any array of this device",
                        self.name
                    ),
                }
            }
            (SlotKind::Local, _, Some(bytes @ 1..))
                if bytes <= device.capabilities().local_memory as i128 =>
            {
                Ok(Passed::Local(bytes as usize))
            }
            (SlotKind::Pointer { .. }, ..) => {
                bail!(Type, "'{}' is a pointer: pass a device array, an address or None", self.name)
            }
            (SlotKind::Local, ..) => bail!(
                Type,
                "'{}' is local memory: pass a size in bytes that the device has",
                self.name
            ),
            (SlotKind::Scalar(dtype), _, Some(integer)) if dtype.kind() < Kind::Float => {
                self.integer(value, integer, dtype)
            }
            (SlotKind::Scalar(dtype), Value::Number(Number::Int(0)), _) => {
                Ok(bytes_of(Scalar::cast(0.into(), dtype)))
            }
            (SlotKind::Scalar(dtype), Value::Number(Number::Int(_)), _) => {
                bail!(
                    Type,
                    "'{}' is a {dtype}, but a Python int was passed; use numpy.{dtype}",
                    self.name
                )
            }
            (SlotKind::Scalar(dtype), &Value::Number(truth @ Number::Bool(_)), _) => {
                Ok(bytes_of(Scalar::cast(truth, dtype)))
            }
            (SlotKind::Scalar(dtype), ..) => {
                self.by_value(value, Some(dtype.size()), &with_article(dtype))
            }
            (SlotKind::Struct(size), ..) => self.by_value(value, size, "a struct"),
        }
    }

    fn memory(&self, array: Array, writes: bool, alignment: usize) -> Result<Passed> {
        let offset =
            if array.size() == 0 { 0 } else { array.offset() as usize * array.dtype().size() };
        if !offset.is_multiple_of(alignment) {
            bail!(
                Value,
                "'{}' needs an address that is a multiple of {alignment} bytes",
                self.name
            );
        }
        Ok(Passed::Memory { array, offset: offset as u64, writes })
    }

    /// CUDA reads the low bytes of a wider integer, and programs rely on that. Here the value
    /// must survive it.
    fn integer(&self, value: &Value, integer: i128, dtype: DType) -> Result<Passed> {
        let bits = 8 * dtype.size();
        if let Value::Scalar(scalar) = value
            && scalar.dtype().size() < dtype.size()
        {
            return self.by_value(value, Some(dtype.size()), &with_article(dtype));
        }
        if !(-(1 << (bits - 1))..1 << bits).contains(&integer) {
            let expected = with_article(dtype);
            bail!(Overflow, "'{}' is {expected}, which cannot hold {integer}", self.name);
        }
        Ok(bytes_of(Scalar::cast(Number::Int(integer), dtype)))
    }

    fn by_value(&self, value: &Value, size: Option<usize>, expected: &str) -> Result<Passed> {
        let (bytes, given) = match value {
            Value::Array(array) => (array.address()?.to_le_bytes()[..].into(), "a device array"),
            Value::Null => (SmallVec::from_elem(0, 8), "None"),
            Value::Number(number) => (
                number.to_scalar(number.default_dtype())?.to_bytes(),
                number.default_dtype().name(),
            ),
            Value::Scalar(scalar) => (scalar.to_bytes(), scalar.dtype().name()),
            Value::Bytes(bytes) => (bytes[..].into(), "a struct"),
        };
        let is_address_as_float =
            matches!((value, self.kind), (Value::Array(_), SlotKind::Scalar(DType::Float64)));
        match size {
            Some(size) if size != bytes.len() || is_address_as_float => {
                bail!(
                    Type,
                    "'{}' is {expected} of {size} bytes, but {given} of {} bytes was passed",
                    self.name,
                    bytes.len()
                )
            }
            _ => Ok(Passed::Bytes(bytes)),
        }
    }
}

fn with_article(dtype: DType) -> String {
    format!("{} {dtype}", if dtype.name().starts_with('i') { "an" } else { "a" })
}

fn bytes_of(scalar: Scalar) -> Passed {
    Passed::Bytes(scalar.to_bytes())
}
