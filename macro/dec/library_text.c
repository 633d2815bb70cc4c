// Only the operator of each line matters here. Repeat blocks are counted along with definitions,
// because .ENDM and .ENDR each close either.
#include "macro/dec/library_text.h"

#include "base/scan.h"

enum { END_OF_TEXT = -1 };

LibraryText library_text_start(Slice source, NameRules names) {
    source = slice_without_byte_order_mark(source);
    return (LibraryText){source.data, source.data + source.length, 1, names};
}

// The next character that the assembler would see.
static inline int peek(LibraryText *text) {
    if (text->next < text->end && *text->next >= ' ' && *text->next <= '~')
        return *text->next;
    static const char dropped[] = {0, '\r', 016, 017, 0177};
    while (text->next < text->end && memchr(dropped, *text->next, sizeof dropped))
        text->next++;
    return text->next < text->end ? (unsigned char)*text->next : END_OF_TEXT;
}

static int take(LibraryText *text) {
    int character = peek(text);
    text->next += character != END_OF_TEXT;
    text->line += character == '\n';
    return character;
}

static void skip_any(LibraryText *text, const char *characters) {
    while (peek(text) != END_OF_TEXT && strchr(characters, peek(text)))
        take(text);
}

static void skip_line(LibraryText *text) {
    int character = 0;
    while (character != END_OF_TEXT && character != '\n' && character != '\f')
        character = take(text);
}

// Empty if there is none.
static Name take_name(LibraryText *text) {
    Name name = {0};
    for (; peek(text) != END_OF_TEXT && continues_name(text->names, *text->next); text->next++)
        if (name.length < text->names.significant)
            name_append(&name, *text->next);
    return name;
}

static Name take_operator(LibraryText *text) {
    for (;;) {
        skip_any(text, " \t");
        Name name = take_name(text);
        skip_any(text, " \t");
        if (!name.length || peek(text) != ':')
            return name;
        skip_any(text, ":");
    }
}

static void skip_remark(LibraryText *text) {
    int delimiter = peek(text);
    if (delimiter == '\n' || delimiter == '\f')
        return;
    take(text);
    while (peek(text) != END_OF_TEXT && peek(text) != delimiter)
        take(text);
}

// From within a definition's first line to the end of its last.
static bool skip_definition(LibraryText *text) {
    size_t depth = 1;
    for (skip_line(text); depth && peek(text) != END_OF_TEXT; skip_line(text)) {
        Name name = take_operator(text);
        if (name_is(&name, ".ENDM") || name_is(&name, ".ENDR"))
            depth--;
        else if (name_is(&name, ".MACRO") || name_is(&name, ".REPT") || name_is(&name, ".REPEAT") ||
                 name_is(&name, ".IRP") || name_is(&name, ".IRPC"))
            depth++;
    }
    return depth == 0;
}

bool library_text_next(LibraryText *text, Definition *definition) {
    for (; peek(text) != END_OF_TEXT; skip_line(text)) {
        const char *start = text->next;
        Name name = take_operator(text);
        if (name_is(&name, ".REM"))
            skip_remark(text);
        if (!name_is(&name, ".MACRO"))
            continue;
        skip_any(text, " \t,");
        definition->line = text->line;
        definition->name = take_name(text);
        definition->closed = skip_definition(text);
        definition->text = slice_between(start, text->next);
        return true;
    }
    return false;
}
