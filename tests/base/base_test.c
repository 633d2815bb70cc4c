// What base/ promises, each part alone.
#include "tests/support/testing.h"

#include <unistd.h>

#include "base/files.h"
#include "base/list.h"
#include "base/spelling.h"
#include "base/table.h"

static void lists_keep_their_items_as_they_grow(void **state) {
    Bench *bench = *state;
    IndexList up = {0};
    IndexList down = {0};
    for (Index i = 0; i < 100000; i++) {
        PUSH(&bench->arena, up, i);
        PUSH(&bench->arena, down, 100000 - i);
    }
    for (Index i = 0; i < 100000; i++)
        assert_int_equal(up.items[i] + down.items[i], 100000);
}

static void released_memory_comes_back_zeroed(void **state) {
    Bench *bench = *state;
    const char *kept = arena_string(&bench->arena, "kept");
    ArenaMark mark = arena_mark(&bench->arena);
    for (int i = 0; i < 1000; i++)
        memset(arena_alloc(&bench->arena, 500), 0xff, 500);
    arena_release(&bench->arena, mark);
    assert_int_equal(*NEW(&bench->arena, int64_t), 0);
    assert_string_equal(kept, "kept");
}

static void a_table_finds_what_was_stored(void **state) {
    Bench *bench = *state;
    Table table = {0};
    int values[5000];
    for (int i = 0; i < 5000; i++)
        *table_slot(&table, &bench->arena, &i, sizeof i) = &values[i];
    for (int i = 0; i < 5000; i++)
        assert_ptr_equal(table_find(&table, &i, sizeof i), &values[i]);
    assert_null(table_find(&table, "other", 5));
}

static void a_table_tells_apart_keys_of_every_length(void **state) {
    Bench *bench = *state;
    Table table = {0};
    enum { LONGEST = 20 };
    char keys[LONGEST + 1][LONGEST] = {0};
    for (size_t i = 0; i < LONGEST; i++)
        keys[i + 1][i] = 'A';
    for (size_t length = 0; length <= LONGEST; length++)
        for (size_t i = 0; i <= length; i++) {
            assert_null(table_find(&table, keys[i], length));
            *table_slot(&table, &bench->arena, keys[i], length) = keys[i] + length;
        }
    for (size_t length = 0; length <= LONGEST; length++)
        for (size_t i = 0; i <= length; i++)
            assert_ptr_equal(table_find(&table, keys[i], length), keys[i] + length);
    assert_ptr_equal(table_find_short(&table, key_packed_with('A', 0), 2), keys[1] + 2);
}

static void plain_text_ends_at_the_first_other_byte(void **state) {
    (void)state;
    char text[20];
    for (size_t length = 1; length <= sizeof text; length++)
        for (size_t at = 0; at < length; at++)
            for (int byte = 0; byte <= UINT8_MAX; byte++) {
                memset(text, at % 2 ? ' ' : '~', sizeof text);
                text[at] = (char)byte;
                assert_int_equal(plain_length((Slice){text, length}),
                                 byte >= ' ' && byte <= '~' ? length : at);
            }
}

static void a_diagnostic_shows_its_line_and_a_caret(void **state) {
    Bench *bench = *state;
    report_error(&bench->diagnostics, (Location){"a.mac", 3, 6, slice_of("\tMOV\t\033X")}, "bad");
    assert_string_equal(text_string(&bench->diagnostics.text),
                        "a.mac:3:6: error: bad\n\tMOV\t?X\n\t   \t^\n");
}

static void a_flood_of_errors_is_counted_but_not_shown(void **state) {
    Bench *bench = *state;
    for (int i = 1; i <= 200; i++) {
        report_error(&bench->diagnostics, NOWHERE, "number %d.", i);
        report_note(&bench->diagnostics, NOWHERE, "about %d.", i);
    }
    const char *text = text_string(&bench->diagnostics.text);
    assert_int_equal(bench->diagnostics.errors, 200);
    assert_contains(text, "about 100.");
    assert_null(strstr(text, "101."));
}

static void an_abandoned_output_leaves_the_old_file(void **state) {
    Bench *bench = *state;
    const char *path = bench_write(bench, "kept", "old");
    Output output;
    assert_true(output_open(&output, path, &bench->diagnostics));
    fputs("new", output.stream);
    output_abandon(&output);
    assert_string_equal(bench_read(bench, path).data, "old");
    assert_string_equal(bench_run(bench, "ls").out, "kept\n");
}

static void writing_through_a_link_keeps_the_link(void **state) {
    Bench *bench = *state;
    const char *path = bench_write(bench, "real", "old");
    assert_int_equal(symlink(path, bench_path(bench, "link")), 0);
    bench_write(bench, "link", "new");
    assert_string_equal(bench_read(bench, path).data, "new");
}

static void a_full_disk_is_reported(void **state) {
    Bench *bench = *state;
    assert_false(file_write("/dev/full", "x", 1, &bench->diagnostics));
    assert_contains(text_string(&bench->diagnostics.text), "No space left");
}

static void spelling_suggests_only_what_is_near(void **state) {
    (void)state;
    Spelling near = {.word = slice_of("lopo")};
    Spelling far = {.word = slice_of("frobnicate")};
    const char *const words[] = {"cost", "loop", "never"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        spelling_offer(&near, words[i]);
        spelling_offer(&far, words[i]);
    }
    assert_string_equal(near.nearest, "loop");
    assert_null(far.nearest);
}

// Past some MiB, an arena's chunks are of another size.
static void what_an_arena_gives_never_overlaps(void **state) {
    enum { PIECES = 6000, MOST_BYTES = 7000 };
    (void)state;
    Arena arena = {0};
    unsigned char **pieces = NEW_ARRAY(&arena, unsigned char *, PIECES);
    for (size_t i = 0; i < PIECES; i++) {
        size_t size = 1 + i * 37 % MOST_BYTES;
        pieces[i] = memset(arena_take(&arena, size), (int)(i % 251), size);
        assert_int_equal((uintptr_t)pieces[i] % ARENA_ALIGNMENT, 0);
    }
    for (size_t i = 0; i < PIECES; i++) {
        assert_int_equal(pieces[i][0], i % 251);
        assert_int_equal(pieces[i][i * 37 % MOST_BYTES], i % 251);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(lists_keep_their_items_as_they_grow),
        BENCH_TEST(released_memory_comes_back_zeroed),
        cmocka_unit_test(what_an_arena_gives_never_overlaps),
        BENCH_TEST(a_table_finds_what_was_stored),
        BENCH_TEST(a_table_tells_apart_keys_of_every_length),
        cmocka_unit_test(plain_text_ends_at_the_first_other_byte),
        BENCH_TEST(a_diagnostic_shows_its_line_and_a_caret),
        BENCH_TEST(a_flood_of_errors_is_counted_but_not_shown),
        BENCH_TEST(an_abandoned_output_leaves_the_old_file),
        BENCH_TEST(writing_through_a_link_keeps_the_link),
        BENCH_TEST(a_full_disk_is_reported),
        cmocka_unit_test(spelling_suggests_only_what_is_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
