// Each kind of text file gives the same result however an editor has saved it, and wherever it is.
#include "tests/cli/programs.h"

typedef struct {
    const char *name, *text; // the text has a comment with the word "cafe"
    const char *command;     // reads "$f"
    bool is_yaml;
} Sample;

static const Sample samples[] = {
    {"a.mac", "; cafe\nGO:\tMOV\t#12.,R0\n1$:\tSOB\tR0,1$\n\tRTS\tPC\n\t.END\tGO\n",
     "asm \"$f\" -f bin -o - | od", false},
    {"a.mar", "; cafe\n.ENTRY GO,^M<R2>\n\tMOVL\t#^X1F,-\n\tR2\n\tRET\n\t.END\tGO\n",
     "asm \"$f\" -f bin -o - | od", false},
    {"a.asm", "* cafe\nGO CSECT\n USING GO,15\n L 1,=X'0000001F'\n BR 14\n END GO\n",
     "asm \"$f\" -f bin -o - | od", false},
    {"facts.yaml", "# cafe\nCOPY/10$: loop 1..80 typical 3\n",
     "query open.mac --facts \"$f\" --json | grep -o '\"worst_ns\": [0-9]\\+'", true},
    {"model.yaml", "# cafe\nversion: 1\nname: mine\nextends: pdp11-40\n",
     "query sum.mac SUM --cpu \"$f\" | grep ' 487.69'", true},
    {"options", "# cafe\n--cpu pdp11-40\n--unit ns\n", "query sum.mac SUM \"@$f\" | grep 487690",
     false},
    {"probes", "entry SUM: R0 ; cafe\nexit all\n",
     "run sum.mac --probes \"$f\" -o a.events | grep 'logged 2'", false},
    {"a.pmd", "; cafe\nversion 1\ngroup \"1\"\nunit SUM\nbucket SUM..LOOP\n",
     "buckets sum.mac --from \"$f\" --definitions - | grep ' bucket '", false},
    {"times", "# cafe\n12.5us\n13 us\n1ms\n",
     "histogram \"$f\" --json | grep -o '\"m[a-z]*_ns\": [0-9]*'", false},
};

static Finished read_saved(Bench *bench, const Sample *sample, const char *editor) {
    bench_write(bench, "clean", sample->text);
    return bench_run(bench, "f='où ça/é %s'; mkdir -p 'où ça'; { %s; } <clean >\"$f\"; tickasm %s",
                     sample->name, editor, sample->command);
}

static void each_file_reads_the_same_however_it_was_saved(void **state) {
    static const char *const editors[] = {
        "sed 's/$/\\r/'",     "printf '\\357\\273\\277'; cat",
        "head -c -1",         "sed 's/$/  /'",
        "sed 's/cafe/café/'", "tr A-Z a-z",
    };
    Bench *bench = *state;
    write_sum(bench, "sum.mac", 100);
    write_open(bench);
    for (const Sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        Finished clean = read_saved(bench, sample, "cat");
        assert_string_equal(clean.err, "");
        assert_true(strlen(clean.out) > strlen("0000000\n"));
        for (size_t i = 0; i < COUNT_OF(editors); i++)
            assert_string_equal(read_saved(bench, sample, editors[i]).out, clean.out);
        Finished latin = read_saved(bench, sample, "sed 's/cafe/café/' | iconv -f UTF-8 -t LATIN1");
        if (sample->is_yaml)
            assert_contains(latin.err, "not UTF-8");
        else
            assert_string_equal(latin.out, clean.out);
    }
}

static void an_annotation_may_have_the_blanks_of_a_web_page(void **state) {
    static const char *const sources[][2] = {
        {"a.mac", "GO: RTS PC ;~tickasm:~budget~1ns\n.END\n"},
        {"a.mar", "GO: RSB ; fast~;~tickasm:~budget~1ns~\n.END\n"},
        {"a.asm", "GO BR 14 fast~tickasm:~budget~1ns\n END\n"},
        {"b.asm", "*~tickasm:~budget~1ns\nGO BR 14\n END\n"},
    };
    static const char *const cpus[] = {"t11", "cvax", "p390", "p390"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        bench_write(*state, sources[i][0], sources[i][1]);
        assert_int_equal(bench_run(*state, "sed -i 's/~/\\xc2\\xa0/g' %s; tickasm asm %s --cpu %s",
                                   sources[i][0], sources[i][0], cpus[i])
                             .status,
                         3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(each_file_reads_the_same_however_it_was_saved),
        BENCH_TEST(an_annotation_may_have_the_blanks_of_a_web_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
