// The array view and the index that the bodies of CuPy's elementwise kernels use.
#pragma once

#include <initializer_list>

namespace cupy::type_traits {
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <class A, class B> struct is_same { static const bool value = __is_same(A, B); };
}

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

#define CUPY_FOR(i, n) \
    for (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += (long)blockDim.x * gridDim.x)

namespace __ultima {
template <bool Narrow> struct array_index { typedef long type; };
template <> struct array_index<true> { typedef int type; };
}

// The layout is that of `ndarray.cstruct`. Strides are in bytes.
template <class T, int Rank, bool Contiguous = false, bool Narrow = false> class CArray {
  public:
    static const int ndim = Rank;
    static const bool c_contiguous = Contiguous;
    typedef typename __ultima::array_index<Narrow>::type index_t;

    T *data_;
    long size_;
    long shape_[Rank ? Rank : 1];
    long strides_[Rank ? Rank : 1];

    template <class Extent, class Stride>
    __device__ CArray(T *data, const Extent *shape, const Stride *strides) : data_(data), size_(1) {
        for (int axis = 0; axis < Rank; axis++) {
            size_ *= shape_[axis] = shape[axis];
            strides_[axis] = strides[axis];
        }
    }

    __device__ long size() const { return size_; }
    __device__ const long *shape() const { return shape_; }
    __device__ const long *strides() const { return strides_; }

    // One index for each axis.
    template <class Index, int Count> __device__ T &operator[](const Index (&index)[Count]) const {
        static_assert(Count == (Rank ? Rank : 1), "there must be one index for each axis");
        index_t offset = 0;
        for (int axis = 0; axis < Rank; axis++) offset += (index_t)index[axis] * (index_t)strides_[axis];
        return *(T *)((char *)data_ + offset);
    }

    // The element at this position in C order.
    __device__ T &operator[](long position) const {
        if constexpr (Rank == 0) return *data_;
        if constexpr (Contiguous) return data_[position];
        index_t rest = position, offset = 0;
        for (int axis = Rank - 1; axis > 0; axis--) {
            offset += rest % (index_t)shape_[axis] * (index_t)strides_[axis];
            rest /= (index_t)shape_[axis];
        }
        return *(T *)((char *)data_ + offset + rest * (index_t)strides_[0]);
    }
};

// Turns a position in C order into one index for each axis.
template <int Rank, bool Narrow = false> class CIndexer {
  public:
    static const int ndim = Rank;
    typedef long index_t[Rank ? Rank : 1];

    template <class Extent> __device__ explicit CIndexer(const Extent *shape) : size_(1), shape_{}, index_{} {
        for (int axis = 0; axis < Rank; axis++) size_ *= shape_[axis] = shape[axis];
    }

    __device__ long size() const { return size_; }
    __device__ const index_t &get() const { return index_; }

    __device__ void set(long position) {
        typedef typename __ultima::array_index<Narrow>::type word;
        word rest = position;
        for (int axis = Rank - 1; axis > 0; axis--) {
            index_[axis] = rest % (word)shape_[axis];
            rest /= (word)shape_[axis];
        }
        index_[0] = rest;
    }

  private:
    long size_;
    index_t shape_, index_;
};

namespace __ultima {
template <class T> __device__ T floor_quotient(T x, T y) {
    if (y == 0) return 0;
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
}
}

// Python's `//`. An integer divided by zero is zero.
__device__ inline int _floor_divide(int x, int y) { return __ultima::floor_quotient(x, y); }
__device__ inline long long _floor_divide(long long x, long long y) { return __ultima::floor_quotient(x, y); }
__device__ inline unsigned _floor_divide(unsigned x, unsigned y) { return y ? x / y : 0; }
__device__ inline unsigned long long _floor_divide(unsigned long long x, unsigned long long y) { return y ? x / y : 0; }
__device__ inline float _floor_divide(float x, float y) { return floorf(x / y); }
__device__ inline double _floor_divide(double x, double y) { return floor(x / y); }
