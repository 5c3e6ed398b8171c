"""Plans for transforms, under the names that CuPy gives cuFFT's."""

from ..fft._plans import (
    CUFFT_C2C,
    CUFFT_C2R,
    CUFFT_D2Z,
    CUFFT_FORWARD,
    CUFFT_INVERSE,
    CUFFT_R2C,
    CUFFT_Z2D,
    CUFFT_Z2Z,
    Plan1d,
    PlanNd,
    get_current_plan,
)

__all__ = ["CUFFT_C2C", "CUFFT_C2R", "CUFFT_D2Z", "CUFFT_R2C", "CUFFT_Z2D", "CUFFT_Z2Z"]
__all__ += ["CUFFT_FORWARD", "CUFFT_INVERSE", "Plan1d", "PlanNd", "get_current_plan"]
