// A module's sections while it is assembled: their location counters, bytes and fix-ups.
#pragma once

#include "asm/clock.h"

enum { SECTIONS_LIMIT = 256, LOADED_LIMIT = 8 << 20 };

typedef struct {
    const char *name;
    unsigned flags; // SectionFlags
    Index id;
    uint32_t location, size;
    uint32_t alignment; // as in Section
    int32_t drift;      // how far labels were last seen to have moved between readings
    bool overflowed;
    Text bytes;
    ClockReading clock;
} SectionState;

typedef struct {
    Table named;
    LIST(SectionState *) all; // by id
    SectionState *current;
    Index first;   // the place that the first will have in the program
    size_t loaded; // bytes in this reading, those loaded over others too
    bool discards; // bytes take their room, but are not loaded
} Sections;

// For a dialect that keeps track of its sections' names, and limits their number, itself.
SectionState *section_add(Assembly *assembly, const char *name, unsigned flags);
// Makes a section the current one. A new one gets the flags.
void section_select(Assembly *assembly, const char *name, unsigned flags);

void location_set(Assembly *assembly, uint32_t location);
// Passes over bytes without loading them. In an absolute section the location may wrap round.
void location_skip(Assembly *assembly, uint32_t count);

// These load at the location, advance it, and add to the current statement.
void emit_bytes(Assembly *assembly, const void *bytes, size_t count);
void emit_number(Assembly *assembly, uint32_t number, uint8_t size);
// `count` bytes that hold numbers of one size.
void emit_numbers(Assembly *assembly, const uint8_t *bytes, size_t count, uint8_t size);
void emit_value(Assembly *assembly, Value value, uint8_t size);
// Loads a whole instruction, whose facts are those that the clock was given.
void emit_code(Assembly *assembly, const Instruction *instruction, const uint8_t *bytes);
// A field that linking fills with TERM_LOW_LIMIT or TERM_HIGH_LIMIT.
void emit_limit(Assembly *assembly, TermKind limit, uint8_t size);

// A field some way ahead of the location, which is about to be loaded.
typedef struct {
    Value value;
    uint8_t ahead, size;
    bool relative; // it holds the value less the address that follows it
} Field;

// False if only linking can tell what the field holds.
bool field_contents(const Assembly *assembly, const Field *field, uint32_t *contents);
// Adds the fix-up that the field needs, if any.
void field_fix(Assembly *assembly, const Field *field);

void sections_rewind(Assembly *assembly);
Range sections_publish(Assembly *assembly);
void sections_free(Sections *sections);
