// Sources rely on the types that cuBLAS's header brings with it. Its functions are the host's.
// Also: cublas.h cublasLt.h cusparse.h cusolverDn.h
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_runtime.h>

typedef struct cublasContext *cublasHandle_t;
typedef struct cublasLtContext *cublasLtHandle_t;
typedef enum { CUBLAS_STATUS_SUCCESS } cublasStatus_t;
