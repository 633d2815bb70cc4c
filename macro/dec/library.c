// A library is read once, into a table from each macro's name to its text. Source text is scanned
// for its outermost definitions. DEC's binary libraries have a directory: RT-11's points into plain
// text, and RSX's at counted lines.
#include "macro/dec/library.h"

#include "base/bytes.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/radix50.h"
#include "base/table.h"
#include "macro/dec/library_text.h"
#include "macro/dec/vms_library.h"

enum {
    BLOCK_BYTES = 512,
    MACRO_LIBRARY = 01001,
    OBJECT_LIBRARY = 01000,    // RSX's
    FIRST_RSX_VERSION = 03100, // RSX gives its version in Radix-50, RT-11 as a small number
    HEADER_VERSION = 02,
    HEADER_ENTRY_SIZE = 032,
    HEADER_DIRECTORY = 034,
    HEADER_SLOTS = 036,
    HEADER_BYTES = 040,
    ENTRY_BYTES = 8,
    UNUSED_SLOT = 0177777,
    RSX_MODULE_HEADER_BYTES = 022,
};

static const NameRules pdp11_names = {.significant = 6};

struct MacroLibrary {
    Table macros; // by name
};

typedef struct {
    Arena *arena;
    const char *path;
    Slice file;
    Location asked_at;
    Diagnostics *diagnostics;
    MacroLibrary *library;
    NameRules names;
} Reader;

// As with DEC's librarian, the first definition of a name stands.
static void add_macro(Reader *reader, const Name *name, Slice text, uint32_t line) {
    void **slot = table_slot(&reader->library->macros, reader->arena, name->text, name->length);
    if (!*slot)
        *slot = arena_copy(reader->arena, &(LibraryMacro){text, reader->path, line},
                           sizeof(LibraryMacro));
}

// In a file that has no line feed, carriage returns end the lines.
static Slice with_line_feeds(Arena *arena, Slice source) {
    if (!source.length || memchr(source.data, '\n', source.length))
        return source;
    char *copy = arena_copy(arena, source.data, source.length);
    for (size_t i = 0; i < source.length; i++)
        if (copy[i] == '\r')
            copy[i] = '\n';
    return (Slice){copy, source.length};
}

static bool read_source(Reader *reader) {
    LibraryText text =
        library_text_start(with_line_feeds(reader->arena, reader->file), reader->names);
    for (Definition definition; library_text_next(&text, &definition);) {
        if (!definition.closed)
            return report_error(reader->diagnostics,
                                (Location){.file = reader->path, .line = definition.line},
                                "this .MACRO has no .ENDM");
        add_macro(reader, &definition.name, definition.text, definition.line);
    }
    if (!reader->library->macros.entries)
        report_warning(reader->diagnostics, reader->asked_at, "the library %s defines no macro",
                       reader->path);
    return true;
}

static uint32_t word_at(Slice bytes, size_t at) {
    return bytes_get(bytes.data + at, 2, LOW_FIRST);
}

static bool damaged(Reader *reader, const char *how) {
    return report_error(reader->diagnostics, reader->asked_at, "the library %s is damaged: %s",
                        reader->path, how);
}

// Each of these takes the file from a macro on, and returns how much of it that macro fills: 0 if
// it is not whole.
static size_t rt11_macro(Slice rest, Slice *text) {
    LibraryText source = library_text_start(rest, pdp11_names);
    Definition definition;
    if (!library_text_next(&source, &definition) || !definition.closed)
        return 0;
    *text = definition.text;
    return (size_t)(text->data + text->length - rest.data);
}

static size_t rsx_macro(Arena *arena, Slice rest, Slice *text) {
    if (rest.length < RSX_MODULE_HEADER_BYTES)
        return 0;
    size_t size = word_at(rest, 4) << 16 | word_at(rest, 6);
    if (size > rest.length)
        return 0;
    char *lines = arena_alloc(arena, size + 1);
    size_t filled = 0;
    for (size_t at = RSX_MODULE_HEADER_BYTES; at + 2 <= size;) {
        size_t length = word_at(rest, at);
        if (at + 2 + length > size)
            return 0;
        memcpy(lines + filled, rest.data + at + 2, length);
        filled += length;
        lines[filled++] = '\n';
        at += 2 + length + length % 2;
    }
    return rt11_macro((Slice){lines, filled}, text) ? size : 0;
}

static Name unpacked(uint32_t words) {
    Name name = {0};
    for (unsigned i = 0; i < pdp11_names.significant; i++) {
        static const unsigned weights[] = {RADIX50_BASE * RADIX50_BASE, RADIX50_BASE, 1};
        unsigned code = (i < 3 ? words & UINT16_MAX : words >> 16) / weights[i % 3] % RADIX50_BASE;
        if (code)
            name_append(&name, radix50_character(code));
    }
    return name;
}

static bool read_binary(Reader *reader) {
    Slice file = reader->file;
    if (file.length < HEADER_BYTES)
        return damaged(reader, "its header is cut short");
    bool rsx = word_at(file, HEADER_VERSION) >= FIRST_RSX_VERSION;
    uint32_t first_block = rsx;
    size_t entry_size = (uint8_t)file.data[HEADER_ENTRY_SIZE];
    size_t directory = (size_t)(word_at(file, HEADER_DIRECTORY) - first_block) * BLOCK_BYTES;
    size_t end = directory + word_at(file, HEADER_SLOTS) * entry_size;
    if (entry_size < ENTRY_BYTES || directory == 0 || end > file.length)
        return damaged(reader, "its directory is not where its header says");

    size_t unclaimed = file.length;
    for (size_t entry = directory; entry < end; entry += entry_size) {
        uint32_t name = word_at(file, entry) | word_at(file, entry + 2) << 16;
        if (name == 0 || word_at(file, entry) == UNUSED_SLOT)
            continue;
        size_t at = (size_t)((word_at(file, entry + 4) & 077777) - first_block) * BLOCK_BYTES +
                    word_at(file, entry + 6) % BLOCK_BYTES;
        if (at >= file.length)
            return damaged(reader, "a macro lies past its end");
        Slice rest = {file.data + at, file.length - at};
        Slice text = {0};
        size_t size = rsx ? rsx_macro(reader->arena, rest, &text) : rt11_macro(rest, &text);
        if (!size)
            return damaged(reader, "a macro is cut short");
        if (size > unclaimed)
            return damaged(reader, "its macros overlap");
        unclaimed -= size;
        Name spelt = unpacked(name);
        add_macro(reader, &spelt, text, 1);
    }
    return true;
}

static bool read_vms(Reader *reader) {
    VmsMacros macros = {0};
    const char *problem = vms_library_read(reader->arena, reader->file, &macros);
    if (problem)
        return report_error(reader->diagnostics, reader->asked_at, "the library %s %s",
                            reader->path, problem);
    EACH(macro, macros)
        add_macro(reader, &macro->name, macro->text, 1);
    return true;
}

const MacroLibrary *macro_library_open(Arena *arena, const char *path, NameRules names,
                                       Location asked_at, Diagnostics *diagnostics) {
    Reader reader = {arena,       arena_string(arena, path), {0},  asked_at,
                     diagnostics, NEW(arena, MacroLibrary),  names};
    if (!file_read(arena, path, &reader.file, asked_at, diagnostics))
        return NULL;
    if (is_vms_library(reader.file))
        return read_vms(&reader) ? reader.library : NULL;
    uint32_t kind = reader.file.length >= 2 ? word_at(reader.file, 0) : 0;
    if (kind == OBJECT_LIBRARY || (kind == 1 && reader.file.length > 2)) {
        report_error(diagnostics, asked_at, "%s holds object code, not macros", path);
        return NULL;
    }
    bool read = kind == MACRO_LIBRARY ? read_binary(&reader) : read_source(&reader);
    return read ? reader.library : NULL;
}

const MacroLibrary *macro_library_rt11(Arena *arena) {
    Diagnostics unheard = {0};
    Reader reader = {arena,      "<rt11>", {0}, NOWHERE, &unheard, NEW(arena, MacroLibrary),
                     pdp11_names};
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strcmp(file->path, "macro/lib/rt11.mac") == 0)
            reader.file = (Slice){file->data, file->size};
    read_source(&reader);
    diagnostics_free(&unheard);
    return reader.library;
}

bool macro_library_find(const MacroLibrary *library, const char *name, LibraryMacro *macro) {
    const LibraryMacro *found = table_find(&library->macros, name, strlen(name));
    if (found)
        *macro = *found;
    return found;
}
