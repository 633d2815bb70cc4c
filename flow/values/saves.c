#include "flow/values/saves.h"

enum { CALLERS_AREA = FIRST_STACK_HOLDER, CALLERS_LINK, OUTER_LINK };
enum { MOST_SAVES = 64 }; // past this only return addresses are added

bool cell_at(const States *states, const Value *address, uint32_t size, Cell *cell) {
    bool has_base = address->basis >= BASIS_NEW_AREA && !address->skips &&
                    value_holds_in(address, states->address_mask);
    *cell = (Cell){has_base ? address->basis : BASIS_NONE,
                   (has_base ? address->offset : address->low) & states->address_mask, size};
    return has_base || value_is_constant(address);
}

bool cell_translate(const States *states, const State *caller, Cell callees, Cell *cell) {
    Value address = value_constant(0);
    if (callees.basis != BASIS_NONE)
        address = state_holder(states, caller, (Holder)(callees.basis - BASIS_ENTRY));
    value_step(&address, callees.offset, states->mask);
    return cell_at(states, &address, callees.size, cell);
}

int cell_compare(const void *left, const void *right) {
    const Cell *one = left;
    const Cell *other = right;
    if (one->basis != other->basis)
        return one->basis - other->basis;
    return (one->offset > other->offset) - (one->offset < other->offset);
}

// Builds a list in order, sharing what follows the last change.
typedef struct {
    Arena *arena;
    const Save *first, *uncopied;
    Save *last;
} Editor;

static void append(Editor *editor, Cell cell, const Value *value) {
    Save *save = NEW_UNSET(editor->arena, Save);
    *save = (Save){NULL, cell, *value};
    *(editor->last ? &editor->last->next : &editor->first) = save;
    editor->last = save;
}

static void copy_up_to(Editor *editor, const Save *save) {
    for (; editor->uncopied && editor->uncopied != save; editor->uncopied = editor->uncopied->next)
        append(editor, editor->uncopied->cell, &editor->uncopied->value);
}

static void drop(Editor *editor, const Save *save) {
    copy_up_to(editor, save);
    editor->uncopied = save->next;
}

static const Save *finish(Editor *editor) {
    *(editor->last ? &editor->last->next : &editor->first) = editor->uncopied;
    return editor->first;
}

const Save *saves_on_entry(const States *states, Arena *arena) {
    const Conventions *conventions = states->conventions;
    const struct {
        Holder base, holder;
        uint8_t offset;
    } words[] = {{conventions->save_area.reg, CALLERS_AREA, conventions->save_area.chain_at},
                 {conventions->save_area.reg, CALLERS_LINK, conventions->save_area.link_at},
                 {CALLERS_AREA, OUTER_LINK, conventions->save_area.link_at}};
    Editor editor = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Value value = value_unknown(states->mask);
        value.basis = (uint8_t)(BASIS_ENTRY + words[i].holder);
        value.guarded = true;
        append(&editor,
               (Cell){(uint8_t)(BASIS_ENTRY + words[i].base), words[i].offset,
                      states->machine->word_size},
               &value);
    }
    return finish(&editor);
}

const Value *saves_load(const States *states, const State *state, const Value *address) {
    Cell cell;
    if (!cell_at(states, address, states->machine->word_size, &cell))
        return NULL;
    for (const Save *save = state->saves; save; save = save->next)
        if (cell_compare(&save->cell, &cell) == 0)
            return &save->value;
    return NULL;
}

Value saves_holder(const States *states, const State *state, Holder holder) {
    const Conventions *conventions = states->conventions;
    Value address = holder == OUTER_LINK ? saves_holder(states, state, CALLERS_AREA)
                                         : state->registers[conventions->save_area.reg];
    value_step(&address,
               holder == CALLERS_AREA ? conventions->save_area.chain_at
                                      : conventions->save_area.link_at,
               states->mask);
    const Value *saved = holder <= OUTER_LINK ? saves_load(states, state, &address) : NULL;
    Value value = saved ? *saved : value_unknown(states->mask);
    value.guarded = false;
    return value;
}

static bool overlap(const States *states, Cell one, Cell other) {
    return one.basis == other.basis &&
           (((one.offset - other.offset) & states->address_mask) < other.size ||
            ((other.offset - one.offset) & states->address_mask) < one.size);
}

static bool current_area(const States *states, const State *state, Cell *area) {
    return cell_at(states, &state->registers[states->conventions->save_area.reg],
                   states->conventions->save_area.size, area);
}

bool saves_is_chain(const States *states, const Value *value) {
    return value->basis == BASIS_ENTRY + states->conventions->save_area.reg && !value->offset;
}

void saves_store(const States *states, State *state, Cell cell, const Value *value, bool in_block) {
    Cell area;
    bool in_area = current_area(states, state, &area) && overlap(states, cell, area);
    Editor editor = {states->arena, .uncopied = state->saves};
    unsigned count = 0;
    for (const Save *save = state->saves; save; save = save->next, count++)
        if (overlap(states, save->cell, cell) ||
            (save->cell.basis != cell.basis && !save->value.guarded && !in_area))
            drop(&editor, save);
    state->saves = finish(&editor);
    // Callers know no new area, and it may be any of their memory.
    state->stored_blindly |= cell.basis == BASIS_NEW_AREA && !in_area;
    if (!value)
        return;
    bool leads_back = value->link || value->resumes || saves_is_chain(states, value);
    bool is_saved = in_block || in_area || value->basis >= BASIS_NEW_AREA;
    if (!leads_back && (!is_saved || count >= MOST_SAVES))
        return;
    Value saved = *value;
    saved.guarded = leads_back || in_area;
    editor = (Editor){states->arena, .uncopied = state->saves};
    const Save *after = state->saves;
    while (after && cell_compare(&after->cell, &cell) < 0)
        after = after->next;
    copy_up_to(&editor, after);
    append(&editor, cell, &saved);
    state->saves = finish(&editor);
}

void saves_store_blindly(const States *states, State *state) {
    Editor editor = {states->arena, .uncopied = state->saves};
    for (const Save *save = state->saves; save; save = save->next)
        if (!save->value.guarded)
            drop(&editor, save);
    state->saves = finish(&editor);
}

void saves_lend_area(const States *states, State *state) {
    Cell area;
    if (!current_area(states, state, &area))
        return;
    uint32_t own = states->conventions->save_area.chain_at + states->machine->word_size;
    saves_store(states, state, (Cell){area.basis, area.offset + own, area.size - own}, NULL, false);
}

void saves_name_area(const States *states, State *state, unsigned reg) {
    Editor editor = {states->arena, .uncopied = state->saves};
    for (const Save *save = state->saves; save; save = save->next)
        if (save->cell.basis == BASIS_NEW_AREA || save->value.basis == BASIS_NEW_AREA)
            drop(&editor, save);
    state->saves = finish(&editor);
    for (unsigned other = 0; other < states->register_count; other++)
        if (other == reg || state->registers[other].basis == BASIS_NEW_AREA)
            value_drop_basis(&state->registers[other]);
    state->registers[reg].basis = BASIS_NEW_AREA;
    state->codes.size = 0;
}

bool saves_join(const States *states, const Save **into, const Save *other, bool widen) {
    Editor editor = {states->arena, .uncopied = *into};
    for (const Save *save = *into; save && save != other; save = save->next) {
        while (other && cell_compare(&other->cell, &save->cell) < 0)
            other = other->next;
        Value value = save->value;
        bool in_both = other && cell_compare(&other->cell, &save->cell) == 0;
        if (in_both && !value_join(&value, &other->value, widen, states->mask))
            continue;
        drop(&editor, save);
        if (in_both)
            append(&editor, save->cell, &value);
    }
    if (editor.uncopied == *into)
        return false;
    *into = finish(&editor);
    return true;
}
