//> options --instantiate 'scale<float, 3>' --instantiate 'scale<int, 2>'
//> float real = 1 2
//> int whole = 1 2
//> run scale<float, 3><<<1, 2>>>(real)
//> run scale<int, 2><<<1, 2>>>(whole)
//> expect real = 3 6
//> expect whole = 2 4
template <class T, int Factor> __global__ void __launch_bounds__(Factor * 32) scale(T *data) {
    data[threadIdx.x] *= Factor;
}
