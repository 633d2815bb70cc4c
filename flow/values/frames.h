// The frames that a procedure call makes, on a machine whose hardware has them.
//
// The caller pushes the arguments' count and the return address as for any other call, so that
// arguments are stack words like any others. The procedure's mask word then builds the frame, some
// way further down: hardware aligns it, so no program can count on the distance.
#pragma once

#include "flow/values/state.h"

void frame_build(const States *states, State *state, uint32_t mask);

// Takes the frame down, and returns where control goes. If the frame is not the routine's own but
// the one that it was entered with, nothing changes, and the result is the frame's pointer.
// `saved` gets how many registers the mask names, or -1.
Value frame_take_down(const States *states, State *state, int *saved);

// Whether the value is that pointer.
bool frame_is_callers(const States *states, const Value *value);
// Whether it points into the frame or the arguments of the procedure that the routine works for.
static inline bool frame_is_reached_by(const States *states, const Value *value) {
    const Conventions *conventions = states->conventions;
    return conventions->frame.reg && (value->basis == BASIS_ENTRY + conventions->frame.reg ||
                                      value->basis == BASIS_ENTRY + conventions->frame.arguments);
}

// How many bytes the return pops after the return address, given the state at the call; or -1.
int32_t frame_argument_bytes(const States *states, const State *state, FramePart call);
