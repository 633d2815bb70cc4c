// Finds loops within loops. A loop is a strongly connected component, so it may have any number of
// entries; what is left of it without its head is searched again. Tarjan's algorithm yields the
// components last first, which also puts the nodes in order. Nothing here recurses.
#include "flow/graph/explorer.h"

#include <sys/param.h>

typedef struct {
    Index first, end; // positions
    Index parent;
    unsigned depth;
} Component;

typedef struct {
    Index draft, next_edge;
} Visit;

typedef struct {
    const Draft *drafts;
    Arena *scratch;
    Forest *forest;
    Index *first_source, *sources; // the drafts with an edge to each
    Index *number, *lowest;        // Tarjan's; a number is 0 before the visit, NO_INDEX after
    Index *sorted;
    Index numbered, unplaced;
    Index *open; // this and the next are stacks, with room for every draft
    Visit *visits;
    Index open_count, visit_count;
    LIST(Component) found;
} Search;

static void find_reachable(Search *search, Index entry, Index draft_count) {
    Forest *forest = search->forest;
    memset(forest->position, 0xff, draft_count * sizeof(Index));
    forest->position[entry] = 0;
    forest->order[forest->count++] = entry;
    for (Index at = 0; at < forest->count; at++)
        EACH(edge, search->drafts[forest->order[at]].edges) {
            if (edge->to == NO_INDEX)
                continue;
            search->first_source[edge->to]++;
            if (forest->position[edge->to] == NO_INDEX) {
                forest->position[edge->to] = forest->count;
                forest->order[forest->count++] = edge->to;
            }
        }
    for (Index draft = 1; draft <= draft_count; draft++)
        search->first_source[draft] += search->first_source[draft - 1];
    search->sources = NEW_ARRAY(search->scratch, Index, search->first_source[draft_count]);
    for (Index at = 0; at < forest->count; at++)
        EACH(edge, search->drafts[forest->order[at]].edges)
            if (edge->to != NO_INDEX)
                search->sources[--search->first_source[edge->to]] = forest->order[at];
}

static bool has_edge_to_itself(const Search *search, Index draft) {
    EACH(edge, search->drafts[draft].edges)
        if (edge->to == draft)
            return true;
    return false;
}

static void close_component(Search *search, Index root, Component within) {
    Index end = search->unplaced;
    Index draft = NO_INDEX;
    while (draft != root && search->open_count) {
        draft = search->open[--search->open_count];
        search->number[draft] = NO_INDEX;
        search->sorted[--search->unplaced] = draft;
    }
    if (end - search->unplaced > 1 || has_edge_to_itself(search, root))
        PUSH(search->scratch, search->found,
             (Component){search->unplaced, end, within.parent, within.depth + 1});
}

static inline void enter(Search *search, Index draft) {
    search->number[draft] = search->lowest[draft] = ++search->numbered;
    search->open[search->open_count++] = draft;
    search->visits[search->visit_count++] = (Visit){draft, 0};
}

// Drafts outside the region have been visited already, so edges to them are passed over.
static void search_from(Search *search, Index root, Component within) {
    enter(search, root);
    while (search->visit_count) {
        Visit *visit = &search->visits[search->visit_count - 1];
        Index draft = visit->draft;
        if (visit->next_edge < search->drafts[draft].edges.count) {
            Index to = search->drafts[draft].edges.items[visit->next_edge++].to;
            if (to != NO_INDEX && search->number[to] == 0)
                enter(search, to);
            else if (to != NO_INDEX)
                search->lowest[draft] = MIN(search->lowest[draft], search->number[to]);
            continue;
        }
        if (--search->visit_count) {
            Index *lowest = &search->lowest[visit[-1].draft];
            *lowest = MIN(*lowest, search->lowest[draft]);
        }
        if (search->lowest[draft] == search->number[draft])
            close_component(search, draft, within);
    }
}

static void sort_region(Search *search, Component region) {
    Forest *forest = search->forest;
    for (Index at = region.first; at < region.end; at++)
        search->number[forest->order[at]] = 0;
    search->numbered = 0;
    search->unplaced = region.end;
    for (Index at = region.first; at < region.end; at++)
        if (search->number[forest->order[at]] == 0)
            search_from(search, forest->order[at], region);
    for (Index at = region.first; at < region.end; at++) {
        forest->order[at] = search->sorted[at];
        forest->position[forest->order[at]] = at;
        forest->loop[at] = region.parent;
    }
}

static bool is_inside(const Search *search, Index draft, Component loop) {
    Index at = search->forest->position[draft];
    return at >= loop.first && at < loop.end;
}

static Index lowest_entry(const Search *search, Component loop, Index entry) {
    Index lowest = NO_INDEX;
    for (Index at = loop.first; at < loop.end; at++) {
        Index draft = search->forest->order[at];
        bool entered = draft == entry;
        for (Index i = search->first_source[draft]; i < search->first_source[draft + 1]; i++)
            entered |= !is_inside(search, search->sources[i], loop);
        if (entered && (lowest == NO_INDEX ||
                        search->drafts[draft].site->address < search->drafts[lowest].site->address))
            lowest = draft;
    }
    return lowest;
}

static void move_to_front(Forest *forest, Index draft, Index front) {
    Index displaced = forest->order[front];
    forest->order[forest->position[draft]] = displaced;
    forest->position[displaced] = forest->position[draft];
    forest->order[front] = draft;
    forest->position[draft] = front;
}

bool find_forest(const Explorer *explorer, const Index *yields_to, Forest *forest) {
    Arena *scratch = explorer->estimate->scratch;
    size_t count = explorer->drafts.count;
    Index *room = NEW_ARRAY(scratch, Index, 7 * count + 1);
    *forest = (Forest){.order = room, .position = room + count, .loop = room + 2 * count};
    Search search = {explorer->drafts.items,
                     scratch,
                     forest,
                     .number = room + 3 * count,
                     .lowest = room + 4 * count,
                     .sorted = room + 5 * count,
                     .first_source = room + 6 * count,
                     .open = NEW_UNSET_ARRAY(scratch, Index, count),
                     .visits = NEW_UNSET_ARRAY(scratch, Visit, count)};
    find_reachable(&search, explorer->entry, explorer->drafts.count);
    sort_region(&search, (Component){0, forest->count, NO_INDEX, 0});
    while (search.found.count) {
        Component loop = search.found.items[--search.found.count];
        if (loop.depth > DEEPEST_LOOP)
            return false;
        Index head = lowest_entry(&search, loop, explorer->entry);
        if (yields_to && yields_to[head] != NO_INDEX && is_inside(&search, yields_to[head], loop))
            head = yields_to[head];
        move_to_front(forest, head, loop.first);
        Index index = forest->loop[loop.first] = forest->loops.count;
        PUSH(scratch, forest->loops,
             (GraphLoop){.head = loop.first, .end = loop.end, .parent = loop.parent});
        sort_region(&search, (Component){loop.first + 1, loop.end, index, loop.depth});
    }
    return true;
}
