/* A library in the style of cl.h, with the awkward corners of C. Größe ≠ size. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pen_state* pen;
typedef void* ink;
typedef struct sheet sheet;
typedef uint32_t pen_style;
typedef uint64_t pen_flags;
typedef uint64_t ink_flags;

typedef enum { PEN_OK, PEN_ERROR_DRY = 3, PEN_ERROR_BROKEN_TIP } pen_result;
enum side { LEFT = -1, RIGHT = 1 };
enum { LOOSE = 40, LOOSER };

/* pen_style */
#define PEN_SOLID 0x10
/* 0x11 is reserved */
#define PEN_DOTTED (PEN_SOLID + 2)
#if LEVEL >= 2
#define PEN_WAVY 0x13 /* since level 2 */
#endif

// pen_flags and ink_flags
#define PEN_BOLD (1 << 0)
#define PEN_HIGH (1ULL << 63)

typedef int16_t pen_tilt;
#define PEN_UPRIGHT 0
#define PEN_FLAT (-90)
#define PEN_TOO_TILTED 70000

/* Limits */
#define PEN_MAX UINT64_MAX
#define PEN_MIN (-9223372036854775807LL - 1)
#define PEN_SIDE RIGHT
#define PEN_WIDTH 0.1f
#define PEN_TINY 1e-300
#define PEN_ENDLESS (1.0 / 0.0)
#define PEN_LETTER 'x'
#define PEN_NAME "a \"pen\"\n\\ é" "\377{}"
#define PEN_BEGIN do {
#define PEN_BEGIN_TOO PEN_BEGIN
#define PEN_AFTER_BEGIN 5
#define PEN_NOWHERE ((void*)0)
#define PEN_PAIR 1, 2
#define PEN_TWICE(x) (2 * (x))

typedef struct stroke stroke;
typedef struct { float x, y; } point;
typedef point corners[4];
typedef int (*visitor)(const stroke* item, pen_style style, void* data);

struct stroke {
    char type;
    pen_style style;
    stroke* next;
    struct page* page;
    corners box;
    union { double lambda; struct { int16_t low, high; }; };
    visitor visit;
    bool done;
};
typedef struct page { stroke first; long grid[2][3]; uint8_t rest[]; } page;

typedef struct __attribute__((packed)) { char tag; int32_t value; } tight;
typedef union { float part[3]; } __attribute__((aligned(16))) wide;
typedef struct { char tag; wide inside; } holder;
typedef struct { unsigned low : 3, high : 9; } bits;
typedef struct { char tag; _Alignas(8) char spaced; } spaced;

pen pen_open(pen_style style, pen_flags flags, pen_result* error);
pen_result pen_draw(pen self, enum side in, const char* text);
point pen_middle(const corners box);
int pen_walk(stroke* first, visitor visit, void*);
pen_style pen_next_style(pen_style pen_style);
void pen_absent(sheet* on, ink with);
float pen_first(wide value);
int pen_print(const char* format, ...);
int pen_print_list(const char* format, va_list arguments);
void pen_set(bits value);
long double pen_precise(void);
static inline int pen_one(void) { return 1; }
extern int pen_count;

#endif
