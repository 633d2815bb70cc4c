// What is kept of a graph's times once it has been solved.
#pragma once

#include "flow/analysis.h"

// Gives a finished graph the times that its callers need, and tells its sites what it found.
void graph_summarize(Estimate *estimate, Graph *graph);

// From here on, open figures keep their whole trees, and routines' times are given theirs.
void start_formulas(Estimate *estimate);

// Widens `hull` to hold `figure` too. The typical time stays the first one's.
void widen_to_hold(Arena *arena, Figure *hull, const Figure *figure);

// The joint before a head that an outer loop shares, or NO_INDEX.
static inline Index joint_before(const Graph *graph, Index node) {
    return node > 0 && graph->nodes.items[node - 1].site == graph->nodes.items[node].site
               ? node - 1
               : NO_INDEX;
}

// Control first comes to a shared head by its joint, unless it can enter the loops from the side.
static inline Index node_of_arrival(const Graph *graph, Index node) {
    Index joint = joint_before(graph, node);
    Index loop = joint == NO_INDEX ? NO_INDEX : graph->nodes.items[joint].loop;
    return loop == NO_INDEX || graph->loops.items[loop].side_entries.count ? node : joint;
}
