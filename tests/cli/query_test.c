// `tickasm query`. Times are from the PDP-11/40's handbook.
#include "tests/cli/programs.h"

static void json_has_a_result_for_each_question_and_cpu_in_order(void **state) {
    write_sum(*state, "sum.mac", 100);
    const char *command =
        "tickasm query sum.mac SUM LOOP..LOOP sum.mac:12 --cpu pdp11-40 --cpu pdp11-70 --json";
    static const char *const expected[][2] = {
        {"format", "\"tickasm-query\""},      {"version", "1"},
        {"results.0.name", "\"SUM\""},        {"results.0.cpu", "\"pdp11-40\""},
        {"results.0.address", "522"},         {"results.0.clock_ns", "8220"},
        {"results.0.best_ns", "487690"},      {"results.0.typical_ns", "487690"},
        {"results.0.worst_ns", "487690"},     {"results.0.unknowns", "[]"},
        {"results.1.name", "\"SUM\""},        {"results.1.cpu", "\"pdp11-70\""},
        {"results.2.name", "\"LOOP..LOOP\""}, {"results.2.worst_ns", "4800"},
        {"results.4.worst_ns", "2420"},       {"results.6", "absent"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(json_at(*state, command, expected[i][0]), expected[i][1]);
}

static void with_no_question_every_routine_is_timed(void **state) {
    write_sum(*state, "sum.mac", 100);
    assert_contains(run_for(*state, 0, "tickasm query sum.mac --cpu pdp11-40").out,
                    "PDP-11/40    times in µs\n"
                    "\n"
                    " name   address    clock     best  typical    worst\n"
                    " START  001000      0.00   495.91   495.91   495.91\n"
                    " SUM    001012      8.22   487.69   487.69   487.69\n");
    assert_contains(run_for(*state, 0, "tickasm query sum.mac --cpu pdp11-40 --unit ns").out,
                    "8220   487690   487690   487690\n");
}

static void a_worst_path_shows_the_time_spent_waiting(void **state) {
    bench_write(*state, "w.mac",
                "W: TSTB @#177564 ; tickasm: wait 0us..1ms\n BPL W\n RETURN\n .END\n");
    assert_contains(run_for(*state, 0, "tickasm query w.mac W --explain").out,
                    "1000.00  → wait 0ns..1ms, as annotated: w.mac:1");
    assert_string_equal(json_at(*state, "tickasm query w.mac W --explain --json",
                                "results.0.explanation.paths.0.steps.0.outside.worst_ns"),
                        "1000000");
}

static void a_module_of_tables_has_no_routine_though_it_names_a_start(void **state) {
    bench_write(*state, "t.asm", "T CSECT\n DC F'1'\n END T\n");
    assert_string_equal(json_at(*state, "tickasm query t.asm --json", "results"), "[]");
}

static void calls_are_followed_into_other_files(void **state) {
    bench_write(*state, "a.mac", "A.1::\tJSR\tPC,B\n\tHALT\n\t.GLOBL\tB\n\t.END\n");
    bench_write(*state, "b.s", "B::\tRTS\tPC\n\t.END\n");
    assert_string_equal(
        json_at(*state, "tickasm query a.mac b.s A.1 --cpu pdp11-40 --json", "results.0.worst_ns"),
        "8340"); // 3.50 + 2.42 + 2.42
}

static void an_unknown_has_its_place_and_formula(void **state) {
    write_open(*state);
    const char *command = "tickasm query open.mac --cpu pdp11-40 --json";
    assert_string_equal(json_at(*state, command, "results.0.worst_ns"), "null");
    assert_string_equal(json_at(*state, command, "results.0.unknowns.0.kind"), "\"loop\"");
    assert_string_equal(json_at(*state, command, "results.0.unknowns.0.file"), "\"open.mac\"");
    assert_string_equal(json_at(*state, command, "results.0.unknowns.0.line"), "2");
    Finished finished = run_for(*state, 0, "tickasm query open.mac --cpu pdp11-40");
    assert_contains(finished.out, "3.09 + 4.80 × N(COPY/10$) µs");
    assert_contains(run_for(*state, 0, "tickasm query open.mac --cpu pdp11-40 --unit ns").out,
                    "3090 + 4800 × N(COPY/10$) ns");
    assert_contains(finished.out, "Assumed for typical times only");
}

static void both_offered_annotations_close_an_unknown_when_pasted(void **state) {
    write_open(*state);
    run_for(*state, 0, "tickasm query open.mac | sed 's/\\.\\.N/..5/' >report");
    assert_string_equal(json_at(*state,
                                "eval \"tickasm query open.mac --cpu pdp11-40 --json "
                                "$(grep -o -e '--assume .*' report)\"",
                                "results.0.worst_ns"),
                        "27090");
    assert_string_equal(
        json_at(*state,
                "sed \"2s/\\$/ $(grep -o '; tickasm.*' report)/\" open.mac >shut.mac\n"
                "tickasm query shut.mac --cpu pdp11-40 --json",
                "results.0.worst_ns"),
        "27090");
}

static void paths_that_miss_the_end_of_a_span_are_reported(void **state) {
    bench_write(*state, "a.mac", "GO::\tBEQ\tTHERE\n\tRTS\tPC\nTHERE:\tHALT\n\t.END\n");
    Finished finished = run_for(*state, 0, "tickasm query a.mac GO..THERE");
    assert_contains(finished.out, "Left out");
    assert_contains(finished.out, "GO..THERE  a.mac:2  RTS");
    assert_string_equal(
        json_at(*state, "tickasm query a.mac GO..THERE --json", "results.0.paths_left_out"),
        "[{\"file\":\"a.mac\",\"line\":2}]");
}

static void explain_leads_from_the_total_to_the_handbook(void **state) {
    write_sum(*state, "sum.mac", 100);
    const char *text =
        run_for(*state, 0, "tickasm query sum.mac START --cpu pdp11-40 --explain").out;
    assert_contains(text, "Worst path of START on PDP-11/40: 495.91 µs");
    assert_contains(text, "487.69  → in SUM");
    assert_contains(text, "99 × 4.80");
    assert_contains(text, "count from sum.mac:8");
    assert_contains(text, "0.84 src (src.mode 2)");
    assert_contains(text, "Where the time goes");
    assert_contains(text, "PDP-11/40 Processor Handbook, p. C-2 (primary)");
    const char *command = "tickasm query sum.mac SUM --cpu pdp11-40 --explain --json";
    assert_string_equal(json_at(*state, command, "results.0.explanation.paths.0.steps.3.repeats"),
                        "99");
    assert_string_equal(
        json_at(*state, command, "results.0.explanation.paths.0.steps.4.terms.0.worst_ns"), "840");
}

static void explain_shows_instructions_as_they_were_written(void **state) {
    static const char *const cases[][3] = {
        {"a.mac", "GO::A :\tCMPB\t#';,GO\t; it's;\n\t.WORD\t5001\n\tRTS\tPC;\n\t.END\n",
         "CMPB #';,GO|CLR R1|RTS PC|"},
        {"a.mar", "GO::\tCMPW\t#^A/; /,GO ; a\n\tMOVL\t4(R1),-\n\tR0\n\tRSB\n\t.END\n",
         "CMPW #^A/; /,GO|MOVL B^4(R1),R0|RSB|"},
        {"a.asm",
         "GO CSECT\n USING GO,15\nA CLC F(L'F),=C'A B' it's\n EX 0,SUB\n BNE END so\n"
         "END BR 14\nSUB LR 1,2\nF DS CL3\n END\n",
         "CLC F(L'F),=C'A B'|EX 0,SUB|LR 1,2|BNE END|BR 14|"},
    };
    Bench *bench = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_write(bench, cases[i][0], cases[i][1]);
        Finished finished = bench_run(bench,
                                      "tickasm query %s GO --explain | sed '/^Where/q' |\n"
                                      "sed -n 's/^ a\\.[^ ]* [A-Z ]*[0-9.]*  //p' |\n"
                                      "sed 's/  .*//' | tr '\\n' '|'",
                                      cases[i][0]);
        assert_string_equal(finished.out, cases[i][2]);
    }
    assert_contains(run_for(bench, 0, "tickasm query a.mar GO --explain").out,
                    "2 specifier (long d(Rn) read)");
}

static void a_misspelt_place_is_an_error_with_no_report(void **state) {
    write_sum(*state, "sum.mac", 100);
    Finished finished =
        run_for(*state, 1, "tickasm query sum.mac SUM STRAT --cpu pdp11-40 --cpu pdp11-70");
    assert_contains(finished.err, "did you mean START?");
    assert_ptr_equal(strchr(finished.err, '\n'), strrchr(finished.err, '\n'));
    assert_string_equal(finished.out, "");
}

static void a_polling_loop_in_a_macro_is_offered_by_the_macros_name(void **state) {
    bench_write(
        *state, "a.mac",
        ".MACRO PUT NOW,?L\nL: TSTB @#177564\n.IIF B <NOW>, BPL L\nMOVB R0,@#177566\n.ENDM\n"
        "GO: PUT\nMOV #3,R1\nTHREE: PUT NOW\nSOB R1,THREE\nEND: PUT\nHALT\n.END GO\n");
    const char *query = "tickasm query a.mac --cpu pdp11-40 --json GO THREE..END";
    assert_string_equal(json_at(*state, query, "results.0.unknowns.0.key"), "\"PUT\"");
    assert_string_equal(json_at(*state, query, "results.0.unknowns.1.key"), "\"PUT\"");
    const char *closed =
        arena_join(&((Bench *)*state)->arena, query, " --assume 'PUT: wait 1ms'", NULL);
    assert_string_equal(json_at(*state, closed, "results.0.unknowns"), "[]");
    assert_string_equal(json_at(*state, closed, "results.1"), json_at(*state, query, "results.1"));
}

static void never_is_offered_only_where_a_run_can_avoid_it(void **state) {
    static const char *const cases[][2] = {
        {"GO: NOP\n1$: BR 1$\n.END GO\n", "null"},
        {"GO: JSR PC,SUB\nHALT\nSUB: NOP\n.BLKW 1\n.END GO\n", "null"},
        {"GO: BEQ 1$\nJSR PC,SUB\n1$: HALT\nSUB: NOP\n.BLKW 1\n.END GO\n", "\"never\""},
        {"GO: BEQ 1$\nHALT\n1$: BR 1$\n.END GO\n", "\"never\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_write(*state, "a.mac", cases[i][0]);
        assert_string_equal(
            json_at(*state, "tickasm query a.mac GO --json", "results.0.unknowns.0.annotation"),
            cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(json_has_a_result_for_each_question_and_cpu_in_order),
        BENCH_TEST(with_no_question_every_routine_is_timed),
        BENCH_TEST(a_worst_path_shows_the_time_spent_waiting),
        BENCH_TEST(a_module_of_tables_has_no_routine_though_it_names_a_start),
        BENCH_TEST(calls_are_followed_into_other_files),
        BENCH_TEST(an_unknown_has_its_place_and_formula),
        BENCH_TEST(both_offered_annotations_close_an_unknown_when_pasted),
        BENCH_TEST(paths_that_miss_the_end_of_a_span_are_reported),
        BENCH_TEST(explain_leads_from_the_total_to_the_handbook),
        BENCH_TEST(explain_shows_instructions_as_they_were_written),
        BENCH_TEST(a_misspelt_place_is_an_error_with_no_report),
        BENCH_TEST(a_polling_loop_in_a_macro_is_offered_by_the_macros_name),
        BENCH_TEST(never_is_offered_only_where_a_run_can_avoid_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
