#include <inttypes.h>
#include <sys/param.h>

#include "asm/assembly.h"
#include "base/bytes.h"

SectionState *section_add(Assembly *assembly, const char *name, unsigned flags) {
    SectionState *section = NEW(&assembly->scratch, SectionState);
    *section = (SectionState){.name = arena_string(assembly->program->arena, name),
                              .flags = flags,
                              .id = assembly->sections.all.count};
    PUSH(&assembly->scratch, assembly->sections.all, section);
    return section;
}

void section_select(Assembly *assembly, const char *name, unsigned flags) {
    Sections *sections = &assembly->sections;
    void **slot = table_slot(&sections->named, &assembly->scratch, name, strlen(name));
    if (!*slot && sections->all.count == SECTIONS_LIMIT) {
        give_up(&assembly->reporter, NULL, "this is past the limit of %d sections in a module",
                SECTIONS_LIMIT);
        return;
    }
    if (!*slot)
        *slot = section_add(assembly, name, flags);
    sections->current = *slot;
}

static uint64_t address_space(const Assembly *assembly) {
    return UINT64_C(1) << assembly->program->machine->address_bits;
}

void location_set(Assembly *assembly, uint32_t location) {
    SectionState *section = assembly->sections.current;
    section->location = location;
    if (location > section->size)
        section->size = location;
}

// What does not fit is left out, so that the other errors can still be found.
static inline bool advance(Assembly *assembly, uint64_t count) {
    SectionState *section = assembly->sections.current;
    if (section->location + count <= address_space(assembly)) {
        location_set(assembly, section->location + (uint32_t)count);
        assembly->statements.current->size += (uint32_t)count;
        return true;
    }
    if (!section->overflowed)
        complain(&assembly->reporter, NULL, "the section grows past the limit of %" PRIu64 " bytes",
                 address_space(assembly));
    section->overflowed = true;
    location_set(assembly, (uint32_t)address_space(assembly));
    return false;
}

// Absolute sections also lay out offsets and bits, which may pass through zero.
void location_skip(Assembly *assembly, uint32_t count) {
    SectionState *section = assembly->sections.current;
    uint64_t end = (uint64_t)section->location + count;
    if (end >= address_space(assembly) && !(section->flags & SECTION_RELOCATABLE))
        location_set(assembly, (uint32_t)(end % address_space(assembly)));
    else if (count && advance(assembly, count))
        assembly->statements.current->kind = STATEMENT_RESERVE;
}

// After the last address of an absolute section comes the first.
static inline void wrap_at_end(Assembly *assembly) {
    SectionState *section = assembly->sections.current;
    if (section->location == address_space(assembly) && !(section->flags & SECTION_RELOCATABLE) &&
        !assembly->statements.current->size && !section->overflowed)
        assembly->statements.current->offset = section->location = 0;
}

static void extend_to(Text *bytes, size_t size) {
    if (bytes->length < size)
        text_repeat(bytes, '\0', size - bytes->length);
}

void emit_bytes(Assembly *assembly, const void *bytes, size_t count) {
    SectionState *section = assembly->sections.current;
    wrap_at_end(assembly);
    uint32_t start = section->location;
    if ((assembly->sections.loaded += count) > LOADED_LIMIT)
        give_up(&assembly->reporter, NULL, "the module loads more than the limit of %d MiB",
                LOADED_LIMIT >> 20);
    if (!count || !advance(assembly, count))
        return;
    bool discards = assembly->sections.discards;
    assembly->statements.current->kind = discards ? STATEMENT_RESERVE : STATEMENT_DATA;
    if (!assembly->recording || discards)
        return;
    if (section->bytes.length < section->location)
        extend_to(&section->bytes, section->location + section->bytes.length / 2);
    memcpy(section->bytes.data + start, bytes, count);
}

void emit_code(Assembly *assembly, const Instruction *instruction, const uint8_t *bytes) {
    emit_bytes(assembly, bytes, instruction->size);
    Statement *statement = assembly->statements.current;
    if (statement->kind == STATEMENT_DATA) {
        statement->kind = STATEMENT_INSTRUCTION;
        statement->first_facts = instruction->facts;
    }
}

void emit_numbers(Assembly *assembly, const uint8_t *bytes, size_t count, uint8_t size) {
    emit_bytes(assembly, bytes, count);
    assembly->statements.current->in_words = size > 1;
}

void emit_number(Assembly *assembly, uint32_t number, uint8_t size) {
    uint8_t bytes[sizeof number];
    bytes_set(bytes, size, assembly->program->machine->big_endian ? HIGH_FIRST : LOW_FIRST, number);
    emit_numbers(assembly, bytes, size, size);
}

bool field_contents(const Assembly *assembly, const Field *field, uint32_t *contents) {
    const SectionState *section = assembly->sections.current;
    *contents = (uint32_t)field->value.number;
    if (!field->relative)
        return value_is_absolute(assembly, field->value);
    if (!value_is_nearby(assembly, field->value))
        return false;
    *contents -= section->location + field->ahead + field->size;
    return true;
}

static void add_fixup(Assembly *assembly, const Field *field, Range terms, bool settled) {
    const Sections *sections = &assembly->sections;
    Fixup fixup = {
        .section = sections->first + sections->current->id,
        .offset = sections->current->location + field->ahead,
        .statement = statement_keep(assembly),
        .terms = terms,
        .size = field->size,
        .relative = field->relative,
        .settled = settled,
        .undefined = NO_INDEX,
    };
    PUSH(assembly->program->arena, assembly->program->fixups, fixup);
}

static Range one_term(Program *program, Term term) {
    PUSH(program->arena, program->terms, term);
    return (Range){program->terms.count - 1, 1};
}

// A field past the end of the address space is about to be refused.
static bool is_loaded(Assembly *assembly, const Field *field) {
    wrap_at_end(assembly);
    uint64_t end = (uint64_t)assembly->sections.current->location + field->ahead + field->size;
    return assembly->recording && !assembly->sections.discards && end <= address_space(assembly);
}

void field_fix(Assembly *assembly, const Field *field) {
    Value value = field->value;
    uint32_t contents = 0;
    if (value.kind == VALUE_NUMBER && !field->relative)
        return;
    if (!is_loaded(assembly, field))
        return;
    if (!field_contents(assembly, field, &contents)) {
        add_fixup(assembly, field, value_terms(assembly, value), false);
    } else if (!field->relative && value_is_address(value) &&
               field->size == assembly->program->machine->word_size) {
        Term address = {TERM_SECTION, assembly->sections.first + value.base,
                        (int32_t)word_of(assembly, value.number)};
        add_fixup(assembly, field, one_term(assembly->program, address), true);
    }
}

void emit_value(Assembly *assembly, Value value, uint8_t size) {
    if (value.kind != VALUE_NUMBER)
        field_fix(assembly, &(Field){.value = value, .size = size});
    emit_number(assembly, (uint32_t)value.number, size);
}

void emit_limit(Assembly *assembly, TermKind limit, uint8_t size) {
    Field field = {.size = size};
    if (is_loaded(assembly, &field))
        add_fixup(assembly, &field, one_term(assembly->program, (Term){.kind = limit}), false);
    emit_number(assembly, 0, size);
}

// A section keeps its size: what only an earlier reading laid out still has its labels.
void sections_rewind(Assembly *assembly) {
    EACH(section, assembly->sections.all) {
        (*section)->location = 0;
        (*section)->overflowed = false;
        (*section)->clock = (ClockReading){0};
    }
    assembly->sections.discards = false;
    assembly->sections.loaded = 0;
}

Range sections_publish(Assembly *assembly) {
    Program *program = assembly->program;
    EACH(entry, assembly->sections.all) {
        SectionState *section = *entry;
        // Storage that is only reserved stays untouched, and so costs no memory.
        uint8_t *bytes = arena_alloc(program->arena, (size_t)section->size + 1);
        if (section->bytes.length)
            memcpy(bytes, section->bytes.data, MIN(section->bytes.length, section->size));
        Section published = {
            .name = section->name,
            .module = program->modules.count,
            .flags = section->flags,
            .size = section->size,
            .alignment = section->alignment,
            .bytes = bytes,
        };
        PUSH(program->arena, program->sections, published);
    }
    return (Range){assembly->sections.first, assembly->sections.all.count};
}

void sections_free(Sections *sections) {
    EACH(section, sections->all)
        text_free(&(*section)->bytes);
}
