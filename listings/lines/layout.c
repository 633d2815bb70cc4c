// The figures of a module's rows, and how wide the columns must be to hold them. A row's time and
// its callee's are worked out once, and each is kept as a length and its characters until the row
// is written. The clock would double that memory, and is quick to make again.
#include <sys/param.h>

#include "base/scan.h"
#include "listings/lines/code_column.h"
#include "listings/lines/lister.h"

enum { GAP = 2, NARROWEST_CODE_AND_TIME = 22, NARROWEST_FIGURE = 8 };

// For the first CPU, `time` includes the code before it: short code leaves room for a range.
typedef struct {
    size_t time, clock;
} CpuWidths;

static const Figure no_figure;

static bool is_clock_directive(const Statement *statement) {
    return statement->kind == STATEMENT_CLOCK_SET || statement->kind == STATEMENT_CLOCK_ADD ||
           statement->kind == STATEMENT_CLOCK_SHOW;
}

static bool may_have_figures(const Statement *statement) {
    return statement_loads(statement) || statement->kind == STATEMENT_EXPANSION ||
           is_clock_directive(statement);
}

static bool lines_follow(const Lister *lister, Index row) {
    Index parent = row + 1 < lister->rows.count ? statement_of(lister, row + 1)->parent : NO_INDEX;
    return parent != NO_INDEX && parent >= lister->rows.items[row];
}

// What .TKSHOW read is the first CPU's, which the program was assembled for.
static char *format_clock_directive(char *at, TimeStyle style, const Statement *statement,
                                    Index cpu) {
    Time time;
    if ((cpu > 0 && statement->kind == STATEMENT_CLOCK_SHOW) ||
        !cost_time_of(style.model, statement->duration, ROUND_NEAREST, &time))
        return at;
    at = stpcpy(at, statement->kind != STATEMENT_CLOCK_ADD ? "= " : time >= 0 ? "+" : "");
    return format_time(at, style, time, ROUND_NEAREST);
}

static char *format_line_time(char *at, TimeStyle style, const LineTime *time, bool in_brackets) {
    if (in_brackets)
        *at++ = '(';
    at = format_price(at, style, &time->price);
    if (time->conditional) {
        *at++ = '/';
        at = format_price(at, style, &time->taken);
    }
    if (in_brackets)
        *at++ = ')';
    return at;
}

// Returns where the next figure's characters go. Each comes after a byte that has its length.
static char *start_figure(Lister *lister) {
    char *start = text_extend(&lister->kept, 2 * sizeof(Figure));
    lister->kept.length -= 2 * sizeof(Figure);
    return start + 1;
}

static size_t keep_figure(Lister *lister, char *start, const char *end) {
    size_t length = (size_t)(end - start);
    start[-1] = (char)length;
    lister->kept.length += 1 + length;
    return length;
}

// A row that is timed always has a time to show.
static bool has_clock(const Statement *statement, size_t time_length) {
    return is_clock_directive(statement) ? statement->kind == STATEMENT_CLOCK_SHOW
                                         : time_length > 0;
}

static CpuWidths keep_figures(Lister *lister, Index row, Index cpu) {
    const Statement *statement = statement_of(lister, row);
    const CpuColumn *column = &lister->subject->cpus.items[cpu];
    TimeStyle style = column->style;
    LineTime time = estimate_line(column->estimate, lister->rows.items[row]);
    bool is_total = statement->kind == STATEMENT_EXPANSION && lines_follow(lister, row);
    CpuWidths widths;
    char *at = start_figure(lister);
    widths.time = keep_figure(lister, at,
                              is_clock_directive(statement)
                                  ? format_clock_directive(at, style, statement, cpu)
                              : time.timed ? format_line_time(at, style, &time, is_total)
                                           : at);
    at = start_figure(lister);
    widths.clock = has_clock(statement, widths.time)
                       ? (size_t)(format_time(at, style, time.clock, ROUND_NEAREST) - at)
                       : 0;
    keep_figure(lister, at, time.callee.exists ? format_bounds(at, style, time.callee) : at);
    return widths;
}

static Slice take(Lister *lister) {
    const char *kept = lister->kept.data + lister->taken;
    lister->taken += 1U + (uint8_t)kept[0];
    return (Slice){kept + 1, (uint8_t)kept[0]};
}

void lister_take_figures(Lister *lister, Index row) {
    const Statement *statement = statement_of(lister, row);
    for (Index cpu = 0; cpu < lister->subject->cpus.count; cpu++) {
        const CpuColumn *column = &lister->subject->cpus.items[cpu];
        RowFigures *figures = &lister->figures[cpu];
        figures->time = figures->clock = figures->callee = (Slice){0};
        if (!may_have_figures(statement))
            continue;
        figures->time = take(lister);
        figures->callee = take(lister);
        if (!has_clock(statement, figures->time.length))
            continue;
        Time clock = estimate_clock(column->estimate, lister->rows.items[row]);
        figures->clock = slice_between(
            figures->room, format_time(figures->room, column->style, clock, ROUND_NEAREST));
    }
}

static void measure_row(Lister *lister, Index row, CpuWidths *widest) {
    const Statement *statement = statement_of(lister, row);
    for (Index cpu = 0; cpu < lister->subject->cpus.count; cpu++) {
        CpuWidths widths = keep_figures(lister, row, cpu);
        uint32_t done = 0;
        size_t at_most = widths.time + code_width_at_most(statement) + GAP;
        if (cpu == 0 && widths.time && statement_loads(statement) && at_most > widest->time)
            widths.time += put_code(NULL, lister->program, statement, &done) + GAP;
        widest[cpu].time = MAX(widest[cpu].time, widths.time);
        widest[cpu].clock = MAX(widest[cpu].clock, widths.clock);
    }
}

static void place_cpu_columns(Lister *lister, const CpuWidths *widest) {
    const Subject *subject = lister->subject;
    Layout *layout = &lister->layout;
    size_t next = layout->code;
    for (Index cpu = 0; cpu < subject->cpus.count; cpu++) {
        const char *title = cpu_title(subject->arena, subject->cpus.items[cpu].style.model);
        size_t clock = GAP + MAX(widest[cpu].clock, NARROWEST_FIGURE);
        size_t time = MAX(widest[cpu].time, NARROWEST_FIGURE);
        layout->cpus[cpu].clock =
            next + MAX(time + clock, subject->cpus.count > 1 ? strlen(title) : 0);
        layout->cpus[cpu].time = layout->cpus[cpu].clock - clock;
        next = layout->cpus[cpu].clock + GAP;
    }
    layout->source = next;
}

Figure lister_count_figure(const Lister *lister, Index row) {
    const LineCount *line = &lister->measured->lines[lister->rows.items[row]];
    Figure figure = line->known ? number_figure(line->count, 10, 1) : no_figure;
    figure_append(&figure, line->of_bucket ? "+" : " ");
    return figure;
}

Figure lister_share_figure(const Lister *lister, Index row) {
    const LineCount *line = &lister->measured->lines[lister->rows.items[row]];
    if (!line->count)
        return no_figure;
    uint64_t tenths = (uint64_t)(1000 * line->share + 0.5);
    Figure figure = number_figure(tenths / 10, 10, 1);
    figure_append(&figure, (char[]){'.', (char)('0' + tenths % 10), '%', '\0'});
    return figure;
}

static void place_measured_columns(Lister *lister, Range rows) {
    Layout *layout = &lister->layout;
    size_t widest = strlen("samples ");
    for (Index row = rows.first; row < rows.first + rows.count; row++)
        widest = MAX(widest, lister_count_figure(lister, row).length);
    layout->count = layout->source + widest;
    layout->share = layout->count + 1 + strlen("100.0%");
    layout->source = layout->share + GAP;
}

void lister_lay_out(Lister *lister, Range rows) {
    const Program *program = lister->program;
    CpuWidths *widest = NEW_ARRAY(lister->subject->arena, CpuWidths, lister->subject->cpus.count);
    widest->time = NARROWEST_CODE_AND_TIME;
    uint32_t last_line = 0;
    Address last_address = 0;
    lister->kept.length = lister->taken = 0;
    for (Index row = rows.first; row < rows.first + rows.count; row++) {
        const Statement *statement = statement_of(lister, row);
        last_line = MAX(last_line, statement->line);
        if (statement->section != NO_INDEX)
            last_address =
                MAX(last_address, statement_address(program, statement) + statement->size);
        if (may_have_figures(statement))
            measure_row(lister, row, widest);
    }
    size_t line_digits = number_figure(last_line, 10, 1).length;
    size_t address_digits = address_figure(program->machine, last_address).length;
    Layout *layout = &lister->layout;
    layout->line = 1 + MAX(strlen("line"), line_digits);
    layout->address = layout->line + GAP;
    layout->code = layout->address + MAX(strlen("address"), address_digits) + GAP;
    place_cpu_columns(lister, widest);
    if (lister->measured)
        place_measured_columns(lister, rows);
}
