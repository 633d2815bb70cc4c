// Where control goes from a call or trap, or from a jump that may stand for one.
#include "flow/graph/router.h"

#include <sys/param.h>

// How many bytes of data follow a call, up to the next instruction; -1 if none comes, or they have
// a label, which makes them more likely a variable after a call that does not return.
static int64_t data_after(const Router *router) {
    const Program *program = router->estimate->program;
    Address start = router->site->address + router->site->size;
    Address at = start;
    for (;;) {
        Index index = program_statement_at(program, at);
        if (index == NO_INDEX && at % program->machine->alignment == 0)
            return -1;
        const Statement *statement = index == NO_INDEX ? NULL : &program->statements.items[index];
        if (statement && statement->kind == STATEMENT_INSTRUCTION)
            return at - start;
        if (statement && program_label_at(program, at))
            return -1;
        at = statement ? statement_address(program, statement) + statement->size : at + 1;
    }
}

// Goes on after a call whose callee does not show exactly where it returns to.
static void resume(const Router *router, Edge edge, bool needs_arguments) {
    const Note *arguments = site_note(router->site, ANNOTATION_ARGS);
    int64_t bytes = arguments ? arguments->annotation->least : data_after(router);
    if (!arguments && bytes > 0)
        edge.assumes |= ASSUMES_ARGUMENTS;
    if (!arguments && (bytes < 0 || (bytes == 0 && needs_arguments)))
        router_lose(router, edge, bytes < 0 ? GAP_NOTHING_FOLLOWS : GAP_ARGUMENTS);
    else
        router_go_past(router, edge, bytes);
}

// The routine that the survey found for it, if it still goes there.
static RoutineEntry *named_callee(const Router *router, const Value *target) {
    RoutineEntry *callee = router->site->callee;
    return callee && value_is_constant(target) && !router->site->notes && !router->site->executes &&
                   callee->site->address == memory_address(router->estimate->memory, target)
               ? callee
               : NULL;
}

// Whether a jump or call names code that the program does not hold.
static bool goes_outside(const Router *router, const Value *target) {
    const Program *program = router->estimate->program;
    if (!value_is_constant(target))
        return router->site->external;
    return program_statement_at(program, memory_address(router->estimate->memory, target)) ==
           NO_INDEX;
}

Edge unseen_edge(const Router *router, GapKind kind) {
    router->site->calls = true;
    Gap *gap = gap_at(router->estimate, router->site, kind);
    return (Edge){.gap = site_note(router->site, ANNOTATION_COST) ? NULL : gap,
                  .passage = PASSAGE_UNSEEN,
                  .possible = true};
}

// Code that is part of the program but not followed may also halt, or reach any place.
static void call_unseen(const Router *router, GapKind kind) {
    Edge edge = unseen_edge(router, kind);
    if (site_note(router->site, ANNOTATION_NORETURN)) {
        edge.gap = NULL;
        router_end(router, edge, EXIT_HALT);
        return;
    }
    if (router->code->behaviour.is_standard && kind != GAP_RECURSION)
        edge.assumes |= ASSUMES_STANDARD;
    if (kind == GAP_SYSTEM_CALL || kind == GAP_EXTERNAL)
        edge.assumes |= ASSUMES_RETURN;
    else if (edge.gap)
        router_end(router, edge, EXIT_LOST);
    resume(router, edge, false);
}

static void exit_program(const Router *router) {
    router_end(router, (Edge){.possible = true, .assumes = ASSUMES_EXIT}, EXIT_HALT);
}

static void call_outside(const Router *router) {
    const Conventions *conventions = router->states->conventions;
    const char *name = router->site->external ? router->site->external->name : "";
    const char *prefix = conventions->system_prefix;
    if (!prefix || strncmp(name, prefix, strlen(prefix)) != 0)
        call_unseen(router, GAP_EXTERNAL);
    else if (strcmp(name, conventions->system_exit) == 0)
        exit_program(router);
    else
        call_unseen(router, GAP_SYSTEM_CALL);
}

void route_jump(const Router *router, const Value *target) {
    Edge edge = {.possible = true};
    const RoutineEntry *routine = router->explorer->graph->routine;
    bool told_outside =
        !value_is_constant(target) &&
        (site_note(router->site, ANNOTATION_COST) || site_note(router->site, ANNOTATION_NORETURN));
    bool is_return = router->code->behaviour.transfer == TRANSFER_RETURN;
    if (!told_outside && (is_return || !goes_outside(router, target))) {
        router_arrive(router, edge, target, router->state, is_return);
    } else if (site_note(router->site, ANNOTATION_NORETURN)) {
        router_end(router, edge, EXIT_HALT);
    } else if (site_note(router->site, ANNOTATION_RETURNS)) {
        router_end(router, edge, EXIT_GUESSED);
    } else {
        // A tail call, which returns to wherever the link leads.
        Value top = state_holder(router->states, router->state, routine->calling.link);
        edge = unseen_edge(router, GAP_EXTERNAL);
        edge.assumes |= ASSUMES_RETURN;
        if (top.link && value_is_from_entry(&top) && top.offset == 0 && !top.skips)
            router_end(router, edge, EXIT_GUESSED);
        else
            router_lose(router, edge, edge.gap ? GAP_EXTERNAL : GAP_RETURN);
    }
}

static void return_from(const Router *router, Edge edge, const Exit *exit) {
    if (exit->kind != EXIT_RETURN) {
        resume(router, edge, exit->kind == EXIT_INEXACT);
        return;
    }
    State state;
    state_copy(router->states, &state, router->state);
    Value target = cross_callee(router->states, &router->code->behaviour, &edge, &state);
    router_arrive(router, edge, &target, &state, true);
}

static void call_graph(const Router *router, Edge edge) {
    const Graph *callee = edge.callee;
    bool has_cost = site_note(router->site, ANNOTATION_COST);
    bool stays = site_note(router->site, ANNOTATION_NORETURN);
    Index edges_before = router_draft(router)->edges.count;
    router->site->calls = true;
    edge.passage = PASSAGE_CALLEE;
    EACH(exit, callee->exits) {
        edge.callee_exit = (uint16_t)(exit - callee->exits.items);
        if (!figure_exists(&exit->time))
            continue;
        if (exit->kind <= EXIT_INEXACT && !stays)
            return_from(router, edge, exit);
        else if (exit->kind == EXIT_HALT || (exit->kind > EXIT_HALT && !has_cost))
            router_end(router, edge, exit->kind);
    }
    if ((has_cost || stays) && router_draft(router)->edges.count == edges_before)
        call_unseen(router, GAP_CALL);
}

// A procedure call must go to a mask, and is priced by the registers that that names. No other may.
static bool suit_call(const Router *router, const Targets *targets) {
    Estimate *estimate = router->estimate;
    Facts *facts = &router_draft(router)->facts;
    Facts found = {.count_known = true, .least_count = INT32_MAX};
    bool needs_mask = router->code->behaviour.frame != FRAME_NONE;
    EACH(site, targets->sites) {
        Value mask;
        if (!needs_mask && (*site)->is_mask)
            return false;
        if (!needs_mask)
            continue;
        if (!site_make_mask(&estimate->sites, (*site)->address) ||
            !memory_constant(estimate->memory, (*site)->address, MASK_SIZE, &mask) ||
            !value_is_constant(&mask))
            return false;
        int32_t saved = __builtin_popcount(mask.low & router->states->conventions->frame.savable);
        found.least_count = MIN(found.least_count, saved);
        found.most_count = MAX(found.most_count, saved);
    }
    if (needs_mask)
        *facts = found;
    return true;
}

bool route_call(const Router *router, const Value *target) {
    const Behaviour *behaviour = &router->code->behaviour;
    Edge edge = {.possible = true};
    // A coroutine's call to its caller.
    if (value_is_from_entry(target) && target->link &&
        router_return(router, edge, target, router->state, false))
        return true;
    RoutineEntry *named = named_callee(router, target);
    if (!named && goes_outside(router, target)) {
        call_outside(router);
        return true;
    }
    // And the caller's call back to it, which goes on in this graph as a jump would.
    if (target->resumes) {
        router_arrive(router, edge, target, router->state, false);
        return true;
    }
    Targets targets = {.sites = {named ? &named->site : NULL, .count = 1}};
    if ((!named && !router_targets(router, target, &targets)) || !suit_call(router, &targets)) {
        call_unseen(router, router->code->variable >> behaviour->target & 1 ? GAP_PATCHED
                            : behaviour->is_standard                        ? GAP_STANDARD_CALL
                                                                            : GAP_CALL);
        return true;
    }
    edge.assumes = targets.assumed ? ASSUMES_TABLE : 0;
    EACH(site, targets.sites) {
        RoutineEntry *routine =
            named ? named : routine_entry(router->estimate, *site, calling_of(behaviour));
        edge.callee = explorer_callee(router->explorer, router->node, routine, router->state);
        if (router->explorer->needed)
            return false;
        if (targets.sites.count == 1)
            router_draft(router)->only_callee = edge.callee;
        if (edge.callee) {
            call_graph(router, edge);
            continue;
        }
        routine->recursive = true;
        call_unseen(router, GAP_RECURSION);
    }
    return true;
}

void route_trap(const Router *router) {
    const Behaviour *behaviour = &router->code->behaviour;
    if (!behaviour->trap_exits || site_note(router->site, ANNOTATION_ARGS) ||
        (behaviour->trap_vector &&
         memory_is_written(router->estimate->memory, behaviour->trap_vector)))
        call_unseen(router, GAP_SYSTEM_CALL);
    else
        exit_program(router);
}
