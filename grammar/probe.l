/* The scanner for probes. No word is reserved, so a label may be called TEXT or ENTRY. A place may
   hold colons, so the one that ends the places is the one with nothing more of a place after it. */
%option reentrant bison-bridge prefix="probe_yy" extra-type="ProbeReader *"
%option noyywrap nounput noinput nodefault never-interactive warn

%top{
#include "grammar/probe.tab.h"
#define YYSTYPE PROBE_YYSTYPE
}

%{
#define CONSUME(length)                                                                            \
    (yyextra->token = (Slice){yyextra->probe.where.text.data + yyextra->scanned, (length)},        \
     yyextra->scanned += (length), yylval->text = yyextra->token)
#define YY_USER_ACTION CONSUME((size_t)yyleng);
%}

%x PLACES VALUES INDEXES

blank   [ \t\r\f\v\0\x1a]
place   [^ \t\r\f\v\0\x1a,;:"]+
name    [^ \t\r\f\v\0\x1a,;()\[\]]+

%%

<*>{blank}+                 ;
<*>";".*                    ;
[#*].*                      ;
[A-Za-z]+                   { BEGIN(PLACES); return WORD; }

<PLACES>{
{place}(":"{place})*        return PLACE;
\"[^"]+\"                   { yylval->text.data++; yylval->text.length -= 2; return PLACE; }
":"                         { BEGIN(VALUES); return ':'; }
","                         return ',';
}

<VALUES>{
{name}                      return NAME;
"["                         { BEGIN(INDEXES); return '['; }
[(),]                       return yytext[0];
}

<INDEXES>{
[0-9]+                      return NUMBER;
".."                        return DOTS;
"]"                         { BEGIN(VALUES); return ']'; }
}

<*>.|\n                     return PROBE_YYUNDEF;
<<EOF>>                     { CONSUME(0); return PROBE_YYEOF; }
