// The work of building one graph, shared by the files that do its steps:
//
//   explore.c  follows control from the entry until the states settle, with routes.c, calls.c,
//              targets.c and crossing.c
//   shape.c    chooses the loops' heads and puts the nodes in order, with forest.c
//   counts.c   gives each loop its count, with induction.c
#pragma once

#include "flow/gap.h"
#include "flow/graph/execute.h"

// States at nodes, and the nodes whose state has changed since they were last run.
typedef struct {
    State *state;      // NULL until something arrives
    uint64_t only_way; // the edge that all arrivals have come by, so far
    uint8_t changes;
    bool merges;
    bool waiting;
} Arrival;

typedef struct {
    LIST(Arrival) arrivals; // by node, less `first`
    Index first;
    LIST(uint64_t) waiting; // a heap of rank and node
} Frontier;

// `way` tells one edge from another. Nodes are run in the order of their ranks. Every cycle must
// have an edge that widens, or else merges widen after a few changes.
void frontier_offer(Estimate *estimate, Frontier *frontier, Index node, uint32_t rank, uint64_t way,
                    const State *state, bool widen);
void frontier_retry(Estimate *estimate, Frontier *frontier, Index node, uint32_t rank);
// NO_INDEX when the states have settled.
Index frontier_next(Frontier *frontier);

#define FROM_OUTSIDE UINT64_MAX
static inline uint64_t way_of(Index node, size_t edge) {
    return (uint64_t)node << 32 | edge;
}

// A node while its edges may still change.
typedef struct {
    Site *site;
    const Code *code; // NULL if the bytes are no instruction, and for a joint
    LIST(Edge) edges;
    Facts facts;
    uint32_t wants;
    Cell stored;              // as in its latest Effect
    Address known_target;     // where a jump with `targets` is seen to go, or NO_ADDRESS
    const Graph *only_callee; // of a call that has one
    bool is_joint;
    bool either_direction;
    Note *loop_note; // the `loop` that names it as a head
    Occurrence *occurrence;
} Draft;

typedef struct Explorer {
    Estimate *estimate;
    struct Explorer *caller; // which waits for this one
    Graph *graph;
    ArenaMark mark;
    State start;
    Index entry;        // a draft
    LIST(Draft) drafts; // once the graph has its nodes, in their order
    LIST(Exit) exits;
    Frontier frontier;
    // Code that is not followed is taken to pop only its return address, as long as the routine's
    // pushes and pops then balance. If they do not, it is explored again without that.
    bool unbalanced;
    bool distrusts_stack;
    size_t words_joined; // of the stack
    Graph *needed;       // a callee to build before this can go on
} Explorer;

// The node for a site, made if need be.
Index explorer_node(Explorer *explorer, Site *site);
Index explorer_exit(Explorer *explorer, ExitKind kind, Holder holder, uint32_t offset);
// The callee's graph for what the state passes it. NULL if that is being built, which is
// recursion, or if it has yet to be, in which case `needed` is set.
Graph *explorer_callee(Explorer *explorer, Index node, RoutineEntry *callee, const State *state);

// Makes a node's edges anew, from the state after its instruction. False if a callee is needed.
bool find_routes(Explorer *explorer, Index node, const State *state, const Effect *effect);

// Control goes to code that is not followed, which may return or do anything else.
void add_unseen_ending(Explorer *explorer, Index node, Gap *gap);

// Takes the state after a node's instruction along one of its edges.
void cross_edge(const Explorer *explorer, const Draft *draft, const Effect *effect,
                const Edge *edge, State *state);

// The same for an edge through a callee. Returns where the callee goes, if it is an exact return.
Value cross_callee(const States *states, const Behaviour *call, const Edge *edge, State *state);

// The state after a node's instruction, given the one before.
void run_node(const Explorer *explorer, const Draft *draft, const State *before, State *after,
              Effect *effect);

// The settled state that one of a node's edges carries.
void state_along(const Explorer *explorer, Index node, const Edge *edge, State *state);

typedef struct {
    LIST(Site *) sites;
    bool assumed; // that an index stays within its table
} Targets;

// The instructions that a jump to this value can reach. False if they cannot be told.
bool find_targets(Estimate *estimate, const Value *value, Targets *targets);

// Whether a draft, from `first` on, goes on in its routine to a place that is not known.
bool explorer_is_lost_from(const Explorer *explorer, Index first);

// Gives the graph its nodes, edges and loops. False if loops nest past the limit.
bool shape_graph(Explorer *explorer);

// The drafts that can be reached, in a Graph's order, and their loops.
typedef struct {
    Index count;
    Index *order;    // the draft at each position
    Index *position; // of each draft, or NO_INDEX
    Index *loop;     // the innermost at each position
    LIST(GraphLoop) loops;
} Forest;

// A loop's head is its lowest entry, unless `yields_to` names another of its drafts for that one.
bool find_forest(const Explorer *explorer, const Index *yields_to, Forest *forest);

// The branch back to `head`, if the straight run between them only waits; else NO_INDEX.
Index polling_branch(const Explorer *explorer, Index head);

// Gives the graph its `stores`.
void find_stores(Explorer *explorer);

void count_loops(Explorer *explorer);
// Finds the annotations, other than of loops, that the finished graph shows to be false.
void check_notes(Explorer *explorer);

typedef struct {
    bool known;
    bool misses_head; // every way in leaves before it, so no count can be wrong
    int64_t least, most;
    Index source;
    uint32_t wants;
    LoopTrouble trouble;
    Holder counter;
} Inference;

// An edge into a loop from outside it; NO_INDEX is the routine's entry.
typedef struct {
    Index node;
    const Edge *edge;
} WayIn;
typedef LIST(WayIn) WaysIn;

Inference infer_count(Explorer *explorer, const GraphLoop *loop, const WaysIn *ways_in);
