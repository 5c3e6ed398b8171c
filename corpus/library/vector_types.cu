//> float points = 0..12
//> uchar pixels[8]
//> run vector_types<<<1, 2>>>(points, pixels, {1 2 3})
//> expect points = 1 3 5 4 6 8 6 7 8 9 10 11
//> expect pixels = 0 1 2 255 3 4 5 255
static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float2) == 8 && alignof(float4) == 16);
static_assert(sizeof(char3) == 3 && alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(ulonglong1) == 8);
static_assert(sizeof(double4) == 32 && alignof(double4) == 16 && alignof(longlong2) == 16);

__global__ void vector_types(float3 *points, uchar4 *pixels, int3 step) {
    float3 p = points[threadIdx.x];
    pixels[threadIdx.x] = make_uchar4(p.x, p.y, p.z, 255);
    points[threadIdx.x] = make_float3(p.x + step.x, p.y + step.y, p.z + step.z);
}
