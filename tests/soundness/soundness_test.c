// Holds the bounds of random programs against the paths that they really take on a simulator.
//
//     SOUNDNESS_PROGRAMS=20000 SOUNDNESS_SEED=1 build/tests/soundness/soundness_test [MACHINE]
//
// Half the programs are also given annotations that their run showed to be true. A failure prints
// the seed, the figures and, the first time, the source and those annotations.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "asm/assemble.h"
#include "flow/profile.h"
#include "program/facts.h"
#include "program/link.h"
#include "tests/soundness/path.h"
#include "tests/support/testing.h"

enum { USUAL_PROGRAMS = 200, SPANS_TRIED = 12 };

typedef enum { OF_ROUTINE, OF_LABEL, OF_SPAN, OF_TRIP, OF_COUNT, CHECK_KINDS } CheckKind;

typedef struct {
    uint64_t programs, halted, failed, instructions, annotations, bounded_programs;
    struct {
        uint64_t made, with_worst;
    } checks[CHECK_KINDS];
} Tally;

typedef struct {
    Arena arena;
    Diagnostics diagnostics;
    uint64_t seed, random;
    Generated generated;
    const CostModel *model;
    Program program;
    RealPath path;
    Estimate *estimate;
    Label *label_at;  // for each address
    bool *is_head;    // likewise, as the analysis has it
    IndexList starts; // the steps from which a label's bounds are promised
    Text assumed, failure;
    Tally *tally;
} Trial;

static void fault(Trial *trial, const char *format, ...) PRINTF_LIKE(2);
static void fault(Trial *trial, const char *format, ...) {
    if (trial->failure.length)
        return;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&trial->failure, format, arguments);
    va_end(arguments);
}

static bool build_and_run(Trial *trial, Bench *bench) {
    const char *source = bench_write(bench, trial->generated.file_name, trial->generated.source);
    trial->model =
        cost_model_load(&trial->arena, trial->generated.cpu, NOWHERE, &trial->diagnostics);
    assert_non_null(trial->model);
    trial->program = (Program){.arena = &trial->arena, .machine = trial->model->machine};
    return assemble(&trial->program, source, &(AssemblyOptions){.model = trial->model},
                    &trial->diagnostics) &&
           program_link(&trial->program, &(LinkOptions){0}, &trial->diagnostics) &&
           real_path_record(&trial->arena, &trial->generated, &trial->program, trial->model,
                            &trial->path, &trial->diagnostics);
}

static void assume(Trial *trial, const char *fact) {
    text_printf(&trial->assumed, " --assume '%s'", fact);
    facts_assume(&trial->program, fact, &trial->diagnostics);
    trial->tally->annotations++;
}

static void add_true_annotations(Trial *trial) {
    const Generated *generated = &trial->generated;
    for (Index i = 0; i < generated->loops.count; i++) {
        LoopRuns runs = trial->path.loops[i];
        if (!runs.most || generated->loops.items[i].is_hidden || !random_below(&trial->random, 3))
            continue;
        if (generated->loops.items[i].most_given) {
            runs.least = MIN(runs.least, 1);
            runs.most = MAX(runs.most, generated->loops.items[i].most_given);
        } else if (random_below(&trial->random, 2)) {
            runs.least = runs.least ? 1 + random_below(&trial->random, runs.least) : 0;
            runs.most += random_below(&trial->random, 3);
        }
        assume(trial, arena_printf(&trial->arena, "L%u: loop %u..%u", generated->loops.items[i].top,
                                   runs.least, runs.most));
    }
    EACH(arm, generated->arms) {
        Address address = generated_address(&trial->program, *arm);
        Index branch = program_statement_at(&trial->program, address - 1);
        Address from = statement_address(&trial->program, &trial->program.statements.items[branch]);
        bool passed_by = trial->path.counts[from] && !trial->path.counts[address];
        if (passed_by && random_below(&trial->random, 2))
            assume(trial, arena_printf(&trial->arena, "L%u: never", *arm));
    }
}

// The path from step `from` ended somewhere from `soonest` to `latest`, or had not ended when the
// run was cut short.
static void check(Trial *trial, CheckKind kind, const char *what, Bounds bounds, Index from,
                  Index soonest, Index latest) {
    const Step *steps = trial->path.steps.items;
    Index known_until = soonest == NO_INDEX ? trial->path.length : soonest;
    Time least = steps[known_until].before.least - steps[from].before.least;
    Time most =
        latest == NO_INDEX ? TIME_LIMIT : steps[latest].before.most - steps[from].before.most;
    trial->tally->checks[kind].made++;
    trial->tally->checks[kind].with_worst += !bounds.open;
    if (!bounds.exists && latest != NO_INDEX)
        fault(trial, "%s is said to have no path, but ran from step %u", what, from);
    else if (bounds.exists && (bounds.best > most || (!bounds.open && bounds.worst < least)))
        fault(trial,
              "%s took %" PRId64 " from step %u to %u; best is %" PRId64 " and worst %" PRId64,
              what, least, from, known_until, bounds.best, bounds.open ? -1 : bounds.worst);
    else if (bounds.exists &&
             (bounds.typical < bounds.best || (!bounds.open && bounds.typical > bounds.worst)))
        fault(trial, "the typical time of %s, %" PRId64 ", is outside its bounds", what,
              bounds.typical);
}

static bool query(Trial *trial, const char *what, Bounds *bounds) {
    Answer answer;
    if (!estimate_query(trial->estimate, what, &answer, &trial->diagnostics)) {
        fault(trial, "%s ran, but its query is refused", what);
        return false;
    }
    if (!answer.bounds.open != !answer.unknowns.count)
        fault(trial, "%s must have either a worst time or unknowns", what);
    *bounds = answer.bounds;
    return true;
}

static void find_starts(Trial *trial) {
    trial->label_at = NEW_ARRAY(&trial->arena, Label, trial->program.high);
    trial->is_head = NEW_ARRAY(&trial->arena, bool, trial->program.high);
    EACH(place, trial->generated.places) {
        // A .WORD that only an unresolved jump reaches is data, for all that anyone can tell.
        Address address = generated_address(&trial->program, *place);
        Index statement = program_statement_at(&trial->program, address);
        if (trial->program.statements.items[statement].kind == STATEMENT_INSTRUCTION ||
            estimate_line(trial->estimate, statement).timed)
            trial->label_at[address] = *place;
    }
    Loops loops = estimate_loops(trial->program.arena, trial->estimate);
    EACH(loop, loops)
        trial->is_head[loop->head] = true;
    for (Index i = 0; i < trial->path.length; i++) {
        const Step *step = &trial->path.steps.items[i];
        bool enters_at_head =
            step->loop != NO_INDEX && step->entered == i && trial->is_head[step->address];
        if (trial->label_at[step->address] && (step->first || enters_at_head))
            PUSH(&trial->arena, trial->starts, i);
    }
}

typedef struct {
    const char *what; // NULL until it is asked
    Bounds bounds;
} Asked;

static void check_labels(Trial *trial) {
    Asked *labels = NEW_ARRAY(&trial->arena, Asked, trial->program.high);
    EACH(start, trial->starts) {
        const Step *step = &trial->path.steps.items[*start];
        const Activation *activation = &trial->path.activations.items[step->activation];
        Asked *asked = &labels[step->address];
        if (!asked->what) {
            asked->what = arena_printf(&trial->arena, "L%u", trial->label_at[step->address]);
            if (!query(trial, asked->what, &asked->bounds))
                return;
        }
        bool is_entry = activation->first == *start;
        check(trial, is_entry ? OF_ROUTINE : OF_LABEL, asked->what, asked->bounds, *start,
              is_entry ? activation->end : activation->body_end, activation->end);
    }
}

static void check_span(Trial *trial, Address from, Address to) {
    const Step *steps = trial->path.steps.items;
    const char *what =
        arena_printf(&trial->arena, "L%u..L%u", trial->label_at[from], trial->label_at[to]);
    Bounds bounds;
    if (!query(trial, what, &bounds))
        return;
    Index arrival = 0;
    EACH(start, trial->starts) {
        if (steps[*start].address != from)
            continue;
        while (arrival < trial->path.length && (arrival <= *start || steps[arrival].address != to))
            arrival++;
        if (arrival < trial->path.length &&
            arrival < trial->path.activations.items[steps[*start].activation].body_end)
            check(trial, OF_SPAN, what, bounds, *start, arrival, arrival);
    }
}

// Each pair is one that some activation joined.
static void check_spans(Trial *trial) {
    const Step *steps = trial->path.steps.items;
    for (int i = 0; i < SPANS_TRIED; i++) {
        Index from = trial->starts.items[random_below(&trial->random, trial->starts.count)];
        Index end = trial->path.activations.items[steps[from].activation].body_end;
        if (end == NO_INDEX)
            end = trial->path.length;
        Index to = from + random_below(&trial->random, end - from);
        while (to < end && !trial->label_at[steps[to].address])
            to++;
        if (to < end && steps[to].address != steps[from].address)
            check_span(trial, steps[from].address, steps[to].address);
    }
}

// From a label round to itself, without leaving its loop, and passing the loop's top once.
static void check_trips(Trial *trial) {
    const Step *steps = trial->path.steps.items;
    Asked *labels = NEW_ARRAY(&trial->arena, Asked, trial->program.high);
    Index *latest = NEW_ARRAY(&trial->arena, Index, trial->program.high);
    for (Index i = 0; i < trial->path.length; i++) {
        Label label = trial->label_at[steps[i].address];
        if (!label || steps[i].loop == NO_INDEX)
            continue;
        const LoopNote *loop = &trial->generated.loops.items[steps[i].loop];
        if (loop->is_hidden || loop->may_be_two)
            continue;
        Index from = latest[steps[i].address];
        latest[steps[i].address] = i;
        if (!from || steps[from].entered != steps[i].entered ||
            steps[from].tops + 1 != steps[i].tops)
            continue;
        Asked *asked = &labels[steps[i].address];
        if (!asked->what) {
            asked->what = arena_printf(&trial->arena, "L%u..L%u", label, label);
            if (!query(trial, asked->what, &asked->bounds))
                return;
        }
        check(trial, OF_TRIP, asked->what, asked->bounds, from, i, i);
    }
}

static void check_counts(Trial *trial) {
    Profile profile = estimate_profile(trial->estimate, trial->program.start);
    uint64_t foreseen = 0;
    EACH(instruction, profile.instructions)
        foreseen += trial->path.counts[instruction->address];
    bool sees_all = foreseen == trial->path.length;
    if (!sees_all && !profile.total.open)
        fault(trial, "instructions ran that are not in the profile, though its worst is known");
    trial->tally->bounded_programs += !profile.total.open;
    EACH(instruction, profile.instructions) {
        uint32_t count = trial->path.counts[instruction->address];
        trial->tally->checks[OF_COUNT].made++;
        trial->tally->checks[OF_COUNT].with_worst += isfinite(instruction->count.most) != 0;
        if ((trial->path.halted && count < instruction->count.least) ||
            (sees_all && count > instruction->count.most))
            fault(trial, "%s ran %u times; the profile has %g to %g",
                  place_name(&trial->arena, &trial->program, instruction->address), count,
                  instruction->count.least, instruction->count.most);
    }
}

static void judge(Trial *trial) {
    trial->tally->halted += trial->path.halted;
    trial->tally->instructions += trial->path.length;
    if (trial->path.halted && random_below(&trial->random, 2))
        add_true_annotations(trial);
    trial->estimate =
        estimate_program(&trial->arena, &trial->program, trial->model, &trial->diagnostics);
    if (trial->diagnostics.errors) {
        fault(trial, "true annotations are refused");
        return;
    }
    find_starts(trial);
    check_labels(trial);
    check_spans(trial);
    check_trips(trial);
    check_counts(trial);
}

static void try_seed(Bench *bench, Writer *writer, uint64_t seed, Tally *tally) {
    Trial trial = {.seed = seed, .random = ~seed, .tally = tally};
    trial.generated = writer(&trial.arena, seed);
    tally->programs++;
    if (build_and_run(&trial, bench))
        judge(&trial);
    else
        fault(&trial, "it does not assemble and run");
    if (trial.failure.length) {
        printf("seed %" PRIu64 ": %s\n%s", seed, text_string(&trial.failure),
               text_string(&trial.diagnostics.text));
        if (!tally->failed++)
            printf("; --cpu %s%s\n%s", trial.generated.cpu, text_string(&trial.assumed),
                   trial.generated.source);
        fflush(stdout);
    }
    text_free(&trial.assumed);
    text_free(&trial.failure);
    diagnostics_free(&trial.diagnostics);
    arena_free(&trial.arena);
}

static void print_tally(const Tally *tally) {
    static const char *const names[] = {"routines", "labels", "spans", "trips", "counts"};
    printf("%" PRIu64 " programs, %" PRIu64 " halted, %" PRIu64 " with a worst time, %" PRIu64
           " failed; %" PRIu64 " instructions run, %" PRIu64 " annotations\n",
           tally->programs, tally->halted, tally->bounded_programs, tally->failed,
           tally->instructions, tally->annotations);
    for (CheckKind kind = 0; kind < CHECK_KINDS; kind++)
        printf("%12" PRIu64 " checks of %-8s %12" PRIu64 " with worst known\n",
               tally->checks[kind].made, names[kind], tally->checks[kind].with_worst);
}

static void real_paths_stay_inside_the_bounds(Bench *bench, Writer *writer) {
    uint64_t first = number_asked("SOUNDNESS_SEED", 1);
    uint64_t count = number_asked("SOUNDNESS_PROGRAMS", USUAL_PROGRAMS);
    Tally tally = {0};
    for (uint64_t i = 0; i < count; i++)
        try_seed(bench, writer, first + i, &tally);
    print_tally(&tally);
    assert_int_equal(tally.failed, 0);
    if (count < USUAL_PROGRAMS)
        return;
    // An analysis that knew nothing would pass every check above.
    assert_true(tally.halted * 10 >= count * 9);
    assert_true(tally.bounded_programs * 5 >= count);
    for (CheckKind kind = 0; kind < CHECK_KINDS; kind++)
        assert_true(tally.checks[kind].with_worst >= count);
}

static void pdp11(void **state) {
    real_paths_stay_inside_the_bounds(*state, write_pdp11_program);
}

static void vax(void **state) {
    real_paths_stay_inside_the_bounds(*state, write_vax_program);
}

static void s370(void **state) {
    real_paths_stay_inside_the_bounds(*state, write_s370_program);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(pdp11),
        BENCH_TEST(vax),
        BENCH_TEST(s370),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
