//! Runs the `ultima` command, so that no source can crash or hang the caller.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::{Diagnostic, Error, Options, Translation};

/// Does what `ultima::translate` does, in a process of `executable` that gets `limit`.
pub fn translate_in_child(
    executable: &Path,
    path: &str,
    source: &[u8],
    options: &Options,
    limit: Duration,
) -> Result<Translation, Error> {
    run(executable, path, source, options, limit).unwrap_or_else(|error| {
        Err(Diagnostic::error(format!("cannot run {}: {error}", executable.display())).into())
    })
}

/// The copies of libclang among which `executable` chooses.
pub fn libraries_of(executable: &Path) -> io::Result<Vec<PathBuf>> {
    let output = Command::new(executable).arg("--version").output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    Ok(text.lines().filter_map(|line| line.strip_prefix("libclang: ")).map(Into::into).collect())
}

fn run(
    executable: &Path,
    path: &str,
    source: &[u8],
    options: &Options,
    limit: Duration,
) -> io::Result<Result<Translation, Error>> {
    let mut child = Command::new(executable)
        .arg(format!("--machine={}", serde_json::to_string(options)?))
        .arg(format!("--time-limit={}", limit.as_secs_f64()))
        .args(["--", path])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut input = child.stdin.take().expect("piped");
    let (output, errors) =
        (child.stdout.take().expect("piped"), child.stderr.take().expect("piped"));
    thread::scope(|scope| {
        // A child that stops reading has failed, and its status says so.
        scope.spawn(move || input.write_all(source).ok());
        let errors = scope.spawn(|| drain(errors));
        let (sender, receiver) = mpsc::channel();
        scope.spawn(move || sender.send(drain(output)).ok());
        // The child keeps the limit itself. This covers one that is too broken to.
        let output = receiver.recv_timeout(limit.saturating_add(Duration::from_secs(2)));
        if output.is_err() {
            child.kill()?;
        }
        let status = child.wait()?;
        Ok(serde_json::from_slice(&output.unwrap_or_default()).unwrap_or_else(|_| {
            let errors = errors.join().unwrap_or_default();
            let reason = String::from_utf8_lossy(&errors);
            Err(Diagnostic::error(match reason.trim().strip_prefix("error: ") {
                Some(limit) => limit.into(),
                None => format!("the translator stopped ({status}) {}", reason.trim()),
            })
            .into())
        }))
    })
}

fn drain(mut pipe: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    pipe.read_to_end(&mut bytes).ok();
    bytes
}
