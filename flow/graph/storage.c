#include "flow/graph/storage.h"

#include <sys/param.h>

enum { MOST_STORE_ADDRESSES = 16 };

void storage_load(const Storage *storage, const Value *address, bool indexed, unsigned size,
                  Value *value) {
    const States *states = storage->states;
    unsigned word = states->machine->word_size;
    *value = states->unknown;
    if (!size || size > word)
        return;
    if (storage_on_stack(storage, address)) {
        if (size == word || !states->machine->big_endian)
            state_load(states, storage->state, address, value);
        return;
    }
    const Value *saved =
        size == word && storage->state->saves ? saves_load(states, storage->state, address) : NULL;
    if (saved) {
        *value = *saved;
        value->guarded = false;
    } else if (states->conventions->has_literals && value_is_constant(address) &&
               memory_pooled_constant(storage->memory, memory_address(storage->memory, address),
                                      size, value)) {
        value->source = address->source;
    } else if (indexed && size == word) {
        value_read_table(value, address, states->mask);
    }
}

// False if the address could be anywhere.
static bool mark_stored(Memory *memory, const Value *address, const Store *store) {
    uint32_t size = MAX(store->size, 1U);
    if (address->basis == BASIS_INDEXED) {
        // An index often starts from 1, so the table may begin a word past its base.
        for (uint32_t skip = 0; skip <= size; skip += size)
            if (memory_holds(memory, memory_wrap(memory, address->offset + skip), STATEMENT_DATA))
                memory_mark_stored(memory, memory_wrap(memory, address->offset + skip), size);
    }
    if (value_is_constant(address) && store->operand && value_is_constant(store->operand)) {
        memory_mark_combined(memory, memory_address(memory, address), store->operation,
                             (uint8_t)store->operand->low);
    } else if (value_is_constant(address)) {
        memory_mark_stored(memory, memory_address(memory, address), size);
    } else if (address->chosen && value_members(address) <= MOST_STORE_ADDRESSES) {
        for (uint64_t at = address->low; at <= address->high; at += address->stride)
            memory_mark_stored(memory, memory_wrap(memory, (Address)at), size);
    } else {
        return address->basis == BASIS_INDEXED && memory_may_be_table(memory, address->offset);
    }
    return true;
}

// A word outside the program, such as a timer, may change by itself.
static Cell store_without_stack(const Storage *storage, const Value *address, const Store *store) {
    const Program *program = storage->memory->program;
    Cell cell;
    bool is_known = cell_at(storage->states, address, MAX(store->size, 1U), &cell);
    if (!is_known || !store->size)
        state_store_blindly(storage->states, storage->state);
    if (!is_known)
        return (Cell){0};
    bool is_kept = store->size == program->machine->word_size &&
                   (cell.basis || (cell.offset >= program->low && cell.offset < program->high));
    saves_store(storage->states, storage->state, cell, is_kept ? store->value : NULL,
                store->in_block);
    return cell;
}

// A string of unknown length is taken to miss what a store through any pointer misses.
Cell storage_store(const Storage *storage, const Value *address, const Store *store) {
    const States *states = storage->states;
    if (storage_on_stack(storage, address)) {
        state_store(states, storage->state, address, MAX(store->size, 1U),
                    store->value ? store->value : &states->unknown);
        if (!store->size)
            state_smash(states, storage->state);
        return (Cell){0};
    }
    bool is_placed = mark_stored(storage->memory, address, store);
    if (!states->has_stack)
        return store_without_stack(storage, address, store);
    storage_hand_out(storage, address);
    if (!is_placed)
        state_store_blindly(states, storage->state);
    return (Cell){0};
}
