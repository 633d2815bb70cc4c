#include "asm/assembly.h"
#include "program/fixups.h"

enum { TERMS_LIMIT = 64, WEIGHT_LIMIT = 1000 };

static int64_t signed_word(const Assembly *assembly, int64_t number) {
    int64_t sign = INT64_C(1) << (8 * assembly->program->machine->word_size - 1);
    return ((number & (2 * sign - 1)) ^ sign) - sign;
}

static int32_t wrapped(const Assembly *assembly, int64_t number) {
    int64_t sign = INT64_C(1) << (8 * assembly->program->machine->word_size - 1);
    return (int32_t)(number >= -sign && number < 2 * sign ? number : number & (2 * sign - 1));
}

static bool is_unary(TermKind kind) {
    return kind == TERM_NEGATE || kind == TERM_COMPLEMENT;
}

static unsigned terms_in(const Assembly *assembly, Value value) {
    return value.kind == VALUE_COMPLEX ? assembly->operations.items[value.base].terms : 1;
}

static Value deferred(Assembly *assembly, LinkOperation operation, Value result, const char *at) {
    operation.terms = 1 + terms_in(assembly, operation.left) +
                      (is_unary(operation.kind) ? 0 : terms_in(assembly, operation.right));
    if (operation.terms > TERMS_LIMIT) {
        complain(&assembly->reporter, at, "this is past the limit of %d terms left to the linker",
                 TERMS_LIMIT);
        return result;
    }
    PUSH(&assembly->scratch, assembly->operations, operation);
    result.kind = VALUE_COMPLEX;
    result.base = assembly->operations.count - 1;
    return result;
}

// Gives a sum its base, if it needs no more than one.
static bool add_bases(const Assembly *assembly, Value left, Value right, int sign, Value *sum) {
    if (left.kind == VALUE_COMPLEX || right.kind == VALUE_COMPLEX)
        return false;
    if (left.kind != right.kind || left.base != right.base) {
        bool keeps_left = right.kind == VALUE_NUMBER ||
                          (left.kind != VALUE_NUMBER && value_is_absolute(assembly, right));
        if (!keeps_left && !value_is_absolute(assembly, left))
            return false;
        if (keeps_left)
            right.weight = 0;
        else
            left = (Value){.kind = right.kind, .base = right.base};
    }
    int weight = left.weight + sign * right.weight;
    if (weight) {
        sum->kind = left.kind;
        sum->base = left.base;
        sum->weight = (int16_t)weight;
    }
    return weight > -WEIGHT_LIMIT && weight < WEIGHT_LIMIT;
}

Value value_binary(Assembly *assembly, TermKind kind, Value left, Value right, const char *at) {
    Value result = {.number = wrapped(assembly, term_compute(assembly->program->machine, kind,
                                                             left.number, right.number)),
                    .is_register = left.is_register || right.is_register};
    bool adds = kind == TERM_ADD || kind == TERM_SUBTRACT;
    if (adds && add_bases(assembly, left, right, kind == TERM_ADD ? 1 : -1, &result))
        return result;
    if (kind == TERM_DIVIDE && value_is_absolute(assembly, right) &&
        !signed_word(assembly, right.number))
        caution(&assembly->reporter, at, "this divides by zero, and gives zero");
    if (value_is_absolute(assembly, left) && value_is_absolute(assembly, right))
        return result;
    return deferred(assembly, (LinkOperation){kind, left, right, 0}, result, at);
}

Value value_unary(Assembly *assembly, TermKind kind, Value operand, const char *at) {
    Value result = {.number = wrapped(assembly, term_compute(assembly->program->machine, kind,
                                                             operand.number, 0)),
                    .is_register = operand.is_register};
    if (kind == TERM_NEGATE && add_bases(assembly, value_of_number(0), operand, -1, &result))
        return result;
    if (value_is_absolute(assembly, operand))
        return result;
    return deferred(assembly, (LinkOperation){.kind = kind, .left = operand}, result, at);
}

static void put(Assembly *assembly, TermKind kind, Index index, int32_t number) {
    PUSH(assembly->program->arena, assembly->program->terms, (Term){kind, index, number});
}

static void put_base(Assembly *assembly, Value value, int32_t addend) {
    if (value.kind == VALUE_SECTION)
        put(assembly, TERM_SECTION, assembly->sections.first + value.base, addend);
    else
        put(assembly, TERM_SYMBOL, value.base, addend);
}

static void put_value(Assembly *assembly, Value value) {
    if (value_is_absolute(assembly, value)) {
        put(assembly, TERM_NUMBER, 0, value.number);
    } else if (value.kind == VALUE_COMPLEX) {
        LinkOperation operation = assembly->operations.items[value.base];
        put_value(assembly, operation.left);
        if (!is_unary(operation.kind))
            put_value(assembly, operation.right);
        put(assembly, operation.kind, 0, 0);
    } else if (value.weight == 1) {
        put_base(assembly, value, value.number);
    } else if (value.weight == -1) {
        put_base(assembly, value, wrapped(assembly, -(int64_t)value.number));
        put(assembly, TERM_NEGATE, 0, 0);
    } else {
        put_base(assembly, value, 0);
        put(assembly, TERM_NUMBER, 0, value.weight);
        put(assembly, TERM_MULTIPLY, 0, 0);
        put(assembly, TERM_NUMBER, 0, value.number);
        put(assembly, TERM_ADD, 0, 0);
    }
}

Range value_terms(Assembly *assembly, Value value) {
    Index first = assembly->program->terms.count;
    put_value(assembly, value);
    return (Range){first, assembly->program->terms.count - first};
}
