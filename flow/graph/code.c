#include "flow/graph/code.h"

void access_displacement(const Memory *memory, Address address, const Access *access,
                         Value *value) {
    const Program *program = memory->program;
    bool is_offset = access->based && access->reg != NO_REGISTER;
    const Fixup *fixup =
        access->field && !is_offset ? program_fixup_at(program, address + access->field) : NULL;
    uint32_t number = (uint32_t)access->displacement + (access->relative ? address : 0);
    if (fixup && (fixup->relative == access->relative || fixup->undefined != NO_INDEX)) {
        *value = memory_field_value(memory, fixup, number);
    } else if (!access->relative) {
        *value = value_constant(number & memory->mask);
    } else if (memory->fits || !access->field) {
        *value = value_address(memory_wrap(memory, number), memory->mask);
    } else {
        // With no fix-up the target is in the same section, which is where the displacement wraps.
        Index section = program->statements.items[program_statement_at(program, address)].section;
        Address base = program->sections.items[section].base;
        *value = value_address(base + ((number - base) & memory->mask), memory->mask);
    }
}

Address access_named_address(const Memory *memory, Address address, const Access *access) {
    if (access->kind != ACCESS_MEMORY || !access_is_direct(access))
        return NO_ADDRESS;
    Value named;
    access_displacement(memory, address, access, &named);
    return value_is_constant(&named) ? memory_address(memory, &named) : NO_ADDRESS;
}

// A base register is taken to hold what the assembler was told. The exception is a base at a label
// on data, which may be a pattern for records elsewhere; there the register's own value is used.
static void settle_bases(const Memory *memory, Address address, Behaviour *behaviour) {
    const Program *program = memory->program;
    for (unsigned i = 0; i < behaviour->access_count; i++) {
        Access *access = &behaviour->accesses[i];
        const Fixup *fixup =
            access->based ? program_fixup_at(program, address + access->field) : NULL;
        if (!fixup || !fixup->settled)
            continue;
        Address base = fixup->value - (Address)access->displacement;
        bool is_target = i == behaviour->target &&
                         (behaviour->transfer != TRANSFER_NONE || behaviour->has_subject);
        if (is_target || access->reg == program->machine->conventions->save_area.reg ||
            memory_holds(memory, base, STATEMENT_INSTRUCTION) || !program_label_at(program, base))
            access->reg = NO_REGISTER;
    }
}

// BAL 1,*+8 only loads the address of the data that it passes over: nothing can come back there.
static bool skips_data(const Memory *memory, const Site *site, const Behaviour *call) {
    enum { FARTHEST = 4096 };
    Address next = site->address + site->size;
    Address target = access_named_address(memory, site->address, &call->accesses[call->target]);
    if (call->link_bytes || target < next || target - next > FARTHEST)
        return false;
    while (next < target && !memory_holds(memory, next, STATEMENT_INSTRUCTION))
        next += memory->program->machine->alignment;
    return next >= target;
}

static bool describe_mask(const Memory *memory, const Site *site, Instruction *instruction,
                          Behaviour *behaviour) {
    uint8_t bytes[MASK_SIZE] = {0};
    program_read(memory->program, site->address, bytes, MASK_SIZE);
    *instruction = (Instruction){.size = MASK_SIZE};
    *behaviour = (Behaviour){.test.kind = TEST_UNKNOWN, .frame = FRAME_ENTER};
    behaviour_add_number(behaviour, MASK_SIZE,
                         (int32_t)machine_read(memory->program->machine, bytes, MASK_SIZE));
    const Fixup *fixup = program_fixup_at(memory->program, site->address);
    return !fixup || fixup->undefined == NO_INDEX;
}

bool site_describe(const Memory *memory, Site *site, Instruction *instruction,
                   Behaviour *behaviour) {
    const Machine *machine = memory->program->machine;
    if (site->is_mask) {
        site->size = MASK_SIZE;
        return describe_mask(memory, site, instruction, behaviour);
    }
    if (!site_decode(memory->program, site->address, instruction))
        return false;
    site->size = instruction->size;
    machine->describe(instruction, behaviour);
    if (machine->conventions->has_literals)
        settle_bases(memory, site->address, behaviour);
    if (behaviour->transfer == TRANSFER_CALL && skips_data(memory, site, behaviour))
        behaviour->transfer = TRANSFER_JUMP;
    if ((site->executes = behaviour->has_subject))
        site->subject =
            access_named_address(memory, site->address, &behaviour->accesses[behaviour->target]);
    return true;
}

static bool take_subject(Memory *memory, const Site *site, Code *code) {
    Instruction subject;
    Behaviour behaviour;
    if (site->subject == NO_ADDRESS || !memory_is_fixed(memory, site->address, site->size) ||
        !site_decode(memory->program, site->subject, &subject) ||
        !memory->program->machine->describe_subject(&code->instruction, &subject, &behaviour))
        return false;
    settle_bases(memory, site->subject, &behaviour);
    *code = (Code){subject, behaviour, .address = site->subject};
    return true;
}

// A branch or no-op whose condition alone is stored into may go either way, whatever the codes.
static void take_switch(Memory *memory, Code *code) {
    if (!code->behaviour.switch_at ||
        !memory_is_switch(memory, code->address + code->behaviour.switch_at))
        return;
    code->instruction.facts.switched = true;
    memory->program->machine->describe(&code->instruction, &code->behaviour);
    settle_bases(memory, code->address, &code->behaviour);
}

// Whether all that is not in a field stays as assembled: the opcode, and the operands' modes.
static bool has_fixed_form(Memory *memory, const Code *code) {
    uint64_t form = (UINT64_C(1) << code->instruction.size) - 1;
    form &= ~((uint64_t)code->instruction.facts.switched << code->behaviour.switch_at);
    for (unsigned i = 0; i < code->behaviour.access_count; i++) {
        const Access *access = &code->behaviour.accesses[i];
        form &= ~(((UINT64_C(1) << access->field_size) - 1) << access->field);
    }
    while (form) {
        unsigned first = (unsigned)__builtin_ctzll(form);
        unsigned size = (unsigned)__builtin_ctzll(~(form >> first));
        if (!memory_is_fixed(memory, code->address + first, size))
            return false;
        form &= ~UINT64_C(0) << (first + size);
    }
    return true;
}

const Code *site_code(Memory *memory, Arena *arena, Site *site) {
    Code described;
    if (!site_describe(memory, site, &described.instruction, &described.behaviour))
        return NULL;
    described.address = site->address;
    described.variable = 0;
    take_switch(memory, &described);
    described.patched = site->executes && !take_subject(memory, site, &described);
    Code *code = arena_take(arena, sizeof *code + described.behaviour.access_count * sizeof(Value));
    *code = described;
    unsigned literal_operands = ~0U;
    for (unsigned i = 0; i < code->behaviour.access_count; i++) {
        const Access *access = &code->behaviour.accesses[i];
        Value *displacement = &code->displacements[i];
        access_displacement(memory, code->address, access, displacement);
        if (access->tagged)
            displacement->tagged = true;
        if (!access->field)
            continue;
        displacement->source = site->statement;
        if (!memory_is_fixed_operand(memory, code->address + access->field, access->field_size)) {
            *displacement = value_unknown(memory->mask);
            code->variable |= (uint8_t)(1U << i);
        }
        if (!value_is_constant(displacement) && access->operand)
            literal_operands &= ~(1U << (access->operand - 1));
    }
    code->patched |= !has_fixed_form(memory, code);
    if (!site->is_mask)
        memory->program->machine->literal_facts(&code->instruction, code->address,
                                                literal_operands);
    return code;
}

Address code_direct_target(const Memory *memory, const Code *code) {
    const Value *target = &code->displacements[code->behaviour.target];
    return behaviour_direct_target(&code->behaviour) && value_is_constant(target)
               ? memory_address(memory, target)
               : NO_ADDRESS;
}
