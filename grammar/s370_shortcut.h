// Most operands are like R1,FIELD+4(,12), and most constants like 2CL8'A' or A(NAME). Starting the
// parser for just those would take half of the assembler's time, so they are taken here. Anything
// else, and every error, is left to the grammar.
#pragma once

#include "grammar/s370_syntax.h"

static inline void h_begin_phrase(HParser *parser, Slice text) {
    HPhrase *phrase = &parser->phrase;
    phrase->nodes.count = phrase->operands.count = phrase->constants.count = 0;
    phrase->problem = NULL;
    phrase->end = parser->end = text.data + text.length;
}

// What h_parse does with the rest. A test holds the two against each other.
const HPhrase *h_parse_by_grammar(HParser *parser, HGoal goal, Slice text);
