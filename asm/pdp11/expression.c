// The values of MACRO-11's names, numbers and constants. A name is a symbol if the source has made
// it one, else an instruction's code, else something that another module or a later line will
// define.
#include "asm/pdp11/floats.h"
#include "asm/pdp11/macro11.h"
#include "base/radix50.h"

enum { LARGEST_WORD = 0177777 };

static Value number_value(DecAssembler *m, const Node *node) {
    Slice digits = node->text;
    unsigned radix = node->radix ? node->radix : m->radix;
    if (digits.data[digits.length - 1] == '.') {
        digits.length--;
        radix = 10;
    }
    uint32_t number = 0;
    for (const char *at = digits.data; at < digits.data + digits.length; at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (digit >= radix || digit > 9)
            digit = digit_value(m, at, radix);
        if (number <= LARGEST_WORD)
            number = number * radix + digit;
    }
    if (number > LARGEST_WORD)
        complain(m->reporter, digits.data, "this number does not fit in 16 bits");
    return value_of_number((int32_t)(number & LARGEST_WORD));
}

static Value use(DecAssembler *m, Binding *symbol, const char *at) {
    if (m->peeking) {
        m->reporter->failed |= !symbol || !symbol->defined;
        return symbol ? symbol->value : value_of_number(0);
    }
    if (symbol_is_forward(m->assembly, symbol))
        m->forward = symbol->name;
    if (symbol->defined)
        return symbol_use(m->assembly, symbol);
    bool is_local = symbol->flags & SYMBOL_LOCAL;
    if (!symbol->mentioned)
        symbol->implied = !is_local && m->options & OPTION_GBL;
    symbol->mentioned = true;
    bool is_external = !symbol->postponed && (symbol->implied || symbol->flags & SYMBOL_GLOBAL);
    if (is_external || !m->assembly->recording)
        return symbol_use(m->assembly, symbol);
    const char *problem =
        symbol->postponed ? "has no value here, because its assignment uses a symbol that is not "
                            "defined above that assignment"
        : is_local ? "is not defined in this block of local labels, which an ordinary label or a "
                     "change of section ends"
                   : "is not defined, and .DSABL GBL keeps it from being an external";
    complain(m->reporter, at, "%s %s", symbol->name, problem);
    return value_of_number(0);
}

static Value name_value(DecAssembler *m, const Node *node) {
    if (is_location_counter(node->text))
        return location_value(m->assembly);
    Name name;
    name_read(&name, MACRO11_NAMES, cursor_over(node->text));
    Binding *symbol = binding_named(m, &name);
    uint16_t code = 0;
    bool is_own = symbol && (symbol->defined || symbol->flags & SYMBOL_GLOBAL);
    if (!is_own && operator_code(m, &name, &code))
        return value_of_number(code);
    if (!symbol && !m->peeking)
        symbol = symbol_enter(m->assembly, name_slice(&name));
    return use(m, symbol, node->text.data);
}

static Value local_value(DecAssembler *m, const Node *node) {
    Binding *label = m->peeking ? NULL : symbol_enter_local(m->assembly, local_number(node));
    return use(m, label, node->text.data);
}

static Value characters_value(DecAssembler *m, const Node *node) {
    Text bytes = {0};
    dec_translate(m, node->text, &bytes);
    const char *last = node->text.data + node->text.length - 1;
    bool cuts_utf8 =
        !m->parser.wide && character_size(cursor_rest((Cursor){last, m->cursor.end}), true) > 1;
    if (cuts_utf8 || bytes.length > (node->text.data[-1] == '"' ? 2U : 1U))
        complain(m->reporter, node->text.data,
                 "this character takes more than one byte; name an 8-bit set with --codepage");
    const uint8_t *codes = (const uint8_t *)text_string(&bytes);
    int32_t number = codes[0] | (bytes.length ? codes[1] << 8 : 0);
    text_free(&bytes);
    return value_of_number(number);
}

unsigned radix50_digit(DecAssembler *m, const char *character) {
    int code = radix50_code(*character);
    if (code >= 0)
        return (unsigned)code;
    complain(m->reporter, character, "Radix-50 has only letters, digits, space, $ and .");
    return 0;
}

static Value radix50_value(DecAssembler *m, Slice text) {
    unsigned word = 0;
    for (size_t i = 0; i < 3; i++)
        word = word * RADIX50_BASE + (i < text.length ? radix50_digit(m, text.data + i) : 0);
    return value_of_number((int32_t)word);
}

static void convert_float(DecAssembler *m, const Node *node, Value exponent, unsigned word_count,
                          uint16_t words[]) {
    int16_t power = (int16_t)require_absolute(m, exponent, "an exponent", node->text.data);
    if (!pdp11_float(node->text, power, word_count, m->options & OPTION_FPT, words))
        complain(m->reporter, node->text.data,
                 "this is outside the range of a float, from about 3E-39 to 1.7E38");
}

static Value float_value(DecAssembler *m, const Node *node, Value exponent) {
    uint16_t word = 0;
    convert_float(m, node, exponent, 1, &word);
    return value_of_number(word);
}

void read_float(DecAssembler *m, unsigned word_count, uint16_t words[]) {
    const Phrase *phrase = read_phrase(m, GOAL_FLOAT);
    if (!phrase)
        return;
    Index exponent_count = phrase->nodes.count - 1;
    Value exponent = evaluate(m, phrase->nodes.items, exponent_count);
    convert_float(m, &LAST(phrase->nodes), exponent, word_count, words);
}

Value macro11_atom(DecAssembler *m, const Node *node) {
    switch (node->kind) {
    case NODE_NAME:
        return name_value(m, node);
    case NODE_LOCAL_LABEL:
        return local_value(m, node);
    case NODE_NUMBER:
        return number_value(m, node);
    case NODE_CHARACTERS:
        return characters_value(m, node);
    case NODE_RADIX50:
        return radix50_value(m, node->text);
    default:
        return float_value(m, node, value_of_number(0));
    }
}

Value macro11_unary(DecAssembler *m, const Node *node, Value operand) {
    if (node->kind == NODE_SCALED_FLOAT)
        return float_value(m, node, operand);
    return (Value){.number = require_absolute(m, operand, "a register", node->text.data),
                   .is_register = true};
}

Value macro11_binary(DecAssembler *m, TermKind kind, Value left, Value right, const char *at) {
    return value_binary(m->assembly, kind, left, right, at);
}

Value macro11_evaluate(DecAssembler *m, const Node *nodes, Index count) {
    if (count <= 1)
        return count ? macro11_atom(m, nodes) : value_of_number(0);
    Value value = run_nodes(m, nodes, count);
    if (!value.is_register)
        return value;
    if (!value_is_absolute(m->assembly, value))
        complain(m->reporter, nodes->text.data, "a register cannot be added to an address");
    else if (word_of(m->assembly, value.number) > PDP11_PC)
        complain(m->reporter, nodes->text.data, NO_SUCH_REGISTER,
                 word_of(m->assembly, value.number));
    return (Value){.number = value.number & PDP11_PC, .is_register = true};
}

void macro11_read_digits(void *context, Cursor *cursor, Text *digits) {
    DecAssembler *m = context;
    Cursor resume = m->cursor;
    m->cursor = *cursor;
    uint32_t number = word_of(m->assembly, read_absolute(m, GOAL_EXPRESSION, "a value after \\"));
    Cursor after = m->cursor;
    m->cursor = resume;
    *cursor = after;

    char text[sizeof number * 8];
    char *start = text + sizeof text;
    do
        *--start = "0123456789ABCDEF"[number % m->radix];
    while (number /= m->radix);
    text_append(digits, start, (size_t)(text + sizeof text - start));
}

void require_byte(DecAssembler *m, Value value, const char *at) {
    uint32_t word = word_of(m->assembly, value.number);
    if (value_is_absolute(m->assembly, value) && word >> 8 != 0 && word >> 8 != 0377)
        complain(m->reporter, at, "%o does not fit in a byte", word);
}
