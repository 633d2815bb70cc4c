// Multiplies out the open part of a worst time.
//
// While it is worked on, a loop's unknown stands for its trips after the first, so no coefficient
// is negative, and taking the larger of each pair of coefficients bounds the larger of two paths.
// Each part of the tree is expanded once, without recursion, as the tree is as deep as the calls.
#include "flow/time/formula.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/decimal.h"
#include "flow/gap.h"

enum { MOST_UNKNOWNS = 100, MOST_TERMS = 12, MOST_FACTORS = 4 };

typedef struct {
    int64_t coefficient;
    Gap *factors[MOST_FACTORS]; // NULL after the last
} Product;

typedef struct {
    unsigned count;
    bool too_long;
    Product terms[MOST_TERMS << MOST_FACTORS];
} Polynomial;

typedef struct Expansion {
    Gap **gaps;
    unsigned gap_count;
    bool more_gaps;
    const Product *terms; // NULL if they are too many to be of use
    unsigned term_count;
} Expansion;

// Gaps that one annotation would close, such as calls of one external, share a name in formulas.
static Gap *first_of_its_name(Estimate *estimate, Gap *gap) {
    const char *symbol = gap_unknown(estimate, gap)->symbol;
    void **first = table_slot(&estimate->symbols, estimate->arena, symbol, strlen(symbol));
    return *first = *first ? *first : gap;
}

static void add_term(Polynomial *sum, const Product *term, bool take_larger) {
    Product *same = sum->terms;
    while (same < sum->terms + sum->count &&
           memcmp(same->factors, term->factors, sizeof term->factors) != 0)
        same++;
    if (same == sum->terms + COUNT_OF(sum->terms))
        sum->too_long = true;
    else if (same == sum->terms + sum->count)
        sum->terms[sum->count++] = *term;
    else if (take_larger)
        same->coefficient = MAX(same->coefficient, term->coefficient);
    else
        sum->too_long |=
            __builtin_add_overflow(same->coefficient, term->coefficient, &same->coefficient);
}

static void add_terms(Polynomial *sum, const Expansion *part, const Open *whole, Gap *factor) {
    sum->too_long |= !part->terms;
    for (unsigned i = 0; part->terms && i < part->term_count; i++) {
        Product term = part->terms[i];
        if (whole->kind == OPEN_SCALED)
            sum->too_long |=
                __builtin_mul_overflow(term.coefficient, whole->factor, &term.coefficient);
        if (factor) {
            sum->too_long |= term.factors[MOST_FACTORS - 1] != NULL;
            memmove(term.factors + 1, term.factors, (MOST_FACTORS - 1) * sizeof(Gap *));
            term.factors[0] = factor;
        }
        add_term(sum, &term, whole->kind == OPEN_LARGER);
    }
}

static void add_gap(Expansion *all, Gap *gap) {
    for (unsigned i = 0; i < all->gap_count; i++)
        if (all->gaps[i] == gap)
            return;
    if (all->gap_count < MOST_UNKNOWNS)
        all->gaps[all->gap_count++] = gap;
    else
        all->more_gaps = true;
}

static Expansion *expand_one(Estimate *estimate, const Open *open) {
    Gap *gaps[MOST_UNKNOWNS];
    Expansion *all = NEW_UNSET(estimate->arena, Expansion);
    *all = (Expansion){.gaps = gaps};
    Polynomial sum;
    sum.count = 0;
    sum.too_long = false;
    Gap *factor = NULL;
    if (open->kind == OPEN_TIME || open->kind == OPEN_REPEATS) {
        add_gap(all, open->gap);
        factor = first_of_its_name(estimate, open->gap);
        sum.too_long = open->gap->kind == GAP_ENDLESS || open->gap->kind >= GAP_OVERFLOW;
        add_term(&sum, &(Product){open->kind == OPEN_TIME ? 1 : open->factor, {factor}}, false);
    }
    const Open *parts[] = {open->left, open->right};
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++) {
        const Expansion *part = parts[i]->expansion;
        add_terms(&sum, part, open, factor);
        all->more_gaps |= part->more_gaps;
        for (unsigned j = 0;
             j < part->gap_count && !(all->more_gaps && all->gap_count == MOST_UNKNOWNS); j++)
            add_gap(all, part->gaps[j]);
    }
    all->gaps = arena_copy(estimate->arena, gaps, all->gap_count * sizeof *gaps);
    all->term_count = sum.count;
    if (!sum.too_long && sum.count <= MOST_TERMS)
        all->terms = arena_copy(estimate->arena, sum.terms, sum.count * sizeof(Product));
    return all;
}

static const Expansion *expand(Estimate *estimate, const Open *root) {
    LIST(Open *) waiting = {0};
    PUSH(estimate->scratch, waiting, (Open *)root);
    while (waiting.count) {
        Open *open = LAST(waiting);
        const Open *next = open->left && !open->left->expansion     ? open->left
                           : open->right && !open->right->expansion ? open->right
                                                                    : NULL;
        if (next) {
            PUSH(estimate->scratch, waiting, (Open *)next);
            continue;
        }
        if (!open->expansion)
            open->expansion = expand_one(estimate, open);
        waiting.count--;
    }
    return root->expansion;
}

// Users count the head's runs, N, so each factor of trips becomes N - 1.
static void add_in_terms_of_counts(Polynomial *sum, const Product *term) {
    for (unsigned dropped = 0; dropped < 1U << MOST_FACTORS; dropped++) {
        Product part = {term->coefficient, {NULL}};
        unsigned kept = 0;
        bool possible = true;
        for (unsigned i = 0; i < MOST_FACTORS; i++) {
            if (dropped >> i & 1) {
                possible &= term->factors[i] && gap_is_count(term->factors[i]);
                part.coefficient = -part.coefficient;
            } else if (term->factors[i]) {
                part.factors[kept++] = term->factors[i];
            }
        }
        if (possible)
            add_term(sum, &part, false);
    }
}

// An unknown time is always a term's last factor.
static bool has_unknown_time(const Product *term) {
    for (unsigned i = 0; i < MOST_FACTORS && term->factors[i]; i++)
        if (!gap_is_count(term->factors[i]))
            return true;
    return false;
}

static void put_term(Arena *arena, Text *text, const CostModel *model, const FormulaTerm *term,
                     TimeUnit unit) {
    int64_t size = imaxabs(term->coefficient);
    bool has_number = !term->is_plain || size != 1000;
    text_put(text,
             term->coefficient < 0 ? (text->length ? " − " : "−") : (text->length ? " + " : ""));
    if (!term->is_plain && !cost_in_unit(model, size, unit, &size))
        text_put(text, "overflow");
    else if (has_number)
        text_put(text, decimal_text(arena, size, 3, !term->is_plain && unit == UNIT_US ? 2 : 0));
    for (Index i = 0; i < term->factors.count; i++)
        text_printf(text, "%s%s", i || has_number ? " × " : "", term->factors.items[i]->symbol);
}

const char *answer_formula(Arena *arena, const CostModel *model, const Answer *answer,
                           TimeUnit unit) {
    if (!answer->formula.count)
        return NULL;
    Text text = {0};
    bool has_time = false;
    EACH(term, answer->formula) {
        put_term(arena, &text, model, term, unit);
        has_time |= !term->is_plain;
    }
    if (has_time)
        text_printf(&text, " %s", unit == UNIT_US ? "µs" : time_unit_name(unit));
    const char *formula = arena_string(arena, text_string(&text));
    text_free(&text);
    return formula;
}

static void give_formula(Estimate *estimate, Answer *answer, const Expansion *expansion) {
    Polynomial *sum = NEW(estimate->scratch, Polynomial);
    add_term(sum, &(Product){answer->bounds.worst, {NULL}}, false);
    for (unsigned i = 0; i < expansion->term_count; i++)
        add_in_terms_of_counts(sum, &expansion->terms[i]);
    if (sum->too_long || answer->bounds.worst >= TIME_LIMIT)
        return;
    for (const Product *term = sum->terms; term < sum->terms + sum->count; term++) {
        FormulaTerm shown = {.coefficient = term->coefficient, .is_plain = has_unknown_time(term)};
        if (!term->coefficient ||
            (shown.is_plain && __builtin_mul_overflow(term->coefficient, 1000, &shown.coefficient)))
            continue;
        for (unsigned i = 0; i < MOST_FACTORS && term->factors[i]; i++)
            PUSH(estimate->arena, shown.factors, term->factors[i]->unknown);
        PUSH(estimate->arena, answer->formula, shown);
    }
    answer->formula_text =
        answer_formula(estimate->arena, estimate->model, answer, estimate->model->unit);
}

void describe_open(Estimate *estimate, Answer *answer) {
    const Expansion *expansion = expand(estimate, answer->bounds.open);
    for (unsigned i = 0; i < expansion->gap_count; i++)
        PUSH(estimate->arena, answer->unknowns, gap_unknown(estimate, expansion->gaps[i]));
    answer->more_unknowns = expansion->more_gaps;
    if (expansion->terms)
        give_formula(estimate, answer, expansion);
}
