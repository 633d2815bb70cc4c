#include "flow/time/solver.h"

#include <sys/param.h>

typedef enum {
    BEYOND_IS_NO_PATH,
    BEYOND_IS_NO_TIME,
    BEYOND_IS_ONWARD, // the times already found, towards the goal
} Beyond;

typedef struct {
    Index loop; // the region, or NO_INDEX for the whole graph
    Index first, end;
    Beyond beyond;
    Index goal;
    Figure at_head;        // what coming back to the region's head is worth
    const Figure *resumed; // by loop: the same for the loops around the region
    Trace *trace;
} Sweep;

static Sweep sweep_of(const Solver *solver, Index loop, Beyond beyond, Index goal) {
    const GraphLoop *region = loop == NO_INDEX ? NULL : &solver->graph->loops.items[loop];
    return (Sweep){loop, region ? region->head : 0,
                   region ? region->end : solver->graph->nodes.count, beyond, .goal = goal};
}

static inline const Figure *after_edge(const Solver *solver, const Sweep *sweep, Index from,
                                       const Edge *edge) {
    static const Figure no_path = {0};
    static const Figure no_time = {.weight = 1};
    if (edge->to >= sweep->first && edge->to < sweep->end) {
        if (edge->to > from)
            return &solver->times[edge->to];
        return edge->to == sweep->first && sweep->loop != NO_INDEX ? &sweep->at_head : &no_path;
    }
    if (sweep->beyond != BEYOND_IS_ONWARD)
        return sweep->beyond == BEYOND_IS_NO_TIME ? &no_time : &no_path;
    if (edge->to == NO_INDEX)
        return sweep->goal == ANY_EXIT || sweep->goal == edge->exit ? &no_time : &no_path;
    return edge->to > from ? &solver->times[edge->to]
                           : &sweep->resumed[solver->graph->nodes.items[edge->to].loop];
}

static void start_trace(const Solver *solver, const Sweep *sweep) {
    const Graph *graph = solver->graph;
    Arena *scratch = solver->estimate->scratch;
    Range last = graph->nodes.items[sweep->end - 1].edges;
    Index first_edge = graph->nodes.items[sweep->first].edges.first;
    *sweep->trace =
        (Trace){sweep->first, first_edge, NEW_ARRAY(scratch, Index, sweep->end - sweep->first),
                NEW_ARRAY(scratch, bool, sweep->end - sweep->first),
                .weights = NEW_ARRAY(scratch, double, last.first + last.count - first_edge)};
}

static void trace_choice(Trace *trace, Index node, Index edge, bool ends, const Figure *path,
                         Figure *worst) {
    trace->weights[edge - trace->first_edge] += path->weight;
    if (!figure_is_worse(path, worst))
        return;
    *worst = *path;
    trace->worst_edge[node - trace->first] = edge;
    trace->ends[node - trace->first] = ends;
}

static Figure time_from(Solver *solver, const Sweep *sweep, Index node) {
    const Graph *graph = solver->graph;
    Arena *arena = solver->estimate->formulas;
    bool may_end =
        solver->ending && (sweep->beyond == BEYOND_IS_NO_TIME ||
                           (sweep->beyond == BEYOND_IS_ONWARD && sweep->goal == SPAN_END));
    Figure all = NO_PATH;
    Figure worst = NO_PATH;
    if (sweep->trace)
        sweep->trace->worst_edge[node - sweep->first] = NO_INDEX;
    EACH_EDGE(edge, graph, node) {
        Index index = (Index)(edge - graph->edges.items);
        const Figure *rest = after_edge(solver, sweep, node, edge);
        if (!figure_exists(rest) && !may_end)
            continue;
        Figure path = figure_then(arena, &solver->through[index], rest);
        all = figure_exists(&all) ? figure_either(arena, &all, &path) : path;
        if (sweep->trace)
            trace_choice(sweep->trace, node, index, false, &path, &worst);
        if (may_end)
            all = figure_either(arena, &all, &solver->ending[index]);
        if (may_end && sweep->trace)
            trace_choice(sweep->trace, node, index, true, &solver->ending[index], &worst);
    }
    return all;
}

static bool may_be_lost(const Solver *solver, const GraphLoop *loop, Index goal) {
    return loop->loses &&
           (goal == ANY_EXIT ||
            (goal < NEXT_TRIP && solver->graph->exits.items[goal].kind == EXIT_LOST));
}

Repeats solver_repeats(const Solver *solver, Index index, Index goal, bool midway) {
    const GraphLoop *loop = &solver->graph->loops.items[index];
    // Midway through, the head has run already, unless the loop was entered from the side.
    int64_t done = 1 + (midway && !loop->side_entries.count);
    Repeats repeats = {loop->least - 1, loop->most - done, loop->typical - 1, loop->gap};
    if (midway || (goal == SPAN_END && solver->loops[index].cut_short)) {
        repeats.least = 0;
        repeats.typical = MAX(loop->typical - (double)done, 0) / 2;
    }
    if (may_be_lost(solver, loop, goal))
        repeats.least = 0;
    return repeats;
}

static bool has_one_exit(const Solver *solver, Index index) {
    const GraphLoop *loop = &solver->graph->loops.items[index];
    unsigned exits = 0;
    for (Index node = loop->head; node < loop->end; node++)
        EACH_EDGE(edge, solver->graph, node)
            exits += edge->possible && !loop_holds(loop, edge->to);
    return exits == 1;
}

// The loop is left once its wait is over. At the soonest, the last pass ends just then; at the
// latest, a trip has just missed it.
static Figure waiting_time(const Solver *solver, Index index, bool from_start) {
    const LoopTimes *times = &solver->loops[index];
    Figure wait = figure_of_note(solver->estimate->model, solver->graph->loops.items[index].note);
    Time last_pass = has_one_exit(solver, index) ? times->leaving.best
                     : times->leaving.open       ? TIME_LIMIT
                                                 : times->leaving.worst;
    wait.best = from_start ? MAX(wait.best - last_pass, 0) : 0;
    Figure missed =
        figure_repeated(solver->estimate->formulas, &times->trip, (Repeats){0, 1, 0, NULL});
    return figure_then(solver->estimate->formulas, &wait, &missed);
}

// Puts a loop's earlier trips before its last pass. However rarely one pass leaves, some pass does.
static Figure with_trips(const Solver *solver, Index index, Index goal, bool midway,
                         const Figure *last_pass) {
    const GraphLoop *loop = &solver->graph->loops.items[index];
    const LoopTimes *times = &solver->loops[index];
    Repeats repeats = solver_repeats(solver, index, goal, midway);
    bool waits = loop->origin == COUNT_WAITED;
    if (!figure_exists(last_pass) || (!loop->gap && !waits && repeats.most < 0))
        return NO_PATH;
    if (!figure_exists(&times->trip))
        return *last_pass;
    Figure trips = waits ? waiting_time(solver, index,
                                        !midway && !may_be_lost(solver, loop, goal) &&
                                            !(goal == SPAN_END && times->cut_short))
                         : figure_repeated(solver->estimate->formulas, &times->trip, repeats);
    trips.assumes |= loop->assumes;
    Figure all = figure_then(solver->estimate->formulas, &trips, last_pass);
    all.weight =
        figure_exists(&times->leaving) ? MIN(last_pass->weight / times->leaving.weight, 1) : 1;
    return all;
}

static void close_loop(Solver *solver, const Sweep *sweep, Index index) {
    const GraphLoop *loop = &solver->graph->loops.items[index];
    Arena *arena = solver->estimate->formulas;
    Figure *head = &solver->times[loop->head];
    *head = with_trips(solver, index, sweep->goal, false, head);
    for (Index i = 0; i < loop->side_entries.count; i++) {
        Index node = loop->side_entries.items[i];
        Figure *direct = &solver->times[node];
        Figure detour = figure_then(arena, &solver->loops[index].to_head[i], head);
        if (sweep->trace && figure_exists(&detour))
            PUSH(solver->estimate->scratch, sweep->trace->detours,
                 (Detour){index, node, detour.weight / (detour.weight + direct->weight),
                          figure_is_worse(&detour, direct)});
        *direct = figure_either(arena, direct, &detour);
    }
}

static void run_sweep(Solver *solver, const Sweep *sweep) {
    const Graph *graph = solver->graph;
    Arena *arena = solver->estimate->formulas;
    bool is_plain = !sweep->trace && !solver->ending;
    if (sweep->trace)
        start_trace(solver, sweep);
    for (Index node = sweep->end; node-- > sweep->first;) {
        Range edges = graph->nodes.items[node].edges;
        if (is_plain && edges.count == 1 && graph->edges.items[edges.first].to == node + 1 &&
            node + 1 < sweep->end)
            solver->times[node] =
                figure_then(arena, &solver->through[edges.first], &solver->times[node + 1]);
        else
            solver->times[node] = time_from(solver, sweep, node);
        Index loop = graph->nodes.items[node].loop;
        if (loop != NO_INDEX && loop != sweep->loop && graph->loops.items[loop].head == node)
            close_loop(solver, sweep, loop);
    }
}

void solver_trip(Solver *solver, Index loop, Trace *trace) {
    Sweep sweep = sweep_of(solver, loop, BEYOND_IS_NO_PATH, NEXT_TRIP);
    sweep.at_head = NO_TIME;
    sweep.trace = trace;
    run_sweep(solver, &sweep);
}

void solver_open(Solver *solver, Estimate *estimate, const Graph *graph, const Span *span) {
    Arena *scratch = estimate->scratch;
    *solver = (Solver){
        estimate,
        graph,
        .through = NEW_ARRAY(scratch, Figure, graph->edges.count),
        .ending = span ? NEW_ARRAY(scratch, Figure, graph->edges.count) : NULL,
        .loops = NEW_ARRAY(scratch, LoopTimes, graph->loops.count),
        .times = NEW_UNSET_ARRAY(scratch, Figure, graph->nodes.count),
    };
    find_edge_times(solver, span);
    for (Index index = graph->loops.count; index-- > 0;) {
        const GraphLoop *loop = &graph->loops.items[index];
        LoopTimes *times = &solver->loops[index];
        solver_trip(solver, index, NULL);
        times->trip = solver->times[loop->head];
        times->to_head = NEW_ARRAY(scratch, Figure, loop->side_entries.count);
        for (Index i = 0; i < loop->side_entries.count; i++)
            times->to_head[i] = solver->times[loop->side_entries.items[i]];
        Sweep leaving = sweep_of(solver, index, BEYOND_IS_NO_TIME, SPAN_END);
        run_sweep(solver, &leaving);
        times->leaving = solver->times[loop->head];
    }
}

Figure solver_from_entry(Solver *solver, Index goal, Trace *trace) {
    Sweep sweep = sweep_of(solver, NO_INDEX, BEYOND_IS_ONWARD, goal);
    sweep.trace = trace;
    run_sweep(solver, &sweep);
    return solver->times[solver->graph->entry];
}

static void keep_own_nodes(const Solver *solver, const Sweep *sweep, Midway *midway) {
    const Graph *graph = solver->graph;
    for (Index node = sweep->first; node < sweep->end; node++) {
        if (graph->nodes.items[node].loop != sweep->loop)
            continue;
        midway->from_node[node] = solver->times[node];
        if (midway->after_edge)
            EACH_EDGE(edge, graph, node)
                midway->after_edge[edge - graph->edges.items] =
                    *after_edge(solver, sweep, node, edge);
    }
}

// Loops are taken outermost and earliest first. So when one is swept, every node that it can lead
// to still has its time as entered from here, and each head around it has its time as resumed.
void solver_midway(Solver *solver, Index goal, Midway *midway) {
    const Graph *graph = solver->graph;
    Arena *scratch = solver->estimate->scratch;
    bool traces = midway->traced != NO_INDEX;
    Figure *resumed = NEW_ARRAY(scratch, Figure, graph->loops.count);
    midway->from_node = NEW_UNSET_ARRAY(scratch, Figure, graph->nodes.count);
    if (traces) {
        midway->going_on = NEW_ARRAY(scratch, Trace, graph->loops.count);
        midway->last_pass = NEW_ARRAY(scratch, Trace, graph->loops.count);
    }
    Sweep sweep = sweep_of(solver, NO_INDEX, BEYOND_IS_ONWARD, goal);
    sweep.trace = traces ? &midway->top : NULL;
    run_sweep(solver, &sweep);
    keep_own_nodes(solver, &sweep, midway);
    for (Index index = 0; index < graph->loops.count; index++) {
        const GraphLoop *loop = &graph->loops.items[index];
        bool traced = traces && loop_holds(loop, midway->traced);
        sweep = sweep_of(solver, index, BEYOND_IS_ONWARD, goal);
        sweep.resumed = resumed;
        sweep.trace = traced ? &midway->last_pass[index] : NULL;
        run_sweep(solver, &sweep);
        Figure entered = with_trips(solver, index, goal, false, &solver->times[loop->head]);
        sweep.at_head = resumed[index] =
            with_trips(solver, index, goal, true, &solver->times[loop->head]);
        sweep.trace = traced ? &midway->going_on[index] : NULL;
        run_sweep(solver, &sweep);
        keep_own_nodes(solver, &sweep, midway);
        midway->from_node[loop->head] = entered;
    }
}
