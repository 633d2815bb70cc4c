// One line: any labels, then an assignment, a macro call, a directive or an instruction, then a
// comment. Which it is must be known before its operands are parsed, because a macro hides an
// instruction of the same name, and takes any text as arguments.
#include "asm/dec/assembler.h"

static inline bool read_word(DecAssembler *m, Word *word) {
    Cursor *cursor = &m->cursor;
    bool is_number = is_digit(cursor_peek(cursor));
    word->at = cursor->at;
    word->local = 0;
    if (!is_number)
        return cursor_name(cursor, m->names, &word->name);
    word->name.length = 0;
    const char *at = cursor->at;
    for (; at < cursor->end && is_digit(*at); at++)
        if (word->local < LOCAL_NUMBER_CAP)
            word->local = word->local * 10 + (uint32_t)(*at - '0');
    if (at == cursor->end || *at != '$')
        return false;
    cursor->at = at + 1;
    return true;
}

static bool is_location(const Word *word) {
    return is_location_counter(name_slice(&word->name));
}

static Binding *binding_of(DecAssembler *m, const Word *word) {
    Slice name = name_slice(&word->name);
    if (m->language->is_register && m->language->is_register(name))
        complain(m->reporter, word->at, "%s is a register, and cannot be a symbol",
                 word->name.text);
    if (name.length)
        return binding_entered(m, &word->name);
    if (word->local > m->language->last_local_label)
        complain(m->reporter, word->at, "the last local label is %u$",
                 m->language->last_local_label);
    return symbol_enter_local(m->assembly, word->local);
}

Binding *read_symbol(DecAssembler *m) {
    Word word;
    if (read_word(m, &word) && !is_location(&word))
        return binding_of(m, &word);
    complain(m->reporter, word.at, "expected the name of a symbol");
    return NULL;
}

bool read_listed_name(DecAssembler *m, Name *name, const char **at) {
    while (cursor_take(&m->cursor, ','))
        continue;
    *at = m->cursor.at;
    return !cursor_done(&m->cursor) && (cursor_name(&m->cursor, m->names, name) ||
                                        complain(m->reporter, *at, "expected a name"));
}

void start_local_block(DecAssembler *m) {
    if (!(m->options & OPTION_LSB))
        symbols_start_block(m->assembly);
}

static void make_global(DecAssembler *m, Binding *symbol, const char *at) {
    if (!(symbol->flags & SYMBOL_LOCAL))
        symbol->flags |= SYMBOL_GLOBAL;
    else if (m->processor.dialect.vax)
        caution(m->reporter, at, "a local label cannot be global, and stays local");
    else
        complain(m->reporter, at, "a local label cannot be global");
}

static void define_label(DecAssembler *m, const Word *word) {
    bool global = cursor_take(&m->cursor, ':');
    if (is_location(word)) {
        complain(m->reporter, word->at, "the location counter cannot be a label");
        return;
    }
    if (word->name.length)
        start_local_block(m);
    Binding *label = binding_of(m, word);
    if (global)
        make_global(m, label, word->at);
    m->language->place_label(m, label, word->at);
}

void show_value(DecAssembler *m, int32_t number) {
    Statement *statement = m->assembly->statements.current;
    statement->kind = STATEMENT_ASSIGNMENT;
    statement->value = word_of(m->assembly, number);
}

void assign_number(DecAssembler *m, Binding *symbol, int32_t number, const char *at) {
    symbol_assign(m->assembly, symbol, value_of_number(number), false, at);
    show_value(m, number);
}

// Whether a symbol can hold the value: it is a number, or an address in this module.
static bool settle(DecAssembler *m, Value *value, const char *at) {
    if (value_is_address(*value))
        return true;
    require_absolute(m, *value, "what is assigned", at);
    *value = (Value){.number = value->number, .is_register = value->is_register};
    return !m->reporter->failed;
}

// An earlier error on the line must not keep the symbol from its value.
void assemble_assignment(DecAssembler *m, Binding *symbol, const char *at) {
    cursor_take(&m->cursor, '=');
    if (cursor_take(&m->cursor, '='))
        make_global(m, symbol, at);
    bool constant = cursor_take(&m->cursor, ':');
    const char *value_at = next_place(m);
    m->reporter->failed = false;
    m->forward = NULL;
    Value value = read_early_value(m);
    if (!settle(m, &value, value_at)) {
        if (!m->assembly->recording)
            symbol_postpone(symbol, value.number);
        else if (!symbol->defined) // to spare an error at each of its uses
            symbol_assign(m->assembly, symbol, value_of_number(0), true, at);
        return;
    }
    symbol_assign(m->assembly, symbol, value, m->forward != NULL, at);
    symbol->constant |= constant;
    show_value(m, value.number);
}

void require_end(DecAssembler *m) {
    if (cursor_done(&m->cursor))
        return;
    const char *at = m->cursor.at;
    if (*at < ' ' || *at > '~')
        complain(m->reporter, at, STRAY_CHARACTER, (unsigned char)*at);
    else if (*at == '_')
        complain(m->reporter, at, "_ is no part of a name, which has letters, digits, $ and .");
    else
        complain(m->reporter, at, "the statement should end here; a comment starts with ;");
    cursor_skip_to_comment(&m->cursor);
}

static void require_even(DecAssembler *m) {
    SectionState *section = m->assembly->sections.current;
    if (section->location % 2 == 0)
        return;
    complain(m->reporter, m->operator_at, "this is at an odd address; put .EVEN before it");
    location_set(m->assembly, section->location + 1);
    m->assembly->statements.current->offset = section->location;
}

void run_operator(DecAssembler *m, const Operator *found) {
    if (found->traits & TRAIT_EVEN)
        require_even(m);
    found->run(m, found->variant);
    if (!m->goes_on)
        require_end(m);
}

void call_macro(DecAssembler *m, DecMacro *macro, const Name *name) {
    dec_call(&m->processor, macro, &m->cursor);
    m->listed_with = LIST_CALLS;
    if (!m->assembly->recording)
        return;
    void **lasting = table_slot(&m->macro_names, &m->assembly->scratch, name->text, name->length);
    if (!*lasting)
        *lasting = arena_string(m->assembly->program->arena, name->text);
    m->assembly->statements.current->kind = STATEMENT_EXPANSION;
    m->assembly->statements.current->macro = *lasting;
}

static void assemble_named(DecAssembler *m, const Word *word) {
    DecMacro *macro = dec_find(&m->processor, &word->name);
    const Operator *found = macro ? NULL : operator_find(m, &word->name);
    if (macro)
        call_macro(m, macro, &word->name);
    else if (found)
        run_operator(m, found);
    else
        m->language->assemble_other(m, word);
}

// Returns whether there was more than labels.
static bool assemble_statement(DecAssembler *m) {
    Word word;
    bool has_word = false;
    while ((has_word = read_word(m, &word)) && cursor_take(&m->cursor, ':'))
        define_label(m, &word);
    m->operator_at = word.at;
    if (!has_word && cursor_done(&m->cursor))
        return false;
    if (has_word && cursor_peek(&m->cursor) == '=') {
        if (is_location(&word) && cursor_take(&m->cursor, '='))
            m->language->move_location(m, 0);
        else
            assemble_assignment(m, binding_of(m, &word), word.at);
        require_end(m);
    } else if (has_word && word.name.length) {
        assemble_named(m, &word);
    } else {
        m->language->assemble_other(m, NULL);
    }
    return true;
}

// The cursor is at the comment, or at the end of the line.
static void take_annotations(DecAssembler *m, bool has_operator) {
    Slice comment = cursor_rest(m->cursor);
    if (m->assembly->recording && comment.length && !m->reporter->failed)
        statement_annotate(m->assembly, (Slice){comment.data + 1, comment.length - 1}, has_operator,
                           (SymbolValues){m->language->symbol_number, m});
}

static void assemble_active(DecAssembler *m) {
    bool has_operator = false;
    do {
        m->goes_on = false;
        has_operator = assemble_statement(m);
    } while (m->goes_on);
    take_annotations(m, has_operator);
}

// The directive of a line that is not being assembled, or NULL. Its labels are passed over.
static const Operator *directive_of(DecAssembler *m) {
    Word word;
    while (read_word(m, &word)) {
        if (!cursor_take(&m->cursor, ':')) {
            bool may_be = word.name.length && *word.name.text == '.';
            m->operator_at = word.at;
            return may_be && cursor_peek(&m->cursor) != '=' ? operator_find(m, &word.name) : NULL;
        }
        cursor_take(&m->cursor, ':');
    }
    return NULL;
}

static void store(DecAssembler *m) {
    const Operator *directive = directive_of(m);
    unsigned traits = directive ? directive->traits : 0;
    BlockChange change = traits & TRAIT_OPENS    ? BLOCK_OPENS
                         : traits & TRAIT_CLOSES ? BLOCK_CLOSES
                                                 : BLOCK_UNCHANGED;
    m->listed_with = LIST_DEFINITIONS;
    Stored stored = dec_store(&m->processor, change, &m->cursor);
    if (stored == STORED_LINE)
        return;
    if (stored == STORED_REPEAT) {
        m->listed_with = LIST_CALLS;
        m->assembly->statements.current->kind = STATEMENT_EXPANSION;
        m->assembly->statements.current->macro = NULL;
    }
    require_end(m);
    take_annotations(m, true);
}

static void skip(DecAssembler *m) {
    const Operator *directive = directive_of(m);
    m->listed_with = LIST_CONDITIONALS;
    if (directive && directive->traits & TRAIT_CONDITIONAL)
        directive->run(m, directive->variant);
    if (!m->processor.skipping) {
        require_end(m);
        take_annotations(m, true);
    }
}

void assemble_line(DecAssembler *m, const Line *line) {
    Assembly *assembly = m->assembly;
    m->cursor = cursor_over(line->text);
    m->listed_with = 0;
    m->must_list = false;
    assembly->operations.count = m->operations_kept;
    statement_begin(assembly, line);
    if (m->remark_closer)
        continue_remark(m);
    else if (m->processor.storing)
        store(m);
    else if (m->processor.skipping)
        skip(m);
    else
        assemble_active(m);
    if (assembly->recording) {
        assembly->statements.current->listed = line_is_listed(m, line);
        statement_end(assembly);
    }
}
