// Infers how often a loop's head runs.
//
// The body is run once more, with each changing value renamed "what it was at the head". A counter
// is one that comes back a fixed step from that on every trip; so a callee that writes it, or a
// save and restore that does not, shows by itself. A branch that no trip avoids, that can leave the
// loop, and that compares the counter with something fixed then gives a count for each way in.
#include "flow/graph/explorer.h"

#include <sys/param.h>

#include "flow/values/codes.h"
#include "flow/values/condition.h"

enum { MOST_STARTS = 256 };

typedef struct {
    Explorer *explorer;
    const States *states;
    const GraphLoop *loop;
    Frontier body;                // the states on one trip, in terms of the head's
    const State *back;            // as it arrives at the head again
    LIST(const State *) entering; // as each way in arrives at the head
} Study;

// Follows the body from one of its nodes; returns the state that reaches the head, or NULL.
static const State *run_body(const Study *study, Frontier *body, Index start, const State *state) {
    Explorer *explorer = study->explorer;
    Estimate *estimate = explorer->estimate;
    State *back = NULL;
    *body = (Frontier){.first = study->loop->head};
    frontier_offer(estimate, body, start, start, FROM_OUTSIDE, state, false);
    for (Index node = frontier_next(body); node != NO_INDEX; node = frontier_next(body)) {
        const Draft *draft = &explorer->drafts.items[node];
        State after;
        Effect effect;
        run_node(explorer, draft, body->arrivals.items[node - body->first].state, &after, &effect);
        EACH(edge, draft->edges) {
            if (!edge->possible || !loop_holds(study->loop, edge->to))
                continue;
            // A way in from the side may know more than holds of every way.
            if (start != study->loop->head && edge->outcome != OUTCOME_EITHER &&
                !codes_assume(study->states, NULL, &effect.codes, draft->code->behaviour.condition,
                              edge->outcome == OUTCOME_TAKEN))
                continue;
            State crossed;
            state_copy(study->states, &crossed, &after);
            cross_edge(explorer, draft, &effect, edge, &crossed);
            if (edge->to != study->loop->head)
                frontier_offer(estimate, body, edge->to, edge->to,
                               way_of(node, (size_t)(edge - draft->edges.items)), &crossed,
                               edge->to <= node);
            else if (back)
                state_join(study->states, back, &crossed, false);
            else
                back = arena_copy(estimate->scratch, &crossed, study->states->size);
        }
    }
    return back;
}

static bool is_same_on_every_trip(const States *states, const Value *value) {
    return value_is_constant(value) || (value_is_from_entry(value) && !value->skips) ||
           state_stack_of(states, value) >= 0;
}

static void run_one_trip(Study *study) {
    const States *states = study->states;
    State head;
    state_copy(states, &head, study->explorer->frontier.arrivals.items[study->loop->head].state);
    head.codes.size = 0;
    // Words that were on the stack at entry are renamed only if the routine has stored into them.
    const Value *top = &head.registers[states->stack_register];
    int32_t own_bytes = state_stack_of(states, top) == ENTRY_STACK
                            ? head.deepest_store - as_signed(top->offset, states->mask)
                            : INT32_MAX;
    for (Holder holder = 0; holder < (Holder)HOLDERS; holder++) {
        bool exists = holder < FIRST_STACK_HOLDER
                          ? holder < states->machine->register_count
                          : (holder - FIRST_STACK_HOLDER) * states->machine->word_size < own_bytes;
        Value value = exists ? state_holder(states, &head, holder) : value_constant(0);
        if (is_same_on_every_trip(states, &value))
            continue;
        value_drop_basis(&value);
        value.basis = (uint8_t)(BASIS_TRIP + holder);
        state_set_holder(states, &head, holder, value);
    }
    study->back = run_body(study, &study->body, study->loop->head, &head);
}

static void find_entering_states(Study *study, const WaysIn *ways_in) {
    Explorer *explorer = study->explorer;
    Arena *scratch = explorer->estimate->scratch;
    EACH(way, *ways_in) {
        State *state = NEW_UNSET(scratch, State);
        if (way->edge)
            state_along(explorer, way->node, way->edge, state);
        else
            *state = explorer->start;
        Index entry = way->edge ? way->edge->to : explorer->graph->entry;
        Frontier body;
        const State *at_head =
            entry == study->loop->head ? state : run_body(study, &body, entry, state);
        if (at_head)
            PUSH(scratch, study->entering, at_head);
    }
}

// Whether the value is a fixed distance from what some holder had at the head, which itself moves
// by `step` on each trip.
static bool moves_steadily(const Study *study, const Value *value, uint32_t mask, uint32_t *step) {
    if (value->basis < BASIS_TRIP)
        return false;
    Value next = state_holder(study->states, study->back, (Holder)(value->basis - BASIS_TRIP));
    *step = next.offset & mask;
    return next.basis == value->basis && value_holds_in(&next, mask) && value_holds_in(value, mask);
}

static bool is_fixed(const Study *study, const Value *value, uint32_t mask) {
    uint32_t step = 0;
    return is_same_on_every_trip(study->states, value) ||
           (moves_steadily(study, value, mask, &step) && step == 0);
}

static Value on_first_trip(const Study *study, const State *entering, const Value *value,
                           uint32_t mask) {
    bool moves = value->basis >= BASIS_TRIP && !value_is_constant(value);
    Value first =
        moves ? state_holder(study->states, entering, (Holder)(value->basis - BASIS_TRIP)) : *value;
    if (mask != study->states->mask)
        value_narrow(&first, mask);
    value_step(&first, moves ? value->offset : 0, mask);
    return first;
}

// A comparison of a counter, and the condition under which it leaves the loop.
typedef struct {
    Value counter, limit;
    bool counter_on_right;
    Condition leaves;
    uint32_t step, mask;
    bool overflows; // the branch then goes whichever way
} Exam;

static void include(Inference *inference, int64_t least, int64_t most) {
    inference->least = inference->most ? MIN(inference->least, least) : least;
    inference->most = MAX(inference->most, most);
}

// Two pointers from the same base meet after a known number of steps, wherever the base is. An
// ordered comparison may end the loop sooner, if the limit has wrapped.
static bool count_by_distance(const Exam *exam, const Value *start, const Value *limit,
                              Inference *inference) {
    Arc leaving = arc_where(exam->leaves, 0, exam->counter_on_right, exam->mask);
    int64_t steps =
        arc_steps_to((Arc){0, 1}, start->offset - limit->offset, exam->step, exam->mask);
    bool leaves_when_equal = arc_steps_to(leaving, 0, 0, exam->mask) == 0;
    if (steps < 0 || !leaves_when_equal || exam->overflows)
        return false;
    include(inference, exam->leaves == CONDITION_EQUAL ? steps + 1 : 1, steps + 1);
    return true;
}

// -1 if it never leaves, or overflows first.
static int64_t steps_to_leave(const Exam *exam, uint32_t start, uint32_t limit) {
    Arc leaving = arc_where(exam->leaves, limit, exam->counter_on_right, exam->mask);
    int64_t steps = arc_steps_to(leaving, start, exam->step, exam->mask);
    if (!exam->overflows || steps < 0)
        return steps;
    Arc overflow = arc_of_overflow(limit, exam->counter_on_right, exam->mask);
    int64_t to_overflow =
        overflow.length ? arc_steps_to(overflow, start, exam->step, exam->mask) : -1;
    return to_overflow >= 0 && to_overflow <= steps ? -1 : steps;
}

static bool count_from(const Exam *exam, const Value *start, const Value *limit,
                       Inference *inference) {
    inference->trouble = LOOP_MISSES_LIMIT;
    if (start->chosen && limit->chosen &&
        value_members(start) * value_members(limit) <= MOST_STARTS) {
        for (uint32_t i = 0; i < value_members(start); i++)
            for (uint32_t j = 0; j < value_members(limit); j++) {
                int64_t steps = steps_to_leave(exam, start->low + i * start->stride,
                                               limit->low + j * limit->stride);
                if (steps < 0)
                    return false;
                include(inference, steps + 1, steps + 1);
            }
        inference->source = start->source != NO_INDEX ? start->source : limit->source;
        return true;
    }
    bool passed = (start->needs || start->chosen) && (limit->needs || limit->chosen);
    if (passed)
        inference->wants |= start->needs | limit->needs;
    bool related = start->basis >= BASIS_NEW_STACK && start->basis == limit->basis &&
                   !start->skips && !limit->skips && value_holds_in(start, exam->mask) &&
                   value_holds_in(limit, exam->mask);
    if (related && count_by_distance(exam, start, limit, inference))
        return true;
    inference->trouble = passed          ? LOOP_FROM_CALLER
                         : start->chosen ? LOOP_LIMIT_UNKNOWN
                                         : LOOP_START_UNKNOWN;
    return false;
}

static Inference count_by_codes(const Study *study, const Codes *codes, Condition leaves,
                                uint32_t mask) {
    Inference inference = {.source = NO_INDEX, .trouble = LOOP_NO_COUNTER, .counter = NO_REGISTER};
    bool on_right = is_fixed(study, &codes->left, mask);
    Exam exam = {on_right ? codes->right : codes->left,
                 on_right ? codes->left : codes->right,
                 on_right,
                 leaves,
                 0,
                 mask,
                 codes->overflows && mask == mask_of(codes->size)};
    if (!moves_steadily(study, &exam.counter, mask, &exam.step) || exam.step == 0)
        return inference;
    inference.counter = (Holder)(exam.counter.basis - BASIS_TRIP);
    inference.trouble = LOOP_LIMIT_UNKNOWN;
    if (!is_fixed(study, &exam.limit, mask))
        return inference;
    inference.known = study->entering.count > 0;
    LoopTrouble trouble = LOOP_NO_COUNTER;
    EACH(entering, study->entering) {
        Value start = on_first_trip(study, *entering, &exam.counter, mask);
        Value limit = on_first_trip(study, *entering, &exam.limit, mask);
        if (!count_from(&exam, &start, &limit, &inference)) {
            inference.known = false;
            trouble = inference.trouble;
        }
    }
    inference.trouble = trouble;
    return inference;
}

// The register that a branch's own test, or the instruction that set its codes, has stepped.
static uint8_t stepped_register(const Code *code, const Codes *codes) {
    if (code->behaviour.test.steps)
        return codes->left_in;
    return codes->left_in == NO_REGISTER ? codes->difference_in : NO_REGISTER;
}

// The codes say nothing, though the branch or the instruction before it may have stepped a counter.
static Inference why_untested(const Study *study, Index node, const Codes *codes) {
    const Draft *drafts = study->explorer->drafts.items;
    const Behaviour *does = &drafts[node].code->behaviour;
    if (does->test.steps && codes->size && codes->left_in != NO_REGISTER)
        return (Inference){.trouble = LOOP_COUNTER_WRITTEN, .counter = codes->left_in};
    if (does->test.kind == TEST_NONE && node > study->loop->head && drafts[node - 1].code)
        does = &drafts[node - 1].code->behaviour;
    bool in_memory = !codes->size && (does->test.steps || does->test.kind == TEST_SUM) &&
                     does->accesses[does->test.left].kind == ACCESS_MEMORY;
    return (Inference){.trouble = in_memory ? LOOP_COUNTS_IN_MEMORY : LOOP_NO_COUNTER,
                       .counter = NO_REGISTER};
}

// A counter that steps only in its low bytes, as LA leaves one, is steady in a comparison of
// numbers that fit in those.
static Inference count_by_branch(const Study *study, Index node, const Edge *leaving) {
    Inference inference = {.source = NO_INDEX, .trouble = LOOP_NO_COUNTER, .counter = NO_REGISTER};
    const Draft *draft = &study->explorer->drafts.items[node];
    Index at = node - study->body.first;
    if (at >= study->body.arrivals.count || !study->body.arrivals.items[at].state)
        return inference;
    State after;
    Effect effect;
    run_node(study->explorer, draft, study->body.arrivals.items[at].state, &after, &effect);
    const Codes *codes = &effect.codes;
    Condition leaves = codes_condition(codes, draft->code->behaviour.condition);
    if (leaves == CONDITION_OTHER)
        return why_untested(study, node, codes);
    if (leaving->outcome != OUTCOME_TAKEN)
        leaves = condition_opposite(leaves);
    uint32_t mask = mask_of(codes->size);
    inference = count_by_codes(study, codes, leaves, mask);
    while (inference.counter == NO_REGISTER && (mask >>= 8) &&
           MAX(codes->left.high, codes->right.high) <= mask)
        inference = count_by_codes(study, codes, condition_unsigned(leaves), mask);
    uint8_t stepped = stepped_register(draft->code, codes);
    if (inference.counter == NO_REGISTER && stepped != NO_REGISTER)
        return (Inference){.trouble = LOOP_COUNTER_WRITTEN, .counter = stepped};
    return inference;
}

// A branch through a table may leave the loop for only some of its entries.
static bool outcome_leaves(const Graph *graph, const GraphLoop *loop, Index node, Outcome outcome) {
    bool leaves = outcome != OUTCOME_EITHER;
    EACH_EDGE(edge, graph, node)
        leaves &= edge->outcome != outcome || !edge->possible || !loop_holds(loop, edge->to);
    return leaves;
}

// Each test that gives a count is an upper bound. The least count holds only if they are the only
// ways out.
static void take_branch(Inference *whole, const Inference *one, bool *all_counted) {
    *all_counted &= one->known;
    whole->wants |= one->wants;
    if (!one->known) {
        if (!whole->known && whole->trouble == LOOP_NO_COUNTER) {
            whole->trouble = one->trouble;
            whole->counter = one->counter;
        }
        return;
    }
    if (!whole->known || one->most < whole->most) {
        whole->most = one->most;
        whole->source = one->source;
    }
    whole->least = whole->known ? MIN(whole->least, one->least) : one->least;
    whole->known = true;
}

Inference infer_count(Explorer *explorer, const GraphLoop *loop, const WaysIn *ways_in) {
    Arena *scratch = explorer->estimate->scratch;
    ArenaMark mark = arena_mark(scratch);
    Study study = {explorer, &explorer->estimate->states, .loop = loop};
    Inference whole = {.source = NO_INDEX, .trouble = LOOP_NO_COUNTER, .counter = NO_REGISTER};
    bool *on_every_trip = NEW_ARRAY(scratch, bool, loop->end - loop->head);
    graph_find_unavoidable(explorer->graph, loop, on_every_trip);
    bool all_counted = true;
    bool studied = false;
    for (Index node = loop->head; node < loop->end; node++)
        EACH_EDGE(edge, explorer->graph, node) {
            if (!edge->possible || loop_holds(loop, edge->to))
                continue;
            Inference one = {.trouble = LOOP_NO_COUNTER, .counter = NO_REGISTER};
            bool may_count = on_every_trip[node - loop->head] &&
                             outcome_leaves(explorer->graph, loop, node, edge->outcome);
            if (may_count && !studied) {
                run_one_trip(&study);
                find_entering_states(&study, ways_in);
                studied = true;
            }
            if (may_count && study.back)
                one = count_by_branch(&study, node, edge);
            take_branch(&whole, &one, &all_counted);
        }
    if (studied && !study.back) // constants show that no trip comes back
        whole = (Inference){.known = true, .least = 1, .most = 1, .source = NO_INDEX};
    else if (studied && ways_in->count && !study.entering.count)
        whole = (Inference){true, .misses_head = true, .least = 1, .most = 1, .source = NO_INDEX};
    else if (!all_counted)
        whole.least = 1;
    arena_release(scratch, mark);
    return whole;
}
