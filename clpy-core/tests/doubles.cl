// Every way of spelling a double that a template might use. `x` is 0.1, -2.75, 3 and 1e-310.

#define JOIN(a, b) a##b
#define VECTOR(Type, lanes) JOIN(Type, lanes)
#define PUT(...) (*out++ = (__VA_ARGS__))
#if defined(JOIN) && !defined MISSING && 2 * 3 > 5
#define Real double
#elif 1
#define Real float
#endif
#pragma OPENCL FP_CONTRACT OFF

typedef VECTOR(Real, 4) Four;
enum { FIRST = 1, SECOND };
typedef struct { int count; Real pair[SECOND]; float single; } Mixed;
typedef union { Real real; ulong bits; } Either;

constant Mixed TABLE[] = {1, 2, 1.0 / 3, 0.1, {4.5, {-0x1.8p-1073, 7UL}, M_PI}};

static float narrowed(Real value) { return value; }
static Real widened(float value, int *calls) { return ++*calls, value; }

kernel void doubles(global const Real *x, global Real *out) {
    const Real a = x[0], b = x[1];
    int calls = 0, whole = b;
    PUT(a + b * 3 - 1 / a), PUT(-a - -b), PUT(x[3] * a), PUT(whole), PUT((uint)whole * a);
    PUT((ulong)whole + a), PUT(a * 0.1f), PUT(narrowed(a) * 0.1), PUT((char)x[2]), PUT((bool)a);
    PUT(!a + !(a - a) * 2 + (a && -0.0) * 4 + (x[3] || 0) * 8), PUT(whole ? 1 : 2.5), PUT(b > 0 ? a : 7);
    PUT(sizeof(a * 2) + sizeof(Four)), PUT(DBL_EPSILON), PUT(FLT_MAX), PUT(LONG_MIN), PUT(calls, b);
    for (int k = 0; k < 2; k++)
        PUT(TABLE[k].count), PUT(TABLE[k].pair[0]), PUT(TABLE[k].pair[1]), PUT(TABLE[k].single);

    Mixed mixed = {.pair[1] = whole, .single = a}, *own = &mixed;
    own->pair[calls++] += widened(a, &whole);
    whole *= b, mixed.single /= b;
    PUT(mixed.pair[0]), PUT(mixed.pair[1]++), PUT(--mixed.pair[1]), PUT(mixed.single), PUT(whole);
    PUT(((Either){calls}).bits >> 52), PUT(as_long(b) < 0);

    Four v = (Four)(vload2(0, x), 1, 0.5f), many[2] = {0};
    v.odd *= v.even + 2;
    many[calls--].hi -= a;
    v = v < 1 ? -v : fmax(many[1], v / 3);
    vstore4(select(v, floor(v), (long4)(0, -1, 0, 0)), 0, out), out += 4;
    vstore4(convert_double4(convert_int4_sat_rtp(v * 1e9)) + many[1], 0, out), out += 4;

    Real rest = a, part;
    while (rest) rest = trunc(rest * 0.5);
    PUT(rest), PUT(frexp(b, &whole)), PUT(whole), PUT(fract(b, &part)), PUT(part);
    PUT(remquo(b, a, &whole)), PUT(whole % 8), PUT(ldexp(a, calls - 1030)), PUT(ilogb(x[3]));
    PUT(clamp(b, -1.0, 1.0)), PUT(sign(b)), PUT(fdim(a, b)), PUT(convert_float_rtz(a));
}
