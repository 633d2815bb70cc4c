// What a listing shows beside each line: the clock, the price, and the time spent in a call.
#include "flow/time/solver.h"

// Clocks are found only as far as they are asked for, so a listing decodes each statement once.
typedef struct Clocks {
    Time *before;  // by statement
    Time *running; // by section
    Index passed;  // statements
    Index decoded; // the latest instruction among them
    Instruction instruction;
} Clocks;

static void pass_statement(const Estimate *estimate, Clocks *clocks, Index at) {
    const Statement *statement = &estimate->program->statements.items[at];
    if (statement->section == NO_INDEX)
        return;
    Time *clock = &clocks->running[statement->section];
    Time amount = 0;
    clocks->before[at] = *clock;
    if (statement->kind == STATEMENT_INSTRUCTION) {
        bool decodes = statement_decode(estimate->program, statement, &clocks->instruction);
        clocks->decoded = decodes ? at : NO_INDEX;
        clocks->instruction.facts = statement->first_facts;
        *clock += decodes ? cost_clock_step(estimate->model, &clocks->instruction) : 0;
    } else if (statement->kind == STATEMENT_CLOCK_SET || statement->kind == STATEMENT_CLOCK_ADD) {
        cost_time_of(estimate->model, statement->duration, ROUND_NEAREST, &amount);
        *clock = statement->kind == STATEMENT_CLOCK_SET ? amount : *clock + amount;
    }
}

static const Clocks *clocks_through(Estimate *estimate, Index statement) {
    const Program *program = estimate->program;
    if (!estimate->clocks) {
        estimate->clocks = NEW(estimate->arena, Clocks);
        *estimate->clocks = (Clocks){NEW_ARRAY(estimate->arena, Time, program->statements.count),
                                     NEW_ARRAY(estimate->arena, Time, program->sections.count),
                                     .decoded = NO_INDEX};
    }
    Clocks *clocks = estimate->clocks;
    while (clocks->passed <= statement)
        pass_statement(estimate, clocks, clocks->passed++);
    return clocks;
}

Time estimate_clock(Estimate *estimate, Index statement) {
    return clocks_through(estimate, statement)->before[statement];
}

static bool decode(Estimate *estimate, Index index, Instruction *instruction) {
    const Program *program = estimate->program;
    const Clocks *clocks = clocks_through(estimate, index);
    if (clocks->decoded != index)
        return statement_decode(program, &program->statements.items[index], instruction);
    *instruction = clocks->instruction;
    return true;
}

static Site *site_of_statement(Estimate *estimate, Index index) {
    const Statement *statement = &estimate->program->statements.items[index];
    Site *site = statement->kind == STATEMENT_DATA && estimate->sites.elsewhere.entries
                     ? site_find(&estimate->sites, statement_address(estimate->program, statement))
                     : estimate->sites.by_statement[index];
    return site && site->recorded && !site->is_mask && site->statement == index ? site : NULL;
}

// Prices a statement that is run as an instruction, and returns the time that it spends outside.
static const Figure *time_instruction(Estimate *estimate, Index index, LineTime *line) {
    const Statement *statement = &estimate->program->statements.items[index];
    const Site *site = site_of_statement(estimate, index);
    Instruction instruction;
    if ((!site && statement->kind != STATEMENT_INSTRUCTION) ||
        !decode(estimate, index, &instruction))
        return NULL;
    if (site && site->executes && !site->patched) {
        line->price = executor_price(estimate, site, &instruction);
        site_decode(estimate->program, site->subject, &instruction);
    }
    instruction.facts = site ? site->facts : statement->first_facts;
    line->timed = true;
    line->conditional = site && site->branches;
    instruction.facts.outcome = line->conditional ? OUTCOME_NOT_TAKEN : OUTCOME_EITHER;
    price_add(&line->price, cost_price(estimate->model, &instruction));
    if (line->conditional) {
        instruction.facts.outcome = OUTCOME_TAKEN;
        line->taken = cost_price(estimate->model, &instruction);
    }
    return site ? site->outside : NULL;
}

static void time_expansion(Estimate *estimate, Index expansion, LineTime *line) {
    Figure outside = NO_TIME;
    Site *blamed = NULL;
    for (Index at = expansion + 1, end = end_of_expansion(estimate->program, expansion); at < end;
         at++) {
        LineTime part = {0};
        const Figure *called = time_instruction(estimate, at, &part);
        line->timed |= part.timed;
        price_add(&line->price, part.price);
        if (called) {
            outside = figure_then(estimate->formulas, &outside, called);
            blamed = site_of_statement(estimate, at);
        }
    }
    if (blamed)
        line->callee = bounds_of(estimate, outside, blamed);
}

LineTime estimate_line(Estimate *estimate, Index statement) {
    LineTime line = {.clock = estimate_clock(estimate, statement)};
    if (estimate->program->statements.items[statement].kind == STATEMENT_EXPANSION) {
        time_expansion(estimate, statement, &line);
        return line;
    }
    const Figure *outside = time_instruction(estimate, statement, &line);
    if (outside)
        line.callee = bounds_of(estimate, *outside, site_of_statement(estimate, statement));
    return line;
}
