// Prices an instruction by trying every case that its facts leave open: each outcome, each parity,
// and the counts at which a price can be least or greatest. Terms are summed within a case, so the
// range is exact even where several depend on one fact. Results are remembered by signature.
#include <ctype.h>
#include <sys/param.h>

#include "base/table.h"
#include "cost/rules.h"

// A price is linear in the count on each side of zero, so its extremes are among these.
enum { COUNTS_TRIED = 5 };

typedef struct {
    const Instruction *instruction;
    uint8_t outcomes[2];
    unsigned outcome_count;
    uint8_t odd, either; // a bit for each operand
    int32_t counts[COUNTS_TRIED], typical_count;
    unsigned count_count;
    bool every_count;   // from the first of `counts` on
    bool other_is_open; // then it is tried at each end, and equal to the count
} Cases;

// A count outside the domain would wrap in the hardware, so it says nothing.
static void open_counts(Cases *cases, const Facts *facts, const FactDomains *domains) {
    cases->count_count = 1;
    if (!domains->has_count)
        return;
    bool known = facts->count_known && domains->least_count <= facts->least_count &&
                 facts->least_count <= facts->most_count &&
                 facts->most_count <= domains->most_count;
    int32_t least = known ? facts->least_count : domains->least_count;
    int32_t most = known ? facts->most_count : domains->most_count;
    cases->typical_count = known ? (int32_t)(((int64_t)least + most) / 2) : domains->typical_count;
    cases->counts[0] = least;
    cases->every_count = domains->irregular;
    if (cases->every_count) {
        cases->count_count = (unsigned)(most - least) + 1;
        return;
    }
    for (int32_t count = -1; count <= 1; count++)
        if (least < count && count < most)
            cases->counts[cases->count_count++] = count;
    if (most > least)
        cases->counts[cases->count_count++] = most;
}

static Cases open_cases(const CostModel *model, const Instruction *instruction) {
    const Facts *facts = &instruction->facts;
    FactDomains domains = model->machine->vocabulary->domains(instruction);
    Cases cases = {.instruction = instruction};
    if (domains.conditional && facts->outcome != OUTCOME_TAKEN)
        cases.outcomes[cases.outcome_count++] = OUTCOME_NOT_TAKEN;
    if (!domains.conditional || facts->outcome != OUTCOME_NOT_TAKEN)
        cases.outcomes[cases.outcome_count++] = OUTCOME_TAKEN;
    cases.odd = domains.has_parity & facts->odd & (uint8_t)~facts->even;
    cases.either = domains.has_parity & (uint8_t) ~(facts->odd ^ facts->even);
    open_counts(&cases, facts, &domains);
    cases.other_is_open = domains.has_other_length && !facts->other_known;
    return cases;
}

static Instruction settle(const Cases *cases, uint8_t outcome, uint8_t odd, int32_t count) {
    Instruction settled = *cases->instruction;
    uint16_t other = cases->other_is_open ? (uint16_t)count : settled.facts.other_length;
    bool switched = settled.facts.switched;
    settled.facts = (Facts){outcome, odd, (uint8_t)~odd, true, count, count, switched, true, other};
    return settled;
}

// Gives case `number`, or false if there are not so many.
static bool settle_case(const Cases *cases, unsigned number, Instruction *settled) {
    uint8_t outcome = cases->outcomes[number % cases->outcome_count];
    number /= cases->outcome_count;
    unsigned which = number % cases->count_count;
    int32_t count = cases->every_count ? cases->counts[0] + (int32_t)which : cases->counts[which];
    number /= cases->count_count;
    uint8_t odd = cases->odd;
    for (unsigned operand = 0; operand < MAX_OPERANDS; operand++)
        if (cases->either >> operand & 1) {
            odd |= (uint8_t)(number % 2 << operand);
            number /= 2;
        }
    *settled = settle(cases, outcome, odd, count);
    if (cases->other_is_open) {
        uint16_t lengths[] = {settled->facts.other_length, 0, UINT16_MAX};
        settled->facts.other_length = lengths[number % COUNT_OF(lengths)];
        number /= COUNT_OF(lengths);
    }
    return number == 0;
}

static Index key_value(const TableKey *key, const Instruction *settled, unsigned operand) {
    if (key->kind == KEY_FACT)
        return key->fact->value_of(settled, key->fact->each_operand ? operand : key->fact->operand);
    return key->kind == KEY_OPCODE ? settled->opcode : key->chosen;
}

// Also counts the keys that it took to reach the cell.
static Cell look_up(const RuleTerm *term, const Instruction *settled, unsigned operand,
                    Index *depth) {
    const CellTree *tree = term->table->cells;
    for (*depth = 0; tree->branches; ++*depth)
        tree = tree->branches[key_value(&term->table->keys.items[*depth], settled, operand)];
    Cell cell = tree->cell;
    int32_t times = term->per ? term->per->value_of(settled) : 1;
    return (Cell){cell.best * times,
                  cell.typical * times,
                  cell.worst * times,
                  .unbounded = cell.unbounded && times,
                  .estimated = cell.estimated && times,
                  .estimated_part = cell.estimated_part * times};
}

static unsigned lookups_in(const RuleTerm *term, const Instruction *instruction) {
    return term->table->each_operand ? instruction->operand_count : 1;
}

static Time saturating_sum(Time left, Time right) {
    return MAX(-TIME_LIMIT, MIN(left + right, TIME_LIMIT));
}

static Cell sum_terms(const Rule *rule, const Instruction *settled) {
    Cell sum = {0};
    EACH(term, rule->terms)
        for (unsigned operand = 0; operand < lookups_in(term, settled); operand++) {
            Index depth = 0;
            Cell cell = look_up(term, settled, operand, &depth);
            sum.best = saturating_sum(sum.best, cell.best);
            sum.typical = saturating_sum(sum.typical, cell.typical);
            sum.worst = saturating_sum(sum.worst, cell.worst);
            sum.unbounded |= cell.unbounded;
            sum.estimated |= cell.estimated;
            sum.estimated_part = saturating_sum(sum.estimated_part, cell.estimated_part);
        }
    return sum;
}

#define NO_CASE_YET ((Cell){.best = INT64_MAX, .worst = INT64_MIN})

static void widen(Cell *range, Cell cell) {
    range->best = MIN(range->best, cell.best);
    range->worst = MAX(range->worst, cell.worst);
    range->unbounded |= cell.unbounded;
    range->estimated |= cell.estimated;
}

const char *unpriced_reason(const CostRules *rules, uint16_t opcode) {
    if (!rules->has_opcode[opcode])
        return "this CPU lacks it";
    const Rule *rule = rules->of_opcode[opcode];
    return rule ? rule->unpriced : "the model has no rule for it";
}

static Cell with_minimum(const Rule *rule, const Instruction *settled) {
    Cell sum = sum_terms(rule, settled);
    sum.best = MAX(sum.best, rule->at_least);
    sum.typical = MAX(sum.typical, rule->at_least);
    sum.worst = MAX(sum.worst, rule->at_least);
    return sum;
}

static Cell price_of_case(const CostModel *model, const Rule *rule, const Instruction *settled) {
    return corrected_cell(model->rules, settled, with_minimum(rule, settled), &(Evidence){0});
}

static Price work_out_price(const CostModel *model, const Instruction *instruction) {
    if (unpriced_reason(model->rules, instruction->opcode))
        return (Price){.unbounded = true};
    const Rule *rule = model->rules->of_opcode[instruction->opcode];
    Cases cases = open_cases(model, instruction);
    Cell range = NO_CASE_YET;
    Instruction settled;
    for (unsigned number = 0; settle_case(&cases, number, &settled); number++)
        widen(&range, price_of_case(model, rule, &settled));
    Price price = {.best = range.best, .unbounded = range.unbounded, .estimated = range.estimated};
    price.worst = price.unbounded ? price.best : range.worst;
    for (unsigned i = 0; i < cases.outcome_count; i++) {
        settled = settle(&cases, cases.outcomes[i], cases.odd, cases.typical_count);
        Cell sum = price_of_case(model, rule, &settled);
        price.typical += sum.typical;
        price.estimated_part += MAX(0, MIN(sum.estimated_part, sum.typical));
    }
    price.typical /= cases.outcome_count;
    price.estimated_part /= cases.outcome_count;
    return price;
}

Price cost_price(const CostModel *model, const Instruction *instruction) {
    uint64_t signature = model->machine->vocabulary->signature(instruction);
    RememberedPrice *slot = &model->rules->memo[signature * GOLDEN_RATIO >> (64 - PRICE_MEMO_BITS)];
    if (!signature || slot->signature != signature)
        *slot = (RememberedPrice){signature, work_out_price(model, instruction)};
    return slot->price;
}

Time cost_clock_step(const CostModel *model, const Instruction *instruction) {
    Instruction falling_through = *instruction;
    falling_through.facts.outcome = OUTCOME_NOT_TAKEN;
    return cost_price(model, &falling_through).typical;
}

// ---- Explaining

// The cell that would be reached if one key had another value.
static Cell cell_with(const CostTable *table, const Instruction *settled, unsigned operand,
                      const TableKey *changed, Index value) {
    const CellTree *tree = table->cells;
    for (const TableKey *key = table->keys.items; tree->branches; key++)
        tree = tree->branches[key == changed ? value : key_value(key, settled, operand)];
    return tree->cell;
}

static bool key_matters(const CostTable *table, const TableKey *key, const Cases *cases,
                        unsigned operand) {
    if (key->kind == KEY_OPCODE)
        return true;
    Instruction settled;
    for (unsigned number = 0; settle_case(cases, number, &settled); number++) {
        Cell first = cell_with(table, &settled, operand, key, 0);
        for (Index value = 1; value < key->values.count; value++) {
            Cell other = cell_with(table, &settled, operand, key, value);
            if (other.best != first.best || other.worst != first.worst ||
                other.unbounded != first.unbounded)
                return true;
        }
    }
    return false;
}

static bool key_may_be(const TableKey *key, Index value, const Cases *cases, unsigned operand) {
    Instruction settled;
    for (unsigned number = 0; settle_case(cases, number, &settled); number++)
        if (key_value(key, &settled, operand) == value)
            return true;
    return false;
}

// As a handbook would head the cell: "d(Rn)", "src.mode 2", "left or right", "dst.odd_byte or not".
// A key whose value is `no` goes without saying.
static void put_key(Text *out, const TableKey *key, const Cases *cases, unsigned operand) {
    const char *separator = out->length ? ", " : "";
    const char *first = key->values.items[0];
    bool of_operand = key->kind == KEY_FACT && key->fact->each_operand;
    const char *name = of_operand ? strchr(key->name, '.') + 1 : key->name;
    if (of_operand && out->length)
        separator = " ";
    if (key->values.count == 2 && strcmp(first, "no") == 0) {
        if (key_may_be(key, 1, cases, operand))
            text_printf(out, "%s%s%s", separator, name,
                        key_may_be(key, 0, cases, operand) ? " or not" : "");
        return;
    }
    if (key->kind == KEY_OPTION || isdigit((unsigned char)*first)) {
        text_printf(out, "%s%s", separator, name);
        separator = " ";
    }
    for (Index value = 0; value < key->values.count; value++)
        if (key_may_be(key, value, cases, operand)) {
            text_printf(out, "%s%s", separator, key->values.items[value]);
            separator = " or ";
        }
}

static void put_multiplier(Text *out, const PriceMultiplier *per, const Cases *cases) {
    int32_t least = INT32_MAX;
    int32_t most = 0;
    Instruction settled;
    for (unsigned number = 0; settle_case(cases, number, &settled); number++) {
        int32_t times = per->value_of(&settled);
        least = MIN(least, times);
        most = MAX(most, times);
    }
    text_printf(out, "%s%d", out->length ? ", " : "", least);
    if (most > least)
        text_printf(out, "..%d", most);
    text_printf(out, " × %s", per->name);
}

static PriceTerm explain_term(Arena *arena, const CostModel *model, const RuleTerm *term,
                              const Cases *cases, unsigned operand) {
    const CostTable *table = term->table;
    Cell range = NO_CASE_YET;
    Index keys_used = 0;
    Instruction settled;
    for (unsigned number = 0; settle_case(cases, number, &settled); number++) {
        Index depth = 0;
        widen(&range, look_up(term, &settled, operand, &depth));
        keys_used = MAX(keys_used, depth);
    }
    Text cell = {0};
    for (Index i = 0; i < keys_used; i++)
        if (key_matters(table, &table->keys.items[i], cases, operand))
            put_key(&cell, &table->keys.items[i], cases, operand);
    if (term->per)
        put_multiplier(&cell, term->per, cases);
    if (!cell.length)
        text_put(&cell, model->machine->mnemonic(cases->instruction->opcode));
    Evidence evidence = range.estimated ? evidence_of_estimates(table->evidence) : table->evidence;
    PriceTerm explained = {.table = table->name,
                           .cell = arena_string(arena, text_string(&cell)),
                           .best = range.best,
                           .worst = range.unbounded ? range.best : range.worst,
                           .unbounded = range.unbounded,
                           .source = evidence.source,
                           .grade = evidence.grade};
    text_free(&cell);
    return explained;
}

// What `at_least` adds in the cases that fall short of it.
static PriceTerm explain_minimum(const Rule *rule, const Cases *cases) {
    Cell range = NO_CASE_YET;
    Instruction settled;
    for (unsigned number = 0; settle_case(cases, number, &settled); number++) {
        Cell sum = sum_terms(rule, &settled);
        widen(&range, (Cell){.best = MAX(rule->at_least - sum.worst, 0),
                             .worst = MAX(rule->at_least - sum.best, 0)});
    }
    return (PriceTerm){"rule",
                       "up to its minimum",
                       range.best,
                       range.worst,
                       .source = rule->evidence.source,
                       .grade = rule->evidence.grade};
}

// What `scale` and `timed` add, or take away.
static PriceTerm explain_correction(const CostModel *model, const Rule *rule, const Cases *cases) {
    Cell range = NO_CASE_YET;
    Evidence evidence = rule->evidence;
    Instruction settled;
    for (unsigned number = 0; settle_case(cases, number, &settled); number++) {
        Cell before = with_minimum(rule, &settled);
        Cell after = corrected_cell(model->rules, &settled, before, &evidence);
        Time changes[] = {after.best - before.best, after.worst - before.worst};
        widen(&range,
              (Cell){.best = MIN(changes[0], changes[1]), .worst = MAX(changes[0], changes[1])});
    }
    return (PriceTerm){"timed",
                       "as measured",
                       range.best,
                       range.worst,
                       .source = evidence.source,
                       .grade = evidence.grade};
}

static void add_unless_free(Arena *arena, PriceTerms *terms, PriceTerm term) {
    if (term.best || term.worst || term.unbounded)
        PUSH(arena, *terms, term);
}

PriceTerms cost_explain(Arena *arena, const CostModel *model, const Instruction *instruction) {
    PriceTerms terms = {0};
    const char *reason = unpriced_reason(model->rules, instruction->opcode);
    if (reason) {
        PUSH(arena, terms,
             (PriceTerm){"unpriced", reason, .unbounded = true, .source = model->name,
                         .grade = "none"});
        return terms;
    }
    const Rule *rule = model->rules->of_opcode[instruction->opcode];
    Cases cases = open_cases(model, instruction);
    EACH(term, rule->terms)
        for (unsigned operand = 0; operand < lookups_in(term, instruction); operand++)
            add_unless_free(arena, &terms, explain_term(arena, model, term, &cases, operand));
    add_unless_free(arena, &terms, explain_minimum(rule, &cases));
    add_unless_free(arena, &terms, explain_correction(model, rule, &cases));
    return terms;
}
