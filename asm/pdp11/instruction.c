// Reads an instruction's operands into an Instruction, and loads it. An operand's mode follows from
// how it is written, never from its value, so nothing is shortened, and sizes hold between passes.
#include "asm/pdp11/encode.h"
#include "asm/pdp11/register_operand.h"

enum { LAST_ACCUMULATOR = 3 };

typedef struct {
    Instruction instruction;
    uint8_t implied;     // how many of its operands an abbreviation stands for
    Field fields[2];     // of each operand; its size is 0 if it has none
    unsigned known;      // a bit for each operand that owes nothing to linking
    unsigned forward;    // a bit for each that has a forward symbol
    const char *culprit; // the latest such symbol
    Index uses_from[3];  // where each operand's uses of symbols start, and the last one's end
} Reading;

typedef struct {
    unsigned mode, reg;
    bool relative;
    Value value;
} General;

static unsigned register_in(DecAssembler *m, Value value, const char *at) {
    uint32_t number = word_of(m->assembly, require_absolute(m, value, "a register", at));
    if (number > PDP11_PC)
        complain(m->reporter, at, NO_SUCH_REGISTER, number);
    return number & PDP11_PC;
}

static void classify_plain(const DecAssembler *m, bool deferred, General *operand) {
    if (operand->value.is_register) {
        operand->mode = MODE_REGISTER;
        operand->reg = (unsigned)operand->value.number;
        operand->value = value_of_number(0);
    } else if (m->options & OPTION_AMA && !deferred) {
        operand->mode = MODE_INCREMENT | MODE_DEFERRED;
    } else {
        operand->mode = MODE_INDEX;
        operand->relative = true;
    }
}

// Fills in an operand that is zeroed.
static void classify(DecAssembler *m, const Phrase *phrase, General *operand) {
    const Node *nodes = phrase->nodes.items;
    Index split = phrase->register_from;
    operand->value = macro11_evaluate(m, nodes, split);
    operand->reg = PDP11_PC;
    if (split < phrase->nodes.count)
        operand->reg =
            register_in(m, macro11_evaluate(m, nodes + split, phrase->nodes.count - split),
                        nodes[split].text.data);
    switch (phrase->shape) {
    case SHAPE_PLAIN:
        classify_plain(m, phrase->deferred, operand);
        break;
    case SHAPE_IMMEDIATE:
    case SHAPE_INCREMENT:
        operand->mode = MODE_INCREMENT;
        break;
    case SHAPE_POINTER:
        operand->mode = phrase->deferred ? MODE_INDEX : MODE_DEFERRED;
        break;
    case SHAPE_DECREMENT:
        operand->mode = MODE_DECREMENT;
        break;
    case SHAPE_INDEXED:
        if (operand->value.is_register)
            complain(m->reporter, nodes->text.data, "a register cannot be the offset from another");
        operand->mode = MODE_INDEX;
        break;
    }
    if (phrase->deferred)
        operand->mode |= MODE_DEFERRED;
}

unsigned read_operand_type(DecAssembler *m) {
    const Phrase *phrase = read_phrase(m, GOAL_OPERAND);
    General operand = {0};
    if (phrase)
        classify(m, phrase, &operand);
    return operand.mode << 3 | operand.reg;
}

static inline void begin_operand(DecAssembler *m, const Reading *reading) {
    bool follows = reading->instruction.operand_count > reading->implied;
    m->forward = NULL;
    if (cursor_done(&m->cursor))
        complain(m->reporter, m->cursor.at, "%s operand is missing", follows ? "the second" : "an");
    else if (follows && !cursor_take(&m->cursor, ','))
        complain(m->reporter, m->cursor.at, "expected a comma between the operands");
}

static inline void add_operand(DecAssembler *m, Reading *reading, Operand operand, bool known) {
    unsigned index = reading->instruction.operand_count++;
    reading->instruction.operands[index] = operand;
    reading->known |= (unsigned)known << index;
    reading->uses_from[index + 1] = m->assembly->program->uses.count;
    if (m->forward) {
        reading->forward |= 1U << index;
        reading->culprit = m->forward;
    }
}

static void parse_general(DecAssembler *m, Reading *reading, Goal goal) {
    const Phrase *phrase = read_phrase(m, goal);
    General general = {0};
    if (phrase)
        classify(m, phrase, &general);
    Operand operand = {.mode = (uint8_t)general.mode, .reg = (uint8_t)general.reg};
    bool known = true;
    if (phrase && phrase->shape == SHAPE_INCREMENT) {
        known = general.reg != PDP11_PC; // the source supplies the word of (PC)+ on a later line
    } else if (pdp11_has_word(general.mode, general.reg)) {
        Instruction *instruction = &reading->instruction;
        Field *field = &reading->fields[instruction->operand_count];
        *field = (Field){general.value, instruction->size, 2, general.relative};
        uint32_t contents = 0;
        known = field_contents(m->assembly, field, &contents);
        operand.field = instruction->size;
        operand.value = (uint16_t)contents;
        instruction->size += 2;
    }
    add_operand(m, reading, operand, known);
}

static void read_general(DecAssembler *m, Reading *reading, Goal goal) {
    begin_operand(m, reading);
    next_place(m);
    Operand operand;
    if (take_register_operand(m, &operand))
        add_operand(m, reading, operand, true);
    else
        parse_general(m, reading, goal);
}

static void read_register(DecAssembler *m, Reading *reading, unsigned last) {
    begin_operand(m, reading);
    const char *at = next_place(m);
    Operand operand;
    if (last == PDP11_PC && take_bare_register(m, &operand)) {
        add_operand(m, reading, operand, true);
        return;
    }
    const Phrase *phrase = read_phrase(m, GOAL_OPERAND);
    unsigned reg = 0;
    if (phrase && (phrase->shape != SHAPE_PLAIN || phrase->deferred))
        complain(m->reporter, at, "this operand can only be a register");
    else if (phrase)
        reg = register_in(m, evaluate(m, phrase->nodes.items, phrase->nodes.count), at);
    if (reg > last)
        complain(m->reporter, at, "this operand can only be one of the accumulators 0 to %u", last);
    add_operand(m, reading, (Operand){.reg = (uint8_t)(reg & last)}, true);
}

// `least` and `most` are distances from the instruction, in bytes.
static void read_target(DecAssembler *m, Reading *reading, int least, int most) {
    begin_operand(m, reading);
    const char *at = next_place(m);
    Value target = read_value(m, GOAL_EXPRESSION);
    int distance = (int16_t)(target.number - location_value(m->assembly).number);
    bool reached = false;
    if (target.kind == VALUE_EXTERNAL)
        require_absolute(m, target, "a branch's target", at);
    else if (!value_is_nearby(m->assembly, target))
        complain(m->reporter, at, "a branch cannot leave its section; use JMP");
    else if (distance % 2)
        complain(m->reporter, at, "the target is at an odd address");
    else if (distance > most && most == 2)
        complain(m->reporter, at, "SOB can only branch backwards");
    else if (distance < least || distance > most)
        complain(m->reporter, at, "the target is out of reach by %d bytes",
                 distance < least ? least - distance : distance - most);
    else
        reached = true;
    add_operand(m, reading, (Operand){.mode = PDP11_MODE_CODE, .value = reached ? distance : 0},
                true);
}

// A trap's code may be left out, or left to the linker.
static void read_trap_code(DecAssembler *m, Reading *reading) {
    const char *at = next_place(m);
    Value code = cursor_done(&m->cursor) ? value_of_number(0) : read_value(m, GOAL_EXPRESSION);
    require_byte(m, code, at);
    reading->fields[0] = (Field){.value = code, .size = 1};
    add_operand(m, reading, (Operand){.mode = PDP11_MODE_CODE, .value = (uint8_t)code.number},
                true);
}

static void read_code(DecAssembler *m, Reading *reading, uint32_t most) {
    begin_operand(m, reading);
    const char *at = m->cursor.at;
    uint32_t code = word_of(m->assembly, read_absolute(m, GOAL_EXPRESSION, "this operand"));
    if (code > most)
        complain(m->reporter, at, "%o is too large for this operand, which goes up to %o", code,
                 most);
    add_operand(m, reading, (Operand){.mode = PDP11_MODE_CODE, .value = (int32_t)(code & most)},
                true);
}

static void read_operands(DecAssembler *m, Reading *reading, const Pdp11Opcode *opcode) {
    switch ((Pdp11Form)opcode->form) {
    case FORM_NONE:
        break;
    case FORM_DOUBLE:
        read_general(m, reading, GOAL_OPERAND);
        read_general(m, reading, GOAL_OPERAND);
        break;
    case FORM_SINGLE:
        read_general(m, reading, GOAL_OPERAND);
        break;
    case FORM_REGISTER:
        read_register(m, reading, PDP11_PC);
        break;
    case FORM_REGISTER_SINGLE:
    case FORM_AC_SINGLE:
        read_register(m, reading, opcode->form == FORM_AC_SINGLE ? LAST_ACCUMULATOR : PDP11_PC);
        read_general(m, reading, GOAL_OPERAND);
        break;
    case FORM_SINGLE_REGISTER:
    case FORM_SINGLE_AC:
        read_general(m, reading, opcode->data == DATA_FLOAT ? GOAL_FLOAT_OPERAND : GOAL_OPERAND);
        read_register(m, reading, opcode->form == FORM_SINGLE_AC ? LAST_ACCUMULATOR : PDP11_PC);
        break;
    case FORM_BRANCH:
        read_target(m, reading, -0376, 0400);
        break;
    case FORM_SOB:
        read_register(m, reading, PDP11_PC);
        read_target(m, reading, -0174, 2);
        break;
    case FORM_CODE3:
    case FORM_CODE6:
        if (opcode->effect == DOES_STRING && cursor_done(&m->cursor)) // a bare XFC
            add_operand(m, reading, (Operand){.mode = PDP11_MODE_CODE}, true);
        else
            read_code(m, reading, opcode->form == FORM_CODE3 ? 07 : 077);
        break;
    case FORM_CODE8:
        read_trap_code(m, reading);
        break;
    }
}

// What DEC flags with a Z.
static void warn_if_model_dependent(DecAssembler *m, const Instruction *instruction) {
    const Pdp11Opcode *opcode = &pdp11_opcodes[instruction->opcode];
    if (!instruction->operand_count)
        return;
    const Operand *source = &instruction->operands[0];
    const Operand *last = &instruction->operands[instruction->operand_count - 1];
    const char *doubt = NULL;
    if ((opcode->effect == DOES_JUMP || opcode->effect == DOES_JSR) && last->mode == MODE_INCREMENT)
        doubt = "some jump to where the register pointed before it stepped, and some after";
    if ((opcode->form == FORM_DOUBLE || opcode->effect == DOES_XOR) &&
        source->mode == MODE_REGISTER) {
        if (last->mode >= MODE_INDEX && source->reg == PDP11_PC)
            doubt = "some read the PC before the destination's word is fetched, and some after";
        else if (last->mode >= MODE_INCREMENT && last->mode < MODE_INDEX &&
                 source->reg == last->reg)
            doubt = "some read the source register before it steps, and some after";
    }
    if (doubt)
        caution(m->reporter, m->operator_at, "PDP-11 models differ on this instruction: %s", doubt);
}

static void finish(DecAssembler *m, Reading *reading) {
    Assembly *assembly = m->assembly;
    Instruction *instruction = &reading->instruction;
    Address address = assembly->sections.current->location;
    pdp11_literal_facts(instruction, address, reading->known & ~reading->forward);
    Facts informed = instruction->facts;
    if (assembly->clock.running && reading->forward) {
        Instruction known = *instruction;
        pdp11_literal_facts(&known, address, reading->known);
        informed = known.facts;
    }
    clock_step(assembly, instruction, informed, reading->culprit);

    uint8_t bytes[PDP11_LONGEST] = {0};
    if (assembly->recording) {
        pdp11_encode(instruction, bytes);
        warn_if_model_dependent(m, instruction);
        for (unsigned i = 0; i < instruction->operand_count; i++)
            if (reading->fields[i].size)
                field_fix(assembly, &reading->fields[i]);
        if (assembly->program->uses.count > reading->uses_from[0])
            symbols_mark_writes(assembly, instruction, reading->uses_from);
    }
    emit_code(assembly, instruction, bytes);
}

// Member by member: gcc would zero the whole with a string instruction, which starts slowly.
static void start(const DecAssembler *m, Reading *reading, uint16_t opcode) {
    reading->instruction = (Instruction){.opcode = opcode, .size = 2};
    reading->implied = reading->fields[0].size = reading->fields[1].size = 0;
    reading->known = reading->forward = 0;
    reading->culprit = NULL;
    reading->uses_from[0] = m->assembly->program->uses.count;
    reading->uses_from[1] = reading->uses_from[2] = 0;
}

// As the processor handbooks write them: CLC!CLV.
static void read_combined_codes(DecAssembler *m, Reading *reading) {
    m->cursor.at = m->operator_at;
    int32_t word = read_absolute(m, GOAL_EXPRESSION, "an instruction");
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8)};
    Instruction combined;
    if (pdp11_decode(bytes, sizeof bytes, &combined) &&
        pdp11_opcodes[combined.opcode].effect == DOES_CODES)
        reading->instruction = combined;
    else
        complain(m->reporter, m->operator_at,
                 "! can only join instructions that set or clear condition codes");
}

void assemble_instruction(DecAssembler *m, int variant) {
    Reading reading;
    start(m, &reading, (uint16_t)variant);
    if (pdp11_opcodes[variant].effect == DOES_CODES && cursor_peek(&m->cursor) == '!')
        read_combined_codes(m, &reading);
    else
        read_operands(m, &reading, &pdp11_opcodes[variant]);
    finish(m, &reading);
}

// Its code holds all but the destination, if it takes one.
void assemble_abbreviation(DecAssembler *m, int variant) {
    const uint8_t bytes[] = {(uint8_t)variant, (uint8_t)(variant >> 8)};
    Instruction pattern;
    pdp11_decode(bytes, sizeof bytes, &pattern);
    bool takes_operand = variant == CODE_CALL || variant == CODE_CALLR;
    Reading reading;
    start(m, &reading, pattern.opcode);
    reading.implied = (uint8_t)(pattern.operand_count - takes_operand);
    m->forward = NULL;
    for (unsigned i = 0; i < reading.implied; i++)
        add_operand(m, &reading, pattern.operands[i], true);
    if (takes_operand)
        read_general(m, &reading, GOAL_OPERAND);
    finish(m, &reading);
}
