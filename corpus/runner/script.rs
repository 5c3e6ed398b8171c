//! The `//>` lines of a case, which say how to run it and what must come out.

use anyhow::{Context, Result, bail};
use clap::Parser;
use ultima::Options;
use ultima::reflect::Scalar;
use ultima::texture::Descriptor;

use crate::values::{Number, parse_list, parse_scalar};

#[derive(Default)]
pub struct Script {
    pub options: Options,
    pub is_refused: bool,
    /// Drivers that get the correct OpenCL C wrong, each with how.
    pub faulty_drivers: Vec<(String, String)>,
    /// Lines that the kernels must print.
    pub prints: Vec<String>,
    pub steps: Vec<Step>,
}

pub enum Step {
    Texture {
        name: String,
        buffer: String,
        descriptor: Descriptor,
    },
    /// Without values, it only gives a type to the module's variable of that name.
    Buffer {
        name: String,
        scalar: Scalar,
        values: Option<Vec<Number>>,
    },
    Run {
        kernel: String,
        grid: [usize; 3],
        block: [usize; 3],
        shared: usize,
        arguments: Vec<String>,
    },
    Expect {
        name: String,
        tolerance: f64,
        values: Vec<Number>,
    },
}

#[derive(Parser)]
struct CommandLine {
    #[command(flatten)]
    options: Options,
}

impl Script {
    pub fn parse(source: &str) -> Result<Self> {
        let mut script = Self::default();
        let lines: Vec<_> = source.lines().filter_map(|line| line.strip_prefix("//>")).collect();
        // An indented line continues the one before.
        for line in lines.join("\n").replace("\n  ", " ").lines() {
            script.add(line.trim()).with_context(|| format!("in `{line}`"))?;
        }
        Ok(script)
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (head, values) =
            rest.split_once('=').map_or((rest, None), |(head, values)| (head.trim(), Some(values)));
        match command {
            "options" => {
                let words = shlex::split(line).context("a quote is not closed")?;
                self.options = CommandLine::try_parse_from(words)?.options;
            }
            "skip" => {
                let (driver, fault) =
                    rest.split_once(": ").context("expected `skip driver: its fault`")?;
                self.faulty_drivers.push((driver.into(), fault.into()));
            }
            "refused" => self.is_refused = true,
            "prints" => self.prints.push(rest.into()),
            "run" => {
                self.steps.push(run(rest).context("expected `kernel<<<grid, block>>>(arguments)`")?)
            }
            "texture" => {
                let (buffer, json) =
                    values.and_then(|text| text.trim().split_once(' ')).context("no descriptor")?;
                self.steps.push(Step::Texture {
                    name: head.into(),
                    buffer: buffer.into(),
                    descriptor: serde_json::from_str(json)?,
                });
            }
            "expect" => {
                let (name, tolerance) = head.split_once(" within ").unwrap_or((head, "0"));
                let values = parse_list(values.context("no values")?)?;
                self.steps.push(Step::Expect {
                    name: name.into(),
                    tolerance: tolerance.parse()?,
                    values,
                });
            }
            scalar => {
                let zeros = head.strip_suffix(']').and_then(|head| head.split_once('['));
                let (name, values) = match zeros {
                    Some((name, length)) => (name, Some(vec![Number::Integer(0); length.parse()?])),
                    None => (head, values.map(parse_list).transpose()?),
                };
                self.steps.push(Step::Buffer {
                    name: name.into(),
                    scalar: parse_scalar(scalar)?,
                    values,
                });
            }
        }
        Ok(())
    }
}

fn run(text: &str) -> Result<Step> {
    let (kernel, rest) = text.rsplit_once("<<<").context("no `<<<`")?;
    let (launch, arguments) = rest.split_once(">>>").context("no `>>>`")?;
    let (grid, block, shared) = match launch.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [grid, block] => (grid, block, 0),
        [grid, block, shared] => (grid, block, shared.parse()?),
        _ => bail!("a launch has two or three parts"),
    };
    let arguments = arguments.trim().trim_start_matches('(').trim_end_matches(')').split(',');
    let arguments = arguments
        .map(|argument| argument.trim().to_string())
        .filter(|argument| !argument.is_empty());
    Ok(Step::Run {
        kernel: kernel.into(),
        grid: size(grid)?,
        block: size(block)?,
        shared,
        arguments: arguments.collect(),
    })
}

/// `64`, `8x8` or `4x4x4`.
fn size(text: &str) -> Result<[usize; 3]> {
    let mut size = [1; 3];
    for (slot, side) in size.iter_mut().zip(text.split('x')) {
        *slot = side.parse()?;
    }
    Ok(size)
}
