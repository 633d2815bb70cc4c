#include "listings/lines/code_column.h"

#include "base/bytes.h"
#include "program/index.h"

// Inlined, so that it is unrolled where the size is a constant.
static inline void put_digits(char *cell, const uint8_t *bytes, unsigned size, ByteOrder order,
                              bool octal) {
    uint32_t value = bytes_get(bytes, size, order);
#pragma GCC unroll 6
    for (unsigned digit = (octal ? 3 : 2) * size; digit--; value >>= octal ? 3 : 4)
        cell[digit] = (char)(octal ? '0' + (int)(value & 7) : "0123456789ABCDEF"[value & 0xf]);
}

// A field that needs an undefined symbol has no value yet, in any of its bytes.
static bool is_undefined(const Program *program, const Statement *statement, uint32_t done) {
    Address address = statement_address(program, statement) + done;
    for (uint32_t back = 0; back <= done && back < program->machine->word_size; back++) {
        const Fixup *fixup = program_fixup_at(program, address - back);
        if (fixup)
            return back < fixup->size && fixup->undefined != NO_INDEX;
    }
    return false;
}

// Big-endian data reads the same however it is grouped, so it goes four bytes to a group.
static size_t put_byte_string(char *cell, const Program *program, const Statement *statement,
                              uint32_t *done) {
    enum { GROUP = 4, ROW = 8 };
    const uint8_t *bytes = program->sections.items[statement->section].bytes + statement->offset;
    bool may_lack = index_has_undefined(program);
    size_t width = 0;
    for (unsigned i = 0; i < ROW && *done < statement->size; i++, ++*done, width += 2) {
        width += i == GROUP;
        if (!cell)
            continue;
        if (may_lack && is_undefined(program, statement, *done))
            memset(cell + width, '-', 2);
        else
            put_digits(cell + width, bytes + *done, 1, HIGH_FIRST, false);
    }
    return width;
}

// Inlined, so that each radix gets a loop of its own.
static inline __attribute__((always_inline)) size_t put_numbers(char *cell, const Program *program,
                                                                const Statement *statement,
                                                                uint32_t *done, bool octal) {
    const Machine *machine = program->machine;
    bool in_words = statement->kind == STATEMENT_INSTRUCTION || statement->in_words;
    bool has_items = statement->kind == STATEMENT_DATA && statement->item_size;
    unsigned word = !in_words ? 1 : has_items ? statement->item_size : machine->alignment;
    const uint8_t *bytes = program->sections.items[statement->section].bytes;
    ByteOrder order = machine->big_endian ? HIGH_FIRST : LOW_FIRST;
    bool may_lack = cell && index_has_undefined(program);
    uint32_t start = statement->offset, offset = start + *done, end = start + statement->size;
    uint32_t misaligned = machine->alignment - 1U;
    size_t at = 0;
    while (offset < end) {
        unsigned size = !(offset & misaligned) && end - offset >= word ? word : 1;
        unsigned digits = (octal ? 3 : 2) * size;
        if (at + digits > CODE_WIDTH)
            break;
        if (may_lack && is_undefined(program, statement, offset - start))
            memset(cell + at, '-', digits);
        else if (cell && size == 1)
            put_digits(cell + at, bytes + offset, 1, order, octal);
        else if (cell && size == 2)
            put_digits(cell + at, bytes + offset, 2, order, octal);
        else if (cell)
            put_digits(cell + at, bytes + offset, size, order, octal);
        at += digits + 1;
        offset += size;
    }
    *done = offset - start;
    return at ? at - 1 : 0;
}

size_t put_code(char *cell, const Program *program, const Statement *statement, uint32_t *done) {
    if (program->machine->big_endian && statement->kind == STATEMENT_DATA)
        return put_byte_string(cell, program, statement, done);
    return program->machine->radix == 8 ? put_numbers(cell, program, statement, done, true)
                                        : put_numbers(cell, program, statement, done, false);
}
