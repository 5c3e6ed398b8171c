// libclang shows a cast to a reference without its `&`, so these must be told from those.
//> float out[6]
//> run casts<<<1, 1>>>(out, 3)
//> expect out = 3 3 3 3 4 5
template <class T> __device__ float as(int &value) { return T(value); }

__global__ void casts(float *out, int three) {
    out[0] = (const float)three;
    out[1] = static_cast<const float &>(three);
    out[2] = (volatile float)(three);
    out[3] = as<const float>(three);
    const int &fixed = three;
    const_cast<int &>(fixed) = 4;
    out[4] = three;
    (volatile int &)three = 5;
    out[5] = three;
}
