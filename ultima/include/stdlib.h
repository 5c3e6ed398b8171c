// The host's C library, declared only so that the code around a launch parses.
// Also: cstdlib cuda/std/cstdlib stdio.h cstdio string.h cstring memory.h time.h ctime sys/types.h unistd.h
#pragma once
#include <math.h>
#include <stdint.h>
#include <ultima/timers.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX __INT_MAX__
#define CLOCKS_PER_SEC 1000000L
#define EOF (-1)

typedef unsigned uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
typedef long ssize_t, time_t;
typedef struct _IO_FILE FILE;
extern FILE *stdin, *stdout, *stderr;

// No call is ever translated, so any arguments will do.
#define __ultima_host(Result, name)             \
    Result name(...);                           \
    namespace __ultima_std { using ::name; }
__ultima_host(void, abort) __ultima_host(double, atof) __ultima_host(int, atoi) __ultima_host(long, atol)
__ultima_host(void *, calloc) __ultima_host(void, exit) __ultima_host(int, fclose) __ultima_host(int, fflush)
__ultima_host(FILE *, fopen) __ultima_host(int, fprintf) __ultima_host(size_t, fread) __ultima_host(size_t, fwrite)
__ultima_host(char *, getenv) __ultima_host(int, memcmp) __ultima_host(int, puts) __ultima_host(int, rand)
__ultima_host(void *, realloc) __ultima_host(int, snprintf) __ultima_host(int, sprintf) __ultima_host(void, srand)
__ultima_host(int, strcmp) __ultima_host(char *, strcpy) __ultima_host(size_t, strlen) __ultima_host(int, strncmp)
__ultima_host(char *, strchr) __ultima_host(char *, strstr) __ultima_host(int, strcasecmp) __ultima_host(int, strncasecmp)

namespace __ultima_std {
using ::free, ::malloc, ::memcpy, ::memset, ::printf;
}
