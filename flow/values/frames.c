#include "flow/values/frames.h"

// The mask is kept apart from the frame, whose own word for it holds more that is not followed.
enum { FRAME_DISTANCE = 1024, MASK_AT = FRAME_DISTANCE / 2 };

static Value word_at(const States *states, const Value *frame, unsigned offset) {
    Value address = *frame;
    value_step(&address, offset, states->mask);
    return address;
}

static void put(const States *states, State *state, const Value *frame, unsigned offset,
                Value value) {
    Value address = word_at(states, frame, offset);
    value.guarded = true;
    state_store(states, state, &address, states->machine->word_size, &value);
}

static Value get(const States *states, const State *state, const Value *frame, unsigned offset) {
    Value address = word_at(states, frame, offset);
    Value value;
    state_load(states, state, &address, &value);
    return value;
}

// From the highest word down, as each new word is then the lowest and nothing is copied.
void frame_build(const States *states, State *state, uint32_t mask) {
    const Conventions *conventions = states->conventions;
    unsigned word = states->machine->word_size;
    Value *registers = state->registers;
    Value top = *state_top(states, state);
    Value frame = word_at(states, &top, (unsigned)-FRAME_DISTANCE);
    mask &= conventions->frame.savable;
    put(states, state, &frame, MASK_AT, value_constant(mask));
    unsigned offset = conventions->frame.registers_at + word * (unsigned)__builtin_popcount(mask);
    for (unsigned reg = states->register_count; reg-- > 0;)
        if (mask >> reg & 1)
            put(states, state, &frame, offset -= word, registers[reg]);
    put(states, state, &frame, conventions->frame.link_at, get(states, state, &top, 0));
    put(states, state, &frame, conventions->frame.frame_at, registers[conventions->frame.reg]);
    put(states, state, &frame, conventions->frame.arguments_at,
        registers[conventions->frame.arguments]);
    registers[conventions->frame.arguments] = word_at(states, &top, word);
    registers[conventions->frame.reg] = *state_top(states, state) = frame;
}

Value frame_take_down(const States *states, State *state, int *saved) {
    const Conventions *conventions = states->conventions;
    unsigned word = states->machine->word_size;
    Value *registers = state->registers;
    Value frame = registers[conventions->frame.reg];
    *saved = -1;
    if (frame_is_callers(states, &frame))
        return frame;
    Value mask = state_stack_of(states, &frame) == ENTRY_STACK ? get(states, state, &frame, MASK_AT)
                                                               : value_unknown(states->mask);
    if (!value_is_constant(&mask)) {
        state_clobber(states, state, 0, 0);
        return value_unknown(states->mask);
    }
    *saved = __builtin_popcount(mask.low);
    unsigned offset = conventions->frame.registers_at;
    for (unsigned left = mask.low; left; left &= left - 1, offset += word)
        registers[__builtin_ctz(left)] = get(states, state, &frame, offset);
    Value target = get(states, state, &frame, conventions->frame.link_at);
    registers[conventions->frame.reg] = get(states, state, &frame, conventions->frame.frame_at);
    registers[conventions->frame.arguments] =
        get(states, state, &frame, conventions->frame.arguments_at);
    *state_top(states, state) = word_at(states, &frame, FRAME_DISTANCE + word);
    state_trim(states, state);
    return target;
}

bool frame_is_callers(const States *states, const Value *value) {
    unsigned reg = states->conventions->frame.reg;
    return reg && value->basis == BASIS_ENTRY + reg && !value->offset && !value->partial;
}

int32_t frame_argument_bytes(const States *states, const State *state, FramePart call) {
    if (call == FRAME_CALL_OUTSIDE)
        return STAND_IN_ARGUMENT_BYTES;
    Value count = state_holder(states, state, FIRST_STACK_HOLDER + 1);
    return value_is_constant(&count)
               ? (int32_t)(((count.low & UINT8_MAX) + 1) * states->machine->word_size)
               : -1;
}
