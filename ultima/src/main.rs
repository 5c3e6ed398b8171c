//! The `ultima` command.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use ultima::{Error, Options, Translation};

/// Translates CUDA C++ kernels to OpenCL C.
#[derive(Parser)]
#[command(name = "ultima", version, long_version = long_version())]
struct Arguments {
    /// The CUDA source, or - for standard input
    input: PathBuf,

    /// Where to write the OpenCL C, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// Also write each kernel's parameters and effects as JSON, or - for standard output
    #[arg(long, value_name = "FILE")]
    reflect: Option<PathBuf>,

    #[command(flatten)]
    options: Options,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    time_limit: Duration,

    /// For programs: take the options as JSON and the source, which INPUT only names, on standard
    /// input, and print the outcome as JSON
    #[arg(long, value_name = "OPTIONS", value_parser = parse_options)]
    machine: Option<Options>,
}

/// The version, then each libclang that may be used. `libraries_of` reads this.
fn long_version() -> &'static str {
    let lines =
        libclang::libraries().into_iter().map(|path| format!("\nlibclang: {}", path.display()));
    [env!("CARGO_PKG_VERSION").to_owned()].into_iter().chain(lines).collect::<String>().leak()
}

fn parse_seconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn parse_options(text: &str) -> serde_json::Result<Options> {
    serde_json::from_str(text)
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

/// Returns whether everything translated.
fn run(arguments: Arguments) -> Result<bool, String> {
    let is_piped = is_standard_stream(&arguments.input);
    let name =
        if is_piped { "<stdin>".into() } else { arguments.input.to_string_lossy().into_owned() };
    let is_machine = arguments.machine.is_some();
    let source = read(if is_machine { Path::new("-") } else { &arguments.input })
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    let options = arguments.machine.unwrap_or(arguments.options);
    let watchdog = libclang::Watchdog::start("the translation", arguments.time_limit);
    let outcome = ultima::translate(&name, &source, &options);
    drop(watchdog);
    if is_machine {
        write(
            Path::new("-"),
            &serde_json::to_string(&outcome).map_err(|error| error.to_string())?,
        )?;
        return Ok(outcome.is_ok());
    }
    let (Ok(Translation { diagnostics, .. }) | Err(Error { diagnostics })) = &outcome;
    diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}\n"));
    let Ok(translation) = &outcome else { return Ok(false) };
    write(&arguments.output, &translation.source)?;
    if let Some(path) = &arguments.reflect {
        let json = serde_json::to_string_pretty(&translation.reflection);
        write(path, &(json.map_err(|error| error.to_string())? + "\n"))?;
    }
    Ok(!diagnostics.iter().any(|diagnostic| diagnostic.is_error))
}

fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if is_standard_stream(path) {
        libclang::read_source(io::stdin())
    } else {
        libclang::read_source(fs::File::open(path)?)
    }
}

fn write(path: &Path, text: &str) -> Result<(), String> {
    let written = if is_standard_stream(path) {
        io::stdout().write_all(text.as_bytes())
    } else {
        fs::write(path, text)
    };
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
}
