// Analyses a whole program: every routine, and then whatever code no routine reaches.
//
// A store found on the way may hit a word that was taken for a constant. The analysis then starts
// again, knowing that; stores are only ever added, so it ends.
#include "flow/gap.h"
#include "flow/notes.h"

void scratch_begin(Estimate *estimate, Scratch *scratch) {
    *scratch = (Scratch){.is_owner = !estimate->scratch};
    if (scratch->is_owner)
        estimate->scratch = estimate->states.arena = &scratch->own;
}

void scratch_end(Estimate *estimate, Scratch *scratch) {
    if (!scratch->is_owner)
        return;
    arena_free(&scratch->own);
    estimate->scratch = estimate->states.arena = NULL;
}

Graph *graph_from(Estimate *estimate, Site *site, bool dormant) {
    RoutineEntry *routine = routine_at(site);
    if (!routine) {
        const Machine *machine = estimate->program->machine;
        uint8_t link = machine->conventions->link;
        routine =
            routine_entry(estimate, site,
                          link ? (Calling){link, .addressed = true}
                               : (Calling){FIRST_STACK_HOLDER, .link_bytes = machine->word_size});
        routine->dormant = dormant && (routine->dormant || !routine->general);
    }
    return routine_graph(estimate, routine);
}

// A module of nothing but tables may still name itself on its END.
static Site *start_site(Estimate *estimate) {
    Address start = estimate->program->start;
    if (start == NO_ADDRESS)
        return NULL;
    uint8_t bytes[MAX_INSTRUCTION_BYTES];
    Instruction first;
    bool has_code = estimate->sites.all.count ||
                    estimate->program->machine->decode(
                        bytes, program_read(estimate->program, start, bytes, sizeof bytes), &first);
    return has_code ? site_at(&estimate->sites, start) : NULL;
}

// An address held as data is an entry, such as a handler's, if nothing else leads to it. If some
// jump or call is not followed, every such address is, unless only a table that was followed has
// it.
static void analyse_routines(Estimate *estimate) {
    Sites *sites = &estimate->sites;
    for (Index i = 0; i < sites->all.count; i++)
        for (RoutineEntry *routine = sites->all.items[i]->entries; routine; routine = routine->next)
            routine_graph(estimate, routine);
    if (start_site(estimate))
        graph_from(estimate, start_site(estimate), false);
    for (Index i = 0; i < sites->all.count; i++)
        if (sites->all.items[i]->exported)
            graph_from(estimate, sites->all.items[i], false);
    for (Index i = 0; i < sites->all.count; i++) {
        Site *site = sites->all.items[i];
        if (site->mentions && !site->tabled && !site->reached)
            graph_from(estimate, site, false);
        else if (!site->recorded && !site->executed && sites->by_statement[site->statement] == site)
            graph_from(estimate, site, true);
    }
    for (Index i = 0; estimate->lost_at && i < sites->all.count; i++)
        if (sites->all.items[i]->mentions > sites->all.items[i]->tabled)
            graph_from(estimate, sites->all.items[i], false);
}

// General graphs have marked their callees already, while those were at hand.
static void mark_used_variants(Estimate *estimate) {
    for (Index i = estimate->variants.count; i-- > 0;)
        if (estimate->variants.items[i]->used)
            graph_mark_used(estimate->variants.items[i]);
}

// A routine that is never called may be all `never`, but the program must be able to run.
static void check_start(Estimate *estimate) {
    Site *site = start_site(estimate);
    estimate->start = site ? graph_from(estimate, site, false) : NULL;
    if (!site || figure_exists(&estimate->start->time))
        return;
    for (Index i = 0; i < estimate->program->annotations.count; i++)
        if (estimate->notes[i].annotation->kind == ANNOTATION_NEVER) {
            refute(estimate, NULL, &estimate->notes[i],
                   "no path from the program's start avoids every 'never'");
            return;
        }
}

static void analyse(Estimate *estimate) {
    const Program *program = estimate->program;
    estimate->sites =
        (Sites){estimate->arena, estimate->memory,
                .by_statement = NEW_ARRAY(estimate->arena, Site *, program->statements.count)};
    states_init(&estimate->states, program->machine, estimate->arena, estimate->scratch);
    survey_program(estimate);
    estimate->memory->outdated = false;
    estimate->nodes_left =
        NODES_FOR_ANY_PROGRAM + (size_t)NODES_FOR_EACH_INSTRUCTION * estimate->sites.all.count;
    attach_notes(estimate);
    analyse_routines(estimate);
}

static void warn_of_missing_instructions(const Estimate *estimate, Diagnostics *diagnostics) {
    const Program *program = estimate->program;
    EACH(site, estimate->lacking) {
        Instruction instruction;
        if (site_decode(program, (*site)->address, &instruction))
            program_report(program, (*site)->statement, diagnostics, SEVERITY_WARNING,
                           "the %s (%s) has no %s instruction", estimate->model->title,
                           estimate->model->name, program->machine->mnemonic(instruction.opcode));
    }
}

Estimate *estimate_program(Arena *arena, const Program *program, const CostModel *model,
                           Diagnostics *diagnostics) {
    Estimate *estimate = NEW(arena, Estimate);
    Memory *memory = NEW(arena, Memory);
    memory_init(memory, arena, program);
    Scratch scratch;
    scratch_begin(estimate, &scratch);
    arena_alloc(estimate->scratch, 1); // keeps one chunk from being freed with every routine
    do {
        *estimate = (Estimate){arena, estimate->scratch, NULL, program, model, .memory = memory};
        analyse(estimate);
    } while (memory->outdated);
    mark_used_variants(estimate);
    check_start(estimate);
    warn_of_missing_instructions(estimate, diagnostics);
    report_notes(estimate, diagnostics);
    scratch_end(estimate, &scratch);
    return estimate;
}

const Program *estimate_subject(const Estimate *estimate) {
    return estimate->program;
}

bool estimate_is_patched(const Estimate *estimate, Address address, unsigned size) {
    return memory_is_stored(estimate->memory, address, size);
}

const CostModel *estimate_model(const Estimate *estimate) {
    return estimate->model;
}

// A label on code that later code is loaded over must not borrow that code's time.
static bool is_overlaid(const Program *program, Place place) {
    for (Index at = place.statement; at < program->statements.count; at++) {
        const Statement *statement = &program->statements.items[at];
        if (statement->section != NO_INDEX &&
            statement_address(program, statement) != place.address)
            return false;
        if (statement->kind == STATEMENT_INSTRUCTION || statement->kind == STATEMENT_DATA ||
            statement->kind == STATEMENT_RESERVE)
            return statement->size && program_statement_at(program, place.address) != at;
    }
    return false;
}

Site *site_of_place(Estimate *estimate, Place place) {
    Site *site = site_find(&estimate->sites, place.address);
    return site && site->recorded && !is_overlaid(estimate->program, place) ? site : NULL;
}

Bounds bounds_of(Estimate *estimate, Figure figure, Site *site) {
    if (!figure_exists(&figure))
        return (Bounds){0};
    if (figure.worst >= TIME_LIMIT && !figure.open)
        figure.open = figure_of_gap(gap_at(estimate, site, GAP_OVERFLOW)).open;
    Time typical = figure.typical >= (double)TIME_LIMIT ? TIME_LIMIT : (Time)(figure.typical + 0.5);
    if (!figure.open && typical > figure.worst)
        typical = figure.worst;
    if (typical < figure.best)
        typical = figure.best;
    Time estimated = figure.estimated >= (double)typical ? typical : (Time)(figure.estimated + 0.5);
    return (Bounds){figure.best, typical, figure.worst, figure.open, true, estimated};
}
