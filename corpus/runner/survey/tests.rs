//! The `survey` command, on some of the corpus.

use std::process::Command;

fn survey(arguments: &str) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_survey"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(arguments.split(' '))
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn counts_each_kernel_once_and_ranks_the_failures() {
    let files =
        "basics/axpy.cu basics/axpy.cu library/runtime_in_kernel.cu library/host_program.cu";
    let (passed, report) = survey(&format!("{files} --list --require 50"));
    assert!(passed);
    assert!(report.starts_with("2 of 4 kernels translate and build (50.0%)\n"), "{report}");
    assert!(report.contains("     1  a kernel cannot read a clock\n"), "{report}");
    assert!(report.contains("runtime_in_kernel.cu:4 wait\n"), "{report}");
    assert!(report.contains("3 of 4 files have no error\n"), "{report}");
}

#[test]
fn fails_below_the_required_share() {
    assert!(!survey("library/runtime_in_kernel.cu --require 1").0);
}
