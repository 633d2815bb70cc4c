// Finds annotations in comments, runs their parser, and writes them back as text.
#include "grammar/annotation.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "base/decimal.h"
#include "base/phrases.h"
#include "grammar/annotation.lex.h"

enum { LONGEST_WORDS = 1 << 20 };

// Text that is copied from a web page may have these for its blanks.
static const char no_break_space[] = "\xc2\xa0";

static const char *after_blanks(const char *at, const char *end) {
    while (at < end &&
           (*at == ' ' || *at == '\t' || *at == no_break_space[0] || *at == no_break_space[1]))
        at++;
    return at;
}

// Columns stay as they are.
static Slice with_plain_blanks(Arena *arena, Slice words) {
    if (!words.length || !memmem(words.data, words.length, no_break_space, 2))
        return words;
    char *copy = arena_copy(arena, words.data, words.length);
    for (char *at = copy; (at = memmem(at, (size_t)(copy + words.length - at), no_break_space, 2));)
        at[0] = at[1] = ' ';
    return (Slice){copy, words.length};
}

bool annotation_find(Slice comment, Slice *words) {
    static const char mark[] = "tickasm";
    const size_t length = sizeof mark - 1;
    if (comment.length <= length)
        return false;
    const char *end = comment.data + comment.length;
    for (const char *at = comment.data;; at++) {
        at = after_blanks(at, end);
        if ((size_t)(end - at) > length && (*at | ' ') == mark[0] &&
            strncasecmp(at, mark, length) == 0) {
            at = after_blanks(at + length, end);
            if (at < end && *at == ':') {
                *words = (Slice){at + 1, (size_t)(end - at - 1)};
                return true;
            }
        }
        at = memchr(at, ';', (size_t)(end - at));
        if (!at)
            return false;
    }
}

bool annotations_parse(Arena *arena, Slice words, Location where, SymbolValues symbols,
                       Annotations *annotations, Diagnostics *diagnostics) {
    if (words.length > LONGEST_WORDS)
        return report_error(diagnostics, where, "these annotations are over the limit of %d bytes",
                            LONGEST_WORDS);
    words = with_plain_blanks(arena, words);
    AnnotationReader reader = {.arena = arena,
                               .words = words,
                               .where = where,
                               .symbols = symbols,
                               .diagnostics = diagnostics,
                               .finished = annotations};
    Index count_before = annotations->count;
    yyscan_t scanner = NULL;
    annotation_yylex_init_extra(&reader, &scanner);
    annotation_yy_scan_bytes(words.data, (int)words.length, must_have(scanner));
    bool parsed = annotation_yyparse(scanner, &reader) == 0;
    annotation_yylex_destroy(scanner);
    if (!parsed) {
        annotations->count = count_before;
        return false;
    }
    return annotations->count > count_before ||
           report_error(diagnostics, where, "an annotation is missing here, such as `loop 1..80`");
}

static void put_places(Text *out, StringList places, const char *separator) {
    EACH(place, places)
        text_printf(out, "%s%s", place == places.items ? " " : separator, *place);
}

static void put_values(Text *out, Arena *arena, const Annotation *annotation) {
    switch (annotation->kind) {
    case ANNOTATION_LOOP:
    case ANNOTATION_LENGTH:
    case ANNOTATION_ARGS:
        text_printf(out, " %" PRId64, annotation->least);
        if (annotation->most == annotation->least)
            break;
        text_printf(out, "..%" PRId64, annotation->most);
        if (annotation->typical >= 0)
            text_printf(out, " typical %" PRId64, annotation->typical);
        break;
    case ANNOTATION_COST:
    case ANNOTATION_WAIT:
    case ANNOTATION_BUDGET:
    case ANNOTATION_EXACTLY:
        put_places(out, annotation->places, "..");
        text_printf(out, " %s", duration_text(arena, annotation->shortest));
        if (annotation->longest.amount != annotation->shortest.amount)
            text_printf(out, "..%s", duration_text(arena, annotation->longest));
        break;
    case ANNOTATION_TAKEN:
        text_printf(out, " %s%%", decimal_text(arena, llround(annotation->share * 1e8), 6, 0));
        break;
    case ANNOTATION_TARGETS:
        put_places(out, annotation->places, ",");
        break;
    case ANNOTATION_CPU:
        text_printf(out, " %s", annotation->model);
        break;
    case ANNOTATION_NEVER:
    case ANNOTATION_NORETURN:
    case ANNOTATION_RETURNS:
        break;
    }
}

const char *annotation_text(Arena *arena, const Annotation *annotation) {
    Text out = {0};
    text_put(&out, annotation_word(annotation->kind));
    put_values(&out, arena, annotation);
    return text_keep(arena, &out);
}
