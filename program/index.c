// Finds things by address. Memory is a two-level table of small pages, made as they are first
// loaded, so a program scattered over a 32-bit space costs no more than a dense one. Labels are
// few, and are kept sorted instead.
#include "program/index.h"

#include <stdlib.h>
#include <sys/param.h>

enum { PAGE_BYTES = 1 << 7, REGION_PAGES = 1 << 13, REGIONS = 1 << 12 };

// A page is small enough for a byte to number its fields.
typedef struct {
    uint8_t numbers[PAGE_BYTES]; // a place in the list, plus one; or 0
    IndexList list;
} PageFixups;

// Indices are stored plus one, so that zeroed memory reads as NO_INDEX.
typedef struct {
    Index statements[PAGE_BYTES];
    PageFixups *fixups; // NULL until a field starts in this page
    uint8_t bytes[PAGE_BYTES];
} Page;

typedef struct {
    Address address;
    unsigned rank; // of labels at one address, the lowest names it best
    Index symbol;
} LabelEntry;

enum { DECODINGS_KEPT = 1 << 12 };

typedef struct {
    Address address;
    Instruction instruction; // its size is 0 while the entry is empty
} Decoding;

struct ProgramIndex {
    Page **regions[REGIONS];
    LIST(LabelEntry) labels;
    struct NameIndex *names;
    Decoding *decodings;
    bool has_undefined;
};

static Page *page_at(const Program *program, Address address) {
    Page **region = program->index->regions[address / PAGE_BYTES / REGION_PAGES];
    return region ? region[address / PAGE_BYTES % REGION_PAGES] : NULL;
}

static inline Page *make_page(Program *program, Address address) {
    Page ***region = &program->index->regions[address / PAGE_BYTES / REGION_PAGES];
    if (!*region)
        *region = NEW_ARRAY(program->arena, Page *, REGION_PAGES);
    Page **page = &(*region)[address / PAGE_BYTES % REGION_PAGES];
    if (!*page)
        *page = NEW(program->arena, Page);
    return *page;
}

// How many of the bytes from an address on are in its page.
static uint32_t run_in_page(Address address, uint32_t size) {
    return MIN(size, PAGE_BYTES - address % PAGE_BYTES);
}

void index_statements(Program *program) {
    program->index = NEW(program->arena, ProgramIndex);
    for (Index i = 0; i < program->statements.count; i++) {
        const Statement *statement = &program->statements.items[i];
        if (!statement_loads(statement))
            continue;
        Address address = statement_address(program, statement);
        for (uint32_t left = statement->size, run; left; left -= run, address += run) {
            Index *loaders = make_page(program, address)->statements + address % PAGE_BYTES;
            run = run_in_page(address, left);
            for (uint32_t at = 0; at < run; at++)
                loaders[at] = i + 1;
        }
    }
}

static void copy_to_pages(Program *program, const Section *section, uint32_t start, uint32_t end) {
    for (uint32_t at = start, run; at < end; at += run) {
        Address address = section->base + at;
        run = run_in_page(address, end - at);
        memmove(make_page(program, address)->bytes + address % PAGE_BYTES, section->bytes + at,
                run);
    }
}

// Statements that follow one another are copied together.
static void index_bytes(Program *program) {
    const Section *section = NULL;
    uint32_t start = 0, end = 0;
    EACH(statement, program->statements) {
        if (!statement_loads(statement))
            continue;
        if (section != &program->sections.items[statement->section] || end != statement->offset) {
            copy_to_pages(program, section, start, end);
            section = &program->sections.items[statement->section];
            start = statement->offset;
        }
        end = statement->offset + statement->size;
    }
    copy_to_pages(program, section, start, end);
}

static void index_fixups(Program *program) {
    for (Index i = 0; i < program->fixups.count; i++) {
        const Fixup *fixup = &program->fixups.items[i];
        Address address = program->sections.items[fixup->section].base + fixup->offset;
        if (program_statement_at(program, address) != fixup->statement)
            continue; // something later was loaded over it
        Page *page = make_page(program, address);
        if (!page->fixups)
            page->fixups = NEW(program->arena, PageFixups);
        uint8_t *number = &page->fixups->numbers[address % PAGE_BYTES];
        if (!*number) {
            PUSH(program->arena, page->fixups->list, i);
            *number = (uint8_t)page->fixups->list.count;
        }
        page->fixups->list.items[*number - 1] = i;
        program->index->has_undefined |= fixup->undefined != NO_INDEX;
    }
}

// A label that ends one section shares its address with the label that starts the next, and
// several may name one statement.
static unsigned label_rank(const Program *program, const Symbol *label) {
    Index loader = program_statement_at(program, symbol_value(program, label));
    bool local = label->flags & SYMBOL_LOCAL;
    bool foreign = loader == NO_INDEX
                       ? label->section != NO_INDEX &&
                             label->value >= program->sections.items[label->section].size
                       : program->statements.items[loader].section != label->section;
    bool private = !(label->flags & SYMBOL_GLOBAL);
    return 8U * local + 4U * foreign + 2U * private + (label->statement != loader);
}

static int compare_labels(const void *left, const void *right) {
    const LabelEntry *a = left;
    const LabelEntry *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static void index_labels(Program *program) {
    ProgramIndex *index = program->index;
    for (Index i = 0; i < program->symbols.count; i++) {
        const Symbol *symbol = &program->symbols.items[i];
        // One that only the first pass met has no statement, and marks nothing that was assembled.
        if ((symbol->flags & SYMBOL_LABEL) && symbol->statement != NO_INDEX)
            PUSH(program->arena, index->labels,
                 (LabelEntry){symbol_value(program, symbol), label_rank(program, symbol), i});
    }
    SORT(index->labels, compare_labels);
}

void index_contents(Program *program) {
    index_bytes(program);
    index_fixups(program);
    index_labels(program);
    program->index->decodings = NEW_ARRAY(program->arena, Decoding, DECODINGS_KEPT);
}

Index program_statement_at(const Program *program, Address address) {
    const Page *page = page_at(program, address);
    return page ? page->statements[address % PAGE_BYTES] - 1 : NO_INDEX;
}

const Fixup *program_fixup_at(const Program *program, Address address) {
    const Page *page = page_at(program, address);
    unsigned number = page && page->fixups ? page->fixups->numbers[address % PAGE_BYTES] : 0;
    return number ? &program->fixups.items[page->fixups->list.items[number - 1]] : NULL;
}

bool index_has_undefined(const Program *program) {
    return program->index->has_undefined;
}

size_t program_read(const Program *program, Address address, uint8_t *bytes, size_t size) {
    const Page *page = NULL;
    size_t count = 0;
    for (; count < size; count++, address++) {
        if (!page || address % PAGE_BYTES == 0)
            page = page_at(program, address);
        if (!page || !page->statements[address % PAGE_BYTES])
            break;
        bytes[count] = page->bytes[address % PAGE_BYTES];
    }
    return count;
}

// Most instructions lie within one statement, so no more than that is gathered at first.
static bool decode(const Program *program, Address address, Instruction *instruction) {
    Index loader = program_statement_at(program, address);
    if (loader == NO_INDEX)
        return false;
    uint8_t bytes[MAX_INSTRUCTION_BYTES];
    size_t size = program_read(program, address, bytes,
                               MIN(program->statements.items[loader].size, sizeof bytes));
    return program->machine->decode(bytes, size, instruction) ||
           program->machine->decode(bytes, program_read(program, address, bytes, sizeof bytes),
                                    instruction);
}

bool index_decode(const Program *program, Address address, Instruction *instruction) {
    Decoding *kept = &program->index->decodings[address / 2 % DECODINGS_KEPT];
    if (kept->address == address && kept->instruction.size) {
        *instruction = kept->instruction;
        return true;
    }
    if (!decode(program, address, instruction))
        return false;
    *kept = (Decoding){address, *instruction};
    return true;
}

// How many labels lie below an address.
static Index labels_below(const Program *program, Address address) {
    const LabelEntry *labels = program->index->labels.items;
    Index low = 0;
    for (Index high = program->index->labels.count; low < high;) {
        Index middle = low + (high - low) / 2;
        if (labels[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Symbol *program_label_at(const Program *program, Address address) {
    const LabelEntry *labels = program->index->labels.items;
    Index low = labels_below(program, address);
    bool found = low < program->index->labels.count && labels[low].address == address;
    return found ? &program->symbols.items[labels[low].symbol] : NULL;
}

const Symbol *program_label_before(const Program *program, Address address) {
    Index below = labels_below(program, address);
    return below ? program_label_at(program, program->index->labels.items[below - 1].address)
                 : NULL;
}

struct NameIndex **index_of_names(const Program *program) {
    return &program->index->names;
}
