// How often each instruction runs in one run from a given place: the estimate that a measurement
// is held against. Counts and times are doubles, exact up to 2^53, and INFINITY where no bound is
// known. Times are in the model's Time.
#pragma once

#include "flow/estimate.h"

typedef struct {
    double least, typical, most;
} Spread;

typedef struct {
    Address address;
    Address routine; // the entry of a routine that holds it
    Index loop;      // the innermost one, in Profile.loops, or NO_INDEX
    Spread count;
    Spread time;    // of all its runs, without callees
    Spread outside; // of all its runs: time in a system call, external or wait
    const Annotation *never;
    const Annotation *targets; // if its destinations were given, and then they are:
    IndexList destinations;
} ProfiledInstruction;

// An instruction from which control can enter a loop.
typedef struct {
    Address from;
    bool always; // every run of it enters the loop and reaches the head
} LoopEntry;

// With E entries, the head runs from least × E to most × E times, over all the ways to reach it.
typedef struct {
    Loop loop;
    bool bounded;       // least and most hold
    bool may_miss_head; // it can be entered elsewhere. If not, the head runs at least once
    bool holds_start;   // the run itself enters it, once
    LIST(LoopEntry) entries;
} ProfiledLoop;

typedef struct {
    // In address order: all that the analysis can see a run reaching. Whatever else runs, such as
    // an interrupt handler, may call these and so pass their maximums.
    LIST(ProfiledInstruction) instructions;
    LIST(ProfiledLoop) loops;
    Bounds total;
} Profile;

// The run ends when the routine at `start` returns, or the program halts.
Profile estimate_profile(Estimate *estimate, Address start);

typedef struct {
    Address first, end; // `end` is one past its last byte
} Block;
typedef LIST(Block) Blocks;

// The whole program's basic blocks, in address order. A call or trap ends one, and a label starts
// one, so that all the instructions of a block run equally often.
Blocks estimate_blocks(Estimate *estimate);
