//! What a fused kernel computes, and its lowering to primitives.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Element, Program, Type, Value, stored_type};
use crate::ops::Loop;
use crate::{DType, Scalar};

/// The position of a step in its expression.
pub type StepId = u16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Reads the next buffer through the next access.
    Load(DType),
    /// The position that the next access gives, as an int64.
    Position,
    /// The next scalar.
    Scalar(DType),
    /// Reads the next buffer, whose length is the next scalar, at a computed position.
    Gather { dtype: DType, position: StepId },
    /// One output of a loop, cast to `dtype`. The arguments are first cast to the loop's inputs.
    Apply { op: &'static Loop, output: u8, dtype: DType, arguments: SmallVec<[StepId; 4]> },
}

/// Writes a step to the next buffer: through the next access, or else at a computed
/// `position`, which is skipped unless it is below the next scalar.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Store {
    pub value: StepId,
    pub position: Option<StepId>,
}

/// Merges `arguments` along the reduced axes, and writes one part of the state as `dtype`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    pub op: &'static Loop,
    pub output: u8,
    pub dtype: DType,
    pub arguments: SmallVec<[StepId; 4]>,
}

/// The key of a kernel. It holds no sizes, strides or scalar values, so a loop compiles once.
///
/// Buffers, accesses and scalars are taken in the order of the steps, then of the stores.
/// The folds write the remaining buffers, all through the last access.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expression {
    pub steps: Vec<Step>,
    pub stores: Vec<Store>,
    pub folds: Vec<Fold>,
}

/// A buffer parameter, whose elements are one or two values of `ty`.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub ty: Type,
    pub parts: usize,
}

/// Where an input of the body comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Load { buffer: usize, access: usize, part: usize },
    Position { access: usize },
    Word { index: usize, ty: Type },
}

/// A store. It takes the body's next results: its parts, then a position if it has no access.
#[derive(Clone, Copy, Debug)]
pub struct Sink {
    pub buffer: usize,
    pub access: Option<usize>,
}

/// How a job uses one of its buffers.
pub struct BufferUse {
    /// `None` where positions are computed.
    pub access: Option<usize>,
    pub item_size: usize,
    pub is_written: bool,
}

/// Turns the folds' states into what is written to `columns`.
#[derive(Debug)]
pub struct Ending {
    pub program: Program,
    pub columns: Vec<Column>,
}

/// All the folds of an expression as one. The body's last results are the state of one element.
#[derive(Debug)]
pub struct Folding {
    /// Its results are the starting state.
    pub identity: Program,
    /// From two states to one.
    pub merge: Program,
    endings: [Ending; 2],
}

#[derive(Debug)]
pub struct Lowered {
    pub name: String,
    pub body: Program,
    pub sources: Vec<Source>,
    pub sinks: Vec<Sink>,
    /// The buffers of the steps and the stores.
    pub columns: Vec<Column>,
    /// The element size of each access; zero if it does not touch memory.
    pub access_sizes: Vec<usize>,
    pub words: usize,
    pub folding: Option<Folding>,
    pub cost: u32,
    /// The size of the widest value, which decides how many fit a register.
    pub widest: usize,
    pub has_float64: bool,
}

impl Column {
    fn of(dtype: DType) -> Self {
        Self { ty: stored_type(dtype), parts: 1 + usize::from(dtype.is_complex()) }
    }
}

impl Step {
    fn dtype(&self) -> DType {
        match *self {
            Self::Position => DType::Int64,
            Self::Load(dtype) | Self::Scalar(dtype) => dtype,
            Self::Gather { dtype, .. } | Self::Apply { dtype, .. } => dtype,
        }
    }
}

impl Expression {
    /// Moves elements of this size unchanged.
    pub fn copy(item_size: usize) -> Self {
        let by_size =
            [DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64, DType::Complex128];
        let steps = vec![Step::Load(by_size[item_size.ilog2() as usize])];
        Self { steps, stores: vec![Store { value: 0, position: None }], folds: vec![] }
    }

    /// The dtypes of the folds' partial results.
    pub fn states(&self) -> impl Iterator<Item = DType> {
        self.folds.iter().flat_map(|fold| fold.op.outputs.iter().copied())
    }

    /// Folds the partial results that this expression's folds leave.
    pub fn second_pass(&self) -> Self {
        let mut next = 0..;
        let folds = self.folds.iter().map(|fold| Fold {
            arguments: next.by_ref().take(fold.op.outputs.len()).collect(),
            ..fold.clone()
        });
        Self {
            steps: self.states().map(Step::Load).collect(),
            stores: vec![],
            folds: folds.collect(),
        }
    }

    pub fn lower(&self, has_fp64: bool) -> Lowered {
        let mut lowered = Lowered {
            name: self.name(),
            body: Program::default(),
            sources: vec![],
            sinks: vec![],
            columns: vec![],
            access_sizes: vec![],
            words: 0,
            folding: (!self.folds.is_empty()).then(|| Folding::new(&self.folds)),
            cost: 0,
            widest: 0,
            has_float64: false,
        };
        lowered.body = Program::build(|| lowered.describe(self));
        lowered.cost = lowered.body.cost(has_fp64)
            + lowered.folding.as_ref().map_or(0, |f| f.merge.cost(has_fp64));
        let merge = lowered.folding.iter().flat_map(|folding| &folding.merge.instructions);
        let types = lowered.body.instructions.iter().map(|each| each.ty);
        lowered.has_float64 = types.clone().any(|ty| ty == Type::F64);
        lowered.widest = types.chain(merge.map(|each| each.ty)).map(Type::size).max().unwrap_or(1);
        lowered
    }

    /// A name for profiles, from the first few distinct operations.
    fn name(&self) -> String {
        let applied = self.steps.iter().filter_map(|step| match step {
            Step::Apply { op, .. } => Some(op.name),
            Step::Gather { .. } => Some("gather"),
            _ => None,
        });
        let mut words: SmallVec<[&str; 8]> = smallvec!["fused"];
        for name in applied {
            if words.len() < 5 && !words.contains(&name) {
                words.push(name);
            }
        }
        words.extend(self.folds.first().iter().flat_map(|fold| ["reduce", fold.op.name]));
        words.join("_").replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    }
}

impl Lowered {
    /// Whether it computes so much float64 in software that neither memory nor a launch matters.
    /// A GPU's compiler takes minutes over many copies of such code.
    pub fn is_bound_by_software(&self, has_fp64: bool) -> bool {
        const LITTLE: u32 = 64;
        !has_fp64 && self.has_float64 && self.body.cost(false) > self.body.cost(true) + LITTLE
    }

    fn input(&mut self, source: Source, ty: Type) -> Value {
        self.sources.push(source);
        Value::input(self.sources.len() - 1, ty)
    }

    fn word(&mut self, ty: Type) -> Value {
        self.words += 1;
        self.input(Source::Word { index: self.words - 1, ty }, ty)
    }

    fn buffer(&mut self, dtype: DType) -> usize {
        self.columns.push(Column::of(dtype));
        self.columns.len() - 1
    }

    fn access(&mut self, item_size: usize) -> usize {
        self.access_sizes.push(item_size);
        self.access_sizes.len() - 1
    }

    /// `position`, or `otherwise` where it is not below the next scalar. Spare lanes compute
    /// with arbitrary values, so no kernel may trust a position.
    fn bounded(&mut self, position: Element, otherwise: i64) -> Value {
        let position = position.real().cast(Type::I64);
        position.unless(position.cast(Type::U64).ge(self.word(Type::U64)), otherwise)
    }

    fn describe(&mut self, expression: &Expression) -> Vec<Value> {
        let dtype_of = |id: StepId| expression.steps[id as usize].dtype();
        let operands = |values: &[Element], ids: &[StepId], op: &Loop| -> Vec<Element> {
            let slots = ids.iter().zip(&op.inputs);
            slots.map(|(&id, &slot)| values[id as usize].convert(dtype_of(id), slot)).collect()
        };

        let mut values: Vec<Element> = vec![];
        for step in &expression.steps {
            let mut parts = 0..;
            let mut part = || parts.next().unwrap_or(0);
            values.push(match *step {
                Step::Load(dtype) => {
                    let (buffer, access) = (self.buffer(dtype), self.access(dtype.size()));
                    Element::from_stored(dtype, |ty| {
                        self.input(Source::Load { buffer, access, part: part() }, ty)
                    })
                }
                Step::Position => {
                    let access = self.access(0);
                    self.input(Source::Position { access }, Type::I64).into()
                }
                Step::Scalar(dtype) => Element::from_parts(dtype, |ty| self.word(ty)),
                Step::Gather { dtype, position } => {
                    let (table, first) =
                        (self.buffer(dtype), self.bounded(values[position as usize], 0));
                    Element::from_stored(dtype, |ty| match dtype.is_complex() {
                        true => (first * 2 + part() as i64).gather(table, ty),
                        false => first.gather(table, ty),
                    })
                }
                Step::Apply { op, output, dtype, ref arguments } => {
                    let results = op.apply(&operands(&values, arguments, op));
                    results[output as usize].convert(op.outputs[output as usize], dtype)
                }
            });
        }

        let mut results = vec![];
        for store in &expression.stores {
            let dtype = dtype_of(store.value);
            results.extend(values[store.value as usize].to_stored(dtype));
            results.extend(store.position.map(|id| self.bounded(values[id as usize], -1)));
            let buffer = self.buffer(dtype);
            let access = store.position.is_none().then(|| self.access(dtype.size()));
            self.sinks.push(Sink { buffer, access });
        }
        for fold in &expression.folds {
            results.extend(
                operands(&values, &fold.arguments, fold.op).into_iter().flat_map(Element::parts),
            );
        }
        if self.folding.is_some() {
            self.access(0);
        }
        results
    }

    /// Those of the steps, the stores and the folds, for a launch that leaves no partial results.
    pub fn buffers(&self) -> impl Iterator<Item = BufferUse> {
        let folded = self.folding.iter().flat_map(|folding| &folding.ending(false).columns);
        self.columns.iter().chain(folded).enumerate().map(|(number, column)| {
            let loaded = self.sources.iter().find_map(|source| match *source {
                Source::Load { buffer, access, .. } if buffer == number => Some(access),
                _ => None,
            });
            let (access, is_written) = match self.sinks.iter().find(|sink| sink.buffer == number) {
                Some(sink) => (sink.access, true),
                None if number < self.columns.len() => (loaded, false),
                None => (Some(self.access_sizes.len() - 1), true),
            };
            BufferUse { access, item_size: column.ty.size() * column.parts, is_written }
        })
    }
}

impl Folding {
    fn new(folds: &[Fold]) -> Self {
        let state = |next: &mut std::ops::RangeFrom<usize>| -> Vec<Vec<Element>> {
            let mut part = |ty| Value::input(next.next().unwrap_or(0), ty);
            let mut of =
                |op: &Loop| op.outputs.iter().map(|&d| Element::from_parts(d, &mut part)).collect();
            folds.iter().map(|fold| of(fold.op)).collect()
        };
        let identity = Program::build(|| {
            let scalars = folds.iter().flat_map(|fold| &fold.op.identity);
            scalars.flat_map(|&scalar: &Scalar| Element::constant(scalar).parts()).collect()
        });
        let merge = Program::build(|| {
            let next = &mut (0..);
            let pairs = state(next).into_iter().zip(state(next));
            let merged =
                folds.iter().zip(pairs).flat_map(|(fold, (a, b))| fold.op.apply(&[a, b].concat()));
            merged.flat_map(Element::parts).collect()
        });
        let ending = |partial: bool| {
            let mut columns = vec![];
            let program = Program::build(|| {
                let mut results = vec![];
                for (fold, state) in folds.iter().zip(state(&mut (0..))) {
                    for (k, (element, &from)) in state.into_iter().zip(&fold.op.outputs).enumerate()
                    {
                        if partial || k == usize::from(fold.output) {
                            let to = if partial { from } else { fold.dtype };
                            results.extend(element.convert(from, to).to_stored(to));
                            columns.push(Column::of(to));
                        }
                    }
                }
                results
            });
            Ending { program, columns }
        };
        Self { identity, merge, endings: [ending(false), ending(true)] }
    }

    /// With `partial`, the whole state is kept for another pass.
    pub fn ending(&self, partial: bool) -> &Ending {
        &self.endings[usize::from(partial)]
    }

    pub fn state_types(&self) -> impl Iterator<Item = Type> {
        self.identity.results.iter().map(|&id| self.identity.type_of(id))
    }
}
