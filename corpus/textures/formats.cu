//> uchar bytes = 0 51 255 102
//> short shorts = -32768 32767 -5 6
//> ushort halves = 0x3e00 0xc000
//> texture raw = bytes {"size": [1, 1, 1], "kind": "unsigned", "channels": 4, "channel_bytes": 1}
//> texture unit = bytes {"size": [4, 1, 1], "kind": "unsigned", "channels": 1, "channel_bytes": 1, "reads_normalized": true}
//> texture signed = shorts {"size": [2, 1, 1], "kind": "signed", "channels": 2, "channel_bytes": 2, "reads_normalized": true}
//> texture half = halves {"size": [2, 1, 1], "channels": 1, "channel_bytes": 2}
//> float out[7]
//> run fetch<<<1, 1>>>(raw, unit, signed, half, out)
//> expect out within 1e-6 = 255 102 0.2 0 -1 1 -2
__global__ void fetch(cudaTextureObject_t raw, cudaTextureObject_t unit, cudaTextureObject_t pairs, cudaTextureObject_t halves, float *out) {
    uchar4 colour = tex1Dfetch<uchar4>(raw, 0);
    out[0] = colour.z, out[1] = colour.w;
    out[2] = tex1Dfetch<float>(unit, 1);
    out[3] = tex1Dfetch<float>(unit, 4);
    float2 extremes = tex1D<float2>(pairs, 0);
    out[4] = extremes.x, out[5] = extremes.y;
    out[6] = tex1Dfetch<float>(halves, 1);
}
