// An instruction as the analysis works on it: its behaviour, with what the program's fix-ups and
// stores add to what its bytes say.
#pragma once

#include "flow/graph/site.h"

struct Code {
    Instruction instruction; // of one that executes another, the subject; so is all that follows
    Behaviour behaviour;
    Address address;
    bool patched;          // the program stores into its opcode, or its subject is not known
    uint8_t variable;      // a bit for each access whose displacement the program may change
    Value displacements[]; // for each access
};

// NULL if the bytes are no instruction.
const Code *site_code(Memory *memory, Arena *arena, Site *site);
// The site's own instruction, taking no bytes to be constant. False if there is none.
bool site_describe(const Memory *memory, Site *site, Instruction *instruction,
                   Behaviour *behaviour);

// The number that an access's displacement stands for, as assembled.
void access_displacement(const Memory *memory, Address address, const Access *access, Value *value);
// The address that an access names outright, or NO_ADDRESS.
Address access_named_address(const Memory *memory, Address address, const Access *access);
// Where a jump or call goes, if its own words say; else NO_ADDRESS.
Address code_direct_target(const Memory *memory, const Code *code);
