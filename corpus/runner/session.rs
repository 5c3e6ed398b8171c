//! A translation on a device, with its buffers. It uses only what the reflection says.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use clpy_core::device::Device;
use clpy_core::opencl::{Argument, Buffer, Program, Queue, WorkSize};
use ultima::reflect::{Hidden, Scalar, Shape, Signature};
use ultima::texture::Descriptor;
use ultima::{Options, Translation};

use crate::Step;
use crate::values::{Number, fill, parse_list};

/// `options`, for the device's lack of double precision.
pub fn options_for(device: &Device, options: &Options) -> Options {
    let mut options = options.clone();
    options.target.no_fp64 |= !device.capabilities().fp64;
    options
}

/// Whether a translation needs an extension that the device lacks.
pub fn is_beyond(device: &Device, translation: &Translation) -> bool {
    let capabilities = device.capabilities();
    translation.reflection.extensions.iter().any(|extension| match extension.as_str() {
        "cl_khr_fp64" => !capabilities.fp64,
        "cl_khr_fp16" => !capabilities.fp16,
        name if name.starts_with("cl_khr_int64") => !capabilities.int64_atomics,
        name => name.contains("subgroup") && !capabilities.sub_groups,
    })
}

pub fn build(device: &Device, source: &str) -> Result<Program> {
    let exact = if device.capabilities().exact_divide {
        "-cl-fp32-correctly-rounded-divide-sqrt"
    } else {
        ""
    };
    Program::from_source(device.context(), source, &format!("-w {exact}"))
        .map_err(|error| anyhow::anyhow!("{}", error.log))
}

struct Array {
    buffer: Buffer,
    size: usize,
    scalar: Scalar,
}

/// An argument that owns its bytes.
enum Passed<'a> {
    Bytes(Vec<u8>),
    Other(Argument<'a>),
}

pub struct Session<'t> {
    device: &'t Device,
    translation: &'t Translation,
    options: &'t Options,
    program: Program,
    queue: Queue,
    arrays: HashMap<String, Array>,
}

impl<'t> Session<'t> {
    pub fn new(
        device: &'t Device,
        translation: &'t Translation,
        options: &'t Options,
    ) -> Result<Self> {
        let (program, queue) = (build(device, &translation.source)?, Queue::new(device.context())?);
        let mut session =
            Self { device, translation, options, program, queue, arrays: HashMap::new() };
        session.create("status", Scalar::U32, &[0; 4])?;
        for variable in &translation.reflection.globals {
            let mut bytes = variable.initial_bytes.clone();
            bytes.resize(variable.layout.size as usize, 0);
            session.create(&variable.name, Scalar::U8, &bytes)?;
        }
        Ok(session)
    }

    fn create(&mut self, name: &str, scalar: Scalar, bytes: &[u8]) -> Result<()> {
        let buffer = Buffer::with_contents(self.device.context(), bytes)?;
        self.arrays.insert(name.into(), Array { buffer, size: bytes.len(), scalar });
        Ok(())
    }

    fn array(&self, name: &str) -> Result<&Array> {
        self.arrays.get(name).with_context(|| format!("there is no buffer `{name}`"))
    }

    /// Where a kernel sees a buffer.
    fn address(&self, name: &str) -> Result<u64> {
        let source = "__kernel void locate(__global char *buffer, __global ulong *out) { *out = (ulong)buffer; }";
        let (out, mut bytes) = (Buffer::new(self.device.context(), 8)?, [0; 8]);
        let arguments = [Argument::Buffer(&self.array(name)?.buffer), Argument::Buffer(&out)];
        self.device.build(source, "")?.kernel("locate")?.launch(
            &self.queue,
            WorkSize::linear(1, 1),
            arguments,
            false,
        )?;
        self.queue.read(&out, 0, &mut bytes)?;
        Ok(u64::from_le_bytes(bytes))
    }

    pub fn step(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Texture { name, buffer, descriptor } => {
                let descriptor = Descriptor { data: self.address(buffer)?, ..descriptor.clone() };
                self.create(name, Scalar::U8, &descriptor.to_bytes())
            }
            Step::Buffer { name, scalar, values: Some(values) } => {
                let bytes =
                    values.iter().map(|value| value.encode(*scalar)).collect::<Result<Vec<_>>>()?;
                self.create(name, *scalar, &bytes.concat())
            }
            Step::Buffer { name, scalar, values: None } => {
                self.arrays
                    .get_mut(name)
                    .with_context(|| format!("there is no variable `{name}`"))?
                    .scalar = *scalar;
                Ok(())
            }
            Step::Run { kernel, grid, block, shared, arguments } => {
                let size = WorkSize { groups: *grid, group_size: *block };
                self.run(kernel, size, *shared, arguments)
                    .with_context(|| format!("running `{kernel}`"))
            }
            Step::Expect { name, tolerance, values } => self.expect(name, *tolerance, values),
        }
    }

    fn run(&self, name: &str, mut size: WorkSize, shared: usize, texts: &[String]) -> Result<()> {
        let reflection = &self.translation.reflection;
        let is_named = |kernel: &&Signature| kernel.cuda_name == name || kernel.name == name;
        let kernel = reflection.kernels.iter().find(is_named).context("there is no such kernel")?;
        let mut passed = self.declared_arguments(kernel, texts)?;
        for hidden in &kernel.hidden {
            passed.push(Passed::Other(match hidden {
                Hidden::DynamicShared => Argument::Local(shared.max(1)),
                Hidden::Global { index } => {
                    Argument::Buffer(&self.array(&reflection.globals[*index].name)?.buffer)
                }
                Hidden::Status => Argument::Buffer(&self.array("status")?.buffer),
            }));
        }
        if self.options.target.split_blocks {
            size = WorkSize {
                groups: [0, 1, 2].map(|axis| size.groups[axis] * size.group_size[axis]),
                group_size: [1; 3],
            };
        }
        let arguments = passed.iter().map(|passed| match passed {
            Passed::Bytes(bytes) => Argument::Bytes(bytes),
            Passed::Other(argument) => *argument,
        });
        self.program.kernel(&kernel.name)?.launch(&self.queue, size, arguments, false)?;
        Ok(self.queue.finish()?)
    }

    fn declared_arguments(&self, kernel: &Signature, texts: &[String]) -> Result<Vec<Passed<'_>>> {
        ensure!(
            texts.len() == kernel.parameters.len(),
            "it has {} parameters",
            kernel.parameters.len()
        );
        let mut passed = Vec::new();
        for (text, parameter) in texts.iter().zip(&kernel.parameters) {
            if let Shape::Pointer { .. } = parameter.layout.shape {
                let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
                passed.push(Passed::Other(if name == "null" {
                    Argument::Null
                } else {
                    Argument::Buffer(&self.array(name)?.buffer)
                }));
                let offset: u64 = offset.parse()?;
                ensure!(
                    offset == 0 || self.options.target.pointer_offsets,
                    "an offset needs --pointer-offsets"
                );
                passed.extend(
                    self.options
                        .target
                        .pointer_offsets
                        .then(|| Passed::Bytes(offset.to_le_bytes().into())),
                );
            } else if self.arrays.contains_key(text) {
                passed.push(Passed::Bytes(self.address(text)?.to_le_bytes().into()));
            } else {
                let mut bytes = vec![0; parameter.layout.size as usize];
                fill(&mut bytes, &parameter.layout, &mut parse_list(text)?.into_iter())?;
                passed.push(Passed::Bytes(bytes));
            }
        }
        Ok(passed)
    }

    fn expect(&self, name: &str, tolerance: f64, expected: &[Number]) -> Result<()> {
        let Array { buffer, size, scalar } = self.array(name)?;
        let mut bytes = vec![0; *size];
        self.queue.read(buffer, 0, &mut bytes)?;
        let actual: Vec<_> = bytes
            .chunks(scalar.size() as usize)
            .map(|bytes| Number::decode(bytes, *scalar))
            .collect();
        ensure!(
            actual.len() == expected.len(),
            "`{name}` has {} values, not {}",
            actual.len(),
            expected.len()
        );
        let mut wrong = Vec::new();
        for (index, (expected, actual)) in expected.iter().zip(actual).enumerate() {
            if !expected.matches(actual, *scalar, tolerance)? {
                wrong.push(format!("{name}[{index}] is {actual:?}, not {expected:?}"));
            }
        }
        ensure!(
            wrong.is_empty(),
            "{} wrong values:\n{}",
            wrong.len(),
            wrong[..wrong.len().min(12)].join("\n")
        );
        Ok(())
    }
}
