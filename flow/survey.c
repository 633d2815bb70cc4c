// One pass over the program in source order, before any path is followed. It finds the routines
// that are called by name, the bytes that are stored into by name, and the addresses held as data.
#include "flow/analysis.h"
#include "flow/graph/code.h"

typedef struct {
    Site *site;
    Address target;
    Calling calling;
} NamedCall;

typedef struct {
    Estimate *estimate;
    LIST(NamedCall) calls;
    const Symbol *held[MAX_REGISTERS]; // externals just loaded, as for L 15,=V(NAME)
} Survey;

// A word before unlabelled code may be a procedure's mask, written without .ENTRY.
static Site *code_named_by(Estimate *estimate, Address address, bool is_procedure) {
    const Program *program = estimate->program;
    Site *site = site_of_code_at(&estimate->sites, address);
    if (site || !program->machine->conventions->frame.reg)
        return site;
    Index statement = program_statement_at(program, address);
    const Symbol *label = program_label_at(program, address + MASK_SIZE);
    bool fits = statement != NO_INDEX && program->statements.items[statement].size == MASK_SIZE &&
                site_of_instruction_at(&estimate->sites, address + MASK_SIZE) &&
                (!label || (label->flags & SYMBOL_LOCAL));
    return is_procedure || fits ? site_make_mask(&estimate->sites, address) : NULL;
}

static void note_mention(Estimate *estimate, Address address) {
    address = memory_wrap(estimate->memory, address);
    Site *site = code_named_by(estimate, address, false);
    if (site)
        site->mentions = site->mentions ? 2 : 1;
    else
        memory_mark_pointed(estimate->memory, address);
}

static void survey_store(Estimate *estimate, const Site *site, const Access *result) {
    Address address = result->kind == ACCESS_NUMBER
                          ? site->address + result->field
                          : access_named_address(estimate->memory, site->address, result);
    if (address != NO_ADDRESS && !result->address_only)
        memory_mark_stored(estimate->memory, address, result->size ? result->size : 1);
}

// What a register or a changed immediate puts in a switch is found only when the store is run.
static void survey_action(Estimate *estimate, const Site *site, const Behaviour *behaviour,
                          const Action *action) {
    const Access *result = &behaviour->accesses[action->result];
    Address address = may_set_switch(estimate->states.conventions, result, action)
                          ? access_named_address(estimate->memory, site->address, result)
                          : NO_ADDRESS;
    if (address == NO_ADDRESS)
        survey_store(estimate, site, result);
    else
        memory_mark_combined(estimate->memory, address, OPERATION_XOR, 0);
}

static void survey_operands(Estimate *estimate, const Site *site, const Behaviour *behaviour) {
    for (unsigned i = 0; i < behaviour->action_count; i++)
        survey_action(estimate, site, behaviour, &behaviour->actions[i]);
    if (behaviour->block.kind == BLOCK_STORE)
        survey_store(estimate, site, &behaviour->accesses[behaviour->block.words]);
    for (unsigned i = 0; i < behaviour->access_count; i++) {
        const Access *access = &behaviour->accesses[i];
        bool is_target = behaviour->switch_at || (i == behaviour->target &&
                                                  (behaviour->transfer || behaviour->has_subject));
        bool takes_address = access->address_only && access_is_direct(access) && !is_target;
        if (!access->field || (access->kind != ACCESS_NUMBER && !takes_address))
            continue;
        Value number;
        access_displacement(estimate->memory, site->address, access, &number);
        if (number.basis == BASIS_ADDRESS)
            note_mention(estimate, number.offset);
    }
}

static const Symbol *external_at(const Program *program, Address field) {
    const Fixup *fixup = field == NO_ADDRESS ? NULL : program_fixup_at(program, field);
    return fixup && fixup->undefined != NO_INDEX ? &program->symbols.items[fixup->undefined] : NULL;
}

static void survey_externals(Survey *survey, Site *site, const Behaviour *behaviour) {
    const Estimate *estimate = survey->estimate;
    const Access *target = &behaviour->accesses[behaviour->target];
    if (behaviour_direct_target(behaviour) && target->field)
        site->external = external_at(estimate->program, site->address + target->field);
    if (!estimate->program->machine->conventions->has_literals)
        return;
    bool goes = behaviour->transfer == TRANSFER_CALL || behaviour->transfer == TRANSFER_JUMP;
    if (goes && target->reg != NO_REGISTER && !target->scale && !site->labelled)
        site->external = survey->held[target->reg];
    if (behaviour->transfer || behaviour->block.kind == BLOCK_LOAD || behaviour->clobbered ||
        site->labelled)
        memset(survey->held, 0, sizeof survey->held);
    for (unsigned i = 0; i < behaviour->action_count; i++) {
        const Action *action = &behaviour->actions[i];
        const Access *result = &behaviour->accesses[action->result];
        const Access *source = &behaviour->accesses[action->left];
        if (result->kind == ACCESS_REGISTER)
            survey->held[result->reg] =
                action->operation == OPERATION_MOVE && !source->address_only
                    ? external_at(estimate->program,
                                  access_named_address(estimate->memory, site->address, source))
                    : NULL;
    }
}

static void survey_target(Survey *survey, Site *site, const Behaviour *behaviour) {
    Estimate *estimate = survey->estimate;
    const Access *direct = behaviour_direct_target(behaviour);
    Address address =
        direct ? access_named_address(estimate->memory, site->address, direct) : NO_ADDRESS;
    if (address == NO_ADDRESS)
        return;
    if (behaviour->transfer == TRANSFER_CALL) {
        if (!behaviour->frame || site_make_mask(&estimate->sites, address))
            PUSH(estimate->scratch, survey->calls,
                 (NamedCall){site, address, calling_of(behaviour)});
        return;
    }
    Site *target =
        address <= site->address ? site_of_instruction_at(&estimate->sites, address) : NULL;
    if (target)
        target->branched_back = true;
}

// Callees lie anywhere in a large program. In a loop of their own, the waits for memory overlap.
static void find_callees(const Survey *survey) {
    EACH(call, survey->calls) {
        Site *target = site_at(&survey->estimate->sites, call->target);
        if (!target)
            continue;
        call->site->callee = routine_entry(survey->estimate, target, call->calling);
        call->site->callee->called = true;
    }
}

static void survey_instruction(Survey *survey, Site *site) {
    Estimate *estimate = survey->estimate;
    Instruction instruction;
    Behaviour behaviour;
    if (!site_describe(estimate->memory, site, &instruction, &behaviour))
        return;
    if (!cost_model_has(estimate->model, instruction.opcode))
        PUSH(estimate->arena, estimate->lacking, site);
    site->branches = behaviour.transfer == TRANSFER_BRANCH;
    survey_operands(estimate, site, &behaviour);
    survey_externals(survey, site, &behaviour);
    Site *subject = site->executes ? site_find(&estimate->sites, site->subject) : NULL;
    if (subject)
        subject->executed = true;
    survey_target(survey, site, &behaviour);
}

static void survey_symbol(Estimate *estimate, const Symbol *symbol) {
    if (symbol->section == NO_INDEX)
        return;
    Address address = symbol_value(estimate->program, symbol);
    bool global = symbol->flags & SYMBOL_GLOBAL;
    bool is_procedure = symbol->flags & SYMBOL_ENTRY;
    Site *site = global || is_procedure || address == estimate->program->start
                     ? code_named_by(estimate, address, is_procedure)
                     : site_of_instruction_at(&estimate->sites, address);
    if (site) {
        site->labelled |= (symbol->flags & SYMBOL_LABEL) != 0;
        site->named |= (symbol->flags & (SYMBOL_LABEL | SYMBOL_LOCAL)) == SYMBOL_LABEL;
        site->starts_block |= site->labelled;
        site->exported |= global;
    } else if (global) {
        memory_mark_pointed(estimate->memory, address);
    }
}

void survey_program(Estimate *estimate) {
    const Program *program = estimate->program;
    EACH(statement, program->statements)
        if (statement->kind == STATEMENT_INSTRUCTION)
            site_of_instruction_at(&estimate->sites, statement_address(program, statement));
    Index instructions = estimate->sites.all.count;
    EACH(symbol, program->symbols)
        survey_symbol(estimate, symbol);
    ArenaMark mark = arena_mark(estimate->scratch);
    Survey under_way = {.estimate = estimate};
    for (Index i = 0; i < instructions; i++)
        survey_instruction(&under_way, estimate->sites.all.items[i]);
    find_callees(&under_way);
    arena_release(estimate->scratch, mark);
    EACH(fixup, program->fixups)
        if (program->statements.items[fixup->statement].kind == STATEMENT_DATA &&
            fixup->undefined == NO_INDEX && fixup->terms.count == 1)
            note_mention(estimate, fixup->value);
}
