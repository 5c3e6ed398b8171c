//! Launching kernels that do not fuse, in order with the deferred work around them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Array;
use super::ufunc::copy_loop;
use crate::device::Device;
use crate::graph::{Binding, Effect, Storage};
use crate::layout::{self, Shape, Strides};
use crate::opencl::{self, Argument, Kernel, WorkSize};
use crate::{DType, Result};

/// One parameter of a kernel. An array is passed as the start of its storage, so the kernel
/// needs [`Array::offset`] as well.
#[derive(Clone, Copy, Debug)]
pub enum Parameter<'a> {
    /// Pending work that reads the array stays pending.
    Read(&'a Array),
    /// The kernel may read it too.
    Write(&'a Array),
    /// Memory that the kernel may reach, and write, through an address. It is no argument, and
    /// comes after those that are.
    Reach(&'a Array),
    Value(Argument<'a>),
}

impl Device {
    /// Computes the arrays among `parameters`, and enqueues the kernel on the current stream.
    pub fn launch(&self, kernel: &Kernel, size: WorkSize, parameters: &[Parameter]) -> Result<()> {
        let mut bindings: SmallVec<[Binding; 8]> = SmallVec::new();
        for &parameter in parameters {
            if let Parameter::Read(array) | Parameter::Write(array) | Parameter::Reach(array) =
                parameter
            {
                array.check_on(self)?;
                bindings.push(Binding {
                    storage: &array.storage,
                    writes: !matches!(parameter, Parameter::Read(_)),
                });
            }
        }
        if size.groups.contains(&0) {
            return Ok(());
        }
        let values = parameters.iter().filter_map(|&parameter| match parameter {
            Parameter::Value(value) => Some(Some(value)),
            Parameter::Reach(_) => None,
            Parameter::Read(_) | Parameter::Write(_) => Some(None),
        });
        self.launch_bound(kernel, size, &bindings, values)
    }

    /// Like [`Self::launch`], for a library's routine. Each array comes with whether it is written.
    pub(crate) fn launch_foreign<const N: usize>(
        &'static self,
        name: &str,
        arrays: [(&Array, bool); N],
        call: impl FnOnce(&opencl::Queue, [&opencl::Buffer; N]) -> opencl::Result<opencl::Event> + Send,
    ) -> Result<()> {
        let mut loan = self.lend_arrays(&arrays)?;
        // It may compile its kernels first.
        let call = || call(loan.queue(), std::array::from_fn(|index| loan.buffer(index)));
        loan.report(name, crate::host::blocking(call)?);
        loan.end()
    }
}

impl Array {
    /// The array that a launch of its own will make from this one and `others`, when it is needed.
    /// This one is contiguous, and the others have its shape or are read from their start.
    pub(crate) fn launch_later<'a>(
        &self,
        others: impl IntoIterator<Item = &'a Self>,
        effect: Effect,
        (shape, dtype): (&[usize], DType),
    ) -> Result<Self> {
        let bytes = layout::checked_size(shape, dtype.size())? * dtype.size();
        let device = Device::current()?;
        let mut recorder = device.recorder(copy_loop(dtype), dtype, &self.shape)?;
        self.check_on(device)?;
        self.add_to(&mut recorder);
        for other in others {
            other.check_on(device)?;
            match other.shape == self.shape {
                true => other.add_to(&mut recorder),
                false => other.with_layout(0, Shape::new(), Strides::new()).add_to(&mut recorder),
            }
        }
        recorder.work.effect = effect;
        Ok(Self::dense(recorder.create(bytes)?, dtype, shape))
    }

    /// The address of the first element. Asking for it computes the array, and keeps its
    /// storage in one buffer from then on.
    pub fn address(&self) -> Result<u64> {
        let start = self.on_own_device(|| self.device().address_of(&self.storage))?;
        Ok(start.wrapping_add_signed((self.offset * self.dtype.size() as isize) as i64))
    }

    /// Tells its storage apart from all other live storage.
    pub fn storage_id(&self) -> usize {
        Arc::as_ptr(&self.storage).addr()
    }

    /// Whether it shows all its storage, and nothing else can reach that.
    pub fn is_sole_view(&self) -> bool {
        (Arc::strong_count(&self.storage), Arc::weak_count(&self.storage)) == (1, 0)
            && (self.offset, self.nbytes()) == (0, self.storage.bytes)
    }

    fn bytes_from(storage: Arc<Storage>, offset: usize) -> Self {
        let shape = [storage.bytes - offset];
        Self { offset: offset as isize, ..Self::dense(storage, DType::UInt8, &shape) }
    }
}

impl Device {
    /// The bytes from an address that [`Array::address`] gave, to the end of their storage.
    pub fn array_at(&self, address: u64) -> Option<Array> {
        self.storage_at(address).map(|(storage, offset)| Array::bytes_from(storage, offset))
    }

    /// The bytes of all storage whose address has been given out.
    pub fn addressed_arrays(&self) -> Vec<Array> {
        self.addressed_storage().into_iter().map(|storage| Array::bytes_from(storage, 0)).collect()
    }
}
