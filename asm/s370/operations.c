// The operations that the assembler knows, and its answers to the macro processor's questions.
#include "asm/s370/assembler.h"

#define PLAIN NAME_REFUSED, 'U', 1
#define OTHER NAME_OTHER, 'U', 1
#define NAMES(type, length) NAME_SYMBOL, type, length

// Those that Assembler H's first version lacked give way to a library's macro of the same name.
static const Operation directives[] = {
    {"DC", h_constants, CONSTANTS_DC, NAMES('U', 1), .foresee = h_foresee_constants},
    {"DS", h_constants, CONSTANTS_DS, NAMES('U', 1), .foresee = h_foresee_constants},
    {"EQU", h_equ, 0, NAMES('U', 1), .foresee = h_foresee_equ},
    {"CCW", h_ccw, 0, NAMES('W', 8), .flags = 0},
    {"CCW0", h_ccw, 0, NAMES('W', 8), .flags = IBM_YIELDS},
    {"CCW1", h_ccw, 1, NAMES('W', 8), .flags = IBM_YIELDS},
    {"CXD", h_cxd, 0, NAMES('A', 4), .flags = IBM_NO_OPERANDS},
    {"DXD", h_dxd, 0, NAMES('J', 1), .flags = 0},
    {"CNOP", h_cnop, 0, NAMES('I', 1), .flags = 0},
    {"LTORG", h_ltorg, 0, NAMES('U', 1), .flags = IBM_NO_OPERANDS},
    {"ORG", h_org, 0, NAMES('U', 1), .flags = 0},
    {"START", h_start, 0, NAMES('J', 1), .flags = 0},
    {"CSECT", h_section, UNIT_CSECT, NAMES('J', 1), .flags = IBM_NO_OPERANDS},
    {"DSECT", h_section, UNIT_DSECT, NAMES('J', 1), .flags = IBM_NO_OPERANDS},
    {"COM", h_section, UNIT_COMMON, NAMES('J', 1), .flags = IBM_NO_OPERANDS},
    {"RSECT", h_rsect, 0, NAMES('J', 1), .flags = IBM_NO_OPERANDS | IBM_YIELDS},
    {"LOCTR", h_loctr, 0, NAMES('J', 1), .flags = IBM_NO_OPERANDS},
    {"AMODE", h_mode, SECTION_AMODE_ANY, OTHER, .flags = IBM_YIELDS},
    {"RMODE", h_mode, SECTION_RMODE_ANY, OTHER, .flags = IBM_YIELDS},
    {"USING", h_using, 0, OTHER, .flags = 0},
    {"DROP", h_drop, 0, PLAIN, .flags = 0},
    {"ENTRY", h_entry, 0, PLAIN, .flags = 0},
    {"EXTRN", h_extrn, 0, NAME_REFUSED, 'T', 1, .flags = 0},
    {"WXTRN", h_extrn, SYMBOL_WEAK, NAME_REFUSED, '$', 1, .flags = 0},
    {"END", h_end, 0, PLAIN, .flags = 0},
    {"PUSH", h_push_or_pop, true, PLAIN, .flags = 0},
    {"POP", h_push_or_pop, false, PLAIN, .flags = 0},
    {"PRINT", h_print, 0, PLAIN, .flags = 0},
    {"TITLE", h_title, 0, OTHER, .flags = 0},
    {"EJECT", h_eject, 0, PLAIN, .flags = IBM_NO_OPERANDS},
    {"SPACE", h_space, 0, PLAIN, .flags = 0},
    {"PUNCH", h_punch, 0, PLAIN, .flags = 0},
    {"REPRO", h_repro, 0, PLAIN, .flags = IBM_NO_OPERANDS},
    {"TKUNIT", h_tkunit, 0, PLAIN, .flags = IBM_YIELDS},
    {"TKSET", h_tkchange, STATEMENT_CLOCK_SET, NAMES('U', 1), .flags = IBM_YIELDS},
    {"TKADD", h_tkchange, STATEMENT_CLOCK_ADD, NAMES('U', 1), .flags = IBM_YIELDS},
    {"TKSHOW", h_tkshow, 0, NAMES('U', 1), .flags = IBM_YIELDS},
    {"TKPAD", h_tkpad, 0, NAMES('I', 1), .flags = IBM_YIELDS},
    {"TKGET", h_tkget, 0, OTHER, .flags = IBM_YIELDS | IBM_SETS_VARIABLE},
};

static inline bool is_named(const char *name, Slice wanted) {
    return *name == upper_case(*wanted.data) && spells(wanted, name);
}

static const Operation *instruction_operation(AsmH *h, const char *name, Instruction blank,
                                              int variant) {
    bool is_late = strcmp(s370_opcode_of(&blank)->extension, "xa") == 0;
    Operation operation = {name, h_instruction, variant, NAMES('I', blank.size),
                           .flags = (is_late ? IBM_YIELDS : 0U) |
                                    (blank.operand_count ? 0U : IBM_NO_OPERANDS)};
    return arena_copy(h->scratch, &operation, sizeof operation);
}

// The macro processor asks only once for each name, so these need no index.
const Operation *h_find_operation(AsmH *h, Slice name) {
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (is_named(directives[i].name, name))
            return &directives[i];
    for (uint16_t i = 0; i < s370_machine.opcode_count; i++)
        if (is_named(s370_opcodes[i].mnemonic, name))
            return instruction_operation(h, s370_opcodes[i].mnemonic, s370_blank(i), i);
    for (const S370Branch *branch = s370_branches; branch->name; branch++) {
        Instruction blank;
        if (is_named(branch->name, name) && s370_decode((uint8_t[4]){branch->code}, 4, &blank))
            return instruction_operation(h, branch->name, blank,
                                         BRANCH_VARIANT(blank.opcode, branch->mask));
    }
    return NULL;
}

static IbmOperation find_operation(void *context, Slice name) {
    const Operation *operation = name.length ? h_find_operation(context, name) : NULL;
    return (IbmOperation){operation, operation ? operation->flags : 0};
}

static void offer_operations(void *context, Spelling *spelling) {
    (void)context;
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        spelling_offer(spelling, directives[i].name);
    for (uint16_t i = 0; i < s370_machine.opcode_count; i++)
        spelling_offer(spelling, s370_opcodes[i].mnemonic);
    for (const S370Branch *branch = s370_branches; branch->name; branch++)
        spelling_offer(spelling, branch->name);
}

static IbmAttributes for_macros(Attributes attributes) {
    return (IbmAttributes){attributes.type, attributes.length, attributes.scale,
                           .integer = attributes.integer};
}

static bool find_symbol(void *context, Slice name, IbmAttributes *attributes) {
    AsmH *h = context;
    Ordinary *symbol = h_find_symbol(h, name);
    if (!symbol || !symbol->record)
        return false;
    *attributes = for_macros(symbol->attributes);
    attributes->absolute = symbol->value_pass && !symbol->value.part_count && !symbol->value.faulty;
    const int32_t *found_later = table_find(&h->hindsight.values, name.data, name.length);
    attributes->value = symbol->told = found_later ? *found_later : symbol->value.number;
    symbol->is_told |= attributes->absolute;
    return true;
}

static bool foresee(void *context, const IbmStatement *statement, IbmAttributes *result) {
    AsmH *h = context;
    const Operation *operation = statement->opcode;
    if (operation->name_use != NAME_SYMBOL)
        return false;
    Attributes attributes = {operation->length, .type = h_code_of(h, operation->type)};
    bool guessed = h->guessed;
    h->takes_literals = false;
    h->here.length = 1;
    if (operation->foresee)
        operation->foresee(h, statement->operands, &attributes);
    h->guessed = guessed;
    *result = for_macros(attributes);
    return true;
}

IbmHost h_host(AsmH *h) {
    return (IbmHost){h, find_operation, offer_operations, find_symbol, foresee};
}
