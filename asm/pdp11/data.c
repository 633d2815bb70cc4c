// The directives that load data, or leave room for it.
#include "asm/pdp11/macro11.h"
#include "base/radix50.h"

// An empty item in a list is zero.
static bool item_is_empty(DecAssembler *m) {
    return cursor_done(&m->cursor) || *m->cursor.at == ',';
}

// Passes over an item that is one number, and is right; otherwise it returns NULL.
static const char *read_plain_item(Cursor item, unsigned radix, uint32_t largest,
                                   uint32_t *number) {
    cursor_peek(&item);
    const char *start = item.at;
    uint32_t value = 0;
    for (unsigned digit;
         item.at < item.end && (digit = (unsigned)(*item.at - '0')) < radix && value <= largest;
         item.at++)
        value = value * radix + digit;
    if (item.at == start || value > largest)
        return NULL;
    char next = cursor_peek(&item);
    *number = value;
    return next == ',' || next == ';' ? item.at : NULL;
}

// Tables of plain numbers are most of many programs, so a run of them is loaded at once, with no
// expressions. False if the next item starts no such run.
static bool load_plain_items(DecAssembler *m, unsigned size) {
    enum { ADDRESS_SPACE = 0200000 };
    uint8_t bytes[128];
    size_t length = 0;
    if (m->radix > 10 || m->assembly->sections.current->location + sizeof bytes >= ADDRESS_SPACE)
        return false;
    uint32_t largest = size == 1 ? UINT8_MAX : UINT16_MAX;
    for (Cursor rest = m->cursor; length < sizeof bytes; rest.at++) {
        uint32_t number = 0;
        if (!(rest.at = read_plain_item(rest, m->radix, largest, &number)))
            break;
        m->cursor.at = rest.at;
        bytes[length++] = (uint8_t)number;
        if (size > 1)
            bytes[length++] = (uint8_t)(number >> 8);
        if (rest.at == rest.end || *rest.at != ',')
            break;
    }
    if (length)
        emit_numbers(m->assembly, bytes, length, (uint8_t)size);
    return length;
}

static void load_item(DecAssembler *m, unsigned size) {
    const char *at = next_place(m);
    Value value = item_is_empty(m) ? value_of_number(0) : read_value(m, GOAL_EXPRESSION);
    if (size == 1)
        require_byte(m, value, at);
    emit_value(m->assembly, value, (uint8_t)size);
}

void do_values(DecAssembler *m, int variant) {
    do
        if (!is_digit(cursor_peek(&m->cursor)) || !load_plain_items(m, (unsigned)variant))
            load_item(m, (unsigned)variant);
    while (cursor_take(&m->cursor, ',') && !m->reporter->stopped);
}

void do_floats(DecAssembler *m, int variant) {
    if (cursor_done(&m->cursor))
        return;
    do {
        uint16_t words[4] = {0};
        read_float(m, (unsigned)variant, words);
        for (int i = 0; i < variant; i++)
            emit_number(m->assembly, words[i], 2);
    } while (cursor_take(&m->cursor, ',') && !m->reporter->stopped);
}

// A string is a run of delimited texts and <values>. A semicolon can delimit only the first.
static bool has_piece(DecAssembler *m, bool first) {
    return first || !cursor_done(&m->cursor);
}

void do_ascii(DecAssembler *m, int variant) {
    Text *bytes = &m->bytes;
    bytes->length = 0;
    for (bool first = true; has_piece(m, first); first = false) {
        Slice text = {0};
        const char *at = next_place(m);
        if (cursor_peek(&m->cursor) == '<') {
            int32_t code = read_absolute(m, GOAL_TERM, "a character's code");
            require_byte(m, value_of_number(code), at);
            text_repeat(bytes, (char)code, 1);
        } else {
            read_delimited(m, &text);
            dec_translate(m, text, bytes);
        }
    }
    if (variant)
        text_repeat(bytes, '\0', 1);
    emit_bytes(m->assembly, bytes->data, bytes->length);
}

void read_radix50(DecAssembler *m, Text *codes) {
    for (bool first = true; has_piece(m, first); first = false) {
        Slice text = {0};
        const char *at = next_place(m);
        if (cursor_peek(&m->cursor) == '<') {
            uint32_t code = word_of(m->assembly, read_absolute(m, GOAL_TERM, "a Radix-50 code"));
            if (code >= RADIX50_BASE)
                complain(m->reporter, at, "%o is not a Radix-50 code, which goes up to 47", code);
            text_repeat(codes, (char)(code % RADIX50_BASE), 1);
        } else {
            read_delimited(m, &text);
        }
        for (size_t i = 0; i < text.length; i++)
            text_repeat(codes, (char)radix50_digit(m, text.data + i), 1);
    }
}

void do_radix50(DecAssembler *m, int variant) {
    (void)variant;
    Text *codes = &m->bytes;
    codes->length = 0;
    read_radix50(m, codes);
    while (codes->length % 3)
        text_repeat(codes, '\0', 1);
    for (size_t i = 0; i < codes->length; i += 3) {
        const char *code = codes->data + i;
        emit_number(m->assembly,
                    (uint32_t)((code[0] * RADIX50_BASE + code[1]) * RADIX50_BASE + code[2]), 2);
    }
}

void do_limit(DecAssembler *m, int variant) {
    (void)variant;
    emit_limit(m->assembly, TERM_LOW_LIMIT, 2);
    emit_limit(m->assembly, TERM_HIGH_LIMIT, 2);
}

void do_block(DecAssembler *m, int variant) {
    Assembly *assembly = m->assembly;
    const char *at = next_place(m);
    int32_t count = cursor_done(&m->cursor) ? 1 : read_absolute(m, GOAL_EXPRESSION, "a count");
    const SectionState *section = assembly->sections.current;
    uint32_t size = word_of(assembly, count) * (uint32_t)variant;
    int32_t back = -(int16_t)count * variant;
    bool overflows = section->location + size > UINT16_MAX + 1U;
    if (section->flags & SECTION_RELOCATABLE && overflows && back > 0 &&
        (uint32_t)back <= section->location) {
        caution(m->reporter, at, "the count is negative, so the location moves back by %d bytes",
                back);
        location_set(assembly, section->location - (uint32_t)back);
    } else {
        location_skip(assembly, size);
    }
}

void do_align(DecAssembler *m, int variant) {
    location_skip(m->assembly, (m->assembly->sections.current->location ^ (uint32_t)variant) & 1);
}

void do_move_location(DecAssembler *m, int variant) {
    (void)variant;
    const char *at = next_place(m);
    Value value = read_value(m, GOAL_EXPRESSION);
    if (value_is_nearby(m->assembly, value)) {
        location_set(m->assembly, word_of(m->assembly, value.number));
        show_value(m, value.number);
    } else if (value_is_absolute(m->assembly, value)) {
        complain(
            m->reporter, at,
            "the linker places this section, so it has no absolute addresses; put .ASECT first");
    } else {
        complain(m->reporter, at, "the location can only move within the current section");
    }
}
