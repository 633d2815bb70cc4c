// The time of a set of paths, and the arithmetic that joins sets. Times stop at TIME_LIMIT instead
// of wrapping; whoever hands one out reports that.
#pragma once

#include <float.h>
#include <sys/param.h>

#include "flow/estimate.h"

typedef struct Gap Gap;

// What a figure takes for granted. flow/query.c has the words.
typedef enum {
    ASSUMES_EVEN_BRANCHES = 1 << 0,
    ASSUMES_MIDPOINT = 1 << 1,
    ASSUMES_USUAL_TRIPS = 1 << 2,
    ASSUMES_NO_TIME = 1 << 3,
    ASSUMES_RETURN = 1 << 4,
    ASSUMES_ARGUMENTS = 1 << 5,
    ASSUMES_TABLE = 1 << 6,
    ASSUMES_EXIT = 1 << 7,
    ASSUMES_BALANCE = 1 << 8,
    ASSUMES_STANDARD = 1 << 9,
} Assumes;

// A zeroed Figure stands for no path at all.
typedef struct {
    Time best, worst; // the worst time is `worst` plus `open`
    double typical;
    double estimated; // the part of `typical` that comes from estimated cells
    double weight;    // how likely these paths are, among those from the same start
    const Open *open;
    unsigned assumes;
} Figure;

#define NO_PATH ((Figure){0})
#define NO_TIME ((Figure){.weight = 1})

// The weight of a path that only best time needs to know about.
#define SLIGHT_WEIGHT 1e-9

static inline bool figure_exists(const Figure *figure) {
    return figure->weight > 0;
}

// The unknown part of a worst time, as a tree that figures share. It is multiplied out only when a
// formula is wanted.
typedef enum {
    OPEN_TIME,    // the gap's own time
    OPEN_SUM,     // left + right
    OPEN_LARGER,  // the larger of left and right
    OPEN_SCALED,  // left × factor
    OPEN_REPEATS, // (the gap's count - 1) × (factor + left); left may be NULL
} OpenKind;

struct Open {
    OpenKind kind;
    Gap *gap; // for the kinds that have none, the first below
    const Open *left, *right;
    int64_t factor;
    struct Expansion *expansion;
};

void price_add(Price *total, Price price);
Figure figure_of_gap(Gap *gap);

static inline Figure figure_of_price(Price price) {
    return (Figure){price.best, price.worst, (double)price.typical, (double)price.estimated_part,
                    .weight = 1};
}

// A path that exists must keep some weight, however many branches it has passed.
static inline Figure figure_weighted(Figure figure, double factor) {
    if (figure_exists(&figure))
        figure.weight = MAX(figure.weight * factor, DBL_MIN);
    return figure;
}

// These build an open part's tree in the arena. Given none, they only keep one of its gaps, which
// is all that a listing needs, and much quicker.

const Open *open_join(Arena *arena, OpenKind kind, const Open *left, const Open *right);

static inline const Open *open_combine(Arena *arena, OpenKind kind, const Open *left,
                                       const Open *right) {
    if (!left || !right || !arena || (kind == OPEN_LARGER && left == right))
        return left ? left : right;
    return open_join(arena, kind, left, right);
}

// Sweeps spend most of their time in the next two.
static inline Figure figure_then(Arena *arena, const Figure *first, const Figure *second) {
    if (!figure_exists(first) || !figure_exists(second))
        return NO_PATH;
    return (Figure){
        .best = MIN(first->best + second->best, TIME_LIMIT),
        .worst = MIN(first->worst + second->worst, TIME_LIMIT),
        .typical = first->typical + second->typical,
        .estimated = first->estimated + second->estimated,
        .weight = MAX(first->weight * second->weight, DBL_MIN),
        .open = open_combine(arena, OPEN_SUM, first->open, second->open),
        .assumes = first->assumes | second->assumes,
    };
}

static inline Figure figure_either(Arena *arena, const Figure *one, const Figure *other) {
    if (!figure_exists(one) || !figure_exists(other))
        return figure_exists(one) ? *one : *other;
    double weight = one->weight + other->weight;
    return (Figure){
        .best = MIN(one->best, other->best),
        .worst = MAX(one->worst, other->worst),
        .typical = one->typical + (other->typical - one->typical) * (other->weight / weight),
        .estimated =
            one->estimated + (other->estimated - one->estimated) * (other->weight / weight),
        .weight = weight,
        .open = open_combine(arena, OPEN_LARGER, one->open, other->open),
        .assumes = one->assumes | other->assumes | ASSUMES_EVEN_BRANCHES,
    };
}

typedef struct {
    int64_t least, most;
    double typical;
    Gap *gap; // if `most` is not known
} Repeats;

// The trip, run that many times, with a weight of 1. The trip must exist.
Figure figure_repeated(Arena *arena, const Figure *trip, Repeats repeats);

// Whether `one` has the greater worst time. An open one beats any other.
bool figure_is_worse(const Figure *one, const Figure *other);
