// The listing for programs. It is written an item at a time, as it can be very large.
#include "listings/labels.h"
#include "listings/listing.h"
#include "listings/source_text.h"
#include "listings/symbols.h"

static json_t *price_json(const CostModel *model, Price price) {
    return json_pack("{so so so sb}", "best_ns", document_time(model, price.best), "typical_ns",
                     document_time(model, price.typical), "worst_ns",
                     price.unbounded ? json_null() : document_time(model, price.worst), "estimated",
                     price.estimated);
}

static json_t *time_json(const CostModel *model, const LineTime *time) {
    json_t *object = price_json(model, time->price);
    json_object_set_new(object, "clock_ns", document_time(model, time->clock));
    if (time->conditional)
        json_object_set_new(object, "taken", price_json(model, time->taken));
    if (time->callee.exists)
        json_object_set_new(object, "callee", add_bounds(json_object(), model, time->callee));
    return object;
}

// NULL if the statement takes no time.
static json_t *times_json(const Subject *subject, Index statement) {
    json_t *times = NULL;
    EACH(cpu, subject->cpus) {
        LineTime time = estimate_line(cpu->estimate, statement);
        if (!time.timed)
            break;
        times = times ? times : json_array();
        json_array_append_new(times, time_json(cpu->style.model, &time));
    }
    return times;
}

static json_t *bytes_json(const Program *program, const Statement *statement) {
    const uint8_t *bytes = program->sections.items[statement->section].bytes;
    json_t *array = json_array();
    for (uint32_t i = 0; i < statement->size; i++)
        json_array_append_new(array, json_integer(bytes[statement->offset + i]));
    return array;
}

static json_t *shown_json(const CostModel *model, Duration shown) {
    Time time;
    return cost_time_of(model, shown, ROUND_NEAREST, &time) ? document_time(model, time) : NULL;
}

static json_t *line_json(const Subject *subject, Index index) {
    const Program *program = subject->program;
    const Statement *statement = &program->statements.items[index];
    json_t *times = times_json(subject, index);
    bool has_code = statement_loads(statement);
    bool has_address = times || has_code || statement->kind == STATEMENT_RESERVE;
    return json_pack(
        "{so sI so so* so* so* so* so* so*}", "file",
        document_text(program->files.items[statement->file]), "line", (json_int_t)statement->line,
        "source", document_slice(statement_text(statement)), "expanded",
        statement->parent != NO_INDEX ? json_true() : NULL, "address",
        has_address ? json_integer(statement_address(program, statement)) : NULL, "bytes",
        has_code ? bytes_json(program, statement) : NULL, "value",
        statement->kind == STATEMENT_ASSIGNMENT ? json_integer(statement->value) : NULL, "shown_ns",
        statement->kind == STATEMENT_CLOCK_SHOW
            ? shown_json(subject->cpus.items[0].style.model, statement->duration)
            : NULL,
        "times", times);
}

static json_t *with_measured(json_t *line, const LineCounts *measured, Index statement) {
    const LineCount *count = measured ? &measured->lines[statement] : NULL;
    if (count && count->known)
        json_object_set_new(line, "measured",
                            json_pack("{sI sf sb}", "count", (json_int_t)count->count, "share",
                                      count->share, "of_bucket", count->of_bucket));
    return line;
}

static void write_loops(const Subject *subject, DocumentStream *stream) {
    document_start_array(stream, "loops");
    EACH(cpu, subject->cpus) {
        Loops loops = estimate_loops(subject->arena, cpu->estimate);
        EACH(loop, loops) {
            json_t *object = loop_json(subject->program, cpu->style.model, loop);
            json_object_set_new(object, "cpu", document_text(cpu->style.model->name));
            document_add_item(stream, object);
        }
    }
}

void listing_write_json(const Subject *subject, const ListingOptions *options, FILE *out) {
    json_t *cpus = json_array();
    EACH(cpu, subject->cpus)
        json_array_append_new(cpus, document_text(cpu->style.model->name));
    DocumentStream stream =
        document_open(out, "tickasm-listing", 1,
                      json_pack("{so sb sb}", "cpus", cpus, "cpu_guessed", subject->cpu_guessed,
                                "has_errors", options->has_errors));
    document_start_array(&stream, "lines");
    for (Index i = 0; i < subject->program->statements.count && !ferror(out); i++)
        if (listing_shows(options, &subject->program->statements.items[i]))
            document_add_item(&stream, with_measured(line_json(subject, i), options->measured, i));
    write_loops(subject, &stream);
    labels_write_json(subject, &stream);
    if (options->symbols || options->cross_reference)
        symbols_write_json(subject, options->cross_reference, &stream);
    document_close(&stream);
}
