// Seeded checks of the analysis against brute force, and against itself by another route.
#include "tests/support/testing.h"

#include <sys/param.h>

#include "flow/profile.h"
#include "flow/values/condition.h"
#include "tests/flow/estimating.h"
#include "tests/soundness/writer.h"

static bool holds(Condition condition, uint8_t left, uint8_t right) {
    const bool plain[] = {left == right, (int8_t)(left - right) < 0,
                          (int8_t)left<(int8_t)right, (int8_t)left>(int8_t) right,
                          left<right, left> right};
    return plain[(condition - CONDITION_EQUAL) / 2] != (condition - CONDITION_EQUAL) % 2;
}

static void steps_to_a_condition_match_counting(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 100000; trial++) {
        Condition condition = CONDITION_EQUAL + random_below(&seed, CONDITION_NOT_HIGHER);
        uint8_t other = (uint8_t)random_below(&seed, 256);
        uint8_t start = (uint8_t)random_below(&seed, 256);
        uint8_t step = (uint8_t)random_below(&seed, 256);
        bool on_right = random_below(&seed, 2);
        int64_t steps = 0;
        for (uint8_t x = start;
             steps <= 256 && !(on_right ? holds(condition, other, x) : holds(condition, x, other));
             x += step)
            steps++;
        assert_int_equal(
            arc_steps_to(arc_where(condition, other, on_right, 0xff), start, step, 0xff),
            steps > 256 ? -1 : steps);
    }
}

static void overflow_arcs_match_subtraction(void **state) {
    (void)state;
    for (int pair = 0; pair < 2 << 16; pair++) {
        int8_t x = (int8_t)pair;
        int8_t other = (int8_t)(pair >> 8);
        bool on_right = pair >> 16;
        int difference = on_right ? other - x : x - other;
        Value value = value_constant((uint8_t)x);
        assert_int_equal(arc_confine(arc_of_overflow((uint8_t)other, on_right, 0xff), &value, 0xff),
                         difference != (int8_t)difference);
    }
}

static Value random_constant(uint64_t *seed, uint32_t mask) {
    uint32_t bits = random_below(seed, 65536) << 16 | random_below(seed, 65536);
    const uint32_t choices[] = {bits, bits >> 8, bits % 40, -(bits % 40)};
    return value_constant(choices[random_below(seed, COUNT_OF(choices))] & mask);
}

static Value random_range(uint64_t *seed, uint32_t *member, uint32_t mask) {
    Value value = random_constant(seed, mask);
    *member = value.low;
    for (unsigned more = random_below(seed, 3); more > 0; more--) {
        Value other = random_constant(seed, mask);
        value_join(&value, &other, random_below(seed, 8) == 0, mask);
    }
    return value;
}

static uint32_t compute(Operation operation, uint32_t left, uint32_t right, uint32_t mask) {
    int64_t places = as_signed(right, mask);
    int64_t with_sign = as_signed(left, mask);
    switch (operation) {
    case OPERATION_ADD:
        return left + right;
    case OPERATION_SUBTRACT:
        return left - right;
    case OPERATION_AND:
        return left & right;
    case OPERATION_AND_NOT:
        return left & ~right;
    case OPERATION_OR:
        return left | right;
    case OPERATION_XOR:
        return left ^ right;
    case OPERATION_MULTIPLY:
        return left * right;
    case OPERATION_SHIFT_RIGHT:
        return (uint32_t)(with_sign >> MIN(right, 63));
    case OPERATION_SHIFT_RIGHT_LOGICAL:
        return right < 32 ? left >> right : 0;
    default:
        return places >= 32  ? 0
               : places >= 0 ? left << places
                             : (uint32_t)(with_sign >> MIN(-places, 63));
    }
}

static void ranges_hold_every_result(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 400000; trial++) {
        uint32_t a = 0;
        uint32_t b = 0;
        uint32_t mask = trial % 2 ? UINT16_MAX : UINT32_MAX;
        Value left = random_range(&seed, &a, mask);
        Value right = random_range(&seed, &b, mask);
        Operation operation =
            OPERATION_ADD + random_below(&seed, OPERATION_SHIFT_RIGHT_LOGICAL - OPERATION_ADD + 1);
        Value range;
        value_operate(&range, operation, &left, &right, mask);
        uint32_t real = compute(operation, a, b, mask) & mask;
        assert_in_range(real, range.low, range.high);
        assert_true(range.stride == 0 || (real - range.low) % range.stride == 0);
    }
}

static Estimate *estimate_of(Bench *bench, const char *source) {
    return estimate_file(bench, bench_write(bench, "a.mac", source), "pdp11-40");
}

static unsigned check_explanation(Estimate *estimate, const char *what, uint64_t seed) {
    Diagnostics ignored = {0};
    Answer answer;
    bool known = estimate_query(estimate, what, &answer, &ignored);
    diagnostics_free(&ignored);
    if (!known)
        return 0;
    Explanation explanation = estimate_explain(estimate, &answer);
    Time total = 0;
    EACH(portion, explanation.portions)
        total += portion->time;
    if (!answer.bounds.open && total != answer.bounds.worst)
        fail_msg("seed %lu, %s: the path adds up to %ld, not %ld", seed, what, total,
                 answer.bounds.worst);
    return !answer.bounds.open;
}

static void worst_paths_add_up_to_worst_times(void **state) {
    Bench *bench = *state;
    unsigned checked = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        ArenaMark mark = arena_mark(&bench->arena);
        Generated generated = write_pdp11_program(&bench->arena, seed);
        Estimate *estimate = estimate_of(bench, generated.source);
        uint64_t chance = seed;
        EACH(label, generated.places) {
            Index other = generated.places.items[random_below(&chance, generated.places.count)];
            checked +=
                check_explanation(estimate, arena_printf(&bench->arena, "L%u", *label), seed);
            checked += check_explanation(
                estimate, arena_printf(&bench->arena, "L%u..L%u", *label, other), seed);
        }
        arena_release(&bench->arena, mark);
    }
    assert_true(checked > 1000);
}

static void typical_counts_add_up_to_the_typical_time(void **state) {
    Bench *bench = *state;
    Estimate *estimate =
        estimate_of(bench, "START: MOV #7,R2\n1$: CALL SUB\nBVS 2$\nSOB R2,1$\n2$: HALT\n"
                           "SUB: TST R0\nBEQ 2$ ; tickasm: taken 20%\n1$: MUL R1,R3\nBNE 1$\n2$: "
                           "RETURN\n.END START\n");
    Profile profile = estimate_profile(estimate, estimate_subject(estimate)->start);
    double total = 0;
    EACH(instruction, profile.instructions)
        total += instruction->time.typical;
    assert_in_range((Time)total, profile.total.typical - 1, profile.total.typical + 1);
}

// On the 11/40 a call takes 3.50 µs and a return 2.42.
static void a_long_chain_of_calls_needs_no_stack(void **state) {
    Bench *bench = *state;
    Text source = {0};
    for (int i = 0; i < 10000; i++)
        text_printf(&source, "L%d: CALL L%d\nRETURN\n", i, i + 1);
    text_put(&source, "L10000: RETURN\n.END\n");
    Estimate *estimate = estimate_of(bench, text_string(&source));
    text_free(&source);
    Answer answer;
    assert_true(estimate_query(estimate, "L0", &answer, &bench->diagnostics));
    assert_int_equal(answer.bounds.worst, 10000 * (3500 + 2420) + 2420);
    assert_int_equal(estimate_explain(estimate, &answer).paths.count, 10001);
    assert_true(estimate_query(estimate, "L0..L10000", &answer, &bench->diagnostics));
    assert_int_equal(answer.bounds.worst, 10000 * 3500);
}

static Answer nested(Bench *bench, int depth) {
    Text source = {0};
    for (int i = 0; i < depth; i++)
        text_printf(&source, "L%d: NOP ; tickasm: loop 1\n", i);
    for (int i = depth; i-- > 0;)
        text_printf(&source, "BVS .+6\nJMP L%d\n", i);
    text_put(&source, "RETURN\n.END L0\n");
    Estimate *estimate = estimate_of(bench, text_string(&source));
    text_free(&source);
    Answer answer;
    assert_true(estimate_query(estimate, "L0", &answer, &bench->diagnostics));
    estimate_explain(estimate, &answer);
    return answer;
}

// NOP takes 2.02 µs and a branch taken 1.76.
static void loops_nest_deeply_up_to_a_limit(void **state) {
    Bench *bench = *state;
    Answer deep = nested(bench, 100);
    assert_null(deep.bounds.open);
    assert_int_equal(deep.bounds.worst, 100 * (2020 + 1760) + 2420);
    assert_string_equal(nested(bench, 129).unknowns.items[0]->kind, "too-large");
    assert_int_equal(bench->diagnostics.errors, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_to_a_condition_match_counting),
        cmocka_unit_test(overflow_arcs_match_subtraction),
        cmocka_unit_test(ranges_hold_every_result),
        BENCH_TEST(worst_paths_add_up_to_worst_times),
        BENCH_TEST(typical_counts_add_up_to_the_typical_time),
        BENCH_TEST(a_long_chain_of_calls_needs_no_stack),
        BENCH_TEST(loops_nest_deeply_up_to_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
