#include "sample.h"

pen pen_open(pen_style style, pen_flags flags, pen_result* error) {
    *error = flags == (PEN_BOLD | PEN_HIGH) ? PEN_OK : PEN_ERROR_DRY;
    return (pen)(uintptr_t)style;
}

pen_result pen_draw(pen self, enum side in, const char* text) {
    return !self ? PEN_ERROR_BROKEN_TIP : in == LEFT && *text == 'a' ? PEN_OK : 99;
}

point pen_middle(const corners box) {
    return (point){(box[0].x + box[2].x) / 2, (box[0].y + box[2].y) / 2};
}

int pen_walk(stroke* first, visitor visit, void* data) {
    return first ? visit(first, first->style, data) + pen_walk(first->next, visit, data) : 0;
}

pen_style pen_next_style(pen_style style) { return style + 2; }
