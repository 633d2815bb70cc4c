// Adds up each instruction's runs over all the graphs that a run can enter, callers first.
#include "flow/profile.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "flow/gap.h"
#include "flow/time/counting.h"
#include "flow/time/summary.h"

typedef struct {
    const Graph *caller;
    Index node;
} Call;

// A graph's part in the run.
typedef struct {
    bool entered;
    Spread entries;
    LIST(Call) calls;
    Index *loops; // the place of each of its loops in the profile
} Part;

typedef struct {
    Estimate *estimate;
    Profile profile;
    const Graph *root;
    Part *parts;     // by Graph.finished
    Table places;    // of instructions and loops in the profile's lists
    bool open_ended; // code that is not followed may run, and may run any of the rest
} Profiler;

// The place kept under a key, which is `next` if the key is new.
static Index place_for(Profiler *profiler, const Site *site, Index kind, Index next) {
    Arena *scratch = profiler->estimate->scratch;
    const Index key[] = {site->address, kind};
    void **slot = table_slot(&profiler->places, scratch, key, sizeof key);
    if (!*slot)
        *slot = arena_copy(scratch, &next, sizeof next);
    return *(Index *)*slot;
}

static ProfiledInstruction *instruction_for(Profiler *profiler, const Graph *graph,
                                            const Site *site) {
    Arena *arena = profiler->estimate->arena;
    Profile *profile = &profiler->profile;
    Index place = place_for(profiler, site, NO_INDEX, profile->instructions.count);
    if (place < profile->instructions.count)
        return &profile->instructions.items[place];
    const Note *never = site_note(site, ANNOTATION_NEVER);
    const Note *targets = site_note(site, ANNOTATION_TARGETS);
    ProfiledInstruction made = {site->address, graph->routine->site->address, NO_INDEX,
                                .never = never ? never->annotation : NULL,
                                .targets = targets ? targets->annotation : NULL};
    if (targets)
        EACH(target, targets->places)
            PUSH(arena, made.destinations, (*target)->address);
    PUSH(arena, profile->instructions, made);
    return &LAST(profile->instructions);
}

static void add_spread(Spread *total, Spread count, Spread each) {
    total->least += times(count.least, each.least);
    total->typical += times(count.typical, each.typical);
    total->most += times(count.most, each.most);
}

static Spread spread_of(const Figure *figure) {
    return (Spread){(double)figure->best, figure->typical,
                    figure->open ? INFINITY : (double)figure->worst};
}

static void add_call(Profiler *profiler, const Graph *graph, Index node, const Edge *edge,
                     Spread count, double typical) {
    Part *callee = &profiler->parts[edge->callee->finished];
    callee->entered = true;
    callee->entries.typical += typical;
    if (callee->calls.count && LAST(callee->calls).caller == graph &&
        LAST(callee->calls).node == node)
        return;
    PUSH(profiler->estimate->scratch, callee->calls, (Call){graph, node});
    callee->entries.least += graph_sole_callee(graph, node) ? count.least : 0;
    callee->entries.most += count.most;
}

static bool runs_unseen_code(const Graph *graph, const Edge *edge) {
    bool is_outside = edge->assumes & ASSUMES_RETURN;
    bool halts = edge->to == NO_INDEX && graph->exits.items[edge->exit].kind == EXIT_HALT;
    return edge->passage == PASSAGE_UNSEEN && !is_outside && !halts;
}

static void add_node(Profiler *profiler, const Graph *graph, Index index, const Counts *counts) {
    Estimate *estimate = profiler->estimate;
    const Node *node = &graph->nodes.items[index];
    const Part *part = &profiler->parts[graph->finished];
    Spread count = {0};
    add_spread(&count, part->entries, counts->nodes[index]);
    Figure own = NO_PATH;
    Figure outside = NO_PATH;
    EACH_EDGE(edge, graph, index) {
        if (!edge->possible || !node->live || (edge->gap && edge->gap->kind == GAP_ENDLESS))
            continue;
        Instruction instruction;
        Price price = node_price(estimate, node, edge->outcome, &instruction);
        Figure priced =
            figure_weighted(figure_of_price(price), counts->edges[edge - graph->edges.items]);
        if (price.unbounded || node->site->patched)
            priced.open = figure_of_gap(gap_at(estimate, node->site, GAP_UNPRICED)).open;
        own = figure_either(NULL, &own, &priced);
        Figure spent = edge->callee ? NO_TIME : edge_outside(estimate, node, edge, NULL);
        outside = figure_either(NULL, &outside, &spent);
        profiler->open_ended |= runs_unseen_code(graph, edge);
        if (edge->callee)
            add_call(profiler, graph, index, edge, count,
                     part->entries.typical * counts->edges[edge - graph->edges.items]);
    }
    ProfiledInstruction *total = instruction_for(profiler, graph, node->site);
    if (node->loop != NO_INDEX)
        total->loop = part->loops[node->loop];
    add_spread(&total->count, count, (Spread){1, 1, 1});
    add_spread(&total->time, count, spread_of(&own));
    add_spread(&total->outside, count, spread_of(&outside));
}

static bool is_entered(const Profiler *profiler, const Occurrence *seen) {
    return seen->node != NO_INDEX && profiler->parts[seen->graph->finished].entered &&
           seen->graph->nodes.items[seen->node].live;
}

static void add_loop(Profiler *profiler, const Graph *graph, Index index) {
    Estimate *estimate = profiler->estimate;
    Profile *profile = &profiler->profile;
    const GraphLoop *loop = &graph->loops.items[index];
    const Node *head = &graph->nodes.items[loop->head];
    Index place = profiler->parts[graph->finished].loops[index] =
        place_for(profiler, head->site, head->is_joint, profile->loops.count);
    // The head of an outer loop that shares it also runs for the inner one.
    if (place == profile->loops.count)
        PUSH(estimate->arena, profile->loops,
             (ProfiledLoop){loop_view(estimate, graph, loop), .bounded = !head->is_joint});
    if (!head->live)
        return;
    ProfiledLoop *total = &profile->loops.items[place];
    widen_count(&total->loop, loop);
    total->may_miss_head |= loop->side_entries.count > 0;
    if (loop->loses)
        total->loop.least = 1;
    total->bounded &= loop->origin != COUNT_UNKNOWN && loop->origin != COUNT_WAITED;
}

static void add_graph(Profiler *profiler, const Graph *graph) {
    Estimate *estimate = profiler->estimate;
    Solver solver;
    solver_open(&solver, estimate, graph, NULL);
    Counts counts = count_runs(&solver);
    profiler->parts[graph->finished].loops =
        NEW_ARRAY(estimate->scratch, Index, graph->loops.count);
    for (Index loop = 0; loop < graph->loops.count; loop++)
        add_loop(profiler, graph, loop);
    for (Index node = 0; node < graph->nodes.count; node++)
        if (!graph->nodes.items[node].is_joint && !graph->nodes.items[node].site->is_mask)
            add_node(profiler, graph, node, &counts);
}

static void add_entry(Profiler *profiler, ProfiledLoop *loop, const Site *from, bool always,
                      Index by_call) {
    Index place =
        place_for(profiler, from, 2 + 2 * (Index)(loop - profiler->profile.loops.items) + by_call,
                  loop->entries.count);
    unsigned graphs = 0;
    for (const Occurrence *seen = from->occurrences; seen; seen = seen->next)
        graphs += is_entered(profiler, seen);
    if (place == loop->entries.count)
        PUSH(profiler->estimate->arena, loop->entries,
             (LoopEntry){from->address, always && graphs == 1});
}

static bool has_one_way(const Graph *graph, Index node) {
    unsigned ways = 0;
    EACH_EDGE(edge, graph, node)
        ways += edge->possible;
    return ways == 1;
}

// Entering a joint enters the loop whose head it stands for.
static void add_entries_by(Profiler *profiler, const Graph *graph, Index from, Index to) {
    const Part *part = &profiler->parts[graph->finished];
    bool by_joint = graph->nodes.items[to].is_joint;
    if (by_joint)
        to = graph->edges.items[graph->nodes.items[to].edges.first].to;
    for (Index index = graph->nodes.items[to].loop; index != NO_INDEX;
         index = graph->loops.items[index].parent) {
        const GraphLoop *loop = &graph->loops.items[index];
        ProfiledLoop *total = &profiler->profile.loops.items[part->loops[index]];
        if (loop_holds(loop, from))
            break;
        if (from != NO_INDEX) {
            add_entry(profiler, total, graph->nodes.items[from].site,
                      to == loop->head && has_one_way(graph, from), false);
            continue;
        }
        total->holds_start |= graph == profiler->root;
        total->bounded &= !profiler->open_ended && (graph != profiler->root || to == loop->head);
        EACH(call, part->calls)
            add_entry(profiler, total, call->caller->nodes.items[call->node].site,
                      to == loop->head && graph_sole_callee(call->caller, call->node), true);
    }
}

// A head's count says nothing of its loop if some routine runs the same instruction otherwise.
static void finish_loops(Profiler *profiler, const Graph *graph) {
    add_entries_by(profiler, graph, NO_INDEX, graph->entry);
    for (Index node = 0; node < graph->nodes.count; node++)
        EACH_EDGE(edge, graph, node)
            if (edge->possible && edge->to != NO_INDEX && graph->nodes.items[node].live &&
                !graph->nodes.items[node].is_joint)
                add_entries_by(profiler, graph,
                               graph->nodes.items[node].site->is_mask ? NO_INDEX : node, edge->to);
    for (Index index = 0; index < graph->loops.count; index++) {
        ProfiledLoop *total =
            &profiler->profile.loops.items[profiler->parts[graph->finished].loops[index]];
        const Site *head = graph->nodes.items[graph->loops.items[index].head].site;
        total->bounded &= !(profiler->open_ended && graph->given.count);
        for (const Occurrence *seen = head->occurrences; seen; seen = seen->next)
            total->bounded &= !is_entered(profiler, seen) || loop_headed_by(seen, false);
    }
}

static int by_address(const void *left, const void *right) {
    Address one = ((const ProfiledInstruction *)left)->address;
    Address other = ((const ProfiledInstruction *)right)->address;
    return (one > other) - (one < other);
}

static void finish_instructions(Profiler *profiler) {
    Profile *profile = &profiler->profile;
    if (profiler->open_ended)
        EACH(instruction, profile->instructions) {
            instruction->count.most = instruction->time.most = INFINITY;
            instruction->outside.most = times(instruction->outside.most, INFINITY);
        }
    EACH(site, profiler->estimate->sites.all)
        if (site_note(*site, ANNOTATION_NEVER)) {
            ProfiledInstruction *never = instruction_for(profiler, profiler->root, *site);
            never->count = never->time = (Spread){0};
        }
    SORT(profile->instructions, by_address);
}

Profile estimate_profile(Estimate *estimate, Address start) {
    Site *site = site_at(&estimate->sites, start);
    if (!site)
        return (Profile){0};
    Scratch scratch;
    scratch_begin(estimate, &scratch);
    Profiler profiler = {estimate, .root = graph_from(estimate, site, true)};
    profiler.profile.total = bounds_of(estimate, profiler.root->time, site);
    profiler.parts = NEW_ARRAY(estimate->scratch, Part, estimate->graphs.count);
    profiler.parts[profiler.root->finished] = (Part){true, .entries = {1, 1, 1}};
    for (Index i = estimate->graphs.count; i-- > 0;)
        if (profiler.parts[i].entered)
            add_graph(&profiler, estimate->graphs.items[i]);
    for (Index i = 0; i < estimate->graphs.count; i++)
        if (profiler.parts[i].entered)
            finish_loops(&profiler, estimate->graphs.items[i]);
    finish_instructions(&profiler);
    scratch_end(estimate, &scratch);
    return profiler.profile;
}
