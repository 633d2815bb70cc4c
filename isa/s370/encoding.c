// Bytes to Instructions and back. One table says where each format keeps its operands, so the two
// directions cannot disagree. Bits that a format leaves unused are ignored, as the hardware does.
#include "isa/s370/s370.h"

// An operand has a short code, a base and displacement, or both.
typedef struct {
    uint8_t digit; // the hexadecimal digit of the instruction at which the code starts
    uint8_t field; // the byte at which the base and displacement do
} Slot;

static const Slot slots[][S370_MAX_OPERANDS] = {
    [S370_I] = {{2, 0}},
    [S370_RR] = {{2, 0}, {3, 0}},
    [S370_RRE] = {{6, 0}, {7, 0}},
    [S370_RX] = {{2, 0}, {3, 2}},
    [S370_RS] = {{2, 0}, {3, 0}, {0, 2}},
    [S370_SHIFT] = {{2, 0}, {0, 2}},
    [S370_SI] = {{0, 2}, {2, 0}},
    [S370_S] = {{0, 2}},
    [S370_SS] = {{2, 2}, {0, 4}},
    [S370_SS2] = {{2, 2}, {3, 4}, {3, 0}},
    [S370_SSE] = {{0, 2}, {0, 4}},
};

static unsigned code_digits(unsigned kind) {
    return kind == S370_BASED ? 0 : kind == S370_BYTE || kind == S370_LONG_FIELD ? 2 : 1;
}

static bool is_number(unsigned kind) {
    return kind == S370_MASK || kind == S370_BYTE;
}

static unsigned first_halfword(const S370Opcode *opcode) {
    return opcode->code > UINT8_MAX ? opcode->code : (unsigned)opcode->code << 8;
}

static inline void make_blank(Instruction *blank, uint16_t opcode) {
    const S370Opcode *entry = &s370_opcodes[opcode];
    *blank =
        (Instruction){.opcode = opcode, .size = (uint8_t)s370_size(first_halfword(entry) >> 8)};
    uint8_t count = 0;
    for (; count < S370_MAX_OPERANDS && entry->kinds[count]; count++)
        blank->operands[count].field = slots[entry->format][count].field;
    blank->operand_count = count;
}

Instruction s370_blank(uint16_t opcode) {
    Instruction blank;
    make_blank(&blank, opcode);
    return blank;
}

void s370_encode(const Instruction *instruction, uint8_t *bytes) {
    const S370Opcode *opcode = s370_opcode_of(instruction);
    if (instruction->size > 2)
        memset(bytes + 2, 0, 2);
    if (instruction->size > 4)
        memset(bytes + 4, 0, 2);
    bytes[0] = (uint8_t)(first_halfword(opcode) >> 8);
    bytes[1] = (uint8_t)first_halfword(opcode);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        unsigned kind = opcode->kinds[i];
        Slot slot = slots[opcode->format][i];
        unsigned code = is_number(kind) ? (unsigned)operand->value : operand->reg;
        if (s370_is_storage(kind)) {
            code = operand->mode;
            bytes[slot.field] = (uint8_t)(operand->reg << 4 | (operand->value >> 8 & 0xf));
            bytes[slot.field + 1] = (uint8_t)operand->value;
        }
        if (code_digits(kind) == 2)
            bytes[slot.digit / 2] = (uint8_t)code;
        else if (code_digits(kind) == 1)
            bytes[slot.digit / 2] |= (uint8_t)((code & 0xf) << (slot.digit % 2 ? 0 : 4));
    }
}

static uint16_t opcode_below(unsigned halfword) {
    unsigned low = 0;
    for (unsigned count = s370_machine.opcode_count; count > 1; count -= count / 2)
        low += count / 2 * (first_halfword(&s370_opcodes[low + count / 2]) <= halfword);
    return (uint16_t)low;
}

bool s370_decode(const uint8_t *bytes, size_t available, Instruction *instruction) {
    if (available < 2 || available < s370_size(bytes[0]))
        return false;
    unsigned halfword = (unsigned)bytes[0] << 8 | bytes[1];
    make_blank(instruction, opcode_below(halfword));
    const S370Opcode *opcode = s370_opcode_of(instruction);
    if (opcode->code != (opcode->code > UINT8_MAX ? halfword : bytes[0]))
        return false;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        unsigned kind = opcode->kinds[i];
        Slot slot = slots[opcode->format][i];
        uint8_t code = code_digits(kind) ? bytes[slot.digit / 2] : 0;
        if (code_digits(kind) == 1)
            code = slot.digit % 2 ? code & 0xf : code >> 4;
        if (s370_is_storage(kind)) {
            operand->mode = code;
            operand->reg = bytes[slot.field] >> 4;
            operand->value = (bytes[slot.field] & 0xf) << 8 | bytes[slot.field + 1];
        } else if (is_number(kind)) {
            operand->value = code;
        } else {
            operand->reg = code;
        }
    }
    return true;
}

bool s370_has_length(const Instruction *instruction) {
    unsigned kind = s370_opcode_of(instruction)->kinds[0];
    return kind == S370_LONG_FIELD || kind == S370_SHORT_FIELD;
}

int32_t s370_encoded_count(const Instruction *instruction) {
    uint8_t bytes[6];
    s370_encode(instruction, bytes);
    return bytes[1] + 1;
}

void s370_literal_facts(Instruction *instruction, Address address, unsigned operands) {
    (void)address;
    const S370Opcode *opcode = s370_opcode_of(instruction);
    const Operand *second = &instruction->operands[1];
    unsigned lengths = opcode->kinds[1] == S370_SHORT_FIELD ? 3 : 1;
    int32_t count = 0;
    if (opcode->format == S370_SHIFT && (operands & 2) && !second->reg)
        count = second->value % 64;
    else if (s370_has_length(instruction) && (operands & lengths) == lengths)
        count = s370_encoded_count(instruction);
    else
        return;
    instruction->facts.count_known = true;
    instruction->facts.least_count = instruction->facts.most_count = count;
}

bool s370_links(const Instruction *instruction) {
    unsigned code = s370_opcode_of(instruction)->code;
    return code == S370_BAL || code == S370_BALR || code == S370_BAS || code == S370_BASR ||
           code == S370_BASSM;
}

S370Branching s370_branching(const Instruction *instruction) {
    const S370Opcode *opcode = s370_opcode_of(instruction);
    if (opcode->format == S370_RR && !instruction->operands[1].reg)
        return S370_BRANCHES_NEVER;
    if (instruction->facts.switched)
        return S370_BRANCHES_MAYBE;
    int32_t mask = instruction->operands[0].value;
    switch (opcode->code) {
    case S370_BC:
    case S370_BCR:
        return !mask        ? S370_BRANCHES_NEVER
               : mask == 15 ? S370_BRANCHES_ALWAYS
                            : S370_BRANCHES_MAYBE;
    case S370_BCT:
    case S370_BCTR:
    case S370_BXH:
    case S370_BXLE:
        return S370_BRANCHES_MAYBE;
    default:
        return s370_links(instruction) || opcode->code == S370_BSM ? S370_BRANCHES_ALWAYS
                                                                   : S370_BRANCHES_NEVER;
    }
}
