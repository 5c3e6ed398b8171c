//! Operations: the table of ufuncs, and the choice of a dtype loop for given operands.

mod resolve;
mod row;
mod table;

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::ir::{Element, Program, Value};
use crate::{DType, Scalar};

pub use resolve::OperandType;
pub use row::Row;
pub use table::*;

/// An elementwise function, with one loop for each combination of dtypes.
pub struct Ufunc {
    pub name: &'static str,
    pub loops: Vec<Loop>,
    /// Integers are first converted to float64, as in true division.
    integers_as_float: bool,
    /// So is float16, as in most of `scipy.special`.
    halves_as_float: bool,
    /// Integer operands are compared by value, even beyond the other operand's range.
    compares: bool,
    /// Why it refuses operands that are all boolean.
    refuses_bool: Option<&'static str>,
    choices: resolve::Choices,
}

type Body = Box<dyn Fn(&[Element]) -> Vec<Element> + Send + Sync>;

/// One combination of dtypes, and the expression for it.
pub struct Loop {
    pub name: &'static str,
    pub inputs: SmallVec<[DType; 4]>,
    pub outputs: SmallVec<[DType; 2]>,
    /// One value for each output if the loop can fold: it then takes two states and merges them.
    pub identity: Vec<Scalar>,
    /// Its body is a user's code.
    pub is_users: bool,
    body: Body,
    /// Without float64 in the device, and with it.
    cost: OnceLock<[u32; 2]>,
}

impl Ufunc {
    pub fn input_count(&self) -> usize {
        self.loops[0].inputs.len()
    }

    pub fn output_count(&self) -> usize {
        self.loops[0].outputs.len()
    }
}

impl Loop {
    /// A loop made at run time. It lives as long as the kernels built from it: for good.
    pub fn leak(
        name: &str,
        inputs: &[DType],
        outputs: &[DType],
        body: impl Fn(&[Element]) -> Vec<Element> + Send + Sync + 'static,
    ) -> &'static mut Self {
        Box::leak(Box::new(Self::new(name.to_owned().leak(), inputs, outputs, Box::new(body))))
    }

    fn new(name: &'static str, inputs: &[DType], outputs: &[DType], body: Body) -> Self {
        let (inputs, outputs) = (inputs.into(), outputs.into());
        Self {
            name,
            inputs,
            outputs,
            identity: Vec::new(),
            is_users: false,
            body,
            cost: OnceLock::new(),
        }
    }

    /// Adds the operation to the program under construction. Each result is rounded or
    /// wrapped to its dtype, so fusing operations does not change their answers.
    pub fn apply(&self, inputs: &[Element]) -> Vec<Element> {
        let results = (self.body)(inputs);
        results.iter().zip(&self.outputs).map(|(result, &dtype)| result.cast(dtype)).collect()
    }

    /// Roughly the time for one element, in additions.
    pub fn cost(&self, has_fp64: bool) -> u32 {
        self.cost.get_or_init(|| {
            let program = Program::build(|| {
                let mut next = 0..;
                let mut part = |ty| Value::input(next.next().unwrap_or(0), ty);
                let inputs = self.inputs.iter().map(|&dtype| Element::from_parts(dtype, &mut part));
                self.apply(&inputs.collect::<Vec<_>>())
                    .into_iter()
                    .flat_map(Element::parts)
                    .collect()
            });
            [false, true].map(|has_fp64| program.cost(has_fp64))
        })[usize::from(has_fp64)]
    }
}

/// Loops live for the whole process, so their address identifies them.
impl PartialEq for Loop {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Loop {}

impl std::hash::Hash for Loop {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// NumPy's notation, such as `ff->f`.
impl std::fmt::Display for Loop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let codes = |dtypes: &[DType]| dtypes.iter().map(|dtype| dtype.char()).collect::<String>();
        write!(f, "{}->{}", codes(&self.inputs), codes(&self.outputs))
    }
}

impl std::fmt::Debug for Loop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({self})", self.name)
    }
}
