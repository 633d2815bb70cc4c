// The directives that tell the linker about globals, and the module's name and start.
#include "asm/dec/assembler.h"

bool pop_saved_place(DecAssembler *m, SavedPlace *place) {
    if (!m->saved.count) {
        complain(m->reporter, m->operator_at, "there is no .SAVE to restore");
        return false;
    }
    *place = m->saved.items[--m->saved.count];
    return true;
}

void do_global(DecAssembler *m, int variant) {
    Name name;
    for (const char *at; read_listed_name(m, &name, &at);) {
        Binding *symbol = binding_entered(m, &name);
        if (symbol->value.is_register || name_is(&name, ".")) {
            complain(m->reporter, at, "%s cannot be global", name.text);
            continue;
        }
        symbol->flags |= (uint8_t)variant;
        symbol_note_use(m->assembly, symbol, false);
    }
}

void do_title(DecAssembler *m, int variant) {
    (void)variant;
    Cursor title = m->cursor;
    Name name = {0};
    for (cursor_peek(&title); title.at < title.end && name.length < m->names.significant &&
                              continues_name(m->names, *title.at);)
        name_append(&name, *title.at++);
    if (name.length && m->assembly->recording)
        m->assembly->module.name = arena_string(m->assembly->program->arena, name.text);
    do_heading(m, 0);
}

void do_end(DecAssembler *m, int variant) {
    (void)variant;
    Assembly *assembly = m->assembly;
    m->ended = true;
    if (cursor_done(&m->cursor))
        return;
    const char *at = m->cursor.at;
    Value start = read_value(m, GOAL_EXPRESSION);
    if (!value_is_address(start))
        require_absolute(m, start, "the start address", at);
    if (!assembly->recording || m->reporter->failed)
        return;
    // A plain number is an address in the absolute section, which is the first.
    assembly->module.transfer_section =
        assembly->sections.first + (value_is_address(start) ? start.base : 0);
    assembly->module.transfer_offset = word_of(assembly, start.number);
}
