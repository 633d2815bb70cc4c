// A JSON object whose lists are parsed one item at a time. Parsed whole, a document takes up to
// eighty times its size in memory, and jansson has no way to stop it.
#pragma once

#include <jansson.h>

#include "base/diagnostics.h"
#include "base/list.h"

// A list of the top level, as the offsets in the text of its brackets and of the commas between.
typedef IndexList Rows;

typedef struct {
    const char *path;
    Diagnostics *diagnostics;
    Arena arena;
    Slice text;
    json_t *outline;  // the document, with each list of its top level empty
    LIST(Rows) lists; // in the outline's order
} RowFile;

// It must be closed even if this fails.
bool row_file_open(RowFile *file, const char *path, Diagnostics *diagnostics);
void row_file_close(RowFile *file);

// NULL if the top level has no such list.
const Rows *row_file_list(const RowFile *file, const char *key);
// A new reference, or NULL after an error.
json_t *row_file_parse(const RowFile *file, const Rows *rows, Index row);

static inline Index rows_count(const Rows *rows) {
    return rows ? rows->count - 1 : 0;
}
