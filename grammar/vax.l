/* The scanner for VAX MACRO's operands and expressions. Registers are names to it. */
%option reentrant bison-bridge prefix="vax_yy" extra-type="DecParser *"
%option noyywrap nounput noinput nodefault never-interactive caseless warn

%top{
#include "grammar/vax.tab.h"
#define YYSTYPE VAX_YYSTYPE
}

%{
#define NODE(result, kind, radix)                                                                  \
    (yylval->VAX_TOKEN_ATOM = (Node){{yyextra->token, (size_t)yyleng}, kind, radix}, result)
#define ATOM(kind) NODE(VAX_TOKEN_ATOM, kind, 0)
#define BINARY(kind) NODE(VAX_TOKEN_OPERATOR, kind, 0)
#define RADIX(radix) NODE(VAX_TOKEN_RADIX, 0, radix)

// The text between the next character and its closer, after which scanning goes on.
static inline bool take_enclosed(DecParser *parser, bool bracketed, Slice *text) {
    const char *opener = parser->scanned;
    while (opener < parser->end && (*opener == ' ' || *opener == '\t'))
        opener++;
    if (opener == parser->end || (bracketed && *opener != '<'))
        return false;
    const char *start = opener + 1;
    const char *closer = memchr(start, bracketed ? '>' : *opener, (size_t)(parser->end - start));
    if (!closer)
        return false;
    *text = (Slice){start, (size_t)(closer - start)};
    parser->unread = parser->scanned = closer + 1;
    return true;
}

#define ENCLOSED(node_kind)                                                                        \
    yylval->VAX_TOKEN_ATOM = (Node){.kind = node_kind};                                            \
    if (!take_enclosed(yyextra, node_kind == NODE_MASK, &yylval->VAX_TOKEN_ATOM.text))             \
        return VAX_TOKEN_OTHER;                                                                    \
    yy_flush_buffer(YY_CURRENT_BUFFER, yyscanner);                                                 \
    return VAX_TOKEN_ATOM
%}

%x FLOAT

blank    [ \t]
exponent e[-+]?[0-9]+
float    [-+]?([0-9]+\.?[0-9]*|\.[0-9]+){exponent}?

%%

%{
    if (yyextra->first_token) {
        int token = yyextra->first_token;
        yyextra->first_token = 0;
        BEGIN(token == VAX_TOKEN_START_TERM && yyextra->float_operand ? FLOAT : INITIAL);
        return token;
    }
%}

<*>{blank}+                 ;

[a-z$_.][a-z0-9$_.]*        return ATOM(NODE_NAME);
[0-9]+\$                    return ATOM(NODE_LOCAL_LABEL);
[0-9][0-9a-f]*\.?           return ATOM(NODE_NUMBER);
[0-9]+\.[0-9]+{exponent}?   |
\^f{blank}*{float}          return ATOM(NODE_FLOAT);
\^a                         { ENCLOSED(NODE_CHARACTERS); }
\^m                         { ENCLOSED(NODE_MASK); }
\^m[a-z][a-z0-9]+           {
    yylval->VAX_TOKEN_ATOM = (Node){{yyextra->token + 2, (size_t)yyleng - 2}, NODE_MASK, 0};
    return VAX_TOKEN_ATOM;
}

\^b                         return RADIX(2);
\^o                         return RADIX(8);
\^d                         return RADIX(10);
\^x                         return RADIX(16);
\^c                         return NODE(VAX_TOKEN_PREFIX, NODE_COMPLEMENT, 0);
[bwlgsi]\^                  return NODE(VAX_TOKEN_SIZE, 0, 0);

[-+@]                       return NODE(*yytext, 0, 0);
"*"                         return BINARY(NODE_MULTIPLY);
"/"                         return BINARY(NODE_DIVIDE);
"&"                         return BINARY(NODE_AND);
"!"                         return BINARY(NODE_OR);
"\\"                        return BINARY(NODE_XOR);
[<>()\[\]]                  return *yytext;
"#"                         { if (yyextra->float_operand) BEGIN(FLOAT); return '#'; }
.|\n                        return VAX_TOKEN_OTHER;

    /* A number is a float only if it is the whole operand. */
<FLOAT>{
{float}{blank}*[,;\[\n] {
    int length = (int)strcspn(yytext, " \t,;[\n");
    yyextra->scanned = yyextra->token + length;
    yyless(length);
    BEGIN(INITIAL);
    return ATOM(NODE_FLOAT);
}
.|\n { PUT_BACK(); BEGIN(INITIAL); }
}

%%

static void open_parser(DecParser *parser, Arena *arena, bool wide) {
    *parser = (DecParser){.arena = arena, .wide = wide};
    prepare_common_phrases(parser);
    yylex_init_extra(parser, &parser->scanner);
    yy_switch_to_buffer(yy_create_buffer(NULL, YY_BUF_SIZE, must_have(parser->scanner)),
                        parser->scanner);
}

static void close_parser(DecParser *parser) {
    yylex_destroy(parser->scanner);
}

static const Phrase *parse(DecParser *parser, Goal goal, Slice text) {
    static const int first_tokens[] = {
        [GOAL_EXPRESSION] = VAX_TOKEN_START_EXPRESSION, [GOAL_TERM] = VAX_TOKEN_START_TERM,
        [GOAL_FLOAT] = VAX_TOKEN_START_TERM,            [GOAL_OPERAND] = VAX_TOKEN_START_OPERAND,
        [GOAL_FLOAT_OPERAND] = VAX_TOKEN_START_OPERAND,
    };
    Phrase *phrase = begin_phrase(parser);
    phrase->size.length = phrase->index.length = 0;
    if (take_common_phrase(parser, goal, text))
        return phrase;

    struct yyguts_t *yyg = parser->scanner;
    yy_flush_buffer(YY_CURRENT_BUFFER, yyg);
    scan_from(parser, text.data);
    parser->end = text.data + text.length;
    parser->first_token = first_tokens[goal];
    parser->float_operand = goal == GOAL_FLOAT || goal == GOAL_FLOAT_OPERAND;
    vax_yyparse(yyg, parser);
    return phrase;
}

const DecGrammar vax_grammar = {open_parser, close_parser, parse};
