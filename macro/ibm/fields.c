#include "macro/ibm/fields.h"

Slice leading_name(Slice text) {
    size_t length = 0;
    if (text.length && starts_name(*text.data))
        while (length < text.length && continues_name(text.data[length]))
            length++;
    return (Slice){text.data, length};
}

bool is_name(Slice text) {
    return text.length && text.length <= NAME_LIMIT && leading_name(text).length == text.length;
}

Slice upper_name(Slice name, UpperName *room) {
    size_t length = name.length > NAME_LIMIT ? NAME_LIMIT + 1 : name.length;
    size_t done = 0;
    // A table reads eight bytes at once, which stalls if they were just written one by one.
    for (uint64_t word; done + sizeof word <= length; done += sizeof word) {
        memcpy(&word, name.data + done, sizeof word);
        if (word >> 1 & word & UINT64_C(0x2020202020202020)) // some may be in lower case
            break;
        memcpy(room->text + done, &word, sizeof word);
    }
    for (; done < length; done++)
        room->text[done] = upper_case(name.data[done]);
    room->text[length] = '\0';
    return (Slice){room->text, length};
}

bool has_variable(Slice text) {
    const char *end = slice_end(text);
    for (const char *at = text.data; end - at > 1; at += 2) {
        at = memchr(at, '&', (size_t)(end - at - 1));
        if (!at || starts_name(at[1]) || at[1] == '(')
            return at != NULL;
    }
    return false;
}

// L'X and T'&P open no string, but CL8'X', C'&L'X and the constant L'&VALUE' do.
static bool is_attribute_quote(const char *start, const char *quote, const char *end) {
    if (quote == start || quote + 1 == end || !quote[-1] ||
        !strchr("LTKNISD", upper_case(quote[-1])))
        return false;
    if (quote - 1 > start && (continues_name(quote[-2]) || quote[-2] == '&'))
        return false;
    const char *at = quote + 1;
    if (*at == '*' || *at == '=')
        return upper_case(quote[-1]) == 'L';
    if (*at != '&' && !starts_name(*at))
        return false;
    for (unsigned depth = 0; at < end && *at != ' ' && *at != '\''; at++) {
        if (*at == '(')
            depth++;
        else if (*at == ')' && depth)
            depth--;
        else if (!depth && !continues_name(*at) && *at != '&' && *at != '.')
            break;
    }
    return at == end || *at != '\'' || (at[-1] != ')' && at[-2] == '(');
}

// The last byte of what a quote starts; NULL if it opens a string that is never closed.
static const char *pass_quote(const char *start, const char *quote, const char *end) {
    if (is_attribute_quote(start, quote, end))
        return quote;
    return memchr(quote + 1, '\'', (size_t)(end - quote - 1));
}

// A subscript in a string may hold an attribute: '&A(N'&B)'.
static const char *pass_model_quote(const char *start, const char *quote, const char *end) {
    if (is_attribute_quote(start, quote, end))
        return quote;
    unsigned depth = 0;
    bool in_variable = false;
    for (const char *at = quote + 1; at < end; at++) {
        if (*at == '\'' && !(depth && is_attribute_quote(start, at, end)))
            return at;
        if (*at == '(' && (depth || in_variable))
            depth++;
        else if (*at == ')' && depth)
            depth--;
        in_variable = *at == '&' ? at[-1] != '&' : in_variable && continues_name(*at);
    }
    return NULL;
}

static const char *blank_after(const char *start, const char *end, bool parentheses_hide) {
    int depth = 0;
    for (const char *at = start; at < end; at++) {
        if (*at > ')')
            continue;
        if (*at == ' ' && (depth <= 0 || !parentheses_hide))
            return at;
        depth += (*at == '(') - (*at == ')');
        if (*at == '\'' && !(at = pass_model_quote(start, at, end)))
            break;
    }
    return end;
}

const char *operands_end(Slice text) {
    return blank_after(text.data, slice_end(text), false);
}

// Where the operands go on after ending at `blank`, or NULL if they do not.
static const char *resumption(const Written *written, const char *blank) {
    const char *end = slice_end(written->text);
    if (!written->continued || blank == end || blank[-1] != ',')
        return NULL;
    const char *next =
        written->text.data + written_next_card(written, (size_t)(blank - written->text.data));
    return next < end ? next : NULL;
}

static void append_remark(Text *remarks, Slice remark) {
    remark = without_blanks(remark);
    if (remark.length) {
        text_put(remarks, " ");
        text_append(remarks, remark.data, remark.length);
    }
}

static void rejoin(const Written *written, OperandStyle style, Arena *arena, Fields *fields) {
    const char *start = written->text.data, *end = slice_end(written->text);
    const char *blank = slice_end(fields->operands);
    Text text = {0}, remarks = {0};
    text_append(&text, start, (size_t)(blank - start));
    bool late = false;
    for (const char *next; !late && (next = resumption(written, blank));) {
        append_remark(&remarks, slice_between(blank, next));
        blank = blank_after(next, end, style == OPERANDS_OF_CONDITION);
        text_append(&text, next, (size_t)(blank - next));
        late = blank == next;
    }
    size_t operands_stop = text.length, last_remark = text.length + remarks.length + 1;
    append_remark(&remarks, slice_between(blank, end));
    text_append(&text, remarks.data, remarks.length);
    const char *copy = arena_copy(arena, text.data, text.length);
    *fields = (Fields){
        .text = {copy, text.length},
        .name = {copy, written->name_length},
        .operation = {copy + written->operation_at, written->operation_length},
        .operands = slice_between(copy + (fields->operands.data - start), copy + operands_stop),
        .remarks = without_blanks(slice_between(copy + operands_stop, copy + text.length)),
        .rejoined = true,
        .ignored = late ? copy + last_remark : NULL,
    };
    text_free(&text);
    text_free(&remarks);
}

void fields_split(const Written *written, OperandStyle style, Arena *arena, Fields *fields) {
    Slice operation = written_operation(written);
    const char *end = slice_end(written->text);
    const char *operands = after_blanks(slice_end(operation), end);
    const char *blank = blank_after(operands, end, style == OPERANDS_OF_CONDITION);
    *fields = (Fields){
        .text = written->text,
        .name = written_name(written),
        .operation = operation,
        .operands = slice_between(operands, blank),
        .remarks = slice_between(after_blanks(blank, end), end),
    };
    bool stands_for_none = style == OPERANDS_OF_ASSEMBLER && blank == operands + 1;
    if (!stands_for_none && resumption(written, blank))
        rejoin(written, style, arena, fields);
}

const char *operand_end(Slice list, const char **unpaired) {
    const char *end = slice_end(list), *outermost = NULL;
    unsigned depth = 0;
    *unpaired = NULL;
    for (const char *at = list.data; at < end; at++) {
        if (*at > ',')
            continue;
        if (*at == ',' && !depth)
            return at;
        if (*at == '(' && !depth++) {
            outermost = at;
        } else if (*at == ')' && depth) {
            depth--;
        } else if (*at == ')') {
            *unpaired = at;
        } else if (*at == '\'') {
            *unpaired = at;
            if (!(at = pass_quote(list.data, at, end)))
                return end;
            *unpaired = NULL;
        }
    }
    if (depth)
        *unpaired = outermost;
    return end;
}

// Counts the items, and finds the one at `place`.
static size_t walk_sublist(Slice operand, size_t place, Slice *item) {
    Slice whole = {operand.data, place == 1 ? operand.length : 0};
    *item = whole;
    if (operand.length < 2 || *operand.data != '(' || slice_end(operand)[-1] != ')')
        return operand.length > 0;
    const char *end = slice_end(operand) - 1;
    size_t count = 0;
    for (const char *at = operand.data + 1; at <= end;) {
        const char *unpaired;
        const char *stop = operand_end(slice_between(at, end), &unpaired);
        if (unpaired) { // as in (A)+(B)
            *item = whole;
            return 1;
        }
        if (++count == place)
            *item = slice_between(at, stop);
        at = stop + 1;
    }
    return count;
}

size_t sublist_count(Slice operand) {
    Slice none;
    return walk_sublist(operand, 0, &none);
}

Slice sublist_item(Slice operand, size_t place) {
    Slice item;
    walk_sublist(operand, place, &item);
    return item;
}

static unsigned digit_value(char digit) {
    char letter = upper_case(digit);
    return is_digit(digit)                  ? (unsigned)(digit - '0')
           : letter >= 'A' && letter <= 'F' ? (unsigned)(letter - 'A' + 10)
                                            : UINT8_MAX;
}

static const char *read_digits(const char *at, const char *end, unsigned radix, uint64_t *value) {
    for (; at < end && digit_value(*at) < radix && *value <= UINT32_MAX; at++)
        *value = *value * radix + digit_value(*at);
    return at;
}

static const char *read_characters(const Codepage *codepage, const char *at, const char *end,
                                   uint64_t *value) {
    for (unsigned count = 0; at < end && count < sizeof(int32_t); count++) {
        bool doubled = (*at == '\'' || *at == '&') && at + 1 < end && at[1] == *at;
        if (*at == '\'' && !doubled)
            break;
        at += doubled;
        int code = codepage_take(codepage, &at, end);
        if (code == NO_CODE)
            return end;
        *value = *value << 8 | (unsigned)code;
    }
    return at;
}

size_t self_defining_term(const Codepage *codepage, Slice text, int32_t *value) {
    const char *end = slice_end(text);
    uint64_t number = 0;
    const char *at = read_digits(text.data, end, 10, &number);
    if (number > INT32_MAX)
        return 0;
    if (at == text.data && text.length > 3 && at[1] == '\'') {
        char type = upper_case(*at);
        const char *first = at + 2;
        at = type == 'X'   ? read_digits(first, end, 16, &number)
             : type == 'B' ? read_digits(first, end, 2, &number)
             : type == 'C' ? read_characters(codepage, first, end, &number)
                           : first;
        if (at == first || at == end || *at++ != '\'' || number > UINT32_MAX)
            return 0;
    }
    *value = (int32_t)(uint32_t)number;
    return (size_t)(at - text.data);
}
