#include "grammar/s370_shortcut.h"

#include "grammar/s370_names.h"

typedef struct {
    HParser *parser;
    const char *at, *end;
} Reader;

static inline bool take(Reader *reader, char character) {
    return take_character(&reader->at, reader->end, character);
}

static inline bool is_letter(char character) {
    return (unsigned char)((character | ' ') - 'a') < 26;
}

static inline void add(Reader *reader, HNodeKind kind, Slice text) {
    PUSH(reader->parser->arena, reader->parser->phrase.nodes, (HNode){text, kind, false});
}

static inline HExpression since(const Reader *reader, Index first) {
    return (HExpression){first, reader->parser->phrase.nodes.count - first};
}

// Has no nodes if no digit is next.
static inline HExpression take_decimal(Reader *reader) {
    const char *start = reader->at;
    while (reader->at < reader->end && is_digit(*reader->at))
        reader->at++;
    if (reader->at == start)
        return (HExpression){0};
    add(reader, H_NODE_DECIMAL, slice_between(start, reader->at));
    return since(reader, reader->parser->phrase.nodes.count - 1);
}

// Passes over a string, if one is next. It stops short at a doubled quote, which nothing accepts.
static bool take_quoted(Reader *reader) {
    if (reader->at == reader->end || *reader->at != '\'')
        return false;
    const char *closer = memchr(reader->at + 1, '\'', (size_t)(reader->end - reader->at - 1));
    reader->at = closer ? closer + 1 : reader->at;
    return closer;
}

static inline bool take_term(Reader *reader) {
    if (take_decimal(reader).count)
        return true;
    const char *start = reader->at, *at = start;
    while (at < reader->end && continues_name(*at))
        at++;
    reader->at = at;
    if (at == start && !take(reader, '*'))
        return false;
    char letter = upper_case(*start);
    bool is_type = at == start + 1 && (letter == 'X' || letter == 'B' || letter == 'C');
    HNodeKind kind = at == start                      ? H_NODE_LOCATION
                     : is_type && take_quoted(reader) ? H_NODE_QUOTED
                                                      : H_NODE_NAME;
    add(reader, kind, slice_between(start, reader->at));
    return true;
}

// Leaves the sum as it is if there is no term. False if one stops short.
static bool take_sum(Reader *reader, HExpression *sum) {
    Index first = reader->parser->phrase.nodes.count;
    if (!take_term(reader))
        return true;
    while (take(reader, '+') || take(reader, '-')) {
        Slice sign = {reader->at - 1, 1};
        if (!take_term(reader))
            return false;
        add(reader, *sign.data == '+' ? H_NODE_ADD : H_NODE_SUBTRACT, sign);
    }
    *sum = since(reader, first);
    return true;
}

static bool take_operand(Reader *reader) {
    HPhrase *phrase = &reader->parser->phrase;
    PUSH(reader->parser->arena, phrase->operands, (HOperand){.at = reader->at});
    HOperand *operand = &LAST(phrase->operands);
    if (!take_sum(reader, &operand->value) || !operand->value.count)
        return false;
    if (!take(reader, '('))
        return true;
    return take_sum(reader, &operand->first) &&
           (!take(reader, ',') || take_sum(reader, &operand->second)) && take(reader, ')') &&
           (operand->first.count || operand->second.count);
}

static bool take_operands(Reader *reader) {
    while (take_operand(reader))
        if (!take(reader, ','))
            return true;
    return false;
}

static bool take_constant(Reader *reader) {
    HPhrase *phrase = &reader->parser->phrase;
    PUSH(reader->parser->arena, phrase->constants, (HConstant){0});
    HConstant *constant = &LAST(phrase->constants);
    constant->copies = take_decimal(reader);
    if (reader->at == reader->end || !is_letter(*reader->at))
        return false;
    constant->at = reader->at++;
    if (take(reader, 'L') && !(constant->length = take_decimal(reader)).count)
        return false;
    const char *values = reader->at;
    if (take_quoted(reader))
        constant->quoted = slice_between(values + 1, reader->at - 1);
    else if (take(reader, '(') && !(take_operands(reader) && take(reader, ')')))
        return false;
    constant->value_count = phrase->operands.count;
    return true;
}

const HPhrase *h_parse(HParser *parser, HGoal goal, Slice text) {
    Reader reader = {parser, text.data, slice_end(text)};
    h_begin_phrase(parser, text);
    bool taken = goal == H_GOAL_OPERANDS ? take_operands(&reader) : take_constant(&reader);
    return taken && reader.at == reader.end ? &parser->phrase
                                            : h_parse_by_grammar(parser, goal, text);
}
