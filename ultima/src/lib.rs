//! Translates CUDA C++ kernels to OpenCL C.
