#include "listings/bounds_table.h"

#include "base/scan.h"

// Several CPUs are kept apart by a rule, and each is named over its `worst`.
static void add_titles(Grid *grid, const Subject *subject, const char *title_of_names) {
    bool several = subject->cpus.count > 1;
    if (several) {
        grid_cell(grid, "");
        grid_cell(grid, "");
        EACH(cpu, subject->cpus) {
            grid_cell(grid, "│");
            grid_span(grid, cpu_title(grid->arena, cpu->style.model), 4);
        }
        grid_end_row(grid);
    }
    grid_cell(grid, title_of_names);
    grid_cell(grid, "address");
    static const char *const titles[] = {"  clock", "   best", "typical", "  worst"};
    for (Index cpu = 0; cpu < subject->cpus.count; cpu++) {
        if (several)
            grid_cell(grid, "│");
        for (size_t i = 0; i < COUNT_OF(titles); i++)
            grid_cell(grid, titles[i]);
    }
    grid_end_row(grid);
}

Grid bounds_table_start(const Subject *subject, const char *title_of_names) {
    const char *layout = " ll";
    for (Index cpu = 0; cpu < subject->cpus.count; cpu++)
        layout =
            arena_printf(subject->arena, subject->cpus.count > 1 ? "%slrrrr" : "%srrrr", layout);
    Grid grid = grid_start(subject->arena, arena_printf(subject->arena, "%sl", layout));
    add_titles(&grid, subject, title_of_names);
    return grid;
}

void bounds_table_name(Grid *grid, const Subject *subject, const char *name, Address address) {
    char text[sizeof(Figure)];
    grid_cell(grid, name);
    grid_slice(grid, slice_between(text, format_address(text, subject->program->machine, address)));
}

static void add_time(Grid *grid, TimeStyle style, Time time, Rounding rounding) {
    char text[sizeof(Figure)];
    grid_slice(grid, slice_between(text, format_time(text, style, time, rounding)));
}

void bounds_table_times(Grid *grid, const Subject *subject, TimeStyle style, Time clock,
                        Bounds bounds) {
    if (subject->cpus.count > 1)
        grid_cell(grid, "│");
    add_time(grid, style, clock, ROUND_NEAREST);
    if (!bounds.exists) {
        for (int i = 0; i < 3; i++)
            grid_cell(grid, "-");
        return;
    }
    bool exact = !bounds.open && bounds.best == bounds.worst;
    add_time(grid, style, bounds.best, exact ? ROUND_NEAREST : ROUND_DOWN);
    add_time(grid, style, bounds.typical, ROUND_NEAREST);
    if (bounds.open)
        grid_cell(grid, "?");
    else
        add_time(grid, style, bounds.worst, exact ? ROUND_NEAREST : ROUND_UP);
    grid_tint(grid, bounds.open ? TINT_DOUBT : TINT_NONE);
}

void bounds_table_remark(Grid *grid, const char *remark) {
    grid_cell(grid, remark);
    grid_end_row(grid);
}
