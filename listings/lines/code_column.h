// The bytes of a statement as a listing shows them: as words or as bytes, the way they were
// written.
#pragma once

#include "program/program.h"

enum { CODE_WIDTH = 20 };

// Fills one line's worth, from `*done` bytes into the statement, and moves `*done` on. `cell` holds
// CODE_WIDTH spaces. Returns how many of them it covered; with no cell, it only measures.
size_t put_code(char *cell, const Program *program, const Statement *statement, uint32_t *done);

// A bound on that which takes no work: a byte has at most three digits and a space.
static inline size_t code_width_at_most(const Statement *statement) {
    return statement->size < CODE_WIDTH / 4 ? 4 * (size_t)statement->size : CODE_WIDTH;
}
