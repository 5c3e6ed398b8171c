// run(x) fills x's buffer with 7 through OpenCL, adds each position, and describes x.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clpy.h>

#include "count.cl.h"

static PyObject *run(PyObject *, PyObject *array) {
    ClPyLoan loan;
    if (clpy_borrow(&loan, "w", &array) < 0) return nullptr;
    const ClPyArray &x = loan.arrays[0];
    const cl_int seven = 7;
    const size_t groups = x.size, one = 1;
    clEnqueueFillBuffer(loan.queue, x.buffer, &seven, 4, 0, 4 * groups, 0, nullptr, nullptr);
    const ClPyArgument arguments[] = {CLPY_VALUE(x.buffer)};
    clpy_launch(&loan, count_source, "count", 1, &groups, &one, 1, arguments);
    if (clpy_return(&loan) < 0) return nullptr;
    return Py_BuildValue("iiiiii", int(x.offset), int(x.ndim), int(x.shape[0]), int(x.shape[1]),
                         int(x.strides[0]), int(x.strides[1]));
}

static PyMethodDef methods[] = {{"run", run, METH_O, nullptr}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "direct", nullptr, -1, methods};

PyMODINIT_FUNC PyInit_direct() { return PyModule_Create(&definition); }
