#include "asm/pdp11/register_operand.h"

// Unlike cursor_take, it passes over no blanks.
static bool take(Cursor *cursor, char character) {
    return take_character(&cursor->at, cursor->end, character);
}

// A register with a name of two characters, whose mention need not be noted anywhere. The caller
// sees to it that the name ends there.
static inline bool take_register(const DecAssembler *m, Cursor *cursor, uint8_t *reg) {
    if (cursor->end - cursor->at < 2 || !starts_name(MACRO11_NAMES, *cursor->at))
        return false;
    uint64_t packed = key_packed_with(0, dec_name_character(cursor->at[0], false));
    packed = key_packed_with(packed, dec_name_character(cursor->at[1], false));
    const Binding *symbol = table_find_short(&m->assembly->symbols.named, packed, 2);
    if (!symbol || !symbol->defined || !symbol->value.is_register ||
        symbol->value.kind != VALUE_NUMBER || (uint32_t)symbol->value.number > PDP11_PC ||
        symbol_is_forward(m->assembly, symbol) || m->assembly->cross_reference)
        return false;
    *reg = (uint8_t)symbol->value.number;
    cursor->at += 2;
    return true;
}

static bool accept(DecAssembler *m, Cursor rest, unsigned mode, uint8_t reg, Operand *operand) {
    char next = cursor_peek(&rest);
    if (next != ',' && next != ';')
        return false;
    m->cursor.at = rest.at;
    *operand = (Operand){.mode = (uint8_t)mode, .reg = reg};
    return true;
}

bool take_bare_register(DecAssembler *m, Operand *operand) {
    Cursor rest = m->cursor;
    uint8_t reg = 0;
    return take_register(m, &rest, &reg) && accept(m, rest, MODE_REGISTER, reg, operand);
}

bool take_register_operand(DecAssembler *m, Operand *operand) {
    Cursor rest = m->cursor;
    bool deferred = take(&rest, '@');
    bool decrements = take(&rest, '-');
    bool points = take(&rest, '(');
    uint8_t reg = 0;
    if ((decrements && !points) || !take_register(m, &rest, &reg) || (points && !take(&rest, ')')))
        return false;
    unsigned mode = !points            ? MODE_REGISTER
                    : decrements       ? MODE_DECREMENT
                    : take(&rest, '+') ? MODE_INCREMENT
                    : deferred         ? MODE_INDEX
                                       : MODE_DEFERRED;
    mode |= deferred ? MODE_DEFERRED : 0;
    return !pdp11_has_word(mode, reg) && accept(m, rest, mode, reg, operand);
}
