// Open addressing, at most half full. A slot has the key's digest beside its entry, so a search
// seldom leaves the array. uthash's chains cost a tenth of all the time on large programs.
#include "base/table.h"

#include <endian.h>
#include <string.h>

#define IS_HASH (UINT64_C(1) << 63) // of a digest; any other holds its whole key

// Of a key that its digest holds, only the value is allocated.
typedef struct {
    void *value;
    size_t length;
    char key[];
} LongEntry;

static uint64_t digest_of_long(const char *key, size_t length) {
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word; // the last overlaps the one before it
        memcpy(&word, key + (at + sizeof word < length ? at : length - sizeof word), sizeof word);
        hash = (hash ^ word) * GOLDEN_RATIO;
        hash ^= hash >> 32;
    }
    return hash | IS_HASH;
}

// IBM's names have eight characters. The first tells such a key from a short one, and from a hash.
static inline uint64_t digest_of(const char *key, size_t length) {
    uint64_t packed = 0;
    if (length == sizeof packed && (signed char)*key > SHORT_KEY) {
        memcpy(&packed, key, sizeof packed);
        return be64toh(packed);
    }
    if (length > SHORT_KEY)
        return digest_of_long(key, length);
    for (size_t i = 0; i < length; i++)
        packed = key_packed_with(packed, key[i]);
    return digest_of_short(packed, length);
}

static bool has_key(const TableSlot *slot, const void *key, size_t length) {
    const LongEntry *entry = (const LongEntry *)slot->value;
    return !(slot->digest & IS_HASH) ||
           (entry->length == length && !memcmp(entry->key, key, length));
}

static inline TableSlot *slot_for(const Table *table, const void *key, size_t length,
                                  uint64_t digest) {
    for (size_t at = table_first(table, digest);; at = table_next(table, at)) {
        TableSlot *slot = &table->entries[at];
        if (!slot->value || (slot->digest == digest && has_key(slot, key, length)))
            return slot;
    }
}

static void enlarge(Table *table, Arena *arena) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 8;
    table->entries = NEW_ARRAY(arena, TableSlot, table->capacity);
    for (size_t i = 0; old.entries && i < old.capacity; i++) {
        if (!old.entries[i].value)
            continue;
        size_t at = table_first(table, old.entries[i].digest);
        while (table->entries[at].value)
            at = table_next(table, at);
        table->entries[at] = old.entries[i];
    }
    arena_discard(arena, old.entries, old.capacity * sizeof(TableSlot));
}

void *table_find(const Table *table, const void *key, size_t length) {
    void **value =
        table->entries ? slot_for(table, key, length, digest_of(key, length))->value : NULL;
    return value ? *value : NULL;
}

static void **new_entry(Arena *arena, const void *key, size_t length, uint64_t digest) {
    if (!(digest & IS_HASH))
        return NEW(arena, void *);
    LongEntry *entry = arena_alloc(arena, sizeof(LongEntry) + length);
    entry->length = length;
    memcpy(entry->key, key, length);
    return &entry->value;
}

void **table_slot(Table *table, Arena *arena, const void *key, size_t length) {
    if (!table->entries || 2 * table->count >= table->capacity)
        enlarge(table, arena);
    uint64_t digest = digest_of(key, length);
    TableSlot *slot = slot_for(table, key, length, digest);
    if (!slot->value) {
        *slot = (TableSlot){digest, new_entry(arena, key, length, digest)};
        table->count++;
    }
    return slot->value;
}

bool table_add_key(Table *table, Arena *arena, const char *key) {
    void **slot = table_slot(table, arena, key, strlen(key));
    bool is_new = !*slot;
    *slot = slot;
    return is_new;
}
