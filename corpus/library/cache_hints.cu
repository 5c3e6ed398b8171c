//> int x = 1..9
//> int out[8]
//> run cache_hints<<<1, 1>>>(x, out)
//> expect out = 1 5 4 7 5 6 7 8
__global__ void cache_hints(const int *x, int *out) {
    __stwb(out, __ldg(x));
    __stcg(out + 1, __ldca(x + 1) + __ldcg(x + 2));
    __stwt((int2 *)out + 1, make_int2(__ldcv((const int2 *)x + 1).y, __ldlu(x + 6)));
    __stcs((int4 *)out + 1, __ldcs((const int4 *)x + 1));
}
