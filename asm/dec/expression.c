// Runs the nodes that the parser found, and says what a value may be used for. What a name or a
// number comes to is the language's to say.
#include "asm/dec/assembler.h"

const Phrase *read_phrase(DecAssembler *m, Goal goal) {
    cursor_peek(&m->cursor);
    const Phrase *phrase = m->language->grammar->parse(&m->parser, goal, cursor_rest(m->cursor));
    const char *stop = phrase->stop < m->cursor.end ? phrase->stop : m->cursor.end;
    if (!phrase->problem) {
        m->cursor.at = stop;
        return phrase;
    }
    if (stop < m->cursor.end && (*stop < ' ' || *stop > '~'))
        complain(m->reporter, stop, STRAY_CHARACTER, (unsigned char)*stop);
    complain(m->reporter, stop, "%s", phrase->problem);
    m->cursor.at = m->cursor.end;
    return NULL;
}

unsigned digit_value(DecAssembler *m, const char *digit, unsigned radix) {
    unsigned value = (unsigned)(is_digit(*digit) ? *digit - '0' : upper_case(*digit) - 'A' + 10);
    if (value >= radix)
        complain(m->reporter, digit, "%c is not a digit in radix %u%s", *digit, radix,
                 is_digit(*digit) ? "; a decimal number ends with a dot" : "");
    return value;
}

uint32_t local_number(const Node *node) {
    uint32_t number = 0;
    for (const char *at = node->text.data; *at != '$' && number < LOCAL_NUMBER_CAP; at++)
        number = number * 10 + (uint32_t)(*at - '0');
    return number;
}

Binding *find_binding(DecAssembler *m, const Node *node) {
    if (node->kind == NODE_LOCAL_LABEL)
        return symbol_find_local(m->assembly, local_number(node));
    Name name;
    name_read(&name, m->names, cursor_over(node->text));
    return binding_named(m, &name);
}

Binding *find_named(DecAssembler *m, Slice text) {
    Cursor cursor = cursor_over(text);
    Name name;
    bool is_name = cursor_name(&cursor, m->names, &name) && cursor.at == cursor.end;
    return is_name ? binding_named(m, &name) : NULL;
}

static Value unary_value(DecAssembler *m, const Node *node, Value operand) {
    if (node->kind != NODE_NEGATE && node->kind != NODE_COMPLEMENT)
        return m->language->unary(m, node, operand);
    return value_unary(m->assembly, node->kind == NODE_NEGATE ? TERM_NEGATE : TERM_COMPLEMENT,
                       operand, node->text.data);
}

Value run_nodes(DecAssembler *m, const Node *nodes, Index count) {
    static const TermKind operations[] = {
        [NODE_ADD] = TERM_ADD,       [NODE_SUBTRACT] = TERM_SUBTRACT, [NODE_AND] = TERM_AND,
        [NODE_DIVIDE] = TERM_DIVIDE, [NODE_MULTIPLY] = TERM_MULTIPLY, [NODE_OR] = TERM_OR,
        [NODE_XOR] = TERM_XOR,       [NODE_SHIFT] = TERM_SHIFT,
    };
    if (!count)
        return value_of_number(0);
    m->stack.count = 0;
    Value top = m->language->atom(m, nodes);
    for (const Node *node = nodes + 1; node < nodes + count; node++) {
        if (node->kind >= NODE_ADD) {
            Value left = m->stack.items[--m->stack.count];
            top = m->language->binary(m, operations[node->kind], left, top, node->text.data);
        } else if (node->kind >= NODE_SCALED_FLOAT) {
            top = unary_value(m, node, top);
        } else {
            PUSH(&m->assembly->scratch, m->stack, top);
            top = m->language->atom(m, node);
        }
    }
    return top;
}

Value read_value(DecAssembler *m, Goal goal) {
    const Phrase *phrase = read_phrase(m, goal);
    return phrase ? evaluate(m, phrase->nodes.items, phrase->nodes.count) : value_of_number(0);
}

// The first symbol without a value that a value rests on, or NULL.
static const char *external_in(const Assembly *assembly, Value value) {
    if (value.kind == VALUE_EXTERNAL)
        return assembly->symbols.all.items[value.base]->name;
    if (value.kind != VALUE_COMPLEX)
        return NULL;
    const LinkOperation *operation = &assembly->operations.items[value.base];
    const char *name = external_in(assembly, operation->left);
    return name ? name : external_in(assembly, operation->right);
}

// False if the value rests on more than one section. `section` starts as NO_INDEX.
static bool find_section(const Assembly *assembly, Value value, Index *section) {
    if (value.kind == VALUE_COMPLEX) {
        const LinkOperation *operation = &assembly->operations.items[value.base];
        return find_section(assembly, operation->left, section) &&
               find_section(assembly, operation->right, section);
    }
    if (value.kind == VALUE_SECTION && *section == NO_INDEX)
        *section = value.base;
    return value.kind == VALUE_NUMBER || (value.kind == VALUE_SECTION && *section == value.base);
}

Value read_early_value(DecAssembler *m) {
    Value value = read_value(m, GOAL_EXPRESSION);
    Index section = NO_INDEX;
    if (!m->language->reads_once || !find_section(m->assembly, value, &section) ||
        section == NO_INDEX)
        return value;
    return (Value){.kind = VALUE_SECTION, .number = value.number, .base = section, .weight = 1};
}

int32_t require_absolute(DecAssembler *m, Value value, const char *what, const char *at) {
    if (value_is_absolute(m->assembly, value))
        return value.number;
    const char *external = external_in(m->assembly, value);
    if (external && m->language->reads_once)
        complain(m->reporter, at, "%s is not defined above this line, and %s must be known here",
                 external, what);
    else if (external)
        complain(m->reporter, at, "%s is not defined, and %s cannot be left to the linker",
                 external, what);
    else
        complain(m->reporter, at, "%s cannot depend like this on where a section is placed", what);
    return value.number;
}

int32_t read_absolute(DecAssembler *m, Goal goal, const char *what) {
    const char *at = next_place(m);
    return require_absolute(m, read_value(m, goal), what, at);
}

int32_t read_decision(DecAssembler *m, const char *what) {
    m->forward = NULL;
    const char *at = next_place(m);
    Value value = read_early_value(m);
    int32_t number = m->language->reads_once && value_is_address(value)
                         ? value.number
                         : require_absolute(m, value, what, at);
    clock_blame(m->assembly, m->forward);
    return m->assembly->program->machine->word_size == sizeof number ? number : (int16_t)number;
}

bool plain_number(void *context, Slice text, int64_t *number) {
    DecAssembler *m = context;
    Reporter reporter = *m->reporter;
    m->reporter->failed = false;
    m->reporter->quiet = m->peeking = true;
    m->cursor = cursor_over(text);
    Value value = read_value(m, GOAL_EXPRESSION);
    bool is_plain = !m->reporter->failed && cursor_done(&m->cursor) && value.kind == VALUE_NUMBER &&
                    !value.is_register;
    *m->reporter = reporter;
    m->peeking = false;
    *number = word_of(m->assembly, value.number);
    return is_plain;
}

bool absolute_symbol(void *context, Slice text, int64_t *number) {
    DecAssembler *m = context;
    Binding *symbol = find_named(m, text);
    if (!symbol || !symbol->defined || symbol->value.is_register ||
        !value_is_absolute(m->assembly, symbol->value))
        return false;
    *number = word_of(m->assembly, symbol_use(m->assembly, symbol).number);
    return true;
}
