// How a header's declaration gets its meaning. docs/ultima-internals.md describes each.
#pragma once

#define __ultima_annotate(text) __attribute__((annotate(text)))

// A function without a body is an OpenCL C expression, or the name of an OpenCL function.
#define __opencl(expression) __ultima_annotate("opencl:pure:" expression)
#define __opencl_varying(expression) __ultima_annotate("opencl:varying:" expression)
#define __opencl_effect(expression) __ultima_annotate("opencl:effect:" expression)
#define __opencl_atomic(expression) __ultima_annotate("opencl:atomic:" expression)
#define __opencl_barrier(expression) __ultima_annotate("opencl:barrier:" expression)
#define __opencl_extension(name) __ultima_annotate("extension:" name)

// Calling the function is an error.
#define __ultima_refuse(message, hint) __ultima_annotate("refuse:" message "|" hint)

// Every thread of the block runs the function, also those that did not call it.
#define __ultima_collective __ultima_annotate("collective")
