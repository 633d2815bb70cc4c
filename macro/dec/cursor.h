// A place in a line of DEC source, and the few things that are read before any grammar is chosen:
// blanks, separators and names.
#pragma once

#include <stdint.h>

#include "base/scan.h"
#include "base/table.h"
#include "grammar/dec_names.h"

typedef struct {
    const char *at, *end;
} Cursor;

enum { NAME_LIMIT = 31 };

// In upper case, cut to its significant characters, and followed by a NUL.
typedef struct {
    char text[NAME_LIMIT + 1];
    uint8_t length;
    uint64_t packed; // as a key, if it is short enough
} Name;

typedef struct {
    uint8_t significant;
    bool underscore; // is a letter
} NameRules;

static inline Cursor cursor_over(Slice text) {
    return (Cursor){text.data, text.data + text.length};
}

static inline Slice cursor_rest(Cursor cursor) {
    return (Slice){cursor.at, (size_t)(cursor.end - cursor.at)};
}

static inline bool continues_name(NameRules rules, char character) {
    return dec_name_character(character, rules.underscore);
}

static inline bool starts_name(NameRules rules, char character) {
    return continues_name(rules, character) && !is_digit(character);
}

// For a name that started zeroed, and is not full.
static inline void name_append(Name *name, char character) {
    name->text[name->length++] = upper_case(character);
    name->packed = key_packed_with(name->packed, upper_case(character));
}

// What a table has under the name, or NULL.
static inline void *name_find(const Table *table, const Name *name) {
    return name->length <= SHORT_KEY ? table_find_short(table, name->packed, name->length)
                                     : table_find(table, name->text, name->length);
}

// Passes over blanks and gives the next character. The end of the line reads as a comment.
static inline char cursor_peek(Cursor *cursor) {
    for (; cursor->at < cursor->end; cursor->at++)
        if (!is_blank(*cursor->at))
            return *cursor->at;
    return ';';
}

static inline bool cursor_done(Cursor *cursor) {
    return cursor_peek(cursor) == ';';
}

static inline void cursor_skip_to_comment(Cursor *cursor) {
    while (cursor->at < cursor->end && *cursor->at != ';')
        cursor->at++;
}

// Passes over blanks, and the character if it is next.
static inline bool cursor_take(Cursor *cursor, char character) {
    if (cursor_peek(cursor) != character)
        return false;
    cursor->at++;
    return true;
}

// Takes as much of a text's start as can be in a name, and returns where that ends.
static inline const char *name_read(Name *name, NameRules rules, Cursor text) {
    const char *at = text.at;
    const char *cut = text.end - at > rules.significant ? at + rules.significant : text.end;
    uint64_t packed = 0;
    char *spelt = name->text;
    for (char next; at < cut && (next = dec_name_character(*at, rules.underscore)); at++) {
        *spelt++ = next;
        packed = key_packed_with(packed, next);
    }
    *spelt = '\0';
    name->length = (uint8_t)(at - text.at);
    name->packed = packed;
    if (at == cut)
        while (at < text.end && continues_name(rules, *at))
            at++;
    return at;
}

// Passes over blanks, and a name if one is next.
static inline bool cursor_name(Cursor *cursor, NameRules rules, Name *name) {
    if (!starts_name(rules, cursor_peek(cursor)))
        return false;
    cursor->at = name_read(name, rules, *cursor);
    return true;
}

static inline bool name_is(const Name *name, const char *text) {
    return strcmp(name->text, text) == 0;
}

// The bytes in the first character of a text that is not empty: one, unless it is `wide` UTF-8.
static inline size_t character_size(Slice text, bool wide) {
    size_t size = 1;
    if (wide && (unsigned char)*text.data >= 0xc2)
        while (size < text.length && continues_character(text.data[size]))
            size++;
    return size;
}

static inline size_t character_count(Slice text, bool wide) {
    size_t count = 0;
    for (Cursor rest = cursor_over(text); rest.at < rest.end; count++)
        rest.at += character_size(cursor_rest(rest), wide);
    return count;
}
