//! A source file of kernels, built for one device.

use std::sync::Arc;

use ultima_interface::reflect::Signature;

use super::{CudaSource, Function, Translation, Translator};
use crate::device::Device;
use crate::error::bail;
use crate::opencl::{Kernel, Program};
use crate::{Array, DType, Error, Result};

pub struct Module {
    pub(super) device: &'static Device,
    program: Arc<Program>,
    /// `None` for OpenCL C.
    cuda: Option<Translated>,
    /// The bytes of each `__device__` and `__constant__` variable.
    pub(super) globals: Vec<Array>,
}

struct Translated {
    translator: Translator,
    source: CudaSource,
    translation: Translation,
    uses_ptx: bool,
}

impl Module {
    /// A kernel that cannot be translated is an error only when it is asked for.
    pub fn from_cuda(translator: Translator, mut source: CudaSource) -> Result<Arc<Self>> {
        let device = Device::current()?;
        source.options.keep_going = true;
        let build = |uses_ptx| {
            let translation = translator.translate_as(&source, device, uses_ptx)?;
            Ok::<_, Error>((device.build(&translation.source, ""), translation, uses_ptx))
        };
        let (program, translation, uses_ptx) = match build(device.capabilities().inline_ptx)? {
            // An older GPU or driver may lack an instruction.
            (Err(error), _, true) if device.can_work_round(&error) => build(false)?,
            built => built,
        };
        let program = program?;
        let globals = translation.reflection.globals.iter().map(|variable| {
            let array = Array::zeros(&[variable.layout.size as usize], DType::UInt8)?;
            let start = array.as_strided(0, &[variable.initial_bytes.len()], &[1])?;
            start.write_bytes(&variable.initial_bytes).map(|()| array)
        });
        let globals = globals.collect::<Result<_>>()?;
        Ok(Arc::new(Self {
            device,
            program,
            cuda: Some(Translated { translator, source, translation, uses_ptx }),
            globals,
        }))
    }

    pub fn from_opencl(source: &str, options: &str) -> Result<Arc<Self>> {
        let device = Device::current()?;
        let program =
            device.build(source, &format!("{} {options}", crate::cache::DESCRIBE_PARAMETERS))?;
        Ok(Arc::new(Self { device, program, cuda: None, globals: vec![] }))
    }

    /// The translator's warnings and errors.
    pub fn log(&self) -> String {
        let diagnostics = self.cuda.iter().flat_map(|cuda| &cuda.translation.diagnostics);
        diagnostics.map(ToString::to_string).collect::<Vec<_>>().join("\n\n")
    }

    /// Fails if any kernel was left out.
    pub fn check(&self) -> Result<()> {
        let mut diagnostics = self.cuda.iter().flat_map(|cuda| &cuda.translation.diagnostics);
        if diagnostics.any(|diagnostic| diagnostic.is_error) {
            Err(Error::Compile(self.log()))
        } else {
            Ok(())
        }
    }

    /// The kernel with this name expression, symbol or name; `None` if there is none.
    pub fn function(self: &Arc<Self>, name: &str) -> Result<Option<Function>> {
        let Some(cuda) = &self.cuda else {
            return match self.program.kernel(name) {
                Err(status) if status.code == cl3::error_codes::CL_INVALID_KERNEL_NAME => Ok(None),
                kernel => Function::from_opencl(self.clone(), kernel?).map(Some),
            };
        };
        let kernels = &cuda.translation.reflection.kernels;
        let is_exactly =
            |k: &&Signature| k.mangled_name == name || k.name_expressions.iter().any(|e| e == name);
        let plainly: Vec<_> = kernels.iter().filter(|kernel| kernel.cuda_name == name).collect();
        match (kernels.iter().find(is_exactly), &plainly[..]) {
            (Some(signature), _) | (None, &[signature]) => {
                let kernel = self.program.kernel(&signature.name)?;
                Function::from_cuda(self.clone(), kernel, signature).map(Some)
            }
            (None, []) => self.check().map(|()| None),
            (None, _) => {
                bail!(Value, "several kernels are called '{name}'; name one with name_expressions")
            }
        }
    }

    /// The bytes of a `__device__` or `__constant__` variable.
    pub fn global(&self, name: &str) -> Option<&Array> {
        let variables = &self.cuda.as_ref()?.translation.reflection.globals;
        variables
            .iter()
            .position(|variable| variable.name == name)
            .map(|index| &self.globals[index])
    }

    /// A kernel again, translated for one block size, which with `split` may run as smaller groups.
    pub(super) fn specialise(
        &self,
        mangled_name: &str,
        block: [usize; 3],
        split: bool,
    ) -> Result<Kernel> {
        let Some(cuda) = &self.cuda else {
            bail!(Unsupported, "an OpenCL C kernel cannot be specialised")
        };
        let mut source = cuda.source.clone();
        source.options.target.block_size = Some(block.map(|side| side as u32));
        source.options.target.split_blocks = split;
        source.options.only = vec![mangled_name.into()];
        let Translation { source, reflection, .. } =
            cuda.translator.translate_as(&source, self.device, cuda.uses_ptx)?;
        let Some(signature) =
            reflection.kernels.iter().find(|kernel| kernel.mangled_name == mangled_name)
        else {
            bail!(Compile, "the kernel {mangled_name} does not translate for blocks of {block:?}");
        };
        Ok(self.device.build(&source, "")?.kernel(&signature.name)?)
    }
}
