// The state of a listing's lines while they are written, shared by the files of this folder. A row
// is a statement that is listed.
#pragma once

#include "listings/lines/brackets.h"
#include "listings/listing.h"

// Where a CPU's figures end.
typedef struct {
    size_t time, clock;
} CpuEnds;

// Where the line number ends, and the other columns start.
typedef struct {
    size_t line, address, code, source;
    CpuEnds *cpus;
    size_t count, share; // where they end, if there is a measurement
} Layout;

// Any of them may be empty.
typedef struct {
    Slice time, clock, callee;
    char room[sizeof(Figure)]; // for the clock
} RowFigures;

typedef struct {
    const Subject *subject;
    const Program *program;
    FILE *out;
    bool shows_all;             // whatever the source hides or abridges
    const LineCounts *measured; // or NULL
    Text text;
    IndexList rows; // the statements that are listed
    bool *labelled; // for each statement
    Loops *loops;   // for each CPU
    Brackets brackets;
    Layout layout;
    Index file;          // of the latest row that was not in an expansion
    Index titled_at_row; // the row before which the columns were last titled
    Text kept;           // the figures of the module in hand
    size_t taken;        // how much of that has been written
    RowFigures *figures; // of the row in hand, for each CPU
    Text notes;
} Lister;

static inline const Statement *statement_of(const Lister *lister, Index row) {
    return &lister->program->statements.items[lister->rows.items[row]];
}

// Works out the figures of a module's rows, and makes the columns wide enough for them.
void lister_lay_out(Lister *lister, Range rows);
// Makes each of those rows in turn the one in hand.
void lister_take_figures(Lister *lister, Index row);

// The measured count of a row, with "+" after it if it is a whole bucket's, and its share. Both are
// empty where nothing is known.
Figure lister_count_figure(const Lister *lister, Index row);
Figure lister_share_figure(const Lister *lister, Index row);

// Appends what follows the source of the row in hand, which is `width` columns wide.
void lister_put_notes(Lister *lister, Index row, size_t width);
