//! What the reflection tells a host.

use ultima::reflect::{Hidden, Scalar, Shape, Signature};
use ultima::{Feature, Options, Reflection, Target};

fn reflect(source: &str, options: &Options) -> Reflection {
    ultima::translate("test.cu", source.as_bytes(), options)
        .unwrap_or_else(|error| panic!("{error}"))
        .reflection
}

fn kernel(source: &str) -> Signature {
    reflect(source, &Options::default()).kernels.remove(0)
}

/// `r`, `w`, `rw` or `-` for each parameter.
fn accesses(signature: &Signature) -> String {
    let words = signature
        .parameters
        .iter()
        .map(|p| [["-", "w"], ["r", "rw"]][usize::from(p.reads)][usize::from(p.writes)]);
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn accesses_follow_pointers_through_calls_and_structs() {
    let signature = kernel(
        "struct View { int *data; };
         __device__ int *shifted(int *p) { return p + 1; }
         __device__ void put(View view, int value) { *view.data = value; }
         __global__ void k(int *in, int *out, int *both, int *unused, int *counter, const int *forced) {
             put({shifted(out)}, *in);
             both[1] += unused != nullptr;
             atomicAdd(counter, 1);
             *(int *)forced = 0;
         }",
    );
    assert_eq!(accesses(&signature), "r w rw - rw w");
    assert!(!signature.follows_pointers);
}

#[test]
fn a_pointer_that_leaves_sight_counts_as_written() {
    for body in [
        "*(int *)((size_t)p + 4) = 1;",
        "[&] { *p = 1; }();",
        "__shared__ int *kept; kept = p; *kept = 1;",
        "int *copy; memcpy(&copy, &p, sizeof p); *copy = 1;",
        "union { int *pointer; size_t bits; } both = {p}; *(int *)both.bits = 1;",
        "union { int *pointer; char *bytes; } both = {p}; *both.bytes = 1;",
    ] {
        assert!(
            kernel(&format!("__global__ void k(int *p) {{ {body} }}")).parameters[0].writes,
            "{body}"
        );
    }
}

#[test]
fn a_const_pointer_in_an_object_is_written_only_after_a_cast() {
    let writes = |body: &str| {
        accesses(&kernel(&format!(
            "__global__ void k(const int *in, int *out) {{ [&] {{ {body} }}(); }}"
        )))
    };
    assert!(writes("*out = *in;").starts_with("r "));
    for body in [
        "*(int *)in = *out;",
        "*(int *)(size_t)in = *out;",
        "memcpy(&out, &in, sizeof in); ++*out;",
    ] {
        assert!(writes(body).starts_with("rw "), "{body}");
    }
}

#[test]
fn a_table_of_pointers_is_followed() {
    assert!(kernel("__global__ void k(int **rows) { rows[0][0] = 1; }").follows_pointers);
}

#[test]
fn a_pointer_in_a_local_object_is_followed_only_if_it_came_from_outside() {
    let follows = |body: &str| {
        let view = "struct View { int *data; __device__ int &first() { return *data; } };";
        let parameters = "int *p, View *views, View given, size_t *words";
        kernel(&format!("{view} __global__ void k({parameters}) {{ {body} }}")).follows_pointers
    };
    assert!(!follows("View view{p}; view.first() = 1;"));
    for body in [
        "View view = views[0]; view.first() = 1;",
        "View view{(int *)words[0]}; view.first() = 1;",
        "View view; memcpy(&view, words, sizeof view); view.first() = 1;",
        "views->first() = 1;",
        "given.first() = 1;",
        "*given.data = 1;",
    ] {
        assert!(follows(body), "{body}");
    }
}

#[test]
fn layouts_are_cudas() {
    let signature = kernel(
        "struct S { bool flag; double3 at; short tail[3]; }; __global__ void k(S s, float3 *p) {}",
    );
    let layout = &signature.parameters[0].layout;
    let Shape::Struct { fields, .. } = &layout.shape else { panic!("{layout:?}") };
    assert_eq!((layout.size, layout.alignment), (40, 8));
    assert_eq!(fields.iter().map(|field| field.offset).collect::<Vec<_>>(), [0, 8, 32]);
    assert_eq!(fields[0].layout.shape, Shape::Scalar { scalar: Scalar::Bool });
    assert!(
        matches!(&signature.parameters[1].layout.shape, Shape::Pointer { pointee: Some(to) } if to.size == 12)
    );
}

#[test]
fn instances_have_all_their_names() {
    let source = "namespace n { template <class T, int N> __global__ void __launch_bounds__(N * 32) dot(T *) {} }";
    let options = Options {
        instantiate: vec!["n::dot<float,2+2>".into(), "&n::dot<float, 4>".into()],
        ..Options::default()
    };
    let [signature] = &reflect(source, &options).kernels[..] else { panic!("not one kernel") };
    assert_eq!((&*signature.name, &*signature.cuda_name), ("dot_float_4", "n::dot<float, 4>"));
    assert_eq!(signature.mangled_name, "_ZN1n3dotIfLi4EEEvPT_");
    assert_eq!(
        (&signature.name_expressions, signature.max_threads),
        (&options.instantiate, Some(128))
    );
}

#[test]
fn variables_keep_their_indices_when_one_kernel_is_picked() {
    let source = "__device__ short a[3] = {1, -2}; __constant__ float b; __device__ int unused = 5;
                  __global__ void first(float *x) { *x = a[0]; }
                  __global__ void second(float *x) { extern __shared__ float s[]; *x = b + *s; assert(*x); }";
    let all = reflect(source, &Options::default());
    assert_eq!(
        all.globals.iter().map(|variable| &*variable.name).collect::<Vec<_>>(),
        ["a", "b", "unused"]
    );
    assert_eq!(
        (&all.globals[0].initial_bytes[..], all.globals[0].layout.size),
        (&[1, 0, 254, 255][..], 6)
    );
    assert_eq!(
        all.kernels[1].hidden,
        [Hidden::DynamicShared, Hidden::Global { index: 1 }, Hidden::Status]
    );
    let picked = reflect(source, &Options { only: vec!["second".into()], ..Options::default() });
    assert_eq!((&picked.kernels[..], &picked.globals), (&all.kernels[1..], &all.globals));
}

#[test]
fn only_independent_threads_can_be_split() {
    let can_split = |body: &str, features: &[Feature]| {
        let options = Options {
            target: Target { features: features.into(), ..Target::default() },
            ..Options::default()
        };
        reflect(&format!("__global__ void k(int *x) {{ {body} }}"), &options).kernels[0]
            .can_split_blocks()
    };
    assert!(can_split("atomicAdd(x, threadIdx.x);", &[]));
    for body in [
        "__syncthreads();",
        "*x = __any_sync(1, 1);",
        "__shared__ int s; *x = s;",
        "extern __shared__ int s[]; *x = *s;",
    ] {
        assert!(!can_split(body, &[]) && !can_split(body, &[Feature::Nvidia]), "{body}");
    }
}

#[test]
fn exports_report_their_accesses_and_purity() {
    let source = "__device__ int calls;
                  __device__ float plain(const float &x, float &y, float &z, const float *raw) { y = x; z += *raw; return x; }
                  __device__ void counts(int &) { calls++; }
                  __device__ void prints(int &x) { printf(\"%d\", x); }
                  __device__ void locates(int &x) { x = threadIdx.x; }";
    let export = ["plain", "counts", "prints", "locates"].map(String::from).into();
    let functions =
        reflect(source, &Options { export, prefix: "user_".into(), ..Options::default() })
            .functions;
    assert_eq!((&*functions[0].name, &*accesses(&functions[0])), ("user_plain", "r w rw r"));
    assert_eq!(
        functions.iter().map(|function| function.is_pure).collect::<Vec<_>>(),
        [true, false, false, false]
    );
}
