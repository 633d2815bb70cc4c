// Builds graphs by following control from a routine's entry, with what is known of registers and
// the stack, until nothing changes. A return address is a value like any other, so link registers,
// inline arguments, skip returns and coroutines need no patterns: a routine ends where it goes to
// an address that it was given, and its caller works out where that is.
//
// A call to a routine that has no graph yet suspends the caller on a stack of explorers, so that
// a chain of calls may be any length.
#include "flow/graph/explorer.h"
#include "flow/time/summary.h"

enum { MOST_VARIANTS = 256, WORDS_FOR_ANY_ROUTINE = 5000000, WORDS_FOR_EACH_NODE = 200 };
enum { MOST_SHARED_CODES = 2048 };

RoutineEntry *routine_entry(Estimate *estimate, Site *site, Calling calling) {
    RoutineEntry **at = &site->entries;
    while (*at &&
           ((*at)->calling.link != calling.link || (*at)->calling.addressed != calling.addressed))
        at = &(*at)->next;
    if (!*at) {
        *at = NEW_UNSET(estimate->arena, RoutineEntry);
        **at = (RoutineEntry){.site = site, .calling = calling};
        site->starts_block = true;
    }
    return *at;
}

RoutineEntry *routine_at(const Site *site) {
    RoutineEntry *found = NULL;
    for (RoutineEntry *routine = site->entries; routine; routine = routine->next)
        if (!routine->dormant && routine->general &&
            (!found || (routine->called && !found->called)))
            found = routine;
    return found;
}

// Many entries may lead into the same code, which is then described only once.
static const Code *code_for_node(Estimate *estimate, Site *site) {
    if (!site->shared_code && site->occurrences && estimate->shared_codes < MOST_SHARED_CODES) {
        estimate->shared_codes++;
        site->shared_code = site_code(estimate->memory, estimate->arena, site);
    }
    return site->shared_code ? site->shared_code
                             : site_code(estimate->memory, estimate->scratch, site);
}

// Newer occurrences are those of callees, which are few; this graph's own comes right after them.
Index explorer_node(Explorer *explorer, Site *site) {
    Estimate *estimate = explorer->estimate;
    for (Occurrence *seen = site->occurrences;
         seen && seen->graph->started >= explorer->graph->started; seen = seen->next)
        if (seen->graph == explorer->graph)
            return seen->node;
    const Code *code = code_for_node(estimate, site);
    Occurrence *occurrence = NEW_UNSET(estimate->arena, Occurrence);
    *occurrence = (Occurrence){site->occurrences, explorer->graph, explorer->drafts.count};
    site->occurrences = occurrence;
    estimate->nodes_left -= estimate->nodes_left > 0;
    PUSH(estimate->scratch, explorer->drafts,
         (Draft){.site = site, .code = code, .occurrence = occurrence});
    return occurrence->node;
}

Index explorer_exit(Explorer *explorer, ExitKind kind, Holder holder, uint32_t offset) {
    EACH(exit, explorer->exits)
        if (exit->kind == kind && exit->holder == holder && exit->offset == offset)
            return (Index)(exit - explorer->exits.items);
    PUSH(explorer->estimate->scratch, explorer->exits,
         (Exit){.kind = kind, .holder = holder, .offset = offset});
    return explorer->exits.count - 1;
}

static Graph *new_graph(Estimate *estimate, RoutineEntry *routine) {
    Graph *graph = NEW_UNSET(estimate->arena, Graph);
    *graph =
        (Graph){.routine = routine, .started = estimate->graphs_started++, .finished = NO_INDEX};
    return graph;
}

// What the callee wants and the state cannot give, the caller wants in turn.
static Index gather_given(Explorer *explorer, Index node, uint32_t wants, const State *state,
                          Given *given) {
    Index count = 0;
    for (; wants; wants &= wants - 1) {
        Holder holder = (Holder)__builtin_ctz(wants);
        Value value = state_holder(&explorer->estimate->states, state, holder);
        if (value.chosen && !value.tagged)
            given[count++] = (Given){value.low, value.high, value.stride, holder};
        else
            explorer->drafts.items[node].wants |= value.needs;
    }
    return count;
}

Graph *explorer_callee(Explorer *explorer, Index node, RoutineEntry *callee, const State *state) {
    Estimate *estimate = explorer->estimate;
    callee->called = true;
    if (!callee->general) {
        explorer->needed = callee->general = new_graph(estimate, callee);
        return NULL;
    }
    if (callee->general->finished == NO_INDEX)
        return NULL;
    Given given[HOLDERS + 1];
    uint8_t call = explorer->drafts.items[node].code->behaviour.frame;
    Index count = gather_given(explorer, node, callee->general->wants, state, given);
    if ((!count && !call) || callee->active)
        return callee->general;
    given[count] = (Given){.low = call};
    size_t key_size = (count + 1) * sizeof *given;
    Graph *variant = table_find(&callee->variants, given, key_size);
    if (variant)
        return variant;
    if (callee->variant_count == MOST_VARIANTS || estimate->nodes_left < NODES_KEPT_FOR_ROUTINES)
        return callee->general;
    callee->variant_count++;
    explorer->needed = variant = new_graph(estimate, callee);
    variant->given.items = arena_copy(estimate->arena, given, count * sizeof *given);
    variant->given.count = count;
    variant->call = call;
    *table_slot(&callee->variants, estimate->arena, given, key_size) = variant;
    return NULL;
}

static void set_start(Explorer *explorer) {
    const States *states = &explorer->estimate->states;
    const Graph *graph = explorer->graph;
    State *start = &explorer->start;
    *start = states->entry;
    Value link = state_holder(states, start, graph->routine->calling.link);
    link.link = true;
    link.needs = 0;
    state_set_holder(states, start, graph->routine->calling.link, link);
    EACH(given, graph->given) {
        Value value = state_holder(states, start, (Holder)given->holder);
        value.low = given->low;
        value.high = given->high;
        value.stride = given->stride;
        value.chosen = true;
        value.needs = 0;
        state_set_holder(states, start, (Holder)given->holder, value);
    }
}

static void start_exploring(Explorer *explorer) {
    Site *site = explorer->graph->routine->site;
    frontier_offer(explorer->estimate, &explorer->frontier, explorer_node(explorer, site),
                   site->address, FROM_OUTSIDE, &explorer->start, false);
}

static Explorer *begin(Estimate *estimate, Graph *graph) {
    ArenaMark mark = arena_mark(estimate->scratch);
    Explorer *explorer = NEW(estimate->scratch, Explorer);
    explorer->estimate = estimate;
    explorer->graph = graph;
    explorer->mark = mark;
    set_start(explorer);
    graph->routine->active++;
    start_exploring(explorer);
    return explorer;
}

// SAVE's B 12(0,15) counts from the routine's own address.
static void resolve_own_address(const Explorer *explorer, Value *target) {
    const States *states = &explorer->estimate->states;
    const RoutineEntry *routine = explorer->graph->routine;
    if (routine->calling.addressed && target->offset &&
        target->basis == BASIS_ENTRY + states->conventions->entry_register &&
        value_holds_in(target, states->address_mask))
        *target = value_address((routine->site->address + target->offset) & states->address_mask,
                                states->mask);
}

void run_node(const Explorer *explorer, const Draft *draft, const State *before, State *after,
              Effect *effect) {
    Estimate *estimate = explorer->estimate;
    state_copy(&estimate->states, after, before);
    effect->facts = (Facts){0};
    effect->stored = (Cell){0};
    effect->target.offset = 0;
    if (!draft->code || draft->code->patched)
        return;
    code_execute(&estimate->states, estimate->memory, draft->code, after, effect);
    resolve_own_address(explorer, &effect->target);
    if (draft->code->behaviour.frame == FRAME_LEAVE && effect->facts.count_known) {
        effect->facts.odd = explorer->graph->call == FRAME_CALL_OUTSIDE;
        effect->facts.even = explorer->graph->call == FRAME_CALL;
    }
}

void state_along(const Explorer *explorer, Index node, const Edge *edge, State *state) {
    const Draft *draft = &explorer->drafts.items[node];
    Effect effect;
    run_node(explorer, draft, explorer->frontier.arrivals.items[node].state, state, &effect);
    cross_edge(explorer, draft, &effect, edge, state);
}

static bool visit(Explorer *explorer, Index node) {
    Estimate *estimate = explorer->estimate;
    State after;
    Effect effect;
    run_node(explorer, &explorer->drafts.items[node], explorer->frontier.arrivals.items[node].state,
             &after, &effect);
    if (!find_routes(explorer, node, &after, &effect))
        return false;
    Draft *draft = &explorer->drafts.items[node];
    draft->stored = effect.stored;
    EACH(edge, draft->edges) {
        if (edge->to == NO_INDEX)
            continue;
        State copy;
        State *crossed = edge == &LAST(draft->edges) ? &after : &copy;
        if (crossed != &after)
            state_copy(&estimate->states, crossed, &after);
        cross_edge(explorer, draft, &effect, edge, crossed);
        Address to = explorer->drafts.items[edge->to].site->address;
        frontier_offer(estimate, &explorer->frontier, edge->to, to,
                       way_of(node, (size_t)(edge - draft->edges.items)), crossed,
                       to <= draft->site->address);
    }
    return true;
}

// Only what comes after code that is not followed has to be explored again.
static void distrust_stack(Explorer *explorer) {
    Frontier *frontier = &explorer->frontier;
    Arrival *arrivals = frontier->arrivals.items;
    explorer->distrusts_stack = true;
    EACH(arrival, frontier->arrivals)
        if (arrival->state && arrival->state->called_unseen)
            *arrival = (Arrival){.waiting = arrival->waiting};
    for (Index node = 0; node < frontier->arrivals.count; node++) {
        const Draft *draft = &explorer->drafts.items[node];
        EACH(edge, draft->edges)
            if (arrivals[node].state && edge->to < frontier->arrivals.count &&
                !arrivals[edge->to].state)
                frontier_retry(explorer->estimate, frontier, node, draft->site->address);
    }
    if (!arrivals[0].state)
        start_exploring(explorer);
}

// Loops that each save their counter take work as the cube of their depth, in joins of the stack.
// Once one routine has passed a limit, no time goes on code that nothing is seen to reach.
static bool may_go_on(const Explorer *explorer) {
    if (explorer->estimate->gave_up && explorer->graph->routine->dormant)
        return false;
    return explorer->estimate->nodes_left &&
           explorer->words_joined <=
               WORDS_FOR_ANY_ROUTINE + (size_t)WORDS_FOR_EACH_NODE * explorer->drafts.count;
}

static void count_work(Explorer *explorer, const Arrival *arrival) {
    for (int stack = ENTRY_STACK; arrival->merges && stack <= NEW_STACK; stack++)
        for (const StackWord *word = arrival->state->stacks[stack]; word; word = word->next)
            explorer->words_joined++;
}

// False if a callee must be built first.
static bool settle(Explorer *explorer) {
    Index node = NO_INDEX;
    while (may_go_on(explorer) && (node = frontier_next(&explorer->frontier)) != NO_INDEX) {
        count_work(explorer, &explorer->frontier.arrivals.items[node]);
        if (explorer->frontier.arrivals.items[node].state && !visit(explorer, node)) {
            frontier_retry(explorer->estimate, &explorer->frontier, node,
                           explorer->drafts.items[node].site->address);
            return false;
        }
        if (explorer->unbalanced && !explorer->distrusts_stack)
            distrust_stack(explorer);
    }
    return true;
}

// Past a limit, the routine is one instruction that goes nobody knows where.
static void give_up(Explorer *explorer) {
    Draft *first = &explorer->drafts.items[0];
    for (Index node = 1; node < explorer->drafts.count; node++)
        if (explorer->drafts.items[node].occurrence)
            explorer->drafts.items[node].occurrence->node = NO_INDEX;
    explorer->estimate->gave_up = true;
    explorer->drafts.count = 1;
    explorer->entry = 0;
    *first = (Draft){.site = first->site, .occurrence = first->occurrence};
    add_unseen_ending(explorer, 0, gap_at(explorer->estimate, first->site, GAP_TOO_LARGE));
    shape_graph(explorer);
}

// Code that is not followed leaves nothing known, so most such exits can share one state.
static const State *keep_state(Estimate *estimate, const State *state, ExitKind kind) {
    const States *states = &estimate->states;
    if (kind != EXIT_GUESSED)
        return state_keep(states, state, estimate->arena);
    if (!estimate->guessed_state || !state_equal(states, estimate->guessed_state, state))
        estimate->guessed_state = state_keep(states, state, estimate->arena);
    return estimate->guessed_state;
}

static void keep_exits(Explorer *explorer) {
    Estimate *estimate = explorer->estimate;
    const States *states = &estimate->states;
    Graph *graph = explorer->graph;
    State **joined = NEW_ARRAY(estimate->scratch, State *, explorer->exits.count);
    for (Index node = 0; node < graph->nodes.count; node++)
        EACH_EDGE(edge, graph, node) {
            if (edge->to != NO_INDEX || !edge->possible || !graph->nodes.items[node].live ||
                explorer->exits.items[edge->exit].kind > EXIT_INEXACT)
                continue;
            State state;
            state_along(explorer, node, edge, &state);
            if (joined[edge->exit])
                state_join(states, joined[edge->exit], &state, false);
            else
                joined[edge->exit] = arena_copy(estimate->scratch, &state, states->size);
        }
    graph->exits.count = explorer->exits.count;
    graph->exits.items =
        arena_copy(estimate->arena, explorer->exits.items, explorer->exits.count * sizeof(Exit));
    for (Index exit = 0; exit < graph->exits.count; exit++)
        if (joined[exit])
            graph->exits.items[exit].state =
                keep_state(estimate, joined[exit], graph->exits.items[exit].kind);
}

static void finish(Explorer *explorer) {
    Estimate *estimate = explorer->estimate;
    Graph *graph = explorer->graph;
    if (!may_go_on(explorer) || !shape_graph(explorer))
        give_up(explorer);
    count_loops(explorer);
    check_notes(explorer);
    keep_exits(explorer);
    if (!estimate->states.has_stack)
        find_stores(explorer);
    EACH(draft, explorer->drafts)
        graph->wants |= draft->wants;
    graph->routine->active--;
    graph->finished = estimate->graphs.count;
    PUSH(estimate->arena, estimate->graphs, graph);
    if (graph_is_general(graph))
        graph_mark_used(graph);
    else
        PUSH(estimate->arena, estimate->variants, graph);
    graph_summarize(estimate, graph);
    arena_release(estimate->scratch, explorer->mark);
}

Graph *routine_graph(Estimate *estimate, RoutineEntry *routine) {
    if (routine->general)
        return routine->general;
    routine->general = new_graph(estimate, routine);
    Explorer *explorer = begin(estimate, routine->general);
    while (explorer) {
        Explorer *next = NULL;
        if (settle(explorer)) {
            next = explorer->caller;
            finish(explorer);
        } else {
            next = begin(estimate, explorer->needed);
            next->caller = explorer;
            explorer->needed = NULL;
        }
        explorer = next;
    }
    return routine->general;
}
