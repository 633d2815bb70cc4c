// Limits that hold whatever the dialect, and what is still written once one is passed. Those of
// one dialect or format are tested with it.
#include "tests/cli/programs.h"

static void assert_refused(Bench *bench, const char *command, const char *message) {
    assert_contains(run_for(bench, 1, command).err, message);
}

static void files_have_sizes(void **state) {
    static const char *const settings[] = {
        "query sum.mac --facts big", "query sum.mac --link-map big",           "query @big",
        "models --check big.yaml",   "run sum.mac --probes big -o sum.events",
    };
    Bench *bench = *state;
    write_sum(bench, "sum.mac", 1);
    run_for(bench, 0,
            "truncate -s 9M big big.yaml; truncate -s 65M source; truncate -s 257M a.json");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        assert_refused(bench, arena_join(&bench->arena, "tickasm ", settings[i], NULL),
                       "limit of 8 MiB");
    assert_refused(bench, "tickasm asm source --cpu t11", "limit of 64 MiB");
    assert_refused(bench, "tickasm asm source --cpu cvax", "limit of 64 MiB");
    assert_refused(bench, "tickasm asm source --cpu p390", "limit of 64 MiB");
    assert_refused(bench, "yes '; a comment' | tickasm buckets sum.mac --from /dev/stdin -o a.pme",
                   "limit of 8 MiB");
    assert_refused(bench, "tickasm query a.json", "limit of 256 MiB");
}

static void lines_have_lengths(void **state) {
    run_for(*state, 0,
            "head -c 5M /dev/zero | tr '\\0' A >long; yes +1- | head -n 600000 >continued.mar");
    assert_refused(*state, "tickasm asm long --cpu t11 -o a.obj",
                   "long:1: error: this line is over");
    assert_refused(*state, "tickasm asm continued.mar -o a.obj", "limit of 1 MiB");
    assert_refused(*state, "tickasm events /dev/zero", "limit of 4 MiB");
    assert_refused(*state,
                   "(head -n 1 \"$ROOT\"/tests/probes/samples/*.events; cat long) >a.events\n"
                   "tickasm events a.events",
                   "a.events:2: error: this line is over the limit of 4 MiB");
    assert_refused(*state, "(echo 1; cat long) >times; tickasm histogram times",
                   "a line is over the limit");
}

static void documents_have_depths_and_aliases_their_weight(void **state) {
    write_sum(*state, "sum.mac", 1);
    assert_refused(*state, "yes [ | head -n 5000 >deep.json; tickasm query deep.json",
                   "limit of 2048 levels");
    assert_refused(*state, "tickasm query sum.mac --facts deep.json", "limit of 32 levels");
    assert_refused(*state,
                   "{ echo 'LOOP: [&a '; yes 'never;' | head -n 10000; yes ', *a' | head -n 1000\n"
                   "echo ]; } | tr -d '\\n' >facts.yaml; tickasm query sum.mac --facts facts.yaml",
                   "limit of 500000 values");
}

static void a_time_map_has_a_number_of_items_and_each_a_size(void **state) {
    assert_refused(
        *state, "(echo '{\"uses\": ['; yes {}, | head -n 10000001) >a.json; tickasm query a.json",
        "a.json:10000002:2: error: this is past the limit of 10000000 items");
    assert_refused(
        *state,
        "yes {}, | head -n 1000000 >rows\n"
        "sed '/^\"annotations\"/r rows' \"$ROOT\"/tests/program/samples/version-1.json >a.json\n"
        "tickasm query a.json",
        "limit of 1000000 annotations");
    static const char *const starts[] = {"[", "{\"uses\": [[", "{\"other\": {\"list\": ["};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        bench_write(*state, "a.json", starts[i]);
        assert_refused(*state, "yes {}, | head -n 700000 >>a.json; tickasm query a.json",
                       "limit of 2000000 brackets and commas");
    }
}

// JSON takes six bytes for a control character.
static void a_time_map_too_large_to_read_is_not_written(void **state) {
    assert_refused(*state,
                   "yes \";$(head -c 999 /dev/zero | tr '\\0' '\\1')\" | head -n 46000 >a.mac\n"
                   "tickasm asm a.mac --map large.json || test -e large.json",
                   "large.json: error: the time map would be over the limit of 256 MiB");
}

static void a_source_has_a_number_of_lines(void **state) {
    assert_refused(*state, "yes '' | head -n 2000001 >a.mac; tickasm asm a.mac -o a.obj",
                   "a.mac:2000001: error: the source is over the limit of 2000000 lines");
}

static void a_runaway_is_refused_without_being_analysed(void **state) {
    bench_write(*state, "a.mar", ".REPT 2001\n.REPT 1000\nNOP\n.ENDR\n.ENDR\n");
    const char *messages = run_for(*state, 1, "tickasm asm a.mar").err;
    assert_contains(messages, "limit of 2000000 statements in a module");
    assert_contains(messages, "not listed past the limit of 500000 statements");
}

static void the_listing_goes_as_far_as_the_line_that_stopped_the_assembly(void **state) {
    static const struct {
        const char *name, *source, *message;
    } cases[] = {
        {"a.mac", "GO: BR 1$\n NOP\n .INCLUDE /absent/ ; HERE\n1$: HALT\n", "cannot find"},
        {"a.mac", "GO: BR 1$\n NOP\n.MACRO M\nM\n.ENDM\n M ; HERE\n1$: HALT\n", "1000 levels"},
        {"a.mac", "GO: BR 1$\n NOP\n .INCLUDE /a/ ; HERE\n1$: HALT\n", "1000 levels"},
        {"a.mac", "GO: NOP\n .TKADD 1\n .MACRO M ; HERE\n", "never closed"},
        {"a.mar", "GO: BRB 1$\n NOP\n.MACRO M\nM\n.ENDM\n M ; HERE\n1$: HALT\n", "1000 levels"},
        {"a.asm", " MACRO\n M\n M\n MEND\nGO NOPR 0\n M , HERE\n END\n", "1000 levels"},
        {"a.asm", " USING *,15\n B L\n NOPR 0\n COPY ABSENT HERE\nL BR 14\n END\n", "no member"},
    };
    Bench *bench = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_write(bench, cases[i].name, cases[i].source);
        Finished finished = bench_run(bench, "tickasm asm %s", cases[i].name);
        assert_int_equal(finished.status, 1);
        assert_contains(finished.out, "NOP");
        assert_contains(finished.out, "HERE");
        assert_contains(finished.err, cases[i].message);
        assert_lacks(strstr(finished.err, "error:") + 1, "error:");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(files_have_sizes),
        BENCH_TEST(lines_have_lengths),
        BENCH_TEST(documents_have_depths_and_aliases_their_weight),
        BENCH_TEST(a_time_map_has_a_number_of_items_and_each_a_size),
        BENCH_TEST(a_time_map_too_large_to_read_is_not_written),
        BENCH_TEST(a_source_has_a_number_of_lines),
        BENCH_TEST(a_runaway_is_refused_without_being_analysed),
        BENCH_TEST(the_listing_goes_as_far_as_the_line_that_stopped_the_assembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
