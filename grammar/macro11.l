/* The scanner for MACRO-11's operands and expressions. */
%option reentrant bison-bridge prefix="macro11_yy" extra-type="DecParser *"
%option noyywrap nounput noinput nodefault never-interactive caseless warn

%top{
#include "grammar/macro11.tab.h"
#define YYSTYPE MACRO11_YYSTYPE
}

%{
#define TEXT_AFTER(skipped) ((Slice){yyextra->token + (skipped), (size_t)yyleng - (skipped)})
#define NODE(token, kind, skipped, radix)                                                          \
    (yylval->MACRO11_ATOM = (Node){TEXT_AFTER(skipped), kind, radix}, token)
#define ATOM(kind, skipped) NODE(MACRO11_ATOM, kind, skipped, 0)
#define BINARY(kind) (closes(yyextra, *yytext) ? '>' : NODE(MACRO11_OPERATOR, kind, 0, 0))
#define USUAL (yyextra->wide ? WIDE : INITIAL)

static inline bool closes(DecParser *parser, char character) {
    if (!parser->closer || character != parser->closer)
        return false;
    parser->closer = 0;
    return true;
}
%}

%s WIDE
%x FLOAT

blank     [ \t]
name      [a-z$.][a-z0-9$.]*
mantissa  [-+]?([0-9]+\.?[0-9]*|\.[0-9]+)
character [^\n]|[\xc2-\xf4][\x80-\xbf]{1,3}

%%

%{
    if (yyextra->first_token) {
        int token = yyextra->first_token;
        yyextra->first_token = 0;
        BEGIN(token == MACRO11_START_FLOAT ? FLOAT : USUAL);
        return token;
    }
%}

<*>{blank}+         ;

{name}              return ATOM(NODE_NAME, 0);
[0-9]+\$            return ATOM(NODE_LOCAL_LABEL, 0);
[0-9][0-9a-f]*\.?   return ATOM(NODE_NUMBER, 0);
\^x[0-9a-f]+        return NODE(MACRO11_ATOM, NODE_NUMBER, 2, 16);
\^x[a-f][0-9a-f]*[g-z$.] {
    yyextra->scanned = yyextra->token + 2;
    yyless(2);
    return NODE(MACRO11_RADIX, 0, 0, 16);
}
\^r[a-z0-9$. ]{0,3} |
\^r[a-z0-9$.]+      return ATOM(NODE_RADIX50, 2);
<WIDE>'{character}  |
<WIDE>\"{character}{2} |
'.                  |
\"..                return ATOM(NODE_CHARACTERS, 1);

\^b                 return NODE(MACRO11_RADIX, 0, 0, 2);
\^o                 return NODE(MACRO11_RADIX, 0, 0, 8);
\^d                 return NODE(MACRO11_RADIX, 0, 0, 10);
\^x                 return NODE(MACRO11_RADIX, 0, 0, 16);
\^c                 return NODE(MACRO11_PREFIX, NODE_COMPLEMENT, 0, 0);
"%"                 return closes(yyextra, '%') ? '>' : NODE(MACRO11_PREFIX, NODE_REGISTER, 0, 0);
\^f                 BEGIN(FLOAT);
\^[/\\|!&*%?~=:]    { yyextra->closer = yytext[1]; return '<'; }

[-+]                return NODE(*yytext, 0, 0, 0);
"*"                 return BINARY(NODE_MULTIPLY);
"/"                 return BINARY(NODE_DIVIDE);
"&"                 return BINARY(NODE_AND);
"!"                 return BINARY(NODE_OR);
[<>()]              return *yytext;
"@"                 { yyextra->float_operand = false; return '@'; }
"#"                 { if (yyextra->float_operand) BEGIN(FLOAT); return '#'; }
.|\n                return closes(yyextra, *yytext) ? '>' : MACRO11_OTHER;

<FLOAT>{
{mantissa}e? {
    BEGIN(USUAL);
    yylval->MACRO11_MANTISSA = TEXT_AFTER(0);
    return (yytext[yyleng - 1] | ' ') == 'e' ? MACRO11_SCALED_MANTISSA : MACRO11_MANTISSA;
}
[-+]?[0-9]+\$|.|\n {
    PUT_BACK();
    BEGIN(USUAL);
    if (!yyextra->float_operand)
        return MACRO11_OTHER;
}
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
        [GOAL_EXPRESSION] = MACRO11_START_EXPRESSION, [GOAL_TERM] = MACRO11_START_TERM,
        [GOAL_FLOAT] = MACRO11_START_FLOAT,           [GOAL_OPERAND] = MACRO11_START_OPERAND,
        [GOAL_FLOAT_OPERAND] = MACRO11_START_OPERAND,
    };
    Phrase *phrase = begin_phrase(parser);
    if (take_common_phrase(parser, goal, text))
        return phrase;

    struct yyguts_t *yyg = parser->scanner;
    yy_flush_buffer(YY_CURRENT_BUFFER, yyg);
    scan_from(parser, text.data);
    parser->end = text.data + text.length;
    parser->first_token = first_tokens[goal];
    parser->float_operand = goal == GOAL_FLOAT_OPERAND;
    parser->closer = 0;
    macro11_yyparse(yyg, parser);
    return phrase;
}

const DecGrammar macro11_grammar = {open_parser, close_parser, parse};
