// Program sections, and the directives that move the location in them. An absolute section only
// lays out offsets: it stores nothing, and its labels are plain numbers.
#include "asm/vax/assembler.h"

enum { LARGEST_ALIGNMENT = 9, NO_ALIGNMENT = -1 }; // as powers of two

// `flag` is set by the first name, and cleared by the second.
static const struct {
    const char *names[2];
    SectionFlag flag;
} attributes[] = {
    {{"PIC", "NOPIC"}, SECTION_POSITION_INDEPENDENT},
    {{"LIB", "USR"}, SECTION_LIBRARY},
    {{"OVR", "CON"}, SECTION_OVERLAID},
    {{"REL", "ABS"}, SECTION_RELOCATABLE},
    {{"GBL", "LCL"}, SECTION_GLOBAL},
    {{"SHR", "NOSHR"}, SECTION_SHARED},
    {{"NOEXE", "EXE"}, SECTION_DATA},
    {{"NORD", "RD"}, SECTION_UNREADABLE},
    {{"NOWRT", "WRT"}, SECTION_READ_ONLY},
    {{"VEC", "NOVEC"}, SECTION_VECTOR},
};

// A section's alignment is 0 until the source has declared it.
static void enter(DecAssembler *m, const char *name) {
    Sections *sections = &m->assembly->sections;
    section_select(m->assembly, name, SECTION_RELOCATABLE);
    sections->discards = !(sections->current->flags & SECTION_RELOCATABLE);
}

void vax_start_sections(DecAssembler *m) {
    section_select(m->assembly, ABSOLUTE_SECTION,
                   SECTION_DATA | SECTION_UNREADABLE | SECTION_READ_ONLY);
    EACH(section, m->assembly->sections.all) {
        (*section)->size = (*section)->alignment = 0;
        if ((*section)->id)
            (*section)->flags = SECTION_RELOCATABLE;
    }
    vax_of(m)->storage = 0;
    enter(m, "");
}

void vax_finish_sections(DecAssembler *m) {
    EACH(section, m->assembly->sections.all)
        if (!((*section)->flags & SECTION_RELOCATABLE))
            (*section)->size = 0;
}

void vax_place_label(DecAssembler *m, Binding *label, const char *at) {
    Assembly *assembly = m->assembly;
    if (assembly->sections.discards) {
        symbol_assign(assembly, label, value_of_number(location_value(assembly).number), false, at);
        label->constant = true;
    } else {
        symbol_define_label(assembly, label, at);
    }
}

static int alignment_named(const Name *name) {
    static const char *const names[LARGEST_ALIGNMENT + 1] = {"BYTE", "WORD", "LONG",
                                                             "QUAD", "OCTA", [9] = "PAGE"};
    for (int i = 0; i <= LARGEST_ALIGNMENT; i++)
        if (names[i] && name_is(name, names[i]))
            return i;
    return NO_ALIGNMENT;
}

// In bytes.
static uint32_t read_alignment(DecAssembler *m) {
    const char *at = next_place(m);
    Name name = {0};
    cursor_name(&m->cursor, m->names, &name);
    int power = alignment_named(&name);
    if (power != NO_ALIGNMENT)
        return 1U << power;
    m->cursor.at = at;
    power = read_absolute(m, GOAL_EXPRESSION, "an alignment");
    if (power < 0 || power > LARGEST_ALIGNMENT)
        complain(m->reporter, at,
                 "an alignment is BYTE, WORD, LONG, QUAD or PAGE, or a power of two from 0 to 9");
    return m->reporter->failed ? 1 : 1U << power;
}

static bool set_attribute(const Name *name, unsigned *flags) {
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (name_is(name, attributes[i].names[0]))
            *flags |= attributes[i].flag;
        else if (name_is(name, attributes[i].names[1]))
            *flags &= ~(unsigned)attributes[i].flag;
        else
            continue;
        return true;
    }
    return false;
}

static void read_attributes(DecAssembler *m, unsigned *flags, uint32_t *alignment) {
    while (!m->reporter->failed && !cursor_done(&m->cursor)) {
        const char *at = m->cursor.at;
        Name name;
        if (cursor_take(&m->cursor, ','))
            continue;
        bool named = cursor_name(&m->cursor, m->names, &name);
        if (named && set_attribute(&name, flags))
            continue;
        const Binding *symbol = named ? binding_named(m, &name) : NULL;
        if (named && alignment_named(&name) == NO_ALIGNMENT && !(symbol && symbol->defined)) {
            complain(m->reporter, at,
                     "%s is not an attribute of a section; they are USR LIB, CON OVR, REL ABS, LCL "
                     "GBL, an alignment, and PIC SHR EXE RD WRT VEC with or without NO",
                     name.text);
            return;
        }
        m->cursor.at = at;
        *alignment = read_alignment(m);
    }
}

void vax_do_psect(DecAssembler *m, int variant) {
    (void)variant;
    Cursor written = {next_place(m), m->cursor.at};
    while (m->cursor.at < m->cursor.end && continues_name(m->names, *m->cursor.at))
        written.end = ++m->cursor.at;
    Name name;
    spell(m->names, cursor_rest(written), &name);
    enter(m, name.text);
    SectionState *section = m->assembly->sections.current;
    bool is_new = !section->alignment && !section->size;
    uint32_t earlier = section->alignment ? section->alignment : 1;
    uint32_t alignment = earlier;
    unsigned flags = section->flags;
    read_attributes(m, &flags, &alignment);
    if (is_new) {
        section->flags = flags;
        section->alignment = alignment;
        enter(m, name.text);
    } else if (flags != section->flags || alignment > earlier) {
        caution(m->reporter, written.at,
                "the section already has other attributes, and keeps them");
    }
    location_set(m->assembly, section->size);
    start_local_block(m);
}

void vax_do_save(DecAssembler *m, int variant) {
    static const OptionName options[] = {{"LOCAL_BLOCK", OPTION_LSB}, {"LSB", OPTION_LSB}, {0}};
    (void)variant;
    unsigned enabled = m->options;
    SectionState *section = m->assembly->sections.current;
    SavedPlace place = {section, section->location,
                        .keeps_block = read_listed_options(m, options, true)};
    m->options = enabled;
    vax_of(m)->saved_locations[section->id] = section->location;
    if (place.keeps_block)
        place.block = symbols_save_block(m->assembly);
    PUSH(&m->assembly->scratch, m->saved, place);
}

// As in DEC's assembler, a section that is on the stack twice has only the later of its locations.
void vax_do_restore(DecAssembler *m, int variant) {
    (void)variant;
    SavedPlace place;
    if (!pop_saved_place(m, &place))
        return;
    enter(m, place.section->name);
    location_set(m->assembly, vax_of(m)->saved_locations[place.section->id]);
    if (place.keeps_block)
        symbols_resume_block(m->assembly, place.block);
}

// Whether a relocatable section may reach this far.
static bool may_reach(DecAssembler *m, int64_t location, const char *at) {
    VaxAssembler *vax = vax_of(m);
    int64_t growth = location - m->assembly->sections.current->size;
    if (location < 0)
        return complain(m->reporter, at, "this moves the location back past the section's start");
    if (vax->storage + growth > VAX_STORAGE_LIMIT)
        return complain(m->reporter, at, "the module reserves more than the limit of %d MiB",
                        VAX_STORAGE_LIMIT >> 20);
    vax->storage += growth > 0 ? (uint32_t)growth : 0;
    return true;
}

static void pass_over(DecAssembler *m, int64_t count, const char *at) {
    Assembly *assembly = m->assembly;
    int64_t end = assembly->sections.current->location + count;
    if (m->reporter->failed || (!assembly->sections.discards && !may_reach(m, end, at)))
        return;
    if (count >= 0 && end <= UINT32_MAX)
        location_skip(assembly, (uint32_t)count);
    else
        location_set(assembly, (uint32_t)end);
}

void vax_do_block(DecAssembler *m, int variant) {
    const char *at = next_place(m);
    int64_t count = cursor_done(&m->cursor) ? 1 : read_absolute(m, GOAL_EXPRESSION, "a count");
    pass_over(m, count * vax_type_size((VaxType)variant), at);
}

void vax_do_align(DecAssembler *m, int variant) {
    (void)variant;
    const SectionState *section = m->assembly->sections.current;
    const char *at = next_place(m);
    uint32_t alignment = read_alignment(m);
    uint32_t gap = -section->location & (alignment - 1);
    if (alignment > 1 && alignment > section->alignment && !m->assembly->sections.discards)
        complain(m->reporter, at, "the section itself is not aligned so far; say so in its .PSECT");
    if (!cursor_take(&m->cursor, ',') && cursor_done(&m->cursor)) {
        pass_over(m, gap, at);
        return;
    }
    at = next_place(m);
    VaxField fill = {.value = read_value(m, GOAL_EXPRESSION), .size = 1};
    for (; gap; gap--)
        vax_emit(m, fill, at);
}

void vax_do_parity(DecAssembler *m, int variant) {
    pass_over(m, (m->assembly->sections.current->location ^ (uint32_t)variant) & 1, m->operator_at);
}

// A plain number is an offset in the section.
void vax_do_move_location(DecAssembler *m, int variant) {
    (void)variant;
    Assembly *assembly = m->assembly;
    const char *at = next_place(m);
    Value value = read_early_value(m);
    if (!value_is_address(value))
        require_absolute(m, value, "the location", at);
    else if (!value_is_nearby(assembly, value))
        complain(m->reporter, at, "the location can only move within the current section");
    if (m->reporter->failed || (!assembly->sections.discards && !may_reach(m, value.number, at)))
        return;
    location_set(assembly, (uint32_t)value.number);
    show_value(m, value.number);
}
