// A node with one way in takes each new state as it comes. One with more joins them, and only a
// change goes further, which is what ends the search.
#include "flow/graph/explorer.h"

enum { CHANGES_BEFORE_WIDENING = 8 };

void frontier_retry(Estimate *estimate, Frontier *frontier, Index node, uint32_t rank) {
    Arrival *arrival = &frontier->arrivals.items[node - frontier->first];
    if (arrival->waiting)
        return;
    arrival->waiting = true;
    uint64_t item = (uint64_t)rank << 32 | node;
    PUSH(estimate->scratch, frontier->waiting, item);
    uint64_t *heap = frontier->waiting.items;
    Index at = frontier->waiting.count - 1;
    for (; at > 0 && heap[(at - 1) / 2] > item; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

Index frontier_next(Frontier *frontier) {
    if (!frontier->waiting.count)
        return NO_INDEX;
    uint64_t *heap = frontier->waiting.items;
    Index node = (Index)heap[0];
    Index count = --frontier->waiting.count;
    uint64_t item = heap[count];
    Index at = 0;
    for (Index child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= item)
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
    frontier->arrivals.items[node - frontier->first].waiting = false;
    return node;
}

void frontier_offer(Estimate *estimate, Frontier *frontier, Index node, uint32_t rank, uint64_t way,
                    const State *state, bool widen) {
    const States *states = &estimate->states;
    while (frontier->arrivals.count <= node - frontier->first)
        PUSH(estimate->scratch, frontier->arrivals, (Arrival){0});
    Arrival *arrival = &frontier->arrivals.items[node - frontier->first];
    if (!arrival->state) {
        arrival->state = arena_take(estimate->scratch, states->size);
        arrival->only_way = way;
    }
    arrival->merges |= arrival->only_way != way;
    if (!arrival->merges) {
        state_copy(states, arrival->state, state);
    } else if (state_join(states, arrival->state, state,
                          widen || arrival->changes >= CHANGES_BEFORE_WIDENING)) {
        if (arrival->changes < CHANGES_BEFORE_WIDENING)
            arrival->changes++;
    } else {
        return;
    }
    frontier_retry(estimate, frontier, node, rank);
}
