/* saxpy(a, x, y) adds a * x to y, for ClPy arrays. */
#include <clpy.h>

#include "saxpy.cu.h"

static int fits(const ClPyArray *array, int64_t size) {
    return strcmp(array->dtype, "float32") == 0 && array->is_c_contiguous && array->size == size;
}

static PyObject *saxpy(PyObject *module, PyObject *args) {
    float a;
    PyObject *arrays[2];
    ClPyLoan loan;
    if (!PyArg_ParseTuple(args, "fOO", &a, &arrays[0], &arrays[1])) return NULL;
    if (clpy_borrow(&loan, "rw", arrays) < 0) return NULL;

    ClPyArray *x = &loan.arrays[0], *y = &loan.arrays[1];
    if (fits(x, y->size) && fits(y, y->size)) {
        size_t block = 64, grid = ((size_t)y->size + block - 1) / block;
        ClPyArgument arguments[] = {CLPY_VALUE(a), CLPY_POINTER(*x), CLPY_POINTER(*y),
                                    CLPY_VALUE(y->size)};
        clpy_launch(&loan, saxpy_source, "saxpy", 1, &grid, &block, 6, arguments);
    } else {
        PyErr_SetString(PyExc_ValueError, "x and y must be contiguous float32 arrays of one size");
    }
    if (clpy_return(&loan) < 0) return NULL;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"saxpy", saxpy, METH_VARARGS, "Adds a * x to y."}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "clpy_saxpy", NULL, -1, methods};

PyMODINIT_FUNC PyInit_clpy_saxpy(void) { return PyModule_Create(&definition); }
