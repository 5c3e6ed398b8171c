//! The names that OpenCL C and its drivers keep for themselves. None ends with an underscore.

use std::collections::HashSet;
use std::sync::LazyLock;

const WORDS: &str = "
    asm auto break case const continue default do else enum extern false for goto if inline main
    register restrict return signed sizeof static struct switch true typedef typeof union unsigned
    void volatile while
    complex constant generic global imaginary kernel local pipe private read_only read_write uniform
    vec_step write_only linux unix
    event_t intptr_t ndrange_t ptrdiff_t queue_t reserve_id_t sampler_t size_t uintptr_t
    HUGE_VAL HUGE_VALF INFINITY MAXFLOAT MAX_WORK_DIM NAN NULL LLVM_OLDER_THAN
    abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi
    barrier bit_reverse bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees
    distance dot erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim
    floor fma fmax fmin fmod fract frexp hadd hypot ilogb isequal isfinite isgreater isgreaterequal
    isinf isless islessequal islessgreater isnan isnormal isnotequal isordered isunordered
    kernel_exec ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max
    maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr
    prefetch printf radians read_mem_fence remainder remquo rhadd rint rootn rotate round rsqrt
    select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh
    tanpi tgamma to_global to_local to_private trunc upsample wait_group_events write_mem_fence
    read_pipe write_pipe enqueue_kernel enqueue_marker retain_event release_event
    memcpy memmove memset
    half_cos half_divide half_exp half_exp10 half_exp2 half_log half_log10 half_log2 half_powr
    half_recip half_rsqrt half_sin half_sqrt half_tan
";

/// Each may be followed by a vector's or a matrix's size.
const TYPES: [&str; 14] = [
    "bool",
    "char",
    "uchar",
    "short",
    "ushort",
    "int",
    "uint",
    "long",
    "ulong",
    "ulonglong",
    "half",
    "float",
    "double",
    "quad",
];

const PREFIXES: &str = "
    CHAR_ CLK_ CL_ DBL_ FLT_ FP_ HALF_ INT_M LONG_M M_1_ M_2_ M_E M_L M_PI M_SQRT SCHAR_ SHRT_ UCHAR_ UINT_M
    ULONG_M USHRT_ ATOMIC_ POCL_ CLANG_ LLVM_ amd_ arm_ async_work_group atom_ atomic_ bitfield_ cl_ clk_ cles_
    get_default_queue get_enqueued_ get_fence get_global_ get_group_id get_image_ get_kernel_
    get_local_ get_max_sub_ get_num_groups get_num_sub_ get_pipe_ get_sub_group get_work_dim image1d
    image2d image3d intel_ memory_order memory_scope native_ ndrange_ read_image sub_group_ vload
    vstore work_group_ write_image
";

pub fn is_reserved(name: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split_whitespace().collect());
    static STARTS: LazyLock<Vec<&str>> = LazyLock::new(|| PREFIXES.split_whitespace().collect());
    let is_type = |name: &str| {
        let base = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
        TYPES.contains(&base) && (base == name || name.ends_with(|c: char| c.is_ascii_digit()))
    };
    let conversion = name.strip_prefix("as_").or(name.strip_prefix("convert_"));
    !name.ends_with('_')
        && (SET.contains(name)
            || is_type(name)
            || conversion.and_then(|rest| rest.split('_').next()).is_some_and(is_type)
            || STARTS.iter().any(|prefix| name.starts_with(prefix)))
}
