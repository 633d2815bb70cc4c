// Most operands are a register, alone or in parentheses, and need no expression. They are taken
// here at a quarter of the cost. Anything else, and every error, is left to the grammar.
#pragma once

#include "asm/pdp11/macro11.h"

enum {
    MODE_REGISTER = 0,
    MODE_DEFERRED = 1, // added to the others
    MODE_INCREMENT = 2,
    MODE_DECREMENT = 4,
    MODE_INDEX = 6,
};

// Each passes over the operand at the cursor and fills in `operand`, or else changes nothing.
bool take_bare_register(DecAssembler *m, Operand *operand);
// In any mode that has no word of its own.
bool take_register_operand(DecAssembler *m, Operand *operand);
