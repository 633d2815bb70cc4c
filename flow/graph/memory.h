// Which of the program's bytes can be taken as constant: those that nothing is seen to store into.
#pragma once

#include "flow/values/value.h"
#include "program/program.h"

// Bits for a statement's bytes; the last bit stands for all that are further in.
typedef struct {
    uint16_t stored;  // the program writes there
    uint16_t spoilt;  // and may change more than the machine's switch bits
    uint16_t pointed; // it takes that address, or exports it, and so may write there
    uint16_t relied;  // the analysis has taken the byte to be constant
    uint16_t trusted; // or to be a switch, not spoilt
} ByteMarks;

// What is found out about the program's bytes, which outlasts a round of analysis.
typedef struct {
    const Program *program;
    uint32_t mask;
    Address address_mask;      // all ones, unless the program fits
    bool fits;                 // in the machine's memory, so that addresses wrap
    ByteMarks *marks;          // by statement
    IndexList stored_unloaded; // low addresses outside the program that it writes, such as vectors
    bool outdated;             // a store was found into something already relied on
} Memory;

void memory_init(Memory *memory, Arena *arena, const Program *program);

static inline Address memory_wrap(const Memory *memory, Address address) {
    return address & memory->address_mask;
}

// Where a constant points.
static inline Address memory_address(const Memory *memory, const Value *constant) {
    return memory_wrap(memory, value_as_address(constant));
}

// Whether a statement of that kind loads the byte.
bool memory_holds(const Memory *memory, Address address, StatementKind kind);
// False for a label that may only be an offset in a record, with the pointer in a register.
bool memory_may_be_table(const Memory *memory, Address address);

void memory_mark_stored(Memory *memory, Address address, uint32_t size);
// The same for a byte that becomes `operand`, or is combined with it by the operation.
void memory_mark_combined(Memory *memory, Address address, Operation operation, uint8_t operand);
void memory_mark_pointed(Memory *memory, Address address);
bool memory_is_written(const Memory *memory, Address address); // loaded, or stored into
bool memory_is_stored(const Memory *memory, Address address, unsigned size);
// Whether it is stored into, but only in its switch bits. From then on that is relied on.
bool memory_is_switch(Memory *memory, Address address);

// The rest are false if the bytes are not loaded, or may change. From then on they are relied on.
bool memory_is_fixed(Memory *memory, Address address, unsigned size);
// Of an instruction's field, which may also be changed through a pointer to it.
bool memory_is_fixed_operand(Memory *memory, Address field, unsigned size);
bool memory_constant(Memory *memory, Address address, unsigned size, Value *value);
// Also false unless it is a literal or an address constant; other data may be set before a run.
bool memory_pooled_constant(Memory *memory, Address address, unsigned size, Value *value);

// What a field holds, as an address if its fix-up, which may be NULL, says so.
Value memory_field_value(const Memory *memory, const Fixup *fixup, uint32_t contents);
