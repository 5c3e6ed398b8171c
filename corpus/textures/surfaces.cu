//> int cells = 1..7
//> texture surface = cells {"size": [3, 2, 1], "kind": "signed", "channels": 1, "channel_bytes": 4}
//> int out = 9*4
//> run edit<<<1, 1>>>(surface, out)
//> expect cells = 1 2 3 4 20 6
//> expect out = 6 0 4 9
//> expect status = 2
__global__ void edit(cudaSurfaceObject_t surface, int *out) {
    surf2Dwrite(10 * surf2Dread<int>(surface, 4, 0), surface, 4, 1);
    surf2Dwrite(-1, surface, 12, 0, cudaBoundaryModeZero);
    out[0] = surf2Dread<int>(surface, 40, 40, cudaBoundaryModeClamp);
    out[1] = surf2Dread<int>(surface, -4, 0, cudaBoundaryModeZero);
    surf3Dread(out + 2, surface, 0, 1, 0);
    out[3] = surf1Dread<int>(surface, 12);
}
