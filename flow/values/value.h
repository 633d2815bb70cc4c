// What is known of a register or a stack word, on every path to a point.
//
// Two things are known at once: a range that holds the number, and a basis that relates it to
// something else. "R0 as it was on entry, less 1" and "from 0 to 3" can both be true.
#pragma once

#include <string.h>

#include "base/list.h"
#include "isa/behaviour.h"

// A place that holds a value when a routine is entered: a register, or a word near the stack's top.
// A machine with no stack gets one more register, for a stack pointer that nothing moves; the words
// are then those of the save areas that lead back to its callers.
typedef uint8_t Holder;
enum {
    FIRST_STACK_HOLDER = MAX_REGISTERS + 1,
    STACK_HOLDERS = 8,
    HOLDERS = FIRST_STACK_HOLDER + STACK_HOLDERS
};

enum {
    BASIS_NONE,
    BASIS_ADDRESS,   // `offset` is an address in the program, wider than a word if need be
    BASIS_INDEXED,   // that address plus an index
    BASIS_TABLE,     // a word read from such an address
    BASIS_NUMBER,    // `offset` itself, in the low bytes of a word whose others are not known
    BASIS_NEW_STACK, // `offset` from where the stack pointer was when it was last lost track of
    BASIS_NEW_AREA,  // likewise, from the latest save area that was chained at an unknown address
    BASIS_ENTRY,     // + a Holder: `offset` more than it held on entry
    BASIS_TRIP = BASIS_ENTRY + HOLDERS, // + a Holder: likewise, at the head of a loop
};

typedef struct {
    uint32_t low, high;
    uint32_t offset;
    union {
        Index source;        // the statement that supplied a constant, or NO_INDEX
        Address first_entry; // of a table: the lowest address that may have been read
    };
    uint32_t needs;   // a bit for each Holder; were they constant on entry, so would this be
    uint16_t stride;  // between the numbers in the range; 0 if there is one
    uint16_t entries; // of a table: how many addresses may have been read; 0 if not known
    uint8_t spacing;  // between those
    uint8_t basis;
    uint8_t skips;        // of a return address: bit n says it may be n + 1 half-words more
    bool chosen : 1;      // the range comes from constants alone
    unsigned partial : 2; // if not 0, the basis holds only for that many low bytes
    bool link : 1;        // it was made from the routine's own return address
    bool resumes : 1;     // it is a return address that a call left
    bool tagged : 1;      // all this holds for it as an address; the bits above that are unknown
    bool guarded : 1;     // of a word in memory: a frame or save area has it, and pointers miss it
    bool unused_bit : 1;
    uint32_t unused_word;
} Value;
// A processor stalls when it loads in one piece what it has just stored in several. So a value is
// two whole vector registers, and the busiest functions change one in place rather than return it.
_Static_assert(sizeof(Value) == 32, "a copy must not be made of overlapping halves");

enum { SKIP_UNIT = 2 };

// Each function's `mask` has the bits of the width to work in.
static inline uint32_t mask_of(unsigned bytes) {
    return bytes >= 4 ? UINT32_MAX : (1U << 8 * bytes) - 1;
}

static inline int32_t as_signed(uint32_t number, uint32_t mask) {
    return (int32_t)((number & mask) > mask / 2 ? number | ~mask : number & mask);
}

static inline Value value_unknown(uint32_t mask) {
    return (Value){.high = mask, .stride = mask != 0, .source = NO_INDEX};
}

static inline Value value_constant(uint32_t number) {
    return (Value){.low = number, .high = number, .chosen = true, .source = NO_INDEX};
}

static inline Value value_address(Address address, uint32_t mask) {
    Value value = value_constant(address & mask);
    value.basis = BASIS_ADDRESS;
    value.offset = address;
    return value;
}

static inline bool value_is_constant(const Value *value) {
    return value->low == value->high;
}

// How many numbers the range holds.
static inline uint64_t value_members(const Value *value) {
    return value->stride ? (uint64_t)(value->high - value->low) / value->stride + 1 : 1;
}

// Where a constant points.
static inline Address value_as_address(const Value *value) {
    return value->basis == BASIS_ADDRESS ? value->offset : value->low;
}

static inline bool value_is_from_entry(const Value *value) {
    return value->basis >= BASIS_ENTRY && value->basis < BASIS_TRIP && !value->partial;
}

// Whether the basis is true in the bits of `mask`.
static inline bool value_holds_in(const Value *value, uint32_t mask) {
    return !value->partial || mask <= mask_of(value->partial);
}

// For arithmetic and tests, which see all the bits. Returns the value itself, or `room`.
static inline const Value *value_as_number(const Value *value, uint32_t mask, Value *room) {
    if (!value->tagged)
        return value;
    *room = value_unknown(mask);
    room->link = value->link;
    return room;
}

// Keeps the range only.
void value_drop_basis(Value *value);
void value_step(Value *value, uint32_t amount, uint32_t mask);
// The result must be neither of the operands.
void value_operate(Value *result, Operation operation, const Value *left, const Value *right,
                   uint32_t mask);

// Between a word and its low bytes.
void value_narrow(Value *value, uint32_t mask);
void value_cut_to_address(Value *value, uint32_t address_mask);
void value_extend_sign(Value *value, uint32_t from_mask, uint32_t mask);
// Makes `part` the whole of a word whose other bytes are as in `word`.
void value_insert(const Value *word, Value *part, uint32_t part_mask, uint32_t mask);

// Adds to an unknown value what it means to have been read from `address`.
void value_read_table(Value *value, const Value *address, uint32_t mask);

// A quick test that finds most equal values.
static inline bool value_is_copy(const Value *one, const Value *other) {
    return memcmp(one, other, sizeof *one) == 0;
}

// Makes `into` true of `other` as well, and says whether it changed. Widening gives up a range
// that grows, so that a loop settles at once.
bool value_join_unlike(Value *into, const Value *other, bool widen, uint32_t mask);
static inline bool value_join(Value *into, const Value *other, bool widen, uint32_t mask) {
    return !value_is_copy(into, other) && value_join_unlike(into, other, widen, mask);
}
bool value_equal(const Value *left, const Value *right);
