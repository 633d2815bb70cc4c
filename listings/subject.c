#include "listings/subject.h"

#include "listings/document.h"

const char *subject_heading(const Subject *subject) {
    Arena *arena = subject->arena;
    TimeUnit unit = subject->cpus.items[0].style.unit;
    bool one_unit = true;
    const char *cpus = "";
    const char *units = "";
    EACH(cpu, subject->cpus) {
        const char *separator = *cpus ? " | " : "";
        cpus = arena_printf(arena, "%s%s%s", cpus, separator, cpu_title(arena, cpu->style.model));
        units = arena_printf(arena, "%s%s%s", units, separator, unit_name(cpu->style.unit));
        one_unit &= cpu->style.unit == unit;
    }
    return arena_printf(arena, "%s%s    times in %s", cpus,
                        subject->cpu_guessed ? " (a guess: see --cpu)" : "",
                        one_unit ? unit_name(unit) : units);
}

static Price as_price(Bounds bounds) {
    return (Price){.best = bounds.exists ? bounds.best : 0,
                   .worst = bounds.worst,
                   .unbounded = bounds.open || !bounds.exists};
}

Figure bounds_figure(TimeStyle style, Bounds bounds) {
    return price_figure(style, as_price(bounds));
}

char *format_bounds(char *at, TimeStyle style, Bounds bounds) {
    Price price = as_price(bounds);
    return format_price(at, style, &price);
}

static Location location_seen(const Program *program, Index statement) {
    return statement == NO_INDEX ? NOWHERE
                                 : program_location(program, program_origin(program, statement));
}

const char *statement_place(const Subject *subject, Index statement) {
    Location where = location_seen(subject->program, statement);
    return where.file ? arena_printf(subject->arena, "%s:%u", where.file, where.line) : "";
}

void put_location(Text *out, Location where, const char *near) {
    bool in_same_file = near && (where.file == near || strcmp(where.file, near) == 0);
    bool is_option = strncmp(where.file, "--", 2) == 0;
    if (!in_same_file)
        text_append_printable(out, slice_of(where.file));
    if (!where.line || is_option)
        return;
    text_put(out, in_same_file ? "line " : ":");
    text_put(out, number_figure(where.line, 10, 1).text);
}

static bool has_count(const Loop *loop) {
    return loop->origin != COUNT_UNKNOWN && loop->origin != COUNT_WAITED;
}

Figure loop_count_figure(const Loop *loop) {
    if (!has_count(loop))
        return (Figure){"N", 1};
    Figure figure = number_figure((uint64_t)loop->least, 10, 1);
    if (loop->most != loop->least) {
        figure_append(&figure, "..");
        figure_append(&figure, number_figure((uint64_t)loop->most, 10, 1).text);
    }
    return figure;
}

static const struct {
    const char *key, *alone, *before_place;
} count_origins[] = {
    [COUNT_UNKNOWN] = {"unknown", "count unknown", NULL},
    [COUNT_INFERRED] = {"inferred", "count from the code", "count from "},
    [COUNT_FROM_CALLERS] = {"callers", "count from its callers", NULL},
    [COUNT_ANNOTATED] = {"annotated", "annotated count", "annotated count from "},
    [COUNT_WAITED] = {"waited", "annotated wait", "annotated wait from "},
};

void put_count_origin(Text *out, const Loop *loop, const char *near) {
    if (!loop->count_from.file || !count_origins[loop->origin].before_place) {
        text_put(out, count_origins[loop->origin].alone);
        return;
    }
    text_put(out, count_origins[loop->origin].before_place);
    put_location(out, loop->count_from, near);
}

json_t *add_location(json_t *object, Location where) {
    json_object_set_new(object, "file", document_text(where.file));
    json_object_set_new(object, "line", where.line ? json_integer(where.line) : json_null());
    return object;
}

json_t *add_statement_place(json_t *object, const Program *program, Index statement) {
    return add_location(object, location_seen(program, statement));
}

json_t *add_bounds(json_t *object, const CostModel *model, Bounds bounds) {
    json_object_set_new(object, "best_ns",
                        bounds.exists ? document_time(model, bounds.best) : json_null());
    json_object_set_new(object, "typical_ns",
                        bounds.exists ? document_time(model, bounds.typical) : json_null());
    json_object_set_new(object, "worst_ns",
                        bounds.exists && !bounds.open ? document_time(model, bounds.worst)
                                                      : json_null());
    return object;
}

json_t *unknown_json(const Program *program, const Unknown *unknown) {
    json_t *object =
        add_statement_place(json_pack("{ss}", "kind", unknown->kind), program, unknown->statement);
    json_object_update_new(
        object,
        json_pack("{sI so so so so}", "address", (json_int_t)unknown->address, "symbol",
                  document_text(unknown->symbol), "reason", document_text(unknown->reason), "key",
                  document_text(unknown->key), "annotation", document_text(unknown->annotation)));
    return object;
}

json_t *loop_json(const Program *program, const CostModel *model, const Loop *loop) {
    json_t *count = has_count(loop)
                        ? json_pack("{sI sI sI}", "least", (json_int_t)loop->least, "typical",
                                    (json_int_t)loop->typical, "most", (json_int_t)loop->most)
                        : json_null();
    json_t *from = loop->count_from.file ? add_location(json_object(), loop->count_from) : NULL;
    json_t *object =
        json_pack("{sI si so ss so? so}", "address", (json_int_t)loop->head, "depth",
                  (int)loop->depth, "count", count, "count_origin", count_origins[loop->origin].key,
                  "count_from", from, "trip", add_bounds(json_object(), model, loop->trip));
    return add_statement_place(object, program, program_statement_at(program, loop->head));
}
