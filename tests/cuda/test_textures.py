"""Textures and surfaces, from their descriptors to kernels."""

import numpy as np
import pytest
from support import CAPABILITIES, assert_matches

import clpy as cp
from clpy.cuda import runtime
from clpy.cuda.texture import (
    ChannelFormatDescriptor,
    CUDAarray,
    ResourceDescriptor,
    SurfaceObject,
    TextureDescriptor,
    TextureObject,
)

pytestmark = pytest.mark.skipif(
    not CAPABILITIES["fixed_addresses"], reason="kernels reach a texture through its address"
)

FLOAT = ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat)
BYTE = ChannelFormatDescriptor(8, 0, 0, 0, runtime.cudaChannelFormatKindUnsigned)
GRID = np.array([[0, 10, 20, 30], [40, 50, 60, 70]], "f")

module = cp.RawModule(
    code="""extern "C" {
    __global__ void sample(cudaTextureObject_t texture, const float2* at, float* out) {
        out[threadIdx.x] = tex2D<float>(texture, at[threadIdx.x].x, at[threadIdx.x].y);
    }
    __global__ void negate(cudaSurfaceObject_t surface) {
        int x = 4 * threadIdx.x, y = threadIdx.y;
        surf2Dwrite(-surf2Dread<float>(surface, x, y), surface, x, y);
    }}"""
)


def sample(texture, *points):
    out = cp.empty(len(points), "f")
    module.get_function("sample")((1,), (len(points),), (texture, cp.array(points, "f"), out))
    return out.tolist()


def resource(values, channels=FLOAT):
    texels = CUDAarray(channels, *values.shape[::-1])
    texels.copy_from(values)
    return ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=texels)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("Wrap", [20, 10]), ("Clamp", [0, 30]), ("Mirror", [10, 20]), ("Border", [-1, -1])],
)
def test_address_modes(mode, expected):
    modes = [getattr(runtime, f"cudaAddressMode{mode}")] * 2
    how = TextureDescriptor(modes, borderColors=[-1], normalizedCoords=1)
    assert sample(TextureObject(resource(GRID), how), (-0.375, 0.25), (1.375, 0.25)) == expected


def test_filtered_bytes_are_read_as_fractions():
    how = TextureDescriptor(None, runtime.cudaFilterModeLinear, runtime.cudaReadModeNormalizedFloat)
    texture = TextureObject(resource(np.array([[0, 255], [255, 255]], "B"), BYTE), how)
    assert sample(texture, (1, 0.5), (1, 1)) == pytest.approx([0.5, 0.75])


def test_a_pitched_texture_sees_deferred_writes():
    a = cp.asarray(GRID)
    rows = ResourceDescriptor(
        runtime.cudaResourceTypePitch2D, None, a[:, 1:], FLOAT, width=2, height=2, pitchInBytes=16
    )
    texture = TextureObject(rows, TextureDescriptor())
    a += 1
    assert sample(texture, (0, 0), (5, 1)) == [11, 61]
    assert rows.get_resource_desc()["pitch2D"]["devPtr"] == a.data.ptr + 4


def test_an_elementwise_kernel_fetches_from_linear_memory():
    a = cp.arange(4, dtype="f")
    linear = ResourceDescriptor(runtime.cudaResourceTypeLinear, None, a, FLOAT, sizeInBytes=12)
    fetch = cp.ElementwiseKernel("U texture", "float32 y", "y = tex1Dfetch<float>(texture, i + 1)")
    texture = TextureObject(linear, TextureDescriptor())
    a += 10
    result = fetch(texture, cp.empty(3, "f"))
    a.fill(-1)
    assert result.tolist() == [11, 12, 0]


def test_a_surface_is_written_in_order_with_copies():
    texels = resource(cp.asarray(GRID) + 1)
    before, after = cp.empty((2, 4), "f"), np.empty((2, 4), "f")
    texels.cuArr.copy_to(before)
    module.get_function("negate")((1,), (4, 2), (SurfaceObject(texels),))
    texels.cuArr.copy_to(after, cp.cuda.Stream())
    assert_matches(before, GRID + 1)
    np.testing.assert_array_equal(after, -GRID - 1)


def test_bad_descriptions_are_refused():
    Error, linear = runtime.CUDARuntimeError, runtime.cudaResourceTypeLinear
    with pytest.raises(Error, match="1, 2 or 4 channels"):
        CUDAarray(ChannelFormatDescriptor(8, 8, 8, 0, 0), 4)
    with pytest.raises(ValueError, match="dtype mismatch"):
        resource(GRID, BYTE)
    with pytest.raises(ValueError, match="shape mismatch"):
        CUDAarray(FLOAT, 2, 4).copy_from(GRID)
    with pytest.raises(Error, match="ends after 8"):
        ResourceDescriptor(linear, None, cp.zeros(2, "f"), FLOAT, sizeInBytes=12)
    with pytest.raises(ValueError, match="with cuArr"):
        ResourceDescriptor(runtime.cudaResourceTypeArray)
    with pytest.raises(Error, match="needs float results"):
        TextureObject(resource(GRID.astype("B"), BYTE), TextureDescriptor(filterMode=1))
