// The coordinates stand for the texels -3 to 6 of a row of four.
//> float row = 1 2 3 4
//> texture wrap = row {"size": [4, 1, 1], "channels": 1, "channel_bytes": 4, "has_normalized_coordinates": true}
//> texture clamp = row {"size": [4, 1, 1], "channels": 1, "channel_bytes": 4, "has_normalized_coordinates": true,
//>   "address_modes": ["clamp", "clamp", "clamp"]}
//> texture mirror = row {"size": [4, 1, 1], "channels": 1, "channel_bytes": 4, "has_normalized_coordinates": true,
//>   "address_modes": ["mirror", "clamp", "clamp"]}
//> texture border = row {"size": [4, 1, 1], "channels": 1, "channel_bytes": 4, "has_normalized_coordinates": true,
//>   "address_modes": ["border", "border", "border"], "border_color": [9, 0, 0, 0]}
//> float out[10]
//> run sample<<<1, 10>>>(wrap, out)
//> expect out = 2 3 4 1 2 3 4 1 2 3
//> run sample<<<1, 10>>>(clamp, out)
//> expect out = 1 1 1 1 2 3 4 4 4 4
//> run sample<<<1, 10>>>(mirror, out)
//> expect out = 3 2 1 1 2 3 4 4 3 2
//> run sample<<<1, 10>>>(border, out)
//> expect out = 9 9 9 1 2 3 4 9 9 9
__global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex1D<float>(texture, (threadIdx.x - 2.5f) / 4);
}
