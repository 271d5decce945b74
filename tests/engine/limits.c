/* What passes a limit is refused by name, and nothing that was written is lost. */
#include "support.h"

#include <string.h>

#define RUNS "V1 a 0 1\nR1 a 0 1\n"

/* `line` is repeated, with the count and the count less one for its %1$d and %2$d. */
static void assert_chain_refused(const char *start, const char *line, int count, const char *words) {
    g_autoptr(GString) text = g_string_new(start);
    for (int k = 1; k <= count; k++)
        g_string_append_printf(text, line, k, k - 1);
    assert_refused(g_string_append(text, "\n" RUNS ".tran 1m 1\n")->str, GYR_BAD_INPUT, words);
}

TEST(subcircuits_that_double_or_recur_are_refused) {
    const char *doubling = ".subckt s%1$d a b\nX1 a m s%2$d\nX2 m b s%2$d\n.ends\n";
    assert_chain_refused("X1 a 0 s40\n.subckt s0 a b\nR1 a b 1\n.ends\n", doubling, 40,
                         "limit of 4000000 parts");
    assert_chain_refused("X1 a 0 s19\n.subckt s0 a b\nX1 a b c d bicycle\n.ends\n", doubling, 19,
                         "limit of 128 MB");
    assert_chain_refused("X1 a s\n.subckt s a\nX1 a s\n.ends\n", "", 0, "deeper than the limit of 100");
    assert_chain_refused(
        "X1 a s n=40\n.subckt s a n=1\n.if (n > 0)\nX1 a s n={n-1}\nX2 a s n={n-1}\n.endif\n.ends\n", "", 0,
        "call themselves|limit of 8 MB");
}

TEST(expressions_that_nest_cycle_or_double_are_refused) {
    assert_chain_refused("R2 a 0 {", "(", 100000, "R2|limit of 200 brackets");
    assert_chain_refused("B2 a 0 I=1", "+v(a)", 100000, "B2|2000 operations");
    assert_chain_refused(".param p={q} q={p}\nR2 a 0 {p}", "", 0, "depends on itself");
    assert_chain_refused(".func f(x)={f(x)}\nR2 a 0 {f(1)}", "", 0, "call itself");
    assert_chain_refused("B2 a 0 I=f50(v(a))\n.func f0(x)={x}\n", ".func f%1$d(x)={f%2$d(x)+f%2$d(x+1)}\n",
                         50, "limit of 200000 calls");
    assert_chain_refused(".meas tran m1001 max v(a)\n", ".meas tran m%2$d param={m%1$d}\n", 1001,
                         "deeper than the limit of 100");
}

TEST(files_that_cycle_are_endless_or_are_no_files_are_refused) {
    assert_holds(
        run_script(
            "mkfifo pipe; truncate -s 129M large; echo .include b >a; echo .include a >b\n"
            "for k in {1..70}; do echo .include deep$((k + 1)) >deep$k; done\n"
            "for name in pipe large a d.cir deep1 .; do\n"
            "  printf 't\\n.include %%s\\n' $name >d.cir; gyrator run d.cir && exit 1; test $? = 2\ndone")
            .err,
        "'pipe': it is not a regular file|limit of 128 MB|'a' includes itself|'d.cir' includes itself|limit "
        "of 64|'.': it is not a regular");
}

TEST(runs_that_would_never_end_are_refused) {
    assert_refused(RUNS "V2 b 0 pulse(0 1 0 0 0 1p 2p)\n.tran 1 1000\n", GYR_BAD_INPUT,
                   "V2|limit of 1e10 periods");
    assert_refused(RUNS ".dc V1 0 1 1f\n", GYR_BAD_INPUT, "limit of 1e+07 points");
    assert_refused(RUNS ".tran 1e-320 1e-310\n", GYR_BAD_INPUT, "limits of 1e-15");
    assert_says(run_request((Request){RUNS ".tran 1f 1\n", .waveforms = true}), "limit of 1e+10 rows");
    assert_refused(RUNS ".tran 1 1 0 1f\n", GYR_CANNOT_GO_ON, "limit of 3e+11 steps");
    assert_refused(RUNS "B2 b 0 V=sin(1e15*time)\n.tran 1 1\n", GYR_CANNOT_GO_ON, "limit of 3e+11 steps");
    assert_refused(".param p=0\nV2 b 0 {p}\n.when {v(b)<0.5} set p=1\n.when {v(b)>0.5} set p=0\n.tran 1m 1\n",
                   GYR_CANNOT_GO_ON, "limit of 3e+11 steps");
}

TEST(what_is_not_finite_ends_the_run_with_the_part_and_the_time) {
    assert_refused("B2 b 0 V=1/(time > 0.5 ? 0 : 1)\nR2 b 0 1\n.tran 1m 1\n", GYR_CANNOT_GO_ON,
                   "B2: at 0.5|not a finite");
    assert_refused("B2 b 0 V=5%(time < 0)\nR2 b 0 1\n.tran 1m 1\n", GYR_CANNOT_GO_ON, "B2: at|not a finite");
    assert_refused("C1 b 0 1u ic=1\nR2 b 0 -1\n.tran 1m 1 uic\n", GYR_CANNOT_GO_ON,
                   "C1: at 6.|without bound");
    assert_refused("Xs w shaft J=1 speed0=1\nXt w torque value={1e3*speed(w)}\n.tran 1m 10\n",
                   GYR_CANNOT_GO_ON, "Xs: at 0.0|without bound");
}

/* The two sources have their edges at the same instants on paper, so no current ever flows. */
TEST(edges_stay_exact_after_ten_hours) {
    const Result *result =
        run_deck("V1 a 0 pulse(0 5 0 0 0 0.03 0.1)\nX1 b pwm freq=10 duty=0.3\nR1 a b 1\n.tran 1 36000\n"
                 ".meas tran last when v(a)=2 fall=360000\n.meas tran apart rms i(r1)\n");
    assert_near(measured(result, "last"), 35999.93, 1e-5);
    assert_near(measured(result, "apart"), 0, 1e-12);
}

TEST(a_run_that_cannot_go_on_leaves_its_files_up_to_that_instant) {
    scratch_file("d.cir", "v = 1/(1 - t)\nC1 a 0 1 ic=1\nB1 0 a I=v(a)*v(a)\n.save v(a)\n.tran 1m 2 uic\n",
                 -1);
    Output output = run_script("gyrator run d.cir -o w.csv -o r.json -o r.html || test $? = 3; tail -n 1 "
                               "w.csv; cat r.json; tail -n 1 r.html");
    assert_near(g_ascii_strtod(output.out, NULL), 1, 1.1e-3);
    assert_holds(output.out, "\"status\": 3|</html>");
    assert_holds(output.err, "B1|holds up to");
}

TEST(an_interrupted_run_leaves_whole_rows_and_says_so) {
    scratch_file("d.cir", "Long\nV1 a 0 sin(0 1 1k)\nR1 a 0 1\n.save v(a)\n.tran 0.1m 1e5\n", -1);
    Output output = run_script(
        "gyrator run d.cir -o w.csv & until test -s w.csv.*; do sleep 0.01; done\n"
        "kill -INT $!; wait $! || test $? = 3; ls; awk -F, 'NF != 2 { exit 1 }' w.csv; tail -c 1 w.csv");
    ck_assert_str_eq(output.out, "d.cir\nw.csv\n\n");
    assert_holds(output.err, "interrupted at|holds up to");
}

/* The pipe has lost its reader before the program starts. */
TEST(a_reader_of_stdout_may_leave_early) {
    ck_assert_str_eq(
        run_script("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; gyrator parts >&4; gyrator parts mass >&4").err,
        "");
}

TEST(a_full_disk_or_a_closed_pipe_is_an_error_and_keeps_the_earlier_result) {
    scratch_file("d.cir", "Rows\nV1 a 0 sin(0 1 1k)\nR1 a 0 1\n.tran 1u 0.1\n.meas tran top max v(a)\n", -1);
    Output output = run_script(
        "stuck() { \"$@\" && exit 1; test $? = 3; }\n"
        "stuck gyrator run d.cir >/dev/full; ln -s /dev/full full.csv; stuck gyrator run d.cir -o full.csv\n"
        "mkfifo pipe.csv; head -c 1 pipe.csv >/dev/null & stuck gyrator run d.cir -o pipe.csv\n"
        "echo earlier >w.csv; (ulimit -f 8; stuck gyrator run d.cir -o w.csv); cat w.csv*");
    ck_assert_str_eq(output.out, "earlier\n");
    assert_holds(
        output.err,
        "cannot write the results: No space|full': No space|pipe.csv': Broken pipe|w.csv': File too large");
}
