//> float x = 3 4 1 -2
//> float out[14]
//> run cu_complex<<<1, 1>>>(x, out)
//> expect out within 1e-06 = 4 2 2 2 11 -2 -1 2 14 2 5 -2 -1 -0.5
#include <cuComplex.h>

__global__ void cu_complex(const float *x, float *out) {
    auto *results = (cuComplex *)out;
    cuFloatComplex z = {x[0], x[1]}, w = make_cuFloatComplex(x[2], x[3]);
    *results++ = cuCaddf(z, w);
    *results++ = cuCsubf(z, cuConjf(w));
    *results++ = cuCmulf(z, w);
    *results++ = cuCdivf(z, w);
    *results++ = cuCfmaf(z, w, z);
    *results++ = make_cuComplex(cuCabsf(z), cuCimagf(w));
    *results++ = cuComplexDoubleToFloat(cuCdiv(cuComplexFloatToDouble(w), make_cuDoubleComplex(0, 2)));
}
