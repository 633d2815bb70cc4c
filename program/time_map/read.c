// Reads a time map, trusting nothing in it. Each value is checked by itself as it is read, then
// check.c checks that they agree. What linking works out is not read but worked out again.
#include "program/time_map.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/files.h"
#include "program/link.h"
#include "program/time_map/check.h"
#include "program/time_map/rows.h"

typedef struct {
    Program *program;
    const char *path;
    Diagnostics *diagnostics;
    TimeMapCpus *cpus;
    RowFile file;
    const Rows *lists[MAP_LISTS];
    size_t section_bytes;
    Annotations parsed; // of the latest row

    // The row being read, for messages.
    const char *list;
    Index row;
} Reader;

static bool damaged(Reader *reader, const char *key, const char *fault) {
    Arena *arena = reader->program->arena;
    const char *row = reader->list ? arena_printf(arena, "%s[%u]", reader->list, reader->row) : "";
    return report_error(reader->diagnostics, IN_FILE(reader->path),
                        "this time map is damaged: %s%s%s %s", row, *row && *key ? "." : "", key,
                        fault);
}

static bool read_hex(Reader *reader, const json_t *value, Slice *bytes) {
    const char *digits = json_string_value(value);
    size_t length = json_string_length(value);
    if (!digits || length % 2 || strspn(digits, "0123456789abcdefABCDEF") != length)
        return false;
    char *data = arena_alloc(reader->program->arena, length / 2 + 1);
    for (size_t i = 0; i < length; i += 2)
        data[i / 2] = (char)strtoul((char[]){digits[i], digits[i + 1], 0}, NULL, 16);
    *bytes = (Slice){data, length / 2};
    return true;
}

static bool read_text(Reader *reader, const char *key, const json_t *value, Slice *text) {
    if (!json_is_string(value))
        return read_hex(reader, json_object_get(value, "hex"), text) ||
               damaged(reader, key, value ? "is not text" : "is missing");
    text->length = json_string_length(value);
    text->data = arena_copy(reader->program->arena, json_string_value(value), text->length);
    return true;
}

static bool read_string(Reader *reader, const char *key, const json_t *value, const char **string) {
    Slice text = {0};
    bool read = read_text(reader, key, value, &text);
    *string = text.data;
    return read;
}

static bool within(const json_t *value, int64_t least, int64_t most) {
    return json_is_integer(value) && json_integer_value(value) >= least &&
           json_integer_value(value) <= most;
}

// -1 if it is not one of the words.
static int64_t choice(const char *const *words, const json_t *value) {
    for (int64_t i = 0; json_is_string(value) && words[i]; i++)
        if (strcmp(words[i], json_string_value(value)) == 0)
            return i;
    return -1;
}

static int64_t flags(const char *const *words, const json_t *array) {
    int64_t bits = json_is_array(array) ? 0 : -1;
    for (size_t i = 0; i < json_array_size(array); i++) {
        int64_t bit = choice(words, json_array_get(array, i));
        bits |= bit < 0 ? -1 : INT64_C(1) << bit;
    }
    return bits;
}

static bool read_number(Reader *reader, const MapKey *key, const json_t *value, int64_t *number) {
    // A time keeps two bits spare, so that sums of times can be checked for overflow.
    int64_t largest =
        key->size == sizeof(int64_t) ? INT64_MAX / 2 : (INT64_C(1) << 8 * key->size) - 1;
    *number = json_integer_value(value);
    switch (key->type) {
    case KEY_BOOLEAN:
        *number = json_is_true(value);
        return json_is_boolean(value) || damaged(reader, key->name, "is not true or false");
    case KEY_CHOICE:
    case KEY_FLAGS:
        *number = key->type == KEY_CHOICE ? choice(key->words, value) : flags(key->words, value);
        return *number >= 0 || damaged(reader, key->name, "has no known meaning");
    case KEY_INDEX:
        return within(value, 0, (int64_t)rows_count(reader->lists[key->list]) - 1) ||
               damaged(reader, key->name, "is not an index in its list");
    default:
        return (key->type == KEY_SIGNED ? within(value, -largest / 2 - 1, largest / 2)
                                        : within(value, 0, largest)) ||
               damaged(reader, key->name, "is not a whole number in its range");
    }
}

static bool read_range(Reader *reader, const MapKey *key, const json_t *value, Range *range) {
    int64_t size = (int64_t)rows_count(reader->lists[key->list]);
    const json_t *first = json_array_get(value, 0);
    const json_t *count = json_array_get(value, 1);
    *range = (Range){(Index)json_integer_value(first), (Index)json_integer_value(count)};
    return (within(first, 0, size) && within(count, 0, size - range->first)) ||
           damaged(reader, key->name, "is not a range in its list");
}

static bool read_key(Reader *reader, const MapKey *key, const json_t *value, void *item) {
    void *member = (char *)item + key->offset;
    if (!value && key->required)
        return damaged(reader, key->name, "is missing");
    if (key->type == KEY_STRING)
        return !value || read_string(reader, key->name, value, member);
    if (key->type == KEY_RANGE)
        return read_range(reader, key, value, member);
    int64_t number = key->type == KEY_INDEX ? NO_INDEX : 0;
    if (value && !read_number(reader, key, value, &number))
        return false;
    map_member_set(key, item, number);
    return true;
}

static bool read_keys(Reader *reader, const MapKey *keys, const json_t *row, void *item) {
    for (const MapKey *key = keys; key->name; key++)
        if (!read_key(reader, key, json_object_get(row, key->name), item))
            return false;
    return true;
}

// Each of these adds an item to its list. The lists grow only as far as their rows are sound.
#define NEW_ITEM(reader, list)                                                                     \
    ((list).items = list_with_room((reader)->program->arena, (list).items, (list).count,           \
                                   &(list).capacity, sizeof *(list).items),                        \
     (__typeof__((list).items))memset(&(list).items[(list).count++], 0, sizeof *(list).items))

static bool read_file(Reader *reader, const json_t *row) {
    return read_string(reader, "", row, NEW_ITEM(reader, reader->program->files));
}

static bool read_module(Reader *reader, const json_t *row) {
    return read_keys(reader, map_module_keys, row, NEW_ITEM(reader, reader->program->modules));
}

static bool read_section(Reader *reader, const json_t *row) {
    Section *section = NEW_ITEM(reader, reader->program->sections);
    if (!read_keys(reader, map_section_keys, row, section))
        return false;
    reader->section_bytes += section->size;
    if (reader->section_bytes > FILE_SIZE_LIMIT)
        return report_error(reader->diagnostics, IN_FILE(reader->path),
                            "its sections are over the limit of %d MiB for a time map",
                            FILE_SIZE_LIMIT >> 20);
    section->bytes = arena_alloc(reader->program->arena, section->size + 1);
    return true;
}

static bool read_symbol(Reader *reader, const json_t *row) {
    return read_keys(reader, map_symbol_keys, row, NEW_ITEM(reader, reader->program->symbols));
}

static bool read_bytes(Reader *reader, const json_t *value, const Statement *statement) {
    const Section *section = &reader->program->sections.items[statement->section];
    Slice bytes = {0};
    if (!read_hex(reader, value, &bytes) || bytes.length != statement->size)
        return damaged(reader, "bytes", "is not two hex digits for each byte of the size");
    if (statement->offset + bytes.length > section->size)
        return damaged(reader, "bytes", "pass the end of the section");
    memcpy(section->bytes + statement->offset, bytes.data, bytes.length);
    return true;
}

static bool read_statement(Reader *reader, const json_t *row) {
    Statement *statement = NEW_ITEM(reader, reader->program->statements);
    Slice text = {0};
    if (!read_keys(reader, map_statement_keys, row, statement) ||
        !read_keys(reader, map_statement_kind_keys(statement->kind), row, statement) ||
        !read_text(reader, "text", json_object_get(row, "text"), &text))
        return false;
    statement->text = text.data;
    statement->length = (uint32_t)text.length;
    return !statement_loads(statement) || !statement->size ||
           read_bytes(reader, json_object_get(row, "bytes"), statement);
}

static bool read_fixup(Reader *reader, const json_t *row) {
    Program *program = reader->program;
    Fixup *fixup = NEW_ITEM(reader, program->fixups);
    if (!read_keys(reader, map_fixup_keys, row, fixup))
        return false;
    fixup->section = program->statements.items[fixup->statement].section;
    const json_t *terms = json_object_get(row, "terms");
    fixup->terms = (Range){program->terms.count, (Index)json_array_size(terms)};
    for (size_t i = 0; i < fixup->terms.count; i++) {
        Term term = {.index = NO_INDEX};
        if (!read_keys(reader, map_term_keys, json_array_get(terms, i), &term) ||
            !read_keys(reader, map_term_kind_keys(term.kind), json_array_get(terms, i), &term))
            return false;
        PUSH(program->arena, program->terms, term);
    }
    return true;
}

static bool read_use(Reader *reader, const json_t *row) {
    return read_keys(reader, map_use_keys, row, NEW_ITEM(reader, reader->program->uses));
}

// Symbols in an annotation were replaced by their values before it was written.
static bool no_symbol(void *context, Slice name, int64_t *value) {
    (void)context;
    (void)name;
    *value = 0;
    return false;
}

static bool read_annotation(Reader *reader, const json_t *row) {
    Slice words = {0};
    if (!read_text(reader, "annotation", json_object_get(row, "annotation"), &words))
        return false;
    Annotations *parsed = &reader->parsed;
    parsed->count = 0;
    Diagnostics unheard = {0};
    annotations_parse(reader->program->arena, words, NOWHERE, (SymbolValues){no_symbol, NULL},
                      parsed, &unheard);
    diagnostics_free(&unheard);
    if (parsed->count != 1)
        return damaged(reader, "annotation", "is not one annotation");
    Annotation *annotation = NEW_ITEM(reader, reader->program->annotations);
    *annotation = parsed->items[0];
    annotation->written = NOWHERE;
    return read_keys(reader, map_annotation_keys, row, annotation) &&
           read_text(reader, "text", json_object_get(row, "text"), &annotation->written.text);
}

static bool read_model_file(Reader *reader, const json_t *row) {
    FileCopy *file = NEW_ITEM(reader, reader->cpus->files);
    return read_string(reader, "path", json_object_get(row, "path"), &file->path) &&
           read_text(reader, "text", json_object_get(row, "text"), &file->contents);
}

static bool read_cpu(Reader *reader, const json_t *row) {
    return read_string(reader, "", row, NEW_ITEM(reader, reader->cpus->names));
}

typedef bool RowReader(Reader *reader, const json_t *row);

static bool read_list(Reader *reader, const char *key, RowReader *read_row) {
    const Rows *rows = row_file_list(&reader->file, key);
    bool read = true;
    reader->list = key;
    for (reader->row = 0; read && reader->row < rows_count(rows); reader->row++) {
        json_t *row = row_file_parse(&reader->file, rows, reader->row);
        read = row && read_row(reader, row);
        json_decref(row);
    }
    reader->list = NULL;
    return read;
}

static bool read_lists(Reader *reader) {
    static RowReader *const readers[MAP_LISTS] = {
        [MAP_FILES] = read_file,
        [MAP_MODULES] = read_module,
        [MAP_SECTIONS] = read_section,
        [MAP_SYMBOLS] = read_symbol,
        [MAP_STATEMENTS] = read_statement,
        [MAP_FIXUPS] = read_fixup,
        [MAP_USES] = read_use,
        [MAP_ANNOTATIONS] = read_annotation,
    };
    for (size_t list = 0; list < MAP_LISTS; list++) {
        reader->lists[list] = row_file_list(&reader->file, map_list_keys[list]);
        if (!reader->lists[list])
            return damaged(reader, map_list_keys[list], "is missing");
    }
    if (rows_count(reader->lists[MAP_ANNOTATIONS]) > ANNOTATIONS_LIMIT)
        return report_error(reader->diagnostics, IN_FILE(reader->path),
                            "this is past the limit of %d annotations", ANNOTATIONS_LIMIT);
    for (size_t list = 0; list < MAP_LISTS; list++)
        if (!read_list(reader, map_list_keys[list], readers[list]))
            return false;
    return read_list(reader, "model_files", read_model_file);
}

static bool read_identity(Reader *reader, const json_t *document) {
    const char *format = json_string_value(json_object_get(document, "format"));
    const json_t *version = json_object_get(document, "version");
    const char *machine = json_string_value(json_object_get(document, "machine"));
    Location file = IN_FILE(reader->path);
    if (!format || strcmp(format, TIME_MAP_FORMAT) != 0)
        return report_error(reader->diagnostics, file,
                            "this is not a time map; `tickasm asm --map FILE` writes one");
    if (!within(version, 1, INT64_MAX))
        return damaged(reader, "version", "is not a version number");
    if (json_integer_value(version) > TIME_MAP_VERSION)
        return report_error(reader->diagnostics, file,
                            "this time map is version %" JSON_INTEGER_FORMAT
                            ", and this tickasm reads only up to version %d",
                            json_integer_value(version), TIME_MAP_VERSION);
    reader->program->machine = machine ? machine_named(machine) : NULL;
    return reader->program->machine ||
           report_error(reader->diagnostics, file, "this time map is for an unknown machine: %s",
                        machine ? machine : "none is named");
}

static bool read_cpus(Reader *reader, const json_t *document) {
    static const MapKey guessed = {"cpu_guessed", offsetof(TimeMapCpus, guessed), sizeof(bool),
                                   .type = KEY_BOOLEAN, .required = true};
    TimeMapCpus *cpus = reader->cpus;
    *cpus = (TimeMapCpus){0};
    return read_list(reader, "cpus", read_cpu) &&
           (cpus->names.count || damaged(reader, "cpus", "names no CPU")) &&
           read_key(reader, &guessed, json_object_get(document, guessed.name), cpus);
}

static bool check_agreement(Reader *reader) {
    MapFault fault = time_map_check(reader->program);
    reader->list = fault.list < MAP_LISTS ? map_list_keys[fault.list] : NULL;
    reader->row = fault.row;
    return !fault.what || damaged(reader, reader->list ? "" : "the program", fault.what);
}

bool time_map_read(Program *program, TimeMapCpus *cpus, const char *path,
                   Diagnostics *diagnostics) {
    Reader reader = {program, path, diagnostics, .cpus = cpus};
    bool read = row_file_open(&reader.file, path, diagnostics);
    const json_t *outline = reader.file.outline;
    read = read && read_identity(&reader, outline) && read_cpus(&reader, outline) &&
           read_keys(&reader, map_program_keys, outline, program) && read_lists(&reader);
    row_file_close(&reader.file);
    return read && check_agreement(&reader) && program_link_in_place(program, diagnostics);
}
