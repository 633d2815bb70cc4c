// Gathers what a routine stores into, so that its callers know which of their saved registers
// outlast the call. What goes through any other pointer is in its exits' states, as a blind store.
#include <stdlib.h>
#include <sys/param.h>

#include "flow/graph/explorer.h"

enum { MOST_CELLS = 256 };

static bool is_known_to_callers(Cell cell) {
    return cell.basis == BASIS_NONE || (cell.basis >= BASIS_ENTRY && cell.basis < BASIS_TRIP);
}

// A callee's store through a pointer may turn out to be into the program's own constants or code.
static void add_callees(Explorer *explorer, const Draft *draft, const State *before, Cells *cells) {
    const Graph *previous = NULL;
    State state;
    Effect effect;
    EACH(edge, draft->edges) {
        if (!edge->callee || edge->callee == previous)
            continue;
        if (!previous)
            run_node(explorer, draft, before, &state, &effect);
        previous = edge->callee;
        EACH(stored, edge->callee->stores) {
            Cell cell;
            if (!cell_translate(&explorer->estimate->states, &state, *stored, &cell))
                continue;
            if (cell.basis == BASIS_NONE && stored->basis != BASIS_NONE)
                memory_mark_stored(explorer->estimate->memory, cell.offset, cell.size);
            PUSH(explorer->estimate->scratch, *cells, cell);
        }
    }
}

// Joins the cells of one base that are no further apart than `gap`.
static void coalesce(Cells *cells, uint32_t gap) {
    Index kept = 0;
    EACH(cell, *cells) {
        Cell *last = kept ? &cells->items[kept - 1] : NULL;
        if (last && last->basis == cell->basis && cell->offset - last->offset <= last->size + gap)
            last->size = MAX(last->size, cell->offset - last->offset + cell->size);
        else
            cells->items[kept++] = *cell;
    }
    cells->count = kept;
}

// RETURN with its T flag marks the very word that holds the caller's link. On a path that never
// comes back to the caller, that must not count.
static bool *find_returning_nodes(const Explorer *explorer) {
    const Graph *graph = explorer->graph;
    bool *returns = NEW_ARRAY(explorer->estimate->scratch, bool, graph->nodes.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (Index node = graph->nodes.count; node-- > 0;)
            EACH_EDGE(edge, graph, node)
                if (!returns[node] && edge->possible &&
                    (edge->to == NO_INDEX ? exit_keeps_saves(&graph->exits.items[edge->exit])
                                          : returns[edge->to]))
                    changed = returns[node] = true;
    }
    return returns;
}

void find_stores(Explorer *explorer) {
    Estimate *estimate = explorer->estimate;
    Graph *graph = explorer->graph;
    const bool *returns = find_returning_nodes(explorer);
    Cells cells = {0};
    for (Index node = 0; node < graph->nodes.count; node++) {
        const Draft *draft = &explorer->drafts.items[node];
        const State *before = explorer->frontier.arrivals.items[node].state;
        Index gathered = cells.count;
        if (!graph->nodes.items[node].live || !before || (!returns[node] && !draft->site->calls))
            continue;
        if (draft->stored.size)
            PUSH(estimate->scratch, cells, draft->stored);
        add_callees(explorer, draft, before, &cells);
        if (!returns[node])
            cells.count = gathered;
    }
    Index kept = 0;
    EACH(cell, cells)
        if (is_known_to_callers(*cell))
            cells.items[kept++] = *cell;
    cells.count = kept;
    SORT(cells, cell_compare);
    coalesce(&cells, 0);
    for (uint32_t gap = 1; cells.count > MOST_CELLS; gap *= 2)
        coalesce(&cells, gap);
    graph->stores.count = cells.count;
    graph->stores.items = arena_copy(estimate->arena, cells.items, cells.count * sizeof(Cell));
}
