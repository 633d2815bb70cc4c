#include "listings/source_text.h"

#include "base/scan.h"
#include "listings/grid.h"

enum { TAB_STOP = 8 };

static bool is_filler(char byte) {
    return byte == '\0' || byte == '\f' || byte == '\r';
}

Slice statement_text(const Statement *statement) {
    Slice text = statement_first_line(statement);
    for (; text.length; text.length--) {
        char last = text.data[text.length - 1];
        if (last != ' ' && last != '\t' && !is_filler(last))
            break;
    }
    return text;
}

static size_t length_beyond_ascii(const char *from, const char *end) {
    size_t length = 0;
    while (from + length < end && (from[length] & 0x80))
        length++;
    return length;
}

size_t put_source_text(Text *out, Slice text) {
    char *next = text_extend(out, text.length * TAB_STOP);
    size_t column = 0;
    for (const char *at = text.data, *end = slice_end(text); at < end; at++) {
        for (unsigned plain = 8; plain == 8 && end - at > 8; at += plain, column += plain) {
            plain = plain_of_eight(at);
            memcpy(next, at, 8);
            next += plain;
        }
        if (*at >= ' ' && *at <= '~') {
            *next++ = *at;
            column++;
        } else if (*at == '\t') {
            size_t spaces = TAB_STOP - column % TAB_STOP;
            memset(next, ' ', TAB_STOP);
            next += spaces;
            column += spaces;
        } else if (*at & 0x80) {
            Slice run = {at, length_beyond_ascii(at, end)};
            next = mempcpy(next, run.data, run.length);
            column = column_after(run, column);
            at += run.length - 1;
        } else if (!is_filler(*at)) {
            *next++ = '?';
            column++;
        }
    }
    out->length = (size_t)(next - out->data);
    return column;
}
