// Puts each annotation on the instructions that it is about, and reports those that fit nothing
// or are false.
#pragma once

#include "flow/analysis.h"

void attach_notes(Estimate *estimate);
// Once every graph is built.
void report_notes(Estimate *estimate, Diagnostics *diagnostics);

// Whether an annotation on the line that the user sees, perhaps a macro call, would reach this
// site.
bool can_annotate_at_origin(Estimate *estimate, Site *site, AnnotationKind kind);
// The outermost macro whose call holds this call or trap and no other, or NULL.
const char *macro_around(Estimate *estimate, Site *site);
// The outermost macro whose call holds the whole of the loop with this head and no later one.
const char *macro_around_loop(Estimate *estimate, const Site *head);
// False if every path from the program's start is seen to run it.
bool can_be_never(Estimate *estimate, const Site *site);
// "EMT 375", as a facts file names a trap.
const char *trap_key(Arena *arena, const Machine *machine, const Behaviour *behaviour);
