//! Launching kernels that do not fuse, in order with the deferred work around them.

use smallvec::SmallVec;

use super::Array;
use crate::Result;
use crate::device::Device;
use crate::graph::Binding;
use crate::opencl::{Argument, Kernel, WorkSize};

/// One parameter of a kernel. An array is passed as the start of its storage, so the kernel
/// needs [`Array::offset`] as well.
#[derive(Clone, Copy, Debug)]
pub enum Parameter<'a> {
    /// Pending work that reads the array stays pending.
    Read(&'a Array),
    /// The kernel may read it too.
    Write(&'a Array),
    Value(Argument<'a>),
}

impl Device {
    /// Computes the arrays among `parameters`, and enqueues the kernel on the current stream.
    pub fn launch(&self, kernel: &Kernel, size: WorkSize, parameters: &[Parameter]) -> Result<()> {
        let mut bindings: SmallVec<[Binding; 8]> = SmallVec::new();
        for &parameter in parameters {
            if let Parameter::Read(array) | Parameter::Write(array) = parameter {
                array.check_on(self)?;
                bindings.push(Binding {
                    storage: &array.storage,
                    writes: matches!(parameter, Parameter::Write(_)),
                });
            }
        }
        if size.groups.contains(&0) {
            return Ok(());
        }
        let values = parameters.iter().map(|&parameter| match parameter {
            Parameter::Value(value) => Some(value),
            _ => None,
        });
        self.launch_bound(kernel, size, &bindings, values)
    }
}
