// Memory that is freed all at once. Allocation never fails: out of memory ends the process.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready. It must not be moved once used.
typedef struct {
    ArenaChunk *newest;
    char *next, *end;
    size_t chunks_made;
    size_t shared_bytes; // in the chunks that were made since the last release
} Arena;

// A large request gets a chunk to itself. The fuzzers make every request a large one, so that
// AddressSanitizer sees where each ends.
#ifdef ARENA_SHARES_NOTHING
enum { ARENA_LARGE_REQUEST = 1 };
#else
enum { ARENA_LARGE_REQUEST = 8 * 1024 };
#endif
enum { ARENA_ALIGNMENT = 8, HUGE_PAGE = 2 << 20 };

void *arena_take_from_new_chunk(Arena *arena, size_t size) __attribute__((returns_nonnull));

// Aligned for pointers and 64-bit numbers, and not zeroed.
static inline void *arena_take(Arena *arena, size_t size) {
    if (size >= ARENA_LARGE_REQUEST || size >= (size_t)(arena->end - arena->next))
        return arena_take_from_new_chunk(arena, size);
    void *memory = arena->next;
    arena->next += (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    return memory;
}
#define NEW_UNSET(arena, Type) ((Type *)arena_take(arena, sizeof(Type)))
#define NEW_UNSET_ARRAY(arena, Type, count)                                                        \
    ((Type *)arena_take(arena, sizeof(Type) * (size_t)(count)))

// The same, zeroed.
void *arena_alloc(Arena *arena, size_t size);
#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

// Enlarges an allocation, perhaps moving it. The added bytes are not zeroed.
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);

// Frees an allocation at once, if it is large enough to matter.
void arena_discard(Arena *arena, void *memory, size_t size);

// A copy followed by a NUL.
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *string);
// The strings one after another, up to a NULL; far quicker than arena_printf.
char *arena_join(Arena *arena, ...) __attribute__((sentinel));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments);

// Releasing frees what was allocated since the mark. Nothing older may have grown meanwhile.
typedef struct {
    char *next, *end;
    size_t chunks_made;
} ArenaMark;
ArenaMark arena_mark(const Arena *arena);
void arena_release(Arena *arena, ArenaMark mark);

void arena_free(Arena *arena);

// Returns its argument, or ends the process if an allocator gave NULL.
void *must_have(void *memory) __attribute__((returns_nonnull));
