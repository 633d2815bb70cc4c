// The characters of names in MACRO-11 and VAX MACRO. Every word of the source goes through these,
// so they are looked up.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// By whether an underscore is a letter, and then by character.
extern const char dec_name_characters[2][UINT8_MAX + 1];

// The character in upper case, or 0 if no name may hold it.
static inline char dec_name_character(char character, bool underscore) {
    return dec_name_characters[underscore][(uint8_t)character];
}
