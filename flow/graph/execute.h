// Runs one instruction on what is known.
#pragma once

#include "flow/graph/code.h"
#include "flow/values/saves.h"

typedef struct {
    Value target; // where control goes
    Codes codes;  // what its own branch sees
    Value count;  // if the price depends on one
    Facts facts;
    Cell stored; // on a machine with no stack: what it is known to store into, if its size is not 0
} Effect;

// Changes the state, and marks the program's bytes that the instruction is seen to store into.
void code_execute(const States *states, Memory *memory, const Code *code, State *state,
                  Effect *effect);
