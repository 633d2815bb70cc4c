// MACRO-11's permanent symbols: its own directives and the machine's instructions; and what becomes
// of a statement that starts with none of them.
#include "asm/pdp11/macro11.h"

static const Operator macro11_operators[] = {
    {".ASCII", do_ascii, false, 0},
    {".ASCIZ", do_ascii, true, 0},
    {".BYTE", do_values, 1, 0},
    {".WORD", do_values, 2, TRAIT_EVEN},
    {".RAD50", do_radix50, 0, TRAIT_EVEN},
    {".FLT2", do_floats, 2, TRAIT_EVEN},
    {".FLT4", do_floats, 4, TRAIT_EVEN},
    {".PACKED", do_packed, PACKED_UNSIGNED, 0},
    {".LIMIT", do_limit, 0, TRAIT_EVEN},
    {".BLKB", do_block, 1, 0},
    {".BLKW", do_block, 2, TRAIT_EVEN},
    {".EVEN", do_align, 0, 0},
    {".ODD", do_align, 1, 0},

    {".ASECT", do_asect, 0, 0},
    {".CSECT", do_csect, 0, 0},
    {".PSECT", do_psect, 0, 0},
    {".SAVE", do_save, 0, 0},
    {".RESTORE", do_restore, 0, 0},
    {".IDENT", do_ident, 0, 0},

    {".IFEQ", do_if, IF_EQUAL, TRAIT_CONDITIONAL},
    {".IFZ", do_if, IF_EQUAL, TRAIT_CONDITIONAL},
    {".IFNE", do_if, IF_NOT_EQUAL, TRAIT_CONDITIONAL},
    {".IFNZ", do_if, IF_NOT_EQUAL, TRAIT_CONDITIONAL},
    {".IFGT", do_if, IF_GREATER, TRAIT_CONDITIONAL},
    {".IFG", do_if, IF_GREATER, TRAIT_CONDITIONAL},
    {".IFLE", do_if, IF_NOT_GREATER, TRAIT_CONDITIONAL},
    {".IFLT", do_if, IF_LESS, TRAIT_CONDITIONAL},
    {".IFL", do_if, IF_LESS, TRAIT_CONDITIONAL},
    {".IFGE", do_if, IF_NOT_LESS, TRAIT_CONDITIONAL},
    {".IFDF", do_if, IF_DEFINED, TRAIT_CONDITIONAL},
    {".IFNDF", do_if, IF_NOT_DEFINED, TRAIT_CONDITIONAL},

    {".LIBRARY", do_library, 0, 0},
    {".INCLUDE", do_include, 0, 0},

    {".ENABL", do_enable, true, 0},
    {".DSABL", do_enable, false, 0},
    {".RADIX", do_radix, 0, 0},
    {".PRINT", do_print, 0, 0},
    {".REM", do_remark, 0, 0},
    {".EOT", do_nothing, 0, 0},

    {".TKPAD", do_tkpad, 0, TRAIT_EVEN},

    {"CALL", assemble_abbreviation, CODE_CALL, TRAIT_EVEN},
    {"CALLR", assemble_abbreviation, CODE_CALLR, TRAIT_EVEN},
    {"RETURN", assemble_abbreviation, CODE_RETURN, TRAIT_EVEN},
    {0},
};

void macro11_enter_operators(DecAssembler *m) {
    operators_enter(m, macro11_operators);
    Operator *instructions = NEW_ARRAY(&m->assembly->scratch, Operator, pdp11_machine.opcode_count);
    for (int i = 0; i < pdp11_machine.opcode_count; i++) {
        instructions[i] =
            (Operator){pdp11_opcodes[i].mnemonic, assemble_instruction, i, TRAIT_EVEN};
        operator_enter(m, instructions[i].name, &instructions[i]);
    }
    for (const Pdp11Alias *alias = pdp11_aliases; alias->name; alias++)
        operator_enter(m, alias->name,
                       table_find(&m->operators, alias->mnemonic, strlen(alias->mnemonic)));
}

bool operator_code(const DecAssembler *m, const Name *name, uint16_t *code) {
    const Operator *found = operator_find(m, name);
    if (found && found->run == assemble_instruction)
        *code = pdp11_opcodes[found->variant].code;
    else if (found && found->run == assemble_abbreviation)
        *code = (uint16_t)found->variant;
    else
        return false;
    return true;
}

static void assemble_words(DecAssembler *m) {
    static const Operator words = {".WORD", do_values, 2, TRAIT_EVEN};
    m->cursor.at = m->operator_at;
    run_operator(m, &words);
}

static const char *advice_on(Arena *arena, const DecAssembler *m, const Name *name) {
    if (dec_libraries_offer(&m->libraries, name))
        return arena_printf(arena, "; a library has such a macro, which needs .MCALL %s",
                            name->text);
    const char *hint = operator_hint(arena, m, macro11_operators, name);
    return *hint ? hint : "; a system macro needs .MCALL, and DEC's library given with -m";
}

// To DEC's assembler a forgotten macro is a word that holds an external, and no error.
static void assemble_unknown(DecAssembler *m, const Name *name) {
    Reporter *reporter = m->reporter;
    bool failed = reporter->failed;
    reporter->quiet = true;
    assemble_words(m);
    reporter->quiet = false;
    bool is_wrong = reporter->failed;
    if (failed || table_find(&m->missing_macros, name->text, name->length))
        return;
    reporter->failed = false;
    Arena arena = {0};
    unsigned so_far = is_wrong ? reporter->diagnostics->errors : reporter->diagnostics->warnings;
    const char *advice = so_far > DIAGNOSTICS_SHOWN ? "" : advice_on(&arena, m, name);
    if (is_wrong)
        complain(reporter, m->operator_at, "%s is not an instruction, a directive or a macro%s",
                 name->text, advice);
    else
        caution(reporter, m->operator_at,
                "%s is not an instruction, a directive or a macro, so this line is a .WORD of an "
                "external%s",
                name->text, advice);
    arena_free(&arena);
}

static bool is_unknown(const DecAssembler *m, const Word *word) {
    const Binding *symbol = binding_named(m, &word->name);
    return !is_location_counter(name_slice(&word->name)) &&
           !(symbol && (symbol->defined || symbol->flags & SYMBOL_GLOBAL));
}

void assemble_words_or_call(DecAssembler *m, const Word *word) {
    DecMacro *macro = word && m->options & OPTION_MCL && is_unknown(m, word)
                          ? dec_libraries_load(&m->libraries, &m->processor, &word->name)
                          : NULL;
    if (macro)
        call_macro(m, macro, &word->name);
    else if (word && cursor_peek(&m->cursor) == '_')
        require_end(m);
    else if (word && m->assembly->recording && is_unknown(m, word))
        assemble_unknown(m, &word->name);
    else
        assemble_words(m);
}
