#include "listings/grid.h"

#include <assert.h>
#include <math.h>

#include "base/scan.h"

enum { GAP = 2, TAB_STOP = 8, BAR_WIDTH = 40, WRITE_AT = 64 * 1024, LONGEST_CELL = (1 << 30) - 1 };

Grid grid_start(Arena *arena, const char *layout) {
    return (Grid){.arena = arena, .layout = layout};
}

void grid_slice(Grid *grid, Slice text) {
    if (grid->length + text.length >= grid->capacity) {
        size_t capacity = 2 * (grid->length + text.length) + 1;
        grid->text = arena_grow(grid->arena, grid->text, grid->capacity, capacity);
        grid->capacity = capacity;
    }
    memcpy(grid->text + grid->length, text.data, text.length);
    grid->length += text.length;
    bool plain = plain_length(text) == text.length;
    PUSH(grid->arena, grid->cells,
         (GridCell){text.length & LONGEST_CELL, plain ? CELL_PLAIN : CELL_OTHER});
}

void grid_cell(Grid *grid, const char *text) {
    grid_slice(grid, slice_of(text));
}

void grid_printf(Grid *grid, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    grid_cell(grid, text_string(&text));
    text_free(&text);
}

void grid_span(Grid *grid, const char *text, size_t columns) {
    grid_cell(grid, text);
    for (size_t i = 1; i < columns; i++)
        PUSH(grid->arena, grid->cells, (GridCell){.kind = CELL_SPANNED});
}

void grid_end_row(Grid *grid) {
    PUSH(grid->arena, grid->cells, (GridCell){.kind = CELL_ROW_END});
}

void grid_row(Grid *grid, const char *const *cells) {
    while (*cells)
        grid_cell(grid, *cells++);
    grid_end_row(grid);
}

void grid_tint(Grid *grid, Tint tint) {
    Index cell = grid->cells.count - (LAST(grid->cells).kind == CELL_ROW_END ? 2 : 1);
    if (tint != TINT_NONE)
        PUSH(grid->arena, grid->looks, (GridLook){cell, tint, 0});
}

void grid_bar(Grid *grid, double share) {
    if (share > 0)
        PUSH(grid->arena, grid->looks, (GridLook){grid->cells.count, TINT_ACCENT, fmin(share, 1)});
    grid_cell(grid, "");
}

// A byte that continues a UTF-8 character has no width. Any other is one column, as in KOI8-R.
size_t column_after(Slice text, size_t column) {
    bool in_character = false;
    size_t plain = plain_length(text);
    column += plain;
    for (size_t i = plain; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < 0x80) {
            in_character = false;
            column = byte == '\t' ? column - column % TAB_STOP + TAB_STOP : column + 1;
        } else if (!in_character || !continues_character(text.data[i])) {
            in_character = byte >= 0xc0;
            column++;
        }
    }
    return column;
}

static size_t width_of(const GridCell *cell, Slice text) {
    return cell->kind == CELL_OTHER ? column_after(text, 0) : text.length;
}

static size_t *column_widths(const Grid *grid, const char *alignments) {
    size_t count = strlen(alignments);
    size_t *widths = NEW_ARRAY(grid->arena, size_t, count);
    size_t column = 0;
    Slice text = {grid->text, 0};
    EACH(cell, grid->cells) {
        if (cell->kind == CELL_ROW_END) {
            column = 0;
            continue;
        }
        assert(column < count);
        text = (Slice){slice_end(text), cell->length};
        bool may_overhang = cell[1].kind == CELL_SPANNED ||
                            (cell[1].kind == CELL_ROW_END && alignments[column] == 'l');
        size_t width = may_overhang ? 0 : width_of(cell, text);
        if (width > widths[column])
            widths[column] = width;
        column++;
    }
    return widths;
}

typedef struct {
    const Grid *grid;
    Terminal terminal;
    size_t indent;
    const size_t *widths;
    Index next_look;
    const char *next_text;
    Text text;
} Writer;

static GridLook look_of(Writer *writer, const GridCell *cell) {
    const Grid *grid = writer->grid;
    bool has_look = writer->next_look < grid->looks.count &&
                    grid->looks.items[writer->next_look].cell == cell - grid->cells.items;
    return has_look ? grid->looks.items[writer->next_look++] : (GridLook){0};
}

// A terminal's last column is left empty, as some wrap on reaching it.
static Slice bar_at(const Writer *writer, size_t start, double share) {
    size_t width = writer->terminal.width;
    size_t room = !width ? BAR_WIDTH : width > start + 1 ? width - start - 1 : 0;
    size_t length = (size_t)ceil((double)room * share);
    return (Slice){memset(arena_alloc(writer->grid->arena, length + 1), '#', length), length};
}

// Spaces are only written before text, so that no line ends with any. An empty column takes no
// room.
static const GridCell *put_row(Writer *writer, const GridCell *cell) {
    const char *alignments = writer->grid->layout + writer->indent;
    const size_t *widths = writer->widths;
    size_t written = 0;
    size_t start = writer->indent;
    for (size_t column = 0; cell->kind != CELL_ROW_END; cell++, column++) {
        GridLook look = look_of(writer, cell);
        Slice text = look.bar > 0 ? bar_at(writer, start, look.bar)
                                  : (Slice){writer->next_text, cell->length};
        writer->next_text += cell->length;
        bool right = alignments[column] == 'r' && cell[1].kind != CELL_SPANNED;
        size_t width = width_of(cell, text);
        size_t at = right ? start + widths[column] - width : start;
        if (text.length) {
            at = written && at < written + GAP ? written + GAP : at;
            text_repeat(&writer->text, ' ', at - written);
            if (cell->kind == CELL_PLAIN && !writer->terminal.colour)
                text_append(&writer->text, text.data, text.length);
            else
                terminal_put(writer->terminal, look.tint, text, &writer->text);
            written = at + width;
        }
        start += widths[column] ? widths[column] + GAP : 0;
    }
    text_put(&writer->text, "\n");
    return cell + 1;
}

void grid_write(const Grid *grid, FILE *out) {
    if (!grid->cells.count)
        return;
    assert(LAST(grid->cells).kind == CELL_ROW_END);
    size_t indent = strspn(grid->layout, " ");
    Writer writer = {grid, terminal_of(out), indent,
                     .widths = column_widths(grid, grid->layout + indent), .next_text = grid->text};
    const GridCell *end = grid->cells.items + grid->cells.count;
    for (const GridCell *row = grid->cells.items; row < end;) {
        row = put_row(&writer, row);
        if (row == end || writer.text.length >= WRITE_AT) {
            fwrite(writer.text.data, 1, writer.text.length, out);
            writer.text.length = 0;
        }
    }
    text_free(&writer.text);
}

void write_line(FILE *out, const char *format, ...) {
    Text raw = {0};
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_append_printable(&line, (Slice){raw.data, raw.length});
    text_put(&line, "\n");
    fwrite(line.data, 1, line.length, out);
    text_free(&raw);
    text_free(&line);
}
