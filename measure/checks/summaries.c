// Sums the first layer's buckets by routine and by loop. A bucket goes to the routine that it
// begins in, and to each loop that holds all that the analysis sees running in it.
#include <math.h>
#include <stdlib.h>

#include "measure/checks/survey.h"

typedef struct {
    Summary summary;
    Address routine;
    Index first_statement;
    double checked_weight, weight;
    bool contradicts;
} Sum;
typedef LIST(Sum) Sums;

static void add(Sum *sum, const Finding *finding) {
    double weight = finding->measured_share + finding->estimated_share;
    sum->summary.finding.estimated_share += finding->estimated_share;
    sum->summary.finding.measured_share += finding->measured_share;
    sum->weight += weight;
    sum->checked_weight += finding->verdict == VERDICT_UNCHECKED ? 0 : weight;
    sum->contradicts |= finding->verdict == VERDICT_CONTRADICTS;
}

static bool lies_in(const Survey *survey, IndexList members, const ProfiledLoop *loop) {
    bool found = false;
    EACH(member, members) {
        const Site *site = &survey->sites.items[*member];
        if (site->expected && !site_is_in(survey, site, loop))
            return false;
        found |= site->expected != NULL;
    }
    return found;
}

static Interval trips_seen(const Survey *survey, const ProfiledLoop *loop) {
    const LoopTrips *trips = survey_trips(survey, loop);
    if (!trips || !trips->most)
        return (Interval){0, INFINITY};
    double least = trips->least ? (double)trips->least : INFINITY;
    if (trips->least_at_end && !survey->measurement->contents.cut_short)
        least = fmin(least, (double)trips->least_at_end);
    return (Interval){isinf(least) ? 1 : least, (double)trips->most};
}

static Sums sums_of_loops(const Survey *survey) {
    Sums sums = {0};
    for (Index i = 0; i < survey->profile.loops.count; i++) {
        const ProfiledLoop *loop = &survey->profile.loops.items[i];
        const Site *head = survey_site(survey, loop->loop.head);
        Summary summary = {.address = loop->loop.head,
                           .depth = loop->loop.depth + 1,
                           .trips = survey->trips[i],
                           .trip_bounds = {loop->may_miss_head ? 0 : 1, INFINITY},
                           .trips_seen = trips_seen(survey, loop)};
        if (loop->bounded)
            summary.trip_bounds = (Interval){(double)loop->loop.least, (double)loop->loop.most};
        PUSH(survey->arena, sums,
             (Sum){summary, head ? head->item->routine : 0, loop->loop.first_statement,
                   .contradicts = false});
    }
    return sums;
}

static Verdict verdict_of(const Survey *survey, const Sum *sum) {
    const Finding *finding = &sum->summary.finding;
    if (sum->contradicts)
        return VERDICT_CONTRADICTS;
    if (sum->checked_weight <= sum->weight / 2)
        return VERDICT_UNCHECKED;
    return shares_differ(finding->estimated_share, finding->measured_share * survey->scale)
               ? VERDICT_DIFFERS
               : VERDICT_AGREES;
}

static int order(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

static int by_place(const void *one, const void *other) {
    const Sum *left = one;
    const Sum *right = other;
    if (left->routine != right->routine)
        return order(left->routine, right->routine);
    if (left->first_statement != right->first_statement)
        return order(left->first_statement, right->first_statement);
    return order(left->summary.depth, right->summary.depth);
}

void summarise(Survey *survey) {
    Comparison *comparison = survey->comparison;
    Sums sums = sums_of_loops(survey);
    Index *sum_at = NEW_ARRAY(survey->arena, Index, survey->code.count); // of a routine, plus 1
    for (Index i = 0; i < comparison->buckets.count; i++) {
        const ComparedBucket *compared = &comparison->buckets.items[i];
        IndexList members = survey->members[i];
        if (!members.count || histogram_layer(&survey->histogram, compared->bucket) != 0)
            continue;
        Address routine = survey->code.items[members.items[0]].routine;
        Index *at = &sum_at[code_within(survey->code, routine, UINT32_MAX).first];
        if (!*at) {
            PUSH(survey->arena, sums, (Sum){.summary.address = routine, .routine = routine});
            *at = sums.count;
        }
        add(&sums.items[*at - 1], &compared->finding);
        for (Index loop = 0; loop < survey->profile.loops.count; loop++)
            if (lies_in(survey, members, &survey->profile.loops.items[loop]))
                add(&sums.items[loop], &compared->finding);
    }
    if (sums.count)
        qsort(sums.items, sums.count, sizeof *sums.items, by_place);
    EACH(sum, sums) {
        if (sum->weight == 0 && !sum->contradicts)
            continue;
        sum->summary.finding.name = survey_place(survey, sum->summary.address);
        sum->summary.finding.verdict = verdict_of(survey, sum);
        PUSH(survey->arena, comparison->summaries, sum->summary);
    }
}
