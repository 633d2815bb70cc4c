// What a listing or a query is about, and the phrases that they share.
#pragma once

#include <jansson.h>

#include "flow/estimate.h"
#include "listings/times.h"

typedef struct {
    Estimate *estimate;
    TimeStyle style;
} CpuColumn;

typedef struct {
    Arena *arena;
    const Program *program;
    LIST(CpuColumn) cpus; // at least one
    bool cpu_guessed;
} Subject;

// "PDP-11/40    times in µs", with every CPU.
const char *subject_heading(const Subject *subject);

// "487.69", "4.80..9.60", "4.80..?" if worst is not known, or "?" if nothing is.
Figure bounds_figure(TimeStyle style, Bounds bounds);
char *format_bounds(char *at, TimeStyle style, Bounds bounds);

// "sum.mac:10": where the user sees a statement.
const char *statement_place(const Subject *subject, Index statement);
// Appends "line 10" for a place in the file `near`, else "sum.mac:10", or "--assume".
void put_location(Text *out, Location where, const char *near);

// How often a loop's head runs: "100", "1..80", or "N" if that is not known.
Figure loop_count_figure(const Loop *loop);
// "count from line 8", "count unknown".
void put_count_origin(Text *out, const Loop *loop, const char *near);

// These add members to a JSON object, and return it: `file` and `line`; and `best_ns`, `typical_ns`
// and `worst_ns`.
json_t *add_location(json_t *object, Location where);
json_t *add_statement_place(json_t *object, const Program *program, Index statement);
json_t *add_bounds(json_t *object, const CostModel *model, Bounds bounds);

json_t *unknown_json(const Program *program, const Unknown *unknown);
json_t *loop_json(const Program *program, const CostModel *model, const Loop *loop);
