// Sites: the addresses at which an instruction may run, and what is known of each whatever path
// leads there. Most are instruction statements; data that is run becomes one when it is reached.
#pragma once

#include "flow/graph/memory.h"
#include "flow/time/figure.h"

typedef struct Code Code;
typedef struct Graph Graph;
typedef struct RoutineEntry RoutineEntry;

typedef struct Site Site;

// One annotation, and what the analysis found out about it.
typedef struct {
    const Annotation *annotation;
    LIST(Site *) places; // of a `targets`
    bool fitted;
    bool refuted;
} Note;

// An instruction's node in one graph.
typedef struct Occurrence {
    struct Occurrence *next; // the newest first
    Graph *graph;
    Index node;
} Occurrence;

enum { NOTE_KINDS = ANNOTATION_LENGTH + 1, MASK_SIZE = 2 };

struct Site {
    Address address;
    Index statement;
    uint8_t size; // 0 until it is decoded
    bool labelled : 1;
    bool named : 1; // by a label that is not local
    bool exported : 1;
    uint8_t mentions : 2; // of its address as data, up to 2
    bool tabled : 1;      // a jump table that was followed holds its address
    bool starts_block : 1;
    bool ends_block : 1;
    bool heads_loop : 1;
    bool branched_back : 1;  // to, by some instruction, whether or not a path leads there
    bool calls : 1;          // or traps, waits, or jumps out of the program
    bool branches : 1;       // on a condition
    bool patched : 1;        // the program stores into its opcode
    bool is_mask : 1;        // the word with which a procedure starts: no instruction, and no time
    bool executes : 1;       // another instruction in its own place
    bool executed : 1;       // some instruction does that to this one
    bool reached : 1;        // by a routine, as opposed to dead code
    bool unavoidable : 1;    // on the way from the start; found only when it is asked
    bool recorded : 1;       // some graph has filled in the members below
    Facts facts;             // true in every routine that holds it
    Address subject;         // that it executes, or NO_ADDRESS if that is not known
    const Symbol *external;  // the undefined symbol that it goes to, or NULL
    Figure *onward;          // of a named one: until its routine returns
    Figure *outside;         // of a call, trap or wait
    Note **notes;            // by kind, or NULL if it has none
    const Code *shared_code; // kept for the next graph, once several have held it
    RoutineEntry *callee;    // that it calls by name, as assembled
    Gap *gaps;
    RoutineEntry *entries;
    Occurrence *occurrences;
};

typedef struct {
    Arena *arena;
    Memory *memory;
    Site **by_statement; // those that start an instruction statement
    Table elsewhere;     // the rest, by address
    LIST(Site *) all;
} Sites;

// NULL if nothing is loaded there.
Site *site_at(Sites *sites, Address address);
// NULL unless the site has been made already.
Site *site_find(const Sites *sites, Address address);
// NULL unless an instruction statement starts there.
Site *site_of_instruction_at(Sites *sites, Address address);

// The same, or else the site of a procedure's mask.
Site *site_of_code_at(Sites *sites, Address address);
// Takes the data at an address for a mask; NULL if it cannot be one.
Site *site_make_mask(Sites *sites, Address address);

bool site_decode(const Program *program, Address address, Instruction *instruction);
// The same for a statement's own bytes, even if others are loaded over them.
bool statement_decode(const Program *program, const Statement *statement, Instruction *instruction);
// The statement after the last one that an expansion leads to.
Index end_of_expansion(const Program *program, Index expansion);

static inline Note *site_note(const Site *site, AnnotationKind kind) {
    return site->notes ? site->notes[kind] : NULL;
}
