//! One test for each `<topic>/<name>.cu`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use clpy_core::device::Device;
use corpus::{Script, Session, Step, is_beyond, options_for};
use libtest_mimic::{Arguments, Completion, Trial};

/// Set in the process that a test starts to see what its kernels print.
const IN_CHILD: &str = "CORPUS_IN_CHILD";

fn main() -> Result<ExitCode> {
    libclang::load()?;
    // Paths in messages and in `__FILE__` must not depend on where the checkout is.
    env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let trial = |path: PathBuf| {
        let name = path.with_extension("").to_string_lossy().replace('\\', "/");
        Trial::ignorable_test(name.clone(), move || {
            check(&path, &name).map_err(|error| format!("{error:#}").into())
        })
    };
    let trials = glob::glob("*/*.cu")?.map(|path| Ok(trial(path?))).collect::<Result<_>>()?;
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(path: &Path, name: &str) -> Result<Completion> {
    let source = fs::read(path)?;
    let script = Script::parse(&String::from_utf8_lossy(&source))?;
    let translate = |options| ultima::translate(&format!("{name}.cu"), &source, options);
    let mut translation = match translate(&script.options) {
        Err(error) if script.is_refused => {
            assert_snapshot(path, &error.to_string())?;
            return Ok(Completion::Completed);
        }
        Ok(_) if script.is_refused => bail!("it was not refused"),
        outcome => outcome?,
    };
    let warnings: String =
        translation.diagnostics.iter().map(|warning| format!("{warning}\n\n")).collect();
    assert_snapshot(path, &(warnings + &translation.source))?;
    let checks = script.steps.iter().any(|step| matches!(step, Step::Expect { .. }));
    ensure!(checks || !script.prints.is_empty(), "the case expects nothing");

    let device = Device::get(0)?;
    let platform = device.info().platform.to_lowercase();
    if let Some((_, fault)) = script.faulty_drivers.iter().find(|(name, _)| platform.contains(name))
    {
        return Ok(Completion::ignored_with(fault));
    }
    if !script.prints.is_empty() && env::var_os(IN_CHILD).is_none() {
        return check_printed(name, &script.prints);
    }
    let options = options_for(device, &script.options);
    if options != script.options {
        translation = translate(&options)?;
    }
    if is_beyond(device, &translation) {
        return Ok(Completion::ignored_with("needs an extension"));
    }
    let mut session = Session::new(device, &translation, &options)?;
    script.steps.iter().try_for_each(|step| session.step(step))?;
    Ok(Completion::Completed)
}

fn assert_snapshot(path: &Path, text: &str) -> Result<()> {
    let folder = std::path::absolute(path.parent().context("a case has a folder")?)?;
    let name = path.file_stem().context("a case has a name")?.to_string_lossy().into_owned();
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
    Ok(())
}

/// Drivers print straight to the process's standard output, so the case runs again in a child.
fn check_printed(name: &str, lines: &[String]) -> Result<Completion> {
    let output =
        Command::new(env::current_exe()?).args(["--exact", name]).env(IN_CHILD, "1").output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "{printed}");
    for line in lines {
        ensure!(printed.contains(&format!("{line}\n")), "`{line}` is not in:\n{printed}");
    }
    Ok(Completion::Completed)
}
