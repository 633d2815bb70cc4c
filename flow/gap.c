// Puts each unknown into words, with the annotation that would close it.
#include "flow/gap.h"

#include "flow/graph/code.h"
#include "flow/notes.h"

Gap *gap_at(Estimate *estimate, Site *site, GapKind kind) {
    for (Gap *gap = site->gaps; gap; gap = gap->next)
        if (gap->kind == kind)
            return gap;
    Gap *gap = NEW(estimate->arena, Gap);
    *gap = (Gap){site->gaps, site, kind, .counter = NO_REGISTER, .open = {OPEN_TIME, .gap = gap}};
    site->gaps = gap;
    if (!estimate->lost_at && ((kind >= GAP_JUMP && kind <= GAP_RETURN) || kind == GAP_PATCHED))
        estimate->lost_at = gap;
    return gap;
}

// What to write for each annotation that can close a gap.
static const char *const templates[NOTE_KINDS] = {
    [ANNOTATION_LOOP] = "loop 1..N",      [ANNOTATION_NEVER] = "never",
    [ANNOTATION_COST] = "cost MIN..MAX",  [ANNOTATION_WAIT] = "wait MIN..MAX",
    [ANNOTATION_TARGETS] = "targets A,B", [ANNOTATION_ARGS] = "args N",
    [ANNOTATION_RETURNS] = "returns",     [ANNOTATION_NORETURN] = "noreturn",
};

enum { NO_CURE = NOTE_KINDS };

static const struct {
    const char *kind, *reason;
    int cure; // an AnnotationKind
} wording[] = {
    [GAP_LOOP] = {"loop", NULL, ANNOTATION_LOOP},
    [GAP_OUTER_LOOP] = {"loop", NULL, ANNOTATION_LOOP},
    [GAP_ENDLESS] = {"endless", "the loop has no way out; a span such as L..L times one trip",
                     ANNOTATION_NEVER},
    [GAP_SYSTEM_CALL] = {"system-call", "the time that the system takes is not known",
                         ANNOTATION_COST},
    [GAP_EXTERNAL] = {"external", "it goes to code that is not in the program", ANNOTATION_COST},
    [GAP_WAIT] = {"wait", "the time until an interrupt is not known", ANNOTATION_COST},
    [GAP_RECURSION] = {"recursion", "the depth of the recursion is not known", ANNOTATION_COST},
    [GAP_JUMP] = {"jump", "where the jump goes is not known", ANNOTATION_TARGETS},
    [GAP_CALL] = {"call", "where the call goes is not known", ANNOTATION_TARGETS},
    [GAP_STANDARD_CALL] =
        {"call", "it calls through a pointer; if that leads into the program, say targets A,B",
         ANNOTATION_COST},
    [GAP_RETURN] = {"return", "the return address was lost track of", ANNOTATION_RETURNS},
    [GAP_ARGUMENTS] = {"arguments", "how far past the call it returns is not known",
                       ANNOTATION_ARGS},
    [GAP_NOTHING_FOLLOWS] = {"arguments",
                             "no code follows the call; if what does is its arguments, say args N",
                             ANNOTATION_NORETURN},
    [GAP_PATCHED] = {"patched", "the program stores into the address that it goes to",
                     ANNOTATION_TARGETS},
    [GAP_UNPRICED] = {"unpriced", NULL, NO_CURE},
    [GAP_NOT_CODE] = {"not-code", "control runs into something that is not an instruction",
                      ANNOTATION_NEVER},
    [GAP_OVERFLOW] = {"overflow", "the time is too long to count", NO_CURE},
    [GAP_TOO_LARGE] = {"too-large",
                       "the analysis stopped at its limit on the nesting of loops, or on code that "
                       "routines share",
                       NO_CURE},
};

static const char *loop_reason(Estimate *estimate, const Gap *gap) {
    static const char *const reasons[][2] = {
        [LOOP_START_UNKNOWN] = {"the count", "is not a constant"},
        [LOOP_LIMIT_UNKNOWN] = {"the limit of the counter", "is not a constant"},
        [LOOP_FROM_CALLER] = {"the count", "comes from the caller"},
        [LOOP_COUNTER_WRITTEN] = {"the counter",
                                  "does not step by the same constant on every trip"},
        [LOOP_COUNTER_CALLED] = {"the counter", "may be changed by a call"},
        [LOOP_COUNTER_PATCHED] = {"the counter", "may be changed by a patched instruction"},
        [LOOP_MISSES_LIMIT] = {"the counter", "steps over its limit"},
    };
    if (gap->trouble == LOOP_POLLS)
        return "the loop waits for something outside the program";
    if (gap->trouble == LOOP_COUNTS_IN_MEMORY)
        return "the counter is in memory, whose contents are not followed";
    if (gap->trouble == LOOP_NO_COUNTER)
        return "the loop ends on a test of data, not on a count";
    bool in_register = gap->counter < FIRST_STACK_HOLDER;
    const char *holder =
        in_register ? estimate->program->machine->register_names[gap->counter] : "the stack";
    return arena_join(estimate->arena, reasons[gap->trouble][0], in_register ? " in " : " on ",
                      holder, " ", reasons[gap->trouble][1], NULL);
}

static const char *unpriced_reason(Estimate *estimate, const Code *code) {
    uint16_t opcode = code->instruction.opcode;
    return arena_printf(estimate->arena,
                        cost_model_has(estimate->model, opcode)
                            ? "the model %s gives no worst time for %s"
                            : "the model %s has no %s instruction",
                        estimate->model->name, estimate->program->machine->mnemonic(opcode));
}

// One annotation can stand for every use of a macro, trap or external.
static const char *general_key(Estimate *estimate, const Gap *gap, const Code *code) {
    if (gap->kind != GAP_EXTERNAL && gap->kind != GAP_SYSTEM_CALL && gap->kind != GAP_STANDARD_CALL)
        return NULL;
    if (gap->site->external || gap->kind == GAP_EXTERNAL)
        return gap->site->external ? gap->site->external->name : NULL;
    const char *macro = macro_around(estimate, gap->site);
    return macro || gap->kind == GAP_STANDARD_CALL
               ? macro
               : trap_key(estimate->arena, estimate->program->machine, &code->behaviour);
}

static const char *reason_for(Estimate *estimate, const Gap *gap, const Code *code) {
    if (gap->kind == GAP_UNPRICED && code)
        return unpriced_reason(estimate, code);
    if (gap->kind == GAP_PATCHED && gap->site->patched)
        return gap->site->executes
                   ? "what it executes is not known, or is changed in a way that is not followed"
                   : "the program stores into this instruction";
    return wording[gap->kind].reason ? wording[gap->kind].reason : loop_reason(estimate, gap);
}

static void describe(Estimate *estimate, Gap *gap) {
    Site *site = gap->annotate ? gap->annotate : gap->site;
    const Code *code =
        gap_is_count(gap) ? NULL : site_code(estimate->memory, estimate->scratch, site);
    const char *key = code ? general_key(estimate, gap, code) : NULL;
    if (gap->trouble == LOOP_POLLS)
        key = macro_around_loop(estimate, gap->site);
    if (!key)
        key = place_name(estimate->arena, estimate->program, site->address);
    Unknown *unknown = NEW(estimate->arena, Unknown);
    *unknown =
        (Unknown){wording[gap->kind].kind, gap->site->address, site->statement,
                  arena_join(estimate->arena, gap_is_count(gap) ? "N(" : "T(", key, ")", NULL),
                  .reason = reason_for(estimate, gap, code)};
    gap->unknown = unknown;
    int cure = gap->trouble == LOOP_POLLS ? ANNOTATION_WAIT : wording[gap->kind].cure;
    if (cure == NO_CURE || (gap->kind == GAP_PATCHED && site->patched) ||
        (cure == ANNOTATION_NEVER && !can_be_never(estimate, site)))
        return;
    unknown->key = key;
    unknown->annotation = templates[cure];
    unknown->fits_in_source = can_annotate_at_origin(estimate, site, (AnnotationKind)cure);
}

const Unknown *gap_unknown(Estimate *estimate, Gap *gap) {
    if (!gap->unknown) {
        Scratch scratch;
        scratch_begin(estimate, &scratch);
        describe(estimate, gap);
        scratch_end(estimate, &scratch);
    }
    return gap->unknown;
}

const Unknown *estimate_first_unknown(Estimate *estimate, const Open *open) {
    return gap_unknown(estimate, open->gap);
}
