// Enough of CUDA to run one block on the host. Each thread is a coroutine that yields at a barrier.

#include <new>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __constant__
#define __shared__ static

static struct { unsigned x; } threadIdx;
static ucontext_t scheduler, *running;

static void __syncthreads() { swapcontext(running, &scheduler); }

#define DYNAMIC_SHARED(name) static unsigned name[THREADS * 4]

#include "prelude.h"

typedef void (*Kernel)(Word *, Word *, int);
static Kernel kernel;
static Word slots[THREADS * SLOTS], heap[THREADS * HEAP_WORDS];
static bool has_ended[THREADS];

static void run_thread() {
    kernel(slots, heap, SEED);
    has_ended[threadIdx.x] = true;
}

// Writes the threads' slots to standard output.
static void launch(Kernel chosen) {
    static ucontext_t threads[THREADS];
    static char stacks[THREADS][1 << 20];
    kernel = chosen;
    memset(slots, 0, sizeof slots);
    memset(heap, 0, sizeof heap);
    for (int i = 0; i < THREADS; i++) {
        has_ended[i] = false;
        getcontext(&threads[i]);
        threads[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
        threads[i].uc_link = &scheduler;
        makecontext(&threads[i], run_thread, 0);
    }
    while (memchr(has_ended, false, THREADS))
        for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++)
            if (!has_ended[threadIdx.x]) swapcontext(&scheduler, running = &threads[threadIdx.x]);
    fwrite(slots, sizeof slots, 1, stdout);
}
