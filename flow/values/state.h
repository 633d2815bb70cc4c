// What is known of the registers, the stack and the condition codes at a point in a routine.
//
// Other memory is not followed, but where a machine with no stack saves registers (saves.h). A
// store through a pointer is taken to miss the stack unless the stack's address has been handed
// out, and even then to miss return addresses and call frames.
#pragma once

#include "flow/values/value.h"
#include "isa/machine.h"

// The known words of a stack, lowest first. States share tails, so a word is never changed.
typedef struct StackWord {
    const struct StackWord *next;
    int32_t offset;
    Value value;
} StackWord;

static inline const StackWord *stack_from(const StackWord *word, int32_t offset) {
    while (word && word->offset < offset)
        word = word->next;
    return word;
}

// The codes are as comparing `left` with `right` would leave them.
typedef struct {
    Value left, right;
    uint8_t size;                             // 0 if nothing is known
    uint8_t strongest;                        // the last Condition that they answer
    uint8_t left_in, right_in, difference_in; // registers that still hold these, or NO_REGISTER
    bool is_unsigned, overflows;              // as in a Test
    bool downwards;                           // of a directed Test, which only its own branch sees
} Codes;

typedef struct Save Save; // flow/values/saves.h

enum { ENTRY_STACK, NEW_STACK };

typedef struct {
    const StackWord *stacks[2];
    const Save *saves;
    int32_t deepest_store; // the end of the farthest store into the caller's stack
    bool exposed;          // the stack's address has been copied somewhere
    bool stored_blindly;   // through a pointer that could point anywhere
    bool smashed;          // both, so the stack's data may have changed
    bool called_unseen;    // code that is not followed has run, and may have popped arguments
    Codes codes;
    Value registers[FIRST_STACK_HOLDER]; // last, so that a copy can stop at the machine's own
} State;

// What all the states of one analysis have in common.
typedef struct {
    const Machine *machine;
    const Conventions *conventions;
    uint32_t mask, address_mask;
    bool has_stack;
    uint8_t stack_register, register_count; // with the one that stands in, if there is no stack
    size_t size;                            // of a State, as far as it is used
    Arena *arena;                           // for stack words
    Value unknown;                          // a whole word; quicker to copy than to make
    State entry; // each holder has its own value, and nothing more is known
} States;

void states_init(States *states, const Machine *machine, Arena *lasting, Arena *scratch);

static inline void state_copy(const States *states, State *to, const State *from) {
    memcpy(to, from, states->size);
}

// A copy that outlives the scratch arena.
const State *state_keep(const States *states, const State *state, Arena *arena);

// The stack that a value points into, or -1.
static inline int state_stack_of(const States *states, const Value *value) {
    if (value->basis == BASIS_NEW_STACK)
        return NEW_STACK;
    bool on_entry_stack = value->basis == BASIS_ENTRY + states->stack_register;
    return on_entry_stack && !value->partial ? ENTRY_STACK : -1;
}

static inline Value *state_top(const States *states, State *state) {
    return &state->registers[states->stack_register];
}

Value state_holder(const States *states, const State *state, Holder holder);
void state_set_holder(const States *states, State *state, Holder holder, Value value);
void state_set_register(const States *states, State *state, unsigned reg, const Value *value);

// The address must point into a stack.
void state_load(const States *states, const State *state, const Value *address, Value *value);
void state_store(const States *states, State *state, const Value *address, unsigned size,
                 const Value *value);
void state_store_blindly(const States *states, State *state);
// After a store on the stack, of a length that is not known.
void state_smash(const States *states, State *state);
// Forgets the words that have been popped, which an interrupt may overwrite.
static inline void state_trim(const States *states, State *state) {
    const Value *top = &state->registers[states->stack_register];
    const StackWord **stack =
        &state->stacks[top->basis == BASIS_NEW_STACK ? NEW_STACK : ENTRY_STACK];
    *stack = stack_from(*stack, as_signed(top->offset, states->mask));
}

// After code that is not seen: it pops `popped` bytes, and may change any register that has no bit
// in `preserved` or in the conventions' `kept`.
void state_clobber(const States *states, State *state, unsigned popped, unsigned preserved);

// Gives up on where the stack pointer is.
void state_lose_stack(const States *states, State *state);

// The caller's state once the callee has left in state `exit`.
void state_return(const States *states, State *caller, const State *exit);

bool state_equal(const States *states, const State *left, const State *right);
bool state_join(const States *states, State *into, const State *other, bool widen);
