/* ClPy's interface for native extensions, in C99 or C++. It needs no OpenCL SDK and no library.
 *
 * Call every function with the GIL held. Each returns 0, or -1 with a Python exception set.
 */
#ifndef CLPY_H
#define CLPY_H

#include <Python.h>
#include <stdint.h>
#include <string.h>

/* An extension works with any ClPy that still serves the version that it was built with. */
#define CLPY_API_VERSION 1

#define CLPY_MAX_DIMS 64
#define CLPY_MAX_ARRAYS 16

/* The handles have the types that <CL/cl.h> calls cl_mem, cl_command_queue and so on. */
struct _cl_mem;
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;

typedef struct {
    struct _cl_mem *buffer;
    uint64_t offset; /* Of the first element in the buffer, in bytes. */
    int64_t size;    /* In elements. */
    int64_t itemsize;
    int64_t ndim;
    int64_t is_c_contiguous;
    char dtype[16]; /* NumPy's name, such as "float32". */
    int64_t shape[CLPY_MAX_DIMS];
    int64_t strides[CLPY_MAX_DIMS]; /* In bytes. */
} ClPyArray;

typedef struct {
    PyObject *owner; /* ClPy's own. */
    struct _cl_device_id *device;
    struct _cl_context *context;
    struct _cl_command_queue *queue; /* The current stream's. */
    ClPyArray arrays[CLPY_MAX_ARRAYS];
} ClPyLoan;

/* A kernel's argument, as clSetKernelArg takes it. */
typedef struct {
    size_t size;
    const void *value;
} ClPyArgument;

#define CLPY_VALUE(variable) {sizeof(variable), &(variable)}
/* The two arguments for a pointer of a kernel from a .cu file. */
#define CLPY_POINTER(array) CLPY_VALUE((array).buffer), CLPY_VALUE((array).offset)

/* Calls a function of clpy._extension. It takes over `arguments`, which may be NULL. */
static inline PyObject *clpy_call_(const char *name, PyObject *arguments) {
    PyObject *module = arguments ? PyImport_ImportModule("clpy._extension") : NULL;
    PyObject *function = module ? PyObject_GetAttrString(module, name) : NULL;
    PyObject *result = function ? PyObject_CallObject(function, arguments) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(module);
    Py_XDECREF(arguments);
    return result;
}

/* Computes the arrays, and describes each in loan->arrays. `modes` has a letter for each: 'r' if
 * it is only read, and 'w' if it is written too. Until clpy_return, commands on loan->queue may
 * use their buffers, and the arrays must not be used from Python. */
static inline int clpy_borrow(ClPyLoan *loan, const char *modes, PyObject *const *arrays) {
    Py_ssize_t count = (Py_ssize_t)strlen(modes);
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++) {
        Py_INCREF(arrays[i]);
        PyTuple_SetItem(tuple, i, arrays[i]);
    }
    PyObject *memory = PyMemoryView_FromMemory((char *)loan, sizeof *loan, PyBUF_WRITE);
    loan->owner = clpy_call_("borrow", Py_BuildValue("iNsN", CLPY_API_VERSION, memory, modes, tuple));
    return loan->owner ? 0 : -1;
}

/* Ends a loan: later work on its arrays comes after the commands that were enqueued. Call it once
 * for each loan, after a failure too, in which case it keeps the exception and returns -1. */
static inline int clpy_return(ClPyLoan *loan) {
    PyObject *ended = PyErr_Occurred() ? NULL : PyObject_CallMethod(loan->owner, "end", NULL);
    int status = ended ? 0 : -1;
    Py_XDECREF(ended);
    Py_CLEAR(loan->owner);
    return status;
}

/* Enqueues the kernel `name` of OpenCL C source, which is built once for each device, on `groups`
 * work-groups of `group_size` work-items along each of `ndim` axes. */
static inline int clpy_launch(ClPyLoan *loan, const char *source, const char *name, int ndim,
                              const size_t *groups, const size_t *group_size, size_t count,
                              const ClPyArgument *arguments) {
    PyObject *done = clpy_call_(
        "launch", Py_BuildValue("OssiKKKK", loan->owner, source, name, ndim,
                                (unsigned long long)(uintptr_t)groups,
                                (unsigned long long)(uintptr_t)group_size, (unsigned long long)count,
                                (unsigned long long)(uintptr_t)arguments));
    Py_XDECREF(done);
    return done ? 0 : -1;
}

#endif
