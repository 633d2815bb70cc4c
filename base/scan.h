// Taking text apart. The tests of characters are for ASCII, and cost less than those of <ctype.h>.
#pragma once

#include <strings.h>

#include "base/text.h"

static inline bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline char upper_case(char character) {
    return (char)(character >= 'a' && character <= 'z' ? character - ' ' : character);
}

// A byte of a UTF-8 character, other than its first.
static inline bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

// Passes over the character, if it is next.
static inline bool take_character(const char **at, const char *end, char character) {
    bool is_next = *at < end && **at == character;
    *at += is_next;
    return is_next;
}

static inline const char *slice_end(Slice text) {
    return text.data + text.length;
}

static inline Slice slice_between(const char *start, const char *end) {
    return (Slice){start, (size_t)(end - start)};
}

static inline Slice slice_from(Slice text, size_t offset) {
    return (Slice){text.data + offset, text.length - offset};
}

// In either letter case.
static inline bool slice_is_word(Slice text, const char *word) {
    return text.length == strlen(word) && strncasecmp(text.data, word, text.length) == 0;
}
