// One pass follows only strings and brackets, to find where the items lie and to hold each to the
// limits. Whether they are JSON is left to jansson.
#include "program/time_map/rows.h"

#include "base/files.h"
#include "base/scan.h"

enum { ITEM_LIMIT = 10000000, MARK_LIMIT = 2000000, BYTES_IN_A_MARK = 32 };

static Location location_of(const RowFile *file, size_t offset) {
    Location where = {.file = file->path, .line = 1};
    for (size_t i = 0; i < offset && i < file->text.length; i++) {
        char byte = file->text.data[i];
        where.line += byte == '\n';
        where.column = byte == '\n' ? 0 : where.column + !continues_character(byte);
    }
    return where;
}

static void refuse_syntax(const RowFile *file, size_t offset, const json_error_t *error) {
    report_error(file->diagnostics, location_of(file, offset), "this is not a whole time map: %s",
                 error->text);
}

// The offset of the closing quote, or of the last byte.
static size_t end_of_string(Slice text, size_t at) {
    for (at++; at < text.length && text.data[at] != '"'; at++)
        at += text.data[at] == '\\';
    return at < text.length ? at : text.length - 1;
}

typedef struct {
    int depth;
    bool in_list;
    size_t items;
    size_t weights[2]; // in bytes: of the outline, and of the item that is being passed
} Scan;

// At a bracket or comma of a list of the top level.
static void end_item(RowFile *file, Scan *scan, size_t at) {
    Rows *rows = &LAST(file->lists);
    const char *text = file->text.data;
    bool is_empty = rows->count == 1 && text[at] == ']' &&
                    LAST(*rows) + 1 + strspn(text + LAST(*rows) + 1, " \t\r\n") == at;
    if (!is_empty)
        PUSH(&file->arena, *rows, (Index)at);
    scan->items += rows->count > 1;
    scan->weights[1] = 0;
}

static void pass_mark(RowFile *file, Scan *scan, size_t at) {
    char mark = file->text.data[at];
    scan->weights[scan->in_list] += BYTES_IN_A_MARK;
    if (mark == '[' && scan->depth == 1) {
        PUSH(&file->arena, file->lists, (Rows){0});
        scan->in_list = true;
        end_item(file, scan, at);
    } else if (scan->in_list && scan->depth == 2 && strchr(",]}", mark)) {
        end_item(file, scan, at);
        scan->in_list = mark == ',';
    }
    scan->depth += (mark == '[' || mark == '{') - (mark == ']' || mark == '}');
}

static bool find_rows(RowFile *file) {
    Scan scan = {0};
    for (size_t at = 0; at < file->text.length; at++) {
        size_t start = at;
        char byte = file->text.data[at];
        if (byte == '"')
            at = end_of_string(file->text, at);
        else if (byte == ',' || byte == '[' || byte == ']' || byte == '{' || byte == '}')
            pass_mark(file, &scan, at);
        scan.weights[scan.in_list] += at + 1 - start;
        if (scan.depth > JSON_PARSER_MAX_DEPTH)
            return report_error(file->diagnostics, location_of(file, at),
                                "this is nested past the limit of %d levels",
                                JSON_PARSER_MAX_DEPTH);
        if (scan.items > ITEM_LIMIT)
            return report_error(file->diagnostics, location_of(file, at),
                                "this is past the limit of %d items in a time map", ITEM_LIMIT);
        if (scan.weights[scan.in_list] > (size_t)MARK_LIMIT * BYTES_IN_A_MARK)
            return report_error(file->diagnostics, location_of(file, at),
                                "this is past the limit of %d brackets and commas in one part of "
                                "a time map, where each %d bytes count as one",
                                MARK_LIMIT, BYTES_IN_A_MARK);
    }
    return !scan.in_list || report_error(file->diagnostics, location_of(file, file->text.length),
                                         "this is not a whole time map: it ends inside a list");
}

static size_t inner_length(const Rows *rows) {
    return rows->count > 1 ? LAST(*rows) - rows->items[0] - 1 : 0;
}

static bool parse_outline(RowFile *file) {
    Text outline = {0};
    size_t copied = 0;
    EACH(rows, file->lists) {
        text_append(&outline, file->text.data + copied, rows->items[0] + 1 - copied);
        copied = rows->items[0] + 1 + inner_length(rows);
    }
    text_append(&outline, file->text.data + copied, file->text.length - copied);
    const char *text = text_string(&outline);
    json_error_t error;
    file->outline = json_loadb(text, outline.length, JSON_REJECT_DUPLICATES, &error);
    text_free(&outline);
    if (file->outline)
        return true;
    size_t offset = (size_t)error.position;
    EACH(rows, file->lists)
        offset += offset > rows->items[0] + 1 ? inner_length(rows) : 0;
    refuse_syntax(file, offset, &error);
    return false;
}

bool row_file_open(RowFile *file, const char *path, Diagnostics *diagnostics) {
    *file = (RowFile){path, .diagnostics = diagnostics};
    if (!file_read(&file->arena, path, &file->text, NOWHERE, diagnostics))
        return false;
    file->text = slice_without_byte_order_mark(file->text);
    return find_rows(file) && parse_outline(file);
}

void row_file_close(RowFile *file) {
    json_decref(file->outline);
    arena_free(&file->arena);
}

const Rows *row_file_list(const RowFile *file, const char *key) {
    Index lists = 0;
    for (void *member = json_object_iter(file->outline); member;
         member = json_object_iter_next(file->outline, member)) {
        bool is_list = json_is_array(json_object_iter_value(member));
        if (is_list && strcmp(json_object_iter_key(member), key) == 0)
            return &file->lists.items[lists];
        lists += is_list;
    }
    return NULL;
}

json_t *row_file_parse(const RowFile *file, const Rows *rows, Index row) {
    size_t start = rows->items[row] + 1;
    json_error_t error;
    json_t *value = json_loadb(file->text.data + start, rows->items[row + 1] - start,
                               JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!value)
        refuse_syntax(file, start + (size_t)error.position, &error);
    return value;
}
