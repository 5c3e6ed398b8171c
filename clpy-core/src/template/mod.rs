//! The one way in which a `.cl` file becomes kernels for given dtypes, operations and a device.

mod grid;
mod source;

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub use grid::Grid;

use crate::codegen::Fixed;
use crate::device::Device;
use crate::opencl::{Argument, Kernel, WorkSize};
use crate::ops::Loop;
use crate::{Array, DType, Parameter, Result};

/// OpenCL C that uses names which each [`Define`] supplies, and those in `kernels/prelude.cl`.
pub struct Template {
    pub name: &'static str,
    pub sources: &'static [&'static str],
}

/// Declares a [`Template`] from a file in the caller's `kernels/`. Before it come the files of
/// `template/kernels/` that it is `sharing`, and then those beside it that it is `using`.
macro_rules! template {
    ($name:literal $(sharing $($shared:literal),+)? $(using $($part:literal),+)?) => {
        $crate::template::Template {
            name: $name,
            sources: &[
                $($(include_str!(concat!("../template/kernels/", $shared, ".cl")),)+)?
                $($(include_str!(concat!("kernels/", $part, ".cl")),)+)?
                include_str!(concat!("kernels/", $name, ".cl")),
            ],
        }
    };
}
pub(crate) use template;

/// A name that a template uses. Functions take and return elements as they lie in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Define {
    Number(&'static str, usize),
    Flag(&'static str, bool),
    Text(&'static str, &'static str),
    Type(&'static str, DType),
    Function(&'static str, &'static Loop),
    /// A function of vectors of this many real elements.
    Vectorized(&'static str, &'static Loop, usize),
    Cast(&'static str, DType, DType),
}

/// The value of a kernel's parameter.
#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// A C-contiguous array, for a parameter that is declared with `VIEW`.
    View(&'a Array),
    /// The start of an array's storage.
    Read(&'a Array),
    Write(&'a Array),
    /// A pointer that the kernel will not use.
    Null,
    /// A `long`.
    Size(usize),
    Value(Argument<'a>),
}

/// A template with its names defined.
#[derive(Clone)]
pub struct Kernels {
    device: &'static Device,
    template: &'static Template,
    defines: SmallVec<[Define; 12]>,
}

type Key = (usize, &'static str, &'static str, SmallVec<[Define; 12]>);

static BUILT: LazyLock<Mutex<FxHashMap<Key, Arc<Kernel>>>> = LazyLock::new(Mutex::default);

impl Template {
    pub fn with(&'static self, defines: &[Define]) -> Result<Kernels> {
        Ok(Kernels { device: Device::current()?, template: self, defines: defines.into() })
    }
}

impl Kernels {
    pub fn launch(&self, name: &'static str, grid: Grid, values: &[Pass]) -> Result<()> {
        let device = self.device;
        let groups = grid.groups(device);
        if groups == 0 {
            return Ok(());
        }
        let word = |value: &Pass| match *value {
            Pass::View(array) => [array.offset() as u64],
            Pass::Size(size) => [size as u64],
            _ => [0],
        };
        let words: SmallVec<[_; 12]> = values.iter().map(word).collect();
        let parameters = values.iter().zip(&words).flat_map(|(value, word)| -> SmallVec<[_; 2]> {
            let word = Parameter::Value(Argument::Words(word));
            match *value {
                Pass::View(array) => smallvec![Parameter::Read(array), word],
                Pass::Read(array) => smallvec![Parameter::Read(array)],
                Pass::Write(array) => smallvec![Parameter::Write(array)],
                Pass::Null => smallvec![Parameter::Value(Argument::Null)],
                Pass::Size(_) => smallvec![word],
                Pass::Value(value) => smallvec![Parameter::Value(value)],
            }
        });
        let parameters: SmallVec<[_; 16]> = parameters.collect();
        let size = WorkSize::linear(groups, device.group_size());
        let kernel = self.kernel(name)?;
        device.launch(&kernel, size, &parameters).map_err(|error| match error {
            // Most drivers fit a kernel to the group size that it names. Mobile ones may not.
            crate::Error::Driver(status)
                if status.refuses_group_size()
                    && kernel.limits.max_group_size < device.group_size() =>
            {
                let most = kernel.limits.max_group_size;
                crate::Error::Kernel(format!(
                    "{error}: this driver runs {name} in groups of {most} at most; \
                     set CLPY_MASK=max_group_size={most}"
                ))
            }
            other => other,
        })
    }

    /// A launch for the graph to make when it is needed. The kernel takes these `long`s first.
    pub fn prepare(&self, name: &'static str, grid: Grid, words: Vec<u64>) -> Result<Arc<Fixed>> {
        let size = WorkSize::linear(grid.groups(self.device), self.device.group_size());
        Ok(Arc::new(Fixed { kernel: self.kernel(name)?, size, words }))
    }

    fn kernel(&self, name: &'static str) -> Result<Arc<Kernel>> {
        let key = (self.device.number(), self.template.name, name, self.defines.clone());
        if let Some(kernel) = BUILT.lock().get(&key) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(self.device.build(&self.source(), "")?.kernel(name)?);
        Ok(BUILT.lock().entry(key).or_insert(kernel).clone())
    }
}
