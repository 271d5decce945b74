#include "support.h"

#define DIVIDER "V1 in 0 1\nR1 in out 3k\nR2 out 0 1k\n"
#define LOW_PASS "V1 in 0 0 ac 1\nR1 in out 1k\nC1 out 0 1u\n"

static double cell(const Result *result, size_t row, size_t column) {
    return g_array_index(result->rows, double, row * result->column_count + column);
}

TEST(a_dc_sweep_is_measured_between_its_points_whichever_way_it_runs) {
    const char *const sweeps[] = {"V1 -4 8 3", "V1 8 -4 -3", "v1.dc list 8 -4 2"};
    for (size_t k = 0; k < G_N_ELEMENTS(sweeps); k++) {
        const Result *result = run_deck(
            DIVIDER ".dc %s\n.meas dc at1 find v(out) at=-1.5\n.meas dc knee when v(out)=1 rise=1\n"
                    ".meas dc gain deriv v(out) at=3\n.meas dc mean avg v(out)\n.meas top max v(out)\n",
            sweeps[k]);
        assert_near(measured(result, "at1"), -0.375, 1e-12);
        assert_near(measured(result, "knee"), 4, 1e-12);
        assert_near(measured(result, "gain"), 0.25, 1e-9);
        assert_near(measured(result, "mean"), 0.5, 1e-12);
        assert_near(measured(result, "top"), 2, 1e-12);
    }
}

TEST(a_nested_dc_sweep_writes_a_row_for_each_pair) {
    const Result *result =
        run_request((Request){DIVIDER ".dc V1 0 2 1 R1 1k 3k 2k\n.print dc v(out)\n", .waveforms = true});
    ck_assert_uint_eq(result->rows->len, 18);
    for (size_t row = 0; row < 6; row++)
        assert_near(cell(result, row, 2), cell(result, row, 0) * 1e3 / (cell(result, row, 1) + 1e3), 1e-12);
    assert_near(cell(result, 5, 2), 0.5, 1e-12);
}

TEST(dc_sweeps_a_param_a_source_with_a_waveform_and_the_temperature) {
    assert_near(
        measured(run_deck(".param top=1\nV1 a 0 {2*top}\nR1 a 0 1\n.dc top 0 3 1\n.meas dc x max v(a)\n"),
                 "x"),
        6, 1e-12);
    assert_near(measured(run_deck("V1 a 0 sin(0 1 1)\nR1 a 0 1\n.dc V1 0 3 1\n.meas dc x max v(a)\n"), "x"),
                3, 1e-12);
    /* With eg = xti = 0 the saturation current is constant, so v = kT/q·ln(i/is). */
    const Result *result = run_deck("I1 0 a 1m\nD1 a 0 d\n.model d d is=1p eg=1e-9 xti=0\n.dc temp 0 100 "
                                    "50\n.meas dc v find v(a) at=100\n");
    assert_relative(measured(result, "v"), 8.617333e-5 * 373.15 * log(1e9), 1e-5);
}

TEST(a_dc_sweep_follows_hysteresis) {
    const char *deck = "Vc c 0 0\nI1 0 a 1\nS1 a 0 c 0 s\n.model s sw ron=1 roff=2 vt=2 vh=1\n.dc Vc "
                       "%s\n.meas dc v find v(a) at=2\n";
    assert_near(measured(run_deck(deck, "0 4 0.4"), "v"), 2, 1e-9);
    assert_near(measured(run_deck(deck, "4 0 -0.4"), "v"), 1, 1e-9);
}

TEST(ac_finds_the_corner_of_a_low_pass_on_any_grid) {
    const char *const grids[] = {"dec 1 1 1meg", "oct 7 1 1meg", "lin 3 0 1k"};
    const double corner = 1 / (2 * GYR_PI * 1e-3);
    for (size_t k = 0; k < G_N_ELEMENTS(grids); k++) {
        const Result *result =
            run_deck(LOW_PASS ".ac %s\n.meas ac f3 when vdb(out)=-3.0103\n.meas ac lag find vp(out) at=f3\n"
                              ".meas ac plain when v(out)/v(in)=0.6\n.meas ac re find re(-i(v1)) at=f3\n",
                     grids[k]);
        assert_relative(measured(result, "f3"), corner, 1e-5);
        assert_near(measured(result, "lag"), -GYR_PI / 4, 1e-5);
        assert_relative(measured(result, "plain"), corner * 4 / 3, 1e-5);
        assert_relative(measured(result, "re"), 0.5e-3, 1e-5);
    }
}

TEST(ac_finds_a_peak_that_lies_between_its_points) {
    const Result *result = run_deck("I1 0 a ac 1m\nR1 a 0 100k\nL1 a 0 1m\nC1 a 0 1u\n.ac dec 2 1 1meg\n"
                                    ".meas ac peak max vm(a)\n.meas ac where max_at vm(a)\n");
    assert_relative(measured(result, "peak"), 100, 1e-4);
    assert_relative(measured(result, "where"), 1 / (2 * GYR_PI * sqrt(1e-9)), 1e-5);
}

TEST(ac_linearises_flows_and_needs_no_dc_path) {
    const Result *result = run_deck("I1 0 a 1m ac 1\nD1 a 0 d\n.model d d tt=1u\n"
                                    "V2 b 0 ac 1\nC1 b c 1p\nC2 c 0 3p\n.ac dec 3 1 1meg\n"
                                    ".meas ac z find vm(a) at=159154.943\n.meas ac share find vm(c) at=1k\n");
    assert_relative(measured(result, "z"), 8.617333e-5 * 300.15 / 1e-3 / sqrt(2), 1e-4);
    assert_relative(measured(result, "share"), 0.25, 1e-9);
}

TEST(four_gives_the_series_of_a_square_wave) {
    const Result *result =
        run_deck("V1 a 0 pulse(-1 3 0.25m 0 0 0.5m 1m)\nR1 a 0 1\n.tran 1m 3m\n.four 1k 3 v(a)\n");
    assert_near(measured(result, "harmonic0(v(a))"), 1, 1e-7);
    assert_near(measured(result, "harmonic1(v(a))"), 8 / GYR_PI, 1e-7);
    assert_near(measured(result, "phase1(v(a))"), -GYR_PI / 2, 1e-7);
    assert_near(measured(result, "harmonic2(v(a))"), 0, 1e-7);
    assert_near(measured(result, "thd(v(a))"), 1.0 / 3, 1e-7);
}

TEST(ic_holds_a_node_with_or_without_uic) {
    for (int uic = 0; uic < 2; uic++) {
        const Result *result =
            run_deck("V1 in 0 10\nR1 in c 1k\nC1 c 0 1u\nI1 0 ramp 1m\nC2 ramp 0 1u\nL1 l 0 1\nR2 l 0 1k\n"
                     ".ic v(c)=4 v(ramp) = 1 i(l1)=2m\n.tran 1m 2m %s\n.meas tran c find v(c) at=1m\n"
                     ".meas tran ramp find v(ramp) at=1m\n.meas tran l find i(l1) at=1m\n"
                     ".meas tran first find i(c1) at=0\n",
                     uic ? "uic" : "");
        assert_relative(measured(result, "c"), 10 - 6 * exp(-1), 1e-3);
        assert_relative(measured(result, "ramp"), 2, 1e-6);
        assert_relative(measured(result, "l"), 2e-3 * exp(-1), 1e-3);
        assert_relative(measured(result, "first"), 6e-3, 1e-3);
    }
}

TEST(nodeset_chooses_among_operating_points) {
    for (int sign = -1; sign <= 1; sign += 2)
        assert_near(measured(run_deck("I1 0 a {2*v(a)-v(a)*v(a)*v(a)}\nR1 a 0 1\n.nodeset v(a)=%g\n.op\n",
                                      0.8 * sign),
                             "v(a)"),
                    sign, 1e-6);
}

/* An integrator and a Schmitt trigger, each of five transistors. The value is ngspice 39's. */
TEST(the_unstable_balance_of_an_oscillator_is_found) {
    const Result *result =
        run_deck("Vp p 0 15\nVn n 0 -15\n.subckt amp plus minus out p n\nQ5 t b f pnp\nR6 p f 870\nR2 c n "
                 "3.3k\nR3 p e 100\n"
                 "R4 b n 15k\nD7 p g d\nD8 g b d\nQ4 out b e pnp\nQ1 c plus t pnp\nQ2 n minus t pnp\nQ3 out "
                 "c n npn\n.ends\n"
                 ".model pnp pnp(is=1e-14 bf=300 vaf=100 rb=34)\n.model npn npn(is=1e-14 bf=200 "
                 "vaf=100)\n.model d d(is=1n n=1.7)\n"
                 "X1 0 sum tri p n amp\nX2 trip 0 square p n amp\nR1 square sum 12k\nC1 sum tri 2.2n\nR2 tri "
                 "trip 5.9k\n"
                 "R3 trip square 10k\nD1 trip 0 d\nD2 0 trip d\nD3 sum 0 d\nD4 0 sum d\n.op\n");
    assert_relative(measured(result, "v(tri)"), 0.04566171, 1e-4);
}

TEST(a_control_block_gives_its_analyses_and_measurements_and_runs_no_command) {
    const char *marker = scratch_file("marker", NULL, 0);
    const Result *result = run_deck(
        LOW_PASS "V2 t 0 pwl(0 0 1 1)\n.tran 1m 0.2\n.control\nrun\nmeas tran last max t\nshell touch %s\n"
                 "tran 1m 0.5\nmeas tran last max v(t)\nplot v(t)\nmeas tran lost max $vector\n"
                 "ac dec 2 1 1k\nmeas ac top max vm(out)\n.endc\n",
        marker);
    assert_near(measured(result, "last"), 0.2, 1e-9);
    assert_near(measured(result, "last_2"), 0.5, 1e-9);
    assert_near(measured(result, "top"), 1, 1e-4);
    assert_says(result, "skipped: shell, plot|lost could not be measured");
    ck_assert(!g_file_test(marker, G_FILE_TEST_EXISTS));
    assert_says(run_deck(DIVIDER ".control\nalter r1=1\nop\n.endc\n"), "warning|as it is written");
}

TEST(mistakes_in_analyses_are_named) {
    assert_refused(DIVIDER ".dc V2 0 1 0.1\n", GYR_BAD_INPUT, ":5:|no part 'v2'");
    assert_refused(DIVIDER ".dc V1 0 1 0\n", GYR_BAD_INPUT, "never lead");
    assert_refused(DIVIDER ".dc V1 0 1 1p\n", GYR_BAD_INPUT, "limit");
    assert_refused(DIVIDER ".ac dec 10 0 1k\n", GYR_BAD_INPUT, "one side of zero");
    assert_refused(DIVIDER ".ac 10 1 1k\n", GYR_BAD_INPUT, "dec, oct or lin");
    assert_refused(DIVIDER ".tran 1m 1\n.four 0.5 v(out)\n", GYR_BAD_INPUT, "whole periods");
    assert_refused(DIVIDER ".tran 1m 1\n.ic v(ou)=1\n", GYR_BAD_INPUT, "did you mean 'out'");
    assert_refused(DIVIDER ".noise v(out) v1 dec 1 1 1k\n", GYR_BAD_INPUT, ".noise|not supported");
    assert_says(run_deck(DIVIDER ".ac dec 1 1 1k\n"), "no source has an AC value");
}

/* The rows' times and the edges' are different products, which round either way. */
TEST(a_row_at_a_jump_holds_the_value_before_it) {
    const Result *result =
        run_request((Request){"Xc c clock freq=500\nV1 p 0 1\nS1 p x c 0 s\n.model s sw(vt=0.5 ron=1m)\n"
                              "R1 x 0 1k\n.tran 0.1m 0.1\n.save v(x)\n",
                              .waveforms = true});
    for (size_t edge = 2; edge < 100; edge++)
        assert_near(cell(result, 10 * edge, 1), cell(result, 10 * edge - 1, 1), 1e-6);
}
