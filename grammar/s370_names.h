// The characters of names in Assembler H.
#pragma once

#include "base/scan.h"

static inline bool starts_name(char byte) {
    return (byte >= '@' && byte <= 'Z') || (byte >= 'a' && byte <= 'z') || byte == '#' ||
           byte == '$' || byte == '_';
}

static inline bool continues_name(char byte) {
    return starts_name(byte) || is_digit(byte);
}
