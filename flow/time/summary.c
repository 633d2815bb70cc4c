#include "flow/time/summary.h"

#include <sys/param.h>

#include "flow/time/solver.h"

void widen_to_hold(Arena *arena, Figure *hull, const Figure *figure) {
    Figure first = figure_exists(hull) ? *hull : *figure;
    unsigned assumes = hull->assumes | figure->assumes;
    *hull = figure_either(arena, hull, figure);
    hull->typical = first.typical;
    hull->estimated = first.estimated;
    hull->weight = first.weight;
    hull->assumes = assumes;
}

// The typical time is the newest graph's, as it is in a query.
static void widen_kept(Estimate *estimate, Figure **kept, const Figure *figure) {
    if (!*kept)
        *kept = NEW(estimate->arena, Figure);
    Figure hull = *figure;
    widen_to_hold(estimate->formulas, &hull, *kept);
    **kept = hull;
}

static void widen_facts(Site *site, const Node *node) {
    Facts facts = node->facts;
    if (node->either_direction)
        facts.least_count = -facts.most_count;
    if (site->recorded) {
        facts.odd &= site->facts.odd;
        facts.even &= site->facts.even;
        facts.other_known &=
            site->facts.other_known && site->facts.other_length == facts.other_length;
        facts.count_known &= site->facts.count_known;
        facts.least_count = MIN(facts.least_count, site->facts.least_count);
        facts.most_count = MAX(facts.most_count, site->facts.most_count);
    }
    site->facts = facts;
    site->recorded = true;
}

static void record_outside(Estimate *estimate, const Graph *graph, Index index) {
    const Node *node = &graph->nodes.items[index];
    Figure all = NO_PATH;
    EACH_EDGE(edge, graph, index) {
        bool blames_loop = edge->to == NO_INDEX &&
                           graph->exits.items[edge->exit].kind == EXIT_ENDLESS && !edge->callee;
        if (blames_loop || !node->site->calls ||
            (!edge->callee && !edge->gap && !site_note(node->site, ANNOTATION_COST)))
            continue;
        Figure outside = edge_outside(estimate, node, edge, NULL);
        all = figure_either(estimate->formulas, &all, &outside);
    }
    if (figure_exists(&all))
        widen_kept(estimate, &node->site->outside, &all);
}

static void tell_sites(Solver *solver) {
    Estimate *estimate = solver->estimate;
    const Graph *graph = solver->graph;
    Midway midway = {.traced = NO_INDEX};
    for (Index index = 0; index < graph->nodes.count; index++) {
        const Node *node = &graph->nodes.items[index];
        if (node->is_joint || !speaks_for(graph, node->site))
            continue;
        node->site->reached |= !graph->routine->dormant;
        widen_facts(node->site, node);
        record_outside(estimate, graph, index);
        const RoutineEntry *routine = node->site->named ? routine_at(node->site) : NULL;
        if (!node->site->named || (routine && routine->called))
            continue;
        if (node->site == graph->routine->site) {
            widen_kept(estimate, &node->site->onward, &graph->time);
            continue;
        }
        if (!midway.from_node)
            solver_midway(solver, ANY_EXIT, &midway);
        widen_kept(estimate, &node->site->onward, &midway.from_node[node_of_arrival(graph, index)]);
    }
}

static void time_exits(Solver *solver, Graph *graph) {
    for (Index loop = 0; loop < graph->loops.count; loop++)
        graph->loops.items[loop].trip = solver->loops[loop].trip;
    graph->time = NO_PATH;
    for (Index exit = 0; exit < graph->exits.count; exit++) {
        Figure *time = &graph->exits.items[exit].time;
        *time = solver_from_entry(solver, exit, NULL);
        graph->time = figure_either(solver->estimate->formulas, &graph->time, time);
    }
}

void graph_summarize(Estimate *estimate, Graph *graph) {
    Solver solver;
    solver_open(&solver, estimate, graph, NULL);
    time_exits(&solver, graph);
    if (graph_is_general(graph))
        tell_sites(&solver);
}

void start_formulas(Estimate *estimate) {
    if (estimate->formulas)
        return;
    estimate->formulas = estimate->arena;
    EACH(graph, estimate->graphs) {
        if (!(*graph)->time.open)
            continue;
        ArenaMark mark = arena_mark(estimate->scratch);
        Solver solver;
        solver_open(&solver, estimate, *graph, NULL);
        time_exits(&solver, *graph);
        arena_release(estimate->scratch, mark);
    }
}
