// The standard library is one namespace, seen as both `std` and `cuda::std`. A template can only be
// specialised where it was declared, which is `cuda::std` under NVRTC, since that has no `std`.
#pragma once

namespace std {}
namespace cuda::std {}

#ifdef __CUDACC_RTC__
#define __ultima_std cuda::std
namespace std { using namespace ::cuda::std; }
#else
#define __ultima_std std
namespace cuda::std { using namespace ::std; }
#endif
