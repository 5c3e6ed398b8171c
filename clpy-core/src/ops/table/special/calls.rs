//! Calls of the library of special functions.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use ultima_interface::library::{self, Edition};

use crate::DType;
use crate::ir::{Complex, Element, Function, Type, Value};

/// How a function computes a float32 result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// In float32, which costs it only a few ulp.
    Own,
    /// In float64, where the device has that in hardware.
    Doubled,
}

/// The results of the library's function `name`, in the precision of `dtype`.
pub fn call(
    name: &'static str,
    precision: Precision,
    dtype: DType,
    inputs: &[Element],
) -> Vec<Element> {
    type Key = (&'static str, Precision, bool, Vec<Argument>);
    static FUNCTIONS: Mutex<BTreeMap<Key, &Function>> = Mutex::new(BTreeMap::new());

    let ty = if dtype.real() == DType::Float64 { Type::F64 } else { Type::F32 };
    let arguments: Vec<_> = inputs.iter().flat_map(|input| input.parts()).collect();
    let kinds: Vec<_> = inputs.iter().map(Argument::of).collect();
    let key = (name, precision, ty == Type::F64, kinds.clone());
    let function = *FUNCTIONS
        .lock()
        .entry(key)
        .or_insert_with(|| Box::leak(Box::new(entry(name, precision, ty, &kinds))));

    let results = Value::call(function, &arguments);
    match library::result_type(name) {
        Some("Complex" | "ComplexPair") => {
            results.chunks(2).map(|z| Complex::new(z[0], z[1]).into()).collect()
        }
        _ => results.into_iter().map(Element::from).collect(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Argument {
    /// An int64, which is converted inside, since float32 may not hold it.
    Count,
    Real,
    Complex,
}

impl Argument {
    fn of(input: &Element) -> Self {
        match input {
            Element::Complex(_) => Self::Complex,
            Element::Real(value) if value.ty.is_float() => Self::Real,
            Element::Real(_) => Self::Count,
        }
    }
}

/// A function that takes and gives parts of type `ty`, around the library's.
fn entry(name: &str, precision: Precision, ty: Type, kinds: &[Argument]) -> Function {
    let own = if ty == Type::F64 { Edition::Double } else { Edition::Float };
    let (result, real) = (library::result_type(name).expect("the library has it"), own.real());
    let fields: &[&str] = match result {
        "real" => &[""],
        "Pair" => &[".first", ".second"],
        "Complex" => &[".re", ".im"],
        "ComplexPair" => &[".first.re", ".first.im", ".second.re", ".second.im"],
        "Jacobi" => &[".sn", ".cn", ".dn", ".amplitude"],
        other => unreachable!("no row returns a {other}"),
    };
    let codes: String = kinds.iter().map(|&kind| ['q', 'r', 'c'][kind as usize]).collect();
    let entry = format!("clpy_special_{name}_{real}_{codes}");

    let source = |edition: Edition| {
        let (mut parameters, mut passed, mut needed) = (vec![], vec![], vec![name]);
        for (k, kind) in kinds.iter().enumerate() {
            let (parameter, argument) = match kind {
                Argument::Count => (format!("long x{k}"), format!("({})x{k}", edition.real())),
                Argument::Real => (format!("{real} x{k}"), format!("x{k}")),
                Argument::Complex => {
                    needed.push("complex_of");
                    (
                        format!("{real} x{k}, {real} y{k}"),
                        format!("{}(x{k}, y{k})", edition.name("complex_of")),
                    )
                }
            };
            parameters.push(parameter);
            passed.push(argument);
        }
        parameters.extend((0..fields.len()).map(|k| format!("{real}* r{k}")));
        let stores: String = fields
            .iter()
            .enumerate()
            .map(|(k, field)| format!(" *r{k} = ({real})value{field};"))
            .collect();
        let result =
            if result == "real" { edition.real().to_owned() } else { edition.name(result) };
        format!(
            "{}void {entry}({}) {{ const {result} value = {}({});{stores} }}\n",
            library::write(&needed, edition),
            parameters.join(", "),
            edition.name(name),
            passed.join(", "),
        )
    };
    let is_doubled = precision == Precision::Doubled && ty == Type::F32;
    Function {
        source: source(if is_doubled { Edition::Double } else { own }),
        without_fp64: is_doubled.then(|| source(own)),
        name: entry,
        results: vec![ty; fields.len()],
    }
}
