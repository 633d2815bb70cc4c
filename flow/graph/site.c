#include "flow/graph/site.h"

#include <sys/param.h>

#include "program/index.h"

bool site_decode(const Program *program, Address address, Instruction *instruction) {
    return address % program->machine->alignment == 0 &&
           index_decode(program, address, instruction);
}

Index end_of_expansion(const Program *program, Index expansion) {
    Index end = expansion + 1;
    while (end < program->statements.count && program->statements.items[end].parent != NO_INDEX &&
           program->statements.items[end].parent >= expansion)
        end++;
    return end;
}

bool statement_decode(const Program *program, const Statement *statement,
                      Instruction *instruction) {
    const Section *section = &program->sections.items[statement->section];
    size_t available = section->size - statement->offset;
    if (program->machine->decode(section->bytes + statement->offset, available, instruction))
        return true;
    // Its last operand may be whatever follows the section.
    uint8_t padded[MAX_INSTRUCTION_BYTES] = {0};
    memcpy(padded, section->bytes + statement->offset, MIN(available, sizeof padded));
    return program->machine->decode(padded, sizeof padded, instruction);
}

Site *site_find(const Sites *sites, Address address) {
    Index statement = program_statement_at(sites->memory->program, address);
    Site *site = statement == NO_INDEX ? NULL : sites->by_statement[statement];
    return site && site->address == address
               ? site
               : table_find(&sites->elsewhere, &address, sizeof address);
}

static Site *new_site(Sites *sites, Address address, Index statement) {
    Site *site = NEW_UNSET(sites->arena, Site);
    *site = (Site){.address = address, .statement = statement};
    PUSH(sites->arena, sites->all, site);
    return site;
}

Site *site_of_instruction_at(Sites *sites, Address address) {
    const Program *program = sites->memory->program;
    Index index = program_statement_at(program, address);
    if (index == NO_INDEX)
        return NULL;
    Site *site = sites->by_statement[index];
    if (site)
        return site->address == address ? site : NULL;
    const Statement *statement = &program->statements.items[index];
    if (statement->kind != STATEMENT_INSTRUCTION ||
        statement_address(program, statement) != address)
        return NULL;
    return sites->by_statement[index] = new_site(sites, address, index);
}

Site *site_at(Sites *sites, Address address) {
    Site *site = site_of_instruction_at(sites, address);
    if (site)
        return site;
    Index statement = program_statement_at(sites->memory->program, address);
    if (statement == NO_INDEX)
        return NULL;
    void **slot = table_slot(&sites->elsewhere, sites->arena, &address, sizeof address);
    if (!*slot) {
        *slot = site = new_site(sites, address, statement);
        site->labelled = program_label_at(sites->memory->program, address) != NULL;
    }
    return *slot;
}

Site *site_of_code_at(Sites *sites, Address address) {
    Site *site = site_of_instruction_at(sites, address);
    if (site || !sites->memory->program->machine->conventions->frame.reg)
        return site;
    site = site_find(sites, address);
    return site && site->is_mask ? site : NULL;
}

Site *site_make_mask(Sites *sites, Address address) {
    if (!memory_holds(sites->memory, address, STATEMENT_DATA) ||
        !memory_holds(sites->memory, address + 1, STATEMENT_DATA))
        return NULL;
    Site *site = site_at(sites, address);
    site->is_mask |= !site->occurrences;
    return site->is_mask ? site : NULL;
}
