// Small requests are cut from shared chunks. A large one gets a chunk to itself, so that a long
// list grows by realloc and leaves no old copies behind.
#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SHARED_CHUNK_SIZE = 64 * 1024, HUGE_PAGES_AFTER = 4 * HUGE_PAGE };

struct ArenaChunk {
    ArenaChunk *older, *newer;
    size_t serial;
    char data[];
};

void *must_have(void *memory) {
    if (!memory) {
        fputs("tickasm: error: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static char *adopt(Arena *arena, ArenaChunk *chunk) {
    *chunk = (ArenaChunk){.older = arena->newest, .serial = arena->chunks_made++};
    if (arena->newest)
        arena->newest->newer = chunk;
    arena->newest = chunk;
    return chunk->data;
}

// Faults on small pages took an eighth of the time of a large program.
static ArenaChunk *new_shared_chunk(size_t size) {
    if (size < HUGE_PAGE)
        return must_have(malloc(size));
    ArenaChunk *chunk = must_have(aligned_alloc(HUGE_PAGE, size));
    madvise(chunk, size, MADV_HUGEPAGE);
    return chunk;
}

void *arena_take_from_new_chunk(Arena *arena, size_t size) {
    if (size >= ARENA_LARGE_REQUEST)
        return adopt(arena, must_have(malloc(sizeof(ArenaChunk) + size)));
    size_t chunk_size = arena->shared_bytes < HUGE_PAGES_AFTER ? SHARED_CHUNK_SIZE : HUGE_PAGE;
    char *memory = adopt(arena, new_shared_chunk(chunk_size));
    arena->shared_bytes += chunk_size;
    arena->next = memory + (size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    arena->end = memory + chunk_size - sizeof(ArenaChunk);
    return memory;
}

void *arena_alloc(Arena *arena, size_t size) {
    if (size >= ARENA_LARGE_REQUEST) // calloc leaves fresh pages untouched
        return adopt(arena, must_have(calloc(1, sizeof(ArenaChunk) + size)));
    void *memory = arena_take(arena, size);
    explicit_bzero(memory, size); // gcc would make memset a string instruction, which starts slowly
    return memory;
}

static ArenaChunk *chunk_of(void *memory) {
    return (ArenaChunk *)((char *)memory - offsetof(ArenaChunk, data));
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    if (old_size < ARENA_LARGE_REQUEST) {
        void *larger = arena_take(arena, new_size);
        return old_size ? memcpy(larger, memory, old_size) : larger;
    }
    ArenaChunk *chunk = must_have(realloc(chunk_of(memory), sizeof(ArenaChunk) + new_size));
    if (chunk->older)
        chunk->older->newer = chunk;
    *(chunk->newer ? &chunk->newer->older : &arena->newest) = chunk;
    return chunk->data;
}

void arena_discard(Arena *arena, void *memory, size_t size) {
    if (size < ARENA_LARGE_REQUEST)
        return;
    ArenaChunk *chunk = chunk_of(memory);
    if (chunk->older)
        chunk->older->newer = chunk->newer;
    *(chunk->newer ? &chunk->newer->older : &arena->newest) = chunk->older;
    free(chunk);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    char *copy = arena_take(arena, size + 1);
    copy[size] = '\0';
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *string) {
    return arena_copy(arena, string, strlen(string));
}

char *arena_join(Arena *arena, ...) {
    va_list parts;
    size_t length = 0;
    va_start(parts, arena);
    for (const char *part = va_arg(parts, const char *); part; part = va_arg(parts, const char *))
        length += strlen(part);
    va_end(parts);
    char *joined = arena_alloc(arena, length + 1);
    char *end = joined;
    va_start(parts, arena);
    for (const char *part = va_arg(parts, const char *); part; part = va_arg(parts, const char *))
        end = stpcpy(end, part);
    va_end(parts);
    return joined;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    char *formatted = NULL;
    if (vasprintf(&formatted, format, arguments) < 0)
        formatted = NULL;
    char *copy = arena_string(arena, must_have(formatted));
    free(formatted);
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}

ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->next, arena->end, arena->chunks_made};
}

void arena_release(Arena *arena, ArenaMark mark) {
    while (arena->newest && arena->newest->serial >= mark.chunks_made) {
        ArenaChunk *chunk = arena->newest;
        arena->newest = chunk->older;
        free(chunk);
    }
    if (arena->newest)
        arena->newest->newer = NULL;
    arena->next = mark.next;
    arena->end = mark.end;
    arena->shared_bytes = 0;
}

void arena_free(Arena *arena) {
    arena_release(arena, (ArenaMark){0});
}
