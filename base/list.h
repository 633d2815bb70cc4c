// Growable arrays in an arena. A zeroed list is empty. Pushing may move the items, so keep indices
// across a push, not pointers. The macros evaluate their list argument more than once.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "base/arena.h"

typedef uint32_t Index;
#define NO_INDEX UINT32_MAX

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        Index count, capacity;                                                                     \
    }

typedef LIST(Index) IndexList;
typedef LIST(const char *) StringList;

// Returns items, enlarged if it is full.
static inline void *list_with_room(Arena *arena, void *items, Index count, Index *capacity,
                                   size_t item_size) {
    if (items && count < *capacity)
        return items;
    *capacity = count ? count * 2 : 4;
    return count ? arena_grow(arena, items, count * item_size, *capacity * item_size)
                 : arena_take(arena, *capacity * item_size);
}

// PUSH(arena, list, item). The item must not itself push to the same list.
#define PUSH(arena, list, ...)                                                                     \
    do {                                                                                           \
        (list).items = list_with_room(arena, (list).items, (list).count, &(list).capacity,         \
                                      sizeof *(list).items);                                       \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)

// Sorts, but costs only one pass if the items are in order already, as they often are.
static inline void list_sort(void *items, Index count, size_t size,
                             int (*compare)(const void *, const void *)) {
    for (Index i = 1; i < count; i++)
        if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
            qsort(items, count, size, compare);
            return;
        }
}
#define SORT(list, compare) list_sort((list).items, (list).count, sizeof *(list).items, compare)

#define LAST(list) ((list).items[(list).count - 1])

// EACH(symbol, program->symbols) { ... } visits a pointer to each item.
// NOLINTBEGIN(bugprone-macro-parentheses): the item is being declared
#define EACH(item, list)                                                                           \
    for (__typeof__((list).items + 0) item = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)
// NOLINTEND(bugprone-macro-parentheses)
