// Each instruction is given a key, such as its block or its routine, and each run of instructions
// with one key becomes a bucket. A bucket is one range, so a loop that another interrupts has two.
#include "measure/buckets/buckets.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#include "base/files.h"
#include "flow/linkage.h"
#include "measure/buckets/stamp.h"

enum { LEAST_GRANULE = 32, MOST_ENTRIES = 1 << 16 };

static const char *const division_names[] = {"block", "routine", "loop", "label", "line"};

bool grouping_parse(const char *text, Grouping *grouping) {
    for (Division by = 0; by < BY_SIZE; by++)
        if (strcasecmp(text, division_names[by]) == 0) {
            *grouping = (Grouping){by, 0};
            return true;
        }
    unsigned long size = text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
    *grouping = (Grouping){BY_SIZE, (uint32_t)size};
    return size >= 1 && size <= BUCKET_SIZE_LIMIT;
}

const char *bucket_name(Arena *arena, const Bucket *bucket, const Machine *machine) {
    if (bucket->low <= bucket->base)
        return bucket->name;
    return arena_printf(arena, source_radix(machine) == 8 ? "%s+%o" : "%s+%u", bucket->name,
                        bucket->low - bucket->base);
}

static Address *loops_by_statement(Arena *arena, Estimate *estimate) {
    Index count = estimate_subject(estimate)->statements.count;
    Address *heads = NEW_ARRAY(arena, Address, count);
    memset(heads, 0xff, count * sizeof *heads);
    Loops loops = estimate_loops(arena, estimate);
    EACH(loop, loops)
        for (Index i = loop->first_statement; i <= loop->last_statement && i < count; i++)
            heads[i] = loop->head;
    return heads;
}

static Address label_before(const Program *program, Address address) {
    const Symbol *label = program_label_at(program, address);
    if (!label)
        label = program_label_before(program, address);
    return label ? symbol_value(program, label) : address;
}

static Address ordinary_label_before(const Divider *divider, Address address) {
    const Symbol *label = program_label_at(divider->program, address);
    if (!label)
        label = program_label_before(divider->program, address);
    if (label && !symbol_is_ordinary_label(label))
        label = label->scope == NO_INDEX ? NULL : &divider->program->symbols.items[label->scope];
    return label ? symbol_value(divider->program, label) : divider->code.items[0].address;
}

// Instructions share a bucket while both members stay the same.
typedef struct {
    Address unit; // what the bucket is named after
    uint64_t distinction;
} Key;

static Key key_of(const Divider *divider, Division by, const CodeItem *item) {
    Address loop = divider->loop_of[item->statement];
    switch (by) {
    case BY_ROUTINE:
        return (Key){item->routine, 0};
    case BY_LOOP:
        return loop == NO_ADDRESS ? (Key){item->routine, 0} : (Key){loop, 1};
    case BY_LABEL:
        return (Key){ordinary_label_before(divider, item->address), 0};
    case BY_LINE: {
        const Statement *line =
            &divider->program->statements.items[program_origin(divider->program, item->statement)];
        return (Key){NO_ADDRESS, (uint64_t)line->file << 32 | line->line};
    }
    default:
        return (Key){label_before(divider->program, item->block), item->block};
    }
}

// The end of a name says the most.
static const char *fitted(const char *name) {
    size_t length = strlen(name);
    name += length > PME_NAME_SIZE ? length - PME_NAME_SIZE : 0;
    while ((*name & 0xc0) == 0x80)
        name++;
    return name;
}

static Bucket bucket_from(const Divider *divider, Address low, Address unit, Index statement) {
    const Program *program = divider->program;
    Bucket bucket = {.low = low, .base = unit < low ? unit : low};
    if (unit != NO_ADDRESS && program_label_at(program, unit)) {
        bucket.name = fitted(place_name(divider->arena, program, unit));
    } else if (unit != NO_ADDRESS && label_before(program, unit) != unit) {
        return bucket_from(divider, low, label_before(program, unit), statement);
    } else if (statement == NO_INDEX) {
        bucket.name = program_address_text(divider->arena, program, low);
        bucket.base = low;
    } else {
        Location line = program_location(program, program_origin(program, statement));
        bucket.name =
            fitted(arena_printf(divider->arena, "%s:%u", path_name(line.file), line.line));
        bucket.base = low;
    }
    return bucket;
}

// A procedure's mask word never runs, but its first bucket takes it in and so starts at its label.
static Address start_with_mask(const Divider *divider, const CodeItem *item) {
    return estimate_first_instruction(divider->estimate, item->routine) == item->address
               ? item->routine
               : item->address;
}

static Buckets divide_by_key(const Divider *divider, Code code, Division by) {
    Buckets buckets = {0};
    Key last = {0};
    EACH(item, code) {
        Key key = key_of(divider, by, item);
        Address low = start_with_mask(divider, item);
        if (buckets.count && key.unit == last.unit && key.distinction == last.distinction) {
            LAST(buckets).high = item->end - 1;
            continue;
        }
        if (buckets.count && LAST(buckets).high >= low)
            LAST(buckets).high = low - 1;
        Bucket bucket = bucket_from(divider, low, key.unit, item->statement);
        bucket.high = item->end - 1;
        PUSH(divider->arena, buckets, bucket);
        last = key;
    }
    return buckets;
}

// Ranges are counted from the first instruction, and those that hold no code are left out.
static Buckets divide_by_size(const Divider *divider, Code code, uint32_t size) {
    Buckets buckets = {0};
    Address first = code.items[0].address;
    EACH(item, code)
        for (Address low = item->address - (item->address - first) % size; low < item->end;
             low += size) {
            if (buckets.count && LAST(buckets).low >= low)
                continue;
            PUSH(divider->arena, buckets,
                 bucket_from(divider, low, label_before(divider->program, low), item->statement));
            LAST(buckets).high = low + size - 1;
        }
    return buckets;
}

Divider divider_start(Arena *arena, Estimate *estimate) {
    return (Divider){arena, estimate, estimate_subject(estimate), code_of(arena, estimate),
                     loops_by_statement(arena, estimate)};
}

Buckets divider_divide(const Divider *divider, Grouping grouping, Address low, Address high) {
    Range within = code_within(divider->code, low, high);
    if (!within.count || !divider->code.items)
        return (Buckets){0};
    Code code = {divider->code.items + within.first, within.count, within.count};
    Buckets buckets = grouping.by == BY_SIZE ? divide_by_size(divider, code, grouping.size)
                                             : divide_by_key(divider, code, grouping.by);
    while (buckets.count && LAST(buckets).low > high)
        buckets.count--;
    if (buckets.count) {
        buckets.items[0].low = MAX(buckets.items[0].low, low);
        LAST(buckets).high = MIN(LAST(buckets).high, high);
    }
    return buckets;
}

Bucket divider_bucket(const Divider *divider, Address low, Address high) {
    Index statement = program_statement_at(divider->program, low);
    bool inside = low >= divider->program->low && low < divider->program->high;
    Bucket bucket = bucket_from(
        divider, low, inside ? label_before(divider->program, low) : NO_ADDRESS, statement);
    bucket.high = high;
    return bucket;
}

uint64_t divider_end_of_routine(const Divider *divider, Address from) {
    Index at = code_find(divider->code, estimate_first_instruction(divider->estimate, from));
    if (at == NO_INDEX)
        return 0;
    const CodeItem *items = divider->code.items;
    while (at + 1 < divider->code.count && items[at + 1].routine == items[at].routine)
        at++;
    return items[at].end;
}

// False if one entry of the index would lead to too many buckets.
static bool choose_granule(GroupPlan *plan) {
    const Bucket *buckets = plan->buckets.items;
    plan->granule = LEAST_GRANULE;
    while ((LAST(plan->buckets).high - buckets->low) / plan->granule >= MOST_ENTRIES)
        plan->granule *= 2;
    for (Index i = PME_CHAIN_LIMIT; i < plan->buckets.count; i++)
        if ((buckets[i].low - buckets->low) / plan->granule ==
            (buckets[i - PME_CHAIN_LIMIT].high - buckets->low) / plan->granule)
            return false;
    return true;
}

bool buckets_from_plans(Arena *arena, const Program *program, GroupPlans plans, Pme *pme,
                        Diagnostics *diagnostics) {
    if (plans.count > PME_GROUP_LIMIT)
        return report_error(diagnostics, NOWHERE, "the groups are over the limit of %d",
                            PME_GROUP_LIMIT);
    EACH(plan, plans)
        if (!choose_granule(plan))
            return report_error(diagnostics, NOWHERE,
                                "a group spans so much memory that a chain would be over the limit "
                                "of %d buckets; give its far parts a group of their own",
                                PME_CHAIN_LIMIT);
    *pme = pme_make(arena, plans);
    stamp_write(arena, pme, stamp_for(program, NO_CONTENTS));
    return true;
}

static GroupPlan plan_group(const Divider *divider, Grouping grouping) {
    return (GroupPlan){grouping.by == BY_SIZE
                           ? arena_printf(divider->arena, "%u bytes", grouping.size)
                           : arena_printf(divider->arena, "%ss", division_names[grouping.by]),
                       .buckets = divider_divide(divider, grouping, 0, UINT32_MAX)};
}

bool buckets_make(Arena *arena, Estimate *estimate, Groupings groupings, Pme *pme,
                  Diagnostics *diagnostics) {
    Divider divider = divider_start(arena, estimate);
    if (!divider.code.count)
        return report_error(diagnostics, NOWHERE, "the program has no instructions to measure");
    GroupPlans plans = {0};
    for (Index i = 0; i < groupings.count && i <= PME_GROUP_LIMIT; i++)
        PUSH(arena, plans, plan_group(&divider, groupings.items[i]));
    if (!plans.count)
        PUSH(arena, plans, plan_group(&divider, (Grouping){BY_BLOCK, 0}));
    return buckets_from_plans(arena, divider.program, plans, pme, diagnostics);
}
