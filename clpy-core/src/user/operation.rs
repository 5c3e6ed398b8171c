//! A user's function of one element, as an operation that fuses.

use super::{CudaSource, Translator};
use crate::device::Device;
use crate::ir::{Element, Function, Value, stored_type};
use crate::ops::Loop;
use crate::{DType, Result, Scalar};

impl Translator {
    /// The `__device__` function `entry` of `source` as a loop, or `None` unless it is pure.
    ///
    /// It takes the parts of each input as they are stored, then a reference to each part of each
    /// output. With an `identity` it can fold: its inputs are then two states.
    pub fn operation(
        &self,
        mut source: CudaSource,
        entry: &str,
        inputs: &[DType],
        outputs: &[DType],
        identity: Vec<Scalar>,
    ) -> Result<Option<&'static Loop>> {
        // Several users' functions may meet in one kernel, and equal ones must share a name.
        let unique = blake3::hash(format!("{source:?}{entry}").as_bytes());
        source.options.prefix = format!("u{}_", &unique.to_hex()[..12]);
        source.options.export = vec![entry.to_owned()];
        let translation = self.translate(&source, Device::current()?)?;
        let reflection = translation.reflection;
        // The graph cannot order memory that is reached through an address, as a texture's is.
        let mut functions = reflection.functions.into_iter();
        let Some(signature) =
            functions.find(|f| f.is_pure && !f.follows_pointers && f.hidden.is_empty())
        else {
            return Ok(None);
        };

        let parts = |dtype: &DType| {
            std::iter::repeat_n(stored_type(*dtype), 1 + usize::from(dtype.is_complex()))
        };
        let results = outputs.iter().flat_map(parts).collect();
        let function: &Function = Box::leak(Box::new(Function {
            without_fp64: None,
            name: signature.name,
            source: translation.source,
            results,
        }));
        let (input_types, output_types) = (inputs.to_vec(), outputs.to_vec());
        let op = Loop::leak(&source.name, inputs, outputs, move |elements| {
            let arguments: Vec<_> = elements
                .iter()
                .zip(&input_types)
                .flat_map(|(x, &dtype)| x.to_stored(dtype))
                .collect();
            let mut results = Value::call(function, &arguments).into_iter();
            let mut next = |_| results.next().expect("there is a result for each part");
            output_types.iter().map(|&dtype| Element::from_stored(dtype, &mut next)).collect()
        });
        (op.identity, op.is_users) = (identity, true);
        Ok(Some(op))
    }
}
