// Interval times: their files, their peaks, and their verdicts.
#include <math.h>

#include "base/files.h"
#include "measure/distribution.h"
#include "tests/cli/programs.h"

#define COMPARE "tickasm compare t.mac --cpu pdp11-40 "

enum { TRIALS = 10000, BLOCK = 512 };

// Of each 100 trials, 20 are a microsecond short and 20 one long. `interrupted` in 10,000 take 60
// more.
static void write_blocks(Bench *bench, const char *name, unsigned us, unsigned interrupted) {
    char bytes[41 * BLOCK] = "TIMER V1  1-MAY-87 RT-11\r\nTIMER/D\r\nslow memory\r\n\r\n\r\n\r\n";
    memset(bytes + BLOCK, 0x55, sizeof bytes - BLOCK);
    for (size_t i = 0; i < TRIALS; i++) {
        unsigned time = us + (i % 5 == 1) - (i % 5 == 2) + (i < interrupted ? 60 : 0);
        bytes[BLOCK + 2 * i] = (char)time;
        bytes[BLOCK + 2 * i + 1] = (char)(time >> 8);
    }
    assert_true(file_write(bench_path(bench, name), bytes, sizeof bytes, &bench->diagnostics));
}

static void a_histogram_finds_both_peaks_and_subtracts_the_baseline(void **state) {
    static const char *const expected[][2] = {
        {"count", "10000"},
        {"min_ns", "39987000"},
        {"median_ns", "39988000"},
        {"max_ns", "40049000"},
        {"peaks.0.at_ns", "39988000"},
        {"peaks.0.share", "0.97"},
        {"peaks.1.at_ns", "40048000"},
        {"peaks.1.share", "0.03"},
        {"peaks.2", "absent"},
        {"interrupt_ns", "60000"},
        {"bins.1.count", "5820"},
        {"header.2", "\"slow memory\""},
    };
    Bench *bench = *state;
    write_blocks(bench, "73D.DSJ", 40000, 300);
    write_blocks(bench, "73N.DSJ", 12, 5);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(json_at(bench, "tickasm histogram 73D.DSJ --baseline 73N.DSJ --json",
                                    arena_join(&bench->arena, "results.0.", expected[i][0], NULL)),
                            expected[i][1]);
    assert_contains(run_for(bench, 0, "tickasm histogram 73N.DSJ").out,
                    "interrupt peak at 72 µs (71..73), with 0.05%: 60 µs later");
}

static double normal(unsigned *seed) {
    double sum = -6;
    for (int i = 0; i < 12; i++)
        sum += rand_r(seed) / (double)RAND_MAX;
    return sum;
}

// Whatever the spread and the number of trials, one hump is one peak, and two are two.
static void peaks_are_neither_split_nor_merged(void **state) {
    Bench *bench = *state;
    static const double spreads[] = {300, 1000, 5000, 40000};
    static const unsigned counts[] = {200, 1000, TRIALS};
    unsigned seed = 1;
    for (unsigned trial = 0; trial < 240; trial++) {
        double spread = spreads[trial % 4];
        unsigned count = counts[trial / 4 % 3];
        double later = trial / 12 % 2 ? 20000 + 15 * spread : 0;
        TimeCounts times = {0};
        for (unsigned i = 0; i < count; i++) {
            double ns = 2e6 + spread * normal(&seed) + (i % 10 ? 0 : later);
            PUSH(&bench->arena, times, (TimeCount){round(ns / 1000) * 1000, 1});
        }
        Distribution found = distribution_of(&bench->arena, times, 1000);
        assert_int_equal(found.peaks.count, later > 0 ? 2 : 1);
        assert_true(fabs(found.peaks.items[0].at_ns - 2e6) <= 2.5 * spread + 500);
        assert_true(fabs(found.peaks.items[0].share - (later > 0 ? 0.9 : 1)) < 0.011);
        uint64_t drawn = 0;
        EACH(bar, found.bars)
            drawn += bar->count;
        assert_int_equal(drawn, count);
    }
}

static void peaks_that_stray_times_join_are_parted_at_the_valley(void **state) {
    Bench *bench = *state;
    TimeCounts times = {0};
    for (int us = 100; us <= 200; us++)
        PUSH(&bench->arena, times,
             (TimeCount){1000.0 * us, us == 110   ? 9000
                                      : us == 170 ? 500
                                                  : 2});
    Distribution found = distribution_of(&bench->arena, times, 1000);
    assert_int_equal(found.peaks.count, 2);
    assert_true(found.interrupt->at_ns == 170000);
}

static void many_files_make_one_table(void **state) {
    write_blocks(*state, "73N.DSJ", 12, 0);
    write_blocks(*state, "73D.DSJ", 160, 100);
    write_blocks(*state, "73d.dxm", 190, 100);
    write_blocks(*state, "23RNL.DSJ", 900, 500);
    assert_contains(run_for(*state, 0, "tickasm histogram 73D.DSJ 73d.dxm 73N.DSJ 23RNL.DSJ").out,
                    " processor  request      SJ   XM\n"
                    " 11/23      .READW NL   900    -\n"
                    " 11/73      baseline     12    -\n"
                    "            .DATE      *148  190\n");
    const char *json = "tickasm histogram 73N.DSJ 73D.DSJ --json";
    assert_string_equal(json_at(*state, json, "table.1.at_ns"), "148000");
    assert_string_equal(json_at(*state, json, "results.1.median_ns"), "160000");
}

static void lists_and_block_files_convert_both_ways(void **state) {
    write_blocks(*state, "73D.DSJ", 160, 100);
    run_for(*state, 0,
            "tickasm histogram 73D.DSJ -o list.txt && tickasm histogram list.txt -o again.dat && "
            "cmp -i 512 -n 20000 73D.DSJ again.dat && tickasm histogram 73D.DSJ -o same.dat && "
            "cmp -n 20512 73D.DSJ same.dat && test $(wc -c <same.dat) = 20992");
    run_for(*state, 0, "echo 5 6 7 >few && tickasm histogram few -o few.dat");
    assert_string_equal(json_at(*state, "tickasm histogram few.dat --json", "results.0.count"),
                        "3");
    assert_contains(run_for(*state, 1, "echo 70ms >few; tickasm histogram few -o few.dat").err,
                    "65535");
    run_for(*state, 2, "tickasm histogram 73D.DSJ -o 73D.DSJ");
}

static void a_list_is_read_as_people_write_it(void **state) {
    static const char *const lists[] = {
        "150\n151.5\n2000\n",
        "\ufefftime\r\n150\r\n\r\n151.5 # slow\r\n2000",
        "150us\r151500 ns\r2MS\r",
        "150, 151.5, 2e3\n",
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        bench_write(*state, "list", lists[i]);
        assert_string_equal(json_at(*state, "tickasm histogram list --json", "results.0.median_ns"),
                            "151500");
    }
    assert_string_equal(json_at(*state, "tickasm histogram list --time-base cycles=10ns --json",
                                "results.0.max_ns"),
                        "20000");
    static const char *const wrong[][2] = {
        {"1\n2\nx3\n", "list:3: error: at offset 4, `x3` is not a time"},
        {"1\n#N/A\n3\n", "list:2: error: at offset 2, `#N/A` is not a time"},
        {"1\n#DIV/0!\n", "`#DIV/0!` is not a time"},
        {"1\n-2\n", "`-2` is not a time"},
        {"1\n2,5\n", "fractions with a dot"},
        {"1 150\n2 151\n3 150\n4 152\n", "number the trials"},
        {"1\n2 cycles\n", "cycles=125ns"},
        {"# nothing\n", "at offset 0"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        bench_write(*state, "list", wrong[i][0]);
        assert_contains(run_for(*state, 1, "tickasm histogram list").err, wrong[i][1]);
    }
    write_blocks(*state, "73D.DSJ", 160, 0);
    assert_contains(run_for(*state, 1, "head -c 9000 73D.DSJ >cut; tickasm histogram cut").err,
                    "at offset 9000, the file ends");
}

// SUM takes 487.69 µs, the tolerance is 10%, and the baseline's own code costs 4.32 µs.
static void times_are_held_against_a_span_s_bounds(void **state) {
    static const struct {
        unsigned us, interrupted;
        int status;
    } cases[] = {{495, 300, 0}, {540, 4000, 0}, {548, 0, 3},
                 {450, 0, 0},   {440, 0, 3},    {540, 6000, 3}};
    write_sum(*state, "t.mac", 100);
    write_blocks(*state, "base", 12, 5);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_blocks(*state, "times", cases[i].us, cases[i].interrupted);
        run_for(*state, cases[i].status, COMPARE "--with times --baseline base --span SUM..DONE");
    }
    write_blocks(*state, "times", 495, 300);
    const char *json = COMPARE "--with times --baseline base --span SUM --json";
    assert_string_equal(json_at(*state, json, "measured"), "\"time\"");
    assert_string_equal(json_at(*state, json, "spans.0.median_ns"), "487320");
    assert_string_equal(json_at(*state, json, "spans.0.interrupt_ns"), "60000");
    assert_string_equal(json_at(*state, json, "buckets.0.verdict"), "\"agrees\"");
    assert_string_equal(json_at(*state, json, "checked_share"), "1.0");
    assert_string_equal(json_at(*state,
                                COMPARE "--with times --baseline base --span SUM "
                                        "--baseline-span SUM..LOOP --json",
                                "spans.0.baseline_code_ns"),
                        "5590");
    assert_contains(run_for(*state, 1, COMPARE "--with times").err, "give --span");
    bench_write(*state, "list", "488\n487\n488\n");
    run_for(*state, 0, COMPARE "--with list --span SUM");
    run_for(*state, 2, COMPARE "--span SUM");
}

static void a_timed_request_becomes_a_cost(void **state) {
    bench_write(*state, "t.mac", " .MCALL .DATE\nGO:: .DATE\nSTOP: RTS PC\n .END\n");
    write_blocks(*state, "73N.DSJ", 12, 5);
    write_blocks(*state, "73D.DSJ", 160, 100);
    const char *options = "--with 73D.DSJ --baseline 73N.DSJ --span GO..STOP";
    const char *command = arena_printf(&((Bench *)*state)->arena, COMPARE "%s --json", options);
    assert_string_equal(json_at(*state, command, "buckets.0.verdict"), "\"unchecked\"");
    assert_int_equal(bench_run(*state, COMPARE "%s --save-facts f.yaml", options).status, 0);
    // 147..149, with the baseline's 4.32 put back, less the request's MOV and EMT: 2.30 and 5.80.
    assert_contains(run_for(*state, 0, "cat f.yaml").out,
                    ".DATE: cost 143.22us..145.22us  # observed");
    assert_contains(bench_run(*state, COMPARE "%s --facts f.yaml", options).out, "100% of it");
    Finished slow = bench_run(*state, COMPARE "%s --assume '.DATE: cost 90us'", options);
    assert_int_equal(slow.status, 3);
    assert_contains(slow.out, "(from --assume)");
}

static void a_stopwatch_checks_the_total_and_scales_a_model(void **state) {
    write_sum(*state, "t.mac", 100);
    assert_string_equal(json_at(*state, COMPARE "--measured 0.5ms --json", "measured"), "\"time\"");
    run_for(*state, 0, COMPARE "--measured 0.0005s --span SUM");
    run_for(*state, 3, COMPARE "--measured 300us --call SUM");
    run_for(*state, 3, "mkdir d && " COMPARE "--measured 991.82us --save-model d/m.yaml");
    const char *query = "tickasm query t.mac SUM --json --cpu ";
    Arena *arena = &((Bench *)*state)->arena;
    assert_string_equal(
        json_at(*state, arena_join(arena, query, "d/m.yaml", NULL), "results.0.worst_ns"),
        "975380");
    run_for(*state, 3,
            "tickasm compare t.mac --cpu d/m.yaml --measured 495.91us --save-model n.yaml");
    assert_string_equal(
        json_at(*state, arena_join(arena, query, "n.yaml", NULL), "results.0.worst_ns"), "487690");
    assert_contains(run_for(*state, 1, COMPARE "--save-model o.yaml").err, "nothing was timed");
    run_for(*state, 2, COMPARE "--measured 12");

    // With no worst time, only the path that the simulator took can be compared.
    write_open(*state);
    const char *open = "tickasm compare open.mac --cpu pdp11-40 --call COPY --set R0=100. --json ";
    assert_string_equal(
        json_at(*state, arena_join(arena, open, "--measured 483us", NULL), "spans.0.verdict"),
        "\"agrees\"");
    assert_string_equal(
        json_at(*state, arena_join(arena, open, "--measured 900us", NULL), "spans.0.verdict"),
        "\"differs\"");
}

static void a_model_s_corrections_are_checked(void **state) {
    static const char *const cases[][2] = {
        {"scale: 0", "a factor over 0"},
        {"timed: [{form: SOX, add: 1}]", "not an opcode"},
        {"timed: [{form: SOB outcome=gone, add: 1}]", "not a value"},
        {"timed: [{form: SOB taken, add: 1}]", "as in `SOB outcome=taken`"},
        {"timed: [{form: SOB}]", "either `cost` or `add`"},
    };
    Bench *bench = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_write(bench, "m.yaml",
                    arena_join(&bench->arena, "extends: pdp11-40\n", cases[i][0], NULL));
        assert_contains(run_for(bench, 1, "tickasm models --check m.yaml").err, cases[i][1]);
    }
    write_sum(bench, "t.mac", 100);
    bench_write(bench, "m.yaml", "extends: pdp11-40\ntimed: [{form: ADD src.mode=2, add: -.44}]");
    assert_string_equal(
        json_at(bench, "tickasm query t.mac SUM --json --cpu m.yaml", "results.0.best_ns"),
        "443690");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_histogram_finds_both_peaks_and_subtracts_the_baseline),
        BENCH_TEST(peaks_are_neither_split_nor_merged),
        BENCH_TEST(peaks_that_stray_times_join_are_parted_at_the_valley),
        BENCH_TEST(many_files_make_one_table),
        BENCH_TEST(lists_and_block_files_convert_both_ways),
        BENCH_TEST(a_list_is_read_as_people_write_it),
        BENCH_TEST(times_are_held_against_a_span_s_bounds),
        BENCH_TEST(a_timed_request_becomes_a_cost),
        BENCH_TEST(a_stopwatch_checks_the_total_and_scales_a_model),
        BENCH_TEST(a_model_s_corrections_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
