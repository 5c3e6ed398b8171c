// Stands between ClPy and the OpenCL loader, and fails or stalls on request as GPUs' drivers do.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #name))

static char chosen[64], refused[64];
static atomic_int countdown, code, builds_wait, untold, is_nvidia;
static cl_event stopped, gate;

// Makes a later call of a function fail. Two more names lose a launch that seemed to succeed:
// "lost" tells the next wait, and "stopped" tells only the launch's own event.
void fail(const char *name, int after, int with) {
    strcpy(chosen, name);
    code = with;
    countdown = after + 1;
}

// Ends that, and tells whether the call was reached.
int disarm(void) { return atomic_exchange(&countdown, 0) <= 0; }

// Makes every source that holds this text fail to build.
void refuse(const char *text) { strcpy(refused, text); }

static int is_refused(cl_program program) {
    static _Thread_local char source[1 << 20];
    return *refused && !clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL)
        && strstr(source, refused);
}

// Devices that are listed from now on claim to take inline PTX.
void pose_as_nvidia(void) { is_nvidia = 1; }

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size) {
    static const char extensions[] = "cl_nv_compiler_options";
    if (is_nvidia && name == CL_DEVICE_EXTENSIONS) {
        if (size) *size = sizeof extensions;
        if (value) memcpy(value, extensions, sizeof extensions);
        return CL_SUCCESS;
    }
    cl_int status = REAL(clGetDeviceInfo)(device, name, room, value, size);
    if (is_nvidia && name == CL_DEVICE_VENDOR_ID && value) *(cl_uint *)value = 0x10de;
    return status;
}

void hold_builds(int hold) { builds_wait = hold; }

void hold_queue(cl_context context, cl_command_queue queue) {
    gate = clCreateUserEvent(context, NULL);
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
}

void release_queue(void) { clSetUserEventStatus(gate, CL_COMPLETE); }

static int is_due(const char *name) {
    return countdown > 0 && !strcmp(name, chosen) && atomic_fetch_sub(&countdown, 1) == 1;
}

static cl_int told(cl_int status) { return atomic_exchange(&untold, 0) ? code : status; }

#define REFUSABLE(name, ...) (is_due(#name) ? code : REAL(name)(__VA_ARGS__))
#define WAIT_LIST cl_uint count, const cl_event *list, cl_event *event

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    if (is_due("clCreateBuffer")) return *status = code, NULL;
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    while (builds_wait) usleep(1000);
    if (is_refused(program)) return CL_BUILD_PROGRAM_FAILURE;
    return REFUSABLE(clBuildProgram, program, count, devices, options, notify, data);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    return REFUSABLE(clSetKernelArg, kernel, index, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *start,
                              const size_t *global, const size_t *local, WAIT_LIST) {
    int is_lost = is_due("lost"), is_stopped = event && is_due("stopped");
    if (!is_lost && !is_stopped) {
        return REFUSABLE(clEnqueueNDRangeKernel, queue, kernel, rank, start, global, local, count, list, event);
    }
    cl_int status = REAL(clEnqueueMarkerWithWaitList)(queue, count, list, event);
    if (is_stopped) clRetainEvent(stopped = *event);
    untold |= is_lost;
    return status;
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint many, const cl_mem *buffers,
                                  cl_mem_migration_flags flags, WAIT_LIST) {
    return REFUSABLE(clEnqueueMigrateMemObjects, queue, many, buffers, flags, count, list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void *host, WAIT_LIST) {
    return REFUSABLE(clEnqueueWriteBuffer, queue, buffer, blocks, offset, size, host, count, list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *host, WAIT_LIST) {
    cl_int status = REFUSABLE(clEnqueueReadBuffer, queue, buffer, blocks, offset, size, host, count, list, event);
    return blocks ? told(status) : status;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, WAIT_LIST) {
    return REFUSABLE(clEnqueueMarkerWithWaitList, queue, count, list, event);
}

cl_int clFlush(cl_command_queue queue) { return REFUSABLE(clFlush, queue); }

cl_int clFinish(cl_command_queue queue) { return told(REFUSABLE(clFinish, queue)); }

cl_int clWaitForEvents(cl_uint count, const cl_event *list) { return told(REAL(clWaitForEvents)(count, list)); }

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void *value, size_t *needed) {
    cl_int status = REAL(clGetEventInfo)(event, what, size, value, needed), *state = value;
    if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && state && *state == CL_COMPLETE) {
        *state = event == stopped ? code : told(CL_COMPLETE);
    }
    return status;
}
