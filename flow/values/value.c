#include "flow/values/value.h"

#include <sys/param.h>

enum { LARGEST_TABLE = 256, MOST_SKIPS = 8, THREE_BYTES = 0xffffff };

static uint32_t common_divisor(uint32_t left, uint32_t right) {
    while (right && left != 1) {
        uint32_t rest = right == 1 ? 0 : left % right;
        left = right;
        right = rest;
    }
    return left;
}

static void set_any(Value *value, uint32_t member, uint64_t stride, uint32_t mask) {
    bool parity_known = stride % 2 == 0;
    value->low = parity_known ? member & 1 : 0;
    value->high = parity_known ? mask - 1 + value->low : mask;
    value->stride = parity_known ? 2 : 1;
    value->chosen = false;
}

// A range whose ends wrap by different amounts is two pieces, so only its parity is kept.
static inline void set_range(Value *value, int64_t low, int64_t high, uint64_t stride,
                             uint32_t mask) {
    if ((low & ~(int64_t)mask) != (high & ~(int64_t)mask) || (low != high && stride > UINT16_MAX)) {
        set_any(value, (uint32_t)low, stride, mask);
        return;
    }
    value->low = (uint32_t)low & mask;
    value->high = (uint32_t)high & mask;
    value->stride = low == high ? 0 : (uint16_t)stride;
}

void value_drop_basis(Value *value) {
    if (value->basis == BASIS_TABLE)
        value->source = NO_INDEX;
    value->basis = BASIS_NONE;
    value->offset = 0;
    value->entries = 0;
    value->spacing = 0;
    value->skips = 0;
    value->partial = 0;
    value->resumes = false;
}

void value_step(Value *value, uint32_t amount, uint32_t mask) {
    int64_t step = as_signed(amount, mask);
    if (step == 0)
        return;
    set_range(value, value->low + step, value->high + step, value->stride, mask);
    if (value->basis == BASIS_TABLE)
        value_drop_basis(value);
    else if (value->basis == BASIS_ADDRESS || value->basis == BASIS_INDEXED)
        value->offset += (uint32_t)step;
    else if (value->basis != BASIS_NONE)
        value->offset = (value->offset + amount) & mask;
}

static uint32_t needs_of_both(const Value *left, const Value *right) {
    bool possible = (left->needs || left->chosen) && (right->needs || right->chosen);
    return possible ? left->needs | right->needs : 0;
}

static Index source_of(const Value *value) {
    return value->basis == BASIS_TABLE ? NO_INDEX : value->source;
}

// Any number, with what it inherits from the two that made it.
static void make_from(Value *result, const Value *left, const Value *right, uint32_t mask) {
    *result = value_unknown(mask);
    result->needs = needs_of_both(left, right);
    result->link = left->link || right->link;
    result->tagged = left->tagged || right->tagged;
    result->source = source_of(left) != NO_INDEX ? source_of(left) : source_of(right);
}

// A return address plus one of a few codes is a set of skip returns.
static bool add_skips(Value *result, const Value *link, const Value *code, uint32_t mask) {
    if (!link->link || !value_is_from_entry(link) || link->skips || !code->chosen ||
        value_is_constant(code) || code->stride % SKIP_UNIT ||
        code->high - code->low > MOST_SKIPS * SKIP_UNIT)
        return false;
    *result = *link;
    value_step(result, code->low, mask);
    for (uint32_t more = code->stride; more <= code->high - code->low; more += code->stride)
        result->skips |= (uint8_t)(1U << (more / SKIP_UNIT - 1));
    return true;
}

static void add(Value *result, const Value *left, const Value *right, uint32_t mask) {
    if (add_skips(result, left->link ? left : right, left->link ? right : left, mask))
        return;
    bool right_leads = value_is_constant(left) &&
                       (!value_is_constant(right) || right->basis == BASIS_ADDRESS || !left->basis);
    const Value *lead = right_leads ? right : left;
    const Value *other = right_leads ? left : right;
    bool indexes = other->basis == BASIS_ADDRESS && !value_is_constant(lead) && !lead->link;
    if (value_is_constant(other) && !indexes) {
        *result = *lead;
        value_step(result, other->low, mask);
        return;
    }
    make_from(result, left, right, mask);
    result->chosen = left->chosen && right->chosen;
    set_range(result, (int64_t)left->low + right->low, (int64_t)left->high + right->high,
              common_divisor(left->stride, right->stride), mask);
    const Value *base = indexes ? other : lead->basis == BASIS_INDEXED ? lead : other;
    if (indexes || base->basis == BASIS_INDEXED) {
        result->basis = BASIS_INDEXED;
        result->offset = base->offset;
    }
}

static void subtract(Value *result, const Value *left, const Value *right, uint32_t mask) {
    bool same_basis = left->basis >= BASIS_NEW_STACK && left->basis == right->basis &&
                      !left->tagged && !right->tagged && value_holds_in(left, mask) &&
                      value_holds_in(right, mask) && !left->skips && !right->skips;
    if (same_basis) {
        *result = value_constant((left->offset - right->offset) & mask);
    } else if (value_is_constant(right) && right->basis != BASIS_ADDRESS) {
        *result = *left;
        value_step(result, -right->low, mask);
    } else {
        make_from(result, left, right, mask);
        result->chosen = left->chosen && right->chosen;
        set_range(result, (int64_t)left->low - right->high, (int64_t)left->high - right->low,
                  common_divisor(left->stride, right->stride), mask);
    }
}

static void scale(Value *result, const Value *value, uint32_t factor, uint32_t mask) {
    if (factor > INT32_MAX)
        return;
    result->chosen = value->chosen;
    set_range(result, (int64_t)value->low * factor, (int64_t)value->high * factor,
              (uint64_t)value->stride * factor, mask);
}

static void shift_right(Value *result, const Value *value, uint32_t places, bool with_sign,
                        uint32_t mask) {
    if (with_sign && !value_is_constant(value) && value->high > mask / 2)
        return;
    int64_t low = with_sign ? as_signed(value->low, mask) : (int64_t)value->low;
    int64_t high = with_sign ? as_signed(value->high, mask) : (int64_t)value->high;
    places = MIN(places, 32U);
    uint64_t stride = value->stride % (1ULL << places) ? 1U : (uint64_t)value->stride >> places;
    result->chosen = value->chosen;
    set_range(result, low >> places, high >> places, stride, mask);
}

static void shift(Value *result, Operation operation, const Value *value, int32_t places,
                  uint32_t mask) {
    if (operation == OPERATION_SHIFT_LEFT_KEEPING_SIGN &&
        ((uint32_t)places >= 31 || (uint64_t)value->high << places > mask / 2))
        return;
    if (operation >= OPERATION_SHIFT_RIGHT)
        shift_right(result, value, (uint32_t)places, operation == OPERATION_SHIFT_RIGHT, mask);
    else if (places < 0)
        shift_right(result, value, -(uint32_t)places, true, mask);
    else
        scale(result, value, places < 31 ? 1U << places : UINT32_MAX, mask);
}

// Only bits of `kept` survive, so the result is at most that, in steps of its lowest bit.
static void keep_bits(Value *result, const Value *value, uint32_t kept, uint32_t mask) {
    if (value->stride % 2 == 0 && value->low % 2 == 0)
        kept &= ~1U;
    uint32_t stride = kept & -kept;
    uint32_t high = MIN(kept, value->high);
    set_range(result, 0, stride ? high - high % stride : 0, stride, mask);
}

static uint32_t combine_bits(Operation operation, uint32_t left, uint32_t right) {
    return operation == OPERATION_OR    ? left | right
           : operation == OPERATION_XOR ? left ^ right
           : operation == OPERATION_AND ? left & right
                                        : left & ~right;
}

static void operate_on_bits(Value *result, Operation operation, const Value *left,
                            const Value *right, uint32_t mask) {
    if (value_is_constant(left) && value_is_constant(right)) {
        uint32_t bits = combine_bits(operation, left->low, right->low);
        set_range(result, bits, bits, 0, mask);
    } else if (operation == OPERATION_AND_NOT) {
        keep_bits(result, left, value_is_constant(right) ? ~right->low & mask : mask, mask);
    } else if (operation == OPERATION_AND) {
        const Value *fixed = value_is_constant(left) ? left : right;
        keep_bits(result, fixed == left ? right : left,
                  value_is_constant(fixed) ? fixed->low : mask, mask);
    } else if (left->high == 0 || right->high == 0) {
        const Value *other = left->high ? left : right;
        result->chosen = other->chosen;
        set_range(result, other->low, other->high, other->stride, mask);
    } else if (operation == OPERATION_OR) {
        set_range(result, MAX(left->low, right->low), MIN((int64_t)left->high + right->high, mask),
                  1, mask);
    }
}

void value_operate(Value *result, Operation operation, const Value *left, const Value *right,
                   uint32_t mask) {
    if (operation == OPERATION_ADD || operation == OPERATION_SUBTRACT) {
        (operation == OPERATION_ADD ? add : subtract)(result, left, right, mask);
        return;
    }
    make_from(result, left, right, mask);
    if (operation >= OPERATION_SHIFT) {
        if (value_is_constant(right))
            shift(result, operation, left, as_signed(right->low, mask), mask);
    } else if (operation == OPERATION_MULTIPLY) {
        if (value_is_constant(right))
            scale(result, left, right->low, mask);
        else if (value_is_constant(left))
            scale(result, right, left->low, mask);
    } else {
        operate_on_bits(result, operation, left, right, mask);
    }
    result->chosen |= value_is_constant(result);
}

static unsigned bytes_in(uint32_t mask) {
    return (unsigned)__builtin_ctzll(mask + UINT64_C(1)) / 8;
}

// A relation to a holder survives in the low bytes; any other basis is about whole words.
void value_narrow(Value *value, uint32_t mask) {
    if (value->basis == BASIS_NUMBER && value_holds_in(value, mask)) {
        Index source = value->source;
        *value = value_constant(value->offset & mask);
        value->source = source;
        return;
    }
    if (value->basis < BASIS_NEW_AREA || value->skips)
        value_drop_basis(value);
    else if (value_holds_in(value, mask))
        value->partial = bytes_in(mask) & 3;
    value->link = value->tagged = false;
    set_range(value, value->low, value->high, value->stride, mask);
}

void value_cut_to_address(Value *value, uint32_t address_mask) {
    if (!value->link && value->basis != BASIS_ADDRESS && value->basis != BASIS_INDEXED) {
        value_narrow(value, address_mask);
        return;
    }
    // A return address keeps its whole basis, so its range must stay that of the whole.
    value->tagged = false;
    if (!value->link)
        set_range(value, value->low, value->high, value->stride, address_mask);
}

void value_extend_sign(Value *value, uint32_t from_mask, uint32_t mask) {
    if (value->low > from_mask / 2)
        set_range(value, value->low | ~from_mask, value->high | ~from_mask, value->stride, mask);
    else if (value->high > from_mask / 2)
        set_any(value, value->low, value->stride, mask);
}

void value_insert(const Value *word, Value *part, uint32_t part_mask, uint32_t mask) {
    bool is_number = value_is_constant(part) && part->basis == BASIS_NONE;
    uint32_t number = part->low;
    uint32_t upper = word->low & ~part_mask;
    part->needs = needs_of_both(word, part);
    if (!word->tagged && upper == (word->high & ~part_mask))
        set_range(part, upper | part->low, upper | part->high, part->stride, mask);
    else
        set_any(part, part->low, part->stride, mask);
    if (is_number && !value_is_constant(part)) {
        part->basis = BASIS_NUMBER;
        part->offset = number;
        part->partial = bytes_in(part_mask) & 3;
    }
}

void value_read_table(Value *value, const Value *address, uint32_t mask) {
    if (address->basis != BASIS_ADDRESS && address->basis != BASIS_INDEXED)
        return;
    value->basis = BASIS_TABLE;
    value->offset = address->offset;
    value->first_entry =
        address->offset + (uint32_t)as_signed(address->low - address->offset, mask);
    if (value_members(address) <= LARGEST_TABLE && address->stride <= UINT8_MAX) {
        value->entries = (uint16_t)value_members(address);
        value->spacing = (uint8_t)address->stride;
    }
}

static bool same_basis(const Value *left, const Value *right) {
    return left->basis == right->basis && left->offset == right->offset &&
           (left->basis != BASIS_TABLE ||
            (left->first_entry == right->first_entry && left->entries == right->entries &&
             left->spacing == right->spacing));
}

bool value_equal(const Value *left, const Value *right) {
    return left->low == right->low && left->high == right->high && left->stride == right->stride &&
           same_basis(left, right) && left->skips == right->skips && left->needs == right->needs &&
           left->chosen == right->chosen && left->partial == right->partial &&
           left->tagged == right->tagged && left->guarded == right->guarded &&
           left->link == right->link && left->resumes == right->resumes;
}

// A return address that some paths have stepped past an instruction or two is kept as a set.
static bool join_skips(Value *into, const Value *other, uint32_t mask) {
    if (!into->link || !value_is_from_entry(into) || into->basis != other->basis || other->partial)
        return false;
    int32_t distance = as_signed(other->offset - into->offset, mask);
    if (distance % SKIP_UNIT || distance > MOST_SKIPS * SKIP_UNIT ||
        distance < -MOST_SKIPS * SKIP_UNIT)
        return false;
    unsigned own = (into->skips * 2U + 1) << MAX(-distance, 0) / SKIP_UNIT;
    unsigned others = (other->skips * 2U + 1) << MAX(distance, 0) / SKIP_UNIT;
    if ((own | others) / 2 > UINT8_MAX)
        return false;
    into->offset = distance < 0 ? other->offset : into->offset;
    into->skips = (uint8_t)((own | others) / 2);
    return true;
}

static void join_ranges(Value *into, const Value *other, bool widen, uint32_t mask) {
    uint32_t low = MIN(into->low, other->low);
    uint32_t high = MAX(into->high, other->high);
    uint64_t stride = common_divisor(common_divisor(into->stride, other->stride),
                                     MAX(into->low, other->low) - low);
    bool grows = low != into->low || high != into->high || stride != into->stride;
    into->chosen = into->chosen && other->chosen;
    // Counters that are kept to 24 bits, as addresses are, stop there first.
    if (grows && widen)
        set_any(into, low, stride, high <= THREE_BYTES ? mask & THREE_BYTES : mask);
    else
        set_range(into, low, high, stride, mask);
}

bool value_join_unlike(Value *into, const Value *other, bool widen, uint32_t mask) {
    if (value_equal(into, other))
        return false;
    Value before = *into;
    bool kept = same_basis(into, other) && !into->skips && !other->skips;
    if (!kept && (widen ? !same_basis(into, other) || (other->skips & ~into->skips)
                        : !join_skips(into, other, mask)))
        value_drop_basis(into);
    if (into->basis != BASIS_NONE && other->partial &&
        value_holds_in(into, mask_of(other->partial)))
        into->partial = other->partial;
    into->tagged |= other->tagged;
    into->guarded &= other->guarded;
    into->resumes = before.resumes && other->resumes;
    into->link = into->link && other->link;
    into->needs = widen && !kept ? 0 : needs_of_both(&before, other);
    join_ranges(into, other, widen, mask);
    return !value_equal(into, &before);
}
