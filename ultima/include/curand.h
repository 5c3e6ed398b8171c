// cuRAND's host API, declared only so that the code around a launch parses.
#pragma once
#include <cuda_runtime.h>

typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];
typedef struct curandGenerator_st *curandGenerator_t;
typedef enum curandStatus { CURAND_STATUS_SUCCESS } curandStatus_t;

enum {
    CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW,
    CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SOBOL64,
    CURAND_ORDERING_QUASI_DEFAULT = 201,
    CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101, CURAND_DIRECTION_VECTORS_64_JOEKUO6 = 103,
};

curandStatus_t curandCreateGenerator(...), curandDestroyGenerator(...), curandGenerate(...), curandGenerateNormal(...),
    curandGenerateNormalDouble(...), curandGenerateUniform(...), curandGenerateUniformDouble(...),
    curandGetDirectionVectors32(...), curandGetDirectionVectors64(...), curandSetGeneratorOffset(...),
    curandSetGeneratorOrdering(...), curandSetPseudoRandomGeneratorSeed(...), curandSetQuasiRandomGeneratorDimensions(...),
    curandSetStream(...);
