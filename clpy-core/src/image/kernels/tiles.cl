// Moves a window over an image, one tile of results at a time.
//
// A group first stages the elements that its tile needs, with the boundary filled in, as `Work`.
// A tap of the window is then a fixed distance in that copy, whatever the number of axes.
// A team of work-items shares each row. On a CPU the team is one, which works in vectors.

typedef struct {
    long extent, results, start, mode;
    long tile, staged, tiles;
} Axis;

// Along the last axis, `depth` neighbours count as one place, like the colours of a pixel.
// `extent` is in places, and all else in elements.
typedef struct {
    Axis axes[AXES];
    long depth, pitch, plane, room, team, tiles, taps;
    // Each filter gives these its own meaning.
    long settings[3];
} Frame;

#define LAST (AXES - 1)

typedef VECTOR(Work) Vector;

#if IS_LOCAL
#define Staged local Work
#define OWN_ROOM(room) (room)
#define SYNC_ROOM() SYNC()
#else
#define Staged global Work
#define OWN_ROOM(room) (room + get_group_id(0) * frame.room)
#define SYNC_ROOM() if (GROUP > 1) barrier(CLK_GLOBAL_MEM_FENCE)
#endif

#define TEAM (GROUP == 1 ? 1 : (int)frame.team)
#define FOR_ROWS(row, count) for (int row = ITEM / TEAM; row < (count); row += GROUP / TEAM)
#define MEMBER (ITEM & (TEAM - 1))
// A work-item computes BATCH vectors at once, this far apart.
#define SPACING (TEAM * LANES)
#define FOR_BATCH(k) UNROLL for (int k = 0; k < BATCH; k++)

// The position in a row that stands for one beyond its ends. It is negative for the constant.
INLINE long source_of(Frame frame, long at) {
    long place = at < 0 ? -quotient(frame.depth - 1 - at, frame.depth) : quotient(at, frame.depth);
    long index = folded(place, frame.axes[LAST].extent, frame.axes[LAST].mode);
    return at + (index - place) * frame.depth;
}

// A CPU finds this many of them once for all the rows of a tile.
#define REMEMBERED (GROUP == 1 ? 256 : 0)

INLINE void stage(Frame frame, const long* corner, const int* size, global const In* image,
                  Work fill, Staged* staged) {
    Axis last = frame.axes[LAST];
    long length = last.extent * frame.depth, first = corner[LAST] + last.start;
    int width = size[LAST] + last.staged - last.tile, rows = 1;
    UNROLL for (int a = 0; a < LAST; a++) rows *= (int)frame.axes[a].staged;
    int begin = clamp(-first, 0L, (long)width);
    int end = clamp(length - first, (long)begin, (long)width), outside = width - (end - begin);
    long sources[REMEMBERED + 1];
    for (int k = 0; k < min(outside, REMEMBERED); k++) {
        sources[k] = source_of(frame, first + (k < begin ? k : k + (end - begin)));
    }

    FOR_ROWS(row, rows) {
        long line = 0, stride = length;
        uint rest = row;
        int is_filled = 0, is_spare = 0;
        UNROLL for (int a = LAST - 1; a >= 0; a--) {
            Axis axis = frame.axes[a];
            int at = a ? rest % (uint)axis.staged : rest;
            rest /= (uint)axis.staged;
            long index = folded(corner[a] + axis.start + at, axis.extent, axis.mode);
            is_filled |= index < 0;
            is_spare |= at >= size[a] + (int)(axis.staged - axis.tile);
            line += index * stride;
            stride *= axis.extent;
        }
        Staged* to = staged + row * (int)frame.pitch;
        if (is_spare) continue;
        if (is_filled) {
            for (int x = MEMBER * LANES; x < width; x += SPACING) STORE((Vector)(fill), to + x);
            continue;
        }
        // The last vector may run over, into what is written next.
        for (int x = begin + MEMBER * LANES; x < end; x += SPACING) {
            STORE(entered(LOAD(image + (line + first + x))), to + x);
        }
        for (int k = MEMBER; k < outside; k += TEAM) {
            int x = k < begin ? k : k + (end - begin);
            long source = k < REMEMBERED ? sources[k] : source_of(frame, first + x);
            to[x] = source < 0 ? fill : one_entered(image[line + source]);
        }
    }
}

// What each filter supplies. `prepare` runs once for each staged tile, and `filter` gives the
// results of a batch, whose first window has its corner `at`.
INLINE void prepare(Frame frame, Staged* staged);
INLINE void filter(Frame frame, const Staged* at, global const int* taps,
                   global const Work* weights, Vector* results);

INLINE void finish(Frame frame, const long* corner, const int* size,
                   const Staged* staged, global const int* taps, global const Work* weights,
                   global Out* out) {
    int rows = 1, width = size[LAST];
    UNROLL for (int a = 0; a < LAST; a++) rows *= size[a];

    FOR_ROWS(row, rows) {
        long to = corner[LAST], stride = frame.axes[LAST].results;
        int from = 0, pitch = frame.pitch;
        uint rest = row;
        UNROLL for (int a = LAST - 1; a >= 0; a--) {
            int at = a ? rest % (uint)size[a] : rest;
            rest /= (uint)size[a];
            to += (corner[a] + at) * stride;
            from += at * pitch;
            stride *= frame.axes[a].results;
            pitch *= (int)frame.axes[a].staged;
        }
        for (int x = MEMBER * LANES; x < width; x += BATCH * SPACING) {
            Vector results[BATCH];
            filter(frame, staged + from + x, taps, weights, results);
            FOR_BATCH(k) {
                int at = x + k * SPACING;
                VECTOR(Out) values = left(results[k]);
                if (at < width) {
                    STORE_SOME(Out, out + to + at, values, width - at)
                }
            }
        }
    }
}

KERNEL slide(Frame frame, VIEW(In, image), Fill fill, VIEW(int, taps),
             VIEW(Work, weights), Staged* room, global Out* out) {
    Staged* staged = OWN_ROOM(room);
    // Neighbouring tiles go to one core, which has their overlap in its cache.
#if GROUP == 1
    FOR_EACH(tile, frame.tiles) {
#else
    for (long tile = get_group_id(0); tile < frame.tiles; tile += get_num_groups(0)) {
#endif
        long corner[AXES], rest = tile;
        int size[AXES];
        UNROLL for (int a = LAST; a >= 0; a--) {
            Axis axis = frame.axes[a];
            corner[a] = (a ? take_digit(&rest, axis.tiles) : rest) * axis.tile;
            size[a] = min(axis.tile, axis.results - corner[a]);
        }
        stage(frame, corner, size, image + image_offset, FILL, staged);
        SYNC_ROOM();
        prepare(frame, staged);
        finish(frame, corner, size, staged, taps + taps_offset, weights + weights_offset, out);
        SYNC_ROOM();
    }
}
