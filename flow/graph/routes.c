// Where control goes from one instruction, given what is known there and the user's annotations.
// Calls are in calls.c.
#include "flow/graph/router.h"

#include <sys/param.h>

#include "flow/values/codes.h"
#include "flow/values/condition.h"
#include "flow/values/frames.h"

static Edge *add_edge(Explorer *explorer, Index node, const Edge *like) {
    Draft *draft = &explorer->drafts.items[node];
    PUSH(explorer->estimate->scratch, draft->edges, *like);
    return &LAST(draft->edges);
}

static void leave_by(Explorer *explorer, Index node, Edge edge, ExitKind kind, Holder holder,
                     uint32_t offset) {
    Edge *added = add_edge(explorer, node, &edge);
    added->to = NO_INDEX;
    added->exit = explorer_exit(explorer, kind, holder, offset);
}

void router_end(const Router *router, Edge edge, ExitKind kind) {
    leave_by(router->explorer, router->node, edge, kind, 0, 0);
}

static void end_unseen(Explorer *explorer, Index node, Edge edge, Gap *gap) {
    edge.gap = gap;
    leave_by(explorer, node, edge, EXIT_LOST, 0, 0);
    edge.passage = PASSAGE_UNSEEN;
    leave_by(explorer, node, edge, EXIT_GUESSED, 0, 0);
}

void add_unseen_ending(Explorer *explorer, Index node, Gap *gap) {
    end_unseen(explorer, node, (Edge){.possible = true}, gap);
}

static Gap *gap_here(const Router *router, GapKind kind) {
    return gap_at(router->estimate, router->site, kind);
}

void router_lose(const Router *router, Edge edge, GapKind kind) {
    end_unseen(router->explorer, router->node, edge, gap_here(router, kind));
}

static void go_to(const Router *router, const Edge *edge, Site *site) {
    if (!site || site->is_mask) {
        router_lose(router, *edge, GAP_NOT_CODE);
        return;
    }
    if (router->code->behaviour.transfer != TRANSFER_NONE)
        site->starts_block = true;
    if (site_note(site, ANNOTATION_NEVER))
        return;
    Index to = explorer_node(router->explorer, site);
    add_edge(router->explorer, router->node, edge)->to = to;
}

static Address address_after(const Router *router) {
    return router->site->address + router->site->size;
}

void router_go_past(const Router *router, Edge edge, int64_t bytes) {
    go_to(router, &edge,
          site_at(&router->estimate->sites,
                  memory_wrap(router->estimate->memory, address_after(router) + (Address)bytes)));
}

static void want(const Router *router, const Value *value) {
    router_draft(router)->wants |= value->needs;
}

// Whether the stack has been popped past where it was on entry, as a return leaves it.
static bool has_unwound(const Router *router, const State *state) {
    const States *states = router->states;
    const Value *top = &state->registers[states->stack_register];
    return state_stack_of(states, top) == ENTRY_STACK &&
           as_signed(top->offset, states->mask) >=
               router->explorer->graph->routine->calling.link_bytes;
}

// A return may use any address that was on the stack, or in the register that it names, or the
// frame that the routine works in; any other transfer only the routine's own return address.
bool router_return(const Router *router, Edge edge, const Value *target, const State *state,
                   bool is_return) {
    const RoutineEntry *routine = router->explorer->graph->routine;
    const Access *access = &router->code->behaviour.accesses[router->code->behaviour.target];
    uint8_t named =
        is_return && !edge.callee && access->kind == ACCESS_REGISTER ? access->reg : NO_REGISTER;
    Holder holder = (Holder)(target->basis - BASIS_ENTRY);
    if (value_is_from_entry(target) &&
        (holder == routine->calling.link || holder == named ||
         (is_return &&
          (holder >= FIRST_STACK_HOLDER || frame_is_callers(router->states, target))))) {
        for (unsigned skips = target->skips * 2U + 1; skips; skips &= skips - 1)
            leave_by(router->explorer, router->node, edge, EXIT_RETURN, holder,
                     (target->offset + (uint32_t)__builtin_ctz(skips) * SKIP_UNIT) &
                         router->states->mask);
        return true;
    }
    bool link_is_guess = !routine->called && router->states->has_stack && named != NO_REGISTER &&
                         !value_is_constant(target);
    if (!(target->link || link_is_guess) || !has_unwound(router, state))
        return false;
    router_end(router, edge, EXIT_INEXACT);
    return true;
}

bool router_targets(const Router *router, const Value *target, Targets *targets) {
    const Note *note = site_note(router->site, ANNOTATION_TARGETS);
    if (note && value_is_constant(target))
        router_draft(router)->known_target = memory_address(router->estimate->memory, target);
    if (!note) {
        bool found = find_targets(router->estimate, target, targets);
        if (!found && router->code->behaviour.transfer != TRANSFER_RETURN)
            want(router, target);
        return found;
    }
    *targets = (Targets){0};
    EACH(place, note->places)
        PUSH(router->estimate->scratch, targets->sites, *place);
    return true;
}

// A return that finds no return address, after code that may have popped its own arguments.
static bool returns_past_arguments(const Router *router, const Value *target, const State *state) {
    const States *states = router->states;
    const Value *top = &state->registers[states->stack_register];
    bool is_code = value_is_constant(target) &&
                   site_of_instruction_at(&router->estimate->sites,
                                          memory_address(router->estimate->memory, target));
    if (!state->called_unseen || is_code || target->resumes || target->basis == BASIS_TABLE)
        return false;
    bool on_new_stack = state_stack_of(states, top) == NEW_STACK;
    if (!router->explorer->distrusts_stack)
        return router->explorer->unbalanced = on_new_stack || !has_unwound(router, state);
    return on_new_stack && as_signed(top->offset, states->mask) > 0;
}

void router_arrive(const Router *router, Edge edge, const Value *target, const State *state,
                   bool is_return) {
    Targets targets;
    bool is_told = !edge.callee && site_note(router->site, ANNOTATION_TARGETS);
    if (!is_told && router_return(router, edge, target, state, is_return))
        return;
    if (is_return && !is_told && !edge.callee && returns_past_arguments(router, target, state)) {
        edge.assumes |= ASSUMES_BALANCE;
        router_end(router, edge, EXIT_GUESSED);
    } else if (edge.callee ? find_targets(router->estimate, target, &targets)
                           : router_targets(router, target, &targets)) {
        edge.assumes |= targets.assumed ? ASSUMES_TABLE : 0;
        EACH(site, targets.sites)
            go_to(router, &edge, *site);
    } else if (site_note(router->site, ANNOTATION_RETURNS)) {
        router_end(router, edge, EXIT_GUESSED);
    } else {
        bool patched = router->code->variable >> router->code->behaviour.target & 1;
        router_lose(router, edge,
                    value_is_constant(target) ? GAP_NOT_CODE
                    : is_return               ? GAP_RETURN
                    : patched                 ? GAP_PATCHED
                                              : GAP_JUMP);
    }
}

// Every entry gets its edge, so that edges do not come and go as more is found of the index.
static void branch_by_case(const Router *router, const Effect *effect) {
    enum { ENTRY_SIZE = 2, MOST_CASES = 1 << 15 };
    Estimate *estimate = router->estimate;
    const Codes *codes = &effect->codes;
    Edge edge = {.outcome = OUTCOME_TAKEN, .possible = true};
    if (!value_is_constant(&codes->right) || codes->right.low >= MOST_CASES) {
        Value anywhere = value_unknown(router->states->mask);
        want(router, &codes->right);
        router_arrive(router, (Edge){.possible = true}, &anywhere, router->state, false);
        return;
    }
    Address table = address_after(router);
    Edge past = {.outcome = OUTCOME_NOT_TAKEN, .possible = codes->left.high > codes->right.low};
    router_go_past(router, past, ((int64_t)codes->right.low + 1) * ENTRY_SIZE);
    for (uint32_t index = 0; index <= codes->right.low; index++) {
        Value offset;
        Value selected = codes->left;
        edge.possible = arc_confine((Arc){index, 1}, &selected, router->states->mask);
        if (memory_constant(estimate->memory, table + index * ENTRY_SIZE, ENTRY_SIZE, &offset) &&
            value_is_constant(&offset))
            go_to(router, &edge,
                  site_at(&estimate->sites, table + (Address)as_signed(offset.low, UINT16_MAX)));
        else
            router_lose(router, edge, GAP_JUMP);
    }
}

static void branch(const Router *router, const Effect *effect) {
    for (Outcome outcome = OUTCOME_NOT_TAKEN; outcome <= OUTCOME_TAKEN; outcome++) {
        Edge edge = {.outcome = (uint8_t)outcome};
        edge.possible = codes_assume(router->states, NULL, &effect->codes,
                                     router->code->behaviour.condition, outcome == OUTCOME_TAKEN);
        if (outcome == OUTCOME_NOT_TAKEN)
            router_go_past(router, edge, 0);
        else
            router_arrive(router, edge, &effect->target, router->state, false);
    }
}

// Of a shift that can go either way, only a negative `length` says which way it does.
static void take_places(Draft *draft, const Annotation *length) {
    Facts *facts = &draft->facts;
    bool is_signed = length->least < 0;
    bool rightwards = !is_signed && facts->count_known && facts->most_count < 0;
    draft->either_direction = !is_signed && !facts->count_known;
    int64_t half = INT64_C(1) << (draft->code->behaviour.count.bits - 1);
    int64_t least = MIN(MAX(length->least, -half), half);
    int64_t most = MIN(MAX(length->most, -half), half);
    facts->least_count = (int32_t)(rightwards ? -most : least);
    facts->most_count = (int32_t)(rightwards ? -least : most);
}

// What is inferred holds too. A length that is ORed into a subject joins the bits already there.
static void take_length(Draft *draft, const Annotation *length) {
    const Amount *amount = &draft->code->behaviour.count;
    const Value *encoded = &draft->code->displacements[amount->other];
    Facts *facts = &draft->facts;
    bool is_ored = amount->form == AMOUNT_LENGTH_CODE && amount->other != amount->access;
    int64_t least = MAX(length->least, facts->least_count);
    int64_t most = length->most + (is_ored ? MIN(encoded->high, UINT8_MAX) : 0);
    if (is_ored && length->least == length->most && value_is_constant(encoded))
        least = most = ((MAX(length->most, 1) - 1) | encoded->low) + 1;
    most = MIN(most, facts->most_count);
    if (least > most)
        return;
    facts->least_count = (int32_t)least;
    facts->most_count = (int32_t)most;
}

static void take_facts(Draft *draft, const Effect *effect) {
    const Note *length = site_note(draft->site, ANNOTATION_LENGTH);
    const Amount *amount = &draft->code->behaviour.count;
    draft->facts = effect->facts;
    draft->either_direction = false;
    if (!amount->bits || value_is_constant(&effect->count))
        return;
    draft->wants |= effect->count.needs;
    if (!length)
        return;
    (amount->form == AMOUNT_SIGNED ? take_places : take_length)(draft, length->annotation);
    draft->facts.count_known = true;
}

// Whether an earlier visit has made the only edge that it can ever have.
static bool goes_straight_on(const Draft *draft) {
    return draft->edges.count == 1 && draft->code && !draft->code->patched &&
           draft->code->behaviour.transfer == TRANSFER_NONE && !draft->code->behaviour.count.bits;
}

bool find_routes(Explorer *explorer, Index node, const State *state, const Effect *effect) {
    Draft *draft = &explorer->drafts.items[node];
    if (goes_straight_on(draft)) {
        draft->facts = effect->facts;
        return true;
    }
    Router router = {explorer, explorer->estimate, &explorer->estimate->states,
                     node,     draft->site,        draft->code,
                     state};
    Edge plain = {.possible = true};
    draft->edges.count = 0;
    draft->wants = 0;
    draft->only_callee = NULL;
    draft->known_target = NO_ADDRESS;
    if (site_note(router.site, ANNOTATION_NEVER))
        return true;
    if (!router.code) {
        router_lose(&router, plain, GAP_NOT_CODE);
        return true;
    }
    Transfer transfer = router.code->behaviour.transfer;
    router.site->ends_block |= transfer != TRANSFER_NONE || router.code->patched;
    router.site->branches = transfer == TRANSFER_BRANCH;
    if (router.code->patched) {
        router.site->patched = true;
        plain = (Edge){
            .gap = gap_here(&router, GAP_PATCHED), .passage = PASSAGE_UNSEEN, .possible = true};
        router_end(&router, plain, EXIT_LOST);
        router_go_past(&router, plain, 0);
        return true;
    }
    take_facts(draft, effect);
    switch (transfer) {
    case TRANSFER_WAIT:
        plain.gap = unseen_edge(&router, GAP_WAIT).gap;
        router_go_past(&router, plain, 0);
        break;
    case TRANSFER_NONE:
        router_go_past(&router, plain, 0);
        break;
    case TRANSFER_BRANCH:
        (router.code->behaviour.has_cases ? branch_by_case : branch)(&router, effect);
        break;
    case TRANSFER_JUMP:
    case TRANSFER_RETURN:
        route_jump(&router, &effect->target);
        break;
    case TRANSFER_CALL:
        return route_call(&router, &effect->target);
    case TRANSFER_TRAP:
        route_trap(&router);
        break;
    case TRANSFER_HALT:
        explorer->unbalanced |= state->called_unseen &&
                                as_signed(state->registers[router.states->stack_register].offset,
                                          router.states->mask) < 0;
        router_end(&router, plain, EXIT_HALT);
        break;
    case TRANSFER_FAULT:
        router_lose(&router, plain, GAP_NOT_CODE);
        break;
    }
    return true;
}
