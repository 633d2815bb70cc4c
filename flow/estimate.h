// What flow analysis knows of a linked program's time under one cost model.
#pragma once

#include "cost/cost.h"
#include "program/place.h"

typedef struct Estimate Estimate;

// Never NULL. Annotations that fit nothing or are provably false are reported as errors, and
// instructions that the CPU lacks as warnings. All results live in the arena.
Estimate *estimate_program(Arena *arena, const Program *program, const CostModel *model,
                           Diagnostics *diagnostics);
const Program *estimate_subject(const Estimate *estimate);
const CostModel *estimate_model(const Estimate *estimate);
// Whether the program is seen to store into any of these loaded bytes.
bool estimate_is_patched(const Estimate *estimate, Address address, unsigned size);

// Something that keeps a worst time from being known.
typedef struct {
    const char *kind; // "loop", "system-call", "external", "recursion", "jump", "patched", ...
    Address address;
    Index statement;
    const char *symbol; // as it stands in formulas: "N(LOOP)"
    const char *reason; // "the count in R4 is not a constant"
    // What would close it, for --assume or a facts file: "CRCCLC/10$" and "loop 1..N". The capital
    // letters are for the user to fill in. Both are NULL if no annotation can.
    const char *key, *annotation;
    bool fits_in_source; // written on the line that the user sees, it would do as well
} Unknown;
typedef LIST(const Unknown *) Unknowns;

typedef struct Open Open; // the part of a worst time that depends on unknowns

typedef struct {
    Time best, typical;
    Time worst; // a bound only if `open` is NULL
    const Open *open;
    bool exists;    // false if no path is left: the place is data, or every path is `never`
    Time estimated; // the part of the typical time that comes from estimated cells
} Bounds;

// One of the unknowns behind open bounds, found in constant time.
const Unknown *estimate_first_unknown(Estimate *estimate, const Open *open);

// ---- For listings

typedef struct {
    Time clock;         // of its section, before the statement
    bool timed;         // it is an instruction, or data that is run as one, or an expansion of some
    bool conditional;   // `price` is for the branch not taken
    Price price, taken; // an expansion has the total of its instructions, branches not taken
    Bounds callee;      // of a call or trap: the time spent there
} LineTime;

LineTime estimate_line(Estimate *estimate, Index statement);
// Its `clock` alone.
Time estimate_clock(Estimate *estimate, Index statement);

// From a place until its routine returns or the program halts.
Bounds estimate_bounds(Estimate *estimate, Place place);

typedef struct {
    Place place;
    const char *name;
} Routine;
typedef LIST(Routine) Routines;

// The start, and code that is called, global or whose address is taken; in address order.
Routines estimate_routines(Estimate *estimate);

typedef enum {
    COUNT_UNKNOWN,
    COUNT_INFERRED,
    COUNT_FROM_CALLERS, // unknown for the routine alone; these are the counts its callers give
    COUNT_ANNOTATED,
    COUNT_WAITED, // a `wait` gives its time instead
} CountOrigin;

typedef struct {
    Address head;
    Index first_statement, last_statement; // the stretch of source that holds it
    unsigned depth;                        // 0 if no loop holds it
    CountOrigin origin;
    int64_t least, typical, most; // runs of the head each time the loop is entered
    Location count_from;          // the constant or the annotation, if there is one
    Bounds trip;
} Loop;
typedef LIST(Loop) Loops;

// By first statement, outer loops first.
Loops estimate_loops(Arena *arena, Estimate *estimate);

// ---- For queries

typedef struct {
    Time coefficient; // may be negative
    Unknowns factors; // none for the constant term
    bool is_plain;    // a factor is a time, so the coefficient is a plain number, in thousandths
} FormulaTerm;

// Something taken for granted, by the typical time or by the bounds.
typedef struct {
    const char *text;
    Index statement; // NO_INDEX if it is a general rule
    bool typical_only;
} Assumption;

typedef struct {
    const char *name; // as it was asked for
    Place from, to;
    bool is_span;
    Time clock; // at the place; for a span, the clock at TO less that at FROM
    Bounds bounds;
    Unknowns unknowns;  // empty exactly when worst is known
    bool more_unknowns; // the list was cut short
    // An upper bound in terms of the unknowns. Empty if there are none, or too many to be of use.
    LIST(FormulaTerm) formula;
    const char *formula_text; // "7.69 + 4.80 × N(LOOP) µs", or NULL
    LIST(Assumption) assumptions;
    IndexList missed;          // of a span: statements at which paths end without reaching TO
    const struct Route *route; // of the worst path, for estimate_explain
} Answer;

// `what` is a PLACE or FROM..TO. False after an error, such as a span that no path joins.
bool estimate_query(Estimate *estimate, const char *what, Answer *answer, Diagnostics *diagnostics);
Answer estimate_query_routine(Estimate *estimate, const Routine *routine);
// Its `formula_text` in any unit that the model has.
const char *answer_formula(Arena *arena, const CostModel *model, const Answer *answer,
                           TimeUnit unit);

// One line of a worst path. A loop is followed by its worst trip, one level deeper; its last pass,
// which leaves it, follows at the loop's own level.
typedef struct {
    unsigned depth;
    Address address;
    Index statement;
    const Loop *loop;        // set on a loop's own line
    int64_t repeats;         // of a loop: how many trips `time` is for; -1 if that is not known
    Instruction instruction; // with its facts on this path, for cost_explain
    Time time;               // of the instruction alone, or of one trip
    Bounds outside;          // of a call, trap or wait: the time spent there
    Index callee;            // the Path that explains that time, or NO_INDEX
    const Annotation *annotation; // that gave the outside time, or NULL
} PathStep;

typedef struct {
    const char *name;
    Bounds bounds;
    LIST(PathStep) steps;
} Path;

// A loop, or the rest of a routine, and its part of the worst time; callees are counted apart.
typedef struct {
    const char *name;
    Index statement;
    Time time;
} Portion;

typedef struct {
    LIST(Path) paths;       // the answer's own first, then each callee on it once
    LIST(Portion) portions; // the largest first
} Explanation;

Explanation estimate_explain(Estimate *estimate, const Answer *answer);

// ---- Budgets

// Checks each `budget` and `exactly`, with every budget cut by `margin` (0.1 for 10%). Each miss
// is reported as an error that says by how much and where the time goes. Returns how many missed.
unsigned estimate_check_budgets(Estimate *estimate, double margin, Diagnostics *diagnostics);
