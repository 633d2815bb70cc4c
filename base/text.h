// Runs of bytes: a Slice borrows them, a Text owns them and grows.
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
    const char *data;
    size_t length;
} Slice;

static inline Slice slice_of(const char *string) {
    return (Slice){string, strlen(string)};
}

// Some editors start a UTF-8 file with one.
static inline Slice slice_without_byte_order_mark(Slice text) {
    bool marked = text.length >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0;
    return marked ? (Slice){text.data + 3, text.length - 3} : text;
}

// For "%.*s".
#define SLICE_ARGUMENTS(slice) (int)(slice).length, (slice).data

// A zeroed Text is empty. It may hold any bytes.
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

// For text_extend: enlarges a text that has no room for so many more bytes and a NUL.
void text_make_room(Text *text, size_t length);

// Lengthens the text and returns the new bytes, for the caller to fill.
static inline char *text_extend(Text *text, size_t length) {
    if (!text->data || text->length + length >= text->capacity)
        text_make_room(text, length);
    text->length += length;
    return text->data + text->length - length;
}

static inline void text_append(Text *text, const void *data, size_t length) {
    if (length)
        memcpy(text_extend(text, length), data, length);
}

static inline void text_put(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

static inline void text_repeat(Text *text, char character, size_t count) {
    memset(text_extend(text, count), character, count);
}

void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);

// How many of the eight bytes at `at` are printable ASCII, before the first that is not.
static inline unsigned plain_of_eight(const char *at) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = le64toh(word); // so that a carry or a borrow spoils only later bytes
    uint64_t others = ((word - ' ' * ones) | (word + ones) | word) & 0x80 * ones;
    return others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
}

// How much of the start is printable ASCII.
static inline size_t plain_length(Slice text) {
    size_t length = 0;
    if (text.length < 8) {
        while (length < text.length && text.data[length] >= ' ' && text.data[length] <= '~')
            length++;
        return length;
    }
    for (; length + 8 < text.length; length += 8)
        if (plain_of_eight(text.data + length) < 8)
            return length + plain_of_eight(text.data + length);
    return text.length - 8 + plain_of_eight(text.data + text.length - 8);
}

// Appends a user's text with each control character but tab as '?', so it cannot drive a terminal.
void text_append_printable(Text *text, Slice slice);

// The contents with a NUL after them, valid until the next change.
const char *text_string(Text *text);
void text_free(Text *text);
