// Plain lists, of PCs or of interval times. Items are parted by line ends, blanks, commas or
// semicolons, and `#` starts a comment. The first line may be a column's title.
#include <ctype.h>
#include <math.h>

#include "measure/readers/trail.h"
#include "program/place.h"

enum { MOST_TIMES = 4 * 1000 * 1000, LONGEST_SHOWN = 24 };

static const char separators[] = " \t\f\v,;\"\x1a";

static bool is_separator(char character) {
    return character && strchr(separators, character);
}

// A cell that a spreadsheet could not work out must not pass for a comment.
static size_t failed_cell_length(Slice rest) {
    static const char *const cells[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        if (rest.length >= strlen(cells[i]) && memcmp(rest.data, cells[i], strlen(cells[i])) == 0)
            return strlen(cells[i]);
    return 0;
}

static bool next_item(Slice *line, Slice *item) {
    const char *at = line->data;
    const char *end = at + line->length;
    while (at < end && is_separator(*at))
        at++;
    const char *first = at;
    if (at < end && *at == '#')
        at += failed_cell_length((Slice){at, (size_t)(end - at)});
    while (at < end && !is_separator(*at) && *at != '#')
        at++;
    *item = (Slice){first, (size_t)(at - first)};
    *line = (Slice){at, (size_t)(end - at)};
    return item->length > 0;
}

static bool refuse(const ReaderJob *job, Slice item, const char *wanted) {
    if (item.length > LONGEST_SHOWN)
        item.length = LONGEST_SHOWN;
    return input_fail(job->input, "`%.*s` is not %s", SLICE_ARGUMENTS(item), wanted);
}

static bool starts_with_number(Slice line) {
    Slice item;
    if (!next_item(&line, &item))
        return false;
    size_t digits = strspn(item.data, "0123456789abcdefABCDEF");
    return isdigit((unsigned char)item.data[0]) || (digits >= item.length && item.length >= 3);
}

static bool is_list(Slice head) {
    return !memchr(head.data, '\0', head.length) && any_line(head, starts_with_number);
}

// Gives each line that has an item, but for a title.
static bool next_line(const ReaderJob *job, bool *begun, Slice *line) {
    while (input_line(job->input, line)) {
        Slice item;
        if (!next_item(&(Slice){line->data, line->length}, &item))
            continue;
        bool is_title =
            !*begun && isalpha((unsigned char)item.data[0]) && !starts_with_number(*line);
        *begun = true;
        if (!is_title)
            return true;
    }
    return false;
}

static bool recognises_pcs(const ReaderJob *job, Slice head) {
    return !job->reading->wants_times && is_list(head);
}

static bool read_pcs(const ReaderJob *job) {
    const Machine *machine = job->program->machine;
    Measured kind = job->reading->declared.kind;
    const char *wanted = machine->radix == 8 ? "an address in octal" : "an address in hexadecimal";
    Trail trail;
    trail_start(&trail, job, (TimeBase){0});
    bool begun = false;
    for (Slice line, item; next_line(job, &begun, &line);)
        while (next_item(&line, &item)) {
            uint32_t address = 0;
            if (!kind && isdigit((unsigned char)item.data[0]))
                return report_error(job->diagnostics, IN_FILE(job->input->path),
                                    "a plain list does not say what it holds: give --as counts or "
                                    "--as samples[=PERIOD] for PCs, or --span FROM..TO for times");
            if (!place_number(machine, item, &address))
                return refuse(job, item, wanted);
            if (!(kind == MEASURED_SAMPLES ? trail_sample(&trail, address)
                                           : trail_step(&trail, address, NO_STAMP)))
                return false;
        }
    return trail_finish(&trail, kind == MEASURED_SAMPLES ? RECORDED_ADDRESSES : RECORDED_TRACE);
}

const Reader pc_list_reader = {"list of PCs", true, recognises_pcs, read_pcs};

static bool recognises_times(const ReaderJob *job, Slice head) {
    return job->reading->wants_times && is_list(head);
}

// What the last digit of a number counts: 0.01 for "1.25".
static double last_place(Slice number) {
    const char *point = memchr(number.data, '.', number.length);
    size_t mantissa = strspn(number.data, "0123456789.+-");
    double exponent = mantissa < number.length ? strtod(number.data + mantissa + 1, NULL) : 0;
    double place = exponent - (point ? (double)(number.data + mantissa - point - 1) : 0);
    return pow(10, fmin(fmax(place, -9), 15));
}

// The unit may be joined to the number, or be the next item.
static bool read_time(const ReaderJob *job, Slice item, Slice *line, double *ns) {
    char *end = NULL;
    double amount = strtod(item.data, &end);
    size_t digits = (size_t)(end - item.data);
    if (!digits || digits > strspn(item.data, "0123456789.eE+-") || !(amount >= 0 && amount < 1e15))
        return refuse(job, item, "a time");
    Slice name = {end, item.length - digits};
    Slice rest = *line;
    Slice following;
    TimeUnit unit = UNIT_US;
    if (!name.length && next_item(&rest, &following) && time_unit_named(following, &unit)) {
        name = following;
        *line = rest;
    }
    if (name.length && !time_unit_named(name, &unit))
        return refuse(job, item, "a time in ns, us, ms, s or cycles");
    TimeBase base = job->reading->time_base;
    double cycle = base.kind == BASE_CYCLES && base.ns > 0 ? base.ns
                   : job->model                            ? job->model->cycle_ns
                                                           : 0;
    bool in_cycles = name.length ? unit == UNIT_CYCLES : base.kind == BASE_CYCLES;
    if (in_cycles && cycle <= 0)
        return input_fail(job->input, "a time is in cycles: give their length, as in --time-base "
                                      "cycles=125ns");
    double each = in_cycles                                ? cycle
                  : !name.length && base.kind == BASE_TIME ? base.ns
                                                           : pow(10, time_unit_places(unit));
    *ns = round(amount * each * 1000) / 1000;
    Intervals *times = &job->recording->times;
    double resolution = each * last_place((Slice){item.data, digits});
    if (!times->ns.count || resolution < times->resolution_ns)
        times->resolution_ns = resolution;
    return true;
}

// "12,5" is two times to some and one to others.
static bool has_comma_between_digits(Slice line) {
    const char *comma = memchr(line.data, ',', strcspn(line.data, "#"));
    return comma && comma > line.data && isdigit((unsigned char)comma[-1]) &&
           isdigit((unsigned char)comma[1]) && !strchr(comma + 1, ',');
}

static bool read_times(const ReaderJob *job) {
    Intervals *times = &job->recording->times;
    job->recording->kind = RECORDED_INTERVALS;
    if (job->reading->time_base.kind == BASE_INSTRUCTIONS)
        return input_fail(job->input, "a count of instructions is no time: see --time-base");
    bool begun = false;
    Index lines = 0;
    bool numbered = true; // each line so far has two items, and the first counts the lines
    for (Slice line, item; next_line(job, &begun, &line); lines++) {
        if (has_comma_between_digits(line))
            return input_fail(job->input, "this may be one time, two, or two columns: write "
                                          "fractions with a dot, and one time to a line");
        while (next_item(&line, &item)) {
            double ns = 0;
            if (!read_time(job, item, &line, &ns))
                return false;
            if (times->ns.count == MOST_TIMES)
                return input_fail(job->input, "the times are over the limit of %d", MOST_TIMES);
            PUSH(job->arena, times->ns, ns);
        }
        const double *ns = times->ns.items;
        numbered =
            numbered && times->ns.count == 2 * (lines + 1) &&
            (!lines || (ns[2] > ns[0] && ns[(size_t)2 * lines] - ns[0] == lines * (ns[2] - ns[0])));
    }
    if (numbered && lines > 2)
        return input_fail(job->input, "the first of two columns seems to number the trials: keep "
                                      "only the times");
    return !job->input->failed && (times->ns.count || input_fail(job->input, "there are no times"));
}

const Reader time_list_reader = {"list of times", false, recognises_times, read_times};
