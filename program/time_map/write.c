// Writes a time map one row at a time, each on its own line: it takes little memory, and two maps
// can be compared with diff.
#include "program/time_map.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/document_values.h"
#include "base/files.h"
#include "program/time_map/schema.h"

enum { ROWS_BETWEEN_CHECKS = 1024 };

typedef struct {
    const Program *program;
    const TimeMapCpus *cpus;
    TimeMapPrices prices;
    FILE *stream;
    Arena scratch;
    IndexList instructions; // statements, in address order
} Writer;

static json_t *hex(const void *data, size_t size) {
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes = data;
    Text text = {0};
    for (size_t i = 0; i < size; i++)
        text_append(&text, (char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
    json_t *string = json_string_nocheck(text_string(&text));
    text_free(&text);
    return string;
}

// JSON has no way to hold bytes that are not UTF-8, and many readers refuse a NUL.
static json_t *text_value(Slice text) {
    if (!text.length)
        return json_string("");
    json_t *string =
        memchr(text.data, 0, text.length) ? NULL : json_stringn(text.data, text.length);
    return string ? string : json_pack("{so}", "hex", hex(text.data, text.length));
}

static json_t *flags_value(const char *const *words, int64_t flags) {
    json_t *array = json_array();
    for (unsigned bit = 0; words[bit]; bit++)
        if (flags >> bit & 1)
            json_array_append_new(array, json_string(words[bit]));
    return array;
}

// NULL if the key is to be left out.
static json_t *member_value(const MapKey *key, const void *item) {
    const void *member = (const char *)item + key->offset;
    if (key->type == KEY_STRING) {
        const char *string = *(const char *const *)member;
        return string ? text_value(slice_of(string)) : NULL;
    }
    if (key->type == KEY_RANGE) {
        const Range *range = member;
        return json_pack("[II]", (json_int_t)range->first, (json_int_t)range->count);
    }
    int64_t number = map_member_get(key, item);
    if (!key->required && number == (key->type == KEY_INDEX ? NO_INDEX : 0))
        return NULL;
    switch (key->type) {
    case KEY_BOOLEAN:
        return json_boolean(number);
    case KEY_CHOICE:
        return json_string(key->words[number]);
    case KEY_FLAGS:
        return flags_value(key->words, number);
    default:
        return json_integer(number);
    }
}

static json_t *put(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new_nocheck(object, key, value);
    return object;
}

static json_t *put_keys(json_t *object, const MapKey *keys, const void *item) {
    for (const MapKey *key = keys; key->name; key++)
        put(object, key->name, member_value(key, item));
    return object;
}

static json_t *file_row(Writer *writer, Index i) {
    return text_value(slice_of(writer->program->files.items[i]));
}

static json_t *module_row(Writer *writer, Index i) {
    return put_keys(json_object(), map_module_keys, &writer->program->modules.items[i]);
}

static json_t *section_row(Writer *writer, Index i) {
    return put_keys(json_object(), map_section_keys, &writer->program->sections.items[i]);
}

static json_t *symbol_row(Writer *writer, Index i) {
    const Symbol *symbol = &writer->program->symbols.items[i];
    json_t *row = put_keys(json_object(), map_symbol_keys, symbol);
    if (symbol->section != NO_INDEX)
        put(row, "address", json_integer(symbol_value(writer->program, symbol)));
    return row;
}

static const uint8_t *statement_bytes(const Program *program, const Statement *statement) {
    return program->sections.items[statement->section].bytes + statement->offset;
}

static json_t *statement_row(Writer *writer, Index i) {
    const Statement *statement = &writer->program->statements.items[i];
    json_t *row = put_keys(json_object(), map_statement_keys, statement);
    if (statement_loads(statement) && statement->size)
        put(row, "bytes", hex(statement_bytes(writer->program, statement), statement->size));
    put_keys(row, map_statement_kind_keys(statement->kind), statement);
    return put(row, "text", text_value((Slice){statement->text, statement->length}));
}

static json_t *fixup_row(Writer *writer, Index i) {
    const Fixup *fixup = &writer->program->fixups.items[i];
    json_t *terms = json_array();
    for (Index t = 0; t < fixup->terms.count; t++) {
        const Term *term = &writer->program->terms.items[fixup->terms.first + t];
        json_t *row = put_keys(json_object(), map_term_keys, term);
        json_array_append_new(terms, put_keys(row, map_term_kind_keys(term->kind), term));
    }
    return put(put_keys(json_object(), map_fixup_keys, fixup), "terms", terms);
}

static json_t *use_row(Writer *writer, Index i) {
    return put_keys(json_object(), map_use_keys, &writer->program->uses.items[i]);
}

static json_t *annotation_row(Writer *writer, Index i) {
    const Annotation *annotation = &writer->program->annotations.items[i];
    const char *words = annotation_text(&writer->scratch, annotation);
    json_t *row = put(json_object(), "annotation", text_value(slice_of(words)));
    put_keys(row, map_annotation_keys, annotation);
    return put(row, "text", text_value(annotation->written.text));
}

static json_t *model_file_row(Writer *writer, Index i) {
    const FileCopy *file = &writer->cpus->files.items[i];
    return json_pack("{soso}", "path", text_value(slice_of(file->path)), "text",
                     text_value(file->contents));
}

static bool decode(const Program *program, Index i, Instruction *instruction) {
    const Statement *statement = &program->statements.items[i];
    return statement->kind == STATEMENT_INSTRUCTION && statement->size &&
           program->machine->decode(statement_bytes(program, statement), statement->size,
                                    instruction);
}

static json_t *instruction_row(Writer *writer, Index position) {
    const Program *program = writer->program;
    Index i = writer->instructions.items[position];
    Instruction instruction = {0};
    decode(program, i, &instruction);
    TimeMapPrice price = writer->prices.price_of(writer->prices.context, i, &instruction);
    const Statement *origin = &program->statements.items[program_origin(program, i)];
    return json_pack("{sIsosIsssososI}", //
                     "address",
                     (json_int_t)statement_address(program, &program->statements.items[i]), "file",
                     file_row(writer, origin->file),                             //
                     "line", (json_int_t)origin->line,                           //
                     "mnemonic", program->machine->mnemonic(instruction.opcode), //
                     "best_ns", document_nanoseconds(price.best_ns),             //
                     "worst_ns", document_nanoseconds(price.worst_ns),           //
                     "statement", (json_int_t)i);
}

static int compare_addresses(const void *left, const void *right, void *context) {
    const Program *program = ((const Writer *)context)->program;
    Address a = statement_address(program, &program->statements.items[*(const Index *)left]);
    Address b = statement_address(program, &program->statements.items[*(const Index *)right]);
    return (a > b) - (a < b);
}

// Those that something else was loaded over are left out.
static void sort_instructions(Writer *writer) {
    const Program *program = writer->program;
    for (Index i = 0; i < program->statements.count; i++) {
        Instruction instruction;
        if (decode(program, i, &instruction) &&
            program_statement_at(program,
                                 statement_address(program, &program->statements.items[i])) == i)
            PUSH(&writer->scratch, writer->instructions, i);
    }
    if (writer->instructions.count)
        qsort_r(writer->instructions.items, writer->instructions.count, sizeof(Index),
                compare_addresses, writer);
}

static void write_value(Writer *writer, json_t *value, size_t flags) {
    char *text = json_dumps(must_have(value), flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    fputs(must_have(text), writer->stream);
    free(text);
    json_decref(value);
}

static bool is_too_large(const Writer *writer) {
    return ftell(writer->stream) > FILE_SIZE_LIMIT;
}

static void write_list(Writer *writer, const char *key, Index count,
                       json_t *(*row)(Writer *writer, Index i)) {
    fprintf(writer->stream, ",\n\"%s\": [", key);
    for (Index i = 0; i < count && (i % ROWS_BETWEEN_CHECKS || !is_too_large(writer)); i++) {
        fputs(i ? ",\n " : "\n ", writer->stream);
        write_value(writer, row(writer, i), 0);
    }
    fputs(count ? "\n]" : "]", writer->stream);
}

static json_t *heading(const Program *program, const TimeMapCpus *cpus) {
    json_t *names = json_array();
    EACH(name, cpus->names)
        json_array_append_new(names, text_value(slice_of(*name)));
    json_t *object = json_pack("{sssisssosb}",                    //
                               "format", TIME_MAP_FORMAT,         //
                               "version", TIME_MAP_VERSION,       //
                               "machine", program->machine->name, //
                               "cpus", names,                     //
                               "cpu_guessed", cpus->guessed);
    put(object, "start", program->start == NO_ADDRESS ? json_null() : json_integer(program->start));
    return put_keys(object, map_program_keys, program);
}

bool time_map_write(const Program *program, const TimeMapCpus *cpus, TimeMapPrices prices,
                    const char *path, Diagnostics *diagnostics) {
    Output output;
    if (!output_open(&output, path, diagnostics))
        return false;
    Writer writer = {.program = program, .cpus = cpus, .prices = prices, .stream = output.stream};
    sort_instructions(&writer);
    const char *const *keys = map_list_keys;
    fputs("{", writer.stream);
    write_value(&writer, heading(program, cpus), JSON_EMBED);
    write_list(&writer, "instructions", writer.instructions.count, instruction_row);
    write_list(&writer, keys[MAP_FILES], program->files.count, file_row);
    write_list(&writer, keys[MAP_MODULES], program->modules.count, module_row);
    write_list(&writer, keys[MAP_SECTIONS], program->sections.count, section_row);
    write_list(&writer, keys[MAP_SYMBOLS], program->symbols.count, symbol_row);
    write_list(&writer, keys[MAP_STATEMENTS], program->statements.count, statement_row);
    write_list(&writer, keys[MAP_FIXUPS], program->fixups.count, fixup_row);
    write_list(&writer, keys[MAP_USES], program->uses.count, use_row);
    write_list(&writer, keys[MAP_ANNOTATIONS], program->annotations.count, annotation_row);
    write_list(&writer, "model_files", cpus->files.count, model_file_row);
    fputs("}\n", writer.stream);
    arena_free(&writer.scratch);
    if (!is_too_large(&writer))
        return output_commit(&output, diagnostics);
    output_abandon(&output);
    return report_error(diagnostics, IN_FILE(path),
                        "the time map would be over the limit of %d MiB, and could not be read "
                        "again; give other commands the source instead",
                        FILE_SIZE_LIMIT >> 20);
}
