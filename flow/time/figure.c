#include "flow/time/figure.h"

#include "flow/gap.h"

static Time product(Time time, int64_t count) {
    Time result = 0;
    return __builtin_mul_overflow(time, count, &result) ? TIME_LIMIT : MIN(result, TIME_LIMIT);
}

static const Open *new_open(Arena *arena, Open open) {
    Open *made = NEW_UNSET(arena, Open);
    *made = open;
    return made;
}

const Open *open_join(Arena *arena, OpenKind kind, const Open *left, const Open *right) {
    return new_open(arena, (Open){.kind = kind, .gap = left->gap, .left = left, .right = right});
}

Figure figure_of_gap(Gap *gap) {
    return (Figure){.weight = 1, .open = &gap->open, .assumes = ASSUMES_NO_TIME};
}

Figure figure_repeated(Arena *arena, const Figure *trip, Repeats repeats) {
    if (repeats.most == 0 && !repeats.gap)
        return NO_TIME;
    Figure all = {
        .best = product(trip->best, repeats.least),
        .typical = MIN(trip->typical * repeats.typical, (double)TIME_LIMIT),
        .estimated = MIN(trip->estimated * repeats.typical, (double)TIME_LIMIT),
        .weight = 1,
        .assumes = trip->assumes,
    };
    if (repeats.gap) {
        Open open = {OPEN_REPEATS, repeats.gap, trip->open, .factor = trip->worst};
        all.open = arena ? new_open(arena, open) : &repeats.gap->open;
        return all;
    }
    all.worst = product(trip->worst, repeats.most);
    all.open = trip->open;
    if (trip->open && arena)
        all.open = new_open(
            arena, (Open){OPEN_SCALED, trip->open->gap, trip->open, .factor = repeats.most});
    return all;
}

bool figure_is_worse(const Figure *one, const Figure *other) {
    if (!figure_exists(one) || !figure_exists(other))
        return figure_exists(one);
    if (!one->open != !other->open)
        return one->open;
    return one->worst > other->worst;
}

void price_add(Price *total, Price price) {
    total->best += price.best;
    total->typical += price.typical;
    total->worst += price.worst;
    total->unbounded |= price.unbounded;
    total->estimated |= price.estimated;
    total->estimated_part += price.estimated_part;
}
