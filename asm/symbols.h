// A module's symbols while it is assembled. They last from one reading of the source to the next.
#pragma once

#include "asm/value.h"

enum { SYMBOLS_LIMIT = 1000000 };

typedef struct {
    const char *name;
    Value value;
    Index id;
    Index statement; // that defined it, or first named it; NO_INDEX if none was recorded
    Index scope;     // of a local label: the id of the ordinary label before it, or NO_INDEX
    uint32_t block;  // of a label: the block of local labels that it is in or starts, from 1
    Index mark;      // of a label met in this reading: its place in the clock's marks
    // The clock's count of steps when it got its value. Before that it is a forward reference.
    uint32_t known_from;
    uint8_t flags;      // SymbolFlags, but for SYMBOL_EXTERNAL and SYMBOL_REGISTER
    bool defined : 1;   // it has a value
    bool met : 1;       // it has been given its value in this reading
    bool constant : 1;  // it may not be given another
    bool implied : 1;   // it is external unless it gets a value
    bool mentioned : 1; // in an expression, which settled `implied`
    bool unlisted : 1;  // it is left out of the cross-reference
    bool postponed : 1; // its latest assignment needed a value that was not known yet
    bool built_in : 1;  // the assembler gave it its value, and the source has not
    bool missed : 1;    // it was used, in this reading, while it had no value
} Binding;

typedef struct LocalBlock LocalBlock;

typedef struct {
    Table named;
    LIST(LocalBlock) blocks;
    LIST(Binding *) all; // by id
    LIST(Binding *) labels;
    Index latest_label; // the id of the latest ordinary one, or NO_INDEX
    uint32_t block;     // of local labels: the current one, or 0 until it has any
    uint32_t blocks_used, blocks_ended;
    uint32_t label_block; // what the current block is to a Binding, less one
} Symbols;

// A block of local labels that is to be taken up again.
typedef struct {
    uint32_t block, label_block;
} SavedBlock;

// NULL if the name has never been entered.
Binding *symbol_find(const Assembly *assembly, Slice name);
Binding *symbol_enter(Assembly *assembly, Slice name);
void symbols_start_block(Assembly *assembly);
SavedBlock symbols_save_block(Assembly *assembly);
void symbols_resume_block(Assembly *assembly, SavedBlock saved);
// Of the current block.
Binding *symbol_find_local(const Assembly *assembly, uint32_t number);
Binding *symbol_enter_local(Assembly *assembly, uint32_t number);

// `at` is the symbol in the line, for errors.
void symbol_define_label(Assembly *assembly, Binding *symbol, const char *at);
// `forward` says that the value rests on a forward reference.
void symbol_assign(Assembly *assembly, Binding *symbol, Value value, bool forward, const char *at);

// Takes a symbol's value away until a later reading. `number` is the best guess meanwhile.
void symbol_postpone(Binding *symbol, int32_t number);

// Notes a mention, for the cross-reference.
void symbol_note_use(Assembly *assembly, Binding *symbol, bool defines);
// Marks the mentions in the operands that an instruction changes. Those of operand N are the
// program's uses from `uses_from[N]` up to `uses_from[N + 1]`.
void symbols_mark_writes(Assembly *assembly, const Instruction *instruction,
                         const Index *uses_from);
// The symbol's value or, if it has none, a reference to it as an external.
Value symbol_use(Assembly *assembly, Binding *symbol);

void symbols_rewind(Assembly *assembly);
// Takes from each symbol all that a reading gave it. It keeps its name and id.
void symbols_forget(Assembly *assembly);
// Appends the symbols to the program, and turns the ids in its terms and uses into their places.
Range symbols_publish(Assembly *assembly, const Program *before);
