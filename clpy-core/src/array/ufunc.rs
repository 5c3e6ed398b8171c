//! Elementwise operations: broadcasting, promotion, and writing into views.

use smallvec::SmallVec;

use super::{Array, Order, shortcuts};
use crate::device::Device;
use crate::error::bail;
use crate::graph::{Call, Effect, Operand};
use crate::layout::{self, Access, Shape, show};
use crate::ops::{self, Loop, OperandType, Ufunc};
use crate::{Casting, DType, Number, Result, Scalar};

/// An operand of an elementwise operation.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Array(&'a Array),
    Scalar(Scalar),
    /// It takes its dtype from the other operands.
    Number(Number),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Empty, or one entry for each output.
    pub out: &'a [Option<&'a Array>],
    pub dtype: Option<DType>,
    /// What the cast to `out` may lose.
    pub casting: Casting,
}

impl<'a> From<&'a Array> for Input<'a> {
    fn from(array: &'a Array) -> Self {
        Self::Array(array)
    }
}

impl<T: Into<Number>> From<T> for Input<'_> {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

impl Input<'_> {
    pub fn operand_type(&self) -> OperandType {
        match *self {
            Self::Array(array) => OperandType::Strong(array.dtype),
            Self::Scalar(scalar) => OperandType::Strong(scalar.dtype()),
            Self::Number(number) => OperandType::Weak(number),
        }
    }

    fn array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }
}

/// The shape to which all of `arrays` broadcast.
fn joint_shape<'a>(
    arrays: impl Iterator<Item = &'a Array> + Clone,
    device: &Device,
    name: &str,
) -> Result<Shape> {
    let mut shape = arrays.clone().next().map_or_else(Shape::new, |a| layout::copied(&a.shape));
    for array in arrays.clone() {
        array.check_on(device)?;
        if !layout::broadcast_into(&mut shape, &array.shape) {
            let shapes: Vec<_> = arrays.map(|array| show(&array.shape)).collect();
            bail!(
                Value,
                "{name}: operands could not be broadcast together with shapes {}",
                shapes.join(" ")
            );
        }
    }
    Ok(shape)
}

impl Ufunc {
    /// Calls a ufunc that has one output, with no options.
    pub fn apply(&'static self, inputs: &[Input]) -> Result<Array> {
        Ok(self.call(inputs, Options::default())?.swap_remove(0))
    }

    pub fn call(&'static self, inputs: &[Input], options: Options) -> Result<SmallVec<[Array; 1]>> {
        if inputs.len() != self.input_count() {
            bail!(
                Type,
                "{} takes {} inputs, but {} were given",
                self.name,
                self.input_count(),
                inputs.len()
            );
        }
        let types: SmallVec<[_; 4]> = inputs.iter().map(Input::operand_type).collect();
        let op = self.resolve(&types, options.dtype)?;
        match inputs {
            &[first @ Input::Array(_), Input::Number(number)] => {
                shortcuts::call(self, op, (first, number), options)
            }
            _ => op.call(inputs, options),
        }
    }
}

impl Loop {
    /// Applies the loop, casting each input to its dtype.
    pub fn call(&'static self, inputs: &[Input], options: Options) -> Result<SmallVec<[Array; 1]>> {
        let device = Device::current()?;
        let given = options.out.iter().flatten().copied();
        let arrays = inputs.iter().filter_map(Input::array).chain(given.clone());
        let shape = joint_shape(arrays.clone(), device, self.name)?;
        for (out, &dtype) in
            options.out.iter().zip(&self.outputs).filter_map(|(out, dtype)| Some(((*out)?, dtype)))
        {
            if out.shape != shape {
                bail!(
                    Value,
                    "{}: the output has shape {}, but the operands broadcast to {}",
                    self.name,
                    show(&out.shape),
                    show(&shape)
                );
            }
            if !dtype.can_cast(out.dtype, options.casting) {
                bail!(
                    Type,
                    "cannot cast the output of {} from {dtype} to {} by the rule '{}'",
                    self.name,
                    out.dtype,
                    options.casting
                );
            }
        }

        if let &[Some(out)] = options.out {
            out.write(self, inputs)?;
            return Ok(smallvec::smallvec![out.clone()]);
        }
        if let ([_], []) = (&self.outputs[..], options.out) {
            return Ok(SmallVec::from_buf([self.record(device, 0, inputs, shape)?]));
        }
        let results = (0..self.outputs.len())
            .map(|output| self.record(device, output, inputs, shape.clone()));
        let mut results = results.collect::<Result<SmallVec<[Array; 1]>>>()?;
        // All outputs are recorded before any is written, since one may be an input too.
        for (result, out) in
            results.iter_mut().zip(options.out).filter_map(|(r, out)| Some((r, (*out)?)))
        {
            out.assign((&*result).into())?;
            *result = out.clone();
        }
        Ok(results)
    }

    fn record(
        &'static self,
        device: &'static Device,
        output: usize,
        inputs: &[Input],
        shape: Shape,
    ) -> Result<Array> {
        let dtype = self.outputs[output];
        let size = layout::checked_size(&shape, dtype.size())?;
        if size == 0 {
            return Array::empty(&shape, dtype);
        }
        let recorder = device.recorder(self)?;
        let arguments = self.operands(&recorder.graph, inputs, &shape)?;
        let call =
            Call { output, dtype, shape: layout::copied(&shape), arguments, effect: Effect::Map };
        let storage = recorder.create(call, size * dtype.size())?;
        Ok(Array::dense(storage, dtype, shape))
    }

    pub(super) fn operands(
        &self,
        graph: &crate::graph::Graph,
        inputs: &[Input],
        shape: &[usize],
    ) -> Result<SmallVec<[Operand; 2]>> {
        let mut operands = SmallVec::new();
        for (input, &slot) in inputs.iter().zip(&self.inputs) {
            operands.push(match *input {
                Input::Array(array) => array.operand(graph, shape),
                Input::Scalar(scalar) => Operand::Scalar(scalar.astype(slot)),
                Input::Number(number) => Operand::Scalar(number.to_scalar(slot)?),
            });
        }
        Ok(operands)
    }
}

/// The loop that casts anything to `dtype`.
pub(super) fn copy_loop(dtype: DType) -> &'static Loop {
    &ops::COPY.loops[dtype as usize]
}

impl Array {
    /// Replaces this view's elements with `op` of `inputs`, which broadcast to it.
    fn write(&self, op: &'static Loop, inputs: &[Input]) -> Result<()> {
        if self.size() == 0 {
            return Ok(());
        }
        let recorder = self.device().recorder(op)?;
        let mut arguments = op.operands(&recorder.graph, inputs, &self.shape)?;
        let (mut shape, mut region) = (layout::copied(&self.shape), self.access());
        if self.ndim() > 1 && !region.is_dense(&shape) {
            // Visit the elements in memory order, in which a transposed whole is dense too.
            let mut order: Shape = (0..self.ndim()).collect();
            order.sort_by_key(|&axis| std::cmp::Reverse(region.strides[axis].unsigned_abs()));
            let reads = arguments.iter_mut().filter_map(|operand| match operand {
                Operand::Read { access, .. } => Some(access),
                _ => None,
            });
            for Access { strides, .. } in reads.chain([&mut region]) {
                *strides = order.iter().map(|&axis| strides[axis]).collect();
            }
            shape = order.iter().map(|&axis| shape[axis]).collect();
        }
        let base = self.storage.node(&recorder.graph);
        let is_whole = self.nbytes() == self.storage.bytes && region.is_dense(&shape);
        // Nothing of the old contents is left by a whole write, so it fuses like any other map.
        let effect = if is_whole && !recorder.graph.is_pinned(base) {
            Effect::Map
        } else {
            Effect::Update { base, region }
        };
        recorder
            .replace(Call { output: 0, dtype: self.dtype, shape, arguments, effect }, &self.storage)
    }

    /// Copies `value` into this view, broadcasting it and casting it without checks.
    pub fn assign(&self, value: Input) -> Result<()> {
        let trimmed;
        let value = match value {
            Input::Array(array) if array.is_same_view(self) => return Ok(()),
            Input::Array(array) if array.shape != self.shape => {
                // Leading axes of one element may be dropped, as in NumPy.
                let extra = array.ndim().saturating_sub(self.ndim());
                let extra = array.shape[..extra].iter().take_while(|&&extent| extent == 1).count();
                trimmed = array
                    .reshaped_view(&array.shape[extra..])
                    .unwrap_or_else(|| array.clone())
                    .broadcast_to(&self.shape)?;
                Input::Array(&trimmed)
            }
            other => other,
        };
        copy_loop(self.dtype)
            .call(&[value], Options { out: &[Some(self)], ..Options::default() })
            .map(drop)
    }

    pub fn astype(&self, dtype: DType, order: Order) -> Result<Self> {
        let axes = self.memory_order(order);
        let copy = |source: &Self| {
            Ok(copy_loop(dtype).call(&[source.into()], Options::default())?.swap_remove(0))
        };
        if axes.is_sorted() {
            copy(self)
        } else {
            copy(&self.permuted(&axes)).map(|copy: Self| copy.unpermuted(&axes))
        }
    }

    pub fn copy(&self, order: Order) -> Result<Self> {
        self.astype(self.dtype, order)
    }

    /// This array if it is of `dtype`, and otherwise a converted copy.
    pub(crate) fn cast(&self, dtype: DType) -> Result<Self> {
        if self.dtype() == dtype {
            Ok(self.clone())
        } else {
            self.astype(dtype, Default::default())
        }
    }

    /// This array if it is C-contiguous, and otherwise a copy that is.
    pub fn contiguous(&self) -> Result<Self> {
        if self.is_c_contiguous() { Ok(self.clone()) } else { self.copy(Order::C) }
    }
}
