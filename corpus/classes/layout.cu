//> skip rusticl: Mesa 22.3 drops the fields of packed and padded structs
//> uchar bytes[48]
//> run lay_out<<<1, 1>>>(bytes)
//> expect bytes = 1 2 0 0 0 3 4 0 0 0 0*6 5 _*15 6 _*15
#pragma pack(push, 1)
struct Tight {
    char tag;
    int value;
};
#pragma pack(pop)

struct Spread {
    char first;
    alignas(16) char second;
};

__global__ void lay_out(unsigned char *bytes) {
    Tight *tight = (Tight *)bytes;
    tight[0] = {1, 2};
    tight[1] = {3, 4};
    *(Spread *)(bytes + 16) = Spread{5, 6};
}
