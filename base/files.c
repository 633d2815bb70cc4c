#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Linux takes aligned blocks of this size in half the time that it takes stdio's usual ones.
enum { OUTPUT_BLOCK = 64 * 1024 };

// Reads to the end without trusting the size, which a pipe does not have.
static size_t read_all(Arena *arena, FILE *stream, size_t expected, size_t limit, char **data) {
    size_t capacity = expected + BUFSIZ;
    size_t length = 0;
    *data = arena_alloc(arena, capacity);
    while ((length += fread(*data + length, 1, capacity - length, stream)) == capacity) {
        if (length > limit)
            return length;
        *data = arena_grow(arena, *data, capacity, 2 * capacity);
        capacity *= 2;
    }
    (*data)[length] = '\0';
    return length;
}

bool file_read(Arena *arena, const char *path, Slice *contents, Location asked_at,
               Diagnostics *diagnostics) {
    return file_read_up_to(FILE_SIZE_LIMIT, arena, path, contents, asked_at, diagnostics);
}

bool file_read_up_to(size_t limit, Arena *arena, const char *path, Slice *contents,
                     Location asked_at, Diagnostics *diagnostics) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return report_error(diagnostics, asked_at, "cannot read %s: %s", path, strerror(errno));
    struct stat status;
    size_t length = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    char *data = NULL;
    if (length <= limit)
        length = read_all(arena, stream, length, limit, &data);
    int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    if (failure)
        return report_error(diagnostics, asked_at, "cannot read %s: %s", path, strerror(failure));
    if (length > limit)
        return report_error(diagnostics, asked_at,
                            "%s is over the limit of %zu MiB for such a file", path, limit >> 20);
    *contents = (Slice){data, length};
    return true;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}

static const char open_files[] = "/proc/self/fd/";

// The temporary file sits beside the real target, so that renaming keeps a symbolic link. Where the
// file system allows, it has no name until it is whole, so that no signal can leave it behind.
static FILE *open_temporary(Output *output) {
    output->target = realpath(output->path, NULL);
    if (!output->target)
        output->target = must_have(strdup(output->path));
    Text name = {0};
    text_printf(&name, "%.*s.", (int)(path_name(output->target) - output->target), output->target);
    int descriptor = access(open_files, X_OK) == 0
                         ? open(text_string(&name), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE)
                         : -1;
    text_printf(&name, "tickasm-%ld-%" PRIxPTR ".tmp", (long)getpid(), (uintptr_t)output->target);
    text_string(&name);
    output->temporary = name.data;
    FILE *stream = descriptor < 0 ? fopen(output->temporary, "wbxe") : fdopen(descriptor, "wb");
    output->named = stream && descriptor < 0;
    return stream;
}

static bool name_temporary(Output *output) {
    char open_file[sizeof open_files + 3 * sizeof(int)];
    snprintf(open_file, sizeof open_file, "%s%d", open_files, fileno(output->stream));
    output->named = output->named || linkat(AT_FDCWD, open_file, AT_FDCWD, output->temporary,
                                            AT_SYMLINK_FOLLOW) == 0;
    return output->named;
}

static void forget(Output *output) {
    free(output->temporary);
    free(output->target);
    free(output->buffer);
    *output = (Output){0};
}

static bool fail(Output *output, Diagnostics *diagnostics) {
    report_error(diagnostics, NOWHERE, "cannot write %s: %s", output->path, strerror(errno));
    output_abandon(output);
    return false;
}

bool output_open(Output *output, const char *path, Diagnostics *diagnostics) {
    *output = (Output){.path = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (strcmp(path, "-") == 0)
        *output = (Output){.stream = stdout, .path = "standard output"};
    else if (exists && !S_ISREG(status.st_mode))
        output->stream = fopen(path, "wbe");
    else
        output->stream = open_temporary(output);
    if (!output->stream)
        return fail(output, diagnostics);
    if (!output->temporary)
        return true;
    if (exists)
        fchmod(fileno(output->stream), status.st_mode & ACCESSPERMS);
    output->buffer = must_have(malloc(OUTPUT_BLOCK));
    setvbuf(output->stream, output->buffer, _IOFBF, OUTPUT_BLOCK);
    return true;
}

bool stream_flush(FILE *stream) {
    bool written = (fflush(stream) == 0 && !ferror(stream)) || (stream == stdout && errno == EPIPE);
    clearerr(stream);
    return written;
}

bool output_commit(Output *output, Diagnostics *diagnostics) {
    if (!stream_flush(output->stream) || (output->temporary && !name_temporary(output)))
        return fail(output, diagnostics);
    FILE *stream = output->stream;
    output->stream = NULL;
    if (stream != stdout && fclose(stream) != 0)
        return fail(output, diagnostics);
    if (output->temporary && rename(output->temporary, output->target) != 0)
        return fail(output, diagnostics);
    forget(output);
    return true;
}

void output_divert(Output *output, const char *suffix) {
    Text name = {0};
    text_printf(&name, "%s%s", output->target, suffix);
    text_string(&name);
    free(output->target);
    output->target = name.data;
}

void output_abandon(Output *output) {
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary && output->named)
        unlink(output->temporary);
    forget(output);
}

bool file_write(const char *path, const void *data, size_t size, Diagnostics *diagnostics) {
    Output output;
    if (!output_open(&output, path, diagnostics))
        return false;
    if (size)
        fwrite(data, 1, size, output.stream);
    return output_commit(&output, diagnostics);
}
