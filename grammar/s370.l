/* The scanner for Assembler H's operands. Within a constant, as in 2CL8'A', each letter is a token,
   and its meaning depends on its place; so the states follow a constant's parts. Parentheses lead
   back to ordinary expressions until they close. */
%option reentrant bison-bridge prefix="s370_yy" extra-type="HParser *"
%option noyywrap nounput noinput nodefault never-interactive caseless warn

%top{
#include "grammar/s370.tab.h"
#include "grammar/s370_shortcut.h"
#define YYSTYPE S370_YYSTYPE
}

%{
static inline int feed(HParser *parser, char *buffer, size_t room) {
    size_t left = (size_t)(parser->end - parser->unread);
    size_t length = left < room ? left : room;
    if (length)
        memcpy(buffer, parser->unread, length);
    parser->unread += length;
    return (int)length;
}

#define YY_INPUT(buffer, result, room) ((result) = feed(yyextra, buffer, (size_t)(room)))
#define YY_READ_BUF_SIZE (1 << 30)
#define YY_USER_ACTION yyextra->token = yyextra->scanned, yyextra->scanned += yyleng;

#define INSIDE(before, after) ((Slice){yyextra->token + (before), (size_t)yyleng - (before) - (after)})
#define TOKEN(token, kind, before, after)                                                          \
    (yylval->S370_TERM = (HNode){INSIDE(before, after), kind}, token)
#define MARK(token) TOKEN(token, 0, 0, 0)
#define OPEN(then) (yyextra->depth = 1, yyextra->after_close = (then), BEGIN(INITIAL))

// A literal is over once it has had its values.
#define END_CONSTANT()                                                                             \
    do {                                                                                           \
        if (yyextra->within == H_IN_LITERAL)                                                       \
            yyextra->within = H_OUTSIDE;                                                           \
        BEGIN(yyextra->within == H_OUTSIDE ? INITIAL : MODIFIERS);                                 \
    } while (0)
%}

%x TYPE MODIFIERS AMOUNT

name   [a-z@#$_][a-z0-9@#$_]*
quoted '([^']|'')*'

%%

%{
    if (yyextra->first_token) {
        int token = yyextra->first_token;
        yyextra->first_token = 0;
        BEGIN(token == S370_START_CONSTANTS ? TYPE : INITIAL);
        return token;
    }
%}

{name}              return TOKEN(S370_TERM, H_NODE_NAME, 0, 0);
[0-9]+              return TOKEN(S370_TERM, H_NODE_DECIMAL, 0, 0);
[xbc]{quoted}       return TOKEN(S370_TERM, H_NODE_QUOTED, 0, 0);
[lsit]'{name}|l'\*  return TOKEN(S370_TERM, H_NODE_ATTRIBUTE, 0, 0);
[-+*/,]             return MARK(*yytext);
"("                 { yyextra->depth += yyextra->depth > 0; return MARK('('); }
")" {
    if (yyextra->depth && !--yyextra->depth) {
        if (yyextra->after_close == INITIAL)
            END_CONSTANT();
        else
            BEGIN(yyextra->after_close);
    }
    return MARK(')');
}
"=" {
    if (yyextra->within != H_OUTSIDE)
        return S370_OTHER;
    yyextra->within = H_IN_LITERAL;
    BEGIN(TYPE);
    return MARK('=');
}

<TYPE>[0-9]+        return TOKEN(S370_NUMBER, H_NODE_DECIMAL, 0, 0);
<TYPE>"("           { OPEN(TYPE); return MARK('('); }
<TYPE>[a-z]         { BEGIN(MODIFIERS); return MARK(S370_TYPE); }

<MODIFIERS>l        { BEGIN(AMOUNT); return S370_LENGTH; }
<MODIFIERS>l\.      { BEGIN(AMOUNT); return S370_BITS; }
<MODIFIERS>s        { BEGIN(AMOUNT); return S370_SCALE; }
<MODIFIERS>e        { BEGIN(AMOUNT); return S370_EXPONENT; }
<MODIFIERS>"("      { OPEN(INITIAL); return MARK('('); }
<MODIFIERS>{quoted} { END_CONSTANT(); return TOKEN(S370_QUOTED, 0, 1, 1); }
<MODIFIERS>","      { BEGIN(TYPE); return MARK(','); }

<AMOUNT>[-+]?[0-9]+ { BEGIN(MODIFIERS); return TOKEN(S370_NUMBER, H_NODE_DECIMAL, 0, 0); }
<AMOUNT>[-+]        return MARK(*yytext);
<AMOUNT>"("         { OPEN(MODIFIERS); return MARK('('); }

<*>.|\n             return S370_OTHER;
<*><<EOF>>          { yyextra->token = yyextra->end; return S370_END; }

%%

void h_parser_open(HParser *parser, Arena *arena) {
    *parser = (HParser){.arena = arena};
    yylex_init_extra(parser, &parser->scanner);
    yy_switch_to_buffer(yy_create_buffer(NULL, YY_BUF_SIZE, must_have(parser->scanner)),
                        parser->scanner);
}

void h_parser_close(HParser *parser) {
    yylex_destroy(parser->scanner);
}

const HPhrase *h_parse_by_grammar(HParser *parser, HGoal goal, Slice text) {
    h_begin_phrase(parser, text);
    struct yyguts_t *yyg = parser->scanner;
    yy_flush_buffer(YY_CURRENT_BUFFER, yyg);
    parser->start = parser->unread = parser->token = parser->scanned = text.data;
    parser->first_token = goal == H_GOAL_CONSTANTS ? S370_START_CONSTANTS : S370_START_OPERANDS;
    parser->within = goal == H_GOAL_CONSTANTS ? H_IN_CONSTANTS : H_OUTSIDE;
    parser->depth = 0;
    s370_yyparse(yyg, parser);
    return &parser->phrase;
}
