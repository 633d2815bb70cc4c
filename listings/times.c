#include "listings/times.h"

#include <sys/param.h>

void figure_append(Figure *figure, const char *text) {
    size_t length = figure->length;
    while (*text && length < sizeof figure->text - 1)
        figure->text[length++] = *text++;
    figure->text[length] = '\0';
    figure->length = (uint8_t)length;
}

static const char digit_pairs[] = "0001020304050607080910111213141516171819"
                                  "2021222324252627282930313233343536373839"
                                  "4041424344454647484950515253545556575859"
                                  "6061626364656667686970717273747576777879"
                                  "8081828384858687888990919293949596979899";

void format_decimal_before(char *end, uint64_t number) {
    for (; number >= 100; number /= 100)
        memcpy(end -= 2, digit_pairs + number % 100 * 2, 2);
    if (number >= 10)
        memcpy(end - 2, digit_pairs + number * 2, 2);
    else
        end[-1] = (char)('0' + number);
}

// Inlined, so that a constant radix needs no division.
static inline unsigned digits_in(uint64_t number, unsigned radix) {
    unsigned count = 1;
    for (uint64_t power = 1, rest = number / radix; power <= rest; power *= radix)
        count++;
    return count;
}

static inline char *format_decimal(char *at, uint64_t number) {
    at += digits_in(number, 10);
    format_decimal_before(at, number);
    return at;
}

static inline char *format_in_radix(char *at, uint64_t number, unsigned radix, unsigned digits) {
    char *end = at + MAX(digits, digits_in(number, radix));
    for (char *digit = end; digit > at; number /= radix)
        *--digit = "0123456789ABCDEF"[number % radix];
    return end;
}

char *format_number(char *at, uint64_t number, unsigned radix, unsigned digits) {
    return radix == 8                   ? format_in_radix(at, number, 8, digits)
           : radix == 16                ? format_in_radix(at, number, 16, digits)
           : radix == 10 && digits == 1 ? format_decimal(at, number)
                                        : format_in_radix(at, number, radix, digits);
}

static unsigned decimals_of(TimeStyle style) {
    if (style.unit == UNIT_CYCLES)
        return style.model->unit != UNIT_CYCLES ? 1 : style.model->has_fractions ? 2 : 0;
    return style.unit == UNIT_NS ? 0 : 2;
}

// Returns the size of the number.
static uint64_t format_sign(char **at, int64_t number) {
    if (number >= 0)
        return (uint64_t)number;
    *(*at)++ = '-';
    return -(uint64_t)number;
}

static char *format_thousandths(char *at, int64_t thousandths, unsigned decimals,
                                Rounding rounding) {
    static const uint64_t thousandths_in_last_digit[] = {1000, 100, 10};
    uint64_t step = thousandths_in_last_digit[decimals];
    uint64_t size = format_sign(&at, thousandths);
    if (rounding == ROUND_NEAREST)
        size += step / 2;
    else if ((rounding == ROUND_UP) != (thousandths < 0))
        size += step - 1;
    at = format_decimal(at, size / 1000);
    *at = '.';
    memcpy(at + 1, digit_pairs + (size_t)((unsigned)(size % 1000) / 10 * 2), 2);
    return decimals ? at + 1 + decimals : at;
}

static char *format_text(char *at, const char *text) {
    return mempcpy(at, text, strlen(text));
}

static char *format_converted(char *at, TimeStyle style, Time time, Rounding rounding) {
    if (style.unit == UNIT_NS && style.model->unit == UNIT_US) { // thousandths of it might overflow
        uint64_t size = format_sign(&at, time);
        return format_decimal(at, size);
    }
    int64_t thousandths = 0;
    return cost_in_unit(style.model, time, style.unit, &thousandths)
               ? format_thousandths(at, thousandths, decimals_of(style), rounding)
               : format_text(at, "overflow");
}

char *format_time(char *at, TimeStyle style, Time time, Rounding rounding) {
    return style.unit == style.model->unit
               ? format_thousandths(at, time, decimals_of(style), rounding)
               : format_converted(at, style, time, rounding);
}

static char *format_range(char *at, TimeStyle style, Time best, Time worst, bool unbounded) {
    if (best == worst && !unbounded)
        return format_time(at, style, best, ROUND_NEAREST);
    at = format_text(format_time(at, style, best, ROUND_DOWN), "..");
    return unbounded ? format_text(at, "?") : format_time(at, style, worst, ROUND_UP);
}

char *format_price(char *at, TimeStyle style, const Price *price) {
    if (price->unbounded && price->best == 0)
        return format_text(at, "?");
    if (price->estimated)
        *at++ = '~';
    return format_range(at, style, price->best, price->worst, price->unbounded);
}

static const Figure *ended_at(Figure *figure, char *end) {
    *end = '\0';
    figure->length = (uint8_t)(end - figure->text);
    return figure;
}

Figure number_figure(uint64_t number, unsigned radix, unsigned digits) {
    Figure figure;
    digits = MIN(digits, sizeof figure.text - 1);
    return *ended_at(&figure, format_number(figure.text, number, radix, digits));
}

Figure address_figure(const Machine *machine, Address address) {
    return number_figure(address, machine->radix, machine->address_digits);
}

Figure time_figure(TimeStyle style, Time time, Rounding rounding) {
    Figure figure;
    return *ended_at(&figure, format_time(figure.text, style, time, rounding));
}

Figure range_figure(TimeStyle style, Time best, Time worst, bool unbounded) {
    Figure figure;
    return *ended_at(&figure, format_range(figure.text, style, best, worst, unbounded));
}

Figure price_figure(TimeStyle style, Price price) {
    Figure figure;
    return *ended_at(&figure, format_price(figure.text, style, &price));
}

const char *unit_name(TimeUnit unit) {
    static const char *const names[] = {[UNIT_NS] = "ns",
                                        [UNIT_US] = "µs",
                                        [UNIT_MS] = "ms",
                                        [UNIT_S] = "s",
                                        [UNIT_CYCLES] = "cycles"};
    return names[unit];
}

const char *cpu_title(Arena *arena, const CostModel *model) {
    const char *options = strchr(model->name, ':');
    return options ? arena_printf(arena, "%s (%s)", model->title, options + 1) : model->title;
}
