// Every short run of tokens must mean the same with the shortcut as without it.
#include "grammar/s370_shortcut.h"

#include "tests/support/inputs.h"

static const char *const tokens[] = {"x", "L", "@$1", "7", "*", "+",
                                     "-", "(", ")",   ",", "'", "'1'"};
enum { LONGEST_RUN = 5 };

typedef struct {
    HParser quick, slow;
    Text text;
} Trial;

static bool is_same(HExpression one, HExpression other) {
    return one.count == other.count && (!one.count || one.first == other.first);
}

static bool is_same_text(Slice one, Slice other) {
    return one.data == other.data && one.length == other.length;
}

static bool has_same_constants(const HPhrase *quick, const HPhrase *slow) {
    bool same = quick->constants.count == slow->constants.count;
    for (Index i = 0; same && i < quick->constants.count; i++) {
        const HConstant *one = &quick->constants.items[i], *other = &slow->constants.items[i];
        same = one->at == other->at && is_same(one->copies, other->copies) &&
               is_same(one->length, other->length) && is_same(one->scale, other->scale) &&
               is_same(one->exponent, other->exponent) && one->in_bits == other->in_bits &&
               is_same_text(one->quoted, other->quoted) && one->first_value == other->first_value &&
               one->value_count == other->value_count;
    }
    return same;
}

static void compare(Trial *trial, HGoal goal) {
    Slice text = slice_of(text_string(&trial->text));
    const HPhrase *quick = h_parse(&trial->quick, goal, text);
    const HPhrase *slow = h_parse_by_grammar(&trial->slow, goal, text);
    bool same = quick->problem == slow->problem && quick->nodes.count == slow->nodes.count &&
                quick->operands.count == slow->operands.count && has_same_constants(quick, slow);
    for (Index i = 0; same && i < quick->nodes.count; i++)
        same = quick->nodes.items[i].kind == slow->nodes.items[i].kind &&
               is_same_text(quick->nodes.items[i].text, slow->nodes.items[i].text);
    for (Index i = 0; same && i < quick->operands.count; i++) {
        const HOperand *one = &quick->operands.items[i], *other = &slow->operands.items[i];
        same = one->at == other->at && is_same(one->value, other->value) &&
               is_same(one->first, other->first) && is_same(one->second, other->second);
    }
    if (!same)
        fail_msg("the shortcut and the grammar differ on `%s`", text.data);
}

static void compare_for_each_goal(void *trial) {
    compare(trial, H_GOAL_OPERANDS);
    compare(trial, H_GOAL_CONSTANTS);
}

static void agrees_with_the_grammar(void **state) {
    static const char *const starts[] = {"R1,A+C'B'(*-2", "2AL3(B", "3CL"};
    Bench *bench = *state;
    Trial trial = {0};
    TokenRuns runs = {tokens, COUNT_OF(tokens), &trial.text, compare_for_each_goal, &trial};
    h_parser_open(&trial.quick, &bench->arena);
    h_parser_open(&trial.slow, &bench->arena);
    try_token_runs(&runs, LONGEST_RUN);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        trial.text.length = 0;
        text_put(&trial.text, starts[i]);
        try_token_runs(&runs, LONGEST_RUN - 1);
    }
    h_parser_close(&trial.quick);
    h_parser_close(&trial.slow);
    text_free(&trial.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {BENCH_TEST(agrees_with_the_grammar)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
