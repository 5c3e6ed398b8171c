//! Elementwise operations: broadcasting, promotion, and writing into views.

use smallvec::SmallVec;

use super::{Array, Order, shortcuts};
use crate::device::Device;
use crate::error::bail;
use crate::graph::{Effect, Operand, Recorder};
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

impl From<Input<'_>> for OperandType {
    #[inline]
    fn from(input: Input) -> Self {
        match input {
            Input::Array(array) => Self::Strong(array.dtype),
            Input::Scalar(scalar) => Self::Strong(scalar.dtype()),
            Input::Number(number) => Self::Weak(number),
        }
    }
}

impl Input<'_> {
    fn array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }
}

/// The shape to which all of `arrays` broadcast.
#[inline]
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
        self.with_loop(inputs, None, Loop::map)
    }

    /// The same, with the result written to `out`.
    pub fn apply_into(&'static self, inputs: &[Input], out: &Array) -> Result<()> {
        self.with_loop(inputs, None, |op, inputs| op.map_into(inputs, out, Casting::default()))
    }

    pub fn call(&'static self, inputs: &[Input], options: Options) -> Result<SmallVec<[Array; 1]>> {
        self.with_loop(inputs, options.dtype, |op, inputs| op.call(inputs, options))
    }

    /// Gives `run` the loop that does this call's work, and that loop's inputs.
    #[inline]
    fn with_loop<T>(
        &'static self,
        inputs: &[Input],
        dtype: Option<DType>,
        run: impl FnOnce(&'static Loop, &[Input]) -> Result<T>,
    ) -> Result<T> {
        if inputs.len() != self.input_count() {
            bail!(
                Type,
                "{} takes {} inputs, but {} were given",
                self.name,
                self.input_count(),
                inputs.len()
            );
        }
        let op = self.resolve(inputs, dtype)?;
        if let &[first @ Input::Array(_), Input::Number(number)] = inputs
            && let Some((shortcut, second)) = shortcuts::find(self, op, number)
        {
            let (count, types) = (shortcut.input_count(), [OperandType::Strong(op.outputs[0]); 2]);
            let inputs = [first, second.map_or(first, Input::Number)];
            return run(shortcut.resolve(&types[..count], None)?, &inputs[..count]);
        }
        run(op, inputs)
    }
}

impl Loop {
    /// Applies a loop that has one output, casting each input to its dtype.
    pub fn map(&'static self, inputs: &[Input]) -> Result<Array> {
        let device = Device::current()?;
        let shape = joint_shape(inputs.iter().filter_map(Input::array), device, self.name)?;
        self.record(device, 0, inputs, &shape)
    }

    /// The same, with the result written to `out`.
    pub fn map_into(&'static self, inputs: &[Input], out: &Array, casting: Casting) -> Result<()> {
        self.checked_shape(inputs, &[Some(out)], casting)?;
        out.write(self, inputs)
    }

    pub fn call(&'static self, inputs: &[Input], options: Options) -> Result<SmallVec<[Array; 1]>> {
        let shape = self.checked_shape(inputs, options.out, options.casting)?;
        if let &[Some(out)] = options.out {
            out.write(self, inputs)?;
            return Ok(smallvec::smallvec![out.clone()]);
        }
        let (device, mut results) = (Device::current()?, SmallVec::<[Array; 1]>::new());
        for output in 0..self.outputs.len() {
            results.push(self.record(device, output, inputs, &shape)?);
        }
        // All outputs are recorded before any is written, since one may be an input too.
        for (result, out) in
            results.iter_mut().zip(options.out).filter_map(|(r, out)| Some((r, (*out)?)))
        {
            out.assign((&*result).into())?;
            *result = out.clone();
        }
        Ok(results)
    }

    /// The shape of the results, if `outs` can take them.
    #[inline]
    fn checked_shape(
        &self,
        inputs: &[Input],
        outs: &[Option<&Array>],
        casting: Casting,
    ) -> Result<Shape> {
        let arrays = inputs.iter().filter_map(Input::array).chain(outs.iter().flatten().copied());
        let shape = joint_shape(arrays, Device::current()?, self.name)?;
        for (out, &dtype) in
            outs.iter().zip(&self.outputs).filter_map(|(out, dtype)| Some(((*out)?, dtype)))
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
            if dtype != out.dtype && !dtype.can_cast(out.dtype, casting) {
                bail!(
                    Type,
                    "cannot cast the output of {} from {dtype} to {} by the rule '{casting}'",
                    self.name,
                    out.dtype,
                );
            }
        }
        Ok(shape)
    }

    #[inline]
    fn record(
        &'static self,
        device: &'static Device,
        output: usize,
        inputs: &[Input],
        shape: &[usize],
    ) -> Result<Array> {
        let dtype = self.outputs[output];
        let size = layout::checked_size(shape, dtype.size())?;
        if size == 0 {
            return Array::empty(shape, dtype);
        }
        let mut recorder = device.recorder(self, dtype, shape)?;
        recorder.work.output = output as u8;
        add_inputs(inputs, &mut recorder)?;
        Ok(Array::dense(recorder.create(size * dtype.size())?, dtype, shape))
    }
}

/// Makes `inputs` the operands of the work's loop.
#[inline]
pub(super) fn add_inputs(inputs: &[Input], recorder: &mut Recorder) -> Result<()> {
    let op = recorder.work.op;
    for (input, &slot) in inputs.iter().zip(&op.inputs) {
        let scalar = match *input {
            Input::Array(array) => {
                array.add_to(recorder);
                continue;
            }
            Input::Scalar(scalar) => scalar.astype(slot),
            Input::Number(number) => number.to_scalar(slot)?,
        };
        recorder.work.arguments.push(Operand::Scalar(scalar));
    }
    Ok(())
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
        let mut recorder = self.device().recorder(op, self.dtype, &self.shape)?;
        add_inputs(inputs, &mut recorder)?;
        let (Recorder { graph, work, .. }, mut region) = (&mut recorder, self.access());
        let is_falling = |strides: &[isize]| {
            strides.iter().filter(|&&s| s != 0).is_sorted_by(|a, b| a.abs() >= b.abs())
        };
        if !is_falling(&region.strides) {
            // Visit the elements in memory order, in which a transposed whole is dense too.
            let mut order: Shape = (0..self.ndim()).collect();
            order.sort_by_key(|&axis| std::cmp::Reverse(region.strides[axis].unsigned_abs()));
            let reads = work.arguments.iter_mut().filter_map(|operand| match operand {
                Operand::Read { access, .. } => Some(access),
                _ => None,
            });
            for Access { strides, .. } in reads.chain([&mut region]) {
                *strides = order.iter().map(|&axis| strides[axis]).collect();
            }
            work.shape = order.iter().map(|&axis| self.shape[axis]).collect();
        }
        let base = self.storage.node(graph);
        let is_whole = self.nbytes() == self.storage.bytes && region.is_dense(&work.shape);
        // Nothing of the old contents is left by a whole write, so it fuses like any other map.
        if !is_whole || graph.is_pinned(base) {
            work.effect = Effect::Update { base, region };
        }
        recorder.replace(&self.storage)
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
        copy_loop(self.dtype).map_into(&[value], self, Casting::No)
    }

    pub fn astype(&self, dtype: DType, order: Order) -> Result<Self> {
        let axes = self.memory_order(order);
        let copy = |source: &Self| copy_loop(dtype).map(&[source.into()]);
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
