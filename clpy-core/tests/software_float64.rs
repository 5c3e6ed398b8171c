//! OpenCL C that `softfloat` has rewritten gives the bits that it gave before.

use clpy_core::device::Device;
use clpy_core::opencl::{Argument, Buffer, Queue, WorkSize};

fn run(device: &Device, source: &str) -> Vec<f64> {
    let inputs = [0.1, -2.75, 3.0, 1e-310].map(f64::to_ne_bytes).concat();
    let mut bytes = [0; 8 * 64];
    let [x, out] =
        [&inputs[..], &bytes].map(|v| Buffer::with_contents(device.context(), v).unwrap());
    let kernel = device.build(source, "").unwrap().kernel("doubles").unwrap();
    let (queue, arguments) =
        (Queue::new(device.context()).unwrap(), [&x, &out].map(Argument::Buffer));
    kernel.launch(&queue, WorkSize::linear(1, 1), arguments, false).unwrap();
    queue.read(&out, 0, &mut bytes).unwrap();
    bytes.as_chunks().0.iter().map(|&word| f64::from_ne_bytes(word)).collect()
}

#[test]
fn every_spelling_keeps_its_meaning() {
    let (device, source) = (Device::get(0).unwrap(), include_str!("doubles.cl"));
    let rewritten = softfloat::rewrite(source, "").unwrap().unwrap().source;
    assert!(softfloat::rewrite(&rewritten, "").unwrap().is_none());
    let results = run(device, &rewritten);
    assert_eq!(results[0], 0.1 + -2.75 * 3.0 - 1.0 / 0.1);
    assert_eq!(format!("{results:?}"), format!("{:?}", run(device, source)));
}

#[test]
fn a_source_gets_only_what_it_needs() {
    let rewrite = |source| softfloat::rewrite(source, "").unwrap();
    assert!(
        rewrite("// double\n#if 0\ndouble x;\n#endif\nfloat f(float x) { return x * 0.5; }")
            .is_none()
    );
    assert!(!rewrite("void f(double* x) { x[0] = x[1]; }").unwrap().computes);
    let sum = rewrite("double f(double x) { return x + x; }").unwrap().source;
    assert!(sum.contains("f64_add") && !sum.contains("f64_multiply"));
}

#[test]
fn what_is_not_understood_is_refused() {
    for (source, cause) in [
        ("double f(double x) { return rootn(x, 3); }", "`rootn` has no software form"),
        ("double f(void) { return UNKNOWN; }", "`UNKNOWN`"),
        ("double f(double x) { return x +; }", "at `; }`"),
        ("#include <other.h>\ndouble x;", "#include"),
    ] {
        let message = softfloat::rewrite(source, "").err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
