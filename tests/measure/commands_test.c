// `buckets`, `run` and `histogram`, and the files that pass between them and `compare`.
#include "measure/buckets/pme.h"
#include "tests/cli/programs.h"

#define COMPARE "tickasm compare t.mac --cpu pdp11-40 "
#define RUN "tickasm run t.mac --cpu pdp11-40 "

// Each bucket as NAME:LOW-HIGH=COUNT, with addresses less 1000, in octal.
static const char *buckets_in(Bench *bench, const char *name) {
    Pme pme;
    assert_true(pme_read(&bench->arena, bench_path(bench, name), &pme, &bench->diagnostics));
    const char *text = "";
    EACH(bucket, pme.buckets)
        text = arena_printf(&bench->arena, "%s%s%s:%o-%o=%u", text, *text ? " " : "", bucket->name,
                            bucket->low - 01000, bucket->high - 01000, (unsigned)bucket->count);
    return text;
}

static void write_small(Bench *bench) {
    bench_write(
        bench, "t.mac",
        "START: JSR PC,F\nDONE: HALT\nF: MOV #3,R0\n1$: NOP\n SOB R0,1$\n RTS PC\n .END START\n");
}

static void code_is_divided_in_each_way(void **state) {
    static const char *const cases[][2] = {
        {"", "START:0-3=1 DONE:4-5=1 F:6-11=1 F/1$:12-15=6 F/1$:16-17=1"},
        {"--by routine", "START:0-5=2 F:6-17=8"},
        {"--by loop", "START:0-5=2 F:6-11=1 F/1$:12-15=6 F:16-17=1"},
        {"--by label", "START:0-3=1 DONE:4-5=1 F:6-17=8"},
        {"--by line", "t.mac:1:0-3=1 t.mac:2:4-5=1 t.mac:3:6-11=1 t.mac:4:12-13=3 t.mac:5:14-15=3 "
                      "t.mac:6:16-17=1"},
        {"--by 8 --by routine", "START:0-7=3 F:10-17=7 START:0-5=2 F:6-17=8"},
    };
    Bench *bench = *state;
    write_small(bench);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_for(bench, 0,
                arena_printf(&bench->arena, "tickasm buckets t.mac -o b.pme %s", cases[i][0]));
        run_for(bench, 0, RUN "--buckets b.pme -o t.pme");
        assert_string_equal(buckets_in(bench, "t.pme"), cases[i][1]);
        assert_string_equal(json_at(bench, COMPARE "--with t.pme --json", "checked_share"), "1.0");
    }
}

static void runs_accumulate_only_when_asked(void **state) {
    write_small(*state);
    run_for(*state, 0, RUN "-o t.pme --by routine --append && " RUN "-o t.pme --append");
    assert_string_equal(buckets_in(*state, "t.pme"), "START:0-5=4 F:6-17=16");
    assert_string_equal(json_at(*state, COMPARE "--with t.pme --with t.pme --json", "runs"), "4");
    run_for(*state, 0, RUN "--buckets t.pme -o t.pme");
    assert_string_equal(buckets_in(*state, "t.pme"), "START:0-5=2 F:6-17=8");
    run_for(*state, 0, RUN "-o t.pme --append --call F && " COMPARE "--with t.pme");
    run_for(*state, 0, "printf '\\001' | dd of=t.pme bs=1 seek=8 conv=notrunc");
    assert_contains(run_for(*state, 0, RUN "-o t.pme --append").err, "clear flag");
    assert_string_equal(buckets_in(*state, "t.pme"), "START:0-5=2 F:6-17=8");
}

static void a_run_with_no_output_counts_into_its_buckets(void **state) {
    write_small(*state);
    run_for(*state, 0, "tickasm buckets t.mac --by routine -o t.pme && " RUN "--buckets t.pme");
    assert_string_equal(
        json_at(*state, "tickasm buckets t.mac --by routine --json", "results.0.buckets.1.name"),
        "\"F\"");
    assert_contains(run_for(*state, 2, RUN "--buckets t.pme").err, "give --append");
    run_for(*state, 0, RUN "--buckets t.pme --append && " COMPARE "--buckets t.pme");
    assert_string_equal(buckets_in(*state, "t.pme"), "START:0-5=4 F:6-17=16");
}

static void a_failed_run_leaves_the_old_counts_and_no_other_file(void **state) {
    write_small(*state);
    run_for(*state, 0, RUN "-o t.pme && cp t.pme old");
    assert_contains(run_for(*state, 1, RUN "-o t.pme --append --sample 1us").err,
                    "samples cannot be added to counts");
    assert_contains(run_for(*state, 1, RUN "-o t.pme --append --by routine").err, "not those");
    assert_contains(run_for(*state, 1, RUN "-o t.pme --set SP=1").err, "faulted");
    assert_contains(
        run_for(*state, 1, "t=$(command -v tickasm); PATH=$PWD $t run t.mac -o t.pme").err,
        "install");
    run_for(*state, 2, RUN "-o t.mac");
    assert_string_equal(run_for(*state, 0, "cmp t.pme old && ls").out, "old\nt.mac\nt.pme\n");
}

static void a_file_remembers_its_build_and_its_start(void **state) {
    write_sum(*state, "t.mac", 100);
    run_for(*state, 0, RUN "--call SUM -o t.pme && " COMPARE "--with t.pme");
    assert_contains(run_for(*state, 1, COMPARE "--with t.pme --call START").err, "did not start");
    run_for(*state, 0,
            "tickasm asm t.mac --cpu pdp11-40 --map t.json && tickasm compare t.json --with t.pme");
    write_sum(*state, "t.mac", 99);
    assert_contains(run_for(*state, 1, COMPARE "--with t.pme").err, "another build");
    assert_contains(run_for(*state, 1, RUN "--buckets t.pme").err, "another build");
}

static void the_user_says_what_another_program_s_file_holds(void **state) {
    write_small(*state);
    run_for(*state, 0, "tickasm buckets t.mac -o b.pme");
    assert_contains(run_for(*state, 1, COMPARE "--with b.pme").err, "empty");
    run_for(*state, 0, "printf '%-60s' Mine | dd of=b.pme bs=1 seek=100 conv=notrunc");
    run_for(*state, 0, RUN "--buckets b.pme -o t.pme --limit 4 && cmp -i 100 -n 60 b.pme t.pme");
    assert_contains(run_for(*state, 1, COMPARE "--with t.pme").err, "give --as");
    run_for(*state, 3, COMPARE "--with t.pme --as counts");
    run_for(*state, 0, COMPARE "--with t.pme --as counts --partial");
    assert_contains(run_for(*state, 1, COMPARE "--with t.pme --as counts --origin 4000").err,
                    "none of its buckets");
    assert_contains(run_for(*state, 1, COMPARE "--with t.mac").err, "offset");
}

static void a_seed_repeats_a_sampled_run(void **state) {
    write_sum(*state, "t.mac", 1000);
    run_for(*state, 0,
            RUN "--sample 7us --by line -o a.pme && " RUN "--sample 7us --by line -o b.pme");
    run_for(*state, 0, "cmp a.pme b.pme");
    run_for(*state, 0, RUN "--sample 7us --by line -o b.pme --seed 2 && ! cmp a.pme b.pme");
}

static void a_histogram_has_relative_or_absolute_ranges(void **state) {
    write_small(*state);
    run_for(*state, 0, RUN "--by routine -o t.pme");
    assert_string_equal(run_for(*state, 0, "tickasm histogram t.pme").out,
                        "t.pme    10 instructions in 1 run    addresses in octal\n\n"
                        " routines\n"
                        " unit   range   count  share\n"
                        " START  +0..5       2  20.0%  ##########\n"
                        " F      +0..11      8  80.0%  ########################################\n");
    run_for(*state, 0, "printf '\\002' | dd of=t.pme bs=1 seek=8 conv=notrunc");
    assert_contains(run_for(*state, 0, "tickasm histogram t.pme --radix 16").out, " 206..20F ");
    assert_string_equal(
        json_at(*state, "tickasm histogram t.pme --json", "results.0.buckets.1.share"), "0.8");
}

static void console_output_stays_text(void **state) {
    bench_write(
        *state, "t.mac",
        "START: MOV #T,R0\n EMT 351\n EMT 375\n EMT 350\nT: .ASCIZ <33>/[2J\"/\n .END START\n");
    assert_string_equal(json_at(*state, RUN "--json", "console"), "\"\\u001B[2J\\\"\\r\\n\"");
    assert_string_equal(json_at(*state, COMPARE "--json", "stubbed.0.name"), "\"EMT 375\"");
    const char *report = run_for(*state, 0, RUN).out;
    assert_contains(report, "?[2J\"\n\n");
    assert_contains(report, "EMT 375  1 call");
}

static void definitions_make_the_buckets_that_they_name(void **state) {
    write_sum(*state, "t.mac", 100);
    run_for(*state, 0,
            "tickasm buckets t.mac --from \"$ROOT/tests/measure/samples/version-1.pmd\" -o b.pme "
            "&& " RUN "--buckets b.pme -o t.pme");
    assert_string_equal(buckets_in(*state, "t.pme"),
                        "START:0-11=3 Adding up:12-23=3 Adding up:24-27=200 t.mac:10:24-25=100 "
                        "t.mac:11:26-27=100 t.mac:12:30-31=1 MONITOR:137000-156777=0");
    assert_contains(run_for(*state, 0, "tickasm histogram t.pme").out, " 1024..1027 ");
    run_for(*state, 0,
            "sed 's/$/\\r/; s/bucket/BUCKET/; s/size/Size/; 1s/^/\\xef\\xbb\\xbf/' "
            "\"$ROOT/tests/measure/samples/version-1.pmd\" >dos.pmd && "
            "tickasm buckets t.mac --from dos.pmd -o c.pme && cmp b.pme c.pme");
}

static void written_definitions_read_back_as_the_same_file(void **state) {
    static const char *const programs[] = {"primes.mac", "calculator.mar", "ledger.asm"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        Finished finished = bench_run(
            *state,
            "cp \"$ROOT/examples/%s\" . && set -- %s && tickasm buckets $1 --by block --by routine "
            "--by loop --by label --by line --by 10 --clear -o a.pme --definitions a.pmd && "
            "tickasm buckets $1 --from a.pmd -o b.pme && cmp a.pme b.pme",
            programs[i], programs[i]);
        assert_string_equal(finished.err, "");
        assert_int_equal(finished.status, 0);
    }
}

static void a_wrong_definition_is_an_error_at_its_place(void **state) {
    static const char *const cases[][2] = {
        {"buckt START", "1:1: error: a definition starts with version"},
        {"bucket START..", "1:15: error: more must follow"},
        {"bucket START F", "1:14: error: this does not belong"},
        {"bucket STRAT", "did you mean START?"},
        {"bucket F..START", "1:11: error: a range ends"},
        {"bucket F size 0", "a size is"},
        {"bucket F\neach line", "overlaps a bucket from line 1"},
        {"each word", "`each` takes"},
        {"group a\ngroup b\nbucket F", "d.pmd:1: error: the group has no buckets"},
        {"version 2", "version 1"},
        {"option fast", "clear and absolute"},
        {"; nothing", "no buckets"},
    };
    write_small(*state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_write(*state, "d.pmd", cases[i][0]);
        assert_contains(run_for(*state, 1, "tickasm buckets t.mac --from d.pmd -o t.pme").err,
                        cases[i][1]);
    }
    run_for(*state, 0, "test ! -e t.pme");
}

static void a_listing_shows_what_was_measured(void **state) {
    bench_write(*state, "t.mac",
                " .MACRO TWO\n NOP\n NOP\n .ENDM\nSTART: MOV #3,R0\n1$: TWO\n SOB R0,1$\n BR 2$\n"
                " NOP\n2$: HALT\n .END START\n");
    run_for(*state, 0, RUN "-o t.pme && " RUN "-o t.trace && " RUN "-o all.pme --by routine");
    const char *listing = run_for(*state, 0, "tickasm asm t.mac --cpu pdp11-40 --with t.pme").out;
    assert_contains(listing, "  3   50.0%  1$: TWO");
    assert_contains(listing, "  0           NOP");
    assert_string_equal(run_for(*state, 0, "tickasm asm t.mac --cpu pdp11-40 --with t.trace").out,
                        listing);
    assert_contains(run_for(*state, 0, "tickasm asm t.mac --with all.pme").out,
                    " 12+ 100.0%  START:");
    assert_string_equal(
        json_at(*state, "tickasm asm t.mac --with t.pme --json", "lines.6.measured"),
        "{\"count\":3,\"share\":0.25,\"of_bucket\":false}");
}

// Interrupts the run once its progress shows, on a terminal that `script` provides.
static Finished interrupt_run(Bench *bench, const char *options) {
    return bench_run(
        bench,
        "rm -f screen; (until grep -qs million screen; do sleep .05; done; printf '\\003') | "
        "timeout 60 script -qefc \"exec $(command -v tickasm) run t.mac %s\" screen",
        options);
}

static void ctrl_c_keeps_what_was_measured_and_spares_earlier_runs(void **state) {
    bench_write(*state, "t.mac", "START: INC R0\n BR START\n .END START\n");
    Finished finished = interrupt_run(*state, "-o t.pme");
    assert_int_equal(finished.status, 0);
    assert_contains(finished.out, "until Ctrl-C cut the run short");
    assert_string_equal(json_at(*state, "tickasm histogram t.pme --json", "results.0.cut_short"),
                        "true");
    run_for(*state, 0, "cp t.pme old");
    assert_int_equal(interrupt_run(*state, "-o t.pme --append").status, 1);
    run_for(*state, 0, "cmp t.pme old");
    assert_string_equal(json_at(*state, COMPARE "--with t.pme.interrupted --json", "runs"), "2");
    assert_int_equal(interrupt_run(*state, "-o t.trace").status, 0);
    assert_string_equal(json_at(*state, COMPARE "--with t.trace --json", "cut_short"), "true");
    run_for(*state, 0, "echo whole >t.trace; echo whole >t.pme");
    assert_int_equal(interrupt_run(*state, "-o t.trace").status, 1);
    assert_int_equal(interrupt_run(*state, "-o t.pme").status, 1);
    assert_string_equal(run_for(*state, 0, "cat t.trace t.pme").out, "whole\nwhole\n");
    assert_string_equal(json_at(*state, COMPARE "--with t.trace.interrupted --json", "cut_short"),
                        "true");
}

static void wrong_usage_is_told_from_bad_input(void **state) {
    static const char *const commands[] = {
        "tickasm buckets t.mac",
        "tickasm histogram",
        RUN "--by 0",
        RUN "--sample 0ms",
        RUN "--sample 10",
        RUN "--limit 0",
        RUN "--set R0",
        RUN "--append",
        RUN "-o -",
        COMPARE "--as counts",
        COMPARE "--with t.pme --as times",
        COMPARE "--with t.pme --sample 1ms",
    };
    write_small(*state);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        run_for(*state, 2, commands[i]);
}

static void a_bucket_file_of_version_1_is_still_read_and_written(void **state) {
    write_sum(*state, "t.mac", 100);
    run_for(*state, 0, "cp \"$ROOT/tests/measure/samples/version-1.pme\" kept.pme");
    assert_string_equal(buckets_in(*state, "kept.pme"),
                        "START:0-7=2 DONE:10-11=1 SUM:12-23=3 LOOP:24-27=200 LOOP:30-31=1");
    assert_string_equal(json_at(*state, COMPARE "--with kept.pme --json", "checked_share"), "1.0");
    run_for(*state, 0, RUN "-o t.pme && cmp t.pme kept.pme");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(code_is_divided_in_each_way),
        BENCH_TEST(runs_accumulate_only_when_asked),
        BENCH_TEST(a_run_with_no_output_counts_into_its_buckets),
        BENCH_TEST(a_failed_run_leaves_the_old_counts_and_no_other_file),
        BENCH_TEST(a_file_remembers_its_build_and_its_start),
        BENCH_TEST(the_user_says_what_another_program_s_file_holds),
        BENCH_TEST(a_seed_repeats_a_sampled_run),
        BENCH_TEST(a_histogram_has_relative_or_absolute_ranges),
        BENCH_TEST(console_output_stays_text),
        BENCH_TEST(definitions_make_the_buckets_that_they_name),
        BENCH_TEST(written_definitions_read_back_as_the_same_file),
        BENCH_TEST(a_wrong_definition_is_an_error_at_its_place),
        BENCH_TEST(a_listing_shows_what_was_measured),
        BENCH_TEST(ctrl_c_keeps_what_was_measured_and_spares_earlier_runs),
        BENCH_TEST(wrong_usage_is_told_from_bad_input),
        BENCH_TEST(a_bucket_file_of_version_1_is_still_read_and_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
