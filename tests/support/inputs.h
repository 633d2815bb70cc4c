// Makings for tests' inputs: seeded chance, long texts, and how many cases to try.
#pragma once

#include "tests/support/testing.h"

// The same numbers from a seed on every system.
unsigned random_below(uint64_t *seed, unsigned limit);

// The number in that environment variable, with which a longer search can be asked for.
uint64_t number_asked(const char *variable, uint64_t usual);

// `before`, then `count` copies of `part`. That is a format, and is given the ints i and i + 1.
const char *repeated(Bench *bench, const char *before, const char *part, int count);

// Whether the word is in a list that has a space on both sides of each.
bool lists(const char *list, const char *word);

typedef struct {
    const char *const *tokens;
    size_t count;
    Text *text;
    void (*check)(void *context);
    void *context;
} TokenRuns;

// Checks the text as it is, and with every run of up to `longest` tokens after it.
void try_token_runs(const TokenRuns *runs, unsigned longest);
