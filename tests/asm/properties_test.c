// Seeded random sources, each held against a simple account of what it must give.
#include <glob.h>
#include <math.h>
#include <stdlib.h>

#include "asm/padding.h"
#include "asm/pdp11/floats.h"
#include "tests/asm/assembling.h"
#include "tests/cost/pricing.h"

typedef struct {
    unsigned short state[3];
} Chance;

static unsigned below(Chance *chance, size_t limit) {
    return (unsigned)((size_t)nrand48(chance->state) % limit);
}

#define ONE_OF(chance, array) ((array)[below(chance, COUNT_OF(array))])

static uint16_t put_expression(Chance *chance, Text *out, unsigned depth);

// A is at 1000 and B at 1002, in different sections.
static uint16_t put_term(Chance *chance, Text *out, unsigned depth) {
    uint16_t number = (uint16_t)below(chance, below(chance, 2) ? 8 : 0200000);
    switch (below(chance, depth ? 7 : 4)) {
    case 0:
        text_printf(out, "%o", number);
        return number;
    case 1:
        text_printf(out, "%u.", number);
        return number;
    case 2:
        text_put(out, "A");
        return 01000;
    case 3:
        text_put(out, "B");
        return 01002;
    case 4:
        text_put(out, "-");
        return (uint16_t)-put_term(chance, out, depth - 1);
    case 5:
        text_put(out, "^C ");
        return (uint16_t)~put_term(chance, out, depth - 1);
    default:
        text_put(out, "<");
        number = put_expression(chance, out, depth - 1);
        text_put(out, ">");
        return number;
    }
}

static uint16_t put_expression(Chance *chance, Text *out, unsigned depth) {
    uint32_t value = put_term(chance, out, depth);
    for (unsigned more = below(chance, 3); more; more--) {
        unsigned operation = below(chance, 6);
        text_repeat(out, "+-*&!/"[operation], 1);
        if (operation == 5) {
            int divisor = (int)below(chance, 9) * 2 - 9;
            text_printf(out, "%d.", divisor);
            value = (uint32_t)((int16_t)value / divisor);
            continue;
        }
        uint32_t right = put_term(chance, out, depth);
        uint32_t results[] = {value + right, value - right, value * right, value & right,
                              value | right};
        value = results[operation];
    }
    return (uint16_t)value;
}

static void linking_finishes_any_expression_that_assembling_cannot(void **state) {
    Bench *bench = *state;
    Chance chance = {{1}};
    uint16_t expected[5000];
    Text source = {0};
    text_put(&source, "A: .BLKW\n.PSECT P\nB:\n");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        text_put(&source, ".WORD ");
        expected[i] = put_expression(&chance, &source, 2);
        text_put(&source, "\n");
    }
    const Program *program = assemble_cleanly(bench, text_string(&source));
    text_free(&source);
    const uint8_t *bytes = LAST(program->sections).bytes;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const Statement *line = &program->statements.items[i + 3];
        if (machine_read(program->machine, bytes + 2 * i, 2) != expected[i])
            fail_msg("%.*s is not %o", (int)line->length, line->text, expected[i]);
    }
}

// What a source loads, and how many errors it has.
static const char *outcome_of(Bench *bench, const char *source, AssemblyOptions options) {
    const char *words = loaded_words(bench, assemble_with(bench, source, options));
    return arena_printf(&bench->arena, "%s, %u errors", words, bench->diagnostics.errors);
}

// Noting each symbol's uses sends every operand through the grammar.
static void register_operands_mean_what_the_grammar_says(void **state) {
    static const char *const befores[] = {"", "@", "(", "@(", "-(", "@-(", "-", "( ", "#"};
    static const char *const names[] = {"R3", "sp", "PC", "RX", "RXY", "FW", "AB", "R", "R3X"};
    static const char *const afters[] = {"", ")", ")+", "+1", " ", ") +", ")+2", "_"};
    Bench *bench = *state;
    for (size_t i = 0; i < COUNT_OF(befores); i++) {
        Text source = {0};
        text_put(&source, "RX=%2\nRXY=%4\nAB=5\n");
        for (size_t j = 0; j < COUNT_OF(names) * COUNT_OF(afters); j++) {
            const char *operand = arena_join(&bench->arena, befores[i], names[j % COUNT_OF(names)],
                                             afters[j / COUNT_OF(names)], NULL);
            text_printf(&source, "MOV %s,%s;\nRTS %s\n", operand, operand, operand);
        }
        text_put(&source, "FW=%1");
        const char *text = text_string(&source);
        const char *quick = outcome_of(bench, text, (AssemblyOptions){0});
        assert_string_equal(quick,
                            outcome_of(bench, text, (AssemblyOptions){.cross_reference = true}));
        text_free(&source);
    }
}

// A plus sign makes an item an expression.
static void plain_numbers_load_as_expressions_do(void **state) {
    static const char *const starts[] = {"", ".RADIX 10\n", ".RADIX 2\n", ".ASECT\n.=177400\n"};
    static const char *const items[] = {"0",   "1",      "17 ",    "377", "400", "9",
                                        "12.", "177777", "200000", "1+1", "1 2", "00000000000001"};
    Bench *bench = *state;
    Chance chance = {{6}};
    for (int trial = 0; trial < 400; trial++) {
        const char *plain = arena_join(&bench->arena, ONE_OF(&chance, starts),
                                       trial % 2 ? ".BYTE 1" : ".WORD 1", NULL);
        const char *signed_items = plain;
        size_t choice = 1 + below(&chance, COUNT_OF(items));
        for (unsigned count = below(&chance, 300); count; count--) {
            const char *item = items[below(&chance, choice)];
            plain = arena_join(&bench->arena, plain, ", ", item, NULL);
            signed_items = arena_join(&bench->arena, signed_items, ",+", item, NULL);
        }
        const char *quick = outcome_of(bench, plain, (AssemblyOptions){0});
        assert_string_equal(quick, outcome_of(bench, signed_items, (AssemblyOptions){0}));
    }
}

static void floats_are_within_rounding_of_the_c_library(void **state) {
    Bench *bench = *state;
    Chance chance = {{2}};
    for (int i = 0; i < 20000; i++) {
        const char *digits = arena_printf(&bench->arena, "%u.%u", 1 + below(&chance, 999),
                                          below(&chance, 1000000000));
        int exponent = (int)below(&chance, 70) - 37;
        uint16_t words[2];
        assert_true(pdp11_float(slice_of(digits), exponent, 2, false, words));
        double exact = strtod(arena_printf(&bench->arena, "%se%d", digits, exponent), NULL);
        double last_bit = ldexp(1, (words[0] >> 7) - 128 - 24);
        double stored = ((words[0] & 0177) * 65536.0 + words[1] + 0x800000) * last_bit;
        assert_true(fabs(stored - exact) <= last_bit * 0.500001);
    }
}

// By trying every count of every filler. 0 if the time cannot be made.
static unsigned fewest_bytes(const Filler *fillers, unsigned count, int64_t time) {
    if (count == 1)
        return time % fillers->time ? 0 : 1 + (unsigned)(time / fillers->time) * fillers->size;
    unsigned fewest = 0;
    for (unsigned used = 0; used * fillers->time <= time; used++) {
        unsigned rest = fewest_bytes(fillers + 1, count - 1, time - used * fillers->time);
        if (rest && (!fewest || rest + used * fillers->size < fewest))
            fewest = rest + used * fillers->size;
    }
    return fewest;
}

static void padding_takes_the_fewest_bytes_or_names_the_nearest_times(void **state) {
    (void)state;
    Chance chance = {{3}};
    for (int trial = 0; trial < 3000; trial++) {
        Filler fillers[3];
        for (size_t i = 0; i < COUNT_OF(fillers); i++)
            fillers[i] = (Filler){(int64_t)(4 + below(&chance, 12)) * 3, 2 + 2 * below(&chance, 2)};
        int64_t time = 1 + below(&chance, trial % 2 ? 60 : 1200);
        uint32_t counts[COUNT_OF(fillers)];
        Padding padding = padding_find(fillers, COUNT_OF(fillers), time, counts);
        if (padding.result == PADDING_FOUND) {
            int64_t made = 0;
            unsigned bytes = 0;
            for (size_t i = 0; i < COUNT_OF(fillers); i++) {
                made += counts[i] * fillers[i].time;
                bytes += counts[i] * fillers[i].size;
            }
            assert_int_equal(made, time);
            assert_int_equal(bytes + 1, fewest_bytes(fillers, COUNT_OF(fillers), time));
            continue;
        }
        assert_int_equal(padding.result, PADDING_MISSED);
        assert_true(padding.below < time && time < padding.above);
        for (int64_t near = padding.below; near <= padding.above; near++)
            assert_int_equal(fewest_bytes(fillers, COUNT_OF(fillers), near) != 0,
                             near == padding.below || near == padding.above);
    }
}

// The listing's clock is made like this, from the decoder's instructions.
static Time clock_of(const Program *program, const CostModel *model) {
    Time clock = 0;
    EACH(statement, program->statements) {
        Instruction instruction;
        if (statement->kind != STATEMENT_INSTRUCTION)
            continue;
        assert_true(program->machine->decode(program->sections.items[statement->section].bytes +
                                                 statement->offset,
                                             statement->size, &instruction));
        instruction.facts = statement->first_facts;
        clock += cost_clock_step(model, &instruction);
    }
    return clock;
}

static void the_clock_agrees_with_the_decoded_program(void **state) {
    static const char *const operands[] = {"R1",     "(R2)",  "(R3)+",  "@(R4)+", "-(SP)",
                                           "@-(R5)", "3(SP)", "@2(R0)", "#5",     "#-3",
                                           "@#1001", "@#A",   "A+1",    "@A",     "FAR"};
    static const char *const forms[] = {"MOVB %s,%s",    "ADD %s,%s",    "CMPB %s,%s",
                                        "RORB %s;%s",    "ASH %s,R0;%s", "MUL %s,R1;%s",
                                        "SOB R0,.;%s%s", "BNE .;%s%s",   "CALL A;%s%s"};
    Bench *bench = *state;
    Chance chance = {{4}};
    const CostModel *models[] = {load_model(bench, "pdp11-40"), load_model(bench, "pdp11-70")};
    for (int trial = 0; trial < 400; trial++) {
        const char *source = "A:";
        for (int i = 0; i < 3; i++) {
            const char *form = ONE_OF(&chance, forms);
            const char *first = ONE_OF(&chance, operands);
            const char *line = arena_printf(&bench->arena, form, first, ONE_OF(&chance, operands));
            source = arena_printf(&bench->arena, "%s%s\n", source, line);
        }
        const CostModel *model = models[trial % 2];
        const Program *program =
            assemble_with(bench, arena_printf(&bench->arena, "%s.TKGET T\n.TKSHOW A,.", source),
                          (AssemblyOptions){.model = model});
        assert_int_equal(bench->diagnostics.errors, 0);
        assert_int_equal(symbol_named(program, "T")->value, clock_of(program, model));
        assert_int_equal(statement_with(program, ".TKSHOW")->duration.amount,
                         clock_of(program, model));

        program =
            assemble_with(bench, arena_printf(&bench->arena, "%s.TKUNIT US\n.TKPAD A,200.", source),
                          (AssemblyOptions){.model = model});
        if (bench->diagnostics.errors)
            assert_contains(messages(bench), "the nearest times");
        else
            assert_int_equal(clock_of(program, model), 200000);
    }
}

static void assert_whole(const Program *program) {
    EACH(statement, program->statements) {
        assert_true(statement->section < program->sections.count);
        assert_true(statement->offset + statement->size <=
                    program->sections.items[statement->section].size);
        assert_true(statement->parent == NO_INDEX ||
                    program->statements.items[statement->parent].kind == STATEMENT_EXPANSION);
    }
    EACH(fixup, program->fixups)
        assert_true(fixup->offset + fixup->size <= program->sections.items[fixup->section].size);
    EACH(term, program->terms)
        assert_true(term->kind != TERM_SYMBOL || term->index < program->symbols.count);
    EACH(use, program->uses)
        assert_true(use->symbol < program->symbols.count &&
                    use->statement < program->statements.count);
}

static void a_damaged_source_still_gives_a_whole_program(void **state) {
    Bench *bench = *state;
    Chance chance = {{5}};
    glob_t paths;
    assert_int_equal(glob("tests/asm/macro11/*.mac", 0, NULL, &paths), 0);
    LIST(Slice) sources = {0};
    for (size_t i = 0; i < paths.gl_pathc; i++)
        PUSH(&bench->arena, sources, bench_read(bench, paths.gl_pathv[i]));
    globfree(&paths);
    AssemblyOptions options = {.model = load_model(bench, "pdp11-40"), .cross_reference = true};
    for (Index trial = 0; trial < 1000 && sources.count; trial++) {
        Slice source = sources.items[trial % sources.count];
        ArenaMark mark = arena_mark(&bench->arena);
        char *text = arena_copy(&bench->arena, source.data, source.length);
        for (unsigned changes = 1 + below(&chance, 30); changes; changes--) {
            size_t length = 1 + below(&chance, changes % 2 ? 1 : 20);
            size_t to = below(&chance, source.length - length);
            memmove(text + to, text + below(&chance, source.length - length), length);
        }
        assert_whole(assemble_with(bench, text, options));
        arena_release(&bench->arena, mark);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(linking_finishes_any_expression_that_assembling_cannot),
        BENCH_TEST(register_operands_mean_what_the_grammar_says),
        BENCH_TEST(plain_numbers_load_as_expressions_do),
        BENCH_TEST(floats_are_within_rounding_of_the_c_library),
        BENCH_TEST(padding_takes_the_fewest_bytes_or_names_the_nearest_times),
        BENCH_TEST(the_clock_agrees_with_the_decoded_program),
        BENCH_TEST(a_damaged_source_still_gives_a_whole_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
