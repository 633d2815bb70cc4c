// The directives that change how the source is listed, and those that only say something.
#include "asm/dec/assembler.h"

static void report_unknown(DecAssembler *m, const OptionName *options, const Name *name,
                           const char *at) {
    Text names = {0};
    for (; options->name; options++)
        text_printf(&names, " %s", options->name);
    complain(m->reporter, at, "%s is not one of the options:%s", name->text, text_string(&names));
    text_free(&names);
}

unsigned read_listed_options(DecAssembler *m, const OptionName *options, bool on) {
    unsigned named = 0;
    Name name;
    for (const char *at; read_listed_name(m, &name, &at);) {
        const OptionName *option = options;
        while (option->name && !is_keyword(m, &name, option->name))
            option++;
        if (!option->name && !m->reporter->failed)
            report_unknown(m, options, &name, at);
        named |= option->option;
    }
    m->options = on ? m->options | named : m->options & ~named;
    return named;
}

void do_list(DecAssembler *m, int variant) {
    if (cursor_done(&m->cursor)) {
        m->listing_level += variant ? 1 : -1;
        m->listed_with = LIST_CONTROLS;
    }
    read_listed_options(m, m->language->listing_options, variant);
}

// A level above zero overrides the options, and one below zero hides everything.
bool line_is_listed(const DecAssembler *m, const Line *line) {
    bool is_wanted = (m->options & m->listed_with) == m->listed_with;
    if (m->must_list || m->reporter->failed)
        return true;
    if (m->listing_level && m->listed_with != LIST_CONTROLS)
        return m->listing_level > 0;
    if (line->origin == LINE_OF_FILE || m->options & LIST_EXPANSIONS)
        return is_wanted;
    uint8_t kind = m->assembly->statements.current->kind;
    return m->options & LIST_EXPANDED_CODE &&
           (kind == STATEMENT_INSTRUCTION || kind == STATEMENT_DATA);
}

void do_cross(DecAssembler *m, int variant) {
    if (cursor_done(&m->cursor))
        m->options = variant ? m->options | OPTION_CRF : m->options & ~(unsigned)OPTION_CRF;
    m->assembly->cross_reference = m->wants_uses && m->options & OPTION_CRF;
    Name name;
    for (const char *at; read_listed_name(m, &name, &at);)
        binding_entered(m, &name)->unlisted = !variant;
}

static Slice trimmed(Cursor text) {
    cursor_peek(&text);
    while (text.end > text.at && is_blank(text.end[-1]))
        text.end--;
    return cursor_rest(text);
}

static void set_heading(DecAssembler *m, Slice title) {
    Statement *statement = m->assembly->statements.current;
    if (!m->assembly->recording)
        return;
    statement->kind = STATEMENT_HEADING;
    statement->heading = arena_copy(m->assembly->program->arena, title.data, title.length);
}

// All the rest of the line is the title, but for an annotation.
void do_heading(DecAssembler *m, int variant) {
    (void)variant;
    Cursor title = m->cursor;
    const char *comment = memchr(title.at, ';', cursor_rest(title).length);
    Slice words;
    if (comment && annotation_find(cursor_rest((Cursor){comment + 1, title.end}), &words))
        title.end = comment;
    m->cursor.at = title.end;
    set_heading(m, trimmed(title));
}

void do_page(DecAssembler *m, int variant) {
    (void)variant;
    set_heading(m, slice_of(""));
}

// The value, if there is one, and the comment.
static void read_message(DecAssembler *m, Text *message) {
    if (!cursor_done(&m->cursor)) {
        Value value = read_value(m, GOAL_EXPRESSION);
        if (!m->reporter->failed && value.kind != VALUE_EXTERNAL)
            text_printf(message, m->assembly->program->machine->radix == 8 ? " %06o" : " %d",
                        word_of(m->assembly, value.number));
    }
    if (cursor_done(&m->cursor) && m->cursor.at < m->cursor.end) {
        Slice comment = trimmed((Cursor){m->cursor.at + 1, m->cursor.end});
        text_printf(message, ": %.*s", SLICE_ARGUMENTS(comment));
    }
}

void do_message(DecAssembler *m, int variant) {
    m->must_list = true;
    bool failed = m->reporter->failed;
    bool quiet = m->reporter->quiet;
    Text message = {0};
    m->reporter->quiet |= variant == SEVERITY_ERROR; // whatever is wrong, the message matters more
    read_message(m, &message);
    if (variant == SEVERITY_ERROR) {
        m->reporter->quiet = quiet;
        m->reporter->failed = failed;
        complain(m->reporter, m->operator_at, ".ERROR%s", text_string(&message));
    } else if (variant == SEVERITY_WARNING) {
        caution(m->reporter, m->operator_at, ".WARN%s", text_string(&message));
    } else if (!quiet && !m->reporter->failed && m->messages++ < DIAGNOSTICS_SHOWN) {
        Location where = line_location(m->reporter, m->reporter->line, m->operator_at);
        where.text = (Slice){0};
        report_note(m->reporter->diagnostics, where, ".PRINT%s", text_string(&message));
    }
    text_free(&message);
}

void continue_remark(DecAssembler *m) {
    if (memchr(m->cursor.at, m->remark_closer, cursor_rest(m->cursor).length))
        m->remark_closer = 0;
    m->cursor.at = m->cursor.end;
}

void do_remark(DecAssembler *m, int variant) {
    (void)variant;
    if (next_place(m) == m->cursor.end) {
        complain(m->reporter, m->cursor.at, "expected the character that will end the remark");
        return;
    }
    m->remark_closer = *m->cursor.at++;
    m->remark_from = (Opening){m->reporter->line->file, m->reporter->line->number};
    continue_remark(m);
}

void do_nothing(DecAssembler *m, int variant) {
    (void)m, (void)variant;
}
