#include "listings/measured/coverage.h"

#include <inttypes.h>

#include "base/phrases.h"
#include "listings/document.h"
#include "listings/grid.h"
#include "listings/measured/run.h"
#include "listings/source_text.h"

enum { MOST_ROWS = 25, SOURCE_SHOWN = 40 };

static void write_heading(const Subject *subject, const Coverage *coverage, FILE *out) {
    Arena *arena = subject->arena;
    write_line(out, "%s%s    coverage of %s%s, from %s",
               cpu_title(arena, subject->cpus.items[0].style.model),
               subject->cpu_guessed ? " (a guess: see --cpu)" : "",
               counted(arena, coverage->runs, "run"), coverage->cut_short ? ", cut short" : "",
               words_joined(arena, coverage->sources, ", "));
    fputc('\n', out);
}

// Rounded down, so that only all of it is 100%.
static void put_share(Grid *grid, Index reached, Index total) {
    grid_cell(grid, total ? arena_printf(grid->arena, "%u/%u", reached, total) : "-");
    grid_cell(grid,
              total ? arena_printf(grid->arena, "%" PRIu64 "%%", 100 * (uint64_t)reached / total)
                    : "");
    grid_tint(grid, reached == total ? TINT_GOOD : reached ? TINT_DOUBT : TINT_BAD);
}

static void put_totals(Grid *grid, const char *name, CoverageTotals totals) {
    grid_cell(grid, name);
    put_share(grid, totals.lines_reached, totals.lines);
    put_share(grid, totals.outcomes_reached, totals.outcomes);
    grid_end_row(grid);
}

static void write_routines(Arena *arena, const CoverageReport *report, bool all, FILE *out) {
    Grid grid = grid_start(arena, " lrrrr");
    GRID_ROW(&grid, "routine", "lines", "", "outcomes");
    Index shown = 0;
    EACH(routine, report->routines)
        if (all || shown < MOST_ROWS) {
            put_totals(&grid, routine->name, routine->totals);
            shown++;
        }
    if (shown < report->routines.count)
        GRID_ROW(&grid,
                 arena_printf(arena, "and %u more; see --all", report->routines.count - shown));
    put_totals(&grid, "in all", report->totals);
    grid_write(&grid, out);
}

static const char *source_of(Arena *arena, const Statement *statement) {
    Text text = {0};
    put_source_text(&text, statement_text(statement));
    return text_keep(arena, &text);
}

// With single spaces, and without what would only be the start of a long comment.
static const char *short_source(const Subject *subject, const CoveredLine *line) {
    char *text =
        (char *)source_of(subject->arena, &subject->program->statements.items[line->statement]);
    size_t length = 0;
    for (const char *at = text; *at && (length < SOURCE_SHOWN || *at != ' '); at++)
        if (*at != ' ' || (length && text[length - 1] != ' '))
            text[length++] = *at;
    text[length] = '\0';
    return text;
}

// "never taken", "2 of 5 instructions ran"; "" if nothing is missing.
static const char *what_is_missing(Arena *arena, const CoveredLine *line) {
    static const char *const phrases[][OUTCOME_TAKEN + 1] = {
        [REACH_MISSED] = {NULL, "always taken", "never taken"},
        [REACH_UNTOLD] = {NULL, "perhaps always taken", "perhaps never taken"},
    };
    StringList missing = {0};
    if (!line->reached)
        return "never ran";
    if (line->reached < line->instructions)
        PUSH(arena, missing,
             arena_printf(arena, "%u of %u instructions ran", line->reached, line->instructions));
    EACH(branch, line->branches)
        for (unsigned outcome = OUTCOME_NOT_TAKEN; outcome <= OUTCOME_TAKEN; outcome++) {
            Reach reach = reach_of(branch->instruction->outcomes[outcome]);
            if (reach == REACH_MADE || !branch->instruction->count)
                continue;
            PUSH(arena, missing,
                 line->branches.count == 1
                     ? phrases[reach][outcome]
                     : arena_printf(arena, "branch %td %s", branch - line->branches.items + 1,
                                    phrases[reach][outcome]));
        }
    return words_joined(arena, missing, ", ");
}

static bool is_gap(const CoveredLine *line, bool on_worst_path) {
    return !line_is_complete(line) && line->worst_path_missed == on_worst_path;
}

// Lines that never ran share a row while they follow one another.
static const CoveredLine *end_of_gap(const CoverageReport *report, const CoveredLine *first) {
    const CoveredLine *last = first;
    while (!first->reached && last < &LAST(report->lines) && !last[1].reached &&
           last[1].worst_path_missed == first->worst_path_missed &&
           strcmp(last[1].where.file, first->where.file) == 0)
        last++;
    return last;
}

static bool write_gaps(const Subject *subject, const CoverageReport *report, bool on_worst_path,
                       const char *title, bool all, FILE *out) {
    Arena *arena = subject->arena;
    Grid grid = grid_start(arena, "  lll");
    Index gaps = 0;
    EACH(line, report->lines) {
        if (!is_gap(line, on_worst_path))
            continue;
        const CoveredLine *last = end_of_gap(report, line);
        if (++gaps <= MOST_ROWS || all)
            GRID_ROW(&grid,
                     last == line
                         ? statement_place(subject, line->statement)
                         : arena_printf(arena, "%s..%u", statement_place(subject, line->statement),
                                        last->where.line),
                     what_is_missing(arena, line), short_source(subject, line));
        line += last - line;
    }
    if (!gaps)
        return false;
    if (gaps > MOST_ROWS && !all)
        GRID_ROW(&grid, arena_printf(arena, "and %u more; see --all", gaps - MOST_ROWS));
    fputc('\n', out);
    write_line(out, "%s", title);
    grid_write(&grid, out);
    return true;
}

void coverage_write(const Subject *subject, const CoverageReport *report, bool all, FILE *out) {
    Arena *arena = subject->arena;
    const char *starts = words_joined(arena, report->worst_paths, ", ");
    write_heading(subject, report->coverage, out);
    write_routines(arena, report, all, out);
    bool missed = write_gaps(
        subject, report, true,
        arena_printf(arena, "No run has reached these parts of the worst path from %s:", starts),
        all, out);
    write_gaps(subject, report, false,
               missed ? "Nor these, which are off that path:" : "No run has reached these:", all,
               out);
    if (!missed && *starts && !report->totals.outcomes_untold) {
        fputc('\n', out);
        write_line(out, "Each %spart of the worst path from %s was reached, if not all in one run.",
                   report->worst_unknown ? "known " : "", starts);
    }
    if (report->totals.outcomes_untold)
        fprintf(out, "\nBucket counts cannot tell %s, left out of the totals. A trace can.\n",
                counted(arena, report->totals.outcomes_untold, "branch outcome"));
}

static const char *count_text(Arena *arena, Interval count) {
    return count.low == count.high ? arena_printf(arena, "%.0f", count.low)
                                   : arena_printf(arena, "%.0f..%.0f", count.low, count.high);
}

static const char *outcomes_text(Arena *arena, const CoveredLine *line) {
    StringList outcomes = {0};
    EACH(branch, line->branches)
        PUSH(arena, outcomes,
             arena_join(arena, count_text(arena, branch->instruction->outcomes[OUTCOME_NOT_TAKEN]),
                        "/", count_text(arena, branch->instruction->outcomes[OUTCOME_TAKEN]),
                        NULL));
    return outcomes.count > 2 ? arena_printf(arena, "%u branches", outcomes.count)
                              : words_joined(arena, outcomes, ", ");
}

static void put_listed(Grid *grid, const Statement *statement, const CoveredLine *line) {
    Arena *arena = grid->arena;
    grid_cell(grid, number_figure(statement->line, 10, 1).text);
    grid_cell(grid, !line ? "" : line->reached ? number_figure(line->count, 10, 1).text : "#####");
    grid_tint(grid, !line                    ? TINT_NONE
                    : line_is_complete(line) ? TINT_GOOD
                    : line->reached          ? TINT_DOUBT
                                             : TINT_BAD);
    grid_cell(grid, line && line->reached ? outcomes_text(arena, line) : "");
    const char *marked =
        arena_printf(arena, "%c%c %s", line && line->reached && !line_is_complete(line) ? '*' : ' ',
                     line && line->worst_path_missed ? 'W' : ' ', source_of(arena, statement));
    grid_cell(grid, marked[strspn(marked, " ")] ? marked : "");
    grid_end_row(grid);
}

// A line of a repeat block is listed where it is written, which need not be where it was counted.
void coverage_write_listing(const Subject *subject, const CoverageReport *report, FILE *out) {
    Arena *arena = subject->arena;
    const Program *program = subject->program;
    Table by_place = {0};
    Table listed = {0};
    EACH(line, report->lines) {
        const char *key = statement_place(subject, line->statement);
        *table_slot(&by_place, arena, key, strlen(key)) = line;
    }
    write_heading(subject, report->coverage, out);
    fputs("##### never ran    * ran in part    W holds a part of the worst path that no run "
          "reached\n",
          out);
    Grid grid = grid_start(arena, " rrrl");
    Index file = NO_INDEX;
    EACH(statement, program->statements) {
        const char *key = statement_place(subject, (Index)(statement - program->statements.items));
        if (statement->parent != NO_INDEX || !table_add_key(&listed, arena, key))
            continue;
        if (statement->file != file) {
            grid_end_row(&grid);
            GRID_ROW(&grid, "line", "count", "not/taken",
                     arena_join(arena, "   ", program->files.items[statement->file], NULL));
        }
        file = statement->file;
        put_listed(&grid, statement, table_find(&by_place, key, strlen(key)));
    }
    grid_write(&grid, out);
}

static json_t *totals_json(json_t *object, CoverageTotals totals) {
    json_object_update_new(
        object, json_pack("{sI sI sI sI sI}", "lines", (json_int_t)totals.lines, "lines_reached",
                          (json_int_t)totals.lines_reached, "outcomes", (json_int_t)totals.outcomes,
                          "outcomes_reached", (json_int_t)totals.outcomes_reached,
                          "outcomes_untold", (json_int_t)totals.outcomes_untold));
    return object;
}

static json_t *outcome_json(const CoveredBranch *branch, Outcome outcome) {
    Interval count = branch->instruction->outcomes[outcome];
    return json_pack("{sI sI sb}", "least", (json_int_t)count.low, "most", (json_int_t)count.high,
                     "on_worst_path", branch->on_worst_path[outcome]);
}

static json_t *line_json(Arena *arena, const CoveredLine *line) {
    json_t *branches = json_array();
    EACH(branch, line->branches)
        json_array_append_new(branches,
                              json_pack("{sI so so}", "address",
                                        (json_int_t)branch->instruction->item->address, "taken",
                                        outcome_json(branch, OUTCOME_TAKEN), "not_taken",
                                        outcome_json(branch, OUTCOME_NOT_TAKEN)));
    json_t *object = add_location(json_object(), line->where);
    const char *missing = what_is_missing(arena, line);
    json_object_update_new(
        object,
        json_pack("{sI sI sI so ss? sb sb}", "count", (json_int_t)line->count, "instructions",
                  (json_int_t)line->instructions, "instructions_reached", (json_int_t)line->reached,
                  "branches", branches, "missing", *missing ? missing : NULL, "on_worst_path",
                  line->on_worst_path, "worst_path_missed", line->worst_path_missed));
    return object;
}

void coverage_write_json(const Subject *subject, const CoverageReport *report, FILE *out) {
    const Coverage *coverage = report->coverage;
    DocumentStream stream = document_open(
        out, "tickasm-coverage", 1,
        json_pack("{so sb sI sb so so so}", "cpu",
                  document_text(subject->cpus.items[0].style.model->name), "cpu_guessed",
                  subject->cpu_guessed, "runs", (json_int_t)coverage->runs, "cut_short",
                  coverage->cut_short, "sources", document_words(coverage->sources), "worst_paths",
                  document_words(report->worst_paths), "totals",
                  totals_json(json_object(), report->totals)));
    document_start_array(&stream, "routines");
    EACH(routine, report->routines)
        document_add_item(
            &stream,
            totals_json(add_location(json_pack("{so sI sI}", "name", document_text(routine->name),
                                               "address", (json_int_t)routine->address, "count",
                                               (json_int_t)routine->count),
                                     routine->where),
                        routine->totals));
    document_start_array(&stream, "lines");
    EACH(line, report->lines)
        document_add_item(&stream, line_json(subject->arena, line));
    document_close(&stream);
}
