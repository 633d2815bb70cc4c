// The spelling of Assembler H: names, quoted strings, operand lists and sublists.
#pragma once

#include <endian.h>

#include "grammar/s370_names.h"
#include "macro/ibm/cards.h"

enum { NAME_LIMIT = 63 };

// Cards are mostly blanks, so these two pass over eight bytes at a time. What this returns has the
// first of them lowest, and is 0 where they are blank.
static inline uint64_t unblank(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word) ^ UINT64_C(0x2020202020202020);
}

static inline Slice without_last_blanks(Slice text) {
    for (; text.length >= 8; text.length -= 8) {
        uint64_t word = unblank(slice_end(text) - 8);
        if (word)
            return (Slice){text.data, text.length - (size_t)__builtin_clzll(word) / 8};
    }
    while (text.length && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}

static inline const char *after_blanks(const char *at, const char *end) {
    for (; end - at >= 8; at += 8)
        if (unblank(at))
            return at + __builtin_ctzll(unblank(at)) / 8;
    while (at < end && *at == ' ')
        at++;
    return at;
}

static inline const char *next_blank(const char *at, const char *end) {
    while (at < end && *at != ' ')
        at++;
    return at;
}

static inline Slice without_blanks(Slice text) {
    return without_last_blanks(
        slice_between(after_blanks(text.data, slice_end(text)), slice_end(text)));
}

// The name that the text starts with, which may be empty.
Slice leading_name(Slice text);
bool is_name(Slice text);
// Whether it is this word, which is in upper case, in either case.
static inline bool spells(Slice text, const char *word) {
    if (text.length != strlen(word))
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (upper_case(text.data[i]) != word[i])
            return false;
    return true;
}

// A name in upper case. One that is too long is cut to a length that no good name has.
typedef struct {
    char text[NAME_LIMIT + 2];
} UpperName;
Slice upper_name(Slice name, UpperName *room);

bool has_variable(Slice text);

typedef enum {
    OPERANDS_OF_CALL,      // a comma and a blank put off the rest until the next card
    OPERANDS_OF_ASSEMBLER, // the same, unless the comma is alone
    OPERANDS_OF_CONDITION, // as of a call, and blanks in parentheses end nothing
} OperandStyle;

typedef struct {
    Slice text, name, operation, operands, remarks;
    bool rejoined;       // its text is in the arena: remarks were moved out from among its operands
    const char *ignored; // what follows a comma but starts too late on its card, or NULL
} Fields;

void fields_split(const Written *written, OperandStyle style, Arena *arena, Fields *fields);
// The first blank outside quotes, or the end.
const char *operands_end(Slice text);

// Where the operand at the start of a list ends: at a comma outside quotes and parentheses, or at
// the list's end. `unpaired` is set to a quote or parenthesis that lacks its partner, or to NULL.
const char *operand_end(Slice list, const char **unpaired);

// What is no sublist is one item, unless it is empty. Items count from 1.
size_t sublist_count(Slice operand);
Slice sublist_item(Slice operand, size_t place);

// The bytes of the self-defining term that the text starts with, or 0 if there is none that fits in
// 32 bits.
size_t self_defining_term(const Codepage *codepage, Slice text, int32_t *value);
