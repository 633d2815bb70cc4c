// Reading whole files, and writing files so that a failure leaves the old one as it was.
#pragma once

#include <stdio.h>

#include "base/diagnostics.h"
#include "base/list.h"

// A file that people write by hand takes many times its size in memory once it is parsed.
enum { FILE_SIZE_LIMIT = 256 << 20, SOURCE_SIZE_LIMIT = 64 << 20, SETTINGS_SIZE_LIMIT = 8 << 20 };

// The bytes are in the arena, followed by a NUL. A failure is reported at `asked_at`.
bool file_read(Arena *arena, const char *path, Slice *contents, Location asked_at,
               Diagnostics *diagnostics);
// The same, with a lower limit than FILE_SIZE_LIMIT.
bool file_read_up_to(size_t limit, Arena *arena, const char *path, Slice *contents,
                     Location asked_at, Diagnostics *diagnostics);

// A file as it once was, kept so that it need not be there again.
typedef struct {
    const char *path;
    Slice contents;
} FileCopy;
typedef LIST(FileCopy) FileCopies;

// What follows the last slash.
const char *path_name(const char *path);
// What follows the name's last dot, or "".
const char *path_extension(const char *path);

// A file being written under a temporary name. "-" is standard output; it and other files that
// cannot be renamed onto, such as devices, are written directly.
typedef struct {
    FILE *stream;
    const char *path;
    char *target, *temporary;
    char *buffer; // of the stream
    bool named;   // there is a file called `temporary`
} Output;

bool output_open(Output *output, const char *path, Diagnostics *diagnostics);
// Exactly one of these ends an open Output. Committing reports any write that failed.
bool output_commit(Output *output, Diagnostics *diagnostics);
void output_abandon(Output *output);
// Makes a file that is being written under a temporary name end up as its path and this suffix.
void output_divert(Output *output, const char *suffix);

// False, with errno set, if a write has failed. It is no failure that a reader of standard output,
// such as `head`, has gone.
bool stream_flush(FILE *stream);

bool file_write(const char *path, const void *data, size_t size, Diagnostics *diagnostics);
