//> float out[7]
//> int whole[3]
//> run floats<<<1, 1>>>(out, whole, -2.5)
//> expect out within 1e-6 = 7.25 0.25 2.5 -3 0 -2.5 8
//> expect whole = -2 0 0xc100
__global__ void floats(float *out, int *whole, float x) {
    asm("fma.rn.f32 %0, %1, %1, 0f3F800000;" : "=f"(out[0]) : "f"(x));
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(out[1]) : "f"(4.0f));
    asm("and.b32 %0, %1, 0x7fffffff;" : "=f"(out[2]) : "f"(x));
    asm("cvt.rmi.f32.f32 %0, %1;" : "=f"(out[3]) : "f"(x));
    asm("cvt.sat.f32.f32 %0, %1;" : "=f"(out[4]) : "f"(x));
    asm("cvt.rni.s32.f32 %0, %1;" : "=r"(whole[0]) : "f"(x));
    asm("cvt.rzi.u8.f32 %0, %1;" : "=r"(whole[1]) : "f"(x));
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    asm("cvt.f32.f16 %0, %1;" : "=f"(out[5]) : "h"(bits));
    asm("ex2.approx.f32 %0, 3.0;" : "=f"(out[6]));
    whole[2] = bits;
}
