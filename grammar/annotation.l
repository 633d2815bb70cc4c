/* The scanner for annotations. Only an annotation's first word is reserved, so a symbol or label
   may be called LOOP or COST. That word chooses how the rest is cut up: into numbers and names,
   or into places, which may hold nearly any character. */
%option reentrant bison-bridge prefix="annotation_yy" extra-type="AnnotationReader *"
%option noyywrap nounput noinput nodefault never-interactive caseless warn

%top{
#include "grammar/annotation.tab.h"
#define YYSTYPE ANNOTATION_YYSTYPE
}

%{
#define CONSUME(length)                                                                            \
    (yyextra->token = (Slice){yyextra->words.data + yyextra->scanned, (length)},                   \
     yyextra->scanned += (length), yylval->text = yyextra->token)
#define YY_USER_ACTION CONSUME((size_t)yyleng);

static const int token_of_kind[] = {
    [ANNOTATION_LOOP] = WORD_LOOP,       [ANNOTATION_TAKEN] = WORD_TAKEN,
    [ANNOTATION_NEVER] = WORD_ALONE,     [ANNOTATION_COST] = WORD_TIMED,
    [ANNOTATION_WAIT] = WORD_TIMED,      [ANNOTATION_TARGETS] = WORD_TARGETS,
    [ANNOTATION_ARGS] = WORD_ARGS,       [ANNOTATION_NORETURN] = WORD_ALONE,
    [ANNOTATION_RETURNS] = WORD_ALONE,   [ANNOTATION_LENGTH] = WORD_LENGTH,
    [ANNOTATION_CPU] = WORD_CPU,         [ANNOTATION_BUDGET] = WORD_BUDGET,
    [ANNOTATION_EXACTLY] = WORD_EXACTLY,
};
%}

%x VALUES TARGETS SPAN_FROM SPAN_TO MODEL

blank   [ \t\r\n\f\v\0]
digits  [0-9]+
letter  [a-z$_@#\x80-\xff]
name    \.?{letter}(\.?({letter}|[0-9]))*
value   -?{digits}\.?|-?{digits}?\.{digits}|{name}\.?
run     [^ \t\r\n\f\v\0,;]+

%%

<*>{blank}+             ;
<*>";"                  { BEGIN(INITIAL); return ';'; }

"tickasm"{blank}*":"    ;
[a-z]+|[^ \t\r\n\f\v\0;a-z]+ {
    if (!reader_begin(yyextra, yyextra->token))
        return ANNOTATION_YYerror;
    int token = token_of_kind[yyextra->current.kind];
    bool span = token == WORD_EXACTLY || (token == WORD_BUDGET && reader_sees_span(yyextra));
    BEGIN(span ? SPAN_FROM : token == WORD_TARGETS ? TARGETS : token == WORD_CPU ? MODEL : VALUES);
    return token;
}

<VALUES>{
{value}/".."            return VALUE;
{value}                 return VALUE;
".."                    return DOTS;
}

<TARGETS>{run}          return TEXT;
<MODEL>[^ \t\r\n\f\v\0;]+ return TEXT;

<SPAN_FROM,SPAN_TO>{run} {
    size_t length = reader_place_length(yyextra->token);
    yyextra->scanned -= (size_t)yyleng;
    yyless(length ? (int)length : 2);
    CONSUME((size_t)yyleng);
    if (!length) {
        BEGIN(SPAN_TO);
        return DOTS;
    }
    if (YY_START == SPAN_TO)
        BEGIN(VALUES);
    return TEXT;
}

<VALUES,TARGETS,SPAN_FROM,SPAN_TO>{
"%"|","                 return yytext[0];
}
<VALUES>.               return ANNOTATION_YYUNDEF;

<<EOF>>                 { CONSUME(0); return ANNOTATION_YYEOF; }
