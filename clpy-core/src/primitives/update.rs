//! Combining values into elements whose positions may repeat: `ufunc.at` and histograms.

use super::binary_loop;
use crate::device::Device;
use crate::error::bail;
use crate::ops::{self, Ufunc};
use crate::template::{Define, Grid, Kernels, Pass, Template, template};
use crate::{Array, DType, Order, Reduction, Result, Scalar};

static UPDATE: Template = template!("update");

/// The room for a work-group's own histogram on a GPU.
const LOCAL_BYTES: usize = 16 << 10;

/// A list of updates, for a target of the values' dtype.
struct Updates {
    device: &'static Device,
    ufunc: &'static Ufunc,
    /// A contiguous vector of integers.
    positions: Array,
    /// The same, or one value for every position.
    values: Array,
}

impl Array {
    /// Applies `ufunc` to the elements of this array's **storage** at `positions`, and `values`,
    /// which broadcast to them.
    pub(super) fn update(
        &self,
        ufunc: &'static Ufunc,
        positions: &Self,
        values: &Self,
    ) -> Result<()> {
        let mut values = values.cast(self.dtype())?;
        if values.shares_storage(self) {
            values = values.copy(Order::C)?;
        }
        Updates::new(ufunc, positions, &values)?.apply_to(self)
    }

    /// How many of these integers are each of `0..bins`, or the sum of their `weights`. Others
    /// count for nothing.
    pub fn tally(&self, bins: usize, weights: Option<&Self>) -> Result<Self> {
        if self.dtype().is_inexact() {
            bail!(Type, "only integers can be counted, not {}", self.dtype());
        }
        let dtype = weights.map_or(DType::Int64, Self::dtype);
        let one = Self::full(&[], Scalar::cast(1.into(), DType::UInt32))?;
        let mut updates = Updates::new(&ops::ADD, self, weights.unwrap_or(&one))?;
        let (device, count) = (updates.device, self.size());
        let piece = device.counted_piece_length(1, count.max(1));
        let pieces = count.div_ceil(piece);
        let copies_pay = match device.is_cpu() {
            true => pieces * bins <= count,
            false => {
                updates.atomic_bytes() > 0 && bins * updates.values.dtype().size() <= LOCAL_BYTES
            }
        };
        if bins > 0 && pieces > 0 && copies_pay {
            let copies = Self::empty(&[pieces, bins], updates.values.dtype())?;
            updates.launch(
                "update_copies",
                Grid::Groups(pieces),
                &copies,
                bins,
                &[Pass::Size(piece)],
            )?;
            return copies.sum(Reduction { axes: Some(&[0]), keepdims: false, dtype: Some(dtype) });
        }
        if count > u32::MAX as usize {
            updates.values = updates.values.cast(dtype)?;
        }
        let totals = Self::zeros(&[bins], updates.values.dtype())?;
        updates.apply_to(&totals)?;
        totals.cast(dtype)
    }
}

impl Updates {
    fn new(ufunc: &'static Ufunc, positions: &Array, values: &Array) -> Result<Self> {
        let spread = values.broadcast_to(positions.shape())?;
        let values = if values.size() == 1 { values } else { &spread };
        let [positions, values] =
            [positions, values].map(|array| array.reshape(&[-1])?.contiguous());
        Ok(Self { device: Device::current()?, ufunc, positions: positions?, values: values? })
    }

    fn apply_to(self, target: &Array) -> Result<()> {
        let size = target.storage_bytes().size() / target.dtype().size();
        let count = self.positions.size();
        if count == 0 || size == 0 {
            Ok(())
        } else if self.device.is_cpu() {
            // Every owner reads every position, which pays only to overlap their cache misses.
            let owners = (target.nbytes().min(8 * count) >> 19)
                .clamp(1, self.device.capabilities().compute_units);
            self.launch("update_owned", Grid::Groups(owners), target, size, &[])
        } else if self.atomic_bytes() > 0 {
            self.launch("update_atomically", Grid::Tasks(count, 1), target, size, &[])
        } else {
            let order = self.positions.argsort(0)?;
            let (positions, values) =
                (self.positions.take(&order, None)?, self.values.take(&order, None)?);
            Self { positions, values, ..self }.launch(
                "update_runs",
                Grid::Tasks(count, 1),
                target,
                size,
                &[],
            )
        }
    }

    /// The size of the words to update atomically. It is zero where the device cannot, or where
    /// the order of the updates matters.
    fn atomic_bytes(&self) -> usize {
        let commutes = self.ufunc.name == "subtract" || !self.ufunc.loops[0].identity.is_empty();
        match self.values.dtype().size() {
            ..=4 if commutes => 4,
            8 if commutes && self.device.capabilities().int64_atomics => 8,
            _ => 0,
        }
    }

    /// OpenCL's own function for the update, if it has one.
    fn native(&self) -> Option<&'static str> {
        let dtype = self.values.dtype();
        Some(match (self.ufunc.name, dtype.is_integer().then(|| dtype.size())?) {
            ("add", 4) => "atomic_add",
            ("subtract", 4) => "atomic_sub",
            ("maximum", 4) => "atomic_max",
            ("minimum", 4) => "atomic_min",
            ("bitwise_and", 4) => "atomic_and",
            ("bitwise_or", 4) => "atomic_or",
            ("bitwise_xor", 4) => "atomic_xor",
            ("add", 8) => "atom_add",
            ("subtract", 8) => "atom_sub",
            _ => return None,
        })
    }

    fn kernels(&self) -> Result<Kernels> {
        let dtype = self.values.dtype();
        let op = binary_loop(self.ufunc, dtype)?;
        let mut defines = vec![
            Define::Type("T", dtype),
            Define::Type("Operand", op.inputs[0]),
            Define::Type("Position", self.positions.dtype()),
            Define::Cast("to_operand", dtype, op.inputs[0]),
            Define::Function("combine", op),
            Define::Cast("to_element", op.outputs[0], dtype),
            Define::Number("ATOMIC_BYTES", self.atomic_bytes()),
            Define::Number("LOCAL_BYTES", LOCAL_BYTES),
        ];
        defines.extend(self.native().map(|name| Define::Text("NATIVE", name)));
        UPDATE.with(&defines)
    }

    fn launch(
        &self,
        name: &'static str,
        grid: Grid,
        target: &Array,
        size: usize,
        rest: &[Pass],
    ) -> Result<()> {
        let shared = [
            Pass::Write(target),
            Pass::Size(size),
            Pass::View(&self.positions),
            Pass::View(&self.values),
            Pass::Size(usize::from(self.values.size() > 1)),
            Pass::Size(self.positions.size()),
        ];
        self.kernels()?.launch(name, grid, &[&shared, rest].concat())
    }
}
