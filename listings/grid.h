// Text in columns that are as wide as their contents. Users' text is safe in it.
//
//     Grid grid = grid_start(arena, " lr");
//     GRID_ROW(&grid, "label", "time");
//     GRID_ROW(&grid, name, time_figure(style, time, ROUND_NEAREST).text);
//     grid_write(&grid, out);
#pragma once

#include <stdio.h>

#include "base/list.h"
#include "base/terminal.h"

// How one cell is shown.
typedef struct {
    Index cell;
    Tint tint;
    double bar; // if the cell is one: its share of the longest; else 0
} GridLook;

typedef enum {
    CELL_PLAIN,   // printable ASCII, so it is as wide as it is long
    CELL_OTHER,   // any other text
    CELL_SPANNED, // stands in each further column that a heading spans
    CELL_ROW_END,
} GridCellKind;

typedef struct {
    unsigned length : 30;
    unsigned kind : 2; // a GridCellKind
} GridCell;

typedef struct {
    Arena *arena;
    const char *layout;
    LIST(GridCell) cells;
    char *text; // of all the cells, one after another
    size_t length, capacity;
    LIST(GridLook) looks; // in the order of their cells
} Grid;

// `layout` has a space for each column of indentation, then 'l' or 'r' for each column's alignment.
Grid grid_start(Arena *arena, const char *layout);

// Cells are copied. A row may stop early, and if its last cell is left-aligned, that one may
// overhang the columns after it.
void grid_cell(Grid *grid, const char *text);
void grid_slice(Grid *grid, Slice text);
void grid_printf(Grid *grid, const char *format, ...) PRINTF_LIKE(2);
// A heading over several columns. It starts at the first, and does not make them wider.
void grid_span(Grid *grid, const char *text, size_t columns);
void grid_end_row(Grid *grid);
void grid_row(Grid *grid, const char *const *cells);
#define GRID_ROW(grid, ...) grid_row(grid, (const char *const[]){__VA_ARGS__, NULL})

// In a terminal, colours the latest cell, even if its row has ended.
void grid_tint(Grid *grid, Tint tint);
// A row's last cell, which is left-aligned. A whole bar is 40 columns or, in a terminal, all that
// are left. Any share over 0 gets at least one.
void grid_bar(Grid *grid, double share);

void grid_write(const Grid *grid, FILE *out);

// A line of printf's text with a newline after it, made safe as text_append_printable does.
void write_line(FILE *out, const char *format, ...) PRINTF_LIKE(2);

// The column after text that starts at `column`, with a tab stop at every eighth.
size_t column_after(Slice text, size_t column);
