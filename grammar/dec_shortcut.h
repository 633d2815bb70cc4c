// Nearly all operands are a name, a number or a sum of them, in one of the addressing modes.
// Starting the scanner and the parser for those would take half of the assembler's time, so they
// are taken here. Anything else, and every error, is left to the grammars.
#pragma once

#include "grammar/dec_syntax.h"

// Whether the text up to its comma, comment or end is such an operand. If so, the parser's phrase
// is what either grammar would have made of it; if not, it has no nodes. A blank within an operand
// or before it is left to the grammars, which lets a test hold the two against each other.
bool take_common_phrase(DecParser *parser, Goal goal, Slice text);

// Once, when the parser is opened.
void prepare_common_phrases(DecParser *parser);
