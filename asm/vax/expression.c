// The values of VAX MACRO's names, numbers and constants. A name that has no value yet stands for
// itself, as an external does, until the end of the source tells which it is.
#include "asm/vax/assembler.h"

static Value value_of_bytes(const uint8_t bytes[]) {
    return value_of_number((int32_t)machine_read(&vax_machine, bytes, sizeof(int32_t)));
}

static void read_number(DecAssembler *m, const Node *node, uint8_t bytes[], unsigned size) {
    const char *at = NULL;
    const char *problem = vax_number(node, bytes, size, &at);
    if (problem)
        complain(m->reporter, at, "%s", problem);
}

static void read_characters(DecAssembler *m, const Node *node, uint8_t bytes[], unsigned size) {
    Text codes = {0};
    dec_translate(m, node->text, &codes);
    memset(bytes, 0, size);
    if (codes.length > size)
        complain(m->reporter, node->text.data, "these characters take %zu bytes, and only %u fit",
                 codes.length, size);
    else
        memcpy(bytes, text_string(&codes), codes.length);
    text_free(&codes);
}

static VaxConstant float_of(DecAssembler *m, const Node *node, VaxType type) {
    VaxConstant number;
    const char *problem = vax_float(node->text, type, m->options & OPTION_FPT, &number);
    if (problem)
        complain(m->reporter, node->text.data, "%s", problem);
    return number;
}

static Value noted(DecAssembler *m, Value value) {
    Knowledge *knowledge = &vax_of(m)->knowledge;
    if (value.kind != VALUE_SECTION)
        return value;
    if (knowledge->section == NO_INDEX)
        knowledge->section = value.base;
    knowledge->unknown |= knowledge->section != value.base;
    knowledge->labels++;
    return value;
}

static Value use(DecAssembler *m, Binding *symbol) {
    Knowledge *knowledge = &vax_of(m)->knowledge;
    if (!m->peeking)
        symbol_note_use(m->assembly, symbol, false);
    if (symbol->defined)
        return noted(m, symbol->value);
    m->forward = symbol->name;
    knowledge->unknown = true;
    knowledge->declared |= symbol->flags & SYMBOL_GLOBAL;
    if (!m->peeking && !(symbol->flags & SYMBOL_LOCAL) && m->options & OPTION_GBL)
        symbol->implied = true;
    return (Value){.kind = VALUE_EXTERNAL, .base = symbol->id, .weight = 1};
}

static Value location_counter(DecAssembler *m) {
    Value here = location_value(m->assembly);
    here.number = (int32_t)((uint32_t)here.number + vax_of(m)->ahead);
    return m->assembly->sections.discards ? value_of_number(here.number) : noted(m, here);
}

static Value name_value(DecAssembler *m, const Node *node) {
    if (is_location_counter(node->text))
        return location_counter(m);
    Name name;
    name_read(&name, m->names, cursor_over(node->text));
    if (vax_register_number(node->text) == NOT_A_REGISTER)
        return use(m, binding_entered(m, &name));
    complain(m->reporter, node->text.data, "%s is a register, and has no value", name.text);
    return value_of_number(0);
}

static Value mask_value(DecAssembler *m, const Node *node) {
    uint32_t mask = 0;
    const char *at = NULL;
    const char *problem = vax_mask(node->text, &mask, &at);
    if (problem)
        complain(m->reporter, at, "%s", problem);
    return value_of_number((int32_t)mask);
}

Value vax_atom(DecAssembler *m, const Node *node) {
    uint8_t bytes[sizeof(int32_t)];
    if (vax_is_number(node)) {
        read_number(m, node, bytes, sizeof bytes);
        return value_of_bytes(bytes);
    }
    switch (node->kind) {
    case NODE_NAME:
        return name_value(m, node);
    case NODE_LOCAL_LABEL:
        return use(m, symbol_enter_local(m->assembly, local_number(node)));
    case NODE_MASK:
        return mask_value(m, node);
    case NODE_CHARACTERS:
        read_characters(m, node, bytes, sizeof bytes);
        return value_of_bytes(bytes);
    default:
        if (*node->text.data != '^')
            complain(m->reporter, node->text.data,
                     "a float must be the whole of a floating operand; ^F gives its bits anywhere");
        VaxConstant number = float_of(m, node, VAX_F_FLOAT);
        return value_of_bytes(number.bytes);
    }
}

// Labels are only counted. Any subtraction cancels two, whatever else has been done to them, so
// that
// <<.+7>&^C7>-. is the number that the offsets give.
Value vax_binary(DecAssembler *m, TermKind kind, Value left, Value right, const char *at) {
    Knowledge *knowledge = &vax_of(m)->knowledge;
    Value result = value_binary(m->assembly, kind, left, right, at);
    if (kind == TERM_SUBTRACT && knowledge->labels > 1)
        knowledge->labels -= 2;
    if (knowledge->labels % 2)
        knowledge->labels = 1;
    return knowledge->labels || knowledge->unknown ? result : value_of_number(result.number);
}

Value vax_expression(DecAssembler *m, const Node *nodes, Index count) {
    VaxAssembler *vax = vax_of(m);
    vax->knowledge =
        (Knowledge){.section = vax->in_operand ? m->assembly->sections.current->id : NO_INDEX};
    return run_nodes(m, nodes, count);
}

// Only a lone number or string fills more than a longword.
static bool read_wide(DecAssembler *m, const Node *node, unsigned size, VaxDatum *datum) {
    static const uint8_t zeros[VAX_WIDEST];
    uint8_t *bytes = datum->constant.bytes;
    if (vax_is_number(node))
        read_number(m, node, bytes, size);
    else if (node->kind == NODE_CHARACTERS)
        read_characters(m, node, bytes, size);
    else
        return false;
    datum->in_bytes = memcmp(bytes + sizeof(int32_t), zeros, size - sizeof(int32_t)) != 0;
    datum->value = value_of_bytes(bytes);
    return true;
}

static bool is_float(const Node *node) {
    return (node->kind == NODE_FLOAT && *node->text.data != '^') ||
           (node->kind == NODE_NUMBER && !node->radix);
}

// What is not a decimal number gives its bits, and a minus sign before it only changes their sign.
static void read_floating(DecAssembler *m, const Node *nodes, Index count, VaxType type,
                          VaxDatum *datum) {
    enum { SIGN = 0x8000 };
    bool negated = count == 2 && nodes[1].kind == NODE_NEGATE;
    if (count - negated == 1 && is_float(nodes)) {
        datum->constant = float_of(m, nodes, type);
        datum->in_bytes = true;
        if (negated && (datum->constant.bytes[0] || datum->constant.bytes[1]))
            datum->constant.bytes[1] ^= SIGN >> 8;
        return;
    }
    datum->value = evaluate(m, nodes, count - negated);
    datum->knowledge = vax_of(m)->knowledge;
    if (negated)
        datum->value =
            value_binary(m->assembly, TERM_XOR, datum->value, value_of_number(SIGN), NULL);
}

VaxDatum vax_evaluate(DecAssembler *m, const Node *nodes, Index count, VaxType type) {
    VaxDatum datum = {0};
    unsigned size = vax_type_size(type);
    m->forward = NULL;
    if (vax_type_is_float(type)) {
        read_floating(m, nodes, count, type, &datum);
    } else if (count != 1 || size <= sizeof(int32_t) || !read_wide(m, nodes, size, &datum)) {
        datum.value = evaluate(m, nodes, count);
        datum.knowledge = vax_of(m)->knowledge;
    }
    return datum;
}

// A symbol that has no value gives 0, and a label its offset.
void vax_read_digits(void *context, Cursor *cursor, Text *digits) {
    DecAssembler *m = context;
    Name name;
    if (!cursor_name(cursor, m->names, &name))
        return;
    Binding *symbol = binding_named(m, &name);
    bool defined = symbol && symbol->defined;
    text_printf(digits, "%d", defined ? symbol_use(m->assembly, symbol).number : 0);
}

// A symbol further down calls for a rehearsal, which comes with a running clock.
bool vax_symbol_number(void *context, Slice name, int64_t *number) {
    DecAssembler *m = context;
    if (absolute_symbol(m, name, number))
        return true;
    if (!m->assembly->clock.running) {
        m->assembly->clock.wanted = m->reporter->stopped = true;
        return false;
    }
    Binding *symbol = find_named(m, name);
    if (!symbol || symbol->defined)
        return false;
    Value value = vax_foresee(m, (Value){.kind = VALUE_EXTERNAL, .base = symbol->id, .weight = 1});
    *number = (uint32_t)value.number;
    return value.kind == VALUE_NUMBER;
}
