// A routine's flow graph: every instruction that control can reach from its entry without a call.
// Routines that share code each have their own nodes for it, and a routine whose time depends on
// constants that callers pass, or on the kind of call, has one more graph for each set of those.
//
// Nodes are in an order where edges go forward, but for those to the head of a loop that holds
// them, and a loop is a run of nodes with its head first.
#pragma once

#include "flow/graph/site.h"
#include "flow/values/saves.h"

typedef enum {
    PASSAGE_PLAIN,
    PASSAGE_CALLEE, // through `callee`, and out by its exit `callee_exit`
    PASSAGE_UNSEEN, // through code that is not followed
} Passage;

typedef struct {
    Index to; // a node, or NO_INDEX if it leaves by `exit`
    Index exit;
    Graph *callee;
    Gap *gap; // what is unknown about its time
    uint16_t callee_exit;
    uint8_t passage;  // a Passage
    uint8_t outcome;  // an Outcome
    uint16_t assumes; // Assumes
    bool possible;    // not ruled out by constants, or by `never`
} Edge;

typedef struct {
    Site *site;
    Range edges;
    Index loop; // the innermost that holds it, or NO_INDEX
    Facts facts;
    bool is_joint; // no instruction, but the head of a loop that shares it with an inner one
    bool either_direction; // the count in the facts may also be negated
    bool live;             // possible edges lead to it
} Node;

typedef struct {
    Index head, end; // its nodes
    Index parent;
    IndexList side_entries; // nodes, other than the head, that are entered from outside
    CountOrigin origin;
    int64_t least, most; // runs of the head for each entry
    double typical;
    unsigned assumes;
    bool loses;   // code that is not followed may leave it before its least count
    Gap *gap;     // if the count is not known
    Note *note;   // its `loop` or `wait`
    Index source; // the statement that supplied an inferred count
    Figure trip;
} GraphLoop;

typedef enum {
    EXIT_RETURN,  // to `offset` past the address that `holder` had on entry
    EXIT_GUESSED, // by code that is not followed, presumably to the return address
    EXIT_INEXACT, // to somewhere past the return address
    EXIT_HALT,
    EXIT_LOST,    // to code that is not followed, which may do anything
    EXIT_ENDLESS, // into a loop that never ends
} ExitKind;

typedef struct {
    ExitKind kind;
    Holder holder;
    uint32_t offset;
    const State *state; // of those that return; NULL if no possible edge leads to it
    Figure time;        // from the entry
} Exit;

// Whether a graph's `stores` are all that is stored on the way to this exit. They are not for one
// that goes back through the save areas, past its caller.
static inline bool exit_keeps_saves(const Exit *exit) {
    return exit->kind <= EXIT_INEXACT && exit->holder < FIRST_STACK_HOLDER;
}

// A constant that a caller passes.
typedef struct {
    uint32_t low, high;
    uint16_t stride;
    uint16_t holder;
} Given;

struct Graph {
    RoutineEntry *routine;
    LIST(Given) given; // none in the routine's general graph
    uint8_t call;      // likewise none: the FramePart of the call that made a procedure's frame
    Index started;     // counts up as graphs are begun
    Index finished;    // its place in Estimate.graphs, callees first; NO_INDEX until then
    Index entry;
    LIST(Node) nodes;
    LIST(Edge) edges;
    LIST(GraphLoop) loops; // by head, so outer loops first
    LIST(Exit) exits;
    Cells stores;   // on a machine with no stack: all that it or its callees are seen to store into
    uint32_t wants; // a bit for each Holder whose being constant would tighten its bounds
    bool used;      // it is a general graph, or one that such a graph calls
    bool is_called; // by a graph that is used
    Figure time;    // from the entry to any exit
};

typedef struct {
    Holder link;        // where the return address is
    uint8_t link_bytes; // what a plain return pops
    bool addressed;     // the conventions' entry register has the routine's address
} Calling;

static inline Calling calling_of(const Behaviour *call) {
    return (Calling){call->link == NO_REGISTER ? FIRST_STACK_HOLDER : call->link, call->link_bytes,
                     call->is_standard && !call->frame &&
                         !call->accesses[call->target].displacement};
}

// A way into a routine: its address, and how it is called.
struct RoutineEntry {
    RoutineEntry *next; // at the same site
    Site *site;
    Calling calling;
    bool called;     // otherwise the link is a guess
    bool recursive;  // it is called again before it returns
    bool dormant;    // nothing is seen to lead here
    unsigned active; // graphs of it that are being built
    Graph *general;
    Table variants; // by what they are given
    unsigned variant_count;
};

static inline bool graph_is_general(const Graph *graph) {
    return graph == graph->routine->general;
}

static inline bool edge_is_lost(const Graph *graph, const Edge *edge) {
    return edge->to == NO_INDEX && graph->exits.items[edge->exit].kind == EXIT_LOST;
}

static inline bool loop_holds(const GraphLoop *loop, Index node) {
    return node >= loop->head && node < loop->end;
}

#define EACH_EDGE(edge, graph, node)                                                               \
    for (Edge * (edge) = (graph)->edges.items + (graph)->nodes.items[node].edges.first,            \
                *edge##_end = (edge) + (graph)->nodes.items[node].edges.count;                     \
         (edge) < edge##_end; (edge)++)

// Which of a loop's nodes no trip can avoid, or with NULL, which of the graph's nodes no path to
// an exit can. `unavoidable` is indexed from the loop's head. A node in an inner loop counts only
// if the first pass through that loop cannot avoid it.
void graph_find_unavoidable(const Graph *graph, const GraphLoop *loop, bool *unavoidable);

// The graph that every possible edge from a node calls, or NULL.
const Graph *graph_sole_callee(const Graph *graph, Index node);

// Marks the graph as used, and its callees as used and called.
void graph_mark_used(Graph *graph);
