// What MACRO-11 and VAX MACRO share: the shape of a line, assignments, expressions, conditionals,
// macros, listing controls and the clock directives. A DecLanguage supplies the rest.
#pragma once

#include "asm/assemble.h"
#include "asm/assembly.h"
#include "grammar/dec_syntax.h"
#include "macro/dec/libraries.h"

#define STRAY_CHARACTER "the character with code %03o belongs only in a string or comment"

// Those of .ENABL, then those of .LIST.
typedef enum {
    OPTION_ABS = 1 << 0,
    OPTION_AMA = 1 << 1,
    OPTION_CDR = 1 << 2,
    OPTION_CRF = 1 << 3,
    OPTION_FPT = 1 << 4,
    OPTION_GBL = 1 << 5,
    OPTION_LC = 1 << 6,
    OPTION_LCM = 1 << 7,
    OPTION_LSB = 1 << 8,
    OPTION_MCL = 1 << 9,
    OPTION_PNC = 1 << 10,
    OPTION_REG = 1 << 11,
    LIST_CONDITIONALS = 1 << 12,
    LIST_CONTROLS = 1 << 13,
    LIST_CALLS = 1 << 14,
    LIST_DEFINITIONS = 1 << 15,
    LIST_EXPANSIONS = 1 << 16,
    LIST_EXPANDED_CODE = 1 << 17,
} DecOption;

typedef struct DecLanguage DecLanguage;

typedef struct {
    SectionState *section;
    uint32_t location;
    bool keeps_block;
    SavedBlock block;
} SavedPlace;

// A language with more state makes this the first member of its own.
typedef struct {
    const DecLanguage *language;
    Assembly *assembly;
    Reporter *reporter;
    Sources *sources;
    DecProcessor processor;
    DecLibraries libraries;
    DecParser parser;
    Table operators;
    Table missing_macros; // that no library had
    Table macro_names;    // copies that last as long as the program
    unsigned messages;    // of .PRINT
    NameRules names;      // the language's, which are read for every word
    bool wants_uses;

    // These start afresh with each pass.
    bool ended;
    LIST(SavedPlace) saved;
    unsigned radix;
    unsigned options;
    int listing_level;
    Index operations_kept; // of the assembly's: those that outlast their line
    Opening remark_from;
    char remark_closer; // of an open .REM, or 0

    // Of the current line.
    bool must_list;
    bool goes_on;         // .IIF held, and its statement follows
    bool peeking;         // evaluating must leave no trace
    unsigned listed_with; // the listing option that it needs, or 0
    Cursor cursor;
    const char *operator_at;
    const char *forward; // the latest forward symbol in what was evaluated, or NULL

    // Room to work in.
    LIST(Value) stack;
    Text bytes;
} DecAssembler;

typedef enum {
    TRAIT_CONDITIONAL = 1 << 0, // counts among skipped lines
    TRAIT_OPENS = 1 << 1,       // a block that .ENDM or .ENDR closes
    TRAIT_CLOSES = 1 << 2,
    TRAIT_EVEN = 1 << 3, // needs an even location
} Trait;

// Runs a directive or assembles an instruction, with the cursor after its name.
typedef void Handler(DecAssembler *m, int variant);

typedef struct {
    const char *name;
    Handler *run;
    int variant;
    unsigned traits;
} Operator;

// What starts a statement, or a label before it.
typedef struct {
    const char *at;
    Name name;
    uint32_t local; // the number of a local label, if it has no name
} Word;

typedef enum {
    IF_NAMED, // by the first operand
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_GREATER,
    IF_NOT_GREATER,
    IF_LESS,
    IF_NOT_LESS,
    IF_DEFINED,
    IF_NOT_DEFINED,
    IF_BLANK,
    IF_NOT_BLANK,
    IF_IDENTICAL,
    IF_DIFFERENT,
    IF_FIRST_PASS,
    IF_SECOND_PASS,
} IfTest;

typedef struct {
    const char *name;
    unsigned option; // 0 if it is accepted, and has no effect on a timing listing
} OptionName;

// An instruction that changes nothing.
typedef struct {
    const char *text;
    uint8_t bytes[8];
} IdleInstruction;

// Each of its lists ends with a NULL name or text.
struct DecLanguage {
    const DecGrammar *grammar;
    DecDialect dialect; // the parts that do not depend on the assembly
    const char *source_extension;
    const char *library_advice; // how to supply a system macro
    uint8_t keyword_length;     // how much counts of the name of an option, attribute or test
    uint32_t last_local_label;
    bool reads_once;        // so nothing further down is ever known
    bool literal_delimited; // to .IF, delimited text keeps its letter case, and its blanks count
    bool has_long_tests;    // such as .IF NOT_EQUAL, in place of the oldest short ones
    const OptionName *listing_options;
    const IdleInstruction *fillers;

    // The value of a node that takes no operand, and of one that takes one and is the language's
    // own.
    Value (*atom)(DecAssembler *m, const Node *node);
    Value (*unary)(DecAssembler *m, const Node *node, Value operand);
    Value (*binary)(DecAssembler *m, TermKind kind, Value left, Value right, const char *at);
    // A whole expression, by way of run_nodes.
    Value (*evaluate)(DecAssembler *m, const Node *nodes, Index count);
    bool (*is_register)(Slice name); // NULL if registers are symbols like any other
    void (*place_label)(DecAssembler *m, Binding *label, const char *at);
    // The cursor is after the = of an assignment to the location counter.
    Handler *move_location;
    // A statement that starts with no macro or operator. The word is NULL if it has no name.
    void (*assemble_other)(DecAssembler *m, const Word *word);
    // Reads an operand, for .NTYPE.
    unsigned (*operand_type)(DecAssembler *m);
    // For annotations.
    bool (*symbol_number)(void *m, Slice name, int64_t *number);
};

// reading.c. An open assembler must not be moved.
void assembler_open(DecAssembler *m, const DecLanguage *language, Assembly *assembly,
                    Sources *sources, const AssemblyOptions *options);
void assembler_close(DecAssembler *m);
// Reads the definitions, the prefixes and the source, once the assembly has been rewound.
void assembler_read(DecAssembler *m, const char *path, const AssemblyOptions *options);

// operators.c
void operator_enter(DecAssembler *m, const char *name, const Operator *meaning);
// The list ends with a NULL name.
void operators_enter(DecAssembler *m, const Operator *operators);
extern const Operator dec_operators[];
static inline const Operator *operator_find(const DecAssembler *m, const Name *name) {
    return name_find(&m->operators, name);
}
// "; did you mean X?", or "". `own` are the language's directives.
const char *operator_hint(Arena *arena, const DecAssembler *m, const Operator *own,
                          const Name *name);

// statement.c
void assemble_line(DecAssembler *m, const Line *line);
void run_operator(DecAssembler *m, const Operator *found);
void call_macro(DecAssembler *m, DecMacro *macro, const Name *name);
// The cursor is at the = that follows the symbol, which starts at `at`.
void assemble_assignment(DecAssembler *m, Binding *symbol, const char *at);
void require_end(DecAssembler *m);
void start_local_block(DecAssembler *m);
// Reads the name of a symbol that is about to be given a value. NULL after an error.
Binding *read_symbol(DecAssembler *m);
void assign_number(DecAssembler *m, Binding *symbol, int32_t number, const char *at);
// Makes the current statement an assignment, for the listing.
void show_value(DecAssembler *m, int32_t number);
// Reads one of a list of names. False at the list's end, or after an error.
bool read_listed_name(DecAssembler *m, Name *name, const char **at);

static inline bool is_keyword(const DecAssembler *m, const Name *name, const char *keyword) {
    return strncmp(name->text, keyword, m->language->keyword_length) == 0;
}

static inline Slice name_slice(const Name *name) {
    return (Slice){name->text, name->length};
}

static inline bool is_location_counter(Slice name) {
    return name.length == 1 && *name.data == '.';
}

// The next character that is not a blank.
static inline const char *next_place(DecAssembler *m) {
    cursor_peek(&m->cursor);
    return m->cursor.at;
}

// expression.c. After an error in its syntax, the cursor is at the end of the line.
const Phrase *read_phrase(DecAssembler *m, Goal goal);
Value run_nodes(DecAssembler *m, const Node *nodes, Index count);
static inline Value evaluate(DecAssembler *m, const Node *nodes, Index count) {
    return m->language->evaluate(m, nodes, count);
}
Value read_value(DecAssembler *m, Goal goal);
// An expression that this line must know. A language that reads once does any sum on the labels of
// one section with their offsets, and takes the result for a place in that section.
Value read_early_value(DecAssembler *m);
// The value must be known without linking. `what` is for the error: "a count".
int32_t require_absolute(DecAssembler *m, Value value, const char *what, const char *at);
int32_t read_absolute(DecAssembler *m, Goal goal, const char *what);
// An expression that decides what is assembled, as a signed word.
int32_t read_decision(DecAssembler *m, const char *what);
// The digit's value, after an error if the radix has no such digit.
unsigned digit_value(DecAssembler *m, const char *digit, unsigned radix);
enum { LOCAL_NUMBER_CAP = 100000000 }; // a local label's number stops growing once it is this large
uint32_t local_number(const Node *node);
// NULL if the node's name or local label has never been met.
Binding *find_binding(DecAssembler *m, const Node *node);
// The symbol with this whole text as its name, or NULL.
Binding *find_named(DecAssembler *m, Slice text);
// For a DecDialect and for SymbolValues, with the assembler as their context.
bool plain_number(void *context, Slice text, int64_t *number);
bool absolute_symbol(void *context, Slice text, int64_t *number);

// Makes a name of any text.
static inline void spell(NameRules rules, Slice text, Name *name) {
    *name = (Name){0};
    for (size_t i = 0; i < text.length && i < rules.significant; i++)
        name_append(name, text.data[i]);
}

// NULL if the name has never been entered.
static inline Binding *binding_named(const DecAssembler *m, const Name *name) {
    return name_find(&m->assembly->symbols.named, name);
}

static inline Binding *binding_entered(DecAssembler *m, const Name *name) {
    Binding *symbol = binding_named(m, name);
    return symbol ? symbol : symbol_enter(m->assembly, name_slice(name));
}

// strings.c
// Reads /TEXT/, with any delimiter. After an error the text is the rest of the line.
bool read_delimited(DecAssembler *m, Slice *text);
// Appends the object's bytes for some characters.
void dec_translate(DecAssembler *m, Slice characters, Text *out);
enum { PACKED_PLUS = 0xc, PACKED_MINUS = 0xd, PACKED_UNSIGNED = 0xf };
Handler do_packed; // the variant is the sign of a number that is written with none

// linkage.c
Handler do_global, do_title, do_end;
// False after an error.
bool pop_saved_place(DecAssembler *m, SavedPlace *place);

// conditionals.c
Handler do_if, do_iif, do_part, do_endc;

// macros.c
Handler do_macro, do_rept, do_irp, do_stray_end, do_mexit, do_mcall, do_mdelete, do_attribute;
enum { ATTRIBUTE_ARGUMENTS, ATTRIBUTE_CHARACTERS, ATTRIBUTE_TYPE };

// controls.c
Handler do_list, do_heading, do_page, do_cross, do_message, do_remark, do_nothing;
// Sets or clears the options that are named, and returns them.
unsigned read_listed_options(DecAssembler *m, const OptionName *options, bool on);
void continue_remark(DecAssembler *m);
bool line_is_listed(const DecAssembler *m, const Line *line);

// clock_directives.c
Handler do_tkunit, do_tkchange, do_tkget, do_tkshow, do_tkpad;
