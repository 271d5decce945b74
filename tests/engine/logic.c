/* What tests/netlists/logic cannot show: refusals, files, and how much work a run takes. */
#include "support.h"

TEST(a_loop_with_no_delay_is_refused) {
    assert_refused("V1 e 0 PULSE(0 5 1u)\nX1 y y e nand rise=0 fall=0\n.tran 1u 2u\n", GYR_CANNOT_GO_ON,
                   "X1|give a part in it a delay");
}

/* The output is high for a quarter of the time, and the filter's time constant is 10 ms. */
TEST(the_periods_of_a_divider_are_skipped) {
    const Result *result = run_deck("Xc ck clock freq=1meg\nXd y ck clock_divider n=4 high=1\nR1 y f 10k\n"
                                    "C1 f 0 1u\n.tran 1m 0.1 uic\n.meas tran v find v(f) at=20m\n");
    assert_near(measured(result, "v"), 1.25 * (1 - exp(-2)), 2e-3);
    ck_assert_uint_gt(gyr_sim_stats(result->sim)->periods_skipped, 20000);
}

TEST(a_state_file_has_comments_strengths_and_continued_rows) {
    const char *path = scratch_file("states.txt",
                                    "* Up or down\r\n0 0s 0 -> 2\r\n     1 -> 1\r\n"
                                    "1 0r x -> 2\r\n2 1s x -> 0\r\n",
                                    -1);
    const Result *result =
        run_deck("Xc ck clock freq=1k\nA1 [~0] ck null [y] m\n.model m d_state(state_file=\"%s\")\n"
                 ".tran 1m 7m\n.meas tran y avg v(y) from=1m to=7m\n",
                 path);
    assert_near(measured(result, "y"), 5.0 / 3, 1e-4);
}

TEST(a_faint_output_of_a_state_has_its_level_while_it_is_alone) {
    const char *path = scratch_file("faint.txt", "0 1z 1z -> 0\n", -1);
    const Result *result = run_deck("A1 null 0 null [y z] m\n.model m d_state(state_file=\"%s\")\nA2 z down\n"
                                    ".model down d_pulldown\n.tran 1m 2m\n.meas tran y avg v(y)\n"
                                    ".meas tran z avg v(z)\n",
                                    path);
    assert_near(measured(result, "y"), 5, 1e-9);
    assert_near(measured(result, "z"), 0, 1e-9);
}

/* ngspice 46 gives the same. */
TEST(an_xspice_tristate_with_an_unknown_enable_keeps_its_level) {
    const Result *result =
        run_deck("V1 a 0 1\nV2 b 0 0.5\nA1 [a b] [in enable] adc\nA2 in enable out gate\nA3 [out] [y] dac\n"
                 ".model adc adc_bridge\n.model gate d_tristate\n.model dac dac_bridge\n.tran 1u 2u\n"
                 ".meas tran y find v(y) at=1u\n");
    assert_near(measured(result, "y"), 1, 1e-9);
}

#define STIMULUS "A1 [a b] m\n.model m d_source(input_file=\"%s\")\n.tran 1n 10n\n"

TEST(d_source_plays_a_file) {
    const char *path =
        scratch_file("stimulus.txt", "* time a b\r\n0 0s 1s\r\n2ns 1s 1r\r\n\r\n5e-9 0s 0r\r\n9n 1s Uz", -1);
    const Result *result = run_deck(STIMULUS "A2 b up\n.model up d_pullup\n.meas tran a avg v(a)\n"
                                             ".meas tran b find v(b) at=9.5n\n",
                                    path);
    assert_near(measured(result, "a"), 5 * 0.4, 1e-6);
    assert_near(measured(result, "b"), 5, 1e-9);
    static const char *const faults[][2] = {{"0 0s 1s\n1n 1s\n", "bad.txt:2|A1|each of its 2 outputs"},
                                            {"0 0s 2s\n", "bad.txt:1|'2s'"},
                                            {"2n 0s 0s\n1n 0s 0s\n", "bad.txt:2|earlier"},
                                            {"* nothing\n", "holds no row"}};
    for (size_t k = 0; k < G_N_ELEMENTS(faults); k++)
        assert_refused(arena_printf(test_arena(), STIMULUS, scratch_file("bad.txt", faults[k][0], -1)),
                       GYR_BAD_INPUT, faults[k][1]);
}

/* The clock passes from 30 ms to 40 ms, into a filter whose time constant is 10 ms. */
TEST(skipping_stops_at_the_changes_of_a_pattern) {
    for (int skips = 0; skips < 2; skips++) {
        const Result *result = run_deck(
            "Xc ck clock freq=100k\nXp on pattern levels=0 0 30m 1 40m 0\nXg y ck on and\nR1 y f 10k\n"
            "C1 f 0 1u\n.options skipping=%d\n.tran 1m 0.1\n.meas tran v find v(f) at=50m\n",
            skips);
        assert_relative(measured(result, "v"), 2.5 * (1 - exp(-1)) * exp(-1), 5e-3);
    }
}

/* y[n] = 2 + y[n−1]/2, and a further delay after it. The clock rises at 0.5 ms, 1.5 ms and so on. */
TEST(real_valued_nodes_add_their_outputs_and_shift_with_the_clock) {
    const Result *result = run_deck(
        "Xc ck clock freq=1k\nXe on pattern levels=0 1 3.9m 0\nA1 ~0 on x in\n.model in d_to_real(one=2)\n"
        "A2 y x half\n.model half real_gain(gain=0.5)\nA3 x ck y z1\nA4 %%real(y) ck z z1\n.model z1 "
        "real_delay\n"
        "A5 z out v\n.model v real_to_v(gain=10)\nR1 out 0 1\n.tran 1m 5m\n.meas tran y find v(y) at=3m\n"
        ".meas tran out find v(out) at=3m\n.meas tran off find v(y) at=5m\n");
    assert_near(measured(result, "y"), 3.5, 1e-6);
    assert_near(measured(result, "out"), 30, 1e-6);
    assert_near(measured(result, "off"), 3.75 / 2, 1e-6);
}

/* The output is high for 0.5 us and the 0.1 us by which its fall is later, into a filter of 10 ms. */
TEST(the_periods_of_a_pindly_are_skipped) {
    const Result *result = run_deck(
        "Xc ck clock freq=1meg\nU1 pindly(1,0,1) $G_DPWR $G_DGND ck $D_LO y io PINDLY: "
        "y={CASE(CHANGED($D_LO,0), "
        "DELAY(0,0,0), CHANGED_HL(ck,0), DELAY(-1,0.2u,-1), DELAY(-1,0.1u,-1))}\nR1 y f 10k\nC1 f 0 1u\n"
        ".tran 1m 0.1 uic\n.meas tran v find v(f) at=20m\n");
    assert_relative(measured(result, "v"), 3 * (1 - exp(-2)), 2e-3);
    ck_assert_uint_gt(gyr_sim_stats(result->sim)->periods_skipped, 20000);
}

TEST(a_u_line_in_a_deck_for_ngspice_has_its_levels) {
    const char *deck =
        "U1 inv $G_DPWR $G_DGND $D_LO y D0_GATE io\nR1 y 0 1k\n.tran 1m 2m\n.meas tran y avg v(y)\n";
    assert_near(measured(run_deck("%s", deck), "y"), 5, 1e-9);
    assert_near(measured(run_deck("%s.options dialect=ngspice\n", deck), "y"), 3.3, 1e-9);
}

TEST(a_second_point_ends_a_number_as_in_ngspice) {
    const Result *result = run_deck("V1 a 0 PULSE(0 1 0 1n 0..01n 1m 4m)\n.control\ntran 1u 8m\n.endc\n"
                                    ".meas tran y avg v(a)\n");
    assert_near(measured(result, "y"), 0.25, 1e-3);
    assert_says(result, "'0..01n' is read as 0.");
}

TEST(what_is_wrong_or_unsupported_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"A1 a y m\n.model m bidi_bridge", "bidi_bridge is not supported"},
        {"A1 [a b] [y] m\n.model m adc_bridge", "2 inputs but 1 outputs"},
        {"A1 [%i a] [y] m\n.model m adc_bridge", "current is not supported"},
        {"A1 %v a y m\n.model m d_buffer", "'in' takes only a logic signal"},
        {"A1 a b 0 0 0 0 y 0 PHASEDET", "PHASEDET is not supported"},
        {"U1 stim(1,1) p g y io", "stim is not supported"},
        {"U1 logicexp(1,1) p g a y D0_GATE io", "needs LOGIC:"},
        {"U1 logicexp(1,1) p g a y D0_GATE io LOGIC: y={a&b}", "'b' is none of its inputs"},
        {"U1 logicexp(1,1) p g a y D0_GATE io LOGIC: z={a}", "its output 'y'"},
        {"U1 logicexp(1,1) p g a y D0_GATE io LOGIC: y={(a}", "expected ')'"},
        {"U1 pindly(1,0,0) p g a y io PINDLY: a={DELAY(1,2,3)}", "'a' is none of its outputs"},
        {"U1 pindly(1,1,0) p g a e y io TRISTATE: y={DELAY(1,2,3)}", "ENABLE HI"},
        {"X1 y a logic_program steps=\"pin not\" operands=(0 0 1 0)", "step 1"},
        {"U1 inv y 0 m l=1m\n.model m urc", "distributed RC line (URC)"},
        {"U1 1 2 0 lost l=1m", "distributed RC line (URC)"},
        {"X1 y pattern levels=1 0 0 1", "order of time"},
        {"U1 and(2) p g a y D0_GATE io", "two supplies, 3 nodes"},
        {"U1 and(0) p g y D0_GATE io", "whole numbers"},
        {"U1 inv p g a y lost io", "no timing .model 'lost'"},
        {"X1 y a lut table=\"02\"", "only 0, 1, x and z"},
        {"X1 a 0 state_machine table=\"0 -> 1\"", "no row for state 1"},
        {"X1 a 0 state_machine out0=y table=\"0 1 -> 0 1 1 1 -> 0\"", "row 2 of its table"},
        {"X1 a 0 state_machine file=\"lost.txt\"", "cannot read|lost.txt"},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
        assert_refused(arena_printf(test_arena(), "V1 a 0 1\n%s\n.tran 1 1\n", cases[k][0]), GYR_BAD_INPUT,
                       cases[k][1]);
}

TEST(inputs_on_one_node_each_have_the_threshold_of_their_supply) {
    const Result *result =
        run_deck("V1 a 0 2\nV2 vdd 0 3\nX1 y a buffer\nU1 buf vdd 0 a z D0_GATE io\nR1 z 0 1k\n"
                 ".tran 1u 1u\n.meas tran y max v(y)\n.meas tran z min v(z)\n");
    assert_near(measured(result, "y"), 0, 1e-9);
    assert_near(measured(result, "z"), 3, 1e-9);
}
