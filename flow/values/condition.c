#include "flow/values/condition.h"

#include <sys/param.h>

enum { MOST_TURNS = 256 };

// The conditions come in pairs, each followed by its opposite.
static bool is_negated(Condition condition) {
    return (condition - CONDITION_EQUAL) % 2;
}

Condition condition_opposite(Condition condition) {
    return is_negated(condition) ? condition - 1 : condition + 1;
}

Condition condition_unsigned(Condition condition) {
    if (condition == CONDITION_NEGATIVE || condition == CONDITION_NOT_NEGATIVE)
        return condition + (CONDITION_LOWER - CONDITION_NEGATIVE);
    bool is_signed = condition >= CONDITION_LESS && condition <= CONDITION_NOT_GREATER;
    return is_signed ? condition + (CONDITION_LOWER - CONDITION_LESS) : condition;
}

Arc arc_of_overflow(uint32_t other, bool on_right, uint32_t mask) {
    uint32_t sign = mask / 2 + 1;
    int64_t reach = (int64_t)as_signed(other, mask) + on_right;
    return reach >= 0 ? (Arc){sign, (uint64_t)reach}
                      : (Arc){(sign + (uint32_t)reach) & mask, (uint64_t)-reach};
}

static Arc complement(Arc arc, uint32_t mask) {
    return (Arc){(uint32_t)(arc.first + arc.length) & mask, (uint64_t)mask + 1 - arc.length};
}

Arc arc_where(Condition condition, uint32_t other, bool on_right, uint32_t mask) {
    if (is_negated(condition))
        return complement(arc_where(condition_opposite(condition), other, on_right, mask), mask);
    uint32_t sign = mask / 2 + 1;
    if (condition == CONDITION_EQUAL)
        return (Arc){other, 1};
    if (condition == CONDITION_NEGATIVE)
        return (Arc){(on_right ? other + 1 : other + sign) & mask, sign};
    uint32_t least = condition == CONDITION_LESS || condition == CONDITION_GREATER ? sign : 0;
    uint32_t below = (other - least) & mask;
    bool is_less = condition == CONDITION_LESS || condition == CONDITION_LOWER;
    return is_less != on_right ? (Arc){least, below} : (Arc){(other + 1) & mask, mask - below};
}

// The value's members from `low` to `high`, as a range; false if there are none.
static inline bool members_between(const Value *value, uint64_t low, uint64_t high,
                                   uint32_t range[2]) {
    uint64_t stride = value->stride;
    low = MAX(low, value->low);
    high = MIN(high, value->high);
    if (low > high)
        return false;
    if (stride > 1) {
        low += (stride - (low - value->low) % stride) % stride;
        high -= (high - value->low) % stride;
    }
    range[0] = (uint32_t)low;
    range[1] = (uint32_t)high;
    return low <= high;
}

bool arc_confine(Arc arc, Value *value, uint32_t mask) {
    if (arc.length == 0)
        return false;
    uint64_t last = arc.first + arc.length - 1;
    uint32_t upper[2] = {0};
    uint32_t wrapped[2] = {0};
    bool has_upper = members_between(value, arc.first, last, upper);
    bool has_wrapped = last > mask && members_between(value, 0, last - mask - 1, wrapped);
    if (!has_upper && !has_wrapped)
        return false;
    value->low = has_wrapped ? wrapped[0] : upper[0];
    value->high = has_upper ? upper[1] : wrapped[1];
    if (value_is_constant(value)) {
        value->stride = 0;
        value->chosen = true;
    }
    return true;
}

// Measured from the arc's near end in the direction of travel, each turn of the circle either
// lands in the arc or steps over it.
int64_t arc_steps_to(Arc arc, uint32_t start, uint32_t step, uint32_t mask) {
    bool down = as_signed(step, mask) < 0;
    uint64_t stride = (down ? -step : step) & mask;
    uint64_t position =
        (down ? arc.first + (uint32_t)arc.length - 1 - start : start - arc.first) & mask;
    uint64_t circle = (uint64_t)mask + 1;
    int64_t steps = 0;
    for (int turn = 0; position >= arc.length; turn++) {
        if (stride == 0 || turn == MOST_TURNS)
            return -1;
        uint64_t to_next_turn = (circle - position + stride - 1) / stride;
        steps += (int64_t)to_next_turn;
        position = position + to_next_turn * stride - circle;
    }
    return steps;
}
