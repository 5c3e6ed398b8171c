//! Kernels that users write, in CUDA C++ or OpenCL C.
//!
//! A [`Module`] holds whole kernels, which run once and in order. A pure function of one
//! element becomes a row of the operation table instead, through [`Translator::operation`],
//! and fuses like any other.

mod arguments;
mod cache_key;
mod function;
mod module;
mod operation;
mod views;

use std::path::PathBuf;
use std::time::Duration;

pub use arguments::Value;
pub use function::Function;
pub use module::Module;
pub use ultima_interface::{Options, Translation, texture};

use crate::cache::DiskCache;
use crate::device::Device;
use crate::{Error, Result, host};

/// No real kernel takes this long, and a source can make clang run for hours.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The `ultima` command. It runs as a child process, so that no source can crash or hang us.
#[derive(Clone, Debug)]
pub struct Translator {
    pub executable: PathBuf,
}

/// CUDA source, with the name that messages give it.
#[derive(Clone, Debug)]
pub struct CudaSource {
    pub name: String,
    pub text: String,
    /// The target is filled in for the device.
    pub options: Options,
}

impl Translator {
    pub fn translate(&self, source: &CudaSource, device: &Device) -> Result<Translation> {
        self.translate_as(source, device, device.capabilities().inline_ptx)
    }

    fn translate_as(
        &self,
        source: &CudaSource,
        device: &Device,
        uses_ptx: bool,
    ) -> Result<Translation> {
        let mut options = source.options.clone();
        options.strict = true;
        options.target.pointer_offsets = true;
        options.target.no_fp64 = !device.capabilities().fp64;
        options.target.keeps_doubles = true;
        options.target.no_int64_atomics = !device.capabilities().int64_atomics;
        if uses_ptx {
            options.target.features.push(ultima_interface::Feature::Nvidia);
        }
        // This is about the driver's compiler, whichever schedule a mask chooses.
        if device.info().kind == crate::opencl::DeviceKind::Cpu {
            options.target.features.push(ultima_interface::Feature::Cpu);
        }
        host::blocking(|| self.load_or_translate(&source.name, &source.text, &options))
    }

    fn load_or_translate(&self, name: &str, text: &str, options: &Options) -> Result<Translation> {
        let (disk, executable) = (DiskCache::global(), &self.executable);
        let key = cache_key::key(executable, name, text, options);
        let kept = key.and_then(|key| serde_json::from_slice(&disk.read(key)?).ok());
        if let Some(translation) = kept {
            return Ok(translation);
        }
        let translation = ultima_interface::translate_in_child(
            executable,
            name,
            text.as_bytes(),
            options,
            TIME_LIMIT,
        )
        .map_err(|error| Error::Compile(error.to_string()))?;
        // A header may have been saved meanwhile.
        if let Some(key) = key
            && cache_key::key(executable, name, text, options) == Some(key)
            && let Ok(json) = serde_json::to_vec(&translation)
        {
            disk.write(key, &json);
        }
        Ok(translation)
    }
}
