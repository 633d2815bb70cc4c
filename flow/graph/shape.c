// Turns the settled drafts into a Graph: drops what `never` rules out, parts loops that share a
// head, lets annotations choose heads, and gives an endless loop a way out to be blamed on.
#include "flow/graph/explorer.h"

static bool has_possible_edge(const Draft *draft) {
    EACH(edge, draft->edges)
        if (edge->possible)
            return true;
    return false;
}

bool explorer_is_lost_from(const Explorer *explorer, Index first) {
    for (Index at = first; at < explorer->drafts.count; at++)
        EACH(edge, explorer->drafts.items[at].edges)
            if (edge->possible && edge->to == NO_INDEX && !edge->callee &&
                explorer->exits.items[edge->exit].kind == EXIT_LOST &&
                edge->gap->kind != GAP_RECURSION)
                return true;
    return false;
}

// A path that can only end at a `never` is left out from where it parts from the others. Going
// backwards through the order settles all but the edges that lead back, so it is done until still.
static void drop_dead_ends(Explorer *explorer, const Forest *forest) {
    bool any = false;
    EACH(draft, explorer->drafts)
        any |= !has_possible_edge(draft);
    while (any) {
        any = false;
        for (Index at = forest->count; at-- > 0;)
            EACH(edge, explorer->drafts.items[forest->order[at]].edges)
                if (edge->possible && edge->to != NO_INDEX &&
                    !has_possible_edge(&explorer->drafts.items[edge->to])) {
                    edge->possible = false;
                    any = true;
                }
    }
}

// The conditional branch that ends a straight run from `head` by going back to it, or NO_INDEX.
static Index end_of_tight_loop(const Explorer *explorer, Index head) {
    Index at = head;
    for (;;) {
        const Draft *draft = &explorer->drafts.items[at];
        if (draft->edges.count == 2 && draft->edges.items[1].outcome == OUTCOME_TAKEN)
            return draft->edges.items[1].to == head ? at : NO_INDEX;
        at = draft->edges.count == 1 ? draft->edges.items[0].to : NO_INDEX;
        if (at == NO_INDEX || explorer->drafts.items[at].site->address <= draft->site->address)
            return NO_INDEX;
    }
}

// It copies or masks a value, or works one out for a test.
static bool only_reads(const Behaviour *behaviour, const Action *action) {
    return action->operation == OPERATION_MOVE || action->operation == OPERATION_EXTEND_ZERO ||
           action->operation == OPERATION_AND || action->operation == OPERATION_AND_NOT ||
           (behaviour->accesses[action->result].kind == ACCESS_UNKNOWN && !behaviour->has_cases);
}

static bool makes_progress(const Code *code) {
    const Behaviour *behaviour = &code->behaviour;
    bool progress = behaviour->transfer == TRANSFER_CALL;
    for (unsigned i = 0; i < behaviour->access_count; i++)
        progress |= behaviour->accesses[i].step_before || behaviour->accesses[i].step_after;
    for (unsigned i = 0; i < behaviour->action_count; i++)
        progress |= !only_reads(behaviour, &behaviour->actions[i]);
    return progress;
}

Index polling_branch(const Explorer *explorer, Index head) {
    Index branch = end_of_tight_loop(explorer, head);
    for (Index at = head; branch != NO_INDEX; at = explorer->drafts.items[at].edges.items[0].to) {
        const Code *code = explorer->drafts.items[at].code;
        if (!code || makes_progress(code))
            return NO_INDEX;
        if (at == branch)
            break;
    }
    return branch;
}

// A tight loop that polls, counts or has an annotation of its own is a loop in its own right, even
// if others come back to its head. A `loop` on the head itself counts them all as one.
static Index inner_branch(const Explorer *explorer, Index head) {
    const Draft *drafts = explorer->drafts.items;
    Index branch = end_of_tight_loop(explorer, head);
    if (branch == NO_INDEX || (branch != head && site_note(drafts[head].site, ANNOTATION_LOOP)))
        return NO_INDEX;
    bool counts = false;
    bool waits = false;
    for (Index at = head;; at = drafts[at].edges.items[0].to) {
        if (drafts[at].code && drafts[at].code->behaviour.test.kind != TEST_NONE)
            counts = drafts[at].code->behaviour.test.kind == TEST_SUM ||
                     drafts[at].code->behaviour.test.steps;
        waits |= site_note(drafts[at].site, ANNOTATION_WAIT) != NULL;
        if (at == branch)
            break;
    }
    return counts || waits || polling_branch(explorer, head) != NO_INDEX ? branch : NO_INDEX;
}

// The joint takes every edge to the head but the inner loop's own, and knows only what they bring.
static void add_joint(Explorer *explorer, const Forest *forest, Index head, Index branch) {
    Estimate *estimate = explorer->estimate;
    Index joint = explorer->drafts.count;
    Site *site = explorer->drafts.items[head].site;
    Draft made = {.site = site, .is_joint = true, .known_target = NO_ADDRESS};
    PUSH(estimate->scratch, made.edges, (Edge){.to = head, .possible = true});
    PUSH(estimate->scratch, explorer->drafts, made);
    if (explorer->entry == head) {
        explorer->entry = joint;
        frontier_offer(estimate, &explorer->frontier, joint, 0, FROM_OUTSIDE, &explorer->start,
                       false);
    }
    for (Index at = 0; at < forest->count; at++) {
        Index from = forest->order[at];
        const Draft *draft = &explorer->drafts.items[from];
        EACH(edge, draft->edges) {
            if (edge->to != head || from == branch)
                continue;
            State state;
            state_along(explorer, from, edge, &state);
            frontier_offer(estimate, &explorer->frontier, joint, 0,
                           way_of(from, (size_t)(edge - draft->edges.items)), &state, false);
            edge->to = joint;
        }
    }
}

static bool part_shared_heads(Explorer *explorer, const Forest *forest) {
    bool parted = false;
    EACH(loop, forest->loops) {
        Index head = forest->order[loop->head];
        Index branch = inner_branch(explorer, head);
        bool shared = false;
        for (Index at = loop->head; branch != NO_INDEX && at < loop->end; at++)
            EACH(edge, explorer->drafts.items[forest->order[at]].edges)
                shared |= edge->to == head && forest->order[at] != branch;
        if (shared)
            add_joint(explorer, forest, head, branch);
        parted |= shared;
    }
    return parted;
}

static Index annotated_head(const Explorer *explorer, Index annotated) {
    const Draft *draft = &explorer->drafts.items[annotated];
    bool goes = draft->code && (draft->code->behaviour.transfer == TRANSFER_BRANCH ||
                                draft->code->behaviour.transfer == TRANSFER_JUMP);
    Index to = goes && draft->edges.count ? LAST(draft->edges).to : NO_INDEX;
    return to != NO_INDEX && explorer->drafts.items[to].site->address <= draft->site->address
               ? to
               : annotated;
}

static void give_loop_note(Explorer *explorer, Draft *head, Note *note) {
    Note *other = head->loop_note;
    if (other) {
        const Annotation *one = note->annotation;
        const Annotation *two = other->annotation;
        if (one->outside == two->outside && (one->least != two->least || one->most != two->most))
            refute(explorer->estimate, explorer->graph, note,
                   "line %u gives the same loop another count", two->written.line);
        // Whichever gives way has still found its loop.
        (one->outside ? other : note)->fitted = true;
    }
    if (!other || note->annotation->outside)
        head->loop_note = note;
}

// The loop that an annotated head stands for. A `loop` on the instruction itself counts its runs
// from every branch back to it, so that is the outermost loop with such a branch.
static const GraphLoop *annotated_loop(const Explorer *explorer, const Forest *forest, Index head) {
    const Draft *drafts = explorer->drafts.items;
    const GraphLoop *loop = &forest->loops.items[forest->loop[forest->position[head]]];
    if (site_note(drafts[head].site, ANNOTATION_LOOP) != drafts[head].loop_note ||
        annotated_head(explorer, head) != head)
        return loop;
    while (loop->parent != NO_INDEX) {
        const GraphLoop *outer = &forest->loops.items[loop->parent];
        const Draft *outer_head = &drafts[forest->order[outer->head]];
        bool comes_back = false;
        for (Index at = outer->head; at < outer->end; at++)
            comes_back |= !loop_holds(loop, at) && forest->order[at] != head &&
                          annotated_head(explorer, forest->order[at]) == head;
        if (!comes_back || outer_head->loop_note || outer_head->is_joint)
            break;
        loop = outer;
    }
    return loop;
}

// A head whose only ways back have been cut, by a `never` or by a jump that is not followed, must
// not stand for an outer loop.
static bool is_cut_off(const Explorer *explorer, const Forest *forest, Index head) {
    const Draft *drafts = explorer->drafts.items;
    Index index = forest->loop[forest->position[head]];
    if (!drafts[head].site->branched_back || index == NO_INDEX)
        return drafts[head].site->branched_back;
    const GraphLoop *loop = &forest->loops.items[index];
    if (forest->order[loop->head] == head) // it stands for no loop but the one that it heads anyway
        return false;
    while (loop->parent != NO_INDEX)
        loop = &forest->loops.items[loop->parent];
    for (Index at = loop->head; at < loop->end; at++)
        EACH(edge, drafts[forest->order[at]].edges)
            if (edge->to == head &&
                drafts[forest->order[at]].site->address >= drafts[head].site->address)
                return false;
    return true;
}

// NULL if every annotated head is its loop's lowest entry anyway.
static Index *choose_heads(Explorer *explorer, const Forest *forest) {
    Draft *drafts = explorer->drafts.items;
    for (Index at = 0; at < forest->count; at++) {
        Note *note = site_note(drafts[forest->order[at]].site, ANNOTATION_LOOP);
        if (!note || drafts[forest->order[at]].is_joint)
            continue;
        Index head = annotated_head(explorer, forest->order[at]);
        if (is_cut_off(explorer, forest, head))
            note->fitted |= explorer->estimate->has_never || explorer_is_lost_from(explorer, 0);
        else
            give_loop_note(explorer, &drafts[head], note);
    }
    Index *yields_to = NULL;
    for (Index at = 0; at < forest->count; at++) {
        if (!drafts[forest->order[at]].loop_note || forest->loop[at] == NO_INDEX)
            continue;
        Index head = forest->order[annotated_loop(explorer, forest, forest->order[at])->head];
        if (drafts[head].loop_note)
            continue;
        if (!yields_to)
            yields_to =
                memset(NEW_ARRAY(explorer->estimate->scratch, Index, explorer->drafts.count), 0xff,
                       explorer->drafts.count * sizeof(Index));
        yields_to[head] = forest->order[at];
    }
    return yields_to;
}

// Drafts, and the states that arrive at them, move to their places in the order.
static void reorder(Explorer *explorer, const Forest *forest) {
    Arena *scratch = explorer->estimate->scratch;
    Draft *drafts = NEW_UNSET_ARRAY(scratch, Draft, forest->count);
    Arrival *arrivals = NEW_UNSET_ARRAY(scratch, Arrival, forest->count);
    for (Index old = 0; old < explorer->drafts.count; old++) {
        Draft *draft = &explorer->drafts.items[old];
        Index at = forest->position[old];
        if (draft->occurrence)
            draft->occurrence->node = at;
        if (at == NO_INDEX)
            continue;
        EACH(edge, draft->edges)
            if (edge->to != NO_INDEX)
                edge->to = forest->position[edge->to];
        drafts[at] = *draft;
        arrivals[at] = explorer->frontier.arrivals.items[old];
    }
    explorer->graph->entry = forest->position[explorer->entry];
    explorer->drafts.items = drafts;
    explorer->frontier.arrivals.items = arrivals;
    explorer->drafts.count = explorer->frontier.arrivals.count = forest->count;
}

static bool can_end(const Explorer *explorer, const GraphLoop *loop) {
    for (Index node = loop->head; node < loop->end; node++)
        EACH(edge, explorer->drafts.items[node].edges)
            if (edge->possible &&
                (edge->to == NO_INDEX ? explorer->exits.items[edge->exit].kind <= EXIT_HALT
                                      : !loop_holds(loop, edge->to)))
                return true;
    return false;
}

static void open_endless_loops(Explorer *explorer, Forest *forest) {
    EACH(loop, forest->loops) {
        Draft *head = &explorer->drafts.items[loop->head];
        if (can_end(explorer, loop) || !has_possible_edge(head))
            continue;
        loop->gap = gap_at(explorer->estimate, head->site, GAP_ENDLESS);
        Edge edge = {NO_INDEX, explorer_exit(explorer, EXIT_ENDLESS, 0, 0), .gap = loop->gap,
                     .possible = true};
        PUSH(explorer->estimate->scratch, head->edges, edge);
    }
}

static void find_live_nodes(Explorer *explorer) {
    Graph *graph = explorer->graph;
    IndexList reached = {0};
    graph->nodes.items[graph->entry].live = true;
    PUSH(explorer->estimate->scratch, reached, graph->entry);
    while (reached.count) {
        Index node = reached.items[--reached.count];
        EACH_EDGE(edge, graph, node)
            if (edge->possible && edge->to != NO_INDEX && !graph->nodes.items[edge->to].live) {
                graph->nodes.items[edge->to].live = true;
                PUSH(explorer->estimate->scratch, reached, edge->to);
            }
    }
}

static void keep(Explorer *explorer, const Forest *forest) {
    Arena *arena = explorer->estimate->arena;
    Graph *graph = explorer->graph;
    Index edge_count = 0;
    EACH(draft, explorer->drafts)
        edge_count += draft->edges.count;
    graph->nodes.items = NEW_UNSET_ARRAY(arena, Node, forest->count);
    graph->edges.items = NEW_UNSET_ARRAY(arena, Edge, edge_count);
    EACH(draft, explorer->drafts) {
        Index at = graph->nodes.count++;
        graph->nodes.items[at] = (Node){draft->site,
                                        {graph->edges.count, draft->edges.count},
                                        forest->loop[at],
                                        draft->facts,
                                        draft->is_joint,
                                        draft->either_direction,
                                        false};
        EACH(edge, draft->edges)
            graph->edges.items[graph->edges.count++] = *edge;
    }
    graph->loops.count = forest->loops.count;
    graph->loops.items =
        arena_copy(arena, forest->loops.items, forest->loops.count * sizeof(GraphLoop));
}

bool shape_graph(Explorer *explorer) {
    Forest forest;
    if (!find_forest(explorer, NULL, &forest))
        return false;
    drop_dead_ends(explorer, &forest);
    if (part_shared_heads(explorer, &forest) && !find_forest(explorer, NULL, &forest))
        return false;
    const Index *yields_to = choose_heads(explorer, &forest);
    if (yields_to && !find_forest(explorer, yields_to, &forest))
        return false;
    reorder(explorer, &forest);
    open_endless_loops(explorer, &forest);
    keep(explorer, &forest);
    find_live_nodes(explorer);
    return true;
}
