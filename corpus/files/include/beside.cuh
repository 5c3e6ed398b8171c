#pragma once

__device__ inline int beside() { return 4; }
