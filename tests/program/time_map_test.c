// Time maps: that they hold everything, that version 1 stays readable, and that damage is refused.
#include <jansson.h>
#include <stdlib.h>

#include "program/time_map.h"
#include "tests/program/linking.h"

static const char sample[] = "tests/program/samples/version-1.json";

// The sample was made by this command, with `--map version-1.json`.
#define SAMPLE_PROGRAM                                                                             \
    "--cpu pdp11-40:mmu --origin 2000 --assume 'REPORT: cost 10us..20us' main.mac adder.mac"

static void copy_samples(Bench *bench) {
    assert_int_equal(bench_run(bench, "cp \"$ROOT\"/tests/program/samples/* .").status, 0);
}

static const char *output_of(Bench *bench, const char *command) {
    Finished finished = bench_run(bench, "%s", command);
    if (finished.status)
        fail_msg("%s: %s", command, finished.err);
    return finished.out;
}

static void a_map_gives_what_its_source_gives(void **state) {
    static const char *const commands[] = {"tickasm asm \"$@\"", "tickasm query --json \"$@\"",
                                           "tickasm query --explain \"$@\" START",
                                           "tickasm asm \"$@\" --map again.json && cat again.json"};
    Bench *bench = *state;
    copy_samples(bench);
    output_of(bench,
              "tickasm asm " SAMPLE_PROGRAM " --map map.json && mkdir bare && mv map.json bare");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Arena *arena = &bench->arena;
        const char *from_source =
            output_of(bench, arena_printf(arena, "set -- " SAMPLE_PROGRAM "; %s", commands[i]));
        const char *from_map =
            output_of(bench, arena_printf(arena, "cd bare; set -- map.json; %s", commands[i]));
        assert_string_equal(from_map, from_source);
    }
}

static Program *read_map(Bench *bench, const char *path, TimeMapCpus *cpus) {
    Program *program = NEW(&bench->arena, Program);
    program->arena = &bench->arena;
    diagnostics_free(&bench->diagnostics);
    bool read = time_map_read(program, cpus, path, &bench->diagnostics);
    assert_int_equal(read, bench->diagnostics.errors == 0);
    return read ? program : NULL;
}

static void version_1_is_still_read(void **state) {
    TimeMapCpus cpus;
    const Program *program = read_map(*state, sample, &cpus);
    assert_non_null(program);
    assert_string_equal(cpus.names.items[0], "pdp11-40:mmu");
    assert_int_equal(program->start, 02000);
    assert_int_equal(value_named(program, "SUM"), 02044);
    assert_int_equal(loaded_word(program, 02046), value_named(program, "TABLE"));
    assert_int_equal(loaded_word(program, 02042), 022);
    assert_int_equal(program->annotations.count, 3);
    assert_string_equal(LAST(program->annotations).key, "REPORT");

    copy_samples(*state);
    assert_string_equal(output_of(*state, "tickasm query version-1.json --json"),
                        output_of(*state, "tickasm query " SAMPLE_PROGRAM " --json"));
}

// Times from the PDP-11/40's handbook.
static void instructions_are_priced_in_address_order(void **state) {
    Bench *bench = *state;
    bench_write(bench, "a.mac",
                ".PSECT LAST\nL: SOB R0,L\n.PSECT\n.MACRO M\nCLR R2\n.ENDM\nM\nSETD\n.END\n");
    output_of(bench, "tickasm asm --cpu pdp11-40 a.mac --map a.json");
    json_t *map = json_load_file(bench_path(bench, "a.json"), 0, NULL);
    const char *rows = "";
    for (size_t i = 0; i < 3; i++) {
        json_t *row = json_array_get(json_object_get(map, "instructions"), i);
        json_object_del(row, "statement");
        char *text = json_dumps(row, JSON_COMPACT);
        rows = arena_printf(&bench->arena, "%s%s\n", rows, text);
        free(text);
    }
    json_decref(map);
    assert_string_equal(rows, "{\"address\":512,\"file\":\"a.mac\",\"line\":7,\"mnemonic\":\"CLR\","
                              "\"best_ns\":990,\"worst_ns\":990}\n"
                              "{\"address\":514,\"file\":\"a.mac\",\"line\":8,\"mnemonic\":"
                              "\"SETD\",\"best_ns\":null,\"worst_ns\":null}\n"
                              "{\"address\":516,\"file\":\"a.mac\",\"line\":2,\"mnemonic\":\"SOB\","
                              "\"best_ns\":2040,\"worst_ns\":2360}\n");
}

static void bytes_that_are_not_utf_8_survive(void **state) {
    Bench *bench = *state;
    bench_write(bench, "\xe6.mac", "NOP ; \xf0\xd2\xc9 \"\\\nNOP ; \xd0\x9f\n.END\n");
    output_of(bench, "tickasm asm *.mac --map a.json");
    const Program *program = read_map(bench, bench_path(bench, "a.json"), &(TimeMapCpus){0});
    assert_non_null(program);
    assert_string_equal(program->files.items[0], "\xe6.mac");
    assert_string_equal(program->statements.items[0].text, "NOP ; \xf0\xd2\xc9 \"\\");
    assert_contains(bench_read(bench, bench_path(bench, "a.json")).data, "\"NOP ; \xd0\x9f\"");
}

static void an_object_can_be_made_from_a_map(void **state) {
    copy_samples(*state);
    output_of(*state, "tickasm asm --assume 'SUM: cost 1us' --assume 'REPORT: cost 1us' "
                      "--cpu pdp11-40 main.mac -o one.obj --map main.json --origin 4000 &&"
                      "tickasm asm main.json -o two.obj && cmp one.obj two.obj");
}

static void a_label_that_only_the_first_pass_met_is_kept(void **state) {
    Bench *bench = *state;
    bench_write(bench, "a.mac", ".IF NDF ONCE\nONCE:\n.ENDC\n.WORD ONCE\n.END\n");
    output_of(bench, "tickasm asm a.mac --map a.json");
    const Program *program = read_map(bench, bench_path(bench, "a.json"), &(TimeMapCpus){0});
    assert_non_null(program);
    assert_int_equal(value_named(program, "ONCE"), 01000);
    assert_null(program_label_at(program, 01000));
}

static void a_users_model_travels_with_the_map(void **state) {
    Bench *bench = *state;
    bench_write(bench, "a.mac", "A: CLR R0\nHALT\n.END A\n");
    bench_write(bench, "mine.yaml", "name: mine\nextends: base.yaml\n");
    bench_write(bench, "base.yaml", "name: base\nextends: pdp11-40:mmu\n");
    const char *before = output_of(bench, "tickasm asm --cpu mine.yaml a.mac --map a.json &&"
                                          "cat a.json");
    assert_string_equal(output_of(bench, "rm a.mac mine.yaml; echo broken >base.yaml;"
                                         "tickasm asm a.json --map b.json && cat b.json"),
                        before);
}

static const char *refusal(Bench *bench, const char *text) {
    assert_null(read_map(bench, bench_write(bench, "bad.json", text), &(TimeMapCpus){0}));
    return take_messages(bench);
}

static void other_files_are_refused(void **state) {
    assert_contains(refusal(*state, ""), "this is not a whole time map");
    assert_contains(refusal(*state, "{\"format\":\n\"tickasm-time-m"), "bad.json:2:");
    assert_contains(refusal(*state, "[1]"), "this is not a time map");
    assert_contains(refusal(*state, "{\"format\": \"tickasm-query\"}"), "this is not a time map");
}

static void a_slip_of_syntax_is_found_in_or_after_a_list(void **state) {
    assert_contains(refusal(*state, "{\"a\": [1,\n\"],\\\"\",\n3], \"b\": [ ],\n\"c\": ?}"),
                    "bad.json:4:6: error: this is not a whole time map");
    assert_contains(refusal(*state, "{\"a\": [1,\n2"), "bad.json:2:1: error: this is not a whole");
    assert_contains(refusal(*state, "{\"format\": \"tickasm-time-map\", \"version\": 1,\n"
                                    "\"machine\": \"vax\", \"cpus\": [\"cvax\",\n ?]}"),
                    "bad.json:3:2: error: this is not a whole time map");
}

static void a_map_may_be_laid_out_afresh(void **state) {
    static const size_t layouts[] = {JSON_COMPACT, JSON_INDENT(2) | JSON_SORT_KEYS};
    copy_samples(*state);
    const char *expected = output_of(*state, "tickasm asm version-1.json --json");
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        json_t *map = json_load_file(sample, 0, NULL);
        json_object_set_new(map, "added", json_pack("[[i]{s[]}]", 1, "list"));
        assert_int_equal(json_dump_file(map, bench_path(*state, "version-1.json"), layouts[i]), 0);
        json_decref(map);
        assert_string_equal(output_of(*state, "tickasm asm version-1.json --json"), expected);
    }
}

static void damage_is_named(void **state) {
    static const char *const cases[][3] = {
        {"\"version\": 1", "\"version\": 2",
         "is version 2, and this tickasm reads only up to version 1"},
        {"\"pdp11\"", "\"z80\"", "for an unknown machine: z80"},
        {"\"origin\"", "\"other\"", "origin is missing"},
        {"\"size\": 200", "\"size\": 4000000000", "over the limit of 256 MiB"},
        {"\"size\": 200", "\"size\": 2000", "sections[4] lies outside the program"},
        {"\"kind\": \"reserve\"", "\"kind\": \"reserved\"", "kind has no known meaning"},
        {"\"bytes\": \"8700\"", "\"bytes\": \"87\"", "bytes is not two hex digits for each byte"},
        {"\"kind\": \"divide\"", "\"kind\": \"negate\"", "terms that do not come to one value"},
        {"\"budget 2ms\"", "\"budget\"", "annotations[0].annotation is not one annotation"},
        {"\"key\": \"REPORT\", ", "", "annotations[2] is about nothing"},
    };
    Bench *bench = *state;
    const char *whole = bench_read(bench, sample).data;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *at = strstr(whole, cases[i][0]);
        assert_non_null(at);
        const char *changed = arena_printf(&bench->arena, "%.*s%s%s", (int)(at - whole), whole,
                                           cases[i][1], at + strlen(cases[i][0]));
        assert_contains(refusal(bench, changed), cases[i][2]);
    }
}

// Whatever is accepted must be safe to use; the sanitizers see to the rest.
static void use(Bench *bench, const Program *program) {
    for (Index i = 0; i < program->statements.count; i++) {
        assert_in_range(program_origin(program, i), 0, i);
        assert_non_null(program_location(program, i).file);
    }
    encoded_as(bench, program, "sav");
}

static void no_changed_number_breaks_the_reader(void **state) {
    static const char *const numbers[] = {"0", "5", "4294967295"};
    Bench *bench = *state;
    const char *whole = bench_read(bench, sample).data;
    unsigned refused = 0;
    for (const char *at = strstr(whole, "\"files\""); *at; at++) {
        size_t digits = strchr(" [", at[-1]) ? strspn(at, "0123456789") : 0;
        for (size_t i = 0; digits && i < COUNT_OF(numbers); i++) {
            ArenaMark mark = arena_mark(&bench->arena);
            const char *changed = arena_printf(&bench->arena, "%.*s%s%s", (int)(at - whole), whole,
                                               numbers[i], at + digits);
            const Program *program =
                read_map(bench, bench_write(bench, "changed.json", changed), &(TimeMapCpus){0});
            if (program)
                use(bench, program);
            refused += !program;
            arena_release(&bench->arena, mark);
        }
    }
    assert_true(refused > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_map_gives_what_its_source_gives),
        BENCH_TEST(version_1_is_still_read),
        BENCH_TEST(instructions_are_priced_in_address_order),
        BENCH_TEST(bytes_that_are_not_utf_8_survive),
        BENCH_TEST(an_object_can_be_made_from_a_map),
        BENCH_TEST(a_label_that_only_the_first_pass_met_is_kept),
        BENCH_TEST(a_users_model_travels_with_the_map),
        BENCH_TEST(other_files_are_refused),
        BENCH_TEST(a_slip_of_syntax_is_found_in_or_after_a_list),
        BENCH_TEST(a_map_may_be_laid_out_afresh),
        BENCH_TEST(damage_is_named),
        BENCH_TEST(no_changed_number_breaks_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
