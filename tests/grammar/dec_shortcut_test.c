// Every short run of tokens that the shortcut takes must mean the same to both grammars.
#include "grammar/dec_shortcut.h"

#include "tests/support/inputs.h"

static const char *const tokens[] = {"A", "b.$1", "7", "$", ".", "E", "_", "@",
                                     "#", "(",    ")", "+", "-", " ", ","};
enum { LONGEST_RUN = 5 };

typedef struct {
    DecParser shortcut, parser;
    const DecGrammar *grammar;
    Text text; // a blank, which keeps the grammar from taking the shortcut, and then the tokens
    unsigned shapes_taken;
} Trial;

static void compare(Trial *trial, Goal goal) {
    const char *start = text_string(&trial->text);
    Slice text = slice_of(start + 1);
    const Phrase *quick = &trial->shortcut.phrase;
    trial->shortcut.phrase.nodes.count = 0;
    if (!take_common_phrase(&trial->shortcut, goal, text)) {
        assert_int_equal(quick->nodes.count, 0);
        return;
    }
    assert_false(take_common_phrase(&trial->parser, goal, slice_of(start)));
    const Phrase *parsed = trial->grammar->parse(&trial->parser, goal, slice_of(start));
    bool same = !parsed->problem && parsed->nodes.count == quick->nodes.count &&
                parsed->stop + strspn(parsed->stop, " ") == quick->stop &&
                parsed->deferred == quick->deferred;
    if (goal == GOAL_OPERAND)
        same &= parsed->shape == quick->shape && parsed->register_from == quick->register_from;
    for (Index i = 0; same && i < quick->nodes.count; i++) {
        const Node *one = &quick->nodes.items[i], *other = &parsed->nodes.items[i];
        same = one->kind == other->kind && one->radix == other->radix &&
               one->text.data == other->text.data && one->text.length == other->text.length;
    }
    if (!same)
        fail_msg("the shortcut and the grammar differ on `%s`", text.data);
    trial->shapes_taken |= 1U << quick->shape;
}

static void compare_for_each_goal(void *trial) {
    compare(trial, GOAL_OPERAND);
    compare(trial, GOAL_EXPRESSION);
}

static void hold_against(Bench *bench, const DecGrammar *grammar) {
    Trial trial = {.shortcut.arena = &bench->arena, .grammar = grammar};
    TokenRuns runs = {tokens, COUNT_OF(tokens), &trial.text, compare_for_each_goal, &trial};
    prepare_common_phrases(&trial.shortcut);
    grammar->open(&trial.parser, &bench->arena, false);
    text_put(&trial.text, " ");
    try_token_runs(&runs, LONGEST_RUN);
    text_put(&trial.text, "@A-2+10$");
    try_token_runs(&runs, 4);
    for (int terms = 0; terms < 12; terms++) {
        text_put(&trial.text, "+A");
        try_token_runs(&runs, 3);
    }
    grammar->close(&trial.parser);
    text_free(&trial.text);
    assert_int_equal(trial.shapes_taken, (2U << SHAPE_INDEXED) - 1);
}

static void agrees_with_macro11(void **state) {
    hold_against(*state, &macro11_grammar);
}

static void agrees_with_vax_macro(void **state) {
    hold_against(*state, &vax_grammar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(agrees_with_macro11),
        BENCH_TEST(agrees_with_vax_macro),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
