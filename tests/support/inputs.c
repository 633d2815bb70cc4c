#include "tests/support/inputs.h"

#include <stdio.h>

#include "base/phrases.h"

// SplitMix64.
unsigned random_below(uint64_t *seed, unsigned limit) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (unsigned)((bits ^ bits >> 31) % limit);
}

uint64_t number_asked(const char *variable, uint64_t usual) {
    const char *text = getenv(variable);
    char *end = NULL;
    uint64_t value = text ? strtoull(text, &end, 10) : usual;
    if (text && (*end || !value))
        fail_msg("%s must be a number from 1", variable);
    return value;
}

const char *repeated(Bench *bench, const char *before, const char *part, int count) {
    Text text = {0};
    text_put(&text, before);
    for (int i = 0; i < count; i++)
        text_printf(&text, part, i, i + 1);
    return text_keep(&bench->arena, &text);
}

bool lists(const char *list, const char *word) {
    char spaced[32];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced);
}

void try_token_runs(const TokenRuns *runs, unsigned longest) {
    runs->check(runs->context);
    size_t length = runs->text->length;
    for (size_t i = 0; longest && i < runs->count; i++) {
        text_put(runs->text, runs->tokens[i]);
        try_token_runs(runs, longest - 1);
        runs->text->length = length;
    }
}
