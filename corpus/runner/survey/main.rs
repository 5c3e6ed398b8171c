//! Reports how many of the kernels in a folder translate and build on the device.

mod file;
mod report;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, process, thread};

use anyhow::Result;
use clap::Parser;
use ultima::Options;

use file::Event;
use report::Report;

/// Translates every .cu file, builds it on the device that CLPY_DEVICE picks, and ranks the failures.
#[derive(Parser)]
struct Arguments {
    /// Folders to search, or single files. A `//> options` line in a file adds to the options
    #[arg(required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    options: Options,

    /// List the kernels under each cause
    #[arg(long)]
    list: bool,

    /// Fail unless this percentage of the kernels translate and build
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    require: f64,

    /// Give up on a file after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    time_limit: u64,
}

/// Names the one file that a child process examines.
const CHILD_FILE: &str = "SURVEY_FILE";

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    if let Some(path) = env::var_os(CHILD_FILE) {
        thread::spawn(move || {
            thread::sleep(Duration::from_secs(arguments.time_limit));
            eprintln!("it took too long");
            process::exit(1);
        });
        file::examine(Path::new(&path), arguments.options)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut report = Report::default();
    for path in sources(&arguments.paths)? {
        let (events, crash) = examine_in_child(&path)?;
        report.add(&path, events, crash);
    }
    print!("{}", report.render(arguments.list));
    Ok(if report.percentage() >= arguments.require { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn sources(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    for path in paths {
        if path.is_file() {
            sources.push(path.clone());
            continue;
        }
        let pattern = format!("{}/**/*.cu", glob::Pattern::escape(&path.to_string_lossy()));
        let found = glob::glob(&pattern)?.collect::<Result<Vec<_>, _>>()?;
        anyhow::ensure!(!found.is_empty(), "there is no .cu file in {}", path.display());
        sources.extend(found);
    }
    Ok(sources)
}

/// libclang or a driver may crash or hang, which must cost only that file.
fn examine_in_child(path: &Path) -> Result<(Vec<Event>, Option<String>)> {
    let output = Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env(CHILD_FILE, path)
        .output()?;
    let (printed, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let events = printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let crash = (!output.status.success())
        .then(|| errors.lines().next().map_or(output.status.to_string(), str::to_string));
    Ok((events, crash))
}
