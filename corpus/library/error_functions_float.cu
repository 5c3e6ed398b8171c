//> float input = 1e-30 0.015625 0.375 0.625 0.9990234375
//> float out[30]
//> run error_functions_float<<<1, 5>>>(input, out)
//> expect out within 2e-06 =
//>   -8.86226928e-31 -0.0138481809 -0.345617115 -0.627307348 -2.33146777
//>   8.14861622 1.70947237 0.627307348 0.345617115 0.000865456198
//>   0 -0.0138481809 -0.345617115 -0.627307348 -2.33146777
//>   -11.4640247 -2.15387469 -0.318639364 0.318639364 3.09726908
//>   17772220.9 417962.422 0.0699851662 0.0351933778 0.0201592725
//>   0.999968329 0.999911583 0.0227501319 9.86587645e-10 2.14534077e-33
__global__ void error_functions_float(const float *input, float *out) {
    float x = input[threadIdx.x];
    out += threadIdx.x;
    out[0] = erfinvf(-x);
    out[5] = erfcinvf(x);
    out[10] = erfcinvf(1 + x);
    out[15] = normcdfinvf(x);
    out[20] = erfcxf(32 * x - 4);
    out[25] = normcdff(4 - 16 * x);
}
