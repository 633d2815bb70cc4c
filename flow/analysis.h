// The inside of an Estimate, shared by the parts of flow/.
#pragma once

#include "flow/graph/graph.h"

// The limit on work, in nodes: so many, and a few more for each instruction. Graphs for constants
// that callers pass stop sooner, to leave the rest for routines that have none yet.
enum {
    NODES_FOR_ANY_PROGRAM = 1500000,
    NODES_FOR_EACH_INSTRUCTION = 4,
    NODES_KEPT_FOR_ROUTINES = 1000000
};

enum { DEEPEST_LOOP = 128 };

// Why an annotation is false. It is reported only if the graph turns out to be used.
typedef struct {
    Note *note;
    const Graph *graph;
    const char *reason;
} Refutation;

struct Estimate {
    Arena *arena;
    Arena *scratch;  // marked and released by whoever is at work; NULL between calls
    Arena *formulas; // for the trees of open figures; NULL until a formula is wanted
    const Program *program;
    const CostModel *model;
    Memory *memory;
    States states;
    Sites sites;
    Note *notes; // one for each of the program's annotations
    LIST(Refutation) refutations;
    LIST(Site *) lacking;       // instructions that the CPU does not have
    const Graph *start;         // where the program starts, if it says
    LIST(Graph *) graphs;       // callees first
    LIST(Graph *) variants;     // those of them that are not general
    const State *guessed_state; // the latest that was kept for an EXIT_GUESSED
    Index graphs_started;
    Index shared_codes;
    size_t nodes_left; // until the limit on work
    bool has_never;
    bool gave_up;          // on some routine, at a limit
    Gap *lost_at;          // the first jump or call that goes nobody knows where
    Table symbols;         // the first gap to have each name in formulas
    struct Clocks *clocks; // NULL until one is asked for
};

// Lends the estimate a scratch arena for one call from outside.
typedef struct {
    Arena own;
    bool is_owner;
} Scratch;
void scratch_begin(Estimate *estimate, Scratch *scratch);
void scratch_end(Estimate *estimate, Scratch *scratch);

RoutineEntry *routine_entry(Estimate *estimate, Site *site, Calling calling);
// Builds the routine's general graph, and those of its callees, if that is not yet done.
Graph *routine_graph(Estimate *estimate, RoutineEntry *routine);
// The routine that starts at a site, a called one for choice; NULL if none does but a dormant one.
RoutineEntry *routine_at(const Site *site);

// The graph of the routine at a site, which becomes an entry if it is not one.
Graph *graph_from(Estimate *estimate, Site *site, bool dormant);

// Whether a graph's view of a site counts towards what is said of the site.
static inline bool speaks_for(const Graph *graph, const Site *site) {
    return graph_is_general(graph) && (!graph->routine->dormant || !site->reached);
}

// The time that a `cost` or `wait` gives.
Figure figure_of_note(const CostModel *model, const Note *note);
void refute(Estimate *estimate, const Graph *graph, Note *note, const char *format, ...)
    PRINTF_LIKE(4);

// Reads every instruction once, for what holds whatever path leads to it.
void survey_program(Estimate *estimate);

// A loop of one graph, as users see it.
Loop loop_view(Estimate *estimate, const Graph *graph, const GraphLoop *loop);

// The loop that an occurrence heads, or with `joint` the outer one that shares that head; or NULL.
const GraphLoop *loop_headed_by(const Occurrence *seen, bool joint);
// Widens a loop's counts to hold another graph's for it.
void widen_count(Loop *view, const GraphLoop *loop);

// The site of a place, or NULL if the place is data that nothing runs.
Site *site_of_place(Estimate *estimate, Place place);

// A figure as users see it; `site` is blamed if it has overflowed.
Bounds bounds_of(Estimate *estimate, Figure figure, Site *site);
