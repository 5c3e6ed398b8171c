// Textures and surfaces, sampled in software so that every device gives CUDA's values.
// An object is the device address of a `Texture`, which the host writes.
// On demand: tex1D tex2D tex3D texCube surf1D surf2D surf3D cudaTexture cudaSurface
#pragma once

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

namespace __ultima {

// `ultima::texture::Descriptor` writes this layout. The codes are those of CUDA's enums.
struct Texture {
    enum { is_signed, is_unsigned, is_float };
    enum { wrap, clamp, mirror, border };

    unsigned long long data, row_bytes;
    int size[3];
    int kind, channel_bytes, channels;
    int address_mode[3];
    int is_linear, has_normalized_coordinates, reads_normalized;
    float border_color[4];
};

__device__ float round_down(float) __opencl("floor");

__device__ inline char *texel_address(const Texture &texture, int x_bytes, int y, int z) {
    return (char *)texture.data + (1ull * z * texture.size[1] + y) * texture.row_bytes + x_bytes;
}

// The texel that an index stands for along one axis, or -1 for the border.
__device__ inline int addressed(const Texture &texture, int axis, int index) {
    int size = texture.size[axis], mode = texture.address_mode[axis];
    if (index >= 0 && index < size) return index;
    if (mode == Texture::border) return -1;
    if (mode == Texture::clamp || !texture.has_normalized_coordinates) return index < 0 ? 0 : size - 1;
    int period = mode == Texture::wrap ? size : 2 * size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

template <class T> __device__ T channel_at(const Texture &texture, int x, int y, int z, int channel) {
    if (channel >= texture.channels) return 0;
    if ((x | y | z) < 0) return T(texture.border_color[channel]);
    int bytes = texture.channel_bytes;
    const char *at = texel_address(texture, 0, y, z) + (1ull * x * texture.channels + channel) * bytes;
    bool is_signed = texture.kind == Texture::is_signed;
    int value = bytes == 4   ? *(const int *)at
                : bytes == 2 ? (is_signed ? *(const short *)at : *(const unsigned short *)at)
                             : (is_signed ? *(const signed char *)at : *(const unsigned char *)at);
    if constexpr (__is_same(T, float)) {
        if (texture.kind == Texture::is_float && bytes == 2) return widen_half((const unsigned short *)at);
        if (texture.kind == Texture::is_float || !texture.reads_normalized) return float_of(value);
        float scaled = value / float((1 << (8 * bytes - is_signed) % 32) - 1);
        return scaled < -1 ? -1 : scaled;
    }
    return T(value);
}

// Reads one channel at `point`. The axes from `Axes` on are not filtered, and hold a layer or 0.
template <class T, int Axes> __device__ T sample_channel(const Texture &texture, const float (&point)[3], int channel) {
    bool is_linear = __is_same(T, float) && texture.is_linear;
    int taps[3][2];
    float weights[3] = {};
    for (int axis = 0; axis < 3; axis++) {
        int size = texture.size[axis];
        if (axis >= Axes) {
            taps[axis][0] = point[axis] < 0 ? 0 : point[axis] < size ? int(point[axis]) : size - 1;
            continue;
        }
        float position = point[axis] * (texture.has_normalized_coordinates ? size : 1) - (is_linear ? 0.5f : 0);
        float first = round_down(position);
        // The hardware keeps eight bits of the fraction.
        weights[axis] = round_down((position - first) * 256 + 0.5f) / 256;
        taps[axis][0] = addressed(texture, axis, int(first));
        taps[axis][1] = addressed(texture, axis, int(first + 1));
    }
    if (!is_linear) return channel_at<T>(texture, taps[0][0], taps[1][0], taps[2][0], channel);
    float sum = 0;
    for (int corner = 0; corner < (1 << Axes % 32); corner++) {
        float weight = 1;
        for (int axis = 0; axis < Axes; axis++) weight *= corner >> axis % 32 & 1 ? weights[axis] : 1 - weights[axis];
        if (weight == 0) continue;
        sum += weight * channel_at<T>(texture, taps[0][corner & 1], taps[1][corner >> 1 & 1], taps[2][corner >> 2], channel);
    }
    return sum;
}

// Builds a scalar or a vector from `read(zero, channel)`, where `zero` gives the channel's type.
template <class T, class Read> __device__ T from_channels(Read read) {
    if constexpr (!__is_class(T)) {
        return read(T(), 0);
    } else {
        using Channel = decltype(T::x);
        if constexpr (sizeof(T) == sizeof(Channel)) return {read(Channel(), 0)};
        else if constexpr (sizeof(T) == 2 * sizeof(Channel)) return {read(Channel(), 0), read(Channel(), 1)};
        else return {read(Channel(), 0), read(Channel(), 1), read(Channel(), 2), read(Channel(), 3)};
    }
}

template <class T, int Axes> __device__ T sample(cudaTextureObject_t object, float x, float y, float z) {
    return from_channels<T>([=](auto zero, int channel) {
        return sample_channel<decltype(zero), Axes>(*(const Texture *)object, {x, y, z}, channel);
    });
}

// Where a surface keeps `size` bytes, or null if the access is to be skipped.
__device__ inline char *surface_address(cudaSurfaceObject_t object, int size, int x, int y, int z, int mode) {
    const Texture &surface = *(const Texture *)object;
    int index[3] = {x, y, z};
    int last[3] = {surface.size[0] * surface.channels * surface.channel_bytes - size, surface.size[1] - 1, surface.size[2] - 1};
    for (int axis = 0; axis < 3; axis++) {
        if (index[axis] >= 0 && index[axis] <= last[axis]) continue;
        if (mode == cudaBoundaryModeTrap) stop(2);
        if (mode != cudaBoundaryModeClamp) return nullptr;
        index[axis] = index[axis] < 0 ? 0 : last[axis];
    }
    return texel_address(surface, index[0], index[1], index[2]);
}

template <class T> __device__ T read_surface(cudaSurfaceObject_t object, int x, int y, int z, int mode) {
    const char *at = surface_address(object, sizeof(T), x, y, z, mode);
    return at ? *(const T *)at : T();
}

template <class T> __device__ void write_surface(T value, cudaSurfaceObject_t object, int x, int y, int z, int mode) {
    if (char *at = surface_address(object, sizeof(T), x, y, z, mode)) *(T *)at = value;
}

}  // namespace __ultima

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t object, int x) {
    return __ultima::from_channels<T>([=](auto zero, int channel) {
        const __ultima::Texture &texture = *(const __ultima::Texture *)object;
        return x < 0 || x >= texture.size[0] ? zero : __ultima::channel_at<decltype(zero)>(texture, x, 0, 0, channel);
    });
}
template <class T> __device__ void tex1Dfetch(T *result, cudaTextureObject_t object, int x) { *result = tex1Dfetch<T>(object, x); }

// Each comes in a form that returns the texel, and one that stores it through a pointer.
#define __ultima_list(...) __VA_ARGS__
#define __ultima_texture(name, parameters, axes, ...)                                                  \
    template <class T> __device__ T name(cudaTextureObject_t object, __ultima_list parameters) {       \
        return __ultima::sample<T, axes>(object, __VA_ARGS__);                                         \
    }                                                                                                  \
    template <class T> __device__ void name(T *result, cudaTextureObject_t object, __ultima_list parameters) { \
        *result = __ultima::sample<T, axes>(object, __VA_ARGS__);                                      \
    }
__ultima_texture(tex1D, (float x), 1, x, 0, 0)
__ultima_texture(tex2D, (float x, float y), 2, x, y, 0)
__ultima_texture(tex3D, (float x, float y, float z), 3, x, y, z)
__ultima_texture(tex1DLayered, (float x, int layer), 1, x, 0, layer)
__ultima_texture(tex2DLayered, (float x, float y, int layer), 2, x, y, layer)

#define __ultima_boundary cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __ultima_surface(name, parameters, ...)                                                                      \
    template <class T> __device__ T name##read(cudaSurfaceObject_t object, __ultima_list parameters, __ultima_boundary) { \
        return __ultima::read_surface<T>(object, __VA_ARGS__, mode);                                                 \
    }                                                                                                                \
    template <class T>                                                                                               \
    __device__ void name##read(T *result, cudaSurfaceObject_t object, __ultima_list parameters, __ultima_boundary) { \
        *result = __ultima::read_surface<T>(object, __VA_ARGS__, mode);                                              \
    }                                                                                                                \
    template <class T>                                                                                               \
    __device__ void name##write(T value, cudaSurfaceObject_t object, __ultima_list parameters, __ultima_boundary) {  \
        __ultima::write_surface(value, object, __VA_ARGS__, mode);                                                   \
    }
__ultima_surface(surf1D, (int x), x, 0, 0)
__ultima_surface(surf2D, (int x, int y), x, y, 0)
__ultima_surface(surf3D, (int x, int y, int z), x, y, z)
__ultima_surface(surf1DLayered, (int x, int layer), x, 0, layer)
__ultima_surface(surf2DLayered, (int x, int y, int layer), x, y, layer)

#define __ultima_no_texture(name)                                     \
    template <class T, class... Arguments> __device__ T name(Arguments...) \
        __ultima_refuse("`" #name "` is not supported", "textures have no mipmaps, cube maps or gathers here");
__ultima_no_texture(tex1DLod) __ultima_no_texture(tex2DLod) __ultima_no_texture(tex3DLod) __ultima_no_texture(tex2DGrad)
__ultima_no_texture(tex2Dgather) __ultima_no_texture(texCubemap) __ultima_no_texture(texCubemapLayered)
