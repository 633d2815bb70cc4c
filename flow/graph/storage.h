// Loads and stores: what an address leads to, on the stack, in a save area or in the program.
#pragma once

#include "flow/graph/memory.h"
#include "flow/values/frames.h"
#include "flow/values/saves.h"

typedef struct {
    const States *states;
    Memory *memory;
    State *state;
} Storage;

static inline bool storage_on_stack(const Storage *storage, const Value *value) {
    return state_stack_of(storage->states, value) >= 0;
}

// Notes that a copy of the value has gone where it is not followed.
static inline void storage_hand_out(const Storage *storage, const Value *value) {
    if (value->basis >= BASIS_NEW_STACK &&
        (storage_on_stack(storage, value) || frame_is_reached_by(storage->states, value)))
        storage->state->exposed = true;
}

// Memory is read as a table only through an index: a lone word is a variable. A value that is
// smaller than a word has yet to be cut to its size.
void storage_load(const Storage *storage, const Value *address, bool indexed, unsigned size,
                  Value *value);

typedef struct {
    uint32_t size;      // 0 if it is not known
    const Value *value; // NULL if it is not followed
    bool in_block;      // of registers that are saved together
    // Of a byte that may be a switch: what the operation combines it with, or else NULL.
    const Value *operand;
    Operation operation;
} Store;

// Returns what it wrote on a machine with no stack, with a size of 0 if that is not known.
Cell storage_store(const Storage *storage, const Value *address, const Store *store);
