// Small programs on Hercules. Expected counts and values are worked out from their source.
#include "isa/s370/s370.h"
#include "program/place.h"
#include "sim/s370/hercules.h"
#include "sim/s370/log.h"
#include "tests/sim/running.h"

// The source is one control section, MAIN, with R12 as its base after one instruction.
Result attempt(Bench *bench, const char *source, Wishes wishes) {
    const char *text = arena_printf(
        &bench->arena,
        wishes.at_zero ? "%s\n END GO\n" : "MAIN CSECT\n LR 12,15\n USING MAIN,12\n%s\n END MAIN\n",
        source);
    return attempt_on(bench, "p390", text, wishes);
}

#define RETURNS(source, ...) run(*state, source, (Wishes){__VA_ARGS__}, ENDING_RETURNED)

static const char nested[] = " LA 3,30\nOUTER LA 4,1000\nINNER LA 2,1(,2)\n BCT 4,INNER\n"
                             "AGAIN BCT 3,OUTER\nDONE BR 14";

static void every_instruction_is_seen_once(void **state) {
    Result result = RETURNS(nested, 0);
    assert_int_equal(result.seen.count, 2 + 30 * (2 + 2 * 1000) + 1);
    assert_int_equal(REGISTER(result, 2), 30000);
    assert_string_equal(result.ended_at, "DONE");
}

static void limit_and_until_cut_a_run_short(void **state) {
    Result cut = run(*state, nested, (Wishes){.limit = 20003}, ENDING_LIMIT);
    assert_int_equal(cut.seen.count, 20003);
    assert_int_equal(REGISTER(cut, 2), 9 * 1000 + 991);
    assert_int_equal(run(*state, nested, (Wishes){.until = "AGAIN"}, ENDING_ARRIVED).seen.count,
                     2003);
    Wishes round = {.call = "OUTER", .until = "OUTER"};
    assert_int_equal(run(*state, nested, round, ENDING_ARRIVED).seen.count, 2002);
    RETURNS(" BR 14", .limit = 2);
    run(*state, " SVC 3", (Wishes){.limit = 2}, ENDING_EXITED);
}

// Each branch skips one instruction, so the next address shows what the hardware did.
static const char branches[] =
    " LA 2,4\nCODE BCTR 2,0\n LR 3,2\n SLL 3,28\n SPM 3\n"
    "&M SETA 1\n.NEXT BC &M,*+6\n LR 0,0\n&M SETA &M+1\n AIF (&M LT 15).NEXT\n"
    " LR 3,2\n BCT 3,*+6\n LR 0,0\n LA 4,1\n LA 5,2\n"
    " LR 3,2\n BXH 3,4,*+6\n LR 0,0\n LR 3,2\n BXLE 3,5,*+6\n LR 0,0\n"
    " LR 5,2\n BXLE 5,4,*+6\n LR 0,0\n"
    " LA 3,7\n EX 3,MOVE\n EX 0,SKIP\n LR 0,0\nPAST SLL 0,62(2)\n"
    " LA 0,TEXT\n LR 1,2\n LA 4,TEXT\n LA 5,2\n CLCL 0,4\n"
    " LTR 2,2\n BP CODE\n LPSW WAIT\n"
    "MOVE MVC TEXT(9),TEXT+16\nSKIP BNE PAST\nTEXT DC 4D'0'\nWAIT DC X'0002000000000000'";

static void outcomes_and_counts_are_settled(void **state) {
    Result result = run(*state, branches, PLAIN, ENDING_HALTED);
    unsigned conditional = 0;
    Text counts = {0};
    for (const Seen *seen = result.seen.items; seen < &LAST(result.seen); seen++) {
        const Instruction *acting =
            &(seen->executed.subject ? &seen->subject : &seen->executed)->instruction;
        if (acting->facts.count_known)
            text_printf(&counts, "%d ", acting->facts.most_count);
        if (s370_branching(acting) != S370_BRANCHES_MAYBE)
            continue;
        bool fell = seen[1].executed.address == seen->executed.address + 4;
        assert_int_equal(acting->facts.outcome, fell ? OUTCOME_NOT_TAKEN : OUTCOME_TAKEN);
        conditional++;
    }
    assert_int_equal(conditional, 4 * (14 + 6));
    assert_string_equal(text_string(&counts), "28 16 1 3 28 16 0 2 28 16 63 2 28 16 62 2 ");
    text_free(&counts);
}

static void extended_mnemonics_branch_as_they_are_named(void **state) {
    static const char *const rows[][2] = {
        {" LA 1,5\n C 1,=F'5'", " E NH NL "},          {" LA 1,4\n C 1,=F'5'", " L NE NH "},
        {" LA 1,6\n C 1,=F'5'", " H NE NL "},          {" SR 1,1", " Z NP NM NO "},
        {" LA 1,1\n LCR 1,1", " M NZ NP NO "},         {" LA 1,1\n LTR 1,1", " P NZ NM NO "},
        {" L 1,=X'7FFFFFFF'\n AR 1,1", " O NZ NP NM "}};
    static const char *const names[] = {"E",  "NE", "H",  "NH", "L",  "NL", "Z",
                                        "NZ", "P",  "NP", "M",  "NM", "O",  "NO"};
    Bench *bench = *state;
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        const char *source = rows[row][0];
        unsigned expected = 0;
        for (size_t i = row < 3 ? 0 : 6; i < (row < 3 ? 6 : COUNT_OF(names)); i++) {
            source = arena_printf(&bench->arena,
                                  "%s\n LA 2,0(2,2)\n LA 3,*+10\n B%sR 3\n LA 2,1(,2)\n"
                                  " LA 2,0(2,2)\n B%s *+8\n LA 2,1(,2)",
                                  source, names[i], names[i]);
            bool taken = strstr(rows[row][1], arena_printf(&bench->arena, " %s ", names[i]));
            expected = expected << 2 | (taken ? 0 : 3);
        }
        assert_int_equal(REGISTER(RETURNS(arena_printf(&bench->arena, "%s\n BR 14", source), 0), 2),
                         expected);
    }
}

typedef struct {
    HerculesLog log;
    bool disturbed;
} Feed;

// On a busy host, one of Hercules's threads may announce its start late, in the middle of an entry.
static AnswerStatus feed_log(void *context, Slice line) {
    Feed *feed = context;
    feed->disturbed |= strstr(line.data, "thread started") != NULL;
    hercules_log_read(&feed->log, line);
    return strstr(line.data, "HHCCP011I") ? ANSWER_LAST : ANSWER_MORE;
}

// The program alone on the bare machine, under Hercules's own trace.
static bool try_to_trace(Bench *bench, const Program *program, const char *option, Result *traced) {
    *traced = (Result){.arena = &bench->arena};
    Feed feed = {.log.observer = {note_executed, traced}};
    const Section *section = &LAST(program->sections);
    uint8_t restart[8] = {0};
    s370_put(restart + 4, 4, section->base);
    Hercules hercules;
    assert_true(hercules_start(&hercules, &bench->arena, RUN_PATIENCE_MS, &bench->diagnostics));
    bool done = hercules_write(&hercules, section->base, section->bytes, section->size) &&
                hercules_write(&hercules, 0, restart, sizeof restart);
    text_printf(&hercules.child.unsent, "gpr 15=%X\ntraceopt %s\nt+\n* go\n", section->base,
                option);
    text_put(&hercules.child.unsent, "restart\n");
    done = done && child_exchange(&hercules.child, feed_log, &feed);
    hercules_stop(&hercules);
    assert_true(done);
    hercules_log_finish(&feed.log);
    return !feed.disturbed;
}

static Result trace(Bench *bench, const Program *program, const char *option) {
    enum { MOST_TRIES = 20 };
    Result traced;
    for (int tries = 1; !try_to_trace(bench, program, option, &traced); tries++)
        assert_true(tries < MOST_TRIES);
    return traced;
}

static void assert_same(const Executed *logged, const Executed *recorded, bool with_registers) {
    const Facts *facts = &logged->instruction.facts;
    const Facts *settled = &recorded->instruction.facts;
    assert_int_equal(logged->address, recorded->address);
    assert_int_equal(logged->instruction.opcode, recorded->instruction.opcode);
    assert_int_equal(facts->outcome, settled->outcome);
    if (facts->count_known)
        assert_in_range(settled->most_count, facts->least_count, facts->most_count);
    if (with_registers)
        assert_true(facts->count_known == settled->count_known &&
                    facts->least_count == facts->most_count);
}

static void the_monitor_sees_what_hercules_traces(void **state) {
    static const char *const options[] = {"noregs", "traditional", "regsfirst"};
    Result result = run(*state, branches, PLAIN, ENDING_HALTED);
    for (size_t option = 0; option < COUNT_OF(options); option++) {
        Result traced = trace(*state, result.program, options[option]);
        assert_int_equal(traced.seen.count, result.seen.count);
        for (Index i = 0; i < traced.seen.count; i++) {
            assert_same(&traced.seen.items[i].executed, &result.seen.items[i].executed, option);
            assert_same(&traced.seen.items[i].subject, &result.seen.items[i].subject, option);
        }
    }
}

static void a_call_has_its_bases_and_its_own_link(void **state) {
    const char *source =
        " BAL 9,BYNINE\n BR 14\nBYNINE L 2,WORD\n BR 9\n"
        "BYSIX LA 5,*+6\n BR 5\n L 2,WORD\n B *+4\n BR 6\n"
        "INLINE ST 7,WORD\n LH 2,0(,7)\n L 7,WORD\n LA 7,2(,7)\n BR 7\n"
        "SAVES STM 14,12,12(13)\n BALR 11,0\n USING *,11\n L 14,12(,13)\n B 4(,14)\n"
        "WORD DC F'77'\nARGS DC H'5'\n DC H'0'";
    assert_int_equal(REGISTER(RETURNS(source, .call = "BYNINE"), 2), 77);
    assert_int_equal(REGISTER(RETURNS(source, .call = "BYSIX"), 2), 77);
    assert_int_equal(REGISTER(RETURNS(source, .call = "INLINE", .set = {"R7=ARGS"}), 2), 5);
    assert_int_equal(RETURNS(source, .call = "SAVES").seen.count, 4);
}

static void with_no_name_on_end_a_run_starts_at_the_first_instruction(void **state) {
    bench_write(*state, "code.asm", "P START 0\n LA 2,7\n BR 14\n END\n");
    assert_contains(bench_run(*state, "tickasm run code.asm").out, "R2=00000007");
    assert_int_equal(bench_run(*state, "tickasm compare code.asm").status, 0);
    bench_write(*state, "data.asm", "P START 0\n DC F'1'\n BR 14\n END\n");
    assert_contains(bench_run(*state, "tickasm run data.asm").err, "has no start");
}

static void values_are_written_as_in_the_source(void **state) {
    static const struct {
        const char *setting;
        uint32_t first, second;
    } rows[] = {
        {"WORDS=1,-2", 1, 0xfffffffe},
        {"WORDS=X'0102',C'AB'", 0x0102c1c2, 0},
        {"WORDS+4=MAIN+2", 0, 0x10002},
        {"HALVES=1,2,3", 0x00010002, 0x00030000},
        {"BYTES=1,2", 0x01020000, 0},
        {"PACKED=-123", 0, 0x123d0000},
        {"DOUBLE=7", 0, 7},
        {"DOUBLE=0.5", 0x40800000, 0},
        {"BYTES=\"Hi $\"", 0xc889405b, 0},
        {"BYTES=CL5'A'", 0xc1404040, 0x40000000},
    };
    const char *source =
        " LM 2,3,WORDS\n BR 14\nDOUBLE DS D\n ORG DOUBLE\nWORDS DS 2F\n ORG WORDS\n"
        "HALVES DS 4H\n ORG WORDS\nBYTES DS 8X\n ORG WORDS\nPACKED DS PL6\n ORG";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Result result = RETURNS(source, .set = {rows[i].setting});
        assert_int_equal(REGISTER(result, 2), rows[i].first);
        assert_int_equal(REGISTER(result, 3), rows[i].second);
    }
    Result result = RETURNS(source, .set = {"r4=X'FF'+1", "GR5=-1", "R10 = C'A'"});
    assert_int_equal(REGISTER(result, 4), 256);
    assert_int_equal(REGISTER(result, 5), 0xffffffff);
    assert_int_equal(REGISTER(result, 10), 0xc1);
    assert_fails(*state, source, (Wishes){.set = {"R2=NOWHERE"}}, "NOWHERE");
    assert_fails(*state, source, (Wishes){.set = {"BYTES=\"open"}}, "no closing quote");
    assert_fails(*state, source, (Wishes){.set = {"PACKED=1,123456789012"}}, "only 11 digits");
    assert_fails(*state, source, (Wishes){.set = {"R2= "}}, "a value is missing");
    assert_fails(*state, source, (Wishes){.set = {"BYTES=\"€\""}}, "lacks");
}

static void arguments_make_a_parameter_list(void **state) {
    const char *source = "SUB LM 2,3,0(1)\n L 4,0(,2)\n BR 14";
    assert_int_equal(REGISTER(RETURNS(source, 0), 4), 0);
    assert_int_equal(REGISTER(RETURNS(source, .arguments = {"\"AB\""}), 4), 0x0002c1c2);
    Result called = RETURNS(source, .call = "SUB", .arguments = {"\"ABCD\"", "MAIN"});
    assert_int_equal(REGISTER(called, 4), 0xc1c2c3c4);
    assert_int_equal(REGISTER(called, 3), 0x80010000);
}

static void assert_printed(const Result *result, const char *text) {
    assert_string_equal(result->run.console.data, text);
}

static void wto_prints_and_other_calls_are_listed(void **state) {
    const char *source = " LA 1,ONE\n SVC 35\n LA 1,TWO\n LA 2,35\n EX 2,CALL\n LA 1,ASK\n SVC 35\n"
                         " LA 15,8\n SVC 11\n SVC 11\n SSM ONE\n LR 2,15\n SVC 3\nCALL SVC 0\n"
                         "ONE DC H'8',H'0',C'quit'\n"
                         "TWO DC H'5',X'8040',C'A',XL4'0',X'200000',AL1(2),AL2(5),X'3000',C'B'\n"
                         "ASK DC 0F'0',AL1(3),AL3(0),A(0),H'5',H'0',C'?'";
    Result result = run(*state, source, PLAIN, ENDING_EXITED);
    assert_printed(&result, "quit\nA\nB\n?\n");
    assert_int_equal(REGISTER(result, 2), 0);
    assert_int_equal(result.run.stubbed.count, 3);
    assert_string_equal(result.run.stubbed.items[1].name, "SVC 11");
    assert_int_equal(result.run.stubbed.items[1].calls, 2);
    assert_string_equal(result.run.stubbed.items[2].name, "SSM");
    run(*state, " SVC 13\n BR 14", PLAIN, ENDING_EXITED);
}

static void getmain_gives_storage_and_takes_it_back(void **state) {
    const char *source = " LA 4,20\nAGAIN L 0,=F'1000000'\n BAL 1,*+4\n SVC 10\n LR 2,1\n"
                         " ST 4,0(,2)\n SR 15,15\n SVC 120\n LR 3,1\n LA 1,0(,2)\n SVC 10\n"
                         " LR 1,3\n LA 15,1\n SVC 120\n BCT 4,AGAIN\n"
                         " LA 1,LIST\n SVC 4\n L 5,GOT\n BR 14\n"
                         "LIST DC F'72',A(GOT),X'00'\nGOT DS F";
    Result result = RETURNS(source, 0);
    assert_int_equal(REGISTER(result, 2), 0x11000);
    assert_int_equal(REGISTER(result, 3), 0x11000 + 1000000);
    assert_int_equal(REGISTER(result, 5), 0x11000);
    assert_fails(*state, " L 0,=F'16000000'\n BAL 1,*+4\n SVC 10", PLAIN, "GETMAIN wants 16000000");
}

static void a_stand_alone_program_has_its_own_handlers(void **state) {
    const char *source = "LOW CSECT\n USING LOW,0\n ORG LOW+X'48'\n DC A(CCW)\n ORG LOW+X'60'\n"
                         " DC F'0',A(SERVE),F'0',A(CHECK)\n ORG LOW+X'200'\n"
                         "GO SVC 7\n DC H'0'\n SIO 9\n TIO 9\n BNZ *-4\n LPSW WAIT\n"
                         "SERVE LH 2,X'22'\n LPSW X'20'\nCHECK LH 3,X'2A'\n LPSW X'28'\n"
                         "CCW CCW 1,TEXT,X'40',1\n CCW 9,TEXT+1,0,2\n"
                         "WAIT DC X'0002000000000000'\nTEXT DC C'OK!'";
    Result result = run(*state, source, (Wishes){.at_zero = true}, ENDING_HALTED);
    assert_int_equal(REGISTER(result, 2), 7);
    assert_int_equal(REGISTER(result, 3), 1);
    assert_printed(&result, "OK!\n");
    run(*state, " LPSW =X'FF02000000000000'", PLAIN, ENDING_WAITING);
    Wishes at_zero = {.at_zero = true};
    run(*state, "GO CSECT\n SVC 11\n SVC 3\n DC 200C'A'", at_zero, ENDING_EXITED);
}

static void stubs_return_at_once(void **state) {
    const char *source =
        " LR 9,14\n L 15,=V(OUTSIDE)\n BALR 14,15\n LR 2,15\n BAL 8,INSIDE\n BR 9\n"
        "INSIDE LA 3,1\n BR 8";
    assert_fails(*state, source, PLAIN, "t.asm:6:2: error: the run reached OUTSIDE");
    Result result = RETURNS(source, .stub = "outside");
    assert_int_equal(REGISTER(result, 2), 0);
    assert_false(result.run.skipped_code);
    Result inner =
        RETURNS(" BAL 8,INSIDE     tickasm: args 2\n DC H'0'\n BR 14\nINSIDE LA 3,1\n B 2(,8)",
                .stub = "INSIDE");
    assert_int_equal(inner.seen.count, 3);
    assert_true(inner.run.skipped_code);
    assert_fails(*state, " L 2,=V(TABLE)\n L 3,8(,2)", PLAIN,
                 "t.asm:5:2: error: the run reached TABLE");
}

static void program_checks_are_reported_at_their_line(void **state) {
    static const char *const rows[][2] = {
        {" AP BAD,BAD", "after AP 8(2,12),8(2,12) at MAIN+2: data exception (0C7)"},
        {" DR 2,4", "fixed-point-divide exception (0C9)"},
        {" EX 0,*", "EX 0,2(,12) of EX 0,2(,12) at MAIN+2: execute exception (0C3)"},
        {" DC X'FF0000000000'", "operation exception (0C1)"},
        {" L 2,0(,5)", "addressing exception (0C5): there is no memory at FFF000"},
        {" B 1(,12)", "control went to 010001, which is odd"},
        {" BR 2", "control went to 000000, where nothing is loaded"},
        {" BR 5", "control went to FFFFF0, where there is no memory"},
    };
    Bench *bench = *state;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Result result =
            attempt(bench, arena_printf(&bench->arena, "%s\nBAD DC X'FFFF'", rows[i][0]),
                    (Wishes){.set = {"R5=-16"}});
        assert_false(result.done);
        assert_contains(result.errors, "t.asm:4:2: error: ");
        assert_contains(result.errors, rows[i][1]);
    }
}

static void a_system_360_refuses_what_it_lacks(void **state) {
    Wishes model_50 = {.cpu = "s360-50"};
    assert_fails(*state, " ICM 2,1,0(12)\n BR 14", model_50, "lacks ICM");
    assert_fails(*state, " L 2,2(,12)\n BR 14", model_50, "at 010002 on a boundary of 4");
    RETURNS(" L 2,2(,12)\n BR 14", 0);
}

static void pauses_show_the_machine_before_an_instruction(void **state) {
    Result result = RETURNS(" LA 2,2\n LA 3,WORD\nTOP ST 2,WORD\n BCT 2,TOP\n BR 14\nWORD DC F'9'",
                            .pause = "TOP");
    const Index expected[] = {3, 2, 9, 5, 1, 2};
    assert_int_equal(result.paused.count, COUNT_OF(expected));
    assert_memory_equal(result.paused.items, expected, sizeof expected);
}

static void a_run_opens_no_socket_and_leaves_nothing_behind(void **state) {
    Bench *bench = *state;
    bench_write(bench, "spin.asm", "SPIN CSECT\n BR 15\n END SPIN\n");
    bench_write(bench, "hercules.rc", "quit\n");
    Finished finished = bench_run(
        bench,
        "mkdir 'a b'; export TMPDIR=\"$PWD/a b\" HERCULES_RC=hercules.rc\n"
        "tickasm run spin.asm --limit 3 >out || exit 9\n"
        "tickasm run spin.asm --limit 9000000000 & run=$!\n"
        "for i in $(seq 3000); do ls 'a b'/*/*.bin >out 2>&1 && break; sleep .01; done\n"
        "child=$(cat /proc/$run/task/$run/children); child=${child%% }\n"
        "readlink /proc/$child/fd/* >open; grep -q pipe open || echo unseen; grep socket open\n"
        "kill $run; wait $run; echo $?; ls 'a b'; [ ! -e /proc/$child ]");
    assert_string_equal(finished.out, "143\n");
    assert_int_equal(finished.status, 0);
    assert_contains(bench_run(bench, "TMPDIR=/nowhere tickasm run spin.asm").err, "set TMPDIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(every_instruction_is_seen_once),
        BENCH_TEST(limit_and_until_cut_a_run_short),
        BENCH_TEST(outcomes_and_counts_are_settled),
        BENCH_TEST(extended_mnemonics_branch_as_they_are_named),
        BENCH_TEST(the_monitor_sees_what_hercules_traces),
        BENCH_TEST(a_call_has_its_bases_and_its_own_link),
        BENCH_TEST(with_no_name_on_end_a_run_starts_at_the_first_instruction),
        BENCH_TEST(values_are_written_as_in_the_source),
        BENCH_TEST(arguments_make_a_parameter_list),
        BENCH_TEST(wto_prints_and_other_calls_are_listed),
        BENCH_TEST(getmain_gives_storage_and_takes_it_back),
        BENCH_TEST(a_stand_alone_program_has_its_own_handlers),
        BENCH_TEST(stubs_return_at_once),
        BENCH_TEST(program_checks_are_reported_at_their_line),
        BENCH_TEST(a_system_360_refuses_what_it_lacks),
        BENCH_TEST(pauses_show_the_machine_before_an_instruction),
        BENCH_TEST(a_run_opens_no_socket_and_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
