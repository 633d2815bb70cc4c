#include "listings/lines/brackets.h"

#include <sys/param.h>

#include "listings/grid.h"
#include "listings/source_text.h"

// Margins are at every eighth column, so that those of neighbouring lines mostly agree.
enum { GAP = 2, MARGIN_STEP = 8, NARROWEST_SOURCE = 24, WIDEST_SOURCE = 96 };

// The row that shows a statement: its own, or the last before it in the same expansion.
static Index row_of(const Program *program, IndexList rows, Index statement, Index near) {
    Index low = near < rows.count && rows.items[near] <= statement ? near : 0;
    Index step = 1;
    for (; step < rows.count - low && rows.items[low + step] <= statement; step *= 2)
        low += step;
    while (step /= 2)
        if (step < rows.count - low && rows.items[low + step] <= statement)
            low += step;
    if (!rows.count || rows.items[low] > statement)
        return NO_INDEX;
    while (statement != NO_INDEX && statement > rows.items[low])
        statement = program->statements.items[statement].parent;
    return statement == NO_INDEX ? NO_INDEX : low;
}

Brackets brackets_start(Arena *arena, const Program *program, IndexList rows, Loops loops) {
    Brackets brackets = {.program = program, .rows = rows};
    Index near = 0;
    for (Index i = 0; i < loops.count; i++) {
        Index first = row_of(program, rows, loops.items[i].first_statement, near);
        Index last = row_of(program, rows, loops.items[i].last_statement, first);
        if (first == NO_INDEX)
            continue;
        PUSH(arena, brackets.all, (Bracket){i, first, last == NO_INDEX ? first : last, NO_LANE});
        near = first;
    }
    return brackets;
}

static size_t margin_after(size_t width) {
    return (MAX(width, NARROWEST_SOURCE) + MARGIN_STEP - 1) / MARGIN_STEP * MARGIN_STEP + GAP;
}

static size_t widest_source(const Brackets *brackets, Index first_row, Index last_row) {
    size_t widest = 0;
    for (Index row = first_row; row <= last_row; row++) {
        const Statement *statement =
            &brackets->program->statements.items[brackets->rows.items[row]];
        size_t width = column_after(statement_text(statement), 0);
        if (width > widest && width <= WIDEST_SOURCE)
            widest = width;
    }
    return widest;
}

// Gives each bracket of the nest that begins at `row` the first lane that is free.
static Nest plan_nest(Brackets *brackets, Index row) {
    Nest nest = {.last_row = row};
    Index busy_until[MOST_LANES];
    for (Index i = brackets->next;
         i < brackets->all.count && brackets->all.items[i].first_row <= nest.last_row; i++) {
        Bracket *bracket = &brackets->all.items[i];
        unsigned lane = 0;
        while (lane < nest.lanes && busy_until[lane] >= bracket->first_row)
            lane++;
        if (bracket->first_row == bracket->last_row || lane == MOST_LANES)
            continue;
        bracket->lane = (uint8_t)lane;
        busy_until[lane] = bracket->last_row;
        nest.lanes = MAX(nest.lanes, lane + 1);
        nest.last_row = MAX(nest.last_row, bracket->last_row);
    }
    nest.margin = margin_after(widest_source(brackets, row, nest.last_row));
    return nest;
}

Range brackets_enter_row(Brackets *brackets, Index row) {
    if (brackets->in_nest) {
        for (unsigned lane = 0; lane < brackets->nest.lanes; lane++)
            if (brackets->lanes[lane] && brackets->lanes[lane]->last_row < row)
                brackets->lanes[lane] = NULL;
        brackets->in_nest = row <= brackets->nest.last_row;
    }
    Range begun = {brackets->next, 0};
    for (; brackets->next < brackets->all.count; brackets->next++, begun.count++) {
        const Bracket *bracket = &brackets->all.items[brackets->next];
        if (bracket->first_row != row)
            break;
        if (!brackets->in_nest)
            brackets->nest = plan_nest(brackets, row);
        brackets->in_nest = true;
        if (bracket->lane != NO_LANE)
            brackets->lanes[bracket->lane] = bracket;
    }
    return begun;
}

size_t brackets_margin(const Brackets *brackets, size_t width) {
    return brackets->in_nest ? MAX(brackets->nest.margin, width + GAP) : margin_after(width);
}

// A corner reaches left to the source, across the lanes between.
static void put_stroke(Text *out, const Bracket *bracket, Index row, bool reached_across) {
    bool first = bracket && bracket->first_row == row, last = bracket && bracket->last_row == row;
    if (reached_across)
        text_append(out, !bracket ? "──" : first ? "┬─" : last ? "┴─" : "┼─", strlen("──"));
    else if (bracket)
        text_append(out, first ? "┐ " : last ? "┘ " : "│ ", strlen("│ "));
    else
        text_put(out, "  ");
}

bool brackets_draw(const Brackets *brackets, Index row, Text *out) {
    unsigned lanes = brackets->in_nest ? brackets->nest.lanes : 0;
    unsigned corner = 0;
    for (; corner < lanes; corner++) {
        const Bracket *bracket = brackets->lanes[corner];
        if (bracket && (bracket->first_row == row || bracket->last_row == row))
            break;
    }
    for (unsigned lane = lanes; lane-- > 0;)
        put_stroke(out, brackets->lanes[lane], row, lane > corner);
    return lanes > 0;
}

bool brackets_draw_between(const Brackets *brackets, Index row, Text *out) {
    bool drawn = false;
    for (unsigned lane = brackets->in_nest ? brackets->nest.lanes : 0; lane-- > 0;) {
        bool goes_on = brackets->lanes[lane] && brackets->lanes[lane]->last_row > row;
        text_put(out, goes_on ? "│ " : "  ");
        drawn |= goes_on;
    }
    return drawn;
}
