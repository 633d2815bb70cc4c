// A hash table from byte strings to pointers. A zeroed Table is empty; all its memory is in the
// arena, which must be the same on every call.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

// A short key is its own digest, so finding it compares no bytes.
enum { SHORT_KEY = 7 };

typedef struct {
    uint64_t digest;
    void **value; // NULL in an empty slot
} TableSlot;

typedef struct {
    TableSlot *entries; // NULL until something is stored
    unsigned count, capacity;
} Table;

// The value stored under the key, or NULL.
void *table_find(const Table *table, const void *key, size_t length);

// Where the key's value is stored. A new key is copied, and its value starts as NULL. The
// pointer stays good.
void **table_slot(Table *table, Arena *arena, const void *key, size_t length);

// For a table used as a set of strings. False if the string was there already.
bool table_add_key(Table *table, Arena *arena, const char *key);

// ---- For a scanner, which can pack a short key as it reads it, starting from 0

static inline uint64_t key_packed_with(uint64_t packed, char next) {
    return packed << 8 | (uint8_t)next;
}

static inline uint64_t digest_of_short(uint64_t packed, size_t length) {
    return (uint64_t)length << 8 * SHORT_KEY | packed;
}

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15) // for Fibonacci hashing

// The slot at which a search starts. Names are often numbered, and met in that order. So those that
// differ only in a last digit are neighbours, and most of them cost no cache miss.
static inline size_t table_first(const Table *table, uint64_t digest) {
    return ((((digest >> 4) * GOLDEN_RATIO >> 32) * table->capacity >> 32) + (digest & 15)) &
           (table->capacity - 1);
}

// The step passes over such neighbours. It is odd, so it comes to every slot.
static inline size_t table_next(const Table *table, size_t at) {
    return (at + 17) & (table->capacity - 1);
}

// The same as table_find.
static inline void *table_find_short(const Table *table, uint64_t packed, size_t length) {
    if (!table->entries)
        return NULL;
    uint64_t digest = digest_of_short(packed, length);
    for (size_t at = table_first(table, digest);; at = table_next(table, at)) {
        const TableSlot *slot = &table->entries[at];
        if (!slot->value || slot->digest == digest)
            return slot->value ? *slot->value : NULL;
    }
}
