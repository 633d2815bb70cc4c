// The value of an expression while assembling: a number, a number added to an address that only
// linking knows, or a sum that the linker has to do.
#pragma once

#include "program/program.h"

typedef enum {
    VALUE_NUMBER,
    VALUE_SECTION,  // `base` is one of the module's sections, perhaps an absolute one
    VALUE_EXTERNAL, // `base` is the id of a symbol that has no value here
    VALUE_COMPLEX,  // `base` is a place in the line's operations
} ValueKind;

typedef struct {
    // What it comes to if every base is zero. The field's width decides how many bits count. It
    // keeps its sign while it can, so -1 and 177777 are told apart where that matters.
    int32_t number;
    Index base;
    int16_t weight; // how many times the base is added: A+B-C passes through 2
    uint8_t kind;   // a ValueKind
    bool is_register;
} Value;

typedef struct {
    TermKind kind;
    Value left, right;
    unsigned terms; // that it takes, in postfix order
} LinkOperation;

typedef struct Assembly Assembly;

static inline Value value_of_number(int32_t number) {
    return (Value){.number = number};
}

// Whether it is a place in a section, plus or minus a constant.
static inline bool value_is_address(Value value) {
    return value.kind == VALUE_SECTION && value.weight == 1;
}

// Arithmetic is as wide as the machine's word, and division is signed. `at` is the operator.
Value value_binary(Assembly *assembly, TermKind kind, Value left, Value right, const char *at);
Value value_unary(Assembly *assembly, TermKind kind, Value operand, const char *at);

// Appends the value to the program's terms. They name externals by id until symbols_publish.
Range value_terms(Assembly *assembly, Value value);
