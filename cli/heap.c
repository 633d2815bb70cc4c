// An ordinary module needs a few MiB, and a fault for each small page of that took a quarter of its
// time. So the start of the heap is kept in one piece, and asked for in huge pages.
#include "cli/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/arena.h"

enum { PREPARED = 8 * HUGE_PAGE, LARGEST_IN_HEAP = HUGE_PAGE / 2 };

void *heap_prepare(void) {
    mallopt(M_TRIM_THRESHOLD, 2 * PREPARED);
    mallopt(M_MMAP_THRESHOLD, 2 * PREPARED);
    char *volatile start = malloc(PREPARED);
    size_t short_of_page = -(uintptr_t)start % HUGE_PAGE;
    if (start)
        madvise(start + short_of_page, PREPARED - HUGE_PAGE, MADV_HUGEPAGE);
    free(start);
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    return malloc(short_of_page);
}
