//> options --instantiate 'fill<missing>' --instantiate 'fill<float>' --instantiate helper
//> refused
template <class T> __global__ void fill(T *out) { *out = *out % 2; }

__device__ void helper() {}
