//! The notation in which the table is written.

use super::{Loop, Ufunc};
use crate::ir::{Complex, Element, Value};
use crate::{DType, Kind, Number, Scalar};

/// What a body may return.
pub trait Results: 'static {
    fn elements(self) -> Vec<Element>;
}

impl Results for Value {
    fn elements(self) -> Vec<Element> {
        vec![self.into()]
    }
}

impl Results for Complex {
    fn elements(self) -> Vec<Element> {
        vec![self.into()]
    }
}

impl Results for Element {
    fn elements(self) -> Vec<Element> {
        vec![self]
    }
}

impl Results for Vec<Element> {
    fn elements(self) -> Vec<Element> {
        self
    }
}

impl<A: Results, B: Results> Results for (A, B) {
    fn elements(self) -> Vec<Element> {
        [self.0.elements(), self.1.elements()].concat()
    }
}

/// A ufunc of `N` inputs while its loops are being listed, from the narrowest to the widest.
pub struct Row<const N: usize> {
    ufunc: Ufunc,
    signature: &'static str,
}

impl<const N: usize> Row<N> {
    /// `signature` is in NumPy's notation, where `T` also stands for each loop's own dtype,
    /// and `R` for its real part.
    pub fn new(name: &'static str, signature: &'static str) -> Self {
        let ufunc = Ufunc {
            name,
            loops: vec![],
            integers_as_float: false,
            halves_as_float: false,
            compares: false,
            refuses_bool: None,
            choices: Default::default(),
        };
        Self { ufunc, signature }
    }

    /// Changes the signature for the loops that follow.
    pub fn signature(self, signature: &'static str) -> Self {
        Self { signature, ..self }
    }

    /// Adds a loop for each dtype that `wanted` accepts.
    pub fn each<R: Results>(
        mut self,
        wanted: impl Fn(DType) -> bool,
        body: impl Fn(DType, [Element; N]) -> R + Copy + Send + Sync + 'static,
    ) -> Self {
        let (inputs, outputs) = self.signature.split_once("->").expect("a signature has an arrow");
        for dtype in DType::all().filter(|&dtype| wanted(dtype)) {
            let slot = |code| match code {
                'T' => dtype,
                'R' => dtype.real(),
                fixed => DType::from_char(fixed).expect("a signature names dtypes"),
            };
            let [inputs, outputs] =
                [inputs, outputs].map(|s| s.chars().map(slot).collect::<Vec<_>>());
            let body = move |x: &[Element]| body(dtype, std::array::from_fn(|k| x[k])).elements();
            self.ufunc.loops.push(Loop::new(self.ufunc.name, &inputs, &outputs, Box::new(body)));
        }
        self
    }

    /// Adds loops for the real dtypes that `wanted` accepts.
    pub fn on<R: Results>(self, wanted: impl Fn(DType) -> bool, body: fn([Value; N]) -> R) -> Self {
        self.each(wanted, move |_, inputs| body(inputs.map(Element::real)))
    }

    pub fn only<R: Results>(self, dtype: DType, body: fn([Value; N]) -> R) -> Self {
        self.on(|other| other == dtype, body)
    }

    pub fn bool<R: Results>(self, body: fn([Value; N]) -> R) -> Self {
        self.only(DType::Bool, body)
    }

    pub fn integer<R: Results>(self, body: fn([Value; N]) -> R) -> Self {
        self.on(DType::is_integer, body)
    }

    pub fn float<R: Results>(self, body: fn([Value; N]) -> R) -> Self {
        self.on(|dtype| dtype.kind() == Kind::Float, body)
    }

    /// Booleans and integers.
    pub fn exact<R: Results>(self, body: fn([Value; N]) -> R) -> Self {
        self.bool(body).integer(body)
    }

    /// Integers and floats.
    pub fn number<R: Results>(self, body: fn([Value; N]) -> R) -> Self {
        self.integer(body).float(body)
    }

    /// Booleans, integers and floats.
    pub fn real<R: Results>(self, body: fn([Value; N]) -> R) -> Self {
        self.bool(body).number(body)
    }

    pub fn complex<R: Results>(self, body: fn([Complex; N]) -> R) -> Self {
        self.each(DType::is_complex, move |_, inputs| body(inputs.map(Element::complex)))
    }

    /// Every dtype.
    pub fn any<R: Results>(self, body: fn([Element; N]) -> R) -> Self {
        self.each(|_| true, move |_, inputs| body(inputs))
    }

    /// Lets the loops so far be folded: `identity` gives the starting state's part of each dtype.
    pub fn folds_from(mut self, identity: impl Fn(usize, DType) -> Number) -> Self {
        for each in &mut self.ufunc.loops {
            let states = each.outputs.iter().enumerate();
            each.identity =
                states.map(|(k, &dtype)| Scalar::cast(identity(k, dtype), dtype)).collect();
        }
        self
    }

    pub fn integers_as_float(mut self) -> Self {
        self.ufunc.integers_as_float = true;
        self
    }

    /// Integers and float16 are first converted to float64.
    pub fn narrow_as_float64(mut self) -> Self {
        self.ufunc.halves_as_float = true;
        self.integers_as_float()
    }

    pub fn compares(mut self) -> Self {
        self.ufunc.compares = true;
        self
    }

    pub fn refuses_bool(mut self, advice: &'static str) -> Self {
        self.ufunc.refuses_bool = Some(advice);
        self
    }

    pub fn finish(self) -> Ufunc {
        self.ufunc
    }
}
