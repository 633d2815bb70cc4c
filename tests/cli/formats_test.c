// Version 1 of each JSON report. A report may gain keys, but must keep all that its sample has.
#include "tests/cli/programs.h"

static bool holds(json_t *report, json_t *sample) {
    if (json_is_object(sample)) {
        for (void *at = json_object_iter(sample); at; at = json_object_iter_next(sample, at))
            if (!holds(json_object_get(report, json_object_iter_key(at)),
                       json_object_iter_value(at)))
                return false;
        return true;
    }
    if (!json_is_array(sample))
        return json_equal(report, sample);
    for (size_t i = 0; i < json_array_size(sample); i++)
        if (!holds(json_array_get(report, i), json_array_get(sample, i)))
            return false;
    return json_array_size(report) == json_array_size(sample);
}

static void check_report(Bench *bench, const char *sample_path, const char *command) {
    write_sum(bench, "sum.mac", 100);
    write_sum(bench, "more.mac", 110);
    const char *text = run_for(bench, 0, command).out;
    json_t *report = json_loads(text, 0, NULL);
    json_t *sample = json_load_file(sample_path, 0, NULL);
    bool kept = sample && holds(report, sample);
    json_decref(report);
    json_decref(sample);
    if (!kept)
        fail_msg("this lacks something that %s has:\n%s", sample_path, text);
}

static void the_query_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/query-1.json",
                 "tickasm query sum.mac SUM START..DONE --cpu pdp11-40 --json");
}

static void the_listing_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/listing-1.json",
                 "tickasm asm sum.mac --cpu pdp11-40 --cross-reference --json");
}

static void the_diff_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/diff-1.json",
                 "tickasm diff sum.mac more.mac --cpu pdp11-40 --fail-over 10% --json");
}

static void the_models_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/models-1.json",
                 "cp \"$ROOT/tests/cost/samples/version-1.yaml\" . && "
                 "tickasm models version-1.yaml --json");
}

static void the_accuracy_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/accuracy-1.json",
                 "tickasm models --accuracy pdp11-23 --json");
}

static void the_run_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/run-1.json",
                 "tickasm run sum.mac --cpu pdp11-40 --json");
}

static void the_compare_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/compare-1.json",
                 "tickasm run sum.mac --cpu pdp11-40 -o sum.pme >run.txt && "
                 "tickasm compare sum.mac --cpu pdp11-40 --with sum.pme --json");
}

static void the_histogram_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/histogram-1.json",
                 "tickasm run sum.mac --cpu pdp11-40 -o sum.pme >run.txt && "
                 "tickasm histogram sum.pme --json");
}

static void the_export_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/export-1.json",
                 "tickasm export sum.mac --cpu pdp11-40 -o callgrind.out --json");
}

static void the_instrument_report_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/instrument-1.json",
                 "tickasm instrument sum.mac --cpu pdp11-40 --sample -o sum.lda --json");
}

static void the_histogram_of_times_keeps_version_1(void **state) {
    check_report(*state, "tests/cli/samples/histogram-times-1.json",
                 "printf '%sus\\n' 10 10 10 11 40 >times && tickasm histogram times --json");
}

static void the_data_of_a_page_keep_version_1(void **state) {
    // The blocks that follow the command's own report, as a list.
    check_report(*state, "tests/cli/samples/page-1.json",
                 "tickasm asm sum.mac --cpu pdp11-40 --html - | sed -n '/class=\"about\">/,$p' |\n"
                 "sed 's/<script[^>]*>//; 1s/^/[/; $s/<.script>/]/; s/<.script>/,/'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(the_query_keeps_version_1),
        BENCH_TEST(the_listing_keeps_version_1),
        BENCH_TEST(the_diff_keeps_version_1),
        BENCH_TEST(the_models_report_keeps_version_1),
        BENCH_TEST(the_accuracy_report_keeps_version_1),
        BENCH_TEST(the_run_report_keeps_version_1),
        BENCH_TEST(the_compare_report_keeps_version_1),
        BENCH_TEST(the_histogram_report_keeps_version_1),
        BENCH_TEST(the_export_report_keeps_version_1),
        BENCH_TEST(the_instrument_report_keeps_version_1),
        BENCH_TEST(the_histogram_of_times_keeps_version_1),
        BENCH_TEST(the_data_of_a_page_keep_version_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
