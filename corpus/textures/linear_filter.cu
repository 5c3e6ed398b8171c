// Texel (x, y, z) holds x + 10 y + 100 z, and its centre is at + 0.5. Rows are padded to three.
//> float cube = 0 1 -1 10 11 -1 100 101 -1 110 111 -1
//> texture volume = cube {"size": [2, 2, 2], "row_bytes": 12, "channels": 1, "channel_bytes": 4, "is_linear": true}
//> float out[5]
//> run sample<<<1, 1>>>(volume, out)
//> expect out = 55.5 7.75 11 0.30078125 105
__global__ void sample(cudaTextureObject_t volume, float *out) {
    out[0] = tex3D<float>(volume, 1, 1, 1);
    out[1] = tex2D<float>(volume, 0.75f, 1.25f);
    out[2] = tex2D<float>(volume, 7, 7);
    tex1D(out + 3, volume, 0.8f);
    out[4] = tex2DLayered<float>(volume, 0.5f, 1, 1);
}
