#include "support.h"

#include <jansson.h>
#include <string.h>

static const char *divider(const char *ending) {
    g_autofree char *text = g_strconcat(
        "Divider\nV1 in 0 1\nR1 in out 2k\nR2 out 0 1k\n.tran 1 2\n.meas tran Third find v(out) at=1\n",
        ending, NULL);
    return scratch_file("divider.cir", text, -1);
}

static void assert_file_holds(const char *path, const char *wanted) {
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    ck_assert_str_eq(text, wanted);
}

TEST(a_raw_file_has_a_plot_for_each_analysis_in_ngspices_layout) {
    const char *path = scratch_file("out.raw", NULL, 0),
               *deck = scratch_file("rc.cir",
                                    "RC\nV1 in 0 2 ac 1\nR1 in out 1\nC1 out 0 1\n.save v(out)\n"
                                    ".tran 1 2\n.ac lin 1 0.15915494309189535 0.15915494309189535\n",
                                    -1);
    ck_assert_int_eq(run_program("run %s -o %s", deck, path).status, 0);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    const struct {
        const char *header;
        size_t count;
        double values[6];
    } plots[] = {
        {"Plotname: Transient Analysis\nFlags: real\nNo. Variables: 2\nNo. Points: 3           \nVariables:\n"
         "\t0\ttime\ttime\n\t1\tv(out)\tvoltage\nBinary:\n",
         6,
         {0, 2, 1, 2, 2, 2}},
        {"Plotname: AC Analysis\nFlags: complex\nNo. Variables: 2\nNo. Points: 1           \nVariables:\n"
         "\t0\tfrequency\tfrequency\n\t1\tv(out)\tvoltage\nBinary:\n",
         4,
         {0.5 / GYR_PI, 0, 0.5, -0.5}}};
    const char *at = bytes;
    for (size_t k = 0; k < G_N_ELEMENTS(plots); k++) {
        ck_assert(g_str_has_prefix(at, "Title: RC\nDate: "));
        ck_assert(g_str_has_prefix(strchr(strstr(at, "Date: "), '\n'), "\nCommand: gyrator "));
        at = strstr(at, "Plotname");
        ck_assert(g_str_has_prefix(at, plots[k].header));
        at += strlen(plots[k].header);
        for (size_t nth = 0; nth < plots[k].count; nth++, at += sizeof(double)) {
            double value = 0;
            memcpy(&value, at, sizeof value);
            assert_near(value, plots[k].values[nth], 1e-12);
        }
    }
    ck_assert_ptr_eq(at, bytes + size);
}

TEST(csv_gives_a_phasor_as_magnitude_and_phase) {
    const char *path = scratch_file("out.csv", NULL, 0),
               *deck = scratch_file(
                   "ac.cir", "AC\nV1 in 0 ac 2 90\nR1 in 0 1\n.print ac v(in) vdb(in)\n.ac list 5\n", -1);
    ck_assert_int_eq(run_program("run %s -o %s", deck, path).status, 0);
    assert_file_holds(path, "frequency,mag(v(in)),ph(v(in)),vdb(in)\n5,2,1.57079633,6.02059991\n");
}

TEST(run_prints_measurements_and_its_status_says_how_it_went) {
    Output output = run_program("run %s", divider(""));
    ck_assert_int_eq(output.status, 0);
    ck_assert_str_eq(output.out, "third = 0.333333333\n");
    ck_assert_str_eq(run_program("run %s --set r2.r=2k", divider("")).out, "third = 0.5\n");
    ck_assert_int_eq(run_program("run %s", divider(".expect third > 1\n")).status, 1);
    ck_assert_int_eq(run_program("run %s", divider("R3 in\n")).status, 2);
    ck_assert_int_eq(run_program("run %s --threads 3", divider("")).status, 2);
    ck_assert_int_eq(run_program("run").status, 2);
    ck_assert_int_eq(run_program("walk").status, 2);
}

TEST(csv_is_written_whole_or_not_at_all) {
    const char *csv = scratch_file("out.csv", NULL, 0),
               *wanted =
                   "time,\"v(in,out)\",'@r1[r]\n0,0.666666667,2000\n1,0.666666667,2000\n2,0.666666667,2000\n";
    ck_assert_int_eq(run_program("run %s -o %s", divider(".save v(in,out) @r1[r]\n"), csv).status, 0);
    assert_file_holds(csv, wanted);
    ck_assert_int_eq(run_program("run %s -o %s", divider("V2 in 0 2\n"), csv).status, 2);
    assert_file_holds(csv, wanted);
}

TEST(an_output_never_overwrites_an_input) {
    const char *input = scratch_file("parts.csv", "R9 in 0 1\n", -1);
    ck_assert_int_eq(run_program("run %s -o %s", divider(".include parts.csv\n"), input).status, 2);
    assert_file_holds(input, "R9 in 0 1\n");
}

TEST(json_holds_results_and_events) {
    json_t *root = json_loads(
        run_program("run %s --json --stats", divider(".at 1.5 emit ping\n.expect third < 1\n")).out, 0, NULL);
    double third = 0, time = 0;
    const char *kind = NULL;
    int passed = 0, steps = 0;
    ck_assert_int_eq(json_unpack(root, "{s{sF} s[{sF ss}] s[{sb}] s{si}}", "measurements", "third", &third,
                                 "events", "time", &time, "kind", &kind, "expectations", "passed", &passed,
                                 "stats", "circuit_steps", &steps),
                     0);
    assert_near(third, 1.0 / 3, 1e-12);
    assert_near(time, 1.5, 1e-12);
    ck_assert_str_eq(kind, "ping");
    ck_assert(passed && steps > 0);
    json_decref(root);
}

TEST(test_counts_the_netlists_of_a_folder) {
    scratch_file("decks/good.cir", "t\nV1 a 0 1\n.op\n.expect v(a) = 1 +- 0\n", -1);
    scratch_file("decks/more/bad.cir", "t\nV1 a 0 1\n.op\n.expect v(a) > 1\n", -1);
    Output output = run_program("test %s", scratch_file("decks", NULL, 0));
    ck_assert_int_eq(output.status, 1);
    ck_assert(g_str_has_suffix(output.out, "1 passed, 1 failed\n"));
}

TEST(parts_describes_a_type_and_suggests_a_name) {
    ck_assert_ptr_nonnull(strstr(run_program("parts").out, "dc_motor"));
    ck_assert_ptr_nonnull(strstr(run_program("parts dc_motor").out, "V*s/rad"));
    ck_assert_ptr_nonnull(strstr(run_program("parts thermal_vdmos").out, "case mine thermal=1\n"));
    ck_assert_ptr_nonnull(strstr(run_program("parts dc_moter").err, "'dc_motor'"));
}
