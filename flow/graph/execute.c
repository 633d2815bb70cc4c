#include "flow/graph/execute.h"

#include <sys/param.h>

#include "flow/graph/storage.h"
#include "flow/values/frames.h"

typedef struct {
    Storage storage;
    const States *states;
    const Code *code;
    State *state;
    Effect *effect;
    unsigned word; // its size
    Value addresses[MAX_ACCESSES];
    Value read[MAX_ACCESSES];
    Value written[MAX_ACCESSES];
    unsigned was_written; // a bit for each access
    unsigned changed;     // a bit for each register
} Run;

static const Value zero = {.chosen = true, .source = NO_INDEX};

static bool on_stack(const Run *run, const Value *value) {
    return storage_on_stack(&run->storage, value);
}

// An offset on the stack stays one, even if its symbol is a label in an absolute section.
static void operate(const Run *run, Value *result, Operation operation, const Value *left,
                    const Value *right, uint32_t mask) {
    Value number;
    if (right->basis == BASIS_ADDRESS && on_stack(run, left)) {
        number = *right;
        value_drop_basis(&number);
        right = &number;
    }
    value_operate(result, operation, left, right, mask);
}

static void set_register(Run *run, unsigned reg, const Value *value) {
    state_set_register(run->states, run->state, reg, value);
    run->changed |= 1U << reg;
}

static void step_register(Run *run, unsigned reg, int step) {
    if (!step)
        return;
    value_step(&run->state->registers[reg], (uint32_t)step, run->states->mask);
    run->changed |= 1U << reg;
}

static void offset_by(Run *run, Value *address, const Value *base, const Value *offset) {
    operate(run, address, OPERATION_ADD, base, offset, run->states->mask);
    if (address->basis != base->basis)
        storage_hand_out(&run->storage, base);
}

static void add_index(Run *run, const Access *access, Value *address) {
    const Value *index = &run->state->registers[access->index];
    Value base = *address;
    Value scaled;
    storage_hand_out(&run->storage, index);
    if (access->scale > 1) {
        Value scale = value_constant(access->scale);
        value_operate(&scaled, OPERATION_MULTIPLY, index, &scale, run->states->mask);
        index = &scaled;
    }
    offset_by(run, address, &base, index);
}

static inline void find_address(Run *run, unsigned index) {
    const Access *access = &run->code->behaviour.accesses[index];
    const Value *displacement = &run->code->displacements[index];
    Value *address = &run->addresses[index];
    if (access->reg == NO_REGISTER) {
        *address = *displacement;
    } else {
        const Value *base = &run->state->registers[access->reg];
        step_register(run, access->reg, access->step_before);
        if (access->field)
            offset_by(run, address, base, displacement);
        else
            *address = *base;
        step_register(run, access->reg, access->step_after);
    }
    if (access->deferred) {
        Value pointer = *address;
        storage_load(&run->storage, &pointer, access->reg != NO_REGISTER, run->word, address);
    }
    if (access->scale)
        add_index(run, access, address);
}

static void evaluate(Run *run, unsigned index) {
    const Access *access = &run->code->behaviour.accesses[index];
    Value *value = &run->read[index];
    Value *address = &run->addresses[index];
    if (access->kind == ACCESS_MEMORY) {
        find_address(run, index);
        if (access->address_only)
            *value = *address;
        else
            storage_load(&run->storage, address, access->reg != NO_REGISTER || access->scale,
                         access->size, value);
    } else if (access->kind == ACCESS_NEXT && index) {
        *address = run->addresses[index - 1];
        value_step(address, (uint32_t)access->displacement, run->states->mask);
        storage_load(&run->storage, address, false, access->size, value);
    } else {
        *address = run->states->unknown;
        *value = *(access->kind == ACCESS_REGISTER ? &run->state->registers[access->reg]
                   : access->kind == ACCESS_NUMBER ? &run->code->displacements[index]
                                                   : &run->states->unknown);
    }
    if (!access->size || access->size >= run->word)
        return;
    value_narrow(value, mask_of(access->size));
    if (access->extended)
        value_extend_sign(value, mask_of(access->size), run->states->mask);
}

// Storing the caller's save area through a pointer shows that it points to the routine's own.
static void find_new_area(Run *run, unsigned index, const Value *value) {
    const Access *access = &run->code->behaviour.accesses[index];
    Cell cell;
    if (!saves_is_chain(run->states, value) || access->reg == NO_REGISTER || access->scale ||
        cell_at(run->states, &run->addresses[index], access->size, &cell))
        return;
    saves_name_area(run->states, run->state, access->reg);
    find_address(run, index);
}

static void store_in_memory(Run *run, const Action *action, const Value *value) {
    unsigned index = action->result;
    const Access *access = &run->code->behaviour.accesses[index];
    const Value *count = &run->effect->count;
    if (access->counted && count->high == 0)
        return;
    if (!run->states->has_stack)
        find_new_area(run, index, value);
    uint32_t size = !access->counted ? access->size : count->chosen ? count->high : 0;
    Store store = {size, value, .operation = action->operation};
    if (may_set_switch(run->states->conventions, access, action))
        store.operand = &run->read[action->right];
    run->effect->stored = storage_store(&run->storage, &run->addresses[index], &store);
}

static void store(Run *run, const Action *action) {
    unsigned index = action->result;
    const Access *access = &run->code->behaviour.accesses[index];
    const Value *value = &run->written[index];
    run->was_written |= 1U << index;
    if (access->kind == ACCESS_REGISTER && access->size < run->word) {
        Value whole = *value;
        value_insert(&run->state->registers[access->reg], &whole, mask_of(access->size),
                     run->states->mask);
        set_register(run, access->reg, &whole);
    } else if (access->kind == ACCESS_REGISTER) {
        set_register(run, access->reg, value);
    } else if (access->kind == ACCESS_UNKNOWN) {
        run->read[index] = *value;
    } else if (access->kind == ACCESS_NUMBER) {
        memory_mark_stored(run->storage.memory, run->code->address + access->field,
                           access->field_size);
    } else if (!access->address_only) {
        store_in_memory(run, action, value);
    }
}

static void copy(const Run *run, const Action *action, uint32_t mask, Value *result) {
    const Access *source = &run->code->behaviour.accesses[action->left];
    uint32_t source_mask = source->extended ? run->states->mask : mask_of(source->size);
    *result = run->read[action->left];
    if (action->operation == OPERATION_ADDRESS)
        value_cut_to_address(result, run->states->address_mask);
    else if (source_mask > mask)
        value_narrow(result, mask);
    else if (source_mask < mask && action->operation == OPERATION_MOVE)
        value_extend_sign(result, source_mask, mask);
}

static void calculate(const Run *run, const Action *action, uint32_t mask, Value *result) {
    bool is_counted = action->operation >= OPERATION_SHIFT && run->code->behaviour.count.bits;
    const Value *left = &run->read[action->left];
    const Value *right = is_counted ? &run->effect->count : &run->read[action->right];
    Value room[2];
    // A small step leaves the bits above an address as they were.
    if (action->operation > OPERATION_SUBTRACT || !value_is_constant(right))
        left = value_as_number(left, mask, &room[0]);
    operate(run, result, action->operation, left, value_as_number(right, mask, &room[1]), mask);
}

static void act(Run *run, const Action *action) {
    const Behaviour *behaviour = &run->code->behaviour;
    const Access *result = &behaviour->accesses[action->result];
    const Value *left = &run->read[action->left];
    if (result->kind != ACCESS_REGISTER || result->reg != run->states->stack_register) {
        storage_hand_out(&run->storage, left);
        storage_hand_out(&run->storage, &run->read[action->right]);
    }
    uint32_t mask = mask_of(result->size ? result->size : run->word) & run->states->mask;
    Value *value = &run->written[action->result];
    if (action->operation == OPERATION_CLOBBER)
        *value = value_unknown(mask);
    else if (action->operation == OPERATION_AT_MOST)
        *value = value_unknown(left->tagged ? mask : MIN(left->high, mask));
    else if (action->operation < OPERATION_ADD)
        copy(run, action, mask, value);
    else
        calculate(run, action, mask, value);
    if (behaviour->transfer == TRANSFER_CALL && behaviour->accesses[action->left].relative)
        value->resumes = true;
    store(run, action);
}

static void move_block(Run *run, const RegisterBlock *block) {
    const States *states = run->states;
    bool stacked = block->kind >= BLOCK_PUSH;
    bool loads = block->kind == BLOCK_LOAD || block->kind == BLOCK_POP;
    uint32_t all = (1U << states->machine->register_count) - 1;
    uint32_t registers = run->read[block->mask].low & all;
    if (!value_is_constant(&run->read[block->mask]) || registers >> states->stack_register & 1) {
        for (unsigned reg = 0; reg < states->machine->register_count; reg++)
            if (loads || reg == states->stack_register)
                set_register(run, reg, &states->unknown);
        return;
    }
    int bytes = __builtin_popcount(registers) * (int)run->word;
    if (block->kind == BLOCK_PUSH)
        step_register(run, states->stack_register, -bytes);
    Value address = stacked ? *state_top(states, run->state) : run->addresses[block->words];
    if (!loads && !stacked)
        run->effect->stored =
            storage_store(&run->storage, &address, &(Store){.size = (uint32_t)bytes});
    for (unsigned i = 0; i < MAX_REGISTERS; i++) {
        unsigned reg = (block->first + i) % MAX_REGISTERS;
        if (!(registers >> reg & 1))
            continue;
        if (loads) {
            Value loaded;
            storage_load(&run->storage, &address, false, run->word, &loaded);
            set_register(run, reg, &loaded);
        } else {
            storage_store(&run->storage, &address,
                          &(Store){run->word, &run->state->registers[reg], .in_block = true});
        }
        value_step(&address, run->word, states->mask);
    }
    if (block->kind == BLOCK_POP)
        step_register(run, states->stack_register, bytes);
}

static uint8_t register_of(const Run *run, unsigned index, bool as_written) {
    const Access *access = &run->code->behaviour.accesses[index];
    bool holds =
        access->kind == ACCESS_REGISTER && (as_written ? (run->was_written >> index & 1) != 0
                                                       : (run->changed >> access->reg & 1) == 0);
    return holds ? access->reg : NO_REGISTER;
}

// A store outside the stack may be to a status register, and set the codes to anything.
static bool writes_outside(const Run *run, unsigned index) {
    const Access *access = &run->code->behaviour.accesses[index];
    return (run->was_written >> index & 1) && access->kind == ACCESS_MEMORY &&
           !on_stack(run, &run->addresses[index]);
}

static void find_codes(const Run *run, Codes *codes) {
    const Test *test = &run->code->behaviour.test;
    uint8_t size = run->code->behaviour.accesses[test->left].size;
    uint32_t mask = mask_of(size);
    bool of_result = test->kind == TEST_RESULT || test->kind == TEST_LIMIT;
    Value room;
    codes->left =
        *value_as_number(&(of_result ? run->written : run->read)[test->left], mask, &room);
    codes->size = writes_outside(run, test->left) ? 0 : size;
    codes->strongest = test->strongest;
    codes->left_in = register_of(run, test->left, of_result);
    codes->right_in = NO_REGISTER;
    codes->difference_in =
        test->kind == TEST_LIMIT ? NO_REGISTER : register_of(run, test->left, true);
    codes->is_unsigned = test->is_unsigned;
    codes->overflows = test->overflows;
    codes->downwards = false;
    if (test->directed) {
        const Value *step = &run->read[run->code->behaviour.actions[0].right];
        codes->downwards = step->low > mask / 2;
        if (!codes->downwards && step->high > mask / 2)
            codes->strongest = CONDITION_OTHER;
    }
    if (test->kind == TEST_RESULT && !test->directed) {
        codes->right = zero;
        return;
    }
    const Value *right = value_as_number(&run->read[test->right], mask, &room);
    if (test->kind != TEST_SUM || test->directed) {
        codes->right = *right;
        codes->right_in = register_of(run, test->right, false);
        return;
    }
    value_operate(&codes->right, OPERATION_SUBTRACT, &zero, right, mask);
    // The most negative number is its own negation, which spoils a signed comparison.
    if (codes->right.low <= mask / 2 + 1 && codes->right.high > mask / 2 &&
        codes->strongest > CONDITION_NOT_NEGATIVE)
        codes->strongest = test->overflows ? CONDITION_OTHER : CONDITION_NOT_NEGATIVE;
}

static void set_codes(Run *run) {
    const Behaviour *behaviour = &run->code->behaviour;
    const Test *test = &behaviour->test;
    Codes *codes = &run->state->codes;
    if (run->changed)
        codes->left_in = codes->right_in = codes->difference_in = NO_REGISTER;
    if (test->kind == TEST_UNKNOWN || test->spoils)
        codes->size = 0;
    if (test->kind > TEST_UNKNOWN)
        find_codes(run, test->is_private ? &run->effect->codes : codes);
    if (behaviour->transfer == TRANSFER_BRANCH && !test->is_private)
        run->effect->codes = *codes;
}

static Value count_of(const Run *run, const Amount *amount) {
    uint32_t mask = run->states->mask;
    uint32_t count_mask = (1U << amount->bits) - 1;
    Value count = run->read[amount->access];
    Value other = run->read[amount->other];
    value_narrow(&count, count_mask);
    value_narrow(&other, count_mask);
    value_drop_basis(&count);
    value_drop_basis(&other);
    if (amount->form == AMOUNT_SIGNED) {
        value_extend_sign(&count, count_mask, mask);
    } else if (amount->form == AMOUNT_LARGER) {
        count.low = other.low = MAX(count.low, other.low);
        count.high = other.high = MAX(count.high, other.high);
        count.stride = other.stride = count.low != count.high;
        value_join(&count, &other, false, mask);
    } else if (amount->form == AMOUNT_LENGTH_CODE) {
        Value own = count;
        if (amount->other != amount->access)
            value_operate(&count, OPERATION_OR, &own, &other, count_mask);
        value_step(&count, 1, mask);
    }
    return count;
}

static void know_count(Facts *facts, int32_t least, int32_t most, bool known) {
    facts->least_count = least;
    facts->most_count = most;
    facts->count_known = known;
}

static void find_facts(const Run *run) {
    const Behaviour *behaviour = &run->code->behaviour;
    Facts *facts = &run->effect->facts;
    *facts = run->code->instruction.facts;
    for (unsigned i = 0; i < behaviour->access_count; i++) {
        const Access *access = &behaviour->accesses[i];
        const Value *address = &run->addresses[i];
        if (access->kind == ACCESS_MEMORY && access->size == 1 && access->operand &&
            address->stride % 2 == 0)
            *(address->low % 2 ? &facts->odd : &facts->even) |=
                (uint8_t)(1U << (access->operand - 1));
    }
    uint32_t mask = run->states->mask;
    if (behaviour->count.bits) {
        Value count = run->effect->count = count_of(run, &behaviour->count);
        know_count(facts, as_signed(count.low, mask), as_signed(count.high, mask),
                   (count.low > mask / 2) == (count.high > mask / 2));
        const Value *other = &run->read[behaviour->count.other];
        if (behaviour->count.form == AMOUNT_UNSIGNED &&
            behaviour->count.other != behaviour->count.access) {
            facts->other_known = value_is_constant(other);
            facts->other_length = facts->other_known ? (uint16_t)other->low : 0;
        }
    } else if (behaviour->block.kind >= BLOCK_PUSH) {
        const Value *named = &run->read[behaviour->block.mask];
        int count = __builtin_popcount(named->low & ((1U << run->states->register_count) - 1));
        know_count(facts, count, count, value_is_constant(named));
    }
}

// Addresses that the instruction works on may be left in registers, or given to a callee.
static void hand_out_addresses(Run *run) {
    const Behaviour *behaviour = &run->code->behaviour;
    for (unsigned i = 0; i < behaviour->access_count; i++)
        if (behaviour->accesses[i].address_only || !behaviour->accesses[i].size)
            storage_hand_out(&run->storage, &run->addresses[i]);
}

static void move_frame(Run *run, FramePart part) {
    if (part == FRAME_ENTER) {
        frame_build(run->states, run->state, run->read[0].low);
    } else if (part == FRAME_LEAVE) {
        int saved = 0;
        run->effect->target = frame_take_down(run->states, run->state, &saved);
        know_count(&run->effect->facts, saved, saved, saved >= 0);
    }
}

void code_execute(const States *states, Memory *memory, const Code *code, State *state,
                  Effect *effect) {
    const Behaviour *behaviour = &code->behaviour;
    Run run;
    run.storage = (Storage){states, memory, state};
    run.states = states;
    run.code = code;
    run.state = state;
    run.effect = effect;
    run.word = states->machine->word_size;
    run.was_written = run.changed = 0;
    for (unsigned i = 0; i < behaviour->access_count; i++)
        evaluate(&run, i);
    find_facts(&run);
    for (unsigned i = 0; i < behaviour->action_count; i++)
        act(&run, &behaviour->actions[i]);
    if (behaviour->block.kind)
        move_block(&run, &behaviour->block);
    if (behaviour->clobbered || behaviour->frame)
        hand_out_addresses(&run);
    for (unsigned left = behaviour->clobbered; left; left &= left - 1) {
        unsigned reg = (unsigned)__builtin_ctz(left);
        set_register(&run, reg, behaviour->cleared >> reg & 1 ? &zero : &states->unknown);
    }
    state_trim(states, state);
    set_codes(&run);
    if (behaviour->transfer >= TRANSFER_BRANCH && behaviour->transfer <= TRANSFER_RETURN)
        effect->target =
            (run.was_written >> behaviour->target & 1 ? run.written : run.read)[behaviour->target];
    move_frame(&run, behaviour->frame);
}
