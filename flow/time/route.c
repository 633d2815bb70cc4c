// A place may lie in several routines' graphs, and its time must hold in each.
//
// For a span, each graph that holds the end, or calls one that does, is solved twice over: to the
// end, and to its exits without passing it. If the end cannot be reached before the start's routine
// returns, the span goes on in each caller, and in theirs, until it can.
#include "flow/time/route.h"

#include "flow/gap.h"
#include "flow/time/summary.h"

static void offer(Estimate *estimate, Route *route, const Figure *time, Leg leg) {
    if (!figure_exists(time))
        return;
    widen_to_hold(estimate->formulas, &route->time, time);
    if (route->worst && !figure_is_worse(time, &route->worst_time))
        return;
    route->worst = arena_copy(estimate->arena, &leg, sizeof leg);
    route->worst_time = *time;
}

// The entry of a routine that is called stands for that routine alone.
static bool starts_in(const Occurrence *seen, const Site *site) {
    const RoutineEntry *routine = routine_at(site);
    if (seen->node == NO_INDEX)
        return false;
    if (routine && routine->called)
        return seen->graph->routine->site == site && seen->graph->routine->called &&
               graph_is_general(seen->graph);
    return speaks_for(seen->graph, site);
}

static Leg first_leg(const Occurrence *seen, const Span *span) {
    const Graph *graph = seen->graph;
    if (span && span->within_loop)
        return (Leg){NULL, graph, seen->node, NO_INDEX, 0};
    Index node = node_of_arrival(graph, seen->node);
    return (Leg){NULL, graph,
                 graph->routine->site == graph->nodes.items[node].site ? NO_INDEX : node, NO_INDEX,
                 0};
}

static Figure time_to_any_exit(Estimate *estimate, const Graph *graph, Index node) {
    ArenaMark mark = arena_mark(estimate->scratch);
    Solver solver;
    Midway midway = {.traced = NO_INDEX};
    solver_open(&solver, estimate, graph, NULL);
    solver_midway(&solver, ANY_EXIT, &midway);
    Figure time = midway.from_node[node];
    arena_release(estimate->scratch, mark);
    return time;
}

Route route_of_place(Estimate *estimate, const Site *site) {
    Route route = {0};
    for (const Occurrence *seen = site->occurrences; seen; seen = seen->next) {
        if (!starts_in(seen, site))
            continue;
        Leg leg = first_leg(seen, NULL);
        leg.goal = ANY_EXIT;
        Figure time = leg.node == NO_INDEX ? seen->graph->time
                                           : time_to_any_exit(estimate, seen->graph, leg.node);
        offer(estimate, &route, &time, leg);
    }
    return route;
}

static void find_part(Estimate *estimate, const Graph *graph, Span *span) {
    SpanPart *part = &span->parts[graph->finished];
    Figure *missing = NEW_ARRAY(estimate->arena, Figure, graph->exits.count);
    if (graph->routine->site == span->end) {
        *part = (SpanPart){NO_TIME, missing};
        return;
    }
    ArenaMark mark = arena_mark(estimate->scratch);
    Solver solver;
    solver_open(&solver, estimate, graph, span);
    for (Index exit = 0; exit < graph->exits.count; exit++)
        missing[exit] = solver_from_entry(&solver, exit, NULL);
    *part = (SpanPart){solver_from_entry(&solver, SPAN_END, NULL), missing};
    arena_release(estimate->scratch, mark);
}

static Span *new_span(Estimate *estimate, const Site *end) {
    Span *span = NEW_UNSET(estimate->arena, Span);
    *span = (Span){end, NEW_ARRAY(estimate->arena, SpanPart, estimate->graphs.count), false};
    bool *holds_end = NEW_ARRAY(estimate->scratch, bool, estimate->graphs.count);
    for (const Occurrence *seen = end->occurrences; seen; seen = seen->next)
        holds_end[seen->graph->finished] = true;
    EACH(graph, estimate->graphs) {
        bool takes_part = holds_end[(*graph)->finished];
        EACH(edge, (*graph)->edges)
            takes_part |= edge->callee && span->parts[edge->callee->finished].missing;
        if (takes_part)
            find_part(estimate, *graph, span);
    }
    return span;
}

// The ways that a span can be under way in one graph, each with the time that it has taken so far.
typedef struct {
    Leg leg;
    Figure so_far;
} Start;
typedef LIST(Start) Starts;

static Figure time_after_return(const Solver *solver, const Span *span, const Midway *midway,
                                const Leg *leg) {
    const Edge *edge = &solver->graph->edges.items[leg->edge];
    if (edge->to != NO_INDEX && solver->graph->nodes.items[edge->to].site == span->end)
        return leg->goal == SPAN_END ? NO_TIME : NO_PATH;
    return midway->after_edge[leg->edge];
}

static Route follow(Solver *solver, const Span *span, const Starts *starts, Index goal) {
    Estimate *estimate = solver->estimate;
    Midway midway = {.after_edge = NEW_ARRAY(estimate->scratch, Figure, solver->graph->edges.count),
                     .traced = NO_INDEX};
    solver_midway(solver, goal, &midway);
    Route route = {0};
    EACH(start, *starts) {
        Leg leg = start->leg;
        leg.goal = goal;
        Figure rest = leg.edge != NO_INDEX   ? time_after_return(solver, span, &midway, &leg)
                      : leg.node != NO_INDEX ? midway.from_node[leg.node]
                                             : solver_from_entry(solver, goal, NULL);
        Figure time = figure_then(estimate->formulas, &start->so_far, &rest);
        offer(estimate, &route, &time, leg);
    }
    return route;
}

static void add_missed(Estimate *estimate, Route *route, Index statement) {
    EACH(listed, route->missed)
        if (*listed == statement)
            return;
    PUSH(estimate->arena, route->missed, statement);
}

static void find_missed(const Solver *solver, const Starts *starts, Route *route) {
    Arena *scratch = solver->estimate->scratch;
    const Graph *graph = solver->graph;
    bool *seen = NEW_ARRAY(scratch, bool, graph->nodes.count);
    IndexList waiting = {0};
    EACH(start, *starts) {
        const Leg *leg = &start->leg;
        Index node = leg->edge != NO_INDEX   ? graph->edges.items[leg->edge].to
                     : leg->node != NO_INDEX ? leg->node
                                             : graph->entry;
        if (node != NO_INDEX && graph->nodes.items[node].site != route->span->end)
            PUSH(scratch, waiting, node);
    }
    while (waiting.count) {
        Index node = waiting.items[--waiting.count];
        if (seen[node])
            continue;
        seen[node] = true;
        EACH_EDGE(edge, graph, node) {
            if (!figure_exists(&solver->through[edge - graph->edges.items]))
                continue;
            if (edge->to != NO_INDEX)
                PUSH(scratch, waiting, edge->to);
            else if (graph->exits.items[edge->exit].kind != EXIT_LOST)
                add_missed(solver->estimate, route, graph->nodes.items[node].site->statement);
        }
    }
}

static void merge(Estimate *estimate, Route *route, const Route *part) {
    if (!part->worst)
        return;
    offer(estimate, route, &part->worst_time, *part->worst);
    widen_to_hold(estimate->formulas, &route->time, &part->time);
}

// Code that is not followed may reach the end too. Returns, by exit, the ways to return without
// reaching it; or NULL if it can be reached.
static const Route *go_through(Estimate *estimate, Route *route, const Graph *graph,
                               const Starts *starts) {
    Route *returns = NEW_ARRAY(estimate->arena, Route, graph->exits.count);
    ArenaMark mark = arena_mark(estimate->scratch);
    Solver solver;
    solver_open(&solver, estimate, graph, route->span);
    Route reaching = follow(&solver, route->span, starts, SPAN_END);
    if (reaching.worst && !route->arrives) {
        route->time.typical = reaching.time.typical;
        route->time.estimated = reaching.time.estimated;
    }
    route->arrives |= reaching.worst != NULL;
    widen_to_hold(estimate->formulas, &route->time, &reaching.time);
    merge(estimate, route, &reaching);
    if (reaching.worst)
        find_missed(&solver, starts, route);
    for (Index exit = 0; exit < graph->exits.count; exit++) {
        ExitKind kind = graph->exits.items[exit].kind;
        Route leaving = kind == EXIT_LOST || (kind <= EXIT_INEXACT && !reaching.worst)
                            ? follow(&solver, route->span, starts, exit)
                            : (Route){0};
        if (kind == EXIT_LOST)
            merge(estimate, route, &leaving);
        else
            returns[exit] = leaving;
    }
    arena_release(estimate->scratch, mark);
    return reaching.worst ? NULL : returns;
}

static void add_returns(Estimate *estimate, const Graph *graph, const Route *const *returns,
                        Starts *starts) {
    for (Index node = 0; node < graph->nodes.count; node++)
        EACH_EDGE(edge, graph, node) {
            const Route *callee =
                edge->callee && edge->possible ? returns[edge->callee->finished] : NULL;
            if (!callee || !callee[edge->callee_exit].worst)
                continue;
            const Route *left = &callee[edge->callee_exit];
            Start start = {{left->worst, graph, node, (Index)(edge - graph->edges.items), 0},
                           left->time};
            if (edge->gap) {
                Figure unknown = figure_of_gap(edge->gap);
                start.so_far = figure_then(estimate->formulas, &start.so_far, &unknown);
            }
            PUSH(estimate->scratch, *starts, start);
        }
}

static void climb(Estimate *estimate, Route *route, Site *from) {
    Starts *starts = NEW_ARRAY(estimate->scratch, Starts, estimate->graphs.count);
    const Route **returns = NEW_ARRAY(estimate->scratch, const Route *, estimate->graphs.count);
    for (const Occurrence *seen = from->occurrences; seen; seen = seen->next)
        if (seen->node != NO_INDEX && seen->graph->is_called)
            PUSH(estimate->scratch, starts[seen->graph->finished],
                 (Start){first_leg(seen, route->span), NO_TIME});
    EACH(each, estimate->graphs) {
        const Graph *graph = *each;
        Starts *own = &starts[graph->finished];
        if (graph->used)
            add_returns(estimate, graph, returns, own);
        if (!own->count)
            continue;
        returns[graph->finished] = go_through(estimate, route, graph, own);
        if (graph->routine->recursive) { // it may return into itself any number of times first
            Figure unknown = figure_of_gap(gap_at(estimate, graph->routine->site, GAP_RECURSION));
            widen_to_hold(estimate->formulas, &route->time, &unknown);
        }
    }
}

Route route_of_span(Estimate *estimate, Site *from, const Site *to) {
    Span *span = new_span(estimate, to);
    span->within_loop = from == to;
    Route route = {.span = span};
    for (const Occurrence *seen = from->occurrences; seen; seen = seen->next) {
        bool starts = span->within_loop ? seen->node != NO_INDEX && speaks_for(seen->graph, from) &&
                                              seen->graph->nodes.items[seen->node].loop != NO_INDEX
                                        : starts_in(seen, from);
        Start start = {.so_far = NO_TIME};
        if (!starts)
            continue;
        start.leg = first_leg(seen, span);
        go_through(estimate, &route, seen->graph, &(Starts){&start, 1, 1});
    }
    if (!route.arrives && !span->within_loop)
        climb(estimate, &route, from);
    if (!figure_exists(&route.time) && estimate->lost_at)
        route.time = figure_of_gap(estimate->lost_at);
    return route;
}
