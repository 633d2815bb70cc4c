#include "asm/assembly.h"
#include "isa/behaviour.h"

#define NEVER_KNOWN UINT32_MAX

enum { LONGEST_CHAIN = 24 };

typedef struct LocalLink {
    Binding *label;
    const struct LocalLink *older;
    uint32_t number, length;
} LocalLink;

struct LocalBlock {
    const LocalLink *chain;
    Table overflow;
};

static Binding undefined(const char *name, Index id, uint8_t flags) {
    return (Binding){.name = name,
                     .id = id,
                     .statement = NO_INDEX,
                     .scope = NO_INDEX,
                     .known_from = NEVER_KNOWN,
                     .flags = flags};
}

static Binding *add(Assembly *assembly, const char *name, uint8_t flags) {
    if (assembly->symbols.all.count == SYMBOLS_LIMIT)
        give_up(&assembly->reporter, NULL, "this is past the limit of %d symbols in a module",
                SYMBOLS_LIMIT);
    Binding *symbol = NEW(&assembly->scratch, Binding);
    *symbol = undefined(name, assembly->symbols.all.count, flags);
    PUSH(&assembly->scratch, assembly->symbols.all, symbol);
    return symbol;
}

Binding *symbol_find(const Assembly *assembly, Slice name) {
    return table_find(&assembly->symbols.named, name.data, name.length);
}

Binding *symbol_enter(Assembly *assembly, Slice name) {
    void **slot = table_slot(&assembly->symbols.named, &assembly->scratch, name.data, name.length);
    if (!*slot)
        *slot = add(assembly, arena_copy(assembly->program->arena, name.data, name.length), 0);
    return *slot;
}

void symbols_start_block(Assembly *assembly) {
    assembly->symbols.block = 0;
    assembly->symbols.label_block = ++assembly->symbols.blocks_ended;
}

// A block is numbered when it is first used, so that readings agree on the numbers even if one of
// them skips a file of definitions.
static void number_block(Assembly *assembly) {
    Symbols *symbols = &assembly->symbols;
    if (!symbols->block)
        symbols->block = ++symbols->blocks_used;
    if (symbols->block > symbols->blocks.count)
        PUSH(&assembly->scratch, symbols->blocks, (LocalBlock){0});
}

SavedBlock symbols_save_block(Assembly *assembly) {
    number_block(assembly);
    return (SavedBlock){assembly->symbols.block, assembly->symbols.label_block};
}

void symbols_resume_block(Assembly *assembly, SavedBlock saved) {
    assembly->symbols.block = saved.block;
    assembly->symbols.label_block = saved.label_block;
}

// Most blocks have a few labels, which a chain finds faster than a table of all of them would.
Binding *symbol_find_local(const Assembly *assembly, uint32_t number) {
    const Symbols *symbols = &assembly->symbols;
    if (!symbols->block)
        return NULL;
    const LocalBlock *block = &symbols->blocks.items[symbols->block - 1];
    for (const LocalLink *link = block->chain; link; link = link->older)
        if (link->number == number)
            return link->label;
    return table_find(&block->overflow, &number, sizeof number);
}

static const char *local_name(Arena *arena, uint32_t number) {
    char digits[sizeof "4294967295$"];
    char *start = digits + sizeof digits;
    *--start = '$';
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    return arena_copy(arena, start, (size_t)(digits + sizeof digits - start));
}

Binding *symbol_enter_local(Assembly *assembly, uint32_t number) {
    Symbols *symbols = &assembly->symbols;
    Arena *scratch = &assembly->scratch;
    number_block(assembly);
    Binding *label = symbol_find_local(assembly, number);
    if (label)
        return label;
    label = add(assembly, local_name(assembly->program->arena, number), SYMBOL_LOCAL);
    LocalBlock *block = &symbols->blocks.items[symbols->block - 1];
    if (block->chain && block->chain->length == LONGEST_CHAIN)
        return *table_slot(&block->overflow, scratch, &number, sizeof number) = label;
    LocalLink *link = NEW(scratch, LocalLink);
    *link = (LocalLink){label, block->chain, number, block->chain ? block->chain->length + 1 : 1};
    block->chain = link;
    return label;
}

void symbol_note_use(Assembly *assembly, Binding *symbol, bool defines) {
    if (!assembly->recording || symbol->built_in)
        return;
    if (!symbol->defined && symbol->statement == NO_INDEX)
        symbol->statement = statement_keep(assembly);
    if (!assembly->cross_reference || symbol->unlisted)
        return;
    SymbolUse use = {symbol->id, statement_keep(assembly), .defines = defines};
    if (use.statement != NO_INDEX)
        PUSH(assembly->program->arena, assembly->program->uses, use);
}

void symbols_mark_writes(Assembly *assembly, const Instruction *instruction,
                         const Index *uses_from) {
    Behaviour behaviour;
    assembly->program->machine->describe(instruction, &behaviour);
    for (unsigned i = 0; i < behaviour.action_count; i++) {
        unsigned operand = behaviour.accesses[behaviour.actions[i].result].operand;
        for (Index use = operand ? uses_from[operand - 1] : 0; operand && use < uses_from[operand];
             use++)
            assembly->program->uses.items[use].writes = true;
    }
}

Value symbol_use(Assembly *assembly, Binding *symbol) {
    symbol_note_use(assembly, symbol, false);
    if (symbol->defined)
        return symbol->value;
    symbol->missed = true;
    return (Value){
        .kind = VALUE_EXTERNAL, .number = symbol->value.number, .base = symbol->id, .weight = 1};
}

static bool is_same(const Assembly *assembly, Value one, Value other) {
    if (value_is_absolute(assembly, one) && value_is_absolute(assembly, other))
        one.base = other.base;
    else if (one.kind != other.kind)
        return false;
    return one.base == other.base &&
           word_of(assembly, one.number) == word_of(assembly, other.number);
}

// Reports an error at the symbol, and a note at its statement.
static void refuse(Assembly *assembly, const Binding *symbol, const char *at, const char *problem,
                   const char *note) {
    Reporter *reporter = &assembly->reporter;
    bool noted = would_complain(reporter) && symbol->statement != NO_INDEX;
    complain(reporter, at, "%s %s", symbol->name, problem);
    if (noted)
        report_note(reporter->diagnostics, program_location(assembly->program, symbol->statement),
                    "%s", note);
}

static void set(Assembly *assembly, Binding *symbol, Value value, bool forward, const char *at) {
    if (symbol->missed && !symbol->defined && symbol->statement != NO_INDEX)
        refuse(assembly, symbol, at, "is defined only in the second pass, after it has been used",
               "it is first used here");
    if (!symbol->met && assembly->recording)
        symbol->statement = statement_keep(assembly);
    if (forward || symbol->known_from > assembly->clock.steps)
        symbol->known_from = forward ? NEVER_KNOWN : assembly->clock.steps;
    symbol->value = value;
    symbol->defined = symbol->met = true;
    symbol->built_in = symbol->postponed = false;
    symbol_note_use(assembly, symbol, true);
}

// Every later label in the section has moved as far, for the same cause.
static void report_move(Assembly *assembly, const Binding *label, Value here, const char *at) {
    SectionState *section = assembly->sections.current;
    int32_t drift = here.number - label->value.number;
    if (drift == section->drift && here.base == label->value.base)
        return;
    section->drift = drift;
    complain(&assembly->reporter, at,
             "%s is not where the first pass put it; a size, condition, register or macro above "
             "depends on something that is only defined further down",
             label->name);
}

void symbol_define_label(Assembly *assembly, Binding *symbol, const char *at) {
    Symbols *symbols = &assembly->symbols;
    Value here = location_value(assembly);
    bool is_label = symbol->flags & SYMBOL_LABEL;
    if (symbol->defined && (!is_label || symbol->met)) {
        if (!is_label || !is_same(assembly, symbol->value, here))
            refuse(assembly, symbol, at,
                   symbol->built_in ? "is a register, and cannot be a label" : "is already defined",
                   "it is first defined here");
        return;
    }
    if (!is_label)
        PUSH(&assembly->scratch, symbols->labels, symbol);
    else if (!is_same(assembly, symbol->value, here))
        report_move(assembly, symbol, here, at);
    symbol->flags |= SYMBOL_LABEL;
    set(assembly, symbol, here, false, at);
    symbol->mark = clock_mark(assembly);
    symbol->block = symbols->label_block + 1;
    if (symbol->flags & SYMBOL_LOCAL)
        symbol->scope = symbols->latest_label;
    else
        symbols->latest_label = symbol->id;
}

void symbol_assign(Assembly *assembly, Binding *symbol, Value value, bool forward, const char *at) {
    bool is_label = symbol->flags & SYMBOL_LABEL;
    if (!is_label && !(symbol->constant && symbol->met))
        set(assembly, symbol, value, forward, at);
    else if (!is_same(assembly, symbol->value, value))
        refuse(assembly, symbol, at,
               is_label ? "is a label, and cannot be given another value"
                        : "was defined as a constant, and cannot be given another value",
               "it is defined here");
}

void symbol_postpone(Binding *symbol, int32_t number) {
    if (symbol->flags & SYMBOL_LABEL || symbol->constant || symbol->built_in)
        return;
    symbol->value = value_of_number(number);
    symbol->defined = symbol->implied = false;
    symbol->postponed = symbol->mentioned = true;
    symbol->known_from = NEVER_KNOWN;
}

void symbols_rewind(Assembly *assembly) {
    Symbols *symbols = &assembly->symbols;
    EACH(symbol, symbols->all)
        (*symbol)->met = (*symbol)->missed = false;
    symbols->latest_label = NO_INDEX;
    symbols->block = symbols->blocks_used = symbols->blocks_ended = symbols->label_block = 0;
}

void symbols_forget(Assembly *assembly) {
    EACH(symbol, assembly->symbols.all)
        **symbol = undefined((*symbol)->name, (*symbol)->id, (*symbol)->flags & SYMBOL_LOCAL);
    assembly->symbols.labels.count = 0;
}

static Index publish(Assembly *assembly, const Binding *symbol, const Index *places) {
    Program *program = assembly->program;
    Value value = symbol->defined ? symbol->value : value_of_number(0);
    unsigned flags = symbol->flags | (value.is_register ? SYMBOL_REGISTER : 0U) |
                     (symbol->defined ? 0U : SYMBOL_EXTERNAL | SYMBOL_GLOBAL);
    PUSH(program->arena, program->symbols,
         (Symbol){
             .name = symbol->name,
             .module = program->modules.count,
             .section = value_is_address(value) ? assembly->sections.first + value.base : NO_INDEX,
             .value = word_of(assembly, value.number),
             .statement = symbol->statement,
             .scope = symbol->scope == NO_INDEX ? NO_INDEX : places[symbol->scope],
             .block = symbol->block,
             .definition = NO_INDEX,
             .flags = flags,
         });
    return program->symbols.count - 1;
}

Range symbols_publish(Assembly *assembly, const Program *before) {
    Program *program = assembly->program;
    const Symbols *symbols = &assembly->symbols;
    Index *places = NEW_ARRAY(&assembly->scratch, Index, symbols->all.count);
    memset(places, 0xff, symbols->all.count * sizeof *places);
    EACH(label, symbols->labels)
        places[(*label)->id] = publish(assembly, *label, places);
    EACH(entry, symbols->all) {
        const Binding *symbol = *entry;
        bool matters = symbol->defined ? !symbol->built_in
                                       : symbol->implied || symbol->statement != NO_INDEX ||
                                             (symbol->flags & SYMBOL_GLOBAL);
        if (matters && !(symbol->flags & SYMBOL_LABEL))
            places[symbol->id] = publish(assembly, symbol, places);
    }
    for (Index i = before->terms.count; i < program->terms.count; i++)
        if (term_names_symbol(program->terms.items[i].kind))
            program->terms.items[i].index = places[program->terms.items[i].index];
    for (Index i = before->uses.count; i < program->uses.count; i++)
        program->uses.items[i].symbol = places[program->uses.items[i].symbol];
    return (Range){before->symbols.count, program->symbols.count - before->symbols.count};
}
