/* The scanner for a line of bucket definitions. Only its first word is reserved. A name may hold
   dots, but never two together, which part the ends of a range. */
%option reentrant bison-bridge prefix="definition_yy" extra-type="DefinitionReader *"
%option noyywrap nounput noinput nodefault never-interactive caseless warn

%top{
#include "grammar/definition.tab.h"
#define YYSTYPE DEFINITION_YYSTYPE
}

%{
#define CONSUME(length)                                                                            \
    (yyextra->token = (Slice){yyextra->where.text.data + yyextra->scanned, (length)},              \
     yyextra->scanned += (length), *yylval = yyextra->token)
#define YY_USER_ACTION CONSUME((size_t)yyleng);

static const int token_of_kind[DEFINITION_KINDS] = {
    [DEFINITION_VERSION] = WORD_SETTING, [DEFINITION_OPTION] = WORD_SETTING,
    [DEFINITION_GROUP] = WORD_GROUP,     [DEFINITION_UNIT] = WORD_UNIT,
    [DEFINITION_BUCKET] = WORD_BUCKET,   [DEFINITION_EACH] = WORD_EACH,
};
%}

%x OPERANDS

blank   [ \t\r\n\f\v\0\x1a]
letter  [^ \t\r\n\f\v\0\x1a.;"]
name    ({letter}|\.{letter})+

%%

<*>{blank}+             ;
<*>";".*                ;
[!#].*                  ;
[a-z]+|. {
    if (!definition_reader_begin(yyextra))
        return DEFINITION_YYerror;
    BEGIN(OPERANDS);
    return token_of_kind[yyextra->definition.kind];
}

<OPERANDS>{
"at"                    return AT;
"in"                    return IN;
"size"                  return SIZE;
".."                    return DOTS;
{name}/".."             return NAME;
{name}\./".."           return NAME;
{name}\.?               return NAME;
\"[^"]*\"               { yylval->data++; yylval->length -= 2; return NAME; }
.                       return DEFINITION_YYUNDEF;
}

<<EOF>>                 { CONSUME(0); return DEFINITION_YYEOF; }
