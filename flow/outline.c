// The program's routines, loops and basic blocks, each once, whatever graphs hold them.
#include <stdlib.h>
#include <sys/param.h>

#include "flow/profile.h"
#include "flow/time/summary.h"

static int by_address(const void *left, const void *right) {
    Address one = (*(Site *const *)left)->address;
    Address other = (*(Site *const *)right)->address;
    return (one > other) - (one < other);
}

static const Sites *sorted_sites(Estimate *estimate) {
    Sites *sites = &estimate->sites;
    SORT(sites->all, by_address);
    return sites;
}

// Code that nothing is seen to call is a routine too, if it has a name of its own.
Routines estimate_routines(Estimate *estimate) {
    const Program *program = estimate->program;
    const Sites *sites = sorted_sites(estimate);
    Routines routines = {0};
    EACH(each, sites->all) {
        const Site *site = *each;
        if (!site->entries)
            continue;
        const Symbol *label = site->recorded ? program_label_at(program, site->address) : NULL;
        if (!routine_at(site) && !(label && !(label->flags & SYMBOL_LOCAL)))
            continue;
        Place place = {site->address, site->statement};
        if (figure_exists(&site->entries->general->time))
            PUSH(estimate->arena, routines,
                 (Routine){place, place_name(estimate->arena, program, site->address)});
    }
    return routines;
}

Loop loop_view(Estimate *estimate, const Graph *graph, const GraphLoop *loop) {
    Site *head = graph->nodes.items[loop->head].site;
    Loop view = {.head = head->address,
                 .first_statement = head->statement,
                 .last_statement = head->statement,
                 .origin = loop->origin,
                 .least = loop->least,
                 .typical = (int64_t)(loop->typical + 0.5),
                 .most = loop->most,
                 .trip = bounds_of(estimate, loop->trip, head)};
    for (Index node = loop->head; node < loop->end; node++) {
        view.first_statement = MIN(view.first_statement, graph->nodes.items[node].site->statement);
        view.last_statement = MAX(view.last_statement, graph->nodes.items[node].site->statement);
    }
    for (Index outer = loop->parent; outer != NO_INDEX; outer = graph->loops.items[outer].parent)
        view.depth++;
    if (loop->origin == COUNT_INFERRED && loop->source != NO_INDEX)
        view.count_from =
            program_location(estimate->program, program_origin(estimate->program, loop->source));
    else if (loop->origin >= COUNT_ANNOTATED)
        view.count_from = loop->note->annotation->written;
    if (loop->origin == COUNT_INFERRED && graph->given.count && loop->source == NO_INDEX)
        view.origin = COUNT_FROM_CALLERS;
    return view;
}

const GraphLoop *loop_headed_by(const Occurrence *seen, bool joint) {
    if (seen->node == NO_INDEX)
        return NULL;
    const Graph *graph = seen->graph;
    Index node = joint ? joint_before(graph, seen->node) : seen->node;
    Index loop = node == NO_INDEX ? NO_INDEX : graph->nodes.items[node].loop;
    bool heads = loop != NO_INDEX && graph->loops.items[loop].head == node &&
                 graph->nodes.items[node].is_joint == joint;
    return heads ? &graph->loops.items[loop] : NULL;
}

void widen_count(Loop *view, const GraphLoop *loop) {
    if (loop->origin == COUNT_UNKNOWN)
        view->origin = COUNT_UNKNOWN;
    view->least = MIN(view->least, loop->least);
    view->most = MAX(view->most, loop->most);
}

// If every call that can be seen supplies a count, those are worth showing.
static void take_callers_counts(Loop *view, const Site *head, bool joint) {
    Loop called = *view;
    called.origin = COUNT_FROM_CALLERS;
    called.least = INT64_MAX;
    called.most = 0;
    for (const Occurrence *seen = head->occurrences; seen; seen = seen->next) {
        const GraphLoop *loop = loop_headed_by(seen, joint);
        if (loop && seen->graph->is_called)
            widen_count(&called, loop);
    }
    called.typical = called.least / 2 + (called.most + 1) / 2;
    if (called.origin == COUNT_FROM_CALLERS && called.most > 0)
        *view = called;
}

// A loop's count and trip must hold in all the graphs that have it.
static void add_loop(Arena *arena, Estimate *estimate, Loops *loops, Site *head, bool joint) {
    Loop view = {0};
    Figure trip = NO_PATH;
    bool found = false;
    for (const Occurrence *seen = head->occurrences; seen; seen = seen->next) {
        const GraphLoop *loop = loop_headed_by(seen, joint);
        if (!loop || !speaks_for(seen->graph, head))
            continue;
        if (!found)
            view = loop_view(estimate, seen->graph, loop);
        found = true;
        widen_count(&view, loop);
        widen_to_hold(NULL, &trip, &loop->trip);
    }
    if (!found)
        return;
    view.trip = bounds_of(estimate, trip, head);
    if (view.origin == COUNT_UNKNOWN)
        take_callers_counts(&view, head, joint);
    PUSH(arena, *loops, view);
}

static int by_first_statement(const void *left, const void *right) {
    const Loop *one = left;
    const Loop *other = right;
    if (one->first_statement != other->first_statement)
        return one->first_statement < other->first_statement ? -1 : 1;
    if (one->last_statement != other->last_statement)
        return one->last_statement > other->last_statement ? -1 : 1;
    if (one->depth != other->depth)
        return one->depth < other->depth ? -1 : 1;
    return (one->head > other->head) - (one->head < other->head);
}

Loops estimate_loops(Arena *arena, Estimate *estimate) {
    Loops loops = {0};
    EACH(site, estimate->sites.all)
        if ((*site)->heads_loop) {
            add_loop(arena, estimate, &loops, *site, true);
            add_loop(arena, estimate, &loops, *site, false);
        }
    SORT(loops, by_first_statement);
    // A routine that starts inside a loop sees it with another head; it is still the same loop.
    Index kept = 0;
    EACH(loop, loops) {
        const Loop *before = kept ? &loops.items[kept - 1] : NULL;
        if (!before || before->first_statement != loop->first_statement ||
            before->last_statement != loop->last_statement || before->depth != loop->depth)
            loops.items[kept++] = *loop;
    }
    loops.count = kept;
    return loops;
}

// An instruction may take the next one as its operand; then paths part and meet again after it.
Blocks estimate_blocks(Estimate *estimate) {
    const Sites *sites = sorted_sites(estimate);
    Blocks blocks = {0};
    const Site *previous = NULL;
    Address meeting = NO_ADDRESS;
    EACH(each, sites->all) {
        const Site *site = *each;
        if (!site->recorded || !site->size || site->is_mask)
            continue;
        Address end = site->address + site->size;
        if (previous && LAST(blocks).end > site->address) {
            meeting = LAST(blocks).end;
            LAST(blocks).end = site->address;
            previous = NULL;
        }
        bool continues = previous && !previous->ends_block && !site->starts_block && !site->notes &&
                         LAST(blocks).end == site->address && site->address != meeting;
        if (continues)
            LAST(blocks).end = end;
        else
            PUSH(estimate->arena, blocks, (Block){site->address, end});
        previous = site;
    }
    return blocks;
}
