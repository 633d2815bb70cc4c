// Times and other numbers as reports print them. Nothing here calls printf: a listing has a
// million.
#pragma once

#include "cost/cost.h"

typedef struct {
    const CostModel *model;
    TimeUnit unit; // cycles only if the model has them
} TimeStyle;

// A short piece of text, passed by value so that it needs no memory of its own.
typedef struct {
    char text[79]; // ends with a NUL
    uint8_t length;
} Figure;

void figure_append(Figure *figure, const char *text);

// With zeros before it, if it has fewer than `digits`.
Figure number_figure(uint64_t number, unsigned radix, unsigned digits);
Figure address_figure(const Machine *machine, Address address);

// "487.69", without the unit. Round a best time down and a worst time up, so they stay bounds.
Figure time_figure(TimeStyle style, Time time, Rounding rounding);
// "2.30", "2.30..4.10", or "2.30..?" if there is no upper bound.
Figure range_figure(TimeStyle style, Time best, Time worst, bool unbounded);
// The same, with "~" before an estimate, and "?" for an unpriced instruction.
Figure price_figure(TimeStyle style, Price price);

// The same texts, written in place with no NUL after them. Each needs the room of a Figure, and
// returns its end.
char *format_number(char *at, uint64_t number, unsigned radix, unsigned digits);
char *format_time(char *at, TimeStyle style, Time time, Rounding rounding);
char *format_price(char *at, TimeStyle style, const Price *price);
static inline char *format_address(char *at, const Machine *machine, Address address) {
    return format_number(at, address, machine->radix, machine->address_digits);
}
// Writes a decimal number so that it ends at `end`.
void format_decimal_before(char *end, uint64_t number);

// "µs", "ns", "cycles".
const char *unit_name(TimeUnit unit);
// "PDP-11/40", or "PDP-11/40 (mmu)" with options.
const char *cpu_title(Arena *arena, const CostModel *model);
