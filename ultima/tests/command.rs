//! The `ultima` command, as people and programs run it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use ultima::{Options, Reflection, translate_in_child};

const ULTIMA: &str = env!("CARGO_BIN_EXE_ultima");
const FILL: &str = "#define VALUE \\\n 7\n__global__ void fill(int *out) {\n#pragma unroll 2\nfor (; *out < 9;) *out += VALUE;\n}\n";

fn run_with(mut command: Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may rightly stop before it reads.
    child.stdin.take().unwrap().write_all(input).ok();
    child.wait_with_output().unwrap()
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut command = Command::new(ULTIMA);
    command.args(arguments);
    run_with(command, input.as_ref())
}

#[track_caller]
fn assert_fails(output: &Output, reason: &str) {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 2)) && errors.contains(reason),
        "{}: {errors}",
        output.status
    );
}

fn in_child(source: &str, limit: Duration) -> Result<ultima::Translation, String> {
    translate_in_child(Path::new(ULTIMA), "given.cu", source.as_bytes(), &Options::default(), limit)
        .map_err(|error| error.to_string())
}

#[test]
fn writes_the_source_and_the_reflection() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output, json] =
        ["a b.cu", "a.cl", "a.json"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&input, FILL).unwrap();
    assert!(run(&[&input, "-o", &output, "--reflect", &json], "").status.success());
    assert_eq!(fs::read(output).unwrap(), run(&["-"], FILL).stdout);
    let reflection: Reflection = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
    assert_eq!(reflection.kernels[0].mangled_name, "_Z4fillPi");
}

#[test]
fn a_cpu_unrolls_only_to_keep_an_array_in_registers() {
    let source = "__global__ void sum(float *x) { __shared__ float tile[8]; float own[8];
        #pragma unroll
        for (int i = 0; i < 8; i++) tile[i] = x[i];
        #pragma unroll
        for (int i = 0; i < 8; i++) own[i] = tile[i];
        *x = own[threadIdx.x]; }";
    let pragmas = |arguments| {
        String::from_utf8_lossy(&run(arguments, source).stdout).matches("#pragma unroll").count()
    };
    assert_eq!((pragmas(&["-"]), pragmas(&["-", "--target", "cpu"])), (2, 1));
}

#[test]
fn a_failure_writes_a_file_only_when_asked_to_keep_going() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.cl").display().to_string();
    let source = format!("{FILL}__global__ void broken() {{ missing(); }}");
    assert_fails(&run(&["-", "-o", &path], &source), "<stdin>:7:28");
    assert!(!Path::new(&path).exists());
    assert_fails(&run(&["-", "-o", &path, "--keep-going"], &source), "missing");
    let written = fs::read_to_string(path).unwrap();
    assert!(written.contains("void fill(") && !written.contains("broken"));
}

#[test]
fn line_endings_and_encodings_change_nothing() {
    let clean = run(&["-"], FILL).stdout;
    assert!(String::from_utf8_lossy(&clean).contains("#pragma unroll 2"));
    let starts: [&[u8]; 3] = [b"\xef\xbb\xbf", b"// caf\xe9\n", "/* 计算 */".as_bytes()];
    let variants = starts.map(|start| [start, FILL.as_bytes()].concat());
    for variant in
        variants.into_iter().chain([FILL.replace('\n', "\r\n").into(), FILL.trim_end().into()])
    {
        assert_eq!(run(&["-"], &variant).stdout, clean, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn an_error_after_latin_1_text_has_its_column() {
    assert_fails(&run(&["-"], b"/* \xe9\xe9 */ __global__ void k() { nope; }"), "<stdin>:1:32");
}

#[test]
fn wrong_arguments_are_named() {
    assert_fails(&run(&["no-such-file.cu"], ""), "cannot read no-such-file.cu");
    assert_fails(&run(&["-", "-o", "no-such-folder/out.cl"], FILL), "cannot write no-such-folder");
    assert_fails(&run(&["-", "--block-size", "64,32"], FILL), "not 2048");
    assert_fails(&run(&["-", "--prefix", "a b"], FILL), "cannot start an identifier");
    assert_fails(&run(&["-", "--only", "other"], FILL), "there is no kernel `other`");
    assert_fails(
        &run(&["-", "--instantiate", "fill; } void f() {"], FILL),
        "is not the name of a function",
    );
}

#[test]
fn a_missing_libclang_is_explained() {
    let mut command = Command::new(ULTIMA);
    command.arg("-").env("LIBCLANG_PATH", "no-such-library");
    assert_fails(&run_with(command, FILL.as_bytes()), "cannot use the libclang at no-such-library");
}

#[test]
fn what_is_not_source_is_refused() {
    let noise: Vec<u8> =
        (0..4096u32).map(|index| (index.wrapping_mul(2654435761) >> 13) as u8).collect();
    assert_fails(&run(&["-"], noise), "error");
    assert_fails(&run(&["-"], "__global__ void cut(int *out) { if (*out"), "expected");
}

#[test]
fn deep_sources_do_not_overflow_the_stack() {
    let kernel = |body: String| format!("__global__ void deep(int *x) {{ {body} }}");
    assert!(run(&["-"], kernel(format!("*x = {}0;", "x[1] + ".repeat(3000)))).status.success());
    assert!(run(&["-"], kernel("if (x[1]) *x = 1; else ".repeat(1000) + ";")).status.success());
    assert_fails(&run(&["-"], kernel("if (x[1]) ".repeat(300) + "*x = 1;")), "nest more than");
    assert_fails(
        &run(&["-"], kernel(format!("*x = {}1{};", "(".repeat(300), ")".repeat(300)))),
        "nesting",
    );
}

#[test]
fn a_child_returns_translations_and_diagnostics() {
    let limit = Duration::from_secs(60);
    assert_eq!(in_child(FILL, limit).unwrap().reflection.kernels[0].name, "fill");
    assert!(
        in_child("#line 40 \"body\"\n__global__ void k() { nope; }", limit)
            .unwrap_err()
            .contains("body:40:23")
    );
}

#[test]
fn a_child_that_would_run_for_hours_is_stopped() {
    let source = "
        template <int N, class T> struct Tree { static const int size = Tree<N - 1, T *>::size + Tree<N - 1, T const[1]>::size; };
        template <class T> struct Tree<0, T> { static const int size = 1; };
        __global__ void k(int *out) { *out = Tree<60, int>::size; }";
    assert!(in_child(source, Duration::from_millis(300)).unwrap_err().contains("took more than"));
}
