#include "flow/graph/memory.h"

#include <sys/param.h>

enum { LAST_MARK = 15, VECTORS_END = 256 };

void memory_init(Memory *memory, Arena *arena, const Program *program) {
    unsigned bits = program->machine->address_bits;
    *memory = (Memory){
        .program = program,
        .mask = mask_of(program->machine->word_size),
        .fits = bits >= 32 || program->high <= 1U << bits,
        .marks = NEW_ARRAY(arena, ByteMarks, program->statements.count),
    };
    memory->address_mask = memory->fits ? mask_of(bits / 8) : NO_ADDRESS;
}

bool memory_holds(const Memory *memory, Address address, StatementKind kind) {
    Index statement = program_statement_at(memory->program, address);
    return statement != NO_INDEX && memory->program->statements.items[statement].kind == kind;
}

bool memory_may_be_table(const Memory *memory, Address address) {
    const Program *program = memory->program;
    address = memory_wrap(memory, address);
    return address >= VECTORS_END && address + program->machine->word_size >= program->low &&
           address <= program->high;
}

typedef struct {
    ByteMarks *marks; // NULL if the byte is not loaded
    uint16_t bit;
    const Statement *statement;
} Byte;

static inline Byte byte_at(const Memory *memory, Address address) {
    Index index = program_statement_at(memory->program, address);
    if (index == NO_INDEX)
        return (Byte){0};
    const Statement *statement = &memory->program->statements.items[index];
    Address offset = address - statement_address(memory->program, statement);
    return (Byte){&memory->marks[index], (uint16_t)(1U << MIN(offset, (Address)LAST_MARK)),
                  statement};
}

static void mark_byte(Memory *memory, Byte byte, bool spoils) {
    ByteMarks *marks = byte.marks;
    uint16_t spoilt = spoils ? byte.bit : 0;
    memory->outdated |=
        (marks->relied & byte.bit & ~marks->stored) || (marks->trusted & spoilt & ~marks->spoilt);
    marks->stored |= byte.bit;
    marks->spoilt |= spoilt;
}

void memory_mark_stored(Memory *memory, Address address, uint32_t size) {
    if (address < VECTORS_END && !memory_is_written(memory, address))
        PUSH(memory->program->arena, memory->stored_unloaded, address);
    const Program *program = memory->program;
    uint64_t end = MIN((uint64_t)address + size, program->high);
    for (uint64_t at = MAX(address, program->low); at < end; at++) {
        Byte byte = byte_at(memory, (Address)at);
        if (byte.bit == 1U << LAST_MARK)
            at = statement_address(program, byte.statement) + byte.statement->size - 1;
        if (byte.marks)
            mark_byte(memory, byte, true);
    }
}

// Each bit is on its own: if no store changes it from what was assembled, it never changes.
static uint8_t bits_changed(Operation operation, uint8_t byte, uint8_t operand) {
    switch (operation) {
    case OPERATION_MOVE:
        return byte ^ operand;
    case OPERATION_AND:
        return byte & (uint8_t)~operand;
    case OPERATION_OR:
        return operand & (uint8_t)~byte;
    case OPERATION_XOR:
        return operand;
    default:
        return UINT8_MAX;
    }
}

void memory_mark_combined(Memory *memory, Address address, Operation operation, uint8_t operand) {
    uint8_t switch_bits = memory->program->machine->conventions->switch_bits;
    Byte byte = byte_at(memory, address);
    uint8_t assembled = 0;
    if (byte.marks && byte.statement->kind == STATEMENT_INSTRUCTION &&
        program_read(memory->program, address, &assembled, 1) &&
        !(bits_changed(operation, assembled, operand) & ~switch_bits))
        mark_byte(memory, byte, false);
    else
        memory_mark_stored(memory, address, 1);
}

void memory_mark_pointed(Memory *memory, Address address) {
    Byte byte = byte_at(memory, address);
    if (byte.marks)
        byte.marks->pointed |= byte.bit;
}

bool memory_is_written(const Memory *memory, Address address) {
    EACH(stored, memory->stored_unloaded)
        if (*stored == address)
            return true;
    return program_statement_at(memory->program, address) != NO_INDEX;
}

bool memory_is_stored(const Memory *memory, Address address, unsigned size) {
    for (unsigned i = 0; i < size; i++) {
        Byte byte = byte_at(memory, address + i);
        if (byte.marks && (byte.marks->stored & byte.bit))
            return true;
    }
    return false;
}

bool memory_is_switch(Memory *memory, Address address) {
    Byte byte = byte_at(memory, address);
    if (!byte.marks || !(byte.marks->stored & ~byte.marks->spoilt & byte.bit))
        return false;
    byte.marks->trusted |= byte.bit;
    return true;
}

bool memory_is_fixed(Memory *memory, Address address, unsigned size) {
    for (Address end = address + size; address < end;) {
        Byte byte = byte_at(memory, address);
        if (!byte.marks)
            return false;
        Address next =
            MIN(end, statement_address(memory->program, byte.statement) + byte.statement->size);
        uint16_t bits = (uint16_t)(byte.bit * ((1U << MIN(next - address, LAST_MARK + 1U)) - 1));
        byte.marks->relied |= bits;
        if (byte.marks->stored & bits)
            return false;
        address = next;
    }
    return true;
}

// A labelled data word that an instruction takes as its operand is a variable.
bool memory_is_fixed_operand(Memory *memory, Address field, unsigned size) {
    Byte byte = byte_at(memory, field);
    return byte.marks && memory_is_fixed(memory, field, size) &&
           !(byte.marks->pointed & byte.bit) &&
           !(byte.statement->kind == STATEMENT_DATA && program_label_at(memory->program, field));
}

Value memory_field_value(const Memory *memory, const Fixup *fixup, uint32_t contents) {
    if (fixup && fixup->undefined != NO_INDEX)
        return value_unknown(memory->mask);
    if (fixup && fixup->terms.count == 1)
        return value_address(fixup->value, memory->mask);
    return value_constant(contents & memory->mask);
}

bool memory_constant(Memory *memory, Address address, unsigned size, Value *value) {
    const Program *program = memory->program;
    uint8_t bytes[sizeof(uint32_t)];
    if (program_read(program, address, bytes, size) < size ||
        !memory_is_fixed(memory, address, size))
        return false;
    *value = value_constant(machine_read(program->machine, bytes, size));
    for (unsigned i = 0; i < size; i++) {
        const Fixup *fixup = program_fixup_at(program, address + i);
        if (fixup && (fixup->undefined != NO_INDEX ||
                      (!i && fixup->size == program->machine->word_size && fixup->size == size)))
            *value = memory_field_value(memory, fixup, value->low);
    }
    return true;
}

bool memory_pooled_constant(Memory *memory, Address address, unsigned size, Value *value) {
    Byte byte = byte_at(memory, address);
    return byte.marks && byte.statement->kind == STATEMENT_DATA &&
           !(byte.marks->pointed & byte.bit) &&
           (byte.statement->literal || program_fixup_at(memory->program, address)) &&
           memory_constant(memory, address, size, value);
}
