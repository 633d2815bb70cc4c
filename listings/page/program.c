// Times that the text listing has are written as its figures, so that the two cannot differ.
#include "listings/page/program.h"

#include "flow/linkage.h"
#include "listings/lines/code_column.h"
#include "listings/operation_text.h"
#include "listings/source_text.h"
#include "measure/calls/totals.h"

// Code is shown even where the source's listing controls hide it.
PageRows page_rows(const Subject *subject, bool expand) {
    const Program *program = subject->program;
    PageRows rows = {.of_statement = NEW_ARRAY(subject->arena, Index, program->statements.count)};
    for (Index i = 0; i < program->statements.count; i++) {
        const Statement *statement = &program->statements.items[i];
        bool outermost = statement->parent == NO_INDEX;
        bool makes_code = statement_loads(statement) || statement->kind == STATEMENT_EXPANSION;
        rows.of_statement[i] = outermost ? NO_INDEX : rows.of_statement[statement->parent];
        if (!statement->listed && !expand && !(outermost && makes_code))
            continue;
        rows.of_statement[i] = rows.statements.count;
        PUSH(subject->arena, rows.statements, i);
    }
    return rows;
}

json_t *page_row_json(const PageRows *rows, Index statement) {
    return statement == NO_INDEX || rows->of_statement[statement] == NO_INDEX
               ? NULL
               : json_integer(rows->of_statement[statement]);
}

static json_t *code_json(const Program *program, const Statement *statement) {
    if (!statement_loads(statement) || !statement->size)
        return NULL;
    char cell[CODE_WIDTH];
    uint32_t done = 0;
    memset(cell, ' ', sizeof cell);
    size_t width = put_code(cell, program, statement, &done);
    return json_pack("s%+", cell, width, done < statement->size ? "…" : "");
}

void page_write_source(const Subject *subject, const PageRows *rows, FILE *out) {
    const Program *program = subject->program;
    json_t *files = json_array();
    EACH(file, program->files)
        json_array_append_new(files, document_text(*file));
    DocumentStream stream =
        document_open(out, "tickasm-page-source", 1,
                      json_pack("{si si so}", "radix", program->machine->radix, "digits",
                                program->machine->address_digits, "files", files));
    document_start_array(&stream, "rows");
    Text text = {0};
    EACH(index, rows->statements) {
        const Statement *statement = &program->statements.items[*index];
        bool placed = statement_loads(statement) || statement->kind == STATEMENT_RESERVE;
        text.length = 0;
        put_source_text(&text, statement_text(statement));
        document_add_item(
            &stream, json_pack("{sI sI so so* so* so*}", "file", (json_int_t)statement->file,
                               "line", (json_int_t)statement->line, "text",
                               document_slice((Slice){text.data, text.length}), "expanded",
                               statement->parent != NO_INDEX ? json_true() : NULL, "address",
                               placed ? json_integer(statement_address(program, statement)) : NULL,
                               "code", code_json(program, statement)));
    }
    text_free(&text);
    document_close(&stream);
}

typedef struct {
    const Subject *subject;
    const CpuColumn *cpu;
    const PageRows *rows;
    Spent *spent;          // for each row
    json_t **instructions; // for each too, or NULL
    json_t *prices, *sources;
    Table prices_by_terms, sources_by_text;
} Pricer;

// The place of an item in an array, to which the caller adds it if that is the array's size.
static json_int_t place_in(const Pricer *pricer, Table *table, const json_t *array, Slice key) {
    void **slot = table_slot(table, pricer->subject->arena, key.data, key.length);
    if (!*slot)
        *slot =
            arena_copy(pricer->subject->arena, &(size_t){json_array_size(array)}, sizeof(size_t));
    return (json_int_t) * (size_t *)*slot;
}

static json_t *term_json(Pricer *pricer, const PriceTerm *term) {
    const char *source = term->source ? term->source : "";
    json_int_t place =
        place_in(pricer, &pricer->sources_by_text, pricer->sources, slice_of(source));
    if ((size_t)place == json_array_size(pricer->sources))
        json_array_append_new(pricer->sources, document_text(source));
    return json_pack(
        "{so so ss sI so}", "table", document_text(term->table), "cell", document_text(term->cell),
        "time", range_figure(pricer->cpu->style, term->best, term->worst, term->unbounded).text,
        "source", place, "grade", document_text(term->grade));
}

// Instructions with the same terms share them.
static json_t *price_json(Pricer *pricer, const Instruction *instruction) {
    TimeStyle style = pricer->cpu->style;
    Arena scratch = {0};
    PriceTerms terms = cost_explain(&scratch, style.model, instruction);
    Figure time = price_figure(style, cost_price(style.model, instruction));
    Text key = {0};
    text_put(&key, time.text);
    EACH(term, terms)
        text_printf(&key, "\n%s\n%s\n%s\n%jd", term->table, term->cell ? term->cell : "",
                    term->source ? term->source : "", (intmax_t)term->worst);
    json_int_t place =
        place_in(pricer, &pricer->prices_by_terms, pricer->prices, (Slice){key.data, key.length});
    if ((size_t)place == json_array_size(pricer->prices)) {
        json_t *array = json_array();
        EACH(term, terms)
            json_array_append_new(array, term_json(pricer, term));
        json_array_append_new(pricer->prices,
                              json_pack("{ss so}", "time", time.text, "terms", array));
    }
    text_free(&key);
    arena_free(&scratch);
    return json_integer(place);
}

static json_t *instruction_json(Pricer *pricer, Instruction *instruction, Address address,
                                bool branches) {
    const Subject *subject = pricer->subject;
    json_t *taken = NULL;
    if (branches) {
        instruction->facts.outcome = OUTCOME_TAKEN;
        taken = price_json(pricer, instruction);
        instruction->facts.outcome = OUTCOME_NOT_TAKEN;
    }
    return json_pack("{sI so so so*}", "address", (json_int_t)address, "text",
                     document_text(disassembly_text(subject->arena, subject->program->machine,
                                                    instruction, address)),
                     "price", price_json(pricer, instruction), "taken", taken);
}

static void add_instructions(Pricer *pricer, Index statement) {
    const Program *program = pricer->subject->program;
    Estimate *estimate = pricer->cpu->estimate;
    Index row = pricer->rows->of_statement[statement];
    Instruction instructions[2];
    unsigned count = row == NO_INDEX ? 0 : estimate_instructions(estimate, statement, instructions);
    if (count && !pricer->instructions[row])
        pricer->instructions[row] = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(
            pricer->instructions[row],
            instruction_json(pricer, &instructions[i],
                             statement_address(program, &program->statements.items[statement]),
                             i + 1 == count && estimate_line(estimate, statement).conditional));
}

// A macro call runs as often as its busiest instruction.
static void add_spent(Pricer *pricer, const CallGraph *graph) {
    const Program *program = pricer->subject->program;
    const Spent *spent = call_graph_by_statement(graph);
    for (Index statement = 0; statement < program->statements.count; statement++) {
        Index row = pricer->rows->of_statement[statement];
        if (row == NO_INDEX)
            continue;
        pricer->spent[row].time += spent[statement].time;
        if (spent[statement].instructions > pricer->spent[row].instructions)
            pricer->spent[row].instructions = spent[statement].instructions;
    }
}

static json_t *cost_json(const Pricer *pricer, Index row) {
    TimeStyle style = pricer->cpu->style;
    if (!pricer->instructions[row])
        return json_null();
    LineTime line = estimate_line(pricer->cpu->estimate, pricer->rows->statements.items[row]);
    Spent spent = pricer->spent[row];
    return json_pack(
        "{ss++ ss ss* so so so}", "time", price_figure(style, line.price).text,
        line.conditional ? "/" : "", line.conditional ? price_figure(style, line.taken).text : "",
        "clock", time_figure(style, line.clock, ROUND_NEAREST).text, "callee",
        line.callee.exists ? bounds_figure(style, line.callee).text : NULL, "spent",
        document_nanoseconds(spent.time), "runs", document_nanoseconds(spent.instructions),
        "instructions", pricer->instructions[row]);
}

static void write_loops(const Pricer *pricer, DocumentStream *stream) {
    Loops loops = estimate_loops(pricer->subject->arena, pricer->cpu->estimate);
    Text origin = {0};
    document_start_array(stream, "loops");
    EACH(loop, loops) {
        Index first = pricer->rows->of_statement[loop->first_statement];
        Index last = pricer->rows->of_statement[loop->last_statement];
        if (first == NO_INDEX || last == NO_INDEX)
            continue;
        origin.length = 0;
        put_count_origin(
            &origin, loop,
            program_location(pricer->subject->program, pricer->rows->statements.items[first]).file);
        document_add_item(stream, json_pack("{sI sI ss ss so}", "first", (json_int_t)first, "last",
                                            (json_int_t)(last > first ? last : first), "count",
                                            loop_count_figure(loop).text, "trip",
                                            bounds_figure(pricer->cpu->style, loop->trip).text,
                                            "origin", document_text(text_string(&origin))));
    }
    text_free(&origin);
}

static double unit_nanoseconds(TimeStyle style) {
    return style.unit == UNIT_CYCLES ? style.model->cycle_ns : style.unit == UNIT_NS ? 1 : 1000;
}

void page_write_cpu(const PageContent *content, const CpuColumn *cpu, const PageRows *rows,
                    FILE *out) {
    const Subject *subject = content->subject;
    Arena *arena = subject->arena;
    bool measured = content->measured && cpu == subject->cpus.items;
    CallGraph expected = {arena, .estimate = cpu->estimate};
    if (!measured)
        call_graph_add_estimate(&expected, subject->program->start);
    const CallGraph *graph = measured ? content->measured : &expected;
    Pricer pricer = {subject,
                     cpu,
                     rows,
                     NEW_ARRAY(arena, Spent, rows->statements.count),
                     NEW_ARRAY(arena, json_t *, rows->statements.count),
                     .prices = json_array(),
                     .sources = json_array()};
    add_spent(&pricer, graph);
    for (Index i = 0; i < subject->program->statements.count; i++)
        add_instructions(&pricer, i);
    Figure zero = time_figure(cpu->style, 0, ROUND_NEAREST);
    DocumentStream stream = document_open(
        out, "tickasm-page-cpu", 1,
        json_pack("{so sb s{ss sf si} ss sf so so}", "title",
                  document_text(cpu_title(arena, cpu->style.model)), "guessed",
                  subject->cpu_guessed, "unit", "name", unit_name(cpu->style.unit), "ns",
                  unit_nanoseconds(cpu->style), "decimals", zero.length > 1 ? zero.length - 2 : 0,
                  "heat",
                  !measured       ? "typical"
                  : content->runs ? "counts"
                                  : "samples",
                  "spent", graph->total.time, "prices", pricer.prices, "sources", pricer.sources));
    document_start_array(&stream, "costs");
    for (Index row = 0; row < rows->statements.count; row++)
        document_add_item(&stream, cost_json(&pricer, row));
    write_loops(&pricer, &stream);
    page_write_answers(content, cpu, rows, graph, &stream);
    document_close(&stream);
}
