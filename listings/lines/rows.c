// Each module is gone through twice: once to find how wide its columns must be, and once to write
// it. A row starts as a run of spaces into which its figures are copied; its source and notes are
// appended. Rows gather in a buffer that is written out whenever it is large.
#include <sys/param.h>

#include "listings/grid.h"
#include "listings/lines/code_column.h"
#include "listings/lines/lister.h"
#include "listings/source_text.h"

enum { WRITE_AT = 64 * 1024 };

// ---- Lines

static char *start_line(Lister *lister) {
    return memset(text_extend(&lister->text, lister->layout.source), ' ', lister->layout.source);
}

static void place(char *line, size_t start, const char *text) {
    while (*text)
        line[start++] = *text++;
}

static void place_before(char *line, size_t end, Slice text) {
    if (text.length)
        memcpy(line + end - text.length, text.data, text.length);
}

static void flush(Lister *lister) {
    if (lister->text.length)
        fwrite(lister->text.data, 1, lister->text.length, lister->out);
    lister->text.length = 0;
}

static void end_line(Lister *lister) {
    Text *text = &lister->text;
    while (text->length && text->data[text->length - 1] == ' ')
        text->length--;
    *text_extend(text, 1) = '\n';
    if (text->length >= WRITE_AT)
        flush(lister);
}

static void put_cpu_titles(Lister *lister) {
    const Subject *subject = lister->subject;
    size_t column = 0;
    for (Index cpu = 0; cpu < subject->cpus.count; cpu++) {
        Slice title = slice_of(cpu_title(subject->arena, subject->cpus.items[cpu].style.model));
        size_t end = lister->layout.cpus[cpu].clock;
        text_repeat(&lister->text, ' ', end - column - MIN(column_after(title, 0), end - column));
        text_append_printable(&lister->text, title);
        column = end;
    }
    end_line(lister);
}

static void put_column_titles(Lister *lister, Index row, const char *title) {
    const Layout *layout = &lister->layout;
    text_put(&lister->text, "\n");
    if (lister->subject->cpus.count > 1)
        put_cpu_titles(lister);
    char *line = start_line(lister);
    place_before(line, layout->line, slice_of("line"));
    place(line, layout->address, "address");
    place(line, layout->code, "code");
    for (Index cpu = 0; cpu < lister->subject->cpus.count; cpu++) {
        place_before(line, layout->cpus[cpu].time, slice_of("time"));
        place_before(line, layout->cpus[cpu].clock, slice_of("clock"));
    }
    if (lister->measured) {
        bool sampled = lister->measured->sampled;
        place_before(line, layout->count, slice_of(sampled ? "samples " : "count "));
        place_before(line, layout->share, slice_of("share"));
    }
    put_source_text(&lister->text, slice_of(title));
    end_line(lister);
    lister->titled_at_row = row;
}

// Source often has a form feed, .PAGE and .SBTTL together; they make one heading.
static void put_heading(Lister *lister, Index row) {
    enum { NEAR = 3 };
    const char *title = statement_of(lister, row)->heading;
    bool has_title = title && *title;
    if (row <= lister->titled_at_row + NEAR) {
        lister->titled_at_row = has_title ? row : lister->titled_at_row;
        return;
    }
    for (Index next = row + 1; !has_title && next <= row + NEAR && next < lister->rows.count;
         next++)
        if (statement_of(lister, next)->kind == STATEMENT_HEADING)
            return;
    put_column_titles(lister, row,
                      has_title ? arena_printf(lister->subject->arena, "source: %s", title)
                                : "source");
}

static void put_change_of_file(Lister *lister, Index file) {
    lister->file = file;
    text_repeat(&lister->text, ' ', lister->layout.line - strlen("line"));
    text_put(&lister->text, "──── ");
    text_append_printable(&lister->text, slice_of(lister->program->files.items[file]));
    end_line(lister);
}

// ---- Rows

static void place_address(const Lister *lister, char *line, Address address) {
    format_address(line + lister->layout.address, lister->program->machine, address);
}

static void place_figures(const Lister *lister, char *line) {
    for (Index cpu = 0; cpu < lister->subject->cpus.count; cpu++) {
        place_before(line, lister->layout.cpus[cpu].time, lister->figures[cpu].time);
        place_before(line, lister->layout.cpus[cpu].clock, lister->figures[cpu].clock);
    }
}

static void place_measured(const Lister *lister, char *line, Index row) {
    Figure count = lister_count_figure(lister, row);
    Figure share = lister_share_figure(lister, row);
    place_before(line, lister->layout.count, (Slice){count.text, count.length});
    place_before(line, lister->layout.share, (Slice){share.text, share.length});
}

// Takes the next of a continued statement's lines, with the line feed before it.
static Slice take_continuation(Slice *rest) {
    const char *end = memchr(rest->data + 1, '\n', rest->length - 1);
    Slice line = {rest->data + 1, (end ? (size_t)(end - rest->data) : rest->length) - 1};
    *rest = (Slice){line.data + line.length, rest->length - line.length - 1};
    return line;
}

// The bytes and the lines that did not go on the statement's own row.
static void put_rest(Lister *lister, Index row, uint32_t done) {
    const Statement *statement = statement_of(lister, row);
    size_t shown = statement_first_line(statement).length;
    Slice rest = {statement->text + shown, statement->length - shown};
    uint32_t size = statement_loads(statement) ? statement->size : 0;
    for (uint32_t number = statement->line + 1; done < size || rest.length; number++) {
        char *line = start_line(lister);
        size_t width = 0;
        if (done < size) {
            place_address(lister, line, statement_address(lister->program, statement) + done);
            put_code(line + lister->layout.code, lister->program, statement, &done);
        }
        if (rest.length) {
            Figure figure = number_figure(number, 10, 1);
            place_before(line, lister->layout.line,
                         (Slice){figure.text, MIN(figure.length, lister->layout.line)});
            width = put_source_text(&lister->text, take_continuation(&rest));
        }
        text_repeat(&lister->text, ' ', brackets_margin(&lister->brackets, width));
        brackets_draw_between(&lister->brackets, row, &lister->text);
        end_line(lister);
    }
}

static void put_row(Lister *lister, Index row) {
    const Program *program = lister->program;
    const Layout *layout = &lister->layout;
    const Statement *statement = statement_of(lister, row);
    bool in_expansion = statement->parent != NO_INDEX;
    if (statement->kind == STATEMENT_HEADING)
        put_heading(lister, row);
    if (!in_expansion && statement->file != lister->file)
        put_change_of_file(lister, statement->file);
    lister_take_figures(lister, row);
    char *line = start_line(lister);
    if (in_expansion)
        line[layout->line - 1] = '+';
    else
        format_decimal_before(line + layout->line, statement->line);
    if (statement_loads(statement) || statement->kind == STATEMENT_RESERVE ||
        lister->figures[0].clock.length || lister->labelled[lister->rows.items[row]])
        place_address(lister, line, statement_address(program, statement));
    uint32_t done = 0;
    size_t width =
        statement_loads(statement) ? put_code(line + layout->code, program, statement, &done) : 0;
    if (statement->abridged && !lister->shows_all && width && done < statement->size) {
        place(line, layout->code + width, "...");
        done = statement->size;
    }
    if (statement->kind == STATEMENT_ASSIGNMENT) {
        place(line, layout->code - strlen("= "), "=");
        format_address(line + layout->code, program->machine, statement->value);
    }
    place_figures(lister, line);
    if (lister->measured)
        place_measured(lister, line, row);
    Slice text = statement_text(statement);
    lister_put_notes(lister, row, put_source_text(&lister->text, text));
    end_line(lister);
    if (text.length < statement->length || done < statement->size)
        put_rest(lister, row, done);
}

static void put_module(Lister *lister, const Module *module, Range rows) {
    const Program *program = lister->program;
    lister_lay_out(lister, rows);
    text_append_printable(&lister->text, slice_of(module->name));
    text_put(&lister->text, "    ");
    text_append_printable(&lister->text, slice_of(subject_heading(lister->subject)));
    if (lister->measured)
        text_put(&lister->text, lister->measured->of_time ? "    shares of measured time"
                                                          : "    shares of instructions run");
    end_line(lister);
    put_column_titles(lister, rows.first, "source");
    lister->file = program->modules.count > 1 ? NO_INDEX : module->file;
    for (Index row = rows.first; row < rows.first + rows.count && !ferror_unlocked(lister->out);
         row++)
        put_row(lister, row);
}

static Lister start_lister(const Subject *subject, const ListingOptions *options, FILE *out) {
    Arena *arena = subject->arena;
    const Program *program = subject->program;
    Lister lister = {
        .subject = subject,
        .program = program,
        .out = out,
        .measured = options->measured,
        .shows_all = options->expand,
        .labelled = NEW_ARRAY(arena, bool, program->statements.count),
        .loops = NEW_ARRAY(arena, Loops, subject->cpus.count),
        .layout.cpus = NEW_ARRAY(arena, CpuEnds, subject->cpus.count),
        .figures = NEW_ARRAY(arena, RowFigures, subject->cpus.count),
    };
    for (Index i = 0; i < program->statements.count; i++)
        if (listing_shows(options, &program->statements.items[i]))
            PUSH(arena, lister.rows, i);
    EACH(symbol, program->symbols)
        if ((symbol->flags & SYMBOL_LABEL) && symbol->statement != NO_INDEX)
            lister.labelled[symbol->statement] = true;
    for (Index cpu = 0; cpu < subject->cpus.count; cpu++)
        lister.loops[cpu] = estimate_loops(arena, subject->cpus.items[cpu].estimate);
    lister.brackets = brackets_start(arena, program, lister.rows, lister.loops[0]);
    return lister;
}

// The table of labels that follows can use the memory.
static void end_lister(Lister *lister) {
    Arena *arena = lister->subject->arena;
    arena_discard(arena, lister->rows.items, lister->rows.capacity * sizeof(Index));
    arena_discard(arena, lister->brackets.all.items,
                  lister->brackets.all.capacity * sizeof(Bracket));
    arena_discard(arena, lister->labelled, lister->program->statements.count * sizeof(bool));
    for (Index cpu = 0; cpu < lister->subject->cpus.count; cpu++)
        arena_discard(arena, lister->loops[cpu].items, lister->loops[cpu].capacity * sizeof(Loop));
    text_free(&lister->text);
    text_free(&lister->notes);
    text_free(&lister->kept);
}

void listing_write_lines(const Subject *subject, const ListingOptions *options, FILE *out) {
    Lister lister = start_lister(subject, options, out);
    Index row = 0;
    EACH(module, subject->program->modules) {
        Index first = row;
        while (row < lister.rows.count &&
               lister.rows.items[row] < module->statements.first + module->statements.count)
            row++;
        if (module != subject->program->modules.items)
            text_put(&lister.text, "\n\n");
        put_module(&lister, module, (Range){first, row - first});
    }
    flush(&lister);
    end_lister(&lister);
}
