// One statement in one pass, and what the operations share for reading their operands.
#include <strings.h>

#include "asm/s370/assembler.h"
#include "base/scan.h"

void h_open(AsmH *h, Assembly *assembly, const Codepage *codepage) {
    *h = (AsmH){.assembly = assembly,
                .reporter = &assembly->reporter,
                .scratch = &assembly->scratch,
                .codepage = codepage};
    h_parser_open(&h->parser, h->scratch);
    text_string(&h->bytes);
}

void h_close(AsmH *h) {
    h_parser_close(&h->parser);
    text_free(&h->bytes);
}

void h_start_pass(AsmH *h, bool recording) {
    Assembly *assembly = h->assembly;
    assembly_rewind(assembly, recording);
    assembly->clock.answers.count = 0; // passes settle the clock here, so it has none to replay
    h->pass++;
    h->encoding = recording || assembly->clock.running;
    h->guessed = assembly->clock.running;
    h->moved = h->ended = false;
    h->statements = h->usings.active = 0;
    h->pushed_usings.count = h->pushed_printings.count = 0;
    h->printing = (Printing){0};
    h->pool = h->next_time = h->next_reproduced = 0;
    h_rewind_symbols(h);
    h_rewind_sections(h);
    if (recording)
        h_publish_symbols(h);
}

// ---- Operands

const HPhrase *h_read(AsmH *h, HGoal goal, Slice text) {
    const HPhrase *phrase = h_parse(&h->parser, goal, text);
    if (!phrase->problem)
        return phrase;
    complain(h->reporter, phrase->problem_at, "%s", phrase->problem);
    return NULL;
}

const HPhrase *h_read_operands(AsmH *h, Index most) {
    const HPhrase *phrase = h_read(h, H_GOAL_OPERANDS, h->record->operands);
    if (!phrase || phrase->operands.count <= most || !phrase->nodes.count)
        return phrase;
    const char *name = h->record->operation->name;
    for (Index i = most; i < phrase->operands.count; i++) {
        const HOperand *extra = &phrase->operands.items[i];
        if (extra->value.count)
            complain(h->reporter, extra->at, "%s takes no more than %u operand%s", name, most,
                     most == 1 ? "" : "s");
    }
    caution(h->reporter, phrase->operands.items[most].at - 1, "nothing follows this comma");
    return phrase;
}

HOperand h_operand(const HPhrase *phrase, Index index) {
    return index < phrase->operands.count ? phrase->operands.items[index]
                                          : (HOperand){.at = phrase->end};
}

bool h_next_word(Slice *list, Slice *word) {
    if (!list->data)
        return false;
    const char *comma = memchr(list->data, ',', list->length);
    *word = (Slice){list->data, comma ? (size_t)(comma - list->data) : list->length};
    *list = comma ? (Slice){comma + 1, list->length - word->length - 1} : (Slice){0};
    return true;
}

// ---- Lines that a statement makes

bool h_is_listed(const AsmH *h) {
    return !h->printing.off && !(h->printing.nogen && h->record->generated);
}

bool h_afford(AsmH *h, uint32_t statements) {
    return (h->statements += statements) <= STATEMENTS_LIMIT || statements_refuse(h->assembly);
}

void h_begin_line(AsmH *h, Line *line, Slice text) {
    Statement *statement = h_statement(h);
    if (statement->kind != STATEMENT_EXPANSION) {
        statement->kind = STATEMENT_EXPANSION;
        statement->macro = NULL;
    }
    *line = h->record->line;
    line->text = text;
    line->written.length = 0;
    line->origin = LINE_OF_REPEAT;
    line->lasting = false;
    line->depth++;
    statement_begin(h->assembly, line);
}

void h_end_line(AsmH *h, bool listed) {
    h_statement(h)->listed = listed;
    statement_end(h->assembly);
    statement_resume(h->assembly, &h->record->line);
}

// ---- Statements

Record *h_make_record(AsmH *h, Line line, Slice name, const char *operation, Slice operands) {
    Record *record = NEW(h->scratch, Record);
    *record = (Record){.line = line,
                       .name = name,
                       .operands = operands,
                       .operation_at = line.text.data,
                       .operation = h_find_operation(h, slice_of(operation)),
                       .kind = IBM_ORDINARY};
    return record;
}

static void run(AsmH *h, const Record *record) {
    const Operation *operation = record->operation;
    if (record->name.length && operation->name_use == NAME_REFUSED)
        caution(h->reporter, record->name.data, "%s takes no name, so this one is ignored",
                operation->name);
    operation->run(h, operation->variant);
}

// Remarks have no mark of their own, so an annotation may start at any word of them.
static Slice annotated_part(const Record *record) {
    static const char word[] = "tickasm";
    Slice text = record->remarks;
    const char *end = text.data + text.length;
    if (record->kind == IBM_COMMENT) {
        while (text.data < end && (*text.data == '*' || *text.data == '.'))
            text.data++;
        return slice_between(text.data, end);
    }
    for (const char *at = text.data; at + strlen(word) < end; at++)
        if ((at == text.data || at[-1] == ' ' || at[-1] == '\xa0') && at[strlen(word)] == ':' &&
            strncasecmp(at, word, strlen(word)) == 0)
            return slice_between(at, end);
    return text;
}

// A statement that makes nothing, such as DS 0H, passes its annotation to the next that does.
static void annotate(AsmH *h, const Record *record) {
    Slice remarks = record->remarks;
    if (record->kind == IBM_DONE || !remarks.length || !memchr(remarks.data, ':', remarks.length) ||
        h->reporter->failed)
        return;
    const Statement *statement = h_statement(h);
    statement_annotate(h->assembly, annotated_part(record),
                       statement->size || record->kind == IBM_CALL, h_symbol_values(h));
}

static void finish(AsmH *h, const Record *record, bool was_listed) {
    Statement *statement = h_statement(h);
    statement->listed = was_listed || h_is_listed(h) || record->kind == IBM_NOTE ||
                        statement->kind == STATEMENT_CLOCK_SHOW;
    statement->abridged = statement->kind == STATEMENT_DATA && !h->printing.data;
    annotate(h, record);
    statement_end(h->assembly);
}

void h_assemble(AsmH *h, Record *record) {
    Assembly *assembly = h->assembly;
    h->record = record;
    h->reporter->line = &record->line;
    h->reporter->failed = h->takes_literals = false;
    h->lacking = NULL;
    h->here = (Here){h->counter->unit->id, 1, h_location(h)};
    bool is_written = record->line.file != NO_INDEX;
    bool was_listed = h_is_listed(h);
    if (!h_afford(h, 1))
        return;
    if (is_written)
        statement_begin(assembly, &record->line);
    if (record->kind == IBM_ORDINARY) {
        run(h, record);
    } else if (record->kind == IBM_CALL) {
        h_statement(h)->kind = STATEMENT_EXPANSION;
        h_statement(h)->macro = record->macro;
    } else if (record->kind == IBM_UNKNOWN) { // its name is defined, to spare an error at each use
        h->reporter->failed = true;
        h_define_label(h, (Attributes){1, .type = h_code_of(h, 'U')});
    }
    if (h->woken.count)
        h_wake_equates(h);
    if (is_written && assembly->recording)
        finish(h, record, was_listed);
}
