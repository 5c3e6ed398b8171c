//! The `headercvt` command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use clap::Parser;
use headercvt::{Language, Options};

const STACK_SIZE: usize = 512 << 20;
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
    let read = |path: &Path| {
        fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    };
    let source = read(&header)?;
    let (sender, receiver) = mpsc::channel();
    let convert = move || sender.send(headercvt::convert(&header, &source, lang, &options)).ok();
    thread::Builder::new().stack_size(STACK_SIZE).spawn(convert)?;
    let bindings =
        receiver.recv_timeout(TIME_LIMIT).map_err(|error| format!("parsing failed: {error}"))??;
    bindings.omissions.iter().for_each(|omission| eprintln!("warning: {omission}"));

    let written = if check {
        let is_current =
            String::from_utf8_lossy(&read(&output)?).lines().eq(bindings.source.lines());
        return is_current
            .then_some(())
            .ok_or(format!("{} is out of date", output.display()).into());
    } else if output == Path::new("-") {
        io::stdout().write_all(bindings.source.as_bytes())
    } else {
        fs::write(&output, bindings.source)
    };
    Ok(written.map_err(|error| format!("cannot write {}: {error}", output.display()))?)
}
