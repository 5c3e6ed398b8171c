//> float out[4]
//> run receive<<<1, 1>>>({1 2 3}, {7 1 0.5 1.5 0}, out)
//> expect out = 6 7 2 1
struct Three {
    float x, y, z;
};

struct Settings {
    char tag;
    bool enabled;
    float weights[2];
    const float *optional;
};

__global__ void receive(Three three, Settings settings, float *out) {
    out[0] = three.x + three.y + three.z;
    out[1] = settings.tag;
    out[2] = settings.enabled ? settings.weights[0] + settings.weights[1] : 0;
    out[3] = settings.optional == nullptr;
}
