// `tickasm compare`: what contradicts an estimate, and what must never.
#include <stdlib.h>

#include "tests/cli/programs.h"

#define COMPARE "tickasm compare t.mac --cpu pdp11-40 "
#define RUN "tickasm run t.mac --cpu pdp11-40 "

static void write_program(Bench *bench, const char *source) {
    bench_write(bench, "t.mac", arena_printf(&bench->arena, "%s\n .END START\n", source));
}

// COPY's loop, on line 5, runs 200 times; it holds about two fifths of the time.
static void write_copy(Bench *bench, const char *annotation) {
    write_program(bench,
                  arena_printf(&bench->arena,
                               "START: MOV #400.,R2\nBUSY: SOB R2,BUSY\n JSR PC,COPY\n HALT\n"
                               "COPY: MOV COUNT,R0\n"
                               "LOOP: INC R1 ; %s\n SOB R0,LOOP\n RTS PC\nCOUNT: .WORD 200.",
                               annotation));
}

static const char *shell(Bench *bench, int status, const char *format, const char *options) {
    return run_for(bench, status, arena_printf(&bench->arena, format, options)).out;
}

// Through its own run and through a file, which knows less. Returns the second report.
static const char *compare_both_ways(Bench *bench, int status, const char *run_options) {
    shell(bench, status, COMPARE "%s", run_options);
    shell(bench, 0, RUN "-o t.pme %s", run_options);
    return run_for(bench, status, COMPARE "--with t.pme").out;
}

static void a_full_run_is_priced_as_the_handbook_says(void **state) {
    write_sum(*state, "t.mac", 100);
    static const char *const expected[][2] = {
        {"format", "\"tickasm-compare\""},
        {"measured", "\"counts\""},
        {"agrees", "true"},
        {"checked_share", "1.0"},
        {"outside_share", "0.0"},
        {"instructions", "207"},
        {"priced_ns", "{\"best\":495910,\"worst\":495910}"},
        {"simulated_cpu", "\"11/40\""},
        {"buckets.3.name", "\"LOOP\""},
        {"buckets.3.estimated_share", "0.966184"},
        {"buckets.3.measured_share", "0.966184"},
        {"buckets.3.verdict", "\"agrees\""},
        {"loops.0.trips", "100"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(json_at(*state, COMPARE "--json", expected[i][0]), expected[i][1]);
    assert_contains(run_for(*state, 0, COMPARE).out, "counts instructions and does not time them");
}

static void each_verdict_has_its_case(void **state) {
    static const char *const cases[][2] = {
        {"tickasm: loop 200", "\"agrees\""},
        {"tickasm: loop 1..200 typical 190", "\"agrees\""},
        {"tickasm: loop 1..200 typical 20", "\"differs\""},
        {"", "\"unchecked\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_copy(*state, cases[i][0]);
        assert_string_equal(json_at(*state, COMPARE "--json", "loops.1.verdict"), cases[i][1]);
        assert_string_equal(json_at(*state, COMPARE "--json --sample 1us", "buckets.5.verdict"),
                            cases[i][1]);
    }
}

static void a_loop_bound_that_is_one_out_is_contradicted(void **state) {
    write_copy(*state, "tickasm: loop 1..199");
    assert_contains(compare_both_ways(*state, 3, ""),
                    "t.mac:6: the loop at LOOP was entered once and ran 200 times");
    write_copy(*state, "tickasm: loop 201..300");
    compare_both_ways(*state, 3, "");
    compare_both_ways(*state, 3, "--by routine");
}

static void a_loop_is_checked_against_its_entries_when_nothing_bounds_those(void **state) {
    const char *source =
        "START: MOV TIMES,R1\n1$: MOV TIMES,R0\n2$: SOB R0,2$ ; tickasm: loop 1..%d\n"
        " SOB R1,1$\n HALT\nTIMES: .WORD 6";
    Bench *bench = *state;
    write_program(bench, arena_printf(&bench->arena, source, 5));
    assert_contains(compare_both_ways(bench, 3, ""), "entered 6 times and ran 36 times");
    write_program(bench, arena_printf(&bench->arena, source, 6));
    compare_both_ways(bench, 0, "");
}

static void a_run_cut_short_waives_minimums_only(void **state) {
    write_copy(*state, "tickasm: loop 200");
    for (int limit = 400; limit < 408; limit++)
        compare_both_ways(*state, 0, arena_printf(&((Bench *)*state)->arena, "--limit %d", limit));
    compare_both_ways(*state, 0, "--until LOOP --sample 1us");
    compare_both_ways(*state, 0, "--stub COPY");
    write_copy(*state, "tickasm: loop 1..20");
    compare_both_ways(*state, 3, "--limit 500");
    compare_both_ways(*state, 3, "--limit 800 --sample 1us");
}

static void never_and_targets_are_checked(void **state) {
    write_program(*state,
                  "START: TST FLAG\n BEQ 1$\n INC R0 ; tickasm: never\n1$: HALT\nFLAG: .WORD 0");
    compare_both_ways(*state, 0, "");
    assert_contains(compare_both_ways(*state, 3, "--set FLAG=1"), "t.mac:3: ");
    write_program(*state, "START: JMP @WHERE ; tickasm: targets A,B\nA: HALT\nB: HALT\nC: HALT\n"
                          "WHERE: .WORD B");
    compare_both_ways(*state, 0, "");
    assert_contains(compare_both_ways(*state, 3, "--set WHERE=C"), "`targets`");
}

static void a_false_length_shows_in_the_price(void **state) {
    write_program(*state,
                  "START: MOV PLACES,R1\n ASH R1,R0 ; tickasm: length 1..2\n HALT\nPLACES: 2");
    run_for(*state, 0, COMPARE);
    run_for(*state, 3, COMPARE "--set PLACES=14");
}

static void a_handler_does_not_contradict_what_it_calls(void **state) {
    write_program(*state, "START: MOV #TICK,@#100\n MOV #100,@#177546\n MOV #3,R0\n JSR PC,DELAY\n"
                          " CLR R1\nSPIN: SOB R1,SPIN\n HALT\n"
                          "TICK: MOV #3000.,R0\n JSR PC,DELAY\n RTI\n"
                          "DELAY: NOP\n1$: SOB R0,1$\n RTS PC");
    compare_both_ways(*state, 0, "");
    compare_both_ways(*state, 0, "--by routine");
    compare_both_ways(*state, 0, "--by 16");
    compare_both_ways(*state, 0, "--sample 50us");
    assert_string_equal(json_at(*state, COMPARE "--json", "loops.0.verdict"), "\"agrees\"");
    assert_string_equal(json_at(*state, COMPARE "--json", "loops.1.verdict"), "\"unchecked\"");
}

static void a_call_that_the_analysis_cannot_follow_contradicts_nothing(void **state) {
    write_program(*state,
                  "START: MOV #2,R0\n JSR PC,DELAY\n MOV #50,R0\n MOV WHERE,R1\n ADD R2,R1\n"
                  " JSR PC,(R1)\n HALT\nDELAY: NOP\n1$: SOB R0,1$\n RTS PC\nWHERE: DELAY");
    compare_both_ways(*state, 0, "");
    compare_both_ways(*state, 0, "--sample 100ns");
}

static void a_simulated_device_s_speed_contradicts_nothing(void **state) {
    write_program(*state,
                  "START: CLR @#177546\n1$: TSTB @#177546 ; tickasm: wait 1ms..2ms\n BPL 1$\n"
                  "2$: TSTB @#177564 ; tickasm: wait 1ms..2ms\n BPL 2$\n"
                  " EMT 375 ; tickasm: cost 1s\n HALT");
    compare_both_ways(*state, 0, "");
    compare_both_ways(*state, 0, "--sample 1us");
}

static void samples_catch_a_loop_that_runs_twice_its_bound_and_spare_a_true_one(void **state) {
    const char *seeds = "for seed in $(seq 20); do " COMPARE "--sample 800ns --seed $seed >report;"
                        " printf $?; done";
    write_copy(*state, "tickasm: loop 200");
    assert_string_equal(run_for(*state, 0, seeds).out, "00000000000000000000");
    write_copy(*state, "tickasm: loop 1..100");
    assert_string_equal(run_for(*state, 0, seeds).out, "33333333333333333333");
    assert_contains(run_for(*state, 0, "cat report").out, "t.mac:6: the loop at LOOP is bounded");
}

static void the_total_shows_an_error_that_shares_cannot(void **state) {
    write_copy(*state, "tickasm: loop 200");
    compare_both_ways(*state, 0, "--sample 1us");
    run_for(*state, 0, COMPARE "--with t.pme --as samples=1.05us"); // within the tolerance
    assert_contains(run_for(*state, 3, COMPARE "--with t.pme --as samples=2us").out, "at least");
    assert_contains(run_for(*state, 3, COMPARE "--with t.pme --as samples=.5us").out, "at most");
}

static void a_few_samples_check_nothing(void **state) {
    write_copy(*state, "tickasm: loop 200");
    assert_string_equal(json_at(*state, COMPARE "--sample 300us --json", "checked_share"), "0.0");
    assert_contains(run_for(*state, 0, COMPARE "--sample 100s").err, "too short for a sample");
}

static void a_report_says_how_many_samples_would_settle_it(void **state) {
    Bench *bench = *state;
    write_copy(bench, "tickasm: loop 200");
    const char *needed = json_at(bench, COMPARE "--sample 80us --json", "samples_needed");
    // An exact interval 25 points wide, at 1% over 8 buckets, takes some 160 samples near a half.
    assert_in_range(strtol(needed, NULL, 10), 150, 220);
    const char *enough = arena_printf(&bench->arena, COMPARE "--json --sample %ldns",
                                      1620000 / strtol(needed, NULL, 10));
    assert_string_equal(json_at(bench, enough, "checked_share"), "1.0");
    assert_string_equal(json_at(bench, enough, "samples_needed"), "null");
}

static void a_contradicted_bucket_points_at_its_annotation(void **state) {
    write_copy(*state, "tickasm: loop 1..100");
    assert_contains(run_for(*state, 3, COMPARE "--sample 1us").out, "contradicts: see t.mac:6");
    assert_string_equal(
        json_at(*state, "! " COMPARE "--sample 1us --json", "buckets.5.stated.line"), "6");
}

// By the handbook MUL takes 9.16 µs and SOB 2.36, so they have 80% and 20% of the time.
static void foreign_samples_may_have_the_next_instruction_s_address(void **state) {
    const char *list = "(yes %s | head -n %d; yes %s | head -n %d) >pcs; " COMPARE
                       "--with pcs --as samples --by line";
    write_program(*state, "START: MOV #1000.,R0\n1$: MUL R1,R3\n SOB R0,1$\n HALT");
    assert_int_equal(bench_run(*state, list, "1004", 1600, "1006", 400).status, 0);
    assert_contains(bench_run(*state, list, "1004", 400, "1006", 1600).out, "so they are read so");
    assert_int_equal(bench_run(*state, list, "1004", 1000, "1006", 1000).status, 3);
}

// The inner loop runs 9, 1 and 2 times.
static void write_uneven(Bench *bench, const char *annotation) {
    write_program(bench,
                  arena_printf(&bench->arena,
                               "START: MOV #SIZES,R1\n MOV #3,R2\nNEXT: MOV (R1)+,R0\n"
                               "INNER: BIT #1,R0 ; %s\nTEST: BEQ SKIP\nSHIFT: ASH R0,R3\n"
                               "SKIP: SOB R0,INNER\n SOB R2,NEXT\n MOV (R1),R1\nLEAP: JMP (R1)\n"
                               "DONE: HALT\nSIZES: 9.,1,2,DONE",
                               annotation));
}

static void one_long_entry_is_caught_among_short_ones(void **state) {
    write_uneven(*state, "tickasm: loop 1..8");
    assert_contains(run_for(*state, 3, COMPARE "--assume 'LEAP: targets DONE'").out,
                    "ran 9 times on one entry");
    write_uneven(*state, "tickasm: loop 1..9");
    run_for(*state, 0, COMPARE "--assume 'LEAP: targets DONE'");
}

static void a_run_is_saved_as_facts_that_close_its_bounds(void **state) {
    write_uneven(*state, "");
    const char *facts =
        run_for(*state, 0, COMPARE "--save-facts f.yaml >/dev/null; cat f.yaml").out;
    assert_contains(facts, "INNER: loop 1..9 typical 4  # observed");
    assert_contains(facts, "TEST: taken 41.7%");
    assert_contains(facts, "SHIFT: length 1..9");
    assert_contains(facts, "LEAP: targets DONE");
    assert_lacks(facts, "NEXT");
    assert_string_equal(json_at(*state, COMPARE "--facts f.yaml --json", "checked_share"), "1.0");
    // Sums alone cannot tell 9, 1 and 2 from 10, 1 and 1.
    run_for(*state, 0,
            RUN "-o t.pme && " COMPARE
                "--with t.pme --assume 'LEAP: targets DONE' --save-facts f.yaml");
    assert_contains(run_for(*state, 0, "cat f.yaml").out, "INNER: loop 1..10 typical 4");
    run_for(*state, 2, COMPARE "--save-facts t.mac");
}

static void a_loop_with_no_count_still_runs_its_head_unless_it_has_another_way_in(void **state) {
    write_copy(*state, "");
    assert_string_equal(json_at(*state, COMPARE "--json", "loops.1.trip_bounds"),
                        "{\"least\":1,\"most\":null}");
    write_program(*state, "START: MOV N,R0\n BNE 2$\n1$: INC R1\n2$: SOB R0,1$\n HALT\nN: .WORD 1");
    assert_string_equal(json_at(*state, COMPARE "--json", "loops.0.trip_bounds"),
                        "{\"least\":0,\"most\":null}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_full_run_is_priced_as_the_handbook_says),
        BENCH_TEST(each_verdict_has_its_case),
        BENCH_TEST(a_loop_bound_that_is_one_out_is_contradicted),
        BENCH_TEST(a_loop_is_checked_against_its_entries_when_nothing_bounds_those),
        BENCH_TEST(a_run_cut_short_waives_minimums_only),
        BENCH_TEST(never_and_targets_are_checked),
        BENCH_TEST(a_false_length_shows_in_the_price),
        BENCH_TEST(a_handler_does_not_contradict_what_it_calls),
        BENCH_TEST(a_call_that_the_analysis_cannot_follow_contradicts_nothing),
        BENCH_TEST(a_simulated_device_s_speed_contradicts_nothing),
        BENCH_TEST(samples_catch_a_loop_that_runs_twice_its_bound_and_spare_a_true_one),
        BENCH_TEST(the_total_shows_an_error_that_shares_cannot),
        BENCH_TEST(a_few_samples_check_nothing),
        BENCH_TEST(a_report_says_how_many_samples_would_settle_it),
        BENCH_TEST(a_contradicted_bucket_points_at_its_annotation),
        BENCH_TEST(foreign_samples_may_have_the_next_instruction_s_address),
        BENCH_TEST(one_long_entry_is_caught_among_short_ones),
        BENCH_TEST(a_run_is_saved_as_facts_that_close_its_bounds),
        BENCH_TEST(a_loop_with_no_count_still_runs_its_head_unless_it_has_another_way_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
