#include "flow/notes.h"

#include <strings.h>

#include "flow/graph/code.h"
#include "program/names.h"

enum { NEARBY_STATEMENTS = 12 };

static const char *const belongs_on[NOTE_KINDS] = {
    [ANNOTATION_LOOP] = "a loop's head, or a branch back to it",
    [ANNOTATION_TAKEN] = "a conditional branch",
    [ANNOTATION_NEVER] = "an instruction",
    [ANNOTATION_COST] = "a call, trap or wait, or a macro call that holds just one",
    [ANNOTATION_WAIT] = "an instruction of a polling loop",
    [ANNOTATION_TARGETS] = "an indirect jump or call",
    [ANNOTATION_ARGS] = "a call or trap",
    [ANNOTATION_NORETURN] = "a call or trap",
    [ANNOTATION_RETURNS] = "a jump",
    [ANNOTATION_LENGTH] =
        "an instruction whose cost depends on a count, such as a shift or a string move",
};

static bool fits(Estimate *estimate, Site *site, AnnotationKind kind) {
    const Code *code = site ? site_code(estimate->memory, estimate->scratch, site) : NULL;
    if (!code)
        return site && kind == ANNOTATION_NEVER;
    Transfer transfer = code->behaviour.transfer;
    Address target = code_direct_target(estimate->memory, code);
    bool external = site->external;
    bool calls = transfer == TRANSFER_CALL || transfer == TRANSFER_TRAP;
    bool jumps = transfer == TRANSFER_JUMP || transfer == TRANSFER_RETURN;
    bool jumps_out =
        transfer == TRANSFER_JUMP &&
        (target == NO_ADDRESS || program_statement_at(estimate->program, target) == NO_INDEX);
    switch (kind) {
    case ANNOTATION_TAKEN:
        return transfer == TRANSFER_BRANCH;
    case ANNOTATION_COST:
        return calls || jumps_out || transfer == TRANSFER_WAIT;
    case ANNOTATION_TARGETS:
        return (jumps || transfer == TRANSFER_CALL || transfer == TRANSFER_BRANCH) &&
               target == NO_ADDRESS && !external;
    case ANNOTATION_ARGS:
        return calls;
    case ANNOTATION_NORETURN:
        return calls || jumps_out;
    case ANNOTATION_RETURNS:
        return jumps_out || (jumps && target == NO_ADDRESS);
    case ANNOTATION_LENGTH:
        return code->behaviour.count.bits;
    default:
        return true;
    }
}

static void put(Estimate *estimate, Site *site, Note *note) {
    AnnotationKind kind = note->annotation->kind;
    if (!site->notes)
        site->notes = NEW_ARRAY(estimate->arena, Note *, NOTE_KINDS);
    Note *other = site->notes[kind];
    if (other && other != note) {
        other->fitted = true;
        const Annotation *before = other->annotation;
        bool rivals = !before->outside && !note->annotation->outside &&
                      strcmp(annotation_text(estimate->arena, before),
                             annotation_text(estimate->arena, note->annotation)) != 0;
        if (rivals && before->statement == note->annotation->statement)
            refute(estimate, NULL, note, "the same instruction also has '%s'",
                   annotation_text(estimate->arena, before));
    }
    site->notes[kind] = note;
    estimate->has_never |= kind == ANNOTATION_NEVER;
    note->fitted |= kind != ANNOTATION_LOOP && kind != ANNOTATION_WAIT;
}

typedef struct {
    Site *first;
    unsigned count;
} Fitting;

static Fitting fitting_in(Estimate *estimate, Index expansion, AnnotationKind kind) {
    Fitting fitting = {0};
    for (Index at = expansion + 1, end = end_of_expansion(estimate->program, expansion);
         at < end && fitting.count < 2; at++)
        if (fits(estimate, estimate->sites.by_statement[at], kind) && fitting.count++ == 0)
            fitting.first = estimate->sites.by_statement[at];
    return fitting;
}

// As a key, a name that is both means the label.
static bool is_also_a_label(const Program *program, const char *macro) {
    for (const Symbol *symbol = first_symbol_named(program, slice_of(macro)); symbol;
         symbol = next_symbol_named(program, symbol))
        if (symbol_is_ordinary_label(symbol))
            return true;
    return false;
}

const char *macro_around(Estimate *estimate, Site *site) {
    const Statement *statements = estimate->program->statements.items;
    const char *macro = NULL;
    for (Index at = statements[site->statement].parent;
         at != NO_INDEX && fitting_in(estimate, at, ANNOTATION_COST).count == 1;
         at = statements[at].parent)
        if (statements[at].macro && !is_also_a_label(estimate->program, statements[at].macro))
            macro = statements[at].macro;
    return macro;
}

static Address backward_target(Estimate *estimate, Site *site) {
    const Code *code = site ? site_code(estimate->memory, estimate->scratch, site) : NULL;
    Address target = code && code->behaviour.transfer != TRANSFER_CALL
                         ? code_direct_target(estimate->memory, code)
                         : NO_ADDRESS;
    return code && target <= site->address ? target : NO_ADDRESS;
}

static Site *last_branch_back(Estimate *estimate, Index expansion) {
    Site **sites = estimate->sites.by_statement;
    for (Index at = end_of_expansion(estimate->program, expansion); --at > expansion;)
        if (backward_target(estimate, sites[at]) != NO_ADDRESS)
            return sites[at];
    return NULL;
}

const char *macro_around_loop(Estimate *estimate, const Site *head) {
    const Statement *statements = estimate->program->statements.items;
    const char *macro = NULL;
    for (Index at = statements[head->statement].parent; at != NO_INDEX; at = statements[at].parent)
        if (statements[at].macro && !is_also_a_label(estimate->program, statements[at].macro) &&
            backward_target(estimate, last_branch_back(estimate, at)) == head->address)
            macro = statements[at].macro;
    return macro;
}

// A macro call may be the head of a loop, end one with a branch, or hold a whole one. A label on
// the call that something later branches back to means the first.
static Site *loop_site_in(Estimate *estimate, Index expansion, const Annotation *annotation) {
    Site **sites = estimate->sites.by_statement;
    Site *first = fitting_in(estimate, expansion, annotation->kind).first;
    Index end = end_of_expansion(estimate->program, expansion);
    Site *last_back = last_branch_back(estimate, expansion);
    if (!last_back || !first || !first->labelled || annotation->key ||
        annotation->kind == ANNOTATION_WAIT)
        return last_back ? last_back : first;
    for (Index at = end; at < estimate->program->statements.count && at < end + 4096; at++)
        if (backward_target(estimate, sites[at]) == first->address)
            return backward_target(estimate, last_back) == first->address ? sites[at] : first;
    return last_back;
}

bool can_annotate_at_origin(Estimate *estimate, Site *site, AnnotationKind kind) {
    Index origin = program_origin(estimate->program, site->statement);
    if (origin == site->statement)
        return true;
    if (kind == ANNOTATION_LOOP || kind == ANNOTATION_WAIT) {
        Site *taken = loop_site_in(estimate, origin, &(Annotation){.kind = kind});
        return taken == site || backward_target(estimate, taken) == site->address;
    }
    Fitting fitting = fitting_in(estimate, origin, kind);
    return fitting.first == site && (fitting.count == 1 || kind == ANNOTATION_NEVER);
}

static void attach_to_expansion(Estimate *estimate, Index expansion, Note *note) {
    AnnotationKind kind = note->annotation->kind;
    Fitting fitting = fitting_in(estimate, expansion, kind);
    if (kind == ANNOTATION_LOOP || kind == ANNOTATION_WAIT)
        fitting.first = loop_site_in(estimate, expansion, note->annotation);
    else if (kind != ANNOTATION_NEVER && fitting.count > 1)
        refute(estimate, NULL, note,
               "the macro call on line %u holds more than one instruction that it could mean; "
               "annotate the macro's own line",
               estimate->program->statements.items[expansion].line);
    if (fitting.first)
        put(estimate, fitting.first, note);
}

static Site *site_of_annotation(Estimate *estimate, const Annotation *annotation) {
    const Statement *statement = &estimate->program->statements.items[annotation->statement];
    Address address = statement_address(estimate->program, statement) + annotation->offset;
    return statement->section == NO_INDEX ? NULL : site_at(&estimate->sites, address);
}

// With no stack, what looks like a return may be a jump into the system: L 14,XCTL and BR 14.
static bool may_jump_out(Estimate *estimate, Site *site) {
    const Code *code = site ? site_code(estimate->memory, estimate->scratch, site) : NULL;
    return code && code->behaviour.transfer == TRANSFER_RETURN && !estimate->states.has_stack;
}

// A callee may return for its caller too, by an address that only the caller has lost track of.
static bool may_be_returned_past(Estimate *estimate, Site *site) {
    const Code *code = site ? site_code(estimate->memory, estimate->scratch, site) : NULL;
    return code && code->behaviour.transfer == TRANSFER_CALL && !site->external;
}

static void attach_to_statement(Estimate *estimate, Note *note) {
    const Annotation *annotation = note->annotation;
    bool is_call =
        estimate->program->statements.items[annotation->statement].kind == STATEMENT_EXPANSION;
    // The label of a call that makes no code is that of the next instruction.
    bool passes_on = is_call && annotation->outside &&
                     !fitting_in(estimate, annotation->statement, ANNOTATION_NEVER).count;
    if (is_call && !passes_on && !annotation->offset) {
        attach_to_expansion(estimate, annotation->statement, note);
        return;
    }
    Site *site = site_of_annotation(estimate, annotation);
    bool of_way_out =
        annotation->kind == ANNOTATION_COST || annotation->kind == ANNOTATION_NORETURN;
    if (fits(estimate, site, annotation->kind) || (of_way_out && may_jump_out(estimate, site)) ||
        (annotation->kind == ANNOTATION_RETURNS && may_be_returned_past(estimate, site)))
        put(estimate, site, note);
}

// Marks what every path from the start runs, in its own routine and in those that it must call.
static void mark_unavoidable(Estimate *estimate, const Graph *start) {
    bool *entered = NEW_ARRAY(estimate->scratch, bool, start->finished + 1);
    entered[start->finished] = true;
    for (Index i = start->finished + 1; i-- > 0;) {
        if (!entered[i])
            continue;
        const Graph *graph = estimate->graphs.items[i];
        bool *unavoidable = NEW_ARRAY(estimate->scratch, bool, graph->nodes.count);
        graph_find_unavoidable(graph, NULL, unavoidable);
        for (Index node = 0; node < graph->nodes.count; node++) {
            if (!unavoidable[node] || !graph->nodes.items[node].live)
                continue;
            graph->nodes.items[node].site->unavoidable = true;
            const Graph *callee = graph_sole_callee(graph, node);
            if (callee)
                entered[callee->finished] = true;
        }
    }
}

bool can_be_never(Estimate *estimate, const Site *site) {
    if (estimate->start && !estimate->start->routine->site->unavoidable)
        mark_unavoidable(estimate, estimate->start);
    return !site->unavoidable;
}

const char *trap_key(Arena *arena, const Machine *machine, const Behaviour *behaviour) {
    if (behaviour->trap_code < 0)
        return behaviour->trap_name;
    return arena_printf(arena, machine->radix == 8 ? "%s %o" : "%s %d", behaviour->trap_name,
                        behaviour->trap_code);
}

static bool is_named_by(Estimate *estimate, Site *site, const char *key) {
    const Code *code = site_code(estimate->memory, estimate->scratch, site);
    if (code && code->behaviour.transfer == TRANSFER_TRAP)
        return strcasecmp(key, code->behaviour.trap_name) == 0 ||
               strcasecmp(key, trap_key(estimate->scratch, estimate->program->machine,
                                        &code->behaviour)) == 0;
    return site->external && strcasecmp(key, site->external->name) == 0;
}

static bool calls_macro(const Statement *statement, const char *key) {
    return statement->kind == STATEMENT_EXPANSION && statement->macro &&
           strcasecmp(key, statement->macro) == 0;
}

// Then a call of it that holds none is left alone, and so is any loop around that call.
static bool names_a_loop_in_a_macro(Estimate *estimate, const Annotation *annotation) {
    const Program *program = estimate->program;
    if (annotation->kind == ANNOTATION_LOOP || annotation->kind == ANNOTATION_WAIT)
        for (Index at = 0; at < program->statements.count; at++)
            if (calls_macro(&program->statements.items[at], annotation->key) &&
                last_branch_back(estimate, at))
                return true;
    return false;
}

static void attach_to_key(Estimate *estimate, Note *note) {
    const Program *program = estimate->program;
    const char *key = note->annotation->key;
    bool needs_loop = names_a_loop_in_a_macro(estimate, note->annotation);
    for (Index at = 0; at < program->statements.count; at++) {
        ArenaMark mark = arena_mark(estimate->scratch);
        Site *site = estimate->sites.by_statement[at];
        if (calls_macro(&program->statements.items[at], key) &&
            (!needs_loop || last_branch_back(estimate, at)))
            attach_to_expansion(estimate, at, note);
        else if (site && is_named_by(estimate, site, key) &&
                 fits(estimate, site, note->annotation->kind))
            put(estimate, site, note);
        arena_release(estimate->scratch, mark);
    }
}

// False after an error, which `diagnostics` gets if it is given.
static bool resolve(Estimate *estimate, Note *note, Diagnostics *diagnostics) {
    const Annotation *annotation = note->annotation;
    Time time = 0;
    if (!cost_time_of(estimate->model, annotation->longest, ROUND_UP, &time) ||
        !cost_time_of(estimate->model, annotation->shortest, ROUND_UP, &time))
        return report_error(diagnostics, annotation->written, "%s cannot count this time: %s",
                            estimate->model->name,
                            estimate->model->cycle_ns > 0
                                ? "it is too long"
                                : "its model has no cycle, so give ns, us, ms or s");
    note->places.count = 0;
    EACH(text, annotation->places) {
        Place place;
        if (!place_find(estimate->program, *text, annotation->statement, &place,
                        annotation->written, diagnostics))
            return false;
        Site *site = site_at(&estimate->sites, place.address);
        if (!site)
            return report_error(diagnostics, annotation->written, "there is no instruction at %s",
                                *text);
        PUSH(estimate->arena, note->places, site);
    }
    return true;
}

// The particular overrides the general, and what is given from outside overrides the source.
static int rank_of(const Annotation *annotation) {
    return annotation->key ? 0 : annotation->outside ? 2 : 1;
}

void attach_notes(Estimate *estimate) {
    const Annotations *annotations = &estimate->program->annotations;
    Diagnostics later = {0}; // report_notes finds these errors again
    estimate->notes = NEW_ARRAY(estimate->arena, Note, annotations->count);
    for (int rank = 0; rank <= 2; rank++)
        for (Index i = 0; i < annotations->count; i++) {
            Note *note = &estimate->notes[i];
            note->annotation = &annotations->items[i];
            if (rank_of(note->annotation) != rank || (int)note->annotation->kind >= NOTE_KINDS ||
                !resolve(estimate, note, &later))
                continue;
            if (note->annotation->key)
                attach_to_key(estimate, note);
            else
                attach_to_statement(estimate, note);
        }
    diagnostics_free(&later);
}

static const char *nearby_fit(Estimate *estimate, const Annotation *annotation) {
    const Program *program = estimate->program;
    bool is_of_loop = annotation->kind == ANNOTATION_LOOP || annotation->kind == ANNOTATION_WAIT;
    for (Index distance = 1; !annotation->key && distance <= 2 * NEARBY_STATEMENTS; distance++) {
        Index at = distance % 2 ? annotation->statement + (distance + 1) / 2
                                : annotation->statement - distance / 2;
        Site *site = at < program->statements.count ? estimate->sites.by_statement[at] : NULL;
        if (site && (is_of_loop ? site->heads_loop : fits(estimate, site, annotation->kind)))
            return arena_printf(estimate->scratch, "; did you mean %s, on line %u?",
                                place_name(estimate->scratch, program, site->address),
                                program->statements.items[program_origin(program, at)].line);
    }
    return "";
}

// An annotation in a macro's body is wrong in some call, which the user needs to see.
static void report_call(const Program *program, const Annotation *annotation,
                        Diagnostics *diagnostics) {
    Index origin = annotation->statement == NO_INDEX
                       ? NO_INDEX
                       : program_origin(program, annotation->statement);
    if (origin != annotation->statement)
        report_note(diagnostics, program_location(program, origin), "in this macro call");
}

static void report_misfit(Estimate *estimate, const Note *note, Diagnostics *diagnostics) {
    const Annotation *annotation = note->annotation;
    AnnotationKind kind = annotation->kind;
    if (kind == ANNOTATION_BUDGET && !annotation->places.count) {
        Site *site = annotation->key ? NULL : site_of_annotation(estimate, annotation);
        if (!site || !site->occurrences)
            report_error(diagnostics, annotation->written,
                         "'budget' fits nothing here: it belongs on the label of an instruction, "
                         "or needs a span, FROM..TO");
    } else if ((int)kind < NOTE_KINDS && !note->fitted && !estimate->gave_up) {
        report_error(diagnostics, annotation->written, "'%s' fits nothing %s%s: it belongs on %s%s",
                     annotation_word(kind), annotation->key ? "in any use of " : "here",
                     annotation->key ? annotation->key : "", belongs_on[kind],
                     nearby_fit(estimate, annotation));
        report_call(estimate->program, annotation, diagnostics);
    }
}

void report_notes(Estimate *estimate, Diagnostics *diagnostics) {
    for (Index i = 0; i < estimate->program->annotations.count; i++)
        if (resolve(estimate, &estimate->notes[i], diagnostics))
            report_misfit(estimate, &estimate->notes[i], diagnostics);
    EACH(refutation, estimate->refutations) {
        const Annotation *annotation = refutation->note->annotation;
        if (refutation->note->refuted || (refutation->graph && !refutation->graph->used))
            continue;
        refutation->note->refuted = true;
        report_error(diagnostics, annotation->written, "'%s' cannot be right: %s",
                     annotation_text(estimate->scratch, annotation), refutation->reason);
        report_call(estimate->program, annotation, diagnostics);
    }
}
