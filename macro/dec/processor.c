// A repeat block is a macro with no name, called as soon as it is stored, whose body is read once
// for each trip. Each file or expansion being read has a frame. A frame stays until the line after
// its last is asked for, so a line's callers are all still there to be reported.
#include "macro/dec/processor.h"

#include <stdlib.h>

#include "macro/dec/body.h"
#include "macro/dec/vax_text.h"

struct DecEntry {
    Name name;
    DecMacro *macro; // or NULL
    DecEntry *older;
};

struct DecMacro {
    DecEntry *entry; // NULL for a repeat block
    Formals formals;
    Text body;
    unsigned holders; // a macro may be deleted or defined again while it is being expanded
    // Of a repeat block.
    Actuals items;
    uint32_t trips;
};

struct DecFrame {
    Line line;
    Text altered; // the line's text, if it had to be joined, put in upper case or worked out
    Source source;
    DecMacro *macro; // or NULL for a file
    Actuals actuals;
    BodyReader reader;
    uint32_t trips_left;
    Index conditionals; // that were open before it
    bool finished;
};

static void release(DecMacro *macro) {
    if (!macro || --macro->holders)
        return;
    formals_free(&macro->formals);
    text_free(&macro->body);
    actuals_free(&macro->items);
    free(macro);
}

static void pop(DecProcessor *processor) {
    release(processor->frames.items[--processor->depth]->macro);
}

static void start_afresh(DecProcessor *processor) {
    while (processor->depth)
        pop(processor);
    release(processor->storing);
    processor->storing = NULL;
    processor->conditionals.count = 0;
    processor->skipping = processor->upper_case = false;
    processor->columns = 0;
    processor->arguments.labels_made = 0;
    processor->lines_left = EXPANSION_LINES_LIMIT;
    processor->bytes_left = EXPANSION_BYTES_LIMIT;
    processor->reporter->line = NULL;
}

void dec_open(DecProcessor *processor, DecDialect dialect, Reporter *reporter, Arena *arena) {
    *processor = (DecProcessor){.dialect = dialect, .reporter = reporter, .arena = arena};
    processor->arguments = (ArgumentReader){&processor->dialect, reporter, 0};
    start_afresh(processor);
}

void dec_close(DecProcessor *processor) {
    start_afresh(processor);
    dec_delete_all(processor);
    EACH(frame, processor->frames) {
        text_free(&(*frame)->altered);
        actuals_free(&(*frame)->actuals);
        text_free(&(*frame)->reader.buffer);
    }
}

void dec_finish(DecProcessor *processor) {
    Reporter *reporter = processor->reporter;
    Opening opening = processor->storing              ? processor->stored_from
                      : processor->conditionals.count ? LAST(processor->conditionals).opening
                                                      : (Opening){0};
    Line line = {.file = opening.file, .number = opening.number};
    reporter->line = &line;
    reporter->failed = false;
    if (processor->storing)
        give_up(reporter, NULL, "the %s that starts here is never closed by %s",
                processor->storing->entry ? "macro" : "repeat block",
                processor->storing->entry ? ".ENDM" : ".ENDR");
    else if (processor->skipping)
        complain(reporter, NULL,
                 "the conditional that starts here is never closed by .ENDC, so "
                 "the rest of the source is skipped");
    else if (processor->conditionals.count)
        caution(reporter, NULL, "the conditional that starts here is never closed by .ENDC");
    start_afresh(processor);
}

// The frame to be filled in, which `enter` then makes the innermost. NULL past the limit.
static DecFrame *spare_frame(DecProcessor *processor) {
    if (processor->depth == NESTING_LIMIT) {
        give_up(processor->reporter, NULL,
                "macros, repeat blocks and included files are nested past the limit of %d levels",
                NESTING_LIMIT);
        return NULL;
    }
    if (processor->depth == processor->frames.count) {
        DecFrame *frame = NEW(processor->arena, DecFrame);
        PUSH(processor->arena, processor->frames, frame);
    }
    return processor->frames.items[processor->depth];
}

static void enter(DecProcessor *processor, DecFrame *frame, DecMacro *macro, uint32_t trips) {
    unsigned depth = processor->depth++;
    frame->line = (Line){
        .origin = !macro         ? LINE_OF_FILE
                  : macro->entry ? LINE_OF_MACRO
                                 : LINE_OF_REPEAT,
        .depth = depth,
        .caller = depth ? &processor->frames.items[depth - 1]->line : NULL,
        .macro = macro && macro->entry ? macro->entry->name.text : NULL,
    };
    frame->macro = macro;
    frame->conditionals = processor->conditionals.count;
    frame->finished = macro && (!trips || !macro->body.length);
    if (macro) {
        macro->holders++;
        frame->trips_left = trips;
        frame->reader = (BodyReader){.body = &macro->body,
                                     .actuals = macro->entry ? &frame->actuals : &macro->items,
                                     .buffer = frame->reader.buffer};
    }
}

void dec_include(DecProcessor *processor, Source source) {
    DecFrame *frame = spare_frame(processor);
    if (!frame)
        return;
    frame->source = source;
    enter(processor, frame, NULL, 1);
}

static bool next_of_source(const DecProcessor *processor, Source *source, Line *line, Text *room) {
    return processor->dialect.vax ? vax_source_next(source, line, room) : source_next(source, line);
}

static bool read_line(DecProcessor *processor, DecFrame *frame) {
    if (frame->finished)
        return false;
    frame->line.lasting = !frame->macro;
    if (!frame->macro)
        return next_of_source(processor, &frame->source, &frame->line, &frame->altered);
    BodyReader *reader = &frame->reader;
    if (reader->position == reader->body->length) {
        if (--frame->trips_left == 0)
            return false;
        reader->position = 0;
        reader->first_actual++;
    }
    body_next(reader, &processor->dialect, processor->bytes_left, &frame->line);
    return true;
}

static void deliver(const DecProcessor *processor, DecFrame *frame) {
    Slice *text = &frame->line.text;
    if (processor->columns && text->length > processor->columns)
        text->length = processor->columns;
    if (processor->upper_case) {
        frame->altered.length = 0;
        char *copy = text_extend(&frame->altered, text->length);
        for (size_t i = 0; i < text->length; i++)
            copy[i] = upper_case(text->data[i]);
        text->data = copy;
        frame->line.lasting = false;
    }
}

bool dec_afford(DecProcessor *processor, size_t lines, size_t bytes) {
    if (lines > processor->lines_left)
        return give_up(processor->reporter, NULL, "the source expands past the limit of %d lines",
                       EXPANSION_LINES_LIMIT);
    if (bytes > processor->bytes_left)
        return give_up(processor->reporter, NULL, "the source expands past the limit of %d MiB",
                       EXPANSION_BYTES_LIMIT >> 20);
    processor->lines_left -= lines;
    processor->bytes_left -= bytes;
    return true;
}

static bool may_deliver(DecProcessor *processor, const DecFrame *frame) {
    const Line *line = &frame->line;
    if (processor->source_lines >= processor->last_line && processor->last_line) {
        processor->reporter->stopped = true;
        return false;
    }
    if (!line->depth && ++processor->source_lines > SOURCE_LINES_LIMIT)
        return give_up(processor->reporter, NULL, "the source is over the limit of %d lines",
                       SOURCE_LINES_LIMIT);
    if (line->text.length > LINE_BYTES_LIMIT && !frame->macro)
        return give_up(processor->reporter, NULL, "this line is over the limit of %d MiB",
                       LINE_BYTES_LIMIT >> 20);
    return !line->depth || dec_afford(processor, 1, line->text.length);
}

static void close_conditionals(DecProcessor *processor, const DecFrame *frame) {
    while (processor->conditionals.count > frame->conditionals)
        dec_end_if(processor);
}

// The operators in a body that is being stored wait until that body is expanded.
static bool work_out_operators(DecProcessor *processor, DecFrame *frame) {
    if (processor->storing || processor->skipping)
        return true;
    size_t effort = vax_string_operators(&processor->dialect, &frame->line.text, &frame->altered,
                                         processor->bytes_left);
    return dec_afford(processor, 0, effort);
}

const Line *dec_next(DecProcessor *processor) {
    Reporter *reporter = processor->reporter;
    for (; processor->depth && !reporter->stopped; pop(processor)) {
        DecFrame *frame = processor->frames.items[processor->depth - 1];
        if (!read_line(processor, frame)) {
            if (processor->dialect.vax && frame->macro)
                close_conditionals(processor, frame);
            continue;
        }
        reporter->line = &frame->line;
        reporter->failed = false;
        if (!may_deliver(processor, frame))
            return NULL;
        deliver(processor, frame);
        if (processor->dialect.vax && frame->macro && !work_out_operators(processor, frame))
            return NULL;
        return &frame->line;
    }
    reporter->line = NULL;
    return NULL;
}

static Opening here(const DecProcessor *processor) {
    return (Opening){processor->reporter->line->file, processor->reporter->line->number};
}

static DecMacro *begin_body(DecProcessor *processor) {
    DecMacro *macro = must_have(calloc(1, sizeof *macro));
    macro->holders = 1;
    processor->storing = macro;
    processor->stored_from = here(processor);
    processor->open_blocks = 1;
    return macro;
}

static DecEntry *entry_for(DecProcessor *processor, const Name *name) {
    void **slot = table_slot(&processor->macros, processor->arena, name->text, name->length);
    if (!*slot) {
        DecEntry *entry = NEW(processor->arena, DecEntry);
        *entry = (DecEntry){.name = *name, .older = processor->newest_entry};
        *slot = processor->newest_entry = entry;
    }
    return *slot;
}

// A definition that has no name is stored all the same, as a block that is repeated no times.
void dec_begin_macro(DecProcessor *processor, Cursor *cursor) {
    DecMacro *macro = begin_body(processor);
    Name name;
    if (!cursor_name(cursor, processor->dialect.names, &name)) {
        complain(processor->reporter, cursor->at, "expected the name of the macro");
        return;
    }
    macro->entry = entry_for(processor, &name);
    formals_read(&processor->arguments, cursor, &macro->formals);
}

void dec_begin_repeat(DecProcessor *processor, uint32_t count) {
    begin_body(processor)->trips = count;
}

// VAX MACRO's .IRP may do without the brackets round its list.
static Slice read_list(DecProcessor *processor, Cursor *cursor, bool of_characters) {
    if (!processor->dialect.vax || of_characters || cursor_peek(cursor) == '<')
        return argument_read(&processor->arguments, cursor);
    Cursor list = *cursor;
    while (!cursor_done(cursor))
        if (!cursor_take(cursor, ','))
            argument_read(&processor->arguments, cursor);
    list.end = cursor->at;
    return cursor_rest(list);
}

void dec_begin_list(DecProcessor *processor, Cursor *cursor, bool of_characters) {
    DecMacro *block = begin_body(processor);
    Formal formal = {0};
    bool bracketed = cursor_take(cursor, '<');
    if (!cursor_name(cursor, processor->dialect.names, &formal.name) ||
        (bracketed && !cursor_take(cursor, '>'))) {
        complain(processor->reporter, cursor->at, "expected the name of a parameter");
        return;
    }
    formals_add(&block->formals, formal);
    cursor_take(cursor, ',');
    Slice list = read_list(processor, cursor, of_characters);
    // Its items take memory, even if the block has no lines.
    if (!dec_afford(processor, 0, list.length))
        return;
    if (of_characters)
        actuals_of_characters(&processor->arguments, list, &block->items);
    else
        actuals_of_list(&processor->arguments, list, &block->items);
    block->trips = block->items.count;
}

static void install(DecProcessor *processor) {
    DecMacro *macro = processor->storing;
    processor->storing = NULL;
    release(macro->entry->macro);
    macro->entry->macro = macro;
}

// In VAX MACRO, the labels on the line that ends a body belong to the body.
static void store_labels(DecProcessor *processor, Line line) {
    Cursor rest = cursor_over(line.text);
    if (!processor->dialect.vax || !vax_skip_labels(&rest))
        return;
    line.text.length = (size_t)(rest.at - line.text.data);
    body_append(&processor->storing->body, &line, &processor->storing->formals,
                &processor->dialect);
}

static Stored end_body(DecProcessor *processor, Cursor *operands) {
    DecMacro *macro = processor->storing;
    Name name;
    store_labels(processor, *processor->reporter->line);
    cursor_peek(operands);
    const char *at = operands->at;
    if (processor->dialect.vax) // which takes no notice of the name
        cursor_skip_to_comment(operands);
    bool named = cursor_name(operands, processor->dialect.names, &name);
    if (macro->entry) {
        if (named && !name_is(&name, macro->entry->name.text))
            complain(processor->reporter, at, "this ends the macro %s, not %s",
                     macro->entry->name.text, name.text);
        install(processor);
        return STORED_MACRO;
    }
    processor->storing = NULL;
    DecFrame *frame = spare_frame(processor);
    if (frame)
        enter(processor, frame, macro, macro->trips);
    release(macro);
    return STORED_REPEAT;
}

Stored dec_store(DecProcessor *processor, BlockChange change, Cursor *operands) {
    if (change == BLOCK_OPENS)
        processor->open_blocks++;
    else if (change == BLOCK_CLOSES && --processor->open_blocks == 0)
        return end_body(processor, operands);
    DecMacro *macro = processor->storing;
    body_append(&macro->body, processor->reporter->line, &macro->formals, &processor->dialect);
    return STORED_LINE;
}

void dec_define(DecProcessor *processor, Source definition) {
    Reporter *reporter = processor->reporter;
    const Line *caller = reporter->line;
    Line line = {.caller = caller, .depth = caller->depth + 1};
    Text room = {0};
    if (!next_of_source(processor, &definition, &line, &room))
        return;
    reporter->line = &line;
    Cursor heading = cursor_over(line.text);
    Name word;
    while (cursor_name(&heading, processor->dialect.names, &word) && cursor_take(&heading, ':'))
        continue;
    dec_begin_macro(processor, &heading);
    DecMacro *macro = processor->storing;
    // The last line is the .ENDM.
    size_t before_last = 0;
    while (next_of_source(processor, &definition, &line, &room)) {
        before_last = macro->body.length;
        body_append(&macro->body, &line, &macro->formals, &processor->dialect);
    }
    macro->body.length = before_last;
    store_labels(processor, line);
    text_free(&room);
    reporter->line = caller;
    dec_afford(processor, 0, macro->body.length);
    if (macro->entry)
        install(processor);
    release(processor->storing);
    processor->storing = NULL;
}

void dec_delete(DecProcessor *processor, const Name *name) {
    DecEntry *entry = name_find(&processor->macros, name);
    if (entry) {
        release(entry->macro);
        entry->macro = NULL;
    }
}

void dec_delete_all(DecProcessor *processor) {
    for (const DecEntry *entry = processor->newest_entry; entry; entry = entry->older)
        dec_delete(processor, &entry->name);
}

DecMacro *dec_find(const DecProcessor *processor, const Name *name) {
    const DecEntry *entry = name_find(&processor->macros, name);
    return entry ? entry->macro : NULL;
}

void dec_offer_names(const DecProcessor *processor, Spelling *spelling) {
    for (const DecEntry *entry = processor->newest_entry; entry; entry = entry->older)
        if (entry->macro)
            spelling_offer(spelling, entry->name.text);
}

void dec_call(DecProcessor *processor, DecMacro *macro, Cursor *cursor) {
    DecFrame *frame = spare_frame(processor);
    if (!frame)
        return;
    actuals_of_call(&processor->arguments, cursor, &macro->formals, &frame->actuals);
    if (dec_afford(processor, 0, macro->formals.count + macro->formals.text.length))
        enter(processor, frame, macro, 1);
}

bool dec_exit(DecProcessor *processor) {
    unsigned depth = processor->depth;
    while (depth && !processor->frames.items[depth - 1]->macro)
        depth--;
    if (!depth)
        return false;
    close_conditionals(processor, processor->frames.items[depth - 1]);
    for (; depth <= processor->depth; depth++)
        processor->frames.items[depth - 1]->finished = true;
    return true;
}

bool dec_argument_count(const DecProcessor *processor, unsigned *count) {
    for (unsigned depth = processor->depth; depth; depth--) {
        const DecFrame *frame = processor->frames.items[depth - 1];
        if (frame->macro && (frame->macro->entry || !processor->dialect.vax)) {
            *count = frame->macro->entry ? frame->actuals.positional : frame->macro->trips;
            return true;
        }
    }
    return false;
}

void dec_if(DecProcessor *processor, bool holds) {
    PUSH(processor->arena, processor->conditionals,
         (Conditional){here(processor), holds, processor->skipping});
    dec_choose_part(processor, PART_TRUE);
}

bool dec_choose_part(DecProcessor *processor, ConditionalPart part) {
    if (!processor->conditionals.count)
        return false;
    const Conditional *conditional = &LAST(processor->conditionals);
    bool wanted = part == PART_BOTH || conditional->holds == (part == PART_TRUE);
    processor->skipping = conditional->within_skipped || !wanted;
    return true;
}

bool dec_end_if(DecProcessor *processor) {
    if (!dec_choose_part(processor, PART_BOTH))
        return false;
    processor->conditionals.count--;
    return true;
}
