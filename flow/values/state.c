#include "flow/values/state.h"

#include <sys/param.h>

#include "flow/values/saves.h"

static const StackWord *new_word(Arena *arena, int32_t offset, const Value *value,
                                 const StackWord *next) {
    StackWord *word = NEW_UNSET(arena, StackWord);
    *word = (StackWord){next, offset, *value};
    return word;
}

// Builds a stack from its lowest word up.
typedef struct {
    const StackWord *first;
    StackWord *last;
} StackBuilder;

static void append(Arena *arena, StackBuilder *builder, int32_t offset, const Value *value) {
    StackWord *word = NEW_UNSET(arena, StackWord);
    *word = (StackWord){NULL, offset, *value};
    *(builder->last ? &builder->last->next : &builder->first) = word;
    builder->last = word;
}

static const StackWord *finish(StackBuilder *builder, const StackWord *tail) {
    *(builder->last ? &builder->last->next : &builder->first) = tail;
    return builder->first;
}

static Value entry_value(Holder holder, uint32_t mask) {
    Value value = value_unknown(mask);
    value.basis = (uint8_t)(BASIS_ENTRY + holder);
    value.needs = 1U << holder;
    return value;
}

static Value stack_pointer(const States *states, uint8_t basis) {
    uint32_t alignment = MIN(states->machine->alignment, 2U);
    return (Value){.high = states->mask + 1 - alignment,
                   .stride = (uint16_t)alignment,
                   .basis = basis,
                   .source = NO_INDEX};
}

void states_init(States *states, const Machine *machine, Arena *lasting, Arena *scratch) {
    bool has_stack = machine->stack_register != NO_REGISTER;
    uint8_t register_count = (uint8_t)(machine->register_count + !has_stack);
    *states = (States){
        .machine = machine,
        .conventions = machine->conventions,
        .mask = mask_of(machine->word_size),
        .address_mask = mask_of(machine->address_bits / 8),
        .has_stack = has_stack,
        .stack_register = has_stack ? machine->stack_register : machine->register_count,
        .register_count = register_count,
        .size = offsetof(State, registers) + register_count * sizeof(Value),
        .arena = scratch,
        .unknown = value_unknown(mask_of(machine->word_size)),
    };
    State *entry = &states->entry;
    for (Holder reg = 0; reg < machine->register_count; reg++)
        entry->registers[reg] = entry_value(reg, states->mask);
    *state_top(states, entry) =
        stack_pointer(states, (uint8_t)(BASIS_ENTRY + states->stack_register));
    if (!has_stack)
        entry->saves = saves_on_entry(states, lasting);
    for (int word = STACK_HOLDERS - 1; has_stack && word >= 0; word--) {
        Value value = entry_value((Holder)(FIRST_STACK_HOLDER + word), states->mask);
        entry->stacks[ENTRY_STACK] =
            new_word(lasting, word * machine->word_size, &value, entry->stacks[ENTRY_STACK]);
    }
}

// Whether this word and all above it are as they were on entry.
static bool is_untouched(const States *states, const StackWord *word) {
    return word == stack_from(states->entry.stacks[ENTRY_STACK], word->offset);
}

const State *state_keep(const States *states, const State *state, Arena *arena) {
    State *kept = memcpy(arena_take(arena, states->size), state, states->size);
    StackBuilder copy = {0};
    const StackWord *word = state->stacks[ENTRY_STACK];
    for (; word && !is_untouched(states, word); word = word->next)
        append(arena, &copy, word->offset, &word->value);
    kept->stacks[ENTRY_STACK] = finish(&copy, word);
    kept->stacks[NEW_STACK] = NULL;
    kept->saves = NULL;
    return kept;
}

static bool is_unread_argument(const States *states, const StackWord *word) {
    int32_t holder = FIRST_STACK_HOLDER + word->offset / states->machine->word_size;
    return word->offset >= 0 && word->value.basis == BASIS_ENTRY + holder && holder < HOLDERS;
}

void state_load(const States *states, const State *state, const Value *address, Value *value) {
    int32_t offset = as_signed(address->offset, states->mask);
    const StackWord *word = stack_from(state->stacks[state_stack_of(states, address)], offset);
    bool known = word && word->offset == offset &&
                 (word->value.link || !state->smashed || !is_unread_argument(states, word));
    *value = *(known ? &word->value : &states->unknown);
    if (value->guarded)
        value->guarded = false;
}

// Replaces the words that overlap `start` to `end` by one value, or by none.
static void replace(const States *states, State *state, int stack, int32_t start, int32_t end,
                    const Value *value) {
    StackBuilder changed = {0};
    const StackWord *word = state->stacks[stack];
    for (; word && word->offset + states->machine->word_size <= start; word = word->next)
        append(states->arena, &changed, word->offset, &word->value);
    if (value)
        append(states->arena, &changed, start, value);
    state->stacks[stack] = finish(&changed, stack_from(word, end));
    if (stack == ENTRY_STACK)
        state->deepest_store = MAX(state->deepest_store, end);
}

void state_store(const States *states, State *state, const Value *address, unsigned size,
                 const Value *value) {
    int32_t offset = as_signed(address->offset, states->mask);
    int stack = state_stack_of(states, address);
    unsigned word_size = states->machine->word_size;
    const StackWord *word = size < word_size ? stack_from(state->stacks[stack], offset) : NULL;
    if (!word || word->offset != offset || states->machine->big_endian) {
        replace(states, state, stack, offset, offset + (int32_t)size,
                size == word_size ? value : NULL);
        return;
    }
    Value whole;
    Value part = *value;
    state_load(states, state, address, &whole);
    value_narrow(&part, mask_of(size));
    value_insert(&whole, &part, mask_of(size), states->mask);
    replace(states, state, stack, offset, offset + (int32_t)word_size, &part);
}

// The caller's words stay, so that its own return address outlives this; state_load hides them.
void state_smash(const States *states, State *state) {
    for (int stack = ENTRY_STACK; stack <= NEW_STACK; stack++) {
        StackBuilder left = {0};
        const StackWord *word = state->stacks[stack];
        for (; word && !is_untouched(states, word); word = word->next)
            if (word->value.link || word->value.resumes || word->value.guarded ||
                is_unread_argument(states, word))
                append(states->arena, &left, word->offset, &word->value);
        state->stacks[stack] = finish(&left, word);
    }
    state->smashed = true;
}

void state_store_blindly(const States *states, State *state) {
    state->stored_blindly = true;
    if (state->saves)
        saves_store_blindly(states, state);
    if (state->exposed)
        state_smash(states, state);
}

static void forget_new_stack_in(Value *value) {
    if (value->basis == BASIS_NEW_STACK)
        value_drop_basis(value);
}

// Pushes on the new stack may land on the old one's data.
void state_lose_stack(const States *states, State *state) {
    state_smash(states, state);
    state->stacks[NEW_STACK] = NULL;
    for (unsigned reg = 0; reg < states->register_count; reg++)
        forget_new_stack_in(&state->registers[reg]);
    state->registers[states->stack_register] = stack_pointer(states, BASIS_NEW_STACK);
}

void state_set_register(const States *states, State *state, unsigned reg, const Value *value) {
    if (reg == states->stack_register && state_stack_of(states, value) < 0)
        state_lose_stack(states, state);
    else
        state->registers[reg] = *value;
}

static Value holder_address(const States *states, const State *state, Holder holder) {
    Value address = state->registers[states->stack_register];
    value_step(&address, (uint32_t)(holder - FIRST_STACK_HOLDER) * states->machine->word_size,
               states->mask);
    return address;
}

Value state_holder(const States *states, const State *state, Holder holder) {
    if (holder < FIRST_STACK_HOLDER)
        return state->registers[holder];
    if (!states->has_stack)
        return saves_holder(states, state, holder);
    Value address = holder_address(states, state, holder);
    Value value;
    state_load(states, state, &address, &value);
    return value;
}

void state_set_holder(const States *states, State *state, Holder holder, Value value) {
    if (holder < FIRST_STACK_HOLDER) {
        state->registers[holder] = value;
        return;
    }
    Value address = holder_address(states, state, holder);
    int32_t deepest = state->deepest_store;
    state_store(states, state, &address, states->machine->word_size, &value);
    state->deepest_store = deepest;
}

void state_clobber(const States *states, State *state, unsigned popped, unsigned preserved) {
    preserved |= states->conventions->kept;
    for (unsigned reg = 0; reg < states->register_count; reg++) {
        Value *value = &state->registers[reg];
        if (reg == states->stack_register)
            value_step(value, popped, states->mask);
        else if (!(preserved >> reg & 1) && !value->link) // a link register is given back too
            *value = states->unknown;
    }
    state->codes.size = 0;
    state_trim(states, state);
    state_store_blindly(states, state);
}

static uint32_t translate_needs(const States *states, const State *caller, uint32_t needs) {
    uint32_t translated = 0;
    for (; needs; needs &= needs - 1) {
        Value given = state_holder(states, caller, (Holder)__builtin_ctz(needs));
        if (!given.needs && !given.chosen)
            return 0;
        translated |= given.needs;
    }
    return translated;
}

// What the callee has stepped in its low bytes alone stays related to what the caller gave it.
static void relate_low_bytes(const States *states, const State *caller, const Value *value,
                             Value *result) {
    Value given = state_holder(states, caller, (Holder)(value->basis - BASIS_ENTRY));
    if (given.basis < BASIS_ENTRY || given.skips)
        return;
    result->basis = given.basis;
    result->offset = (given.offset + value->offset) & states->mask;
    result->partial =
        value_holds_in(&given, mask_of(value->partial)) ? value->partial : given.partial;
}

// A callee's value, in terms of the caller's state at the call.
static void translate(const States *states, const State *caller, const Value *value,
                      Value *result) {
    if (value_is_from_entry(value) && !value->skips) {
        Holder holder = (Holder)(value->basis - BASIS_ENTRY);
        *result = holder < FIRST_STACK_HOLDER ? caller->registers[holder]
                                              : state_holder(states, caller, holder);
        value_step(result, value->offset, states->mask);
        if (result->basis != BASIS_NONE || !value_is_constant(value))
            return;
    }
    *result = *value;
    if (result->basis >= BASIS_NEW_STACK)
        value_drop_basis(result);
    if (value->partial && value->basis >= BASIS_ENTRY && !value->skips)
        relate_low_bytes(states, caller, value, result);
    result->link = false;
    result->needs = translate_needs(states, caller, value->needs);
}

// The callee's words take the place of the caller's, as far up as it changed any.
static const StackWord *returned_stack(const States *states, const State *caller,
                                       const State *exit) {
    const Value *top = &caller->registers[states->stack_register];
    int32_t base = as_signed(top->offset, states->mask);
    StackBuilder stack = {0};
    for (const StackWord *word = exit->stacks[ENTRY_STACK];
         word && word->offset < exit->deepest_store; word = word->next) {
        Value value;
        translate(states, caller, &word->value, &value);
        append(states->arena, &stack, base + word->offset, &value);
    }
    return finish(&stack, stack_from(caller->stacks[state_stack_of(states, top)],
                                     base + exit->deepest_store));
}

void state_return(const States *states, State *caller, const State *exit) {
    unsigned stack_register = states->stack_register;
    const Value *top = &caller->registers[stack_register];
    int stack = state_stack_of(states, top);
    // First, so that a word which the callee pops for its caller is not trusted either.
    if (exit->smashed || (exit->stored_blindly && caller->exposed))
        state_smash(states, caller);
    Value registers[FIRST_STACK_HOLDER];
    for (unsigned reg = 0; reg < states->register_count; reg++)
        translate(states, caller, &exit->registers[reg], &registers[reg]);
    caller->stacks[stack] = returned_stack(states, caller, exit);
    if (stack == ENTRY_STACK && exit->deepest_store > 0)
        caller->deepest_store =
            MAX(caller->deepest_store, as_signed(top->offset, states->mask) + exit->deepest_store);
    memcpy(caller->registers, registers, states->register_count * sizeof(Value));
    state_set_register(states, caller, stack_register, &registers[stack_register]);
    if (exit->stored_blindly && caller->saves)
        saves_store_blindly(states, caller);
    caller->exposed |= exit->exposed;
    caller->stored_blindly |= exit->stored_blindly;
    caller->codes.size = 0;
    state_trim(states, caller);
}

// Words are copied only from the first one that changes, as most joins change nothing.
static bool join_stacks(const States *states, const StackWord **into, const StackWord *other,
                        bool widen) {
    StackBuilder joined = {0};
    const StackWord *uncopied = *into;
    for (const StackWord *word = *into; word && word != (other = stack_from(other, word->offset));
         word = word->next) {
        Value value = word->value;
        bool in_both = other && other->offset == word->offset;
        if (in_both && !value_join(&value, &other->value, widen, states->mask))
            continue;
        for (; uncopied != word; uncopied = uncopied->next)
            append(states->arena, &joined, uncopied->offset, &uncopied->value);
        if (in_both)
            append(states->arena, &joined, word->offset, &value);
        uncopied = word->next;
    }
    if (uncopied == *into)
        return false;
    *into = finish(&joined, uncopied);
    return true;
}

static bool same_codes(const Codes *left, const Codes *right) {
    return left->size == right->size && left->strongest == right->strongest &&
           left->is_unsigned == right->is_unsigned && left->overflows == right->overflows &&
           left->left_in == right->left_in && left->right_in == right->right_in &&
           left->difference_in == right->difference_in && value_equal(&left->left, &right->left) &&
           value_equal(&left->right, &right->right);
}

static bool join_flag(bool *into, bool other) {
    bool changed = other && !*into;
    *into |= other;
    return changed;
}

bool state_join(const States *states, State *into, const State *other, bool widen) {
    const Value *top = &into->registers[states->stack_register];
    const Value *other_top = &other->registers[states->stack_register];
    bool changed = false;
    State lost;
    if (top->basis != other_top->basis || top->offset != other_top->offset) {
        if (top->basis != BASIS_NEW_STACK || top->offset != 0) {
            state_lose_stack(states, into);
            changed = true;
        }
        state_copy(states, &lost, other);
        state_lose_stack(states, &lost);
        other = &lost;
    }
    for (unsigned reg = 0; reg < states->register_count; reg++)
        changed |= value_join(&into->registers[reg], &other->registers[reg], widen, states->mask);
    for (int stack = ENTRY_STACK; stack <= NEW_STACK; stack++)
        changed |= join_stacks(states, &into->stacks[stack], other->stacks[stack], widen);
    if (into->saves != other->saves)
        changed |= saves_join(states, &into->saves, other->saves, widen);
    if (into->codes.size && !same_codes(&into->codes, &other->codes)) {
        into->codes.size = 0;
        changed = true;
    }
    changed |= other->deepest_store > into->deepest_store;
    into->deepest_store = MAX(into->deepest_store, other->deepest_store);
    changed |= join_flag(&into->exposed, other->exposed);
    changed |= join_flag(&into->called_unseen, other->called_unseen);
    changed |= join_flag(&into->stored_blindly, other->stored_blindly);
    return join_flag(&into->smashed, other->smashed) || changed;
}

// Each is true of all that the other is true of.
bool state_equal(const States *states, const State *left, const State *right) {
    State joined;
    state_copy(states, &joined, left);
    if (state_join(states, &joined, right, false))
        return false;
    state_copy(states, &joined, right);
    return !state_join(states, &joined, left, false);
}
