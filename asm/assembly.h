// A module being assembled: what every dialect shares.
//
// A dialect may read its source as often as it likes. Symbols and sections last from one reading
// to the next, and only the reading that is `recording` adds to the program.
#pragma once

#include "asm/sections.h"
#include "asm/statements.h"
#include "asm/symbols.h"

struct Assembly {
    Program *program;
    Program before; // as it was when this module began
    const CostModel *model;
    Arena scratch; // freed with the assembly
    Reporter reporter;
    bool recording;
    bool cross_reference;
    Module module;
    Symbols symbols;
    Sections sections;
    Statements statements;
    Clock clock;
    LIST(LinkOperation) operations; // of the current line's complex values
};

// An open assembly must not be moved.
void assembly_open(Assembly *assembly, Program *program, const CostModel *model,
                   Diagnostics *diagnostics);
// Starts a reading of the source. Only one that is recording reports its errors.
void assembly_rewind(Assembly *assembly, bool recording);
// Exactly one of these ends an assembly: by appending its module, or taking back all that it added.
void assembly_commit(Assembly *assembly);
void assembly_abandon(Assembly *assembly);

// A number as the machine's word holds it.
static inline uint32_t word_of(const Assembly *assembly, int32_t number) {
    return (uint32_t)number & UINT32_MAX >> (32 - 8 * assembly->program->machine->word_size);
}

static inline bool section_is_absolute(const Assembly *assembly, Index section) {
    return !(assembly->sections.all.items[section]->flags & SECTION_RELOCATABLE);
}

// Whether it is known without linking: a number, or an address in an absolute section.
static inline bool value_is_absolute(const Assembly *assembly, Value value) {
    return value.kind == VALUE_NUMBER ||
           (value.kind == VALUE_SECTION && section_is_absolute(assembly, value.base));
}

static inline bool symbol_is_forward(const Assembly *assembly, const Binding *symbol) {
    return !symbol->built_in && symbol->known_from > assembly->clock.steps;
}

static inline Value location_value(const Assembly *assembly) {
    const SectionState *section = assembly->sections.current;
    return (Value){.kind = VALUE_SECTION,
                   .number = (int32_t)section->location,
                   .base = section->id,
                   .weight = 1};
}

// Whether its distance from the location is known without linking.
static inline bool value_is_nearby(const Assembly *assembly, Value value) {
    const SectionState *section = assembly->sections.current;
    return section->flags & SECTION_RELOCATABLE
               ? value_is_address(value) && value.base == section->id
               : value_is_absolute(assembly, value);
}
