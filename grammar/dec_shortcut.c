#include "grammar/dec_shortcut.h"

#include "base/scan.h"
#include "grammar/dec_names.h"

// The list of nodes is not checked for room at each one, so a longer sum is left to the parser.
enum { MOST_NODES = 16, NODES_AFTER_SIGN = 3 }; // a term, the sign itself and a register

// Everything here is inlined, so that this stays in registers.
typedef struct {
    const char *at, *end;
    Node *nodes;
    Index count;
} Reader;

static inline bool take(Reader *reader, char character) {
    return take_character(&reader->at, reader->end, character);
}

static inline void add(Reader *reader, NodeKind kind, Slice text) {
    reader->nodes[reader->count++] = (Node){.text = text, .kind = (uint8_t)kind};
}

static inline __attribute__((always_inline)) bool take_atom(Reader *reader) {
    const char *start = reader->at;
    NodeKind kind = NODE_NAME;
    while (reader->at < reader->end && is_digit(*reader->at))
        reader->at++;
    if (reader->at == start) {
        while (reader->at < reader->end && dec_name_character(*reader->at, false))
            reader->at++;
    } else if (take(reader, '$')) {
        kind = NODE_LOCAL_LABEL;
    } else {
        kind = NODE_NUMBER;
        take(reader, '.');
    }
    add(reader, kind, slice_between(start, reader->at));
    return reader->at > start;
}

static inline bool take_sum(Reader *reader) {
    for (Slice sign = {0}; take_atom(reader); sign = (Slice){reader->at - 1, 1}) {
        if (sign.length)
            add(reader, *sign.data == '+' ? NODE_ADD : NODE_SUBTRACT, sign);
        if (!take(reader, '+') && !take(reader, '-'))
            return true;
        if (reader->count + NODES_AFTER_SIGN > MOST_NODES)
            break;
    }
    return false;
}

// The shape up to any register's parenthesis, which is taken too. False if it is not a common one.
static inline bool take_start(Reader *reader, bool is_operand, Shape *shape) {
    *shape = !is_operand         ? SHAPE_PLAIN
             : take(reader, '#') ? SHAPE_IMMEDIATE
             : take(reader, '(') ? SHAPE_POINTER
             : take(reader, '-') ? SHAPE_DECREMENT
                                 : SHAPE_PLAIN;
    if (*shape == SHAPE_POINTER || *shape == SHAPE_DECREMENT)
        return *shape == SHAPE_POINTER || take(reader, '(');
    if (!take_sum(reader))
        return false;
    if (is_operand && *shape == SHAPE_PLAIN && take(reader, '('))
        *shape = SHAPE_INDEXED;
    return true;
}

static inline bool take_phrase(Reader *reader, bool is_operand, Phrase *phrase) {
    bool deferred = is_operand && take(reader, '@');
    Shape shape;
    if (!take_start(reader, is_operand, &shape))
        return false;
    phrase->register_from = reader->count;
    if (shape != SHAPE_PLAIN && shape != SHAPE_IMMEDIATE &&
        !(take_atom(reader) && take(reader, ')')))
        return false;
    phrase->shape = shape == SHAPE_POINTER && take(reader, '+') ? SHAPE_INCREMENT : shape;
    while (reader->at < reader->end && is_blank(*reader->at))
        reader->at++;
    if (reader->at < reader->end && *reader->at != ',' && *reader->at != ';')
        return false;
    phrase->deferred = deferred;
    phrase->stop = reader->at;
    phrase->nodes.count = reader->count;
    return true;
}

bool take_common_phrase(DecParser *parser, Goal goal, Slice text) {
    Phrase *phrase = &parser->phrase;
    Reader reader = {text.data, slice_end(text), phrase->nodes.items, 0};
    phrase->nodes.count = 0;
    return (goal == GOAL_OPERAND || goal == GOAL_EXPRESSION) &&
           take_phrase(&reader, goal == GOAL_OPERAND, phrase);
}

void prepare_common_phrases(DecParser *parser) {
    parser->phrase.nodes.items = NEW_ARRAY(parser->arena, Node, MOST_NODES);
    parser->phrase.nodes.capacity = MOST_NODES;
}
