//! The `headercvt` command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, thread};

use clap::Parser;
use headercvt::{Language, Options};

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Turns a C header into typed Rust or Python bindings.
#[derive(Parser)]
#[command(name = "headercvt", version)]
struct Arguments {
    /// The C header
    header: PathBuf,

    /// The language of the bindings
    #[arg(long)]
    lang: Language,

    /// Where to write them, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// Write nothing, and fail unless FILE is already up to date
    #[arg(long, requires = "output")]
    check: bool,

    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Err(message) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {message}");
    ExitCode::FAILURE
}

fn run(arguments: Arguments) -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { header, lang, output, check, options } = arguments;
    let unreadable = |path: &Path, error| format!("cannot read {}: {error}", path.display());
    let source = fs::File::open(&header).and_then(libclang::read_source);
    let source = source.map_err(|error| unreadable(&header, error))?;
    let watchdog = libclang::Watchdog::start("the conversion", TIME_LIMIT);
    let convert = move || headercvt::convert(&header, &source, lang, &options);
    let conversion = thread::Builder::new().stack_size(libclang::STACK_BYTES).spawn(convert)?;
    let bindings = conversion.join().map_err(|_| "internal error: a panic")??;
    drop(watchdog);
    bindings.omissions.iter().for_each(|omission| eprintln!("warning: {omission}"));

    if check {
        let present = fs::read(&output).map_err(|error| unreadable(&output, error))?;
        let is_current = String::from_utf8_lossy(&present).lines().eq(bindings.source.lines());
        let outdated = || format!("{} is out of date", output.display());
        return Ok(is_current.then_some(()).ok_or_else(outdated)?);
    }
    let written = if output == Path::new("-") {
        io::stdout().write_all(bindings.source.as_bytes())
    } else {
        fs::write(&output, bindings.source)
    };
    Ok(written.map_err(|error| format!("cannot write {}: {error}", output.display()))?)
}
