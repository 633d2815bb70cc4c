#include "flow/graph/graph.h"

#include <sys/param.h>

// A path passes each position either by visiting it or by an edge that jumps over it.
void graph_find_unavoidable(const Graph *graph, const GraphLoop *loop, bool *unavoidable) {
    Index first = loop ? loop->head : 0;
    Index end = loop ? loop->end : graph->nodes.count;
    Index farthest = loop ? first : graph->entry;
    for (Index node = first; node < end; node++) {
        unavoidable[node - first] = farthest <= node;
        if (loop ? graph->nodes.items[loop->head].live && !graph->nodes.items[node].live
                 : !graph->nodes.items[node].live)
            continue;
        EACH_EDGE(edge, graph, node) {
            bool arrives = loop ? edge->to == loop->head : edge->to == NO_INDEX;
            if (edge->possible && (arrives || edge->to < end))
                farthest = MAX(farthest, arrives ? end : edge->to);
        }
    }
}

const Graph *graph_sole_callee(const Graph *graph, Index node) {
    const Graph *callee = NULL;
    EACH_EDGE(edge, graph, node) {
        if (edge->possible && (!edge->callee || (callee && edge->callee != callee)))
            return NULL;
        callee = edge->possible ? edge->callee : callee;
    }
    return callee;
}

void graph_mark_used(Graph *graph) {
    graph->used = true;
    for (Index node = 0; node < graph->nodes.count; node++)
        EACH_EDGE(edge, graph, node)
            if (edge->callee && edge->possible && graph->nodes.items[node].live)
                edge->callee->used = edge->callee->is_called = true;
}
